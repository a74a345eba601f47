//! Shared fields, chases, and paths that are found off the frame.

use bevy::prelude::*;
use bevy_caves::{
    caves_core::{
        navigate::{Agent, NoPath},
        save::Form,
        swarm::Pursuit,
    },
    *,
};

use crate::harness::*;

const CRAWLER: Agent = Agent::Crawler { radius: 0.3 };
const BAT: Agent = Agent::Flyer { radius: 0.3 };
/// On the floor of the quarry's room, in the cave's frame.
const NEAR: Vec3 = Vec3::new(6.0, FLOOR + 0.9, 8.0);
const FAR: Vec3 = Vec3::new(26.0, FLOOR + 0.9, 24.0);

struct Scene {
    game: Game,
    cave: Entity,
    target: Entity,
    field: Entity,
    creature: Entity,
}

impl Scene {
    fn new(agent: Agent, place: Transform) -> Self {
        let (mut game, cave) = Game::started((quarry(), place));
        let target = game.spawn(Transform::from_translation(place.transform_point(FAR)));
        let field = game.spawn(SharedField::new(agent, target));
        let chase = Chase { speed: 12.0, ..Chase::new(field) };
        let creature = game.spawn((chase, Transform::from_translation(place.transform_point(NEAR))));
        Self { game, cave, target, field, creature }
    }

    /// Waits for the field to know of everything, and then for the creature to be doing this.
    #[track_caller]
    fn until(&mut self, pursuit: Pursuit) -> Vec3 {
        let (field, creature) = (self.field, self.creature);
        self.game.until(|game| game.get::<FieldWays>(field).is_current());
        self.game.until(|game| game.get::<Chasing>(creature).pursuit == pursuit);
        self.game.position(creature)
    }

    fn move_target(&mut self, to: Vec3) {
        self.game.get_mut::<Transform>(self.target).translation = to;
    }
}

#[test]
fn a_crawler_climbs_to_the_roof_of_a_cave_that_is_askew_and_rides_with_it() {
    let mut scene = Scene::new(CRAWLER, askew());
    let roof = askew().transform_point(FAR.with_y(2.0 * ROOM.y - FLOOR - 0.3));
    scene.move_target(roof);
    let (end, down) = (scene.until(Pursuit::Arrived), askew().rotation * Vec3::NEG_Y);
    assert!(end.distance(roof) < 1.1, "{end}");
    assert!(scene.game.get::<Chasing>(scene.creature).up.dot(down) > 0.99);
    assert!(scene.game.get::<Transform>(scene.creature).up().dot(down) > 0.99);
    let heading = scene
        .game
        .get::<FieldWays>(scene.field)
        .heading(roof + askew().rotation * Vec3::NEG_X * 12.0)
        .unwrap();
    assert!((heading.distance - 12.0).abs() < 2.0 && heading.direction.dot(askew().rotation * Vec3::X) > 0.9);

    for entity in [scene.cave, scene.target] {
        scene.game.get_mut::<Transform>(entity).translation.x += 500.0;
    }
    scene.game.step(1);
    assert!(scene.game.position(scene.creature).distance(end + Vec3::X * 500.0) < 0.01);
}

#[test]
fn a_child_faces_the_way_it_goes_and_can_be_put_somewhere_else() {
    let mut scene = Scene::new(Agent::default(), Transform::IDENTITY);
    let (parent, creature) = (scene.game.spawn(askew()), scene.creature);
    let local = |point| askew().compute_affine().inverse().transform_point3(point);
    scene
        .game
        .world_mut()
        .entity_mut(creature)
        .insert((ChildOf(parent), Transform::from_translation(local(NEAR))));
    scene.until(Pursuit::Moving);
    scene.game.step(20);
    let (velocity, place) =
        (scene.game.get::<Chasing>(creature).velocity, scene.game.get::<GlobalTransform>(creature));
    assert!(
        (velocity.length() - 12.0).abs() < 0.5 && place.forward().dot(velocity.normalize()) > 0.95,
        "{velocity}"
    );
    assert!(scene.until(Pursuit::Arrived).distance(local(FAR)) < 0.6);

    scene.game.get_mut::<Transform>(creature).translation = local(NEAR + Vec3::Y * 3.0);
    scene.game.step(2);
    assert_eq!(scene.game.get::<Chasing>(creature).pursuit, Pursuit::Airborne);
    assert!(scene.until(Pursuit::Arrived).distance(local(FAR)) < 0.6);
}

#[test]
fn a_creature_takes_the_tunnel_that_is_dug_until_a_load_takes_that_away() {
    let mut scene = Scene::new(BAT, Transform::IDENTITY);
    let cave = scene.cave;
    let save = scene.game.get::<LoadedCave>(cave).to_bytes(Form::Compact);
    scene.move_target(SEALED);
    assert!(scene.until(Pursuit::Blocked).x > 26.0);
    scene.game.caves(|caves| caves.dig(Brush::capsule(ROOM.with_x(28.0), SEALED.with_x(54.0), 1.5)).unwrap());
    assert!(scene.until(Pursuit::Arrived).distance(SEALED) < 1.1);

    scene.game.caves(move |caves| caves.load_bytes(cave, save.clone()));
    scene.game.await_event::<CaveReady>();
    scene.move_target(NEAR);
    assert!((49.0..54.0).contains(&scene.until(Pursuit::Blocked).x));
}

#[test]
fn a_target_that_is_nan_in_rock_or_despawned_stalls_nothing() {
    let mut scene = Scene::new(Agent::default(), Transform::IDENTITY);
    scene.move_target(Vec3::NAN);
    scene.game.step(30);
    assert_eq!(
        (scene.game.position(scene.creature), scene.game.get::<Chasing>(scene.creature).pursuit),
        (NEAR, Pursuit::Lost)
    );
    scene.move_target(FAR.with_y(FLOOR - 4.0));
    assert!(scene.until(Pursuit::Blocked).distance(FAR) < 2.0);
    scene.move_target(Vec3::NAN);
    scene.until(Pursuit::Lost);
    scene.move_target(NEAR);
    scene.until(Pursuit::Arrived);

    let other = scene.game.spawn(Transform::from_translation(FAR));
    scene.game.get_mut::<SharedField>(scene.field).targets.push(other);
    scene.game.world_mut().despawn(scene.target);
    assert!(scene.until(Pursuit::Arrived).distance(FAR) < 1.1);
    scene.game.world_mut().despawn(other);
    scene.until(Pursuit::Lost);
    for gone in [scene.cave, scene.field] {
        scene.game.world_mut().despawn(gone);
        scene.game.step(3);
        assert!(scene.game.position(scene.creature).distance(FAR) < 1.1);
    }
}

#[test]
fn a_plan_that_is_refused_says_why_and_can_be_mended() {
    let mut scene = Scene::new(Agent::Flyer { radius: f32::NAN }, Transform::IDENTITY);
    scene.until(Pursuit::Lost);
    assert!(scene.game.get::<FieldWays>(scene.field).error().unwrap().to_string().contains("agent.radius"));
    scene.game.get_mut::<SharedField>(scene.field).plan.agent = BAT;
    scene.until(Pursuit::Arrived);
    assert!(scene.game.get::<FieldWays>(scene.field).error().is_none());
}

#[test]
fn one_that_flees_needs_no_setting_on_the_field() {
    let mut scene = Scene::new(Agent::default(), Transform::IDENTITY);
    scene.until(Pursuit::Arrived);
    scene.game.get_mut::<Chase>(scene.creature).flees = true;
    scene.until(Pursuit::Moving);
    assert!(scene.until(Pursuit::Arrived).distance(FAR) > 15.0);
}

#[test]
fn creatures_of_two_fields_keep_apart() {
    let mut scene = Scene::new(BAT, Transform::IDENTITY);
    let field = scene.game.spawn(SharedField::new(BAT, scene.target));
    let other =
        scene.game.spawn((Chase { speed: 12.0, ..Chase::new(field) }, Transform::from_translation(NEAR)));
    scene.until(Pursuit::Arrived);
    scene.game.until(|game| game.position(other).distance(FAR) < 2.0);
    scene.game.step(60);
    assert!(scene.game.position(other).distance(scene.game.position(scene.creature)) > 0.35);
}

#[test]
fn a_path_is_found_off_the_frame_to_a_level_that_is_not_loaded() {
    let recipe = Recipe::from_ron("(sector_chunks: (2, 2, 2), levels: [(), (), (), ()])").unwrap();
    let whole = caves_core::CaveWorld::generate(&recipe, 5).unwrap();
    let [from, to] = [whole.entrance().unwrap(), whole.anchors().last().unwrap().position]
        .map(|at| askew().transform_point(at));
    let mut game = Game::bare();
    game.listen::<PathFound>().spawn((CaveViewer { radius: 4.0 }, Transform::from_translation(from)));
    let cave = game.spawn((Cave::new(5).with_recipe(recipe), askew()));
    let ask = FindPath::new(BAT, to);
    let asker = game.spawn((ask, Transform::from_translation(from)));
    let found = game.await_event::<PathFound>();
    assert!(found.entity == asker && found.path.unwrap().points.last().unwrap().distance(to) < 0.1);
    assert!(game.get::<LoadedCave>(cave).sectors().len() < 4 && game.count::<FindPath>() == 0);

    game.world_mut().entity_mut(asker).insert(ask);
    game.step(1);
    game.get_mut::<FindPath>(asker).to = Vec3::NAN;
    assert!(matches!(game.await_event::<PathFound>().path, Err(NoPath::NotFinite { name: "to", .. })));
    game.world_mut().entity_mut(asker).insert((ask, Transform::from_xyz(0.0, 900.0, 0.0)));
    assert_eq!(game.await_event::<PathFound>().path, Err(NoPath::NoStart));
}
