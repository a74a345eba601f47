// Solid rock: every pattern is a function of position, so nothing stretches and chunks have no seams.

#import bevy_pbr::pbr_fragment::pbr_input_from_standard_material
#ifdef PREPASS_PIPELINE
#import bevy_pbr::{prepass_io::{VertexOutput, FragmentOutput}, pbr_deferred_functions::deferred_output}
#else
#import bevy_pbr::{
    forward_io::{VertexOutput, FragmentOutput},
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
}
#endif

struct Rock {
    wall: vec4<f32>,
    strata: vec4<f32>,
    ground: vec4<f32>,
    ceiling: vec4<f32>,
    strata_size: f32,
    bump: f32,
    occlusion: f32,
    texture_size: f32,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(100) var<uniform> rock: Rock;
@group(#{MATERIAL_BIND_GROUP}) @binding(101) var wall_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(102) var wall_sampler: sampler;
@group(#{MATERIAL_BIND_GROUP}) @binding(103) var floor_texture: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(104) var floor_sampler: sampler;

// Turns each octave, so that their grids never line up.
const TWIST = mat3x3<f32>(0.36, 0.48, -0.8, -0.8, 0.6, 0.0, 0.48, 0.64, 0.6);

fn scramble(cells: vec4<u32>) -> vec4<f32> {
    var bits = (cells ^ (cells >> vec4(15u))) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> vec4(13u))) * 0x297a2d39u;
    return vec4<f32>(bits >> vec4(8u)) / 8388608.0 - 1.0;
}

// Value noise from -1 to 1 in w, and its gradient in xyz.
fn noise(point: vec3<f32>) -> vec4<f32> {
    let spread = vec3(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    let cell = bitcast<vec3<u32>>(vec3<i32>(floor(point))) * spread;
    let corners = cell.x + cell.y + cell.z + vec4(0u, spread.x, spread.y, spread.x + spread.y);
    let near = scramble(corners);
    let rise = scramble(corners + spread.z) - near;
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

// Repeats whatever the sampler says, since Bevy's default one clamps.
fn tiled(image: texture_2d<f32>, filtering: sampler, uv: vec2<f32>) -> vec3<f32> {
    return textureSampleGrad(image, filtering, fract(uv), dpdx(uv), dpdy(uv)).rgb;
}

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
    // Vertex colours hold the ambient occlusion, which is applied below and not as a tint.
    var plain = in;
    var ambient = 1.0;
#ifdef VERTEX_COLORS
    ambient = mix(1.0, in.color.r, rock.occlusion);
    plain.color = vec4(1.0);
#endif
    var pbr = pbr_input_from_standard_material(plain, is_front);
    let point = in.world_position.xyz;
    let normal = normalize(in.world_normal);
    let pixel = length(fwidth(point));

    let broad = octave(point, TWIST, 5.0, 0.0);
    let lumps = octave(point + broad.xyz * 0.3, transpose(TWIST), 1.1, pixel);
    let chips = octave(point + lumps.xyz * 0.1, TWIST * TWIST, 0.37, pixel);
    let grain = octave(point, TWIST, 0.11, pixel);
    let grit = octave(point, transpose(TWIST), 0.035, pixel);

    let height = (point.y + broad.w * 0.7 + lumps.w * 0.12 + chips.w * 0.03) / rock.strata_size;
    let bed = noise(vec3(point.x * 0.03, height, point.z * 0.03));
    let seam = noise(vec3(point.x * 0.2, height * 4.3, point.z * 0.2)) * fade(pixel / rock.strata_size, 0.04, 0.2);
    let up = normal.y + lumps.w * 0.12 + chips.w * 0.08;
    let is_floor = smoothstep(0.62, 0.85, up);
    let is_ceiling = smoothstep(0.35, 0.85, -up);

    // Folding the noise at zero gives the creases and sharp edges of broken stone.
    let crease = fade(abs(lumps.w + chips.w * 0.15), 0.0, 0.09) * smoothstep(-0.1, 0.5, broad.w) * fade(pixel, 0.05, 0.2);
    var slope = lumps.xyz * clamp(lumps.w * 12.0, -1.0, 1.0) * 0.3 + chips.xyz * clamp(chips.w * 10.0, -1.0, 1.0) * 0.2;
    slope.y += bed.y * 0.22 + seam.y * 0.12;
    slope = slope * mix(1.0, 0.6, is_floor) + grain.xyz * 0.14 + grit.xyz * 0.08;
    // Seen edge-on, the far side of a bump would be hidden, and not a dark blot.
    let relief = rock.bump * mix(0.25, 1.0, smoothstep(0.0, 0.5, dot(normal, pbr.V)));
    pbr.N = normalize(normal - relief * (slope - normal * dot(slope, normal)));

    let uv = point / rock.texture_size;
    let weights = pow(abs(normal), vec3(4.0));
    let wall_pattern = (tiled(wall_texture, wall_sampler, uv.zy) * weights.x + tiled(wall_texture, wall_sampler, uv.xz) * weights.y
        + tiled(wall_texture, wall_sampler, uv.xy) * weights.z) / (weights.x + weights.y + weights.z);
    var color = mix(rock.wall.rgb, rock.strata.rgb, smoothstep(-0.25, 0.45, bed.w + seam.w * 0.35));
    color = mix(color, rock.ceiling.rgb, is_ceiling * 0.75) * wall_pattern;
    color = mix(color, rock.ground.rgb * tiled(floor_texture, floor_sampler, uv.xz), is_floor * 0.9);
    color *= 1.0 + broad.w * 0.2 + lumps.w * 0.16 + chips.w * 0.16 + grain.w * 0.14 + grit.w * 0.1;
    color *= (1.0 - 0.5 * crease) * mix(0.35, 1.0, ambient);

    pbr.material.base_color = vec4(pbr.material.base_color.rgb * color, 1.0);
    // Patches of wall are damp, and floors dusty.
    let damp = smoothstep(0.15, 0.6, lumps.w * 0.5 - broad.w) * (1.0 - is_floor);
    pbr.material.perceptual_roughness = clamp(pbr.material.perceptual_roughness * (1.0 - 0.4 * damp) + 0.25 * is_floor, 0.1, 1.0);
    pbr.diffuse_occlusion *= ambient;
    pbr.specular_occlusion *= ambient;

#ifdef PREPASS_PIPELINE
    return deferred_output(in, pbr);
#else
    var out: FragmentOutput;
    out.color = main_pass_post_lighting_processing(pbr, apply_pbr_lighting(pbr));
    return out;
#endif
}
