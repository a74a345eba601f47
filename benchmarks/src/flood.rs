//! A lake that drains through a hole 4 m wide into the caves beneath it.

use std::time::Instant;

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{CaveWorld, Draft, Generator, LiquidId, Pipeline, TICKS_PER_SECOND},
    *,
};

use crate::{
    caves::fresh_seed,
    plugin::{Clock, FRAME, app_with, settle},
    report::{Report, cell, quantile},
    timing::{least, once},
};

/// In metres.
const DEPTH: f32 = 6.0;
/// The middle of the lake's bed.
const BED: Vec3 = Vec3::new(96.0, -10.0, 96.0);

/// Caves of 192 by 64 by 192 m, under a round lake of this many cubic metres. It gives the hole to dig too.
fn lake(volume_m3: f32, seed: u64) -> (CaveWorld, Brush) {
    let recipe = r#"(sector_chunks: (12, 4, 12), attempts: 1, levels: [(
        caverns: (wavelength: 38, y_stretch: 1.6), volume_percent: (0, 100), dripstone: (), rock_falls: true,
        protected: [Walls(1), Floor(1), Top(1)], anchors: [(name: "a", position: (96, -3, 96), open: true)],
    )])"#;
    let radius = (volume_m3 / DEPTH / std::f32::consts::PI).sqrt();
    let basin = ("basin", move |draft: &mut Draft| {
        let (min, max) = draft.bounds();
        draft.fill_with((min.with_y(BED.y - 4.0), max), |at| BED.y - 4.0 - at.y);
        let wall = |at: Vec3| ((at - BED).xz().length() - radius).max(BED.y - at.y).max(at.y + 2.0);
        draft.carve_with((min.with_y(BED.y), max), wall);
    });
    let generator =
        Generator::new(&Recipe::from_ron(recipe).expect("it is valid"), seed).expect("it is valid");
    let mut cave = CaveWorld::new(generator.with_pipeline(Pipeline::default().with(basin)));
    cave.load_within(cave.generator().sectors());
    cave.pour(BED + Vec3::Y * 7.0, LiquidId(0), volume_m3).expect("there is room");
    cave.flow(TICKS_PER_SECOND);
    let beneath = (0..4000)
        .map(|n| BED + Vec3::new((n / 20 % 14 - 7) as f32, -8.0 - (n % 20) as f32, (n / 280 - 7) as f32));
    let room = |at: &Vec3| cave.region_at(*at).map_or(0.0, |region| region.volume_m3) + at.y;
    let outlet = beneath.max_by(|a, b| room(a).total_cmp(&room(b))).expect("there are places");
    (cave, Brush::capsule(outlet.with_y(BED.y + 1.0), outlet, 2.0))
}

pub fn run(report: &mut Report) {
    let seed = fresh_seed();
    in_the_plugin(report, seed);
    let millis = [1000.0, 10_000.0, 100_000.0].map(|volume_m3| {
        let (mut breached, hole) = lake(volume_m3, seed);
        breached.dig(hole).expect("the brush is sound");
        let mut ticks = 0;
        let millis = least(3, || {
            let mut cave = breached.clone();
            once(|| ticks = std::iter::from_fn(|| cave.is_flowing().then(|| cave.flow(1))).count())
        });
        let seconds = ticks as f64 / f64::from(TICKS_PER_SECOND);
        report.row(
            "m³ in the library",
            volume_m3,
            [cell("seconds of flow", seconds), cell("ms to run it", millis)],
        );
        millis
    });
    // The mean of two steps, since each flood takes its own way through the caves.
    report.figure("ten_times_the_water_ratio", (millis[2] / millis[0]).sqrt());
}

/// Every frame from the breach until all is at rest, with the meshes of pools and streams.
fn in_the_plugin(report: &mut Report, seed: u64) {
    let (world, hole) = lake(10_000.0, seed);
    let (mut app, cave) = app_with(FromSave::bytes(world.to_bytes(default())));
    app.world_mut().spawn((CaveViewer::default(), Transform::from_translation(BED)));
    settle(&mut app, cave);
    while !app.world().get::<FloodedLight>(cave).is_some_and(FloodedLight::is_current) {
        app.update();
    }
    let frames = |app: &mut App, is_done: &dyn Fn(&App, usize) -> bool| {
        app.insert_resource(Clock::default());
        while !is_done(app, app.world().resource::<Clock>().processor_millis.len()) {
            let started = Instant::now();
            app.update();
            if app.world().get::<LoadedCave>(cave).is_some_and(|cave| !cave.waiting_chunks().is_empty()) {
                std::thread::sleep(FRAME.saturating_sub(started.elapsed()));
            }
        }
        std::mem::take(&mut app.world_mut().resource_mut::<Clock>().processor_millis)
    };
    let still = frames(&mut app, &|_, frame| frame == 2000);
    app.world_mut().run_system_cached_with(dig, hole).expect("the system runs");
    let is = |app: &App, test: fn(&LoadedCave) -> bool| app.world().get(cave).is_some_and(test);
    // The hole may open a sealed cave, whose rock is then meshed in tasks. Those frames are paced at sixty a second.
    let revealing = frames(&mut app, &|app, _| is(app, |cave| cave.waiting_chunks().is_empty()));
    let revealed = frames(&mut app, &|app, _| is(app, |cave| !cave.is_flowing()));
    let flooding = [&revealing[..], &revealed[..]].concat();
    let after = frames(&mut app, &|_, frame| frame == 2000);
    report.figure("frames", flooding.len());
    report.figure("frame_ms_median", quantile(&flooding, 0.5));
    report.figure("frame_ms_p99", quantile(&flooding, 0.99));
    report.figure("frame_ms_worst", quantile(&flooding, 1.0));
    report.figure("frames_revealing", revealing.len());
    report.figure("frame_ms_p99_once_revealed", quantile(&revealed, 0.99));
    report.figure("rest_ms", quantile(&still, 0.5).max(quantile(&after, 0.5)));
}

fn dig(In(hole): In<Brush>, mut caves: Caves) {
    caves.dig(hole).expect("the brush is sound");
}
