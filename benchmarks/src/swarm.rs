//! A swarm on one shared field, against a path for each creature, and what it takes of a frame.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{
        CaveWorld, GridBox,
        navigate::{Agent, Budget},
        swarm::{FieldPlan, TargetField},
    },
    *,
};

use crate::{
    caves::{fresh_seed, preset},
    hunt::{Hunt, TURNS, WALKERS},
    plugin::{Clock, Edits, app_with, settle},
    report::{Report, cell, quantile},
    timing::{least, once},
};

/// How many of the paths are timed, spread over the minute and the walkers.
const PATHS: usize = 240;
const KINDS: [(&str, Agent); 5] = [
    ("walkers", Agent::Walker { radius: 0.4, height: 1.8, max_slope: 45.0, max_step: 0.3 }),
    (
        "jumpers",
        Agent::Jumper {
            radius: 0.4,
            height: 1.8,
            max_slope: 45.0,
            max_step: 0.3,
            max_rise: 1.5,
            max_drop: 5.0,
            max_leap: 4.0,
        },
    ),
    ("flyers", Agent::Flyer { radius: 0.3 }),
    ("crawlers", Agent::Crawler { radius: 0.3 }),
    ("diggers", Agent::Digger { radius: 0.3, power: None, rock_cost: 2.0 }),
];

pub fn run(report: &mut Report) {
    let seed = fresh_seed();
    let ratios =
        [true, false].map(|is_reachable| against_paths(report, Hunt::new(seed, is_reachable), is_reachable));
    report.figure("ratio", ratios[0].min(ratios[1]));
    let frames = KINDS.map(|(name, agent)| in_the_plugin(report, name, agent, seed));
    report.figure("frame_ms_p99", frames.into_iter().fold(0.0, f64::max));
    let mut endless = CaveWorld::generate(&preset("endless"), seed).expect("the preset is valid");
    endless.load_within(GridBox { min: IVec3::new(-1, -3, -1), max: IVec3::new(1, 0, 1) });
    for (name, agent) in KINDS {
        let default = Hunt::new(seed, true).cave;
        updates(
            report,
            &format!("{name}, default"),
            &default,
            default.entrance().expect("it has one"),
            agent,
        );
        updates(report, &format!("{name}, endless"), &endless, Vec3::new(32.0, -64.0, 32.0), agent);
    }
}

/// Twice a second, either each walker finds a path or the field is updated. The first update is counted too.
fn against_paths(report: &mut Report, mut hunt: Hunt, is_reachable: bool) -> f64 {
    let (plan, mut field) = (FieldPlan::default(), TargetField::default());
    let (mut paths, mut found, mut fields, mut headings) = (0.0, 0, 0.0, 0.0);
    for turn in 0..TURNS {
        let (target, swing) = (hunt.target(turn as f32 / 2.0), hunt.swing(turn as f32 / 2.0));
        hunt.cave.dig(swing).expect("the brush is sound");
        fields += once(|| hunt.cave.update_field(&mut field, &plan, &[target]).expect("the plan is valid"));
        headings += once(|| hunt.walkers.iter().filter_map(|it| field.heading(it.position())).count());
        for path in (turn..PATHS).step_by(TURNS) {
            let from = hunt.walkers[path * WALKERS / PATHS].position();
            paths += once(|| {
                found += hunt.cave.find_path(from, target, &plan.agent, Budget::default()).iter().count()
            });
        }
        (0..30).for_each(|_| hunt.steer(&field, 1.0 / 60.0));
    }
    let paths = paths * (WALKERS * TURNS) as f64 / PATHS as f64;
    let cells = [
        cell("a path each", paths),
        cell("% that arrive", 100 * found / PATHS),
        cell("the field", fields),
        cell("ratio", paths / fields),
        cell("reading every heading", headings),
    ];
    report.row("ms in the minute", if is_reachable { "target in reach" } else { "out of reach" }, cells);
    paths / fields
}

/// The minute once with no digs, and once with them. It gives the first's 99th percentile, in processor time.
fn in_the_plugin(report: &mut Report, name: &str, agent: Agent, seed: u64) -> f64 {
    let [chasing, digging] = [false, true].map(|digs| frames(Hunt::new(seed, true), agent, digs));
    let cells = [
        cell("median", quantile(&chasing, 0.5)),
        cell("99th percentile", quantile(&chasing, 0.99)),
        cell("the same, with the digs and their meshes", quantile(&digging, 0.99)),
    ];
    report.row("ms a frame for 1,000", name, cells);
    quantile(&chasing, 0.99)
}

fn frames(hunt: Hunt, agent: Agent, digs: bool) -> Vec<f64> {
    let (mut app, cave) = app_with(FromSave::bytes(hunt.cave.to_bytes(default())));
    settle(&mut app, cave);
    let target = app.world_mut().spawn(Transform::from_translation(hunt.target(0.0))).id();
    let field = app.world_mut().spawn(SharedField::new(agent, target)).id();
    for walker in &hunt.walkers {
        app.world_mut().spawn((Chase::new(field), Transform::from_translation(walker.position())));
    }
    while !app.world().get::<FieldWays>(field).is_some_and(FieldWays::is_current)
        || !app.world().get::<FloodedLight>(cave).is_some_and(FloodedLight::is_current)
    {
        app.update();
    }
    let play = move |mut caves: Caves, mut places: Query<&mut Transform>, mut frame: Local<u32>| {
        let seconds = *frame as f32 / 60.0;
        places.get_mut(target).expect("it exists").translation = hunt.target(seconds);
        if digs && frame.is_multiple_of(30) {
            caves.dig(hunt.swing(seconds)).expect("the brush is sound");
        }
        *frame += 1;
    };
    app.insert_resource(Clock::default()).add_systems(PostUpdate, play.in_set(Edits));
    (0..30 * TURNS).for_each(|_| app.update());
    std::mem::take(&mut app.world_mut().resource_mut::<Clock>().processor_millis)
}

fn updates(report: &mut Report, name: &str, cave: &CaveWorld, target: Vec3, agent: Agent) {
    let update = |cave: &CaveWorld, field: &mut TargetField, target: Vec3| {
        once(|| cave.update_field(field, &FieldPlan::new(agent), &[target]).expect("the plan is valid"))
    };
    let (mut field, mut dug) = (TargetField::default(), cave.clone());
    dug.dig(Brush::sphere(target - Vec3::Y, 1.5)).expect("the brush is sound");
    let cells = [
        cell("first", update(cave, &mut field, target)),
        cell("the target moves", least(5, || update(cave, &mut field.clone(), target + 0.1))),
        cell("a dig", least(5, || update(&dug, &mut field.clone(), target))),
        cell("places", field.places()),
    ];
    report.row("ms to update a field", name, cells);
}
