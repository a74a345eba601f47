//! Rewards. Every machine works them out alike, since these events fire only for the server's edits.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_caves::{Author, CaveDug, CaveUndone, RockFell};

/// The cubic metres that each player has dug or brought down since this machine joined.
#[derive(Resource, Default, Deref)]
pub struct Purses(HashMap<Author, f32>);

impl Purses {
    fn pay(&mut self, player: Author, m3: f32) {
        // The server's own edits are nobody's.
        if player != Author::default() {
            *self.0.entry(player).or_default() += m3;
        }
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Purses>()
        .add_observer(|dug: On<CaveDug>, mut purses: ResMut<Purses>| {
            purses.pay(dug.author, dug.removed.total())
        })
        .add_observer(|fell: On<RockFell>, mut purses: ResMut<Purses>| {
            purses.pay(fell.author, fell.volume_m3)
        })
        .add_observer(|undone: On<CaveUndone>, mut purses: ResMut<Purses>| {
            purses.pay(undone.made_by, -undone.added.total())
        });
}
