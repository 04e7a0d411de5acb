//! What is in a bot's way, as rectangles on the ground.
//!
//! Each is grown by half the car's width, so that one ray stands for the whole car.

use arrayvec::ArrayVec;

use super::sight::Sight;
use crate::PropId;
use crate::content::PlacedSolid;
use crate::math::{Bounds, Fx, Mat3, Quat, Reach, Vec3, fx, ratio};
use crate::physics::{Body, BodyKind};

/// A car drives over anything lower.
const KERB_M: Fx = fx!(0.3);
const ELBOW_ROOM_M: Fx = fx!(0.5);
/// A loose thing is barged aside if it has less than this share of the car's mass.
const BARGED_MASS_SHARE: Fx = fx!(0.2);

/// In thicker scenery than this it minds only the nearest.
const MAX_OBSTACLES: usize = 48;

pub(super) struct Obstacles {
    origin: Vec3,
    footprints: ArrayVec<Footprint, MAX_OBSTACLES>,
}

/// How much a driver minds meeting something.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Menace {
    /// Another driver, who is fair game.
    Traffic,
    /// It would only cost speed and health.
    Solid,
}

struct Footprint {
    centre: Vec3,
    /// One of its two axes.
    along: Vec3,
    /// Half its size along that axis, and across it.
    half_m: [Fx; 2],
    /// The car is at least this far from it.
    least_gap_m: Fx,
    /// For a ramp, the direction in which it can be driven up.
    uphill: Option<Vec3>,
    menace: Menace,
}

impl Obstacles {
    pub(super) fn around(sight: &Sight<'_>, range_m: Fx) -> Self {
        let reach = Reach::new(&Bounds::around(sight.body.position, Vec3::splat(range_m)));
        let arena = sight.content.arena().data();
        let solids = arena.solids_in(reach).map(|(_, solid)| solid);
        let props = (sight.world.props.at_home_in(arena, reach))
            .filter(|&(id, prop)| !can_smash(sight, id, prop.is_rooted))
            .map(|(_, prop)| &prop.solid);
        let mut found = Self {
            origin: sight.position,
            footprints: ArrayVec::new(),
        };
        (solids.chain(props)).for_each(|solid| found.add(Footprint::of_solid(sight, solid)));
        let zones = (arena.hazard_zones.iter()).filter(|zone| Reach::new(zone).meets(&reach));
        let upright = Quat::IDENTITY.basis();
        zones.for_each(|zone| found.add(Footprint::new(sight, Vec3::ZERO, &upright, zone)));
        (sight.world.bodies.search(reach))
            .for_each(|(_, body)| found.add(Footprint::of_body(sight, body)));
        found
    }

    fn add(&mut self, footprint: Option<Footprint>) {
        let Some(Err(spare)) = footprint.map(|footprint| self.footprints.try_push(footprint))
        else {
            return;
        };
        let spare = spare.element();
        if let Some(furthest) = self.footprints.iter_mut().max_by_key(|it| it.least_gap_m)
            && spare.least_gap_m < furthest.least_gap_m
        {
            *furthest = spare;
        }
    }

    /// How far the car can go in a direction, up to `limit_m`, before it meets something this bad.
    pub(super) fn clear_run_m(&self, direction: Vec3, limit_m: Fx, least: Menace) -> Fx {
        (self.footprints.iter())
            .filter(|footprint| footprint.menace >= least && footprint.least_gap_m <= limit_m)
            .fold(limit_m, |nearest_m, footprint| {
                (footprint.distance_m(self.origin, direction, nearest_m)).unwrap_or(nearest_m)
            })
    }
}

impl Footprint {
    fn new(sight: &Sight<'_>, origin: Vec3, basis: &Mat3, bounds: &Bounds) -> Option<Self> {
        let (centre, half) = (origin + basis.to_world(bounds.centre()), bounds.half());
        let extent_m = |axis: Vec3| basis.to_local(axis).abs().dot(half);
        let terrain = &sight.content.arena().data().definition.terrain;
        let (above_m, half_height_m) = (centre.y - terrain.height_under(centre), extent_m(Vec3::Y));
        let size = sight.model.outline.size();
        if above_m + half_height_m < KERB_M || above_m - half_height_m > size.y {
            return None;
        }
        let levellest = if basis.right().y.abs() < basis.forward().y.abs() {
            basis.right()
        } else {
            basis.forward()
        };
        let along = levellest.level().direction()?;
        let (axes, margin_m) = ([along, along.cross(Vec3::Y)], size.x / 2 + ELBOW_ROOM_M);
        let half_m = axes.map(|axis| extent_m(axis) + margin_m);
        let gap_m = |axis: usize| (centre - sight.position).dot(axes[axis]).abs() - half_m[axis];
        Some(Self {
            centre: centre.level(),
            along,
            half_m,
            least_gap_m: gap_m(0).max(gap_m(1)),
            uphill: None,
            menace: Menace::Solid,
        })
    }

    fn of_solid(sight: &Sight<'_>, solid: &PlacedSolid) -> Option<Self> {
        let footprint = Self::new(sight, solid.centre, &solid.basis, &solid.bounds)?;
        let lean = solid.basis.up().level();
        let is_ramp = lean.is_longer_than(fx!(0.05)) && !lean.is_longer_than(fx!(0.5));
        let uphill = is_ramp.then(|| (-lean).direction()).flatten();
        Some(Self {
            uphill,
            ..footprint
        })
    }

    fn of_body(sight: &Sight<'_>, body: &Body) -> Option<Self> {
        let menace = match body.kind {
            BodyKind::Car(car) => match sight.world.cars[car].seat {
                seat if seat == sight.seat => return None,
                seat if sight.rival(seat).is_some() => Menace::Traffic,
                _ => Menace::Solid,
            },
            BodyKind::Prop(id) if can_smash(sight, id, false) => return None,
            BodyKind::Prop(_) => Menace::Solid,
            _ if body.inverse_mass * BARGED_MASS_SHARE > sight.body.inverse_mass => return None,
            _ => Menace::Solid,
        };
        let origin = body.position + drift_until_met(sight, body)?;
        let footprint = Self::new(sight, origin, &body.rotation.basis(), &body.outline)?;
        Some(Self {
            menace,
            ..footprint
        })
    }

    /// Where a ray enters it, if that is within `limit_m`.
    fn distance_m(&self, origin: Vec3, direction: Vec3, limit_m: Fx) -> Option<Fx> {
        let (offset, reach_m) = (origin - self.centre, self.half_m[0] + self.half_m[1]);
        let ahead_m = -offset.dot(direction);
        let is_wide = offset.cross(direction).y.abs() > reach_m;
        let is_climbable = self.uphill.is_some_and(|up| up.dot(direction) > fx!(0.8));
        if is_wide || is_climbable || ahead_m < -reach_m || ahead_m - reach_m > limit_m {
            return None;
        }
        let axes = [self.along, self.along.cross(Vec3::Y)];
        let [start, step] = [offset, direction].map(|vector| axes.map(|axis| vector.dot(axis)));
        let depths_m = [0, 1].map(|axis| self.half_m[axis] - start[axis].abs());
        if depths_m.iter().all(|&depth_m| depth_m > Fx::ZERO) {
            // Already brushing it: only a way further in is barred.
            let nearest = usize::from(depths_m[1] < depths_m[0]);
            return (step[nearest] * start[nearest].signum() < fx!(-0.1)).then_some(Fx::ZERO);
        }
        let (mut enter_m, mut leave_m) = (Fx::ZERO, limit_m);
        for axis in 0..2 {
            if step[axis] == Fx::ZERO {
                if depths_m[axis] <= Fx::ZERO {
                    return None;
                }
                continue;
            }
            let [a, b] = [-self.half_m[axis], self.half_m[axis]]
                .map(|side_m| ratio(side_m - start[axis], step[axis]));
            (enter_m, leave_m) = (enter_m.max(a.min(b)), leave_m.min(a.max(b)));
        }
        (enter_m < leave_m).then_some(enter_m)
    }
}

/// Whether a prop is harmless, and gives way even to a slow car. A bot drives straight through those.
fn can_smash(sight: &Sight<'_>, prop: PropId, is_rooted: bool) -> bool {
    /// The energy of each kilogram at 4 m/s.
    const SLOW_KJ_PER_KG: Fx = fx!(0.008);
    let (arena, mass_kg) = (sight.content.arena().data(), sight.model.mass_kg());
    let kind = arena.kind_of(prop);
    let is_light = !is_rooted && kind.mass < mass_kg * BARGED_MASS_SHARE;
    let breaks = || {
        let outcome =
            sight
                .world
                .preview(sight.content, prop, kind.impact(mass_kg * SLOW_KJ_PER_KG));
        outcome.is_some_and(|outcome| outcome.health == 0)
    };
    !kind.explodes() && (is_light || sight.model.definition.switches.prop_breaking && breaks())
}

/// How far a body will have moved when the car gets to it, unless it is getting away.
fn drift_until_met(sight: &Sight<'_>, body: &Body) -> Option<Vec3> {
    const FORESIGHT_S: Fx = fx!(2);
    if !body.velocity.is_longer_than(fx!(2)) {
        return Some(Vec3::ZERO);
    }
    let offset = body.position.level() - sight.position;
    let closing_mps = (sight.velocity - body.velocity).dot(offset.direction()?);
    (closing_mps > Fx::ONE)
        .then(|| body.velocity.level() * ratio(offset.length(), closing_mps).min(FORESIGHT_S))
}
