// A body's depth, for shadows, with the same dents as its picture.
#import bevy_pbr::{
    mesh_functions::{get_tag, get_world_from_local},
    prepass_io::VertexOutput,
    view_transformations::position_world_to_clip,
}
#import crumple::{dent::moved, model::condition_of, vertex::Vertex}

@vertex
fn vertex(in: Vertex) -> VertexOutput {
    var out: VertexOutput;
    let tag = get_tag(in.instance);
    out.world_position = get_world_from_local(in.instance) * vec4(moved(in, tag, condition_of(tag)).position, 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.unclipped_depth = out.position.z;
    out.position.z = min(out.position.z, 1.0);
#endif
    return out;
}
