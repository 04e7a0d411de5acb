// A tyre's tread and walls. It is charted by turn, across its width, and from rim to tread.
#define_import_path crumple::tyre

#import crumple::{
    light::{Surface, inside},
    model::{Spot, TYRE},
}

const GROOVE_M = 0.007;

// The tread's blocks and grooves.
fn tread_height(pattern: u32, chart: vec3<f32>, per_pixel: vec3<f32>) -> f32 {
    let across = abs(chart.y);
    let lug = abs(fract(chart.x * 26.0 + 0.7 * across) - 0.5);
    let blocks = smoothstep(0.08, 0.2, lug) * smoothstep(0.03, 0.1, abs(across - 0.3));
    let shown = smoothstep(0.74, 0.82, chart.z) * saturate(1.6 - 70.0 * per_pixel.x) * f32(pattern == TYRE);
    return GROOVE_M * (blocks - 1.0) * shown;
}

// Two arcs of pale lettering on the outer wall let the eye see a wheel turn, or lock.
fn rubber(spot: Spot, normal: vec3<f32>) -> Surface {
    let band = inside(abs(spot.chart.z - 0.42) - 0.11, spot.per_pixel.z) * f32(spot.chart.y > 0.0);
    let arc = inside(abs(fract(2.0 * spot.chart.x) - 0.5) - 0.175, 2.0 * spot.per_pixel.x);
    let letter = inside(abs(fract(spot.chart.x * 40.0) - 0.5) - 0.36, 40.0 * spot.per_pixel.x);
    let scuffed = spot.colour * mix(1.0, 1.5, smoothstep(0.85, 1.0, spot.chart.z)) * (1.0 + 0.85 * spot.height / GROOVE_M);
    return Surface(mix(scuffed, vec3(0.5, 0.48, 0.42), band * arc * letter), normal, 0.35, 0.0, 1.0, vec3(0.0));
}
