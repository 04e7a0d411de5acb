// What tells one seat's car from another's: its number and its design.
#define_import_path crumple::livery

#import crumple::light::inside

const DESIGNS = 6u;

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

fn zigzag(along: f32) -> f32 {
    return 2.0 * abs(fract(along) - 0.5);
}

// Negative where a design is painted. The point is in half heights of its patch, with X toward the nose.
fn design_distance(design: u32, point: vec2<f32>, half_length: f32) -> f32 {
    // From 0 at the nose to 1 at the tail.
    let back = 0.5 - 0.5 * point.x / half_length;
    switch design {
        // A spear, cut into slashes at its tail.
        case 0u: {
            let spear = abs(point.y - 0.1) - mix(0.05, 0.8, back);
            return max(spear, 0.7 * (zigzag((point.x + 0.8 * point.y) / 0.9) - mix(1.05, 0.3, smoothstep(0.5, 1.0, back))));
        }
        // A chequered flag.
        case 1u: {
            let cell = vec2(point.x + 0.35 * point.y, point.y) * 2.0;
            let squares = sin(radians(180.0) * cell.x) * sin(radians(180.0) * cell.y);
            return max(0.16 * (squares + 0.9 * (1.0 - smoothstep(0.0, 0.65, back))), abs(point.y) - 0.99);
        }
        // Flames.
        case 2u: {
            let lick = point.y * 1.45 + 0.22 * sin(1.7 * point.x + 2.0 * point.y);
            let tongue = 0.66 + 0.2 * sin(2.4 * floor(lick) + 1.0);
            return max(0.35 * (zigzag(lick) - 2.2 * (1.0 - back / tongue)), abs(point.y) - 0.97);
        }
        // A bolt of lightning.
        case 3u: {
            let jag = fract(3.0 * back + 0.12 * point.y) - 0.5;
            return abs(point.y + 0.75 * jag) - mix(0.08, 0.52, back);
        }
        // Two stripes that kick up over the rear wheel.
        case 4u: {
            let rise = point.y + 0.35 - 1.7 * max(back - 0.62, 0.0) / 0.3;
            return abs(abs(rise) - 0.33) - select(0.1, 0.22, rise > 0.0);
        }
        // A row of teeth.
        default: { return 0.5 * (point.y + 0.75 - mix(1.5, 0.7, back) * zigzag((point.x + 0.5 * point.y) / 1.3)); }
    }
}

// How much of the second colour a seat's design puts on a point of its patch.
fn design_ink(seat: u32, point: vec2<f32>, half_length: f32, per_pixel: f32) -> f32 {
    return inside(design_distance(seat % DESIGNS, point, half_length), 0.6 * per_pixel);
}
