//! A body stays in the cave, whatever the game does.

use bevy::{app::FixedMain, ecs::schedule::ScheduleLabel, prelude::*};

use super::*;

/// A game whose cave is ready, once for each way to step physics.
pub fn in_each_mode<C: Bundle>(cave: impl Fn() -> C, test: impl Fn(&mut Game, Entity)) {
    for (mode, mut game) in [("usual", new_game()), ("other", game_in_the_other_schedule())] {
        println!("in the {mode} schedule");
        let cave = game.spawn(cave());
        game.await_event::<CaveReady>();
        test(&mut game, cave);
    }
}

/// A game whose cave is ready.
pub fn started(cave: impl Bundle) -> (Game, Entity) {
    new_game().with_cave(cave)
}

/// One of each kind of body, standing in a row across the room, with the height of its origin.
fn row_of_bodies(game: &mut Game) -> Vec<(Entity, f32)> {
    let soles = |n: f32| Vec3::new(6.0 + 4.0 * n, FLOOR, 16.0);
    let upright = (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED);
    let middle = Transform::from_xyz(0.0, HALF_HEIGHT, 0.0);
    let bodies = vec![
        (game.spawn((ball(soles(0.0) + Vec3::Y * 0.27, Vec3::ZERO), LockedAxes::ROTATION_LOCKED)), 0.25),
        (
            game.spawn((
                Transform::from_translation(soles(1.0) + Vec3::Y * 0.32),
                cuboid(Vec3::splat(0.3)),
                upright,
            )),
            0.3,
        ),
        (game.spawn((Transform::from_translation(soles(2.0)), upright, children![(capsule(), middle)])), 0.0),
        (game.spawn(character(soles(3.0))), HALF_HEIGHT),
        (game.spawn((character(soles(4.0)), KINEMATIC, children![Transform::default()])), HALF_HEIGHT),
        (game.spawn(character_with_no_collider(soles(5.0))), HALF_HEIGHT),
    ];
    game.step(30);
    bodies
}

fn in_cave(game: &Game, cave: Entity, body: Entity) -> Vec3 {
    game.get::<GlobalTransform>(body).reparented_to(game.get(cave)).translation
}

fn is_in_open_air(game: &mut Game, body: Entity) -> bool {
    let at = game.position(body);
    game.caves(move |caves| caves.region_at(at).is_some_and(|region| region.open))
}

#[test]
fn a_fill_at_its_feet_lifts_every_kind_of_body() {
    for strength in [None, Some(0.02), Some(0.2)] {
        in_each_mode(quarry, |game, _| {
            let bodies = row_of_bodies(game);
            let feet: Vec<Vec3> = bodies.iter().map(|body| game.position(body.0).with_y(FLOOR)).collect();
            for _ in 0..strength.map_or(1, |metres| (4.0 / metres) as usize) {
                for &center in &feet {
                    let shape = Brush::cuboid(center, Vec3::splat(1.5)).shape;
                    game.caves(move |caves| caves.fill(Brush { strength, ..shape.into() }).unwrap());
                }
                game.update();
            }
            game.step(40);
            for (n, (body, height)) in bodies.into_iter().enumerate() {
                let soles = game.position(body) - Vec3::Y * height;
                let rise = soles - feet[n];
                assert!(
                    (rise.y - 1.5).abs() < 0.1 && rise.xz().length() < 0.5,
                    "body {n}, {strength:?}: {rise}"
                );
            }
        });
    }
}

#[test]
fn a_fill_too_shallow_to_bury_a_body_lifts_it_whenever_in_the_frame_it_comes() {
    for schedule in [First.intern(), Update.intern()] {
        in_each_mode(quarry, |game, _| {
            let [left, right] = [10.0, 20.0].map(|x| Vec3::new(x, FLOOR, 16.0));
            let ball = game.spawn(ball(left + Vec3::Y * 0.27, Vec3::ZERO));
            let walker = game.spawn((CaveWalker::default(), Transform::from_translation(right + Vec3::Y)));
            game.step(30);
            let bodies = [(ball, left, 0.25), (walker, right, HALF_HEIGHT)];
            let fill_to_their_middles = move |mut caves: Caves| {
                for (_, soles, middle) in bodies {
                    let center = soles + Vec3::Y * (middle + 0.06 - 2.0);
                    caves.fill(Brush::cuboid(center, Vec3::splat(2.0))).unwrap();
                }
            };
            game.add_systems(schedule, fill_to_their_middles.run_if(run_once));
            game.step(3);
            for (body, _, middle) in bodies {
                let rise = game.position(body).y - FLOOR - middle;
                assert!((rise - middle - 0.06).abs() < 0.1, "{schedule:?}: {rise} m of {middle}");
            }
        });
    }
}

#[test]
fn a_body_with_no_room_above_a_fill_goes_to_its_side() {
    in_each_mode(quarry, |game, _| {
        let body = game.spawn(character(ROOM.with_y(FLOOR)));
        game.step(10);
        game.caves(|caves| caves.fill(Brush::cuboid(ROOM, Vec3::new(1.5, 5.0, 1.5))).unwrap());
        game.step(60);
        let moved = game.position(body) - ROOM.with_y(FLOOR + HALF_HEIGHT);
        assert!((1.9..3.0).contains(&moved.xz().length()) && moved.y.abs() < 0.1, "{moved}");
    });
}

#[test]
fn bodies_in_rock_are_brought_to_air_and_those_in_a_sealed_cave_have_a_floor() {
    in_each_mode(quarry, |game, cave| {
        let buried = [Vec3::new(16.0, -20.0, 16.0), Vec3::new(93.0, -30.0, 2.0)]
            .map(|at| game.spawn(ball(at, Vec3::ZERO)));
        let sealed = game.spawn(ball(SEALED, Vec3::ZERO));
        game.step(120);
        assert!(buried.iter().all(|&body| is_in_open_air(game, body)));
        assert!(game.position(sealed).distance(SEALED - Vec3::Y * 3.73) < 0.3, "{}", game.position(sealed));

        *game.get_mut(cave) = Cave::new(5);
        game.await_event::<CaveReady>();
        game.step(60);
        assert!(
            buried.iter().all(|&body| game.get::<LoadedCave>(cave).region_at(game.position(body)).is_some())
        );
    });
}

#[test]
fn bodies_that_rock_does_not_stop_or_that_are_outside_are_left_alone() {
    in_each_mode(quarry, |game, cave| {
        let in_rock = Vec3::new(16.0, -20.0, 16.0);
        let floating = |at: Vec3| (ball(at, Vec3::ZERO), GravityScale(0.0));
        let bodies = [
            game.spawn((floating(in_rock), Sensor)),
            game.spawn((floating(in_rock), groups(u32::MAX, 0))),
            game.spawn((Transform::from_translation(in_rock), KINEMATIC, sphere(0.3))),
            game.spawn(floating(Vec3::new(-2.0, -9.0, 16.0))),
            game.spawn(floating(Vec3::new(16.0, 3.0, 16.0))),
            game.spawn(floating(Vec3::new(16.0, -36.0, 16.0))),
        ];
        let before = bodies.map(|body| game.position(body));
        game.step(10);
        game.get_mut::<Transform>(cave).translation.z += 0.5;
        game.step(10);
        assert_eq!(bodies.map(|body| game.position(body)), before);
    });
}

#[test]
fn an_origin_shift_loses_nothing() {
    for frames_before in [3, 5, 7] {
        in_each_mode(quarry, |game, cave| {
            let mut bodies = row_of_bodies(game);
            let fast = game.spawn(ball(Vec3::new(16.0, FLOOR + 2.5, 8.0), Vec3::NEG_Y * 20.0));
            bodies.push((fast, 0.25));
            game.step(frames_before);
            for entity in bodies.iter().map(|body| body.0).chain([cave]) {
                game.get_mut::<Transform>(entity).translation += Vec3::new(512.0, 0.0, -512.0);
            }
            for frame in 0..30 {
                game.update();
                for (n, &(body, height)) in bodies.iter().enumerate() {
                    let above = in_cave(game, cave, body).y - height - FLOOR;
                    assert!(above > -0.1 && (above < 0.1 || frame < 10), "body {n}, frame {frame}: {above}");
                }
            }
        });
    }
}

#[test]
fn bodies_ride_a_cave_that_moves_turns_or_jumps() {
    let moves = [
        Transform::from_xyz(0.0, 0.3, 0.0),
        Transform::from_xyz(0.4, -0.2, 0.1),
        Transform::from_rotation(Quat::from_rotation_y(0.03)),
        Transform::from_xyz(70.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(2.0)),
    ];
    // The cave moves by itself, or its parent does; and that may be the bodies' parent too.
    for (moves_parent, holds_bodies) in [(false, false), (true, false), (true, true)] {
        in_each_mode(quarry, |game, cave| {
            let bodies = row_of_bodies(game);
            let mover = if moves_parent { game.spawn(Transform::default()) } else { cave };
            let riders = bodies.iter().map(|body| body.0).filter(|_| holds_bodies);
            for child in riders.chain(moves_parent.then_some(cave)) {
                game.world_mut().entity_mut(child).insert(ChildOf(mover));
            }
            game.step(2);
            let before: Vec<Vec3> = bodies.iter().map(|body| in_cave(game, cave, body.0)).collect();
            // Rapier itself misplaces a body whose parent is turned.
            for step in moves.into_iter().filter(|step| !holds_bodies || step.rotation == Quat::IDENTITY) {
                for _ in 0..20 {
                    let mut transform = game.get_mut::<Transform>(mover);
                    *transform = step * *transform;
                    game.update();
                }
                game.step(2);
                for (n, &(body, _)) in bodies.iter().enumerate() {
                    let drift = in_cave(game, cave, body) - before[n];
                    assert!(
                        drift.length() < 0.15,
                        "body {n}, {moves_parent} {holds_bodies} {step:?}: {drift}"
                    );
                }
            }
        });
    }
}

#[test]
fn a_ball_tumbles_inside_a_cave_that_is_turned_over() {
    in_each_mode(quarry, |game, cave| {
        let body = game.spawn(ball(ROOM, Vec3::ZERO));
        for _ in 0..120 {
            game.get_mut::<Transform>(cave).rotate_z(std::f32::consts::PI / 120.0);
            game.update();
        }
        game.step(180);
        let ceiling = 2.0 * ROOM.y - FLOOR;
        assert!((in_cave(game, cave, body).y - ceiling + 0.27).abs() < 0.1, "{}", in_cave(game, cave, body));
    });
}

#[test]
fn a_cave_on_a_kinematic_body_carries_a_ball_by_its_contacts() {
    in_each_mode(
        || (quarry(), gliding(Vec3::ZERO)),
        |game, cave| {
            let body = game.spawn(ball(ROOM, Vec3::ZERO));
            game.step(90);
            kick(game, cave, Vec3::Y * 6.0, Vec3::ZERO);
            game.step(90);
            assert!(game.position(cave).y > 8.0);
            assert!(
                (in_cave(game, cave, body).y - FLOOR - 0.27).abs() < 0.1,
                "{}",
                in_cave(game, cave, body)
            );
        },
    );
}

#[test]
fn start_at_moves_a_still_kinematic_body_that_has_a_child_and_builds_few_tiles() {
    in_each_mode(quarry, |game, _| {
        let body = game.spawn((
            Transform::from_xyz(500.0, 0.0, 0.0),
            KINEMATIC,
            sphere(0.4),
            children![Transform::default()],
        ));
        game.step(10);
        let before = game.count::<CaveCollider>();
        game.world_mut().entity_mut(body).insert(StartAt::entrance());
        game.step(5);
        assert!(game.position(body).distance(ROOM) < 2.0, "{}", game.position(body));

        let corner = Vec3::new(27.0, FLOOR + 1.0, 27.0);
        game.get_mut::<Transform>(body).translation = corner;
        game.step(5);
        assert_eq!(game.position(body), corner);
        assert!((before + 1..=before + 8).contains(&game.count::<CaveCollider>()));
    });
}

#[test]
fn a_dash_stops_at_the_wall() {
    in_each_mode(quarry, |game, _| {
        let body = game.spawn(character(Vec3::new(24.0, FLOOR, 17.0)));
        // A second room beyond the wall, where a character that passed through would not be in rock.
        game.caves(|caves| caves.dig(Brush::cuboid(Vec3::new(37.0, -9.0, 17.0), Vec3::splat(3.1))).unwrap());
        game.step(10);
        game.get_mut::<Character>(body).dash = Vec3::X * 13.0;
        game.step(3);
        assert!((game.position(body).x - 28.55).abs() < 0.1, "{}", game.position(body));

        // Further than tiles are built all round a body.
        game.get_mut::<Transform>(body).translation = SEALED - Vec3::X * 18.0;
        game.get_mut::<Character>(body).dash = Vec3::X * 300.0;
        forbid_sliding(game, body);
        game.step(2);
        assert!((game.position(body).x - SEALED.x - 19.4).abs() < 0.3, "{}", game.position(body));
    });
}

#[test]
fn a_falling_character_that_is_teleported_lands_on_the_floor() {
    in_each_mode(quarry, |game, _| {
        let body = game.spawn(character(Vec3::X * 500.0));
        game.step(5);
        game.get_mut::<Character>(body).velocity.y = -50.0;
        game.get_mut::<Transform>(body).translation = Vec3::new(27.0, FLOOR + 1.0, 27.0);
        for _ in 0..5 {
            game.update();
            assert!(game.position(body).y > FLOOR + HALF_HEIGHT, "{}", game.position(body));
        }
    });
}

#[test]
fn a_character_keeps_its_floor_while_the_rock_beside_it_is_dug() {
    in_each_mode(quarry, |game, _| {
        let soles = Vec3::new(16.5, FLOOR, 17.0);
        let body = game.spawn(character(soles));
        game.step(10);
        for n in 0..20 {
            let brush = Brush::sphere(soles + Vec3::X * 2.5, 0.6 + 0.03 * n as f32);
            game.caves(move |caves| caves.dig(brush).unwrap());
            for _ in 0..2 {
                game.update();
                assert!(game.position(body).y > FLOOR + HALF_HEIGHT, "dig {n}: {}", game.position(body));
                let floor = cast_ray(game, soles + Vec3::new(0.7, 1.0, 0.1), Vec3::NEG_Y, 1.1);
                assert!(
                    floor.is_some_and(|(hit, _)| game.world().get::<CaveCollider>(hit).is_some()),
                    "dig {n}: {floor:?}"
                );
            }
        }
    });
}

#[test]
fn an_edit_made_in_a_fixed_step_is_felt_in_that_step() {
    let mut game = fixed_step_game();
    game.spawn(quarry());
    game.await_event::<CaveReady>();
    let body = game.spawn(character(ROOM.with_y(FLOOR)));
    game.step(10);
    game.caves(|caves| caves.fill(Brush::cuboid(ROOM + Vec3::X * 3.0, Vec3::new(1.0, 5.0, 5.0))).unwrap());
    game.get_mut::<Character>(body).dash = Vec3::X * 6.0;
    game.world_mut().run_schedule(FixedMain);
    assert!((game.position(body).x - ROOM.x - 1.58).abs() < 0.1, "{}", game.position(body));
}

#[test]
fn the_sides_of_open_terrain_stop_what_is_on_it_and_nothing_else() {
    let hillside = || Cave::new(1).with_recipe(preset("hillside"));
    in_each_mode(hillside, |game, cave| {
        let ground = |game: &mut Game, x: f32, z: f32| {
            game.caves(move |caves| caves.raycast(Vec3::new(x, -1.0, z), Vec3::NEG_Y, 50.0).unwrap().position)
        };
        let (west, south) = (ground(game, 3.0, 40.0), ground(game, 50.0, 92.0));
        let thrown = [
            (west, Vec3::new(-30.0, 0.0, 0.0)),
            (west, Vec3::new(-1.0, 24.0, 3.0)),
            (south, Vec3::new(9.0, 2.0, 60.0)),
        ];
        let mut bodies = thrown.map(|(at, velocity)| game.spawn(ball(at + Vec3::Y, velocity))).to_vec();
        bodies.push(game.spawn(character(south + Vec3::Y)));
        game.get_mut::<Character>(bodies[3]).velocity = Vec3::Z * 5.0;
        let bird = game.spawn((ball(Vec3::new(90.0, 5.0, 50.0), Vec3::X * 10.0), GravityScale(0.0)));
        game.step(420);
        for body in bodies {
            assert!(is_in_open_air(game, body), "{}", game.position(body));
        }
        assert!(game.position(bird).x > 150.0);

        game.get_mut::<CavePhysics>(cave).fence = false;
        let free = game.spawn(ball(west + Vec3::Y * 4.0, Vec3::NEG_X * 30.0));
        game.step(30);
        assert!(game.position(free).x < -5.0);
    });
}

#[test]
fn the_outside_of_the_rock_is_solid() {
    in_each_mode(quarry, |game, _| {
        let pod = game.spawn((Transform::from_xyz(40.0, 10.0, 20.0), RigidBody::Dynamic, cuboid(Vec3::ONE)));
        let walker = game.spawn(character(Vec3::new(60.0, 2.0, 9.0)));
        let middle = Vec3::new(45.0, -25.0, 16.0);
        let shots =
            [(Vec3::NEG_X, 45.0), (Vec3::X, 50.5), (Vec3::NEG_Y, 7.0), (Vec3::NEG_Z, 16.0), (Vec3::Z, 15.5)]
                .map(|(side, depth)| {
                    (
                        side,
                        depth,
                        game.spawn((ball(middle + side * (depth + 3.0), side * -20.0), GravityScale(0.0))),
                    )
                });
        game.step(150);
        for (body, height) in [(pod, 1.0), (walker, HALF_HEIGHT)] {
            assert!((game.position(body).y + 0.5 - height).abs() < 0.06, "{}", game.position(body));
        }
        for (side, depth, shot) in shots {
            let gap = (game.position(shot) - middle).dot(side) - depth;
            assert!((0.2..2.0).contains(&gap), "{side}: {gap}");
        }
    });
}

#[test]
fn tiles_lapse_after_the_last_body_and_wake_for_a_dig_a_move_or_a_new_body() {
    in_each_mode(quarry, |game, cave| {
        let (at_entrance, corner) = (game.count::<CaveCollider>(), Vec3::new(27.0, FLOOR + 0.3, 27.0));
        let body = game.spawn(ball(corner, Vec3::ZERO));
        game.step(2);
        assert!(game.count::<CaveCollider>() > at_entrance);
        game.world_mut().despawn(body);
        game.step(70);
        assert_eq!(game.count::<CaveCollider>(), at_entrance);

        game.caves(|caves| caves.dig(Brush::sphere(ROOM.with_y(FLOOR), 1.0)).unwrap());
        game.step(70);
        game.get_mut::<Transform>(cave).translation.y -= 1.0;
        game.step(2);
        let (_, drop) = cast_ray(game, ROOM + 0.01, Vec3::NEG_Y, 9.0).unwrap();
        assert!((drop - (ROOM.y - FLOOR + 2.0)).abs() < 0.05, "{drop}");

        game.step(70);
        let body = game.spawn(ball(corner - Vec3::Y, Vec3::NEG_Y * 60.0));
        game.update();
        assert!(game.position(body).y > FLOOR - 1.0);
    });
}

#[test]
fn a_body_in_a_pit_that_is_undone_comes_to_rest_on_the_floor_and_falls_at_a_redo() {
    in_each_mode(rich_quarry, |game, cave| {
        let pit = Vec3::new(22.0, FLOOR, 22.0);
        let body = game.spawn(ball(pit + Vec3::Y * 0.3, Vec3::ZERO));
        let mut rests_at = |depth: f32, action: fn(&mut Caves, Entity, Vec3)| {
            game.caves(move |caves| action(caves, cave, pit));
            game.step(70);
            assert!((game.position(body).y - (FLOOR - depth + 0.27)).abs() < 0.05, "{}", game.position(body));
        };
        rests_at(3.0, |caves, _, pit| _ = caves.dig(Brush::cuboid(pit, Vec3::splat(3.0))).unwrap());
        rests_at(0.0, |caves, cave, _| caves.undo(cave).unwrap());
        rests_at(3.0, |caves, cave, _| caves.redo(cave).unwrap());
    });
}

#[test]
fn a_cave_that_is_despawned_while_its_colliders_are_being_spawned_leaves_none() {
    let mut game = new_game();
    let cave = game.spawn(quarry());
    game.add_observer(move |_: On<Insert, CaveCollider>, mut commands: Commands| {
        commands.entity(cave).try_despawn()
    });
    game.until(|game| game.world().get_entity(cave).is_err());
    game.step(3);
    assert_eq!(simulated_colliders(&mut game), 0);
    assert_eq!(game.count::<Transform>(), 0);
}

#[test]
fn a_cave_that_turns_very_slowly_keeps_its_colliders_on_its_rock() {
    in_each_mode(quarry, |game, cave| {
        for _ in 0..100 {
            game.get_mut::<Transform>(cave).rotate_z(0.0005);
            game.update();
        }
        game.step(2);
        let from = *game.get::<Transform>(cave) * ROOM;
        let ours = game.caves(move |caves| caves.raycast(from, Vec3::NEG_Y, 9.0)).unwrap().distance;
        let (_, theirs) = cast_ray(game, from, Vec3::NEG_Y, 9.0).unwrap();
        assert!((ours - theirs).abs() < 0.005, "{ours} against {theirs}");
    });
}
