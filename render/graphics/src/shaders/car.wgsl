// Draws bodywork, glass or a wheel.
#import bevy_pbr::{
    mesh_functions::{get_tag, get_world_from_local},
    view_transformations::position_world_to_clip,
}
#import crumple::{
    dent::{fold_height, moved},
    finish::{Spot, finished, tread_height},
    glass::glazed,
    light::{bumped, shade, sunlit, through_haze},
    vertex::Vertex,
}

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // Where it is on the undamaged car, and its wear.
    @location(2) rest: vec4<f32>,
    @location(3) chart: vec3<f32>,
    @location(4) strain: vec4<f32>,
    @location(5) @interpolate(flat) coat: vec4<f32>,
    @location(6) @interpolate(flat) tag: u32,
}

@vertex
fn vertex(in: Vertex) -> Fragment {
    let tag = get_tag(in.instance);
    let now = moved(in, tag);
    let world_from_local = get_world_from_local(in.instance);
    let position = (world_from_local * vec4(now.position, 1.0)).xyz;
    let normal = (world_from_local * vec4(now.normal, 0.0)).xyz;
    return Fragment(position_world_to_clip(position), position, normal, vec4(in.position, now.wear), in.chart, now.strain, in.coat, tag);
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) outside: bool) -> @location(0) vec4<f32> {
    let facing = normalize(in.normal) * select(-1.0, 1.0, outside);
    let sun = sunlit(in.position, facing, in.pixel.xy);
    let per_pixel = fwidth(in.chart);
#ifdef GLASS
    return glazed(in.chart, per_pixel.x + per_pixel.y, in.tag, in.position, facing, sun);
#else
    let pattern = u32(in.coat.w);
#ifdef WHEEL
    let height = tread_height(pattern, in.chart, per_pixel);
#else
    // Folds are worked out again for each pixel, so their creases are sharper than the mesh.
    let height = fold_height(in.rest.xyz, in.strain);
#endif
    let normal = bumped(facing, in.position, height);
    let spot = Spot(pattern, in.coat.rgb, in.rest.xyz, in.chart, per_pixel, in.rest.w, in.strain.w, height, in.tag, outside);
    return vec4(through_haze(shade(finished(spot, normal), in.position, sun), in.position), 1.0);
#endif
}
