//! The textures that a recipe's materials name, gathered into one array so that a chunk can use them all.

use std::collections::{BTreeMap, BTreeSet};

use bevy::{
    asset::{AssetPath, LoadState, RenderAssetUsages},
    prelude::*,
    render::render_resource::{
        Extent3d, TextureDimension, TextureFormat, TextureViewDescriptor, TextureViewDimension,
    },
    tasks::{Task, futures::check_ready},
};

use crate::cave::{LoadedCave, pool};

/// The widest that a layer is, in texels.
const MAX_SIDE: u32 = 2048;
/// Layers are made smaller until all together have no more texels than this. With mipmaps it is 90 MB.
const MAX_TEXELS: u32 = 1 << 24;

/// A cave's textures. It counts as changed when the array does.
#[derive(Component, Default)]
pub(super) struct Textures {
    /// By path. `None` for one that is malformed.
    sources: BTreeMap<String, Option<Handle<Image>>>,
    work: Work,
    pub array: Option<Handle<Image>>,
    /// The path of each layer.
    layers: Vec<String>,
}

#[derive(Default)]
enum Work {
    #[default]
    Done,
    Loading,
    Stacking(Task<Stack>),
}

struct Stack {
    array: Option<Image>,
    layers: Vec<String>,
}

impl Textures {
    pub fn layer(&self, path: &str) -> Option<i32> {
        self.layers.iter().position(|layer| layer == path).map(|layer| layer as i32)
    }

    /// Starts to load what `cave` names, unless that is what it has.
    pub fn request(&mut self, cave: &LoadedCave, server: &AssetServer) {
        let looks = cave.materials().iter().filter_map(|material| material.look.as_ref());
        let paths: BTreeSet<&String> = looks.filter_map(|look| look.texture.as_ref()).collect();
        if !paths.iter().copied().eq(self.sources.keys()) {
            let load = |path: &String| AssetPath::try_parse(path).ok().map(|path| server.load(path));
            self.sources = paths.into_iter().map(|path| (path.clone(), load(path))).collect();
            self.work = Work::Loading;
        }
    }

    /// Starts to stack the sources, if none is still loading.
    fn stack_when_loaded(&mut self, server: &AssetServer, images: &Assets<Image>) {
        if self.sources.values().flatten().any(|source| server.load_state(source).is_loading()) {
            return;
        }
        let mut loaded = Vec::new();
        for (path, source) in &self.sources {
            match source.as_ref().map(|source| (server.load_state(source), images.get(source))) {
                Some((LoadState::Loaded, Some(image))) => loaded.push((path.clone(), image.clone())),
                Some((LoadState::Failed(cause), _)) => report(path, cause),
                _ => report(path, "that is not the path of an asset"),
            }
        }
        self.work = Work::Stacking(pool().spawn(async move { stack(loaded) }));
    }
}

pub(super) fn gather(
    mut caves: Query<&mut Textures>,
    mut images: ResMut<Assets<Image>>,
    mut events: MessageReader<AssetEvent<Image>>,
    server: Res<AssetServer>,
) {
    let events: Vec<_> = events.read().collect();
    for mut textures in &mut caves {
        let quiet = textures.bypass_change_detection();
        if quiet.sources.values().flatten().any(|source| events.iter().any(|event| event.is_modified(source)))
        {
            quiet.work = Work::Loading;
        }
        match &mut quiet.work {
            Work::Done => {}
            Work::Loading => quiet.stack_when_loaded(&server, &images),
            Work::Stacking(task) => {
                let Some(Stack { array, layers }) = check_ready(task) else { continue };
                textures.array = array.map(|array| images.add(array));
                (textures.layers, textures.work) = (layers, Work::Done);
            }
        }
    }
}

fn report(path: &str, cause: impl std::fmt::Display) {
    error!("a cave's material is drawn without its texture {path:?}: {cause}");
}

fn stack(sources: Vec<(String, Image)>) -> Stack {
    let readable = sources.into_iter().filter_map(|(path, image)| {
        let picture = image.try_into_dynamic().map_err(|cause| report(&path, cause)).ok()?;
        Some((path, picture))
    });
    let (layers, pictures): (Vec<_>, Vec<_>) = readable.unzip();
    let Some(widest) = pictures.iter().map(|picture| picture.width().max(picture.height())).max() else {
        return Stack { array: None, layers };
    };
    // OpenGL would take one layer for a plain texture, and six for a cube.
    let count = (pictures.len() as u32).max(2);
    let count = count + u32::from(count.is_multiple_of(6));
    let levels = widest.next_power_of_two().min(MAX_SIDE).min((MAX_TEXELS / count).isqrt()).ilog2() + 1;
    let mut texels = Vec::new();
    for picture in pictures.iter().cycle().take(count as usize) {
        let mut mipmap = picture.clone();
        for side in (0..levels).rev().map(|level| 1 << level) {
            mipmap = mipmap.thumbnail_exact(side, side);
            texels.extend_from_slice(&mipmap.to_rgba8());
        }
    }
    Stack { array: Some(array(texels, levels, count)), layers }
}

/// What [`RockExtension::NO_TEXTURES`](super::RockExtension::NO_TEXTURES) is.
pub(super) fn blank() -> Image {
    array(vec![u8::MAX; 8], 1, 2)
}

/// `count` square layers, each with `levels` mipmaps.
fn array(texels: Vec<u8>, levels: u32, count: u32) -> Image {
    let side = 1 << (levels - 1);
    let mut array = Image::new_uninit(
        Extent3d { width: side, height: side, depth_or_array_layers: count },
        TextureDimension::D2,
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::RENDER_WORLD,
    );
    (array.data, array.texture_descriptor.mip_level_count) = (Some(texels), levels);
    array.texture_view_descriptor =
        Some(TextureViewDescriptor { dimension: Some(TextureViewDimension::D2Array), ..default() });
    array
}
