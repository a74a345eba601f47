//! A headless server and clients that share one cave over `bevy_renet`, on localhost.
//!
//! The server alone decides. A client that joins gets a compact snapshot and then every edit, all on one
//! reliable, ordered channel. It predicts its own swings, and is paid for them once the server agrees.

pub mod client;
mod purses;
pub mod server;
mod wish;

use std::time::Duration;

use bevy::{app::ScheduleRunnerPlugin, prelude::*};
use bevy_caves::CavePlugin;
use bevy_renet::renet::DefaultChannel;
pub use purses::Purses;
pub use wish::Wish;

/// Where the two programs meet.
pub const ADDRESS: &str = "127.0.0.1:5757";
const PROTOCOL: u64 = 0xca7e5;
const CHANNEL: DefaultChannel = DefaultChannel::ReliableOrdered;

/// The first byte of each message from the server says what the rest is.
const SNAPSHOT: u8 = 0;
const EDIT: u8 = 1;
const REFUSED: u8 = 2;

fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((
        MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(16))),
        CavePlugin::default(),
        purses::plugin,
    ));
    app
}

fn now() -> Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Logs the cave's state at every hundredth edit, so that machines can be compared.
pub fn log_state(edited: On<bevy_caves::CaveEdited>, purses: Res<Purses>) {
    if (edited.message.sequence + 1).is_multiple_of(100) {
        info!("after {} edits the hash ends in {:04x}", edited.message.sequence + 1, edited.message.check);
        purses.iter().for_each(|(player, m3)| info!("  player {} has dug {m3:.1} m³", player.0));
    }
}
