//! A machine that follows the server's cave.

use std::{
    collections::VecDeque,
    net::{SocketAddr, UdpSocket},
};

use bevy::prelude::*;
use bevy_caves::{Caves, FromSave, StartAt, caves_core::save::SequencedEdit};
use bevy_renet::{
    RenetClient, RenetClientPlugin,
    netcode::{ClientAuthentication, NetcodeClientPlugin, NetcodeClientTransport},
};

use crate::{CHANNEL, EDIT, PROTOCOL, SNAPSHOT, headless_app, now};

/// A client of the server at `server_addr`.
pub fn app(server_addr: SocketAddr) -> Result<App> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let client_id = socket.local_addr()?.port().into();
    let authentication =
        ClientAuthentication::Unsecure { protocol_id: PROTOCOL, client_id, server_addr, user_data: None };
    let mut app = headless_app();
    app.add_plugins((RenetClientPlugin, NetcodeClientPlugin))
        .insert_resource(RenetClient::new(default()))
        .insert_resource(NetcodeClientTransport::new(now(), authentication, socket)?)
        .add_systems(Update, receive);
    // The player waits for the server's cave, which is spawned from the first snapshot.
    app.world_mut().spawn((Name::new("player"), StartAt::entrance()));
    Ok(app)
}

fn receive(
    mut client: ResMut<RenetClient>,
    mut caves: Caves,
    mut commands: Commands,
    mut cave: Local<Option<Entity>>,
    mut waiting: Local<VecDeque<SequencedEdit>>,
) -> Result {
    while let Some(message) = client.receive_message(CHANNEL) {
        match message.split_first() {
            Some((&SNAPSHOT, bytes)) => {
                waiting.clear();
                match *cave {
                    Some(cave) => caves.load_bytes(cave, bytes.to_vec()),
                    None => *cave = Some(commands.spawn(FromSave::bytes(bytes)).id()),
                }
            }
            Some((&EDIT, bytes)) => waiting.push_back(SequencedEdit::from_bytes(bytes)?),
            _ => return Err("the server sent an unknown message".into()),
        }
    }
    // Edits wait while the snapshot loads. A gap or a desync is an error here; a game would ask for a
    // new snapshot.
    while let Some(result) = waiting.front().and_then(|edit| caves.replay((*cave)?, edit)) {
        waiting.pop_front();
        result?;
    }
    Ok(())
}
