//! Liquids in saves, and on other machines.

use caves_core::save::{Form, SequencedEdit};

use super::*;
use crate::length::run_length;

const ENDLESS: &str =
    "(extent: Endless, sector_chunks: (2, 1, 2), levels: [(lakes: [(least_m3: 2, sealed_percent: 50)])])";

fn copy(cave: &CaveWorld, form: Form) -> CaveWorld {
    CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap()
}

/// The bytes that a save has for liquids, and then the rock of each sector that it holds. The rest of a save
/// depends on what was loaded.
fn bytes(cave: &CaveWorld) -> Vec<u8> {
    let (mut cave, saved) = (cave.clone(), cave.to_bytes(Form::Durable));
    let section = &saved[saved.windows(4).position(|tag| tag == b"FLOW").unwrap() + 4..];
    let mut bytes = section[..4 + u32::from_le_bytes(*section.first_chunk().unwrap()) as usize].to_vec();
    for sector in cave.saved_sectors() {
        let samples = cave.grid().samples_of(sector);
        cave.load_within(cave.grid().sectors_over(samples));
        bytes.extend(cave.samples(samples).unwrap());
    }
    bytes
}

/// An endless cave in mid-flood, and the corners of where that is.
fn flooding(seed: u64) -> (CaveWorld, Vec3, Vec3) {
    let mut cave = CaveWorld::generate(&Recipe::from_ron(ENDLESS).unwrap(), seed).unwrap();
    let source = cave.entrance().unwrap();
    cave.pour(source, WATER, 900.0).unwrap();
    cave.dig(Shape::Capsule { start: source, end: source + Vec3::new(-12.0, -20.0, -9.0), radius: 1.0 })
        .unwrap();
    cave.flow(7);
    assert!(cave.is_flowing());
    (cave, source - Vec3::new(12.0, 20.0, 12.0), source + 3.0)
}

#[test]
fn a_save_in_mid_flood_ends_with_the_same_bytes() {
    for (seed, form) in [(1, Form::Durable), (2, Form::Compact), (3, Form::Durable)] {
        let (mut cave, ..) = flooding(seed);
        let mut resumed = copy(&cave, form);
        for ticks in [1, 2, 5, 11, 40, 100] {
            cave.flow(ticks);
            resumed.flow(ticks);
            resumed = copy(&resumed, Form::Durable);
        }
        run(&mut cave);
        run(&mut resumed);
        assert!(bytes(&cave) == bytes(&resumed));
        assert!(cave.saved_sectors().len() > 1);
    }
}

#[test]
fn replicas_agree_whatever_they_have_loaded_and_however_their_clocks_run() {
    for seed in 1..run_length(2, 4) {
        let ((mut server, min, max), mut rng) = (flooding(seed), Seed(seed).rng());
        let mut replicas = [Form::Compact, Form::Durable].map(|form| copy(&server, form));
        replicas[1].load_within(GridBox::sized(glam::IVec3::new(-1, -2, -1), glam::IVec3::splat(3)));
        while server.edit_count() < 150 {
            server.flow(rng.below(30) as u32);
            let Ok((outcome, message)) = server.publish(&random_edit(&mut rng, min, max)) else { continue };
            let message = SequencedEdit::from_bytes(&message.to_bytes()).unwrap();
            replicas[0].unload(server.grid().sector_at(anywhere(&mut rng, min, max)));
            let guess = Edit::Dig(Brush::sphere(anywhere(&mut rng, min, max), 1.5));
            replicas[0].predict(Author(9), &guess).unwrap();
            for (replica, most) in replicas.iter_mut().zip([20, 250]) {
                replica.flow(rng.below(most) as u32);
                assert_eq!(replica.replay(&message).unwrap().breaches, outcome.breaches);
            }
            replicas[0].retract(&guess);
        }
        run(&mut server);
        for mut replica in replicas {
            run(&mut replica);
            assert!(bytes(&server) == bytes(&replica));
        }
    }
}

#[test]
fn a_replica_that_joins_in_mid_flood_ends_with_the_same_bytes() {
    let (mut server, min, max) = flooding(4);
    let mut replica = copy(&server, Form::Compact);
    replica.load_within(GridBox::sized(glam::IVec3::new(-2, -1, -1), glam::IVec3::new(3, 2, 2)));
    replica.unload(SectorCoord::default());
    server.flow(15);
    replica.flow(60);
    let (_, message) = server.publish(&Edit::Dig(Brush::sphere(min.midpoint(max), 4.0))).unwrap();
    assert_eq!((message.ticks, message.to_bytes().len()), (22, 28));
    replica.replay(&message).unwrap();
    run(&mut server);
    run(&mut replica);
    assert!(bytes(&server) == bytes(&replica));
}

#[test]
fn a_replica_that_ran_ahead_gives_back_the_rock_that_its_lava_made() {
    let (mut server, above) = (tank(LAVA), Vec3::new(6.0, -4.0, 6.0));
    server.pour(above, WATER, 60.0).unwrap();
    let mut replica = copy(&server, Form::Durable);
    run(&mut replica);
    server.flow(3);
    let (_, message) =
        server.publish(&Edit::Drain { position: above.with_y(-6.0), volume_m3: 99.0 }).unwrap();
    replica.replay(&message).unwrap();
    run(&mut server);
    run(&mut replica);
    assert!(bytes(&server) == bytes(&replica) && held(&server, LAVA) > 580.0);
}

#[test]
fn a_cave_with_no_liquid_in_play_saves_and_sends_nothing_for_it() {
    let mut cave = CaveWorld::generate(&Recipe::default(), 1).unwrap();
    cave.flow(100);
    let (_, message) = cave.publish(&Edit::Dig(Brush::sphere(Vec3::new(900.0, -4.0, 4.0), 1.0))).unwrap();
    assert_eq!((message.ticks, message.to_bytes().len()), (0, 23));
    let saved = cave.to_bytes(Form::Compact);
    assert!(!saved.windows(4).any(|tag| tag == b"FLOW" || tag == b"LAKE"));
    for form in [Form::Compact, Form::Durable] {
        assert!(cave.pools().count() > 0 && cave.pools().eq(copy(&cave, form).pools()));
    }
}
