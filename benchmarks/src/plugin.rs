//! What the plugin's own systems take of each frame, in a headless app that makes meshes, light and colliders.
//!
//! The systems run one after another, so that their time is theirs alone.
//! While there is background work, frames are paced at sixty a second.

use std::time::{Duration, Instant};

use bevy::{ecs::schedule::SingleThreadedExecutor, prelude::*, time::TimeUpdateStrategy};
use bevy_caves::{
    caves_core::{ChunkCoord, Threshold},
    *,
};
use bevy_rapier3d::prelude::*;
use cpu_time::ThreadTime;

use crate::{
    caves::{fresh_seed, preset},
    report::{Report, cell, quantile},
};

pub const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);

#[derive(Resource, Default)]
pub struct Clock {
    /// When this frame's work began, by the clock and in the processor's time.
    started: Option<(Instant, Duration)>,
    wall_millis: Vec<f64>,
    /// This leaves out the turns of other threads.
    pub processor_millis: Vec<f64>,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct Edits;

fn app(recipe: &str) -> (App, Entity) {
    let recipe = match recipe {
        "default" => Recipe::default(),
        name => preset(name),
    };
    app_with(Cave::new(fresh_seed()).with_recipe(recipe))
}

pub fn app_with(cave: impl Bundle) -> (App, Entity) {
    let mut app = App::new();
    let start =
        |mut clock: ResMut<Clock>| clock.started = Some((Instant::now(), ThreadTime::now().as_duration()));
    let stop = |mut clock: ResMut<Clock>| {
        let (wall, processor) = clock.started.unwrap();
        clock.wall_millis.push(wall.elapsed().as_secs_f64() * 1000.0);
        clock.processor_millis.push((ThreadTime::now().as_duration() - processor).as_secs_f64() * 1000.0);
    };
    app.add_plugins((MinimalPlugins, TransformPlugin, AssetPlugin::default()))
        .init_asset::<Mesh>()
        .add_plugins((RapierPhysicsPlugin::<NoUserData>::default(), CavePlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .init_resource::<Clock>()
        // From before a game's edits until the colliders are spawned.
        .add_systems(PostUpdate, (start, ApplyDeferred).chain().before(Edits))
        .configure_sets(PostUpdate, Edits.before(CaveSystems::Generate))
        .add_systems(
            PostUpdate,
            (ApplyDeferred, stop).chain().after(CaveSystems::Colliders).before(PhysicsSet::SyncBackend),
        )
        .edit_schedule(PostUpdate, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()))
        .finish();
    let cave = app.world_mut().spawn((cave, CaveLight::default())).id();
    (app, cave)
}

fn progress(app: &App, cave: Entity) -> &CaveProgress {
    app.world().get(cave).unwrap()
}

pub fn settle(app: &mut App, cave: Entity) {
    app.update();
    while !progress(app, cave).is_done() {
        std::thread::sleep(Duration::from_millis(1));
        app.update();
    }
}

/// The process's memory, where the system tells: `VmRSS` is what it has, and `VmHWM` the most that it has had.
pub fn megabytes(name: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix(name))?.split_whitespace().nth(1)?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}

/// Reports the frames since the clock was last reset.
pub fn report_frames(report: &mut Report, app: &mut App, what: &str) {
    let clock = std::mem::take(&mut *app.world_mut().resource_mut::<Clock>());
    let cells = [
        cell("frames", clock.wall_millis.len()),
        cell("median", quantile(&clock.wall_millis, 0.5)),
        cell("99th percentile", quantile(&clock.wall_millis, 0.99)),
        cell("the same, in processor time", quantile(&clock.processor_millis, 0.99)),
        cell("worst", quantile(&clock.wall_millis, 1.0)),
    ];
    report.row("ms a frame", what, cells);
}

pub fn run(report: &mut Report) {
    // First, since a process keeps much of the memory that it frees.
    let only = std::env::var("ONLY").ok();
    let parts = [
        ("flight", flight as fn(&mut Report)),
        ("slider", idle_and_slider),
        ("default", |report| dig(report, "default")),
        ("bench", |report| dig(report, "bench")),
    ];
    for (_, part) in parts.into_iter().filter(|(name, _)| only.as_ref().is_none_or(|only| only == name)) {
        part(report);
    }
}

fn idle_and_slider(report: &mut Report) {
    let (mut app, cave) = app("default");
    settle(&mut app, cave);
    app.insert_resource(Clock::default());
    (0..1000).for_each(|_| app.update());
    report_frames(report, &mut app, "idle");
    let mut recipe = Recipe { attempts: 1, ..default() };
    let millis: Vec<f64> = (0..40)
        .map(|step| {
            recipe.levels[0].caverns.threshold = Threshold::Fixed(0.2 + 0.004 * step as f32);
            app.world_mut().get_mut::<Cave>(cave).unwrap().recipe = recipe.clone().into();
            settle(&mut app, cave);
            progress(&app, cave).generation_time.as_secs_f64() * 1000.0
        })
        .collect();
    report_frames(report, &mut app, "dragging a slider");
    report.figure("slider_to_shaded_meshes_median_ms", quantile(&millis, 0.5));
    report.figure("slider_to_shaded_meshes_worst_ms", quantile(&millis, 1.0));
}

/// A body bores through the cave with a beam, a dig in every frame, opening whatever it meets.
fn dig(report: &mut Report, recipe: &str) {
    #[derive(Resource, Default)]
    struct Opened(u32);
    /// Fallen rock is a rigid body too.
    #[derive(Component)]
    struct Borer;
    let (mut app, cave) = app(recipe);
    settle(&mut app, cave);
    app.world_mut().spawn((
        Borer,
        Transform::default(),
        RigidBody::KinematicPositionBased,
        Collider::capsule_y(0.5, 0.4),
    ));
    app.insert_resource(Clock::default())
        .init_resource::<Opened>()
        .add_observer(|_: On<CaveOpened>, mut opened: ResMut<Opened>| opened.0 += 1);
    let bore = move |mut caves: Caves, mut body: Single<&mut Transform, With<Borer>>, time: Res<Time>| {
        let size = caves.get(cave).unwrap().grid().sector_size() * Vec3::new(1.0, -1.0, 1.0);
        let place =
            |seconds: f32| size * (0.5 + 0.42 * (Vec3::new(11.0, 7.0, 8.3) * seconds / size.x).map(f32::sin));
        body.translation = place(time.elapsed_secs());
        caves.dig(Brush::sphere(place(time.elapsed_secs() + 0.2), 1.5)).unwrap();
    };
    app.add_systems(PostUpdate, bore.in_set(Edits));
    (0..6000).for_each(|_| app.update());
    report_frames(report, &mut app, &format!("digging and opening, {recipe}"));
    report.figure(format!("caves_opened_in_{recipe}"), app.world().resource::<Opened>().0);
}

/// 10 km at 30 m/s.
fn flight(report: &mut Report) {
    let (mut app, cave) = app("endless");
    let viewer = app.world_mut().spawn((CaveViewer::default(), Transform::from_xyz(0.0, -100.0, 0.0))).id();
    settle(&mut app, cave);
    app.insert_resource(Clock::default());
    let mut holes = 0;
    let mut chunks = app.world_mut().query::<&CaveChunk>();
    for frame in 1..=20_000 {
        let at = Vec3::new(0.0, -100.0, 0.0) + Vec3::new(0.8, -0.1, 0.59) * 0.5 * frame as f32;
        app.world_mut().get_mut::<Transform>(viewer).unwrap().translation = at;
        let started = Instant::now();
        app.update();
        if !progress(&app, cave).is_done() {
            std::thread::sleep(FRAME.saturating_sub(started.elapsed()));
        }
        let loaded = app.world().get::<LoadedCave>(cave).unwrap();
        let near: Vec<ChunkCoord> = loaded.grid().samples_around(at - 24.0, at + 24.0).chunks().collect();
        holes += u32::from(
            chunks.iter(app.world()).filter(|chunk| near.contains(&chunk.coord)).count() < near.len(),
        );
        if frame % 4000 == 0 {
            let entities = app.world().entities().count_spawned();
            let cells = [
                cell("entities", entities),
                cell("sectors", loaded.sectors().len()),
                cell("MB", megabytes("VmRSS")),
            ];
            report.row("km flown", frame / 2000, cells);
        }
    }
    report_frames(report, &mut app, "streaming at 30 m/s");
    report.figure("frames_lacking_a_chunk_within_24_m", holes);
}
