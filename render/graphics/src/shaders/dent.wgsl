// Moves the vertices of a car: bodywork by its lattice, and tyres by the ground. Shadows use the same code.
#define_import_path crumple::dent

#import crumple::{noise::facets, vertex::Vertex}

struct Model {
    lattice_origin: vec3<f32>,
    nodes_per_m: vec3<f32>,
    resolution: vec3<i32>,
    paints: array<vec4<f32>, 24>,
    accents: array<vec4<f32>, 24>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> model: Model;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas: texture_2d<i32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var tyres: texture_2d<f32>;

const ATLAS_STEPS = 10000.0;
const SPOKES = 32;
const TYRE_PATTERN = 11.0;
const DEBRIS_FLAG = 0x80000u;
// From one fold to the next, along the undamaged panel.
const FOLD_PITCH_M = 0.33;
const FOLD_HEIGHT_M = 0.085;
const FACET_HEIGHT_M = 0.05;

struct Moved {
    position: vec3<f32>,
    normal: vec3<f32>,
    // How strongly the panel folds across each axis, and last how battered it is, all from 0 to 1.
    strain: vec4<f32>,
    wear: f32,
}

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
fn fold_height(rest: vec3<f32>, strain: vec4<f32>) -> f32 {
    let wander = facets(rest * 1.9 + 7.0);
    let ridges = 2.0 * abs(fract(rest / FOLD_PITCH_M + 0.6 * wander) - 0.5) - 0.35;
    return FOLD_HEIGHT_M * dot(ridges, strain.xyz) + FACET_HEIGHT_M * strain.w * facets(rest * 3.7);
}

fn dented(vertex: Vertex, slot: i32) -> Moved {
    let rigid = vertex.anchor.w > 0.5;
    let lattice = field(slot, select(vertex.position, vertex.anchor.xyz, rigid));
    if rigid {
        return Moved(vertex.position + lattice.value.xyz, vertex.normal, vec4(0.0), lattice.value.w);
    }
    let x = vec3(1.0, 0.0, 0.0) + lattice.slope[0];
    let y = vec3(0.0, 1.0, 0.0) + lattice.slope[1];
    let z = vec3(0.0, 0.0, 1.0) + lattice.slope[2];
    let turn = mat3x3(cross(y, z), cross(z, x), cross(x, y));
    let normal = normalize(turn * vertex.normal + 0.01 * vertex.normal);

    // A ridge's height goes with the root of the length that it takes up. Pressing a panel flat makes none.
    let squeeze = saturate(0.98 - vec3(length(x), length(y), length(z))) * (1.0 - vertex.swell * vertex.swell);
    let distortion = length(vec3(length(lattice.slope[0]), length(lattice.slope[1]), length(lattice.slope[2])));
    let strain = vec4(min(1.5 * squeeze / sqrt(squeeze + 0.04), vec3(1.0)), smoothstep(0.02, 0.3, distortion));
    let folded = vertex.swell * fold_height(vertex.position, strain);
    return Moved(vertex.position + lattice.value.xyz + folded, normal, strain, lattice.value.w);
}

fn battered(vertex: Vertex) -> Moved {
    let strain = vec4(0.22, 0.0, 0.22, 0.8);
    return Moved(vertex.position + vertex.swell * fold_height(vertex.position, strain), vertex.normal, strain, 0.15);
}

// Pulls a tyre in where the ground presses it, and lets its walls bulge.
fn moulded(vertex: Vertex, row: i32) -> Moved {
    let outward = vec3(0.0, normalize(vertex.position.yz));
    let spoke = (i32(round(atan2(outward.z, outward.y) / radians(360.0) * f32(SPOKES))) + SPOKES) % SPOKES;
    let shoulders = textureLoad(tyres, vec2(spoke, row), 0).xy * 0.255;
    let pressed_m = mix(shoulders.x, shoulders.y, saturate(0.5 + 0.625 * vertex.chart.y));
    let height = vertex.chart.z;
    let bulge = vec3(vertex.chart.y * min(pressed_m, 0.04) * 4.0 * height * (1.0 - height), 0.0, 0.0);
    return Moved(vertex.position - outward * pressed_m * height + bulge, vertex.normal, vec4(0.0), 0.0);
}

// The tags' layouts are those of `car/material.rs`.
fn moved(vertex: Vertex, tag: u32) -> Moved {
    let row = i32(tag & 0xffu) - 1;
#ifdef WHEEL
    if row >= 0 && vertex.coat.w == TYRE_PATTERN {
        return moulded(vertex, row);
    }
#else
    if row >= 0 {
        return dented(vertex, row);
    }
#endif
#ifdef BODY
    if (tag & DEBRIS_FLAG) != 0u {
        return battered(vertex);
    }
#endif
    return Moved(vertex.position, vertex.normal, vec4(0.0), 0.0);
}
