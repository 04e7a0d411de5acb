// What each part of a car is made of, and how damage marks it.
#define_import_path crumple::finish

#import crumple::{
    dent::model,
    light::{Surface, inside, matt, stripes},
    noise::facets,
}

// The order is that of `Pattern` in `car/finish.rs`.
const PAINT = 0u;
const ACCENT = 1u;
const ENAMEL = 2u;
const NUMBER = 3u;
const MATT = 4u;
const CHROME = 5u;
const STEEL = 6u;
const GRILLE = 7u;
const LAMP = 8u;
const BRAKE_LIGHT = 9u;
const REVERSE_LIGHT = 10u;
const TYRE = 11u;

const BRAKING_FLAG = 0x10000u;
const REVERSING_FLAG = 0x20000u;
const LIT_FLAG = 0x40000u;

const PRIMER = vec3(0.2, 0.19, 0.18);
const BARE_METAL = vec3(0.62, 0.64, 0.67);
const INK = vec3(0.012);
const GROOVE_M = 0.005;

// A point of a car.
struct Spot {
    pattern: u32,
    colour: vec3<f32>,
    rest: vec3<f32>,
    chart: vec3<f32>,
    per_pixel: vec3<f32>,
    wear: f32,
    battered: f32,
    // How far a fold or the tread raises it.
    height: f32,
    tag: u32,
    outside: bool,
}

// Each digit is one stroke through a grid of 5 by 9. A point is a byte, x then y, and the first is lowest.
var<private> DIGITS: array<vec4<u32>, 10> = array(
    vec4(0x47413010u, 0x01071838u, 0x10101010u, 0x10101010u),
    vec4(0x10202817u, 0x30303030u, 0x30303030u, 0x30303030u),
    vec4(0x47381807u, 0x40000145u, 0x40404040u, 0x40404040u),
    vec4(0x47381807u, 0x34243445u, 0x10304143u, 0x01010101u),
    vec4(0x42023830u, 0x42424242u, 0x42424242u, 0x42424242u),
    vec4(0x35050848u, 0x10304144u, 0x01010101u, 0x01010101u),
    vec4(0x07183847u, 0x41301001u, 0x04153544u, 0x04040404u),
    vec4(0x10474808u, 0x10101010u, 0x10101010u, 0x10101010u),
    vec4(0x18070514u, 0x14454738u, 0x30100103u, 0x45144341u),
    vec4(0x41301001u, 0x07183847u, 0x44331304u, 0x44444444u),
);

fn stroke_point(digit: u32, index: u32) -> vec2<f32> {
    let byte = DIGITS[digit][index / 4u] >> (index % 4u * 8u);
    return vec2(f32((byte >> 4u) & 15u) - 2.0, f32(byte & 15u) - 4.0);
}

fn digit_distance(digit: u32, point: vec2<f32>) -> f32 {
    var nearest = 1e3;
    for (var index = 0u; index < 14u; index++) {
        let start = stroke_point(digit, index);
        let along = stroke_point(digit, index + 1u) - start;
        let share = saturate(dot(point - start, along) / max(dot(along, along), 1e-3));
        nearest = min(nearest, distance(point, start + along * share));
    }
    return nearest;
}

// How much ink a number puts on a point of its patch.
fn number_ink(number: u32, chart: vec2<f32>, per_pixel: f32) -> f32 {
    let scale = select(7.0, 9.0, number >= 10u);
    var point = chart * scale;
    var digit = number % 10u;
    if number >= 10u {
        digit = select(digit, number / 10u % 10u, point.x < 0.0);
        point.x -= 3.2 * sign(point.x);
    }
    return inside(digit_distance(digit, point) - 0.85, per_pixel * scale);
}

// Scraping, and the crests of folds, take paint down to primer and then to metal, in streaks along the car.
fn painted(colour: vec3<f32>, spot: Spot, normal: vec3<f32>) -> Surface {
    var surface = Surface(colour, normal, 1.0 - 0.35 * spot.battered, 0.0, 1.0, vec3(0.0));
    let harm = spot.wear + 0.17 * spot.battered + 7.0 * max(spot.height - 0.008, 0.0);
    if harm > 0.01 {
        let streaks = facets(spot.rest * vec3(34.0, 46.0, 2.2));
        let chips = facets(spot.rest * 9.0);
        let depth = harm + min(4.0 * harm, 1.0) * (0.36 * streaks + 0.2 * chips);
        let metal = smoothstep(0.58, 0.66, depth);
        surface.colour = mix(mix(colour, PRIMER, smoothstep(0.42, 0.47, depth)), BARE_METAL, metal);
        surface.gloss = mix(surface.gloss, 0.35, smoothstep(0.25, 0.47, depth));
        surface.metal = 0.6 * metal;
    }
    return surface;
}

// A lamp is a row of round reflectors behind a ribbed lens. A hard knock puts it out.
fn lamp(spot: Spot, normal: vec3<f32>, brightness: f32) -> Surface {
    let pitch = spot.chart.z / max(round(spot.chart.z / 1.2), 1.0);
    let cell = vec2((fract((spot.chart.x + spot.chart.z) / (2.0 * pitch)) - 0.5) * 2.0 * pitch, spot.chart.y);
    let bulb = inside(length(cell) - 0.78, spot.per_pixel.y + spot.per_pixel.x);
    let ribs = stripes(spot.chart.y * 3.0, spot.per_pixel.y * 3.0);
    let whole = 1.0 - smoothstep(0.55, 0.75, spot.battered + 0.3 * facets(spot.rest * 14.0) * spot.battered);
    let lens = spot.colour * mix(0.28, 0.75, bulb) * (0.88 + 0.12 * ribs);
    let glow = spot.colour * brightness * mix(0.3, 1.0, bulb) * whole;
    return Surface(mix(vec3(0.02), lens, whole), normal, whole, 0.0, 1.0, glow);
}

// The tread's blocks and grooves. A tyre is charted by turn, across its width, and from rim to tread.
fn tread_height(pattern: u32, chart: vec3<f32>, per_pixel: vec3<f32>) -> f32 {
    let across = abs(chart.y);
    let lug = abs(fract(chart.x * 30.0 + 0.7 * across) - 0.5);
    let blocks = smoothstep(0.08, 0.2, lug) * smoothstep(0.03, 0.1, abs(across - 0.3));
    let shown = smoothstep(0.72, 0.8, chart.z) * saturate(1.5 - 90.0 * per_pixel.x) * f32(pattern == TYRE);
    return GROOVE_M * (blocks - 1.0) * shown;
}

fn new_surface(spot: Spot, normal: vec3<f32>) -> Surface {
    let seat = (spot.tag >> 8u) & 0xffu;
    let lit = f32((spot.tag & LIT_FLAG) != 0u);
    var colour = spot.colour;
    switch spot.pattern {
        case PAINT: { colour *= model.paints[seat % 24u].rgb; }
        case ACCENT: { colour *= model.accents[seat % 24u].rgb; }
        case ENAMEL: {}
        case NUMBER: { colour = mix(colour, INK, number_ink(seat + 1u, spot.chart.xy, spot.per_pixel.x + spot.per_pixel.y)); }
        case CHROME: { return Surface(colour, normal, 0.9, 0.85, 1.0, vec3(0.0)); }
        case STEEL: { return Surface(colour, normal, 0.5, 0.45, 1.0, vec3(0.0)); }
        case GRILLE: {
            let slat = stripes(spot.rest.y * 24.0, 2.0 * spot.per_pixel.y + 0.05);
            return Surface(mix(vec3(0.004), 0.6 * colour, slat), normal, 0.5 * slat, 0.3 * slat, 1.0, vec3(0.0));
        }
        case LAMP: { return lamp(spot, normal, 0.15 + 0.55 * lit); }
        case BRAKE_LIGHT: { return lamp(spot, normal, select(0.1 * lit, 3.5, (spot.tag & BRAKING_FLAG) != 0u)); }
        case REVERSE_LIGHT: { return lamp(spot, normal, select(0.0, 2.5, (spot.tag & REVERSING_FLAG) != 0u)); }
        case TYRE: {
            let dust = vec3(0.022, 0.016, 0.01) * smoothstep(0.8, 1.0, spot.chart.z);
            return Surface((colour + dust) * (1.0 + 0.8 * spot.height / GROOVE_M), normal, 0.15, 0.0, 1.0, vec3(0.0));
        }
        default: { return Surface(colour, normal, 0.2, 0.0, 1.0, vec3(0.0)); }
    }
    return painted(colour, spot, normal);
}

fn finished(spot: Spot, normal: vec3<f32>) -> Surface {
    if !spot.outside {
        let paint = model.paints[((spot.tag >> 8u) & 0xffu) % 24u].rgb;
        return matt(vec3(0.035) + 0.1 * paint * f32(spot.pattern <= NUMBER), normal);
    }
    var surface = new_surface(spot, normal);
#ifdef BODY
    // The ground hides the sky from the sills, and a fold's valley lies in its own shade.
    let valley = 1.0 - 0.6 * smoothstep(0.0, 0.035, -spot.height);
    let soot = f32((spot.tag >> 20u) & 15u) / 15.0;
    var grime = 0.16 * spot.battered;
    if soot > 0.0 {
        grime += 0.7 * soot * smoothstep(-0.5, 0.5, facets(spot.rest * 1.6) + 0.3 * facets(spot.rest * 6.0));
    }
    surface.openness = mix(0.55, 1.0, smoothstep(0.15, 0.75, spot.rest.y)) * valley;
    surface.colour *= valley * (1.0 - grime);
    surface.gloss *= 1.0 - grime;
#endif
    return surface;
}
