//! Questions about a state. The answers are whole numbers, the same on every machine, so rules and
//! commands may depend on them.

use crate::definition::Terrain;
use crate::event::Obstacle;
use crate::math::{Bounds, Fx, Reach, Vec3, fx};
use crate::physics::{Body, BodyKind, Collider};
use crate::{Content, SeatId, State};

/// A longer ray is cut short.
pub const MAX_RAY_METRES: u32 = 2000;

/// Where a ray first meets something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RayHit {
    /// What it meets.
    pub what: Obstacle,
    /// How far from its start.
    pub distance_mm: u32,
    /// Where, in the world.
    pub point_mm: [i32; 3],
    /// The direction out of the surface there, with a length of 1,000.
    pub normal: [i32; 3],
}

/// How a seat and its car stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The car's centre of mass, in the world.
    pub position_mm: [i32; 3],
    /// Its velocity, in millimetres a second.
    pub velocity_mmps: [i32; 3],
    /// 1,000 when new, and 0 only when wrecked.
    pub health: u16,
    /// Points so far.
    pub score: u32,
}

impl State {
    /// How a seat stands, if it is taken.
    pub fn status(&self, seat: SeatId) -> Option<Status> {
        let seat = self.0.seats.get(seat)?;
        let body = self.0.body_of(seat.car);
        Some(Status {
            position_mm: body.position.to_thousandths(),
            velocity_mmps: body.velocity.to_thousandths(),
            health: (self.0.cars[seat.car].health * 1000).ceil().to_num(),
            score: seat.standing.score,
        })
    }

    /// The first thing on the line between two points, as collision sees it: a crushed car is shorter,
    /// and wheels are not there. Whatever the line starts inside is passed over, so a car can look out.
    pub fn cast_ray(
        &self,
        content: &Content,
        from_mm: [i32; 3],
        to_mm: [i32; 3],
    ) -> Option<RayHit> {
        let (world, arena) = (&self.0, content.arena().data());
        let from = Vec3::from_thousandths(from_mm);
        let line = (Vec3::from_thousandths(to_mm) - from).capped(Fx::from_num(MAX_RAY_METRES));
        let (direction, length_m) = (line.direction()?, line.length());
        let reach = Reach::new(&Bounds::spanning(from, from + line));

        let of_body = |body: &Body| world.collider(content, body, body.rotation.basis(), Fx::ZERO);
        let bodies = world
            .bodies
            .search(reach)
            .map(|(_, body)| (obstacle_of(body), of_body(body)));
        let solids =
            (arena.solids_in(reach)).map(|(_, it)| (Obstacle::Scenery, Collider::of_solid(it)));
        let props = (world.props.at_home_in(arena, reach))
            .map(|(id, prop)| (Obstacle::Prop(id), Collider::of_solid(&prop.solid)));
        let hazards = (0..).zip(&arena.definition.hazards);
        let hazards = hazards
            .filter(|(_, hazard)| Reach::new(&hazard.zone()).meets(&reach))
            .map(|(index, hazard)| (Obstacle::Hazard(index), of_body(&hazard.body(world.tick))));

        let ground = cast_at_ground(&arena.definition.terrain, from, direction, length_m);
        let (what, (distance_m, normal)) = (bodies.chain(solids).chain(props).chain(hazards))
            .filter_map(|(what, collider)| Some((what, collider.cast(from, direction)?)))
            .chain(ground.map(|landing| (Obstacle::Ground, landing)))
            .min_by_key(|&(_, (distance_m, _))| distance_m)?;
        (distance_m <= length_m).then(|| RayHit {
            what,
            distance_mm: (distance_m * 1000).round().to_num(),
            point_mm: (from + direction * distance_m).to_thousandths(),
            normal: normal.to_thousandths(),
        })
    }
}

fn obstacle_of(body: &Body) -> Obstacle {
    match body.kind {
        BodyKind::Car(car) => Obstacle::Car(car),
        BodyKind::Prop(prop) => Obstacle::Prop(prop),
        _ => Obstacle::Loose,
    }
}

/// Walks the line in strides too short to hide a bump, then halves the stride that went under.
fn cast_at_ground(
    terrain: &Terrain,
    from: Vec3,
    direction: Vec3,
    length_m: Fx,
) -> Option<(Fx, Vec3)> {
    const PRECISION_M: Fx = fx!(0.0001);
    let is_under = |distance_m: Fx| {
        let point = from + direction * distance_m;
        point.y < terrain.height_under(point)
    };
    let stride_m = match terrain {
        Terrain::Plane { .. } => length_m,
        Terrain::Heightfield { spacing, .. } => *spacing / 4,
    };
    let (mut above_m, mut under_m) = (Fx::ZERO, Fx::ZERO);
    while !is_under(under_m) {
        above_m = Some(under_m).filter(|&reached_m| reached_m < length_m)?;
        under_m = (above_m + stride_m).min(length_m);
    }
    while under_m - above_m > PRECISION_M {
        let middle_m = (above_m + under_m) / 2;
        match is_under(middle_m) {
            true => under_m = middle_m,
            false => above_m = middle_m,
        }
    }
    (under_m > Fx::ZERO).then(|| (above_m, terrain.under(from + direction * above_m).normal))
}
