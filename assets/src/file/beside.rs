//! Reads a file that a content file names.

use std::path::{Component, Path};

use super::Source;

impl Source {
    /// A file in this one's folder or below it, or else why it cannot be had. What is read may be sent to peers, so
    /// a downloaded file must not reach any other, even by a link.
    pub(crate) fn read_beside(&self, relative: &Path, max_bytes: usize) -> Result<Vec<u8>, String> {
        let folder =
            (self.folder.as_deref()).ok_or("text that is not a file has none beside it")?;
        let outside = || format!("{relative:?} is outside the folder of this file");
        let is_plain = |step| matches!(step, Component::Normal(_) | Component::CurDir);
        if !relative.components().all(is_plain) {
            return Err(outside());
        }
        let (path, home) = (folder.join(relative), Path::new(".").join(folder));
        let reads = self.catalogue.reads();
        reads.note(&path);
        let unreadable = |cause| format!("cannot read {path:?}: {cause}");
        let real = path.canonicalize().map_err(unreadable)?;
        if !real.starts_with(home.canonicalize().map_err(unreadable)?) {
            return Err(outside());
        } else if !real.is_file() {
            return Err(format!("{path:?} is not a plain file"));
        }
        let bytes = reads.read(&path, max_bytes as u64);
        bytes.map_err(|error| error.to_string())
    }
}
