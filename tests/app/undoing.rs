//! An undo puts entities and bodies right, and touches nothing else.

use bevy::prelude::*;
use bevy_caves::{caves_core::EditError, *};

use crate::harness::*;

fn undo(game: &mut Game, cave: Entity) {
    game.caves(move |caves| caves.undo(cave).unwrap());
    game.update();
}

#[test]
fn an_undo_says_what_it_took_back_and_a_redo_fires_the_edits_events_again() {
    let (mut game, cave) = Game::started((rich_quarry(), askew()));
    assert!(matches!(game.caves(move |caves| caves.undo(cave)), Err(EditError::NothingToUndo { .. })));
    let brush = Brush::sphere(askew() * ROOM.with_y(FLOOR - 1.0), 5.0);
    let dug = game.caves(move |caves| caves.by(Author(1)).dig_materials(brush).unwrap());
    let first = game.heard::<CaveDug>().remove(0);
    game.caves(move |caves| caves.by(Author(2)).undo(cave).unwrap());
    let [undone] = &game.heard::<CaveUndone>()[..] else { panic!("it is undone once") };
    assert_eq!((undone.author, undone.made_by, undone.brush), (Author(2), Author(1), Some(first.brush)));
    assert!(dug.len() == 2 && undone.added == dug && undone.removed.is_empty(), "{undone:?} for {dug:?}");
    assert!(game.heard::<CaveDug>().is_empty());

    game.caves(move |caves| caves.by(Author(3)).redo(cave).unwrap());
    let [again] = &game.heard::<CaveDug>()[..] else { panic!("it is dug once more") };
    assert_eq!((again.author, again.brush, &again.removed), (Author(1), first.brush, &dug));
    assert_eq!(game.caves(move |caves| caves.redo(cave)), Err(EditError::NothingToRedo));
    let edits: Vec<_> =
        game.heard::<CaveEdited>().iter().map(|it| (it.message.edit, it.message.author)).collect();
    assert_eq!(edits[1..], [(Edit::Undo, Author(2)), (Edit::Redo, Author(3))]);
}

#[test]
fn an_undo_brings_a_vein_back_and_respawns_and_remeshes_nothing_else() {
    let (mut game, cave) = Game::started(rich_quarry());
    let (chunks, veins, props) = (game.all::<CaveChunk>(), game.all::<CaveVein>(), game.all::<CaveProp>());
    let (vein, at) = (game.get::<CaveVein>(veins[0]).clone(), game.position(veins[0]));
    game.caves(move |caves| caves.mine(cave, vein.id, 0.5).unwrap());
    game.update();
    undo(&mut game, cave);
    assert_eq!(game.get::<CaveVein>(veins[0]).crystals, vein.crystals);

    game.caves(move |caves| caves.dig(Brush::sphere(at, 0.8)).unwrap());
    game.update();
    assert_eq!(game.all::<CaveVein>(), veins[1..]);
    let meshes =
        |game: &Game| chunks.iter().map(|&it| game.world().get::<Mesh3d>(it).map(|it| it.id())).collect();
    let before: Vec<_> = meshes(&game);
    undo(&mut game, cave);
    let remeshed = before.into_iter().zip(meshes(&game)).filter(|(before, after)| before != after).count();
    assert!((1..=8).contains(&remeshed) && game.meshes_are_current(), "{remeshed}");
    let mut new = game.all::<CaveVein>();
    new.retain(|vein| !veins.contains(vein));
    assert!(new.len() == 1 && game.position(new[0]) == at && game.count::<CaveVein>() == veins.len());
    assert!(game.all::<CaveChunk>() == chunks && game.all::<CaveProp>() == props);
}

#[test]
fn an_undo_stands_a_prop_where_it_stood_unless_the_game_has_carried_it_off() {
    let (mut game, cave) = Game::started(rich_quarry());
    let props = game.all::<CaveProp>();
    let entities_like = |game: &mut Game, id| {
        let all = game.all::<CaveProp>().into_iter();
        all.filter(|&prop| game.get::<CaveProp>(prop).id == id).collect::<Vec<_>>()
    };
    // What the game does when it comes loose, and whether its entity is then the same one.
    let fates: [(fn(EntityWorldMut), bool); 4] = [
        (|_| {}, true),
        (|prop| prop.despawn(), false),
        (|mut prop| prop.get_mut::<Transform>().unwrap().translation.y -= 1.0, false),
        (|mut prop| _ = prop.remove::<ChildOf>(), true),
    ];
    for (&prop, (fate, is_same)) in props[..4].iter().zip(fates) {
        let (id, home) = (game.get::<CaveProp>(prop).id, game.position(prop));
        game.caves(move |caves| caves.dig(Brush::sphere(home, 1.0)).unwrap());
        fate(game.world_mut().entity_mut(prop));
        game.update();
        undo(&mut game, cave);
        let [back] = entities_like(&mut game, id)[..] else { panic!("it has one entity") };
        assert_eq!((back == prop, game.position(back)), (is_same, home));
    }

    let id = game.get::<CaveProp>(props[0]).id;
    game.caves(move |caves| caves.take(cave, id).unwrap());
    game.update();
    assert_eq!(entities_like(&mut game, id), []);
    undo(&mut game, cave);
    assert!(entities_like(&mut game, id).len() == 1 && game.count::<CaveProp>() == props.len());
}

#[test]
fn an_undo_seals_a_cave_again_whether_or_not_all_of_it_was_drawn() {
    let (mut game, cave) = Game::started(rich_quarry());
    let counts = |game: &mut Game| (game.count::<Mesh3d>(), game.all::<CaveVein>(), game.all::<CaveProp>());
    let sealed = counts(&mut game);
    for frames in [1, 20] {
        game.caves(|caves| caves.dig(Brush::sphere(SEALED - Vec3::X * 21.0, 1.5)).unwrap());
        game.step(frames);
        assert!(game.heard::<CaveOpened>().len() == 1 && counts(&mut game) != sealed);
        undo(&mut game, cave);
        for _ in 0..2 {
            assert!(counts(&mut game) == sealed && game.meshes_are_current());
            game.step(10);
        }
        assert!(!game.caves(|caves| caves.region_at(SEALED).unwrap().open));
    }
}

#[test]
fn undoing_a_fill_uproots_only_what_stood_on_it() {
    let (mut game, cave) = Game::started(rich_quarry());
    let mound = Vec3::new(22.0, FLOOR, 22.0);
    game.caves(move |caves| caves.fill(Brush::sphere(mound, 2.0)).unwrap());
    let [on_mound, _beside] = [mound + Vec3::Y * 2.0, mound + Vec3::X * 3.0]
        .map(|position| game.spawn(Rooted { cave, position, normal: Vec3::Y }));
    game.update();
    assert!(game.heard::<Uprooted>().is_empty());
    undo(&mut game, cave);
    assert_eq!(game.heard::<Uprooted>().iter().map(|event| event.entity).collect::<Vec<_>>(), [on_mound]);
}
