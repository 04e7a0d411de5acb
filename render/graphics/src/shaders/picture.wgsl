// The textures of an imported model. The layout is that of `mesh/imported.rs`.
#define_import_path crumple::picture

@group(#{MATERIAL_BIND_GROUP}) @binding(10) var pictures: texture_2d_array<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(11) var pictures_sampler: sampler;

// Added to the pattern of whatever is charted by its place in a picture, and last by which picture.
const PICTURED = 64u;

// A coat's colour, times that of its picture if it has one. Every fragment must call it.
fn pictured(coat: vec4<f32>, chart: vec3<f32>) -> vec3<f32> {
    let across = dpdx(chart.xy);
    let down = dpdy(chart.xy);
    if u32(coat.w) < PICTURED {
        return coat.rgb;
    }
    return coat.rgb * textureSampleGrad(pictures, pictures_sampler, chart.xy, i32(round(chart.z)), across, down).rgb;
}
