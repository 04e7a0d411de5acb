// What many blows do to a whole body: its roof sags and buckles, its frame leans, and its paint is scuffed all over.
// `fatigue` is how near it is to a wreck, from 0 to 1, and a seed.
#define_import_path crumple::fatigue

#import crumple::{model::model, noise::facets}

// How far the roof of a wreck gives: a car's, and more for each metre that a body is taller, up to a limit.
const GIVE_M = 0.045;
const GIVE_PER_M = 0.16;
const MAX_GIVE_M = 0.18;
const CAR_HEIGHT_M = 1.3;

// How far a point has moved. It depends on place alone, so panels, panes and fittings stay together.
fn buckled(rest: vec3<f32>, fatigue: vec2<f32>) -> vec3<f32> {
    let height_m = f32(model.resolution.y - 1) / model.nodes_per_m.y;
    let give_m = min(GIVE_M + GIVE_PER_M * max(height_m - CAR_HEIGHT_M, 0.0), MAX_GIVE_M);
    let up = saturate((rest.y - model.lattice_origin.y) / height_m);
    // A body that gives more has broader panels.
    let point = rest * sqrt(0.11 / give_m) + 3.1 * fatigue.y;
    let lean = 0.6 * sin(2.4 * fatigue.y + 1.0) * up;
    let offset = vec3(0.7 * facets(point + 5.0) + lean, (facets(point) - 0.6) * up, 0.5 * facets(point + 11.0));
    return offset * up * give_m * fatigue.x;
}

// From 0 to 1: the patches that are dinged and scuffed. They spread as fatigue grows.
fn scuffed(rest: vec3<f32>, fatigue: vec2<f32>) -> f32 {
    let patches = facets(rest * vec3(1.3, 1.3, 0.9) + 1.7 * fatigue.y);
    return smoothstep(0.0, 0.55, patches + 1.1 * fatigue.x - 0.65) * min(3.0 * fatigue.x, 1.0);
}
