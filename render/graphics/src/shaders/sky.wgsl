// The sky: a gradient, the sun, wisps of high cloud, and far hills. The heaped clouds are scenery.
#import bevy_pbr::mesh_view_bindings::{globals, view}
#import crumple::light::{expose, sky_colour, sun_colour, sun_direction}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<uniform> cover: vec4<f32>;

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) direction: vec3<f32>,
}

@vertex
fn vertex(@location(0) direction: vec3<f32>) -> Fragment {
    // A direction is infinitely far away, where depth is zero.
    let clip = view.clip_from_world * vec4(direction, 0.0);
    return Fragment(vec4(clip.xy, 1e-7 * clip.w, clip.w), direction);
}

fn billow(at: vec2<f32>) -> f32 {
    return textureSample(grain, grain_sampler, at).r;
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let direction = normalize(in.direction);
    let toward_sun = saturate(dot(direction, sun_direction()));
    let glare = 0.1 * pow(toward_sun, 6.0) + 0.4 * pow(toward_sun, 120.0) + 4.0 * smoothstep(0.9992, 0.9996, toward_sun);
    var colour = sky_colour(direction) + sun_colour() * glare;

    let overhead = direction.xz / (abs(direction.y) + 0.18) * vec2(0.05, 0.19) + globals.time * vec2(0.0004, 0.0002);
    let wisp = smoothstep(0.5, 0.85, billow(overhead)) * smoothstep(0.03, 0.25, direction.y);
    colour = mix(colour, vec3(0.95), wisp * min(1.2 * cover.x, 0.6));

    let bearing = normalize(direction.xz + 1e-6);
    for (var range = 0.0; range < 2.0; range += 1.0) {
        let crest = (billow(bearing * (0.2 + 0.1 * range) + 0.4 * range) - 0.2) * (0.12 - 0.055 * range);
        let hill = sky_colour(vec3(0.0)) * mix(vec3(1.0), vec3(0.66, 0.77, 0.84) - 0.14 * range, smoothstep(0.0, 0.03, direction.y));
        colour = mix(colour, hill, saturate((crest - direction.y) * 700.0));
    }
    return vec4(expose(colour), 1.0);
}
