//! The sound of a cave opening: a few low tones that beat against each other and die away.

use std::time::Duration;

use bevy::{audio::Volume, prelude::*};
use bevy_caves::CaveOpened;

const LENGTH: Duration = Duration::from_millis(2500);

pub fn plugin(app: &mut App) {
    app.add_observer(play).add_systems(Update, die_away);
}

#[derive(Component)]
struct Rumble;

fn play(_: On<CaveOpened>, mut commands: Commands, mut pitches: ResMut<Assets<Pitch>>) {
    for hertz in [41.0, 47.0, 58.0, 71.0, 89.0] {
        let settings = PlaybackSettings::DESPAWN.with_volume(Volume::SILENT);
        commands.spawn((Rumble, AudioPlayer(pitches.add(Pitch::new(hertz, LENGTH))), settings));
    }
}

fn die_away(mut sinks: Query<&mut AudioSink, With<Rumble>>) {
    for mut sink in &mut sinks {
        let left = 1.0 - sink.position().div_duration_f32(LENGTH).min(1.0);
        sink.set_volume(Volume::Linear(0.18 * left * left));
    }
}
