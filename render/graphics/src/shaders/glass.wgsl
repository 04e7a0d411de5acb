// A pane: whole, cracked round its hit, or gone but for teeth in the frame.
#define_import_path crumple::glass

#import crumple::{
    light::{Surface, inside, shade, through_haze},
    noise::scatter,
}

const CRACKED = 1u;
const BROKEN = 2u;
const HIT_STEP_M = 0.025;
const RADIAL_CRACKS = 9.0;
const RINGS = 3;
const SHATTERED_RADIUS_M = 0.45;
const ANGLE_JITTER = 0.3;
const VERTEX_JITTER = 0.35;
const CRACK_WIDTH_M = 0.004;

fn jitter(ray: f32, ring: f32, seed: f32) -> f32 {
    return 2.0 * scatter(vec3((ray + 2.0 * RADIAL_CRACKS) % RADIAL_CRACKS, ring, seed)) - 1.0;
}

fn ray_direction(ray: f32, seed: f32) -> vec2<f32> {
    let angle = (ray + ANGLE_JITTER * jitter(ray, 0.0, seed)) / RADIAL_CRACKS * radians(360.0);
    return vec2(cos(angle), sin(angle));
}

// Where a ring meets a radial crack. Rings lie further apart away from the hit.
fn crossing(ray: f32, ring: f32, seed: f32) -> vec2<f32> {
    let out = (ring + VERTEX_JITTER * jitter(ray, ring, seed)) / f32(RINGS);
    return ray_direction(ray, seed) * SHATTERED_RADIUS_M * pow(out, 1.5);
}

fn segment_distance(point: vec2<f32>, start: vec2<f32>, end: vec2<f32>) -> f32 {
    let along = end - start;
    return distance(point, start + along * saturate(dot(point - start, along) / dot(along, along)));
}

// From a point, measured from the hit, to the nearest crack.
fn crack_distance(point: vec2<f32>, seed: f32) -> f32 {
    let nearest_ray = round(atan2(point.y, point.x) / radians(360.0) * RADIAL_CRACKS);
    var nearest = 1e3;
    for (var ray = nearest_ray - 1.0; ray <= nearest_ray; ray += 1.0) {
        nearest = min(nearest, segment_distance(point, vec2(0.0), 5.0 * ray_direction(ray, seed)));
        for (var ring = 1.0; ring <= f32(RINGS); ring += 1.0) {
            nearest = min(nearest, segment_distance(point, crossing(ray, ring, seed), crossing(ray + 1.0, ring, seed)));
        }
    }
    return nearest;
}

// How far from the frame the glass that is left reaches.
fn tooth_length(point: vec2<f32>, seed: f32) -> f32 {
    let along = (point.x + 1.7 * point.y) * 7.0;
    let size = scatter(vec3(floor(along), 0.0, seed));
    return 0.008 + 0.17 * size * size * (0.5 - abs(fract(along) - 0.5));
}

// A pane is charted in its plane, then by distance from the frame. The result's colour is premultiplied.
fn glazed(chart: vec3<f32>, per_pixel: f32, tag: u32, position: vec3<f32>, normal: vec3<f32>, sun: f32) -> vec4<f32> {
    let phase = (tag >> 8u) & 3u;
    let seed = f32(tag >> 24u);
    var frost = 0.0;
    var present = 1.0;
    if phase == CRACKED {
        let point = chart.xy - (vec2(f32((tag >> 10u) & 127u), f32((tag >> 17u) & 127u)) - 64.0) * HIT_STEP_M;
        let crack = inside(crack_distance(point, seed) - CRACK_WIDTH_M, 0.7 * per_pixel);
        frost = saturate(0.8 * crack + 0.07 + 0.6 * exp(-length(point) / 0.09));
    } else if phase == BROKEN {
        frost = 0.45;
        present = inside(chart.z - tooth_length(chart.xy, seed), per_pixel);
    }
    let colour = mix(vec3(0.012, 0.03, 0.04), vec3(0.62, 0.74, 0.76), frost);
    let light = shade(Surface(colour, normal, 1.0, 0.0, 1.0, vec3(0.0)), position, sun)
        + shade(Surface(vec3(0.045, 0.07, 0.085), normal, 1.0, 1.0, 1.0, vec3(0.0)), position, sun);
    return vec4(through_haze(light, position), mix(0.6, 1.0, frost)) * present;
}
