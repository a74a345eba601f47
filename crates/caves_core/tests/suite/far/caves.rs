//! Underground.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use caves_core::{CaveWorld, Draft, Generator, Pipeline, Recipe, Rng, Seed, Shape, glam::Vec3};

use crate::far::{preset, screen::Screen};

fn any_direction(rng: &mut Rng) -> Vec3 {
    (Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5).normalize()
}

#[test]
#[ignore = "for scripts/check-long"]
fn every_ray_in_a_chasm_meets_a_wall_after_every_step_and_at_last_the_true_one() {
    let mut screen = Screen::new(preset("underworld", 9));
    let chasm = screen.cave.generator().nearest_landmark_named(Vec3::ZERO, "chasm").unwrap();
    let (eye, mut rng) = (chasm.position, Seed(9).rng());
    screen.look_from(eye, 1000.0);
    screen.request.effort = 4000;
    let mut is_complete = false;
    while !is_complete {
        is_complete = screen.update();
        let picture = screen.picture();
        for _ in 0..200 {
            let direction = (any_direction(&mut rng) + chasm.heading * rng.between(-6.0, 6.0)).normalize();
            assert!(picture.cast(eye, direction).is_some_and(|(_, faces)| faces), "{direction}");
        }
    }
    let (picture, mut whole) = (screen.picture(), screen.cave.clone());
    whole.load_within(
        whole.grid().sectors_over(whole.grid().samples_around(chasm.bounds().0, chasm.bounds().1)),
    );
    let directions = (0..600).map(|_| (any_direction(&mut rng) + chasm.heading * 6.0).normalize());
    let lengths = directions
        .map(|way| [whole.raycast(eye, way, 1000.0).unwrap().distance, picture.cast(eye, way).unwrap().0]);
    let long: Vec<[f32; 2]> = lengths.filter(|[real, _]| *real > 80.0).collect();
    let true_ones = long.iter().filter(|[real, drawn]| (drawn / real - 1.0).abs() < 0.1).count();
    assert!(long.len() > 40 && true_ones * 10 > long.len() * 8, "{true_ones} of {}", long.len());
}

#[test]
fn only_sectors_in_sight_are_generated_and_a_sealed_cave_is_not_drawn() {
    const AXIS: Vec3 = Vec3::new(0.0, -48.0, 32.0);
    const SEALED: Vec3 = Vec3::new(224.0, -48.0, 40.0);
    let made = Arc::new(Mutex::new(BTreeSet::new()));
    let log = made.clone();
    let gallery = move |draft: &mut Draft| {
        let origin = draft.origin();
        log.lock().unwrap().insert(origin.as_ivec3().to_array());
        draft.fill(&Shape::Sphere { center: SEALED - origin, radius: 7.0 });
        draft.carve(&Shape::Sphere { center: SEALED - origin, radius: 3.0 });
        draft.carve(&Shape::Capsule { start: AXIS - origin, end: AXIS.with_x(400.0) - origin, radius: 3.0 });
    };
    let recipe = "(extent: Endless, levels: [(caverns: (threshold: Fixed(3)), volume_percent: (0, 100), anchors: [], links: [])])";
    let generator = Generator::new(&Recipe::from_ron(recipe).unwrap(), 2).unwrap();
    let mut screen =
        Screen::new(CaveWorld::new(generator.with_pipeline(Pipeline::default().with(("gallery", gallery)))));
    let eye = AXIS.with_x(10.0);
    screen.look_from(eye, 1000.0);
    let near = made.lock().unwrap().len();
    screen.settle();
    let far = made.lock().unwrap().len() - near;
    assert!((4..16).contains(&far), "{far} sectors");
    assert!(screen.picture().cast(eye, Vec3::new(1.0, 1e-4, 2e-4)).unwrap().0 > 380.0);
    let gaps = screen.far_meshes().flat_map(|far| {
        far.mesh.positions.iter().map(|&at| (screen.corner(far.origin) + Vec3::from(at)).distance(SEALED))
    });
    assert!((4.0..7.0).contains(&gaps.fold(f32::MAX, f32::min)));
    screen
        .cave
        .load_within(screen.cave.grid().sectors_over(screen.cave.grid().samples_around(SEALED, SEALED)));
    assert!(!screen.cave.region_at(SEALED).unwrap().open);
}
