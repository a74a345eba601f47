//! Closing the caves where they stop being drawn.

use glam::Vec3;

use super::{
    FarMesh,
    layout::Drawn,
    sketch::{Shade, Sketch, Vertex},
};
use crate::{
    light::PackedLight,
    recipe::MaterialId,
    space::{CHUNK_SIZE, ChunkCoord, FACE_STEPS, Grid},
};

/// How far a lid lies inside its chunk, and reaches past the chunk's edges, so that rounding leaves no gap.
const OVERLAP: f32 = 0.05;
/// They are dark, as a passage is where it goes on.
const AMBIENT: u8 = 40;

/// Dark squares between the chunks that are drawn, far or real, and those underground that are not. The rock hides
/// all of a square but where a passage meets it.
pub struct Lids {
    grid: Grid,
    material: MaterialId,
    drawn: Drawn,
    /// The faces of far chunks that need one, unless a real chunk lies beyond.
    faces: Vec<(ChunkCoord, usize)>,
}

impl Lids {
    /// `hollow` are those of the `drawn` chunks that may have caves.
    pub(super) fn new(
        grid: Grid,
        material: MaterialId,
        drawn: Drawn,
        hollow: impl Iterator<Item = ChunkCoord>,
    ) -> Self {
        let mut lids = Self { grid, material, drawn, faces: Vec::new() };
        lids.faces = hollow.flat_map(|chunk| lids.open_faces(chunk)).collect();
        lids.faces.sort_unstable();
        lids
    }

    fn open_faces(&self, chunk: ChunkCoord) -> impl Iterator<Item = (ChunkCoord, usize)> {
        let is_open = move |&face: &usize| {
            let beyond = chunk + FACE_STEPS[face];
            beyond.0.y < 0 && !self.drawn.has(beyond)
        };
        (0..6).filter(is_open).map(move |face| (chunk, face))
    }

    /// Their mesh, given the real chunks that are `shown`, which are those that `is_shown` picks. It is quick
    /// enough for every frame in which those change.
    pub fn mesh(
        &self,
        shown: impl Iterator<Item = ChunkCoord>,
        is_shown: impl Fn(ChunkCoord) -> bool,
    ) -> FarMesh {
        let of_far = self.faces.iter().copied().filter(|&(chunk, _)| !is_shown(chunk));
        let faces = shown.flat_map(|chunk| self.open_faces(chunk)).chain(of_far);
        let mut faces = faces.filter(|&(chunk, face)| !is_shown(chunk + FACE_STEPS[face])).peekable();
        let origin = faces.peek().map_or_else(ChunkCoord::default, |&(chunk, _)| chunk);
        let shade = Shade {
            ambient: AMBIENT,
            light: PackedLight::default(),
            material: self.material,
            is_ground: false,
        };
        let (mut sketch, half) = (Sketch::default(), CHUNK_SIZE as f32 / 2.0);
        for (chunk, face) in faces {
            let (facing, first) = (-FACE_STEPS[face].as_vec3(), sketch.vertices.len() as u32);
            let middle = ((chunk.0 - origin.0) * CHUNK_SIZE).as_vec3() + half - facing * (half - OVERLAP);
            let right = Vec3::AXES[(face / 2 + 1) % 3] * (half + OVERLAP);
            let up = facing.cross(right);
            let corners = [-right - up, right - up, right + up, up - right];
            sketch.vertices.extend(corners.map(|corner| Vertex::new(middle + corner, facing, shade)));
            sketch.triangles.extend([[first, first + 1, first + 2], [first, first + 2, first + 3]]);
        }
        FarMesh::new(sketch, self.grid, origin, self.grid.sector_of(origin))
    }
}
