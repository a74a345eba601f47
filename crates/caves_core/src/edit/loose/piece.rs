//! The mesh, volume and materials of a body of rock. It must still be in the store.

use glam::{I64Vec3, IVec3, Vec3};

use super::{clearing::CLEAR, flood::Body};
use crate::{
    edit::{Piece, sculpting::each},
    field::{Chunk, Field, Patch, SOLID, Voxels},
    material::{self, Tally},
    mesh::{Mesh, Neighborhood, mesh_cells, rock_lost},
    regions::OpenAir,
    space::{CHUNK_SIZE, ChunkCoord, Grid},
    store::Store,
};

/// The air that is kept round a body, in samples: one to close its mesh, and one more for its normals.
const MARGIN: i32 = 2;
/// How many rows have their materials read in one go.
const BATCH: usize = 256;

/// How many of its samples are of each material.
pub(super) fn materials_of(store: &Store, body: &Body) -> Tally {
    let tallies = each(body.runs.chunks(BATCH), body.bounds, |runs| {
        let (samples, mut tally) =
            (runs.iter().flat_map(|run| run.samples()).collect::<Vec<_>>(), Tally::default());
        material::read(store, &samples).into_iter().for_each(|read| tally.add(read.material, 1));
        Some(tally)
    });
    tallies.into_iter().fold(Tally::default(), Tally::merged)
}

pub(super) fn of(store: &Store, body: &Body, materials: &Tally) -> Piece {
    let (voxel, area) = (store.grid.voxel_size, body.bounds.grown(MARGIN));
    let grid = Grid { voxel_size: voxel, sector_chunks: (area.size() + CHUNK_SIZE - 1) / CHUNK_SIZE };
    let empty = Field { grid, chunks: vec![Chunk::Air; grid.sector_chunks.element_product() as usize] };
    // From the frame of a field of its own, in which a crumb takes one chunk, to the cave's.
    let offset = area.min - empty.sample_box().min;
    let alone = alone(store, body, empty.clone(), offset);

    let sum: I64Vec3 =
        body.runs.iter().flat_map(|run| run.samples()).map(|sample| (sample - area.min).as_i64vec3()).sum();
    let middle = (sum.as_dvec3() / materials.total() as f64).as_vec3() * voxel;
    let cells = body.bounds.cells_touching().moved(-offset);
    let volume_m3 = (rock_lost(&alone, &empty, cells) * f64::from(voxel * voxel * voxel)) as f32;
    let mut piece = Piece {
        center: store.grid.position(area.min) + middle,
        mesh: Mesh::default(),
        vertex_materials: Vec::new(),
        volume_m3,
        materials: materials.share(volume_m3, Default::default()),
    };
    let mut part = Mesh::default();
    for chunk in cells.chunks() {
        let corner = chunk.samples().min;
        let own = cells.overlap(chunk.samples()).moved(-corner);
        let air_of = |chunk: ChunkCoord| OpenAir::all(alone.chunk(chunk).unwrap_or(&Chunk::Air));
        part.clear();
        mesh_cells(&Neighborhood::new(&alone, chunk, own, air_of), own, voxel, &mut part);
        piece.vertex_materials.extend(material::at_vertices(store, corner + offset, &part));
        append(&mut piece.mesh, &part, grid.position(corner + offset - area.min), middle);
    }
    piece
}

/// `field`, with the body in it and no other rock.
fn alone(store: &Store, body: &Body, mut field: Field, offset: IVec3) -> Field {
    let cave = Patch::of(store, body.bounds.grown(MARGIN));
    let mut own = cave.map(|value| if value < SOLID { value } else { CLEAR });
    body.runs.iter().flat_map(|run| run.samples()).for_each(|sample| own[sample] = cave[sample]);
    for index in 0..field.chunks.len() {
        let part = own.area.moved(-offset).overlap(field.coord(index).samples());
        field.chunks[index].update(part, |sample, _| own[sample + offset]);
    }
    field
}

/// Adds `part`, whose positions count from `corner`, to `mesh`, whose positions count from `middle`.
fn append(mesh: &mut Mesh, part: &Mesh, corner: Vec3, middle: Vec3) {
    let first = mesh.positions.len() as u32;
    mesh.positions
        .extend(part.positions.iter().map(|&position| (Vec3::from(position) + corner - middle).to_array()));
    mesh.normals.extend(&part.normals);
    mesh.indices.extend(part.indices.iter().map(|index| first + index));
}
