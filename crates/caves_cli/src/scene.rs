//! A cave as coloured models: its rock, and the crystals of its veins.

use std::collections::BTreeMap;

use caves_core::{
    CaveWorld, ChunkCoord, Mesh, Mineral, VeinId,
    glam::{Quat, Vec3},
};
use rayon::prelude::*;

/// Linear red, green, blue and alpha.
pub type Color = [u16; 4];

/// A mesh, and everywhere it stands.
pub struct Model {
    pub name: String,
    pub mesh: Mesh,
    pub colors: Vec<Color>,
    pub finish: Finish,
    pub places: Vec<Place>,
}

pub struct Finish {
    pub name: String,
    pub roughness: f32,
    /// Linear.
    pub glow: Vec3,
}

pub struct Place {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: f32,
}

pub fn models(cave: &CaveWorld, meshes: Vec<(ChunkCoord, Mesh)>, open_only: bool) -> Vec<Model> {
    let mut models: Vec<Model> =
        meshes.into_par_iter().map(|(chunk, mesh)| rock(cave, chunk, mesh)).collect();
    let mut clusters = BTreeMap::new();
    for sector in cave.sectors() {
        let is_shown: Vec<bool> = sector.regions().map(|region| region.open || !open_only).collect();
        for (index, vein) in (0..).zip(sector.veins()).filter(|(_, vein)| vein.integrity > 0.0) {
            let id = VeinId { sector: sector.coord(), index };
            let Some(mineral) = cave
                .mineral(id)
                .filter(|_| sector.region_of(vein).is_some_and(|region| is_shown[region as usize]))
            else {
                continue;
            };
            let look = vein.look(id);
            let key = (&mineral.name, mineral.srgb().map(f32::to_bits), look.cluster);
            let model = clusters.entry(key).or_insert_with(|| crystals(mineral, look.cluster.mesh()));
            model.places.push(Place {
                translation: vein.position,
                rotation: look.rotation,
                scale: look.scale,
            });
        }
    }
    models.extend(clusters.into_values());
    models
}

fn linear(srgb: impl Into<Vec3>) -> Vec3 {
    srgb.into()
        .map(|value| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) })
}

fn pack(linear: Vec3) -> Color {
    (linear * f32::from(u16::MAX)).as_u16vec3().extend(u16::MAX).into()
}

/// The palette and the ambient occlusion, as near as colours on vertices can show them.
fn rock(cave: &CaveWorld, chunk: ChunkCoord, mesh: Mesh) -> Model {
    let translation = cave.grid().position(chunk.samples().min);
    let palette = cave.generator().recipe().biome_of(cave.grid().sector_of(chunk)).palette.colors();
    let [wall, strata, floor, ceiling] =
        [palette.wall, palette.strata, palette.floor, palette.ceiling].map(linear);
    let vertices = mesh.positions.iter().zip(&mesh.normals).zip(cave.ambient_light(chunk, &mesh));
    let colors = vertices.map(|((position, normal), light)| {
        let band = ((translation.y + position[1]).rem_euclid(3.0) / 1.5 - 1.0).abs();
        let flatness = (normal[1].abs() * 4.0 - 2.4).clamp(0.0, 1.0);
        pack(
            wall.lerp(strata, band * band).lerp(if normal[1] > 0.0 { floor } else { ceiling }, flatness)
                * (0.3 + 0.7 * light),
        )
    });
    Model {
        name: format!("rock_{}_{}_{}", chunk.0.x, chunk.0.y, chunk.0.z),
        colors: colors.collect(),
        mesh,
        finish: Finish { name: "rock".into(), roughness: palette.roughness, glow: Vec3::ZERO },
        places: vec![Place { translation, rotation: Quat::IDENTITY, scale: 1.0 }],
    }
}

fn crystals(mineral: &Mineral, (mesh, glow): (Mesh, Vec<f32>)) -> Model {
    // The prefix keeps a mineral called "rock salt" from passing for rock.
    let (name, color) = (format!("crystal_{}", mineral.name), linear(mineral.srgb()));
    Model {
        finish: Finish { name: name.clone(), roughness: 0.15, glow: color * 0.5 },
        name,
        mesh,
        colors: glow.into_iter().map(|glow| pack(color * (0.3 + 0.7 * glow))).collect(),
        places: Vec::new(),
    }
}
