//! A plain modelled car, and a folder in which to compile and run things.

use std::fs;
use std::path::PathBuf;

use crumple_assets::model::{Geometry, Member, Mesh};
use crumple_assets::{Scenario, check_file, load_vehicle};
use crumple_sim::view::{Frame, ModelView, Stage};
use crumple_sim::{Inputs, step};
use crumple_tests::model::Gltf;
use crumple_tests::model::shapes::{cuboid, paired, quad, rod};
use glam::{Vec3, vec3};
use serde_json::json;
use tempfile::TempDir;

pub(crate) const PAINT: usize = 0;
pub(crate) const GLASS: usize = 1;
pub(crate) const TYRE: usize = 2;
/// The node that all others are in.
pub(crate) const ROOT: Option<usize> = Some(0);

/// Boxes, 4 m long and 1.8 m wide, that face +Z. Both doors are one object, and the wheels are copies of one.
pub(crate) fn boxcar() -> Gltf {
    let mut car = Gltf::default();
    car.material("Car paint", [0.5, 0.0, 0.0], 0.0, 0.3);
    car.material("Glass.001", [0.0, 0.0, 0.1], 0.0, 0.1);
    car.material("Tire", [0.02; 3], 0.0, 0.9);
    car.node(None, json!({ "name": "Car" }));
    let body = [
        cuboid([-0.9, 0.2, -2.0], [0.9, 0.9, 2.0]),
        cuboid([-0.7, 0.9, -1.2], [0.7, 1.4, 0.5]),
    ];
    car.object(ROOT, "Body", &[(PAINT, body.concat())]);
    car.object(
        ROOT,
        "Hood",
        &[(PAINT, cuboid([-0.7, 0.9, 0.7], [0.7, 0.92, 1.9]))],
    );
    let door = [
        cuboid([0.9, 0.3, -0.6], [0.92, 0.9, 0.5]),
        cuboid([0.93, 0.9, 0.3], [1.1, 1.0, 0.36]),
    ];
    car.object(ROOT, "Doors", &[(PAINT, paired(door.concat()))]);
    let side =
        [[0.95, 0.4], [0.95, -0.5], [1.35, -0.5], [1.35, 0.4]].map(|[y, z]| vec3(0.71, y, z));
    let screen = cuboid([-0.6, 0.95, 0.505], [0.6, 1.35, 0.515]);
    car.object(
        ROOT,
        "Cube.007",
        &[(GLASS, [paired(quad(side)), screen].concat())],
    );
    let wheel = car.mesh(&[
        (TYRE, rod(Vec3::X * -0.1, Vec3::X * 0.1, 0.35, 12)),
        (PAINT, rod(Vec3::X * 0.05, Vec3::X * 0.11, 0.1, 8)),
    ]);
    for (name, x, z) in [
        ("FL", 1.0, 1.3),
        ("FR", -1.0, 1.3),
        ("RL", 1.0, -1.2),
        ("RR", -1.0, -1.2),
    ] {
        let (name, hub) = (format!("Wheel{name}"), [0.8 * x, 0.35, z]);
        car.node(
            ROOT,
            json!({ "name": name, "mesh": wheel, "translation": hub, "scale": [x, 1, 1] }),
        );
    }
    car
}

pub(crate) struct Bench(TempDir);

impl Bench {
    /// A folder that holds `m.glb`.
    pub(crate) fn with(model: &Gltf) -> Self {
        let bench = Self(TempDir::new().unwrap());
        bench.write("m.glb", model.glb());
        bench
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    /// Writes `car.toml`: a sedan with the model, and then more lines, which `;` also ends.
    pub(crate) fn car_file(&self, more: &str) -> PathBuf {
        let text = format!("base = 'sedan'\n[model]\nfile = 'm.glb'\n{more}");
        self.write("car.toml", text.replace(';', "\n"))
    }

    #[track_caller]
    pub(crate) fn car(&self, more: &str) -> Car {
        let vehicle = load_vehicle(self.car_file(more).to_str().unwrap());
        Car::of(vehicle.unwrap_or_else(|error| panic!("{error}")))
    }

    /// Its warnings, or its fault.
    pub(crate) fn check(&self, more: &str) -> Result<Vec<String>, String> {
        let verdict = check_file(&self.car_file(more));
        verdict.map(|it| it.warnings).map_err(|it| it.to_string())
    }

    /// The last frame of a scenario beside the other files.
    pub(crate) fn run(&self, text: &str) -> Frame {
        let scenario = Scenario::load(&self.write("s.toml", text.replace(';', "\n"))).unwrap();
        let (content, mut state) = (scenario.content(), scenario.start());
        for tick in 0..scenario.ticks() {
            let (controls, commands) = (&scenario.controls(tick), &[]);
            step(content, &mut state, &Inputs { controls, commands });
        }
        Frame::new(content, &state)
    }
}

/// A vehicle as presentation sees it.
pub(crate) struct Car {
    pub view: ModelView,
    pub geometry: Geometry,
}

impl Car {
    pub(crate) fn of(vehicle: crumple_sim::Vehicle) -> Self {
        let mut content = Scenario::parse("test", "ticks = 0")
            .unwrap()
            .content()
            .clone();
        content.add_vehicle(vehicle).unwrap();
        let view = Stage::new(&content).models.remove(0);
        let geometry = Geometry::of_vehicle(&view.look).unwrap().unwrap();
        Self { view, geometry }
    }

    pub(crate) fn parts(&self) -> Vec<&str> {
        self.view.parts.iter().map(|it| &*it.name).collect()
    }

    /// Each with the part that carries it, by name.
    pub(crate) fn panes(&self) -> Vec<(&str, Option<&str>)> {
        let carrier = |part: u8| self.parts()[usize::from(part)];
        let mut panes = Vec::from_iter(
            self.view
                .panes
                .iter()
                .map(|it| (&*it.name, it.part.map(carrier))),
        );
        panes.sort_unstable();
        panes
    }

    pub(crate) fn hubs(&self) -> Vec<Vec3> {
        self.view.wheels.iter().map(|it| it.hub.into()).collect()
    }

    pub(crate) fn meshes(&self, member: Member) -> impl Iterator<Item = &Mesh> {
        (self.geometry.meshes.iter()).filter(move |mesh| mesh.member == member)
    }
}

#[track_caller]
pub(crate) fn assert_near(found: impl Into<Vec3>, expected: [f32; 3], within_m: f32) {
    let found = found.into();
    assert!(
        found.abs_diff_eq(expected.into(), within_m),
        "{found} is not {expected:?}"
    );
}
