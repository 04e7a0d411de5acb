// Dust, smoke, flames, sparks and chips. The result's colour is premultiplied.
#import bevy_pbr::forward_io::VertexOutput
#import crumple::light::{skylight, sun_colour, through_haze}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var grain: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var grain_sampler: sampler;

// The order is that of `Shape` in `effects/particle.rs`.
const FLAME = 1u;
const STREAK = 2u;
const CHIP = 3u;

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let billow = textureSample(grain, grain_sampler, in.uv * 0.13 + in.uv_b.y * vec2(7.0, 3.0)).r;
    let dome = 1.0 - length(in.uv);
    let daylight = skylight(vec3(0.0, 1.0, 0.0)) + sun_colour() * (0.45 + 0.25 * in.uv.y + 0.6 * (billow - 0.5));
    var colour = in.color.rgb * daylight;
    var cover = smoothstep(0.0, 0.7, dome + 2.0 * (billow - 0.58)) * smoothstep(0.0, 0.3, dome);
    // Light that glows hides only a part of what is behind it.
    var hiding = 1.0;
    switch u32(round(in.uv_b.x)) {
        case FLAME: {
            colour = in.color.rgb + vec3(0.6, 0.9, 0.15) * cover * in.color.a * dome;
            hiding = 0.7;
        }
        case STREAK: {
            colour = in.color.rgb;
            cover = saturate(3.0 * dome);
            hiding = 0.7;
        }
        case CHIP: { cover = step(abs(in.uv.x) * 1.4 + 0.6 * in.uv.y, 0.6); }
        default: {}
    }
    return vec4(through_haze(colour, in.world_position.xyz), hiding) * cover * in.color.a;
}
