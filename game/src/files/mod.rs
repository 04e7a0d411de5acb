//! The files that a run writes. Only final ticks reach them.

mod results;
mod standings;
mod summary;
mod tick_file;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crumple_net::Tick;
use crumple_net::replay::Entry;
use crumple_sim::view::{CarView, Event, Frame};
use crumple_sim::{Content, State};

use crate::cli::RunOptions;
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::replays::Tape;
use results::ResultsFile;
#[cfg(feature = "window")]
pub(crate) use standings::match_id;
pub(crate) use summary::{print_standings, summarise, summary};
use tick_file::TickFile;

const TRACE_HEADER: &str = "tick,car,x,y,z,vx,vy,vz,heading,up_y,\
    crush_front,crush_rear,crush_left,crush_right,crush_roof,health";

pub(crate) struct Recorder {
    checksums: Option<TickFile>,
    trace: Option<TickFile>,
    events: Option<TickFile>,
    results: Option<ResultsFile>,
    tape: Option<Tape>,
}

impl Recorder {
    pub(crate) fn create(options: &RunOptions) -> Result<Self, Failure> {
        let RunOptions {
            checksums,
            trace,
            events,
            results,
            record,
            ..
        } = options;
        refuse_repeats(options.outputs())?;
        let create = |path: &Option<PathBuf>| path.as_deref().map(TickFile::create).transpose();
        let mut recorder = Self {
            results: results.as_deref().map(ResultsFile::create).transpose()?,
            checksums: create(checksums)?,
            trace: create(trace)?,
            events: create(events)?,
            tape: record.as_deref().map(Tape::named).transpose()?,
        };
        if let Some(trace) = &mut recorder.trace {
            trace.write_line(TRACE_HEADER.to_owned())?;
        }
        Ok(recorder)
    }

    /// For a run that reads a replay, which no output may then replace.
    pub(crate) fn create_from(replay: &Path, options: &RunOptions) -> Result<Self, Failure> {
        (options.outputs()).try_for_each(|output| refuse_replay(output, replay))?;
        Self::create(options)
    }

    /// Has replays say who recorded them. Given a data folder, it keeps there any that `--record` does not take.
    pub(crate) fn keep_replays(
        &mut self,
        name: &str,
        data_dir: Option<&DataDir>,
    ) -> Result<(), Failure> {
        if let (None, Some(data_dir)) = (&self.tape, data_dir) {
            self.tape = Some(Tape::in_data_dir(data_dir)?);
        }
        self.record_as(name);
        Ok(())
    }

    /// Names the player who records the replays that begin from now on.
    pub(crate) fn record_as(&self, name: &str) {
        self.tape.iter().for_each(|tape| tape.set_name(name));
    }

    /// Adds to the replay, if there is one.
    pub(crate) fn tape(&self, entry: impl FnOnce() -> Option<Entry>) {
        if let Some(tape) = &self.tape
            && let Some(entry) = entry()
        {
            tape.record(entry);
        }
    }

    /// The file of the latest match.
    pub(crate) fn replay(&self) -> Option<PathBuf> {
        self.tape.as_ref()?.newest()
    }

    /// Trouble with the replay, which the player should hear of once.
    pub(crate) fn take_warning(&self) -> Option<String> {
        self.tape.as_ref()?.take_warning()
    }

    /// Records a tick that this run did not step to, whose events are old news.
    pub(crate) fn record_snapshot(
        &mut self,
        content: &Content,
        state: &State,
    ) -> Result<(), Failure> {
        self.write_checksum(state.tick(), || state.checksum())?;
        match self.trace {
            Some(_) => self.write_trace(&Frame::new(content, state)),
            None => Ok(()),
        }
    }

    pub(crate) fn record_step(&mut self, content: &Content, state: &State) -> Result<(), Failure> {
        self.write_events(Event::of(state))?;
        self.record_snapshot(content, state)
    }

    /// Records a tick of a replay's playback track.
    pub(crate) fn record_played(
        &mut self,
        frame: &Frame,
        events: &[Event],
        checksum: Option<u64>,
    ) -> Result<(), Failure> {
        self.write_events(events.iter().copied())?;
        checksum.map_or(Ok(()), |checksum| {
            self.write_checksum(frame.tick, || checksum)
        })?;
        self.write_trace(frame)
    }

    fn write_checksum(&mut self, tick: Tick, checksum: impl Fn() -> u64) -> Result<(), Failure> {
        let line = || format!("{tick} {}", checksum_text(checksum()));
        (self.checksums.iter_mut()).try_for_each(|file| file.write_line(line()))
    }

    fn write_trace(&mut self, frame: &Frame) -> Result<(), Failure> {
        let Some(file) = &mut self.trace else {
            return Ok(());
        };
        (frame.cars.iter()).try_for_each(|car| file.write_line(trace_row(frame.tick, car)))
    }

    fn write_events(&mut self, mut events: impl Iterator<Item = Event>) -> Result<(), Failure> {
        let Some(file) = &mut self.events else {
            return Ok(());
        };
        events.try_for_each(|event| {
            file.write_line(serde_json::to_string(&event).map_err(Failure::run)?)
        })
    }

    /// Removes every tick after `keep_through`, or every tick if that is `None`.
    pub(crate) fn cut_back(&mut self, keep_through: Option<Tick>) -> Result<(), Failure> {
        self.tick_files()
            .try_for_each(|file| file.cut_back(keep_through))
    }

    /// Makes way for another match. `state` is the last of this one, whose result is kept if it has one.
    pub(crate) fn begin_again(&mut self, content: &Content, state: &State) -> Result<(), Failure> {
        if let Some(results) = self.results.as_ref().filter(|_| state.is_over()) {
            results.set_aside(&Frame::new(content, state))?;
        }
        self.tick_files().try_for_each(|file| file.cut_back(None))
    }

    /// Brings the files on disk up to `state`, the last tick recorded.
    pub(crate) fn flush(&mut self, content: &Content, state: &State) -> Result<(), Failure> {
        self.tick_files().try_for_each(TickFile::flush)?;
        (self.results.iter_mut())
            .filter(|file| file.is_due(state.tick()))
            .try_for_each(|file| file.follow(&Frame::new(content, state)))
    }

    pub(crate) fn finish(&mut self, content: &Content, state: &State) -> Result<(), Failure> {
        self.tape.iter().for_each(Tape::finish);
        self.finish_played(&Frame::new(content, state))
    }

    pub(crate) fn finish_played(&mut self, last: &Frame) -> Result<(), Failure> {
        self.tick_files().try_for_each(TickFile::flush)?;
        self.results.iter().try_for_each(|file| file.write(last))
    }

    fn tick_files(&mut self) -> impl Iterator<Item = &mut TickFile> {
        [&mut self.checksums, &mut self.trace, &mut self.events]
            .into_iter()
            .flatten()
    }
}

/// No output may replace the replay that it is made from.
pub(crate) fn refuse_replay(output: &Path, replay: &Path) -> Result<(), Failure> {
    if resolve(output) == resolve(replay) {
        let output = output.display();
        return Err(Failure::Usage(format!("{output} is the replay itself")));
    }
    Ok(())
}

/// Two outputs in one file would overwrite each other. A device or a pipe can take both.
fn refuse_repeats<'a>(paths: impl Iterator<Item = &'a PathBuf>) -> Result<(), Failure> {
    let mut seen = BTreeSet::new();
    for path in paths.filter(|path| path.is_file() || !path.exists()) {
        if !seen.insert(resolve(path)) {
            return Err(Failure::Usage(format!(
                "{} is named for two outputs",
                path.display()
            )));
        }
    }
    Ok(())
}

/// Where a path leads, through any links.
fn resolve(path: &Path) -> PathBuf {
    let resolved = path.canonicalize().or_else(|_| std::path::absolute(path));
    resolved.unwrap_or_else(|_| path.to_owned())
}

fn checksum_text(checksum: u64) -> String {
    format!("{checksum:016x}")
}

fn trace_row(tick: Tick, car: &CarView) -> String {
    let crush = &car.crush;
    let faces = [crush.front, crush.rear, crush.left, crush.right, crush.roof];
    let motion = car.centre_of_mass.into_iter().chain(car.velocity_mps);
    let columns = motion
        .chain([car.heading_deg, car.up_y])
        .chain(faces)
        .chain([car.health]);
    // Adding zero turns -0 into 0.
    let columns: Vec<_> = columns.map(|value| (value + 0.0).to_string()).collect();
    format!("{tick},{},{}", car.id.0, columns.join(","))
}
