use glam::{IVec2, UVec2, Vec2, Vec3};

use crate::BadSetting;

/// A layout in 3D, in three parts so that each can have its own material. They meet without gaps.
///
/// Y is up. Cell `(x, y)` spans X from `x` to `x + 1` cell sizes, and Z from `y` to `y + 1`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LayoutMesh {
    /// The ground, at height 0.
    pub floor: Surface,
    /// The upright faces of the rock.
    pub walls: Surface,
    /// The top of the rock, at the height of the walls.
    pub top: Surface,
}

/// Triangles that face the air, their corners running anticlockwise.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Surface {
    /// In metres.
    pub positions: Vec<Vec3>,
    /// One for each position, of length 1.
    pub normals: Vec<Vec3>,
    /// Three for each triangle, into `positions`.
    pub indices: Vec<u32>,
}

/// A point of the plan in half cells, in which every corner of every shape is whole.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct HalfCells(pub IVec2);

impl HalfCells {
    /// The middle of `cell`, moved by `offset` half cells.
    pub fn beside(cell: IVec2, offset: IVec2) -> Self {
        Self(cell * 2 + 1 + offset)
    }

    pub fn metres(self, cell_size: f32) -> Vec2 {
        self.0.as_vec2() * (cell_size / 2.0)
    }

    fn at_height(self, cell_size: f32, height: f32) -> Vec3 {
        let plan = self.metres(cell_size);
        Vec3::new(plan.x, height, plan.y)
    }
}

pub(super) fn check_length(field: &str, metres: f32) -> Result<(), BadSetting> {
    BadSetting::unless_within(field, metres, 0.001..=1000.0)
}

/// Builds a [`LayoutMesh`] from level polygons, given row by row, and upright quads.
pub(super) struct MeshBuilder {
    mesh: LayoutMesh,
    cell_size: f32,
    wall_height: f32,
    /// For the floor and the top, the row and index of the latest vertex in each column of three rows
    /// of half cells: all that a row of polygons can share.
    recent: [Vec<[Slot; 3]>; 2],
}

/// The vertex that was last made for a corner, and the row of that corner in half cells.
#[derive(Clone, Copy)]
struct Slot {
    y: i32,
    vertex: u32,
}

impl MeshBuilder {
    pub fn new(size: UVec2, cell_size: f32, wall_height: f32) -> Result<Self, BadSetting> {
        check_length("cell_size", cell_size)?;
        check_length("wall_height", wall_height)?;
        let recent = [(); 2].map(|()| vec![[Slot { y: i32::MIN, vertex: 0 }; 3]; size.x as usize * 2 + 3]);
        Ok(Self { mesh: LayoutMesh::default(), cell_size, wall_height, recent })
    }

    /// Adds a convex polygon to the floor, or else to the top.
    pub fn level(&mut self, is_floor: bool, corners: impl IntoIterator<Item = HalfCells>) {
        let (surface, height) =
            if is_floor { (&mut self.mesh.floor, 0.0) } else { (&mut self.mesh.top, self.wall_height) };
        let mut fan = [0; 3];
        for (count, corner) in corners.into_iter().enumerate() {
            let HalfCells(IVec2 { x, y }) = corner;
            let slot = &mut self.recent[usize::from(is_floor)][(x + 1) as usize][y.rem_euclid(3) as usize];
            if slot.y != y {
                *slot = Slot { y, vertex: surface.positions.len() as u32 };
                surface.positions.push(corner.at_height(self.cell_size, height));
                surface.normals.push(Vec3::Y);
            }
            fan = [if count == 0 { slot.vertex } else { fan[0] }, fan[2], slot.vertex];
            if count >= 2 {
                surface.indices.extend(fan);
            }
        }
    }

    /// Adds a wall that faces the side to which [`IVec2::perp`] turns its direction.
    pub fn wall(&mut self, from: HalfCells, to: HalfCells) {
        let walls = &mut self.mesh.walls;
        let first = walls.positions.len() as u32;
        let corners = [(from, 0.0), (to, 0.0), (to, self.wall_height), (from, self.wall_height)];
        walls.positions.extend(corners.map(|(point, height)| point.at_height(self.cell_size, height)));
        let facing = (to.0 - from.0).perp().as_vec2().normalize();
        walls.normals.extend([Vec3::new(facing.x, 0.0, facing.y); 4]);
        walls.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }

    pub fn finish(self) -> LayoutMesh {
        self.mesh
    }
}

/// The corners of a square, in the order that makes a level polygon face up.
pub(super) const CORNERS: [IVec2; 4] = [IVec2::ZERO, IVec2::Y, IVec2::ONE, IVec2::X];
