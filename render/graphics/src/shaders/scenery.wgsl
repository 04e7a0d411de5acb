// Everything in an arena but the ground and the props: walls, markings, plants, buildings and clouds.
#import bevy_pbr::{
    mesh_functions::get_world_from_local,
    mesh_view_bindings::{globals, view},
    view_transformations::position_world_to_clip,
}
#import crumple::{
    light::{expose, inside, joints, matt, shade, sky_colour, stripes, sun_colour, sun_direction, sunlit, through_haze},
    noise::scatter,
    picture::{PICTURED, pictured},
    vertex::Vertex,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain_sampler: sampler;

// The order is that of `Pattern` in `arena/materials.rs`.
const PLAIN = 0u;
const CONCRETE = 1u;
const BARRIER = 2u;
const HAZARD = 3u;
const WOOD = 4u;
const PLATE = 5u;
const CHEQUER = 6u;
const AWNING = 7u;
const GLOW = 8u;
const PAINT = 9u;
const SIDING = 10u;
const TILES = 11u;
const STONE = 12u;
const CORRUGATED = 13u;
const GLASS = 14u;
const FOLIAGE = 15u;
const BLADE = 16u;
const CLOTH = 17u;
const CROWD = 18u;
const ROTOR = 19u;
const CLOUD = 20u;
const SIGN = 21u;

const WHITE = vec3(0.8, 0.78, 0.73);
const BLACK = vec3(0.02);
const CEMENT = vec3(0.56, 0.53, 0.48);

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Metres across and up a face, and below the top of the solid.
    @location(2) chart: vec3<f32>,
    // Where it reads the grain.
    @location(3) weave: vec2<f32>,
    @location(4) @interpolate(flat) coat: vec4<f32>,
}

fn about_z(point: vec3<f32>, angle: f32) -> vec3<f32> {
    return vec3(mat2x2(cos(angle), sin(angle), -sin(angle), cos(angle)) * point.xy, point.z);
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let world_from_local = get_world_from_local(in.instance);
    let origin = world_from_local[3].xyz;
    let time = globals.time + dot(origin, vec3(0.13, 0.0, 0.09));
    var point = in.position;
    var facing = in.normal;
    // Its chart, shifted so that like solids differ.
    var weave = in.chart.xy + dot(in.position, vec3(0.11, 0.0, 0.07));
    switch u32(in.coat.w) % PICTURED {
        // These go by place alone, so that two faces that overlap in one plane agree, and cannot flicker.
        case PLAIN, PAINT, FOLIAGE: { weave = point.xz + point.y * vec2(0.7, -0.7); }
        case BLADE: {
            let far = smoothstep(28.0, 48.0, distance(origin, view.world_position));
            point.x += 0.05 * in.chart.y * sin(2.2 * time + point.z);
            point.y = mix(point.y, -0.05, far);
        }
        // The chart is how far the cloth is from its pole.
        case CLOTH: {
            let phase = 2.6 * point.x - 6.0 * time;
            point.z += 0.3 * in.chart.x * sin(phase);
            facing.x -= 0.8 * in.chart.x * cos(phase) * facing.z;
        }
        // The chart is a spectator's own beat, and how high they jump.
        case CROWD: { point.y += in.chart.y * abs(sin((3.0 + 2.0 * in.chart.x) * time + 40.0 * in.chart.x)); }
        // The swell is the arm from the hub. The chart is whether it turns or hangs upright, and its speed.
        case ROTOR: {
            point += about_z(in.swell, in.chart.z * time) - in.swell;
            facing = about_z(facing, in.chart.x * in.chart.z * time);
        }
        default: {}
    }
    let position = (world_from_local * vec4(point, 1.0)).xyz;
    let normal = (world_from_local * vec4(facing, 0.0)).xyz;
    return Fragment(position_world_to_clip(position), position, normal, in.chart, weave, in.coat);
}

// Cast panels with a band of painted chevrons along the top, and the scuffs of earlier races below it.
fn barrier(chart: vec3<f32>, per_pixel: f32, paint: vec3<f32>, blotch: vec4<f32>, smear: f32) -> vec3<f32> {
    let chevrons = mix(WHITE, paint, stripes((chart.x + abs(chart.z - 0.5)) / 1.4, per_pixel / 1.4));
    let band = inside(abs(chart.z - 0.5) - 0.38, per_pixel) * smoothstep(0.14, 0.22, blotch.r + 0.2 * blotch.b - 0.1);
    let scuff = smoothstep(0.55, 0.72, smear) * smoothstep(0.9, 1.6, chart.z);
    return mix(CEMENT, chevrons, band) * (1.0 - 0.6 * joints(chart.x, 2.8, 0.03, per_pixel)) * (1.0 - 0.5 * scuff);
}

// The brightness of courses of stones or tiles, of about this size, each with a shade of its own.
fn courses(at: vec2<f32>, size: vec2<f32>, joint: f32, per_pixel: f32) -> f32 {
    let row = floor(at.y / size.y);
    let shift = scatter(vec3(row, 3.0, 1.0));
    let pitch = size.x * (0.7 + 0.6 * shift);
    let along = at.x + 9.0 * shift;
    let own = scatter(vec3(floor(along / pitch), row, 2.0)) - 0.5;
    let gap = max(joints(at.y, size.y, joint, per_pixel), joints(along, pitch, joint, per_pixel));
    let near = saturate(1.5 - 2.0 * per_pixel / size.y);
    return (1.0 + near * (0.5 * own + 0.25 * (fract(at.y / size.y) - 0.5))) * (1.0 - 0.6 * gap);
}

// White where the sun is on it, and the colour of the low sky underneath and far away.
fn cloud(position: vec3<f32>, normal: vec3<f32>) -> vec3<f32> {
    let sight = position - view.world_position;
    let sky = sky_colour(normalize(sight));
    let lit = smoothstep(-0.75, 0.55, 0.55 * dot(normal, sun_direction()) + 0.6 * normal.y);
    let colour = mix(0.45 * sky + vec3(0.36, 0.39, 0.46), 0.6 + 0.5 * sun_colour(), lit);
    return expose(mix(sky, colour, exp(-length(sight) / 9000.0)));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let per_pixel = max(length(fwidth(in.chart.xy)), 1e-5);
    let blotch = textureSample(grain, grain_sampler, in.weave / 3.5);
    let smear = textureSample(grain, grain_sampler, in.weave * vec2(0.05, 0.7)).r;
    let pattern = u32(in.coat.w) % PICTURED;
    var surface = matt(pictured(in.coat, in.chart), normalize(in.normal));
    if pattern == CLOUD {
        return vec4(cloud(in.position, surface.normal), 1.0);
    }
    // What moves would fall into its own shadow, which stands still.
    var sun = 1.0;
    if pattern != ROTOR && pattern != CLOTH {
        sun = sunlit(in.position, surface.normal, in.pixel.xy);
    }
    var weathering = 0.4;
    switch pattern {
        case CONCRETE: { surface.colour *= 1.0 - 0.3 * blotch.g; }
        case BARRIER: { surface.colour = barrier(in.chart, per_pixel, in.coat.rgb, blotch, smear); }
        case HAZARD: { surface.colour = mix(in.coat.rgb, BLACK, stripes((in.chart.x + in.chart.y) * 2.5, per_pixel * 2.5)); }
        case WOOD: { surface.colour *= (0.5 + smear) * (1.0 - 0.7 * joints(in.chart.y, 0.17, 0.01, per_pixel)); }
        case PLATE: {
            let arrows = stripes((in.chart.y + abs(in.chart.x)) / 2.0, per_pixel / 2.0) * inside(abs(in.chart.x) - 0.9, per_pixel);
            surface.colour = mix(in.coat.rgb * (0.9 + 0.2 * stripes(in.chart.y * 5.0, per_pixel * 5.0)), vec3(0.85, 0.55, 0.03), arrows);
            surface.gloss = 0.3;
        }
        case CHEQUER: {
            let squares = vec2(stripes(in.chart.x * 1.25, per_pixel * 1.25), stripes(in.chart.y * 1.25, per_pixel * 1.25));
            surface.colour = mix(WHITE, in.coat.rgb, mix(squares.x, 1.0 - squares.x, squares.y));
        }
        case AWNING: {
            surface.colour = mix(WHITE, in.coat.rgb, stripes(in.chart.x / 2.0, per_pixel / 2.0));
            // The sun shines through canvas.
            surface.glow = 0.3 * surface.colour * saturate(-dot(surface.normal, sun_direction()));
            weathering = 0.15;
        }
        case GLOW: { surface.glow = in.coat.rgb; }
        case PAINT: { surface.colour *= 0.85 - 0.45 * smoothstep(0.62, 0.8, blotch.r + 0.4 * blotch.b - 0.2); }
        case SIDING: { surface.colour *= courses(in.chart.yx, vec2(9.0, 0.42), 0.035, per_pixel); }
        case TILES: { surface.colour *= courses(in.chart.xy * vec2(1.0, -1.0), vec2(0.6, 0.5), 0.04, per_pixel); }
        case STONE: {
            let uneven = in.chart.xy + 0.16 * (blotch.r - 0.5);
            surface.colour *= courses(uneven, vec2(0.75, 0.36), 0.045, per_pixel);
        }
        case CORRUGATED: {
            surface.colour *= 0.78 + 0.3 * stripes(in.chart.x * 2.0, per_pixel * 2.0);
            surface.gloss = 0.35;
        }
        case GLASS: { surface.gloss = 1.0; surface.metal = 0.5; weathering = 0.0; }
        case FOLIAGE: {
            let dapple = smoothstep(0.42, 0.58, blotch.r);
            surface.colour *= mix(vec3(0.84, 0.9, 0.95), vec3(1.16, 1.1, 0.9), dapple);
            surface.glow = 0.1 * surface.colour;
        }
        case BLADE: { surface.colour *= 0.72 + 0.55 * in.chart.y; }
        // These keep their colour with the sun behind them.
        case CLOTH, SIGN: { surface.glow = 0.25 * in.coat.rgb; weathering = 0.0; }
        default: { weathering = 0.2; }
    }
    surface.colour *= 1.0 + weathering * (blotch.r + 0.5 * blotch.b - 0.75);
    return vec4(through_haze(shade(surface, in.position, sun), in.position), 1.0);
}
