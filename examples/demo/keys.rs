//! A mission's keys and gates. Walk into a key to take it, and up to its gate to open that.

use bevy::{color::palettes::css, light::NotShadowCaster, prelude::*};
use bevy_caves::{
    CaveProp, CaveUnlocked, Caves, LoadedCave, PropTaken, PropUnsupported,
    caves_core::{Key, MissionPlan},
};

use crate::{hud::Hud, player::Player};

/// How near the player must come, in metres.
const KEY_REACH: f32 = 2.0;
const GATE_REACH: f32 = 5.0;

pub fn plugin(app: &mut App) {
    // Or an undo would be made good as soon as it was made.
    let is_rewinding = |keys: Res<ButtonInput<KeyCode>>| keys.any_pressed([KeyCode::KeyZ, KeyCode::KeyY]);
    app.add_systems(Update, ((take_keys, open_gates).run_if(not(is_rewinding)), spin_keys))
        .add_observer(dress)
        .add_observer(drop_lock)
        .add_observer(|taken: On<PropTaken>, mut hud: ResMut<Hud>| {
            hud.tell(format!("You have the {}", taken.name))
        })
        .add_observer(|unlocked: On<CaveUnlocked>, mut hud: ResMut<Hud>| {
            hud.tell(format!("The {} gate opens", unlocked.key))
        });
}

/// The player has a key if its prop is taken, so saves and undo need no help.
pub fn is_held(cave: &LoadedCave, plan: &MissionPlan, key: &Key) -> bool {
    let props = cave.sector(plan.rooms[key.room].sector).map_or(&[][..], |sector| sector.props());
    props.iter().any(|prop| prop.taken && prop.position.distance(key.position) < KEY_REACH)
}

#[derive(Component)]
struct LooseKey;

/// Keys and locks are props, named as in `"red key"`. Each gets a shape and a light of its colour.
fn dress(
    added: On<Add, CaveProp>,
    mut commands: Commands,
    props: Query<&CaveProp>,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let Some((key, kind @ ("key" | "lock"))) =
        props.get(added.entity).ok().and_then(|it| it.name.rsplit_once(' '))
    else {
        return;
    };
    let color = Color::from(match key {
        "red" => css::RED,
        "green" => css::LIME,
        "blue" => css::ROYAL_BLUE,
        _ => css::GOLD,
    });
    let glow = materials.add(StandardMaterial { emissive: color.to_linear() * 8.0, ..color.into() });
    let mut part = |mesh: Mesh, place: Transform| {
        (Mesh3d(meshes.add(mesh)), MeshMaterial3d(glow.clone()), NotShadowCaster, place)
    };
    let light = (
        PointLight { color, intensity: 60_000.0, range: 9.0, ..default() },
        Transform::from_xyz(0.0, 0.6, 0.0),
    );
    let mut prop = commands.entity(added.entity);
    prop.with_child(light);
    if kind == "lock" {
        prop.with_child(part(Torus::new(0.25, 0.4).into(), Transform::from_xyz(0.0, 0.05, 0.0)));
        return;
    }
    let upright =
        Transform::from_xyz(0.0, 0.25, 0.0).with_rotation(Quat::from_rotation_arc(Vec3::Y, Vec3::Z));
    prop.insert(LooseKey)
        .with_child(part(Torus::new(0.09, 0.17).into(), upright))
        .with_child(part(Cuboid::new(0.06, 0.5, 0.06).into(), Transform::from_xyz(0.0, -0.15, 0.0)))
        .with_child(part(Cuboid::new(0.16, 0.12, 0.05).into(), Transform::from_xyz(0.09, -0.32, 0.0)));
}

/// A lock comes loose when its gate goes.
fn drop_lock(loose: On<PropUnsupported>, mut commands: Commands) {
    loose.prop_entity.into_iter().for_each(|prop| commands.entity(prop).despawn());
}

fn spin_keys(mut keys: Query<&mut Transform, With<LooseKey>>, time: Res<Time>) {
    keys.iter_mut().for_each(|mut key| key.rotate_y(1.5 * time.delta_secs()));
}

fn take_keys(
    mut caves: Caves,
    player: Single<&Transform, With<Player>>,
    keys: Query<(&CaveProp, &ChildOf, &GlobalTransform), With<LooseKey>>,
) -> Result {
    for (prop, cave, _) in
        keys.iter().filter(|key| key.2.translation().distance(player.translation) < KEY_REACH)
    {
        caves.take(cave.parent(), prop.id)?;
    }
    Ok(())
}

fn open_gates(mut caves: Caves, mut hud: ResMut<Hud>, player: Single<&Transform, With<Player>>) -> Result {
    let Some((entity, cave)) = caves.at(player.translation) else { return Ok(()) };
    let Some(plan) = cave.mission() else { return Ok(()) };
    let near = plan.keys.iter().zip(&plan.locks).find(|(_, lock)| {
        cave.to_world(lock.position).distance(player.translation) < GATE_REACH
            && cave.is_unlocked(lock.key) == Some(false)
    });
    let Some((key, _)) = near else { return Ok(()) };
    if is_held(cave, plan, key) {
        let name = key.name.clone();
        caves.unlock(entity, &name)?;
    } else {
        hud.tell(format!("This gate needs the {} key", key.name));
    }
    Ok(())
}
