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

mod detail;
mod draft;
mod edit;
mod far;
mod field;
mod generate;
mod geography;
mod geology;
mod light;
mod liquid;
mod material;
mod mesh;
mod mission;
pub mod navigate;
mod network;
mod noise;
mod pages;
mod query;
mod recipe;
mod regions;
mod replicate;
pub mod save;
mod sector;
mod seen;
mod setting;
mod simd;
mod space;
mod stages;
mod store;
mod surfaces;
pub mod swarm;
pub mod tools;
mod view;
mod world;

pub use caves_seed::{Rng, RonError, Seed};
pub use detail::{Detail, DetailKind, DetailShape, Details};
pub use draft::{Draft, Stage};
pub use edit::{
    Author, Breach, Brush, Edit, EditError, MAX_BRUSH_REACH, MAX_POUR_VOXELS, Mined, Opened, Outcome, Piece,
    WIDEST_PIECE,
};
pub use far::{FarEye, FarMesh, FarRequest, FarTile, FarUpdate, FarView, Lids};
pub use generate::{Generator, OutsideCave, Pipeline, UnknownStage};
pub use geography::Landmark;
pub use glam;
pub use light::{Lamp, Light, LightMap, PackedLight};
pub use liquid::TICKS_PER_SECOND;
pub use material::{VertexMaterial, Volumes};
pub use mesh::{Hit, Indices, Mesh, PackedMesh};
pub use mission::{Key, KeyId, Lock, MissionPlan, MissionRoom, Progress, Role, Way, WayKind};
pub use navigate::Player;
pub use network::{KarstHall, Network};
pub use query::{Find, Immersion, LiquidLedger, Medium, Pool, PoolId, Sound, Travel, Vicinity};
pub use recipe::*;
pub use sector::{
    Fixture, PlacedRoom, Portal, Prop, PropId, PropState, Route, Sector, Survey, Unmet, Vein, VeinId,
    VeinState,
};
pub use seen::{MapDetail, Sweep};
pub use setting::RecipeError;
pub use space::{CHUNK_SIZE, ChunkCoord, Grid, GridBox, MAX_REACH, Pose, SectorCoord, Shape};
pub use store::{Changes, Region, RegionId};
pub use surfaces::{LiquidMesh, Stream};
pub use view::View;
pub use world::CaveWorld;
