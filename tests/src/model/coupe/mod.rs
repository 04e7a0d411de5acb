//! The example pack's car: a grand tourer, laid out as a modeller would, with its wheels and its doors as
//! mirrored copies. It is drawn here with its nose toward -Z, and turned to face glTF's +Z.

mod shell;

use std::f32::consts::TAU;

use glam::{Quat, Vec3, vec3};
use serde_json::json;

use super::shapes::{Triangle, aimed, lathe, paired, pipe, quad, rod};
use super::{Gltf, png};
use shell::TAIL_Z;

/// Where the model is kept, from the root of the repository.
pub const PATH: &str = "assets/packs/winter/vehicles/coupe.glb";

const AXLES_Z: [f32; 2] = [-1.3, 1.2];
const WHEEL_RADIUS_M: f32 = 0.34;
const TRACKS_M: [f32; 2] = [1.5, 1.56];

const PLATE: [&str; 9] = [
    "                       ",
    "                       ",
    "  ### ###   ### ### #  ",
    "  #    #    #   #   #  ",
    "  # #  #    ### ### #  ",
    "  # #  #    # #   # #  ",
    "  ###  #    ### ### #  ",
    "                       ",
    "                       ",
];

/// In the order of the file's materials.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stuff {
    Paint,
    Black,
    Chrome,
    Glass,
    Grille,
    Tyre,
    Alloy,
    Wood,
    Headlight,
    Indicator,
    BrakeLight,
    ReverseLight,
    Plate,
}

/// Each one's name and colour, and how metallic and how rough it is. The plate is a texture.
const MATERIALS: [(&str, [f64; 3], f64, f64); 12] = [
    ("Paint", [0.6, 0.03, 0.02], 0.0, 0.2),
    ("Black trim", [0.008, 0.008, 0.01], 0.0, 0.8),
    ("Chrome", [0.8, 0.82, 0.85], 1.0, 0.1),
    ("Glass", [0.03, 0.05, 0.07], 0.0, 0.05),
    ("Grille", [0.4, 0.41, 0.44], 1.0, 0.4),
    ("Tyre", [0.025, 0.025, 0.028], 0.0, 0.9),
    ("Alloy", [0.75, 0.76, 0.8], 1.0, 0.4),
    ("Wood", [0.25, 0.09, 0.03], 0.0, 0.4),
    ("Headlight", [1.0, 0.94, 0.75], 0.0, 0.1),
    ("Indicator", [1.0, 0.26, 0.0], 0.0, 0.1),
    ("Brake light", [0.83, 0.005, 0.004], 0.0, 0.1),
    ("Reverse light", [0.87, 0.87, 0.87], 0.0, 0.1),
];

type Primitives = Vec<(Stuff, Vec<Triangle>)>;

/// The whole model.
pub fn model() -> Gltf {
    let mut file = Gltf::default();
    for (name, colour, metallic, roughness) in MATERIALS {
        file.material(name, colour, metallic, roughness);
    }
    file.json["materials"][Stuff::Glass as usize]["alphaMode"] = "BLEND".into();
    file.json["materials"][Stuff::Glass as usize]["pbrMetallicRoughness"]["baseColorFactor"][3] =
        0.5.into();
    let is_ink = |x: u32, y: u32| PLATE[y as usize].as_bytes()[x as usize] == b'#';
    let plate = png([23, 9], |x, y| {
        if is_ink(x, y) {
            [20; 3]
        } else {
            [242, 207, 74]
        }
    });
    file.textured("Number plate", &plate);

    let root = Some(file.node(None, json!({ "name": "Coupe", "rotation": [0, 1, 0, 0] })));
    let shell = shell::half();
    let half_of = |name: &str| -> Primitives {
        let own = shell.iter().filter(|((object, _), _)| *object == name);
        own.map(|(&(_, stuff), triangles)| (stuff, triangles.clone()))
            .collect()
    };
    let whole =
        |half: Primitives| Vec::from_iter(half.into_iter().map(|(it, half)| (it, paired(half))));
    for (name, primitives) in [
        ("Body", whole(half_of("Body"))),
        ("Bonnet", whole(half_of("Bonnet"))),
        ("Boot", whole(half_of("Boot"))),
        ("Lamps", whole(lamps())),
        ("Exhausts", whole(exhaust())),
        ("Plate", vec![(Stuff::Plate, plate_face())]),
        ("Bumper front", bumper([0.8, 0.34, -1.8], -2.17)),
        ("Bumper rear", bumper([0.84, 0.42, 1.8], TAIL_Z + 0.08)),
        ("Steering wheel", steering_wheel()),
    ] {
        let mesh = mesh(&mut file, primitives);
        file.node(root, json!({ "name": name, "mesh": mesh }));
    }
    let door = mesh(&mut file, [half_of("Door"), door_furniture()].concat());
    let wheel = mesh(&mut file, wheel());
    for (side, x) in [("L", -1.0), ("R", 1.0)] {
        file.node(
            root,
            json!({ "name": format!("Door.{side}"), "mesh": door, "scale": [x, 1, 1] }),
        );
        for (end, (z, track_m)) in ["F", "R"]
            .into_iter()
            .zip(AXLES_Z.into_iter().zip(TRACKS_M))
        {
            let (name, hub) = (
                format!("Wheel.{end}{side}"),
                [x * track_m / 2.0, WHEEL_RADIUS_M, z],
            );
            file.node(
                root,
                json!({ "name": name, "mesh": wheel, "translation": hub, "scale": [x, 1, 1] }),
            );
        }
    }
    file
}

fn mesh(file: &mut Gltf, primitives: Primitives) -> usize {
    let numbered = primitives
        .into_iter()
        .map(|(stuff, it)| (stuff as usize, it));
    file.mesh(&Vec::from_iter(numbered))
}

/// A round lens in a chrome ring.
fn lamp(lens: Stuff, at: Vec3, way: Vec3, radius_m: f32) -> Primitives {
    let turned = |profile: &[[f32; 2]]| {
        let profile = Vec::from_iter(profile.iter().map(|point| point.map(|it| it * radius_m)));
        aimed(lathe(&profile, 16), at, way)
    };
    vec![
        (
            Stuff::Chrome,
            turned(&[[1.2, -0.3], [1.2, 0.1], [1.1, 0.2], [1.0, 0.1]]),
        ),
        (lens, turned(&[[1.0, 0.1], [0.6, 0.3], [0.0, 0.38]])),
    ]
}

fn lamps() -> Primitives {
    let headlight = vec3(0.615, 0.665, -2.02);
    let pod = [
        [0.0, -0.75],
        [0.1, -0.5],
        [0.135, -0.25],
        [0.13, -0.1],
        [0.118, 0.0],
    ];
    let tail = |x: f32| vec3(x, 0.71, TAIL_Z + 0.005);
    [
        vec![(
            Stuff::Paint,
            aimed(lathe(&pod, 16), headlight, vec3(0.0, -0.13, -1.0)),
        )],
        lamp(Stuff::Headlight, headlight, Vec3::NEG_Z, 0.1),
        lamp(
            Stuff::Indicator,
            vec3(0.6, 0.46, -2.075),
            vec3(0.35, 0.0, -1.0),
            0.036,
        ),
        lamp(Stuff::BrakeLight, tail(0.63), Vec3::Z, 0.068),
        lamp(Stuff::BrakeLight, tail(0.455), Vec3::Z, 0.068),
        lamp(Stuff::ReverseLight, tail(0.315), Vec3::Z, 0.036),
    ]
    .concat()
}

fn plate_face() -> Vec<Triangle> {
    let corners = [[-0.21, 0.6], [0.21, 0.6], [0.21, 0.765], [-0.21, 0.765]];
    quad(corners.map(|[x, y]| vec3(x, y, TAIL_Z + 0.012)))
}

fn exhaust() -> Primitives {
    let (from, to) = (|x| vec3(x, 0.25, 1.7), |x| vec3(x, 0.3, 2.19));
    let pipes = [0.36, 0.45].map(|x| rod(from(x), to(x), 0.036, 10));
    let bores = [0.36, 0.45].map(|x| rod(to(x), to(x) + Vec3::Z * 0.002, 0.027, 10));
    vec![
        (Stuff::Chrome, pipes.concat()),
        (Stuff::Black, bores.concat()),
    ]
}

/// A bar from the right-hand `end`, round the corners and through `z`, with two uprights.
fn bumper(end: [f32; 3], z: f32) -> Primitives {
    let [half_m, y, end_z] = end;
    let point = |step: u8| {
        let (sin, cos) = (f32::from(step) / 40.0 * TAU).sin_cos();
        vec3(
            half_m * cos.signum() * cos.abs().powf(0.6),
            y,
            end_z + (z - end_z) * sin.abs().powf(0.45),
        )
    };
    let knob = [
        [0.0, -0.09],
        [0.026, -0.07],
        [0.036, 0.0],
        [0.026, 0.08],
        [0.0, 0.1],
    ];
    let upright = aimed(lathe(&knob, 8), vec3(0.47, y + 0.01, z), Vec3::Y);
    let bar = pipe(&Vec::from_iter((0..=20).map(point)), 0.034);
    vec![(Stuff::Chrome, [bar, paired(upright)].concat())]
}

fn door_furniture() -> Primitives {
    let bullet = [
        [0.0, -0.13],
        [0.032, -0.08],
        [0.05, 0.0],
        [0.05, 0.0],
        [0.0, 0.0],
    ];
    let mirror = vec3(0.83, 0.96, -0.3);
    let handle = [0.28, 0.3, 0.42, 0.44].map(|z| vec3(0.858, 0.73, z));
    let chrome = [
        aimed(lathe(&bullet, 12), mirror, Vec3::Z),
        rod(vec3(0.77, 0.83, -0.35), mirror - Vec3::Z * 0.05, 0.01, 6),
        pipe(&handle, 0.013),
    ];
    vec![(Stuff::Chrome, chrome.concat())]
}

fn steering_wheel() -> Primitives {
    let (hub, column) = (vec3(-0.34, 0.79, -0.2), vec3(0.0, 0.35, 1.0).normalize());
    let tube = [
        [0.16, -0.014],
        [0.174, 0.0],
        [0.16, 0.014],
        [0.146, 0.0],
        [0.16, -0.014],
    ];
    let spoke = |third: u8| {
        let turn = Quat::from_axis_angle(column, TAU * (f32::from(third) + 0.5) / 3.0);
        rod(hub, hub + turn * column.cross(Vec3::X) * 0.155, 0.009, 6)
    };
    let boss = rod(hub - column * 0.03, hub + column * 0.015, 0.035, 10);
    vec![
        (Stuff::Wood, aimed(lathe(&tube, 20), hub, column)),
        (Stuff::Alloy, (0..3).flat_map(spoke).chain(boss).collect()),
    ]
}

/// A wire wheel about X, with its outer face toward +X.
fn wheel() -> Primitives {
    let turned = |profile: &[[f32; 2]]| aimed(lathe(profile, 32), Vec3::ZERO, Vec3::X);
    let outer = [
        [WHEEL_RADIUS_M, 0.05],
        [0.333, 0.095],
        [0.315, 0.115],
        [0.27, 0.12],
        [0.22, 0.098],
    ];
    let inner = outer.into_iter().rev().map(|[radius, x]| [radius, -x]);
    let rim = [
        [0.224, 0.095],
        [0.22, 0.108],
        [0.205, 0.106],
        [0.19, 0.04],
        [0.19, 0.0],
    ];
    let hub = [[0.07, 0.0], [0.04, 0.1], [0.032, 0.118], [0.0, 0.122]];
    let round = |turns: f32, radius_m: f32, x: f32| {
        Quat::from_rotation_x(TAU * turns) * vec3(x, radius_m, 0.0)
    };
    let spoke = |index: u8| {
        let (turns, lean) = (
            f32::from(index) / 28.0,
            [0.16, -0.16][usize::from(index % 2)],
        );
        rod(
            round(turns + lean, 0.04, 0.09),
            round(turns, 0.195, 0.05),
            0.0055,
            3,
        )
    };
    let spinner = rod(round(0.0, 0.07, 0.108), round(0.5, 0.07, 0.108), 0.012, 6);
    let spokes = (0..28).flat_map(spoke).collect();
    vec![
        (Stuff::Tyre, turned(&Vec::from_iter(inner.chain(outer)))),
        (
            Stuff::Alloy,
            [turned(&rim), turned(&hub), spokes, spinner].concat(),
        ),
        (
            Stuff::Black,
            turned(&[
                [0.0, -0.09],
                [0.22, -0.098],
                [0.22, 0.0],
                [0.22, 0.0],
                [0.0, 0.0],
            ]),
        ),
    ]
}
