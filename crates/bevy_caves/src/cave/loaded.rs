//! A cave's data, once it is ready.

use bevy::prelude::*;
use caves_core::{
    Brush, CaveWorld, ChunkCoord, Shape,
    navigate::{NoPath, Path, Spot},
};

use super::Frame;

/// The data of a [`Cave`](crate::Cave), from when it is first ready.
///
/// It reads as a [`CaveWorld`], whose positions are in the cave's own frame. Change it through
/// [`Caves`](crate::Caves).
#[derive(Component, Deref)]
pub struct LoadedCave {
    #[deref]
    pub(crate) world: CaveWorld,
    pub(crate) frame: Frame,
    pub(crate) preview: Option<CaveWorld>,
    /// Whether the preview has changed since `CaveChanged` was last written.
    pub(crate) has_new_preview: bool,
    /// Whether its palettes or colours have.
    pub(crate) has_new_style: bool,
}

impl LoadedCave {
    pub(crate) fn new(world: CaveWorld, frame: Frame) -> Self {
        Self { world, frame, preview: None, has_new_preview: false, has_new_style: false }
    }

    /// The one of `caves` whose bounds hold a point of the world. Of several, one that has air there.
    pub(crate) fn holding<'a>(
        caves: impl Iterator<Item = (Entity, &'a Self)>,
        position: Vec3,
    ) -> Option<(Entity, &'a Self)> {
        let holding = caves.filter(|(_, cave)| {
            let sector = || cave.grid().sector_at(cave.to_cave(position));
            cave.frame.has_size() && cave.generator().check_sector(sector()).is_ok()
        });
        holding.min_by_key(|(_, cave)| cave.is_solid(cave.to_cave(position)))
    }

    /// What a search of the cave found, in the world's frame.
    pub(crate) fn path_to_world(&self, found: Result<Path, NoPath>) -> Result<Path, NoPath> {
        match found {
            Ok(path) => {
                Ok(Path { points: path.points.into_iter().map(|point| self.to_world(point)).collect() })
            }
            Err(NoPath::Unreachable { nearest }) => {
                Err(NoPath::Unreachable { nearest: self.to_world(nearest) })
            }
            Err(NoPath::OverBudget { nearest }) => {
                Err(NoPath::OverBudget { nearest: self.to_world(nearest) })
            }
            Err(other) => Err(other),
        }
    }

    /// Whether a tool has put a [preview](crate::Caves::preview) over it.
    pub fn has_preview(&self) -> bool {
        self.preview.is_some()
    }

    /// The world to mesh `chunk` from: this cave, or the [preview](crate::Caves::preview) that covers it.
    pub fn drawn(&self, chunk: ChunkCoord) -> &CaveWorld {
        let covers = |preview: &&CaveWorld| preview.sector(self.grid().sector_of(chunk)).is_some();
        self.preview.as_ref().filter(covers).unwrap_or(&self.world)
    }

    /// A point of the world, in the cave's frame.
    pub fn to_cave(&self, point: Vec3) -> Vec3 {
        self.frame.local(point)
    }

    /// A point of the cave, in the world's frame.
    pub fn to_world(&self, point: Vec3) -> Vec3 {
        self.frame.to_world.transform_point3(point)
    }

    pub(crate) fn spot_to_world(&self, spot: Spot) -> Spot {
        Spot { position: self.to_world(spot.position), normal: self.frame.rotation * spot.normal }
    }

    /// A brush in the world, in the cave's frame.
    pub fn brush_to_cave(&self, brush: Brush) -> Brush {
        let turn = self.frame.rotation.inverse();
        moved(brush, |point| self.to_cave(point), turn, |metres| metres / self.frame.scale)
    }

    /// A brush of the cave, in the world's frame.
    pub fn brush_to_world(&self, brush: Brush) -> Brush {
        moved(brush, |point| self.to_world(point), self.frame.rotation, |metres| metres * self.frame.scale)
    }
}

/// A brush in another frame, given what that does to points, directions and lengths.
fn moved(mut brush: Brush, at: impl Fn(Vec3) -> Vec3, turn: Quat, length: impl Fn(f32) -> f32) -> Brush {
    brush.shape = match brush.shape {
        Shape::Sphere { center, radius } => Shape::Sphere { center: at(center), radius: length(radius) },
        Shape::Capsule { start, end, radius } => {
            Shape::Capsule { start: at(start), end: at(end), radius: length(radius) }
        }
        Shape::Box { center, half_size, mut rotation } => {
            if turn != Quat::IDENTITY && rotation.is_finite() {
                rotation = (turn * Quat::from_scaled_axis(rotation)).to_scaled_axis();
            }
            Shape::Box { center: at(center), half_size: half_size.map(&length), rotation }
        }
    };
    brush.strength = brush.strength.map(length);
    brush
}

/// Gives each cave a fresh `C` whenever it gets a new world, and takes it away with the last.
pub(crate) fn keep_while_loaded<C: Component + Default>(app: &mut App) {
    app.add_observer(|loaded: On<Insert, LoadedCave>, mut commands: Commands| {
        commands.entity(loaded.entity).try_insert(C::default());
    })
    .add_observer(|removed: On<Remove, LoadedCave>, mut commands: Commands| {
        commands.entity(removed.entity).try_remove::<C>();
    });
}
