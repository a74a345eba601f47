//! The multiplayer example, over real sockets on localhost.

use std::{
    collections::HashMap,
    net::{SocketAddr, UdpSocket},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use bevy_caves::{Author, Cave, CaveStruck, CaveUndone, LoadedCave, Recipe, StartAt};
use caves_multiplayer::{
    Purses, Wish,
    client::{self, Player},
    server,
};

fn read<T>(app: &mut App, what: impl Fn(&LoadedCave) -> T) -> Option<T> {
    app.world_mut().query::<&LoadedCave>().single(app.world()).ok().map(what)
}

#[test]
fn two_clients_one_of_them_late_end_with_the_servers_cave() {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap();
    let mut apps = vec![
        server::app(socket, Cave::new("multiplayer"), 1000).unwrap(),
        client::app(address, Duration::ZERO).unwrap(),
    ];
    let started = Instant::now();
    while !apps.iter_mut().all(|app| read(app, |cave| cave.edit_count()) == Some(1000)) {
        assert!(started.elapsed() < Duration::from_secs(120), "the clients never caught up");
        apps.iter_mut().for_each(App::update);
        if apps.len() == 2 && read(&mut apps[0], |cave| cave.edit_count()) >= Some(500) {
            apps.push(client::app(address, Duration::ZERO).unwrap());
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let hashes: Vec<_> =
        apps.iter_mut().map(|app| read(app, |cave| (cave.state_hash(), cave.sample_hash()))).collect();
    assert_eq!(hashes, [hashes[0]; 3]);
    let entrance = read(&mut apps[0], |cave| cave.entrance().unwrap());
    for client in &mut apps[1..] {
        let mut players = client.world_mut().query_filtered::<&Transform, With<Player>>();
        assert_eq!(players.single(client.world()).ok().map(|player| player.translation), entrance);
    }
}

/// The middle of the only room of the [`cell`].
const CAMP: Vec3 = Vec3::new(6.0, -16.0, 16.0);

fn cell() -> Cave {
    let recipe = r#"(sector_chunks: (2, 2, 2), levels: [(
        caverns: (threshold: Fixed(3)), volume_percent: (0, 100), protected: [Walls(1), Floor(1), Top(1)],
        anchors: [(name: "entrance", position: (6, -16, 16), radius: 4, open: true)],
        rock_falls: true, geology: (deposits: [(material: "sandstone")]),
    )])"#;
    Cave::default().with_recipe(Recipe::from_ron(recipe).unwrap())
}

/// A server, and then its clients.
struct Session {
    apps: Vec<App>,
    address: SocketAddr,
}

/// How many strikes of each author a machine has heard, and how many undos.
#[derive(Resource, Default)]
struct Heard {
    strikes: HashMap<Author, usize>,
    undos: usize,
}

impl Session {
    fn new() -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        Self { address: socket.local_addr().unwrap(), apps: vec![server::app(socket, cell(), 0).unwrap()] }
    }

    fn join(&mut self) {
        let mut app = client::app(self.address, Duration::from_millis(150)).unwrap();
        app.init_resource::<Heard>()
            .add_observer(|struck: On<CaveStruck>, mut heard: ResMut<Heard>| {
                *heard.strikes.entry(struck.author).or_default() += 1
            })
            .add_observer(|_: On<CaveUndone>, mut heard: ResMut<Heard>| heard.undos += 1);
        self.apps.push(app);
    }

    fn step(&mut self) {
        self.apps.iter_mut().for_each(App::update);
        std::thread::sleep(Duration::from_millis(5));
    }

    /// Steps until every player is in a cave that has had `edits`, with no prediction pending.
    fn settle(&mut self, edits: u64) {
        let started = Instant::now();
        let is_settled = |app: &mut App| {
            read(app, |cave| (cave.edit_count(), cave.predictions().count())) == Some((edits, 0))
                && app.world_mut().query::<&StartAt>().iter(app.world()).next().is_none()
        };
        while !self.apps.iter_mut().all(is_settled) {
            assert!(started.elapsed() < Duration::from_secs(120), "they never settled at {edits} edits");
            self.step();
        }
    }

    fn player(&mut self, client: usize) -> Author {
        let world = self.apps[client].world_mut();
        world.query::<&Player>().single(world).unwrap().0
    }

    /// A swing at the rock that a client sees from the camp, which must give way on that machine at once.
    fn swing(&mut self, client: usize, heading: Vec3) {
        let app = &mut self.apps[client];
        let wall = read(app, |cave| cave.raycast(CAMP, heading, 64.0)).flatten().unwrap();
        let (pending, before) = read(app, |cave| (cave.predictions().last(), cave.sample_hash())).unwrap();
        let wish = Wish::Swing(wall.position);
        app.world_mut().write_message(wish);
        app.update();
        let (latest, after) = read(app, |cave| (cave.predictions().last(), cave.sample_hash())).unwrap();
        assert!(latest != pending && latest.unwrap().0 == wish.edit() && after != before);
    }
}

#[test]
fn two_predicting_clients_150_ms_behind_and_digging_the_same_wall_end_with_the_servers_cave() {
    const SWINGS: usize = 24;
    let mut session = Session::new();
    (0..2).for_each(|_| session.join());
    session.settle(0);
    for swing in 0..SWINGS {
        for client in [1, 2] {
            let aside = Quat::from_rotation_y(0.2 * ((swing + client) % 5) as f32 - 0.4);
            session.swing(client, aside * Vec3::X);
        }
        match swing {
            // The server refuses this one.
            5 => session.swing(1, Vec3::NEG_Y),
            12 => session.join(),
            _ => {}
        }
        session.step();
    }
    session.settle(2 * SWINGS as u64);

    // Only the first of these undos is of the player's own swing.
    session.swing(2, Vec3::Z);
    session.apps[2].world_mut().write_message(Wish::Undo);
    session.apps[3].world_mut().write_message(Wish::Undo);
    session.settle(2 * SWINGS as u64 + 2);

    let state = |app: &mut App| read(app, |cave| (cave.state_hash(), cave.sample_hash()));
    let states: Vec<_> = session.apps.iter_mut().map(state).collect();
    assert_eq!(states, [states[0]; 4]);
    let players = [1, 2].map(|client| session.player(client));
    let purses = |app: &App| players.map(|player| app.world().resource::<Purses>()[&player]);
    let paid = purses(&session.apps[0]);
    assert!(paid.iter().all(|&m3| m3 > 1.0), "{paid:?}");
    for (client, own_refusals) in [(1, 1), (2, 0)] {
        let (app, heard) = (&session.apps[client], session.apps[client].world().resource::<Heard>());
        assert_eq!(purses(app), paid);
        assert_eq!(players.map(|player| heard.strikes[&player]), [SWINGS + own_refusals, SWINGS + 1]);
        assert_eq!(heard.undos, 1);
    }
}
