//! What a far view is asked to show.

use glam::Vec3;

use crate::space::{CHUNK_SIZE, Grid, GridBox};

/// A place from which a cave is seen. All are metres in the cave's frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FarEye {
    /// An eye whose position is not finite is ignored.
    pub position: Vec3,
    /// How far real chunks are shown. Round there each tile is one chunk, so that either can stand in for the other.
    pub near: f32,
    /// How far it sees, up to [`MAX_RADIUS_CHUNKS`](Self::MAX_RADIUS_CHUNKS). If that is no further than `near`,
    /// it asks for no tiles of its own.
    pub far: f32,
}

impl FarEye {
    /// The furthest that an eye sees, in chunks: 2,048 m at 0.5 m voxels.
    pub const MAX_RADIUS_CHUNKS: i32 = 128;
    /// The greatest `near`, in chunks. Beyond it, real chunks would need gigabytes.
    pub const MAX_NEAR_CHUNKS: i32 = 12;
}

/// What a [`FarView`](super::FarView) should show.
#[derive(Clone, Debug, PartialEq)]
pub struct FarRequest {
    /// Every viewer.
    pub eyes: Vec<FarEye>,
    /// How far rock in daylight may be from where it should be, in radians as seen from the nearest eye. From
    /// 0.0005 to 0.05. The default is 3 pixels of 1,080 in a view of 45°.
    pub error: f32,
    /// Nothing is drawn above this height, in metres.
    pub cutaway: Option<f32>,
    /// About how much one update does, in chunks of bare ground. It always does something, and all that edits need.
    pub effort: usize,
}

impl Default for FarRequest {
    fn default() -> Self {
        Self { eyes: Vec::new(), error: 0.0023, cutaway: None, effort: 1024 }
    }
}

/// A [`FarEye`] within its limits, in voxels.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Eye {
    pub position: Vec3,
    pub near: f32,
    pub far: f32,
}

impl Eye {
    pub fn new(eye: &FarEye, grid: Grid) -> Option<Self> {
        // Unlike `clamp`, this takes NaN for 0.
        let length =
            |metres: f32, chunks| (metres / grid.voxel_size).max(0.0).min((chunks * CHUNK_SIZE) as f32);
        Some(Self {
            position: Some(eye.position / grid.voxel_size).filter(|at| at.is_finite())?,
            near: length(eye.near, FarEye::MAX_NEAR_CHUNKS),
            far: length(eye.far, FarEye::MAX_RADIUS_CHUNKS),
        })
    }

    pub fn sees_far(&self) -> bool {
        self.far > self.near
    }

    /// How far it is from a box of chunks.
    pub fn gap(&self, chunks: GridBox) -> f32 {
        let [min, max] = [chunks.min, chunks.max + 1].map(|corner| (corner * CHUNK_SIZE).as_vec3());
        self.position.distance(self.position.clamp(min, max))
    }
}

/// How far the nearest of `eyes` is from a box of chunks.
pub(super) fn least_gap(eyes: &[Eye], chunks: GridBox) -> f32 {
    eyes.iter().map(|eye| eye.gap(chunks)).fold(f32::MAX, f32::min)
}

/// What an update may still do, in chunks of bare ground.
pub(super) struct Effort(pub usize);

impl Effort {
    /// What a chunk with caves costs to mesh.
    pub const CAVE_CHUNK: usize = 6;
    /// What it costs to generate.
    pub const GENERATED_CHUNK: usize = 16;

    pub fn is_left(&self) -> bool {
        self.0 > 0
    }

    pub fn spend(&mut self, cost: usize) {
        self.0 = self.0.saturating_sub(cost);
    }
}
