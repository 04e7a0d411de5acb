// The ground: eight kinds of surface, mixed from one small texture at three scales.
#import bevy_pbr::{mesh_view_bindings::globals, view_transformations::position_world_to_clip}
#import crumple::light::{Surface, bumped, inside, shade, stripes, sunlit, through_haze}
#import crumple::noise::scatter
#import crumple::roadwork::{mended, paved}

// Four of the shares, in the order of `Kind` in `arena/surfaces.rs`.
const ASPHALT_OF_FIRST = 0;
const GRASS_OF_FIRST = 2;
const WATER_OF_LAST = 2;
const GRAVEL_OF_LAST = 3;

// The fields are those of `Recipe` in `arena/surfaces.rs`.
struct Recipe {
    dark: vec3<f32>,
    light: vec3<f32>,
    pool: vec3<f32>,
    marks: vec4<f32>,
    relief: vec3<f32>,
    roadwork: vec2<f32>,
}

struct Recipes {
    kinds: array<Recipe, 8>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<uniform> recipes: Recipes;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var stains: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var stains_sampler: sampler;
// Half the terrain's size, the width of the stains, and the share of the land beyond that is farmed.
@group(#{MATERIAL_BIND_GROUP}) @binding(5) var<uniform> plan: vec4<f32>;

struct Vertex {
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // The share of each kind of surface.
    @location(2) first_shares: vec4<f32>,
    @location(3) last_shares: vec4<f32>,
}

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) first_shares: vec4<f32>,
    @location(3) last_shares: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    return Fragment(position_world_to_clip(in.position), in.position, in.normal, in.first_shares, in.last_shares);
}

// Ground is seen at a slant, which would blur it more than it needs.
fn ground_grain(at: vec2<f32>) -> vec4<f32> {
    return textureSampleBias(grain, grain_sampler, at, -1.0);
}

// The surface at a point. Noise decides where one gives way to the next, so borders are ragged, not blurred.
fn recipe_at(in: Fragment, noise: f32) -> Recipe {
    var sum = Recipe();
    var total = 0.0;
    for (var kind = 0; kind < 8; kind++) {
        let share = select(in.last_shares[kind & 3], in.first_shares[kind & 3], kind < 4);
        let biased = share * (max(1.0 + noise * (f32(kind) * 0.45 - 1.2), 0.3));
        let weight = pow(max(biased, 1e-3), 12.0);
        let recipe = recipes.kinds[kind];
        sum.dark += recipe.dark * weight;
        sum.light += recipe.light * weight;
        sum.pool += recipe.pool * weight;
        sum.marks += recipe.marks * weight;
        sum.relief += recipe.relief * weight;
        sum.roadwork += recipe.roadwork * weight;
        total += weight;
    }
    return Recipe(sum.dark / total, sum.light / total, sum.pool / total, sum.marks / total, sum.relief / total, sum.roadwork / total);
}

// The colour of a patchwork of hedged fields beyond the terrain, and how much of the grass it covers.
fn farmland(at: vec2<f32>, per_pixel: f32) -> vec4<f32> {
    const SIZE = vec2(84.0, 58.0);
    var crops = array(
        vec3(0.72, 0.5, 0.12), vec3(0.1, 0.3, 0.035), vec3(0.3, 0.16, 0.07),
        vec3(0.33, 0.47, 0.07), vec3(0.74, 0.62, 0.05), vec3(0.56, 0.45, 0.17),
    );
    let bent = at + 14.0 * sin(at.yx * vec2(0.011, 0.008));
    let row = floor(bent.y / SIZE.y);
    let grid = bent / SIZE + vec2(scatter(vec3(row, 1.0, 5.0)), 0.0);
    let own = vec2(scatter(vec3(floor(grid), 7.0)), scatter(vec3(floor(grid), 11.0)));
    let beyond = abs(at) - plan.xy - 14.0;
    let to_sides = (0.5 - abs(fract(grid) - 0.5)) * SIZE;
    let within = min(min(to_sides.x, to_sides.y), max(beyond.x, beyond.y));
    let furrows = stripes(select(bent.x, bent.y, fract(7.0 * own.x) < 0.5) / 3.0, per_pixel / 3.0);
    let crop = crops[i32(5.99 * own.x)] * (0.82 + 0.3 * furrows);
    let hedged = mix(crop, vec3(0.035, 0.13, 0.03), inside(within - 1.8, per_pixel));
    return vec4(hedged, step(own.y, plan.w) * inside(-within, per_pixel));
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let at = in.position.xz;
    let per_pixel = length(fwidth(at));
    // The three scales are turned against one another, which hides their repeats.
    let broad = ground_grain(at / 53.0);
    let middle = ground_grain(mat2x2(0.8, 0.6, -0.6, 0.8) * at / 11.0);
    let raggedness = middle.r + 0.3 * middle.b - 0.65;
    // Asphalt and gravel were laid with straighter edges than the rest.
    let laid = in.first_shares[ASPHALT_OF_FIRST] + in.last_shares[GRAVEL_OF_LAST];
    let recipe = recipe_at(in, raggedness * mix(2.6, 0.4, saturate(4.0 * laid)));
    let flow = step(0.9, recipe.relief.z) * 0.05 * globals.time;
    let fine = ground_grain(mat2x2(0.38, -0.92, 0.92, 0.38) * at / 3.1 + flow);
    let stain = textureSampleBias(stains, stains_sampler, at / plan.z + 0.5, -1.0).rg;

    let tone = saturate(0.5 + 1.1 * (broad.r - 0.5) + 0.7 * (middle.r - 0.5) + 0.4 * (fine.r - 0.5));
    let stones = recipe.marks.y * (fine.g + middle.g * smoothstep(0.5, 0.7, broad.r));
    let tracks = recipe.marks.z * broad.a * (0.4 + 1.2 * middle.r) + stain.g * (0.25 + 0.7 * middle.r);
    let speckle = 1.0 + recipe.marks.x * (fine.b + 0.6 * middle.b - 0.8);
    var dry = mix(recipe.dark, recipe.light, tone) * speckle * (1.0 + 0.45 * stones) * (1.0 - tracks * vec3(0.9, 1.0, 1.05));
    if recipe.roadwork.x > 0.01 {
        dry *= mix(vec3(1.0), paved(at, broad, middle, fine, 0.6 * per_pixel), recipe.roadwork.x);
    }
    if recipe.roadwork.y > 0.01 {
        dry *= mix(vec3(1.0), mended(at, broad, 0.6 * per_pixel), recipe.roadwork.y);
    }

    // Grass is parched where it is about to give way to something else.
    let grass = in.first_shares[GRASS_OF_FIRST];
    let is_grass = smoothstep(0.45, 0.6, grass);
    dry *= mix(vec3(1.0), vec3(1.45, 1.08, 0.9), is_grass * smoothstep(0.98, 0.6, grass + 0.5 * raggedness));
    if plan.w > 0.0 && any(abs(at) > plan.xy) {
        let field = farmland(at, per_pixel);
        dry = mix(dry, field.rgb * (0.8 + 0.4 * tone) * speckle, field.a * is_grass);
    }

    // Water is pale in its shallows, has a line of foam at its shore, and a net of light across it.
    let water = in.last_shares[WATER_OF_LAST];
    let depth = water + 0.6 * raggedness + 0.025 * sin(1.7 * globals.time + 12.0 * broad.r);
    let foam = smoothstep(0.3, 0.45, water) * smoothstep(0.6, 0.55, depth);
    let net = smoothstep(0.035, 0.0, abs(0.6 * middle.r + 0.4 * fine.r - 0.5)) * water * saturate(0.25 / per_pixel);
    let shallows = mix(recipe.light, recipe.pool, max(smoothstep(0.6, 1.05, depth), step(water, 0.3)));
    let pool = mix(shallows * (0.55 + 0.45 * tone), vec3(0.8), max(foam, 0.12 * net));
    let puddle = smoothstep(0.0, 0.03, recipe.marks.w - mix(middle.r, broad.r, 0.3));

    let facing = normalize(in.normal);
    let lumps = recipe.relief.x * (middle.r + 0.3 * fine.r) + 0.012 * stones;
    let ripples = 0.04 * recipe.relief.z * fine.r;
    let normal = normalize(mix(bumped(facing, in.position, lumps), bumped(facing, in.position, ripples), puddle));
    let colour = mix(dry, pool, puddle) * (1.0 - 0.3 * stain.r);
    let surface = Surface(colour, normal, max(recipe.relief.y, puddle * mix(0.4, 0.7, water)), 0.0, 1.0 - 0.5 * stain.r, vec3(0.0));
    return vec4(through_haze(shade(surface, in.position, sunlit(in.position, facing, in.pixel.xy)), in.position), 1.0);
}
