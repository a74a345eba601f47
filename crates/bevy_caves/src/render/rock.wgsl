// Decides which material a pixel of rock is, and lights it.

#import bevy_caves::light::{emission, on_detail, on_model, on_wall}
#import bevy_caves::noise::turn_of
#import bevy_caves::spot::{Spot, cover_in, spot_at}
#import bevy_caves::stone::{Cover, Look, Stone, rock, stone_of}
#import bevy_pbr::{mesh_functions::get_tag, pbr_fragment::pbr_input_from_standard_material, pbr_functions}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::{prepass_io::{VertexOutput, FragmentOutput}, pbr_deferred_functions::deferred_output}
#else
#import bevy_pbr::forward_io::{VertexOutput, FragmentOutput}
#endif

const FACETING: f32 = 0.6;
const SIDELIGHT: f32 = 1.3;

// The strongest claim wins. Noise makes a border ragged by scaling claims, so a material can never stray into a
// triangle that does not have it.
fn winner(materials: vec3<u32>, claims: vec3<f32>, at: Spot) -> u32 {
    let favour = exp2(at.chips.w * 1.1 + at.grain.w * 0.9 + at.grit.w * 0.55);
    let is_second = claims.y > claims.x * favour;
    let is_third = claims.z > select(claims.x, claims.y, is_second) * favour;
    return select(select(materials.x, materials.y, is_second), materials.z, is_third);
}

// Seen at a low angle, a face that sloped far from the eye would be hidden, and not a black blot.
fn bumped(normal: vec3<f32>, slope: vec3<f32>, toward_eye: vec3<f32>) -> vec3<f32> {
    let facing = max(dot(normal, toward_eye), 0.02);
    let level = slope - normal * dot(slope, normal);
    let toward = toward_eye - normal * dot(normal, toward_eye);
    let away = dot(level, toward);
    let allowed = away * inverseSqrt(1.0 + away * away / (0.5 * facing * facing));
    return normalize(normal - level - toward * (allowed - away) / max(dot(toward, toward), 1e-4));
}

fn basis(normal: vec3<f32>, tangent: vec3<f32>) -> mat3x3<f32> {
    let side = normalize(cross(normal, tangent));
    return mat3x3(normal, side, cross(normal, side));
}

@fragment
fn fragment(
    in: VertexOutput,
    @builtin(front_facing) is_front: bool,
#ifdef ROCK_MATERIALS
    @location(10) @interpolate(flat) materials: vec3<u32>,
    @location(11) claims: vec3<f32>,
#endif
#ifdef ROCK_FALLEN
    @location(12) rest_position: vec3<f32>,
    @location(13) rest_normal: vec3<f32>,
#endif
#ifdef ROCK_LIGHT
    @location(12) packed_light: vec4<f32>,
    @location(13) toward_light: vec3<f32>,
#endif
) -> FragmentOutput {
#ifdef VISIBILITY_RANGE_DITHER
    pbr_functions::visibility_range_dither(in.position, in.visibility_range_dither);
#endif
    // Vertex colours hold the ambient occlusion, which is applied below and not as a tint.
    var plain = in;
    var ambient = 1.0;
    var cover = Cover(0.0, 0.0, 1.0);
#ifdef VERTEX_COLORS
    ambient = mix(1.0, saturate(in.color.r), rock.occlusion);
    plain.color = vec4(1.0);
#endif
    var pbr = pbr_input_from_standard_material(plain, is_front);
    let base = Stone(pbr.material.base_color.rgb, pbr.material.emissive.rgb, vec3(0.0), pbr.material.perceptual_roughness, pbr.material.metallic, 1.0);
    let normal = normalize(in.world_normal);
#ifdef ROCK_FALLEN
    let at = spot_at(rest_position, normalize(rest_normal), dpdx(rest_position), dpdy(rest_position), rock.bedding);
    let turn = basis(at.normal, at.across) * transpose(basis(normal, dpdx(in.world_position.xyz)));
#else
    let turn = turn_of(rock.cave_from_world);
    // Steps are taken in the world, which a game keeps near its origin however far out the cave is.
    let across = rock.cave_from_world * vec4(dpdx(in.world_position.xyz), 0.0);
    let down = rock.cave_from_world * vec4(dpdy(in.world_position.xyz), 0.0);
    let at = spot_at((rock.cave_from_world * in.world_position).xyz, turn * normal, across.xyz, down.xyz, rock.bedding);
#endif

#ifdef ROCK_MATERIALS
    let look = rock.looks[winner(materials, claims, at)];
    cover = Cover(in.color.g, in.color.b, 1.0);
#else ifdef ROCK_DETAIL
    let look = rock.looks[get_tag(in.instance_index) >> 24u];
    cover = Cover(cover_in(in.color.a).x, cover_in(in.color.a).y, 0.0);
#else
    var look: Look;
#endif
    let stone = stone_of(look, at, base, cover);

    // Where bare rock bends, its triangles show, and so it has corners.
    let face = normalize(cross(at.down, at.across));
    let corners = (at.normal - face * sign(dot(face, at.normal))) * FACETING * stone.hardness;
    var bump = rock.bump;
#ifdef ROCK_LIGHT
    // A sun that grazes the rock shows far more relief than a headlamp does.
    bump *= 1.0 - 0.6 * packed_light.a * packed_light.a;
#endif
    pbr.N = bumped(normal, bump * (stone.slope + corners) * turn, pbr.V);
    // A headlamp lights all faces alike. They are told apart as if light also came from above and to one side.
    let relief = exp2(SIDELIGHT * dot(turn * (pbr.N - normal), vec3(0.6, 0.85, 0.45)));
    pbr.material.base_color = vec4(min(stone.color * relief * mix(0.35, 1.0, ambient), vec3(1.0)), 1.0);
    pbr.material.emissive = vec4(stone.glow, pbr.material.emissive.a);
    pbr.material.perceptual_roughness = clamp(stone.roughness, 0.1, 1.0);
    pbr.material.metallic = stone.metallic;
    pbr.diffuse_occlusion *= ambient;
    pbr.specular_occlusion *= ambient;
#ifdef ROCK_LIGHT
    pbr.material.emissive = emission(pbr, on_wall(packed_light, toward_light, pbr.N, rock.light));
#endif
#ifdef ROCK_DETAIL
    pbr.material.emissive = emission(pbr, on_detail(in.instance_index, pbr.N, rock.light));
#endif
#ifdef ROCK_FALLEN
    pbr.material.emissive = emission(pbr, on_model(in.instance_index, pbr.N));
#endif

#ifdef PREPASS_PIPELINE
    return deferred_output(in, pbr);
#else
    var out: FragmentOutput;
    out.color = pbr_functions::main_pass_post_lighting_processing(pbr, pbr_functions::apply_pbr_lighting(pbr));
    return out;
#endif
}
