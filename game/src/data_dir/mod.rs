//! What the game keeps between runs. Nothing in here is ever overwritten.

mod report;
mod stored;

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crumple_net::{Identity, PublicKey};
use serde::{Deserialize, Serialize};

use crate::failure::Failure;
pub(crate) use report::Report;
use stored::Stored;

const IDENTITY_FILE: &str = "identity.json";

#[derive(Serialize, Deserialize)]
struct StoredIdentity {
    secret: [u8; 32],
}

impl Stored for StoredIdentity {
    const FORMAT: &str = "crumple identity";
    const VERSION: u32 = 1;
}

#[derive(Clone)]
#[cfg_attr(feature = "window", derive(bevy::prelude::Resource))]
pub(crate) struct DataDir {
    /// From `--data-dir`.
    chosen: Option<PathBuf>,
}

impl DataDir {
    pub(crate) fn new(chosen: Option<PathBuf>) -> Self {
        Self { chosen }
    }

    pub(crate) fn root(&self) -> Option<PathBuf> {
        let usual = || {
            Some(
                directories::ProjectDirs::from("", "", "crumple")?
                    .data_dir()
                    .to_owned(),
            )
        };
        self.chosen.clone().or_else(usual)
    }

    /// Makes the folder, or one inside it.
    pub(crate) fn folder(&self, inside: &str) -> Result<PathBuf, Failure> {
        let no_home = || Failure::Usage("this user has no home folder; pass --data-dir".into());
        let folder = self.root().ok_or_else(no_home)?.join(inside);
        fs::create_dir_all(&folder).map_err(|cause| Failure::unwritable(&folder, &cause))?;
        Ok(folder)
    }

    /// The public half of the identity, if there is one yet.
    pub(crate) fn own_key(&self) -> Option<PublicKey> {
        let stored = StoredIdentity::load(&self.root()?.join(IDENTITY_FILE)).ok()?;
        Some(Identity::from_bytes(stored.secret).public_key())
    }

    /// The key that owns this player's seats, made on first use.
    pub(crate) fn identity(&self) -> Result<Identity, Failure> {
        let fresh = Identity::generate().map_err(Failure::run)?;
        match self
            .folder("")
            .and_then(|folder| identity_file(&folder, &fresh))
        {
            Ok(path) => match StoredIdentity::load(&path) {
                Ok(stored) => Ok(Identity::from_bytes(stored.secret)),
                Err(failure) => Err(Failure::Usage(format!(
                    "{failure}; move it away to get a new identity"
                ))),
            },
            // A read-only home is no reason to refuse a match.
            Err(failure) if self.chosen.is_none() => {
                tracing::warn!("{failure}; after a restart, you will not get your seat back");
                Ok(fresh)
            }
            Err(failure) => Err(failure),
        }
    }

    /// Offline, the key only signs the replay, and any will do.
    pub(crate) fn identity_or_new(&self) -> Result<Identity, Failure> {
        (self.identity()).or_else(|_| Identity::generate().map_err(Failure::run))
    }

    pub(crate) fn keep_report(&self, report: &Report) -> Result<PathBuf, Failure> {
        let time_s = SystemTime::UNIX_EPOCH
            .elapsed()
            .unwrap_or_default()
            .as_secs();
        let name = format!(
            "desync-{time_s}-tick{}-{}.json",
            report.tick,
            std::process::id()
        );
        let path = self.folder("reports")?.join(name);
        report
            .save_new(&path)
            .map_err(|cause| Failure::unwritable(&path, &cause))?;
        Ok(path)
    }
}

/// Stores `fresh` unless there is an identity already, or another game stores one first.
fn identity_file(folder: &Path, fresh: &Identity) -> Result<PathBuf, Failure> {
    let path = folder.join(IDENTITY_FILE);
    if !path.exists() {
        let secret = fresh.to_bytes();
        if let Err(cause) = (StoredIdentity { secret }).save_new(&path)
            && cause.kind() != io::ErrorKind::AlreadyExists
        {
            return Err(Failure::unwritable(&path, &cause));
        }
    }
    Ok(path)
}
