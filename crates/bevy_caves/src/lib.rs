//! Smooth, diggable 3D caves from a seed, with tunnels that provably join the places you name.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_caves::{Cave, CavePlugin, CaveViewer, StartAt};
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, CavePlugin::default()))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         commands.spawn(Cave::default());
//!         commands.spawn((Camera3d::default(), PointLight::default(), CaveViewer::default(), StartAt::entrance()));
//!     })
//!     .run();
//! ```
//!
//! - [`Cave`] says what to generate, and [`CaveReady`] or [`CaveFailed`] how it went.
//! - [`Caves`] digs, fills, mines, answers queries and saves.
//! - [`CaveViewer`] marks where an endless or many-levelled cave should load.
//! - [`caves_core`] has recipes, custom stages and everything else that needs no engine.
//!
//! # Features
//!
//! Both are on by default. With neither, there is no renderer or physics engine in the build.
//!
//! - `render`: meshes, the rock material and crystals.
//! - `rapier`: colliders, once the app adds `RapierPhysicsPlugin` itself.

mod cave;
mod caves;
mod chunks;
mod events;
mod fixtures;
mod generation;
mod loaded;
#[cfg(feature = "rapier")]
mod physics;
mod plugin;
mod recipe_asset;
#[cfg(feature = "render")]
mod render;
#[cfg(not(target_arch = "wasm32"))]
mod save_files;
mod saving;
mod start;
mod streaming;
mod viewer;

pub use cave::{Cave, CaveProgress, CaveRecipe};
pub use caves::{CaveHit, Caves};
pub use caves_core::{self, Brush, Edit, Recipe, Seed, Shape};
pub use chunks::{CaveChunk, CaveView};
pub use events::*;
pub use fixtures::{CaveProp, CaveVein};
pub use loaded::LoadedCave;
#[cfg(feature = "rapier")]
pub use physics::{CaveCollider, CavePhysics, NeedsColliders};
pub use plugin::{CavePlugin, CaveSettings, CaveSystems};
pub use recipe_asset::RecipeAsset;
#[cfg(feature = "render")]
pub use render::{CaveLook, RockExtension, RockLook, RockMaterial};
pub use start::StartAt;
pub use viewer::CaveViewer;
