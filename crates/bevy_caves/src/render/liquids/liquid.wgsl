// Pools, falls and wet rock. A vertex's colour is its current in xyz and its depth in w.

#import bevy_caves::noise::{TWIST, fade, noise, turn_of}
#import bevy_pbr::{
    forward_io::VertexOutput,
    mesh_types::MESH_FLAGS_SHADOW_RECEIVER_BIT,
    mesh_view_bindings::{globals, view},
    pbr_functions::{apply_pbr_lighting, calculate_view, main_pass_post_lighting_processing},
    pbr_types::{pbr_input_new, STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND, STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT},
}

struct Liquid {
    shallow: vec4<f32>,
    deep: vec4<f32>,
    clarity: f32,
    glow: f32,
    pace: f32,
    is_shore: f32,
    cave_from_world: mat4x4<f32>,
}

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> liquid: Liquid;

struct Look {
    color: vec3<f32>,
    cover: f32,
    normal: vec3<f32>,
    roughness: f32,
    light: vec3<f32>,
}

// Two sets of ripples that cross: their slope in xyz, and their height in w.
fn ripples(point: vec3<f32>, pixel: f32) -> vec4<f32> {
    let time = globals.time * liquid.pace;
    let swell = noise(point * 0.9 + vec3(0.21, 0.35, 0.13) * time);
    let chop = noise(TWIST * point * 2.9 - vec3(0.4, 0.9, 0.5) * time);
    return swell + vec4(chop.xyz * TWIST, chop.w) * 0.6 * fade(pixel, 0.05, 0.3);
}

// Streaks that move with `current`, from -1 to 1. Two copies take turns, so that neither is stretched far.
fn streaks(point: vec3<f32>, current: vec3<f32>) -> f32 {
    var sum = 0.0;
    for (var copy = 0.0; copy < 2.0; copy += 1.0) {
        let age = fract(globals.time * 1.6 + copy * 0.5);
        let moved = point - current * (age - 0.5) / 1.6 + copy * 17.0;
        // Drawn out along whichever axes the current follows.
        let drawn = moved * select(vec3(0.5, 1.0, 0.5), vec3(1.0, 0.2, 1.0), abs(current.y) > 0.5 * length(current));
        sum += (noise(drawn * 4.5).w + 0.6 * noise(drawn * 13.0).w) * (1.0 - abs(2.0 * age - 1.0));
    }
    return sum;
}

// What a glowing liquid gives off: plates of dark crust, and bright cracks between.
fn glow(point: vec3<f32>, stirred: f32) -> vec3<f32> {
    let drift = globals.time * liquid.pace * vec3(0.11, 0.2, 0.07);
    let warp = noise(point * 1.7 - drift);
    let seam = abs(noise(TWIST * point * 0.8 + warp.xyz * 0.1 + drift).w + 0.25 * warp.w);
    let heat = saturate(fade(seam, 0.0, 0.42) + 0.12 * noise(point * 7.0).w + stirred);
    return mix(liquid.deep.rgb * (0.006 + 0.9 * heat * heat), liquid.shallow.rgb, pow(heat, 6.0) * 0.7) * liquid.glow;
}

fn shore(point: vec3<f32>, normal: vec3<f32>, depth: f32) -> Look {
    let height = -depth + 0.07 * noise(point * 3.0).w;
    let wet = fade(height, 0.16, 0.36) * fade(depth, 0.1, 0.6);
    let lit = liquid.deep.rgb * liquid.glow * pow(fade(height, -0.2, 0.75), 2.0) * step(depth, 0.2);
    return Look(liquid.deep.rgb * 0.1, 0.6 * wet, normal, 0.3, lit * 0.35);
}

fn surface(point: vec3<f32>, normal: vec3<f32>, toward_eye: vec3<f32>, current: vec3<f32>, depth: f32, pixel: f32) -> Look {
    let waves = ripples(point, pixel);
    let bent = normalize(normal - 0.09 * (waves.xyz - normal * dot(waves.xyz, normal)));
    let facing = abs(dot(bent, toward_eye));
    // Light goes down to the bed, and comes back along the slant.
    let murk = 1.0 - exp(-1.6 * max(depth, 0.0) * (1.0 + 1.0 / max(facing, 0.2)) / liquid.clarity);
    let mirror = pow(1.0 - facing, 4.0);
    var color = mix(liquid.shallow.rgb * 0.35, liquid.deep.rgb, sqrt(murk));
    // Stands in for the roof that it would mirror.
    color += mix(liquid.shallow.rgb, vec3(0.6), 0.35) * (0.035 + 0.4 * mirror) * smoothstep(-0.2, 1.0, waves.w);
    let lap = fade(depth + 0.025 * waves.w, 0.02, 0.07);
    var cover = max(0.25 + 0.75 * murk, max(mirror, 0.3 * lap));

    let rush = smoothstep(0.0, 2.0 * liquid.pace, length(current));
    var foam = 0.35 * lap;
    var stirred = 0.25 * lap;
    if rush > 0.0 {
        let streak = streaks(point, current);
        foam = mix(foam, smoothstep(-0.45, 0.6, streak) * 0.85 + 0.1, rush);
        stirred = rush * (0.6 + 0.35 * streak);
        // A fall frays at its edges.
        let frayed = smoothstep(0.0, 0.55, abs(dot(normal, toward_eye)) + 0.35 * streak);
        cover = mix(cover, max(0.35 + 0.55 * foam, murk) * frayed, rush);
    }
    cover *= smoothstep(-0.02, 0.015, depth);
    if liquid.glow > 0.0 {
        return Look(color * 0.05, cover, bent, 0.7, glow(point, stirred) * cover);
    }
    return Look(mix(color, mix(liquid.shallow.rgb, vec3(0.62), 0.75), foam), cover, bent, 0.12 + 0.4 * foam, vec3(0.0));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    var pbr = pbr_input_new();
    pbr.is_orthographic = view.clip_from_view[3].w == 1.0;
    pbr.V = calculate_view(in.world_position, pbr.is_orthographic);
    let point = (liquid.cave_from_world * in.world_position).xyz;
    let turn = turn_of(liquid.cave_from_world);
    let pixel = length(fwidth(point));
    let normal = normalize(in.world_normal) * select(1.0, -1.0, dot(in.world_normal, pbr.V) < 0.0 && liquid.is_shore == 0.0);

    var look: Look;
    if liquid.is_shore > 0.0 {
        look = shore(point, turn * normal, in.color.w);
    } else {
        look = surface(point, turn * normal, turn * pbr.V, in.color.xyz, in.color.w, pixel);
    }
    pbr.material.flags = STANDARD_MATERIAL_FLAGS_ALPHA_MODE_BLEND | STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT;
    pbr.material.base_color = vec4(look.color * look.cover, 1.0);
    pbr.material.perceptual_roughness = look.roughness;
    pbr.material.reflectance = vec3(0.36 * saturate(6.0 * look.cover));
    pbr.flags = MESH_FLAGS_SHADOW_RECEIVER_BIT;
    pbr.frag_coord = in.position;
    pbr.world_position = in.world_position;
    pbr.world_normal = normal;
    pbr.N = look.normal * turn;
    // Glints and glow add to what is behind, however clear the liquid is.
    let light = apply_pbr_lighting(pbr).rgb + look.light;
    let cover = saturate(max(look.cover, 0.5 * max(light.r, max(light.g, light.b))));
    return main_pass_post_lighting_processing(pbr, vec4(light / max(cover, 0.001), cover));
}
