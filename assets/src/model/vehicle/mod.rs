//! Finds a vehicle in a model: which way it faces, its wheels, its hinged parts, its panes and its hulls.

mod clusters;
mod fields;
mod hulls;
mod panes;
mod parts;
mod stance;
mod wheels;

use std::collections::BTreeMap;

use crumple_sim::DataError;
use crumple_sim::definition::{self as def, Checker, Fx, ModelDefinition};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use toml::Table;

use super::extent::Extent;
use super::facet::{Facet, Mount, centre, positions};
use super::gltf::Scene;
use super::names::{Lists, Naming, Words, is_same};
use super::settings::{self, refuse};
use super::{Coating, Geometry, Limits, Member};
use crate::file::Source;
use crate::look::{Bend, Presentation};
use hulls::Hulls;
use panes::Pane;
use parts::Part;
use stance::Axis;
use wheels::Axle;

const MAX_DOUBTS: usize = 16;

/// A vehicle's `[model]`.
#[derive(Deserialize)]
struct Settings {
    file: String,
    scale: Option<Fx>,
    length: Option<Fx>,
    forward: Option<Axis>,
    up: Option<Axis>,
    #[serde(default)]
    offset: def::Vec3,
    #[serde(default)]
    objects: Lists<Role>,
    #[serde(default)]
    materials: Lists<Coating>,
    object_words: Lists<Role>,
    material_words: Lists<Coating>,
}

/// What an object of a vehicle's model is. A name that suggests several is the first of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Role {
    Ignore,
    Collision,
    SteeringWheel,
    Driver,
    Body,
    Wheel,
    Door,
    Bonnet,
    Tailgate,
    Boot,
    Bumper,
    Interior,
    Glass,
}

/// A vehicle's model, sorted.
pub(crate) struct VehicleImport {
    /// Its facets are those that no axle, part or pane has taken.
    scene: Scene,
    /// For each object.
    roles: Vec<Role>,
    axles: Vec<Axle>,
    parts: Vec<Part>,
    panes: Vec<Pane>,
    /// What the model's maker may not have meant.
    doubts: Vec<DataError>,
}

impl VehicleImport {
    /// Takes `[model]` out of a file's table, and adds what it finds wherever the file is silent. `base` is the
    /// table that the file will be laid over, and loses whatever belongs to its own shape.
    pub(crate) fn take(
        file: &mut Table,
        base: &mut Table,
        source: &Source,
    ) -> Result<Option<Self>, DataError> {
        let Some(mut model) = settings::take::<Settings>(file, "vehicle")? else {
            return Ok(None);
        };
        let mut scene = settings::open(source, &model.file, Limits::VEHICLE)?;
        let objects = Naming {
            exact: std::mem::take(&mut model.objects),
            words: std::mem::take(&mut model.object_words),
        };
        let materials = Naming {
            exact: std::mem::take(&mut model.materials),
            words: std::mem::take(&mut model.material_words),
        };
        let roles = settings::sort(&mut scene, (objects, Role::Glass), materials, file)?;
        let mut import = Self {
            scene,
            roles: roles.iter().map(|it| it.unwrap_or(Role::Body)).collect(),
            axles: Vec::new(),
            parts: Vec::new(),
            panes: Vec::new(),
            doubts: Vec::new(),
        };
        import.extract(Role::Ignore);
        import.stand(&model)?;
        let colliders = import.extract(Role::Collision);
        import.axles = import.find_axles().map_err(refuse)?;
        let hulls = Hulls::find(&colliders, &import.bodywork()).map_err(refuse)?;
        import.panes = import.find_panes(hulls.bounds());
        import.parts = import.find_parts();
        import.fill(&hulls, file, base);
        Ok(Some(import))
    }

    /// Adds the model to the look of what the filled-in file compiled to, and gives its doubts.
    pub(crate) fn finish(
        mut self,
        vehicle: &mut ModelDefinition,
    ) -> Result<Vec<DataError>, DataError> {
        let bend = Presentation::decode(&vehicle.look)?.look.bend;
        let steering = self.extract(Role::SteeringWheel);
        let driver = self.extract(Role::Driver);
        let mut mounted = self.mount(&self.scene.facets, Member::Body, &bend);
        mounted.extend(self.mount(&driver, Member::Driver, &bend));
        let column = Mount {
            member: Member::SteeringWheel,
            sheltered: true,
            anchor: Some(centre(&steering)),
        };
        mounted.push((column, steering.clone()));
        for (index, own) in (0..=u8::MAX).zip(&vehicle.parts) {
            if let Some(part) = self.parts.iter().find(|it| is_same(&it.name, &own.name)) {
                mounted.extend(self.mount(&part.facets, Member::Part(index), &bend));
            }
        }
        for (index, own) in (0..=u8::MAX).zip(&vehicle.panes) {
            if let Some(pane) = self.panes.iter().find(|it| is_same(&it.name, &own.name)) {
                let mut glass = Mount::on(Member::Pane(index));
                glass.anchor = (!bend.bends(&["glass"])).then(|| centre(&pane.facets));
                mounted.push((glass, pane.facets.clone()));
            }
        }
        mounted.extend(wheels::mount(&self.axles, &vehicle.axles));
        let pictures = self.scene.pictures;
        let meshes = (mounted.iter()).flat_map(|(mount, facets)| mount.meshes(facets, &pictures));
        let geometry = Geometry {
            meshes: meshes.collect(),
            pictures,
            column: column_of(&steering),
            hidden_solids: 0,
        };
        geometry
            .append_to(&mut vehicle.look, Limits::VEHICLE)
            .map_err(refuse)?;
        self.doubts.truncate(MAX_DOUBTS);
        Ok(self.doubts)
    }

    fn role(&self, facet: &Facet) -> Role {
        self.roles[facet.object]
    }

    fn having(&self, wanted: impl Fn(Role) -> bool) -> Vec<Facet> {
        let facets = self.scene.facets.iter().copied();
        facets.filter(|facet| wanted(self.role(facet))).collect()
    }

    fn extract(&mut self, role: Role) -> Vec<Facet> {
        let has_it = |facet: &mut Facet| self.roles[facet.object] == role;
        self.scene.facets.extract_if(.., has_it).collect()
    }

    /// All that is seen from outside, but for the wheels.
    fn bodywork(&self) -> Vec<Facet> {
        self.having(|role| !role.is_inside())
    }

    /// Gives facets back to the body, and says why.
    fn reject(&mut self, facets: Vec<Facet>, why: &str) {
        let name = &self.scene.objects[facets[0].object].name;
        self.doubts.push(refuse(format!(
            "has {name:?}, which {why}, so it is ordinary bodywork"
        )));
        self.scene.facets.extend(facets);
    }

    /// Sorts facets by whether they are inside, and by the object if that does not bend. An object's tags are
    /// those of its role, and the words of its name.
    fn mount(&self, facets: &[Facet], member: Member, bend: &Bend) -> Vec<(Mount, Vec<Facet>)> {
        let is_rigid = |object: usize| {
            let words = Words::of(&self.scene.objects[object].name).0;
            let of_role: &[&str] = match self.roles[object].is_inside() {
                true => &["fitting", "interior"],
                false => &["body"],
            };
            let tags = words
                .iter()
                .map(String::as_str)
                .chain(of_role.iter().copied());
            !bend.bends(&tags.collect::<Vec<_>>())
        };
        let mut rigid = BTreeMap::new();
        let mut sorted = BTreeMap::<_, Vec<Facet>>::new();
        for facet in facets {
            let object = facet.object;
            let own = *rigid.entry(object).or_insert_with(|| is_rigid(object));
            let key = (self.role(facet).is_inside(), own.then_some(object));
            sorted.entry(key).or_default().push(*facet);
        }
        let mount = |((sheltered, object), facets): ((bool, Option<usize>), Vec<Facet>)| {
            let anchor = object.map(|_| Extent::of(&facets).centre());
            let mount = Mount {
                member,
                sheltered,
                anchor,
            };
            (mount, facets)
        };
        sorted.into_iter().map(mount).collect()
    }

    fn doubt(&mut self, field: &str, problem: &str) {
        self.doubts.push(Checker::default().error(field, problem));
    }
}

impl Role {
    fn is_inside(self) -> bool {
        matches!(self, Self::SteeringWheel | Self::Driver | Self::Interior)
    }
}

/// Square to the direction in which a steering wheel is longest, as seen from the side, and toward the tail.
fn column_of(steering: &[Facet]) -> Vec3 {
    let middle = centre(steering).zy();
    // Doubling each point's angle makes opposite points agree.
    let spokes = positions(steering).map(|at| at.zy() - middle);
    let doubled: Vec2 = spokes.map(|spoke| spoke.rotate(spoke)).sum();
    let across = Vec2::from_angle(doubled.to_angle() / 2.0).perp();
    Vec3::new(0.0, across.y, across.x) * across.x.signum()
}

/// Tells things of one name apart: "door", "door 2".
fn numbered(name: String, counts: &mut BTreeMap<String, usize>) -> String {
    match counts
        .entry(name.clone())
        .and_modify(|it| *it += 1)
        .or_insert(1)
    {
        1 => name,
        number => format!("{name} {number}"),
    }
}
