//! Names for new files, which never take the place of an old one.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

/// More files than this with one stem means that something else is wrong.
const MAX_NAMESAKES: u32 = 10_000;
const SECONDS_PER_DAY: u32 = 24 * 60 * 60;

/// Creates `path` or, if that is taken, the first free one of `stem-2.ext`, `stem-3.ext` and so on.
pub(crate) fn create_numbered(path: &Path) -> io::Result<(File, PathBuf)> {
    let numbered = (2..MAX_NAMESAKES).map(|number| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        (path.with_file_name(name)).with_added_extension(path.extension().unwrap_or_default())
    });
    for path in std::iter::once(path.to_owned()).chain(numbered) {
        match File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            created => return created.map(|file| (file, path)),
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// The date and time in UTC, as a file name that sorts.
pub(super) fn timestamp(unix_time_s: u32) -> String {
    let (mut days, seconds) = (unix_time_s / SECONDS_PER_DAY, unix_time_s % SECONDS_PER_DAY);
    let (mut year, mut month) = (1970_u32, 1);
    loop {
        let is_leap = year.is_multiple_of(4) && year != 2100;
        let length = [
            31,
            28 + u32::from(is_leap),
            31,
            30,
            31,
            30,
            31,
            31,
            30,
            31,
            30,
            31,
        ][month - 1];
        if days < length {
            break;
        }
        (days, year, month) = (days - length, year + u32::from(month == 12), month % 12 + 1);
    }
    let (day, hour, minute, second) = (days + 1, seconds / 3600, seconds / 60 % 60, seconds % 60);
    format!("{year}-{month:02}-{day:02}-{hour:02}{minute:02}{second:02}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_timestamp_is_the_date_in_utc() {
        assert_eq!(timestamp(0), "1970-01-01-000000");
        assert_eq!(timestamp(1_709_251_199), "2024-02-29-235959");
        assert_eq!(timestamp(u32::MAX), "2106-02-07-062815");
    }

    #[test]
    fn a_name_that_is_taken_gets_a_number() {
        let folder = tempfile::tempdir().unwrap();
        let name = |wanted: &str| {
            let (_, path) = create_numbered(&folder.path().join(wanted)).unwrap();
            path.file_name().unwrap().to_str().unwrap().to_owned()
        };
        let names = ["a.b.crumple", "a.b.crumple", "a.b.crumple", "bare", "bare"].map(name);
        assert_eq!(
            names,
            [
                "a.b.crumple",
                "a.b-2.crumple",
                "a.b-3.crumple",
                "bare",
                "bare-2"
            ]
        );
    }
}
