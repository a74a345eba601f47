//! A chunk's rock as a model, with a part for each material.

use std::collections::BTreeMap;

use caves_core::{
    CaveWorld, ChunkCoord, Material, MaterialId, Mesh, RockColors, VertexMaterial,
    glam::{Quat, Vec3},
    linear_color,
};

use super::{CRYSTAL_GLOW, Finish, Model, Part, Place, pack};

/// Some of a chunk's triangles, with only the vertices that they use.
struct Patch {
    material: MaterialId,
    mesh: Mesh,
    /// The ambient light at each vertex, from 0 to 1.
    light: Vec<f32>,
}

pub(super) fn model(cave: &CaveWorld, chunk: ChunkCoord, mesh: Mesh) -> Model {
    let (translation, sector) = (cave.grid().position(chunk.samples().min), cave.grid().sector_of(chunk));
    let palette = cave.generator().recipe().biome_of(sector).palette.colors();
    let light = cave.ambient_light(chunk, &mesh);
    let patches = match cave.vertex_materials(chunk, &mesh) {
        Some(materials) => split(&mesh, &light, &materials),
        None => vec![Patch { material: cave.host_material(sector), mesh, light }],
    };
    let parts = patches
        .into_iter()
        .map(|patch| part(&cave.materials()[patch.material], &palette, translation.y, patch));
    Model {
        name: format!("rock_{}_{}_{}", chunk.0.x, chunk.0.y, chunk.0.z),
        parts: parts.collect(),
        places: vec![Place { translation, rotation: Quat::IDENTITY, scale: 1.0 }],
    }
}

/// Triangles are never cut, so that the parts together are the very mesh that a game draws.
fn split(mesh: &Mesh, light: &[f32], materials: &[VertexMaterial]) -> Vec<Patch> {
    let mut triangles: BTreeMap<u8, Vec<u32>> = BTreeMap::new();
    for corners in mesh.indices.as_chunks::<3>().0 {
        let material = prevailing(corners.map(|vertex| &materials[vertex as usize]));
        triangles.entry(material.0).or_default().extend(corners);
    }
    let patch = |(material, mut indices): (u8, Vec<u32>)| {
        let (mut used, mut new_numbers) = (Vec::new(), vec![None; mesh.positions.len()]);
        for index in &mut indices {
            *index = *new_numbers[*index as usize].get_or_insert_with(|| {
                used.push(*index as usize);
                used.len() as u32 - 1
            });
        }
        let pick = |vectors: &[[f32; 3]]| used.iter().map(|&vertex| vectors[vertex]).collect();
        Patch {
            material: MaterialId(material),
            mesh: Mesh { positions: pick(&mesh.positions), normals: pick(&mesh.normals), indices },
            light: used.iter().map(|&vertex| light[vertex]).collect(),
        }
    };
    triangles.into_iter().map(patch).collect()
}

/// The material at the middle of a triangle: the one whose corners lie deepest within it, in sum.
fn prevailing(corners: [&VertexMaterial; 3]) -> MaterialId {
    let depth = |material: MaterialId| -> f32 {
        corners.iter().filter(|corner| corner.material == material).map(|corner| corner.margin).sum()
    };
    let materials = corners.map(|corner| corner.material);
    materials.into_iter().max_by(|&a, &b| depth(a).total_cmp(&depth(b))).unwrap_or(materials[0])
}

/// A material's own look goes in the finish. A palette's colours vary from place to place, so they go on
/// the vertices, with the ambient occlusion. `base` is the height of the chunk, in metres.
fn part(material: &Material, palette: &RockColors, base: f32, Patch { mesh, light, .. }: Patch) -> Part {
    let (name, shades) = (material.name.clone(), light.into_iter().map(|light| 0.3 + 0.7 * light));
    if let Some(look) = &material.look {
        let (color, colors) =
            (linear_color(look.color), shades.map(|shade| pack(Vec3::splat(shade))).collect());
        let glow = color * look.glow * CRYSTAL_GLOW;
        return Part {
            mesh,
            colors,
            finish: Finish { name, color, roughness: look.roughness, metallic: look.metallic, glow },
        };
    }
    let [wall, strata, floor, ceiling] =
        [palette.wall, palette.strata, palette.floor, palette.ceiling].map(linear_color);
    let colors = mesh.positions.iter().zip(&mesh.normals).zip(shades).map(|((position, normal), shade)| {
        let band = ((base + position[1]).rem_euclid(3.0) / 1.5 - 1.0).abs();
        let flatness = (normal[1].abs() * 4.0 - 2.4).clamp(0.0, 1.0);
        let flat = if normal[1] > 0.0 { floor } else { ceiling };
        pack(wall.lerp(strata, band * band).lerp(flat, flatness) * shade)
    });
    let finish =
        Finish { name, color: Vec3::ONE, roughness: palette.roughness, metallic: 0.0, glow: Vec3::ZERO };
    Part { colors: colors.collect(), mesh, finish }
}
