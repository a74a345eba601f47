//! Draws one view in each of Bevy's ways of rendering, and checks that they agree. Then it times the rock's
//! material against a plain one.
//!
//! `cargo run --release --example renderers -- FOLDER` leaves the pictures there, and fails if any is wrong.

use std::{path::PathBuf, time::Instant};

use bevy::{
    anti_alias::taa::TemporalAntiAliasing,
    camera::RenderTarget,
    core_pipeline::prepass::{DeferredPrepass, DepthPrepass},
    light::cluster::GlobalClusterSettings,
    pbr::{DefaultOpaqueRendererMethod, ScreenSpaceAmbientOcclusion},
    post_process::bloom::Bloom,
    prelude::*,
    render::{
        RenderPlugin,
        render_resource::TextureFormat,
        view::screenshot::{Screenshot, ScreenshotCaptured},
    },
    window::PresentMode,
};
use bevy_caves::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Way {
    Forward,
    DepthPrepass,
    Deferred,
    Taa,
    Ssao,
    TwoCameras,
    /// The cave and the camera fly and turn together.
    Moving,
    /// No post-processing or details, so that the material is as much of the frame as it can be.
    Rock,
    Plain,
}

/// Each with the most that its picture may differ from the first: the mean over all channels, out of 255.
const WAYS: [(Way, f32); 9] = [
    (Way::Forward, 0.0),
    (Way::DepthPrepass, 0.2),
    (Way::Deferred, 2.0),
    (Way::Taa, 3.0),
    (Way::Ssao, 3.0),
    (Way::TwoCameras, 0.2),
    (Way::Moving, 1.0),
    (Way::Rock, 255.0),
    (Way::Plain, 255.0),
];
/// Frames drawn before each picture: first to settle, and then to be timed.
const FRAMES: (u32, u32) = (4, 8);

#[derive(Resource)]
struct Trial {
    folder: PathBuf,
    /// The place in `WAYS`.
    way: usize,
    /// Counts those in which the cave is all there. `None` until it is spawned.
    frame: Option<u32>,
    started: Instant,
    first_picture: Vec<u8>,
    frame_millis: Vec<f32>,
    has_failed: bool,
}

/// The parent of the cave and the cameras.
#[derive(Component)]
struct Stage;

fn main() -> AppExit {
    let folder = PathBuf::from(std::env::args().nth(1).unwrap_or("pictures".into()));
    std::fs::create_dir_all(&folder).expect("the folder for the pictures can be made");
    let window = Window { present_mode: PresentMode::AutoNoVsync, ..default() };
    let render = RenderPlugin { synchronous_pipeline_compilation: true, ..default() };
    App::new()
        .add_plugins(
            DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }).set(render),
        )
        .add_plugins(CavePlugin::default())
        .insert_resource(CaveSettings { streamed_per_frame: 200, ..default() })
        .insert_resource(Trial {
            folder,
            way: 0,
            frame: None,
            started: Instant::now(),
            first_picture: Vec::new(),
            frame_millis: Vec::new(),
            has_failed: false,
        })
        // On the GPU, lights are missing for a few frames while its buffers grow.
        .add_systems(Startup, |mut lights: ResMut<GlobalClusterSettings>| lights.gpu_clustering = None)
        // Or the water would ripple.
        .add_systems(Startup, |mut time: ResMut<Time<Virtual>>| time.pause())
        .add_systems(Update, (set_stage.run_if(|trial: Res<Trial>| trial.frame.is_none()), run).chain())
        .add_observer(dress_plainly)
        .run()
}

fn set_stage(mut commands: Commands, mut trial: ResMut<Trial>, mut images: ResMut<Assets<Image>>) {
    let Some(&(way, _)) = WAYS.get(trial.way) else { return };
    trial.frame = Some(0);
    commands.insert_resource(match way {
        Way::Deferred => DefaultOpaqueRendererMethod::deferred(),
        _ => DefaultOpaqueRendererMethod::forward(),
    });
    let stage = commands.spawn((Stage, Transform::default(), Visibility::default())).id();
    let mut cave = commands.spawn((Cave::default(), ChildOf(stage)));
    if way == Way::Plain {
        cave.insert(CaveLook { rock: RockLook::Yours, ..default() });
    }
    if matches!(way, Way::Rock | Way::Plain) {
        cave.insert(DrawDetails { range: 0.0 });
    }
    let unlit = Camera { is_active: false, ..default() };
    let mut camera =
        commands.spawn((CaveCamera::default(), unlit, Msaa::Off, StartAt::entrance(), ChildOf(stage)));
    match way {
        Way::DepthPrepass => _ = camera.insert(DepthPrepass),
        Way::Deferred => _ = camera.insert((DepthPrepass, DeferredPrepass)),
        Way::Taa => _ = camera.insert(TemporalAntiAliasing::default()),
        Way::Ssao => _ = camera.insert(ScreenSpaceAmbientOcclusion::default()),
        Way::Rock | Way::Plain => _ = camera.remove::<Bloom>(),
        Way::TwoCameras => {
            let screen = images.add(Image::new_target_texture(320, 180, TextureFormat::Rgba8UnormSrgb, None));
            let other = (CaveCamera { lamp: 0.0, ..default() }, RenderTarget::from(screen));
            commands.spawn((other, StartAt::anchor("exit"), ChildOf(stage)));
        }
        Way::Forward | Way::Moving => {}
    }
}

fn dress_plainly(
    chunk: On<Add, CaveChunk>,
    mut commands: Commands,
    trial: Res<Trial>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut plain: Local<Option<Handle<StandardMaterial>>>,
) {
    if WAYS[trial.way].0 == Way::Plain {
        let plain = plain.get_or_insert_with(|| materials.add(Color::srgb(0.6, 0.5, 0.4)));
        commands.entity(chunk.entity).insert(MeshMaterial3d(plain.clone()));
    }
}

fn run(
    mut commands: Commands,
    mut trial: ResMut<Trial>,
    cave: Single<(&CaveProgress, &FloodedLight, &StrewnDetails)>,
    mut stage: Single<&mut Transform, With<Stage>>,
    mut cameras: Query<(&mut Camera, Has<StartAt>)>,
) {
    let ((progress, light, details), Some(frame)) = (*cave, trial.frame) else { return };
    let is_placed = cameras.iter().all(|(_, is_moving)| !is_moving);
    if !(progress.is_done() && light.is_current() && details.is_current() && is_placed) && frame < 2 {
        trial.frame = Some(0);
        return;
    }
    trial.frame = Some(frame + 1);
    cameras.iter_mut().for_each(|(mut camera, _)| camera.is_active = frame >= 2);
    if WAYS[trial.way].0 == Way::Moving && frame >= 2 {
        stage.translation += Vec3::new(7.3, -2.1, 4.4);
        stage.rotate_y(0.3);
    }
    if frame == 2 + FRAMES.0 {
        trial.started = Instant::now();
    } else if frame == 2 + FRAMES.0 + FRAMES.1 {
        let millis = trial.started.elapsed().as_secs_f32() * 1000.0 / FRAMES.1 as f32;
        trial.frame_millis.push(millis);
        commands.spawn(Screenshot::primary_window()).observe(judge);
    }
}

fn judge(
    taken: On<ScreenshotCaptured>,
    mut commands: Commands,
    mut trial: ResMut<Trial>,
    stage: Single<Entity, With<Stage>>,
    mut exit: MessageWriter<AppExit>,
) -> Result {
    let (way, most) = WAYS[trial.way];
    let picture = taken.image.clone().try_into_dynamic()?.to_rgb8();
    picture.save(trial.folder.join(format!("{way:?}.png")))?;
    if way == Way::Forward {
        trial.first_picture = picture.to_vec();
    }
    let gaps = picture.iter().zip(&trial.first_picture).map(|(new, old)| u64::from(new.abs_diff(*old)));
    let gap = gaps.sum::<u64>() as f32 / picture.len() as f32;
    let verdict = if gap > most { "WRONG" } else { "ok" };
    println!(
        "{way:?}: {:.0} ms a frame, differs by {gap:.2}: {verdict}",
        trial.frame_millis[trial.frame_millis.len() - 1]
    );
    trial.has_failed |= gap > most;
    commands.entity(*stage).despawn();
    (trial.way, trial.frame) = (trial.way + 1, None);
    if let (true, [.., rock, plain]) = (trial.way == WAYS.len(), &trial.frame_millis[..]) {
        println!("A frame of rock takes {:.2} times as long as a plain one.", rock / plain);
        exit.write(if trial.has_failed { AppExit::error() } else { AppExit::Success });
    }
    Ok(())
}
