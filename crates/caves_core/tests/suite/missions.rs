//! Missions: their plans, their locks, and the proof of both.

use crate::length::run_length;
use caves_core::{
    glam::{IVec3, Vec3},
    navigate::{Agent, Budget},
    save::Form,
    tools::SOLID,
    *,
};

fn preset() -> Recipe {
    Recipe::from_ron(include_str!("../../../../assets/caves/mission.cave.ron")).unwrap()
}

fn recipe(text: &str) -> Recipe {
    Recipe::from_ron(text).unwrap()
}

/// Small, but with one of everything.
fn small() -> Recipe {
    recipe("(mission: (rooms: 7, loops: 1, dead_ends: 1, secrets: 1, locks: 2))")
}

fn unmet(cave: &CaveWorld) -> Vec<Unmet> {
    cave.sectors().flat_map(|sector| sector.survey().unmet.clone()).collect()
}

fn keys(plan: &MissionPlan) -> impl Iterator<Item = KeyId> + use<> {
    (0..plan.keys.len() as u8).map(KeyId)
}

/// The rooms that the plan's ways lead to from the start, with these keys.
fn reach(plan: &MissionPlan, has: impl Fn(KeyId) -> bool) -> Vec<bool> {
    let mut reached = vec![false; plan.rooms.len()];
    let mut stack = vec![0];
    while let Some(room) = stack.pop() {
        if !std::mem::replace(&mut reached[room], true) {
            let is_open = |way: &&Way| match way.kind {
                WayKind::Locked(key) => has(key),
                kind => kind != WayKind::Secret,
            };
            let own = plan.ways.iter().filter(|way| way.from == room || way.to == room);
            stack.extend(own.filter(is_open).map(|way| way.from + way.to - room));
        }
    }
    reached
}

#[test]
fn every_seed_plans_what_was_asked_for_and_needs_every_key_in_order() {
    let large =
        "(mission: (rooms: 100, loops: 8, dead_ends: 15, secrets: 8, locks: 10), levels: [(), (), (), ()])";
    let least = "(mission: (rooms: 2, loops: 0, dead_ends: 0, secrets: 0, locks: 0))";
    // Each has the fewest rooms that are allowed for its counts.
    let crowded = [
        "(mission: (rooms: 201, loops: 0, dead_ends: 100, secrets: 0, locks: 2))",
        "(mission: (rooms: 127, loops: 0, dead_ends: 63, secrets: 0, locks: 60))",
        "(mission: (rooms: 204, loops: 100, dead_ends: 0, secrets: 0, locks: 2))",
        "(mission: (rooms: 232, loops: 100, dead_ends: 0, secrets: 0, locks: 30), levels: [(), (), (), ()])",
        "(mission: (rooms: 241, loops: 60, dead_ends: 60, secrets: 0, locks: 10))",
    ];
    let usual = [
        (preset(), run_length(60, 300)),
        (small(), 300),
        (recipe(least), 20),
        (recipe(large), run_length(3, 20)),
    ];
    for (recipe, seeds) in usual.into_iter().chain(crowded.map(|text| (recipe(text), run_length(1, 2)))) {
        let (asked, first) = (recipe.mission.clone().unwrap(), Generator::new(&recipe, 0).unwrap());
        for seed in 0..seeds {
            let generator = first.clone().with_seed(seed);
            let plan = generator.mission().unwrap();
            let count = |role| plan.rooms.iter().filter(|room| room.role == role).count() as u32;
            let rooms = plan.rooms.len() as u32 - count(Role::Secret) - count(Role::Stairs);
            let loops = (plan.ways.len() + 1 - plan.rooms.len()) as u32;
            assert_eq!(
                [rooms, loops, count(Role::DeadEnd), count(Role::Secret), plan.locks.len() as u32],
                [asked.rooms, asked.loops, asked.dead_ends, asked.secrets, asked.locks],
                "seed {seed}"
            );
            assert_eq!(count(Role::Stairs) as usize, 2 * (recipe.levels.len() - 1));
            let goal = plan.rooms.iter().position(|room| room.role == Role::Goal).unwrap();
            assert!(reach(plan, |_| true)[goal]);
            for key in keys(plan) {
                let (room, lock) = (plan.keys[usize::from(key.0)].room, plan.locks[usize::from(key.0)]);
                let (earlier, others) = (reach(plan, |held| held < key), reach(plan, |held| held != key));
                assert!(
                    earlier[room] && earlier[plan.ways[lock.way].from] && !others[plan.ways[lock.way].to]
                );
                assert!(key.0 == 0 || !reach(plan, |held| held.0 != key.0 - 1)[room], "seed {seed}");
                assert!(usize::from(key.0) + 1 < plan.keys.len() || !others[goal]);
            }
        }
    }
}

#[test]
fn a_player_walks_to_each_key_and_then_to_the_goal() {
    let with_caverns = Recipe { levels: vec![Level::showcase(); 2], ..small() };
    for (seed, recipe) in [(0, preset()), (1, preset()), (2, small()), (3, with_caverns)] {
        let mut cave = CaveWorld::generate(&recipe, seed).unwrap();
        assert_eq!(unmet(&cave), [], "seed {seed}");
        let (plan, walker) = (cave.mission().unwrap().clone(), Agent::from(recipe.player));
        let walks = |cave: &CaveWorld, from, to| cave.find_path(from, to, &walker, Budget(1_000_000)).is_ok();
        let mut at = cave.entrance().unwrap();
        assert_eq!(at, plan.start);
        for (key, lock) in plan.keys.iter().zip(&plan.locks) {
            assert!(
                walks(&cave, at, key.position) && !walks(&cave, at, lock.behind),
                "seed {seed}: {}",
                key.name
            );
            let prop = cave.nearest_prop(key.position, 0.1).unwrap();
            assert_eq!(cave.prop_name(prop), Some(&*format!("{} key", key.name)));
            assert!(!cave.region_at(lock.behind).unwrap().open && cave.is_unlocked(lock.key) == Some(false));

            let outcome = cave.unlock(cave.key_id(&key.name).unwrap()).unwrap();
            cave.reveal(usize::MAX);
            assert_eq!((outcome.unlocked, outcome.opened.len()), (Some(lock.key), 1));
            assert!(
                outcome
                    .unsupported
                    .iter()
                    .any(|&id| cave.prop_name(id) == Some(&format!("{} lock", key.name)))
            );
            at = key.position;
        }
        assert!(walks(&cave, at, plan.goal) && walks(&cave, plan.goal, plan.start), "seed {seed}");
        for secret in plan.rooms.iter().filter(|room| room.role == Role::Secret) {
            assert!(!cave.region_at(secret.position).unwrap().open);
            assert!(cave.anchors().any(|anchor| anchor.name == secret.name));
        }
    }
}

/// Whether air and rock that `power` digs join two points, even by their corners.
fn can_dig_to(cave: &CaveWorld, power: f32, from: Vec3, to: Vec3) -> bool {
    let all = cave.loaded_samples().unwrap();
    let samples = cave.samples(all).unwrap().into_iter().zip(cave.sample_materials(all).unwrap());
    let mut open: Vec<bool> = samples
        .map(|(value, id)| value < SOLID || !cave.materials()[MaterialId(id)].resists(Some(power)))
        .collect();
    // The outermost samples are protected, so no step leaves the list.
    let index = |at: IVec3| all.index(at).unwrap();
    let around =
        GridBox::sized(all.min, IVec3::splat(3)).iter().map(|at| index(at).wrapping_sub(index(all.min + 1)));
    let (steps, mut stack): (Vec<usize>, _) = (around.collect(), vec![index(cave.grid().cell(from))]);
    while let Some(at) = stack.pop() {
        for &step in &steps {
            let next = at.wrapping_add(step);
            if std::mem::take(&mut open[next]) {
                stack.push(next);
            }
        }
    }
    !open[index(cave.grid().cell(to))]
}

#[test]
fn the_mission_s_tool_gets_round_no_lock_but_into_every_secret() {
    let mut recipe = Recipe { sector_chunks: [6, 1, 6].into(), ..small() };
    recipe.mission.as_mut().unwrap().shell = "granite".into();
    recipe.mission.as_mut().unwrap().power = 3.5;
    let mut cave = CaveWorld::generate(&recipe, 4).unwrap();
    let plan = cave.mission().unwrap().clone();
    let (first, last) = (plan.locks[0], plan.locks[1]);
    cave.unlock(first.key).unwrap();
    let brush = Brush::sphere(last.position, 6.0).with_power(plan.power);
    let soft = cave.material_id("limestone").unwrap();
    for edit in [
        Edit::Paint { brush, material: soft },
        Edit::Smooth(brush),
        Edit::Flatten { brush, normal: Vec3::Y },
        Edit::Dig(brush),
    ] {
        cave.apply(&edit).unwrap();
    }
    assert!(!can_dig_to(&cave, plan.power, plan.start, last.behind));
    assert!(can_dig_to(&cave, 4.0, plan.start, last.behind));

    let way = plan.ways.iter().find(|way| way.kind == WayKind::Secret).unwrap();
    let digs = way.floor.iter().map(|&floor| Brush::sphere(floor + Vec3::Y, 1.0).with_power(plan.power));
    digs.for_each(|brush| _ = cave.dig(brush).unwrap());
    assert_eq!(cave.region_at(plan.rooms[way.to].position), cave.region_at(plan.rooms[way.from].position));
}

#[test]
fn an_unlock_is_saved_replicated_and_undone() {
    let mut server = CaveWorld::generate(&small(), 5).unwrap();
    let (shut, lock) = (server.sample_hash(), server.mission().unwrap().locks[0]);
    let mut client = CaveWorld::new(server.generator().clone());
    assert_eq!(
        (client.is_unlocked(lock.key), client.anchors().collect::<Vec<_>>()),
        (None, server.anchors().collect())
    );
    let (outcome, message) = server.publish(&Edit::Unlock { key: lock.key }).unwrap();
    assert_eq!(client.replay(&save::SequencedEdit::from_bytes(&message.to_bytes()).unwrap()), Ok(outcome));
    server.fill(Brush::sphere(lock.position, 2.0)).unwrap();
    for form in [Form::Durable, Form::Compact] {
        let mut loaded = CaveWorld::from_bytes(&server.to_bytes(form), Pipeline::default()).unwrap();
        assert_eq!((loaded.mission(), loaded.is_unlocked(lock.key)), (server.mission(), Some(true)));
        assert!(loaded.sectors().zip(server.sectors()).all(|(a, b)| a.props() == b.props()));
        assert_eq!(loaded.unlock(lock.key).unwrap().unlocked, None);
        (0..3).for_each(|_| _ = loaded.undo().unwrap());
        assert_eq!((loaded.is_unlocked(lock.key), loaded.sample_hash()), (Some(false), shut));
        assert_eq!(loaded.material_at(lock.position), loaded.materials().id("gate"));
    }
    let error = server.key_id("Red").unwrap_err().to_string();
    assert!(error.contains(r#"["red", "green"]"#) && server.unlock(KeyId(2)).is_err(), "{error}");
}

#[test]
fn progress_grows_along_the_way_to_the_goal() {
    let generator = Generator::new(&preset(), 6).unwrap();
    let plan = generator.mission().unwrap();
    let [start, goal] = [plan.start, plan.goal].map(|at| plan.progress(at).unwrap());
    assert!(start.share < 0.01 && start.from_start < 1.0 && goal.share > 0.99 && goal.from_start > 100.0);
    for way in plan.ways.iter().filter(|way| matches!(way.kind, WayKind::Stairs | WayKind::Locked(_))) {
        let walked: Vec<f32> =
            way.floor.iter().map(|&floor| plan.progress(floor + Vec3::Y).unwrap().from_start).collect();
        assert!(walked.is_sorted() && walked[0] >= plan.rooms[way.from].from_start - 0.1, "{walked:?}");
    }
    assert!(
        plan.rooms
            .iter()
            .enumerate()
            .all(|(number, room)| plan.progress(room.position).unwrap().room == number)
    );
    assert!(plan.progress(Vec3::NAN).is_none() && plan.progress(Vec3::splat(1e9)).is_some());
}

#[test]
fn a_stage_that_breaks_a_promise_is_found_out() {
    let generator = Generator::new(&Recipe { attempts: 1, ..small() }, 7).unwrap();
    let plan = generator.mission().unwrap().clone();
    let secret = plan.ways.iter().find(|way| way.kind == WayKind::Secret).unwrap();
    let unmet_after = |is_air: bool, shape: Shape| {
        let stage = move |draft: &mut Draft| if is_air { draft.carve(&shape) } else { draft.fill(&shape) };
        let generator = generator.clone().with_pipeline(Pipeline::default().with(("vandal", stage)));
        generator.sector(SectorCoord::default()).unwrap().survey().unmet.clone()
    };
    let hole = Shape::Sphere { center: plan.locks[0].position + Vec3::Y * 4.0, radius: 2.0 };
    assert!(unmet_after(true, hole).iter().any(|unmet| matches!(unmet, Unmet::Bypass { .. })));
    let [start, end] = [secret.from, secret.to].map(|room| plan.rooms[room].position);
    let opened = unmet_after(true, Shape::Capsule { start, end, radius: 0.8 });
    assert!(opened.contains(&Unmet::Unsealed { secret: "secret 1".into() }));
    let blocked = unmet_after(false, Shape::Sphere { center: plan.keys[1].position, radius: 1.0 });
    assert!(blocked.iter().any(|unmet| matches!(unmet, Unmet::TooTight { .. })));
}

#[test]
fn a_mission_that_cannot_work_is_refused_by_name() {
    for (text, fault) in [
        ("(mission: (), extent: Endless)", "only a bounded cave"),
        ("(mission: (rooms: 5))", "mission.rooms is 5: it must be at least 9"),
        ("(mission: (rooms: 20, dead_ends: 14))", "it must be at least 31"),
        ("(mission: (secrets: 7))", "it must be at least 14"),
        ("(mission: (rooms: 5000))", "mission.rooms is 5000"),
        ("(mission: (power: NaN))", "mission.power is NaN"),
        ("(mission: (spacing: NaN))", "mission.spacing is NaN"),
        (r#"(mission: (shell: "chert"))"#, "harder than the mission's power"),
        (r#"(mission: (keys: ["green"]))"#, "a name of its own"),
        (r#"(mission: (pool: [("crypt", 1)]))"#, "none named \"crypt\""),
        ("(mission: (), sector_chunks: (4, 1, 4))", "try [7, 1, 7]"),
        ("(mission: (), sector_chunks: (1, 1, 1))", "rooms are 20.0 m apart"),
        ("(mission: (), levels: [(anchors: [()])])", "levels[0].anchors"),
        ("(mission: (), levels: [(protected: [Floor(1)]), ()])", "no Floor here"),
    ] {
        let error = Recipe::from_ron(text).unwrap_err().to_string();
        assert!(error.contains(fault), "{text}: {error}");
    }
}

#[test]
fn it_fits_other_players_voxels_and_levels() {
    for settings in [
        "voxel_size: 1.0",
        "voxel_size: 0.3",
        "player: (max_slope: 25)",
        "player: (radius: 0.8, height: 3)",
        "player: (radius: 0.15, height: 0.5)",
        "sector_chunks: (4, 3, 4)",
    ] {
        let level = "(caverns: (enabled: false))";
        let recipe = recipe(&format!(
            "({settings}, mission: (rooms: 6, loops: 0, dead_ends: 1), levels: [{level}, {level}])"
        ));
        for seed in 0..3 {
            assert_eq!(unmet(&CaveWorld::generate(&recipe, seed).unwrap()), [], "{settings}, seed {seed}");
        }
    }
}
