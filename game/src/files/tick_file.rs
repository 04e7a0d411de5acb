//! An output file whose lines are in tick order, so that it can be cut back to a tick.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use crumple_net::Tick;

use crate::failure::Failure;

/// The first number on each line is its tick. A line with no digit, such as a header, always stays.
pub(super) struct TickFile {
    path: PathBuf,
    writer: BufWriter<File>,
}

impl TickFile {
    pub(super) fn create(path: &Path) -> Result<Self, Failure> {
        let file = File::create(path).map_err(|cause| Failure::unwritable(path, &cause))?;
        Ok(Self {
            path: path.to_owned(),
            writer: BufWriter::new(file),
        })
    }

    /// Lines go out whole, so that a reader or a crash never meets half of one.
    pub(super) fn write_line(&mut self, mut line: String) -> Result<(), Failure> {
        line.push('\n');
        let written = self.writer.write_all(line.as_bytes());
        self.name_failure(written)
    }

    pub(super) fn flush(&mut self) -> Result<(), Failure> {
        let flushed = self.writer.flush();
        self.name_failure(flushed)
    }

    /// Removes the lines of every tick after `keep_through`, or of every tick if that is `None`.
    pub(super) fn cut_back(&mut self, keep_through: Option<Tick>) -> Result<(), Failure> {
        let cut = self.try_cut_back(keep_through);
        self.name_failure(cut)
    }

    fn try_cut_back(&mut self, keep_through: Option<Tick>) -> io::Result<()> {
        self.writer.flush()?;
        if !self.writer.get_ref().metadata()?.is_file() {
            tracing::warn!(
                "{} is not a file, so its last ticks cannot be taken back",
                self.path.display()
            );
            return Ok(());
        }
        let mut kept_bytes = 0;
        for line in BufReader::new(File::open(&self.path)?).lines() {
            let line = line?;
            if first_number(&line) > keep_through {
                break;
            }
            kept_bytes += line.len() as u64 + 1;
        }
        self.writer.get_ref().set_len(kept_bytes)?;
        self.writer.seek(SeekFrom::Start(kept_bytes)).map(drop)
    }

    fn name_failure(&self, result: io::Result<()>) -> Result<(), Failure> {
        result.map_err(|cause| Failure::unwritable(&self.path, &cause))
    }
}

fn first_number(line: &str) -> Option<Tick> {
    let mut numbers = line.split(|c: char| !c.is_ascii_digit());
    numbers.find(|digits| !digits.is_empty())?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Writes `lines`, cuts back, writes one more, and returns the file.
    fn after_cut(lines: &[&str], keep_through: Option<Tick>) -> String {
        let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
        let mut file = TickFile::create(&path).unwrap();
        for line in lines {
            file.write_line(line.to_string()).unwrap();
        }
        file.cut_back(keep_through).unwrap();
        file.write_line("next".into()).unwrap();
        file.flush().unwrap();
        std::fs::read_to_string(&path).unwrap()
    }

    #[test]
    fn each_kind_of_file_is_cut_after_the_last_line_of_the_tick() {
        assert_eq!(
            after_cut(&["9 ff", "10 00", "11 07"], Some(10)),
            "9 ff\n10 00\nnext\n"
        );
        let trace = ["tick,car", "0,0", "0,1", "1,0"];
        assert_eq!(after_cut(&trace, Some(0)), "tick,car\n0,0\n0,1\nnext\n");
        assert_eq!(after_cut(&trace, None), "tick,car\nnext\n");
        let events = [r#"{"tick":3,"car":9}"#, r#"{"tick":8,"car":0}"#];
        assert_eq!(
            after_cut(&events, Some(5)),
            format!("{}\nnext\n", events[0])
        );
    }
}
