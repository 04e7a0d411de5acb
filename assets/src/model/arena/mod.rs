//! Finds an arena in a model: its ground, what cars collide with, its glass and its starting places.

mod blocks;
mod ground;
mod slabs;

use crumple_sim::DataError;
use crumple_sim::definition::{
    self as def, ArenaDefinition, Checker, Fx, MAX_SOLIDS, Surface, Terrain,
};
use glam::{EulerRot, Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::extent::Extent;
use super::facet::{Facet, Mount, pieces_of_objects, positions};
use super::gltf::Scene;
use super::names::{self, Lists, Naming, Words, is_same};
use super::outline::{Outline, Plane};
use super::settings::{self, check_scale, floats, number, point, refuse, table};
use super::{Coating, Geometry, Limits, Member};
use crate::file::{Source, choose, underlay};
use blocks::Block;

/// The ground of a file that gives none has at most about this many squares along a side.
const TERRAIN_SQUARES: f32 = 400.0;
const MAX_SURFACE_LISTS: usize = 64;
/// Glass breaks if it is this flat, fills this share of a rectangle, and has sides in this range.
const THICKEST_PANE_M: f32 = 0.1;
const PANE_FILL: f32 = 0.85;
const PANE_SIDES_M: std::ops::RangeInclusive<f32> = 0.2..=24.0;

/// An arena's `[model]`.
#[derive(Deserialize)]
struct Settings {
    file: String,
    scale: Option<Fx>,
    #[serde(default)]
    heading: Fx,
    #[serde(default)]
    offset: def::Vec3,
    #[serde(default)]
    objects: Lists<Role>,
    #[serde(default)]
    materials: Lists<Coating>,
    #[serde(default)]
    surfaces: Vec<SurfaceList>,
    object_words: Lists<Role>,
    material_words: Lists<Coating>,
}

#[derive(Deserialize)]
struct SurfaceList {
    surface: String,
    materials: Vec<String>,
}

/// What an object of an arena's model is. A name that suggests several is the first of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Ignore,
    Spawn,
    Collision,
    Decor,
    Solid,
    Ground,
    Glass,
}

/// An arena's model, sorted.
pub(crate) struct ArenaImport {
    /// Its facets are those that are drawn.
    scene: Scene,
    surfaces: Vec<SurfaceList>,
    ground: Vec<Facet>,
    /// Connected pieces.
    solid: Vec<Vec<Facet>>,
    panes: Vec<Block>,
}

impl ArenaImport {
    /// Takes `[model]` out of a file's table, and adds its starting places, and ground to fit it.
    pub(crate) fn take(file: &mut Table, source: &Source) -> Result<Option<Self>, DataError> {
        let Some(model) = settings::take::<Settings>(file, "arena")? else {
            return Ok(None);
        };
        let check = Checker::default().table("model");
        check.angle("heading", model.heading)?;
        check.vector("offset", model.offset, "-2000", "2000")?;
        let place = Mat4::from_scale_rotation_translation(
            Vec3::splat(check_scale(&check, model.scale)?),
            Quat::from_rotation_y(model.heading.to_num::<f32>().to_radians()),
            floats(model.offset),
        );
        let mut scene = settings::open(source, &model.file, Limits::ARENA)?;
        let objects = Naming {
            exact: model.objects,
            words: model.object_words,
        };
        let materials = Naming {
            exact: model.materials,
            words: model.material_words,
        };
        let roles = settings::sort(&mut scene, (objects, Role::Glass), materials, file)?;
        let is_used = |it: &Facet| !matches!(roles[it.object], Some(Role::Ignore | Role::Spawn));
        scene.facets.retain(is_used);
        scene.place(place, Limits::ARENA).map_err(refuse)?;
        fill(file, &scene, &roles);
        Ok(Some(Self::sort(scene, &roles, model.surfaces)))
    }

    fn sort(mut scene: Scene, roles: &[Option<Role>], surfaces: Vec<SurfaceList>) -> Self {
        let (glass, rest): (Vec<_>, Vec<_>) = (std::mem::take(&mut scene.facets).into_iter())
            .partition(|facet| facet.coating == Coating::Glass);
        let (mut ground, mut solid, mut panes) = (Vec::new(), Vec::new(), Vec::new());
        for piece in [rest, glass].iter().flat_map(|it| pieces_of_objects(it)) {
            let role = roles[piece[0].object];
            let may_break = piece[0].coating == Coating::Glass && role.is_none();
            match (role, may_break.then(|| pane(&piece)).flatten()) {
                (_, Some(pane)) => panes.push(pane),
                (Some(Role::Ground), _) => ground.extend(piece),
                (None, _) if ground::is_a_floor(&piece) => ground.extend(piece),
                (Some(Role::Decor), _) => scene.facets.extend(piece),
                (Some(Role::Collision), _) => solid.push(piece),
                _ => {
                    scene.facets.extend(&piece);
                    solid.push(piece);
                }
            }
        }
        Self {
            scene,
            surfaces,
            ground,
            solid,
            panes,
        }
    }

    /// Adds the model's ground to the file's, and gives a `[[prop]]` for each of its panes.
    pub(crate) fn shape(
        &self,
        terrain: &mut Terrain,
        rows: &[Surface],
    ) -> Result<Vec<Table>, DataError> {
        ground::lay(&self.ground, &self.surface_of_materials(rows)?, terrain).map_err(refuse)?;
        Ok(self.panes.iter().map(|it| prop(it, terrain)).collect())
    }

    /// Adds the model's solids after the file's own, and the model itself to the look.
    pub(crate) fn finish(self, arena: &mut ArenaDefinition) -> Result<(), DataError> {
        let surfaces = self.surface_of_materials(&arena.surfaces)?;
        let height = |at: Vec2| ground::height(&arena.terrain, at);
        let own = arena.solids.len();
        let mut costs = vec![0; self.scene.objects.len()];
        for piece in &self.solid {
            let blocks = blocks::fit(piece, &height);
            costs[piece[0].object] += blocks.len();
            let solid = |block: &Block| block.solid(surfaces[block.material].unwrap_or(0));
            arena.solids.extend(blocks.iter().map(solid));
            if arena.solids.len() > MAX_SOLIDS {
                let (count, object) = (costs.iter().zip(&self.scene.objects))
                    .max_by_key(|(count, _)| **count)
                    .expect("a piece has an object");
                return Err(refuse(format!(
                    "needs over {MAX_SOLIDS} solids, {count} or more of them for {:?}; \
                     name that as decor, and add a simpler collider",
                    object.name
                )));
            }
        }
        let geometry = Geometry {
            meshes: Mount::on(Member::Body).meshes(&self.scene.facets, &self.scene.pictures),
            pictures: self.scene.pictures,
            column: Vec3::ZERO,
            hidden_solids: (arena.solids.len() - own) as u16,
        };
        geometry
            .append_to(&mut arena.look, Limits::ARENA)
            .map_err(refuse)
    }

    /// The row that the file gives each material, or else the one that its name has as a word.
    fn surface_of_materials(&self, rows: &[Surface]) -> Result<Vec<Option<u8>>, DataError> {
        let names: Vec<&str> = self.scene.materials.iter().map(|it| &*it.name).collect();
        let by_word = |name: &&str| {
            let words = Words::of(name);
            rows.iter().rposition(|row| words.have(&row.name))
        };
        let mut found: Vec<_> = names.iter().map(by_word).collect();
        let (check, lists) = (Checker::default().table("model"), &self.surfaces);
        check.each("surfaces", lists, 0..=MAX_SURFACE_LISTS, |check, list| {
            let row = choose(
                check,
                "surface",
                &list.surface,
                rows.iter().map(|it| &*it.name),
            )?;
            check.count("materials", list.materials.len(), 0..=names::MAX_LISTED)?;
            for wanted in &list.materials {
                names::find(check, "materials", wanted, &names)?;
                let same = names
                    .iter()
                    .zip(&mut found)
                    .filter(|it| is_same(it.0, wanted));
                same.for_each(|(_, found)| *found = Some(row));
            }
            Ok(())
        })?;
        Ok(found.iter().map(|row| row.map(|row| row as u8)).collect())
    }
}

fn fill(file: &mut Table, scene: &Scene, roles: &[Option<Role>]) {
    let markers = scene.objects.iter().zip(roles);
    let markers =
        markers.filter(|(object, role)| **role == Some(Role::Spawn) && !object.has_children);
    let spawns = markers.map(|(object, _)| {
        // A glTF object faces its own +Z.
        let (at, way) = (object.place.w_axis, object.place.z_axis);
        Value::from(table([
            ("at", vec![number(at.x), number(at.z)].into()),
            ("heading", number((-way.x).atan2(-way.z).to_degrees())),
        ]))
    });
    if let Value::Array(own) = file.entry("spawn").or_insert(Value::Array(Vec::new())) {
        own.extend(spawns);
    }
    let reach = positions(&scene.facets).fold(Vec2::splat(5.0), |all, at| all.max(at.xz().abs()));
    let spacing_m = (8.0 * reach.max_element() / TERRAIN_SQUARES)
        .ceil()
        .clamp(2.0, 32.0)
        / 4.0;
    let size = 2.0 * reach.ceil();
    let terrain = table([
        ("size", vec![number(size.x), number(size.y)].into()),
        ("spacing", number(spacing_m)),
    ]);
    underlay(file, &table([("terrain", terrain.into())]));
}

/// The sheet that a piece of glass is, if it is one.
fn pane(piece: &[Facet]) -> Option<Block> {
    let largest = (piece.iter()).max_by(|a, b| a.face.area_m2().total_cmp(&b.face.area_m2()))?;
    let plane = Plane::facing(largest.face.area_normal());
    let outline = Outline::around(positions(piece).map(|at| plane.flat(at)));
    let block = Block::around(piece, plane);
    let sides = block.size.xy();
    let is_a_sheet = block.size.z <= THICKEST_PANE_M
        && outline.area_m2() >= PANE_FILL * sides.element_product()
        && sides.to_array().iter().all(|it| PANE_SIDES_M.contains(it));
    is_a_sheet.then_some(block)
}

fn prop(pane: &Block, terrain: &Terrain) -> Table {
    let (heading, pitch, roll) = pane.rotation.to_euler(EulerRot::YXZ);
    let foot_m = Extent::around(pane.corners()).min.y - ground::height(terrain, pane.centre.xz());
    table([
        ("kind", "pane".into()),
        (
            "at",
            vec![number(pane.centre.x), number(pane.centre.z)].into(),
        ),
        ("size", point(pane.size.max(Vec3::splat(0.001)))),
        ("height", number(foot_m.max(0.0))),
        ("heading", number(heading.to_degrees())),
        ("pitch", number(pitch.to_degrees())),
        ("roll", number(roll.to_degrees())),
    ])
}
