//! Loading `.cave.ron` files.

use bevy::{
    asset::{AssetLoader, AsyncReadExt, LoadContext, io::Reader},
    prelude::*,
};
use caves_core::{Recipe, tools::MAX_RON_BYTES};

/// A recipe from a `.cave.ron` file.
#[derive(Asset, TypePath, Clone, Debug, Deref, DerefMut)]
pub struct RecipeAsset(pub Recipe);

#[derive(TypePath)]
pub(crate) struct RecipeLoader;

impl AssetLoader for RecipeLoader {
    type Asset = RecipeAsset;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), _: &mut LoadContext<'_>) -> Result<RecipeAsset> {
        let mut bytes = Vec::new();
        reader.take(MAX_RON_BYTES as u64 + 1).read_to_end(&mut bytes).await?;
        Ok(RecipeAsset(Recipe::from_ron(bytes)?))
    }

    fn extensions(&self) -> &[&str] {
        &["cave.ron"]
    }
}
