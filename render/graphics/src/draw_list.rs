//! Turns a list of what to draw, made afresh for each picture, into entities.
//!
//! A frame is complete by itself, so nothing here remembers that a door came off or a car left: whatever is
//! listed is drawn, and whatever is not is gone.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::NoAutoAabb;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;

use crate::Step;
use crate::motion::Mover;

pub(crate) fn plugin<M: Material>(app: &mut App) {
    app.insert_resource(DrawList::<M> {
        items: Vec::new(),
        entities: default(),
    })
    .add_systems(PostUpdate, commit::<M>.in_set(Step::Commit));
}

/// One of the meshes of a moving thing.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Member {
    Body,
    Part(u8),
    Pane(u8),
    Wheel(u8),
    /// What a prop leaves in the ground.
    Roots,
    Crown,
    Driver,
    SteeringWheel,
}

pub(crate) struct Item<M: Material> {
    pub mesh: Handle<Mesh>,
    pub material: Handle<M>,
    pub place: Transform,
    pub tag: MeshTag,
    pub bounds: Aabb,
}

#[derive(Resource)]
pub(crate) struct DrawList<M: Material> {
    items: Vec<((Mover, Member), Item<M>)>,
    entities: HashMap<(Mover, Member), Entity>,
}

impl<M: Material> DrawList<M> {
    pub(crate) fn push(&mut self, mover: Mover, member: Member, item: Item<M>) {
        self.items.push(((mover, member), item));
    }
}

type Drawn<'a, M> = (
    &'a mut Mesh3d,
    &'a mut MeshMaterial3d<M>,
    &'a mut Transform,
    &'a mut MeshTag,
    &'a mut Aabb,
);

fn commit<M: Material>(
    mut commands: Commands,
    list: ResMut<DrawList<M>>,
    mut drawn: Query<Drawn<M>>,
) {
    let DrawList { items, entities } = list.into_inner();
    let mut unlisted = std::mem::replace(entities, HashMap::with_capacity(items.len()));
    for (key, item) in items.drain(..) {
        let (mesh, material) = (Mesh3d(item.mesh), MeshMaterial3d(item.material));
        if let Some(entity) = unlisted.remove(&key)
            && let Ok(mut old) = drawn.get_mut(entity)
        {
            // Bevy sends only what has changed to the graphics card.
            old.0.set_if_neq(mesh);
            old.1.set_if_neq(material);
            old.2.set_if_neq(item.place);
            old.3.set_if_neq(item.tag);
            old.4.set_if_neq(item.bounds);
            entities.insert(key, entity);
        } else {
            let mut entity = commands.spawn((
                mesh,
                material,
                item.place,
                item.tag,
                item.bounds,
                NoAutoAabb,
            ));
            entity.insert_if(NotShadowCaster, || matches!(key.1, Member::Pane(_)));
            entities.insert(key, entity.id());
        }
    }
    for entity in unlisted.into_values() {
        commands.entity(entity).despawn();
    }
}
