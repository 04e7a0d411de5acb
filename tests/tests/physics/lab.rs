//! Runs scenarios and measures them.

use std::fmt::Debug;
use std::ops::RangeBounds;
use std::path::Path;

use crumple_assets::{Scenario, load_arena, load_vehicle};
use crumple_sim::view::{CarView, Event, EventKind, Frame, ModelView, Stage};
use crumple_sim::{Command, Content, Driver, Inputs, Mode, SeatId, Setup, State, step};

pub(crate) const GRAVITY: f32 = 9.81;

/// Every frame and event of a scenario.
pub(crate) struct Run {
    pub(crate) stage: Stage,
    pub(crate) frames: Vec<Frame>,
    pub(crate) events: Vec<Event>,
}

/// A scenario from text in which `;` also ends a line.
pub(crate) fn scenario(text: &str) -> Scenario {
    Scenario::parse("test", &text.replace(';', "\n")).unwrap_or_else(|error| panic!("{error}"))
}

pub(crate) fn run(text: &str) -> Run {
    Run::of(&scenario(text), &[])
}

/// One of the files in `tests/scenarios`.
pub(crate) fn run_file(name: &str) -> Run {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios");
    Run::of(&Scenario::load(&folder.join(name)).unwrap(), &[])
}

/// A scenario in which the vehicle `"custom.toml"` is a sedan with some changes.
pub(crate) fn custom_scenario(changes: &str, text: &str) -> Scenario {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text: &str| {
        std::fs::write(folder.path().join(name), text.replace(';', "\n")).unwrap()
    };
    write("custom.toml", &format!("base = 'sedan'; {changes}"));
    write("scenario.toml", text);
    Scenario::load(&folder.path().join("scenario.toml")).unwrap_or_else(|error| panic!("{error}"))
}

/// A car that meets a wide rigid wall square on, within a few ticks.
pub(crate) fn into_wall(vehicle: &str, speed_kmh: f32) -> String {
    let length = Stage::new(
        scenario(&format!(
            "[[car]]; vehicle = '{}'",
            vehicle.replace("custom.toml", "sedan")
        ))
        .content(),
    )
    .models[0]
        .bounds
        .max[2];
    let wall = length + 0.55;
    format!(
        "ticks = 90; [[wall]]; at = [0, -{wall}]; size = [30, 4, 1]; [[car]]; vehicle = '{vehicle}'; speed_kmh = {speed_kmh}"
    )
}

/// Bots in the stock bowl, taking the vehicles in turn.
pub(crate) fn bot_match(mode: Mode, seed: u64, bots: u8, vehicles: &[&str]) -> (Content, State) {
    let mut content = Content::new(load_arena("bowl").unwrap());
    let hashes: Vec<_> = vehicles
        .iter()
        .map(|name| content.add_vehicle(load_vehicle(name).unwrap()).unwrap())
        .collect();
    let mut setup = Setup::new(mode);
    (setup.seed, setup.countdown_ticks) = (seed, 0);
    let mut state = State::new(&content, &setup);
    for (seat, &vehicle) in (0..bots).map(SeatId).zip(hashes.iter().cycle()) {
        state.apply(
            &content,
            &Command::Seat {
                seat,
                name: format!("Bot {}", seat.0),
                vehicle,
                driver: Driver::Bot,
            },
        );
    }
    (content, state)
}

/// Steps with no inputs, and gives the events.
pub(crate) fn advance(content: &Content, state: &mut State, ticks: u32) -> Vec<Event> {
    let mut events = Vec::new();
    for _ in 0..ticks {
        step(content, state, &Inputs::default());
        events.extend(Event::of(state));
    }
    events
}

impl Run {
    /// Each command applies in the step from its tick.
    pub(crate) fn of(scenario: &Scenario, commands: &[(u32, Command)]) -> Self {
        let (content, mut state) = (scenario.content(), scenario.start());
        let mut run = Self {
            stage: Stage::new(content),
            frames: vec![Frame::new(content, &state)],
            events: Vec::new(),
        };
        for tick in 0..scenario.ticks() {
            let due: Vec<_> = commands
                .iter()
                .filter(|(at, _)| *at == tick)
                .map(|(_, command)| command.clone())
                .collect();
            step(
                content,
                &mut state,
                &Inputs {
                    controls: &scenario.controls(tick),
                    commands: &due,
                },
            );
            run.frames.push(Frame::new(content, &state));
            run.events.extend(Event::of(&state));
        }
        run
    }

    /// One car, at every tick.
    pub(crate) fn track(&self, car: usize) -> impl Iterator<Item = &CarView> {
        self.frames.iter().map(move |frame| &frame.cars[car])
    }

    /// The first car at a tick.
    pub(crate) fn at(&self, tick: usize) -> &CarView {
        &self.frames[tick].cars[0]
    }

    pub(crate) fn last_frame(&self) -> &Frame {
        self.frames.last().unwrap()
    }

    /// The first car at the end.
    pub(crate) fn end(&self) -> &CarView {
        &self.last_frame().cars[0]
    }

    pub(crate) fn model(&self, car: &CarView) -> &ModelView {
        self.stage.model(car.model).unwrap()
    }

    /// The first tick at which the first car meets a condition.
    pub(crate) fn first_tick(&self, condition: impl Fn(&CarView) -> bool) -> usize {
        self.track(0)
            .position(condition)
            .expect("it never happened")
    }

    pub(crate) fn count(&self, wanted: impl Fn(EventKind) -> bool) -> usize {
        self.events
            .iter()
            .filter(|event| wanted(event.kind))
            .count()
    }
}

pub(crate) fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|part| part * part).sum::<f32>().sqrt()
}

pub(crate) fn distance(a: [f32; 3], b: [f32; 3]) -> f32 {
    length([0, 1, 2].map(|axis| a[axis] - b[axis]))
}

pub(crate) fn speed(car: &CarView) -> f32 {
    length(car.velocity_mps)
}

/// The deepest crush of any face.
pub(crate) fn deepest(car: &CarView) -> f32 {
    let crush = car.crush;
    highest([crush.front, crush.rear, crush.left, crush.right, crush.roof])
}

pub(crate) fn highest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(f32::MIN, f32::max)
}

/// A point or a direction of the ground, turned left about the origin.
pub(crate) fn turned([x, z]: [f32; 2], degrees: f32) -> [f32; 2] {
    let (sin, cos) = degrees.to_radians().sin_cos();
    [x * cos + z * sin, z * cos - x * sin]
}

/// It prints the figure too, so `--nocapture` lists every measurement.
#[track_caller]
pub(crate) fn assert_within(what: &str, value: f32, range: impl RangeBounds<f32> + Debug) {
    println!("{what}: {value}");
    assert!(
        range.contains(&value),
        "{what} is {value}, outside {range:?}"
    );
}

/// Within a share of `expected`.
#[track_caller]
pub(crate) fn assert_close(what: &str, value: f32, expected: f32, share: f32) {
    assert_within(
        what,
        value,
        expected - expected.abs() * share..=expected + expected.abs() * share,
    );
}
