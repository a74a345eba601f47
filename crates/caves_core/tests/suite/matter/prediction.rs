//! Clients that show their edits before the server has ordered them.

use std::collections::VecDeque;

use caves_core::save::{Form, SequencedEdit};

use super::{play::*, *};

/// 150 ms, at 60 frames a second.
const LAG: usize = 9;

#[test]
fn two_clients_that_dig_the_same_wall_end_with_the_server_s_cave() {
    for (seed, recipe) in [(1, Recipe::default()), (2, endless())] {
        let (mut server, mut rng) = (CaveWorld::generate(&recipe, seed).unwrap(), Seed(seed).rng());
        let mut clients = [server.clone(), server.clone()];
        let mut requests: VecDeque<Vec<(Author, Edit)>> = vec![Vec::new(); LAG].into();
        let mut replies: VecDeque<Vec<(SequencedEdit, Outcome)>> = vec![Vec::new(); LAG].into();
        let (spot, mut confirmed) = (Vec3::new(15.0, -15.0, 15.0), 0);
        for frame in 0..150 + 2 * LAG {
            let mut sent = Vec::new();
            for (author, client) in [1, 2].map(Author).into_iter().zip(&mut clients).filter(|_| frame < 150) {
                let center = spot + Vec3::new(rng.unit(), rng.unit(), rng.unit()) * 6.0;
                let swing = Edit::Dig(Brush::sphere(center, 1.2).gradual(0.7).with_power(2.0));
                let edit = if rng.chance(0.7) { swing } else { random_edit(client, &mut rng) };
                if rng.chance(0.5) && (matches!(edit, Edit::Undo) || client.predict(author, &edit).is_ok()) {
                    sent.push((author, edit));
                }
            }
            requests.push_back(sent);
            let due = requests.pop_front().unwrap().into_iter();
            replies.push_back(
                due.filter_map(|(author, edit)| server.publish_as(author, &edit).ok())
                    .map(|(a, b)| (b, a))
                    .collect(),
            );
            for (message, outcome) in replies.pop_front().unwrap() {
                for (author, client) in [1, 2].map(Author).into_iter().zip(&mut clients) {
                    let mut own =
                        client.replay(&SequencedEdit::from_bytes(&message.to_bytes()).unwrap()).unwrap();
                    assert_eq!(own.was_predicted, message.author == author && message.edit != Edit::Undo);
                    confirmed += usize::from(std::mem::take(&mut own.was_predicted));
                    assert_eq!(own, outcome);
                }
            }
        }
        assert!(confirmed > 100);
        for client in &clients {
            assert_eq!(client.predictions().len(), 0);
            assert_same(client, &server);
        }
    }
}

#[test]
fn a_prediction_shows_at_once_and_is_in_no_hash_or_save() {
    let mut cave = hall("");
    let (before, at) = (cave.clone(), Vec3::new(16.0, FLOOR - 1.0, 16.0));
    let swing = Edit::Dig(Brush::sphere(at, 2.0));
    assert!(cave.predict(Author(1), &swing).unwrap().removed_m3 > 10.0 && !cave.is_solid(at));
    assert_same(&cave.confirmed(), &before);
    assert_same(&CaveWorld::from_bytes(&cave.to_bytes(Form::Durable), Pipeline::default()).unwrap(), &before);
    assert!(cave.retract(&swing) && !cave.retract(&swing));
    assert_same(&cave, &before);
}

#[test]
fn a_later_confirmation_drops_what_the_server_refused() {
    let mut server = hall("");
    let mut client = server.clone();
    let swings = [8.0, 16.0, 24.0].map(|x| Edit::Dig(Brush::sphere(Vec3::new(x, FLOOR, 16.0), 2.0)));
    swings.iter().for_each(|swing| _ = client.predict(Author(1), swing).unwrap());
    client.replay(&server.publish_as(Author(1), &swings[1]).unwrap().1).unwrap();
    assert_eq!(client.predictions().collect::<Vec<_>>(), [(swings[2], Author(1))]);
    assert_eq!(
        [8.0, 16.0, 24.0].map(|x| client.is_solid(Vec3::new(x, FLOOR - 1.0, 16.0))),
        [true, false, false]
    );

    assert_eq!(client.predict(Author(1), &Edit::Undo), Err(EditError::Unpredictable));
    assert_eq!(std::iter::from_fn(|| client.predict(Author(1), &swings[0]).ok()).count(), 255);
}

#[test]
fn a_cave_that_a_prediction_opened_stays_drawn_when_the_server_agrees() {
    let mut server = CaveWorld::generate(&linked_levels(), 0).unwrap();
    let sealed =
        server.sectors().flat_map(Sector::regions).filter(|part| !part.open).max_by_key(|part| part.samples);
    let (mut client, swing) = (server.clone(), Edit::Dig(Brush::sphere(sealed.unwrap().point, 1.0)));
    assert!(!client.predict(Author(1), &swing).unwrap().opened.is_empty());
    client.reveal(usize::MAX);
    let drawn = client.meshes(View::Drawn);
    client.replay(&server.publish(&Edit::Dig(Brush::sphere(Vec3::ZERO, 0.0))).unwrap().1).unwrap();
    let outcome = client.replay(&server.publish_as(Author(1), &swing).unwrap().1).unwrap();
    assert!(
        !outcome.opened.is_empty()
            && client.waiting_chunks().is_empty()
            && client.meshes(View::Drawn) == drawn
    );
}
