//! Volumes of rock, by the names of its materials.

use bevy::prelude::*;
use caves_core::Volumes;

use super::LoadedCave;

/// How much there is of one material.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Amount {
    /// What the recipe calls it.
    pub material: String,
    /// Whether the recipe marks it as ore.
    pub is_ore: bool,
    /// In cubic metres of the world, whatever the cave's scale.
    pub m3: f32,
}

/// How much there is of each material. It reads as a slice, with each name listed once.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Amounts(Vec<Amount>);

impl std::ops::Deref for Amounts {
    type Target = [Amount];

    fn deref(&self) -> &[Amount] {
        &self.0
    }
}

impl Amounts {
    /// The cubic metres of the material of this name. 0 if there is none.
    pub fn of(&self, material: &str) -> f32 {
        self.iter().find(|amount| amount.material == material).map_or(0.0, |amount| amount.m3)
    }

    /// The cubic metres of all materials together.
    pub fn total(&self) -> f32 {
        self.iter().fold(0.0, |sum, amount| sum + amount.m3)
    }

    /// Adds `more`, name by name.
    pub fn add(&mut self, more: &Self) {
        for amount in more.iter() {
            match self.0.iter_mut().find(|known| known.material == amount.material) {
                Some(known) => known.m3 += amount.m3,
                None => self.0.push(amount.clone()),
            }
        }
    }
}

impl LoadedCave {
    /// The volumes of one of its [outcomes](caves_core::Outcome) or pieces, by name and at the world's scale.
    pub fn amounts(&self, volumes: &Volumes) -> Amounts {
        let named = volumes.iter().map(|(id, m3)| {
            let material = &self.materials()[id];
            Amount {
                material: material.name.clone(),
                is_ore: material.ore,
                m3: self.frame.volume_to_world(m3),
            }
        });
        Amounts(named.collect())
    }
}
