//! A bad model, in a file or from a peer, is refused by its cause, reads nothing else, and costs little.

use std::process::Command;

use crumple_assets::Catalogue;
use crumple_assets::look::Presentation;
use crumple_assets::model::Geometry;
use crumple_tests::model::shapes::cuboid;
use crumple_tests::model::{Gltf, png};
use crumple_tests::process::Process;
use fastrand::Rng;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib;
use serde_json::{Value, json};

use crate::bench::{Bench, ROOT, boxcar};

/// The processor time and the heap that a refusal must fit in. Any bomb here would need far more.
const LIMITS: [&str; 2] = ["--cpu=10", "--data=134217728"];

fn textured(image: &[u8]) -> Gltf {
    let mut model = boxcar();
    let material = model.textured("Decal", image);
    model.object(
        ROOT,
        "Sign",
        &[(material, cuboid([0.0, 1.4, 0.0], [0.2, 1.5, 0.1]))],
    );
    model
}

/// The boxcar with the value at a path replaced.
fn spoiled(path: &str, value: Value) -> Vec<u8> {
    let mut model = boxcar();
    let step = |json, key: &'_ str| -> &mut Value {
        let json: &mut Value = json;
        match key.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[key],
        }
    };
    *path.split('.').fold(&mut model.json, step) = value;
    model.glb()
}

fn changed(change: impl FnOnce(&mut Gltf)) -> Vec<u8> {
    let mut model = boxcar();
    change(&mut model);
    model.glb()
}

/// A PNG that says it is this large, and holds next to nothing.
fn png_claiming(side: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut writer = png::Encoder::new(&mut file, side, side)
        .write_header()
        .unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0x78, 0x9c]).unwrap();
    drop(writer);
    file
}

fn bad_files() -> Vec<(&'static str, Vec<u8>)> {
    let glb = boxcar().glb();
    let copies = |mesh: usize| {
        move |model: &mut Gltf| {
            model.json["meshes"][mesh]["primitives"] =
                vec![model.json["meshes"][mesh]["primitives"][0].clone(); 5000].into();
            (0..5000).for_each(|_| _ = model.node(ROOT, json!({ "mesh": mesh })));
        }
    };
    let doubling = |model: &mut Gltf| {
        let first = model.node(ROOT, json!({ "mesh": 0 }));
        for node in first..first + 60 {
            model.json["nodes"][node]["children"] = json!([node + 1, node + 1]);
            model.push("nodes", json!({ "mesh": 0 }));
        }
    };
    let many = |count: usize, image: Vec<u8>| {
        changed(|model| {
            for _ in 0..count {
                let material = model.textured("Decal", &image);
                model.object(ROOT, "Sign", &[(material, cuboid([0.0; 3], [0.1; 3]))]);
            }
        })
    };
    let nested = format!(r#"{{"accessors":[{{"min":{}"#, "[".repeat(100_000));
    vec![
        ("is neither glTF nor GLB", b"solid cube".to_vec()),
        ("is neither glTF nor GLB", Vec::new()),
        ("over 32 MiB", vec![b' '; 33 << 20]),
        ("is a damaged GLB file", glb[..glb.len() / 2].to_vec()),
        (
            "header is cut short",
            [&glb[..8], &[0; 4], &glb[12..]].concat(),
        ),
        ("is not valid glTF", nested.into_bytes()),
        (
            "has JSON of over",
            format!(r#"{{"nodes":[{}{{}}]}}"#, "{},".repeat(3_000_000)).into_bytes(),
        ),
        ("must be glTF 2", spoiled("asset.version", "1.0".into())),
        (
            "KHR_draco_mesh_compression",
            spoiled("extensionsRequired", json!(["KHR_draco_mesh_compression"])),
        ),
        (
            "more than its buffer holds",
            spoiled("accessors.0.count", 4_000_000_000_u64.into()),
        ),
        (
            "more than its buffer holds",
            spoiled("accessors.0.byteOffset", u64::MAX.into()),
        ),
        (
            "outside its buffer",
            spoiled("bufferViews.0.byteLength", u64::MAX.into()),
        ),
        (
            "elements that overlap",
            spoiled("bufferViews.0.byteStride", 0.into()),
        ),
        (
            "sparse data or none",
            spoiled("accessors.0.bufferView", Value::Null),
        ),
        (
            "of the wrong type",
            spoiled("accessors.0.type", "MAT4".into()),
        ),
        (
            "uses vertex 3 of 3, in \"Body\"",
            spoiled("accessors.0.count", 3.into()),
        ),
        (
            "refers to accessor 999",
            spoiled("meshes.0.primitives.0.attributes.POSITION", 999.into()),
        ),
        (
            "refers to material 7",
            spoiled("meshes.0.primitives.0.material", 7.into()),
        ),
        (
            "refers to node 999",
            spoiled("nodes.1.children", json!([999])),
        ),
        (
            "has node 0 inside itself",
            spoiled("nodes.1.children", json!([0])),
        ),
        ("or in two places", changed(doubling)),
        ("over 60000 triangles", changed(copies(0))),
        (
            "over 60000 triangles",
            changed(|it| {
                it.json["meshes"][0]["primitives"][0]["mode"] = 0.into();
                copies(0)(it);
            }),
        ),
        (
            "over 8192 objects",
            changed(|it| (0..9000).for_each(|_| _ = it.node(ROOT, json!({})))),
        ),
        (
            "not a finite number",
            changed(|it| it.binary[..4].copy_from_slice(&f32::NAN.to_le_bytes())),
        ),
        ("not finite", spoiled("nodes.1.scale", json!([1e39, 1, 1]))),
        (
            "has no triangles",
            spoiled("nodes.0.scale", json!([0, 0, 0])),
        ),
        (
            "of 60000 by 60000 pixels",
            textured(&png_claiming(60_000)).glb(),
        ),
        ("pixels in all", many(5, png_claiming(4096))),
        ("over 16 colour textures", many(17, png_claiming(1))),
        (
            "texture that cannot be read",
            textured(&png_claiming(4096)).glb(),
        ),
        ("neither PNG nor JPEG", textured(b"GIF89a").glb()),
        (
            "not base64",
            boxcar().text("data:application/octet-stream;base64,%%%"),
        ),
    ]
}

#[test]
fn a_bad_model_is_refused_by_its_cause_in_little_time_and_memory() {
    let bench = Bench::with(&boxcar());
    let car = bench.car_file("");
    for (cause, file) in bad_files() {
        bench.write("m.glb", file);
        let mut limited = Command::new("prlimit");
        limited.args(LIMITS);
        let run = Process::start(limited, &format!("check {}", car.display())).finish();
        assert!(
            matches!(run.status, Some(1 | 2)),
            "{cause}: {}",
            run.stderr()
        );
        let error = bench.check("").unwrap_err();
        assert!(
            error.contains(cause) && error.contains("line 3"),
            "{cause}: {error}"
        );
    }
}

#[test]
#[cfg(unix)]
fn a_model_reads_no_file_outside_its_own_folder() {
    let model = boxcar();
    let bench = Bench::with(&model);
    // Each of these would load, were it read.
    let (secret, glb) = (
        bench.write("secret.bin", &model.binary),
        bench.path("m.glb"),
    );
    let file =
        |name: &str| bench.write("pack/car.toml", format!("base = 'sedan'\nmodel = '{name}'"));
    let fault = |name: &str| {
        crumple_assets::check_file(&file(name))
            .unwrap_err()
            .to_string()
    };
    file("");
    std::os::unix::fs::symlink(&secret, bench.path("pack/link.bin")).unwrap();
    std::os::unix::fs::symlink(&glb, bench.path("pack/link.glb")).unwrap();
    for name in ["../m.glb", "..\\m.glb", glb.to_str().unwrap(), "link.glb"] {
        assert!(
            fault(name).contains("is outside the folder"),
            "{}",
            fault(name)
        );
    }
    let secret = secret.to_str().unwrap();
    let as_url = format!("file://{secret}");
    for uri in [
        "../secret.bin",
        "%2e%2e%2fsecret.bin",
        "..\\secret.bin",
        secret,
        &as_url,
        "link.bin",
    ] {
        bench.write("pack/m.gltf", model.text(uri));
        let fault = fault("m.gltf");
        assert!(
            fault.contains("only files in its own folder")
                || fault.contains("is outside the folder"),
            "{fault}"
        );
    }
    assert!(
        Command::new("mkfifo")
            .arg(bench.path("pack/pipe.glb"))
            .status()
            .unwrap()
            .success()
    );
    assert!(fault("pipe.glb").contains("is not a plain file"));
    let in_memory =
        Catalogue::default().parse_vehicle("text", &format!("base = 'sedan'\nmodel = {glb:?}"));
    assert!(in_memory.unwrap_err().to_string().contains("not a file"));
}

/// A look's recipe and version, and its model unpacked.
fn unpacked_look() -> (Vec<u8>, Vec<u8>) {
    let look = Bench::with(&textured(&png([1, 1], |_, _| [9; 3])))
        .car("")
        .view
        .look;
    let (head, packed) = look.split_at(look.iter().position(|&it| it == 0).unwrap() + 2);
    (head.to_vec(), decompress_to_vec_zlib(packed).unwrap())
}

/// Where the first mesh of that model starts.
const FIRST_MESH: usize = 17 + 3 * 128 * 128 + 4;

#[test]
fn a_peers_look_names_no_file_and_a_bad_one_is_refused_by_its_cause() {
    let (head, model) = unpacked_look();
    assert!(!String::from_utf8_lossy(&head).contains("m.glb"));
    let with_a_path = Presentation::decode(b"version = 1\nmodel = 'm.glb'");
    assert!(
        with_a_path
            .unwrap_err()
            .to_string()
            .contains("is not a field")
    );
    let pack = |model: &[u8]| [&head[..], &compress_to_vec_zlib(model, 1)].concat();
    let with =
        |at: usize, bytes: &[u8]| pack(&[&model[..at], bytes, &model[at + bytes.len()..]].concat());
    assert!(Geometry::of_vehicle(&pack(&model)).unwrap().is_some());
    for (cause, look) in [
        ("unpacks to over", pack(&vec![0; 64 << 20])),
        ("is over", [&head[..], &vec![7; 4 << 20]].concat()),
        ("does not unpack", [&head[..], b"rubbish"].concat()),
        ("is of version 9", [&head[..head.len() - 1], &[9]].concat()),
        ("is cut short", pack(&model[..model.len() - 1])),
        (
            "has bytes after its end",
            pack(&[&model[..], &[0]].concat()),
        ),
        ("pictures 65535 pixels wide", with(14, &[255; 2])),
        ("is cut short", with(FIRST_MESH - 4, &[255; 4])),
        ("unknown kind 9", with(FIRST_MESH, &[9])),
        ("unknown coating 99", with(FIRST_MESH + 2, &[99])),
        ("uses picture 5", with(FIRST_MESH + 3, &[5])),
        ("over 60000 triangles", with(FIRST_MESH + 17, &[255; 4])),
        ("has NaN", with(FIRST_MESH + 24, &f32::NAN.to_le_bytes())),
        ("has 1000", with(FIRST_MESH + 24, &1000_f32.to_le_bytes())),
    ] {
        let error = Geometry::of_vehicle(&look).unwrap_err().to_string();
        assert!(error.contains(cause), "{cause}: {error}");
    }
}

fn scramble(bytes: &mut [u8], random: &mut Rng) {
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..bytes.len());
        bytes[at] = [0, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..5)];
    }
}

/// Replaces one value, anywhere in the tree.
fn mutate(json: &mut Value, random: &mut Rng) {
    let children: Vec<&mut Value> = match json {
        Value::Array(list) if !list.is_empty() => list.iter_mut().collect(),
        Value::Object(fields) if !fields.is_empty() => fields.values_mut().collect(),
        Value::String(name) => {
            let names = [
                "Wheel",
                "Door",
                "Glass",
                "Collider",
                "Ignore",
                "Driver",
                "Steering wheel",
                "Ground",
                "Spawn",
                "VEC4",
            ];
            return *name = random.choice(names).unwrap().into();
        }
        number if number.is_f64() => {
            return *number = random.choice([0.0, -1.0, 1e-30, 7.5, 1e30]).unwrap().into();
        }
        other => {
            return *other = random
                .choice([0, 1, 2, 3, 5, 12, 5121, 5126, u64::from(u32::MAX), u64::MAX])
                .unwrap()
                .into();
        }
    };
    mutate(random.choice(children).unwrap(), random);
}

#[test]
fn no_mutation_of_a_model_panics_and_whatever_is_accepted_can_be_drawn() {
    let (model, mut random) = (
        textured(&png([4, 4], |x, y| [x as u8, y as u8, 0])),
        Rng::with_seed(9),
    );
    let bench = Bench::with(&model);
    let car = bench.car_file("");
    let arena = bench.write(
        "yard.toml",
        "name = 'Yard'\nspawn = [{ at = [0, 0], heading = 0 }]\n[model]\nfile = 'm.glb'\nscale = 4",
    );
    let mut accepted = 0;
    let rounds: u32 = std::env::var("CRUMPLE_MUTATIONS").map_or(240, |it| it.parse().unwrap());
    for round in 0..rounds {
        let mut mutant = model.clone();
        match round % 4 {
            0 => scramble(&mut mutant.binary, &mut random),
            1 => (0..3).for_each(|_| mutate(&mut mutant.json["nodes"], &mut random)),
            _ => (0..2).for_each(|_| mutate(&mut mutant.json, &mut random)),
        }
        let mut file = mutant.glb();
        if round % 8 == 7 {
            scramble(&mut file[..1000], &mut random);
        }
        bench.write("m.glb", file);
        if round % 3 == 0 {
            if let Ok(arena) = crumple_assets::load_arena(arena.to_str().unwrap()) {
                let stage = crumple_sim::view::Stage::new(&crumple_sim::Content::new(arena));
                Geometry::of_arena(&stage.arena.look).unwrap().unwrap();
                accepted += 1;
            }
        } else if let Ok(vehicle) = crumple_assets::load_vehicle(car.to_str().unwrap()) {
            crate::bench::Car::of(vehicle);
            accepted += 1;
        }
    }
    assert!(
        (rounds / 10..rounds * 9 / 10).contains(&accepted),
        "{accepted}"
    );
}

#[test]
fn no_mutation_of_a_peers_look_panics() {
    let ((head, model), mut random) = (unpacked_look(), Rng::with_seed(9));
    let mut accepted = 0;
    for round in 0..300 {
        let mut mutant = model.clone();
        scramble(
            if round % 10 == 0 {
                &mut mutant[..17]
            } else {
                &mut mutant[FIRST_MESH - 4..]
            },
            &mut random,
        );
        if let Ok(Some(geometry)) =
            Geometry::of_vehicle(&[&head[..], &compress_to_vec_zlib(&mutant, 1)].concat())
        {
            let faces = geometry
                .divided(1.0)
                .into_iter()
                .flat_map(|mesh| mesh.faces);
            assert!(
                faces
                    .flat_map(|it| it.positions())
                    .all(|at| at.abs().max_element() <= 10.0)
            );
            accepted += 1;
        }
    }
    assert!((30..290).contains(&accepted), "{accepted}");
}
