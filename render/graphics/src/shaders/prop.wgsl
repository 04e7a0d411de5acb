// Props, hazards and debris. The result's colour is premultiplied.
#import bevy_pbr::{
    mesh_functions::{get_tag, get_world_from_local},
    mesh_view_bindings::view,
    view_transformations::position_world_to_clip,
}
#import crumple::{
    light::{inside, matt, shade, stripes, sunlit, through_haze},
    noise::{facets, scatter},
    vertex::Vertex,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain_sampler: sampler;

// The order is that of `Pattern` in `props/material.rs`.
const PAINT = 0u;
const WOOD = 1u;
const STRAW = 2u;
const BARK = 3u;
const STONE = 4u;
const STEEL = 5u;
const HAZARD = 6u;
const RUBBER = 7u;
const GLOSS = 8u;
const GLOW = 9u;
const LEAVES = 10u;
const PANE = 11u;
const SHARD = 12u;
const SCORCH = 13u;

const RUST = vec3(0.16, 0.075, 0.04);
const SPLINTER_M = 0.11;
const FROST = vec3(0.8, 0.92, 0.95);

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) chart: vec3<f32>,
    // Where it is on the prop, shifted so that like props differ, and the way that it faces there.
    @location(3) spot: vec3<f32>,
    @location(4) facing: vec3<f32>,
    @location(5) @interpolate(flat) coat: vec4<f32>,
    // Its variety and its damage, both from 0 to 1.
    @location(6) @interpolate(flat) state: vec2<f32>,
    @location(7) @interpolate(flat) scale: f32,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let state = unpack4x8unorm(get_tag(in.instance)).xy;
    let world_from_local = get_world_from_local(in.instance);
    let position = (world_from_local * vec4(in.position, 1.0)).xyz;
    let normal = (world_from_local * vec4(in.normal, 0.0)).xyz;
    let spot = in.position + state.x * vec3(37.0, 11.0, 23.0);
    return Fragment(position_world_to_clip(position), position, normal, in.chart, spot, in.normal, in.coat, state, length(world_from_local[0].xyz));
}

// A point, as seen along the axis that its surface faces most.
fn flattened(spot: vec3<f32>, facing: vec3<f32>) -> vec2<f32> {
    let share = abs(facing);
    return select(select(spot.xy, spot.zy, share.x > share.z), spot.xz, share.y > max(share.x, share.z));
}

// Angular lines, which spread and widen with damage.
fn cracks(spot: vec3<f32>, damage: f32, per_pixel: f32) -> f32 {
    let reach = saturate(3.0 * (facets(spot * 0.9 + 5.0) + damage - 0.35));
    let width_m = (0.006 + 0.01 * damage) * reach;
    return inside(abs(facets(spot * 1.7)) / 2.5 - width_m, per_pixel) * saturate(3.0 * width_m / per_pixel);
}

// Glass shows by its bright edges, by slanting glints that slide as the eye moves, and by mirroring at a slant.
fn glass(in: Fragment, normal: vec3<f32>, per_pixel: f32, sun: f32) -> vec4<f32> {
    let to_eye = normalize(view.world_position - in.position);
    let edge = inside(in.chart.z - 0.007, per_pixel) * saturate(0.025 / per_pixel);
    let slant = 0.55 * (in.chart.x + 0.7 * in.chart.y) + in.state.x + 0.8 * dot(to_eye, vec3(0.8, 0.3, 0.5));
    let glint = stripes(slant, per_pixel) * stripes(slant * 3.0 + 0.1, 3.0 * per_pixel);
    let grazing = pow(1.0 - abs(dot(normal, to_eye)), 3.0);
    var surface = matt(mix(in.coat.rgb, FROST, max(edge, 0.6 * glint)), normal);
    surface.gloss = 1.0;
    surface.glow = 0.25 * surface.colour;
    let cover = saturate(0.24 + 0.14 * glint + 0.3 * grazing + 0.66 * edge);
    return vec4(through_haze(shade(surface, in.position, sun), in.position), 1.0) * cover;
}

// A shard is drawn larger as it flies, and falls apart into triangular splinters that do not grow with it.
fn shard(in: Fragment, normal: vec3<f32>, per_pixel: f32, sun: f32) -> vec4<f32> {
    let warped = in.chart.xy / SPLINTER_M + 0.5 * sin(in.chart.yx * vec2(19.0, 23.0)) + 91.0 * in.state.x;
    let within = fract(warped);
    let cell = vec3(floor(warped), step(within.x, within.y));
    let luck = scatter(cell);
    let to_edge = min(abs(within.x - within.y), min(min(within.x, within.y), 1.0 - max(within.x, within.y)));
    let gap = (1.0 - 1.0 / in.scale) * (0.25 + 0.9 * luck * luck);
    let present = inside((gap - to_edge) * SPLINTER_M, per_pixel);
    // Each splinter lies its own way, so they flash one by one as the eye moves.
    let to_eye = normalize(view.world_position - in.position);
    let glint = smoothstep(0.6, 0.95, sin(50.0 * luck + 7.0 * dot(to_eye, normal + vec3(0.5, 0.0, 0.3))));
    var surface = matt(mix(in.coat.rgb, FROST, 0.25 + 0.75 * glint), normal);
    surface.gloss = 1.0;
    surface.glow = (0.15 + 0.5 * glint) * surface.colour;
    return vec4(through_haze(shade(surface, in.position, sun), in.position), 1.0) * present * (0.4 + 0.55 * glint);
}

// Soot, with streaks that run out from the middle.
fn scorch(in: Fragment, blotch: vec4<f32>) -> vec4<f32> {
    let out = length(in.chart.xy);
    let streak = facets(vec3(in.chart.xy / max(out, 1e-3) * 3.5, 90.0 * in.state.x));
    let cover = 1.0 - smoothstep(0.15, 0.72 + 0.25 * streak, out + 0.3 * (blotch.r - 0.5) + 0.2 * (blotch.b - 0.5));
    return vec4(through_haze(in.coat.rgb, in.position), 1.0) * 0.9 * cover * (1.0 - smoothstep(0.85, 1.0, out));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let pattern = u32(in.coat.w);
    let damage = in.state.y;
    let per_pixel = 0.7 * length(fwidth(in.spot));
    let blotch = textureSample(grain, grain_sampler, flattened(in.spot, in.facing) / 2.6);
    let fibre = textureSample(grain, grain_sampler, vec2(0.035 * in.chart.x + in.state.x, 0.9 * (in.chart.y + in.chart.z)));
    var surface = matt(in.coat.rgb, normalize(in.normal));
    let sun = sunlit(in.position, surface.normal, in.pixel.xy);
    var weathering = 0.3;
    switch pattern {
        case PAINT, HAZARD: {
            let slant = 1.7 * (in.chart.x + in.chart.y + in.chart.z);
            let paint = mix(in.coat.rgb, vec3(0.022), f32(pattern == HAZARD) * stripes(slant, 2.4 * per_pixel));
            let chipped = smoothstep(0.0, 0.025, blotch.r + 0.25 * blotch.b - 0.87 + 0.2 * damage);
            surface.colour = mix(paint, RUST, 0.8 * chipped);
            surface.gloss = 0.5 * (1.0 - chipped);
            weathering = 0.2;
        }
        case WOOD: { surface.colour *= 0.62 + 0.55 * fibre.r + 0.2 * fibre.b; }
        case STRAW: {
            let stalks = facets(in.spot * vec3(3.0, 30.0, 30.0) + 4.0 * blotch.r) * saturate(0.03 / per_pixel);
            surface.colour *= mix(vec3(0.6, 0.45, 0.28), vec3(1.1, 1.12, 1.3), saturate(0.15 + 0.75 * stalks + blotch.r));
            surface.glow = 0.08 * surface.colour;
        }
        case BARK: { surface.colour *= 0.6 + 0.6 * smoothstep(0.42, 0.55, fibre.r); }
        case STONE: {
            surface.colour *= 1.0 - 0.25 * blotch.g;
            weathering = 0.55;
        }
        case STEEL: {
            surface.metal = 0.55;
            surface.gloss = 0.3 + 0.5 * blotch.r;
        }
        case RUBBER: { surface.gloss = 0.25; }
        case GLOSS: {
            surface.gloss = 0.95;
            weathering = 0.08;
        }
        case GLOW: { surface.glow = 0.8 * in.coat.rgb; }
        case LEAVES: {
            surface.colour *= mix(vec3(0.9, 0.92, 0.9), vec3(1.22, 1.08, 0.85), in.state.x);
            surface.openness = in.chart.z;
            // Light comes through leaves, so their shaded side stays green.
            surface.glow = 0.16 * in.chart.z * surface.colour;
        }
        case PANE: { return glass(in, surface.normal, per_pixel, sun); }
        case SHARD: { return shard(in, surface.normal, per_pixel, sun); }
        case SCORCH: { return scorch(in, blotch); }
        default: {}
    }
    if damage > 0.0 && (pattern == STONE || pattern == GLOSS) {
        surface.colour *= 1.0 - 0.8 * cracks(in.spot, damage, per_pixel);
    }
    surface.colour *= 1.0 + weathering * (blotch.r + 0.5 * blotch.b - 0.75) - 0.5 * damage * smoothstep(0.5, 0.75, blotch.r);
    return vec4(through_haze(shade(surface, in.position, sun), in.position), 1.0);
}
