//! What each event scatters.

use bevy::camera::primitives::MeshAabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use crumple_assets::glass::{Hit, Pane, Shard};
use crumple_sim::view::{Event, EventKind, Frame, PropKindView, Stage};
use crumple_sim::{CarId, Material, PropId, TICKS_PER_SECOND};
use fastrand::Rng;

use super::{Breaks, Debris, Phase, Piece, is_news};
use crate::arena::{Ground, Look};
use crate::camera::Eye;
use crate::car::Models;
use crate::mesh::{Assembly, Faces, Point, shapes};
use crate::motion::transform;
use crate::props::{self, Fragment, Kit, Pattern, PropMaterials, Shed};
use crate::space::Launch;
use crate::strew::wobble;
use crate::{Feed, lattice};

/// However hard a blow is, it throws things as one of this speed would.
const MAX_BLOW_MPS: f32 = 24.0;
/// A slower blow knocks no crumbs off.
const MIN_BLOW_MPS: f32 = 2.0;
/// How fast what blows up leaves its middle.
const BURST_MPS: f32 = 11.0;
/// The share of a blow's speed that a pane's shards take on, besides their own impulse.
const SHARD_CARRY: f32 = 0.45;
/// A scorch mark's radius, as a share of its blast's.
const SCORCH_SHARE: f32 = 0.5;
const MAX_LIFT_M: f32 = 0.008;
/// No more pieces than this are in flight at once, which bounds the cost of a tick.
pub(super) const MAX_FLYING: usize = 120;
/// A break further than this from the camera may fill only half of those places.
const NEAR_M: f32 = 30.0;

pub(super) fn scatter(
    feed: Res<Feed>,
    breaks: Res<Breaks>,
    mut sources: Sources,
    mut sower: Sower,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    for event in &breaks.due {
        let scene = &mut Scene::new(stage, frame, event);
        let blew_up =
            |prop| (breaks.due.iter()).any(|other| other.kind == EventKind::Explosion { prop });
        let mut shed = |prop, shed| sources.shed(scene, &mut sower, prop, shed, blew_up(prop));
        match event.kind {
            EventKind::PropChanged { prop }
            | EventKind::TreeHit { prop }
            | EventKind::TreeYielded { prop } => _ = shed(prop, Shed::Crumbs),
            EventKind::PieceDetached { prop, piece } => _ = shed(prop, Shed::Piece(piece)),
            EventKind::PropDestroyed { prop } => {
                _ = [Shed::Crumbs, Shed::Rest].map(|what| shed(prop, what))
            }
            EventKind::PaneBroken { .. } | EventKind::GlassBroken { .. } => {
                sower.debris.uncut.push_back(*event)
            }
            EventKind::Explosion { .. } => _ = sources.scorch(scene, &mut sower),
            _ => {}
        }
    }
    // Cutting is slow, and one blow breaks many panes, so they take a tick each.
    let Debris { uncut, tick, .. } = &mut *sower.debris;
    uncut.retain(|event| event.tick <= frame.tick && is_news(event, &feed, &sources.look));
    let turns = frame.tick.saturating_sub(*tick).max(1) as usize;
    for event in Vec::from_iter(uncut.drain(..turns.min(uncut.len()))) {
        let scene = &mut Scene::new(stage, frame, &event);
        match event.kind {
            _ if sower.room(scene) == 0 => {}
            EventKind::PaneBroken { prop } => _ = sources.break_window(scene, &mut sower, prop),
            EventKind::GlassBroken { car, pane } => {
                _ = sources.break_car_window(scene, &mut sower, car, pane)
            }
            _ => {}
        }
    }
}

/// An event, and the match about it.
struct Scene<'a> {
    stage: &'a Stage,
    frame: &'a Frame,
    event: &'a Event,
    random: Rng,
}

impl<'a> Scene<'a> {
    fn new(stage: &'a Stage, frame: &'a Frame, event: &'a Event) -> Self {
        let [x, _, z] = event.position.map(f32::to_bits);
        Self {
            stage,
            frame,
            event,
            random: Rng::with_seed(u64::from(x) << 32 | u64::from(z ^ event.tick)),
        }
    }
}

/// What debris is made from. Each method gives `None` if the frame no longer has what its event speaks of.
#[derive(SystemParam)]
pub(super) struct Sources<'w> {
    kit: ResMut<'w, Kit>,
    cars: Res<'w, Models>,
    look: Res<'w, Look>,
    ground: Res<'w, Ground>,
}

impl Sources<'_> {
    fn shed(
        &mut self,
        scene: &mut Scene,
        sower: &mut Sower,
        id: PropId,
        shed: Shed,
        blew_up: bool,
    ) -> Option<()> {
        let (arena, crumbs) = (&scene.stage.arena, matches!(shed, Shed::Crumbs));
        let (kind, prop) = (arena.kind_of(id)?, scene.frame.prop(id)?);
        let place = transform(prop.pose);
        let hit = prop
            .hit
            .filter(|hit| hit.tick.abs_diff(scene.event.tick) < TICKS_PER_SECOND);
        let (point, blow) = hit.map_or(default(), |hit| {
            (
                Vec3::from(hit.point),
                place.rotation * Vec3::from(hit.velocity_mps),
            )
        });
        let blow = blow.clamp_length_max(MAX_BLOW_MPS);
        if crumbs && blow.length() < MIN_BLOW_MPS {
            return None;
        }
        let lightness = if kind.material == Material::Stone {
            0.6
        } else {
            1.0
        };
        let mut fragments = self.kit.of(arena, id)?.fragments(shed, &mut sower.meshes);
        scene.random.shuffle(&mut fragments);
        fragments.truncate(sower.room(scene));
        for fragment in fragments {
            let random = &mut scene.random;
            let centre = fragment.centre
                + if crumbs {
                    point + 0.2 * wobble(random)
                } else {
                    Vec3::ZERO
                };
            let velocity_mps = if blew_up {
                let out = (place.rotation * centre).normalize_or_zero() + 0.3 * wobble(random);
                (0.7 * out + Vec3::Y * 0.9) * BURST_MPS
            } else {
                // What is far from the blow only topples. What is in its way flies on ahead, and up and aside.
                let share = lightness / (1.0 + 0.35 * centre.distance_squared(point));
                let aside =
                    (place.rotation * centre).normalize_or_zero() + wobble(random) + Vec3::Y;
                blow * share * (0.55 + 0.5 * random.f32())
                    + aside * (0.6 + 0.17 * share * blow.length())
            };
            let launch = Launch {
                hull: fragment.hull,
                place: place * Transform::from_translation(centre),
                velocity_mps,
                spin_radps: wobble(random) * (2.0 + 0.7 * velocity_mps.length()),
            };
            sower.throw(scene, fragment.mesh, false, launch, None);
        }
        Some(())
    }

    fn break_window(&self, scene: &mut Scene, sower: &mut Sower, id: PropId) -> Option<()> {
        let (kind, prop) = (scene.stage.arena.kind_of(id)?, scene.frame.prop(id)?);
        let (place, hit) = (transform(prop.pose), prop.hit?);
        let carry_mps = place.rotation
            * Vec3::from(hit.velocity_mps).clamp_length_max(MAX_BLOW_MPS)
            * SHARD_CARRY;
        let shards = props::cut_pane(kind, &hit, &self.look.glass);
        for shard in shards.into_iter().take(sower.room(scene)) {
            let carry_mps = carry_mps / (1.0 + shard.centre.distance_squared(hit.point.into()));
            sower.shard(scene, &shard, Some(kind), place, carry_mps);
        }
        Some(())
    }

    fn break_car_window(
        &self,
        scene: &mut Scene,
        sower: &mut Sower,
        id: CarId,
        pane: u8,
    ) -> Option<()> {
        let car = scene.frame.car(id)?;
        let shown = self
            .cars
            .presentation(car.model)
            .filter(|shown| shown.switches.impact_feedback)?;
        let (model, look) = (scene.stage.model(car.model)?, &shown.look.glass);
        let (mount, pane) = model.panes.iter().zip(&car.panes).nth(pane.into())?;
        let hit = Hit {
            point: pane.hit_point.into(),
            direction: pane.hit_direction.into(),
            seed: pane.seed,
        };
        let velocity_mps = Vec3::from(car.velocity_mps);
        // They start from where the car was when their flight begins.
        let start = scene.event.tick.max(sower.debris.tick);
        let age_s = scene.frame.tick.saturating_sub(start) as f32 / TICKS_PER_SECOND as f32;
        let then = Transform::from_translation(-velocity_mps * age_s) * transform(car.pose);
        let glass = Pane::new(&mount.corners.map(Vec3::from), 0.0).ok()?;
        for shard in glass.cut(&hit, look).into_iter().take(sower.room(scene)) {
            let dent =
                Transform::from_translation(lattice::offset_at(model, &car.lattice, shard.centre));
            sower.shard(scene, &shard, None, then * dent, velocity_mps);
        }
        Some(())
    }

    /// Blackens the ground under a blast that reaches it.
    fn scorch(&self, scene: &mut Scene, sower: &mut Sower) -> Option<()> {
        const POINTS: usize = 9;
        let (centre, radius_m) = (
            Vec3::from(scene.event.position),
            SCORCH_SHARE * scene.event.strength,
        );
        if centre.y - self.ground.height(centre.xz()) > radius_m {
            return None;
        }
        let sheet = shapes::sheet(POINTS, POINTS, |column, row| {
            let chart = vec2(column as f32, row as f32) * 2.0 / (POINTS - 1) as f32 - 1.0;
            let at = centre.xz() + chart * vec2(radius_m, -radius_m);
            Point {
                chart: chart.extend(0.0),
                ..Point::new(
                    vec3(at.x, self.ground.height(at) + 0.03, at.y) - centre,
                    Vec3::Y,
                )
            }
        });
        let faces = sheet
            .into_iter()
            .map(|triangle| (triangle, Pattern::Scorch.hex(0x171310)));
        let mesh = Assembly::from(faces.collect::<Faces>())
            .upload(&mut sower.meshes)?
            .mesh;
        sower.add(scene, mesh, true, Transform::from_translation(centre));
        Some(())
    }
}

/// Adds pieces to the debris.
#[derive(SystemParam)]
pub(super) struct Sower<'w, 's> {
    commands: Commands<'w, 's>,
    debris: ResMut<'w, Debris>,
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: Res<'w, PropMaterials>,
    eye: Res<'w, Eye>,
}

impl Sower<'_, '_> {
    /// How many more pieces an event may throw.
    fn room(&self, scene: &Scene) -> usize {
        let is_near = self.eye.0.distance(scene.event.position.into()) < NEAR_M;
        let most = if is_near { MAX_FLYING } else { MAX_FLYING / 2 };
        let flying = self.debris.pieces.iter().filter(|piece| piece.moves());
        most.saturating_sub(flying.count())
    }

    fn add(
        &mut self,
        scene: &mut Scene,
        mesh: Handle<Mesh>,
        see_through: bool,
        place: Transform,
    ) -> &mut Piece {
        let material = MeshMaterial3d(self.materials.pick(see_through).clone());
        let variety = props::tag(scene.random.u16(..), 0.0);
        // Or Bevy would ask of every piece, in every picture, whether its mesh has changed.
        let bounds = self.meshes.get(&mesh).and_then(Mesh::compute_aabb);
        let bounds = (bounds.unwrap_or_default(), NoAutoAabb);
        let mut entity = (self.commands).spawn((Mesh3d(mesh), material, place, variety, bounds));
        self.debris.pieces.push_back_mut(Piece {
            cause: *scene.event,
            entity: entity.insert_if(NotShadowCaster, || see_through).id(),
            phase: Phase::Resting,
            until_tick: None,
            lift_m: MAX_LIFT_M * scene.random.f32(),
            is_shard: false,
        })
    }

    fn throw(
        &mut self,
        scene: &mut Scene,
        mesh: Handle<Mesh>,
        is_shard: bool,
        launch: Launch,
        life_s: Option<f32>,
    ) {
        let piece = self.add(scene, mesh, is_shard, launch.place);
        piece.is_shard = is_shard;
        piece.phase = Phase::Waiting(Box::new(launch));
        piece.until_tick = life_s.map(|life_s| {
            scene
                .event
                .tick
                .saturating_add((life_s * TICKS_PER_SECOND as f32) as u32)
        });
    }

    /// Throws a shard of a pane that is at `place`, and moves at `carry_mps`.
    fn shard(
        &mut self,
        scene: &mut Scene,
        shard: &Shard,
        kind: Option<&PropKindView>,
        place: Transform,
        carry_mps: Vec3,
    ) {
        if let Some(fragment) = Fragment::new(
            shard.centre,
            props::shard_faces(shard, kind),
            &mut self.meshes,
        ) {
            let launch = Launch {
                hull: fragment.hull,
                place: place * Transform::from_translation(shard.centre),
                velocity_mps: carry_mps + place.rotation * shard.velocity_mps,
                spin_radps: place.rotation * shard.spin_radps,
            };
            self.throw(scene, fragment.mesh, true, launch, shard.life_s);
        }
    }
}
