//! A driver that rams. A bot's mind is in the state and costs no bandwidth; an autopilot's is its own.

use serde::{Deserialize, Serialize};

use crate::math::{Fx, Mat3, Random, Vec3, fx, ratio, signed_like};
use crate::physics::Body;
use crate::state::World;
use crate::{Content, Controls, EnginePhase, SeatId, State};

/// It thinks once in this many ticks, each seat on a different one.
const THINK_TICKS: u32 = 4;

/// Steering comes in steps this coarse, so that "same as last tick" is a good guess.
const STEER_STEP: i64 = 21;

/// What a bot remembers between ticks.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Mind {
    random: Random,
    target: Option<SeatId>,
    /// Thoughts until it looks for another target.
    patience: u16,
    /// Thoughts for which it has pressed the throttle and hardly moved.
    blocked: u8,
    /// At the last thought.
    speed_mps: Fx,
    /// Thoughts for which it will still back away.
    backing: u16,
    controls: Controls,
}

/// What a bot sees.
struct Sight<'a> {
    world: &'a World,
    content: &'a Content,
    seat: SeatId,
    body: &'a Body,
    basis: Mat3,
    speed_mps: Fx,
    is_running: bool,
}

impl Mind {
    /// A new mind, whose whims come from `seed`.
    pub fn new(seed: u64) -> Self {
        Self {
            random: Random::new(seed),
            target: None,
            patience: 0,
            blocked: 0,
            speed_mps: Fx::ZERO,
            backing: 0,
            controls: Controls::default(),
        }
    }

    /// The controls for a seat's next step. Call it once a tick.
    pub fn drive(&mut self, content: &Content, state: &State, seat: SeatId) -> Controls {
        self.controls(content, &state.0, seat)
    }

    pub(crate) fn controls(&mut self, content: &Content, world: &World, seat: SeatId) -> Controls {
        let Some(car) = world.seats.get(seat).map(|seat| &world.cars[seat.car]) else {
            return Controls::default();
        };
        if world.tick % THINK_TICKS == u32::from(seat.0) % THINK_TICKS {
            let body = world.bodies.get(car.body);
            let basis = body.rotation.basis();
            let speed_mps = body.velocity.dot(basis.forward());
            self.controls = self.think(&Sight {
                world,
                content,
                seat,
                body,
                basis,
                speed_mps,
                is_running: car.drivetrain.phase == EnginePhase::Running,
            });
            if car.needs_reset() {
                self.controls.buttons |= Controls::RESET;
            }
        }
        self.controls
    }

    pub(crate) fn is_valid(&self) -> bool {
        (fx!(-1000)..=fx!(1000)).contains(&self.speed_mps)
    }

    fn think(&mut self, sight: &Sight<'_>) -> Controls {
        self.patience = self.patience.saturating_sub(1);
        let is_worthwhile = |quarry: &Body| sight.has_run_up_to(quarry);
        if self.patience == 0
            || !self
                .target
                .and_then(|seat| sight.quarry(seat))
                .is_some_and(is_worthwhile)
        {
            self.pick_target(sight);
        }
        let quarry = self.target.and_then(|target| sight.quarry(target));
        let aim = match quarry.filter(|&quarry| is_worthwhile(quarry)) {
            Some(quarry) => sight.local(sight.intercept(quarry)),
            // With nobody worth hitting, it makes room to turn round in.
            None => -Vec3::Z * fx!(40),
        };
        self.free_itself(sight);
        if self.backing > 0 {
            self.backing -= 1;
            return Controls {
                throttle: -i8::MAX,
                steer: -steer_toward(aim),
                ..Controls::default()
            };
        }
        charge(sight, aim)
    }

    /// Changes direction when it has stopped gaining speed at a crawl: it is pushing something.
    fn free_itself(&mut self, sight: &Sight<'_>) {
        const CRAWL_MPS: Fx = fx!(3);
        const LEAST_GAIN_MPS: Fx = fx!(0.06);
        let forward = if self.backing > 0 { -1 } else { 1 };
        let gain_mps = (sight.speed_mps - self.speed_mps) * forward;
        let is_blocked =
            sight.is_running && sight.speed_mps * forward < CRAWL_MPS && gain_mps < LEAST_GAIN_MPS;
        self.speed_mps = sight.speed_mps;
        self.blocked = if is_blocked {
            self.blocked.saturating_add(1)
        } else {
            0
        };
        if self.blocked > 6 {
            self.backing = if self.backing > 0 {
                0
            } else {
                self.random.between(18, 32)
            };
            (self.blocked, self.patience) = (0, 0);
        }
    }

    /// Likes a car that is ahead, and far enough away for a run-up.
    fn pick_target(&mut self, sight: &Sight<'_>) {
        const RUN_UP_M: Fx = fx!(24);
        let cost = |seat: SeatId| {
            let quarry = sight
                .quarry(seat)
                .filter(|&quarry| sight.has_run_up_to(quarry))?;
            let offset = sight.local(quarry.position);
            let (distance, whim) = (offset.length(), self.random.share() * 16);
            Some((
                distance.dist(RUN_UP_M) / 2 + ratio(offset.z, distance) * 12 + whim,
                seat,
            ))
        };
        self.target = sight
            .world
            .seats
            .ids()
            .filter_map(cost)
            .min()
            .map(|(_, seat)| seat);
        self.patience = self.random.between(50, 110);
    }
}

impl Sight<'_> {
    fn quarry(&self, seat: SeatId) -> Option<&Body> {
        let car = &self.world.cars[self
            .world
            .seats
            .get(seat)
            .filter(|_| seat != self.seat)?
            .car];
        (car.health > Fx::ZERO).then(|| self.world.bodies.get(car.body))
    }

    /// Whether a charge could hurt. A car that is close is only worth it if it is ahead and closing fast.
    fn has_run_up_to(&self, quarry: &Body) -> bool {
        let offset = self.local(quarry.position);
        let closing_mps = self.speed_mps - quarry.velocity.dot(self.basis.forward());
        offset.is_longer_than(fx!(13)) || (offset.x.abs() < -offset.z && closing_mps > fx!(5))
    }

    fn local(&self, point: Vec3) -> Vec3 {
        Vec3 {
            y: Fx::ZERO,
            ..self.basis.to_local(point - self.body.position)
        }
    }

    /// Where a car will be by the time we get there.
    fn intercept(&self, quarry: &Body) -> Vec3 {
        let offset = quarry.position - self.body.position;
        let fleeing_mps = offset
            .direction()
            .map_or(Fx::ZERO, |line| quarry.velocity.dot(line));
        let seconds = ratio(offset.length(), (self.speed_mps - fleeing_mps).max(fx!(8)));
        quarry.position + quarry.velocity * seconds.min(fx!(1.2))
    }

    /// Whether a wall lies within a second's drive, this far to the right for each metre ahead.
    fn sees_a_wall(&self, aside: Fx) -> bool {
        let arena = self.content.arena().data();
        let ahead = (self.basis.forward() + self.basis.right() * aside) * (self.speed_mps + fx!(3));
        let mut end = self.body.position + ahead;
        end.y = arena.definition.terrain.height_under(end) + fx!(0.8);
        !arena.is_open_between(self.body.position, end)
    }
}

fn charge(sight: &Sight<'_>, aim: Vec3) -> Controls {
    let mut controls = Controls {
        throttle: i8::MAX,
        steer: steer_toward(aim),
        ..Controls::default()
    };
    let (is_sharp, is_fast) = (aim.x.abs() > -aim.z, sight.speed_mps > fx!(12));
    let is_about_to_hit = !is_sharp && !aim.is_longer_than(sight.speed_mps);
    if !is_about_to_hit && sight.sees_a_wall(Fx::ZERO) {
        match (sight.sees_a_wall(fx!(-0.6)), sight.sees_a_wall(fx!(0.6))) {
            (true, false) => controls.steer = i8::MAX,
            (false, true) => controls.steer = -i8::MAX,
            _ => controls.steer = if aim.x < Fx::ZERO { -i8::MAX } else { i8::MAX },
        }
        if sight.speed_mps > fx!(8) {
            (controls.throttle, controls.brake) = (0, u8::MAX);
        }
    } else if is_sharp && is_fast {
        (controls.throttle, controls.brake) = (0, u8::MAX / 2);
    }
    controls
}

fn steer_toward(aim: Vec3) -> i8 {
    let share = if aim.z < Fx::ZERO {
        ratio(aim.x * 3, -aim.z)
    } else {
        signed_like(Fx::ONE, aim.x)
    };
    let steps = (share.clamp(Fx::NEG_ONE, Fx::ONE) * (i64::from(i8::MAX) / STEER_STEP)).round();
    (steps * STEER_STEP).to_num()
}
