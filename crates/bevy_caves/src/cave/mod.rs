//! What a cave is: its components, its events, and the places from which it is seen.

mod amounts;
mod background;
mod component;
mod error;
pub(crate) mod events;
mod frame;
mod loaded;
mod orders;
mod plan;
mod recipe_asset;
mod schedule;
mod settings;
mod shown;
mod start_at;
mod view;
mod viewer;

pub use amounts::{Amount, Amounts};
pub use background::Background;
#[cfg(feature = "render")]
pub(crate) use background::in_background;
pub(crate) use background::{HAS_THREADS, finish_in_background, for_each, pool};
pub use component::{Cave, CaveProgress, CaveRecipe};
pub use error::CaveError;
pub(crate) use events::*;
pub(crate) use frame::{CavePart, Frame};
pub use loaded::LoadedCave;
pub(crate) use loaded::keep_while_loaded;
pub(crate) use orders::MeshOrders;
#[cfg(feature = "render")]
pub(crate) use orders::Stage;
pub(crate) use plan::{Plan, can_show, is_endless, sector_reach};
pub use recipe_asset::RecipeAsset;
pub(crate) use recipe_asset::RecipeLoader;
pub use schedule::CaveSystems;
pub use settings::CaveSettings;
pub(crate) use shown::ShownChunks;
pub(crate) use start_at::Place;
pub use start_at::StartAt;
pub use view::CaveView;
pub(crate) use view::MakeMeshes;
pub use viewer::CaveViewer;
pub(crate) use viewer::{Eye, Viewers, locate};
#[cfg(feature = "render")]
pub(crate) use viewer::{far_radius, widest_near_view};
