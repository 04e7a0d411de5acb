// A vertex of a car or of scenery, as `mesh/mod.rs` lays it out.
#define_import_path crumple::vertex

struct Vertex {
    @builtin(instance_index) instance: u32,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    @location(2) chart: vec3<f32>,
    // A colour, and the number of a pattern.
    @location(3) coat: vec4<f32>,
    @location(4) swell: vec3<f32>,
    // If w is 1 the vertex does not bend, and moves as this point does.
    @location(5) anchor: vec4<f32>,
}
