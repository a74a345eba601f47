//! Offering the recipes that were saved from the panel as presets.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
};

use bevy::{asset::io::file::FileAssetReader, prelude::*};

use crate::recipe_file::{DEFAULT_NAME, HEADER};

/// Where recipes are saved by default, within the asset folder.
const RECIPES: &str = "caves";

/// Where the app's assets are on disk.
#[derive(Resource)]
pub(crate) struct AssetFolder(PathBuf);

impl AssetFolder {
    pub fn of(app: &App) -> Self {
        let plugins = app.get_added_plugins::<AssetPlugin>();
        let folder = plugins.first().map_or("assets", |plugin| &plugin.file_path);
        Self(FileAssetReader::get_base_path().join(folder))
    }

    /// From the working folder, if it lies within that.
    pub fn default_file(&self) -> String {
        let path = self.0.join(RECIPES).join(DEFAULT_NAME);
        let short = std::env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok());
        short.unwrap_or(&path).display().to_string()
    }

    /// What the asset server calls a file that exists, if it can load it.
    pub fn asset_path(&self, file: &Path) -> Option<String> {
        let (file, root) = (file.canonicalize().ok()?, self.0.canonicalize().ok()?);
        let steps: Option<Vec<&str>> =
            file.strip_prefix(root).ok()?.iter().map(|step| step.to_str()).collect();
        // In an asset path, `#` starts a label.
        Some(steps?.join("/")).filter(|path| !path.contains('#'))
    }

    /// The presets, and then whatever the panel saved in earlier runs, in the default folder or beside a preset.
    pub fn with_saved(&self, presets: Vec<String>) -> Vec<String> {
        let beside_presets = presets.iter().filter_map(|preset| Path::new(preset).parent());
        let mut folders: Vec<_> =
            beside_presets.chain([Path::new(RECIPES)]).map(|folder| self.0.join(folder)).collect();
        folders.sort();
        folders.dedup();
        let files = folders.iter().flat_map(fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let saved = files.filter(|file| was_saved_here(file)).filter_map(|file| self.asset_path(&file));
        let mut new: Vec<String> = saved.filter(|path| !presets.contains(path)).collect();
        new.sort();
        [presets, new].concat()
    }
}

fn was_saved_here(file: &Path) -> bool {
    let mut start = [0; HEADER.len()];
    file.extension().is_some_and(|extension| extension == "ron")
        && File::open(file).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == HEADER.as_bytes()
}
