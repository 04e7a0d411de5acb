// Dust, mud, snow and wet. Each starts where the wheels throw it, and climbs as it gathers.
#define_import_path crumple::dirt

#import crumple::{
    light::{Surface, inside},
    model::{Spot, TYRE, model},
    noise::facets,
}

// How much of what the wheels throw lands on a point, from 0 to about 1.
fn exposure(spot: Spot) -> f32 {
#ifdef WHEEL
    return select(0.55, mix(0.55, 1.0, spot.chart.z), spot.pattern == TYRE);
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

// How much of a point is under something that sticks: a crust with a ragged edge, and splashes beyond it.
fn caked(amount: f32, exposed: f32, ragged: f32, specks: f32, softness: f32) -> f32 {
    let depth = sqrt(amount) * (exposed + 0.2) - 0.62;
    return inside(-(depth + 0.16 * ragged + 0.42 * max(specks - 0.1, 0.0) * min(4.0 * amount, 1.0)), softness) * min(20.0 * amount, 1.0);
}

fn soiled(clean: Surface, spot: Spot) -> Surface {
    if spot.sheltered || all(spot.dirt == vec4(0.0)) {
        return clean;
    }
    let exposed = exposure(spot);
    // Splashes lie along the way that they flew: back, and a little up.
    let flown = vec3(spot.rest.x, spot.rest.y - 0.25 * spot.rest.z, 0.5 * spot.rest.z) / model.splash_m;
    let ragged = facets(0.3 * flown);
    let specks = facets(1.3 * flown + 11.0);
    let softness = 0.02 + 0.5 * spot.pixel_m / model.splash_m;

    let dust = spot.dirt.x * saturate(0.1 + 0.72 * exposed * (1.0 + 0.3 * ragged + 0.1 * specks));
    let mud = caked(spot.dirt.y, exposed, ragged, specks, softness);
    let snow = caked(spot.dirt.z, exposed + 0.25 * saturate(spot.rest_normal.y), -ragged, -specks, softness + 0.08);
    var wet = 0.0;
    if spot.dirt.w > 0.0 {
        let runs = facets(spot.rest * vec3(1.6, 0.16, 1.6) / model.splash_m);
        wet = spot.dirt.w * mix(0.35, 1.0, inside(0.5 - spot.dirt.w * (exposed + 0.3) - 0.35 * runs, softness + 0.05));
    }

    var surface = clean;
    // Mud dries paler where it is thin.
    let mud_colour = mix(model.mud, model.dust, 0.16 * (1.0 - spot.dirt.w) * saturate(0.5 - ragged)) * (1.0 + 0.22 * specks);
    surface.colour = mix(mix(surface.colour, model.dust, dust), mud_colour, mud) * (1.0 - 0.42 * wet);
    surface.colour = mix(surface.colour, model.snow * (0.93 + 0.07 * specks), snow);
    let covered = max(min(1.5 * dust, 1.0), max(mud, snow));
    surface.gloss = mix(surface.gloss * (1.0 - 0.9 * covered), 1.0, wet * (1.0 - snow));
    surface.metal = max(surface.metal * (1.0 - covered), 0.12 * wet);
    surface.glow *= 1.0 - 0.75 * max(mud, snow);
    return surface;
}
