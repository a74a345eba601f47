use super::mesh::{CORNERS, HalfCells, MeshBuilder};
use crate::{BadSetting, Grid, LayoutMesh, grid::SIDES};

impl Grid {
    /// A mesh with a block for each wall cell, less the sides that face no floor. Both lengths are
    /// from 0.001 to 1000 metres.
    pub fn cubes(&self, cell_size: f32, wall_height: f32) -> Result<LayoutMesh, BadSetting> {
        let mut mesh = MeshBuilder::new(self.size(), cell_size, wall_height)?;
        for at in self.rect().cells() {
            let is_floor = self.is_floor(at);
            mesh.level(is_floor, CORNERS.map(|corner| HalfCells::beside(at, corner * 2 - 1)));
            for side in SIDES.into_iter().filter(|&side| is_floor && !self.is_floor(at + side)) {
                mesh.wall(
                    HalfCells::beside(at, side - side.perp()),
                    HalfCells::beside(at, side + side.perp()),
                );
            }
        }
        Ok(mesh.finish())
    }
}
