//! How liquids move, and that none is lost.

use super::*;
use crate::length::run_length;

#[test]
fn a_tank_empties_in_the_time_that_torricellis_law_gives() {
    for (liquid, samples, speed) in [(WATER, 2, 1.0), (WATER, 6, 1.0), (LiquidId(2), 6, 0.5)] {
        let mut cave = tank(liquid);
        let breaches = cave.dig(hole(samples)).unwrap().breaches;
        assert!(
            matches!(breaches[..], [breach] if breach.liquid == liquid && (breach.depth - 5.75).abs() < 0.1)
        );
        let mut ticks = 0;
        while level(&cave, [6.0, -11.5, 6.0]).is_some() {
            cave.flow(1);
            ticks += 1;
        }
        // From 5.75 m over the middle of the hole to 0.5 m.
        let area = 0.25 * f32::from(samples) * speed;
        let law = 100.0 / area * (2.0f32 / 9.81).sqrt() * (5.75f32.sqrt() - 0.5f32.sqrt());
        let seconds = ticks as f32 / TICKS_PER_SECOND as f32;
        assert!((seconds / law - 1.0).abs() < 0.02, "{seconds} s, and not {law}");
        run(&mut cave);
        assert!(
            matches!(cave.pools().collect::<Vec<_>>()[..], [pit] if pit.volume_m3 == 600.0 && pit.point.y == -30.0)
        );
    }
}

#[test]
fn a_round_hole_passes_about_as_much_whichever_way_it_runs() {
    let start = Vec3::new(9.5, -11.0, 9.5);
    for way in [[1.0, 0.0, 0.0], [0.0, -1.0, 0.0], [1.0, -1.0, 0.0], [1.0, -1.0, 1.0], [2.0, -1.0, 1.0]] {
        let mut cave =
            dug(&[room([2.0, -12.0, 2.0], [11.5, -3.0, 11.5]), room([2.0, -31.0, 2.0], [30.0, -22.0, 30.0])]);
        cave.dig(room([21.0, -31.0, 2.0], [30.0, -3.0, 30.0])).unwrap();
        cave.pour(start, WATER, 800.0).unwrap();
        let end = start + Vec3::from(way).normalize() * 20.0;
        let depth = cave.dig(Brush::capsule(start, end, 0.9)).unwrap().breaches[0].depth;
        let [before, after] = [(); 2].map(|()| {
            cave.flow(TICKS_PER_SECOND);
            cave.pool_at(cave.grid().cell(Vec3::new(4.0, -11.0, 4.0))).unwrap().volume_m3
        });
        let rate = (before - after) as f32;
        let law = std::f32::consts::PI * 0.81 * (2.0 * 9.81 * (depth - 0.5)).sqrt();
        // It is under four voxels wide, so how it lies on the grid matters.
        assert!((0.6..1.1).contains(&(rate / law)), "{way:?} passes {rate}, and not {law}");
    }
}

#[test]
fn the_narrowest_part_of_a_hole_sets_the_rate() {
    let lost_through = |holes: &[Brush]| {
        let mut cave = tank(WATER);
        holes.iter().for_each(|&hole| _ = cave.dig(hole).unwrap());
        let [early, late] = [(); 2].map(|()| {
            cave.flow(200);
            cave.pools().find(|pool| pool.point.y < -20.0).unwrap().volume_m3
        });
        late - early
    };
    let (plain, funnel) =
        (lost_through(&[hole(2)]), lost_through(&[hole(2), room([11.0, -12.0, 3.0], [12.5, -9.0, 8.0])]));
    assert!((funnel / plain - 1.0).abs() < 0.1, "{funnel} and {plain}");
}

#[test]
fn both_arms_of_a_u_bend_settle_at_one_level() {
    let arms = [room([3.0, -20.0, 3.0], [8.0, -3.0, 8.0]), room([20.0, -16.0, 20.0], [22.0, -3.0, 22.0])];
    let mut cave = dug(&arms);
    cave.pour(Vec3::new(5.0, -4.0, 5.0), WATER, 480.0).unwrap();
    let bottom = Vec3::new(15.0, -27.0, 12.0);
    for end in [Vec3::new(5.0, -19.0, 5.0), Vec3::new(21.0, -15.0, 21.0)] {
        cave.dig(Shape::Capsule { start: bottom, end, radius: 0.7 }).unwrap();
    }
    assert!(run(&mut cave) > 3.0);
    let [left, right] = [[5.0, -14.0, 5.0], [21.0, -14.0, 21.0]].map(|at| level(&cave, at).unwrap());
    assert!((left - right).abs() < 0.05 && left < -7.0, "{left} and {right}");
    assert_eq!((cave.pools().count(), held(&cave, WATER)), (1, 480.0));
}

#[test]
fn water_spills_over_a_sill_and_stops_at_its_height() {
    let mut cave = tank(WATER);
    cave.dig(room([11.0, -8.0, 4.0], [14.5, -3.0, 7.0])).unwrap();
    cave.flow(20);
    let stream = cave.streams().next().unwrap();
    assert!(
        stream.m3_per_second > 5.0
            && stream.course.last().unwrap().y < -29.0
            && !stream.mesh().mesh.is_empty()
    );
    let current = cave.liquid_at(Vec3::new(9.0, -7.5, 5.5)).unwrap().current;
    assert!(current.x > 0.2 && current.x > 3.0 * current.z.abs(), "{current}");
    run(&mut cave);
    assert_eq!(
        (level(&cave, [6.0, -11.0, 6.0]), held(&cave, WATER), cave.streams().count()),
        (Some(-8.25), 600.0, 0)
    );
}

#[test]
fn a_fill_displaces_water_and_dams_it() {
    let mut cave = tank(WATER);
    let before = level(&cave, [3.0, -11.0, 3.0]).unwrap();
    cave.fill(room([1.0, -13.0, 6.0], [12.5, -2.0, 7.5])).unwrap();
    run(&mut cave);
    let [near, far] = [[3.0, -11.0, 3.0], [3.0, -11.0, 10.0]].map(|at| level(&cave, at).unwrap());
    assert!((near - before - 1.5).abs() < 0.01 && (near - far).abs() < 0.01, "{before}, {near} and {far}");
    cave.dig(room([11.0, -12.0, 3.0], [14.5, -11.0, 4.0])).unwrap();
    run(&mut cave);
    assert_eq!([[3.0, -11.0, 3.0], [3.0, -11.0, 10.0]].map(|at| level(&cave, at)), [None, Some(far)]);
    assert_eq!(held(&cave, WATER), 600.0);
}

#[test]
fn water_that_is_filled_in_is_squeezed_out_or_waits_to_be_dug_up() {
    let (pocket, cell) = (Vec3::new(8.0, -8.0, 8.0), room([7.0, -9.0, 7.0], [9.0, -7.0, 9.0]));
    let mut cave = dug(&[cell]);
    cave.pour(pocket, WATER, 3.0).unwrap();
    cave.fill(room([6.0, -10.0, 6.0], [10.0, -8.0, 10.0])).unwrap();
    run(&mut cave);
    assert!(held(&cave, WATER) == 3.0 && cave.pools().all(|pool| pool.point.y == -7.5));
    cave.fill(Brush::sphere(pocket, 4.0)).unwrap();
    assert_eq!((held(&cave, WATER), cave.liquid_ledger(WATER).buried_m3), (0.0, 3.0));
    cave.undo().unwrap();
    assert_eq!((held(&cave, WATER), cave.liquid_ledger(WATER).buried_m3), (3.0, 0.0));
}

#[test]
fn a_spring_fills_a_pit_to_its_own_height_and_a_drain_takes_what_is_above_it() {
    let (mut cave, position) = (dug(&[room([2.0, -12.0, 2.0], [5.5, -3.0, 5.5])]), Vec3::new(4.0, -8.0, 4.0));
    cave.apply(&Edit::Spring { position, liquid: WATER, m3_per_second: 2.0 }).unwrap();
    assert!((run(&mut cave) - 32.0).abs() < 0.5);
    let (liquid, drained) = cave.drain(position - Vec3::Y, 1e9).unwrap().liquid.unwrap();
    assert!(liquid == WATER && (drained + 16.0).abs() < 0.2 && cave.is_flowing(), "{drained}");
    cave.apply(&Edit::Spring { position, liquid: WATER, m3_per_second: 0.0 }).unwrap();
    run(&mut cave);
    assert_eq!((held(&cave, WATER), balance(&cave, WATER)), (48.0, 0.0));
}

#[test]
fn lava_is_slow_and_water_turns_it_to_rock() {
    let [water, lava] = [WATER, LAVA].map(|liquid| {
        let mut cave = tank(liquid);
        cave.dig(hole(4)).unwrap();
        cave.flow(20);
        cave.pools().find(|pool| pool.point.y < -20.0).unwrap().volume_m3
    });
    assert!((water / lava - 20.0).abs() < 1.0, "{water} and {lava}");

    let (mut cave, above) = (tank(LAVA), Vec3::new(6.0, -4.0, 6.0));
    cave.pour(above, WATER, 60.0).unwrap();
    run(&mut cave);
    let crust = cave.raycast(above, Vec3::NEG_Y, 9.0).unwrap().position;
    assert!((crust.y + 6.25).abs() < 0.1 && cave.material_at(crust) == cave.material_id("obsidian").ok());
    assert_eq!(
        [WATER, LAVA].map(|liquid| (held(&cave, liquid), balance(&cave, liquid))),
        [(47.5, 0.0), (550.0, 0.0)]
    );
}

/// `LIQUID_EDITS` sets how many edits there are in all.
#[test]
fn every_unit_is_accounted_for_through_random_edits() {
    let edits: u64 =
        std::env::var("LIQUID_EDITS").map_or(run_length(2000, 6000), |edits| edits.parse().unwrap());
    // Round a corner where eight sectors meet.
    let (min, max) = (Vec3::new(9.0, -22.0, 9.0), Vec3::new(23.0, -10.0, 23.0));
    let recipe = "(extent: Endless, sector_chunks: (1, 1, 1), levels: [(anchors: [], rock_falls: true)])";
    for seed in 0..edits / 1000 {
        let (mut cave, mut rng) =
            (CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), seed).unwrap(), Seed(seed).rng());
        let mut added = [0.0; 2];
        while cave.edit_count() < 1000 {
            let outcome = cave.apply(&random_edit(&mut rng, min, max)).unwrap_or_default();
            outcome.liquid.inspect(|&(liquid, m3)| added[usize::from(liquid.0)] += m3);
            cave.flow(rng.below(4) as u32);
            if rng.chance(0.02) {
                cave.unload(cave.grid().sector_at(anywhere(&mut rng, min, max)));
            }
            for (liquid, added) in [WATER, LAVA].into_iter().zip(added) {
                let ledger = cave.liquid_ledger(liquid);
                assert_eq!(held(&cave, liquid) + ledger.quenched_m3 + ledger.buried_m3, added, "seed {seed}");
            }
        }
        run(&mut cave);
        assert_eq!([WATER, LAVA].map(|liquid| balance(&cave, liquid)), [0.0; 2]);
        assert_is_at_rest(&mut cave);
    }
}

/// Floods from each pool a sample at a time, as far as its liquid could run. All that must be its own.
fn assert_is_at_rest(cave: &mut CaveWorld) {
    let (grid, pools) = (cave.grid(), cave.pools().collect::<Vec<_>>());
    pools.iter().for_each(|pool| cave.load_within(grid.sectors_over(pool.samples.grown(1))));
    for pool in pools {
        let (area, first) = (pool.samples.grown(1), grid.cell(pool.point));
        let (mut samples, mut open, mut count) = (cave.samples(area).unwrap(), vec![first], 0);
        while let Some(sample) = open.pop() {
            let other = cave.pool_at(sample).filter(|other| other.liquid != pool.liquid);
            let value =
                area.index(sample).map(|index| &mut samples[index]).filter(|value| **value < tools::SOLID);
            if let Some(value) = value.filter(|_| sample.y <= pool.samples.max.y && other.is_none()) {
                assert_eq!(
                    cave.pool_at(sample).map(|it| it.id),
                    Some(pool.id),
                    "{pool:?} could run to {sample}"
                );
                (*value, count) = (u8::MAX, count + 1);
                open.extend(glam::IVec3::AXES.into_iter().flat_map(|step| [sample + step, sample - step]));
            }
        }
        assert_eq!(count, pool.sample_count, "{pool:?}");
    }
}

#[test]
fn a_pool_that_a_spring_runs_through_does_not_flutter_between_two_layers() {
    for step in 0..40 {
        // A slot in a tank's wall is two layers high, so each new layer of the pool opens more of it.
        let mut cave = tank(WATER);
        cave.dig(room([11.0, -12.0, 4.0], [14.5, -11.5, 9.5])).unwrap();
        let spring = Edit::Spring {
            position: Vec3::new(6.0, -4.0, 6.0),
            liquid: WATER,
            m3_per_second: 4.0 + 0.1 * step as f32,
        };
        cave.apply(&Edit::Drain { position: Vec3::new(6.0, -11.0, 6.0), volume_m3: 550.0 }).unwrap();
        cave.apply(&spring).unwrap();
        cave.flow(400);
        let sizes = (0..200).map(|_| {
            cave.flow(1);
            cave.pool_at(cave.grid().cell(Vec3::new(4.0, -12.0, 4.0))).map(|pool| pool.sample_count)
        });
        let changes = sizes.collect::<Vec<_>>().windows(2).filter(|pair| pair[0] != pair[1]).count();
        assert!(changes < 20, "{spring:?}: {changes}");
    }
}
