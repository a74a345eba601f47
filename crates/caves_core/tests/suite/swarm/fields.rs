//! What a field says, and how it follows edits and bad targets.

use caves_core::{
    Brush, GridBox, LiquidId, Medium, SectorCoord, Seed,
    glam::IVec3,
    swarm::{Crowd, MAX_TARGETS},
};

use super::*;
use crate::length::run_length;

#[test]
fn after_any_edits_a_field_equals_a_new_one() {
    let recipe = r#"(sector_chunks: (2, 1, 2), extent: Endless, liquids: [(name: "lava", molten: true)],
        materials: [(name: "hard", hardness: 9)], levels: [(rock_falls: true)])"#;
    let wide = [
        Agent::Crawler { radius: 0.9 },
        Agent::Walker { radius: 0.8, height: 3.0, max_slope: 60.0, max_step: 1.0 },
    ];
    for (seed, agent) in (0..).zip(AGENTS.into_iter().chain(wide)) {
        let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), seed).unwrap();
        cave.load_within(GridBox { min: IVec3::new(-1, -1, 0), max: IVec3::ZERO });
        let (mut rng, mut plan, mut kept, mut read) =
            (Seed(seed).rng(), FieldPlan::new(agent), TargetField::default(), 0);
        (plan.range, plan.can_be_fled) = (20.0, true);
        let mut somewhere =
            || vec3(rng.between(-12.0, 20.0), rng.between(-26.0, -2.0), rng.between(2.0, 30.0));
        let mut targets = [cave.entrance().unwrap(), somewhere()];
        for round in 0..run_length(10, 30) {
            let brush = Brush::sphere(somewhere(), 1.0 + (round % 4) as f32);
            match round % 10 {
                0 => targets[1] = somewhere(),
                2 | 7 => _ = cave.fill(brush).unwrap(),
                3 => _ = cave.paint(brush, cave.material_id("hard").unwrap()).unwrap(),
                5 => _ = cave.pour(targets[0], LiquidId(0), 3.0),
                6 => cave.unload(SectorCoord::new(-1, -(round / 10 % 2), 0)),
                _ => _ = cave.dig(brush).unwrap(),
            }
            cave.flow(5);
            cave.update_field(&mut kept, &plan, &targets).unwrap();
            let fresh = field(&cave, &plan, &targets);
            assert!(kept == fresh, "{agent:?}, round {round}");
            for at in (0..50).map(|_| somewhere()) {
                assert_eq!(
                    [kept.heading(at), kept.heading_away(at)],
                    [fresh.heading(at), fresh.heading_away(at)]
                );
                read += usize::from(kept.heading(at).is_some());
            }
        }
        assert!(read > 50, "{agent:?}: {read}");
    }
}

#[test]
fn a_heading_goes_round_a_wall_and_then_through_a_hole_in_it() {
    for agent in [WALKER, FLYER, CRAWLER] {
        let (mut cave, plan) = (hall(), FieldPlan::new(agent));
        cave.fill(wall(25.0, 12.0)).unwrap();
        let mut field = field(&cave, &plan, &[EAST]);
        let round = field.heading(WEST).unwrap();
        assert!((37.0..45.0).contains(&round.distance) && round.direction.z > 0.6, "{agent:?}: {round:?}");
        cave.dig(block(vec3(14.0, FLOOR, 6.5), vec3(18.0, FLOOR + 4.0, 9.5))).unwrap();
        cave.update_field(&mut field, &plan, &[EAST]).unwrap();
        let through = field.heading(WEST).unwrap();
        assert!(
            (17.0..20.0).contains(&through.distance) && through.direction.x > 0.9,
            "{agent:?}: {through:?}"
        );
        assert_eq!(through.short_by, None);
    }
}

#[test]
fn each_creature_makes_for_the_nearest_target() {
    let cave = hall();
    let field = field(&cave, &FieldPlan::new(WALKER), &[WEST, EAST]);
    for (x, target) in [(14.0, WEST), (18.0, EAST)] {
        let trip = Trip::of(&cave, &field, Creature::new(vec3(x, WEST.y, 25.0)));
        assert!(trip.end == Pursuit::Arrived && trip.last().distance(target) < 1.1, "{}", trip.last());
    }
}

#[test]
fn they_gather_as_near_as_they_can_to_a_target_out_of_reach() {
    let mut cave = hall();
    cave.fill(wall(32.0, 12.0)).unwrap();
    for agent in [WALKER, FLYER, CRAWLER] {
        for target in [EAST, EAST.with_x(16.0)] {
            let trip = Trip::between(&cave, agent, WEST.with_z(25.0), target);
            let by_wall = WEST.with_x(14.5);
            assert!(
                trip.end == Pursuit::Blocked && trip.last().distance(by_wall) < 3.0,
                "{agent:?}: {}",
                trip.last()
            );
        }
        let short_by = field(&cave, &FieldPlan::new(agent), &[EAST]).heading(WEST).unwrap().short_by.unwrap();
        assert!((10.0..13.0).contains(&short_by), "{short_by}");
    }
}

#[test]
fn one_that_flees_leaves_a_dead_end_for_the_far_side() {
    let mut cave = hall();
    cave.fill(wall(25.0, 12.0)).unwrap();
    for agent in [WALKER, FLYER, CRAWLER] {
        let mut plan = FieldPlan::new(agent);
        let mut creature = Creature::new(WEST.with_z(12.0));
        creature.flees = true;
        assert_eq!(
            cave.steer(&field(&cave, &plan, &[WEST]), &mut creature, Vec3::ZERO, FRAME),
            Pursuit::Lost
        );
        plan.can_be_fled = true;
        let (field, before) = (field(&cave, &plan, &[WEST]), creature.position());
        let away = field.heading_away(before).unwrap();
        assert!(away.direction.z > 0.3, "{agent:?}: {away:?}");
        let trip = Trip::of(&cave, &field, creature);
        assert!(
            trip.end == Pursuit::Arrived && field.heading(trip.last()).unwrap().distance > 40.0,
            "{agent:?}"
        );
    }
}

#[test]
fn a_field_keeps_out_of_lava_and_leads_out_of_it() {
    let mut cave = hall();
    cave.dig(block(vec3(13.0, FLOOR - 0.6, 3.0), vec3(19.0, FLOOR + 1.0, 20.0))).unwrap();
    let agent = Agent::Walker { radius: 0.4, height: 1.8, max_slope: 60.0, max_step: 0.8 };
    cave.pour(vec3(16.0, FLOOR, 8.0), LiquidId(1), 40.0).unwrap();
    cave.flow(2000);
    let is_wet = |middle: Vec3| cave.liquid_at(middle - Vec3::Y * 0.85).is_some();
    let round = Trip::between(&cave, agent, WEST, EAST);
    assert!(round.end == Pursuit::Arrived && round.length() > 28.0 && !round.points().any(is_wet));
    let out = Trip::between(&cave, agent, vec3(16.0, FLOOR + 0.3, 8.0), EAST);
    assert!(out.end == Pursuit::Arrived && is_wet(out.points().next().unwrap()));
    let mut plan = FieldPlan::new(agent);
    plan.medium = Medium::Any;
    assert!(Trip::of(&cave, &field(&cave, &plan, &[EAST]), Creature::new(WEST)).length() < 20.0);
}

#[test]
fn an_old_field_leads_nobody_into_new_rock_or_over_a_new_pit() {
    for agent in [WALKER, FLYER, CRAWLER] {
        let mut cave = hall();
        let old = field(&cave, &FieldPlan::new(agent), &[EAST]);
        cave.fill(wall(32.0, 12.0)).unwrap();
        let trip = Trip::of(&cave, &old, Creature::new(WEST));
        assert!(
            !trip.is_ever_in_rock(&cave) && (12.0..15.0).contains(&trip.last().x),
            "{agent:?}: {}",
            trip.last()
        );
    }
    let mut cave = hall();
    let old = field(&cave, &FieldPlan::new(WALKER), &[EAST]);
    cave.dig(block(vec3(12.0, FLOOR - 6.0, 3.0), vec3(20.0, FLOOR + 1.0, 29.0))).unwrap();
    let trip = Trip::of(&cave, &old, Creature::new(WEST));
    assert!(!trip.is_ever_in_rock(&cave) && trip.last().y < FLOOR - 4.0, "{}", trip.last());
}

#[test]
fn a_crowd_that_starts_in_one_spot_spreads_out_and_arrives() {
    let mut cave = hall();
    cave.fill(wall(25.0, 12.0)).unwrap();
    for agent in [WALKER, FLYER, CRAWLER] {
        let field = field(&cave, &FieldPlan::new(agent), &[EAST]);
        let mut creatures = vec![Creature::new(WEST); 100];
        for _ in 0..2000 {
            let crowd = Crowd::new(creatures.iter().map(|it| it.member(agent.radius())));
            for (index, creature) in creatures.iter_mut().enumerate() {
                cave.steer(&field, creature, crowd.push(index), FRAME);
                assert!(!cave.is_solid(creature.position()));
            }
        }
        let points: Vec<Vec3> = creatures.iter().map(Creature::position).collect();
        let gap = |n: usize| {
            (0..100).filter(|&other| other != n).map(|it| points[it].distance(points[n])).fold(9.0, f32::min)
        };
        let mean = (0..100).map(gap).sum::<f32>() / 100.0;
        assert!(mean > 1.2 * agent.radius(), "{agent:?}: {mean}");
        assert!(points.iter().all(|point| point.distance(EAST) < 7.0), "{agent:?}: {points:.1?}");
    }
}

#[test]
fn bad_numbers_are_refused_or_left_out() {
    let (cave, plan) = (hall(), FieldPlan::new(WALKER));
    let mut kept = field(&cave, &plan, &[Vec3::NAN, EAST, Vec3::INFINITY, Vec3::splat(1e30)]);
    assert_eq!(Trip::of(&cave, &kept, Creature::new(WEST)).end, Pursuit::Arrived);
    let mut far = plan;
    far.range = f32::NAN;
    let refused = [
        (far, vec![EAST], "range"),
        (plan, vec![EAST; MAX_TARGETS + 1], "targets"),
        (FieldPlan::new(jumper(1.0, f32::NAN, 3.0)), vec![EAST], "agent.max_drop"),
        (
            FieldPlan::new(Agent::Digger { radius: 0.3, power: Some(-1.0), rock_cost: 1.0 }),
            vec![EAST],
            "agent.power",
        ),
    ];
    for (plan, targets, name) in refused {
        let error = cave.update_field(&mut kept, &plan, &targets).unwrap_err();
        assert!(error.to_string().contains(name), "{error}");
        assert!(kept.heading(WEST).is_some());
    }
    far.range = f32::INFINITY;
    assert!(field(&cave, &far, &[EAST]) == kept);

    for agent in AGENTS {
        let field = field(&cave, &FieldPlan::new(agent), &[EAST]);
        for bad in [f32::NAN, f32::INFINITY, f32::MAX, -1e9] {
            assert_eq!(field.heading(Vec3::splat(bad)), None, "{agent:?} {bad}");
            let mut creatures = [Creature::new(Vec3::splat(bad)), Creature::new(WEST), Creature::new(WEST)];
            (creatures[1].speed, creatures[2].stop_within) = (bad, bad);
            let crowd = Crowd::new(
                [(Vec3::splat(bad), 1.0), (WEST, bad), (WEST, 1.0)]
                    .map(|(at, radius)| Creature::new(at).member(radius)),
            );
            for (index, creature) in creatures.iter_mut().enumerate() {
                cave.steer(&field, creature, crowd.push(index), FRAME);
                cave.steer(&field, creature, Vec3::splat(bad), FRAME);
                cave.steer(&field, creature, Vec3::ZERO, bad);
                assert!(index == 0 || creature.position().is_finite(), "{agent:?} {bad}");
            }
        }
    }
    cave.update_field(&mut kept, &plan, &[Vec3::NAN]).unwrap();
    let idle = Trip::of(&cave, &kept, Creature::new(WEST));
    assert!(idle.end == Pursuit::Lost && idle.length() < 0.01);
}
