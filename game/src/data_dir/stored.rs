//! JSON files that say what they are and which version of it.

use std::fs::{self, File, OpenOptions};
use std::io::{self, Read, Write};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::Failure;

const MAX_FILE_BYTES: u64 = 64 << 20;

pub(super) trait Stored: Serialize + DeserializeOwned {
    /// Reads as a noun in messages.
    const FORMAT: &str;
    const VERSION: u32;

    fn load(path: &Path) -> Result<Self, Failure> {
        let unreadable = |cause: String| Failure::unreadable(path, &cause);
        let mut bytes = Vec::new();
        (File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)))
            .map_err(|cause| unreadable(cause.to_string()))?;
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(unreadable(format!(
                "it is over {} MB",
                MAX_FILE_BYTES >> 20
            )));
        }
        let (format, version) = (Self::FORMAT, Self::VERSION);
        let damaged = |cause| unreadable(format!("it is not a whole {format} ({cause})"));
        let value: Value = serde_json::from_slice(&bytes).map_err(damaged)?;
        if value["format"] != format {
            return Err(unreadable(format!("it is not a {format}")));
        }
        if value["version"] != version {
            let found = &value["version"];
            return Err(unreadable(format!(
                "it is of version {found}, and this game reads {version}"
            )));
        }
        serde_json::from_value(value).map_err(damaged)
    }

    /// The file appears whole or not at all, readable by its owner alone. Fails if it exists.
    fn save_new(&self, path: &Path) -> io::Result<()> {
        let mut value = serde_json::to_value(self)?;
        value["format"] = Self::FORMAT.into();
        value["version"] = Self::VERSION.into();
        let text = format!("{value}\n");
        let tag = getrandom::u32().map_err(|cause| io::Error::other(cause.to_string()))?;
        let draft = path.with_extension(format!("{tag:08x}.draft"));
        // Unlike a rename, a link never replaces. Some file systems have none.
        let saved = write_private(&draft, &text)
            .and_then(|()| fs::hard_link(&draft, path).or_else(|_| write_private(path, &text)));
        let _ = fs::remove_file(&draft);
        saved
    }
}

fn write_private(path: &Path, text: &str) -> io::Result<()> {
    let mut options = OpenOptions::new();
    options.write(true).create_new(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    let mut file = options.open(path)?;
    file.write_all(text.as_bytes())?;
    file.sync_all()
}
