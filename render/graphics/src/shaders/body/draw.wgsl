// Draws bodywork, glass or a wheel.
#import bevy_pbr::{
    mesh_functions::{get_tag, get_world_from_local},
    view_transformations::position_world_to_clip,
}
#import crumple::{
    dent::{crinkle_height, folds, moved},
    dirt::soil_on,
    fatigue::buckled,
    finish::finished,
    glass::glazed,
    light::{bumped, shade, sunlit, through_haze},
    model::{SHELTERED, Spot, TYRE, condition_of},
    picture::pictured,
    tyre::tread_height,
    vertex::Vertex,
}

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Where it is on the undamaged body, and its wear.
    @location(2) rest: vec4<f32>,
    @location(3) rest_normal: vec3<f32>,
    @location(4) chart: vec3<f32>,
    @location(5) strain: vec4<f32>,
    @location(6) @interpolate(flat) coat: vec4<f32>,
    @location(7) @interpolate(flat) dirt: vec4<f32>,
    @location(8) @interpolate(flat) needles: vec2<f32>,
    @location(9) @interpolate(flat) fatigue: vec2<f32>,
    @location(10) @interpolate(flat) tag: u32,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let tag = get_tag(in.instance);
    let condition = condition_of(tag);
    let now = moved(in, tag, condition);
    let world_from_local = get_world_from_local(in.instance);
    let position = (world_from_local * vec4(now.position, 1.0)).xyz;
    let normal = (world_from_local * vec4(now.normal, 0.0)).xyz;
    return Fragment(
        position_world_to_clip(position), position, normal, vec4(in.position, now.wear), in.normal, in.chart, now.strain,
        in.coat, condition.dirt, condition.needles, condition.fatigue, tag,
    );
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) outside: bool) -> @location(0) vec4<f32> {
    let facing = normalize(in.normal) * select(-1.0, 1.0, outside);
    let sun = sunlit(in.position, facing, in.pixel.xy);
    let per_pixel = fwidth(in.chart);
    let pixel_m = max(0.7 * length(fwidth(in.rest.xyz)), 1e-5);
    let pattern = u32(in.coat.w) % SHELTERED;
    let colour = pictured(in.coat, in.chart);
    var relief = vec2(tread_height(pattern, in.chart, per_pixel), 0.0);
#ifndef WHEEL
    // Folds are worked out again for each pixel, so their creases are sharper than the mesh.
    if in.strain.w > 0.0 && pattern != TYRE {
        relief = folds(in.rest.xyz, in.strain) + vec2(crinkle_height(in.rest.xyz, in.strain.w), 0.0);
    }
#endif
    let spot = Spot(
        pattern, (u32(in.coat.w) & SHELTERED) != 0u, outside, colour, in.rest.xyz, in.rest_normal, pixel_m, in.chart, per_pixel,
        in.rest.w, in.strain.w, relief.x, relief.y, in.dirt, in.needles, in.fatigue, in.tag,
    );
#ifdef GLASS
    return glazed(spot, in.position, facing, sun);
#else
    let soil = soil_on(spot);
    if in.fatigue.x > 0.0 {
        relief.x += dot(buckled(in.rest.xyz, in.fatigue), in.rest_normal);
    }
    let normal = bumped(facing, in.position, select(-relief.x, relief.x + soil.height_m, outside));
    return vec4(through_haze(shade(finished(spot, soil, normal), in.position, sun), in.position), 1.0);
#endif
}
