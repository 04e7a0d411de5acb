//! The right half of the coupé's body: one surface, lofted through cross sections, and cut into panels.
//!
//! A point of it is given by `z`, and by `t` round the section: 0 at the sill, 5 under the windows, and 8 in the
//! middle of the roof.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};

use super::{AXLES_Z, Stuff, WHEEL_RADIUS_M};
use crate::model::shapes::{Triangle, Vertex, split};

pub(super) const NOSE_Z: f32 = -2.15;
pub(super) const TAIL_Z: f32 = 2.1;
const FLOOR_M: f32 = 0.19;
const ARCH_M: f32 = 0.4;
const WELL_X: f32 = 0.52;
/// From here forward the section closes in on the oval mouth.
const SNOUT_Z: f32 = -1.72;
const MOUTH: Vec3 = vec3(0.43, 0.13, 0.49);
/// Below this, the columns of the mesh rise over the wheel arches.
const SHOULDER_T: f32 = 3.2;

/// Each is a list of `[z, value]`.
#[rustfmt::skip]
const HALF_WIDTH: [[f32; 2]; 8] = [[-2.15, 0.76], [-1.75, 0.84], [-1.3, 0.88], [-0.3, 0.85], [0.4, 0.86], [1.2, 0.91], [1.8, 0.86], [2.1, 0.79]];
#[rustfmt::skip]
const WING: [[f32; 2]; 8] = [[-2.15, 0.72], [-1.8, 0.82], [-1.3, 0.89], [-0.5, 0.87], [0.3, 0.86], [1.15, 0.93], [1.8, 0.87], [2.1, 0.88]];
#[rustfmt::skip]
const DECK: [[f32; 2]; 8] = [[-2.15, 0.68], [-1.7, 0.78], [-1.2, 0.86], [-0.55, 0.91], [0.3, 0.9], [1.2, 0.93], [1.85, 0.89], [2.1, 0.95]];
#[rustfmt::skip]
const CABIN: [[f32; 2]; 9] = [[-0.6, -0.04], [-0.28, 0.2], [0.02, 0.38], [0.35, 0.43], [0.8, 0.38], [1.3, 0.21], [1.75, 0.04], [1.95, 0.0], [2.1, 0.0]];
#[rustfmt::skip]
const SILL: [[f32; 2]; 5] = [[-2.15, 0.26], [-1.3, 0.2], [0.0, 0.2], [1.2, 0.2], [2.1, 0.34]];

/// An area of the surface, and the strip round it.
struct Panel {
    object: &'static str,
    stuff: Stuff,
    border: Stuff,
    z: [f32; 2],
    t: [f32; 2],
}

/// The width of a border, in `z` and in `t`.
const BORDER: Vec2 = vec2(0.016, 0.06);

#[rustfmt::skip]
const PANELS: [Panel; 7] = [
    Panel { object: "Bonnet", stuff: Stuff::Paint, border: Stuff::Black, z: [-1.8, -0.68], t: [5.5, 9.0] },
    Panel { object: "Boot", stuff: Stuff::Paint, border: Stuff::Black, z: [1.56, 2.0], t: [5.5, 9.0] },
    Panel { object: "Door", stuff: Stuff::Paint, border: Stuff::Black, z: [-0.6, 0.56], t: [0.45, 4.9] },
    Panel { object: "Door", stuff: Stuff::Glass, border: Stuff::Chrome, z: [-0.4, 0.56], t: [5.12, 5.92] },
    Panel { object: "Body", stuff: Stuff::Glass, border: Stuff::Chrome, z: [0.64, 1.1], t: [5.12, 5.92] },
    Panel { object: "Body", stuff: Stuff::Glass, border: Stuff::Chrome, z: [-0.5, -0.02], t: [6.35, 9.0] },
    Panel { object: "Body", stuff: Stuff::Glass, border: Stuff::Chrome, z: [0.86, 1.45], t: [6.7, 9.0] },
];

/// The triangles of each object and stuff.
pub(super) type Pieces = BTreeMap<(&'static str, Stuff), Vec<Triangle>>;

/// A cubic through the keys, whose slope at each is that between its neighbours.
fn curve(keys: &[[f32; 2]], at: f32) -> f32 {
    let last = keys.len() - 1;
    let next = keys.partition_point(|key| key[0] < at).clamp(1, last);
    let slope = |index: usize| {
        let ([x0, y0], [x1, y1]) = (keys[index.saturating_sub(1)], keys[(index + 1).min(last)]);
        (y1 - y0) / (x1 - x0)
    };
    let ([x0, y0], [x1, y1]) = (keys[next - 1], keys[next]);
    let share = ((at - x0) / (x1 - x0)).clamp(-0.1, 1.1);
    let rest = 1.0 - share;
    let bend = (x1 - x0) * share * rest * (slope(next - 1) * rest - slope(next) * share);
    y0 + (y1 - y0) * share * share * (3.0 - 2.0 * share) + bend
}

fn surface(z: f32, t: f32) -> Vec3 {
    let [half, wing, deck, cabin, sill] =
        [&HALF_WIDTH[..], &WING, &DECK, &CABIN, &SILL].map(|it| curve(it, z));
    let cabin = cabin.max(0.0);
    let crown = vec2(0.46, deck - 0.035 + 0.99 * cabin);
    let section = [
        vec2(half - 0.08, sill),
        vec2(half - 0.015, sill.midpoint(0.6)),
        vec2(half, 0.6),
        vec2(half - 0.035, wing - 0.085),
        vec2(half - 0.12, wing - 0.005),
        vec2(half - 0.2, wing),
        vec2(0.55, deck - 0.045 + 0.9 * cabin),
        crown,
        vec2(0.0, deck + cabin),
        vec2(-crown.x, crown.y),
    ];
    let along = |axis: usize| {
        let keys: [_; 10] = std::array::from_fn(|key| [key as f32, section[key][axis]]);
        curve(&keys, t)
    };
    let open = vec2(along(0), along(1));
    let closing = ((z - SNOUT_Z) / (NOSE_Z - SNOUT_Z)).clamp(0.0, 1.0);
    let way = Vec2::from_angle(curve(
        &[
            [0.0, -1.0],
            [2.0, 0.0],
            [5.0, 0.8],
            [7.0, 1.1],
            [8.0, PI / 2.0],
        ],
        t,
    ));
    let mouth = way * MOUTH.truncate() + Vec2::Y * MOUTH.z;
    let flat = open.lerp(mouth, 1.0 - (1.0 - 0.995 * closing * closing).sqrt());
    // The windscreen bows forward in the middle.
    let bow = (1.0 - (flat.x / 0.72).powi(2)).max(0.0) * (-((z + 0.4) / 0.55).powi(2)).exp();
    flat.extend(z - 0.17 * bow)
}

fn vertex(z: f32, t: f32) -> Vertex {
    const STEP: f32 = 0.01;
    let along = surface(z + STEP, t) - surface(z - STEP, t);
    let round = surface(z, t + 8.0 * STEP) - surface(z, t - 8.0 * STEP);
    Vertex {
        position: surface(z, t),
        normal: round.cross(along).normalize(),
        uv: Vec2::ZERO,
    }
}

/// Where the side begins: at the sill, or over a wheel.
fn hem_t(z: f32) -> f32 {
    let over = |axle: f32| (ARCH_M * ARCH_M - (z - axle).powi(2) + 1e-5).sqrt() + WHEEL_RADIUS_M;
    // The root is no number beside an arch, and `max` passes over that.
    let height_m = AXLES_Z.into_iter().map(over).fold(0.0, f32::max);
    let steps = (0..320).map(|step| step as f32 / 100.0);
    steps
        .take_while(|&t| surface(z, t).y < height_m)
        .last()
        .unwrap_or(0.0)
}

/// Every one of the `needed`, and even steps of at most `spacing` between them.
fn stops(mut needed: Vec<f32>, spacing: f32) -> Vec<f32> {
    needed.sort_by(f32::total_cmp);
    needed.dedup_by(|a, b| *a - *b < 0.003);
    let between = |ends: &[f32]| {
        let (from, gap) = (ends[0], ends[1] - ends[0]);
        let steps = (gap / spacing).ceil();
        (0..steps as usize).map(move |step| from + gap * step as f32 / steps)
    };
    needed
        .windows(2)
        .flat_map(between)
        .chain(needed.last().copied())
        .collect()
}

fn rows_and_columns() -> [Vec<f32>; 2] {
    let edges = |[from, to]: [f32; 2], border: f32| [from - border, from, to, to + border];
    let mut rows: Vec<f32> = PANELS.iter().flat_map(|it| edges(it.z, BORDER.x)).collect();
    for axle in AXLES_Z {
        rows.extend((0..=12).map(|step| axle + ARCH_M * (PI * step as f32 / 12.0).cos()));
        rows.extend([-1.0, 1.0].map(|end| axle + end * (ARCH_M + 0.008)));
    }
    rows.extend([0.0, 0.01, 0.03, 0.07, 0.13].map(|back_m| NOSE_Z + back_m));
    rows.push(TAIL_Z);
    let columns = PANELS
        .iter()
        .flat_map(|it| edges(it.t, BORDER.y))
        .filter(|&t| t < 8.0);
    [
        stops(rows, 0.14),
        stops(columns.chain([0.0, SHOULDER_T, 7.0, 8.0]).collect(), 0.4),
    ]
}

fn panel_at(z: f32, t: f32) -> (&'static str, Stuff) {
    let holds = |panel: &&Panel, margin: Vec2| {
        let within =
            |[from, to]: [f32; 2], at: f32, margin: f32| (from - margin..to + margin).contains(&at);
        within(panel.z, z, margin.x) && within(panel.t, t, margin.y)
    };
    match PANELS.iter().find(|panel| holds(panel, BORDER)) {
        Some(panel) if holds(&panel, Vec2::ZERO) => (panel.object, panel.stuff),
        Some(panel) => ("Body", panel.border),
        None => ("Body", Stuff::Paint),
    }
}

fn flat(corners: [Vec3; 4]) -> [Triangle; 2] {
    let normal = (corners[2] - corners[0])
        .cross(corners[3] - corners[1])
        .normalize_or(Vec3::Y);
    split(corners.map(|position| Vertex {
        position,
        normal,
        uv: Vec2::ZERO,
    }))
}

pub(super) fn half() -> Pieces {
    let [rows, columns] = rows_and_columns();
    let ring = |&z: &f32| -> Vec<Vertex> {
        let hem = hem_t(z);
        let raised = |&t: &f32| t + hem * (1.0 - t / SHOULDER_T).max(0.0);
        columns.iter().map(|t| vertex(z, raised(t))).collect()
    };
    let rings: Vec<_> = rows.iter().map(ring).collect();
    let mut pieces = Pieces::new();
    let mut add = |key, triangles: [Triangle; 2]| pieces.entry(key).or_default().extend(triangles);
    for (z, pair) in rows.windows(2).zip(rings.windows(2)) {
        for (at, t) in columns.windows(2).enumerate() {
            let cell = [pair[0][at], pair[0][at + 1], pair[1][at + 1], pair[1][at]];
            add(
                panel_at(z[0].midpoint(z[1]), t[0].midpoint(t[1])),
                split(cell),
            );
        }
        let [front, rear] = [0, 1].map(|end| underside(pair[end][0].position, z[end]));
        for at in 0..3 {
            add(
                ("Body", Stuff::Black),
                flat([front[at], front[at + 1], rear[at + 1], rear[at]]),
            );
        }
    }
    let (nose, tail) = (&rings[0], &rings[rings.len() - 1]);
    let outline = |ring: &[Vertex]| {
        let points = ring.iter().map(|vertex| vertex.position);
        Vec::from_iter([ring[0].position.with_x(0.0)].into_iter().chain(points))
    };
    for edge in outline(nose).windows(2) {
        let [a, b] = [edge[0], edge[1]];
        let [c, d] = [b, a].map(|at| at.lerp(vec3(0.0, MOUTH.z, at.z), 0.1) + Vec3::Z * 0.01);
        add(("Body", Stuff::Chrome), flat([b, a, d, c]));
        add(
            ("Body", Stuff::Grille),
            flat([c, d, d.with_x(0.0), c.with_x(0.0)]),
        );
    }
    for edge in outline(tail).windows(2) {
        let [a, b] = [edge[0], edge[1]];
        let middle = vec3(0.0, 0.62, TAIL_Z);
        add(("Body", Stuff::Paint), flat([a, b, middle, middle]));
    }
    pieces
}

/// From the middle of the floor out to the hem, by way of a wheel's well.
fn underside(hem: Vec3, z: f32) -> [Vec3; 4] {
    let is_a_well = AXLES_Z
        .iter()
        .any(|axle| (z - axle).abs() <= ARCH_M + 0.001);
    let floor = hem.with_y(if is_a_well { FLOOR_M } else { hem.y });
    let inner = WELL_X.min(hem.x);
    [
        floor.with_x(0.0),
        floor.with_x(inner),
        hem.with_x(inner),
        hem,
    ]
}
