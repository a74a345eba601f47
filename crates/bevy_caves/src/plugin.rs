//! The plugin, its settings and the order of its systems.

use bevy::{asset::AssetEventSystems, prelude::*};

use crate::{chunks, generation, loaded, recipe_asset, start, streaming, viewer};

/// Generates, streams and draws every [`Cave`](crate::Cave).
///
/// Add it after `DefaultPlugins`. After `MinimalPlugins` it runs headless.
#[derive(Default)]
pub struct CavePlugin {
    /// The first value of the [`CaveSettings`] resource.
    pub settings: CaveSettings,
}

/// How much work each cave may do in a frame.
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource, Default)]
pub struct CaveSettings {
    /// Chunks of a newly opened region to reveal. Those that a brush touches are outside this budget.
    pub revealed_per_frame: usize,
    /// Chunks to bring into view as viewers move and levels load.
    pub streamed_per_frame: usize,
    /// Whether each camera skips the chunks that no air lets it see.
    pub cull_hidden_chunks: bool,
}

impl Default for CaveSettings {
    fn default() -> Self {
        Self { revealed_per_frame: 2, streamed_per_frame: 4, cull_hidden_chunks: true }
    }
}

/// The plugin's work. All but the first and last run in this order in `PostUpdate`, before transforms
/// propagate and physics steps, so an edit made in `Update` is seen and felt in the same frame.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CaveSystems {
    /// In `PreUpdate`: fires [`CaveReady`](crate::CaveReady) and the results of saving.
    Announce,
    /// Starts work for caves that changed, and swaps in those that are finished.
    Generate,
    /// Loads and unloads sectors round viewers and bodies.
    Stream,
    /// Spawns and rebuilds chunks, veins and props, and moves what has [`StartAt`](crate::StartAt).
    Show,
    /// Builds colliders near bodies.
    Colliders,
    /// In `PostUpdate`, after Bevy's own culling: hides what rock hides.
    Cull,
}

impl Plugin for CavePlugin {
    fn build(&self, app: &mut App) {
        use CaveSystems::*;
        let order = (Generate, Stream, Show, Colliders).chain();
        app.insert_resource(self.settings.clone())
            .configure_sets(PostUpdate, order.before(TransformSystems::Propagate).before(AssetEventSystems))
            .add_systems(PreUpdate, generation::announce.in_set(Announce))
            .add_systems(
                PostUpdate,
                (
                    (viewer::locate, generation::generate, loaded::follow_transform).chain().in_set(Generate),
                    streaming::stream.in_set(Stream),
                    (chunks::show, start::move_to_start).chain().in_set(Show),
                ),
            )
            .add_observer(generation::clear);
        #[cfg(not(target_arch = "wasm32"))]
        app.init_resource::<crate::save_files::Writing>()
            .add_systems(PreUpdate, crate::save_files::announce.in_set(Announce));
        if app.is_plugin_added::<AssetPlugin>() {
            app.init_asset::<recipe_asset::RecipeAsset>().register_asset_loader(recipe_asset::RecipeLoader);
        }
        #[cfg(feature = "render")]
        crate::render::build(app);
        #[cfg(feature = "rapier")]
        crate::physics::build(app);
    }

    fn finish(&self, app: &mut App) {
        let has_assets = app.world().contains_resource::<Assets<recipe_asset::RecipeAsset>>();
        assert!(
            has_assets || !app.is_plugin_added::<AssetPlugin>(),
            "add CavePlugin after DefaultPlugins or AssetPlugin"
        );
    }
}
