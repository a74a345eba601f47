//! A headless server and clients that share one cave over `bevy_renet`, on localhost.
//!
//! The server alone edits. A client that joins gets a compact snapshot and then every edit, all on one
//! reliable, ordered channel.

pub mod client;
pub mod server;

use std::time::Duration;

use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use bevy_caves::CavePlugin;
use bevy_renet::renet::DefaultChannel;

/// Where the two programs meet.
pub const ADDRESS: &str = "127.0.0.1:5757";
const PROTOCOL: u64 = 0xca7e5;
const CHANNEL: DefaultChannel = DefaultChannel::ReliableOrdered;

/// The first byte of each message says what the rest is.
const SNAPSHOT: u8 = 0;
const EDIT: u8 = 1;

fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))),
        CavePlugin::default(),
    ));
    app
}

fn now() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Logs the cave's state at every hundredth edit, so that machines can be compared.
pub fn log_state(edited: On<bevy_caves::CaveEdited>) {
    if (edited.message.sequence + 1).is_multiple_of(100) {
        info!("after {} edits the hash ends in {:04x}", edited.message.sequence + 1, edited.message.check);
    }
}
