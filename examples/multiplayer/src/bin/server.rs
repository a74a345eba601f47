//! `cargo run --release -p caves_multiplayer --bin server`

use bevy::{log::LogPlugin, prelude::*};
use bevy_caves::Cave;
use caves_multiplayer::{ADDRESS, log_state, server};

fn main() -> Result {
    server::app(std::net::UdpSocket::bind(ADDRESS)?, Cave::new("multiplayer"), 1_000)?
        .add_plugins(LogPlugin::default())
        .add_observer(log_state)
        .run();
    Ok(())
}
