//! A machine that follows the server's cave, and shows its own player's swings ahead of that.

use std::{
    collections::VecDeque,
    net::{SocketAddr, UdpSocket},
    time::Duration,
};

use bevy::prelude::*;
use bevy_caves::{Author, Caves, FromSave, StartAt, caves_core::save::SequencedEdit};
use bevy_renet::{
    RenetClient, RenetClientPlugin,
    netcode::{ClientAuthentication, NetcodeClientPlugin, NetcodeClientTransport},
};

use crate::{CHANNEL, EDIT, PROTOCOL, REFUSED, SNAPSHOT, Wish, headless_app, now};

/// The player at this machine.
#[derive(Component)]
pub struct Player(pub Author);

/// What the server has sent, and has not been acted on.
#[derive(Resource)]
struct Inbox {
    letters: VecDeque<Letter>,
    lag: Duration,
}

struct Letter {
    due: Duration,
    bytes: Vec<u8>,
}

/// A client of the server at `server_addr`. It holds back what it hears by `lag`, as a real network would.
pub fn app(server_addr: SocketAddr, lag: Duration) -> Result<App> {
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let client_id = socket.local_addr()?.port().into();
    let authentication =
        ClientAuthentication::Unsecure { protocol_id: PROTOCOL, client_id, server_addr, user_data: None };
    let mut app = headless_app();
    app.add_plugins((RenetClientPlugin, NetcodeClientPlugin))
        .insert_resource(RenetClient::new(default()))
        .insert_resource(NetcodeClientTransport::new(now(), authentication, socket)?)
        .insert_resource(Inbox { letters: default(), lag })
        .add_message::<Wish>()
        .add_systems(Update, (receive, follow, ask).chain());
    // The player waits for the server's cave, which is spawned from the first snapshot.
    app.world_mut().spawn((Player(Author(client_id)), StartAt::entrance()));
    Ok(app)
}

fn receive(mut client: ResMut<RenetClient>, mut inbox: ResMut<Inbox>, time: Res<Time<Real>>) {
    while let Some(bytes) = client.receive_message(CHANNEL) {
        let due = time.elapsed() + inbox.lag;
        inbox.letters.push_back(Letter { due, bytes: bytes.into() });
    }
}

fn follow(
    mut inbox: ResMut<Inbox>,
    mut caves: Caves,
    mut commands: Commands,
    mut cave: Local<Option<Entity>>,
    time: Res<Time<Real>>,
) -> Result {
    while let Some(letter) = inbox.letters.front().filter(|letter| letter.due <= time.elapsed()) {
        match (letter.bytes.split_first(), *cave) {
            (Some((&SNAPSHOT, bytes)), None) => *cave = Some(commands.spawn(FromSave::bytes(bytes)).id()),
            (Some((&SNAPSHOT, bytes)), Some(cave)) => caves.load_bytes(cave, bytes.to_vec()),
            (Some((&EDIT, bytes)), Some(cave)) => {
                // Edits wait while the snapshot loads.
                let Some(result) = caves.replay(cave, &SequencedEdit::from_bytes(bytes)?) else { break };
                // A gap or a desync is an error here; a game would ask for a new snapshot.
                result?;
            }
            (Some((&REFUSED, bytes)), Some(cave)) => {
                caves.retract(
                    cave,
                    &Wish::from_bytes(bytes).ok_or("the server refused an unknown wish")?.edit(),
                );
            }
            _ => return Err("the server sent an unknown message".into()),
        }
        inbox.letters.pop_front();
    }
    Ok(())
}

fn ask(
    mut wishes: MessageReader<Wish>,
    mut client: ResMut<RenetClient>,
    mut caves: Caves,
    player: Single<&Player>,
) {
    let Some((cave, _)) = caves.iter().next() else { return };
    for &wish in wishes.read() {
        // An undo cannot be predicted, so it shows when the server has made it.
        if wish != Wish::Undo
            && let Err(error) = caves.by(player.0).predict(cave, &wish.edit())
        {
            warn!("the swing was not sent: {error}");
            continue;
        }
        client.send_message(CHANNEL, wish.to_bytes());
    }
}
