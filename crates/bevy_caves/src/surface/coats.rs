//! What the vertices of a wall carry, beside their places and normals.

use caves_core::{Mesh, PackedLight};

use super::{Subject, corners};

/// An array for each attribute.
pub(crate) struct Coats {
    /// Each is a [`shade`].
    pub shades: Vec<[u8; 4]>,
    /// As [`ATTRIBUTE_MATERIALS`](crate::CaveChunk::ATTRIBUTE_MATERIALS) describes.
    pub corners: Vec<[u8; 4]>,
    pub light: Option<Lit>,
}

/// The two halves of each vertex's [`PackedLight`].
pub(crate) struct Lit {
    pub colors: Vec<[u8; 4]>,
    pub directions: Vec<[i8; 4]>,
}

impl Lit {
    pub fn dark(vertices: usize) -> Self {
        Self { colors: vec![[0; 4]; vertices], directions: vec![[0; 4]; vertices] }
    }

    pub fn new(light: &[PackedLight]) -> Self {
        Self {
            colors: light.iter().map(|light| light.color).collect(),
            directions: light.iter().map(|light| light.toward).collect(),
        }
    }
}

impl Coats {
    /// For a `mesh` of some or all of the subject's cells.
    pub(super) fn on(Subject { world, chunk, light, .. }: Subject, mesh: &Mesh) -> Self {
        let (grid, count) = (world.grid(), mesh.positions.len());
        let sector = grid.sector_of(chunk);
        let [turf, calcite] = [world.turf(chunk, mesh), world.calcite(sector, mesh)]
            .map(|cover| cover.unwrap_or_else(|| vec![0.0; count]));
        let covered = world.ambient_light(chunk, mesh).into_iter().zip(turf).zip(calcite);
        let host = world.host_material(sector).0;
        Self {
            shades: covered.map(|((light, turf), calcite)| shade(light, turf, calcite)).collect(),
            corners: match world.vertex_materials(chunk, mesh) {
                Some(materials) => corners(&materials, grid.voxel_size),
                None => vec![[host, u8::MAX, host, host]; count],
            },
            light: light.map(|map| Lit::new(&map.at_vertices(chunk, &mesh.positions))),
        }
    }
}

/// A vertex's colour, from the ambient light that reaches it and what covers it. That is kept in the alpha, so that
/// the colour is a plain grey to any material.
pub(crate) fn shade(light: f32, turf: f32, calcite: f32) -> [u8; 4] {
    let (grey, nibble) = ((light * 255.0 + 0.5) as u8, |share: f32| (share * 15.0 + 0.5) as u8);
    [grey, grey, grey, !(nibble(turf) << 4 | nibble(calcite))]
}
