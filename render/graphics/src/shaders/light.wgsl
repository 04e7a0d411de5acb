// The one lighting model: a sun with shadows, a sky that fills and is mirrored, and haze.
//
// An arena has no other lights, so this is far cheaper than Bevy's general model, and paint can mirror the
// sky without an environment map. The colours come through Bevy's own bindings: the ambient light is the
// zenith, and the fog is the horizon.
#define_import_path crumple::light

#import bevy_pbr::{
    mesh_view_bindings::{fog, lights, view},
    mesh_view_types::DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT,
    shadows::fetch_directional_shadow,
    view_transformations::position_world_to_view,
}

const GROUND_BOUNCE = vec3(0.2, 0.155, 0.11);

struct Surface {
    colour: vec3<f32>,
    normal: vec3<f32>,
    // 0 is matt and 1 is a clear coat.
    gloss: f32,
    metal: f32,
    // The share of the sky that it sees.
    openness: f32,
    glow: vec3<f32>,
}

fn matt(colour: vec3<f32>, normal: vec3<f32>) -> Surface {
    return Surface(colour, normal, 0.0, 0.0, 1.0, vec3(0.0));
}

fn sun_direction() -> vec3<f32> {
    return lights.directional_lights[0].direction_to_light;
}

fn sun_colour() -> vec3<f32> {
    return lights.directional_lights[0].color.rgb;
}

fn sky_colour(direction: vec3<f32>) -> vec3<f32> {
    return mix(lights.ambient_color.rgb, fog.base_color.rgb, exp(-5.5 * max(direction.y, 0.0)));
}

fn skylight(normal: vec3<f32>) -> vec3<f32> {
    let above = 0.2 * lights.ambient_color.rgb + 0.3 * fog.base_color.rgb + 0.1;
    // A soft light from across the sun's way shapes the shaded side, so that its dents show too.
    let away = -sun_direction().xz;
    let fill = normalize(vec3(away.x + 0.6 * away.y, 0.45, away.y - 0.6 * away.x));
    let filled = saturate(dot(normal, fill));
    return mix(GROUND_BOUNCE * sun_colour(), 0.85 * above, 0.5 + 0.5 * normal.y) + 0.3 * filled * filled;
}

// A crisp horizon and bands of bright cloud are what make a curve, or a dent in it, easy to read.
fn mirrored(direction: vec3<f32>, gloss: f32) -> vec3<f32> {
    let blur = mix(0.7, 0.03, gloss);
    let cloud = smoothstep(0.35, 0.75, sin(6.0 * direction.y + 2.5 * direction.x) * cos(3.0 * direction.z + 1.0));
    let above = mix(sky_colour(direction), vec3(1.0), 0.25 + 0.45 * cloud * gloss);
    return mix(GROUND_BOUNCE, 1.25 * above, smoothstep(-blur, blur, direction.y - 0.04));
}

// How much of the sun reaches a point. `facing` is the mesh's own normal, without bumps.
fn sunlit(position: vec3<f32>, facing: vec3<f32>, pixel: vec2<f32>) -> f32 {
    if (lights.directional_lights[0].flags & DIRECTIONAL_LIGHT_FLAGS_SHADOWS_ENABLED_BIT) == 0u {
        return 1.0;
    }
    return fetch_directional_shadow(0u, vec4(position, 1.0), facing, position_world_to_view(position).z, pixel);
}

fn shade(surface: Surface, position: vec3<f32>, sun: f32) -> vec3<f32> {
    let to_eye = normalize(view.world_position - position);
    let direct = sun_colour() * sun * saturate(dot(surface.normal, sun_direction()));
    let diffuse = surface.colour * (1.0 - 0.7 * surface.metal) * (direct + skylight(surface.normal) * surface.openness);

    let grazing = pow(1.0 - saturate(dot(surface.normal, to_eye)), 4.0);
    // At a slant the sky takes on some of the surface's hue, or a red bonnet would look pink from its own camera.
    let hue = (surface.colour + 0.1) / (max(surface.colour.r, max(surface.colour.g, surface.colour.b)) + 0.1);
    let mirror = mix((0.04 + 0.45 * grazing * hue) * surface.gloss, 0.8 * surface.colour, surface.metal);
    let sharpness = exp2(3.0 + 5.0 * surface.gloss);
    let glint = pow(saturate(dot(surface.normal, normalize(to_eye + sun_direction()))), sharpness) * (1.0 + sharpness / 14.0);
    let specular = mirror * (mirrored(reflect(-to_eye, surface.normal), surface.gloss) * surface.openness + glint * direct);
    return diffuse + specular + surface.glow;
}

// Leaves all but the brightest colours as they are, and rolls those off toward white.
fn expose(colour: vec3<f32>) -> vec3<f32> {
    let peak = max(colour.r, max(colour.g, colour.b));
    let excess = max(peak - 0.75, 0.0);
    let rolled = min(peak, 0.75) + 0.25 * excess / (excess + 0.25);
    return mix(colour * rolled / max(peak, 1e-5), vec3(rolled), excess * excess / (excess * excess + 4.0));
}

// The pixel for light that leaves a point.
fn through_haze(colour: vec3<f32>, position: vec3<f32>) -> vec3<f32> {
    let clear = exp(-fog.be.x * max(distance(view.world_position, position) - 20.0, 0.0));
    return expose(mix(fog.base_color.rgb, colour, clear));
}

// Tilts a normal as if the surface were raised by `height` metres, by how both change from pixel to pixel.
fn bumped(normal: vec3<f32>, position: vec3<f32>, height: f32) -> vec3<f32> {
    let across = cross(dpdy(position), normal);
    let down = cross(normal, dpdx(position));
    let area = dot(dpdx(position), across);
    return normalize(max(abs(area), 1e-12) * normal - sign(area) * (dpdx(height) * across + dpdy(height) * down));
}

// 1 where `value` is below zero, with an edge one pixel wide.
fn inside(value: f32, per_pixel: f32) -> f32 {
    return saturate(0.5 - value / max(per_pixel, 1e-6));
}

// 1 on a line, from how far off its middle a point is. It fades out as it gets thinner than a pixel.
fn on_line(off: f32, width: f32, per_pixel: f32) -> f32 {
    return inside(off - width / 2.0, per_pixel) * saturate(width / per_pixel);
}

// 1 in the joints of a row of things `pitch` metres apart.
fn joints(along: f32, pitch: f32, width: f32, per_pixel: f32) -> f32 {
    return on_line((0.5 - abs(fract(along / pitch) - 0.5)) * pitch, width, per_pixel);
}

// Even stripes, one pair to a unit, that fade to their mean when they are finer than a pixel.
fn stripes(along: f32, per_pixel: f32) -> f32 {
    return mix(inside(abs(fract(along) - 0.5) - 0.25, per_pixel), 0.5, saturate(2.0 * per_pixel - 0.5));
}
