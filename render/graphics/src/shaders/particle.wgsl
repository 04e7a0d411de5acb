// Dust, smoke, flames, sparks, chips, drops and tyre marks. The result's colour is premultiplied.
#import bevy_pbr::{mesh_functions::get_tag, mesh_view_bindings::view, view_transformations::position_world_to_clip}
#import crumple::light::{skylight, sun_colour, sun_direction, through_haze}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain_sampler: sampler;

// The order is that of `Shape` in `effects/sheet.rs`.
const FLAME = 1u;
const STREAK = 2u;
const CHIP = 3u;
const DROP = 4u;
const MARK = 5u;

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) corner: vec2<f32>,
    @location(2) colour: vec4<f32>,
    @location(3) traits: vec4<f32>,
}

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) position: vec3<f32>,
    // From -1 to 1 across the quad.
    @location(1) at: vec2<f32>,
    @location(2) colour: vec4<f32>,
    // Its shape, its seed, the share of its life that is spent, and the height of the ground.
    @location(3) @interpolate(flat) traits: vec4<f32>,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    // A mesh's tag is how far it has faded, out of 255.
    let colour = vec4(in.colour.rgb, in.colour.a * (1.0 - f32(get_tag(in.instance)) / 255.0));
    return Fragment(position_world_to_clip(in.position), in.position, in.corner, colour, in.traits);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let shape = u32(in.traits.x);
    let spent = in.traits.z;
    let drifting = in.at * 0.1 + in.traits.y * vec2(7.0, 3.0) - vec2(0.0, 0.06 * spent);
    let billow = textureSampleBias(grain, grain_sampler, select(drifting, in.position.xz / 4.0, shape == MARK), 1.0).r - 0.5;
    let out = length(in.at);

    // It is lit as a lumpy ball.
    let bulge = (view.world_from_view * vec4(in.at, sqrt(saturate(1.0 - out * out)), 0.0)).xyz;
    let lit = saturate(0.55 + 0.4 * dot(bulge, sun_direction()) + 0.9 * billow);
    var colour = in.colour.rgb * (skylight(vec3(0.0, 1.0, 0.0)) + 0.72 * sun_colour() * lit);
    var cover = 0.0;
    // Light that glows hides only a part of what is behind it.
    var hiding = 1.0;
    switch shape {
        case FLAME: {
            let heat = 0.85 - length(in.at * vec2(1.25 + 0.45 * in.at.y, 1.0)) + 1.7 * billow - 0.35 * spent;
            let core = smoothstep(0.12, 0.55, heat) * (1.0 - spent);
            colour = in.colour.rgb * (1.0 - 0.4 * spent) + vec3(0.35, 0.85, 0.07) * core;
            cover = smoothstep(0.0, 0.14, heat) * smoothstep(1.0, 0.85, out);
            hiding = 0.9;
        }
        case STREAK: {
            colour = in.colour.rgb * mix(vec3(1.0, 1.4, 2.0), vec3(0.7, 0.4, 0.2), spent);
            cover = saturate(3.0 * (1.0 - out));
            hiding = 0.7;
        }
        case CHIP: {
            let cut = abs(in.at) * vec2(1.0 + in.traits.y, 1.0);
            cover = step(max(max(cut.x, cut.y), 0.7 * abs(in.at.x + in.at.y) + 0.25 * in.at.x), 0.75);
        }
        case DROP: { cover = smoothstep(1.0, 0.7, out); }
        case MARK: {
            let ribs = 0.85 + 0.15 * cos(11.0 * in.at.x);
            colour = in.colour.rgb;
            cover = smoothstep(1.0, 0.7, abs(in.at.x)) * ribs * saturate(0.9 + 2.0 * billow);
        }
        default: {
            // It starts crisp, thins as it spreads, and never shows where it cuts the ground.
            let body = smoothstep(0.0, 0.22 + 0.55 * spent, 0.8 - out + 1.5 * billow);
            cover = body * smoothstep(1.0, 0.8, out) * smoothstep(0.0, 0.3, in.position.y - in.traits.w);
        }
    }
    return vec4(through_haze(colour, in.position), hiding) * cover * in.colour.a;
}
