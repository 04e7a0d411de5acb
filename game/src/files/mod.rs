//! The files that a run writes. Only final ticks reach them.

mod standings;
mod tick_file;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crumple_net::Tick;
use crumple_sim::view::{CarView, Event, Frame};
use crumple_sim::{Content, State};

use crate::cli::RunOptions;
use crate::failure::Failure;
use standings::ResultsFile;
pub(crate) use standings::summarise;
use tick_file::TickFile;

const TRACE_HEADER: &str = "tick,car,x,y,z,vx,vy,vz,heading,up_y,\
    crush_front,crush_rear,crush_left,crush_right,crush_roof,health";

pub(crate) struct Recorder {
    checksums: Option<TickFile>,
    trace: Option<TickFile>,
    events: Option<TickFile>,
    results: Option<ResultsFile>,
}

impl Recorder {
    pub(crate) fn create(options: &RunOptions) -> Result<Self, Failure> {
        let RunOptions {
            checksums,
            trace,
            events,
            results,
            ..
        } = options;
        refuse_repeats([checksums, trace, events, results].into_iter().flatten())?;
        let create = |path: &Option<PathBuf>| path.as_deref().map(TickFile::create).transpose();
        let mut recorder = Self {
            results: results.as_deref().map(ResultsFile::create).transpose()?,
            checksums: create(checksums)?,
            trace: create(trace)?,
            events: create(events)?,
        };
        if let Some(trace) = &mut recorder.trace {
            trace.write_line(TRACE_HEADER.to_owned())?;
        }
        Ok(recorder)
    }

    /// Records a tick that this run did not step to, whose events are old news.
    pub(crate) fn record_snapshot(
        &mut self,
        content: &Content,
        state: &State,
    ) -> Result<(), Failure> {
        if let Some(file) = &mut self.checksums {
            file.write_line(format!("{} {}", state.tick(), checksum_text(state)))?;
        }
        if let Some(file) = &mut self.trace {
            for car in &Frame::new(content, state).cars {
                file.write_line(trace_row(state.tick(), car))?;
            }
        }
        Ok(())
    }

    pub(crate) fn record_step(&mut self, content: &Content, state: &State) -> Result<(), Failure> {
        if let Some(file) = &mut self.events {
            for event in Event::of(state) {
                file.write_line(serde_json::to_string(&event).map_err(Failure::run)?)?;
            }
        }
        self.record_snapshot(content, state)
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
        self.tick_files().try_for_each(TickFile::flush)?;
        (self.results.iter()).try_for_each(|file| file.write(&Frame::new(content, state)))
    }

    fn tick_files(&mut self) -> impl Iterator<Item = &mut TickFile> {
        [&mut self.checksums, &mut self.trace, &mut self.events]
            .into_iter()
            .flatten()
    }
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

fn checksum_text(state: &State) -> String {
    format!("{:016x}", state.checksum())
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
