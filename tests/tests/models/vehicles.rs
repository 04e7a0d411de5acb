//! What import finds in a vehicle's model, and what its file can say instead.

use std::collections::HashSet;

use crumple_assets::look::Presentation;
use crumple_assets::model::{Coating, Face, Member};
use crumple_assets::{check_file, load_vehicle};
use crumple_sim::{PanePhase, PartPhase};
use crumple_tests::model::shapes::{cuboid, paired, quad, rod};
use crumple_tests::model::{Gltf, png};
use glam::{Mat4, Quat, Vec3, vec3};
use serde_json::json;

use crate::bench::{Bench, Car, GLASS, PAINT, ROOT, TYRE, assert_near, boxcar};

const PARTS: [&str; 3] = ["bonnet", "left door", "right door"];
const PANES: [(&str, Option<&str>); 3] = [
    ("left window", Some("left door")),
    ("right window", Some("right door")),
    ("windscreen", None),
];

#[track_caller]
fn assert_is_the_boxcar(car: &Car) {
    let mut parts = car.parts();
    parts.sort_unstable();
    assert_eq!((&parts[..], &car.panes()[..]), (&PARTS[..], &PANES[..]));
    let hubs = [
        [-0.805, 0.35, -1.3],
        [0.805, 0.35, -1.3],
        [-0.805, 0.35, 1.2],
        [0.805, 0.35, 1.2],
    ];
    assert_eq!(car.hubs().len(), 4);
    (car.hubs().into_iter().zip(hubs)).for_each(|(hub, expected)| assert_near(hub, expected, 0.01));
    assert_near(car.view.parts[0].bounds.max, [0.7, 0.94, -0.7], 0.01);
    // A closed mesh that is the right way out encloses a positive volume, and its normals agree.
    for mesh in car
        .geometry
        .meshes
        .iter()
        .filter(|it| it.coating != Coating::Glass)
    {
        let volume: f32 = mesh
            .faces
            .iter()
            .map(|it| it.area_normal().dot(it.centre()))
            .sum();
        let agrees = |it: &Face| {
            it.corners
                .iter()
                .all(|at| at.normal.dot(it.area_normal()) > 0.0)
        };
        assert!(
            volume > 0.0 && mesh.faces.iter().all(agrees),
            "{:?}",
            mesh.member
        );
    }
}

fn rename(model: &mut Gltf, list: &str, from: &str, to: &str) {
    let entries = model.json[list].as_array_mut().unwrap();
    entries.iter_mut().find(|it| it["name"] == from).unwrap()["name"] = to.into();
}

#[test]
fn wheels_parts_panes_and_hulls_are_found_by_name_and_material() {
    let bench = Bench::with(&boxcar());
    let car = bench.car("");
    assert_is_the_boxcar(&car);
    assert_eq!(bench.check(""), Ok(Vec::new()));
    let [main, cabin] = car.view.hulls[..] else {
        panic!("{:?}", car.view.hulls)
    };
    assert_near(main.min, [-0.91, 0.2, -2.0], 0.02);
    assert_near(cabin.max, [0.71, 1.4, 1.2], 0.02);
    // The mirrors go with the doors, and widen neither them nor the hull.
    let door = &car.view.parts[1].bounds;
    assert!(door.max[0] - door.min[0] < 0.07, "{door:?}");
    assert_eq!(car.meshes(Member::Part(1)).next().unwrap().faces.len(), 24);
    // Every hub cap faces +X, and the sedan's own shape is gone.
    for wheel in 0..4 {
        let cap = car
            .meshes(Member::Wheel(wheel))
            .find(|it| it.coating == Coating::Paint);
        assert!(cap.unwrap().faces.iter().all(|face| face.centre().x > 0.0));
    }
    let look = Presentation::decode(&car.view.look).unwrap().look;
    assert!(look.shells.is_empty() && look.fittings.is_empty() && look.patches.is_empty());
}

#[test]
fn a_turned_scaled_moved_or_mirrored_model_gives_the_same_car() {
    let quarter = std::f32::consts::FRAC_PI_2;
    let away = vec3(30.0, -7.0, 12.0);
    for (scale, turn, settings) in [
        (Vec3::ONE, Quat::from_rotation_y(2.0 * quarter), ""),
        (Vec3::ONE, Quat::from_rotation_y(-quarter), ""),
        (vec3(-1.0, 1.0, 1.0), Quat::IDENTITY, ""),
        (vec3(1.0, 1.0, -1.0), Quat::from_rotation_y(quarter), ""),
        (Vec3::splat(100.0), Quat::IDENTITY, "scale = 0.01"),
        (Vec3::splat(0.1), Quat::IDENTITY, "length = 4"),
        (
            Vec3::ONE,
            Quat::from_rotation_x(quarter),
            "up = '+Z'; forward = '-y'",
        ),
    ] {
        let mut by_parts = boxcar();
        let mut by_matrix = by_parts.clone();
        let root = &mut by_parts.json["nodes"][0];
        (root["scale"], root["rotation"], root["translation"]) =
            (json!(scale), json!(turn), json!(away));
        let matrix = Mat4::from_scale_rotation_translation(scale, turn, away);
        by_matrix.json["nodes"][0]["matrix"] = json!(matrix);
        for model in [by_parts, by_matrix] {
            assert_is_the_boxcar(&Bench::with(&model).car(settings));
        }
    }
}

#[test]
fn a_model_in_the_wrong_unit_is_told_its_length() {
    let mut model = boxcar();
    model.json["nodes"][0]["scale"] = json!([100, 100, 100]);
    let error = Bench::with(&model).check("").unwrap_err();
    assert!(
        error.contains("line 3") && error.contains("is 400.00 m long"),
        "{error}"
    );
}

#[test]
fn the_file_names_what_the_model_does_not() {
    let mut model = boxcar();
    for (from, to) in [("Hood", "Cube.001"), ("Doors", "Türen")] {
        rename(&mut model, "nodes", from, to);
    }
    rename(&mut model, "materials", "Glass.001", "Material.003");
    let bench = Bench::with(&model);
    let bare = bench.car("");
    assert!(bare.parts().is_empty() && bare.panes().is_empty());
    assert_is_the_boxcar(&bench.car(
        "objects.bonnet = ['cube.001']; object_words.door = ['türen']; materials.glass = ['Material.003']",
    ));
    for (setting, expected) in [
        ("objects.bonnet = ['Cube.01']", "did you mean \"Cube.001\"?"),
        ("objects.bonet = ['Cube.001']", "`bonnet`"),
        ("materials.glass = ['Oak']", "which the model does not have"),
        ("lenght = 4", "did you mean `length`?"),
        ("scale = nan", "`model.scale`"),
        ("forward = '+y'", "must be square to `up`"),
    ] {
        let error = bench.check(setting).unwrap_err();
        assert!(
            error.contains("line 4") && error.contains(expected),
            "{error}"
        );
    }
}

#[test]
fn the_files_own_fields_are_laid_over_what_was_found() {
    let bench = Bench::with(&boxcar());
    let car = bench.car(
        "[[axle]]; radius = 0.7; [[part]]; name = 'Right Door'; hinge = [1, 1, 1]
        [[part]]; name = 'lid'; preset = 'boot'; from = [-0.7, 0.8, 1.3]; to = [0.7, 1, 2]",
    );
    assert_eq!(car.parts(), ["Right Door", "lid", "bonnet", "left door"]);
    assert_eq!(car.view.parts[0].hinge, [1.0; 3]);
    assert!(
        car.meshes(Member::Part(0))
            .all(|it| it.faces[0].centre().x > 0.8)
    );
    assert_eq!(car.meshes(Member::Part(1)).count(), 0);
    let radius_m = |wheel| {
        let faces = car.meshes(Member::Wheel(wheel)).flat_map(|it| &it.faces);
        faces
            .flat_map(Face::positions)
            .map(|at| at.y)
            .fold(0.0, f32::max)
    };
    assert_near(
        [radius_m(0), radius_m(1), radius_m(2)],
        [0.7, 0.7, 0.35],
        0.01,
    );
}

#[test]
fn frame_and_cork_are_never_glass_and_the_list_of_frames_is_a_setting() {
    let mut model = boxcar();
    let sheet = |x: f32| {
        quad([[x + 0.3, 1.0], [x, 1.0], [x, 1.3], [x + 0.3, 1.3]].map(|[x, y]| vec3(x, y, -1.21)))
    };
    let materials = ["Old_WOOD.001", "window leading", "Cork", "Material"]
        .map(|name| model.material(name, [0.3; 3], 0.0, 0.5));
    let sheets = materials
        .into_iter()
        .zip([-0.7, -0.35, 0.0, 0.35].map(sheet));
    model.object(ROOT, "Rear_Window", &Vec::from_iter(sheets));
    let bench = Bench::with(&model);
    let rear = |settings| {
        let car = bench.car(settings);
        let panes = car
            .view
            .panes
            .iter()
            .filter(|it| it.name.starts_with("rear window"));
        let mut lefts = Vec::from_iter(panes.map(|it| {
            it.corners
                .map(|at| (at[0] * -100.0).round() as i32)
                .into_iter()
                .min()
        }));
        lefts.sort_unstable();
        lefts
    };
    assert_eq!(rear(""), [Some(35)]);
    assert_eq!(
        rear("[look.glass]; frame_materials = ['MATER']"),
        [Some(-70), Some(-35)]
    );
}

#[test]
fn glass_that_wraps_round_is_a_pane_for_each_side() {
    let mut model = boxcar();
    rename(&mut model, "nodes", "Cube.007", "ignore me");
    let mut band = cuboid([-0.72, 1.0, -1.22], [0.72, 1.3, 0.52]);
    band.retain(|triangle| triangle[0].normal.y == 0.0);
    model.object(ROOT, "Band", &[(GLASS, band)]);
    let car = Bench::with(&model).car("");
    let names = Vec::from_iter(car.panes().into_iter().map(|(name, _)| name));
    assert_eq!(
        names,
        ["left window", "rear window", "right window", "windscreen"]
    );
}

#[test]
fn twin_tyres_are_one_wheel_and_misleading_names_are_bodywork() {
    let mut model = boxcar();
    let tyre = |x: f32, y: f32, z: f32| rod(vec3(x - 0.1, y, z), vec3(x + 0.1, y, z), 0.35, 12);
    model.object(
        ROOT,
        "Tyres inner",
        &[(TYRE, paired(tyre(0.58, 0.35, -1.2)))],
    );
    model.object(ROOT, "Spare wheel", &[(TYRE, tyre(0.0, 0.35, -1.7))]);
    model.object(ROOT, "Roof wheel", &[(TYRE, tyre(0.0, 1.7, 0.0))]);
    model.object(
        ROOT,
        "Trim indoors",
        &[(PAINT, cuboid([0.0, 1.0, 0.0], [0.5, 1.2, 0.4]))],
    );
    let bench = Bench::with(&model);
    let car = bench.car("");
    let widths = Vec::from_iter(
        car.view
            .wheels
            .iter()
            .map(|it| (it.width_m * 100.0).round()),
    );
    assert_eq!(
        (widths, car.parts().len()),
        (vec![20.0, 20.0, 42.0, 42.0], 3)
    );
    let [warning] = &bench.check("").unwrap()[..] else {
        panic!("one warning")
    };
    assert!(
        warning.contains("\"Roof wheel\"") && warning.contains("off the ground"),
        "{warning}"
    );
}

#[test]
fn a_body_alone_drives_on_stock_wheels_with_no_base() {
    let mut model = Gltf::default();
    model.material("", [0.5; 3], 0.0, 0.5);
    model.object(
        None,
        "Cube",
        &[(0, cuboid([-1.0, -0.5, -2.0], [1.0, 0.5, 2.0]))],
    );
    let bench = Bench::with(&model);
    let file = bench.write(
        "car.toml",
        "name = 'Brick'\nmodel = 'm.glb'\nbody.mass = 1000\n\
         [engine]\nidle_rpm = 800\ntop_rpm = 6000\ntorque = [[800, 250]]\ngears = [10, 6]\nreverse = 10",
    );
    assert!(check_file(&file).unwrap().warnings[0].contains("has no wheels"));
    let end = bench.run("ticks = 120; [[car]]; vehicle = 'car.toml'; input = [{ throttle = 1 }]");
    assert!(end.cars[0].centre_of_mass[2] < -4.0 && end.cars[0].wheels.len() == 4);
}

#[test]
fn a_crash_dents_it_and_breaks_what_was_found() {
    let bench = Bench::with(&boxcar());
    bench.car_file("");
    let end = bench.run(
        "ticks = 90; [[wall]]; at = [0, -4]; size = [30, 3, 1]; [[car]]; vehicle = 'car.toml'; speed_kmh = 90",
    );
    let car = &end.cars[0];
    assert!((0.5..1.0).contains(&car.crush.front), "{:?}", car.crush);
    assert_ne!(car.parts[0].phase, PartPhase::Latched);
    assert_ne!(car.panes[0].phase, PanePhase::Whole);
}

#[test]
fn a_coarse_mesh_is_divided_with_no_crack_and_within_a_budget() {
    let mut geometry = Bench::with(&boxcar()).car("").geometry;
    let edges = |face: &Face| {
        let [a, b, c] = face.positions();
        [[a, b], [b, c], [c, a]]
    };
    let area_m2 = |faces: &[Face]| faces.iter().map(Face::area_m2).sum::<f32>();
    let (whole, divided) = (&geometry.meshes[0].faces, &geometry.divided(0.15)[0].faces);
    assert_eq!(whole.len(), 24);
    assert!((area_m2(divided) / area_m2(whole) - 1.0).abs() < 1e-3);
    let key = |ends: [Vec3; 2]| ends.map(|at| (at + 0.0).to_array().map(f32::to_bits));
    let all: HashSet<_> = divided.iter().flat_map(edges).map(key).collect();
    for [from, to] in divided.iter().flat_map(edges) {
        assert!(from.distance(to) <= 0.15 && all.contains(&key([to, from])));
    }
    geometry.meshes = vec![geometry.meshes[0].clone(); 100];
    let count: usize = geometry.divided(0.15).iter().map(|it| it.faces.len()).sum();
    assert!((20_000..=42_400).contains(&count), "{count}");
}

#[test]
fn an_object_that_is_excluded_by_a_word_of_its_name_does_not_bend() {
    let mut model = boxcar();
    model.object(
        ROOT,
        "Aerial.001",
        &[(PAINT, cuboid([0.5, 0.9, -1.8], [0.52, 1.9, -1.78]))],
    );
    let car = Bench::with(&model).car("[look.bend]; exclude = ['aerial']");
    let anchors = Vec::from_iter(car.meshes(Member::Body).filter_map(|it| it.anchor));
    assert_eq!(anchors.len(), 1);
    assert_near(anchors[0], [-0.51, 1.4, 1.79], 0.001);
}

#[test]
fn text_with_files_beside_it_or_inside_it_is_the_same_car_as_a_glb() {
    let mut model = boxcar();
    let picture = png([2, 1], |x, _| [[255, 0, 0], [0, 0, 255]][x as usize]);
    let decal = model.textured("Paint with decals", &picture);
    model.object(
        ROOT,
        "Sign",
        &[(decal, cuboid([-0.2, 1.4, 0.0], [0.2, 1.5, 0.1]))],
    );
    let bench = Bench::with(&model);
    let car = bench.car("");
    let sign = car
        .meshes(Member::Body)
        .find(|it| it.picture == Some(0))
        .unwrap();
    let pictures = &car.geometry.pictures;
    assert_eq!((sign.coating, pictures.side), (Coating::Enamel, 128));
    assert_eq!(pictures.layers[0][3 * 63..3 * 65], [255, 0, 0, 0, 0, 255]);

    bench.write("art/my car.bin", &model.binary);
    bench.write("art/maps/decal.png", &picture);
    let inside = format!(
        "data:application/octet-stream;base64,{}",
        base64(&model.binary)
    );
    bench.write(
        "inside.gltf",
        [&b"\xef\xbb\xbf"[..], &model.text(&inside)].concat(),
    );
    model.json["images"][0] = json!({ "uri": "maps/decal.png" });
    bench.write("art/beside.gltf", model.text("my%20car.bin"));
    for file in ["inside.gltf", "art/beside.gltf", "art\\beside.gltf"] {
        let path = bench.write(
            "other.toml",
            format!("base = 'sedan'\r\nmodel = '{file}'\r\n"),
        );
        let vehicle = load_vehicle(path.to_str().unwrap()).unwrap();
        assert_eq!(vehicle.hash(), car.view.id.vehicle, "{file}");
    }
}

#[test]
fn a_jpeg_texture_is_read() {
    let mut model = boxcar();
    let photo = model.textured("Photo", include_bytes!("orange.jpg"));
    model.object(
        ROOT,
        "Sign",
        &[(photo, cuboid([-0.2, 1.4, 0.0], [0.2, 1.5, 0.1]))],
    );
    let pixels = &Bench::with(&model).car("").geometry.pictures.layers[0];
    assert_near(
        [0, 1, 2].map(|at| f32::from(pixels[at])),
        [255.0, 128.0, 0.0],
        4.0,
    );
}

fn base64(bytes: &[u8]) -> String {
    base64::Engine::encode(&base64::prelude::BASE64_STANDARD, bytes)
}
