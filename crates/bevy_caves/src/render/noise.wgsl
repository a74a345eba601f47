// Patterns that fill space.

#define_import_path bevy_caves::noise

// Turns each octave, so that their grids never line up.
const TWIST = mat3x3<f32>(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);

const SPREAD = vec3<u32>(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);

fn scramble(cells: vec4<u32>) -> vec4<f32> {
    var bits = (cells ^ (cells >> vec4(15u))) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> vec4(13u))) * 0x297a2d39u;
    return vec4<f32>(bits >> vec4(8u)) / 8388608.0 - 1.0;
}

// Value noise from -1 to 1 in w, and its gradient in xyz.
fn noise(point: vec3<f32>) -> vec4<f32> {
    let cell = bitcast<vec3<u32>>(vec3<i32>(floor(point))) * SPREAD;
    let corners = cell.x + cell.y + cell.z + vec4(0u, SPREAD.x, SPREAD.y, SPREAD.x + SPREAD.y);
    let near = scramble(corners);
    let rise = scramble(corners + SPREAD.z) - near;
    let at = fract(point);
    let ease = at * at * (3.0 - 2.0 * at);
    let face = near + rise * ease.z;
    let rows = mix(face.xz, face.yw, ease.x);
    let rises = mix(rise.xz, rise.yw, ease.x);
    let slope = vec3(mix(face.y - face.x, face.w - face.z, ease.y), rows.y - rows.x, mix(rises.x, rises.y, ease.y));
    return vec4(slope * 6.0 * at * (1.0 - at), mix(rows.x, rows.y, ease.y));
}

fn fade(value: f32, whole: f32, gone: f32) -> f32 {
    return 1.0 - smoothstep(whole, gone, value);
}

// One octave with features `size` metres across. It fades out before it is smaller than a pixel.
fn octave(point: vec3<f32>, turn: mat3x3<f32>, size: f32, pixel: f32) -> vec4<f32> {
    let value = noise(turn * point / size);
    return vec4(value.xyz * turn, value.w) * fade(pixel, size * 0.15, size * 0.6);
}

// The rotation in a transform whose scale is the same along each axis.
fn turn_of(transform: mat4x4<f32>) -> mat3x3<f32> {
    return mat3x3(transform[0].xyz, transform[1].xyz, transform[2].xyz) * (1.0 / length(transform[0].xyz));
}

// The one round a point, of the tetrahedra that fill space. Their corners are about 1 apart.
struct Tetrahedron {
    // From its first corner to the second and the third, on the skewed grid. The last is at (1, 1, 1).
    second: vec3<f32>,
    third: vec3<f32>,
    // From its first corner to the point, on that grid.
    within: vec3<f32>,
    // For each corner, from -1 to 1.
    random: vec4<f32>,
}

fn tetrahedron(point: vec3<f32>) -> Tetrahedron {
    let skewed = point + dot(point, vec3(1.0 / 3.0));
    let within = fract(skewed);
    let leads = vec3(within.x >= within.y, within.y >= within.z, within.z > within.x);
    let lead = vec3<u32>(leads);
    let second = lead & (1u - lead.zxy);
    let third = lead | (1u - lead.zxy);
    let first = dot(bitcast<vec3<u32>>(vec3<i32>(floor(skewed))), SPREAD);
    let corners = first + vec4(0u, dot(second, SPREAD), dot(third, SPREAD), SPREAD.x + SPREAD.y + SPREAD.z);
    return Tetrahedron(vec3<f32>(second), vec3<f32>(third), within, scramble(corners));
}

// As `octave`, but made of flat faces that meet at sharp edges. `squash` need not be a rotation.
fn facets(point: vec3<f32>, squash: mat3x3<f32>, size: f32, pixel: f32) -> vec4<f32> {
    let it = tetrahedron(squash * point / size);
    let rises = it.random.yzw - it.random.xyz;
    let slope = it.second * rises.x + (it.third - it.second) * rises.y + (1.0 - it.third) * rises.z;
    let value = it.random.x + dot(slope, it.within);
    return vec4((slope + dot(slope, vec3(1.0 / 3.0))) * squash, value) * fade(pixel, size * 0.08, size * 0.35);
}

// One of the angular pieces that space is broken into, each about 1 across.
struct Shard {
    // Its own four numbers, from -1 to 1.
    random: vec4<f32>,
    // From its middle to the point.
    offset: vec3<f32>,
    // About how far the point is from the next shard.
    inset: f32,
}

fn unskewed(step: vec3<f32>) -> vec3<f32> {
    return step - dot(step, vec3(1.0 / 6.0));
}

fn shard(point: vec3<f32>) -> Shard {
    let it = tetrahedron(point);
    let offsets = mat4x3(unskewed(it.within), unskewed(it.within - it.second), unskewed(it.within - it.third), unskewed(it.within - 1.0));
    // Some corners claim more room than others. With much more, they would reach past their tetrahedra.
    let gaps = vec4(dot(offsets[0], offsets[0]), dot(offsets[1], offsets[1]), dot(offsets[2], offsets[2]), dot(offsets[3], offsets[3])) + it.random * 0.11;
    let nearest = min(min(gaps.x, gaps.y), min(gaps.z, gaps.w));
    let is_own = step(gaps, vec4(nearest));
    let others = gaps + is_own * 9.0;
    let random = fract(dot(is_own, it.random) * vec4(17.0, 113.0, 701.0, 2903.0)) * 2.0 - 1.0;
    return Shard(random, offsets * is_own, min(min(others.x, others.y), min(others.z, others.w)) - nearest);
}
