//! Reads files within a limit, and remembers them, so that a program can tell when to read them again.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::Error;

/// When a file was saved, and its length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

/// Each file as it was when it was first read. Clones share the list.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reads(Arc<Mutex<BTreeMap<PathBuf, Stamp>>>);

impl Reads {
    pub(super) fn read(&self, path: &Path, max_bytes: u64) -> Result<Vec<u8>, Error> {
        self.note(path);
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(max_bytes + 1).read_to_end(&mut bytes))
            .map_err(|cause| Error::unreadable(path, cause))?;
        if bytes.len() as u64 > max_bytes {
            let limit_mib = max_bytes as f64 / f64::from(1 << 20);
            let cause = format_args!("it is over {limit_mib} MiB");
            return Err(Error::unreadable(path, cause));
        }
        Ok(bytes)
    }

    /// Call before reading: a save in between then counts as a change.
    pub(super) fn note(&self, path: &Path) {
        (self.list().entry(path.to_owned())).or_insert_with(|| stamp(path));
    }

    pub(crate) fn any_has_changed(&self) -> bool {
        self.list().iter().any(|(path, was)| stamp(path) != *was)
    }

    fn list(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Stamp>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
