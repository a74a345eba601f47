//! Seeded 2D caves and dungeons, with no engine.
//!
//! A [`LayoutRecipe`] is a size and a list of [`steps`], which take turns on a map of solid rock.
//! The same recipe and seed give the same [`Layout`] on every platform.
//!
//! ```
//! use caves_layouts::{LayoutRecipe, steps::{Cellular, JoinRooms}};
//!
//! let recipe = LayoutRecipe::new(64, 40).then(Cellular::default()).then(JoinRooms { width: 2 });
//! let layout = recipe.generate("moria")?;
//! println!("{}", layout.grid);
//! assert!(layout.grid.is_floor(layout.start) && layout.grid.is_floor(layout.exit));
//!
//! let mesh = layout.grid.marching_squares(1.0, 3.0)?;
//! assert!(!mesh.walls.indices.is_empty());
//! # Ok::<(), caves_layouts::LayoutError>(())
//! ```
//!
//! Implement [`Step`] to add a method of your own, and call [`LayoutRecipe::play`] to watch a run.

mod automaton;
mod bounds;
mod canvas;
mod error;
mod far_apart;
mod geometry;
mod grid;
mod layout;
mod playback;
mod recipe;
mod rect;
mod regions;
mod room_graph;
mod step;
pub mod steps;

pub use bounds::Bounds;
pub use canvas::Canvas;
pub use caves_seed::{Rng, RonError, Seed};
pub use error::{BadSetting, LayoutError};
pub use geometry::{LayoutMesh, Surface, Tile};
pub use grid::{Cell, Grid};
pub use layout::{Layout, Room};
pub use playback::Playback;
pub use recipe::LayoutRecipe;
pub use rect::CellRect;
pub use step::Step;
