// What each part of a body is made of.
#define_import_path crumple::finish

#import crumple::{
    dirt::{Soil, soiled},
    light::{Surface, inside, matt, stripes},
    livery::{design_ink, number_ink},
    model::{
        ACCENT, BRAKE_LIGHT, BRAKING_FLAG, CHROME, DIAL, ENAMEL, FABRIC, GRILLE, LAMP, LIT_FLAG, LIVERY, NUMBER, PAINT,
        REVERSE_LIGHT, REVERSING_FLAG, STEEL, Spot, TYRE, model, seat_of,
    },
    noise::facets,
    paint::painted,
    tyre::rubber,
}

const INK = vec3(0.012);
// From a dial's first mark to its last.
const DIAL_SWEEP_RAD = 4.4;

// A lamp is a row of round reflectors behind a ribbed lens. A hard knock puts it out.
fn lamp(spot: Spot, normal: vec3<f32>, brightness: f32) -> Surface {
    let pitch = spot.chart.z / max(round(spot.chart.z / 1.2), 1.0);
    let cell = vec2((fract((spot.chart.x + spot.chart.z) / (2.0 * pitch)) - 0.5) * 2.0 * pitch, spot.chart.y);
    let bulb = inside(length(cell) - 0.78, spot.per_pixel.y + spot.per_pixel.x);
    let filament = 0.55 + 0.9 * saturate(1.0 - 1.5 * length(cell));
    let ribs = stripes(spot.chart.y * 3.0, spot.per_pixel.y * 3.0);
    let whole = 1.0 - smoothstep(0.55, 0.75, spot.battered + 0.3 * facets(spot.rest * 14.0) * spot.battered);
    let lens = spot.colour * mix(0.22, 0.62, bulb) * (0.85 + 0.15 * ribs);
    let glow = spot.colour * brightness * mix(0.25, filament, bulb) * whole;
    return Surface(mix(vec3(0.02), lens, whole), normal, whole, 0.0, 1.0, glow);
}

// A dial is charted in radii from its middle, and last comes which needle it has.
fn dial(spot: Spot, normal: vec3<f32>) -> Surface {
    let point = spot.chart.xy;
    let radius = length(point);
    let per_pixel = spot.per_pixel.x + spot.per_pixel.y;
    let share = atan2(point.x, point.y) / DIAL_SWEEP_RAD + 0.5;
    let mark = inside(abs(fract(8.0 * share + 0.5) - 0.5) * DIAL_SWEEP_RAD / 8.0 * radius - 0.035, per_pixel)
        * inside(abs(radius - 0.76) - 0.11, per_pixel) * f32(abs(share - 0.5) < 0.53);
    let angle_rad = (select(spot.needles.x, spot.needles.y, spot.chart.z > 0.5) - 0.5) * DIAL_SWEEP_RAD;
    let way = vec2(sin(angle_rad), cos(angle_rad));
    let needle = inside(distance(point, way * clamp(dot(point, way), -0.15, 0.75)) - 0.055, per_pixel);
    let mark_colour = select(vec3(0.8), vec3(0.9, 0.05, 0.02), spot.chart.z > 0.5 && share > 0.8);
    let glow = mix(mark_colour * mark + 0.3 * inside(0.94 - radius, per_pixel), vec3(1.0, 0.25, 0.02), needle);
    return Surface(INK, normal, 0.0, 0.0, 1.0, glow);
}

fn new_surface(spot: Spot, normal: vec3<f32>) -> Surface {
    if spot.pattern == TYRE {
        return rubber(spot, normal);
    }
#ifdef WHEEL
    return Surface(spot.colour, normal, select(0.2, 0.7, spot.pattern == STEEL), select(0.0, 0.4, spot.pattern == STEEL), 1.0, vec3(0.0));
#else
    let seat = seat_of(spot.tag);
    let paint = model.paints[seat % 24u].rgb;
    let accent = model.accents[seat % 24u].rgb;
    let lit = f32((spot.tag & LIT_FLAG) != 0u);
    let per_pixel = spot.per_pixel.x + spot.per_pixel.y;
    var colour = spot.colour;
    switch spot.pattern {
        case PAINT: { colour *= paint; }
        case ACCENT: { colour *= accent; }
        case LIVERY: {
            let point = vec2(spot.chart.x * sign(spot.rest.x), spot.chart.y);
            colour *= mix(paint, accent, design_ink(seat, point, spot.chart.z, per_pixel));
        }
        case ENAMEL: {}
        case NUMBER: { colour = mix(colour, INK, number_ink(seat + 1u, spot.chart.xy, per_pixel)); }
        case FABRIC: { return matt(colour * (0.86 + 0.14 * stripes(spot.rest.x * 11.0, 11.0 * spot.pixel_m)), normal); }
        case CHROME: {
            // A flat strip would mirror one colour. This one is lit as if it were round.
            let domed = normalize(normal + vec3(0.0, 0.7 * clamp(spot.chart.y, -1.0, 1.0) + 0.1, 0.0));
            return Surface(colour, domed, 0.9, 0.85, 1.0, vec3(0.0));
        }
        case STEEL: { return Surface(colour, normal, 0.5, 0.4, 1.0, vec3(0.0)); }
        case GRILLE: {
            let slat = stripes(spot.rest.y * 24.0, 24.0 * spot.pixel_m);
            return Surface(mix(vec3(0.004), 0.6 * colour, slat), normal, 0.5 * slat, 0.3 * slat, 1.0, vec3(0.0));
        }
        case LAMP: { return lamp(spot, normal, 0.15 + 0.55 * lit); }
        case BRAKE_LIGHT: { return lamp(spot, normal, select(0.2 * lit, 3.5, (spot.tag & BRAKING_FLAG) != 0u)); }
        case REVERSE_LIGHT: { return lamp(spot, normal, select(0.0, 2.5, (spot.tag & REVERSING_FLAG) != 0u)); }
        case DIAL: { return dial(spot, normal); }
        default: { return Surface(colour, normal, 0.25, 0.0, 1.0, vec3(0.0)); }
    }
    return painted(colour, spot, normal);
#endif
}

// The back of a panel has had one thin coat, and is braced with pressed ribs.
fn lining(spot: Spot, normal: vec3<f32>) -> Surface {
    let paint = select(spot.colour, model.paints[seat_of(spot.tag) % 24u].rgb, spot.pattern != ENAMEL);
    let across = select(spot.rest.x, spot.rest.z, abs(spot.rest_normal.x) > 0.7);
    let ribs = 0.6 + 0.8 * stripes(5.0 * across, 5.0 * spot.pixel_m);
    return matt(ribs * select(vec3(0.04), vec3(0.07) + 0.3 * paint, spot.pattern <= NUMBER), normal);
}

fn finished(spot: Spot, soil: Soil, normal: vec3<f32>) -> Surface {
    if !spot.outside {
        return lining(spot, normal);
    }
    var surface = soiled(new_surface(spot, normal), soil);
#ifdef BODY
    // The ground hides the sky from the sills, and a fold's valley lies in its own shade.
    let valley = 1.0 - 0.4 * smoothstep(0.005, 0.04, -spot.height);
    let soot = f32((spot.tag >> 20u) & 15u) / 15.0;
    var grime = 0.1 * spot.battered;
    if soot > 0.0 {
        // It streams back from the nose and over the roof, where it shows from behind and from afar.
        let streaks = facets(spot.rest * vec3(3.0, 3.0, 0.8)) + 0.3 * facets(spot.rest * 6.0);
        let forward = 0.7 * spot.rest.z / min(model.lattice_origin.z, -0.5);
        grime += 0.65 * soot * smoothstep(-0.3, 0.5, streaks + max(forward, 0.35 * spot.rest_normal.y));
    }
    surface.openness = mix(0.6, 1.0, smoothstep(0.0, 0.55, spot.rest.y - model.lattice_origin.y)) * valley;
    surface.colour *= valley * (1.0 - grime);
    surface.gloss *= 1.0 - grime;
#endif
    return surface;
}
