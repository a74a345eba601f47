//! The whole of `Caves` in random order, on two caves, with bodies, debris, liquids, creatures and a replica
//! that predicts. `SOAK_SECONDS` runs it for that long, and `SOAK_SEED` picks another order.

mod bodies;
mod director;
mod entities;
mod far;
mod ledger;
mod light;
mod replica;
mod swarm;

use std::time::{Duration, Instant};

use bevy::{ecs::system::SystemState, prelude::*};
use bevy_caves::{
    caves_core::{
        CaveWorld, KeyId, Palette, Placement, Rng,
        navigate::{Agent, Budget},
        save::Form,
    },
    *,
};
use bevy_rapier3d::prelude::*;

use self::{
    bodies::Bodies, director::Director, far::FarSight, ledger::Ledger, light::Lights, replica::Replica,
    swarm::Swarm,
};
use crate::{details::check_details, harness::*, rendering::drawing_app};

/// An endless cave fills all that is under it, so only the lower of the two may be one.
const UPPER: usize = 1;
const ROUNDS_PER_CHECK: usize = 40;

/// Small, so that a run meets many of them. The last is endless.
fn recipes() -> [Recipe; 4] {
    let rock = r#"props: [(name: "chest", density: 0.05)], rock_falls: true, lakes: [(least_m3: 1)],
        geology: (deposits: [(material: "chert"), (material: "gold", form: Nodules(spacing: 6))])"#;
    let level = format!("(protected: [Walls(1), Floor(1), Top(1)], {rock})");
    let endless = format!("extent: Endless, levels: [({rock})]");
    let mission = "mission: (rooms: 3, loops: 0, dead_ends: 0, secrets: 0, locks: 1)";
    let kinds = [
        (2, format!("levels: [{level}]")),
        (2, format!("levels: [{level}, {level}, {level}]")),
        (4, format!("{mission}, levels: [(caverns: (enabled: false), {rock})]")),
        (2, endless),
    ];
    kinds.map(|(width, fields)| {
        Recipe::from_ron(format!("(sector_chunks: ({width}, 2, {width}), attempts: 1, {fields})")).unwrap()
    })
}

struct Soak {
    game: Game,
    rng: Rng,
    caves: [Entity; 2],
    viewer: Entity,
    /// Where the lower cave hangs. Everything moves with it, as in a shift of the origin.
    origin: Vec3,
    ledger: Ledger,
    bodies: Bodies,
    replica: Replica,
    director: Director,
    lights: Lights,
    far: FarSight,
    swarm: Swarm,
    falls: usize,
    undos: usize,
    pours: usize,
    details_checked: usize,
}

impl Soak {
    fn new(mut game: Game, seed: u64) -> Self {
        let viewer = game.spawn(CaveViewer { radius: 12.0 });
        let mut soak = Self {
            rng: Seed(seed).rng(),
            caves: [Entity::PLACEHOLDER; 2],
            viewer,
            origin: Vec3::ZERO,
            ledger: Ledger::new(),
            bodies: Bodies::new(&mut game),
            replica: Replica::new(&mut game),
            director: Director::new(&mut game, seed),
            lights: Lights::new(seed),
            far: FarSight::new(&mut game, viewer, seed),
            swarm: Swarm::new(&mut game, viewer),
            falls: 0,
            undos: 0,
            pours: 0,
            details_checked: 0,
            game,
        };
        (0..2).for_each(|which| soak.respawn(which));
        soak
    }

    fn top(&self, which: usize) -> Vec3 {
        self.origin + Vec3::Y * 200.0 * which as f32
    }

    fn recipe(&mut self, which: usize) -> Recipe {
        recipes()[self.rng.below(if which == UPPER { 3 } else { 4 })].clone()
    }

    /// Spawns a cave, and makes requests of it before its entity exists.
    fn respawn(&mut self, which: usize) {
        let parts = (
            Cave::new(self.rng.bits()).with_recipe(self.recipe(which)),
            Transform::from_translation(self.top(which)),
        );
        let (old, slot) = (self.caves[which], self.slot_to_load(which));
        let mut spawning = SystemState::<Commands>::new(self.game.world_mut());
        let mut commands = spawning.get_mut(self.game.world_mut()).unwrap();
        if old != Entity::PLACEHOLDER {
            commands.entity(old).despawn();
            self.ledger.disturb(old);
        }
        let mut cave = commands.spawn(parts);
        self.caves[which] = cave.id();
        self.ledger.disturb(cave.id());
        if self.rng.below(3) == 0 {
            cave.insert(FromSave::file(self.ledger.load(self.caves[which], slot)));
        }
        (0..self.rng.below(4)).for_each(|_| self.request(which, self.caves[which]));
        spawning.apply(self.game.world_mut());
        if old != Entity::PLACEHOLDER && self.rng.below(3) == 0 {
            self.request(which, old);
        }
        self.bodies.put_in(&mut self.game, which, self.caves[which]);
    }

    /// Only the upper cave is saved in the second slot, which so never holds an endless one.
    fn slot_to_load(&mut self, which: usize) -> usize {
        if which == UPPER { UPPER } else { self.rng.below(2) }
    }

    /// One of the requests that name a cave.
    fn request(&mut self, which: usize, cave: Entity) {
        match self.rng.below(12) {
            0..=3 => {
                let slot = if which == UPPER { self.rng.below(2) } else { 0 };
                self.ledger.save(&mut self.game, cave, slot);
            }
            4 | 5 => {
                let slot = self.slot_to_load(which);
                let path = self.ledger.load(cave, slot);
                self.game.caves(move |caves| caves.load(cave, &path));
            }
            6 | 7 => {
                let world = CaveWorld::generate(&self.recipe(which), self.rng.bits()).unwrap();
                let way = self.rng.below(3);
                self.ledger.replace(cave, (way != 0).then_some(&world));
                self.game.caves(move |caves| match way {
                    0 => caves.load_bytes(cave, world.to_bytes(Form::Durable)[1..].into()),
                    1 => caves.load_bytes(cave, world.to_bytes(Form::Compact)),
                    _ => caves.replace(cave, world.clone()),
                });
            }
            8 => {
                self.ledger.reset(cave);
                self.game.caves(move |caves| caves.reset(cave));
            }
            9 => {
                let level = self.rng.below(4) as u8;
                if self.game.world().get::<LoadedCave>(cave).is_none() {
                    self.ledger.disturb(cave);
                }
                self.game.caves(move |caves| caves.load_level(cave, level));
            }
            _ => {
                let at = self.point();
                let edit = self.ledger.edit(cave, at);
                self.game.caves(move |caves| caves.apply(cave, &edit).unwrap());
            }
        }
    }

    /// In a cave's frame.
    fn point(&mut self) -> Vec3 {
        Vec3::new(self.rng.unit(), -self.rng.unit(), self.rng.unit()) * 32.0
    }

    fn describe_anew(&mut self, which: usize) {
        let (cave, mut recipe) = (self.caves[which], self.recipe(which));
        self.ledger.disturb(cave);
        let mut described = self.game.get_mut::<Cave>(cave);
        match self.rng.below(5) {
            0 => described.seed = self.rng.bits(),
            1 => described.recipe = recipe.into(),
            2 => described.recipe = Recipe { attempts: 0, ..recipe }.into(),
            _ => {
                recipe = described.recipe.get(None).unwrap().clone();
                recipe.levels[0].palette = [Palette::Ice, Palette::Basalt][self.rng.below(2)];
                described.recipe = recipe.into();
            }
        }
    }

    fn shift_origin(&mut self) {
        let step = Vec3::X * if self.origin == Vec3::ZERO { 512.0 } else { -512.0 };
        self.origin += step;
        for entity in self.caves.into_iter().chain([self.viewer]).chain(self.bodies.entities()) {
            self.game.get_mut::<Transform>(entity).translation += step;
        }
        // Until then, `Caves` has the old place of each cave.
        self.step();
    }

    fn use_fixtures(&mut self, at: Vec3) {
        self.game.caves(move |caves| {
            let (cave, vein) = caves.nearest_vein(at, 16.0)?;
            Some(caves.mine(cave, vein, 0.4).unwrap())
        });
        self.game.caves(move |caves| {
            let (cave, prop) = caves.nearest_prop(at, 16.0)?;
            assert_eq!(caves.take(cave, prop), Ok(true));
            Some(())
        });
    }

    fn sculpt(&mut self, brush: Brush) {
        let (tool, author) = (self.rng.below(5), Author(self.rng.below(3) as u64));
        let (material, normal) = (["gold", "chert"][self.rng.below(2)], self.point() - 16.0);
        self.game.caves(move |caves| {
            let mut caves = caves.by(author);
            let m3 = match tool {
                0 => caves.fill_with(brush, material),
                1 => caves.paint(brush, material),
                2 => caves.smooth(brush),
                3 => caves.flatten(brush, normal),
                _ => caves.dig_materials(brush.with_power(1.0)).map(|dug| dug.total()),
            };
            assert!(m3.unwrap().is_finite());
        });
    }

    /// Cuts a block free, or what there is of one, with a slot on each of its sides.
    fn undercut(&mut self, center: Vec3) {
        let half = self.rng.between(0.8, 2.5);
        for side in [Vec3::X, Vec3::Y, Vec3::Z].into_iter().flat_map(|axis| [axis, -axis]) {
            let slot = Brush::cuboid(center + side * half, (1.0 - side.abs()) * half + 0.4);
            self.game.caves(move |caves| caves.dig(slot).unwrap());
        }
    }

    fn undo_and_redo(&mut self, cave: Entity) {
        let (undos, redos) = (1 + self.rng.below(8), self.rng.below(3));
        self.game.caves(move |caves| {
            for _ in 0..undos {
                if caves.get(cave).is_some_and(|loaded| loaded.next_undo().is_some()) {
                    caves.undo(cave).unwrap();
                }
            }
            for _ in 0..redos {
                if caves.get(cave).is_some_and(|loaded| loaded.next_redo().is_some()) {
                    caves.redo(cave).unwrap();
                }
            }
        });
    }

    fn unlock(&mut self, cave: Entity) {
        self.game.caves(move |caves| {
            let Some(has_mission) = caves.get(cave).map(|loaded| loaded.mission().is_some()) else { return };
            assert_eq!(caves.unlock(cave, "red").is_ok(), has_mission);
            assert_eq!(caves.get(cave).unwrap().is_unlocked(KeyId(0)), has_mission.then_some(true));
        });
    }

    /// A pour may find no room.
    fn splash(&mut self, top: Vec3) {
        let (liquid, m3) = (["water", "water", "lava"][self.rng.below(3)], self.rng.between(0.0, 60.0));
        let (tries, drains) = ([(); 24].map(|()| top + self.point()), self.rng.below(4) == 0);
        self.pours += self.game.caves(move |caves| {
            let Some(at) = tries.into_iter().find(|&at| caves.region_at(at).is_some()) else {
                return 0;
            };
            assert!(caves.liquid_at(at).is_none_or(|found| found.depth > 0.0 && found.current.is_finite()));
            if drains {
                caves.drain(at, m3).map_or(0, |_| 0)
            } else {
                caves.pour(at, liquid, m3).map_or(0, |()| 1)
            }
        });
    }

    /// Whether any liquid was flowing. Until it rests, a replica's lava may have hardened sooner or later.
    fn settle_liquids(&mut self) -> bool {
        let caves = self.caves;
        self.game.caves(move |all| {
            let flowing: Vec<_> =
                caves.into_iter().filter(|&cave| all.get(cave).is_some_and(|it| it.is_flowing())).collect();
            flowing.iter().for_each(|&cave| _ = all.apply(cave, &Edit::Settle).unwrap());
            !flowing.is_empty()
        })
    }

    fn tend_debris(&mut self, cave: Entity) {
        if let Some(&piece) = self.game.all::<Debris>().first() {
            self.game.world_mut().entity_mut(piece).insert(KeepDebris);
        }
        *self.game.get_mut(cave) = CaveDebris {
            most_pieces: self.rng.below(6),
            seconds: self.rng.between(0.2, 4.0),
            motion: [DebrisMotion::Tumble, DebrisMotion::Drop][self.rng.below(2)],
            ..default()
        };
    }

    fn ask_questions(&mut self, cave: Entity, from: Vec3, to: Vec3) {
        self.game.caves(move |caves| {
            if let Some(hit) = caves.raycast(from, to - from, 40.0) {
                assert!(hit.distance <= 40.0 && hit.normal.is_normalized());
                assert!(caves.material_of(hit).is_some(), "{hit:?} is of nothing");
            }
            assert!(!(caves.is_solid(from) && caves.distance_to_wall(from, 4.0) > Some(0.0)));
            if let Ok(path) = caves.find_path(from, to, &Agent::default(), Budget::default()) {
                assert!(path.points.iter().all(|point| point.is_finite()));
            }
            assert!(caves.find_spots(cave, &Placement::default(), 3, 0).unwrap().len() <= 3);
            assert!(
                caves.nearest_ore(from, 6.0).is_none_or(|ore| ore.distance <= 6.0 && ore.material == "gold")
            );
            assert!(caves.progress(from).is_none_or(|progress| (0.0..=1.0).contains(&progress.share)));
            assert!(caves.anchor("nowhere").is_none());
        });
    }

    fn round(&mut self) {
        let which = self.rng.below(2);
        let (cave, at) = (self.caves[which], self.top(which) + self.point());
        self.director.visit(&mut self.game, which, cave, at);
        self.lights.visit(&mut self.game, cave, at);
        self.far.visit(&mut self.game);
        // A third of the brushes are aimed at a body's feet.
        let target = self.bodies.position(&self.game, which).filter(|_| self.rng.below(3) == 0);
        let brush = Brush::sphere(target.unwrap_or(at), self.rng.between(0.1, 3.0));
        let brush = if self.rng.below(4) == 0 { brush.gradual(0.4) } else { brush };
        match self.rng.below(62) {
            0 => self.respawn(which),
            1 | 2 => self.describe_anew(which),
            3..=9 => self.request(which, cave),
            // Both caves at once, so that they meet at a file.
            10 | 11 => [0, 1, 0, 1, 0].into_iter().for_each(|which| self.request(which, self.caves[which])),
            12 => {
                self.game.get_mut::<Transform>(self.viewer).translation =
                    at + Vec3::X * 300.0 * self.rng.unit().round()
            }
            13 => {
                let start = [StartAt::entrance(), StartAt::point(self.point())][self.rng.below(2)].clone();
                self.game.world_mut().entity_mut(self.viewer).insert(start.in_cave(cave));
            }
            14 => self.replica.wander(at - self.top(which)),
            15 => self.bodies.kick(&mut self.game, which, (at - self.origin).with_y(0.0).normalize() * 20.0),
            16 => self.shift_origin(),
            17 => {
                let is_shown = self.rng.below(2) == 0;
                self.game.caves(move |caves| {
                    let world =
                        caves.get(cave).map(|loaded| CaveWorld::generate(loaded.generator().recipe(), 0));
                    caves.preview(cave, world.filter(|_| is_shown).map(Result::unwrap))
                });
            }
            18 | 19 => {
                let to = self.top(which) + self.point();
                self.ask_questions(cave, at, to);
            }
            20..=23 => self.use_fixtures(at),
            24..=28 => _ = self.game.caves(move |caves| caves.fill(brush).unwrap()),
            29..=36 => _ = self.game.caves(move |caves| caves.dig(brush).unwrap()),
            37..=40 => self.sculpt(brush),
            41..=43 => self.undercut(target.map_or(at, |feet| feet + Vec3::Y * 4.0)),
            44..=47 => self.undo_and_redo(cave),
            48 => self.tend_debris(cave),
            49..=52 => {
                let swing = Edit::Dig(Brush::sphere(self.point(), self.rng.between(1.5, 4.0)));
                self.replica.ask_for(swing, self.rng.below(4) > 0);
            }
            53 | 54 => self.unlock(cave),
            55..=58 => self.splash(self.top(which)),
            _ => (0..8).for_each(|_| {
                std::thread::sleep(Duration::from_millis(1));
                self.step();
            }),
        }
        (0..self.rng.below(3)).for_each(|_| self.step());
    }

    fn step(&mut self) {
        self.game.update();
        self.bodies.check(&self.game);
        self.swarm.check(&self.game, self.caves[0]);
        entities::check_debris(&mut self.game);
        self.falls += self.game.heard::<RockFell>().len();
        self.undos += self.game.heard::<CaveUndone>().len();
        self.replica.follow(&mut self.game, self.caves[0]);
    }

    /// Lets all that is under way finish, and then checks every promise.
    fn check(&mut self) {
        let (started, caves) = (Instant::now(), self.caves);
        while self.settle_liquids()
            || !self.ledger.has_every_save(&mut self.game)
            || self.game.caves(move |all| caves.iter().any(|&cave| all.is_generating(cave)))
            || !self.replica.has_caught_up()
            || !self.director.has_drawn_everything(&self.game)
        {
            assert!(started.elapsed() < Duration::from_secs(120), "something was never answered");
            std::thread::sleep(Duration::from_millis(1));
            self.step();
        }
        self.game.caves(move |all| caves.map(|cave| all.preview(cave, None)));
        self.lights.rehang(&mut self.game);
        (0..4).for_each(|_| self.step());
        while !Lights::are_current(&self.game, caves) && !self.settle_liquids() {
            assert!(started.elapsed() < Duration::from_secs(120), "the light never settled");
            std::thread::sleep(Duration::from_millis(1));
            self.step();
        }
        if !Lights::are_current(&self.game, caves)
            || self.settle_liquids()
            || self.game.caves(move |all| caves.iter().any(|&cave| all.is_generating(cave)))
            || !self.replica.has_caught_up()
        {
            return self.check();
        }
        self.ledger.check(&mut self.game);
        self.director.check(&mut self.game);
        self.lights.check(&mut self.game, caves);
        self.details_checked += caves.map(|cave| check_details(&mut self.game, cave)).iter().sum::<usize>();
        self.replica.check(&self.game, caves[0]);
        assert!(self.game.meshes_are_current());
        entities::check_fixtures(&mut self.game);
        self.far.check(&mut self.game);
        self.swarm.scatter(&mut self.game, caves[0]);
    }
}

fn soak(game: Game, seed: u64) {
    let number = |name| std::env::var(name).map_or(0, |number| number.parse::<u64>().unwrap());
    let (mut soak, started) = (Soak::new(game, seed + 4 * number("SOAK_SEED")), Instant::now());
    let is_drawn = soak.game.world().contains_resource::<Assets<RockMaterial>>();
    if is_drawn {
        soak.game.world_mut().entity_mut(soak.viewer).insert(CaveCamera::default());
    }
    let mut rounds = 0;
    while rounds < 400 || started.elapsed().as_secs() < number("SOAK_SECONDS") {
        (0..ROUNDS_PER_CHECK).for_each(|_| soak.round());
        soak.check();
        rounds += ROUNDS_PER_CHECK;
    }
    let Soak {
        mut game,
        caves,
        viewer,
        bodies,
        ledger,
        replica,
        director,
        lights,
        far,
        swarm,
        falls,
        undos,
        pours,
        details_checked,
        ..
    } = soak;
    let counts = [
        ledger.saves_checked,
        replica.edits_replayed,
        bodies.times_checked,
        falls,
        undos,
        pours,
        replica.predictions_settled,
        swarm.steps_checked,
    ];
    println!(
        "{rounds} rounds; saves, replays, body checks, falls, undos, pours, settled predictions and steps: {counts:?}"
    );
    assert!(counts.iter().all(|&count| count >= 5), "the run proved too little: {counts:?}");
    assert_eq!(details_checked > 0, is_drawn);
    director.finish(&mut game);
    lights.finish(&mut game);
    let [.., endless] = recipes();
    far.finish(&mut game, caves[0], endless);
    caves
        .into_iter()
        .chain([viewer])
        .chain(bodies.entities())
        .chain(swarm.entities())
        .for_each(|entity| _ = game.world_mut().despawn(entity));
    game.step(3);
    assert_eq!(game.count::<Transform>(), 0);
    // The few that crystals, details and dust share are kept, and none of those has a wall's materials.
    let mut meshes = game.world().resource::<Assets<Mesh>>().iter();
    assert!(meshes.all(|(_, mesh)| is_drawn && !mesh.contains_attribute(CaveChunk::ATTRIBUTE_MATERIALS)));
}

#[test]
fn random_use_keeps_every_promise() {
    soak(Game::new(), 0);
}

#[test]
fn random_use_keeps_every_promise_before_a_camera() {
    let mut app = drawing_app("assets");
    app.add_plugins(RapierPhysicsPlugin::<NoUserData>::default());
    soak(Game::of(app), 2);
}

#[test]
#[ignore = "for scripts/check-long"]
fn random_use_keeps_every_promise_with_physics_in_the_fixed_schedule() {
    let mut app = App::new();
    let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
    app.add_plugins((MinimalPlugins, TransformPlugin, assets))
        .init_asset::<Mesh>()
        .insert_resource(TimestepMode::Fixed { dt: 1.0 / 64.0, substeps: 1 })
        .add_plugins((
            RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule(),
            CavePlugin::default(),
        ));
    soak(Game::of(app), 1);
}

#[test]
fn random_use_keeps_every_promise_with_avian() {
    let mut game = crate::physics::avian::new_game();
    game.insert_resource(Time::<Fixed>::default());
    soak(game, 3);
}
