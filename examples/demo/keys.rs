//! A mission's keys and gates. Walk into a key to take it, and up to its gate to open that.

use bevy::{color::palettes::css, light::NotShadowCaster, prelude::*};
use bevy_caves::{CaveProp, CaveUnlocked, KeyCarrier, KeyNeeded, PropTaken, PropUnsupported};

use crate::hud::Hud;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, (rest_while_rewinding, spin_keys))
        .add_observer(|needed: On<KeyNeeded>, mut hud: ResMut<Hud>| {
            hud.tell(format!("This gate needs the {} key", needed.key))
        })
        .add_observer(dress)
        .add_observer(drop_lock)
        .add_observer(|taken: On<PropTaken>, mut hud: ResMut<Hud>| {
            hud.tell(format!("You have the {}", taken.name))
        })
        .add_observer(|unlocked: On<CaveUnlocked>, mut hud: ResMut<Hud>| {
            hud.tell(format!("The {} gate opens", unlocked.key))
        });
}

/// Or an undo would be made good as soon as it was made.
fn rest_while_rewinding(mut carrier: Single<&mut KeyCarrier>, keys: Res<ButtonInput<KeyCode>>) {
    let is_rewinding = keys.any_pressed([KeyCode::KeyZ, KeyCode::KeyY]);
    **carrier = if is_rewinding { KeyCarrier { key_reach: 0.0, gate_reach: 0.0 } } else { default() };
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
