//! Runs a scenario, or a match of bots, and saves pictures of it. It needs no window.

mod shot;
mod studio;

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use clap::Parser;
use crumple_assets::{Scenario, load_arena, load_vehicle, stock_vehicles};
use crumple_sim::view::{Event, Frame, Stage};
use crumple_sim::{
    Command, Content, Driver, Inputs, MAX_MATCH_SEATS, Mode, SeatId, Setup, State, step,
};

use shot::Shot;
use studio::Studio;

/// Dust and smoke are followed for this long before a picture.
const LEAD_IN_TICKS: u32 = 150;

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
#[command(about = "Runs a scenario, or a match of bots, and saves pictures of it")]
struct Options {
    /// The scenario file. Without one, bots play a match.
    scenario: Option<PathBuf>,
    /// The match's arena.
    #[arg(long, default_value = crumple_assets::DEFAULT_ARENA, conflicts_with = "scenario")]
    arena: String,
    /// How many bots play. They take the stock vehicles in turn.
    #[arg(long, default_value_t = 8, conflicts_with = "scenario", value_parser = clap::value_parser!(u8).range(..=i64::from(MAX_MATCH_SEATS)))]
    bots: u8,
    /// The width of each picture.
    #[arg(long, default_value_t = 960, value_parser = clap::value_parser!(u32).range(16..=4096))]
    width: u32,
    /// The height of each picture.
    #[arg(long, default_value_t = 540, value_parser = clap::value_parser!(u32).range(16..=4096))]
    height: u32,
    /// Draws with the low quality preset.
    #[arg(long)]
    low: bool,
    /// A picture to take.
    #[arg(long = "shot", required = true, long_help = shot::HELP)]
    shots: Vec<Shot>,
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(mut options: Options) -> Outcome<()> {
    let scenario = options
        .scenario
        .as_deref()
        .map(Scenario::load)
        .transpose()?;
    let (content, mut state) = match &scenario {
        Some(scenario) => (scenario.content().clone(), scenario.start()),
        None => bot_match(&options.arena, options.bots)?,
    };
    let mut studio = Studio::new(
        Stage::new(&content),
        [options.width, options.height],
        options.low,
    );
    options.shots.sort_by_key(|shot| shot.tick);
    for shot in &options.shots {
        while state.tick() < shot.tick && !state.is_over() {
            let controls = scenario
                .as_ref()
                .map(|scenario| scenario.controls(state.tick()))
                .unwrap_or_default();
            step(
                &content,
                &mut state,
                &Inputs {
                    controls: &controls,
                    commands: &[],
                },
            );
            if shot.tick - state.tick() < LEAD_IN_TICKS {
                studio.pass(Arc::new(Frame::new(&content, &state)), Event::of(&state));
            }
        }
        studio.take(shot, Arc::new(Frame::new(&content, &state)))?;
    }
    Ok(())
}

fn bot_match(arena: &str, bots: u8) -> Outcome<(Content, State)> {
    let mut content = Content::new(load_arena(arena)?);
    let vehicles = stock_vehicles()
        .map(|name| Ok(content.add_vehicle(load_vehicle(name)?)?))
        .collect::<Outcome<Vec<_>>>()?;
    let mut state = State::new(&content, &Setup::new(Mode::Deathmatch));
    for (seat, &vehicle) in (0..bots).zip(vehicles.iter().cycle()) {
        state.apply(
            &content,
            &Command::Seat {
                seat: SeatId(seat),
                name: format!("Bot {seat}"),
                vehicle,
                driver: Driver::Bot,
            },
        );
    }
    Ok((content, state))
}
