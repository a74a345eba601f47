// What each material looks like. Every pattern is a function of position, so nothing stretches and chunks
// have no seams.

#define_import_path bevy_caves::stone

#import bevy_caves::noise::{TWIST, fade, noise, octave, shard}

// As `Pattern` in looks.rs.
const PALETTE: u32 = 0u;
const LAYERED: u32 = 2u;
const ORE: u32 = 3u;
const JOINTED: u32 = 4u;

struct Look {
    color: vec3<f32>,
    roughness: f32,
    accent: vec3<f32>,
    metallic: f32,
    glow: f32,
    texture_size: f32,
    texture_layer: i32,
    pattern: u32,
}

struct Rock {
    wall: vec4<f32>,
    strata: vec4<f32>,
    ground: vec4<f32>,
    ceiling: vec4<f32>,
    strata_size: f32,
    bump: f32,
    occlusion: f32,
    texture_size: f32,
    bedding: vec3<f32>,
    light: vec4<f32>,
    looks: array<Look, 256>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> rock: Rock;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var wall_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var wall_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var floor_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(104) var floor_sampler: sampler;
// It borrows the wall's sampler, since some platforms allow only sixteen.
@group(#{MATERIAL_BIND_GROUP}) @binding(105) var look_textures: texture_2d_array<f32>;

// What all materials share at one point of the wall.
struct Spot {
    point: vec3<f32>,
    normal: vec3<f32>,
    // From this pixel to the next across and down, and the size of one, in metres.
    across: vec3<f32>,
    down: vec3<f32>,
    pixel: f32,
    // Octaves of noise, coarsest first.
    broad: vec4<f32>,
    lumps: vec4<f32>,
    chips: vec4<f32>,
    grain: vec4<f32>,
    grit: vec4<f32>,
    // Metres up through the beds.
    height: f32,
    is_floor: f32,
    // The dark lines and the relief of broken stone.
    crease: f32,
    breaks: vec3<f32>,
}

struct Stone {
    color: vec3<f32>,
    glow: vec3<f32>,
    // The gradient of its relief.
    slope: vec3<f32>,
    roughness: f32,
    metallic: f32,
}

fn spot_at(point: vec3<f32>, normal: vec3<f32>) -> Spot {
    var at: Spot;
    at.point = point;
    at.normal = normal;
    at.across = dpdx(point);
    at.down = dpdy(point);
    at.pixel = length(abs(at.across) + abs(at.down));
    at.broad = octave(point, TWIST, 5.0, 0.0);
    at.lumps = octave(point + at.broad.xyz * 0.3, transpose(TWIST), 1.1, at.pixel);
    at.chips = octave(point + at.lumps.xyz * 0.1, TWIST * TWIST, 0.37, at.pixel);
    at.grain = octave(point, TWIST, 0.11, at.pixel);
    at.grit = octave(point, transpose(TWIST), 0.035, at.pixel);
    at.height = dot(point, rock.bedding) + at.broad.w * 0.7 + at.lumps.w * 0.12 + at.chips.w * 0.03;
    at.is_floor = smoothstep(0.62, 0.85, upness(at));
    // Folding the noise at zero gives the creases and sharp edges of broken stone.
    at.crease = fade(abs(at.lumps.w + at.chips.w * 0.15), 0.0, 0.09) * smoothstep(-0.1, 0.5, at.broad.w) * fade(at.pixel, 0.05, 0.2);
    at.breaks = at.lumps.xyz * clamp(at.lumps.w * 12.0, -1.0, 1.0) * 0.3 + at.chips.xyz * clamp(at.chips.w * 10.0, -1.0, 1.0) * 0.2;
    return at;
}

fn upness(at: Spot) -> f32 {
    return at.normal.y + at.lumps.w * 0.12 + at.chips.w * 0.08;
}

// Bands about `size` metres thick along the beds: their shade in x, and their relief in y.
fn bands(at: Spot, size: f32) -> vec2<f32> {
    let height = at.height / size;
    let bed = noise(vec3(at.point.x * 0.03, height, at.point.z * 0.03));
    let parting = noise(vec3(at.point.x * 0.2, height * 4.3, at.point.z * 0.2)) * fade(at.pixel / size, 0.04, 0.2);
    return vec2(smoothstep(-0.25, 0.45, bed.w + parting.w * 0.35), bed.y * 0.22 + parting.y * 0.12);
}

// Where a texture lies when it is projected along one axis, and how much that counts.
struct Projection {
    uv: vec2<f32>,
    across: vec2<f32>,
    down: vec2<f32>,
    weight: f32,
}

fn flattened(vector: vec3<f32>, axis: u32) -> vec2<f32> {
    return select(select(vector.xy, vector.xz, axis == 1u), vector.zy, axis == 0u);
}

// It repeats whatever the sampler says, since Bevy's default one clamps.
fn project(at: Spot, axis: u32, size: f32) -> Projection {
    let squares = at.normal * at.normal;
    let weights = squares * squares / dot(squares, squares);
    return Projection(fract(flattened(at.point, axis) / size), flattened(at.across, axis) / size, flattened(at.down, axis) / size, weights[axis]);
}

// Stone of one colour, with the blotches, relief and damp that all stone has.
fn weathered(at: Spot, color: vec3<f32>, relief: vec3<f32>, roughness: f32) -> Stone {
    var stone: Stone;
    stone.color = color * (1.0 - 0.5 * at.crease)
        * (1.0 + at.broad.w * 0.2 + at.lumps.w * 0.16 + at.chips.w * 0.16 + at.grain.w * 0.14 + at.grit.w * 0.1);
    stone.slope = relief * mix(1.0, 0.6, at.is_floor) + at.grain.xyz * 0.14 + at.grit.xyz * 0.08;
    // Patches of wall are damp, and floors dusty.
    let damp = smoothstep(0.15, 0.6, at.lumps.w * 0.5 - at.broad.w) * (1.0 - at.is_floor);
    stone.roughness = roughness * (1.0 - 0.4 * damp) + 0.25 * at.is_floor;
    return stone;
}

fn in_palette(at: Spot, base: Stone) -> Stone {
    var wall_pattern = vec3(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        let on = project(at, axis, rock.texture_size);
        wall_pattern += textureSampleGrad(wall_texture, wall_sampler, on.uv, on.across, on.down).rgb * on.weight;
    }
    let above = project(at, 1u, rock.texture_size);
    let floor_pattern = textureSampleGrad(floor_texture, floor_sampler, above.uv, above.across, above.down).rgb;

    let strata = bands(at, rock.strata_size);
    var color = mix(rock.wall.rgb, rock.strata.rgb, strata.x);
    color = mix(color, rock.ceiling.rgb, smoothstep(0.35, 0.85, -upness(at)) * 0.75) * wall_pattern;
    color = mix(color, rock.ground.rgb * floor_pattern, at.is_floor * 0.9);
    var stone = weathered(at, base.color * color, at.breaks + rock.bedding * strata.y, base.roughness);
    stone.metallic = base.metallic;
    stone.glow = base.glow;
    return stone;
}

fn mottled(at: Spot, look: Look) -> Stone {
    let specks = smoothstep(-0.25, 0.45, at.chips.w * 0.4 + at.grain.w * 0.6 + at.grit.w * 0.7);
    var stone = weathered(at, mix(look.color, look.accent, specks), at.breaks * 0.7 + at.grain.xyz * 0.1, look.roughness);
    stone.metallic = look.metallic;
    return stone;
}

fn layered(at: Spot, look: Look) -> Stone {
    let leaves = bands(at, 0.17);
    let sharpness = fade(at.pixel, 0.06, 0.25);
    // Dust dulls a floor, which would otherwise be a patchwork of beds.
    let color = mix(mix(look.color, look.accent, mix(0.4, leaves.x, sharpness)), rock.ground.rgb, at.is_floor * 0.45);
    var stone = weathered(at, color, at.breaks * 0.7 + rock.bedding * leaves.y * 1.4 * sharpness, look.roughness);
    stone.metallic = look.metallic;
    return stone;
}

// Clumps of crystals, set in stone of the accent's colour. Each is a small mirror that faces its own way,
// so they glint.
fn ore(at: Spot, look: Look) -> Stone {
    let crystal = shard(TWIST * at.point / 0.05);
    let sharpness = fade(at.pixel, 0.03, 0.1);
    // Thickest along the zeros of the noise, which wind through the stone as stringers do.
    let richness = saturate(1.0 - 3.0 * abs(at.chips.w + at.lumps.w * 0.5 + at.grain.w * 0.25)) * 0.95 + 0.06;
    let is_crystal = mix(richness, step(crystal.random.w * 0.5 + 0.5, richness), sharpness);
    let stain = 0.55 + 0.35 * (at.grain.w + at.grit.w) - 0.25 * richness;
    var stone = weathered(at, look.accent * (stain + 0.2), at.breaks + at.grain.xyz * 0.15, mix(look.roughness, 1.0, 0.6));
    let rim = fade(crystal.inset, 0.0, 0.2) * fade(at.pixel, 0.008, 0.03);
    stone.color = mix(stone.color, look.color * (1.0 + crystal.random.x * 0.3 * sharpness - 0.4 * rim), is_crystal);
    stone.slope = mix(stone.slope, at.breaks * 0.5 + crystal.random.xyz * 0.6, is_crystal * sharpness);
    stone.roughness = mix(stone.roughness, look.roughness, is_crystal);
    // Bare metal with nothing to reflect is black, and caves are dark.
    stone.metallic = look.metallic * mix(0.2, 0.8, is_crystal);
    return stone;
}

// Great blocks with tight joints. If it glows, the light comes through those.
fn jointed(at: Spot, look: Look) -> Stone {
    let block = shard(TWIST * (at.point + at.chips.xyz * 0.015) / 0.9);
    let joint = fade(block.inset, 0.01, 0.05 + at.pixel) * 0.05 / (0.05 + at.pixel * 0.5);
    let speckle = saturate(0.4 + block.random.w * 0.35 + at.grit.w * 0.5);
    let glows = look.glow > 0.0;
    var plain = at;
    plain.crease = joint * 1.7;
    let color = select(mix(look.color, look.accent, speckle), look.accent * (0.6 + speckle), glows);
    var stone = weathered(plain, color, at.breaks * 0.4 + block.random.xyz * 0.45, look.roughness);
    stone.metallic = look.metallic;
    stone.glow = look.color * look.glow * (joint + 0.12 * fade(block.inset, 0.0, 0.35) + 0.01);
    return stone;
}

// `base` is what the standard material says, which only the palette heeds.
fn stone_of(material: u32, at: Spot, base: Stone) -> Stone {
    let look = rock.looks[material];
    var stone: Stone;
    if look.pattern == PALETTE {
        return in_palette(at, base);
    } else if look.pattern == LAYERED {
        stone = layered(at, look);
    } else if look.pattern == ORE {
        stone = ore(at, look);
    } else if look.pattern == JOINTED {
        stone = jointed(at, look);
    } else {
        stone = mottled(at, look);
    }
    if look.texture_layer >= 0 {
        var pattern = vec3(0.0);
        for (var axis = 0u; axis < 3u; axis++) {
            let on = project(at, axis, look.texture_size);
            pattern += textureSampleGrad(look_textures, wall_sampler, on.uv, look.texture_layer, on.across, on.down).rgb * on.weight;
        }
        stone.color *= pattern;
    }
    if look.pattern != JOINTED {
        stone.glow = stone.color * look.glow;
    }
    return stone;
}
