//! What a game asks of liquids.

use caves_core::{
    navigate::{Agent, Budget, NoPath},
    save::Form,
};

use super::*;

#[test]
fn a_bad_pour_is_refused_and_changes_nothing() {
    let mut cave = CaveWorld::generate(&Recipe::default(), 2).unwrap();
    let (before, air) = (cave.to_bytes(Form::Durable), cave.entrance().unwrap());
    for (position, liquid, volume_m3, cause) in [
        (Vec3::new(0.2, -31.8, 0.2), WATER, 5.0, "there is no air at"),
        (Vec3::splat(1e30), WATER, 5.0, "there is no air at"),
        (Vec3::NAN, WATER, 5.0, "there is no air at"),
        (air, WATER, f32::NAN, "the volume is NaN"),
        (air, WATER, -1.0, "the volume is -1"),
        (air, WATER, 1.3e18, "the limit is 125000"),
        (air, WATER, 100_000.0, "there is room for"),
        (air, LiquidId(7), 1.0, r#"no liquid 7; it has ["water", "lava"]"#),
    ] {
        let error = cave.pour(position, liquid, volume_m3).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert!(cave.apply(&Edit::Spring { position, liquid, m3_per_second: volume_m3 }).is_err());
    }
    assert!(cave.to_bytes(Form::Durable) == before && !cave.is_flowing());
    assert_eq!(cave.predict(Author(1), &Edit::Settle), Err(EditError::Unpredictable));
}

#[test]
fn an_undo_passes_over_a_pour_and_dams_a_breach() {
    let mut cave = tank(WATER);
    cave.dig(hole(4)).unwrap();
    cave.flow(40);
    cave.pour(Vec3::new(6.0, -4.0, 6.0), WATER, 5.0).unwrap();
    cave.undo().unwrap();
    assert!(
        run(&mut cave) < 1.0 && level(&cave, [6.0, -11.0, 6.0]) > Some(-7.0) && held(&cave, WATER) == 605.0
    );
    assert_eq!(cave.redo().unwrap().breaches.len(), 1);
    assert!(tank(WATER).dig(Brush::sphere(Vec3::new(6.0, -12.5, 6.0), 2.0)).unwrap().breaches.is_empty());
}

#[test]
fn paths_and_spots_keep_out_of_liquid_or_in_it() {
    let (from, to) = (Vec3::new(4.0, -11.0, 12.0), Vec3::new(28.0, -11.0, 12.0));
    let with_pond = |liquid| {
        let pond = Brush::sphere(Vec3::new(16.0, -1.0, 12.0), 12.7);
        let mut cave = dug(&[room([2.0, -12.0, 2.0], [30.0, -6.0, 22.0]), pond]);
        cave.pour(Vec3::new(16.0, -10.0, 12.0), liquid, 55.0).unwrap();
        run(&mut cave);
        cave
    };
    let wettest = |cave: &CaveWorld, medium| {
        let path = cave.find_path_through(medium, from, to, &Agent::default(), Budget::default()).unwrap();
        let soles = (0..300).filter_map(|step| Some(path.point_at(step as f32 / 10.0)? - Vec3::Y * 0.8));
        soles.filter_map(|sole| Some(cave.liquid_at(sole)?.depth)).fold(0.0, f32::max)
    };
    let (water, lava) = (with_pond(WATER), with_pond(LAVA));
    assert!(wettest(&water, Medium::default()) > 0.8 && wettest(&lava, Medium::Any) > 0.8);
    assert!(wettest(&water, Medium::Wading(0.0)) == 0.0 && wettest(&lava, Medium::default()) == 0.0);

    let (fish, here) = (Agent::Flyer { radius: 0.1 }, Vec3::new(14.5, -12.9, 12.0));
    let swim = |to| water.find_path_through(Medium::Only(WATER), here, to, &fish, Budget::default());
    assert!(
        swim(Vec3::new(17.5, -12.9, 12.5)).is_ok() && matches!(swim(to), Err(NoPath::Unreachable { .. }))
    );

    for under in [None, Some("water".to_owned())] {
        let spots =
            water.find_spots(&Placement { under: under.clone(), ..Placement::default() }, 200, 1).unwrap();
        let is_wet = |at: Vec3| water.liquid_at(at + Vec3::Y * 0.05).is_some_and(|it| it.depth > 0.0);
        let deep = spots.iter().filter(|spot| (spot.position.y + 12.4).abs() > 0.3 || under.is_none());
        assert!(
            spots.len() > 3
                && deep.into_iter().filter(|spot| is_wet(spot.position) != under.is_some()).count() == 0
        );
    }
}

#[test]
fn props_are_dry_unless_they_ask_to_be_under_a_liquid() {
    let mut recipe = Recipe::default();
    let scatter = |name: &str, under| Scatter {
        name: name.into(),
        density: 0.3,
        place: Placement { under, ..Placement::default() },
    };
    recipe.levels[0].props = vec![scatter("chest", None), scatter("weed", Some("water".into()))];
    let cave = CaveWorld::generate(&recipe, 1).unwrap();
    let depths = |kind| {
        let props = cave.sectors().flat_map(Sector::props).filter(move |prop| prop.kind == kind);
        props
            .map(|prop| cave.liquid_at(prop.position + Vec3::Y * 0.1).map_or(0.0, |it| it.depth))
            .fold(0.0, f32::max)
    };
    assert!(depths(0) < 0.3 && depths(1) > 1.0);
}
