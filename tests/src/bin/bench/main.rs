//! Times our simulation against rapier3d's ray-cast vehicles, in one run and on one thread.

mod bots;
mod clock;
mod driver;
mod ours;
mod rapier;
mod report;
mod rollback;
mod scene;

use std::error::Error;
use std::process::ExitCode;

use clap::Parser;
use crumple_sim::{MAX_MATCH_SEATS, TICKS_PER_SECOND};

use crate::ours::Ours;
use crate::rapier::Rapier;
use crate::report::{Comparison, Report};
use crate::rollback::{ROLLBACK_TICKS, Trial};

type Fallible<T> = Result<T, Box<dyn Error>>;

/// Times a 12-tick rollback in Crumple and in Rapier, and a match of eight bots.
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
        value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_MATCH_SEATS)),
    )]
    cars: Vec<u8>,
    /// How often to time each rollback; the quickest counts
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=100))]
    tries: u8,
    /// Leave Rapier out, for profiling
    #[arg(long)]
    only_ours: bool,
}

impl Options {
    fn ticks(&self) -> u32 {
        self.seconds * TICKS_PER_SECOND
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
    let compare = |&cars: &u8| compare(cars, options);
    let report = Report {
        seconds: options.seconds,
        scenes: options.cars.iter().map(compare).collect::<Fallible<_>>()?,
        bots_times_real_time: bots::times_real_time(options.ticks())?,
        crowded_cost: crowded_cost(options)?,
        farm_snapshot_bytes: bots::largest_snapshot_bytes()?,
    };
    if options.json {
        println!("{:#}", report.to_json());
    } else {
        print!("{report}");
    }
    Ok(())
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

/// Our rollback with ten times as many props, the new ones untouched, over our rollback without them.
fn crowded_cost(options: &Options) -> Fallible<f64> {
    const CARS: u8 = 8;
    let mut trials = [scene::compile(CARS)?, scene::compile_crowded(CARS)?]
        .map(|scene| Trial::new(Ours::new(&scene)));
    for _ in 0..options.ticks() as usize / ROLLBACK_TICKS {
        trials
            .iter_mut()
            .try_for_each(|trial| trial.sample(options.tries))?;
    }
    let [plain, crowded] = trials.map(|trial| trial.figures().rollback_mean_ms);
    Ok(crowded / plain)
}
