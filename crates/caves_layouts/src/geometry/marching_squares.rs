use glam::IVec2;

use super::{
    mesh::{CORNERS, HalfCells, MeshBuilder},
    outlines::contours,
};
use crate::{BadSetting, CellRect, Grid, LayoutMesh};

impl Grid {
    /// A mesh whose walls cut corners at 45°. Both lengths are from 0.001 to 1000 metres.
    ///
    /// Floor that touches only at a corner stays apart. The top overhangs the map by half a cell, so
    /// that floor at the very edge has a wall too.
    pub fn marching_squares(&self, cell_size: f32, wall_height: f32) -> Result<LayoutMesh, BadSetting> {
        let mut mesh = MeshBuilder::new(self.size(), cell_size, wall_height)?;
        for first in (CellRect { min: IVec2::NEG_ONE, ..self.rect() }).cells() {
            add_square(&mut mesh, first, CORNERS.map(|corner| self.is_floor(first + corner)));
        }
        for points in contours(self) {
            for (&from, &to) in points.iter().zip(points.iter().cycle().skip(1)) {
                mesh.wall(from, to);
            }
        }
        Ok(mesh.finish())
    }
}

/// Shares out the square between the middles of four cells.
fn add_square(mesh: &mut MeshBuilder, first: IVec2, floor: [bool; 4]) {
    let between = |a: usize, b: usize| HalfCells::beside(first, CORNERS[a % 4] + CORNERS[b % 4]);
    let polygon = |of_floor: bool| {
        (0..4).flat_map(move |k| {
            let corner = (floor[k] == of_floor).then(|| between(k, k));
            corner.into_iter().chain((floor[k] != floor[(k + 1) % 4]).then(|| between(k, k + 1)))
        })
    };
    mesh.level(false, polygon(false));
    if floor[0] == floor[2] && floor[1] == floor[3] && floor[0] != floor[1] {
        for k in (0..4).filter(|&k| floor[k]) {
            mesh.level(true, [between(k + 3, k), between(k, k), between(k, k + 1)]);
        }
    } else {
        mesh.level(true, polygon(true));
    }
}
