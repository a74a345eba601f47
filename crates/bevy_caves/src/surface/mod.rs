//! Walls with all that their vertices carry, in the form that is drawn. Any thread can make one.

#![cfg_attr(not(feature = "render"), expect(dead_code, unused_imports))]

mod borders;
mod coats;
mod patching;

use bevy::math::Vec3;
use borders::Borders;
pub(crate) use borders::corners;
use caves_core::{CaveWorld, ChunkCoord, GridBox, LightMap, Mesh, PackedMesh, View};
pub(crate) use coats::{Coats, Lit, shade};
pub(crate) use patching::Earlier;

use crate::cave::CaveView;

/// Triangles, and a value of each attribute for each of their vertices.
pub(crate) struct Surface {
    pub mesh: PackedMesh,
    pub coats: Coats,
}

/// A chunk, and how it is to be drawn.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub world: &'a CaveWorld,
    pub chunk: ChunkCoord,
    pub view: CaveView,
    /// `None` while light is off.
    pub light: Option<&'a LightMap>,
}

impl Surface {
    /// Repeats the vertices at the borders between materials.
    pub fn new(mut mesh: PackedMesh, Coats { shades, corners, light }: Coats) -> Self {
        let borders = Borders::split(&mut mesh.indices, corners);
        (mesh.positions, mesh.normals) =
            (borders.with_copies(mesh.positions), borders.with_copies(mesh.normals));
        let light = light.map(|Lit { colors, directions }| Lit {
            colors: borders.with_copies(colors),
            directions: borders.with_copies(directions),
        });
        let shades = borders.with_copies(shades);
        Self { mesh, coats: Coats { shades, corners: borders.corners, light } }
    }
}

impl Subject<'_> {
    /// `None` if the chunk has no wall.
    pub fn surface(self) -> Option<Surface> {
        let mesh = self.mesh(self.chunk.samples());
        (!mesh.is_empty()).then(|| {
            let coats = Coats::on(self, &mesh);
            Surface::new(mesh.into(), coats)
        })
    }

    fn mesh(self, cells: GridBox) -> Mesh {
        let ((cells, air), mut mesh) = (self.drawn_of(cells), Mesh::default());
        self.world.mesh_into(self.chunk, cells, air, &mut mesh);
        mesh
    }

    /// Those of `cells` that the view leaves, and the air that it shows.
    fn drawn_of(self, mut cells: GridBox) -> (GridBox, View) {
        if let Some(height) = self.view.cutaway {
            cells.max.y = cells.max.y.min(self.world.grid().cell(Vec3::Y * height).y - 1);
        }
        (cells, if self.view.sealed { View::Everything } else { View::Drawn })
    }
}
