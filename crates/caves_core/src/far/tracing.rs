//! The wall of one chunk at full detail.

use glam::IVec3;

use super::{
    census::Census,
    rock::Rock,
    shading,
    sketch::{Sketch, Vertex},
};
use crate::{
    field::{Chunk, Mask, Voxels},
    mesh::{Mesh, Neighborhood, mesh_cells},
    regions::OpenAir,
    space::{ChunkCoord, GridBox},
};

/// The wall in those `cells` that lie in `chunk`, from its corner.
pub(super) fn trace(rock: &mut Rock, census: &mut Census, chunk: ChunkCoord, cells: GridBox) -> Sketch {
    rock.gather(chunk, census);
    let mut mesh = wall(rock, census, chunk, cells);
    if mesh.is_empty() {
        return Sketch::default();
    }
    let in_voxels = mesh.positions.clone();
    mesh.positions.as_flattened_mut().iter_mut().for_each(|length| *length *= rock.voxel_size());
    let shades = shading::shades(rock, census, chunk, &mesh);
    let vertices = in_voxels.into_iter().zip(mesh.normals).zip(shades);
    let vertices =
        vertices.map(|((position, normal), shade)| Vertex::new(position.into(), normal.into(), shade));
    Sketch { vertices: vertices.collect(), triangles: mesh.indices.as_chunks().0.to_vec() }
}

fn wall(rock: &Rock, census: &Census, chunk: ChunkCoord, cells: GridBox) -> Mesh {
    let (cells, mut mesh) = (cells.overlap(chunk.samples()).moved(-chunk.samples().min), Mesh::default());
    let corners = GridBox::sized(chunk.0, IVec3::splat(2));
    let chunk_at = |coord| rock.chunk(ChunkCoord(coord)).unwrap_or(&Chunk::Rock);
    // The top samples of a cave have no cells, so what is above them does not count.
    let are_all = |uniform: &Chunk| corners.iter().all(|coord| coord.y >= 0 || chunk_at(coord) == uniform);
    if cells.count() == 0 || are_all(&Chunk::Rock) || are_all(&Chunk::Air) {
        return mesh;
    }
    let sealed = corners.iter().map(|coord| {
        let (sector, index) = rock.store.locate(ChunkCoord(coord))?;
        census.sealed.air(sector, index).map(Box::new)
    });
    let sealed: Vec<Option<Box<Mask>>> = sealed.collect();
    let around = Neighborhood::new(rock, chunk, cells, |ChunkCoord(coord)| {
        OpenAir::all(chunk_at(coord)).without(corners.index(coord).and_then(|index| sealed[index].as_deref()))
    });
    mesh_cells(&around, cells, 1.0, &mut mesh);
    mesh
}
