//! A match that a test can drive and watch.

use crumple_assets::{Error, load_arena, load_vehicle};
use crumple_sim::view::{CarView, Event, EventKind, Frame, SeatView};
use crumple_sim::{
    Arena, Command, Content, Controls, Driver, Inputs, Mode, SeatId, Setup, State, step,
};

pub(crate) const SECOND: u32 = crumple_sim::TICKS_PER_SECOND;

pub(crate) const FLAT_OUT: Controls = Controls {
    throttle: i8::MAX,
    steer: 0,
    brake: 0,
    buttons: 0,
};
pub(crate) const IDLE: Controls = Controls {
    throttle: 0,
    ..FLAT_OUT
};

/// Two starting places that face each other from 60 m.
pub(crate) const LISTS: &str =
    "spawn = [{ at = [0, 30], heading = 0 }, { at = [0, -30], heading = 180 }]";

/// Level asphalt, with some more lines of an arena file.
pub(crate) fn field(lines: &str) -> Result<Arena, Error> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("field.toml");
    let terrain = "terrain = { size = [400, 400], spacing = 8, surface = 'asphalt' }";
    std::fs::write(
        &path,
        format!("version = 1\nname = 'Field'\n{terrain}\n{lines}"),
    )
    .unwrap();
    load_arena(path.to_str().unwrap())
}

/// A mode's usual match, with no countdown.
pub(crate) fn at_once(mode: Mode) -> Setup {
    let mut setup = Setup::new(mode);
    setup.countdown_ticks = 0;
    setup
}

pub(crate) struct Game {
    pub(crate) content: Content,
    pub(crate) state: State,
    pub(crate) events: Vec<Event>,
}

impl Game {
    pub(crate) fn new(arena: Arena, setup: &Setup) -> Self {
        setup.check(&arena).unwrap();
        let content = Content::new(arena);
        Self {
            state: State::new(&content, setup),
            content,
            events: Vec::new(),
        }
    }

    /// With a sedan in each of these seats.
    pub(crate) fn with(mut self, driver: Driver, seats: impl IntoIterator<Item = u8>) -> Self {
        seats
            .into_iter()
            .for_each(|seat| self.enter(seat, "sedan", driver));
        self
    }

    pub(crate) fn enter(&mut self, seat: u8, vehicle: &str, driver: Driver) {
        let command = Command::Seat {
            seat: SeatId(seat),
            name: vehicle.to_owned(),
            vehicle: self
                .content
                .add_vehicle(load_vehicle(vehicle).unwrap())
                .unwrap(),
            driver,
        };
        self.state.apply(&self.content, &command);
    }

    pub(crate) fn place(&mut self, seat: u8, at_mm: [i32; 2], heading_deg: i16, speed_kmh: i16) {
        let command = Command::Place {
            seat: SeatId(seat),
            at_mm,
            heading_deg,
            speed_kmh,
        };
        self.state.apply(&self.content, &command);
    }

    pub(crate) fn run(&mut self, ticks: u32, controls: &[Controls]) {
        for _ in 0..ticks {
            step(
                &self.content,
                &mut self.state,
                &Inputs {
                    controls,
                    commands: &[],
                },
            );
            self.events.extend(Event::of(&self.state));
        }
    }

    /// Runs until such an event comes, which must be within five minutes.
    #[track_caller]
    pub(crate) fn run_until(
        &mut self,
        controls: &[Controls],
        is_wanted: impl Fn(EventKind) -> bool,
    ) -> Event {
        for _ in 0..300 * SECOND {
            self.run(1, controls);
            if let Some(event) = Event::of(&self.state).find(|event| is_wanted(event.kind)) {
                return event;
            }
        }
        panic!("it never happened");
    }

    /// Carries on from a snapshot, as a late joiner would.
    pub(crate) fn reload(&mut self) {
        let copy = State::from_bytes(&self.content, &self.state.to_bytes()).unwrap();
        assert_eq!(copy.checksum(), self.state.checksum());
        self.state = copy;
    }

    pub(crate) fn frame(&self) -> Frame {
        Frame::new(&self.content, &self.state)
    }

    pub(crate) fn seat(&self, seat: u8) -> SeatView {
        self.frame().seat(SeatId(seat)).unwrap().clone()
    }

    pub(crate) fn car(&self, seat: u8) -> CarView {
        let frame = self.frame();
        frame
            .car(frame.seat(SeatId(seat)).unwrap().car)
            .unwrap()
            .clone()
    }

    pub(crate) fn count(&self, is_wanted: impl Fn(EventKind) -> bool) -> usize {
        self.events
            .iter()
            .filter(|event| is_wanted(event.kind))
            .count()
    }
}

/// How far a car is from `[x, z]`.
pub(crate) fn distance_m(car: &CarView, [x, z]: [f32; 2]) -> f32 {
    (car.centre_of_mass[0] - x).hypot(car.centre_of_mass[2] - z)
}
