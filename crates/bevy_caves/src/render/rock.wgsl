// Decides which material a pixel of rock is, and lights it.

#import bevy_caves::light::{emission, on_model, on_wall}
#import bevy_caves::stone::{Spot, Stone, in_palette, rock, spot_at, stone_of}
#import bevy_pbr::pbr_fragment::pbr_input_from_standard_material
#ifdef PREPASS_PIPELINE
#import bevy_pbr::{prepass_io::{VertexOutput, FragmentOutput}, pbr_deferred_functions::deferred_output}
#else
#import bevy_pbr::{
    forward_io::{VertexOutput, FragmentOutput},
    pbr_functions::{apply_pbr_lighting, main_pass_post_lighting_processing},
}
#endif

// 0 where `lead` is negative and 1 where it is positive, with an edge one pixel wide.
fn crisp(lead: f32) -> f32 {
    return saturate(0.5 + lead / max(fwidth(lead), 1e-6));
}

// How much of the pixel each of a triangle's materials covers. The strongest claim wins. Noise makes a
// border ragged by scaling claims, so a material can never stray into a triangle that does not have it.
fn shares(claims: vec3<f32>, at: Spot) -> vec3<f32> {
    let favour = exp2(at.chips.w * 0.9 + at.grain.w * 0.9 + at.grit.w * 0.55);
    let second = crisp(claims.y - claims.x * favour);
    let third = crisp(claims.z - select(claims.x, claims.y, claims.y > claims.x * favour) * favour);
    return vec3(vec2(1.0 - second, second) * (1.0 - third), third);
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
    // Vertex colours hold the ambient occlusion, which is applied below and not as a tint.
    var plain = in;
    var ambient = 1.0;
#ifdef VERTEX_COLORS
    ambient = mix(1.0, saturate(in.color.r), rock.occlusion);
    plain.color = vec4(1.0);
#endif
    var pbr = pbr_input_from_standard_material(plain, is_front);
    let base = Stone(pbr.material.base_color.rgb, pbr.material.emissive.rgb, vec3(0.0), pbr.material.perceptual_roughness, pbr.material.metallic);
    let normal = normalize(in.world_normal);
#ifdef ROCK_FALLEN
    let at = spot_at(rest_position, normalize(rest_normal));
    let world_from_rest = basis(normal, dpdx(in.world_position.xyz)) * transpose(basis(at.normal, at.across));
#else
    let at = spot_at(in.world_position.xyz, normal);
#endif

#ifdef ROCK_MATERIALS
    let cover = shares(claims, at);
    var stone: Stone;
    for (var slot = 0u; slot < 3u; slot++) {
        let share = cover[slot];
        if share > 0.0 {
            let part = stone_of(materials[slot], at, base);
            stone.color += part.color * share;
            stone.glow += part.glow * share;
            stone.slope += part.slope * share;
            stone.roughness += part.roughness * share;
            stone.metallic += part.metallic * share;
        }
    }
#else
    var stone = in_palette(at, base);
#endif
#ifdef ROCK_FALLEN
    stone.slope = world_from_rest * stone.slope;
#endif

    // Seen edge-on, the far side of a bump would be hidden, and not a dark blot.
    let relief = rock.bump * mix(0.25, 1.0, smoothstep(0.0, 0.5, dot(normal, pbr.V)));
    pbr.N = normalize(normal - relief * (stone.slope - normal * dot(stone.slope, normal)));
    pbr.material.base_color = vec4(stone.color * mix(0.35, 1.0, ambient), 1.0);
    pbr.material.emissive = vec4(stone.glow, pbr.material.emissive.a);
    pbr.material.perceptual_roughness = clamp(stone.roughness, 0.1, 1.0);
    pbr.material.metallic = stone.metallic;
    pbr.diffuse_occlusion *= ambient;
    pbr.specular_occlusion *= ambient;
#ifdef ROCK_LIGHT
    pbr.material.emissive = emission(pbr, on_wall(packed_light, toward_light, pbr.N, rock.light));
#endif
#ifdef ROCK_FALLEN
    pbr.material.emissive = emission(pbr, on_model(in.instance_index, pbr.N));
#endif

#ifdef PREPASS_PIPELINE
    return deferred_output(in, pbr);
#else
    var out: FragmentOutput;
    out.color = main_pass_post_lighting_processing(pbr, apply_pbr_lighting(pbr));
    return out;
#endif
}
