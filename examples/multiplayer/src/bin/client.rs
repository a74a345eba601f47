//! `cargo run --release -p caves_multiplayer --bin client`

use bevy::{log::LogPlugin, prelude::*};
use caves_multiplayer::{ADDRESS, client, log_state};

fn main() -> Result {
    client::app(ADDRESS.parse()?)?.add_plugins(LogPlugin::default()).add_observer(log_state).run();
    Ok(())
}
