// Reads a cave's own light, as `PackedLight` describes it.

#define_import_path bevy_caves::light

#import bevy_pbr::{mesh_functions::get_tag, pbr_types::PbrInput}

// As `Light::BRIGHTEST`.
const BRIGHTEST: f32 = 8.0;

fn glow_of(packed: vec3<f32>) -> vec3<f32> {
    return packed * packed * BRIGHTEST;
}

// The share of light from all round that a surface takes. More comes from above, so that shapes still show.
fn from_above(normal: vec3<f32>) -> f32 {
    return 0.6 + 0.4 * normal.y;
}

// What falls on a wall. `strengths` is the colour of daylight, and then what multiplies the glow.
fn on_wall(packed: vec4<f32>, toward: vec3<f32>, normal: vec3<f32>, strengths: vec4<f32>) -> vec3<f32> {
    let facing = max(0.45 + 1.05 * dot(normal, toward), 0.1);
    return glow_of(packed.rgb) * strengths.w * facing + strengths.rgb * packed.a * packed.a * from_above(normal);
}

// What falls on a mesh whose tag holds its light.
fn on_model(instance_index: u32, normal: vec3<f32>) -> vec3<f32> {
    let packed = (vec3(get_tag(instance_index)) >> vec3(0u, 8u, 16u)) & vec3(255u);
    return glow_of(vec3<f32>(packed) / 255.0) * from_above(normal);
}

// What falls on a detail, whose tag holds six bits of each channel. Most glow comes from the side.
fn on_detail(instance_index: u32, normal: vec3<f32>, strengths: vec4<f32>) -> vec3<f32> {
    let packed = (vec4(get_tag(instance_index)) >> vec4(0u, 6u, 12u, 18u)) & vec4(63u);
    return on_wall(vec4<f32>(packed) / 63.0, vec3(0.0, 0.25, 0.0), normal, strengths);
}

// The emission that makes a surface show `light`. Like the glow of a crystal, it takes no notice of exposure,
// and it comes through a deferred pass.
fn emission(pbr: PbrInput, light: vec3<f32>) -> vec4<f32> {
    return pbr.material.emissive + vec4(pbr.material.base_color.rgb * pbr.diffuse_occlusion * light, 0.0);
}
