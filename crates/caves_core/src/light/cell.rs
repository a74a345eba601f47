//! The cells that light is kept for.

use glam::{IVec3, Vec3};

use super::{cube, sparse::Sparse};
use crate::{
    field::{SOLID, Voxels, row_of, set_bits},
    mesh,
    space::{CHUNK_SIZE, ChunkCoord, GridBox},
    store::Store,
    view::{Scene, View},
};

/// Samples along each edge of a cell.
pub(super) const CELL_SIZE: i32 = 2;
/// Cells along each edge of a chunk.
pub(super) const SIDE: i32 = CHUNK_SIZE / CELL_SIZE;

/// How far behind a wall a point still counts as on it, in voxels.
const ON_A_WALL: f32 = 0.5;

/// Two sets of the samples of a [cube].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Cell {
    pub air: u8,
    /// The air that carries light. It is not sealed, and is all one body, so that no wall runs through it.
    pub clear: u8,
}

/// The [`cells_of`] a chunk, by [`index_of`].
pub(super) type Cells = Sparse<Cell>;

/// The cell that holds `sample`.
#[inline(always)]
pub(super) fn cell_of(sample: IVec3) -> IVec3 {
    sample >> 1
}

#[inline(always)]
pub(super) fn cells_of(chunk: ChunkCoord) -> GridBox {
    GridBox::sized(chunk.0 * SIDE, IVec3::splat(SIDE))
}

#[inline(always)]
pub(super) fn chunk_of(cell: IVec3) -> ChunkCoord {
    ChunkCoord::of(cell * CELL_SIZE)
}

/// The place of `cell` among the [`cells_of`] its chunk.
#[inline(always)]
pub(super) fn index_of(cell: IVec3) -> usize {
    (cell & (SIDE - 1)).dot(IVec3::new(1, SIDE, SIDE * SIDE)) as usize
}

pub(super) fn chunks_over(cells: GridBox) -> impl Iterator<Item = ChunkCoord> {
    GridBox { min: cells.min * CELL_SIZE, max: cells.max * CELL_SIZE }.chunks()
}

/// The sample whose light a `position`, in metres, has. `None` in rock.
pub(super) fn air_at(store: &Store, position: Vec3) -> Option<IVec3> {
    let grid = store.grid;
    let is_air =
        |&sample: &IVec3| store.chunk(ChunkCoord::of(sample)).is_some_and(|it| it.get(sample) < SOLID);
    let gap = |sample: &IVec3| grid.position(*sample).distance_squared(position);
    let corners = grid.samples_around(position, position).iter();
    corners.filter(is_air).min_by(|a, b| gap(a).total_cmp(&gap(b))).filter(|_| {
        !mesh::is_rock(store, position) || mesh::has_wall_within(store, position, ON_A_WALL * grid.voxel_size)
    })
}

/// `None` if the chunk has no air.
pub(super) fn read(scene: Scene, chunk: ChunkCoord) -> Option<Cells> {
    let air = scene.store.chunk(chunk)?.dense().air();
    air.iter().find(|&&row| row != 0)?;
    let (open, largest) = (scene.air_of(chunk, View::Open), &*cube::LARGEST_BODIES);
    let cells = cells_of(chunk).rows().flat_map(|first| {
        let rows = [0, 2, 4, 6].map(|number| row_of(first * CELL_SIZE + cube::corner(number)));
        let (air, open) = (rows.map(|row| air[row]), rows.map(|row| open.row(row, u32::MAX)));
        let any = air[0] | air[1] | air[2] | air[3];
        set_bits((any | any >> 1) & 0x5555_5555).map(move |x| {
            let pick = |rows: [u32; 4]| (0..4).fold(0, |bits, n| bits | (rows[n] >> x & 3) << (2 * n));
            (
                index_of(first) + x as usize / 2,
                Cell { air: pick(air) as u8, clear: largest[pick(open) as usize] },
            )
        })
    });
    Some(Sparse::new(cells_of(chunk).count(), cells))
}
