//! Times our simulation against rapier3d's ray-cast vehicles, in one run and on one thread.

mod bots;
mod clock;
mod driver;
mod online;
mod ours;
mod rapier;
mod report;
mod rollback;
mod scene;

use std::cmp::Ordering;
use std::error::Error;
use std::fmt::Display;
use std::process::ExitCode;

use clap::Parser;
use crumple_sim::{MAX_MATCH_SEATS, TICKS_PER_SECOND};
use serde_json::Value;

use crate::ours::{Apart, Ours};
use crate::rapier::Rapier;
use crate::report::{Comparison, OnlineReport, Report};
use crate::rollback::{Figures, ROLLBACK_TICKS, Trial};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Times a 12-tick rollback in Crumple and in Rapier, and real matches.
#[derive(Parser)]
#[command(name = "bench")]
struct Options {
    /// Print one JSON object instead of a table
    #[arg(long)]
    json: bool,
    /// How much play to simulate in each scene
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=300))]
    seconds: u32,
    /// How many cars to put in each scene
    #[arg(
        long,
        default_value = "8,24",
        value_delimiter = ',',
        value_parser = clap::value_parser!(u8).range(1..=80),
    )]
    cars: Vec<u8>,
    /// How often to time each rollback; the quickest counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=100))]
    tries: u8,
    /// Leave Rapier out, for profiling
    #[arg(long)]
    only_ours: bool,
    /// Measure matches of eight autopilots at three pings instead
    #[arg(long, conflicts_with_all = ["cars", "tries", "only_ours"])]
    online: bool,
}

impl Options {
    fn ticks(&self) -> u32 {
        self.seconds * TICKS_PER_SECOND
    }

    fn print(&self, table: &impl Display, json: &Value) {
        if self.json {
            println!("{json:#}");
        } else {
            print!("{table}");
        }
    }
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("bench: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Fallible<()> {
    if cfg!(debug_assertions) {
        return Err(
            "this build has debug assertions, which spoil the figures; run ci/bench".into(),
        );
    }
    if options.online {
        let matches = [
            ("bowl", 8, 50),
            ("bowl", 8, 100),
            ("bowl", 8, 200),
            ("farm", MAX_MATCH_SEATS, 100),
        ];
        let play = |(arena, cars, ping_ms)| online::play(arena, cars, ping_ms, options.ticks());
        let report = OnlineReport(matches.into_iter().map(play).collect::<Fallible<_>>()?);
        options.print(&report, &report.to_json());
        return Ok(());
    }
    let compare = |&cars: &u8| compare(cars, options);
    let [plain, crowded, tenfold, apart] = side_by_side(options)?;
    let cost_per_body = |figures: &Figures| figures.rollback_mean_ms / figures.mean_awake_bodies;
    let report = Report {
        seconds: options.seconds,
        scenes: options.cars.iter().map(compare).collect::<Fallible<_>>()?,
        bots_times_real_time: bots::times_real_time(options.ticks())?,
        crowded_cost: crowded.rollback_mean_ms / plain.rollback_mean_ms,
        cost_per_body_80_over_8_cars: cost_per_body(&tenfold) / cost_per_body(&plain),
        cost_per_body_apart: cost_per_body(&apart) / cost_per_body(&plain),
        farm: bots::farm(options.tries)?,
    };
    options.print(&report, &report.to_json());
    Ok(())
}

/// Zero if there are no samples.
fn percentile_99<T: Copy + Default + PartialOrd>(mut samples: Vec<T>) -> T {
    samples.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
    samples
        .get(samples.len() * 99 / 100)
        .copied()
        .unwrap_or_default()
}

/// The engines take turns, one rollback each, so that any load on the machine falls on both alike.
fn compare(cars: u8, options: &Options) -> Fallible<Comparison> {
    let scenario = scene::compile(cars)?;
    let mut ours = Trial::new(Ours::new(&scenario));
    let mut rapier = (!options.only_ours).then(|| Trial::new(Rapier::new(&scenario)));
    for _ in 0..options.ticks() as usize / ROLLBACK_TICKS {
        ours.sample(options.tries)?;
        if let Some(rapier) = &mut rapier {
            rapier.sample(options.tries)?;
        }
    }
    Ok(Comparison {
        cars,
        ours: ours.figures(),
        rapier: rapier.map(Trial::figures),
    })
}

/// Our rollback with eight cars: as it is, among ten times as many untouched props, ten times over in one
/// match, and ten times over in matches of their own.
fn side_by_side(options: &Options) -> Fallible<[Figures; 4]> {
    const CARS: u8 = 8;
    const COPIES: u8 = 10;
    let scenes = [
        scene::compile(CARS)?,
        scene::compile_crowded(CARS)?,
        scene::compile_copies(CARS, COPIES)?,
    ];
    let mut apart = Trial::new(Apart::new(&scenes[0], COPIES));
    let mut trials = scenes.map(|scene| Trial::new(Ours::new(&scene)));
    for _ in 0..options.ticks() as usize / ROLLBACK_TICKS {
        trials
            .iter_mut()
            .try_for_each(|trial| trial.sample(options.tries))?;
        apart.sample(options.tries)?;
    }
    let [plain, crowded, tenfold] = trials.map(Trial::figures);
    Ok([plain, crowded, tenfold, apart.figures()])
}
