//! Everything at once, in random order, on two caves. `SOAK_SECONDS` runs it for that long.

use bevy::prelude::*;
use bevy_caves::*;

use crate::{harness::*, physics::ball};

#[test]
fn random_use_leaves_true_meshes_and_no_orphans() {
    let seconds = std::env::var("SOAK_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let (folder, started, mut rng, mut game) =
        (tempfile::tempdir().unwrap(), std::time::Instant::now(), Seed(0).rng(), Game::new());
    let recipes = [preset("mine"), preset("endless"), Recipe::default(), Recipe { attempts: 0, ..default() }];
    let place = |slot: usize| Transform::from_xyz(0.0, 100.0 * slot as f32, 0.0);
    let mut caves = [0, 1].map(|slot| game.spawn((Cave::default(), place(slot))));
    let (viewer, mut body) = (game.spawn(CaveViewer { radius: 20.0 }), game.spawn(ball(ROOM, Vec3::ZERO)));
    for round in (0..).take_while(|&round| round < 500 || started.elapsed().as_secs() < seconds) {
        let slot = rng.below(2);
        let (cave, path) = (caves[slot], folder.path().join(rng.below(2).to_string()));
        let at = place(slot) * (Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * 40.0);
        let brush = Brush::sphere(at, rng.between(0.0, 5.0));
        match rng.below(24) {
            0 => game.get_mut::<Cave>(cave).seed = rng.bits(),
            1 => game.get_mut::<Cave>(cave).recipe = recipes[rng.below(4)].clone().into(),
            2 => {
                game.world_mut().despawn(cave);
                caves[slot] = game
                    .spawn((Cave::new(rng.bits()).with_recipe(recipes[rng.below(3)].clone()), place(slot)));
            }
            3 => game.caves(move |caves| caves.save(cave, &path)),
            4 => game.caves(move |caves| caves.load(cave, &path)),
            5 => game.get_mut::<Transform>(viewer).translation = at * [1.0, 30.0][rng.below(2)],
            6 => _ = game.world_mut().entity_mut(viewer).insert(StartAt::entrance().in_cave(cave)),
            7 => {
                game.world_mut().despawn(body);
                body = game.spawn(ball(at, Vec3::X * 20.0));
            }
            8..=11 => _ = game.caves(move |caves| caves.fill(brush).unwrap()),
            12..=19 => _ = game.caves(move |caves| caves.dig(brush).unwrap()),
            _ => std::thread::sleep(std::time::Duration::from_millis(10)),
        }
        game.step(rng.below(3));
        if round % 20 == 0 {
            game.step(2);
            assert!(game.meshes_are_current(), "round {round}");
        }
    }
    caves.into_iter().chain([viewer, body]).for_each(|entity| _ = game.world_mut().despawn(entity));
    game.step(3);
    assert_eq!((game.count::<Transform>(), game.world().resource::<Assets<Mesh>>().len()), (0, 0));
}
