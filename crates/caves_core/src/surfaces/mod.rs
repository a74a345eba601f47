//! What is drawn of liquids: the surfaces of pools, their wet shores, and falling streams.

mod pool;
mod shallows;
mod shore;
mod stream;

use glam::Vec3;
pub(crate) use pool::pool_surface;
pub(crate) use shore::shore;
pub use stream::Stream;
pub(crate) use stream::streams;

use crate::mesh::Mesh;

/// Triangles of liquid, with what a shader needs at each vertex.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LiquidMesh {
    /// What the mesh's positions are counted from, in metres in the cave's frame.
    pub origin: Vec3,
    /// It is seen from both sides.
    pub mesh: Mesh,
    /// The metres of liquid at each position. They are negative where it is in rock, or above the water.
    pub depths: Vec<f32>,
    /// How the liquid moves at each, in metres a second. It is zero but for falls.
    pub currents: Vec<Vec3>,
}

impl LiquidMesh {
    fn at(origin: Vec3) -> Self {
        Self { origin, ..Self::default() }
    }

    /// Adds a vertex, and gives its index. `position` is from the origin.
    fn push(&mut self, position: Vec3, normal: Vec3, depth: f32, current: Vec3) -> u32 {
        self.mesh.positions.push(position.into());
        self.mesh.normals.push(normal.into());
        self.depths.push(depth);
        self.currents.push(current);
        self.depths.len() as u32 - 1
    }

    /// The corners go anticlockwise.
    fn quad(&mut self, [a, b, c, d]: [u32; 4]) {
        self.mesh.indices.extend([a, b, c, a, c, d]);
    }
}
