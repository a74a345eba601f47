//! Tools and questions that know what the rock is made of, in caves that are moved, turned and scaled.

use bevy::prelude::*;
use bevy_caves::{caves_core::CaveWorld, *};

use crate::harness::*;

/// Off the grid, so that no sample lies just on the edge of a brush.
const PIT: Vec3 = Vec3::new(22.13, FLOOR, 22.07);

fn name_at(game: &mut Game, position: Vec3) -> Option<String> {
    game.caves(move |caves| caves.material_at(position).map(|material| material.name.clone()))
}

#[test]
fn each_tool_does_to_a_cave_askew_what_it_does_in_the_caves_own_frame() {
    let (mut game, cave) = Game::started((rich_quarry(), askew()));
    game.listen::<CavePainted>();
    let mut twin = CaveWorld::clone(game.get::<LoadedCave>(cave));
    let gold = twin.material_id("gold").unwrap();
    let (local, world) =
        (|radius| Brush::sphere(PIT, radius), |radius: f32| Brush::sphere(askew() * PIT, 2.0 * radius));
    let slope = Vec3::new(0.6, 0.8, 0.0);
    let expected = [
        twin.dig(local(2.9)).unwrap().removed_m3,
        -twin.fill_with(local(1.9), gold).unwrap().removed_m3,
        twin.paint(local(3.43), gold).unwrap().painted_m3,
        twin.flatten(Brush::sphere(PIT - Vec3::Y, 2.4), slope).unwrap().removed_m3,
        twin.smooth(local(3.9)).unwrap().removed_m3,
    ];
    let found = game.caves(move |caves| {
        [
            caves.dig(world(2.9)),
            caves.fill_with(world(1.9), "gold"),
            caves.paint(world(3.43), "gold"),
            caves.flatten(Brush::sphere(askew() * (PIT - Vec3::Y), 4.8), askew().rotation * slope),
            caves.smooth(world(3.9)),
        ]
        .map(Result::unwrap)
    });
    // Rounding may put one sample, of 0.125 m³, on the other side of a brush's edge.
    for (found, expected) in found.into_iter().zip(expected) {
        assert!(expected != 0.0 && (found / 8.0 - expected).abs() < 0.13, "{found} for {expected}");
    }
    let [painted] = &game.heard::<CavePainted>()[..] else { panic!("it is painted once") };
    assert_eq!((&*painted.material, painted.painted_m3), ("gold", found[2]));
    let dug = game.heard::<CaveDug>();
    assert!(dug.len() == 4 && (dug[1].added.of("gold") - found[1]).abs() < 0.01);
    game.update();
    assert!(game.meshes_are_current());
}

#[test]
fn a_dig_tells_who_made_it_with_what_and_what_came_out() {
    let (mut game, _) = Game::started((rich_quarry(), askew()));
    let center = askew() * Vec3::new(40.0, GRANITE, 8.0);
    let weak = game
        .caves(move |caves| caves.by(Author(5)).dig_materials(Brush::sphere(center, 6.0).with_power(1.0)));
    let rest = game.caves(move |caves| {
        caves.by(Author(6)).dig(Brush::sphere(center - Vec3::Y * 10.0, 1.0).with_power(1.0)).unwrap();
        caves.dig_materials(Brush::sphere(center, 6.0))
    });
    let (weak, rest, half) = (weak.unwrap(), rest.unwrap(), Sphere::new(6.0).volume() / 2.0);
    assert!((weak.of("limestone") / half - 1.0).abs() < 0.2 && weak.of("granite") == 0.0, "{weak:?}");
    assert!((rest.of("granite") / half - 1.0).abs() < 0.2 && rest.of("limestone") < 0.1 * half, "{rest:?}");

    let [first, second] = &game.heard::<CaveDug>()[..] else { panic!("two of them moved rock") };
    assert_eq!((first.author, &first.removed, second.author), (Author(5), &weak, Author(0)));
    let Shape::Sphere { center: heard, radius } = first.brush.shape else { panic!("it was a sphere") };
    assert!(heard.distance(center) < 1e-3 && (radius - 6.0).abs() < 1e-3 && first.brush.power == Some(1.0));
    assert!((first.removed_m3 - weak.total()).abs() < 0.01);
    let struck = game.heard::<CaveStruck>();
    assert!(struck.len() == 3 && struck[1].author == Author(6) && struck[1].removed.is_empty());
}

#[test]
fn an_edit_that_waits_for_its_cave_keeps_its_author() {
    let mut game = Game::new();
    let cave = game.spawn(rich_quarry());
    game.caves(move |caves| {
        caves.by(Author(3)).undo(cave).unwrap();
        caves.by(Author(4)).apply(cave, &Edit::Dig(cut())).unwrap();
    });
    assert_eq!(game.await_event::<CaveEdited>().message.author, Author(4));
    assert_eq!(game.await_event::<CaveEditFailed>().author, Author(3));
}

#[test]
fn an_unknown_material_or_a_power_that_is_nan_leaves_every_cave_intact() {
    // They overlap, and only one has gold.
    let (mut game, rich) = Game::started(rich_quarry());
    let plain = game.spawn(quarry());
    game.await_event::<CaveReady>();
    let brush = Brush::sphere(PIT, 2.0);
    let errors = game.caves(move |caves| {
        [
            caves.fill_with(brush, "gold"),
            caves.paint(brush, "gold"),
            caves.paint(brush, "rock"),
            caves.paint(Brush::sphere(Vec3::splat(900.0), 1.0), "cheese"),
            caves.nearest_material(PIT, 4.0, "cheese").map(|_| 0.0),
            caves.fill_with(brush, "bedrock"),
            caves.dig(brush.with_power(f32::NAN)),
            caves.smooth(brush.with_power(-1.0)),
            caves.flatten(brush, Vec3::ZERO),
        ]
        .map(|result| result.unwrap_err().to_string())
    });
    let causes = ["gold", "gold", "rock", "cheese", "cheese", "bedrock", "power", "power", "normal"];
    assert!(errors.iter().zip(causes).all(|(error, cause)| error.contains(cause)), "{errors:#?}");
    assert_eq!([rich, plain].map(|cave| game.get::<LoadedCave>(cave).edit_count()), [0, 0]);
}

#[test]
fn a_point_a_ray_and_a_prospector_agree_on_where_the_gold_is() {
    let level = askew().with_rotation(Quat::from_rotation_y(1.1));
    let (mut game, cave) = Game::started((rich_quarry(), level));
    let above = level * (PIT + Vec3::Y * 3.0);
    assert_eq!(game.caves(move |caves| caves.nearest_ore(above, 30.0)), None);
    game.caves(move |caves| caves.paint(Brush::sphere(level * PIT, 3.0), "gold").unwrap());

    assert_eq!(name_at(&mut game, above), None);
    assert_eq!(name_at(&mut game, level * PIT.with_y(-20.0)).unwrap(), "granite");
    let find = game.caves(move |caves| caves.nearest_ore(above, 30.0)).unwrap();
    assert!(find.cave == cave && find.material == "gold" && (6.0..=7.0).contains(&find.distance), "{find:?}");
    assert!((find.position.distance(above) - find.distance).abs() < 1e-3);
    assert_eq!(name_at(&mut game, find.position).unwrap(), "gold");
    assert_eq!(game.caves(move |caves| caves.nearest_ore(above, 5.9)), None);
    let granite = game.caves(move |caves| caves.nearest_material(above, 30.0, "granite")).unwrap().unwrap();
    assert!((granite.distance - 10.0).abs() < 1.1, "{granite:?}");

    for (aside, name) in [(0.3, "gold"), (4.0, "limestone")] {
        let from = level * (PIT + Vec3::new(aside, 0.5, 0.0));
        let seen = game.caves(move |caves| {
            caves.material_of(caves.raycast(from, Vec3::NEG_Y, 9.0).unwrap()).unwrap().name.clone()
        });
        assert_eq!(seen, name);
    }
}
