//! The whole of a match at one tick.

mod clearance;
mod crushable;
mod validate;

pub(crate) use crushable::Crushable;
use serde::{Deserialize, Serialize};

use crate::crush::Shell;
use crate::event::Happening;
use crate::math::Random;
use crate::physics::{Bodies, Body, Touches};
use crate::props::Props;
use crate::roster::Seat;
use crate::shared::{Digest, Shared, combine};
use crate::slots::Slots;
use crate::step::Crash;
use crate::vehicle::Car;
use crate::{BodyId, CarId, Content, DataError, Driver, SeatId, Setup, encoding};

/// Everything that a later tick reads. It is a plain value: clone it to save it.
///
/// Saved copies share whatever has not changed, and `clone_from` also reuses the target's memory.
/// A state belongs with the [`Content`] that it was made from, or any that grew from that.
///
/// It is `Serialize` so that a person can compare two. That form changes with [`VERSION`](crate::VERSION).
#[derive(Debug, Serialize)]
#[serde(transparent)]
pub struct State(pub(crate) World);

/// The fields of a [`State`]. They stand apart so that only [`State::from_bytes`] can deserialise one.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct World {
    pub(crate) tick: u32,
    pub(crate) setup: Setup,
    /// When the round ends. A derby or a race brings it forward once it is decided.
    pub(crate) end_tick: Option<u32>,
    pub(crate) random: Random,
    pub(crate) seats: Slots<SeatId, Seat>,
    pub(crate) cars: Slots<CarId, Car>,
    pub(crate) shells: Slots<CarId, Shared<Shell>>,
    pub(crate) bodies: Bodies,
    /// What has come off cars, oldest first.
    pub(crate) debris: Vec<BodyId>,
    pub(crate) props: Props,
    pub(crate) touches: Touches,
    /// Sorted by pair.
    pub(crate) crashes: Vec<Crash>,
    /// The last step's output. No step reads it, so it is neither sent nor hashed.
    #[serde(skip)]
    pub(crate) events: Vec<Happening>,
}

impl State {
    /// Tick 0 of a match, with the arena's props and no seats. Put a setup that a user chose through
    /// [`Setup::check`] first: the state of one that fails it cannot be loaded from bytes.
    pub fn new(content: &Content, setup: &Setup) -> Self {
        let mut world = World::empty(setup);
        world.start_props(content.arena().data());
        Self(world)
    }

    /// How many steps led here.
    pub fn tick(&self) -> u32 {
        self.0.tick
    }

    /// Whether the round has ended. Steps still work: the cars stop, and the scores stand.
    pub fn is_over(&self) -> bool {
        self.0.is_over()
    }

    /// Each seat that is taken, with its name and driver.
    pub fn seats(&self) -> impl Iterator<Item = (SeatId, &str, Driver)> {
        self.0
            .seats
            .iter()
            .map(|(id, seat)| (id, &*seat.name, seat.driver))
    }

    /// A checksum of the whole state. It costs only what changed since a copy's was last taken.
    pub fn checksum(&self) -> u64 {
        combine(self.section_checksums().map(|(_, checksum)| checksum))
    }

    /// The named checksums that [`Self::checksum`] combines.
    pub fn section_checksums(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        // No `..`: a new field does not compile until it has a section.
        let World {
            tick,
            setup,
            end_tick,
            random,
            seats,
            cars,
            shells,
            bodies,
            debris,
            props,
            touches,
            crashes,
            events: _,
        } = &self.0;
        [
            ("match", encoding::digest(&(tick, setup, end_tick, random))),
            ("seats", encoding::digest(seats)),
            ("cars", encoding::digest(cars)),
            (
                "lattices",
                combine(
                    shells
                        .ids()
                        .map(|id| shells.get(id).map_or(0, Digest::digest)),
                ),
            ),
            (
                "bodies",
                combine([bodies.digest(), encoding::digest(debris)]),
            ),
            ("props", props.digest()),
            ("contacts", encoding::digest(&(touches, crashes))),
        ]
        .into_iter()
    }

    /// A snapshot, for this version of the simulation.
    pub fn to_bytes(&self) -> Vec<u8> {
        encoding::encode_versioned(self)
    }

    /// Reads a snapshot, trusting none of it.
    ///
    /// # Errors
    /// If the bytes are malformed or of another version, or hold a state that does not fit the content.
    pub fn from_bytes(content: &Content, bytes: &[u8]) -> Result<Self, DataError> {
        let world: World = encoding::decode_versioned(bytes)?;
        world.validate(content)?;
        Ok(Self(world))
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut copy = Self(World::empty(&self.0.setup));
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        let World {
            tick,
            setup,
            end_tick,
            random,
            seats,
            cars,
            shells,
            bodies,
            debris,
            props,
            touches,
            crashes,
            events,
        } = &source.0;
        let copy = &mut self.0;
        (copy.tick, copy.setup, copy.random) = (*tick, *setup, *random);
        copy.end_tick = *end_tick;
        copy.seats.clone_from(seats);
        copy.cars.clone_from(cars);
        copy.shells.clone_from(shells);
        copy.bodies.clone_from(bodies);
        copy.debris.clone_from(debris);
        copy.props.clone_from(props);
        copy.touches.clone_from(touches);
        copy.crashes.clone_from(crashes);
        copy.events.clone_from(events);
    }
}

impl World {
    fn empty(setup: &Setup) -> Self {
        Self {
            tick: 0,
            setup: *setup,
            end_tick: setup.last_tick(),
            random: Random::new(setup.seed),
            seats: Slots::new(),
            cars: Slots::new(),
            shells: Slots::new(),
            bodies: Bodies::default(),
            debris: Vec::new(),
            props: Props::default(),
            touches: Touches::default(),
            crashes: Vec::new(),
            events: Vec::new(),
        }
    }

    pub(crate) fn body_of(&self, car: CarId) -> &Body {
        self.bodies.get(self.cars[car].body)
    }
}
