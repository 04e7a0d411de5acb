// What builders and the years do to hard ground. Each function gives what to multiply its colour by.
#define_import_path crumple::roadwork

#import crumple::{
    light::{inside, on_line},
    noise::{facets, scatter},
}

const BAY_M = 5.0;
const WEEDS = vec3(0.3, 0.62, 0.14);
const PATCH_PITCH_M = 11.0;

// Angular cracks, which taper away as `reach` falls to zero.
fn cracks(at: vec2<f32>, seed: f32, reach: f32, per_pixel: f32) -> f32 {
    let off_m = 1.6 * abs(facets(vec3(0.3 * at, seed)) + 0.12 * facets(vec3(1.7 * at, seed)));
    return on_line(off_m, 0.07 * saturate(reach), per_pixel);
}

// Concrete cast in bays, no two of one shade. Some have cracked, oil has dripped, and weeds grow in the joints.
fn paved(at: vec2<f32>, broad: vec4<f32>, middle: vec4<f32>, fine: vec4<f32>, per_pixel: f32) -> vec3<f32> {
    let bay = floor(at / BAY_M);
    let own = vec2(scatter(vec3(bay, 3.0)), scatter(vec3(bay, 4.0)));
    let to_sides_m = (0.5 - abs(fract(at / BAY_M) - 0.5)) * BAY_M;
    let to_side_m = min(to_sides_m.x, to_sides_m.y);
    var shade = vec3(0.8 + 0.32 * own.x) * mix(vec3(1.0), vec3(0.66, 0.7, 0.78), step(0.88, own.y));
    shade *= 0.86 + 0.14 * smoothstep(0.0, 0.7, to_side_m);
    shade *= 1.0 - 0.6 * cracks(at, 40.0 * own.x, 1.0 - 3.0 * own.y, per_pixel);
    shade *= 1.0 - 0.45 * smoothstep(0.66, 0.72, middle.r + 0.15 * (fine.r - 0.5));
    shade *= 1.0 - 0.7 * on_line(to_side_m, 0.1, per_pixel);
    let weeds_m = 2.2 * (0.5 * broad.r + 0.5 * middle.r + 0.35 * fine.b - 0.7);
    return mix(shade, WEEDS, on_line(to_side_m, max(weeds_m, 0.0), per_pixel));
}

// Asphalt with patches of newer and older stuff, each sealed round with tar, as its cracks are.
fn mended(at: vec2<f32>, broad: vec4<f32>, per_pixel: f32) -> vec3<f32> {
    let plot = floor(at / PATCH_PITCH_M);
    let own = vec3(scatter(vec3(plot, 5.0)), scatter(vec3(plot, 6.0)), scatter(vec3(plot, 7.0)));
    let from_middle_m = (fract(at / PATCH_PITCH_M) - 0.5) * PATCH_PITCH_M + 4.0 * (own.yx - 0.5);
    let beyond = abs(from_middle_m) - (0.7 + 2.6 * own.xy * own.xy);
    let out_m = max(beyond.x, beyond.y) + 100.0 * step(0.4, own.z);
    let is_patch = inside(out_m, per_pixel);
    let tar = max(on_line(abs(out_m), 0.08, per_pixel), cracks(at, 1.0, 12.0 * (broad.r - 0.53), per_pixel) * (1.0 - is_patch));
    return vec3(mix(1.0, select(0.74, 1.2, own.z < 0.13), is_patch) * (1.0 - 0.5 * tar));
}
