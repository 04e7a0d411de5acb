// How damage marks paint: scratches first, then primer, then bare metal.
#define_import_path crumple::paint

#import crumple::{
    fatigue::scuffed,
    light::{Surface, inside},
    model::Spot,
    noise::{facets, scatter},
}

const PRIMER = vec3(0.1, 0.095, 0.095);
const BARE_METAL = vec3(0.72, 0.74, 0.77);
// How deep harm must go to reach each.
const PRIMER_DEPTH = 0.42;
const METAL_DEPTH = 0.53;
// However crushed, a car keeps enough of its colour to be told from the others.
const MOST_FROM_BENDING = 0.44;
const SCRATCH_PITCH_M = 0.035;
const SCRATCH_WIDTH_M = 0.004;

// A point of a panel, as metres along the way that it is scraped and across it.
fn grain_of(spot: Spot) -> vec2<f32> {
    let facing = abs(spot.rest_normal);
    if facing.z > max(facing.x, facing.y) {
        return spot.rest.xy;
    }
    return select(spot.rest.zx, spot.rest.zy, facing.x > facing.y);
}

// Nearly straight lines, in lanes. More harm fills more of the lanes.
fn scratches(grain: vec2<f32>, harm: f32, pixel_m: f32) -> f32 {
    let across = grain.y / SCRATCH_PITCH_M;
    let lane = floor(across);
    let along = 1.6 * grain.x + 7.0 * scatter(vec3(lane, 0.0, 0.0));
    let luck = scatter(vec3(lane, floor(along), 1.0));
    let width_m = SCRATCH_WIDTH_M * sin(radians(180.0) * fract(along));
    let offset_m = abs(fract(across) - 0.5 - 0.2 * sin(5.0 * along)) * SCRATCH_PITCH_M;
    let ink = inside(offset_m - 0.5 * max(width_m, pixel_m), pixel_m) * min(1.5 * width_m / pixel_m, 1.0);
    return ink * smoothstep(luck, luck + 0.15, min(3.5 * harm, 0.8));
}

// Scraping takes paint off in streaks, and the crests of folds shed it in chips.
fn painted(colour: vec3<f32>, spot: Spot, normal: vec3<f32>) -> Surface {
    var surface = Surface(colour, normal, 1.0 - 0.25 * spot.battered, 0.0, 1.0, vec3(0.0));
    let bent = 0.17 * spot.battered + 0.54 * spot.crest + 4.0 * max(spot.height - 0.02, 0.0);
    var harm = spot.wear + min(bent, MOST_FROM_BENDING);
    if spot.fatigue.x > 0.0 {
        harm = max(harm, MOST_FROM_BENDING * scuffed(spot.rest, spot.fatigue));
    }
    if harm > 0.01 {
        let grain = grain_of(spot);
        let streaks = facets(vec3(grain * vec2(1.7, 17.0), 0.0));
        let chips = facets(spot.rest * 7.0);
        let depth = harm + min(4.0 * harm, 1.0) * ((0.12 + 0.5 * min(spot.wear, 0.5)) * streaks + 0.22 * chips);
        let edge = 0.01 + 3.0 * spot.pixel_m;
        let primer = inside(PRIMER_DEPTH - depth, edge);
        let metal = max(inside(METAL_DEPTH - depth, edge), 0.85 * scratches(grain, harm, spot.pixel_m));
        surface.colour = mix(mix(colour, PRIMER, primer), BARE_METAL * (1.0 + 0.25 * streaks), metal);
        surface.gloss = mix(mix(surface.gloss, 0.25, primer), 0.6, metal);
        surface.metal = 0.35 * metal;
    }
    return surface;
}
