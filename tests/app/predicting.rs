//! A prediction shows at once, has its effects once, and pays nothing.

use bevy::prelude::*;
use bevy_caves::{caves_core::CaveWorld, *};

use crate::harness::*;

const ME: Author = Author(1);
const OTHER: Author = Author(2);

struct Client {
    game: Game,
    cave: Entity,
    server: CaveWorld,
}

impl Client {
    fn new() -> Self {
        let (game, cave) = Game::started(rich_quarry());
        Self { server: CaveWorld::clone(game.get::<LoadedCave>(cave)), game, cave }
    }

    fn predict(&mut self, edit: Edit) {
        let cave = self.cave;
        self.game.caves(move |caves| caves.by(ME).predict(cave, &edit).unwrap());
        self.game.update();
    }

    fn confirm(&mut self, author: Author, edit: Edit) {
        let (cave, (_, message)) = (self.cave, self.server.publish_as(author, &edit).unwrap());
        self.game.caves(move |caves| caves.replay(cave, &message).unwrap().unwrap());
        self.game.update();
    }

    fn retract(&mut self, edit: Edit) -> bool {
        let cave = self.cave;
        let was_pending = self.game.caves(move |caves| caves.retract(cave, &edit));
        self.game.update();
        was_pending
    }

    /// How many of each it has heard since it was last asked: strikes, digs and falls.
    fn heard(&mut self) -> [usize; 3] {
        let game = &mut self.game;
        [game.heard::<CaveStruck>().len(), game.heard::<CaveDug>().len(), game.heard::<RockFell>().len()]
    }

    fn is_in_step(&mut self) -> bool {
        self.game.get::<LoadedCave>(self.cave).sample_hash() == self.server.sample_hash()
            && self.game.meshes_are_current()
    }
}

#[test]
fn a_swing_has_its_effects_at_once_and_its_rewards_when_it_is_confirmed() {
    let (mut client, swing) = (Client::new(), Edit::Dig(cut()));
    client.predict(swing);
    let debris = client.game.all::<Debris>();
    assert!(client.heard() == [1, 0, 0] && debris.len() == 1 && client.game.heard::<CaveEdited>().is_empty());
    assert!(!client.game.caves(|caves| caves.is_solid(STONE)) && client.game.meshes_are_current());

    client.confirm(OTHER, Edit::Dig(Brush::sphere(ROOM.with_y(FLOOR), 1.0)));
    assert!(client.heard() == [1, 1, 0] && client.game.all::<Debris>() == debris);
    client.confirm(ME, swing);
    let fell = client.game.await_event::<RockFell>();
    assert_eq!((fell.author, fell.debris), (ME, Some(debris[0])));
    assert!(client.heard() == [0, 1, 0] && client.game.all::<Debris>() == debris && client.is_in_step());

    client.confirm(ME, Edit::Undo);
    assert!(client.game.count::<Debris>() == 0 && client.is_in_step());
}

#[test]
fn a_stone_that_another_player_cut_first_falls_once() {
    let (mut client, swing) = (Client::new(), Edit::Dig(cut()));
    client.predict(swing);
    let debris = client.game.all::<Debris>();
    client.confirm(OTHER, Edit::Dig(Brush::sphere(STONE.with_y(-6.2), 1.2)));
    let fell = client.game.await_event::<RockFell>();
    assert_eq!((fell.author, fell.debris), (OTHER, Some(debris[0])));
    client.confirm(ME, swing);
    assert!(client.game.all::<Debris>() == debris && client.heard()[2] == 0 && client.is_in_step());
}

#[test]
fn a_refused_swing_leaves_no_debris_and_takes_no_lamp_vein_or_prop() {
    let mut client = Client::new();
    let (cave, game) = (client.cave, &mut client.game);
    let lamp = game.spawn(Rooted { cave, position: STONE - Vec3::X * 0.7, normal: Vec3::NEG_X });
    let (veins, props) = (game.all::<CaveVein>(), game.all::<CaveProp>());
    let swings = [
        Edit::Dig(cut()),
        Edit::Mine { vein: game.get::<CaveVein>(veins[0]).id, damage: 1.0 },
        Edit::Take { prop: game.get::<CaveProp>(props[0]).id },
    ];
    let counts =
        |game: &mut Game| [game.count::<Debris>(), game.count::<CaveVein>(), game.count::<CaveProp>()];
    swings.into_iter().for_each(|swing| client.predict(swing));
    let [debris, fewer_veins, fewer_props] = counts(&mut client.game);
    assert!(debris == 1 && fewer_veins < veins.len() && fewer_props < props.len());
    client.confirm(OTHER, Edit::Dig(Brush::sphere(Vec3::new(40.0, -20.0, 8.0), 1.0)));

    assert!(swings.into_iter().all(|swing| client.retract(swing)) && !client.retract(swings[0]));
    assert!(counts(&mut client.game) == [0, veins.len(), props.len()] && client.is_in_step());
    let game = &mut client.game;
    assert_eq!(
        [game.heard::<Uprooted>().len(), game.heard::<VeinMined>().len(), game.heard::<PropTaken>().len()],
        [0; 3]
    );

    client.predict(swings[0]);
    client.confirm(ME, swings[0]);
    assert_eq!(client.game.heard::<Uprooted>().iter().map(|event| event.entity).collect::<Vec<_>>(), [lamp]);
}

#[test]
fn a_prediction_is_not_saved_and_none_is_shown_while_a_snapshot_loads() {
    let (mut client, swing) = (Client::new(), Edit::Dig(cut()));
    client.predict(swing);
    let cave = client.cave;
    client.game.caves(move |caves| caves.load_bytes(cave, caves.to_bytes(cave, default()).unwrap()));
    client.predict(Edit::Dig(Brush::sphere(ROOM.with_y(FLOOR), 1.0)));
    client.game.await_event::<CaveReady>();
    assert!(client.heard() == [1, 0, 0] && client.game.count::<Debris>() == 0 && client.is_in_step());
}
