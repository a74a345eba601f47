// Bevy's standard material, with the light in the mesh's tag added.

#import bevy_caves::light::{emission, on_model}
#import bevy_pbr::{pbr_fragment::pbr_input_from_standard_material, pbr_functions, pbr_types}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::{prepass_io::{VertexOutput, FragmentOutput}, pbr_deferred_functions::deferred_output}
#else
#import bevy_pbr::forward_io::{VertexOutput, FragmentOutput}
#endif

@fragment
fn fragment(in: VertexOutput, @builtin(front_facing) is_front: bool) -> FragmentOutput {
#ifdef VISIBILITY_RANGE_DITHER
    pbr_functions::visibility_range_dither(in.position, in.visibility_range_dither);
#endif
    var pbr = pbr_input_from_standard_material(in, is_front);
    pbr.material.base_color = pbr_functions::alpha_discard(pbr.material, pbr.material.base_color);
    pbr.material.emissive = emission(pbr, on_model(in.instance_index, pbr.N));
#ifdef PREPASS_PIPELINE
    return deferred_output(in, pbr);
#else
    var out: FragmentOutput;
    out.color = pbr.material.base_color;
    if (pbr.material.flags & pbr_types::STANDARD_MATERIAL_FLAGS_UNLIT_BIT) == 0u {
        out.color = pbr_functions::apply_pbr_lighting(pbr);
    }
    out.color = pbr_functions::main_pass_post_lighting_processing(pbr, out.color);
    return out;
#endif
}
