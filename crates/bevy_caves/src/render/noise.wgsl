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

// One of the angular pieces that space is broken into, each about 1 across.
struct Shard {
    // Its own four numbers, from -1 to 1.
    random: vec4<f32>,
    // About how far the point is from the next shard.
    inset: f32,
}

fn shard(point: vec3<f32>) -> Shard {
    let corner = floor(point);
    var nearest = vec2(9.0);
    var random = vec4(0.0);
    for (var n = 0u; n < 8u; n++) {
        let site = corner + vec3<f32>(vec3(n, n >> 1u, n >> 2u) & vec3(1u));
        let cell = bitcast<vec3<u32>>(vec3<i32>(site)) * SPREAD;
        let own = scramble(cell.x + cell.y + cell.z + vec4(0u, SPREAD.y >> 1u, SPREAD.z >> 2u, SPREAD.x >> 3u));
        // Sites that strayed further would be missed by a search of only eight.
        let gap = distance(point, site + own.xyz * 0.3);
        random = select(random, own, gap < nearest.x);
        nearest = vec2(min(nearest.x, gap), clamp(gap, nearest.x, nearest.y));
    }
    return Shard(random, nearest.y - nearest.x);
}
