//! A view of 1 km over endless hills, and one down a chasm, in the headless app of `plugin`.

use std::time::Instant;

use bevy::{mesh::VertexAttributeValues, prelude::*};
use bevy_caves::{
    caves_core::{CaveWorld, GridBox},
    *,
};

use crate::{
    caves::{fresh_seed, preset},
    plugin::{Clock, FRAME, app_with, megabytes, report_frames, settle},
    report::{Report, cell, quantile},
};

/// In metres.
const RADIUS: f32 = 1000.0;
const EYES: f32 = 1.7;
/// The angle of a pixel, with 1,080 of them in Bevy's default view of 45°.
const PIXEL: f32 = 0.000_767;
/// The places round which real sectors are generated, to measure the error.
const SITES: usize = 60;

struct Scene {
    app: App,
    cave: Entity,
    viewer: Entity,
}

pub fn run(report: &mut Report) {
    let seed = fresh_seed();
    report.figure("seed", seed);
    let mut hills = Scene::new("horizon", seed);
    let (eye, started) = (hills.over_ground(Vec2::splat(32.0), EYES), Instant::now());
    hills.look_from(eye);
    report.figure("seconds_to_fill", started.elapsed().as_secs_f64());
    let (near, far) = hills.triangles();
    report.figure("triangles", near + far);
    report.figure("triangles_of_real_chunks", near);
    report.figure("megabytes", megabytes("VmHWM"));

    hills.fly(eye.xz());
    report_frames(report, &mut hills.app, "flying over hills at 30 m/s");
    let (near, far) = hills.triangles();
    report.figure("triangles_after_flight", near + far);
    report.figure("megabytes_after_flight", megabytes("VmHWM"));
    let (eye, in_flight) = (hills.eye(), hills.points_outdoors());
    hills.look_from(eye);
    let at_rest = hills.points_outdoors();
    let [in_flight, at_rest] = [in_flight, at_rest].map(|points| hills.pixel_errors(&points, seed));
    report.figure("points_measured", at_rest.len());
    report.figure("pixels_p99", quantile(&at_rest, 0.99));
    report.figure("pixels_worst", quantile(&at_rest, 1.0));
    report.figure("pixels_worst_in_flight", quantile(&in_flight, 1.0));
    drop(hills);

    let mut caves = Scene::new("underworld", seed);
    let chasm = caves.world().generator().nearest_landmark_named(Vec3::ZERO, "chasm").unwrap();
    let started = Instant::now();
    caves.look_from(chasm.position);
    let (near, far) = caves.triangles();
    let seconds = cell("seconds to fill", started.elapsed().as_secs_f64());
    let cells =
        [seconds, cell("real triangles", near), cell("far triangles", far), cell("MB", megabytes("VmRSS"))];
    report.row("underground", "in a chasm", cells);
}

impl Scene {
    fn new(recipe: &str, seed: u64) -> Self {
        let (mut app, cave) = app_with(Cave::new(seed).with_recipe(preset(recipe)));
        settle(&mut app, cave);
        let viewer = app.world_mut().spawn(CaveViewer { radius: RADIUS }).id();
        Self { app, cave, viewer }
    }

    fn world(&self) -> &CaveWorld {
        self.app.world().get::<LoadedCave>(self.cave).unwrap()
    }

    fn eye(&self) -> Vec3 {
        self.app.world().get::<Transform>(self.viewer).unwrap().translation
    }

    fn over_ground(&self, place: Vec2, lift: f32) -> Vec3 {
        Vec3::new(place.x, self.world().generator().ground_height(place).unwrap() + lift, place.y)
    }

    /// One frame of sixty in a second.
    fn step(&mut self, eye: Vec3) {
        self.app.world_mut().get_mut::<Transform>(self.viewer).unwrap().translation = eye;
        let started = Instant::now();
        self.app.update();
        std::thread::sleep(FRAME.saturating_sub(started.elapsed()));
    }

    fn look_from(&mut self, eye: Vec3) {
        self.step(eye);
        let is_done = |world: &World, cave| {
            world.get::<CaveProgress>(cave).unwrap().is_done()
                && world.get::<CaveFarView>(cave).unwrap().is_current()
        };
        while !is_done(self.app.world(), self.cave) {
            self.step(eye);
        }
    }

    /// 1.2 km.
    fn fly(&mut self, start: Vec2) {
        self.app.insert_resource(Clock::default());
        for frame in 1..=2400 {
            self.step(self.over_ground(start + Vec2::new(0.4, 0.3) * frame as f32, 10.0));
        }
    }

    /// Of real chunks, and of far rock that is not hidden. Nothing is culled.
    fn triangles(&mut self) -> (usize, usize) {
        let mut drawn = self.app.world_mut().query::<(&Mesh3d, &Visibility, Has<FarRock>)>();
        let (world, mut counts) = (self.app.world(), [0; 2]);
        for (mesh, _, is_far) in
            drawn.iter(world).filter(|(_, visibility, _)| **visibility != Visibility::Hidden)
        {
            counts[usize::from(is_far)] +=
                world.resource::<Assets<Mesh>>().get(mesh).unwrap().indices().unwrap().len() / 3;
        }
        counts.into()
    }

    /// The corners, the middles of the sides and the middle of each far triangle that is in full daylight.
    fn points_outdoors(&mut self) -> Vec<Vec3> {
        let mut drawn =
            self.app.world_mut().query_filtered::<(&Mesh3d, &Visibility, &Transform), With<FarRock>>();
        let (world, mut points) = (self.app.world(), Vec::new());
        for (mesh, _, place) in
            drawn.iter(world).filter(|(_, visibility, _)| **visibility != Visibility::Hidden)
        {
            let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
            let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
            let Some(VertexAttributeValues::Unorm8x4(light)) = mesh.attribute(CaveChunk::ATTRIBUTE_LIGHT)
            else {
                panic!("far rock has light");
            };
            let indices: Vec<usize> = mesh.indices().unwrap().iter().collect();
            for corners in
                indices.as_chunks::<3>().0.iter().filter(|all| all.iter().all(|&n| light[n][3] == u8::MAX))
            {
                let [a, b, c] = corners.map(|n| place.translation + Vec3::from(positions[n]));
                points.extend([a, a.midpoint(b), b.midpoint(c), c.midpoint(a), (a + b + c) / 3.0]);
            }
        }
        points
    }

    /// How far those points are above or below the rock of generated sectors, which is no less than they are from it.
    fn pixel_errors(&self, points: &[Vec3], seed: u64) -> Vec<f64> {
        let (eye, mut rng) = (self.eye(), Seed(seed).rng());
        let (grid, mut errors) = (self.world().grid(), Vec::new());
        for _ in 0..SITES {
            // As many at each level of detail.
            let place = eye.xz()
                + Vec2::from_angle(rng.between(0.0, std::f32::consts::TAU))
                    * RADIUS
                    * 0.07f32.powf(rng.unit());
            let sector = grid.sector_at(self.over_ground(place, 0.0));
            let mut real = CaveWorld::new(self.world().generator().clone());
            real.load_within(GridBox::sized(sector.0, IVec3::ONE));
            let inner = grid.samples_of(sector).grown(-1);
            for point in points.iter().filter(|&&point| inner.contains(grid.cell(point))) {
                let ground = real.raycast(point.with_y(-1.0), Vec3::NEG_Y, RADIUS).unwrap().position;
                errors.push(f64::from(ground.distance(*point) / ground.distance(eye) / PIXEL));
            }
        }
        errors
    }
}
