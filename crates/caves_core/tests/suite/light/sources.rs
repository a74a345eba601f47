//! What gives light, and how much.

use caves_core::{Brush, Light, Seed, VeinId, linear_color};

use super::*;

#[test]
fn lamps_in_open_air_add_up_as_the_plain_formula_says() {
    let mut rng = Seed(2).rng();
    let mut near = || MIDDLE + (vec3(rng.unit(), rng.unit(), rng.unit()) - 0.5) * vec3(20.0, 6.0, 20.0);
    let lamps = [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE].map(|color| Lamp { color, ..lamp(near()) });
    let light = flooded(&hall(), &lamps);
    for at in (0..2000).map(|_| near()) {
        let share = |lamp: &Lamp| {
            let along = (lamp.position.distance(at) / lamp.range).min(1.0).powi(2);
            lamp.color * (1.0 - along).powi(2) / (1.0 + 16.0 * along)
        };
        let (found, wanted) = (light.at(at).glow, lamps.iter().map(share).sum::<Vec3>());
        assert!(
            found.abs_diff_eq(wanted, 0.01 + 0.12 * wanted.max_element()),
            "{found} and {wanted} at {at}"
        );
    }
}

#[test]
fn bad_lamps_and_points_give_no_light() {
    let (cave, good) = (hall(), lamp(MIDDLE));
    let dark = flooded(&cave, &[]);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1e30] {
        let lamps =
            [lamp(MIDDLE.with_x(bad)), Lamp { color: Vec3::splat(bad), ..good }, Lamp { range: bad, ..good }];
        assert!(flooded(&cave, &lamps) == dark);
        assert_eq!(flooded(&cave, &[good]).at(MIDDLE.with_y(bad)), Light::default());
    }
    assert!(flooded(&cave, &[lamp(MIDDLE.with_y(FLOOR - 0.3)), lamp(Vec3::MAX)]) == dark);
    let huge = flooded(&cave, &vec![Lamp { color: Vec3::MAX, range: f32::MAX, ..good }; 100_000]);
    assert_eq!(huge.at(MIDDLE).glow, Vec3::splat(Light::BRIGHTEST));
}

#[test]
fn a_crystal_shines_in_its_colour_until_it_is_mined() {
    let mut cave = preset("lava_tubes");
    let mut light = flooded(&cave, &[]);
    let veins: Vec<VeinId> = cave.chunks().flat_map(|it| cave.visible_veins(it)).map(|(id, _)| id).collect();
    for &id in &veins[..4] {
        let (vein, color) = (*cave.vein(id).unwrap(), linear_color(cave.mineral(id).unwrap().srgb()));
        let before = light.at(vein.position).glow;
        cave.mine(id, 1.0).unwrap();
        cave.update_light(&mut light, []);
        let lost = before - light.at(vein.position).glow;
        assert!(lost.length() > 0.3 && lost.normalize().dot(color.normalize()) > 0.95, "{lost} for {color}");
    }
}

#[test]
fn lava_shines_until_it_is_quenched() {
    let (mut cave, pit) = (hall(), MIDDLE.with_y(FLOOR));
    cave.dig(Brush::sphere(pit, 3.0)).unwrap();
    let glow = ["lava", "water"].map(|name| {
        cave.pour(MIDDLE, cave.liquid_id(name).unwrap(), if name == "lava" { 20.0 } else { 200.0 }).unwrap();
        cave.flow(2000);
        flooded(&cave, &[]).at(pit + Vec3::Y).glow
    });
    assert!(glow[0].x > 0.3 && glow[0].x > 2.0 * glow[0].y && glow[1] == Vec3::ZERO, "{glow:?}");
}

#[test]
fn a_glowing_material_shines_only_where_it_is_bare() {
    let (mut cave, ore) = (hall(), MIDDLE.with_y(FLOOR - 3.0));
    cave.paint(Brush::sphere(ore, 1.5), cave.material_id("glowstone").unwrap()).unwrap();
    assert!(on_walls(&cave, &flooded(&cave, &[]), View::Drawn).iter().all(|(_, level)| *level == 0.0));
    cave.dig(Brush::capsule(MIDDLE, ore + Vec3::Y, 1.2)).unwrap();
    let glow = flooded(&cave, &[]).at(ore + Vec3::Y * 2.0).glow;
    assert!(glow.y > 0.1 && glow.x == 0.0, "{glow}");
}

#[test]
fn daylight_falls_down_a_shaft_and_fades_along_a_tunnel() {
    let mut cave = preset("hillside");
    let (top, foot) = (vec3(48.0, -1.0, 48.0), vec3(48.0, -40.0, 48.0));
    cave.fill(slab(foot + Vec3::X * 14.0, vec3(20.0, 5.0, 5.0), Vec3::ZERO)).unwrap();
    cave.dig(Brush::capsule(foot, foot + Vec3::X * 30.0, 1.5)).unwrap();
    let mut light = flooded(&cave, &[]);
    assert_eq!([top, top + Vec3::Y * 50.0, foot].map(|at| light.at(at).daylight), [1.0, 1.0, 0.0]);
    for end in [top, foot] {
        cave.dig(Brush::capsule(end, top.midpoint(foot), 1.5)).unwrap();
    }
    cave.update_light(&mut light, []);
    let along = [0.0, 4.0, 8.0, 16.0, 28.0].map(|metres| light.at(foot + Vec3::X * metres).daylight);
    assert!(along[0] == 1.0 && along.is_sorted_by(|a, b| a > b) && along[4] == 0.0, "{along:?}");
}
