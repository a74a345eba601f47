//! Straight lines through a cave: whether rock lies on one, and how much.

use glam::Vec3;

use crate::{
    mesh,
    navigate::Nearby,
    setting::{Path, RecipeError, Verdict},
    space::split,
    store::Store,
};

/// The furthest that a search round a point goes, in voxels.
pub(super) const MAX_SEARCH: f32 = 512.0;
/// The most of a cave that one line is measured through, in voxels.
const MAX_LINE: f32 = 8192.0;
/// In metres from the origin. It is far outside any cave, and the square of such a distance is still finite.
const MAX_COORDINATE: f32 = 1e9;

pub(super) fn require_point(path: &Path, point: Vec3) -> Verdict {
    path.all_within(&point.to_array(), -MAX_COORDINATE..=MAX_COORDINATE)
}

/// A cave, ready for many lines that lie near each other. Positions are in metres.
pub(crate) struct Lines<'a> {
    rock: Nearby<'a>,
    voxel: f32,
    /// The corners of the cave, in voxels.
    extent: (Vec3, Vec3),
}

impl<'a> Lines<'a> {
    pub fn new(store: &'a Store) -> Self {
        let samples = store.generator.samples();
        let extent = (samples.min.as_vec3(), samples.max.as_vec3());
        Self { rock: Nearby::new(store), voxel: store.grid.voxel_size, extent }
    }

    /// `point`, moved into the air if it lies on a wall or within a voxel behind it.
    pub fn off_wall(&self, point: Vec3) -> Vec3 {
        self.rock.in_air(point / self.voxel).map_or(point, |moved| moved * self.voxel)
    }

    /// How many metres from `from` the first rock is, if any lies before `to`.
    pub fn first_rock(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (from, line) = (from / self.voxel, (to - from) / self.voxel);
        mesh::raycast(&self.rock, self.extent, from, line, line.length()).map(|hit| hit.distance * self.voxel)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        self.first_rock(from, to).is_none()
    }

    /// Whether `point` is in a cell with no air at all. It is far quicker than a ray.
    pub fn is_buried(&self, point: Vec3) -> bool {
        mesh::Cell::read(&self.rock, split(point / self.voxel).0).is_all_rock()
    }
}

/// The metres of rock between two points. Space outside the cave has none.
pub(crate) fn rock_between(store: &Store, from: Vec3, to: Vec3) -> Result<f32, RecipeError> {
    let path = Path::default();
    require_point(&path.field("from"), from)?;
    require_point(&path.field("to"), to)?;
    let Lines { rock, voxel, extent } = Lines::new(store);
    // A line is placed most exactly near its start, so that is the end which is nearer to the cave.
    let outside = |point: Vec3| point.distance_squared(point.clamp(extent.0, extent.1));
    let (from, to) = (from / voxel, to / voxel);
    let (from, to) = if outside(to) < outside(from) { (to, from) } else { (from, to) };
    let Some(direction) = (to - from).try_normalize() else { return Ok(0.0) };
    let Some((enter, leave)) = mesh::span_inside(extent, 0.0, from, direction) else { return Ok(0.0) };
    let length = (leave.min(from.distance(to)) - enter).max(0.0);
    path.field("the length of the line in the cave").within(length * voxel, 0.0..=MAX_LINE * voxel)?;
    Ok(mesh::rock_along(&rock, from + direction * enter, direction, length) * voxel)
}
