//! Liquids in an app: flow by the clock, events, bodies that float, and replicas.

use bevy::prelude::*;
use bevy_caves::*;

use crate::harness::*;

/// The [`quarry`] with 2 m of water in its room.
pub fn flooded_quarry(game: &mut Game, place: Transform) -> Entity {
    let cave = game.spawn((quarry(), place));
    game.await_event::<CaveReady>();
    let volume_m3 = 26.5 * 26.5 * 2.0 * place.scale.element_product();
    game.caves(move |caves| caves.pour(place * ROOM, "water", volume_m3).unwrap());
    cave
}

/// From under that water to the sealed hall.
fn culvert() -> Shape {
    Shape::Capsule { start: Vec3::new(27.0, FLOOR + 0.5, 16.0), end: SEALED.with_x(54.0), radius: 1.0 }
}

#[test]
fn a_breach_in_a_cave_askew_is_heard_and_drains_by_the_games_clock_on_every_machine() {
    let (mut game, (mut client, replica)) = (Game::new(), Game::started(quarry()));
    let cave = flooded_quarry(&mut game, askew());
    let probe = ROOM.with_y(FLOOR + 0.5);
    let depth =
        move |game: &mut Game| game.caves(move |caves| caves.liquid_at(askew() * probe)).unwrap().depth;
    let full = depth(&mut game);
    assert!((full - 2.0 * 1.5).abs() < 0.5, "{full}");

    game.caves(move |caves| caves.by(Author(4)).apply(cave, &Edit::Dig(culvert().into())).unwrap());
    let breach = game.await_event::<LiquidBreached>();
    assert!(breach.liquid == "water" && breach.author == Author(4));
    assert!(breach.position.distance(askew() * Vec3::new(28.0, FLOOR, 16.0)) < 5.0);
    game.step(300);
    let lower = depth(&mut game);
    assert!(
        lower < full - 0.05 && game.caves(|caves| caves.liquid_at(askew() * SEALED.with_y(-19.5))).is_some()
    );
    game.get_mut::<CaveFlow>(cave).speed = 0.0;
    game.step(30);
    assert_eq!(depth(&mut game), lower);
    assert_eq!(game.caves(move |caves| caves.drain(askew() * probe, 16.0)), Ok(16.0));

    for CaveEdited { message, .. } in game.heard() {
        client.caves(move |caves| caves.replay(replica, &message).unwrap().unwrap());
        client.step(400);
    }
    assert_eq!(client.heard::<LiquidBreached>().len(), 1);
    assert_eq!(client.get::<LoadedCave>(replica).state_hash(), game.get::<LoadedCave>(cave).state_hash());
}

#[test]
fn an_entity_hears_once_that_it_went_under_and_once_that_it_came_out() {
    let mut game = Game::new();
    let cave = flooded_quarry(&mut game, default());
    let diver = game.spawn((FeelsLiquid, Transform::from_translation(ROOM)));
    let mut heard_at = |y: f32| {
        game.get_mut::<Transform>(diver).translation.y = y;
        game.step(2);
        (game.heard::<Submerged>().len(), game.heard::<Surfaced>().len())
    };
    assert_eq!(
        [-9.0, -11.0, -11.5, -9.0, -11.0].map(&mut heard_at),
        [(0, 0), (1, 0), (0, 0), (0, 1), (1, 0)]
    );
    assert!(game.get::<InLiquid>(diver).liquid == "water" && game.get::<InLiquid>(diver).depth > 0.5);
    game.world_mut().despawn(cave);
    assert_eq!(game.await_event::<Surfaced>().entity, diver);
    assert_eq!(game.count::<InLiquid>(), 0);
}

#[test]
fn open_pools_and_streams_are_drawn_at_their_level_and_sealed_ones_are_not() {
    let mut game = Game::new();
    let cave = flooded_quarry(&mut game, default());
    game.caves(|caves| caves.pour(SEALED, "lava", 20.0).unwrap());
    let heights = |game: &mut Game| {
        // Large pools are meshed off the frame.
        game.step(4);
        game.until(|game| {
            game.all::<CaveLiquid>().iter().all(|&part| game.world().get::<Mesh3d>(part).is_some())
        });
        let mut drawn = game.world_mut().query::<(&CaveLiquid, &Mesh3d, &Transform)>();
        let surfaces =
            drawn.iter(game.world()).filter(|(part, ..)| !part.is_shore).map(|(_, mesh, place)| {
                let mesh = game.world().resource::<Assets<Mesh>>().get(mesh).unwrap();
                let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
                place.translation.y + positions[positions.len() / 2][1]
            });
        surfaces.collect::<Vec<f32>>()
    };
    let level = |game: &Game| game.get::<LoadedCave>(cave).pools().next().unwrap().level;
    assert!(matches!(heights(&mut game)[..], [drawn] if (drawn - level(&game)).abs() < 1e-3));

    game.caves(|caves| caves.dig(culvert()).unwrap());
    game.step(20);
    let flowing = heights(&mut game);
    assert!(
        flowing.len() >= 3 && flowing.iter().any(|drawn| (drawn - level(&game)).abs() < 1e-3),
        "{flowing:?}"
    );
    game.get_mut::<DrawLiquids>(cave).surfaces = false;
    game.step(2);
    assert_eq!(game.count::<CaveLiquid>(), 0);
}

#[test]
fn a_pour_outside_every_cave_or_of_an_unknown_liquid_is_refused() {
    let (mut game, cave) = Game::started(quarry());
    let pours = [(Vec3::splat(500.0), "water"), (Vec3::NAN, "water"), (ROOM, "milk")];
    assert!(game.caves(move |caves| pours.iter().all(|&(at, liquid)| caves.pour(at, liquid, 1.0).is_err())));
    assert_eq!(game.get::<LoadedCave>(cave).edit_count(), 0);
}
