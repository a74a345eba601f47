//! The tunnels that join one sector to the next.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::space::{Grid, RoundedBox, SectorCoord, Shape};

/// A tunnel through a face of a sector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portal {
    /// What routes call it. Both sides of a link between levels use the same name.
    pub name: String,
    /// The step to the sector on the other side.
    pub toward: glam::IVec3,
    /// Its centre line in metres: its end in this sector, the face, and its end in the other. If either
    /// level is walkable, this is where the middle of a walking player passes.
    pub path: [Vec3; 3],
    /// In metres.
    pub radius: f32,
    /// For a link between levels, the anchor on this side.
    pub anchor: Option<String>,
}

impl Portal {
    /// The holes that `portals` make in a sector's walls. They are given as if its level were at `coord`.
    pub(crate) fn holes(portals: &[Self], grid: Grid, coord: SectorCoord) -> Vec<RoundedBox> {
        let shapes = portals.iter().map(|portal| portal.shape(0.5 * grid.voxel_size));
        shapes.map(|shape| shape.moved(-grid.level_origin(coord)).rounded_box()).collect()
    }

    pub(crate) fn shape(&self, margin: f32) -> Shape {
        Shape::Capsule { start: self.path[0], end: self.path[2], radius: self.radius + margin }
    }

    /// Where the walkways on each side meet a walkable path. A ramp needs a level `runout` first.
    pub(crate) fn landings([near, _, far]: [Vec3; 3], runout: f32) -> [Vec3; 2] {
        let onward =
            (far - near).with_y(0.0).normalize_or_zero() * if near.y == far.y { 0.0 } else { runout };
        [near - onward, far + onward]
    }

    pub(crate) fn moved(mut self, step: Vec3) -> Self {
        self.path = self.path.map(|point| point + step);
        self
    }
}
