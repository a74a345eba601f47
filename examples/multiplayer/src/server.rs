//! The machine whose cave is the true one.

use std::net::UdpSocket;

use bevy::prelude::*;
use bevy_caves::{Brush, Cave, CaveEdited, Caves, Seed, caves_core::save::Form};
use bevy_renet::{
    RenetServer, RenetServerPlugin,
    netcode::{NetcodeServerPlugin, NetcodeServerTransport, ServerAuthentication, ServerConfig},
    renet::ClientId,
};

use crate::{CHANNEL, EDIT, PROTOCOL, SNAPSHOT, headless_app, now};

/// The clients that have had their snapshot.
#[derive(Resource, Default)]
struct Joined(Vec<ClientId>);

/// A server that makes `edits` random edits, one a frame, as its players would.
pub fn app(socket: UdpSocket, edits: u64) -> Result<App> {
    let public_addresses = vec![socket.local_addr()?];
    // A game on a real network would use `ServerAuthentication::Secure`.
    let config = ServerConfig {
        current_time: now(),
        max_clients: 8,
        protocol_id: PROTOCOL,
        public_addresses,
        authentication: ServerAuthentication::Unsecure,
    };
    let mut app = headless_app();
    app.add_plugins((RenetServerPlugin, NetcodeServerPlugin))
        .insert_resource(RenetServer::new(default()))
        .insert_resource(NetcodeServerTransport::new(config, socket)?)
        .init_resource::<Joined>()
        .add_systems(Update, (welcome, move |caves: Caves| play(caves, edits)).chain())
        .add_observer(forward);
    app.world_mut().spawn(Cave::new("multiplayer"));
    Ok(app)
}

fn welcome(mut server: ResMut<RenetServer>, mut joined: ResMut<Joined>, caves: Caves) {
    let Some((_, cave)) = caves.iter().next() else { return };
    let connected = server.clients_id();
    for &client in connected.iter().filter(|client| !joined.0.contains(client)) {
        server.send_message(client, CHANNEL, [vec![SNAPSHOT], cave.to_bytes(Form::Compact)].concat());
    }
    joined.0 = connected;
}

fn forward(edited: On<CaveEdited>, mut server: ResMut<RenetServer>, joined: Res<Joined>) {
    for &client in &joined.0 {
        server.send_message(client, CHANNEL, [&[EDIT][..], &edited.message.to_bytes()].concat());
    }
}

fn play(mut caves: Caves, edits: u64) -> Result {
    let Some((_, cave)) = caves.iter().find(|(_, cave)| cave.edit_count() < edits) else { return Ok(()) };
    let mut rng = Seed(cave.edit_count()).rng();
    let brush = Brush::sphere(
        Vec3::new(rng.unit(), -rng.unit(), rng.unit()) * cave.grid().sector_size(),
        rng.between(0.8, 2.0),
    );
    match rng.below(4) {
        0 => caves.fill(brush)?,
        1 => caves.dig(brush.gradual(0.7))?,
        _ => caves.dig(brush)?,
    };
    Ok(())
}
