//! Keys, gates and progress.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{CaveWorld, EditError, KeyId, Pipeline},
    *,
};

use crate::harness::*;

fn mission() -> Cave {
    let recipe = "(mission: (rooms: 7, loops: 1, dead_ends: 1, secrets: 1, locks: 2), levels: [(caverns: (enabled: false))])";
    Cave::new(1).with_recipe(Recipe::from_ron(recipe).unwrap())
}

#[test]
fn a_gate_in_a_cave_askew_opens_once_on_every_machine_and_an_undo_shuts_it() {
    let ((mut game, cave), (mut client, replica)) =
        (Game::started((mission(), askew())), Game::started(mission()));
    let plan = game.get::<LoadedCave>(cave).mission().unwrap().clone();
    let gate = askew() * plan.locks[0].position;
    let is_shut = |game: &mut Game| {
        game.caves(move |caves| caves.material_at(gate).is_some_and(|it| it.name == "gate"))
    };
    let refused = game.caves(move |caves| caves.unlock(cave, "mauve"));
    assert!(matches!(refused, Err(EditError::NoSuchKey { .. })) && is_shut(&mut game));

    let opened = game.caves(move |caves| [(); 2].map(|()| caves.by(Author(9)).unlock(cave, "red")));
    game.update();
    assert!(opened == [Ok(true), Ok(false)] && !is_shut(&mut game) && game.meshes_are_current());
    let [unlocked] = &game.heard::<CaveUnlocked>()[..] else { panic!("it opens once") };
    assert!(unlocked.key == "red" && unlocked.author == Author(9) && unlocked.position.distance(gate) < 1e-3);
    let lock = game.await_event::<PropUnsupported>().prop_entity.unwrap();
    assert_eq!(game.get::<CaveProp>(lock).name, "red lock");

    client.caves(move |caves| caves.by(Author(9)).predict(replica, &Edit::Unlock { key: KeyId(0) }).unwrap());
    assert!(client.heard::<CaveUnlocked>().is_empty() && client.heard::<CaveStruck>().len() == 1);
    for CaveEdited { message, .. } in game.heard() {
        client.caves(move |caves| caves.replay(replica, &message).unwrap().unwrap());
    }
    assert_eq!(client.heard::<CaveUnlocked>().len(), 1);

    while !is_shut(&mut game) {
        game.caves(move |caves| caves.undo(cave).unwrap());
    }
    game.update();
    assert!(game.meshes_are_current() && game.get::<CaveProp>(lock).name == "red lock");
}

#[test]
fn progress_is_in_the_worlds_metres() {
    let (mut game, cave) = Game::started((mission(), askew()));
    let plan = game.get::<LoadedCave>(cave).mission().unwrap().clone();
    let places = [plan.start, plan.goal, Vec3::splat(900.0)];
    let [Some(start), Some(goal), None] =
        game.caves(move |caves| places.map(|at| caves.progress(askew() * at)))
    else {
        panic!("the first two are in the cave")
    };
    assert!(start.share < 0.02 && goal.share > 0.98);
    assert!((goal.from_start / plan.rooms[goal.room].from_start - 2.0).abs() < 0.05);
}

#[test]
fn an_unlock_waits_for_its_cave_and_reaches_a_save_even_if_that_cave_is_despawned() {
    let (mut game, folder) = (Game::new(), tempfile::tempdir().unwrap());
    let (cave, path) = (game.spawn(mission()), folder.path().join("slot"));
    let ask = move |caves: &mut Caves, cave| ["mauve", "green"].map(|key| caves.unlock(cave, key));
    assert_eq!(game.caves(move |caves| ask(caves, cave)), [Ok(false), Ok(false)]);
    assert_eq!(game.await_event::<CaveUnlocked>().key, "green");
    assert!(game.await_event::<CaveFailed>().error.to_string().contains("mauve"));

    let (doomed, file) = (game.spawn(mission()), path.clone());
    game.caves(move |caves| {
        _ = ask(caves, doomed);
        caves.save(doomed, &file);
    });
    game.update();
    game.world_mut().despawn(doomed);
    game.await_event::<CaveSaved>();
    let saved = CaveWorld::from_file(&path, Pipeline::default()).unwrap();
    assert_eq!([0, 1].map(|key| saved.is_unlocked(KeyId(key))), [Some(false), Some(true)]);
}

#[test]
fn a_carrier_in_a_cave_askew_is_told_once_of_a_gate_then_takes_its_key_and_opens_it() {
    let (mut game, cave) = Game::started((mission(), askew()));
    game.listen::<KeyNeeded>();
    let plan = game.get::<LoadedCave>(cave).mission().unwrap().clone();
    let carrier = game.spawn(KeyCarrier::default());
    let mut visit = |place: Vec3| {
        game.get_mut::<Transform>(carrier).translation = askew() * place + Vec3::X;
        game.step(3);
        let needed: Vec<String> = game.heard::<KeyNeeded>().into_iter().map(|needed| needed.key).collect();
        (needed, game.caves(move |caves| caves.has_key(cave, "red")), game.heard::<CaveUnlocked>().len())
    };
    assert_eq!(visit(plan.locks[0].position), (vec!["red".into()], false, 0));
    assert_eq!(visit(plan.keys[0].position), (vec![], true, 0));
    assert_eq!(visit(plan.locks[1].position), (vec!["green".into()], true, 0));
    assert_eq!(visit(plan.locks[0].position), (vec![], true, 1));
    assert_eq!(game.get::<LoadedCave>(cave).edit_count(), 2);
}
