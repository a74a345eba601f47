//! The surface of a pool: a grid that runs on into the rock all round, so that no gap shows.

use std::collections::BTreeSet;

use glam::{FloatExt, IVec3, Vec3};

use super::{LiquidMesh, shallows::with_shallows};
use crate::{
    field::{Patch, SOLID, decode, set_bits},
    liquid::{Body, Cells, TileKey},
    query::liquids::body_at,
    space::GridBox,
    store::Store,
};

/// How far down the bottom is looked for, in samples.
const DEEPEST: i32 = 20;
/// The speed at which a sheet is drawn to go over an edge, in metres a second.
const SPILL_SPEED: f32 = 2.5;
/// The columns of a tile, and those that it shares with the next.
const SIDE: usize = 33;

pub(crate) fn pool_surface(store: &Store, body: &Body) -> LiquidMesh {
    let mut mesh = LiquidMesh::at(store.grid.position(body.bounds.min));
    let covered = with_shallows(store, body);
    let mut top = body.cells.layers(body.top(), body.top()).flat_map(|(key, tile)| tile.samples(key));
    if top
        .all(|sample| body_at(store, sample + IVec3::Y).is_some_and(|(_, above)| above.liquid == body.liquid))
    {
        return mesh;
    }
    let round = covered
        .tiles()
        .flat_map(|(key, _)| [(0, 0), (-1, 0), (0, -1), (-1, -1)].map(|(x, z)| key.moved(x, 0, z)));
    for key in round.collect::<BTreeSet<TileKey>>() {
        add_tile(store, body, &covered, key, &mut mesh);
    }
    mesh
}

/// Adds a square for each cell of a tile that has a wet corner.
fn add_tile(store: &Store, body: &Body, covered: &Cells, key: TileKey, mesh: &mut LiquidMesh) {
    let tiles = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, z)| covered.tile(key.moved(x, 0, z)));
    let row = |z: usize| {
        u64::from(tiles[z / 32 * 2].0[z % 32]) | u64::from(tiles[z / 32 * 2 + 1].0[z % 32] & 1) << 32
    };
    let wet: [u64; SIDE] = std::array::from_fn(row);
    let cells: [u32; 32] = std::array::from_fn(|z| wet[z] | wet[z + 1]).map(|both| (both | both >> 1) as u32);
    if cells.iter().all(|&row| row == 0) {
        return;
    }
    let corner = key.samples().min;
    let lowest = (body.bounds.min.y - 1).max(key.y - DEEPEST);
    let rock = Patch::of(store, GridBox { min: corner.with_y(lowest), max: corner + IVec3::new(32, 1, 32) });
    let mut known = [[None; SIDE]; SIDE];
    for (z, &row) in cells.iter().enumerate() {
        for x in set_bits(row).map(|x| x as usize) {
            // Of two pools that meet, the one with a cell's first corner draws it.
            let first = corner + IVec3::new(x as i32, 0, z as i32);
            if wet[z] >> x & 1 == 0
                && rock[first] < SOLID
                && body_at(store, first).is_some_and(|(_, it)| it.top() == key.y)
            {
                continue;
            }
            let corners = [(x, z), (x, z + 1), (x + 1, z + 1), (x + 1, z)].map(|(x, z)| {
                *known[z][x].get_or_insert_with(|| {
                    let column = Column { rock: &rock, top: corner + IVec3::new(x as i32, 0, z as i32) };
                    column.add_vertex(store, body, wet[z] >> x & 1 == 1, mesh)
                })
            });
            mesh.quad(corners);
        }
    }
}

/// The samples above and beneath one of a pool's top layer. Heights are in voxels.
struct Column<'a> {
    rock: &'a Patch<u8>,
    top: IVec3,
}

impl Column<'_> {
    fn value(&self, y: i32) -> f32 {
        self.rock[self.top.with_y(y)].into()
    }

    /// How deep in rock it is at a height within a voxel of its top.
    fn depth(&self, height: f32) -> f32 {
        let low = self.top.y - i32::from(height < self.top.y as f32);
        decode(self.value(low).lerp(self.value(low + 1), height - low as f32))
    }

    /// The height of the first floor beneath the air at its top sample, or just above that.
    fn floor(&self) -> f32 {
        let lowest = self.rock.area.min.y;
        let floor = (lowest..=self.top.y).rev().find(|&y| self.value(y) >= f32::from(SOLID));
        floor.map_or(lowest as f32, |y| {
            y as f32 + (self.value(y) - 127.5) / (self.value(y) - self.value(y + 1))
        })
    }

    fn add_vertex(&self, store: &Store, body: &Body, is_wet: bool, mesh: &mut LiquidMesh) -> u32 {
        let (level, own) = (body.surface(), self.top.y as f32);
        let (in_rock, mut current) = (self.depth(level), Vec3::ZERO);
        let touches = || {
            [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z]
                .iter()
                .any(|step| body.cells.has(self.top + step))
        };
        let (height, depth) = if in_rock > 0.0 && (is_wet || self.depth(own) > 0.0) {
            (level, -in_rock)
        } else if is_wet {
            (level, level - self.floor())
        } else if self.depth(own) > 0.0 {
            // The bank overhangs here, or the shallows have ended. Its sample is sure to be in rock.
            (own, 0.0)
        } else if !touches() {
            (level, -1.0)
        } else if let Some((_, other)) = body_at(store, self.top) {
            (other.surface(), level - self.floor())
        } else {
            // An open edge: the sheet drops to the floor beyond it.
            current = Vec3::NEG_Y * SPILL_SPEED;
            (self.floor().min(level), 0.5)
        };
        let (voxel, from) = (store.grid.voxel_size, body.bounds.min);
        mesh.push(
            (self.top - from).as_vec3().with_y(height - from.y as f32) * voxel,
            Vec3::Y,
            depth * voxel,
            current,
        )
    }
}
