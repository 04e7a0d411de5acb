// Moves the vertices of a body by its lattice and its ripples. Shadows use the same code.
#define_import_path crumple::dent

#import crumple::{
    fatigue::buckled,
    model::{BATTERED_FLAG, Condition, Moved, TYRE, atlas, model, row_of},
    mould::moulded,
    noise::facets,
    ripple::rippled,
    vertex::Vertex,
}

const ATLAS_STEPS = 10000.0;
// From one fold to the next, along the undamaged panel.
const FOLD_PITCH_M = 0.36;
const FOLD_HEIGHT_M = 0.085;
const FACET_HEIGHT_M = 0.06;
const CRINKLE_HEIGHT_M = 0.014;

// The layout is that of `atlas/upload.rs`.
fn node(slot: i32, at: vec3<i32>) -> vec4<f32> {
    let held = clamp(at, vec3(0), model.resolution - 1);
    let chunks = model.resolution >> vec3(2u);
    let chunk = dot(held >> vec3(2u), vec3(1, chunks.x, chunks.x * chunks.y));
    let within = dot(held & vec3(3), vec3(1, 4, 16));
    let texel = vec2((slot & 3) * 256 + (chunk & 3) * 64 + within, (slot >> 2u) * 8 + (chunk >> 2u));
    return vec4<f32>(textureLoad(atlas, texel, 0)) / ATLAS_STEPS;
}

struct Field {
    // Offset and wear.
    value: vec4<f32>,
    // The change of offset for each metre along X, Y and Z.
    slope: mat3x3<f32>,
}

// The value is trilinear, so a dent is exactly as deep as the simulation's. Its own slope would jump at each
// cell, and tear the folds, so the slope is that of a quadratic spline through the same 27 nodes.
fn field(slot: i32, point: vec3<f32>) -> Field {
    let grid = clamp((point - model.lattice_origin) * model.nodes_per_m, vec3(0.0), vec3<f32>(model.resolution - 1));
    let nearest = round(grid);
    let past = grid - nearest;
    var sum = Field(vec4(0.0), mat3x3<f32>());
    for (var index = 0; index < 27; index++) {
        let side = vec3<f32>(vec3(index % 3, index / 3 % 3, index / 9) - 1);
        let weight = max(1.0 - abs(side - past), vec3(0.0));
        let rate = select(past + 0.5 * side, -2.0 * past, side == vec3(0.0)) * weight.yzx * weight.zxy * model.nodes_per_m;
        let here = node(slot, vec3<i32>(nearest + side));
        sum.value += here * weight.x * weight.y * weight.z;
        sum.slope += mat3x3(here.xyz * rate.x, here.xyz * rate.y, here.xyz * rate.z);
    }
    return sum;
}

// How far folds raise a point of a panel: ridges across each way that it is squeezed, and facets all over.
// The lattice is too coarse for them, and they are what makes a shortened panel look like sheet metal.
// After the height comes how near the point is to a ridge's crest, from 0 to 1.
fn folds(rest: vec3<f32>, strain: vec4<f32>) -> vec2<f32> {
    let wander = facets(rest * 1.9 + 7.0);
    let ridges = 2.0 * abs(fract(rest / FOLD_PITCH_M + 0.6 * wander) - 0.5);
    let crests = smoothstep(vec3(0.72), vec3(1.0), ridges) * min(2.2 * strain.xyz, vec3(1.0));
    let height = FOLD_HEIGHT_M * dot(ridges - 0.35, strain.xyz) + FACET_HEIGHT_M * strain.w * facets(rest * 3.3);
    return vec2(height, max(crests.x, max(crests.y, crests.z)));
}

// Finer than any mesh, so it only turns the light.
fn crinkle_height(rest: vec3<f32>, battered: f32) -> f32 {
    return CRINKLE_HEIGHT_M * battered * battered * facets(rest * 7.5 + 3.0);
}

fn dented(vertex: Vertex, slot: i32) -> Moved {
    let rigid = vertex.anchor.w > 0.5;
    let lattice = field(slot, select(vertex.position, vertex.anchor.xyz, rigid));
    let distortion = length(vec3(length(lattice.slope[0]), length(lattice.slope[1]), length(lattice.slope[2])));
    if rigid || distortion == 0.0 {
        return Moved(vertex.position + lattice.value.xyz, vertex.normal, vec4(0.0), lattice.value.w);
    }
    let x = vec3(1.0, 0.0, 0.0) + lattice.slope[0];
    let y = vec3(0.0, 1.0, 0.0) + lattice.slope[1];
    let z = vec3(0.0, 0.0, 1.0) + lattice.slope[2];
    let turn = mat3x3(cross(y, z), cross(z, x), cross(x, y));
    let normal = normalize(turn * vertex.normal + 0.01 * vertex.normal);

    // A ridge's height goes with the root of the length that it takes up. Pressing a panel flat makes none.
    let squeeze = saturate(0.98 - vec3(length(x), length(y), length(z))) * (1.0 - vertex.swell * vertex.swell);
    let strain = vec4(min(1.5 * squeeze / sqrt(squeeze + 0.04), vec3(1.0)), smoothstep(0.015, 0.24, distortion));
    let folded = vertex.swell * folds(vertex.position, strain).x;
    return Moved(vertex.position + lattice.value.xyz + folded, normal, strain, lattice.value.w);
}

// A part whose dents are not known is crushed in patches, which its seed places.
fn battered(vertex: Vertex, seed: u32) -> Moved {
    let crushed = smoothstep(-0.1, 0.45, facets(vertex.position * 0.9 + f32(seed)));
    let strain = vec4(0.4, 0.0, 0.4, 1.0) * crushed;
    return Moved(vertex.position + vertex.swell * folds(vertex.position, strain).x, vertex.normal, strain, 0.2 * crushed);
}

fn moved(vertex: Vertex, tag: u32, condition: Condition) -> Moved {
    var now = Moved(vertex.position, vertex.normal, vec4(0.0), 0.0);
#ifdef WHEEL
    if row_of(tag) >= 0 && u32(vertex.coat.w) == TYRE {
        now = moulded(vertex, row_of(tag));
    }
#else
#ifdef BODY
    if (tag & BATTERED_FLAG) != 0u {
        now = battered(vertex, tag >> 24u);
    }
#endif
    if condition.slot >= 0 {
        now = dented(vertex, condition.slot);
    }
    let rigid = vertex.anchor.w > 0.5;
    let rest = select(vertex.position, vertex.anchor.xyz, rigid);
    if condition.fatigue.x > 0.0 {
        now.position += buckled(rest, condition.fatigue);
    }
    if condition.ripples > 0 {
        now = rippled(now, row_of(tag), condition.ripples, rest, rigid);
    }
#endif
    return now;
}
