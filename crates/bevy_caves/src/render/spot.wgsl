// The form of the rock at one point, whatever it is made of: its beds, joints, broken faces, and the marks of
// water. All are functions of position in the cave's frame, so nothing stretches and chunks have no seams.

#define_import_path bevy_caves::spot

#import bevy_caves::noise::{SPREAD, TWIST, facets, fade, noise, octave, scramble}

// Turns about y, so that what runs down a wall still does.
const SWIVEL = mat3x3<f32>(0.8, 0.0, 0.6, 0.0, 1.0, 0.0, -0.6, 0.0, 0.8);
// Rock breaks into pieces that are wider than they are thick.
const FLATTEN = mat3x3<f32>(0.8, 0.0, 0.0, 0.0, 1.5, 0.0, 0.0, 0.0, 0.8);
// The mean distance between joints, in metres.
const JOINT_SPACING: f32 = 1.7;

struct Spot {
    point: vec3<f32>,
    normal: vec3<f32>,
    // From this pixel to the next across and down, and the size of one, in metres.
    across: vec3<f32>,
    down: vec3<f32>,
    pixel: f32,
    // Octaves of noise, coarsest first. All but the first are faceted.
    broad: vec4<f32>,
    lumps: vec4<f32>,
    chips: vec4<f32>,
    grain: vec4<f32>,
    grit: vec4<f32>,
    // Noise that is drawn out downwards, as water runs: in sheets, and in trickles.
    seep: vec4<f32>,
    trickle: vec4<f32>,
    // Metres up through the beds.
    height: f32,
    // Each from 0 to 1.
    is_floor: f32,
    is_steep: f32,
}

// The bed that a point is in, and the block of that between two joints.
struct Bed {
    // From 0 to 1, the same all through it.
    tone: f32,
    // How much light its cracks and overhangs take, from 0 to 1.
    shadow: f32,
    // The gradient of its relief.
    slope: vec3<f32>,
}

fn spot_at(point: vec3<f32>, normal: vec3<f32>, across: vec3<f32>, down: vec3<f32>, bedding: vec3<f32>) -> Spot {
    var at: Spot;
    at.point = point;
    at.normal = normal;
    at.across = across;
    at.down = down;
    at.pixel = length(abs(across) + abs(down)) * 0.7;
    at.broad = octave(point, TWIST, 5.0, 0.0);
    let bent = point + at.broad.xyz * 0.25;
    at.lumps = facets(bent, TWIST * FLATTEN, 1.9, at.pixel);
    at.chips = facets(bent + at.lumps.w * 0.1, transpose(TWIST) * FLATTEN, 0.55, at.pixel);
    at.grain = facets(point + at.chips.w * 0.05, TWIST * TWIST, 0.15, at.pixel);
    at.grit = facets(point + at.grain.w * 0.015, transpose(TWIST), 0.04, at.pixel);
    at.seep = noise(SWIVEL * point * vec3(0.33, 0.11, 0.33));
    at.trickle = noise((point + at.seep.xyz * 0.12) * SWIVEL * vec3(5.0, 0.3, 5.0));
    at.trickle = vec4(SWIVEL * (at.trickle.xyz * vec3(1.0, 0.06, 1.0)), at.trickle.w) * fade(at.pixel, 0.04, 0.16);
    at.height = dot(point, bedding) + at.broad.w * 0.45 + at.lumps.w * 0.06 + at.chips.w * 0.025 + at.grain.w * 0.012;
    at.is_floor = smoothstep(0.66, 0.84, upness(at));
    at.is_steep = fade(abs(normal.y), 0.55, 0.85);
    return at;
}

// The turf and the calcite that the alpha of a vertex's colour holds, as `shade` in meshes.rs packs them.
fn cover_in(alpha: f32) -> vec2<f32> {
    let bits = 255u - u32(round(saturate(alpha) * 255.0));
    return vec2(f32(bits >> 4u), f32(bits & 15u)) / 15.0;
}

fn upness(at: Spot) -> f32 {
    return at.normal.y + at.lumps.w * 0.1 + at.chips.w * 0.1;
}

// The gradient of the relief of broken stone.
fn breaks(at: Spot) -> vec3<f32> {
    return at.lumps.xyz * 0.24 + at.chips.xyz * (0.16 + 0.1 * at.lumps.w) + at.grain.xyz * (0.09 + 0.07 * at.chips.w);
}

// One of a row of slabs of uneven thickness, about 1 on average.
struct Slab {
    // How far it is to its low face, and to its high one.
    gaps: vec2<f32>,
    // From -1 to 1: for the slab before it, for itself, and for the one after.
    random: vec3<f32>,
    // The same, for each of its faces.
    faces: vec2<f32>,
}

fn slab(along: f32, row: u32) -> Slab {
    let nearest = round(along);
    let random = scramble((bitcast<u32>(i32(nearest)) + vec4(0u, 1u, 2u, 3u)) * SPREAD.x + row);
    // Each number places a face, and is also that of the slab which ends there.
    let gaps = along - nearest - vec3(-1.0, 0.0, 1.0) - fract(random.yzw * 37.0) * 0.8 + 0.4;
    let before = scramble((bitcast<u32>(i32(nearest)) + vec4(4u)) * SPREAD.x + row).x;
    if gaps.y < 0.0 {
        return Slab(vec2(gaps.x, -gaps.y), random.yzw, fract(random.yz * 211.0) * 2.0 - 1.0);
    }
    return Slab(vec2(gaps.y, -gaps.z), vec3(random.zw, before), fract(random.zw * 211.0) * 2.0 - 1.0);
}

// 1 within `width` of an edge. A line thinner than a pixel is fainter instead.
fn line(gap: f32, width: f32, pixel: f32) -> f32 {
    return saturate(2.0 - 2.0 * gap / (width + pixel)) * width / (width + 0.5 * pixel);
}

// Where a flake has come away, it leaves a small step with an angular outline. This is the gradient of that in
// xyz, and its shadow in w.
fn flakes(at: Spot) -> vec4<f32> {
    let level = at.lumps.w * 1.7 + at.chips.w * 0.5 + at.grain.w * 0.12;
    let slope = at.lumps.xyz * (1.7 / 1.9) + at.chips.xyz * (0.5 / 0.55);
    let uphill = slope - at.normal * dot(slope, at.normal);
    let steepness = max(length(uphill), 0.3);
    // In metres, and negative below the step.
    let gap = (level - round(level)) / steepness;
    let pixel = (abs(dot(at.across, uphill)) + abs(dot(at.down, uphill))) / steepness;
    let shown = smoothstep(-0.25, 0.2, at.chips.w * 0.5 + sin(round(level) * 2.4 + at.broad.w * 5.0) * 0.5) * fade(at.pixel, 0.04, 0.14);
    let shadow = line(abs(gap), 0.009, pixel) * 0.7 + step(gap, 0.0) * fade(-gap, 0.0, 0.12) * 0.25;
    return vec4(uphill / steepness * line(abs(gap - 0.025), 0.035, pixel) * 1.2, shadow) * shown;
}

// Beds about `size` metres thick, which stand out from the wall by different amounts.
fn bed_at(at: Spot, size: f32, bedding: vec3<f32>) -> Bed {
    let own = slab(at.height / size, 0u);
    let gaps = own.gaps * size;
    let rise = abs(dot(at.across, bedding)) + abs(dot(at.down, bedding));
    let sharpness = fade(rise, 0.15 * size, 0.6 * size);
    // Beds show where the wall cuts across them. In places they have weathered into one mass.
    let facing = dot(at.normal, bedding);
    let weathering = smoothstep(vec2(-0.45), vec2(0.25), at.lumps.w * 0.5 - at.seep.w * 0.5 + own.faces * 0.45);
    let shown = weathering * fade(abs(facing), 0.8, 0.97) * sharpness;
    // How far the next bed down, and the next up, stand out from this one.
    let steps = clamp((own.random.xz - own.random.y) * 1.5, vec2(-1.0), vec2(1.0)) * shown;
    let lips = smoothstep(vec2(0.08 + rise), vec2(0.05), gaps * (1.0 + 0.6 * at.chips.w)) * max(-steps, vec2(0.0));
    let parting = max(line(gaps.x, 0.013, rise) * shown.x, line(gaps.y, 0.013, rise) * shown.y);
    let overhang = max(steps.y, 0.0) * fade(gaps.y, 0.0, 0.22);

    // Each bed has its own joints, in whichever of two directions crosses the wall.
    let runs_along_x = abs(at.normal.x) + at.broad.w * 0.3 < abs(at.normal.z);
    let heading = select(vec3(0.1, 0.12, 0.98), vec3(0.98, -0.15, -0.1), runs_along_x) + vec3(0.0, own.random.y * 0.25, 0.0);
    let wander = at.lumps.w * 0.12 + at.chips.w * 0.04 + at.grain.w * 0.015;
    let block = slab((dot(at.point, heading) + wander) / JOINT_SPACING, bitcast<u32>(own.random.y));
    let run = abs(dot(at.across, heading)) + abs(dot(at.down, heading));
    let is_jointed = smoothstep(0.0, 0.25, abs(abs(at.normal.x) + at.broad.w * 0.3 - abs(at.normal.z))) * sharpness * max(shown.x, shown.y);
    let opening = saturate(block.faces * 1.5 + 0.6);
    let joint = max(line(block.gaps.x * JOINT_SPACING, 0.014, run) * opening.x, line(block.gaps.y * JOINT_SPACING, 0.014, run) * opening.y);

    var bed: Bed;
    bed.tone = mix(0.5, saturate(0.5 + 0.5 * own.random.y + 0.12 * block.random.y * is_jointed), sharpness * fade(abs(facing), 0.7, 1.05));
    bed.shadow = max(max(parting, joint * is_jointed) * 0.8, overhang * 0.6);
    let tilt = heading * block.random.y * 0.3 + bedding * block.faces.x * 0.25;
    bed.slope = bedding * (lips.x - lips.y) * 1.3 + tilt * is_jointed;
    return bed;
}
