//! The game's own state goes into the cave's save, so that one file holds one moment.

use bevy::prelude::*;
use bevy_caves::{Cave, CaveSaveFailed, CaveSaved, Caves, StartAt};
use serde::{Deserialize, Serialize};

use super::{
    Miner, News, SaveFile, Screen,
    player::Player,
    vault::{self, Spider},
};

pub fn plugin(app: &mut App) {
    let save_by_key = |mut commands: Commands, keys: Res<ButtonInput<KeyCode>>| {
        if keys.just_pressed(KeyCode::F5) {
            commands.trigger(Save);
        }
    };
    app.add_systems(Update, save_by_key.run_if(in_state(Screen::Playing)))
        .add_observer(save)
        .add_observer(|_: On<CaveSaved>, mut news: ResMut<News>| news.tell("Saved."))
        .add_observer(|failed: On<CaveSaveFailed>, mut news: ResMut<News>| news.tell(&failed.error));
}

#[derive(Event)]
pub struct Save;

#[derive(Serialize, Deserialize)]
struct Saved {
    miner: Miner,
    position: Vec3,
    rotation: Quat,
    pitch: f32,
    spiders: Vec<Vec3>,
}

fn save(
    _: On<Save>,
    mut caves: Caves,
    cave: Single<Entity, With<Cave>>,
    // One that has not been put in the cave yet has no place to save.
    player: Single<(&Player, &Transform), Without<StartAt>>,
    spiders: Query<&Transform, With<Spider>>,
    miner: Res<Miner>,
    file: Res<SaveFile>,
) -> Result {
    let (&Player { pitch }, &Transform { translation: position, rotation, .. }) = *player;
    let spiders = spiders.iter().map(|spider| spider.translation).collect();
    let saved = Saved { miner: miner.clone(), position, rotation, pitch, spiders };
    if caves.set_game_data(*cave, &serde_json::to_vec(&saved)?)? {
        caves.save(*cave, &file.0);
    }
    Ok(())
}

/// Puts the player in a cave that is ready: as it was saved, or at the entrance of a new one.
pub fn restore(commands: &mut Commands, caves: &Caves, cave: Entity) -> serde_json::Result<()> {
    let Some(data) = caves.get(cave).map(|cave| cave.game_data()).filter(|data| !data.is_empty()) else {
        commands.insert_resource(Miner::default());
        commands.spawn((Player::default(), StartAt::entrance()));
        return Ok(());
    };
    let Saved { miner, position, rotation, pitch, spiders } = serde_json::from_slice(data)?;
    commands.insert_resource(miner);
    let player =
        commands.spawn((Player { pitch }, Transform::from_rotation(rotation), StartAt::point(position))).id();
    if !spiders.is_empty() {
        vault::release(commands, player, spiders.into_iter());
    }
    Ok(())
}
