//! The plugin, which puts the folders together.

use bevy::{asset::AssetEventSystems, prelude::*};

use crate::{
    access,
    cave::{CaveSettings, CaveSystems, RecipeAsset, RecipeLoader},
    changes, creatures, entities, exploring, lifecycle, light, liquids, streaming,
};

/// Generates, streams and draws every [`Cave`](crate::Cave).
///
/// Add it after `DefaultPlugins`. After `MinimalPlugins` it runs headless.
#[derive(Default)]
pub struct CavePlugin {
    /// The first value of the [`CaveSettings`] resource.
    pub settings: CaveSettings,
}

impl Plugin for CavePlugin {
    fn build(&self, app: &mut App) {
        use CaveSystems::*;
        let order = (Generate, Stream, Show, Colliders).chain();
        app.insert_resource(self.settings.clone())
            .configure_sets(PostUpdate, order.before(TransformSystems::Propagate).before(AssetEventSystems))
            .add_plugins((
                lifecycle::plugin,
                streaming::plugin,
                changes::plugin,
                liquids::plugin,
                exploring::plugin,
                creatures::plugin,
                light::plugin,
                entities::plugin,
                access::plugin,
            ));
        if app.is_plugin_added::<AssetPlugin>() {
            app.init_asset::<RecipeAsset>().register_asset_loader(RecipeLoader);
        }
        #[cfg(feature = "render")]
        crate::render::build(app);
        #[cfg(any(feature = "rapier", feature = "avian"))]
        crate::colliders::build(app);
    }

    fn finish(&self, app: &mut App) {
        let has_assets = app.world().contains_resource::<Assets<RecipeAsset>>();
        assert!(
            has_assets || !app.is_plugin_added::<AssetPlugin>(),
            "add CavePlugin after DefaultPlugins or AssetPlugin"
        );
    }
}
