// A puff of dust: clouds that billow and thin, and grains that fall. dust.rs describes the mesh.

#import bevy_caves::noise::noise
#import bevy_pbr::{
    forward_io::Vertex,
    mesh_functions::{get_tag, get_world_from_local},
    mesh_view_bindings::view,
    pbr_functions::{apply_pbr_lighting, calculate_view, main_pass_post_lighting_processing},
    pbr_types::{pbr_input_new, STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND, STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT},
    view_transformations::position_world_to_clip,
}

struct Mote {
    @builtin(position) position: vec4<f32>,
    @location(0) world_position: vec4<f32>,
    @location(1) corner: vec2<f32>,
    @location(2) color: vec4<f32>,
    @location(3) random: f32,
    @location(4) is_grain: f32,
}

@vertex
fn vertex(in: Vertex) -> Mote {
    let tag = vec4<f32>((vec4(get_tag(in.instance_index)) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
    let age = tag.w;
    let is_grain = in.normal.z;
    let world_from_local = get_world_from_local(in.instance_index);
    // Air stops a cloud soon, and a grain hardly at all.
    let burst = 1.0 - exp(-5.0 * age);
    let cloud = in.position * (0.25 + 0.6 * burst) - vec3(0.0, 0.35 * age, 0.0);
    let grain = in.position * (0.25 + 1.4 * age) - vec3(0.0, 9.0 * age * age, 0.0);
    let corner = (view.world_from_view * vec4(in.uv, 0.0, 0.0)).xyz * in.normal.x * mix(0.45 + 0.7 * burst, 1.0, is_grain);
    let offset = (mix(cloud, grain, is_grain) + corner) * length(world_from_local[0].xyz);

    var out: Mote;
    out.world_position = vec4(world_from_local[3].xyz + offset, 1.0);
    out.position = position_world_to_clip(out.world_position.xyz);
    out.corner = in.uv;
    let opacity = mix(0.32 * (1.0 - age) * (1.0 - age), 1.0 - smoothstep(0.4, 0.55, age), is_grain);
    out.color = vec4(pow(tag.rgb, vec3(2.2)) * mix(0.5 + 0.4 * in.normal.y, 0.3, is_grain), opacity);
    out.random = in.normal.y;
    out.is_grain = is_grain;
    return out;
}

@fragment
fn fragment(in: Mote) -> @location(0) vec4<f32> {
    let wisps = noise(vec3(in.corner * 2.2, in.random * 90.0)).w;
    let body = saturate((1.0 - length(in.corner)) * (1.0 + 0.6 * wisps));
    let cover = mix(smoothstep(0.0, 1.0, body), step(0.25, body), in.is_grain);

    var pbr = pbr_input_new();
    pbr.material.flags = STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND | STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    pbr.material.base_color = vec4(in.color.rgb, in.color.a * cover);
    pbr.material.perceptual_roughness = 1.0;
    pbr.material.reflectance = vec3(0.0);
    pbr.frag_coord = in.position;
    pbr.world_position = in.world_position;
    pbr.is_orthographic = view.clip_from_view[3].w == 1.0;
    pbr.V = calculate_view(in.world_position, pbr.is_orthographic);
    // Lit as a ball, so that light from any side shows on it.
    pbr.N = normalize(pbr.V + (view.world_from_view * vec4(in.corner, 0.0, 0.0)).xyz);
    pbr.world_normal = pbr.N;
    return main_pass_post_lighting_processing(pbr, apply_pbr_lighting(pbr));
}
