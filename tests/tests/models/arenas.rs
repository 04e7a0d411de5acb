//! An arena's model is drawn, and cars meet it where it is drawn.

use crumple_assets::model::Geometry;
use crumple_assets::{FileKind, check_file, load_arena, load_vehicle};
use crumple_sim::view::{ArenaView, CarView, Event, EventKind, Frame, Stage, TerrainView};
use crumple_sim::{Command, Content, Controls, Driver, Inputs, Mode, SeatId, Setup, State, step};
use crumple_tests::model::Gltf;
use crumple_tests::model::shapes::{Triangle, cuboid, lathe, quad, rod};
use glam::{Vec3, Vec3Swizzles, vec3};
use serde_json::json;

use crate::bench::{Bench, assert_near};

const CONCRETE: usize = 1;

/// A floor 80 m square, and a start at its middle that faces +Z.
fn yard() -> Gltf {
    let mut yard = Gltf::default();
    for name in ["Worn asphalt", "Concrete", "Glass", "Material.004"] {
        yard.material(name, [0.4; 3], 0.0, 0.8);
    }
    let corners = [[-40.0, 40.0], [40.0, 40.0], [40.0, -40.0], [-40.0, -40.0]];
    yard.object(
        None,
        "Plane",
        &[(0, quad(corners.map(|[x, z]| vec3(x, 0.0, z))))],
    );
    yard.node(None, json!({ "name": "Spawn.001" }));
    yard
}

fn yard_with(name: &str, material: usize, shape: Vec<Triangle>) -> Gltf {
    let mut yard = yard();
    yard.object(None, name, &[(material, shape)]);
    yard
}

fn compile(model: &Gltf, more: &str) -> Result<Content, String> {
    let bench = Bench::with(model);
    let text = format!("name = 'Yard'\n[model]\nfile = 'm.glb'\n{more}");
    let file = bench.write("yard.toml", text.replace(';', "\n"));
    let arena = load_arena(file.to_str().unwrap()).map_err(|it| it.to_string())?;
    assert_eq!(check_file(&file).unwrap().kind, FileKind::Arena);
    Ok(Content::new(arena))
}

fn view(model: &Gltf, more: &str) -> (ArenaView, Geometry) {
    let arena = Stage::new(&compile(model, more).unwrap()).arena;
    let geometry = Geometry::of_arena(&arena.look).unwrap().unwrap();
    (arena, geometry)
}

/// A sedan at full throttle from the start: each tick of it, and all that happened.
fn drive(model: &Gltf, ticks: u32) -> (Vec<CarView>, Vec<Event>) {
    let mut content = compile(model, "").unwrap();
    let vehicle = content.add_vehicle(load_vehicle("sedan").unwrap()).unwrap();
    let mut setup = Setup::new(Mode::Free);
    setup.countdown_ticks = 0;
    let mut state = State::new(&content, &setup);
    let (seat, name, driver) = (SeatId(0), String::new(), Driver::Player);
    state.apply(
        &content,
        &Command::Seat {
            seat,
            name,
            vehicle,
            driver,
        },
    );
    let pedal = Controls {
        throttle: i8::MAX,
        ..Controls::default()
    };
    let (controls, commands, mut events) = (&[pedal], &[], Vec::new());
    let tick = |_| {
        step(&content, &mut state, &Inputs { controls, commands });
        events.extend(Event::of(&state));
        Frame::new(&content, &state).cars.remove(0)
    };
    ((0..ticks).map(tick).collect(), events)
}

fn most(cars: &[CarView], measure: impl Fn(Vec3) -> f32) -> f32 {
    let all = cars.iter().map(|car| measure(car.centre_of_mass.into()));
    all.fold(f32::MIN, f32::max)
}

/// Rises by 2 m from 10 m to 22 m along Z, and has no underside.
fn wedge() -> Vec<Triangle> {
    let mut shape = cuboid([-3.0, 0.0, 10.0], [3.0, 2.0, 22.0]);
    shape.retain(|triangle| triangle[0].normal.y >= 0.0);
    let corners = shape.iter_mut().flatten();
    corners
        .filter(|it| it.position.z == 10.0)
        .for_each(|it| it.position.y = 0.0);
    shape
}

#[test]
fn a_box_a_post_and_a_wedge_are_one_solid_each_and_only_the_model_is_drawn() {
    let mut model = yard_with("Ramp", CONCRETE, wedge());
    model.object(
        None,
        "Post",
        &[(
            CONCRETE,
            rod(vec3(9.0, 0.0, 0.0), vec3(9.0, 4.0, 0.0), 0.3, 12),
        )],
    );
    let mesh = model.mesh(&[(CONCRETE, cuboid([-1.0; 3], [1.0; 3]))]);
    let (turn, size) = (glam::Quat::from_rotation_y(0.5), [-5.0, 1.0, 0.25]);
    model.node(
        None,
        json!({ "mesh": mesh, "translation": [-20, 1, 5], "rotation": turn, "scale": size }),
    );
    let (arena, geometry) = view(&model, "[[pole]]; at = [30, 30]; diameter = 1");
    let [_, ramp, post, wall] = arena.solids[..] else {
        panic!("{:?}", arena.solids)
    };
    assert_eq!([ramp.round, post.round, wall.round], [false, true, false]);
    assert_near(post.size, [0.6, 4.0, 0.6], 0.01);
    assert_near(wall.pose.position, [-20.0, 1.0, 5.0], 0.01);
    assert!((Vec3::from(wall.size).element_product() - 10.0).abs() < 0.1);
    let drawn: usize = geometry.meshes.iter().map(|it| it.faces.len()).sum();
    assert_eq!((geometry.hidden_solids, drawn), (3, 6 + 48 + 12));
}

#[test]
fn a_car_climbs_a_modelled_ramp_with_no_dent() {
    let (cars, _) = drive(&yard_with("Ramp", CONCRETE, wedge()), 270);
    assert!(most(&cars, |at| at.y) > 2.4);
    let on_it = cars
        .iter()
        .rfind(|car| car.centre_of_mass[2] < 21.0)
        .unwrap();
    assert!(on_it.crush.front == 0.0 && on_it.velocity_mps[2] > 8.0);
}

#[test]
fn a_ring_wall_of_one_mesh_is_hollow_and_holds_a_car_in() {
    let ring = [[30.5, 0.0], [30.5, 2.0], [30.0, 2.0], [30.0, 0.0]];
    let (cars, _) = drive(&yard_with("Wall", CONCRETE, lathe(&ring, 32)), 420);
    assert!((27.0..29.5).contains(&most(&cars, |at| at.xz().length())));
    assert!(cars.last().unwrap().crush.front > 0.2);
}

#[test]
fn a_car_passes_through_a_doorway_and_through_decor_but_not_a_collider() {
    let gateway = |gap_x: f32| {
        let across = [-30.0, gap_x - 1.8, gap_x + 1.8, 30.0];
        let cells = (0..6).filter(|&cell| cell != 1).map(|cell| {
            let ([left, right], [low, high]) = (
                [0, 1].map(|it| across[cell % 3 + it]),
                [[0.0, 2.5], [2.5, 4.0]][cell / 3],
            );
            quad(
                [[right, low], [left, low], [left, high], [right, high]]
                    .map(|[x, y]| vec3(x, y, 15.0)),
            )
        });
        cells.flatten().collect()
    };
    for (name, gap_x, passes) in [
        ("Wall", 0.0, true),
        ("Wall", 8.0, false),
        ("Decor wall", 8.0, true),
        ("Collider", 8.0, false),
    ] {
        let model = yard_with(name, CONCRETE, gateway(gap_x));
        let (cars, _) = drive(&model, 270);
        assert_eq!(most(&cars, |at| at.z) > 20.0, passes, "{name} {gap_x}");
        assert_eq!(view(&model, "").1.meshes.is_empty(), name == "Collider");
    }
}

#[test]
fn ground_gives_the_terrain_its_heights_and_surfaces() {
    let hill = lathe(&[[10.0, 0.0], [0.0, 3.0]], 16);
    let model = yard_with("Terrain", 3, hill);
    let (arena, geometry) = view(
        &model,
        "surfaces = [{ surface = 'Mud', materials = ['Material.004'] }]",
    );
    let TerrainView::Heightfield {
        points,
        spacing_m,
        heights_m,
        surfaces,
    } = &arena.terrain
    else {
        panic!("a heightfield")
    };
    let at = |x_m: f32| {
        let index = heights_m.len() / 2 + (x_m / spacing_m) as usize;
        (
            (heights_m[index] * 100.0).round(),
            &*arena.surfaces[usize::from(surfaces[index])],
        )
    };
    assert_eq!(*points, [161; 2]);
    assert_eq!(
        [0.0, 5.0, 20.0].map(at),
        [(300.0, "mud"), (150.0, "mud"), (0.0, "asphalt")]
    );
    assert!(arena.solids.is_empty() && geometry.meshes.is_empty());
}

#[test]
fn a_modelled_window_breaks_and_its_frame_stays() {
    let mut model = yard();
    let frame = model.material("Window frame", [0.1; 3], 0.0, 0.5);
    let pieces = [
        (2, cuboid([-2.0, 0.2, 15.0], [2.0, 2.4, 15.01])),
        (frame, cuboid([2.0, 0.0, 14.9], [2.2, 2.4, 15.1])),
    ];
    model.object(None, "Window", &pieces);
    let (arena, _) = view(&model, "");
    assert_eq!((arena.props.len(), arena.solids.len()), (1, 1));
    assert_near(arena.props[0].pose.position, [0.0, 1.3, 15.005], 0.01);
    let (cars, events) = drive(&model, 270);
    assert!(most(&cars, |at| at.z) > 20.0);
    assert!(
        events
            .iter()
            .any(|it| matches!(it.kind, EventKind::PaneBroken { .. })),
        "{events:?}"
    );
}

#[test]
fn an_arena_that_needs_too_many_solids_is_told_which_object() {
    let bowl = Vec::from_iter((0..40).map(|row| {
        [
            40.0 - 0.3 * row as f32,
            0.01 * ((40 - row) * (40 - row)) as f32,
        ]
    }));
    let error = compile(
        &yard_with("Velodrome", CONCRETE, lathe(&bowl, 128)),
        "objects.solid = ['Velodrome']",
    )
    .unwrap_err();
    assert!(
        error.contains("needs over 2048 solids") && error.contains("\"Velodrome\""),
        "{error}"
    );
}
