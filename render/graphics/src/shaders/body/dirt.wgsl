// Dust, mud, snow and wet. Each starts where the wheels throw it, and climbs as it gathers.
#define_import_path crumple::dirt

#import crumple::{
    light::{Surface, inside},
    model::{Spot, TYRE, model},
    noise::facets,
}

const SKY_BLUE = vec3(0.45, 0.62, 0.92);

// How much of what the wheels throw lands on a point, from 0 to about 1.
fn exposure(spot: Spot) -> f32 {
#ifdef WHEEL
    return select(0.62, mix(0.6, 0.9, spot.chart.z), spot.pattern == TYRE);
#else
    let low = saturate(1.12 - spot.rest.y / model.dirt_height_m);
    // A fan rises behind each wheel.
    let behind = (spot.rest.z - model.axles_m) / model.wheel_radius_m - 1.2;
    let fans = exp(-behind * behind * select(vec2(0.3), vec2(0.12), behind > vec2(0.0)));
    let flank = abs(spot.rest_normal.x) * max(fans.x, fans.y);
    let ends = max(spot.rest_normal.z, -0.6 * spot.rest_normal.z);
    return low * (0.75 + 0.55 * max(flank, ends)) + 0.12 * max(flank, ends) * saturate(2.0 - spot.rest.y / model.dirt_height_m);
#endif
}

// How much of each kind covers a point, and how far that raises it.
struct Soil {
    dust: f32,
    mud: f32,
    snow: f32,
    wet: f32,
    beads: f32,
    // From -1 to 1: where it is paler.
    mottle: f32,
    height_m: f32,
}

// How deep something that sticks lies: a crust with a ragged edge and holes, and splashes beyond it.
fn caked(amount: f32, exposed: f32, ragged: f32, specks: f32) -> f32 {
    let reach = sqrt(amount) * (exposed + 0.25);
    return 0.72 * reach - 0.56 + (0.22 * ragged + 0.5 * specks * abs(specks) + 0.16 * specks) * min(2.2 * reach, 1.0);
}

fn soil_on(spot: Spot) -> Soil {
    if spot.sheltered || !spot.outside || all(spot.dirt == vec4(0.0)) {
        return Soil();
    }
    let exposed = exposure(spot);
    // Splashes lie along the way that they flew: back, and a little up.
    let flown = vec3(spot.rest.x, spot.rest.y - 0.2 * spot.rest.z, 0.55 * spot.rest.z) / model.splash_m;
    let ragged = facets(0.3 * flown);
    let specks = facets(1.25 * flown + 11.0);
    let softness = 0.02 + 0.5 * spot.pixel_m / model.splash_m;

    // The wind combs dust into streaks, and leaves it lying in drifts on whatever is level.
    let up = saturate(spot.rest_normal.y);
    let combed = facets(flown * vec3(0.9, 1.3, 0.12) + 5.0);
    let drifts = up * smoothstep(-0.15, 0.55, ragged + 0.5 * combed);
    let dust = spot.dirt.x * saturate(exposed * exposed * (0.85 + 0.6 * combed + 0.3 * ragged) + 0.3 * drifts);
    let mud = caked(spot.dirt.y, exposed, ragged, specks);
    let snow = caked(spot.dirt.z, 0.88 * exposed + 0.3 * up, -ragged, -0.7 * specks);
    var wet = 0.0;
    var beads = 0.0;
    if spot.dirt.w > 0.0 {
        let runs = facets(spot.rest * vec3(1.8, 0.2, 1.8) / model.splash_m);
        wet = spot.dirt.w * mix(0.35, 1.0, inside(0.7 - spot.dirt.w * (0.7 * exposed + 0.35) - 0.6 * runs, softness + 0.05));
        // Drops are round on a roof, and run down a side.
        let drops = facets(spot.rest * vec3(2.4, mix(0.55, 2.4, up), 2.4) / model.splash_m + 17.0);
        beads = wet * smoothstep(0.3, 0.45 + softness, drops);
    }
    // Lumps finer than a pixel would only sparkle.
    let relief = saturate(1.3 - 5.0 * spot.pixel_m / model.splash_m);
    let height_m = relief * model.splash_m * (0.2 * sqrt(max(max(mud, snow), 0.0) + 0.01) - 0.02 + 0.03 * beads);
    return Soil(dust, saturate(mud / softness + 0.5) * f32(spot.dirt.y > 0.0), saturate(snow / softness + 0.5) * f32(spot.dirt.z > 0.0), wet, beads, 0.6 * ragged - 0.4 * specks, height_m);
}

fn soiled(clean: Surface, soil: Soil) -> Surface {
    var surface = clean;
    let mud = mix(model.mud, model.dust, 0.2 * saturate(0.3 + soil.mottle) * (1.0 - 0.6 * soil.wet));
    surface.colour = mix(mix(surface.colour, model.dust, soil.dust), mud, soil.mud) * (1.0 - 0.55 * soil.wet * (1.0 - 0.5 * soil.mud));
    // A drop shows the sky upside down, and snow's hollows are lit by the sky alone.
    surface.colour = mix(surface.colour, SKY_BLUE, 0.4 * soil.beads);
    let snow = model.snow * mix(SKY_BLUE, vec3(0.82, 0.92, 1.08), smoothstep(-0.55, 0.15, soil.mottle));
    surface.colour = mix(surface.colour, snow, soil.snow);
    let covered = max(min(1.5 * soil.dust, 1.0), max(soil.mud, soil.snow));
    surface.gloss = mix(surface.gloss * (1.0 - 0.9 * covered), 1.0 - 0.35 * soil.mud, soil.wet * (1.0 - soil.snow));
    surface.metal = max(surface.metal * (1.0 - covered), 0.2 * soil.wet);
    surface.glow = surface.glow * (1.0 - 0.6 * max(soil.mud, soil.snow)) + 0.1 * soil.snow * snow;
    return surface;
}
