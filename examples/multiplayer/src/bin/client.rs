//! `cargo run --release -p caves_multiplayer --bin client`

use std::time::Duration;

use bevy::{log::LogPlugin, prelude::*, time::common_conditions::on_timer};
use bevy_caves::Caves;
use caves_multiplayer::{
    ADDRESS, Wish,
    client::{self, Player},
    log_state,
};

fn main() -> Result {
    client::app(ADDRESS.parse()?, Duration::from_millis(150))?
        .add_plugins(LogPlugin::default())
        .add_systems(Update, swing.run_if(on_timer(Duration::from_millis(100))))
        .add_observer(log_state)
        .run();
    Ok(())
}

/// Stands in for a person: it turns slowly, and swings at the wall ahead.
fn swing(caves: Caves, mut player: Single<&mut Transform, With<Player>>, mut wishes: MessageWriter<Wish>) {
    let Some(hit) = caves.raycast(player.translation, player.forward(), 64.0) else { return };
    wishes.write_batch(caves.get(hit.cave).map(|cave| Wish::Swing(cave.to_cave(hit.position))));
    player.rotate_y(0.02);
}
