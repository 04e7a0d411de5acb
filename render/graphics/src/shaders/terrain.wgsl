// The ground: eight kinds of surface, mixed from one small texture at three scales.
#import bevy_pbr::{mesh_view_bindings::globals, view_transformations::position_world_to_clip}
#import crumple::light::{Surface, bumped, shade, sunlit, through_haze}

// The fields are those of `Recipe` in `arena/surfaces.rs`.
struct Recipe {
    dark: vec3<f32>,
    light: vec3<f32>,
    marks: vec4<f32>,
    relief: vec3<f32>,
}

struct Recipes {
    kinds: array<Recipe, 8>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<uniform> recipes: Recipes;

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
        let biased = share * (1.0 + noise * (f32(kind) * 0.45 - 1.2));
        let weight = pow(max(biased, 1e-3), 10.0);
        let recipe = recipes.kinds[kind];
        sum.dark += recipe.dark * weight;
        sum.light += recipe.light * weight;
        sum.marks += recipe.marks * weight;
        sum.relief += recipe.relief * weight;
        total += weight;
    }
    return Recipe(sum.dark / total, sum.light / total, sum.marks / total, sum.relief / total);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let at = in.position.xz;
    // The three scales are turned against one another, which hides their repeats.
    let broad = ground_grain(at / 53.0);
    let middle = ground_grain(mat2x2(0.8, 0.6, -0.6, 0.8) * at / 11.0);
    let recipe = recipe_at(in, middle.r + 0.3 * middle.b - 0.65);
    let flow = recipe.relief.z * 0.05 * globals.time;
    let fine = ground_grain(mat2x2(0.38, -0.92, 0.92, 0.38) * at / 3.1 + flow);

    let tone = saturate(0.5 + 1.1 * (broad.r - 0.5) + 0.8 * (middle.r - 0.5) + 0.5 * (fine.r - 0.5));
    let stones = recipe.marks.y * (fine.g + middle.g * smoothstep(0.5, 0.7, broad.r));
    let tracks = recipe.marks.z * broad.a * (0.4 + 1.2 * middle.r);
    let puddle = smoothstep(0.0, 0.04, recipe.marks.w - mix(middle.r, broad.r, 0.3));
    let speckle = 1.0 + recipe.marks.x * (fine.b + 0.6 * middle.b - 0.8);
    let dry = mix(recipe.dark, recipe.light, tone) * speckle * (1.0 + 0.45 * stones) * (1.0 - tracks);

    let facing = normalize(in.normal);
    let lumps = recipe.relief.x * (middle.r + 0.3 * fine.r) + 0.012 * stones;
    let ripples = 0.03 * recipe.relief.z * fine.r;
    let normal = normalize(mix(bumped(facing, in.position, lumps), bumped(facing, in.position, ripples), puddle));
    let colour = mix(dry, mix(recipe.dark, recipe.light, 0.3 * tone) * 0.8, puddle);
    let surface = Surface(colour, normal, max(recipe.relief.y, puddle), 0.0, 1.0, vec3(0.0));
    return vec4(through_haze(shade(surface, in.position, sunlit(in.position, facing, in.pixel.xy)), in.position), 1.0);
}
