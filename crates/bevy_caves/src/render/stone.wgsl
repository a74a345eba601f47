// What each material looks like. A pixel is all one material, and each pattern is worked out once for whichever
// needs it, since a branch that some pixels take is paid for by their neighbours too.

#define_import_path bevy_caves::stone

#import bevy_caves::noise::{Shard, TWIST, fade, shard}
#import bevy_caves::spot::{Bed, Spot, bed_at, breaks, flakes, upness}

// As `Pattern` in looks.rs.
const PALETTE: u32 = 0u;
const MOTTLED: u32 = 1u;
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
    turf: vec4<f32>,
    strata_size: f32,
    bump: f32,
    occlusion: f32,
    texture_size: f32,
    bedding: vec3<f32>,
    light: vec4<f32>,
    cave_from_world: mat4x4<f32>,
    looks: array<Look, 256>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> rock: Rock;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var wall_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var wall_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var floor_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(104) var floor_sampler: sampler;
// It borrows the wall's sampler, since some platforms allow only sixteen.
@group(#{MATERIAL_BIND_GROUP}) @binding(105) var look_textures: texture_2d_array<f32>;

struct Stone {
    color: vec3<f32>,
    glow: vec3<f32>,
    // The gradient of its relief.
    slope: vec3<f32>,
    roughness: f32,
    metallic: f32,
    // 1 for broken rock, and 0 for what is soft or has flowed.
    hardness: f32,
}

// What may lie on the stone, each from 0 to 1.
struct Cover {
    turf: f32,
    calcite: f32,
    // Dust and pebbles. A loose stone has none.
    sediment: f32,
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

fn palette_color(at: Spot, bed: Bed) -> vec3<f32> {
    let banded = mix(rock.wall.rgb, rock.strata.rgb, smoothstep(0.25, 0.85, bed.tone + at.chips.w * 0.1));
    let color = mix(banded, rock.ceiling.rgb, smoothstep(0.35, 0.85, -upness(at)) * 0.75);
#ifdef ROCK_PALETTE_TEXTURES
    var pattern = vec3(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        let on = project(at, axis, rock.texture_size);
        pattern += textureSampleGrad(wall_texture, wall_sampler, on.uv, on.across, on.down).rgb * on.weight;
    }
    return color * pattern;
#else
    return color;
#endif
}

fn sediment_color(at: Spot) -> vec3<f32> {
#ifdef ROCK_PALETTE_TEXTURES
    let above = project(at, 1u, rock.texture_size);
    return rock.ground.rgb * textureSampleGrad(floor_texture, floor_sampler, above.uv, above.across, above.down).rgb;
#else
    return rock.ground.rgb;
#endif
}

fn look_texture(at: Spot, look: Look) -> vec3<f32> {
#ifdef ROCK_LOOK_TEXTURES
    var pattern = vec3(0.0);
    for (var axis = 0u; axis < 3u; axis++) {
        let on = project(at, axis, max(look.texture_size, 0.001));
        pattern += textureSampleGrad(look_textures, wall_sampler, on.uv, max(look.texture_layer, 0), on.across, on.down).rgb * on.weight;
    }
    return select(vec3(1.0), pattern, look.texture_layer >= 0 && look.pattern != PALETTE);
#else
    return vec3(1.0);
#endif
}

// Multiplies a colour. Hollows hold dirt, and edges are worn pale.
fn blotches(at: Spot) -> f32 {
    return 1.0 + at.broad.w * 0.16 + at.lumps.w * 0.2 + at.chips.w * 0.2 + at.grain.w * 0.22 + at.grit.w * 0.24;
}

// Rock as water has left it. `piece` is a scallop on a wall, and a pebble on a floor. Rock that `is_massive` has few
// cracks, and what flows over it is of its own colour, as on ice.
fn weathered(at: Spot, bed: Bed, piece: Shard, bare: Stone, cover: Cover, dust: vec4<f32>, is_massive: bool) -> Stone {
    var stone = bare;
    let flake = flakes(at);
    let bedded = select(1.0, 0.3, is_massive);
    stone.color *= blotches(at) * (1.0 - max(bed.shadow * bedded, flake.w));
    stone.slope = breaks(at) + bed.slope * bedded + flake.xyz;

    // Where a stream ran, it left cups with sharp rims.
    let scalloped = smoothstep(0.45, 0.7, at.broad.w - at.seep.w * 0.4 + at.lumps.w * 0.3) * fade(upness(at), 0.45, 0.62) * fade(at.pixel, 0.03, 0.12);
    stone.slope = mix(stone.slope, piece.offset * TWIST * (0.7 + 0.35 * piece.random.x) + piece.random.yzw * 0.12 + stone.slope * 0.5, scalloped * 0.85);
    stone.color *= 1.0 + scalloped * (0.1 - 0.5 * piece.inset);

    // Where water seeps, it leaves dark streaks, and then a ribbed sheet of calcite over the cracks.
    let seeping = at.seep.w + at.trickle.w * 0.16;
    let wet = smoothstep(0.0, 0.35, at.trickle.w * 0.7 + at.seep.w - 0.3) * at.is_steep;
    stone.color *= 1.0 - 0.45 * wet;
    stone.roughness *= 1.0 - 0.55 * wet;
    let flowstone = max(smoothstep(0.42, 0.5, seeping) * at.is_steep, smoothstep(0.2, 0.6, cover.calcite + at.trickle.w * 0.15));
    let calcite = mix(rock.wall.rgb, bare.color, select(0.25, 0.95, is_massive)) * (1.15 + 0.45 * at.trickle.w + 0.3 * at.lumps.w + 0.12 * at.grain.w + 0.12 * at.grit.w);
    stone.color = mix(stone.color, calcite, flowstone);
    let ripples = vec3(0.0, sin(at.point.y * 24.0 + at.trickle.w * 5.0 + at.lumps.w * 7.0) * 0.11 * fade(at.pixel, 0.01, 0.05), 0.0);
    stone.slope = mix(stone.slope, at.trickle.xyz * 0.5 + ripples + at.chips.xyz * 0.06, flowstone * 0.9);
    stone.roughness = mix(stone.roughness, bare.roughness * 0.45, flowstone);

    let buried = at.is_floor * cover.sediment * smoothstep(0.35, 0.15, at.lumps.w + at.broad.w * 0.6 + at.chips.w * 0.2 + (1.0 - at.normal.y) * 2.0);
    let is_pebble = smoothstep(0.08, 0.2, piece.inset) * step(0.45 + at.lumps.w * 0.6 - at.seep.w * 0.7, piece.random.w) * fade(at.pixel, 0.015, 0.05);
    let dusty = mix(bare.color, dust.rgb, dust.a);
    let ground = mix(dusty * (blotches(at) + 0.2 * at.grit.w), mix(dusty, bare.color, 0.5) * (1.1 + 0.5 * piece.random.x), is_pebble);
    // Even a bare floor is dusty.
    stone.color *= mix(vec3(1.0), dusty / max(bare.color, vec3(0.001)), 0.7 * at.is_floor * cover.sediment);
    stone.color = mix(stone.color, ground, buried);
    stone.slope = mix(stone.slope, mix(breaks(at) * 0.45 + at.grain.xyz * 0.08, piece.offset * TWIST * -1.6, is_pebble), buried);
    stone.roughness += 0.25 * buried;
    stone.hardness = (1.0 - flowstone) * (1.0 - 0.6 * buried);
    stone.slope += at.grit.xyz * (0.09 + 0.07 * at.grain.w) * (1.0 - flowstone);
    return stone;
}

// Clumps of crystals, set in stone of the accent's colour. Each is a small mirror that faces its own way,
// so they glint.
fn ore(at: Spot, crystal: Shard, look: Look) -> Stone {
    let sharpness = fade(at.pixel, 0.02, 0.07);
    // Thickest along the zeros of the noise, which wind through the stone as stringers do.
    let richness = saturate(1.5 - 6.0 * abs(at.chips.w * 0.8 + at.lumps.w * 0.6 + at.grain.w * 0.2)) * 0.97 + 0.02;
    let is_crystal = mix(richness, step(crystal.random.w * 0.5 + 0.5, richness), sharpness);
    let matrix = look.accent * (0.75 + 0.35 * (at.grain.w + at.grit.w) - 0.25 * richness) * blotches(at);
    let rim = fade(crystal.inset, 0.0, 0.2) * fade(at.pixel, 0.006, 0.02);
    var stone: Stone;
    stone.color = mix(matrix, look.color * (1.0 + crystal.random.x * 0.3 * sharpness - 0.4 * rim), is_crystal);
    stone.slope = mix(breaks(at) * 1.3, breaks(at) * 0.5 + crystal.random.xyz * 0.6, is_crystal * sharpness);
    stone.roughness = mix(mix(look.roughness, 1.0, 0.6), look.roughness, is_crystal);
    // Bare metal with nothing to reflect is black, and caves are dark.
    stone.metallic = look.metallic * mix(0.2, 0.8, is_crystal);
    return stone;
}

// Great blocks with tight joints. If it glows, the light comes through those.
fn jointed(at: Spot, block: Shard, look: Look) -> Stone {
    let joint = fade(block.inset, 0.005, 0.035 + at.pixel) * 0.05 / (0.05 + at.pixel * 0.5);
    let speckle = saturate(0.4 + block.random.w * 0.35 + at.grit.w * 0.5);
    let color = select(mix(look.color, look.accent, speckle), look.accent * (0.6 + speckle), look.glow > 0.0);
    let glow = look.color * look.glow * (joint + 0.12 * fade(block.inset, 0.0, 0.35) + 0.01);
    let slope = breaks(at) * 0.5 + block.random.xyz * 0.45 + at.grit.xyz * 0.07;
    return Stone(color * blotches(at) * (1.0 - 0.85 * joint), glow, slope, look.roughness, look.metallic, 1.0);
}

fn under_turf(at: Spot, bare: Stone, turf: f32) -> Stone {
    let ragged = at.lumps.w * 0.12 + at.chips.w * 0.2 + at.grain.w * 0.15;
    let share = smoothstep(0.42, 0.62, min(turf, 0.5 + (at.normal.y - 0.72) * 2.0) + ragged) * saturate(turf * 8.0) * rock.turf.a;
    // Some of it is lush, and some dry.
    let dryness = smoothstep(-0.5, 0.8, at.broad.w * 0.7 + at.seep.w * 0.4 + at.chips.w * 0.3);
    let hue = mix(vec3(0.8, 0.95, 0.9), vec3(1.35, 1.1, 0.95), dryness);
    let color = rock.turf.rgb * hue * (1.0 + at.lumps.w * 0.1 + at.chips.w * 0.15 + at.grain.w * 0.25 + at.grit.w * 0.45);
    let slope = at.chips.xyz * 0.02 + at.grit.xyz * 0.1;
    return Stone(mix(bare.color, color, share), bare.glow * (1.0 - share), mix(bare.slope, slope, share), mix(bare.roughness, 1.0, share), bare.metallic * (1.0 - share), bare.hardness * (1.0 - share));
}

// The size of the shards in a pattern, in metres.
fn shard_size(at: Spot, pattern: u32) -> f32 {
    let of_water = select(0.45, 0.085, at.is_floor > 0.0);
    return select(select(of_water, 1.1, pattern == JOINTED), 0.06, pattern == ORE);
}

// `base` is what the standard material says, which only the palette heeds.
fn stone_of(look: Look, at: Spot, base: Stone, cover: Cover) -> Stone {
    let size = shard_size(at, look.pattern);
    let piece = shard(TWIST * (at.point / size + at.broad.xyz * 0.5) + vec3(at.chips.w, at.lumps.w * 2.0, -at.chips.w) * 0.25);
    let bed = bed_at(at, select(rock.strata_size, 0.3, look.pattern == LAYERED), rock.bedding);

    let is_palette = look.pattern == PALETTE;
    let specks = smoothstep(-0.25, 0.45, at.chips.w * 0.4 + at.grain.w * 0.6 + at.grit.w * 0.7);
    let own = mix(look.color, look.accent, select(specks, bed.tone, look.pattern == LAYERED));
    var stone = Stone(own, vec3(0.0), vec3(0.0), look.roughness, look.metallic, 1.0);
    if is_palette {
        stone = Stone(base.color * palette_color(at, bed), base.glow, vec3(0.0), base.roughness, base.metallic, 1.0);
    }
    // Dust dulls a floor, which would otherwise be a patchwork of beds.
    let dust = select(vec4(rock.ground.rgb, select(0.15, 0.5, look.pattern == LAYERED)), vec4(base.color * sediment_color(at), 0.9), is_palette);
    stone = weathered(at, bed, piece, stone, cover, dust, look.pattern == MOTTLED);
    if look.pattern == ORE {
        stone = ore(at, piece, look);
    } else if look.pattern == JOINTED {
        stone = jointed(at, piece, look);
    }
    stone.color *= look_texture(at, look);
    if !is_palette && look.pattern != JOINTED {
        stone.glow = stone.color * look.glow;
    }
    return under_turf(at, stone, cover.turf);
}
