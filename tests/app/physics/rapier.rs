//! The tests of physics in rapier, and those of what only it has.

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

use bevy::{ecs::system::RunSystemOnce, prelude::*};
use bevy_caves::*;
use bevy_rapier3d::prelude::*;
use bodies::in_each_mode;

use super::{Character, HALF_HEIGHT, STEP};
use crate::harness::*;

type Groups = CollisionGroups;
/// On a collider that the engine has taken in.
type Simulated = RapierColliderHandle;
const FIXED: RigidBody = RigidBody::Fixed;
const KINEMATIC: RigidBody = RigidBody::KinematicPositionBased;

pub fn new_game() -> Game {
    let mut game = Game::new();
    game.add_systems(Update, move_characters);
    game
}

/// Its physics steps in `FixedUpdate`, once a frame.
fn fixed_step_game() -> Game {
    let mut app = App::new();
    app.insert_resource(TimestepMode::Fixed { dt: STEP, substeps: 1 })
        .add_plugins((MinimalPlugins, TransformPlugin, CavePlugin::default()))
        .add_plugins(RapierPhysicsPlugin::<NoUserData>::default().in_fixed_schedule())
        .insert_resource(Time::<Fixed>::from_duration(FRAME))
        .add_systems(FixedUpdate, move_characters.before(PhysicsSet::SyncBackend));
    Game::of(app)
}

fn game_in_the_other_schedule() -> Game {
    fixed_step_game()
}

fn move_characters(
    mut characters: Query<(
        &mut Character,
        &mut KinematicCharacterController,
        Option<&KinematicCharacterControllerOutput>,
    )>,
) {
    for (mut character, mut controller, output) in &mut characters {
        controller.translation = Some(character.next_move(output.is_some_and(|output| output.grounded)));
    }
}

fn character(soles: Vec3) -> impl Bundle {
    (Character::standing_on(soles), capsule(), KinematicCharacterController::default())
}

fn character_with_no_collider(soles: Vec3) -> impl Bundle {
    let custom_shape = Some((capsule(), Vec3::ZERO, Quat::IDENTITY));
    (Character::standing_on(soles), KinematicCharacterController { custom_shape, ..default() })
}

fn forbid_sliding(game: &mut Game, character: Entity) {
    game.get_mut::<KinematicCharacterController>(character).slide = false;
}

pub fn ball(at: Vec3, velocity: Vec3) -> impl Bundle {
    (
        Transform::from_translation(at),
        RigidBody::Dynamic,
        sphere(0.25),
        Velocity::linear(velocity),
        Sleeping::default(),
    )
}

fn sphere(radius: f32) -> Collider {
    Collider::ball(radius)
}

fn capsule() -> Collider {
    Collider::capsule_y(0.5, 0.4)
}

fn cuboid(half: Vec3) -> Collider {
    Collider::cuboid(half.x, half.y, half.z)
}

fn gliding(velocity: Vec3) -> impl Bundle {
    (RigidBody::KinematicVelocityBased, Velocity::linear(velocity))
}

fn bouncy() -> Restitution {
    Restitution::coefficient(1.0)
}

fn groups(memberships: u32, filters: u32) -> Groups {
    Groups::new(Group::from_bits_retain(memberships), Group::from_bits_retain(filters))
}

fn settings_with(groups: Groups) -> CavePhysics {
    CavePhysics { groups, ..default() }
}

pub fn kick(game: &mut Game, body: Entity, linear: Vec3, angular: Vec3) {
    *game.get_mut(body) = Velocity { linear, angular };
}

fn velocity(game: &Game, body: Entity) -> Vec3 {
    game.get::<Velocity>(body).linear
}

fn is_asleep(game: &Game, body: Entity) -> bool {
    game.get::<Sleeping>(body).sleeping
}

fn ask<T: 'static>(
    game: &mut Game,
    question: impl Fn(RapierContext, Caves) -> T + Send + Sync + 'static,
) -> T {
    let system = move |rapier: ReadRapierContext, caves: Caves| question(rapier.single().unwrap(), caves);
    game.world_mut().run_system_once(system).unwrap()
}

fn mass(game: &mut Game, body: Entity) -> f32 {
    let handle = game.get::<RapierRigidBodyHandle>(body).0;
    ask(game, move |rapier, _| rapier.rigidbody_set.bodies[handle].mass())
}

fn simulated_colliders(game: &mut Game) -> usize {
    let mut contexts = game.world_mut().query::<&RapierContextColliders>();
    contexts.iter(game.world()).map(|context| context.colliders.len()).sum()
}

fn cast_ray(game: &mut Game, from: Vec3, direction: Vec3, reach: f32) -> Option<(Entity, f32)> {
    ask(game, move |rapier, _| rapier.cast_ray(from, direction, reach, true, default()))
}

fn does_ball_hit(game: &mut Game, radius: f32, from: Vec3, to: Vec3) -> bool {
    let options = ShapeCastOptions::with_max_time_of_impact(1.0);
    ask(game, move |rapier, _| {
        rapier.cast_shape(from, Quat::IDENTITY, to - from, &*sphere(radius).raw, options, default()).is_some()
    })
}

fn materials_touched(game: &mut Game, body: Entity) -> Vec<String> {
    ask(game, move |rapier, caves| {
        let touched = rapier.contact_pairs_with(body).filter_map(|pair| caves.material_at_contact(&pair));
        touched.map(|material| material.name.clone()).collect()
    })
}

#[test]
fn tiles_are_in_their_caves_physics_context() {
    in_each_mode(quarry, |game, cave| {
        let other = RapierContextEntityLink(game.spawn(RapierContextSimulation::default()));
        game.step(2);
        game.world_mut().entity_mut(cave).insert(other);
        game.step(2);
        // Each would pass the floor in its first step, on tiles that are built in that step.
        let thrown = || ball(Vec3::new(27.0, FLOOR + 0.3, 27.0), Vec3::NEG_Y * 60.0);
        let (own, stranger) = (game.spawn((thrown(), other)), game.spawn(thrown()));
        game.update();
        assert!(game.position(own).y > FLOOR, "{}", game.position(own));
        game.step(90);
        assert!((game.position(own).y - FLOOR - 0.27).abs() < 0.03, "{}", game.position(own));
        assert!(game.position(stranger).y < FLOOR - 5.0);

        // No stand-in or old tile is left in either.
        assert_eq!(simulated_colliders(game), game.count::<Collider>());
    });
}

#[test]
fn a_controller_that_cannot_step_up_follows_the_routes_too() {
    /// Its downward speed.
    #[derive(Component, Default)]
    struct Fall(f32);
    fn steer(
        mut walkers: Query<(
            &mut walking::Way,
            &mut Fall,
            &Transform,
            &mut KinematicCharacterController,
            Option<&KinematicCharacterControllerOutput>,
        )>,
    ) {
        for (mut way, mut fall, place, mut controller, output) in &mut walkers {
            fall.0 = 9.81 * STEP + if output.is_some_and(|output| output.grounded) { 0.0 } else { fall.0 };
            controller.translation = Some(way.next_move(place.translation) - Vec3::Y * fall.0 * STEP);
        }
    }
    let steered_game = || {
        let mut game = Game::new();
        game.add_systems(Update, steer);
        game
    };
    for (recipe, seeds) in [(preset("walk"), run_length(1, 100)), (Recipe::default(), run_length(0, 10))] {
        let (player, slope) = (recipe.player, recipe.player.max_slope.to_radians());
        walking::walk(&recipe, seeds, steered_game, || {
            let controller = KinematicCharacterController {
                max_slope_climb_angle: slope,
                min_slope_slide_angle: slope,
                ..default()
            };
            (
                Fall::default(),
                Collider::capsule_y(player.height / 2.0 - player.radius, player.radius),
                controller,
            )
        });
    }
}
