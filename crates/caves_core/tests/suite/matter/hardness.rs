//! What a dig yields, and what stops it.

use super::*;

const GRANITE_FLOOR: &str =
    r#"geology: (tilt: 0, fold: 0, deposits: [(material: "granite", metres_down: (26, 99), form: Mass)])"#;

/// All that some edits took, and cut loose.
fn yields(cave: &mut CaveWorld, digs: impl Iterator<Item = Brush>) -> Volumes {
    let mut all = Volumes::default();
    for outcome in digs.map(|brush| cave.dig(brush).unwrap()) {
        assert_near(outcome.removed.total(), outcome.removed_m3, 1e-3);
        all.extend(
            outcome.removed.iter().chain(outcome.fallen.iter().flat_map(|piece| piece.materials.iter())),
        );
    }
    all
}

#[test]
fn each_material_s_yield_is_what_went_missing_at_once_or_bit_by_bit() {
    let (mut cave, mut rng) = (CaveWorld::generate(&Recipe::default(), 1).unwrap(), Seed(1).rng());
    let digs: Vec<Brush> = (0..60).map(|_| Brush::sphere(wall(&cave, &mut rng).position, 2.5)).collect();
    let (before, mut slowly) = (rock(&cave), cave.clone());
    let (at_once, after) = (yields(&mut cave, digs.iter().copied()), rock(&cave));
    let bit_by_bit = yields(&mut slowly, digs.iter().flat_map(|brush| [brush.gradual(0.4); 16]));
    assert!(at_once.iter().count() >= 4);
    for id in (0..cave.materials().len() as u8).map(MaterialId) {
        let gone = volume_of(&before, id) - volume_of(&after, id);
        assert_near(at_once.get(id), gone, 0.08 * gone + 1.0);
        assert_near(bit_by_bit.get(id), gone, 0.08 * gone + 1.0);
    }
}

#[test]
fn a_weak_tool_bares_hard_rock_and_leaves_it_as_it_was() {
    let mut cave = hall(GRANITE_FLOOR);
    let (granite, at) = (cave.material_id("granite").unwrap(), Vec3::new(16.0, -25.0, 16.0));
    let (before, weak) = (volume_of(&rock(&cave), granite), Brush::sphere(at, 5.0).with_power(3.9));
    let outcome = cave.dig(weak).unwrap();
    assert!(outcome.removed_m3 > 100.0 && outcome.removed.get(granite) == 0.0);
    assert_eq!(volume_of(&rock(&cave), granite), before);
    for x in 0..24 {
        let floor = cave.raycast(at + Vec3::X * (x as f32 / 4.0 - 3.0), Vec3::NEG_Y, 9.0).unwrap();
        assert_near(floor.position.y, -26.0, 0.6);
        assert!(floor.normal.y > 0.85 && cave.material_at(floor.position) == Some(granite));
    }

    let (bared, small) = (cave.clone(), Brush::sphere(at - Vec3::Y, 2.0).with_power(3.9));
    let foam = cave.material_id("foam").unwrap();
    let normal = Vec3::Y;
    let sunk = Brush { shape: small.shape.moved(Vec3::NEG_Y), ..small };
    for edit in [
        Edit::Dig(small),
        Edit::Dig(small.gradual(1.0)),
        Edit::Smooth(small),
        Edit::Paint { brush: small, material: foam },
        Edit::Flatten { brush: sunk, normal },
    ] {
        let outcome = cave.apply(&edit).unwrap();
        assert_eq!((outcome.removed_m3, outcome.painted_m3), (0.0, 0.0), "{edit:?}");
    }
    assert!(rock(&cave) == rock(&bared));
    assert!(cave.dig(small.with_power(4.0)).unwrap().removed.get(granite) > 10.0);
}

#[test]
fn a_gradual_tool_takes_as_much_longer_as_the_rock_is_harder() {
    let swings = |rock: &str| {
        let (mut cave, at) =
            (hall(&format!(r#"geology: (rock: "{rock}")"#)), Vec3::new(16.0, FLOOR - 1.0, 16.0));
        (0..).find(|_| !cave.is_solid(at) || cave.dig(Brush::sphere(at, 3.0).gradual(0.05)).is_err()).unwrap()
            as f32
    };
    let limestone = swings("limestone");
    assert_near(limestone, 18.0, 1.0);
    assert_near(swings("granite"), 4.0 * limestone, 4.0);
    assert_near(swings("soil"), 0.4 * limestone, 1.0);
}

#[test]
fn rock_that_nothing_digs_stops_a_brush_with_no_power() {
    let mut cave = hall("");
    let (adamant, at) = (cave.material_id("adamant").unwrap(), Vec3::new(16.0, FLOOR, 16.0));
    let laid = cave.fill_with(Brush::sphere(at, 2.0), adamant).unwrap();
    let before = volume_of(&rock(&cave), adamant);
    assert_near(laid.added.get(adamant), before, 1.5);
    cave.dig(Brush::sphere(at, 4.0)).unwrap();
    assert_eq!(volume_of(&rock(&cave), adamant), before);
}

#[test]
fn ore_cannot_be_dug_twice() {
    let mut cave = hall(r#"geology: (deposits: [(material: "gold", form: Mass)])"#);
    let (gold, brush) =
        (cave.material_id("gold").unwrap(), Brush::sphere(Vec3::new(16.0, FLOOR - 2.0, 16.0), 2.5));
    let (there, mut won) = (volume_of(&rock(&cave), gold), 0.0);
    for _ in 0..10 {
        for edit in [
            Edit::Dig(brush),
            Edit::Smooth(brush),
            Edit::Flatten { brush, normal: Vec3::Y },
            Edit::Fill(brush),
        ] {
            let outcome = cave.apply(&edit).unwrap();
            assert_eq!(outcome.added.get(gold), 0.0);
            won += outcome.removed.get(gold);
        }
    }
    assert_near(won, there - volume_of(&rock(&cave), gold), 0.01);
}

#[test]
fn bad_numbers_and_unknown_materials_leave_the_cave_intact() {
    let mut cave = hall(GRANITE_FLOOR);
    let (before, brush) = (cave.clone(), Brush::sphere(Vec3::new(16.0, FLOOR, 16.0), 2.0));
    for (edit, fault) in [
        (Edit::Dig(brush.with_power(f32::NAN)), "the power is NaN"),
        (Edit::Smooth(brush.with_power(-1.0)), "the power is -1"),
        (Edit::FillWith { brush, material: MaterialId(99) }, "no material 99; it has [\"foam\""),
        (Edit::Paint { brush, material: cave.materials().bedrock() }, "bedrock"),
        (Edit::Flatten { brush, normal: Vec3::ZERO }, "the normal is"),
        (Edit::Flatten { brush, normal: Vec3::NAN }, "the normal is"),
        (Edit::Undo, "nothing to undo"),
        (Edit::Redo, "nothing to redo"),
    ] {
        let error = cave.apply(&edit).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
    assert!(cave.material_id("Granite").unwrap_err().to_string().contains("\"granite\""));
    play::assert_same(&cave, &before);
}
