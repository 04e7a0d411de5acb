//! A driver that rams or races. A bot's mind is in the state and costs no bandwidth; an autopilot's is its own.
//!
//! A thought has three layers. [`fight`] or [`race`] says where to go, [`pilot`] gets there around whatever
//! is in the way, and [`recovery`] takes over when the car does not move.

mod fight;
mod level;
mod obstacles;
mod pilot;
mod prospect;
mod race;
mod recovery;
mod sight;

use fight::Fight;
pub use level::BotLevel;
use recovery::Recovery;
use serde::{Deserialize, Serialize};
use sight::Sight;

use crate::math::{Fx, Random};
use crate::state::World;
use crate::{Content, Controls, SeatId, State, TICKS_PER_SECOND};

/// It thinks once in this many ticks, each seat on a different one.
const THINK_TICKS: u32 = 4;
const THOUGHTS_PER_SECOND: u8 = (TICKS_PER_SECOND / THINK_TICKS) as u8;

/// What a bot remembers between ticks.
#[derive(Clone, Debug)]
pub struct Mind(Memory);

impl Mind {
    /// A new mind of the usual level, whose whims come from `seed`.
    pub fn new(seed: u64) -> Self {
        Self::at_level(BotLevel::default(), seed)
    }

    /// A new mind, whose whims come from `seed`.
    pub fn at_level(level: BotLevel, seed: u64) -> Self {
        Self(Memory::new(level, seed))
    }

    /// The controls for a seat's next step, marked [`Controls::AUTOPILOT`]. Call it once a tick.
    pub fn drive(&mut self, content: &Content, state: &State, seat: SeatId) -> Controls {
        let mut controls = self.0.controls(content, &state.0, seat);
        controls.buttons |= Controls::AUTOPILOT;
        controls
    }
}

/// The fields of a [`Mind`]. They stand apart so that only a state, which checks them, can deserialise them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Memory {
    level: BotLevel,
    random: Random,
    /// The side of a race course that it keeps to, from -1 to 1.
    lane: Fx,
    fight: Fight,
    recovery: Recovery,
    controls: Controls,
}

impl Memory {
    pub(crate) fn new(level: BotLevel, seed: u64) -> Self {
        let mut random = Random::new(seed);
        Self {
            level,
            lane: random.share() * 2 - Fx::ONE,
            random,
            fight: Fight::default(),
            recovery: Recovery::default(),
            controls: Controls::default(),
        }
    }

    pub(crate) fn controls(&mut self, content: &Content, world: &World, seat: SeatId) -> Controls {
        if world.tick % THINK_TICKS == u32::from(seat.0) % THINK_TICKS {
            self.controls = match Sight::new(content, world, seat, self.level.skill()) {
                Some(sight) => self.think(&sight),
                None => {
                    (self.fight, self.recovery) = Default::default();
                    Controls::default()
                }
            };
        }
        self.controls
    }

    pub(crate) fn is_valid(&self) -> bool {
        (Fx::NEG_ONE..=Fx::ONE).contains(&self.lane) && self.recovery.is_valid()
    }

    fn think(&mut self, sight: &Sight<'_>) -> Controls {
        let intent = match sight.world.course(sight.content) {
            Some(course) => race::intent(sight, course, self.lane),
            None => self.fight.intent(sight, &mut self.random),
        };
        let mut controls = match self.recovery.take_over(sight, &intent, &mut self.random) {
            Some(controls) => {
                self.fight.reconsider();
                controls
            }
            None => pilot::follow(sight, &intent),
        };
        if sight.car.needs_reset() {
            controls.buttons |= Controls::RESET;
        }
        controls
    }
}
