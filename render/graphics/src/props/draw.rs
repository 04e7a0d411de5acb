//! Lists the props that a frame says are disturbed, and their solid pieces, for drawing.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use crumple_sim::view::{ArenaView, LooseKind, PropHit, PropKindView, PropView};
use crumple_sim::{PropId, PropPhase, TICKS_PER_SECOND};

use super::kit::{Kit, Portion};
use super::material::{PropMaterial, PropMaterials, tag};
use super::{glazing, home};
use crate::arena::Look;
use crate::atlas::Atlas;
use crate::bodywork::{BodyMaterial, BodyMaterials, Conditions, FOLD_REACH_M, Ripples};
use crate::draw_list::{DrawList, Item, Member};
use crate::mesh::{Assembly, Bounded};
use crate::motion::Mover;
use crate::{Feed, boxes};

/// How wide a tree's crown is when it lies on the ground, as a share of its width when it stands.
const FALLEN_CROWN_SHARE: f32 = 0.62;
/// A shaken tree leans this far for each m/s of the blow, up to a limit, and then swings and dies away.
const SHAKE_RAD_PER_MPS: f32 = 0.012;
const MAX_SHAKE_RAD: f32 = 0.06;
const SHAKE_RADPS: f32 = 10.0;
const SHAKE_FADE_PER_S: f32 = 2.0;

/// Puts things of the props' material on the list.
#[derive(SystemParam)]
pub(super) struct Pen<'w> {
    materials: Res<'w, PropMaterials>,
    list: ResMut<'w, DrawList<PropMaterial>>,
}

impl Pen<'_> {
    pub(super) fn draw(
        &mut self,
        mover: Mover,
        member: Member,
        mesh: Option<Bounded>,
        place: Transform,
        damage: f32,
    ) {
        let Some(Bounded { mesh, bounds }) = mesh else {
            return;
        };
        let variety = match mover {
            Mover::Prop(PropId(id)) => id,
            _ => 0,
        };
        let item = Item {
            mesh,
            material: self
                .materials
                .pick(matches!(member, Member::Pane(_)))
                .clone(),
            place,
            tag: tag(variety, damage),
            bounds,
        };
        self.list.push(mover, member, item);
    }
}

/// The mesh of each cracked pane, and the hit that it shows.
type Cracks = HashMap<PropId, (PropHit, Option<Bounded>)>;

pub(super) fn draw_disturbed(
    (feed, look, atlas): (Res<Feed>, Res<Look>, Res<Atlas>),
    (mut kit, mut meshes): (ResMut<Kit>, ResMut<Assets<Mesh>>),
    mut pen: Pen,
    mut cracks: Local<Cracks>,
) {
    let mut old_cracks = std::mem::take(&mut *cracks);
    for (arena, kind, prop) in disturbed(&feed) {
        let (Some(set), Some(home)) = (kit.of(arena, prop.id), home(arena, prop.id)) else {
            continue;
        };
        let (mover, turn, damage) = (
            Mover::Prop(prop.id),
            set.turn(prop.id),
            set.damage(prop.stage),
        );
        pen.draw(
            mover,
            Member::Roots,
            set.mesh(Portion::Roots, &mut meshes),
            home * turn,
            damage,
        );
        if prop.phase == PropPhase::Destroyed || atlas.shows(mover) {
            continue;
        }
        let mut place = feed.place(prop);
        if let Some(hit) = prop
            .hit
            .filter(|_| set.leaves.is_some() && prop.phase.is_standing())
        {
            place = place * shake(&hit, kind, feed.time_s());
        }
        let body = match prop.hit.filter(|_| set.is_pane && prop.stage > 0) {
            Some(hit) => {
                let known = old_cracks
                    .remove(&prop.id)
                    .filter(|(shown, _)| *shown == hit);
                let cut = || {
                    Assembly::from(glazing::cracked(kind, &hit, &look.glass)).upload(&mut meshes)
                };
                let mesh = known.map_or_else(cut, |(_, mesh)| mesh);
                cracks.insert(prop.id, (hit, mesh.clone()));
                mesh
            }
            None => {
                let (stage, lost_pieces) = (prop.stage, prop.lost_pieces);
                set.mesh(Portion::Body { stage, lost_pieces }, &mut meshes)
            }
        };
        let member = if set.is_pane {
            Member::Pane(0)
        } else {
            Member::Body
        };
        pen.draw(mover, member, body, place * turn, damage);

        let width = FALLEN_CROWN_SHARE.lerp(1.0, (2.0 * place.up().y - 0.4).clamp(0.0, 1.0));
        let crown = (place * turn).with_scale(vec3(width, 1.0, width));
        pen.draw(
            mover,
            Member::Crown,
            set.mesh(Portion::Crown, &mut meshes),
            crown,
            0.0,
        );
    }
}

/// How a tree leans about its foot, some time after a hit.
fn shake(hit: &PropHit, kind: &PropKindView, time_s: f64) -> Transform {
    let age_s = (time_s - f64::from(hit.tick) / f64::from(TICKS_PER_SECOND)).max(0.0) as f32;
    let (axis, speed_mps) = Vec3::Y
        .cross(hit.velocity_mps.into())
        .normalize_and_length();
    let reach_rad =
        (speed_mps * SHAKE_RAD_PER_MPS).min(MAX_SHAKE_RAD) * (-SHAKE_FADE_PER_S * age_s).exp();
    let mut lean = Transform::IDENTITY;
    if reach_rad > 1e-4 {
        let turn = Quat::from_axis_angle(axis, reach_rad * (SHAKE_RADPS * age_s).sin());
        lean.rotate_around(Vec3::NEG_Y * kind.size[1] / 2.0, turn);
    }
    lean
}

pub(super) fn offer_dents(feed: Res<Feed>, mut atlas: ResMut<Atlas>) {
    for (_, _, prop) in disturbed(&feed).filter(|(.., prop)| prop.phase != PropPhase::Destroyed) {
        if let Some(lattice) = &prop.lattice {
            atlas.offer(Mover::Prop(prop.id), prop.pose.position.into(), lattice);
        }
    }
}

/// The material of each size and resolution of lattice.
type DentMaterials = HashMap<([u32; 3], [u8; 3]), Handle<BodyMaterial>>;

/// Draws the props that have a slot in the atlas as bodywork.
pub(super) fn draw_dented(
    (feed, mut kit, mut meshes): (Res<Feed>, ResMut<Kit>, ResMut<Assets<Mesh>>),
    (atlas, conditions, ripples): (Res<Atlas>, Res<Conditions>, Res<Ripples>),
    (mut factory, mut materials): (BodyMaterials, Local<DentMaterials>),
    mut list: ResMut<DrawList<BodyMaterial>>,
) {
    for (arena, kind, prop) in disturbed(&feed) {
        let (mover, lost_pieces) = (Mover::Prop(prop.id), prop.lost_pieces);
        if let Some(lattice) = kind.lattice.filter(|_| atlas.shows(mover))
            && let Some(set) = kit.of(arena, prop.id)
            && let Some(bounded) = set.mesh(Portion::Dentable { lost_pieces }, &mut meshes)
        {
            let material = materials
                .entry((kind.size.map(f32::to_bits), lattice.resolution))
                .or_insert_with(|| factory.plain(boxes::centred(kind.size), lattice.resolution));
            let item = Item {
                bounds: bounded
                    .grown(lattice.max_displacement_m + FOLD_REACH_M + ripples.reach_m(mover)),
                mesh: bounded.mesh,
                material: material.clone(),
                place: feed.place(prop),
                tag: conditions.tag(mover),
            };
            list.push(mover, Member::Body, item);
        }
    }
}

pub(super) fn draw_rubble(
    feed: Res<Feed>,
    (mut kit, mut meshes): (ResMut<Kit>, ResMut<Assets<Mesh>>),
    mut pen: Pen,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    for loose in &frame.loose {
        if let LooseKind::Rubble { prop, piece, .. } = loose.kind
            && let Some(kind) = stage.arena.kind_of(prop)
            && let Some(mount) = kind.pieces.get(usize::from(piece))
            && let Some(set) = kit.of(&stage.arena, prop)
        {
            let centre = boxes::middle(mount.bounds);
            let place = feed.place(loose) * Transform::from_translation(-centre);
            let mesh = set.mesh(Portion::Piece(piece), &mut meshes);
            pen.draw(Mover::Loose(loose.id), Member::Body, mesh, place, 0.4);
        }
    }
}

fn disturbed(feed: &Feed) -> impl Iterator<Item = (&ArenaView, &PropKindView, &PropView)> {
    feed.stage()
        .zip(feed.frame())
        .into_iter()
        .flat_map(|(stage, frame)| {
            let arena = &stage.arena;
            (frame.props.iter())
                .filter_map(move |prop| Some((arena, arena.kind_of(prop.id)?, prop)))
        })
}
