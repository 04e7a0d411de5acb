// A tyre's shape on the ground. Its table is that of `car/tyres.rs`, and its chart that of `tyre.wgsl`.
#define_import_path crumple::mould

#import crumple::{
    model::{Moved, tyres},
    vertex::Vertex,
}

const SPOKES = 32;
// A wall swells by this many times the depth that its tread is pressed in, and no further than the limit.
const BULGE = 2.6;
const MAX_BULGE_M = 0.055;

fn pressed_m(row: i32, spoke: i32, shoulder: f32) -> f32 {
    let shoulders = textureLoad(tyres, vec2((spoke + 2 * SPOKES) % SPOKES, row), 0).xy * 0.255;
    return mix(shoulders.x, shoulders.y, shoulder);
}

// Pulls a tyre in where the ground presses it. Its walls bulge there, and for some way to either side.
fn moulded(vertex: Vertex, row: i32) -> Moved {
    let outward = vec3(0.0, normalize(vertex.position.yz));
    let spoke = i32(round(atan2(outward.z, outward.y) / radians(360.0) * f32(SPOKES)));
    let shoulder = saturate(0.5 + 0.625 * vertex.chart.y);
    var nearby_m = 0.0;
    for (var side = -3; side <= 3; side++) {
        nearby_m = max(nearby_m, pressed_m(row, spoke + side, shoulder) * (1.0 - f32(side * side) / 13.0));
    }
    let height = vertex.chart.z;
    let bulge_m = min(BULGE * nearby_m, MAX_BULGE_M);
    let belly = 6.75 * height * height * (1.0 - height);
    let position = vertex.position - outward * pressed_m(row, spoke, shoulder) * height + vec3(vertex.chart.y * bulge_m * belly, 0.0, 0.0);
    // The top of the belly turns to the sky, which is what shows it from the side.
    let tilt = 22.0 * bulge_m * height * (2.0 - 3.0 * height) * abs(vertex.normal.x);
    return Moved(position, normalize(vertex.normal - outward * 3.0 * tilt), vec4(0.0), 0.0);
}
