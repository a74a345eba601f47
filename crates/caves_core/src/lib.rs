//! Seeded, diggable 3D caves whose links are proved passable. This crate has no engine in it;
//! `bevy_caves` puts it in a Bevy app.
//!
//! ```
//! use caves_core::{Brush, CaveWorld, Recipe, View, glam::Vec3};
//!
//! let mut cave = CaveWorld::generate(&Recipe::default(), "moria")?;
//! let entrance = cave.entrance().expect("the default recipe has one");
//! let floor = cave.raycast(entrance, Vec3::NEG_Y, 64.0).expect("the cave has a floor");
//! cave.dig(Brush::sphere(floor.position, 1.5))?;
//!
//! for (chunk, mesh) in cave.meshes(View::Drawn) {
//!     let corner = cave.grid().position(chunk.samples().min);
//!     println!("{} triangles at {corner}", mesh.indices.len() / 3);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Lengths are metres, and y is up. A cave hangs below its origin.

mod capsule;
mod coords;
mod crystals;
mod edit;
mod fbm;
mod field;
mod generate;
mod mesh;
pub mod navigate;
mod prop;
mod recipe;
mod regions;
pub mod save;
mod sector;
mod shape;
mod simd;
mod stages;
mod surface;
mod survey;
mod vein;
mod world;

pub use caves_seed::{MAX_RON_BYTES, Rng, RonError, Seed};
pub use coords::{CHUNK_SIZE, ChunkCoord, Grid, GridBox, MAX_REACH, SectorCoord};
pub use crystals::{Cluster, VeinLook};
pub use edit::{Brush, Edit, EditError, MAX_BRUSH_REACH, Mined, Opened, Outcome};
pub use field::SOLID;
pub use generate::{Draft, Generator, OutsideCave, Pipeline, Portal, Stage, UnknownStage};
pub use glam;
pub use mesh::Mesh;
pub use prop::{Prop, PropId};
pub use recipe::*;
pub use sector::{Sector, SectorRegion};
pub use shape::Shape;
pub use simd::SimdLimit;
pub use survey::{Route, StageTime, Survey, Unmet};
pub use vein::{Vein, VeinId};
pub use world::{CaveWorld, Changes, Hit, Region, RegionId, Slice, View};
