//! What the vault lets out: a flood, and spiders.

use bevy::prelude::*;
use bevy_caves::{
    CaveUnlocked, Caves, Chase, SharedField,
    caves_core::{Placement, Surface, Vicinity, navigate::Agent},
};

use super::{Miner, News, Screen, Underground, player::Player};

pub const SPIDER_RADIUS: f32 = 0.25;
const SPIDERS: usize = 40;
/// In metres a second: slower than the player.
const SPIDER_SPEED: f32 = 2.6;
/// How near one must be to the player's middle to bite, in metres.
const BITING_DISTANCE: f32 = 1.6;
/// The health that one takes in a second, and how many can bite at once.
const BITE: f32 = 0.02;
const MOST_BITERS: usize = 4;
/// In cubic metres a second.
const SPRING: f32 = 10.0;

pub fn plugin(app: &mut App) {
    app.add_observer(open).add_systems(Update, bite.run_if(in_state(Screen::Playing)));
}

#[derive(Component)]
#[require(DespawnOnExit::<Underground>(Underground))]
pub struct Spider;

fn open(
    unlocked: On<CaveUnlocked>,
    mut commands: Commands,
    mut caves: Caves,
    mut news: ResMut<News>,
    player: Single<Entity, With<Player>>,
) -> Result {
    let cave = caves.get(unlocked.entity).ok_or("the cave has gone")?;
    let vault = cave.to_world(cave.mission().ok_or("the cave has no mission")?.locks[0].behind);
    let on_any_wall = Placement { on: Surface::Any, spacing: 1.0, ..default() };
    let nests = caves.find_spots_near(
        unlocked.entity,
        &Vicinity::new(vault, 10.0),
        &on_any_wall,
        SPIDERS,
        "nests",
    )?;
    release(&mut commands, *player, nests.iter().map(|nest| nest.position + nest.normal * SPIDER_RADIUS));
    // It runs until it is covered, so the water rises no higher than this.
    caves.spring(vault + Vec3::Y * 0.5, "water", SPRING)?;
    news.tell("The vault is open, and something stirs. Get out!");
    Ok(())
}

/// Sends a spider after the player from each of these places.
pub fn release(commands: &mut Commands, player: Entity, places: impl Iterator<Item = Vec3>) {
    let field = SharedField::new(Agent::Crawler { radius: SPIDER_RADIUS }, player);
    let chase =
        Chase { speed: SPIDER_SPEED, ..Chase::new(commands.spawn((field, DespawnOnExit(Underground))).id()) };
    places.for_each(|place| _ = commands.spawn((Spider, chase, Transform::from_translation(place))));
}

fn bite(
    spiders: Query<&Transform, With<Spider>>,
    player: Single<&Transform, With<Player>>,
    mut miner: ResMut<Miner>,
    time: Res<Time>,
) {
    let biters =
        spiders.iter().filter(|spider| spider.translation.distance(player.translation) < BITING_DISTANCE);
    miner.health -= biters.take(MOST_BITERS).count() as f32 * BITE * time.delta_secs();
}
