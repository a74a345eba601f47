// Bevy's vertex stage for the forward and deferred passes, with each triangle's materials and light added.

#import bevy_caves::spot::cover_in
#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}
#ifdef PREPASS_PIPELINE
#import bevy_pbr::prepass_io::Vertex
#else
#import bevy_pbr::forward_io::Vertex
#endif

// Added to every margin, so that a border that runs through vertices is still ragged.
const LEAST_CLAIM: f32 = 0.03;

// Locations below 10 are those of Bevy's `VertexOutput`.
struct Output {
    @builtin(position) position: vec4<f32>,
#ifdef PREPASS_PIPELINE
    @location(2) world_normal: vec3<f32>,
    @location(4) world_position: vec4<f32>,
#ifdef MOTION_VECTOR_PREPASS
    @location(5) previous_world_position: vec4<f32>,
#endif
    @location(7) @interpolate(flat) instance_index: u32,
    @location(8) color: vec4<f32>,
#ifdef VISIBILITY_RANGE_DITHER
    @location(9) @interpolate(flat) visibility_range_dither: i32,
#endif
#else
    @location(0) world_position: vec4<f32>,
    @location(1) world_normal: vec3<f32>,
    @location(5) color: vec4<f32>,
    @location(6) @interpolate(flat) instance_index: u32,
#ifdef VISIBILITY_RANGE_DITHER
    @location(7) @interpolate(flat) visibility_range_dither: i32,
#endif
#endif
    // In rising order, so that all three corners agree.
    @location(10) @interpolate(flat) materials: vec3<u32>,
    @location(11) claims: vec3<f32>,
#ifdef ROCK_FALLEN
    @location(12) rest_position: vec3<f32>,
    @location(13) rest_normal: vec3<f32>,
#endif
    // Only a wall has these, and it has not fallen.
#ifdef ROCK_LIGHT
    @location(12) packed_light: vec4<f32>,
    @location(13) toward_light: vec3<f32>,
#endif
}

@vertex
fn vertex(
    in: Vertex,
    // As `CaveChunk::ATTRIBUTE_MATERIALS` describes.
    @location(10) corner: vec4<u32>,
#ifdef ROCK_FALLEN
    @location(11) rest_position: vec3<f32>,
    @location(12) rest_normal: vec3<f32>,
#endif
#ifdef ROCK_LIGHT
    @location(13) packed_light: vec4<f32>,
    @location(14) toward_light: vec4<f32>,
#endif
) -> Output {
    var out: Output;
    let world_from_local = mesh_functions::get_world_from_local(in.instance_index);
    out.world_position = mesh_functions::mesh_position_local_to_world(world_from_local, vec4(in.position, 1.0));
    out.position = position_world_to_clip(out.world_position.xyz);
    out.world_normal = mesh_functions::mesh_normal_local_to_world(in.normal, in.instance_index);
    out.color = vec4(in.color.r, cover_in(in.color.a), 1.0);
    out.instance_index = in.instance_index;
#ifdef PREPASS_PIPELINE
#ifdef MOTION_VECTOR_PREPASS
    out.previous_world_position = mesh_functions::get_previous_world_from_local(in.instance_index) * vec4(in.position, 1.0);
#endif
#endif
#ifdef VISIBILITY_RANGE_DITHER
    out.visibility_range_dither = mesh_functions::get_visibility_range_dither_level(in.instance_index, world_from_local[3]);
#endif
#ifdef ROCK_FALLEN
    out.rest_position = rest_position;
    out.rest_normal = rest_normal;
#endif
#ifdef ROCK_LIGHT
    out.packed_light = packed_light;
    out.toward_light = (world_from_local * vec4(toward_light.xyz, 0.0)).xyz / length(world_from_local[0].xyz);
#endif

    let lowest = min(corner.x, min(corner.z, corner.w));
    let highest = max(corner.x, max(corner.z, corner.w));
    let middle = corner.x + corner.z + corner.w - lowest - highest;
    out.materials = vec3(lowest, select(middle, lowest, middle == highest), highest);
    let slot = select(select(1u, 2u, corner.x == highest), 0u, corner.x == lowest);
    out.claims = vec3<f32>(vec3(slot) == vec3(0u, 1u, 2u)) * (f32(corner.y) / 255.0 + LEAST_CLAIM);
    return out;
}
