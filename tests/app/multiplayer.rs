//! The multiplayer example, over real sockets on localhost.

use std::{
    net::UdpSocket,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_caves::LoadedCave;
use caves_multiplayer::{client, server};

fn read<T>(app: &mut App, what: impl Fn(&LoadedCave) -> T) -> Option<T> {
    app.world_mut().query::<&LoadedCave>().single(app.world()).ok().map(what)
}

#[test]
fn two_clients_one_of_them_late_end_with_the_servers_cave() {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    let mut apps = vec![server::app(socket, 1000).unwrap(), client::app(address).unwrap()];
    let started = Instant::now();
    while !apps.iter_mut().all(|app| read(app, |cave| cave.edit_count()) == Some(1000)) {
        assert!(started.elapsed() < Duration::from_secs(120), "the clients never caught up");
        apps.iter_mut().for_each(App::update);
        if apps.len() == 2 && read(&mut apps[0], |cave| cave.edit_count()) >= Some(500) {
            apps.push(client::app(address).unwrap());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let hashes: Vec<_> =
        apps.iter_mut().map(|app| read(app, |cave| (cave.state_hash(), cave.sample_hash()))).collect();
    assert_eq!(hashes, [hashes[0]; 3]);
    let entrance = read(&mut apps[0], |cave| cave.entrance().unwrap());
    for client in &mut apps[1..] {
        let mut players = client.world_mut().query_filtered::<&Transform, With<Name>>();
        assert_eq!(players.single(client.world()).ok().map(|player| player.translation), entrance);
    }
}
