//! Light goes only where air does.

use caves_core::{Brush, Seed};

use super::*;

#[test]
fn no_light_crosses_a_wall_a_metre_thick_at_any_angle() {
    let mut rng = Seed(1).rng();
    for _ in 0..24 {
        let (mut cave, mut random) = (hall(), || vec3(rng.unit(), rng.unit(), rng.unit()) * 2.0 - 1.0);
        let (center, rotation) = (MIDDLE + random(), random() * 2.0);
        let across = caves_core::glam::Quat::from_scaled_axis(rotation) * Vec3::X;
        cave.fill(slab(center, vec3(0.5, 21.0, 21.0), rotation)).unwrap();
        let blaze = |position| Lamp { position, color: Vec3::splat(1e4), range: 24.0 };
        let light = flooded(&cave, &[0.5, 0.8, 2.5].map(|metres| blaze(center + across * metres)));

        let air = (0..4000).map(|_| MIDDLE + random() * 12.0).map(|at| (at, light.at(at).level()));
        let (near, far): (Vec<_>, Vec<_>) = air
            .chain(on_walls(&cave, &light, View::Drawn))
            .partition(|(at, _)| (*at - center).dot(across) > 0.0);
        assert!(near.iter().filter(|(_, level)| *level > 1.0).count() > 1000 && far.len() > 1000);
        assert_eq!(far.iter().find(|(_, level)| *level > 0.0), None);
    }
}

#[test]
fn a_hole_lets_light_through_until_it_is_undone() {
    let (mut cave, lamps, behind) = (hall(), [lamp(MIDDLE - Vec3::X * 3.0)], MIDDLE + Vec3::X * 3.0);
    cave.fill(slab(MIDDLE, vec3(0.5, 8.0, 15.0), Vec3::ZERO)).unwrap();
    cave.dig(Brush::sphere(MIDDLE, 1.5)).unwrap();
    let mut light = flooded(&cave, &lamps);
    let (beam, shadow) = (light.at(behind), light.at(MIDDLE + vec3(1.2, 0.0, 5.0)));
    assert!(
        beam.level() > 0.2 && beam.toward.x < -0.9 && shadow.level() < beam.level() / 3.0,
        "{beam:?} {shadow:?}"
    );
    cave.undo().unwrap();
    cave.update_light(&mut light, lamps);
    assert_eq!(light.at(behind).level(), 0.0);
}

#[test]
fn sealed_caves_are_dark_and_light_nothing() {
    let cave = CaveWorld::generate(&Recipe::default(), 0).unwrap();
    let sector = cave.sectors().next().unwrap();
    let sealed: Vec<_> = sector.regions().filter(|part| !part.open).map(|part| lamp(part.point)).collect();
    let light = flooded(&cave, &sealed);
    assert!(!sealed.is_empty() && light == flooded(&cave, &[]));
    let lit = |view| on_walls(&cave, &light, view).iter().filter(|(_, level)| *level > 0.0).count();
    assert!(lit(View::Drawn) > 1000);
    assert_eq!(lit(View::Everything), lit(View::Drawn));
}

#[test]
fn a_new_wall_borrows_light_until_it_is_flooded() {
    let (mut cave, at) = (hall(), MIDDLE.with_y(FLOOR));
    let light = flooded(&cave, &[lamp(at + Vec3::Y)]);
    cave.dig(Brush::sphere(at, 3.0)).unwrap();
    let crater = on_walls(&cave, &light, View::Drawn).into_iter().filter(|(it, _)| it.distance(at) < 3.2);
    let levels: Vec<f32> = crater.map(|(_, level)| level).collect();
    assert!(levels.len() > 100 && levels.iter().all(|&level| level > 0.5), "{levels:?}");
}
