//! Shapes to draw and collide with, from a [`Grid`](crate::Grid).

mod cubes;
mod marching_squares;
mod mesh;
mod outlines;
mod tiles;

pub use mesh::{LayoutMesh, Surface};
pub use tiles::Tile;
