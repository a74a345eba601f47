//! Bodies of material laid one over another, at some points.

use fearless_simd::dispatch;

use crate::{recipe::MaterialId, simd};

/// The material of a vertex, which is that of the rock just behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct VertexMaterial {
    /// What it is made of.
    pub material: MaterialId,
    /// Roughly how far the nearest other material is, in metres up to two voxels. The border between two
    /// vertices divides the way from one to the other as their margins do.
    pub margin: f32,
}

/// A [`VertexMaterial`] for each point, in arrays that vectorise.
pub(super) struct Layers {
    ids: Vec<u32>,
    margins: Vec<f32>,
    /// The greatest margin, in metres.
    band: f32,
}

impl Layers {
    pub fn new(count: usize, material: MaterialId, band: f32) -> Self {
        Self { ids: vec![material.0.into(); count], margins: vec![band; count], band }
    }

    /// Lays a body of `material` on top. Each point is so many metres from it, or negative if it is inside.
    pub fn overlay(&mut self, material: MaterialId, distances: &[f32]) {
        let (id, band) = (u32::from(material.0), self.band);
        dispatch!(simd::level(), _ => {
            for ((own, margin), &distance) in self.ids.iter_mut().zip(&mut self.margins).zip(distances) {
                let (gap, limit) = (distance.abs(), if distance <= 0.0 { band } else { *margin });
                *margin = if gap < limit { gap } else { limit };
                *own = if distance <= 0.0 { id } else { *own };
            }
        });
    }

    /// Gives one point a material, if it is to have another, and a margin that is at most `margin`.
    pub fn repaint(&mut self, index: usize, material: Option<MaterialId>, margin: f32) {
        if let Some(material) = material {
            (self.ids[index], self.margins[index]) = (material.0.into(), self.band);
        }
        self.margins[index] = self.margins[index].min(margin);
    }

    pub fn finish(self) -> Vec<VertexMaterial> {
        self.ids
            .into_iter()
            .zip(self.margins)
            .map(|(id, margin)| VertexMaterial { material: MaterialId(id as u8), margin })
            .collect()
    }
}
