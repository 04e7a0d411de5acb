//! `settings.toml`. One that cannot be understood is never overwritten.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::Settings;

const VERSION: u64 = 1;
const MAX_BYTES: u64 = 64 << 10;

pub(super) struct SettingsFile(PathBuf);

enum Fault {
    Damaged(String),
    Newer(u64),
    Unreadable(io::Error),
}

impl SettingsFile {
    pub(super) fn new(path: PathBuf) -> Self {
        Self(path)
    }

    /// The defaults if there is no file. An error is a sentence for the player.
    pub(super) fn load(&self) -> Result<Settings, String> {
        self.read().map_err(|fault| self.deal_with(fault))
    }

    /// Looks first, as the file may have been edited or replaced since it was loaded.
    pub(super) fn save(&self, settings: &Settings) -> Result<(), String> {
        let notice = self.load().map(drop);
        if notice.is_ok() || self.0.symlink_metadata().is_err() {
            let failed = |cause| format!("cannot write {}: {cause}", self.0.display());
            self.write(settings).map_err(failed)?;
        }
        notice
    }

    fn read(&self) -> Result<Settings, Fault> {
        let mut text = String::new();
        let read =
            File::open(&self.0).and_then(|it| it.take(MAX_BYTES + 1).read_to_string(&mut text));
        match read {
            Ok(bytes) if bytes as u64 > MAX_BYTES => {
                Err(Fault::Damaged(format!("it is over {} KB", MAX_BYTES >> 10)))
            }
            Ok(_) => parse(&text),
            Err(cause) => match cause.kind() {
                io::ErrorKind::NotFound => Ok(Settings::default()),
                io::ErrorKind::InvalidData => Err(Fault::Damaged("it is not UTF-8 text".into())),
                _ => Err(Fault::Unreadable(cause)),
            },
        }
    }

    fn deal_with(&self, fault: Fault) -> String {
        const UNTOUCHED: &str = "It is left as it is, and changes will not be saved.";
        let path = self.0.display();
        match fault {
            Fault::Damaged(why) => match self.set_aside() {
                Ok(name) => format!("{path} is damaged ({why}). It is kept beside as {name}."),
                Err(_) => format!("{path} is damaged ({why}). {UNTOUCHED}"),
            },
            Fault::Newer(version) => {
                format!("{path} is of version {version}, from a newer game. {UNTOUCHED}")
            }
            Fault::Unreadable(cause) => format!("cannot read {path}: {cause}. {UNTOUCHED}"),
        }
    }

    /// Under a name that no earlier one has.
    fn set_aside(&self) -> io::Result<String> {
        let mut names = (1..1000).map(|number| format!("settings.damaged-{number}.toml"));
        let name = names.find(|name| !self.0.with_file_name(name).exists());
        let name = name.ok_or(io::ErrorKind::AlreadyExists)?;
        fs::rename(&self.0, self.0.with_file_name(&name))?;
        Ok(name)
    }

    /// Whole or not at all.
    fn write(&self, settings: &Settings) -> io::Result<()> {
        let tables = toml::to_string(settings).map_err(io::Error::other)?;
        // Through a link, and not over it.
        let path = fs::canonicalize(&self.0).unwrap_or_else(|_| self.0.clone());
        let draft = path.with_extension(format!("{}.draft", std::process::id()));
        let written = File::create(&draft).and_then(|mut file| {
            file.write_all(format!("version = {VERSION}\n\n{tables}").as_bytes())?;
            file.sync_all()
        });
        (written.and_then(|()| fs::rename(&draft, &path)))
            .inspect_err(|_| _ = fs::remove_file(&draft))
    }
}

fn parse(text: &str) -> Result<Settings, Fault> {
    #[derive(Deserialize)]
    struct Header {
        version: u64,
    }

    let damaged = |error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start));
        let line = before.unwrap_or_default().matches('\n').count() + 1;
        Fault::Damaged(format!("line {line}: {}", error.message()))
    };
    match toml::from_str::<Header>(text).map_err(damaged)?.version {
        VERSION => {}
        0 => return Err(Fault::Damaged("there is no version 0".into())),
        newer => return Err(Fault::Newer(newer)),
    }
    let mut table = DeTable::parse(text).map_err(damaged)?;
    table.get_mut().remove("version");
    Settings::deserialize(Deserializer::from(table)).map_err(damaged)
}

#[cfg(test)]
mod tests {
    use bevy::prelude::*;
    use tempfile::TempDir;

    use super::super::{Action, Units, Within};
    use super::*;

    fn file_with(bytes: &[u8]) -> (TempDir, SettingsFile) {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("settings.toml");
        fs::write(&path, bytes).unwrap();
        (folder, SettingsFile::new(path))
    }

    #[test]
    fn what_is_saved_is_loaded() {
        let (_folder, file) = file_with(b"version = 1");
        let mut settings = file.load().unwrap();
        assert_eq!(settings, Settings::default());
        settings.player.name = "\"Фёдор\"\n[keys]".into();
        settings.gamepad.dead_zone = Within(33);
        settings.keys.bind(Action::Handbrake, 0, KeyCode::KeyW);
        settings
            .buttons
            .bind(Action::Reset, 0, GamepadButton::Other(7));
        file.save(&settings).unwrap();
        assert_eq!(file.load(), Ok(settings));
    }

    #[test]
    fn a_short_file_from_notepad_changes_only_what_it_names() {
        let text = "\u{feff}version = 1\r\n[interface]\r\nunits = 'imperial'\r\n[keys]\r\nreset = ['KeyX']\r\n";
        let mut expected = Settings::default();
        expected.interface.units = Units::Imperial;
        expected.keys.bind(Action::Reset, 0, KeyCode::KeyX);
        assert_eq!(file_with(text.as_bytes()).1.load(), Ok(expected));
    }

    #[test]
    fn each_damaged_file_is_kept_aside_with_its_cause() {
        let (folder, file) = file_with(b"");
        let damaged: [(&[u8], &str); 6] = [
            (b"", "missing field `version`"),
            (b"version = 1\n[sound\n", "line 2"),
            (
                b"version = 1\n[sound]\nvolume = 101",
                "line 3: 101 is not from 0 to 100",
            ),
            (
                b"version = 1\n[sound]\nvolme = 1",
                "line 3: unknown field `volme`",
            ),
            (b"\xff\xfe", "not UTF-8"),
            (&[b'#'; 70_000], "over 64 KB"),
        ];
        for (number, (bytes, cause)) in (1..).zip(damaged) {
            fs::write(&file.0, bytes).unwrap();
            let notice = file.load().unwrap_err();
            assert!(notice.contains(cause), "{notice}");
            file.save(&Settings::default()).unwrap();
            let kept = folder
                .path()
                .join(format!("settings.damaged-{number}.toml"));
            assert_eq!(fs::read(kept).unwrap(), bytes);
        }
    }

    #[test]
    fn a_file_that_is_damaged_while_the_game_runs_is_kept_too() {
        let (folder, file) = file_with(b"half an edit");
        assert!(file.save(&Settings::default()).is_err());
        let kept = folder.path().join("settings.damaged-1.toml");
        assert_eq!(fs::read(kept).unwrap(), b"half an edit");
        assert!(file.0.exists() && file.load().is_ok());
    }

    #[test]
    fn a_newer_games_file_is_left_alone() {
        let newer = b"version = 2\n[hologram]\ndepth = 3\n";
        let (_folder, file) = file_with(newer);
        assert!(file.load().unwrap_err().contains("newer game"));
        assert!(file.save(&Settings::default()).is_err());
        assert_eq!(fs::read(&file.0).unwrap(), newer);
    }
}
