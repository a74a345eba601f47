//! The machine whose cave is the true one.

use std::net::UdpSocket;

use bevy::prelude::*;
use bevy_caves::{
    Author, Brush, Cave, CaveDebris, CaveEdited, Caves, LoadedCave, Seed, caves_core::save::Form,
};
use bevy_renet::{
    RenetServer, RenetServerPlugin,
    netcode::{NetcodeServerPlugin, NetcodeServerTransport, ServerAuthentication, ServerConfig},
    renet::ClientId,
};

use crate::{CHANNEL, EDIT, PROTOCOL, REFUSED, SNAPSHOT, Wish, headless_app, now};

/// Nobody may dig this near to the entrance, in metres, nor over or under that. Clients are not told.
const CAMP_RADIUS: f32 = 2.0;

/// The clients that have had their snapshot.
#[derive(Resource, Default)]
struct Joined(Vec<ClientId>);

/// A server of `cave`. It makes random edits of its own, one a frame, until that has had `edits`.
pub fn app(socket: UdpSocket, cave: Cave, edits: u64) -> Result<App> {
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
        .add_systems(Update, (welcome, answer, move |caves: Caves| play(caves, edits)).chain())
        .add_observer(forward);
    app.world_mut().spawn((cave, CaveDebris::OFF));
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

/// Grants or refuses each wish. The edit that grants one reaches every client through [`forward`].
fn answer(mut server: ResMut<RenetServer>, joined: Res<Joined>, mut caves: Caves) {
    let Some((cave, _)) = caves.iter().next() else { return };
    for &client in &joined.0 {
        while let Some(bytes) = server.receive_message(client, CHANNEL) {
            let player = Author(client);
            let Some(wish) = Wish::from_bytes(&bytes) else {
                server.disconnect(client);
                break;
            };
            let is_allowed = caves.get(cave).is_some_and(|loaded| allows(loaded, player, wish));
            if !is_allowed || caves.by(player).apply(cave, &wish.edit()).is_err() {
                server.send_message(client, CHANNEL, [&[REFUSED][..], &bytes].concat());
            }
        }
    }
}

/// A game would also check the player's reach, and how fast they swing.
fn allows(cave: &LoadedCave, player: Author, wish: Wish) -> bool {
    match wish {
        Wish::Swing(at) => {
            cave.anchors().take(1).all(|camp| camp.position.xz().distance(at.xz()) > CAMP_RADIUS)
        }
        Wish::Undo => cave.next_undo().is_some_and(|(_, author)| author == player),
    }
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
