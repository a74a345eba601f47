//! Asking for an entity to be put in a cave.

use bevy::prelude::*;
use caves_core::CaveWorld;

/// Moves its entity into a cave once that part of it is ready, and then removes itself. Insert it
/// again to move again.
///
/// An entity that has not been turned is also turned to face the longest view. A sealed cave that it
/// starts in is revealed on this machine alone. No rock moves, so replicas stay in step.
///
/// If no cave has the place, or the cave that it names is despawned, it logs a warning and removes itself.
#[derive(Component, Clone, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct StartAt {
    pub(crate) place: Place,
    pub(crate) cave: Option<Entity>,
}

#[derive(Clone, Debug, Default, Reflect)]
pub(crate) enum Place {
    #[default]
    Entrance,
    Anchor(String),
    Point(Vec3),
}

impl Place {
    pub fn find(&self, world: &CaveWorld) -> Option<Vec3> {
        match self {
            Self::Entrance => world.entrance(),
            Self::Anchor(name) => {
                world.anchors().find(|anchor| anchor.name == *name).map(|anchor| anchor.position)
            }
            Self::Point(point) => Some(*point),
        }
    }
}

impl StartAt {
    /// The first open anchor, or else somewhere open with room to stand.
    pub fn entrance() -> Self {
        Self::default()
    }

    /// The anchor of this name, on the highest level that has one.
    pub fn anchor(name: impl Into<String>) -> Self {
        Self { place: Place::Anchor(name.into()), cave: None }
    }

    /// A point in the cave's own frame, in metres.
    pub fn point(point: Vec3) -> Self {
        Self { place: Place::Point(point), cave: None }
    }

    /// In this cave, where the app has several.
    #[must_use]
    pub fn in_cave(self, cave: Entity) -> Self {
        Self { cave: Some(cave), ..self }
    }

    pub(crate) fn is_for(&self, cave: Entity) -> bool {
        self.cave.is_none_or(|own| own == cave)
    }
}
