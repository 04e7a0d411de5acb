//! Props, structures, trees, windows and hazards.
//!
//! Most props are never touched. Each has an entity that is made once and then costs nothing. While a frame lists
//! a prop as disturbed that entity is hidden, and the prop is drawn from the frame like anything else that moves.

mod draw;
mod glazing;
mod hazards;
mod kit;
mod material;
mod model;
mod models;
mod shapes;

use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use crumple_sim::view::{ArenaView, PropKindView};
use crumple_sim::{ContentHash, PropId};
pub(crate) use glazing::{cut_pane, shard_faces};
pub(crate) use kit::{Fragment, Kit, Shed};
pub(crate) use material::{Pattern, PropMaterials, tag};

use crate::motion::{Mover, transform};
use crate::space::{Space, build_space};
use crate::{Feed, Step, draw_list};
use kit::Portion;
use material::PropMaterial;

/// The camera stays out of a rooted prop of at least this volume, and passes through fences and lamps.
const OBSTACLE_M3: f32 = 0.6;

pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((
        MaterialPlugin::<PropMaterial>::default(),
        draw_list::plugin::<PropMaterial>,
        hazards::plugin,
        placing_plugin,
    ));
    let materials = PropMaterials::new(app.world_mut());
    app.insert_resource(materials)
        .add_systems(Startup, glazing::warm_up)
        .add_systems(
            PostUpdate,
            (
                draw::offer_dents.in_set(Step::Move),
                (draw::draw_disturbed, draw::draw_dented, draw::draw_rubble).in_set(Step::Draw),
                kit::forget_undrawn.in_set(Step::Commit),
            ),
        );
}

/// The share of the plugin that needs no renderer.
pub(crate) fn placing_plugin(app: &mut App) {
    app.init_resource::<Kit>()
        .init_resource::<Placed>()
        .add_systems(
            PostUpdate,
            (place_props, hide_disturbed)
                .chain()
                .after(build_space)
                .in_set(Step::Build),
        );
}

/// The entities of the props as the arena has them.
#[derive(Resource, Default)]
pub(crate) struct Placed {
    arena: Option<ContentHash>,
    entities: Vec<Option<Entity>>,
    hidden: Vec<PropId>,
}

#[cfg(test)]
impl Placed {
    pub(crate) fn entity(&self, prop: PropId) -> Entity {
        self.entities[usize::from(prop.0)].unwrap()
    }
}

fn place_props(
    mut commands: Commands,
    (feed, materials): (Res<Feed>, Res<PropMaterials>),
    (mut placed, mut kit, mut space): (ResMut<Placed>, ResMut<Kit>, ResMut<Space>),
    mut meshes: ResMut<Assets<Mesh>>,
) {
    let arena = feed.stage().map(|stage| &stage.arena);
    let Some(arena) = arena.filter(|arena| placed.arena != Some(arena.hash)) else {
        return;
    };
    for &entity in placed.entities.iter().flatten() {
        commands.entity(entity).despawn();
    }
    *kit = Kit::new(arena, &mut meshes);
    let place = |id: PropId| {
        let (kind, home) = (arena.kind_of(id)?, home(arena, id)?);
        space.set_obstacle(Mover::Prop(id), obstacle(kind, home));
        let set = kit.of(arena, id)?;
        let whole = set.mesh(Portion::Whole, &mut meshes)?;
        let mut entity = commands.spawn((
            Mesh3d(whole.mesh),
            MeshMaterial3d(materials.pick(set.is_pane).clone()),
            home * set.turn(id),
            tag(id.0, 0.0),
            (whole.bounds, NoAutoAabb, Visibility::Inherited),
        ));
        Some(entity.insert_if(NotShadowCaster, || set.is_pane).id())
    };
    *placed = Placed {
        arena: Some(arena.hash),
        entities: (0..arena.props.len() as u16)
            .map(PropId)
            .map(place)
            .collect(),
        hidden: Vec::new(),
    };
}

fn hide_disturbed(
    feed: Res<Feed>,
    (mut placed, mut space): (ResMut<Placed>, ResMut<Space>),
    mut visibilities: Query<&mut Visibility>,
) {
    let (Some(stage), Some(frame)) = (feed.stage(), feed.frame()) else {
        return;
    };
    let Placed {
        entities, hidden, ..
    } = &mut *placed;
    let restored = hidden.iter().filter(|&&id| frame.prop(id).is_none());
    for &id in restored.chain(frame.props.iter().map(|prop| &prop.id)) {
        let (Some(kind), Some(home)) = (stage.arena.kind_of(id), home(&stage.arena, id)) else {
            continue;
        };
        let prop = frame.prop(id);
        let stands = prop.is_none_or(|prop| prop.phase.is_standing());
        space.set_obstacle(Mover::Prop(id), obstacle(kind, home).filter(|_| stands));
        if let Some(&Some(entity)) = entities.get(usize::from(id.0))
            && let Ok(mut visibility) = visibilities.get_mut(entity)
        {
            visibility.set_if_neq(prop.map_or(Visibility::Inherited, |_| Visibility::Hidden));
        }
    }
    hidden.clear();
    hidden.extend(frame.props.iter().map(|prop| prop.id));
}

/// Where the arena puts a prop.
fn home(arena: &ArenaView, prop: PropId) -> Option<Transform> {
    Some(transform(arena.props.get(usize::from(prop.0))?.pose))
}

fn obstacle(kind: &PropKindView, home: Transform) -> Option<(Transform, Vec3)> {
    let size = Vec3::from(kind.size);
    (kind.fixed && size.element_product() >= OBSTACLE_M3).then_some((home, size))
}
