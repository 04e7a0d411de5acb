// A pane: whole, cracked round its hit, or gone but for teeth in the frame.
#define_import_path crumple::glass

#import crumple::{
    light::{Surface, inside, shade, through_haze},
    model::{Spot, model},
    noise::{facets, scatter},
}

const CRACKED = 1u;
const BROKEN = 2u;
const HIT_STEP_M = 0.025;

fn jitter(ray: f32, ring: f32, seed: f32) -> f32 {
    return 2.0 * scatter(vec3((ray + 2.0 * model.radial_cracks) % model.radial_cracks, ring, seed)) - 1.0;
}

fn ray_direction(ray: f32, seed: f32) -> vec2<f32> {
    let angle = (ray + model.angle_jitter * jitter(ray, 0.0, seed)) / model.radial_cracks * radians(360.0);
    return vec2(cos(angle), sin(angle));
}

// Where a ring meets a radial crack. Rings lie further apart away from the hit.
fn crossing(ray: f32, ring: f32, seed: f32) -> vec2<f32> {
    let out = (ring + model.vertex_jitter * jitter(ray, ring, seed)) / model.rings;
    return ray_direction(ray, seed) * model.shattered_radius_m * pow(out, 1.5);
}

fn segment_distance(point: vec2<f32>, start: vec2<f32>, end: vec2<f32>) -> f32 {
    let along = end - start;
    return distance(point, start + along * saturate(dot(point - start, along) / dot(along, along)));
}

// From a point, measured from the hit, to the nearest crack. The seed turns, stretches and kinks the whole web,
// stops some radial cracks short, and leaves out more of each ring than of the one inside it.
fn crack_distance(from_hit: vec2<f32>, seed: f32) -> f32 {
    let turn = vec2(cos(seed), sin(seed));
    let stretch = 1.0 + 0.3 * vec2(jitter(0.0, 8.0, seed), jitter(0.0, 9.0, seed));
    let kink = vec2(facets(vec3(9.0 * from_hit, seed)), facets(vec3(9.0 * from_hit, seed + 7.5)));
    let point = stretch * (mat2x2(turn, vec2(-turn.y, turn.x)) * from_hit) + kink * min(0.1 * length(from_hit), 0.018);
    let nearest_ray = round(atan2(point.y, point.x) / radians(360.0) * model.radial_cracks);
    var nearest = 1e3;
    for (var ray = nearest_ray - 1.0; ray <= nearest_ray; ray += 1.0) {
        let reach_m = model.shattered_radius_m * (1.1 + 6.0 * max(jitter(ray, 7.0, seed) + 0.3, 0.0));
        nearest = min(nearest, segment_distance(point, vec2(0.0), reach_m * ray_direction(ray, seed)));
        for (var ring = 1.0; ring <= model.rings; ring += 1.0) {
            if jitter(ray, ring + 10.0, seed) > 1.1 * ring / model.rings - 1.2 {
                nearest = min(nearest, segment_distance(point, crossing(ray, ring, seed), crossing(ray + 1.0, ring, seed)));
            }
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

// Dirt gathers toward the frame, and never hides the road from the driver.
fn film(spot: Spot) -> vec4<f32> {
    let amount = dot(spot.dirt.xyz, vec3(1.0));
    if amount <= 0.0 {
        return vec4(0.0);
    }
    let edge = 1.0 - smoothstep(0.0, 0.11, spot.chart.z + 0.04 * facets(spot.rest * 6.0));
    let colour = (model.dust * spot.dirt.x + model.mud * spot.dirt.y + model.snow * spot.dirt.z) / amount;
    return vec4(colour, min(amount, 1.0) * (0.4 * edge + select(0.02, 0.05, spot.outside)));
}

// A pane is charted in its plane, then by distance from the frame. The result's colour is premultiplied.
fn glazed(spot: Spot, position: vec3<f32>, normal: vec3<f32>, sun: f32) -> vec4<f32> {
    let phase = (spot.tag >> 8u) & 3u;
    let seed = f32(spot.tag >> 24u);
    let per_pixel = spot.per_pixel.x + spot.per_pixel.y;
    var marks = film(spot);
    var frost = 0.0;
    var present = 1.0;
    if phase == CRACKED {
        let hit = (vec2(f32((spot.tag >> 10u) & 127u), f32((spot.tag >> 17u) & 127u)) - 64.0) * HIT_STEP_M;
        let point = spot.chart.xy - hit;
        // From the driver's seat a crack that would read across the arena is a bar across the road.
        let width_m = model.crack_width_m * select(0.25, 0.5, spot.outside);
        let crack = inside(crack_distance(point, seed) - width_m, 0.7 * per_pixel);
        frost = saturate(0.8 * crack + 0.04 + 0.7 * exp(-length(point) / model.frost_m));
    } else if phase == BROKEN {
        frost = 0.4;
        present = inside(spot.chart.z - tooth_length(spot.chart.xy, seed), per_pixel);
    }
    marks = vec4(mix(marks.rgb * marks.a, model.crack_colour, frost), mix(marks.a, 1.0, frost));
    // Light comes through marks, so from inside they are as bright as from outside.
    let lit_side = select(-normal, normal, spot.outside);
    var light = shade(Surface(marks.rgb, lit_side, 0.0, 0.0, 1.0, vec3(0.0)), position, select(0.6, sun, spot.outside));
    if spot.outside {
        light += shade(Surface(vec3(0.025, 0.045, 0.06), normal, 1.0, 1.0, 1.0, vec3(0.0)), position, sun) * (1.0 - marks.a)
            + shade(Surface(vec3(0.0), normal, 0.95, 0.0, 1.0, vec3(0.0)), position, 0.3 * sun) * (1.0 - marks.a);
    }
    return vec4(through_haze(light, position), mix(select(0.08, 0.6, spot.outside), 1.0, marks.a)) * present;
}
