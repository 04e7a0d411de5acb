//! Finds what each wheel stands on, and describes it to the solver.

use serde::{Deserialize, Serialize};

use super::Car;
use crate::Controls;
use crate::content::{ArenaData, Model, WheelModel};
use crate::math::{Fx, Mat3, TAU, Vec3, approach, fx, hypot, lerp, ramp, sin_cos};
use crate::physics::{Body, Collider, NEAR_M, Other, Strut, TICK_HZ, Tread, Tyre, TyreImpulses};

/// Ground that is steeper than this to the car meets the bodywork, not the tyre.
const LEAST_UPRIGHT: Fx = fx!(0.35);
const FASTEST_RIM_MPS: Fx = fx!(150);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Wheel {
    pub(crate) attached: bool,
    /// Where it rests, in body space. Dents move it.
    pub(crate) hub: Vec3,
    /// How far above that it is.
    pub(crate) lift_m: Fx,
    pub(crate) steer_rad: Fx,
    pub(crate) roll_rad: Fx,
    pub(crate) rim_mps: Fx,
    pub(crate) impulses: TyreImpulses,
    pub(crate) footing: Option<Footing>,
}

/// How a wheel stood at the end of a tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Footing {
    pub(crate) normal: Vec3,
    pub(crate) surface: u8,
    pub(crate) on: Other,
    /// Along and across.
    pub(crate) slip_mps: [Fx; 2],
    rolling_mps: Fx,
}

/// Something near a car that a wheel could stand on.
pub(crate) struct Support<'a> {
    pub(crate) collider: Collider<'a>,
    pub(crate) what: Other,
    pub(crate) surface: u8,
}

/// Where a wheel meets what is under it.
#[derive(Clone, Copy)]
pub(crate) struct Landing {
    pub(crate) wheel: u8,
    lift_m: Fx,
    pub(crate) point: Vec3,
    pub(crate) normal: Vec3,
    pub(crate) rolling: Vec3,
    pub(crate) surface: u8,
    pub(crate) on: Other,
}

impl Wheel {
    pub(super) fn new(mount: &WheelModel) -> Self {
        Self {
            attached: true,
            hub: mount.hub,
            lift_m: Fx::ZERO,
            steer_rad: Fx::ZERO,
            roll_rad: Fx::ZERO,
            rim_mps: Fx::ZERO,
            impulses: TyreImpulses::default(),
            footing: None,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        let is_speed = |speed: Fx| (fx!(-5000)..=fx!(5000)).contains(&speed);
        self.hub.fits(fx!(30))
            && Vec3::new(self.lift_m, self.steer_rad, self.roll_rad).fits(fx!(7))
            && is_speed(self.rim_mps)
            && self.impulses.is_valid()
            && self.footing.is_none_or(|footing| {
                footing
                    .slip_mps
                    .into_iter()
                    .chain([footing.rolling_mps])
                    .all(is_speed)
            })
    }

    /// The highest place that the ground or a support holds the wheel at, whether or not it gets there.
    fn land(
        &self,
        index: u8,
        model: &Model,
        pose: (&Body, &Mat3),
        arena: &ArenaData,
        supports: &[Support<'_>],
    ) -> Option<Landing> {
        let (mount, (body, basis)) = (&model.wheels[usize::from(index)], pose);
        let (hub, up, radius_m) = (
            body.position + basis.to_world(self.hub),
            basis.up(),
            mount.axle.radius,
        );
        let (sin, cos) = if self.steer_rad == Fx::ZERO {
            (Fx::ZERO, Fx::ONE)
        } else {
            sin_cos(self.steer_rad)
        };
        let axle = basis.right() * cos + basis.forward() * sin;
        let landing = |lift_m: Fx, normal: Vec3, rolling: Vec3, surface, on| Landing {
            wheel: index,
            lift_m,
            point: hub + up * lift_m + rolling.cross(axle) * radius_m,
            normal,
            rolling,
            surface,
            on,
        };

        let ground = arena.definition.terrain.under(hub);
        let on_ground = Some(ground.normal.dot(up))
            .filter(|&upright| upright > LEAST_UPRIGHT)
            .and_then(|upright| {
                // The tyre is a disc, which reaches less far down as it leans.
                let rolling = ground.normal.cross(axle).direction()?;
                let reach_m = radius_m * axle.cross(rolling).dot(ground.normal);
                let lift_m = (reach_m - (hub.y - ground.height) * ground.normal.y) / upright;
                Some(landing(
                    lift_m,
                    ground.normal,
                    rolling,
                    ground.surface,
                    Other::Ground,
                ))
            });
        let top_m = model.definition.suspension.bump_travel + radius_m / 2;
        let on_support = |support: &Support<'_>| {
            let furthest_m = top_m + mount.sag_m + radius_m / 2;
            let (drop_m, normal) =
                support
                    .collider
                    .lower_ball(hub + up * top_m, -up, radius_m, furthest_m)?;
            let is_under_the_tread = normal.dot(axle).abs() * radius_m < mount.axle.width;
            let rolling = normal
                .cross(axle)
                .direction()
                .filter(|_| is_under_the_tread)?;
            Some(landing(
                top_m - drop_m,
                normal,
                rolling,
                support.surface,
                support.what,
            ))
        };
        on_ground
            .into_iter()
            .chain(supports.iter().filter_map(on_support))
            .max_by_key(|landing| landing.lift_m)
    }
}

impl Car {
    /// Adds where each wheel touches something, or will in this tick.
    pub(crate) fn land_wheels(
        &self,
        model: &Model,
        (body, basis): (&Body, &Mat3),
        arena: &ArenaData,
        supports: &[Support<'_>],
        found: &mut Vec<Landing>,
    ) {
        let is_within_reach = |landing: &Landing| {
            let falling_mps = (-body.velocity_at(landing.point).dot(landing.normal)).max(Fx::ZERO);
            landing.lift_m + model.wheels[usize::from(landing.wheel)].sag_m
                > -NEAR_M - falling_mps * 2 / TICK_HZ
        };
        let attached = (0..).zip(&self.wheels).filter(|(_, wheel)| wheel.attached);
        for (index, wheel) in attached {
            let landing = wheel.land(index, model, (body, basis), arena, supports);
            found.extend(landing.filter(is_within_reach));
        }
    }

    pub(crate) fn strut(
        &self,
        model: &Model,
        landing: &Landing,
        all: &[Landing],
        up: Vec3,
    ) -> Strut {
        let mount = &model.wheels[usize::from(landing.wheel)];
        let bump_m = model.definition.suspension.bump_travel;
        let lift_of = |wheel: usize| {
            let landed = all.iter().find(|other| usize::from(other.wheel) == wheel);
            landed.map_or(-mount.sag_m, |other| {
                other.lift_m.clamp(-mount.sag_m, bump_m)
            })
        };
        let partner = mount
            .partner
            .filter(|&partner| self.wheels[partner].attached);
        let twist_m = partner.map_or(Fx::ZERO, |partner| {
            lift_of(landing.wheel.into()) - lift_of(partner)
        });
        Strut {
            compression_m: landing.lift_m + mount.sag_m,
            travel_m: bump_m + mount.sag_m,
            slant: landing.normal.dot(up).max(LEAST_UPRIGHT).recip(),
            spring_npm: mount.spring_npm,
            damper_nspm: mount.damper_nspm,
            anti_roll_n: mount.spring_npm * mount.axle.anti_roll * twist_m,
        }
    }

    pub(crate) fn tread(&self, model: &Model, landing: &Landing, arena: &ArenaData) -> Tread {
        let index = usize::from(landing.wheel);
        let (wheel, mount, surface) = (
            &self.wheels[index],
            &model.wheels[index],
            arena.surface(landing.surface),
        );
        let (suspension, (drive_n, brake_n)) =
            (model.definition.suspension, self.wheel_forces(mount));
        let (slip_mps, pace_mps) = wheel.footing.map_or(([Fx::ZERO; 2], Fx::ONE), |footing| {
            (footing.slip_mps, footing.rolling_mps.abs().max(fx!(3)))
        });
        let sliding = ramp(hypot(slip_mps[0], slip_mps[1]), pace_mps / 4, pace_mps);
        let sliding_grip = if self.is_handbraked(mount) {
            model.definition.brakes.handbrake_grip
        } else {
            suspension.sliding_grip
        };
        let spinning = ramp(slip_mps[0].abs(), pace_mps * fx!(0.08), pace_mps * fx!(0.4));
        Tread {
            rim_mps: wheel.rim_mps,
            rim_mass_kg: mount.rim_mass_kg,
            grip: surface.grip * mount.axle.grip * lerp(Fx::ONE, sliding_grip, sliding),
            slip_stiffness: suspension.slip_stiffness * mount.axle.grip,
            rolling_drag: surface.drag,
            greatest_load_n: mount.resting_load_n * 3,
            drive_n,
            brake_n,
            anti_lock: model.definition.brakes.anti_lock && !self.is_handbraked(mount),
            traction_share: lerp(fx!(1.15), fx!(0.55), spinning),
        }
    }

    fn is_handbraked(&self, mount: &WheelModel) -> bool {
        mount.axle.handbrake && self.controls.is_pressed(Controls::HANDBRAKE)
    }

    /// The drive and the brake, at the rim.
    fn wheel_forces(&self, mount: &WheelModel) -> (Fx, Fx) {
        if self.is_handbraked(mount) {
            return (Fx::ZERO, mount.resting_load_n * 3);
        }
        let torque_nm = self.drivetrain.torque_nm;
        let drive_n = if mount.axle.driven && torque_nm != Fx::ZERO {
            torque_nm / mount.axle.radius
        } else {
            Fx::ZERO
        };
        (drive_n, mount.brake_n * self.drivetrain.brake)
    }

    /// Takes the solver's results for the wheels that had landed, and lets the others hang and spin.
    pub(crate) fn update_wheels(&mut self, model: &Model, landings: &[Landing], tyres: &[Tyre]) {
        for (index, mount) in model.wheels.iter().enumerate() {
            let (drive_n, brake_n) = self.wheel_forces(mount);
            let wheel = &mut self.wheels[index];
            match landings
                .iter()
                .zip(tyres)
                .find(|(landing, _)| usize::from(landing.wheel) == index)
            {
                Some((landing, tyre)) => {
                    let highest_m = model.definition.suspension.bump_travel + mount.axle.radius / 2;
                    wheel.lift_m =
                        (tyre.compression_m - mount.sag_m).clamp(-mount.sag_m, highest_m);
                    (wheel.rim_mps, wheel.impulses) = (tyre.tread.rim_mps, tyre.impulses);
                    wheel.footing = (tyre.compression_m > Fx::ZERO).then_some(Footing {
                        normal: landing.normal,
                        surface: landing.surface,
                        on: landing.on,
                        slip_mps: tyre.slip_mps,
                        rolling_mps: tyre.rolling_mps,
                    });
                }
                None => {
                    // Traction control holds a free wheel back, so that it lands without a lurch.
                    let per_newton = (mount.rim_mass_kg * TICK_HZ).recip();
                    let driven_mps = wheel.rim_mps + drive_n * per_newton / 16;
                    wheel.rim_mps = approach(
                        driven_mps,
                        Fx::ZERO,
                        (brake_n + mount.rim_mass_kg) * per_newton,
                    );
                    wheel.lift_m = approach(wheel.lift_m, -mount.sag_m, fx!(0.04));
                    (wheel.footing, wheel.impulses) = (None, TyreImpulses::default());
                }
            }
            wheel.rim_mps = wheel.rim_mps.clamp(-FASTEST_RIM_MPS, FASTEST_RIM_MPS);
            wheel.roll_rad =
                (wheel.roll_rad + wheel.rim_mps / (mount.axle.radius * TICK_HZ)).rem_euclid(TAU);
        }
    }
}
