//! `cargo run --release -p caves_multiplayer --bin server`

use bevy::{log::LogPlugin, prelude::*};
use caves_multiplayer::{ADDRESS, log_state, server};

fn main() -> Result {
    server::app(std::net::UdpSocket::bind(ADDRESS)?, 10_000)?
        .add_plugins(LogPlugin::default())
        .add_observer(log_state)
        .run();
    Ok(())
}
