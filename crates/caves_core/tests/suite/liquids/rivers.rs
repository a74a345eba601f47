//! The liquids of biomes, and rivers, which cross sectors.

use caves_core::save::Form;

use super::*;

/// A cave with a short river, all of it loaded.
fn with_river(seed: u64) -> (CaveWorld, Landmark) {
    let recipe = r#"(extent: Endless, sector_chunks: (2, 2, 2), levels: [(anchors: [])], geography: (
        landmark_spacing: 140, landmarks: [(metres_down: (28, 36), form: River(length: 90, width: 16, height: 8, channel_width: 7))],
    ))"#;
    let mut cave = CaveWorld::new(Generator::new(&Recipe::from_ron(recipe).unwrap(), seed).unwrap());
    let river = cave.nearest_landmark(Vec3::ZERO).unwrap();
    for bed in river.river_bed() {
        cave.load_within(cave.grid().sectors_over(cave.grid().samples_around(bed - 6.0, bed + 6.0)));
    }
    (cave, river)
}

fn levels(cave: &CaveWorld, river: &Landmark) -> Vec<Option<f32>> {
    river.river_bed().into_iter().map(|bed| level(cave, (bed + Vec3::Y * 0.4).into())).collect()
}

#[test]
fn a_river_is_at_rest_and_becomes_one_pool_whatever_was_loaded() {
    for seed in 0..6 {
        let (mut cave, river) = with_river(seed);
        let (before, beds) = (held(&cave, WATER), river.river_bed());
        assert!(cave.pools().count() > 1 && levels(&cave, &river).iter().all(Option::is_some));
        let mut replica = CaveWorld::from_bytes(&cave.to_bytes(Form::Compact), Pipeline::default()).unwrap();
        let drain = Edit::Drain { position: beds[0] + Vec3::Y * 0.4, volume_m3: 20.0 };
        for edit in [drain, Edit::Settle] {
            replica.replay(&cave.publish(&edit).unwrap().1).unwrap();
        }
        assert!(
            matches!(cave.pools().collect::<Vec<_>>()[..], [pool] if pool.volume_m3 == before - 20.0),
            "seed {seed}"
        );
        assert!(cave.pools().eq(replica.pools()));
        assert!(
            levels(&cave, &river)
                .iter()
                .all(|level| (level.unwrap() - river.water_level().unwrap()).abs() < 0.6)
        );
    }
}

#[test]
fn a_reach_that_is_pumped_dry_at_once_fills_again_from_the_rest() {
    let (mut cave, river) = with_river(1);
    let reach = cave.pools().min_by(|a, b| a.volume_m3.total_cmp(&b.volume_m3)).unwrap();
    cave.drain(reach.point, 1e6).unwrap();
    run(&mut cave);
    assert!(cave.pools().count() == 1 && cave.pool_at(cave.grid().cell(reach.point)).is_some());
    assert!(levels(&cave, &river).iter().all(Option::is_some));
}

#[test]
fn each_biome_has_its_own_liquid() {
    let recipe = r#"(sector_chunks: (8, 2, 8), levels: [(caverns: (wavelength: 14))], geography: (blend: 1, biomes: [
        (name: "wet", lakes: [(least_m3: 2)]), (name: "hot", lakes: [(liquid: "lava", least_m3: 2)]), (name: "dry"),
    ]))"#;
    let mut counts = [[0; 2]; 2];
    for seed in 0..3 {
        let cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), seed).unwrap();
        for pool in cave.pools() {
            let (shares, own) = (cave.generator().biome_shares(pool.point), usize::from(pool.liquid.0));
            counts[own][usize::from(shares.iter().any(|(biome, _)| biome.name == ["wet", "hot"][own]))] += 1;
        }
    }
    // A hollow that crosses a border goes by its lowest point, so some of its lakes may lie on the other side.
    assert!(counts.iter().all(|&[astray, at_home]| at_home > 5 && at_home > 8 * astray), "{counts:?}");
}
