//! Rock on a line, and the way round it.

use caves_core::{
    Seed,
    navigate::{Agent, Budget},
};

use super::*;

#[test]
fn rock_on_a_line_is_what_many_small_steps_find() {
    let (cave, mut rng, mut mixed) = (natural(1), Seed(1).rng(), 0);
    for (n, from) in standing_places(&cave, 150).into_iter().enumerate() {
        // Some lines run along the edges of cells, and some leave the cave.
        let from = if n % 5 == 0 { from.round() } else { from };
        let to = from + offset(&mut rng, 25.0) * if n % 5 == 0 { Vec3::AXES[n % 3] } else { Vec3::ONE };
        let steps = (0..4000).filter(|&step| cave.is_solid(from.lerp(to, (step as f32 + 0.5) / 4000.0)));
        let wanted = steps.count() as f32 / 4000.0 * from.distance(to);
        for found in [cave.rock_between(from, to).unwrap(), cave.rock_between(to, from).unwrap()] {
            assert!((found - wanted).abs() < 0.05, "{from} to {to}: {found} for {wanted}");
        }
        mixed += usize::from(wanted > 1.0);
    }
    assert!(mixed > 80, "{mixed}");
}

#[test]
fn a_wall_is_as_thick_as_it_was_left_and_what_is_not_loaded_is_rock() {
    let mut cave = hairpin();
    assert!((cave.rock_between(WEST, EAST).unwrap() - 2.0).abs() < 0.02);
    assert_eq!(cave.rock_between(WEST, WEST + 1.0), Ok(0.0));
    let from_the_sky = cave.rock_between(WEST.with_y(1e8), WEST).unwrap();
    assert!((from_the_sky - 13.6).abs() < 0.02, "{from_the_sky}");
    cave.unload(cave.grid().sector_at(WEST));
    assert!((cave.rock_between(WEST, EAST).unwrap() - 10.0).abs() < 0.001);
}

#[test]
fn sound_comes_down_the_corridor_until_the_wall_is_dug() {
    let mut cave = hairpin();
    let sound = cave.sound_path(EAST, WEST, 50.0).unwrap().unwrap();
    // Round the two inner corners, the way is 36.2 m.
    assert!(!sound.is_direct && (36.0..38.0).contains(&sound.distance), "{sound:?}");
    assert!(sound.direction.is_normalized() && sound.direction.z > 0.97, "{sound:?}");
    assert_eq!(cave.sound_path(EAST, WEST, 35.0), Ok(None));

    let floor = cave.raycast(EAST, Vec3::NEG_Y, 9.0).unwrap().position;
    let by_the_wall = cave.raycast(WEST, Vec3::X, 9.0).unwrap().position;
    let footstep = cave.sound_path(floor, by_the_wall, 50.0).unwrap().unwrap();
    assert!(footstep.direction.z > 0.7, "{footstep:?}");

    cave.dig(Brush::capsule(WEST, EAST, 0.6)).unwrap();
    let sound = cave.sound_path(EAST, WEST, 50.0).unwrap().unwrap();
    assert!(sound.is_direct && (sound.distance - 10.0).abs() < 1e-3 && sound.direction.x > 0.999);
}

#[test]
fn sound_goes_wherever_a_moth_can_and_arrives_through_open_air() {
    let (cave, mut bent) = (natural(3), 0);
    let places = standing_places(&cave, 120);
    for (&source, &listener) in places.iter().zip(&places[1..]) {
        let flight = cave.find_path(source, listener, &Agent::Flyer { radius: 0.2 }, Budget::default());
        let (Ok(flight), sound) = (flight, cave.sound_path(source, listener, 200.0).unwrap()) else {
            continue;
        };
        let sound = sound.unwrap();
        assert!((source.distance(listener) - 1e-3..flight.length() * 1.15 + 1.0).contains(&sound.distance));
        assert_eq!(sound.is_direct, sees(&cave, listener, source));
        assert!(sees(&cave, listener, listener + sound.direction * 0.5));
        assert_eq!(cave.sound_path(source, listener, sound.distance * 0.8), Ok(None));
        bent += usize::from(!sound.is_direct);
    }
    assert!(bent > 30, "{bent}");
}

#[test]
fn nothing_is_heard_from_rock_or_through_it() {
    let mut cave = hairpin();
    for buried in [WEST - Vec3::Y * 6.0, Vec3::splat(1e9)] {
        assert_eq!(cave.sound_path(buried, WEST, 256.0), Ok(None));
        assert_eq!(cave.sound_path(WEST, buried, 256.0), Ok(None));
    }
    assert_eq!(cave.sound_path(WEST, WEST, 0.0).unwrap().unwrap().direction, Vec3::ZERO);
    cave.fill(Brush::cuboid(WEST + Vec3::Z * 9.0, Vec3::new(3.0, 3.0, 0.5))).unwrap();
    assert_eq!(cave.sound_path(EAST, WEST, 256.0), Ok(None));
}

#[test]
fn bad_input_is_refused_by_name() {
    let cave = endless(IVec3::ONE, GridBox::sized(IVec3::ZERO, IVec3::ONE));
    for bad in NO_NUMBERS.into_iter().chain([1e30]).map(|bad| WEST.with_x(bad)) {
        assert_eq!(refused_field(cave.rock_between(bad, WEST)), "from");
        assert_eq!(refused_field(cave.rock_between(WEST, bad)), "to");
        assert_eq!(refused_field(cave.sound_path(bad, WEST, 9.0)), "source");
        assert_eq!(refused_field(cave.sound_path(WEST, bad, 9.0)), "listener");
    }
    for bad in NO_NUMBERS.into_iter().chain([-1.0, 257.0]) {
        assert_eq!(refused_field(cave.sound_path(WEST, EAST, bad)), "max_distance");
    }
    assert!(refused_field(cave.rock_between(WEST, WEST.with_x(5000.0))).contains("length"));
    assert!(cave.rock_between(WEST, WEST.with_x(4000.0)).unwrap() > 3900.0);
    assert_eq!(cave.rock_between(WEST, WEST), Ok(0.0));
}
