//! One cave on many machines.

use crate::length::run_length;
use crate::play::{assert_same, endless, linked_levels, playground, random_edit, random_sector};
use caves_core::{
    Author, Brush, CaveWorld, Edit, EditError, Generator, GridBox, LiquidId, Palette, Pipeline, PropId,
    SectorCoord, Seed, Shape, VeinId, View,
    glam::{IVec3, Vec3},
    save::{Form, MAX_EDIT_BYTES, ReplayError, SequencedEdit},
};

fn dig(x: f32) -> Edit {
    Edit::Dig(Brush::sphere(Vec3::new(x, -8.0, 8.0), 2.0))
}

#[test]
fn replicas_agree_whatever_they_have_loaded_and_whenever_they_join() {
    let cases = [(endless(), run_length(300, 1000)), (linked_levels(), 200)];
    let (mut opened, mut dropped) = (0, 0);
    for (seed, (recipe, edits)) in (0..).zip(cases) {
        let mut rng = Seed(seed).rng();
        let mut server = CaveWorld::new(Generator::new(&recipe, seed).unwrap());
        let mut clients = vec![server.clone()];
        server.load_within(playground(&server).grown(1));
        while server.edit_count() < edits {
            let Ok((outcome, message)) = server.publish(&random_edit(&server, &mut rng)) else { continue };
            opened += outcome.opened.len();
            dropped += outcome.unsupported.len();
            let message = SequencedEdit::from_bytes(&message.to_bytes()).unwrap();
            for client in &mut clients {
                assert_eq!(client.replay(&message).as_ref(), Ok(&outcome), "seed {seed}: {message:?}");
                assert_eq!(client.state_hash(), server.state_hash());
                client.reveal(rng.below(3));
                client.load_within(GridBox::sized(random_sector(client, &mut rng).0, IVec3::ONE));
                (0..rng.below(6)).for_each(|_| client.unload(random_sector(client, &mut rng)));
            }
            if server.edit_count() == edits / 3 {
                let snapshot = clients[0].to_bytes(Form::Compact);
                clients.push(CaveWorld::from_bytes(&snapshot, Pipeline::default()).unwrap());
            }
        }
        assert_eq!(clients.len(), 2);
        clients.iter().for_each(|client| assert_same(client, &server));
    }
    assert!(opened > 5 && dropped > 5, "only {opened} regions opened and {dropped} props fell");
}

#[test]
fn gaps_and_repeats_are_named_and_change_nothing() {
    let mut server = CaveWorld::generate(&endless(), 3).unwrap();
    let mut client = server.clone();
    let messages = [4.0, 8.0, 12.0].map(|x| server.publish(&dig(x)).unwrap().1);
    client.replay(&messages[0]).unwrap();
    let before = client.clone();
    assert_eq!(client.replay(&messages[2]), Err(ReplayError::Gap { expected: 1, found: 2 }));
    assert_eq!(client.replay(&messages[0]), Err(ReplayError::Repeat { expected: 1, found: 0 }));
    let absurd = SequencedEdit { edit: dig(f32::NAN), ..messages[1] };
    assert!(matches!(client.replay(&absurd), Err(ReplayError::Refused(EditError::NotFinite(_)))));
    assert_same(&client, &before);
    messages[1..].iter().for_each(|message| drop(client.replay(message).unwrap()));
    assert_same(&client, &server);
}

#[test]
fn another_edit_under_the_same_number_is_no_repeat() {
    let mut server = CaveWorld::generate(&endless(), 3).unwrap();
    let mut client = server.clone();
    client.dig(Brush::sphere(Vec3::new(3.0, -3.0, 3.0), 1.0)).unwrap();
    let (_, message) = server.publish(&dig(8.0)).unwrap();
    let reloaded =
        |cave: &CaveWorld| CaveWorld::from_bytes(&cave.to_bytes(Form::Compact), Pipeline::default()).unwrap();
    for mut client in [reloaded(&client), client] {
        assert_eq!(client.replay(&message), Err(ReplayError::Conflict { sequence: 0 }));
    }
    // A player who joins may be sent any number of edits that their snapshot already has.
    let later: Vec<_> = (0..1100).map(|_| server.publish(&dig(8.0)).unwrap().1).collect();
    let mut joiner = reloaded(&server);
    assert!(later.iter().all(|message| matches!(joiner.replay(message), Err(ReplayError::Repeat { .. }))));
}

/// A point in each sealed cave of the playground.
fn sealed_places(cave: &CaveWorld) -> Vec<Vec3> {
    let parts = cave
        .sectors()
        .filter(|sector| playground(cave).contains(sector.coord().0))
        .flat_map(|sector| sector.regions());
    parts.filter(|part| !part.open && part.samples > 30).map(|part| part.point).collect()
}

#[test]
fn a_player_put_in_a_sealed_cave_sees_it_and_stays_in_step() {
    let (mut entered, mut opened) = (0, 0);
    for seed in 0..run_length(3, 6) {
        let (mut server, mut rng) = (CaveWorld::generate(&endless(), seed).unwrap(), Seed(seed).rng());
        server.load_within(playground(&server).grown(1));
        let (mut client, places) = (server.clone(), sealed_places(&server));
        for &place in &places {
            entered += usize::from(client.enter(place));
            assert!(!client.enter(place) && !server.region_at(place).unwrap().open);
        }
        assert_eq!((client.edit_count(), client.state_hash()), (0, server.state_hash()));
        client.reveal(usize::MAX);
        assert!(places.is_empty() || client.meshes(View::Drawn) != server.meshes(View::Drawn));
        for round in 0..60 {
            let Ok((outcome, message)) = server.publish(&random_edit(&server, &mut rng)) else { continue };
            opened += outcome.opened.len();
            assert_eq!(client.replay(&message), Ok(outcome), "seed {seed}");
            (0..rng.below(6)).for_each(|_| client.unload(random_sector(&client, &mut rng)));
            if round % 20 == 5 {
                let form = [Form::Durable, Form::Compact][rng.below(2)];
                client = CaveWorld::from_bytes(&client.to_bytes(form), Pipeline::default()).unwrap();
            }
            client.load_within(playground(&client));
            assert!(places.iter().all(|&place| client.region_at(place).is_none_or(|region| region.open)));
        }
    }
    assert!(entered > 10 && opened > 3, "{entered} entered, {opened} opened");
}

#[test]
fn a_prop_is_taken_once_and_stays_gone() {
    let mut cave = CaveWorld::generate(&endless(), 3).unwrap();
    let id = cave.nearest_prop(cave.entrance().unwrap(), 20.0).unwrap();
    let (position, mut replica) = (cave.prop(id).unwrap().position, cave.clone());
    cave.take_changes();
    let (outcome, message) = cave.publish(&Edit::Take { prop: id }).unwrap();
    assert_eq!((outcome.taken, cave.take_changes().fixtures.len()), (vec![id], 1));
    replica.replay(&SequencedEdit::from_bytes(&message.to_bytes()).unwrap()).unwrap();
    let mut streamed = cave.clone();
    streamed.unload(id.sector);
    let saved = [Form::Durable, Form::Compact]
        .map(|form| CaveWorld::from_bytes(&streamed.to_bytes(form), Pipeline::default()).unwrap());
    for mut cave in [cave, replica, streamed].into_iter().chain(saved) {
        cave.load_within(GridBox::sized(id.sector.0, IVec3::ONE));
        assert!(cave.prop(id).unwrap().taken && cave.nearest_prop(position, 1.0) != Some(id));
        assert_eq!(cave.take(id).unwrap().taken, []);
        assert!(!cave.dig(Brush::sphere(position, 1.0)).unwrap().unsupported.contains(&id));
        let missing = PropId { index: 99_999, ..id };
        assert_eq!(cave.take(missing), Err(EditError::NoSuchProp(missing)));
    }
}

#[test]
fn looks_change_neither_the_digs_nor_the_hash() {
    let (mut server, mut recipe) = (CaveWorld::generate(&endless(), 3).unwrap(), endless());
    recipe.levels[1].palette = Palette::Ice;
    recipe.levels[0].veins.minerals[0].color = None;
    let mut client = CaveWorld::generate(&recipe, 3).unwrap();
    client.replay(&server.publish(&dig(8.0)).unwrap().1).unwrap();
    assert!(server.restyle(&recipe));
    assert_same(&server, &client);
    recipe.levels[0].veins.minerals[0].name = "tin".into();
    assert!(!server.restyle(&recipe));
    assert_same(&server, &client);
}

#[test]
fn a_replica_that_differs_is_found_out() {
    let mut server = CaveWorld::generate(&endless(), 3).unwrap();
    let other_stages = Pipeline::default().with(("speck", |draft: &mut caves_core::Draft| {
        draft.carve(&Shape::Sphere { center: Vec3::new(13.0, -13.0, 13.0), radius: 2.0 });
        draft.fill(&Shape::Sphere { center: Vec3::new(13.0, -13.0, 13.0), radius: 0.5 });
    }));
    let mut client = CaveWorld::new(server.generator().clone().with_pipeline(other_stages));
    assert_ne!(server.state_hash(), CaveWorld::generate(&endless(), 4).unwrap().state_hash());
    assert_ne!(server.state_hash(), CaveWorld::generate(&linked_levels(), 3).unwrap().state_hash());
    // The dig is nowhere near the speck, but in its chunk.
    let (_, message) = server.publish(&dig(4.0)).unwrap();
    assert_eq!(client.replay(&message), Err(ReplayError::Desync { sequence: 0 }));
    assert_ne!(client.state_hash(), server.state_hash());
}

#[test]
fn every_edit_is_small_and_comes_back_exactly() {
    let (cave, mut rng) = (CaveWorld::generate(&endless(), 0).unwrap(), Seed(1).rng());
    let far = VeinId { sector: SectorCoord::new(i32::MIN, -1, i32::MAX), index: u32::MAX };
    let edits = (0..2000).map(|_| random_edit(&cave, &mut rng)).chain([
        Edit::Mine { vein: far, damage: 0.1 },
        Edit::Pour { position: Vec3::NEG_ONE, liquid: LiquidId(3), volume_m3: 0.1 },
        Edit::Drain { position: Vec3::X, volume_m3: 7.0 },
        Edit::Spring { position: Vec3::Y, liquid: LiquidId(1), m3_per_second: 2.5 },
        Edit::Settle,
    ]);
    let mut longest = 0;
    for (edit, author) in edits.zip([0, 7, u64::MAX].map(Author).into_iter().cycle()) {
        let message =
            SequencedEdit { sequence: u32::MAX - 1, check: 0xbeef, edit, author, ticks: author.0 as u32 };
        let (bytes, through_serde) = (message.to_bytes(), postcard::to_stdvec(&message).unwrap());
        assert_eq!(SequencedEdit::from_bytes(&bytes), Ok(message));
        assert_eq!(postcard::from_bytes(&through_serde), Ok(message));
        let is_plain =
            matches!(edit, Edit::Dig(Brush { power: None, .. }) | Edit::Fill(Brush { power: None, .. }));
        assert!(through_serde.len() <= if is_plain && author == Author(0) { 48 } else { MAX_EDIT_BYTES + 1 });
        assert!((0..bytes.len()).all(|length| SequencedEdit::from_bytes(&bytes[..length]).is_err()));
        assert!(
            (1..9).all(|extra| SequencedEdit::from_bytes(&[&bytes[..], &[0; 8][..extra]].concat()).is_err())
        );
        longest = longest.max(bytes.len());
    }
    assert_eq!(longest, MAX_EDIT_BYTES);
}

#[test]
fn random_bytes_are_refused_without_a_panic() {
    let (cave, mut rng) = (CaveWorld::generate(&linked_levels(), 0).unwrap(), Seed(2).rng());
    let mut parsed = 0;
    for _ in 0..5000 {
        let mut bytes: Vec<u8> = (0..23 + 4 * rng.below(7)).map(|_| rng.bits() as u8).collect();
        bytes[..5].copy_from_slice(&[rng.below(20) as u8, 0, 0, 0, 0]);
        if let Ok(message) = SequencedEdit::from_bytes(&bytes) {
            assert!(cave.clone().replay(&message).is_err());
            parsed += 1;
        }
    }
    assert!(parsed > 300);
}
