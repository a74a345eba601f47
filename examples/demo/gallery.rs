//! Takes pictures with no hand on the controls.

use std::path::PathBuf;

use bevy::{
    camera::visibility::VisibleEntities,
    light::cluster::GlobalClusterSettings,
    prelude::*,
    render::view::screenshot::{Screenshot, save_to_disk},
};
use bevy_caves::{
    Cave, CaveProgress, CaveRecipe, CaveSettings, CaveView, LoadedCave, RecipeAsset, Seed, StartAt,
};
use bevy_caves_egui::{Page, Workbench};

use crate::{PRESETS, hud::Hud, player::Player, preset_path};

/// The frame on which a picture is taken, counting those in which the cave is all there.
const SETTLE: u32 = 6;

pub fn plugin(app: &mut App) {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, folder, only @ ..] = &arguments[..] else { return };
    let presets = || [None].into_iter().chain(PRESETS.map(Some));
    let shot = |name: String, preset, seed| Shot { name, preset, seed, tries: 400, page: None, cull: true };
    let mut shots: Vec<Shot> = match mode.as_str() {
        "--gallery" => {
            let pages = [("tune", Page::Tune), ("workbench", Page::Map), ("sweep", Page::Sweep)];
            let pages = pages.map(|(name, page)| Shot { page: Some(page), ..shot(name.into(), None, 0) });
            presets().map(|preset| shot(preset.unwrap_or("default").into(), preset, 0)).chain(pages).collect()
        }
        "--random" => (100..120)
            .zip(presets().cycle())
            .map(|(seed, preset)| Shot { tries: 1, ..shot(format!("random_{seed}"), preset, seed) })
            .collect(),
        "--culling" => (0..40)
            .map(|n| Shot {
                tries: 1,
                cull: n % 2 == 0,
                ..shot(format!("{}_{}", n / 2, ["culled", "whole"][n as usize % 2]), Some("endless"), n / 2)
            })
            .collect(),
        _ => return error!("unknown option {mode}: use --gallery, --random or --culling, and a folder"),
    };
    shots.retain(|shot| only.is_empty() || only.contains(&shot.name));
    shots.reverse();
    std::fs::create_dir_all(folder).expect("the folder for the pictures can be made");
    app.insert_resource(Gallery { shots, folder: folder.into(), frame: 0 }).add_systems(Update, shoot);
    // On the GPU, lights are missing for a few frames while its buffers grow.
    app.add_systems(Startup, |mut lights: ResMut<GlobalClusterSettings>| lights.gpu_clustering = None);
}

struct Shot {
    name: String,
    preset: Option<&'static str>,
    seed: u64,
    /// Random places to choose the finest view from.
    tries: usize,
    page: Option<Page>,
    cull: bool,
}

#[derive(Resource)]
struct Gallery {
    /// The next is last.
    shots: Vec<Shot>,
    folder: PathBuf,
    frame: u32,
}

fn shoot(
    mut commands: Commands,
    mut gallery: ResMut<Gallery>,
    cave: Single<(&mut Cave, &CaveProgress, &mut CaveView, Option<&LoadedCave>)>,
    player: Single<(Entity, &mut Transform, Has<StartAt>), With<Player>>,
    camera: Single<(&mut Camera, &VisibleEntities)>,
    drawn: Query<&Mesh3d>,
    meshes: Res<Assets<Mesh>>,
    mut window: Single<&mut Window>,
    mut bench: ResMut<Workbench>,
    mut hud: ResMut<Hud>,
    mut settings: ResMut<CaveSettings>,
    server: Res<AssetServer>,
    pending: Query<(), With<Screenshot>>,
    mut exit: MessageWriter<AppExit>,
) {
    let ((mut cave, progress, mut view, loaded), (player, mut body, is_moving)) =
        (cave.into_inner(), player.into_inner());
    let (mut camera, visible) = camera.into_inner();
    if !pending.is_empty() || gallery.frame > 1 && (!progress.is_done() || is_moving) {
        return;
    }
    let Some(shot) = gallery.shots.last() else {
        exit.write(AppExit::Success);
        return;
    };
    let is_outside = shot.page == Some(Page::Map);
    // Only the last frames are drawn, which matters with no GPU.
    let last = SETTLE * if shot.page == Some(Page::Sweep) { 3 } else { 1 };
    camera.is_active = gallery.frame + 1 >= last || shot.page.is_some() && gallery.frame > 2;
    match (gallery.frame, loaded) {
        (0, _) => {
            let width = if shot.tries == 1 {
                480.0
            } else if shot.page.is_some() || shot.preset.is_none() {
                1280.0
            } else {
                800.0
            };
            window.resolution.set(width, width * 9.0 / 16.0);
            cave.seed = shot.seed;
            cave.recipe = shot.preset.map_or_else(CaveRecipe::default, |name| {
                server.load::<RecipeAsset>(preset_path(name)).into()
            });
            (bench.open, bench.page, bench.outside, bench.show_routes) =
                (shot.page.is_some(), shot.page.unwrap_or_default(), is_outside, is_outside);
            (hud.hidden, view.cutaway) = (shot.page != Some(Page::Tune), None);
            *settings = CaveSettings { cull_hidden_chunks: shot.cull, streamed_per_frame: 200, ..default() };
            commands.entity(player).insert(StartAt::entrance());
        }
        (2, Some(loaded)) => *body = finest_view(loaded, shot),
        (frame, _) if frame == last => {
            let indices = drawn
                .iter_many(visible.iter(std::any::TypeId::of::<Mesh3d>()))
                .filter_map(|mesh| meshes.get(mesh)?.indices());
            println!("{}: {} triangles", shot.name, indices.map(|indices| indices.len() / 3).sum::<usize>());
            let path = gallery.folder.join(&shot.name).with_extension("png");
            commands.spawn(Screenshot::primary_window()).observe(save_to_disk(path));
            gallery.shots.pop();
            return gallery.frame = 0;
        }
        _ => {}
    }
    gallery.frame += 1;
}

/// The place in open air, and the heading, with the most depth, variety and ore in view.
fn finest_view(cave: &LoadedCave, shot: &Shot) -> Transform {
    let anchor = |name| cave.anchors().find(|anchor| anchor.name == name).map(|anchor| anchor.position);
    if let Some((entrance, mouth)) = anchor("entrance").zip(anchor("mouth")).filter(|_| shot.tries > 1) {
        // Under terrain, the way in is the picture.
        let back = (entrance - mouth).with_y(0.0).normalize_or_zero();
        return Transform::from_translation(entrance + back * 7.0 + Vec3::Y * 3.0)
            .looking_at(entrance.lerp(mouth, 0.5) + Vec3::Y * 2.0, Vec3::Y);
    }
    let (mut rng, size) = (Seed(shot.seed).rng(), cave.grid().sector_size());
    let places = (0..200_000).map(|_| {
        let position = Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * size;
        Transform::from_translation(position)
            .with_rotation(Quat::from_rotation_y(rng.between(0.0, std::f32::consts::TAU)))
    });
    let roomy = places.filter(|place| {
        cave.distance_to_wall(place.translation, 3.0) > if shot.tries > 1 { 2.0 } else { 1.0 }
            && cave.region_at(place.translation).is_some_and(|region| region.open)
    });
    let score = |place: &Transform| {
        let headings = (0..45)
            .map(|n| place.rotation * Vec3::new((n % 9 - 4) as f32 * 0.22, (n / 9 - 2) as f32 * 0.2, -1.0));
        let hits: Vec<_> = headings.map(|heading| cave.raycast(place.translation, heading, 45.0)).collect();
        let depths: Vec<f32> = hits.iter().map(|hit| hit.map_or(12.0, |hit| hit.distance).ln()).collect();
        let ore = hits
            .iter()
            .flatten()
            .filter(|hit| hit.distance < 9.0 && cave.nearest_vein(hit.position, 1.2).is_some())
            .count();
        let edges: f32 = depths.windows(2).map(|pair| (pair[0] - pair[1]).abs().min(0.7)).sum();
        depths.iter().sum::<f32>() + edges + 2.0 * ore.min(5) as f32
    };
    roomy
        .take(shot.tries)
        .map(|place| (score(&place), place))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or_else(default, |best| best.1)
}
