//! Times the game's own work for each frame of a match of bots, with the drawing left out.
//!
//! A frame is one step, its view, and one update of the graphics and audio plugins with all of Bevy's own
//! systems but the renderer. Its cost is the processor time of every thread. Other work on the machine can only
//! add to that, so the same match is played several times and each frame's quickest try counts.

#[expect(dead_code, reason = "only its match of bots is used")]
#[path = "pictures/simulation.rs"]
mod simulation;
#[expect(dead_code, reason = "only its app is used")]
#[path = "pictures/studio.rs"]
mod studio;

use std::error::Error;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use clap::Parser;
use cpu_time::ProcessTime;
use crumple_audio::{AudioPlugin, Listener, Soundtrack};
use crumple_graphics::{AtlasStats, Feed, Viewpoint};
use crumple_sim::view::Mark;
use crumple_sim::{MAX_MATCH_SEATS, TICKS_PER_SECOND};

use simulation::Simulation;

/// The share of a frame at 60 Hz that the work may take.
const BUDGET: f64 = 0.25;
/// Meshes and sounds are made in the first frames, which are not timed.
const WARM_UP_TICKS: u32 = 120;

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Parser)]
#[command(about = "Times the game's own work for each frame of a match of bots, drawing aside")]
struct Options {
    /// The match's arena.
    #[arg(long, default_value = crumple_assets::DEFAULT_ARENA)]
    arena: String,
    /// How many bots play. They take the stock vehicles in turn.
    #[arg(long, default_value_t = 24, value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_MATCH_SEATS)))]
    bots: u8,
    /// How many seconds of the match are timed.
    #[arg(long, default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..=280))]
    seconds: u32,
    /// How often the match is played.
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=20))]
    tries: u8,
}

/// What one frame took.
#[derive(Clone, Copy)]
struct Cost {
    simulation: Duration,
    presentation: Duration,
}

impl Cost {
    fn whole(&self) -> Duration {
        self.simulation + self.presentation
    }
}

fn main() -> ExitCode {
    match run(&Options::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

/// Whether 99 frames in 100 kept within the budget.
fn run(options: &Options) -> Outcome<bool> {
    let mut costs = play(options)?;
    for _ in 1..options.tries {
        for (best, cost) in costs.iter_mut().zip(play(options)?) {
            *best = std::cmp::min_by_key(*best, cost, Cost::whole);
        }
    }
    println!(
        "{:<14}{:>18}{:>18}{:>18}",
        "", "mean", "99th percentile", "worst"
    );
    report("simulation", costs.iter().map(|cost| cost.simulation));
    report("presentation", costs.iter().map(|cost| cost.presentation));
    Ok(report("both", costs.iter().map(Cost::whole)) <= BUDGET)
}

/// Plays the match once, and prints a line about it.
fn play(options: &Options) -> Outcome<Vec<Cost>> {
    let mut scene = Simulation::bot_match(&options.arena, options.bots)?;
    let (stage, mut earlier) = (Arc::new(scene.stage()), scene.frame());
    let watched = earlier.seats[0].car;
    let mut app = app_without_renderer();
    app.insert_resource(Viewpoint::Chase(watched));
    app.world_mut()
        .resource_mut::<Feed>()
        .set_stage(stage.clone());
    app.world_mut().resource_mut::<Listener>().car = Some(watched);

    let mut costs = Vec::new();
    for tick in 0..WARM_UP_TICKS + options.seconds * TICKS_PER_SECOND {
        if tick == WARM_UP_TICKS {
            wait_for_loading();
        }
        let start = ProcessTime::now();
        let (events, later) = (scene.step(), scene.frame());
        let simulation = start.elapsed();
        let mut feed = app.world_mut().resource_mut::<Feed>();
        feed.show(
            std::mem::replace(&mut earlier, later.clone()),
            later.clone(),
            0.5,
        );
        events.iter().for_each(|event| feed.happened(event));
        let mut soundtrack = app.world_mut().resource_mut::<Soundtrack>();
        soundtrack.follow(stage.clone(), later);
        events
            .iter()
            .for_each(|event| soundtrack.happened(Mark::Predicted, event));
        app.update();
        let presentation = start.elapsed() - simulation;
        if tick >= WARM_UP_TICKS {
            costs.push(Cost {
                simulation,
                presentation,
            });
        }
    }

    let (frames, atlas) = (costs.len(), app.world().resource::<AtlasStats>());
    let uploads = atlas.uploaded_chunks as f64 / frames as f64;
    let mean = costs.iter().map(Cost::whole).sum::<Duration>() / frames as u32;
    println!(
        "{} cars in {}: {frames} frames of {mean:.2?}, with {uploads:.1} chunks uploaded in each",
        earlier.cars.len(),
        options.arena,
    );
    Ok(costs)
}

/// Sounds are made once, on a thread of their own, which outlasts a warm-up that runs faster than real time.
fn wait_for_loading() {
    const NAP: Duration = Duration::from_millis(200);
    const MAX_NAPS: usize = 100;
    for _ in 0..MAX_NAPS {
        let start = ProcessTime::now();
        std::thread::sleep(NAP);
        if start.elapsed() < NAP / 20 {
            return;
        }
    }
}

/// Prints a row, and returns its 99th percentile as a share of a frame.
fn report(name: &str, times: impl Iterator<Item = Duration>) -> f64 {
    let mut times = Vec::from_iter(times);
    times.sort();
    let mean = times.iter().sum::<Duration>() / times.len() as u32;
    let figures = [mean, times[times.len() * 99 / 100], times[times.len() - 1]];
    let share = |time: Duration| time.as_secs_f64() * f64::from(TICKS_PER_SECOND);
    let cells = figures.map(|time| {
        format!(
            "{:>9.2} ms {:>4.0}%",
            1e3 * time.as_secs_f64(),
            100.0 * share(time)
        )
    });
    println!("{name:<14}{}", cells.concat());
    share(figures[1])
}

fn app_without_renderer() -> App {
    let no_adapter = WgpuSettings {
        backends: None,
        ..default()
    };
    let no_renderer = RenderPlugin {
        render_creation: no_adapter.into(),
        ..default()
    };
    let mut app = studio::windowless_app(no_renderer, |app| {
        app.add_plugins(AudioPlugin::default());
    });
    // With a picture's size to go by, Bevy works out what is in view, as it does in the game.
    studio::hang_canvas(&mut app, uvec2(1280, 720));
    app
}
