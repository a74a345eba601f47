//! Puffs of dust. They all share one mesh and one material, and the shader moves the motes.

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    light::NotShadowCaster,
    mesh::{Indices, MeshTag, PrimitiveTopology},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use caves_core::Seed;

use crate::{cave::LoadedCave, entities::Dust};

const SHADER: &str = "embedded://bevy_caves/render/dust.wgsl";
/// How many soft clouds a puff has, and how many hard grains.
const CLOUDS: u32 = 12;
const GRAINS: u32 = 24;

#[derive(Asset, AsBindGroup, TypePath, Clone)]
pub(super) struct DustMaterial {}

impl Material for DustMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Blend
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

/// A child of a [`Dust`].
#[derive(Component)]
pub(super) struct Puff {
    srgb: [u8; 3],
}

impl Puff {
    /// The shader's only input: a byte for each of red, green, blue and age.
    fn tag(&self, dust: &Dust) -> MeshTag {
        let [red, green, blue] = self.srgb;
        MeshTag(u32::from_le_bytes([red, green, blue, (dust.age * 255.0) as u8]))
    }
}

pub(super) fn raise(
    mut commands: Commands,
    mut shared: Local<Option<(Mesh3d, MeshMaterial3d<DustMaterial>)>>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<DustMaterial>>,
    caves: Query<&LoadedCave>,
    dust: Query<(Entity, &Dust, &Transform), Added<Dust>>,
) {
    for (entity, dust, place) in &dust {
        let Ok(cave) = caves.get(dust.cave) else { continue };
        let sector = cave.grid().sector_at(place.translation);
        let look = cave.materials().get(usize::from(dust.material.0)).and_then(|it| it.look.as_ref());
        let palette = cave.generator().recipe().biome_of(sector).palette;
        let (red, green, blue) = look.map_or(palette.colors().wall, |look| look.color);
        // Powder is paler than its stone.
        let color = Srgba::rgb(red, green, blue).mix(&Srgba::WHITE, 0.15);
        let puff = Puff { srgb: color.to_u8_array_no_alpha() };
        let drawing = shared.get_or_insert_with(|| {
            (Mesh3d(meshes.add(motes())), MeshMaterial3d(materials.add(DustMaterial {})))
        });
        let radius = cave.grid().voxel_size + 1.5 * dust.radius;
        let bounds = (Aabb::from_min_max(Vec3::splat(-4.0), Vec3::splat(4.0)), NoAutoAabb);
        let size = Transform::from_scale(Vec3::splat(radius));
        let child = (puff.tag(dust), puff, drawing.clone(), size, bounds, NotShadowCaster);
        commands.entity(entity).queue_silenced(|mut dust: EntityWorldMut| _ = dust.with_child(child));
    }
}

pub(super) fn age(mut puffs: Query<(&Puff, &ChildOf, &mut MeshTag)>, dust: Query<&Dust>) {
    for (puff, parent, mut tag) in &mut puffs {
        if let Ok(dust) = dust.get(parent.parent()) {
            *tag = puff.tag(dust);
        }
    }
}

/// A square for each mote. Its position is where it flies to, its UV says which corner this is, and its
/// normal is its size, a random number, and 1 for a grain.
fn motes() -> Mesh {
    let (mut rng, mut ends, mut traits) = (Seed(0).rng(), Vec::new(), Vec::new());
    for mote in 0..CLOUDS + GRAINS {
        let end = Vec3::from_array([(); 3].map(|()| rng.between(-1.0, 1.0))).clamp_length(0.3, 1.0);
        let (size, is_grain) =
            if mote < CLOUDS { (rng.between(0.45, 0.8), 0.0) } else { (rng.between(0.012, 0.035), 1.0) };
        ends.extend([end; 4]);
        traits.extend([Vec3::new(size, rng.unit(), is_grain); 4]);
    }
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].repeat(ends.len() / 4);
    let indices = (0..CLOUDS + GRAINS).flat_map(|mote| [0, 1, 2, 0, 2, 3].map(|corner| mote * 4 + corner));
    Mesh::new(PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, ends)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, traits)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners)
        .with_inserted_indices(Indices::U32(indices.collect()))
}
