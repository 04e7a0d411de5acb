//! Plays seeded matches of bots, and holds the modes, the bots and the vehicles to their targets.

use std::error::Error;
use std::process::ExitCode;

use clap::{Parser, value_parser};
use crumple_sim::{MAX_MATCH_SEATS, Mode};
use crumple_tests::tournament::{Heat, Report};

/// Plays seeded matches of bots. Exits with 1 if they miss a target.
#[derive(Parser)]
struct Options {
    /// How many matches
    #[arg(long, default_value_t = 200)]
    matches: u16,
    /// The first seed
    #[arg(long, default_value_t = 0)]
    seed: u32,
    /// Skip the seeds of other modes
    #[arg(long, value_parser = ["deathmatch", "derby", "race"])]
    mode: Option<String>,
    /// Play every match here: a built-in name or a file
    #[arg(long, value_name = "NAME|FILE")]
    arena: Option<String>,
    /// How many cars in each [default: 8]
    #[arg(long, value_parser = value_parser!(u8).range(2..=i64::from(MAX_MATCH_SEATS)))]
    cars: Option<u8>,
    /// The damage setting [default: the mode's usual]
    #[arg(long, value_name = "PERCENT")]
    damage: Option<u16>,
}

fn main() -> ExitCode {
    match play(&Options::parse()) {
        Ok(report) => {
            print!("\n{report}");
            let misses = report.misses();
            misses.iter().for_each(|miss| println!("MISSED: {miss}"));
            u8::from(!misses.is_empty()).into()
        }
        Err(error) => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
    }
}

fn play(options: &Options) -> Result<Report, Box<dyn Error>> {
    let is_wanted = |mode: Mode| options.mode.as_ref().is_none_or(|name| name == mode.name());
    let heats = (options.seed.into()..)
        .map(Heat::of)
        .filter(|heat| is_wanted(heat.mode));
    let outcomes = heats.take(options.matches.into()).map(|usual| {
        let heat = Heat {
            arena: options.arena.clone().unwrap_or(usual.arena),
            cars: options.cars.unwrap_or(usual.cars),
            damage_percent: options.damage,
            ..usual
        };
        heat.play().inspect(|outcome| println!("{outcome}"))
    });
    outcomes.collect::<Result<_, _>>().map(Report)
}
