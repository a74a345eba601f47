//! Smooth, diggable 3D caves from a seed, with tunnels that provably join the places you name.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use bevy_caves::{Cave, CaveCamera, CavePlugin, CaveViewer, StartAt};
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, CavePlugin::default()))
//!     .add_systems(Startup, |mut commands: Commands| {
//!         commands.spawn(Cave::default());
//!         commands.spawn((CaveCamera::default(), CaveViewer::default(), StartAt::entrance()));
//!     })
//!     .run();
//! ```
//!
//! - [`Cave`] says what to generate, and [`CaveReady`] or [`CaveFailed`] how it went.
//! - [`Caves`] digs, sculpts, mines, pours, undoes, predicts, answers queries and saves.
//! - `CaveWalker` walks and swims a player on either physics engine, and [`KeyCarrier`] plays a mission's keys.
//! - [`CaveDebris`] says what becomes of rock that is cut free.
//! - [`FeelsLiquid`] tells an entity when it is under water, and [`CaveFlow`] how fast that flows.
//! - [`CaveExplorer`] keeps a map of what the player has seen, and `CaveMinimap` draws it.
//! - [`SharedField`] and [`Chase`] lead a swarm, and [`FindPath`] finds one path off the frame.
//! - [`CaveLight`] lights the rock from crystals, lava, the sky and each [`CaveLamp`].
//! - [`FromSave`] spawns a cave from a save.
//! - [`CaveChanged`] lets a game's own renderer, physics or navmesh follow a cave.
//! - [`CaveViewer`] marks where an endless or many-levelled cave should load, and how far it is seen.
//! - [`caves_core`] has recipes, custom stages and everything else that needs no engine.
//!
//! # Features
//!
//! With none, there is no renderer or physics engine in the build.
//!
//! - `render`, on by default: meshes, the rock material and crystals.
//! - `rapier`, on by default: colliders, once the app adds `RapierPhysicsPlugin` itself.
//! - `avian`: the same for Avian, once the app adds its `PhysicsPlugins`.

mod access;
mod cave;
mod changes;
#[cfg(any(feature = "rapier", feature = "avian"))]
mod colliders;
mod creatures;
mod entities;
mod exploring;
mod lifecycle;
mod light;
mod liquids;
mod plugin;
#[cfg(feature = "render")]
mod render;
mod streaming;
mod surface;

pub use access::{Authored, CaveFind, CaveHit, CaveLandmark, Caves, FromSave, KeyCarrier, KeyNeeded};
pub use cave::{
    Amount, Amounts, Background, Cave, CaveError, CaveProgress, CaveRecipe, CaveSettings, CaveSystems,
    CaveView, CaveViewer, LoadedCave, RecipeAsset, StartAt, events::*,
};
pub use caves_core::{self, Author, Brush, Edit, Recipe, Seed, Shape};
pub use changes::{CaveChanged, Change, MapChanged};
#[cfg(feature = "avian")]
pub use colliders::avian;
#[cfg(feature = "rapier")]
pub use colliders::rapier::CavePhysics;
#[cfg(any(feature = "rapier", feature = "avian"))]
pub use colliders::{Buoyant, CaveCollider, CaveWalker, NeedsColliders};
pub use creatures::{Chase, Chasing, FieldWays, FindPath, PathFound, SharedField};
pub use entities::{
    CaveChunk, CaveDebris, CaveProp, CaveVein, Debris, DebrisMotion, Dust, KeepDebris, Rooted, Uprooted,
};
pub use exploring::CaveExplorer;
pub use light::{CaveLamp, CaveLight, FloodedLight};
pub use liquids::{CaveFlow, FeelsLiquid, InLiquid, Submerged, Surfaced};
pub use plugin::CavePlugin;
#[cfg(feature = "render")]
pub use render::{
    CaveCamera, CaveDetail, CaveFarView, CaveLiquid, CaveLit, CaveLook, CaveMinimap, DrawDetails,
    DrawLiquids, FarRock, Headlamp, LitExtension, LitMaterial, MaterialLooks, MinimapTile, RockExtension,
    RockLook, RockMaterial, StrewnDetails,
};
