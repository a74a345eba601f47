//! The pick, and the gold that it wins.

use bevy::prelude::*;
use bevy_caves::{Brush, CaveDug, CaveFind, Caves, RockFell};

use super::{
    Miner, News, Screen,
    player::{Player, Steering},
    vault::Spider,
};

/// In metres.
pub const REACH: f32 = 4.0;
const BITE: f32 = 1.0;
/// The hardest rock that it digs. The walls of the vault are proved against more.
const POWER: f32 = 3.0;
const SECONDS_PER_SWING: f32 = 0.35;
/// How far the miner can smell gold, in metres.
const NOSE: f32 = 12.0;

pub fn plugin(app: &mut App) {
    app.add_systems(Update, swing.after(Steering).run_if(in_state(Screen::Playing)))
        .add_observer(|dug: On<CaveDug>, mut miner: ResMut<Miner>| miner.gold += dug.removed.of("gold"))
        .add_observer(|fell: On<RockFell>, mut miner: ResMut<Miner>| miner.gold += fell.materials.of("gold"));
}

/// What the player is shown a mark on.
pub fn nearest_gold(caves: &Caves, eyes: &Transform) -> Option<CaveFind> {
    caves.nearest_ore(eyes.translation, NOSE)
}

fn swing(
    mut commands: Commands,
    mut caves: Caves,
    mut news: ResMut<News>,
    player: Single<(&Player, &Transform)>,
    spiders: Query<(Entity, &Transform), With<Spider>>,
    mouse: Res<ButtonInput<MouseButton>>,
    time: Res<Time>,
    mut ready_at: Local<f32>,
) -> Result {
    let is_held = mouse.pressed(MouseButton::Left) || mouse.just_pressed(MouseButton::Left);
    if !is_held || time.elapsed_secs() < *ready_at {
        return Ok(());
    }
    *ready_at = time.elapsed_secs() + SECONDS_PER_SWING;
    let eyes = player.0.eyes(player.1);
    let in_the_arc = |at: Vec3| at.distance(eyes.translation + eyes.forward() * 1.2) < 1.6;
    if let Some((spider, _)) = spiders.iter().find(|(_, place)| in_the_arc(place.translation)) {
        commands.entity(spider).despawn();
    } else if let Some(hit) = caves.raycast(eyes.translation, eyes.forward(), REACH) {
        if let Some(rock) = caves.material_of(hit).filter(|rock| rock.resists(Some(POWER))) {
            news.tell(format!("The {} is too hard for your pick.", rock.name));
        }
        caves.dig(Brush::sphere(hit.position, BITE).with_power(POWER))?;
    }
    Ok(())
}
