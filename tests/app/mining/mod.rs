//! A bot plays the `mining` example with the keys and the mouse, from the menu to the way out.

mod bot;
#[path = "../../../examples/mining/game/mod.rs"]
mod game;

use bevy::{
    input::mouse::AccumulatedMouseMotion, prelude::*, state::app::StatesPlugin, time::TimeUpdateStrategy,
};
use bevy_caves::{caves_core::save::Form, *};
use bevy_rapier3d::prelude::{NoUserData, RapierPhysicsPlugin};
use bot::Bot;
use game::{KEY, Miner, News, QUOTA, SaveFile, Screen, SeedText, player::Player, vault::Spider};

use crate::harness::*;

/// The most that a game may take, at 30 a second.
const MOST_FRAMES: usize = 30 * 400;

fn launch<M>(engine: impl bevy::app::Plugins<M>, folder: &tempfile::TempDir) -> Game {
    let mut app = App::new();
    let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
    app.add_plugins((MinimalPlugins, TransformPlugin, assets, StatesPlugin, CavePlugin::default()))
        .add_plugins((engine, game::plugin))
        .insert_resource(SaveFile(folder.path().join("mining.cavesave")))
        .init_resource::<ButtonInput<KeyCode>>()
        .init_resource::<ButtonInput<MouseButton>>()
        .init_resource::<AccumulatedMouseMotion>();
    let mut game = Game::of(app);
    game.insert_resource(TimeUpdateStrategy::ManualDuration(2 * FRAME));
    game.update();
    game
}

fn screen(game: &Game) -> Screen {
    **game.world().resource::<State<Screen>>()
}

/// Presses a key, and waits until nothing is loading.
fn choose(game: &mut Game, key: KeyCode) {
    game.world_mut().resource_mut::<ButtonInput<KeyCode>>().press(key);
    game.update();
    game.world_mut().resource_mut::<ButtonInput<KeyCode>>().reset_all();
    game.until(|game| screen(game) != Screen::Loading);
}

/// What a save must bring back.
#[derive(Debug, PartialEq)]
struct Moment {
    gold: f32,
    has_key: bool,
    spiders: usize,
    edits: u64,
    rock: u64,
}

impl Moment {
    fn of(game: &mut Game) -> Self {
        let cave = game.all::<Cave>()[0];
        let loaded = game.get::<LoadedCave>(cave);
        Self {
            gold: game.world().resource::<Miner>().gold,
            edits: loaded.edit_count(),
            rock: loaded.sample_hash(),
            has_key: game.caves(move |caves| caves.has_key(cave, KEY)),
            spiders: game.count::<Spider>(),
        }
    }
}

fn player_position(game: &mut Game) -> Vec3 {
    let player = game.all::<Player>()[0];
    game.position(player)
}

/// On odd seeds it leaves and comes back with the key in hand, and on even ones in the flood.
fn play<M, P: bevy::app::Plugins<M>>(engine: fn() -> P, seed: u64) {
    let folder = tempfile::tempdir().unwrap();
    let (mut game, mut bot, mut frames) = (launch(engine(), &folder), Bot::default(), 0);
    game.insert_resource(SeedText(seed.to_string()));
    choose(&mut game, KeyCode::Enter);
    assert_eq!(screen(&game), Screen::Playing, "{}", game.world().resource::<News>().0);
    assert_eq!(game.heard::<CaveReady>()[0].unmet, [], "seed {seed}");
    let mut play_until = |game: &mut Game, is_done: &dyn Fn(&mut Game) -> bool| {
        while screen(game) == Screen::Playing && !is_done(game) {
            frames += 1;
            assert!(frames < MOST_FRAMES, "seed {seed}: the bot is lost at {}", player_position(game));
            bot.act(game);
            game.update();
        }
        Bot::let_go(game);
    };

    play_until(&mut game, &|game| {
        let cave = game.all::<Cave>()[0];
        let cave = game.get::<LoadedCave>(cave);
        match seed % 2 {
            0 => cave.pools().map(|pool| pool.volume_m3).sum::<f64>() > 4.0,
            _ => cave.is_key_taken(default()),
        }
    });
    assert_eq!(screen(&game), Screen::Playing, "seed {seed}");
    let (before, place) = (Moment::of(&mut game), player_position(&mut game));
    assert!(before.has_key && (before.spiders > 0 || seed % 2 == 1), "seed {seed}: {before:?}");
    choose(&mut game, KeyCode::Escape);
    game.await_event::<CaveSaved>();
    assert_eq!((screen(&game), game.count::<Transform>()), (Screen::Menu, 0));

    // A new app has nothing but the file.
    let mut game = launch(engine(), &folder);
    choose(&mut game, KeyCode::F9);
    game.until(|game| game.count::<StartAt>() == 0);
    assert_eq!(Moment::of(&mut game), before, "seed {seed}");
    assert!(player_position(&mut game).distance(place) < 0.3, "seed {seed}");
    play_until(&mut game, &|_| false);

    let miner = game.world().resource::<Miner>().clone();
    let cave = game.all::<Cave>()[0];
    let water: f64 = game.get::<LoadedCave>(cave).pools().map(|pool| pool.volume_m3).sum();
    println!(
        "seed {seed}: {:?} after {} s, with {miner:?} and {water:.0} m³ of water",
        screen(&game),
        frames / 30
    );
    assert!(screen(&game) == Screen::Escaped && miner.gold >= QUOTA && water > 0.0, "seed {seed}");
}

/// Every seed is tried, so that one failure does not hide another.
fn play_all<M, P: bevy::app::Plugins<M>>(engine: fn() -> P, first: u64) {
    let seeds = first..first + run_length(1, 100);
    let lost: Vec<u64> =
        seeds.filter(|&seed| std::panic::catch_unwind(|| play(engine, seed)).is_err()).collect();
    assert_eq!(lost, [0; 0]);
}

#[test]
fn a_bot_gets_out_on_rapier() {
    play_all(RapierPhysicsPlugin::<NoUserData>::default, 1);
}

#[test]
fn a_bot_gets_out_on_avian() {
    play_all(avian3d::PhysicsPlugins::default, 0);
}

#[test]
fn a_save_that_is_missing_damaged_or_of_another_game_leads_back_to_the_menu_and_says_why() {
    let mut stranger = caves_core::CaveWorld::generate(&preset("mine"), 0).unwrap();
    stranger.set_game_data(b"chess").unwrap();
    let bytes = stranger.to_bytes(Form::Durable);
    for (file, cause) in [
        (None, "mining.cavesave"),
        (Some(&bytes[..99]), "mining.cavesave"),
        (Some(&bytes), "no save of this game"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        file.inspect(|bytes| std::fs::write(folder.path().join("mining.cavesave"), bytes).unwrap());
        let mut game = launch((), &folder);
        choose(&mut game, KeyCode::F9);
        game.update();
        let news = game.world().resource::<News>().0.clone();
        assert!(screen(&game) == Screen::Menu && news.contains(cause) && game.count::<Cave>() == 0, "{news}");
    }
}

#[test]
fn a_player_who_stands_still_at_the_open_vault_dies() {
    let folder = tempfile::tempdir().unwrap();
    let mut game = launch((), &folder);
    choose(&mut game, KeyCode::Enter);
    let (cave, player) = (game.all::<Cave>()[0], game.all::<Player>()[0]);
    game.step(2);
    game.caves(move |caves| caves.unlock(cave, KEY).unwrap());
    game.get_mut::<Transform>(player).translation =
        game.get::<LoadedCave>(cave).mission().unwrap().locks[0].behind;
    game.until(|game| screen(game) == Screen::Dead);
}
