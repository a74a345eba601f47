//! Over terrain.

use std::sync::{
    Arc,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

use caves_core::{
    Brush, CaveWorld, Draft, Edit, FarEye, Generator, Pipeline, Recipe, Seed,
    glam::{Vec2, Vec3, Vec3Swizzles},
    save::Form,
};

use crate::far::{preset, screen::Screen};
use crate::length::run_length;

fn over_ground(cave: &CaveWorld, place: Vec2, lift: f32) -> Vec3 {
    Vec3::new(place.x, cave.generator().ground_height(place).unwrap() + lift, place.y)
}

fn settled(cave: CaveWorld, place: Vec2, far: f32) -> (Screen, Vec3) {
    let (eye, mut screen) = (over_ground(&cave, place, 2.0), Screen::new(cave));
    screen.look_from(eye, far);
    screen.settle();
    (screen, eye)
}

/// Sealed caves that cross a face are drawn only from afar, so their edges are loose. They lie under the cover.
#[track_caller]
fn assert_no_crack_in_the_ground(screen: &Screen, eye: Vec3, within: f32) {
    let is_outdoors = |at: &Vec3| at.y > over_ground(&screen.cave, at.xz(), -1.5).y;
    let mut cracks = screen.picture().cracks().into_iter().filter(|at| at.distance(eye) < within);
    assert_eq!(cracks.find(is_outdoors), None);
}

/// The y of what is drawn at a place.
fn drawn_height(screen: &Screen, place: Vec2) -> f32 {
    -screen.picture().cast(Vec3::new(place.x, 0.0, place.y), Vec3::NEG_Y).unwrap().0
}

#[test]
fn the_ground_has_no_crack_after_any_step_of_a_journey() {
    let (mut screen, mut eye) = settled(preset("horizon", 1), Vec2::splat(30.0), 420.0);
    let mut rng = Seed(1).rng();
    screen.request.effort = 200;
    for _ in 0..8 {
        eye = over_ground(
            &screen.cave,
            eye.xz() + Vec2::new(rng.between(0.0, 14.0), rng.between(-14.0, 6.0)),
            2.0,
        );
        screen.look_from(eye, 420.0);
        screen.update();
        assert_no_crack_in_the_ground(&screen, eye, 300.0);
    }
}

#[test]
fn the_ground_is_true_to_the_error_that_was_asked_for() {
    for (seed, error) in [(3, 0.01), (2, 0.0023)].into_iter().take(run_length(1, 2)) {
        let cave = preset("horizon", seed);
        let (eye, mut screen) = (over_ground(&cave, Vec2::splat(900.0), 2.0), Screen::new(cave));
        screen.request.error = error;
        screen.look_from(eye, 600.0);
        screen.settle();
        let (picture, mut rng) = (screen.picture(), Seed(seed).rng());
        for _ in 0..1500 {
            let place = eye.xz() + Vec2::from_angle(rng.between(0.0, 6.3)) * rng.between(64.0, 590.0);
            let (true_point, start) =
                (over_ground(&screen.cave, place, 0.0), Vec3::new(place.x, 0.0, place.y));
            let (depth, faces) = picture.cast(start, Vec3::NEG_Y).unwrap();
            let angle = (depth + true_point.y).abs() / true_point.distance(eye);
            assert!(faces && angle < error, "{angle} at {true_point}");
        }
    }
}

#[test]
fn far_hills_generate_no_sector_and_follow_a_games_own_heights() {
    let made = Arc::new(AtomicUsize::new(0));
    let counter = made.clone();
    let pipeline = Pipeline::default()
        .with_heights(|at| -20.0 + 8.0 * (at.x / 40.0).sin())
        .with(("count", move |_: &mut Draft| _ = counter.fetch_add(1, Relaxed)));
    let recipe = "(extent: Endless, sector_chunks: (4, 3, 4), levels: [(terrain: (height: (-30, -4)))])";
    let generator = Generator::new(&Recipe::from_ron(recipe).unwrap(), 4).unwrap().with_pipeline(pipeline);
    let mut screen = Screen::new(CaveWorld::new(generator));
    screen.look_from(Vec3::new(30.0, -6.0, 30.0), 500.0);
    let before = made.load(Relaxed);
    screen.settle();
    assert_eq!(made.load(Relaxed), before);
    assert!((drawn_height(&screen, Vec2::new(400.0, 7.3)) + 20.0 - 8.0 * 10f32.sin()).abs() < 0.9);
}

#[test]
fn the_height_of_the_ground_is_that_of_the_generated_rock() {
    for name in ["hillside", "horizon"] {
        let (cave, mut rng) = (preset(name, 5), Seed(5).rng());
        let is_true = |_: &i32| {
            let ground = over_ground(&cave, Vec2::new(rng.between(1.0, 62.0), rng.between(1.0, 62.0)), 0.0);
            cave.raycast(ground.with_y(-1.0), Vec3::NEG_Y, 100.0).unwrap().position.distance(ground) < 0.05
        };
        // The rest are on the ramp.
        assert!((0..200).filter(is_true).count() > 180, "{name}");
    }
    assert_eq!(preset("endless", 5).generator().ground_height(Vec2::ZERO), None);
}

#[test]
#[ignore = "for scripts/check-long"]
fn a_pit_and_a_mound_show_from_afar_through_unloading_saving_and_undo() {
    let (mut screen, eye) = settled(preset("horizon", 6), Vec2::splat(30.0), 450.0);
    let (pit, mound) = (over_ground(&screen.cave, Vec2::new(380.3, 64.2), 0.0), Vec2::new(-300.3, 100.2));
    let mound = over_ground(&screen.cave, mound, 0.0);
    let rises = |screen: &Screen| {
        let picture = screen.picture();
        [pit, mound].map(|at| -picture.cast(at.with_y(0.0), Vec3::NEG_Y).unwrap().0 - at.y)
    };
    let assert_shown = |screen: &mut Screen| {
        screen.settle();
        let [pit, mound] = rises(screen);
        assert!(pit < -1.5 && (mound - 4.0).abs() < 1.0, "{pit} and {mound}");
        assert_no_crack_in_the_ground(screen, eye, 440.0);
    };
    screen.cave.dig(Brush::sphere(pit + Vec3::Y * 1.5, 4.0)).unwrap();
    screen.cave.fill(Brush::sphere(mound, 4.0)).unwrap();
    assert_shown(&mut screen);
    let dug = screen.far_meshes().flat_map(|far| far.is_ground.iter().zip(&far.light));
    assert!(dug.filter(|(is_ground, light)| !**is_ground && light.color[3] == 255).count() > 8);

    screen.look_from(eye, 450.0);
    assert!(screen.cave.sector(screen.cave.grid().sector_at(pit)).is_none());
    assert_shown(&mut screen);

    let saved = screen.cave.to_bytes(Form::Compact);
    let mut loaded = Screen::new(CaveWorld::from_bytes(&saved, Pipeline::default()).unwrap());
    loaded.look_from(eye, 450.0);
    assert_shown(&mut loaded);

    (0..2).for_each(|_| _ = screen.cave.undo().unwrap());
    screen.settle();
    assert!(rises(&screen).iter().all(|rise| rise.abs() < 0.8));
}

#[test]
fn a_replica_shows_a_far_dig_and_the_soil_of_hills_that_were_never_generated() {
    let recipe = r#"(extent: Endless, sector_chunks: (2, 2, 2), levels: [(
        terrain: (height: (-12, -4)), geology: (deposits: [(material: "soil", form: Soil(cover: 1))]),
    )])"#;
    let mut server = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 1).unwrap();
    let (mut replica, _) = settled(server.clone(), Vec2::splat(16.0), 250.0);
    let soil = server.materials().id("soil").unwrap();
    let vertices = replica.far_meshes().flat_map(|far| far.materials.iter().zip(&far.is_ground));
    let ground: Vec<bool> =
        vertices.filter(|(_, is_ground)| **is_ground).map(|(it, _)| it.material == soil).collect();
    assert!(ground.iter().filter(|&&is_soil| is_soil).count() * 10 > ground.len() * 9);

    let pit = over_ground(&server, Vec2::new(200.1, 48.2), 0.0);
    let (_, message) = server.publish(&Edit::Dig(Brush::sphere(pit + Vec3::Y, 2.8))).unwrap();
    replica.cave.replay(&message).unwrap();
    replica.settle();
    assert!(drawn_height(&replica, pit.xz()) < pit.y - 1.2);
}

#[test]
fn hills_carry_on_round_a_bounded_cave() {
    let (screen, eye) = settled(preset("hillside", 7), Vec2::splat(48.0), 400.0);
    assert_no_crack_in_the_ground(&screen, eye, 390.0);
    let far = over_ground(&screen.cave, Vec2::new(-250.1, 300.3), 0.0);
    assert!((drawn_height(&screen, far.xz()) - far.y).abs() < 1.0);
}

#[test]
fn nothing_is_drawn_above_a_cutaway_until_it_is_lifted() {
    let (mut screen, _) = settled(preset("hillside", 8), Vec2::splat(48.0), 250.0);
    let mut highest = |cutaway| {
        screen.request.cutaway = cutaway;
        screen.settle();
        let tops = screen
            .far_meshes()
            .flat_map(|far| far.mesh.positions.iter().map(|at| at[1] + screen.corner(far.origin).y));
        tops.fold(f32::MIN, f32::max)
    };
    assert!((-16.0..=-15.0).contains(&highest(Some(-15.0))));
    assert!(highest(None) > -10.0);
}

#[test]
fn absurd_requests_do_no_harm() {
    let mut screen = Screen::new(preset("horizon", 9));
    screen.request.effort = 0;
    for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 0.0, -5.0, 65_530.0, 1e30] {
        let eye = FarEye { position: Vec3::new(0.0, -5.0, 0.0), near: 32.0, far: 300.0 };
        let position = Vec3::new(number, -5.0, number);
        screen.request.eyes =
            vec![FarEye { position, ..eye }, FarEye { near: number, ..eye }, FarEye { far: number, ..eye }];
        (screen.request.error, screen.request.cutaway) = (number, Some(number));
        screen.update();
    }
    screen.request.eyes.clear();
    screen.settle();
    assert!(screen.tiles.is_empty());
}
