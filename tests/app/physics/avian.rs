//! The tests of physics in Avian, and those of what only it has.

#[path = "balls.rs"]
mod balls;
#[path = "bodies.rs"]
mod bodies;
#[path = "debris.rs"]
mod debris;
#[path = "walkers.rs"]
mod walkers;
#[path = "walking.rs"]
mod walking;

use avian3d::{
    collider_tree::{ColliderTreeProxyKey, ColliderTrees},
    prelude::*,
};
use bevy::{
    ecs::{schedule::ScheduleLabel, system::RunSystemOnce},
    prelude::*,
};
use bevy_caves::{
    avian::{CaveCharacter, CavePhysics, MoveCharacters},
    *,
};
use bodies::in_each_mode;

use super::{Character, HALF_HEIGHT, STEP};
use crate::harness::*;

type Groups = CollisionLayers;
/// On a collider that the engine has taken in.
type Simulated = ColliderTreeProxyKey;
const FIXED: RigidBody = RigidBody::Static;
const KINEMATIC: RigidBody = RigidBody::Kinematic;

fn game_in(schedule: impl ScheduleLabel + Clone) -> Game {
    let mut app = App::new();
    let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
    app.add_plugins((MinimalPlugins, TransformPlugin, assets))
        .init_asset::<Mesh>()
        .add_plugins((PhysicsPlugins::new(schedule.clone()), CavePlugin::default()))
        .insert_resource(Time::<Fixed>::from_duration(FRAME))
        .add_systems(
            schedule,
            (aim_characters.before(PhysicsSystems::First), move_characters.in_set(MoveCharacters)),
        );
    Game::of(app)
}

pub fn new_game() -> Game {
    game_in(FixedPostUpdate)
}

fn fixed_step_game() -> Game {
    new_game()
}

fn game_in_the_other_schedule() -> Game {
    game_in(PostUpdate)
}

#[derive(Component, Default)]
struct Footing {
    is_grounded: bool,
    cannot_slide: bool,
}

fn aim_characters(mut characters: Query<(&mut Character, &Footing, &mut LinearVelocity)>) {
    for (mut character, footing, mut velocity) in &mut characters {
        velocity.0 = character.next_move(footing.is_grounded) / STEP;
    }
}

fn move_characters(
    mut characters: Query<(Entity, &mut Footing, &LinearVelocity, &RigidBodyColliders)>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    mover: MoveAndSlide,
) {
    for (entity, mut footing, velocity, colliders) in &mut characters {
        let from = transforms.p0().compute_global_transform(entity).unwrap();
        let filter = SpatialQueryFilter::from_excluded_entities(colliders.iter());
        footing.is_grounded = false;
        let on_hit = |hit: MoveAndSlideHitData| {
            footing.is_grounded |= hit.normal.y > 0.7;
            if footing.cannot_slide {
                MoveAndSlideHitResponse::Abort
            } else {
                MoveAndSlideHitResponse::Accept
            }
        };
        let to = mover.move_and_slide(
            &capsule(),
            from.translation(),
            Quat::IDENTITY,
            velocity.0,
            FRAME,
            &default(),
            &filter,
            on_hit,
        );
        // No parent is turned in these tests.
        transforms.p1().get_mut(entity).unwrap().translation += to.position - from.translation();
    }
}

fn character(soles: Vec3) -> impl Bundle {
    (Character::standing_on(soles), capsule(), CaveCharacter, Footing::default())
}

fn character_with_no_collider(soles: Vec3) -> impl Bundle {
    (
        Character::standing_on(soles),
        CaveCharacter,
        Footing::default(),
        children![(capsule(), Transform::default())],
    )
}

fn forbid_sliding(game: &mut Game, character: Entity) {
    game.get_mut::<Footing>(character).cannot_slide = true;
}

pub fn ball(at: Vec3, velocity: Vec3) -> impl Bundle {
    (Transform::from_translation(at), RigidBody::Dynamic, sphere(0.25), LinearVelocity(velocity))
}

fn sphere(radius: f32) -> Collider {
    Collider::sphere(radius)
}

fn capsule() -> Collider {
    Collider::capsule(0.4, 1.0)
}

fn cuboid(half: Vec3) -> Collider {
    Collider::cuboid(2.0 * half.x, 2.0 * half.y, 2.0 * half.z)
}

fn gliding(velocity: Vec3) -> impl Bundle {
    (RigidBody::Kinematic, LinearVelocity(velocity))
}

fn bouncy() -> Restitution {
    Restitution::new(1.0)
}

fn groups(memberships: u32, filters: u32) -> Groups {
    Groups::from_bits(memberships, filters)
}

fn settings_with(layers: Groups) -> CavePhysics {
    CavePhysics { layers, ..default() }
}

pub fn kick(game: &mut Game, body: Entity, linear: Vec3, angular: Vec3) {
    game.world_mut().entity_mut(body).insert((LinearVelocity(linear), AngularVelocity(angular)));
}

fn velocity(game: &Game, body: Entity) -> Vec3 {
    game.get::<LinearVelocity>(body).0
}

fn is_asleep(game: &Game, body: Entity) -> bool {
    game.world().get::<Sleeping>(body).is_some()
}

fn mass(game: &mut Game, body: Entity) -> f32 {
    game.get::<ComputedMass>(body).value()
}

fn simulated_colliders(game: &mut Game) -> usize {
    game.world().resource::<ColliderTrees>().iter_trees().map(|tree| tree.proxies.len()).sum()
}

fn cast_ray(game: &mut Game, from: Vec3, direction: Vec3, reach: f32) -> Option<(Entity, f32)> {
    let cast = move |avian: SpatialQuery| {
        avian.cast_ray(from, Dir3::new(direction).unwrap(), reach, true, &default())
    };
    game.world_mut().run_system_once(cast).unwrap().map(|hit| (hit.entity, hit.distance))
}

fn does_ball_hit(game: &mut Game, radius: f32, from: Vec3, to: Vec3) -> bool {
    let (direction, length) = Dir3::new_and_length(to - from).unwrap();
    let config = ShapeCastConfig::from_max_distance(length);
    let cast = move |avian: SpatialQuery| {
        avian.cast_shape(&sphere(radius), from, Quat::IDENTITY, direction, &config, &default())
    };
    game.world_mut().run_system_once(cast).unwrap().is_some()
}

fn materials_touched(game: &mut Game, body: Entity) -> Vec<String> {
    let touch = move |caves: Caves, collisions: Collisions| -> Vec<String> {
        let touched =
            collisions.collisions_with(body).filter_map(|pair| caves.material_at_avian_contact(pair));
        touched.map(|material| material.name.clone()).collect()
    };
    game.world_mut().run_system_once(touch).unwrap()
}

#[test]
fn a_body_whose_position_is_set_in_rock_is_lifted_out() {
    in_each_mode(quarry, |game, _| {
        let body = game.spawn(ball(ROOM, Vec3::ZERO));
        game.step(5);
        game.get_mut::<Position>(body).0 = Vec3::new(27.0, FLOOR - 1.0, 27.0);
        game.update();
        assert!(
            game.position(body).distance(Vec3::new(27.0, FLOOR + 0.27, 27.0)) < 0.2,
            "{}",
            game.position(body)
        );
    });
}

#[test]
fn an_interpolated_body_rides_a_cave_that_moves_between_steps() {
    let mut game = new_game();
    game.insert_resource(Time::<Fixed>::from_hz(25.0));
    let (mut game, cave) = game.with_cave(quarry());
    let body = game.spawn((ball(ROOM, Vec3::ZERO), TransformInterpolation));
    game.step(3);
    for _ in 0..90 {
        game.get_mut::<Transform>(cave).translation.x += 1.0;
        game.update();
    }
    game.step(10);
    let off = game.position(body) - game.position(cave) - ROOM.with_y(FLOOR + 0.27);
    assert!(off.length() < 0.1, "{off}");
}
