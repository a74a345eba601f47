//! A cave as coloured models: its rock, its pools, and the crystals of its veins.

mod pools;
mod rock;

use std::collections::BTreeMap;

use caves_core::{
    CaveWorld, ChunkCoord, Mesh, Mineral, PackedMesh, VeinId,
    glam::{Quat, Vec3},
    linear_color,
};
use rayon::prelude::*;

/// Linear red, green, blue and alpha.
pub type Color = [u16; 4];

/// The share of its own colour that a crystal gives off, as does a material whose `glow` is 1.
const CRYSTAL_GLOW: f32 = 0.5;

/// A mesh, and everywhere it stands.
pub struct Model {
    pub name: String,
    pub parts: Vec<Part>,
    pub places: Vec<Place>,
}

/// The triangles of a model that have one finish.
pub struct Part {
    pub mesh: Mesh,
    /// One for each vertex, to multiply the finish's colour by.
    pub colors: Vec<Color>,
    pub finish: Finish,
}

#[derive(PartialEq)]
pub struct Finish {
    pub name: String,
    /// Linear.
    pub color: Vec3,
    pub roughness: f32,
    pub metallic: f32,
    /// Linear, and may be over 1.
    pub glow: Vec3,
}

pub struct Place {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: f32,
}

pub fn models(cave: &CaveWorld, meshes: Vec<(ChunkCoord, PackedMesh)>, open_only: bool) -> Vec<Model> {
    let mut models: Vec<Model> =
        meshes.into_par_iter().map(|(chunk, mesh)| rock::model(cave, chunk, mesh.into())).collect();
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
    models.extend(pools::models(cave, open_only));
    models.extend(clusters.into_values());
    models
}

fn pack(linear: Vec3) -> Color {
    (linear * f32::from(u16::MAX)).as_u16vec3().extend(u16::MAX).into()
}

fn crystals(mineral: &Mineral, (mesh, glow): (Mesh, Vec<f32>)) -> Model {
    // The prefix keeps a mineral called "rock salt" from passing for rock.
    let (name, color) = (format!("crystal_{}", mineral.name), linear_color(mineral.srgb()));
    let finish = Finish {
        name: name.clone(),
        color: Vec3::ONE,
        roughness: 0.15,
        metallic: 0.0,
        glow: color * CRYSTAL_GLOW,
    };
    let colors = glow.into_iter().map(|glow| pack(color * (0.3 + 0.7 * glow))).collect();
    Model { name, parts: vec![Part { mesh, colors, finish }], places: Vec::new() }
}
