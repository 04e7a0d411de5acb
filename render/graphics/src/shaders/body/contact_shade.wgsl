// The soft dark under a car, where it hides the sky from the ground. The mesh is a square from -1 to 1.
#import bevy_pbr::{
    mesh_functions::{get_tag, get_world_from_local},
    mesh_view_bindings::view,
    view_transformations::position_world_to_clip,
}

// It is drawn this much nearer to the eye than it is, so that a swell in the ground does not cut it.
const NEARER_M = 0.25;

struct Fragment {
    @builtin(position) pixel: vec4<f32>,
    @location(0) at_m: vec2<f32>,
    @location(1) @interpolate(flat) half_size_m: vec2<f32>,
    @location(2) @interpolate(flat) darkness: f32,
}

@vertex
fn vertex(@builtin(instance_index) instance: u32, @location(0) corner: vec3<f32>) -> Fragment {
    let world_from_local = get_world_from_local(instance);
    let position = (world_from_local * vec4(corner, 1.0)).xyz;
    let half_size_m = vec2(length(world_from_local[0].xyz), length(world_from_local[2].xyz));
    let nearer = position + normalize(view.world_position - position) * NEARER_M;
    return Fragment(position_world_to_clip(nearer), corner.xz * half_size_m, half_size_m, f32(get_tag(instance)) / 255.0);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let blur_m = min(0.95, in.half_size_m.x);
    let beyond = length(max(abs(in.at_m) - in.half_size_m + blur_m, vec2(0.0))) / blur_m;
    return vec4(0.0, 0.0, 0.0, in.darkness * (1.0 - smoothstep(0.0, 1.0, beyond)));
}
