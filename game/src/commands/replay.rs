//! `crumple replay`.

use std::fs::File;
use std::ops::RangeInclusive;

use crumple_net::replay::{Ending, Replay, ReplayError};
use crumple_net::{Stats, Tick};
use indicatif::ProgressBar;
use serde_json::json;

use crate::cli;
use crate::console::Console;
use crate::data_dir::DataDir;
use crate::failure::Failure;
use crate::files::{Recorder, print_standings, summary};
use crate::interrupt::Interrupt;
use crate::replays::{self, fine_clock};

pub(super) fn run(
    options: cli::Replay,
    #[cfg_attr(not(feature = "window"), expect(unused_variables))] data_dir: DataDir,
    console: &mut Console,
) -> Result<(), Failure> {
    let mut replay = replays::open(&options.file)?;
    let (ticks, interrupt) = (ticks(&options, &replay)?, Interrupt::listen()?);
    let has_window = cfg!(feature = "window") && !options.headless;
    if !has_window && options.viewing != cli::Viewing::default() {
        return Err(Failure::Usage("this build of crumple has no window".into()));
    }
    let recorder = Recorder::create_from(&options.file, &options.run)?;
    if !has_window || options.run.has_outputs() {
        export(&mut replay, ticks.clone(), recorder, &options, &interrupt)?;
    }
    let broken = |error| replays::failure(&options.file, &error);
    let last = replay.frame(*ticks.end()).map_err(broken)?;
    let checksum = replay.checksum(last.tick).map_err(broken)?.unwrap_or(0);
    let mut stats = Stats::default();
    stats.first_tick = Some(replay.first_tick());
    console.report(summary(&last, checksum, &stats));
    console.report(json!({ "cut_short": matches!(replay.ending(), Ending::CutShort { .. }) }));
    #[cfg(feature = "window")]
    if has_window {
        return watch(replay, options, ticks, data_dir, interrupt);
    }
    print_standings(&last, checksum, console);
    Ok(())
}

/// From `--at` to `--ticks`, within the file. A screenshot with only `--at` is of that moment.
fn ticks(options: &cli::Replay, replay: &Replay<File>) -> Result<RangeInclusive<Tick>, Failure> {
    let (first, last) = (replay.first_tick(), replay.last_tick());
    let from = options.at.map_or(first, |at| at.max(first));
    let is_one_moment = options.window.screenshot.is_some() && options.viewing.pictures.is_none();
    let stop_at = (options.run.ticks).or(options.at.map(|_| from).filter(|_| is_one_moment));
    let through = stop_at.map_or(last, |tick| tick.min(last));
    if from > through {
        return Err(Failure::Usage(format!(
            "--at and --ticks leave nothing of {}, which runs from {} (tick {first}) to {} (tick {last})",
            options.file.display(),
            fine_clock(first),
            fine_clock(last)
        )));
    }
    Ok(from..=through)
}

/// Plays every frame into the output files.
fn export(
    replay: &mut Replay<File>,
    ticks: RangeInclusive<Tick>,
    mut recorder: Recorder,
    options: &cli::Replay,
    interrupt: &Interrupt,
) -> Result<(), Failure> {
    let broken = |error: ReplayError| replays::failure(&options.file, &error);
    let progress = ProgressBar::new((ticks.end() - ticks.start()).into());
    let mut frame = replay.frame(*ticks.start()).map_err(broken)?;
    loop {
        let (tick, events) = (frame.tick, replay.events(frame.tick).map_err(broken)?);
        recorder.record_played(&frame, &events, replay.checksum(tick).map_err(broken)?)?;
        progress.set_position(tick.saturating_sub(*ticks.start()).into());
        match replay.tick_after(tick).map_err(broken)? {
            _ if interrupt.is_raised() => {
                return Err(Failure::Run(format!("interrupted at tick {tick}")));
            }
            Some(next) if next <= *ticks.end() => frame = replay.frame(next).map_err(broken)?,
            _ => return recorder.finish_played(&frame),
        }
    }
}

/// With a last tick or a picture to save, the window closes by itself.
#[cfg(feature = "window")]
fn watch(
    replay: Replay<File>,
    options: cli::Replay,
    ticks: RangeInclusive<Tick>,
    data_dir: DataDir,
    interrupt: Interrupt,
) -> Result<(), Failure> {
    use crate::window::{self, Opening, Viewer};

    if let Some(screenshot) = &options.window.screenshot {
        crate::files::refuse_replay(screenshot, &options.file)?;
    }
    let mut viewer = Viewer::new(&options.file, replay, ticks, &options.viewing)?;
    let pictures = [&options.window.screenshot, &options.viewing.pictures];
    if options.run.ticks.is_some() || pictures.into_iter().any(Option::is_some) {
        viewer = viewer.scripted();
    }
    let opening = Opening::Replay(Box::new(viewer));
    window::run(opening, options.window, data_dir, interrupt)
}
