//! The rules. Nothing here draws, so a test can play them with no window.

pub mod pick;
pub mod player;
pub mod saving;
pub mod vault;

use std::path::PathBuf;

use bevy::prelude::*;
use bevy_caves::{Cave, CaveFailed, CaveReady, Caves, FromSave, KeyNeeded, PropTaken, RecipeAsset};
use player::Player;
use serde::{Deserialize, Serialize};

/// The gold to bring out, in cubic metres.
pub const QUOTA: f32 = 5.0;
/// The mission's one key, in `vault.cave.ron`.
pub const KEY: &str = "vault";
/// How near the way out the game ends, in metres.
const EXIT_REACH: f32 = 2.5;

pub fn plugin(app: &mut App) {
    app.init_state::<Screen>()
        .add_computed_state::<Underground>()
        .init_resource::<Miner>()
        .init_resource::<News>()
        .init_resource::<SeedText>()
        .add_plugins((player::plugin, pick::plugin, vault::plugin, saving::plugin))
        .add_systems(
            Update,
            (choose_by_key.run_if(in_state(Screen::Menu)), end.run_if(in_state(Screen::Playing))),
        )
        .add_systems(Update, leave.run_if(not(in_state(Screen::Menu))))
        .add_observer(begin)
        .add_observer(|_: On<PropTaken>, mut news: ResMut<News>| news.tell("You have the key to the vault."))
        .add_observer(|_: On<KeyNeeded>, mut news: ResMut<News>| news.tell("The vault is locked."));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Screen {
    #[default]
    Menu,
    Loading,
    Playing,
    Escaped,
    Dead,
}

/// Any screen with a cave. All that belongs to one game despawns when it ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Underground;

impl ComputedStates for Underground {
    type SourceStates = Screen;
    const ALLOW_SAME_STATE_TRANSITIONS: bool = false;

    fn compute(screen: Screen) -> Option<Self> {
        (screen != Screen::Menu).then_some(Self)
    }
}

/// What the cave does not know of the player. The key, the gate and the flood are the cave's own.
#[derive(Resource, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Miner {
    /// In cubic metres.
    pub gold: f32,
    /// From 0 to 1.
    pub health: f32,
    /// From 0 to 1.
    pub breath: f32,
}

impl Default for Miner {
    fn default() -> Self {
        Self { gold: 0.0, health: 1.0, breath: 1.0 }
    }
}

/// The last thing that the player was told.
#[derive(Resource, Default)]
pub struct News(pub String);

impl News {
    pub fn tell(&mut self, news: impl ToString) {
        self.0 = news.to_string();
    }
}

#[derive(Resource)]
pub struct SaveFile(pub PathBuf);

/// What the menu has for a seed: a number or a word.
#[derive(Resource)]
pub struct SeedText(pub String);

impl Default for SeedText {
    fn default() -> Self {
        Self("moria".into())
    }
}

/// A choice in the menu.
#[derive(Event)]
pub enum Begin {
    NewGame,
    Continue,
}

fn choose_by_key(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>) {
    if keys.just_pressed(KeyCode::Enter) {
        commands.trigger(Begin::NewGame);
    } else if keys.just_pressed(KeyCode::F9) {
        commands.trigger(Begin::Continue);
    }
}

fn begin(
    choice: On<Begin>,
    mut commands: Commands,
    mut screen: ResMut<NextState<Screen>>,
    seed: Res<SeedText>,
    file: Res<SaveFile>,
    assets: Res<AssetServer>,
) {
    let mut cave = match *choice {
        Begin::NewGame => {
            let recipe = assets.load::<RecipeAsset>("caves/vault.cave.ron");
            commands.spawn(Cave::new(seed.0.as_str()).with_recipe(recipe))
        }
        Begin::Continue => commands.spawn(FromSave::file(&file.0)),
    };
    cave.insert(DespawnOnExit(Underground)).observe(enter).observe(give_up);
    screen.set(Screen::Loading);
}

fn enter(
    ready: On<CaveReady>,
    mut commands: Commands,
    caves: Caves,
    mut screen: ResMut<NextState<Screen>>,
    mut news: ResMut<News>,
) {
    // Only the first counts: a recipe file that is changed while the game runs makes the cave ready again.
    commands.entity(ready.observer()).despawn();
    match saving::restore(&mut commands, &caves, ready.entity) {
        Ok(()) => {
            news.tell(format!("Dig {QUOTA} m³ of gold, and find the way out."));
            screen.set(Screen::Playing);
        }
        Err(error) => {
            news.tell(format!("That is no save of this game: {error}"));
            screen.set(Screen::Menu);
        }
    }
}

fn give_up(failed: On<CaveFailed>, mut screen: ResMut<NextState<Screen>>, mut news: ResMut<News>) {
    news.tell(&failed.error);
    screen.set(Screen::Menu);
}

fn end(
    caves: Caves,
    player: Single<&Transform, With<Player>>,
    miner: Res<Miner>,
    mut screen: ResMut<NextState<Screen>>,
) {
    let is_at_exit = caves.anchor("exit").is_some_and(|exit| exit.distance(player.translation) < EXIT_REACH);
    if miner.health <= 0.0 {
        screen.set(Screen::Dead);
    } else if is_at_exit && miner.gold >= QUOTA {
        screen.set(Screen::Escaped);
    }
}

fn leave(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    now: Res<State<Screen>>,
    mut screen: ResMut<NextState<Screen>>,
    mut news: ResMut<News>,
) {
    if keys.just_pressed(KeyCode::Escape) {
        if *now == Screen::Playing {
            commands.trigger(saving::Save);
        }
        news.tell("");
        screen.set(Screen::Menu);
    }
}
