//! The map of what the player has seen.

use glam::Vec3;

use super::CaveWorld;
use crate::{
    mesh::Mesh,
    seen::{self, MapDetail, Sweep},
    space::ChunkCoord,
};

impl CaveWorld {
    /// Adds to the map all the open air that `eye` has a line of sight to, in any direction, within `radius`:
    /// in metres, and at most 256 voxels. An eye that is not in open air sees nothing.
    ///
    /// This is not an edit: the map is this machine's own, and replicas stay in step. Saves keep it.
    pub fn explore(&mut self, eye: Vec3, radius: f32) {
        seen::look(&mut self.map, &mut self.store, &mut Sweep::default(), eye, radius, u64::MAX);
    }

    /// As much of [`explore`](Self::explore) as suits one frame, whatever the radius. It gives true once `sweep`
    /// has been all round, and the next call starts again. The eye may move between calls.
    pub fn explore_some(&mut self, sweep: &mut Sweep, eye: Vec3, radius: f32) -> bool {
        seen::look(&mut self.map, &mut self.store, sweep, eye, radius, seen::EFFORT_PER_FRAME)
    }

    /// Whether `position`, in the air or on a wall, is on the map: one of the eight points round it has been
    /// seen, and no loaded rock lies between them.
    pub fn has_seen(&self, position: Vec3) -> bool {
        seen::has_seen(&self.map, &self.store, position)
    }

    /// The points of the map in a chunk, loaded or not, in metres. They are two voxels apart, and in the air.
    pub fn seen_points(&self, chunk: ChunkCoord) -> impl Iterator<Item = Vec3> {
        let samples = self.map.tile(chunk).into_iter().flat_map(|tile| tile.samples());
        samples.map(move |sample| self.grid().position(chunk.samples().min + sample))
    }

    /// The chunks that may have a [`map_mesh`](Self::map_mesh), loaded or not, by z, y and x.
    /// [`Changes::map`](crate::Changes::map) lists those that change.
    pub fn map_chunks(&self) -> Vec<ChunkCoord> {
        self.map.chunks().into_iter().collect()
    }

    /// A chunk's part of the closed surface round all that has been seen. It faces inwards as the walls do, so
    /// from above only floors and far walls are drawn.
    pub fn map_mesh(&self, chunk: ChunkCoord, detail: MapDetail) -> Mesh {
        seen::map_mesh(&self.map, chunk, detail, self.grid().voxel_size)
    }

    /// Empties the map, as in a cave that was loaded from another player's save.
    pub fn forget_map(&mut self) {
        self.map.forget(&mut self.store);
    }
}
