// Randomness that depends only on its argument.
#define_import_path crumple::noise

// From 0 to 1, for a point with whole coordinates.
fn scatter(cell: vec3<f32>) -> f32 {
    let bits = bitcast<vec3<u32>>(vec3<i32>(cell)) * vec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    var mixed = bits.x ^ bits.y ^ bits.z;
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    return f32((mixed ^ (mixed >> 13u)) & 0xffffu) / 65535.0;
}

// From -1 to 1, and flat within each tetrahedron of a skewed grid: the facets of crumpled sheet.
fn facets(point: vec3<f32>) -> f32 {
    let skewed = point + dot(point, vec3(1.0 / 3.0));
    let cell = floor(skewed);
    let within = skewed - cell;
    let most = max(within.x, max(within.y, within.z));
    let least = min(within.x, min(within.y, within.z));
    let middle = within.x + within.y + within.z - most - least;
    let blend = scatter(cell) * (1.0 - most)
        + scatter(cell + step(vec3(most), within)) * (most - middle)
        + scatter(cell + 1.0 - step(within, vec3(least))) * (middle - least)
        + scatter(cell + 1.0) * least;
    return blend * 2.0 - 1.0;
}
