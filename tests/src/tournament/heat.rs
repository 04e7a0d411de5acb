//! Plays one match, and measures it.

use std::error::Error;

use crumple_assets::{load_arena, load_vehicle};
use crumple_sim::view::{Event, EventKind, Frame, Obstacle, OutReason, SeatView};
use crumple_sim::{
    BotLevel, Command, Content, Driver, Inputs, Mind, Mode, SeatId, Setup, State, TICKS_PER_SECOND,
    step,
};

use super::Heat;

/// Shorter than the game's usual matches, to keep a tournament to minutes. A derby runs its natural length.
const DEATHMATCH_SECONDS: u32 = 90;
const RACE_LAPS: u8 = 2;

const SAMPLE_TICKS: u32 = 15;

/// A working car is stuck for as long as it stays this near one spot.
const STUCK_WITHIN_M: f32 = 2.0;

/// What came of a [`Heat`].
#[derive(Debug)]
pub struct Outcome {
    /// What was played.
    pub heat: Heat,
    /// From the end of the countdown.
    pub seconds: f32,
    /// Whether the mode's own rule ended it: time for a deathmatch, and never time for a derby or a race.
    pub ended: bool,
    /// When two cars first met, from the end of the countdown.
    pub first_contact_seconds: Option<f32>,
    /// By seat.
    pub entrants: Vec<Entrant>,
}

/// How one car fared.
#[derive(Debug)]
pub struct Entrant {
    /// What it drove.
    pub vehicle: &'static str,
    /// How well.
    pub level: BotLevel,
    /// How it stood at the end.
    pub seat: SeatView,
    /// Its longest spell in one spot while it worked.
    pub stuck_seconds: f32,
    /// How long it worked.
    pub driven_seconds: f32,
    /// How far it went in that time.
    pub driven_m: f32,
    spot: [f32; 3],
    spot_since_tick: u32,
}

impl Heat {
    /// Plays it to its end.
    ///
    /// # Errors
    /// If its content cannot be loaded, or does not suit its mode.
    pub fn play(self) -> Result<Outcome, Box<dyn Error>> {
        let (content, mut state, mut entrants) = self.line_up()?;
        let mut minds: Vec<_> = (entrants.iter().zip(self.seed << 8..))
            .map(|(entrant, seed)| Mind::at_level(entrant.level, seed))
            .collect();
        let mut first_contact_tick = None;
        while !state.is_over() {
            let controls: Vec<_> = (minds.iter_mut().zip(0..))
                .map(|(mind, seat)| mind.drive(&content, &state, SeatId(seat)))
                .collect();
            let inputs = Inputs {
                controls: &controls,
                commands: &[],
            };
            step(&content, &mut state, &inputs);
            if first_contact_tick.is_none() && Event::of(&state).any(is_contact) {
                first_contact_tick = Some(state.tick());
            }
            if state.tick().is_multiple_of(SAMPLE_TICKS) || state.is_over() {
                let frame = Frame::new(&content, &state);
                entrants.iter_mut().for_each(|it| it.follow(&frame));
            }
        }
        let has_run_out = Some(state.tick()) == state.setup().last_tick();
        Ok(Outcome {
            seconds: seconds(state.tick()),
            ended: !has_run_out || !matches!(self.mode, Mode::Derby | Mode::Race),
            first_contact_seconds: first_contact_tick.map(seconds),
            entrants,
            heat: self,
        })
    }

    fn line_up(&self) -> Result<(Content, State, Vec<Entrant>), Box<dyn Error>> {
        let mut content = Content::new(load_arena(&self.arena)?);
        let mut setup = Setup::new(self.mode);
        (setup.seed, setup.countdown_ticks) = (self.seed, 0);
        (setup.teams, setup.laps) = (self.teams, RACE_LAPS);
        setup.damage_percent = self.damage_percent.unwrap_or(setup.damage_percent);
        if self.mode == Mode::Deathmatch {
            setup.duration_ticks = Some(DEATHMATCH_SECONDS * TICKS_PER_SECOND);
        }
        setup.check(content.arena())?;
        let mut state = State::new(&content, &setup);

        let mut random = fastrand::Rng::with_seed(self.seed);
        let vehicles = (self.vehicles.iter().cycle()).skip(random.usize(..self.vehicles.len()));
        let mut field: Vec<_> = (vehicles.zip(self.levels.iter().cycle()))
            .take(self.cars.into())
            .collect();
        random.shuffle(&mut field);
        for (&(&name, _), seat) in field.iter().zip(0..) {
            let command = Command::Seat {
                seat: SeatId(seat),
                name: name.to_owned(),
                vehicle: content.add_vehicle(load_vehicle(name)?)?,
                driver: Driver::Player,
            };
            state.apply(&content, &command);
        }
        let seats = Frame::new(&content, &state).seats;
        let entrants = (field.into_iter().zip(seats)).map(|((&vehicle, &level), seat)| Entrant {
            vehicle,
            level,
            seat,
            stuck_seconds: 0.0,
            driven_seconds: 0.0,
            driven_m: 0.0,
            spot: [f32::MAX; 3],
            spot_since_tick: 0,
        });
        Ok((content, state, entrants.collect()))
    }
}

impl Entrant {
    fn follow(&mut self, frame: &Frame) {
        self.seat = frame.seat(self.seat.id).expect("seats stay").clone();
        let car = frame.car(self.seat.car).expect("a seat has a car");
        let [x, _, z] = car.centre_of_mass;
        if car.health == 0.0 || (x - self.spot[0]).hypot(z - self.spot[2]) > STUCK_WITHIN_M {
            (self.spot, self.spot_since_tick) = (car.centre_of_mass, frame.tick);
        }
        self.stuck_seconds = (self.stuck_seconds).max(seconds(frame.tick - self.spot_since_tick));
        if car.health > 0.0 {
            let [x_mps, _, z_mps] = car.velocity_mps;
            self.driven_seconds += seconds(SAMPLE_TICKS);
            self.driven_m += x_mps.hypot(z_mps) * seconds(SAMPLE_TICKS);
        }
    }

    pub(super) fn is_out_for(&self, reason: OutReason) -> bool {
        (self.seat.standing.out).is_some_and(|out| out.reason == reason)
    }
}

fn is_contact(event: Event) -> bool {
    matches!(
        event.kind,
        EventKind::Impact {
            other: Obstacle::Car(_),
            ..
        }
    )
}

fn seconds(ticks: u32) -> f32 {
    ticks as f32 / TICKS_PER_SECOND as f32
}
