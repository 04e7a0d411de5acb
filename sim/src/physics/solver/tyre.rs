//! A wheel on the ground: spring, damper, hard stop, tyre and brake.
//!
//! The tyre's force is its stiffness times load times slip speed over rolling speed. Solved implicitly,
//! that is a damper which grows rigid as the car slows, so one law serves from a drift to a parked car.

use serde::{Deserialize, Serialize};

use super::row::{MoverPair, Pair, Row, Trial, within_circle};
use crate::math::{Fx, Vec3, fx, ratio, signed_like, within};
use crate::physics::{Ends, Movers, SUBSTEP_HZ};

/// The suspension of one wheel, along the car's up axis.
#[derive(Clone, Copy)]
pub(crate) struct Strut {
    /// Negative while the wheel is still above the ground.
    pub(crate) compression_m: Fx,
    /// The compression at the hard stop.
    pub(crate) travel_m: Fx,
    /// Compression for each metre of approach along the ground's normal.
    pub(crate) slant: Fx,
    pub(crate) spring_npm: Fx,
    pub(crate) damper_nspm: Fx,
    pub(crate) anti_roll_n: Fx,
}

/// The rolling part of one wheel. Its spin is counted as the speed of its rim.
#[derive(Clone, Copy)]
pub(crate) struct Tread {
    pub(crate) rim_mps: Fx,
    pub(crate) rim_mass_kg: Fx,
    pub(crate) grip: Fx,
    pub(crate) slip_stiffness: Fx,
    pub(crate) rolling_drag: Fx,
    /// Load beyond this, as in a hard landing, adds no grip.
    pub(crate) greatest_load_n: Fx,
    pub(crate) drive_n: Fx,
    pub(crate) brake_n: Fx,
    pub(crate) anti_lock: bool,
    /// Drive and anti-lock braking use at most this share of the grip that cornering leaves.
    pub(crate) traction_share: Fx,
}

/// What a wheel applied in the last substep.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TyreImpulses {
    spring: Fx,
    stop: Fx,
    along: Fx,
    across: Fx,
}

impl TyreImpulses {
    pub(crate) fn load_n(&self) -> Fx {
        (self.spring + self.stop) * SUBSTEP_HZ
    }

    pub(crate) fn is_valid(&self) -> bool {
        let Self {
            spring,
            stop,
            along,
            across,
        } = *self;
        [spring, stop]
            .iter()
            .all(|impulse| (Fx::ZERO..=fx!(4000000)).contains(impulse))
            && Vec3::new(along, across, Fx::ZERO).fits(fx!(20000))
    }
}

pub(crate) struct Tyre {
    pub(crate) ends: Ends,
    normal: Row,
    along: Row,
    across: Row,
    strut: Strut,
    /// The strut's compression now.
    pub(crate) compression_m: Fx,
    /// The impulse against each m/s of approach, with the spring's implicit part.
    damping: Fx,
    spring_gain: Fx,
    pub(crate) tread: Tread,
    inverse_rim_mass: Fx,
    pub(crate) impulses: TyreImpulses,
    /// The tread's speed over the ground along and across, and the hub's along, in the last substep.
    pub(crate) slip_mps: [Fx; 2],
    pub(crate) rolling_mps: Fx,
}

impl Tyre {
    /// `axes` are the ground's normal and the direction of rolling.
    pub(crate) fn new(
        movers: &Movers,
        ends: Ends,
        point: Vec3,
        axes: [Vec3; 2],
        (strut, tread): (Strut, Tread),
        impulses: TyreImpulses,
    ) -> Self {
        let joined = MoverPair::at(&movers.list, ends);
        let normal = Row::push(joined, [point; 2], axes[0]);
        let damping = (strut.damper_nspm + strut.spring_npm / SUBSTEP_HZ) / SUBSTEP_HZ
            * strut.slant
            * strut.slant;
        Self {
            ends,
            along: Row::push(joined, [point; 2], axes[1]),
            across: Row::push(joined, [point; 2], axes[1].cross(axes[0])),
            strut,
            compression_m: strut.compression_m,
            damping,
            spring_gain: (Fx::ONE + damping * normal.inverse_mass).recip(),
            normal,
            tread,
            inverse_rim_mass: tread.rim_mass_kg.recip(),
            impulses,
            slip_mps: [Fx::ZERO; 2],
            rolling_mps: Fx::ZERO,
        }
    }

    #[inline(always)]
    pub(super) fn warm_start(&self, pair: &mut Pair<'_>) {
        pair.apply(&self.normal, self.impulses.spring + self.impulses.stop);
        pair.apply(&self.along, self.impulses.along);
        pair.apply(&self.across, self.impulses.across);
    }

    #[inline(always)]
    pub(super) fn solve(&mut self, pair: &mut Pair<'_>) {
        let strut = &self.strut;
        let mut wanted = Fx::ZERO;
        if self.compression_m > Fx::ZERO {
            let force_n =
                strut.spring_npm * self.compression_m.min(strut.travel_m) + strut.anti_roll_n;
            let target =
                force_n * strut.slant / SUBSTEP_HZ - self.damping * pair.speed(&self.normal);
            wanted = self.impulses.spring + (target - self.impulses.spring) * self.spring_gain;
        }
        pair.correct(
            &self.normal,
            &mut self.impulses.spring,
            wanted.max(Fx::ZERO),
        );
        self.hard_stop(pair, true);
        self.grip(pair);
    }

    #[inline(always)]
    pub(super) fn relax(&mut self, pair: &mut Pair<'_>) {
        self.compression_m =
            self.strut.compression_m - pair.travel(&self.normal) * self.strut.slant;
        self.hard_stop(pair, false);
    }

    #[inline(always)]
    fn hard_stop(&mut self, pair: &mut Pair<'_>, push: bool) {
        const OUT_OF_REACH_M: Fx = fx!(0.05);
        let gap_m = self.strut.travel_m - self.compression_m;
        if gap_m < OUT_OF_REACH_M || self.impulses.stop > Fx::ZERO {
            let speed_mps = pair.speed(&self.normal);
            let trial = Trial {
                impulse: self.impulses.stop,
                mass: self.normal.mass(),
                speed_mps,
            };
            pair.correct(
                &self.normal,
                &mut self.impulses.stop,
                trial.one_sided(gap_m, push),
            );
        }
    }

    /// Solves tyre and brake as one. In turn they would take hundreds of passes to agree, because a
    /// wheel is so much lighter than a car.
    #[inline(always)]
    fn grip(&mut self, pair: &mut Pair<'_>) {
        const SLOWEST_MPS: Fx = fx!(0.001);
        let (
            tread,
            TyreImpulses {
                along,
                across,
                spring,
                stop,
            },
        ) = (self.tread, self.impulses);
        let load = (spring + stop).min(tread.greatest_load_n / SUBSTEP_HZ);
        let (circle, stiffness) = (load * tread.grip, load * tread.slip_stiffness);
        let traction = (circle - across.abs().min(circle) / 2) * tread.traction_share;
        let brake = tread.brake_n / SUBSTEP_HZ;
        let hold = if tread.anti_lock {
            brake.min(traction)
        } else {
            brake
        } + load * tread.rolling_drag;
        let momentum =
            tread.rim_mps * tread.rim_mass_kg + within(tread.drive_n / SUBSTEP_HZ, traction);
        // The rim's speed once the ground has pushed by `along`, and the brake has taken what it can.
        let rim_after = |along: Fx| {
            let free = momentum - along;
            signed_like((free.abs() - hold).max(Fx::ZERO), free) * self.inverse_rim_mass
        };

        let (rolling_mps, sideways_mps) = (pair.speed(&self.along), pair.speed(&self.across));
        let pace_mps = rolling_mps.abs().max(SLOWEST_MPS);
        let step = |impulse: Fx, slip_mps: Fx, inverse_mass: Fx| {
            impulse
                - ratio(
                    slip_mps * stiffness + impulse * pace_mps,
                    stiffness * inverse_mass + pace_mps,
                )
        };
        let turning_inverse_mass = self.along.inverse_mass + self.inverse_rim_mass;
        let mut wanted = [
            step(along, rolling_mps, self.along.inverse_mass),
            step(across, sideways_mps, self.across.inverse_mass),
        ];
        let unbraked = momentum - wanted[0];
        if unbraked.abs() > hold {
            let rim_mps = (momentum - along - signed_like(hold, unbraked)) * self.inverse_rim_mass;
            wanted[0] = step(along, rolling_mps - rim_mps, turning_inverse_mass);
        }
        if Vec3::new(wanted[0], wanted[1], Fx::ZERO).is_longer_than(circle) {
            // Sliding. With one mass for both directions the force comes to oppose the slip exactly.
            let inverse_mass = turning_inverse_mass.max(self.across.inverse_mass);
            let slip_mps = rolling_mps - rim_after(along);
            wanted = within_circle(
                [
                    step(along, slip_mps, inverse_mass),
                    step(across, sideways_mps, inverse_mass),
                ],
                circle,
            );
        }
        self.tread.rim_mps = rim_after(wanted[0]);
        (self.rolling_mps, self.slip_mps) = (
            rolling_mps,
            [rolling_mps - self.tread.rim_mps, sideways_mps],
        );
        pair.correct(&self.along, &mut self.impulses.along, wanted[0]);
        pair.correct(&self.across, &mut self.impulses.across, wanted[1]);
    }
}
