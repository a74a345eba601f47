//! Undo and redo.

use caves_core::save::Form;

use super::{play::*, *};
use crate::length::run_length;

fn recipes() -> [Recipe; 3] {
    [endless(), linked_levels(), Recipe::default()].map(|recipe| Recipe { undo_steps: 1000, ..recipe })
}

/// Makes `count` edits that are neither refused nor undone, while sectors come and go.
fn play(cave: &mut CaveWorld, count: usize, rng: &mut Rng) -> Vec<Outcome> {
    let edits = std::iter::repeat_with(|| {
        cave.unload(random_sector(cave, rng));
        let edit = Some(random_edit(cave, rng)).filter(|edit| !matches!(edit, Edit::Undo | Edit::Redo))?;
        cave.apply(&edit).ok()
    });
    edits.flatten().take(count).collect()
}

#[track_caller]
fn assert_same_meshes(a: &CaveWorld, b: &CaveWorld) {
    let [mut a, mut b] = assert_same_rock(a, b);
    a.reveal(usize::MAX);
    b.reveal(usize::MAX);
    assert!([View::Drawn, View::Open].into_iter().all(|view| a.meshes(view) == b.meshes(view)));
}

#[test]
fn a_thousand_edits_and_a_thousand_undos_leave_the_cave_as_it_was() {
    for (seed, recipe) in (0..).zip(recipes()).take(run_length(1, usize::MAX)) {
        let (mut cave, mut rng) = (CaveWorld::generate(&recipe, seed).unwrap(), Seed(seed).rng());
        let first = cave.clone();
        let outcomes = play(&mut cave, 1000, &mut rng);
        assert!(
            outcomes.iter().any(|it| !it.opened.is_empty()) && outcomes.iter().any(|it| !it.mined.is_empty())
        );
        assert_eq!(outcomes.iter().any(|it| !it.fallen.is_empty()), recipe.levels[0].rock_falls);
        let last = cave.clone();
        for (number, outcome) in outcomes.iter().enumerate().rev() {
            cave.unload(random_sector(&cave, &mut rng));
            let undone = cave.undo().unwrap();
            let fallen: f32 = outcome.fallen.iter().map(|piece| piece.volume_m3).sum();
            assert_near(undone.removed_m3, -outcome.removed_m3 - fallen, 0.01);
            assert_eq!((undone.reverts, &undone.removed), (Some(number as u64), &outcome.added));
        }
        assert_same_meshes(&cave, &first);
        assert_eq!((cave.undo(), cave.edit_count()), (Err(EditError::NothingToUndo { steps: 1000 }), 2000));

        for outcome in outcomes {
            let mut again = cave.redo().unwrap();
            // An undo does not put liquids back.
            again.breaches.clone_from(&outcome.breaches);
            assert!(again == outcome);
        }
        assert_same_meshes(&cave, &last);
    }
}

#[test]
fn saves_keep_what_can_be_undone_and_redone() {
    for (recipe, form) in recipes().into_iter().zip([Form::Compact, Form::Durable, Form::Compact]) {
        let (mut cave, mut rng) = (CaveWorld::generate(&recipe, 7).unwrap(), Seed(7).rng());
        let first = cave.clone();
        play(&mut cave, 120, &mut rng);
        (0..20).for_each(|_| _ = cave.undo().unwrap());
        let mut loaded = CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap();
        for edit in [[Edit::Redo].repeat(20), [Edit::Undo].repeat(120)].concat() {
            let (outcome, message) = cave.publish(&edit).unwrap();
            assert_eq!(loaded.replay(&message), Ok(outcome));
        }
        assert_same(&loaded, &cave);
        assert_same_meshes(&cave, &first);
    }
}

#[test]
fn an_engine_that_follows_the_changes_keeps_the_right_meshes_and_veins() {
    let (mut cave, mut rng) = (CaveWorld::generate(&recipes()[2], 2).unwrap(), Seed(2).rng());
    let look = |cave: &CaveWorld, chunk| {
        let mesh = cave.mesh(chunk, View::Drawn);
        (cave.vertex_materials(chunk, &mesh), mesh)
    };
    let veins =
        |cave: &CaveWorld, chunk| cave.visible_veins(chunk).map(|(id, vein)| (id, *vein)).collect::<Vec<_>>();
    let chunks: Vec<ChunkCoord> = cave.chunks().collect();
    let mut kept: Vec<_> = chunks.iter().map(|&chunk| (look(&cave, chunk), veins(&cave, chunk))).collect();
    for round in 0..300 {
        _ = cave.apply(&if round < 200 { random_edit(&cave, &mut rng) } else { Edit::Undo });
        cave.reveal(1);
        let changes = cave.take_changes();
        for (&chunk, kept) in chunks.iter().zip(&mut kept) {
            if changes.meshes.contains(&chunk) {
                kept.0 = look(&cave, chunk);
            }
            if changes.fixtures.contains(&chunk) {
                kept.1 = veins(&cave, chunk);
            }
            assert!(
                round % 10 != 9 || *kept == (look(&cave, chunk), veins(&cave, chunk)),
                "{chunk} in round {round}"
            );
        }
    }
}

#[test]
fn an_undo_touches_only_the_chunks_of_its_edit() {
    let mut cave = hall("");
    cave.take_changes();
    cave.dig(Brush::sphere(Vec3::new(8.0, FLOOR, 8.0), 1.5)).unwrap();
    let dug = cave.take_changes().meshes;
    cave.undo().unwrap();
    assert!(dug.len() == 1 && cave.take_changes().meshes == dug);
}

#[test]
fn the_history_has_the_recipe_s_length_and_a_new_edit_ends_the_redos() {
    let dig = |x: u32| Edit::Dig(Brush::sphere(Vec3::new(9.0 + x as f32, -20.0, 9.0), 1.0));
    for undo_steps in [0, 3] {
        let mut cave = CaveWorld::generate(&Recipe { undo_steps, ..Recipe::default() }, 0).unwrap();
        (0..5).for_each(|x| _ = cave.publish_as(Author(x.into()), &dig(x)).unwrap());
        assert_eq!(cave.next_undo(), (undo_steps > 0).then_some((dig(4), Author(4))));
        assert_eq!(std::iter::from_fn(|| cave.undo().ok()).count(), undo_steps as usize);
        assert_eq!(cave.next_redo(), (undo_steps > 0).then_some((dig(2), Author(2))));
        cave.apply(&dig(9)).unwrap();
        assert_eq!(cave.redo(), Err(EditError::NothingToRedo));
    }
}
