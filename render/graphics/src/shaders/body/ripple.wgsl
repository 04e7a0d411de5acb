// The waves that hits send over a body. Lengths are shares of a ripple's radius until the last step.
#define_import_path crumple::ripple

#import crumple::model::{Moved, conditions, model}

// The step over which the waves' slope is measured.
const SLOPE_STEP_M = 0.03;

fn wave(ahead: f32) -> f32 {
    let band = ahead / model.wave_width;
    return exp(-band * band) * cos(radians(360.0) * model.oscillations * band);
}

fn ripple_offset(row: i32, count: i32, rest: vec3<f32>) -> vec3<f32> {
    var sum = vec3(0.0);
    for (var index = 0; index < count; index++) {
        // The contact and the radius; then the normal, as long as the ripple is strong, and the compression wave's front.
        let source = textureLoad(conditions, vec2(3 + 2 * index, row), 0);
        let blow = textureLoad(conditions, vec2(4 + 2 * index, row), 0);
        let away = (rest - source.xyz) / source.w;
        let normal = normalize(blow.xyz);
        let depth = dot(away, normal);
        let across = away - depth * normal;
        let reach = length(away);
        let fade = (1.0 - smoothstep(0.7, 1.0, reach)) * (1.0 - smoothstep(0.0, model.wave_depth, abs(depth)));
        let compression = -normal * model.compression * wave(reach - blow.w);
        let shear = across / max(length(across), model.wave_width) * model.shear * wave(reach - blow.w * model.shear_speed);
        sum += (compression + shear) * fade * length(blow.xyz) * source.w;
    }
    return sum;
}

// Waves run over the undamaged body, so they stay with the metal however it is dented or swung.
fn rippled(dented: Moved, row: i32, count: i32, rest: vec3<f32>, rigid: bool) -> Moved {
    var moved = dented;
    let offset = ripple_offset(row, count, rest);
    moved.position += offset;
    if !rigid {
        let along = normalize(cross(dented.normal, select(vec3(0.0, 1.0, 0.0), vec3(1.0, 0.0, 0.0), abs(dented.normal.y) > 0.7)));
        let across = cross(dented.normal, along);
        let slope = vec2(
            dot(ripple_offset(row, count, rest + along * SLOPE_STEP_M) - offset, dented.normal),
            dot(ripple_offset(row, count, rest + across * SLOPE_STEP_M) - offset, dented.normal),
        ) / SLOPE_STEP_M;
        moved.normal -= along * slope.x + across * slope.y;
    }
    return moved;
}
