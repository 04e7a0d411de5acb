// What the shaders of a body are given. The layouts are those of `bodywork/{material,conditions,tags}.rs`.
#define_import_path crumple::model

struct Model {
    lattice_origin: vec3<f32>,
    nodes_per_m: vec3<f32>,
    resolution: vec3<i32>,
    paints: array<vec4<f32>, 24>,
    accents: array<vec4<f32>, 24>,
    compression: f32,
    shear: f32,
    shear_speed: f32,
    wave_width: f32,
    wave_depth: f32,
    oscillations: f32,
    dust: vec3<f32>,
    mud: vec3<f32>,
    snow: vec3<f32>,
    splash_m: f32,
    dirt_height_m: f32,
    // Where the first and the last axle are along the body.
    axles_m: vec2<f32>,
    wheel_radius_m: f32,
    crack_colour: vec3<f32>,
    crack_width_m: f32,
    frost_m: f32,
    radial_cracks: f32,
    rings: f32,
    shattered_radius_m: f32,
    angle_jitter: f32,
    vertex_jitter: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> model: Model;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var atlas: texture_2d<i32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var conditions: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var tyres: texture_2d<f32>;

// The order is that of `Pattern` in `bodywork/finish.rs`.
const PAINT = 0u;
const ACCENT = 1u;
const LIVERY = 2u;
const ENAMEL = 3u;
const NUMBER = 4u;
const MATT = 5u;
const FABRIC = 6u;
const CHROME = 7u;
const STEEL = 8u;
const GRILLE = 9u;
const LAMP = 10u;
const BRAKE_LIGHT = 11u;
const REVERSE_LIGHT = 12u;
const TYRE = 13u;
const DIAL = 14u;
// Added to the pattern of whatever is out of the weather.
const SHELTERED = 32u;

const BRAKING_FLAG = 0x10000u;
const REVERSING_FLAG = 0x20000u;
const LIT_FLAG = 0x40000u;
const BATTERED_FLAG = 0x80000u;

// A vertex, after all that moves it.
struct Moved {
    position: vec3<f32>,
    normal: vec3<f32>,
    // How strongly the panel folds across each axis, and last how battered it is, all from 0 to 1.
    strain: vec4<f32>,
    wear: f32,
}

// A point of a body.
struct Spot {
    pattern: u32,
    sheltered: bool,
    outside: bool,
    colour: vec3<f32>,
    // Where it is on the undamaged body, which way it faces there, and how much of the body a pixel covers.
    rest: vec3<f32>,
    rest_normal: vec3<f32>,
    pixel_m: f32,
    chart: vec3<f32>,
    per_pixel: vec3<f32>,
    wear: f32,
    battered: f32,
    // How far a fold or the tread raises it.
    height: f32,
    // How near it is to the crest of a fold, from 0 to 1.
    crest: f32,
    // Dust, mud, snow and wet.
    dirt: vec4<f32>,
    needles: vec2<f32>,
    fatigue: vec2<f32>,
    tag: u32,
}

struct Condition {
    // In the atlas, or -1.
    slot: i32,
    ripples: i32,
    needles: vec2<f32>,
    dirt: vec4<f32>,
    // How near it is to a wreck, from 0 to 1, and a seed.
    fatigue: vec2<f32>,
}

// A row of the conditions or, for a wheel, of the tyres; or -1.
fn row_of(tag: u32) -> i32 {
    return i32(tag & 0xffu) - 1;
}

fn seat_of(tag: u32) -> u32 {
    return (tag >> 8u) & 0xffu;
}

fn condition_of(tag: u32) -> Condition {
#ifdef WHEEL
    return Condition(-1, 0, vec2(0.0), vec4<f32>((vec4(tag) >> vec4(8u, 14u, 20u, 26u)) & vec4(63u)) / 63.0, vec2(0.0));
#else
    let row = row_of(tag);
    if row < 0 {
        return Condition(-1, 0, vec2(0.0), vec4(0.0), vec2(0.0));
    }
    let first = textureLoad(conditions, vec2(0, row), 0);
    let dirt = textureLoad(conditions, vec2(1, row), 0);
    return Condition(i32(first.x), i32(first.y), first.zw, dirt, textureLoad(conditions, vec2(2, row), 0).xy);
#endif
}
