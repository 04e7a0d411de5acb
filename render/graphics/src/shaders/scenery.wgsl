// Everything in an arena but the ground: walls, props and the decor.
#import bevy_pbr::{mesh_functions::get_world_from_local, view_transformations::position_world_to_clip}
#import crumple::{
    light::{inside, matt, shade, stripes, sunlit, through_haze},
    vertex::Vertex,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain_sampler: sampler;

// The order is that of `Pattern` in `arena/materials.rs`.
const CONCRETE = 1u;
const BARRIER = 2u;
const HAZARD = 3u;
const WOOD = 4u;
const PLATE = 5u;
const CHEQUER = 6u;
const AWNING = 7u;
const GLOW = 8u;

const WHITE = vec3(0.8, 0.78, 0.73);
const BLACK = vec3(0.02);
const CEMENT = vec3(0.44, 0.42, 0.39);

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Metres across and up a face, and below the top of the solid.
    @location(2) chart: vec3<f32>,
    // Where it reads the grain: its chart, shifted so that like solids differ.
    @location(3) weave: vec2<f32>,
    @location(4) @interpolate(flat) coat: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let world_from_local = get_world_from_local(in.instance);
    let position = (world_from_local * vec4(in.position, 1.0)).xyz;
    let normal = (world_from_local * vec4(in.normal, 0.0)).xyz;
    let weave = in.chart.xy + dot(in.position, vec3(0.11, 0.0, 0.07));
    return Fragment(position_world_to_clip(position), position, normal, in.chart, weave, in.coat);
}

// Cast panels with a band of painted chevrons along the top, and the scuffs of earlier races below it.
fn barrier(chart: vec3<f32>, per_pixel: f32, paint: vec3<f32>, blotch: vec4<f32>, smear: f32) -> vec3<f32> {
    let chevrons = mix(WHITE, paint, stripes((chart.x + abs(chart.z - 0.5)) / 1.4, per_pixel / 1.4));
    let band = inside(abs(chart.z - 0.5) - 0.38, per_pixel) * smoothstep(0.2, 0.3, blotch.r + 0.2 * blotch.b - 0.1);
    let joint = inside(abs(fract(chart.x / 2.8) - 0.5) * 2.8 - 0.015, per_pixel) * saturate(0.03 / per_pixel);
    let scuff = smoothstep(0.52, 0.7, smear) * smoothstep(0.9, 1.6, chart.z);
    return mix(CEMENT, chevrons, band) * (1.0 - 0.6 * joint) * (1.0 - 0.55 * scuff);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let per_pixel = length(fwidth(in.chart.xy));
    let blotch = textureSample(grain, grain_sampler, in.weave / 3.5);
    let smear = textureSample(grain, grain_sampler, in.weave * vec2(0.05, 0.7)).r;
    var surface = matt(in.coat.rgb, normalize(in.normal));
    var weathering = 0.45;
    switch u32(in.coat.w) {
        case CONCRETE: { surface.colour *= 1.0 - 0.35 * blotch.g; }
        case BARRIER: { surface.colour = barrier(in.chart, per_pixel, in.coat.rgb, blotch, smear); }
        case HAZARD: { surface.colour = mix(in.coat.rgb, BLACK, stripes((in.chart.x + in.chart.y) * 2.5, per_pixel * 2.5)); }
        case WOOD: {
            let gap = inside(abs(fract(in.chart.y / 0.17) - 0.5) * 0.17 - 0.004, per_pixel) * saturate(0.012 / per_pixel);
            surface.colour *= (0.5 + smear) * (1.0 - 0.7 * gap);
        }
        case PLATE: {
            let arrows = stripes((in.chart.y + abs(in.chart.x)) / 2.0, per_pixel / 2.0) * inside(abs(in.chart.x) - 0.9, per_pixel);
            surface.colour = mix(in.coat.rgb * (0.9 + 0.2 * stripes(in.chart.y * 5.0, per_pixel * 5.0)), vec3(0.85, 0.55, 0.03), arrows);
            surface.gloss = 0.3;
        }
        case CHEQUER: {
            let squares = abs(stripes(in.chart.x * 1.25, per_pixel * 1.25) - stripes(in.chart.y * 1.25, per_pixel * 1.25));
            surface.colour = mix(WHITE, in.coat.rgb, squares);
        }
        case AWNING: { surface.colour = mix(WHITE, in.coat.rgb, stripes(in.chart.x / 2.0, per_pixel / 2.0)); }
        case GLOW: { surface.glow = in.coat.rgb; }
        default: { weathering = 0.25; }
    }
    surface.colour *= 1.0 + weathering * (blotch.r + 0.5 * blotch.b - 0.75);
    let sun = sunlit(in.position, surface.normal, in.pixel.xy);
    return vec4(through_haze(shade(surface, in.position, sun), in.position), 1.0);
}
