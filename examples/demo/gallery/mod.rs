//! Takes pictures with no hand on the controls.

mod cracks;
mod far;
mod lakes;
mod landmarks;
mod scenes;

use std::{path::PathBuf, time::Duration};

use bevy::{
    camera::visibility::VisibleEntities,
    light::cluster::GlobalClusterSettings,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    time::TimeUpdateStrategy,
};
use bevy_caves::{
    Brush, Cave, CaveFarView, CaveFlow, CaveProgress, CaveRecipe, CaveSettings, CaveView, Caves,
    FloodedLight, LoadedCave, RecipeAsset, Seed, StartAt, StrewnDetails,
};
use bevy_caves_egui::{Page, Workbench};
use scenes::Scene;

use crate::{PRESETS, horizon::FarUnderground, hud::Hud, player::Player, preset_path};

/// The frame on which a picture is taken, counting those in which the cave is all there.
const SETTLE: u32 = 6;

pub fn plugin(app: &mut App) {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [mode, folder, only @ ..] = &arguments[..] else { return };
    if mode == "--cracks" {
        std::fs::create_dir_all(folder).expect("the folder for the pictures can be made");
        return cracks::start(app, folder.into());
    }
    let presets = || [None].into_iter().chain(PRESETS.map(Some));
    let shot = |name: String, preset, seed| Shot {
        name,
        preset,
        seed,
        scene: scenes::finest_view,
        size: UVec2::new(800, 450),
        frames: &[SETTLE],
        page: None,
        cull: true,
        headlamp: true,
        sees_far_underground: false,
    };
    let glimpse = |name, preset, seed| Shot {
        scene: scenes::any_view,
        size: UVec2::new(480, 270),
        ..shot(name, preset, seed)
    };
    let mut shots: Vec<Shot> = match mode.as_str() {
        "--gallery" => {
            let pages = [("tune", Page::Tune), ("workbench", Page::Map), ("sweep", Page::Sweep)];
            let large = |name: &str| Shot { size: UVec2::new(1280, 720), ..shot(name.into(), None, 0) };
            let pages = pages.map(|(name, page)| Shot {
                page: Some(page),
                frames: if page == Page::Sweep { &[3 * SETTLE] } else { &[SETTLE] },
                ..large(name)
            });
            // Its dust has settled by then.
            let seam = Shot { scene: scenes::seam, frames: &[120], ..shot("seam".into(), Some("seams"), 0) };
            let stalactite = Shot {
                scene: scenes::stalactite,
                size: UVec2::new(320, 480),
                frames: &[SETTLE, 36, 70, 200],
                ..shot("stalactite".into(), Some("grotto"), 1)
            };
            let gate =
                Shot { scene: scenes::gate, frames: &[120], ..shot("gate".into(), Some("mission"), 0) };
            let staged = |name: &str, preset, scene| Shot { scene, ..shot(name.into(), preset, 0) };
            let breach = Shot {
                size: UVec2::new(400, 400),
                frames: &[SETTLE, 14, 60, 300],
                ..staged("breach", Some("flooded"), lakes::breach)
            };
            let places = [
                staged("lake", None, lakes::from_the_shore),
                staged("under_water", Some("flooded"), lakes::from_beneath),
                staged("lava", Some("lava_tubes"), lakes::from_the_shore),
                breach,
                Shot { seed: 9, ..staged("river", Some("underworld"), landmarks::river) },
                Shot { seed: 11, ..staged("hall", Some("underworld"), landmarks::hall) },
                staged("passage", Some("karst"), landmarks::passage),
                Shot { size: UVec2::new(1280, 720), ..staged("hills", Some("horizon"), far::from_a_summit) },
                Shot { frames: &[2 * SETTLE], ..staged("far_pits", Some("horizon"), far::over_pits) },
                Shot {
                    seed: 9,
                    sees_far_underground: true,
                    ..staged("chasm", Some("underworld"), far::in_a_chasm)
                },
            ];
            let glows = [
                staged("glow_default", None, scenes::finest_view),
                staged("glow_geode", Some("geode"), scenes::finest_view),
                staged("glow_lava", Some("lava_tubes"), lakes::from_the_shore),
            ];
            let views = PRESETS.map(|preset| shot(preset.into(), Some(preset), 0));
            [large("default")]
                .into_iter()
                .chain(views)
                .chain(pages)
                .chain([seam, stalactite, gate])
                .chain(places)
                .chain(glows.map(|shot| Shot { headlamp: false, ..shot }))
                .collect()
        }
        "--random" => (100..120)
            .zip(presets().cycle())
            .map(|(seed, preset)| {
                let shot = glimpse(format!("random_{seed}"), preset, seed);
                match seed % 4 {
                    1 => Shot { scene: scenes::any_wall, ..shot },
                    3 => Shot { scene: scenes::any_dig, frames: &[120], ..shot },
                    _ => shot,
                }
            })
            .collect(),
        "--culling" => (0..40)
            .map(|n| Shot {
                cull: n % 2 == 0,
                ..glimpse(
                    format!("{}_{}", n / 2, ["culled", "whole"][n as usize % 2]),
                    Some("endless"),
                    n / 2,
                )
            })
            .collect(),
        _ => {
            return error!(
                "unknown option {mode}: use --gallery, --random, --culling or --cracks, and a folder"
            );
        }
    };
    shots.retain(|shot| only.is_empty() || only.contains(&shot.name));
    shots.reverse();
    std::fs::create_dir_all(folder).expect("the folder for the pictures can be made");
    app.insert_resource(Gallery {
        shots,
        folder: folder.into(),
        frame: 0,
        digs: Vec::new(),
        strip: Vec::new(),
    })
    .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
    .add_systems(Update, shoot)
    .add_systems(Update, |mut flow: Single<&mut CaveFlow>| flow.speed = lakes::FLOW_SPEED);
    // On the GPU, lights are missing for a few frames while its buffers grow.
    app.add_systems(Startup, |mut lights: ResMut<GlobalClusterSettings>| lights.gpu_clustering = None);
}

struct Shot {
    name: String,
    preset: Option<&'static str>,
    seed: u64,
    scene: fn(&LoadedCave, Seed) -> Scene,
    /// Of each frame, in pixels.
    size: UVec2,
    /// Those that are taken, and laid side by side. There are sixty to a second.
    frames: &'static [u32],
    page: Option<Page>,
    cull: bool,
    /// Without it, there are no point or spot lights, so that the cave's own light shows.
    headlamp: bool,
    sees_far_underground: bool,
}

#[derive(Resource)]
struct Gallery {
    /// The next is last.
    shots: Vec<Shot>,
    folder: PathBuf,
    frame: u32,
    /// What the scene digs once it has settled.
    digs: Vec<Brush>,
    /// The frames of this shot so far.
    strip: Vec<Image>,
}

fn shoot(
    mut commands: Commands,
    mut gallery: ResMut<Gallery>,
    cave: Single<(&mut Cave, &CaveProgress, &mut CaveView, Option<&LoadedCave>)>,
    player: Single<(Entity, &mut Transform, Has<StartAt>), With<Player>>,
    camera: Single<(&mut Camera, &VisibleEntities)>,
    (light, far, mut far_underground): (
        Query<(&FloodedLight, &StrewnDetails)>,
        Query<&CaveFarView>,
        ResMut<FarUnderground>,
    ),
    mut lamps: Query<&mut Visibility, Or<(With<PointLight>, With<SpotLight>)>>,
    drawn: Query<&Mesh3d>,
    meshes: Res<Assets<Mesh>>,
    mut window: Single<&mut Window>,
    mut bench: ResMut<Workbench>,
    mut hud: ResMut<Hud>,
    mut settings: ResMut<CaveSettings>,
    server: Res<AssetServer>,
    mut exit: MessageWriter<AppExit>,
) {
    let ((mut cave, progress, mut view, loaded), (player, mut body, is_moving)) =
        (cave.into_inner(), player.into_inner());
    let (mut camera, visible) = camera.into_inner();
    // Liquid that flows is never at rest, and nor is its light.
    let is_flowing = loaded.is_some_and(|it| it.is_flowing());
    let is_lit =
        light.iter().all(|(light, details)| (light.is_current() || is_flowing) && details.is_current());
    if (2..=SETTLE).contains(&gallery.frame) && (!progress.is_done() || is_moving || !is_lit) {
        return;
    }
    if gallery.frame >= 3 && gallery.strip.is_empty() && !far.iter().all(CaveFarView::is_current) {
        return;
    }
    let gallery = &mut *gallery;
    let Some(shot) = gallery.shots.last() else {
        exit.write(AppExit::Success);
        return;
    };
    let is_outside = shot.page == Some(Page::Map);
    // Few frames are drawn, which matters with no GPU.
    let is_due = |frame| shot.frames.contains(&frame);
    camera.is_active =
        is_due(gallery.frame) || is_due(gallery.frame + 1) || shot.page.is_some() && gallery.frame > 2;
    match (gallery.frame, loaded) {
        (0, _) => {
            window.resolution.set(shot.size.x as f32, shot.size.y as f32);
            (cave.seed, far_underground.0) = (shot.seed, shot.sees_far_underground);
            cave.recipe = shot.preset.map_or_else(CaveRecipe::default, |name| {
                server.load::<RecipeAsset>(preset_path(name)).into()
            });
            (bench.open, bench.page, bench.outside, bench.show_routes) =
                (shot.page.is_some(), shot.page.unwrap_or_default(), is_outside, is_outside);
            (hud.hidden, view.cutaway) = (shot.page != Some(Page::Tune), None);
            *settings = CaveSettings { cull_hidden_chunks: shot.cull, streamed_per_frame: 200, ..default() };
            commands.entity(player).insert(StartAt::entrance());
            for mut lamp in &mut lamps {
                *lamp = if shot.headlamp { Visibility::Inherited } else { Visibility::Hidden };
            }
        }
        (2, Some(loaded)) => {
            Scene { view: *body, digs: gallery.digs } = (shot.scene)(loaded, Seed(shot.seed))
        }
        (frame, _) if is_due(frame) => {
            let indices = drawn
                .iter_many(visible.iter(std::any::TypeId::of::<Mesh3d>()))
                .filter_map(|mesh| meshes.get(mesh)?.indices());
            println!("{}: {} triangles", shot.name, indices.map(|indices| indices.len() / 3).sum::<usize>());
            commands.spawn(Screenshot::primary_window()).observe(develop);
        }
        (frame, _) if frame == SETTLE + 1 => {
            commands.run_system_cached_with(dig, std::mem::take(&mut gallery.digs));
        }
        _ => {}
    }
    gallery.frame += 1;
}

fn dig(In(brushes): In<Vec<Brush>>, mut caves: Caves) -> Result {
    Ok(brushes.into_iter().try_for_each(|brush| caves.dig(brush).map(drop))?)
}

/// Keeps a frame. After a shot's last, it saves them as one picture and starts the next shot.
fn develop(taken: On<ScreenshotCaptured>, mut gallery: ResMut<Gallery>) -> Result {
    let Gallery { shots, folder, frame, strip, .. } = &mut *gallery;
    strip.push(taken.image.clone());
    let Some(shot) = shots.pop_if(|shot| shot.frames.len() == strip.len()) else { return Ok(()) };
    let (mut picture, size) = (taken.image.clone(), taken.image.size());
    let row_bytes = picture.data.as_ref().map_or(0, Vec::len) / size.y as usize;
    let rows = |y| strip.iter().flat_map(|it| &it.data).map(move |data| &data[y * row_bytes..][..row_bytes]);
    picture.data = Some((0..size.y as usize).flat_map(rows).collect::<Vec<_>>().concat());
    picture.texture_descriptor.size.width *= strip.len() as u32;
    (*frame, *strip) = (0, Vec::new());
    Ok(picture.try_into_dynamic()?.to_rgb8().save(folder.join(shot.name).with_extension("png"))?)
}
