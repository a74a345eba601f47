//! The anchors and rooms on the map, and what dropping one somewhere else does to the recipe.

use bevy::math::{Vec3, Vec3Swizzles};
use bevy_caves::{
    LoadedCave, Recipe,
    caves_core::{Anchor, PlacedRoom, RoomPool, SectorCoord},
};

#[derive(Clone)]
pub(super) struct Handle {
    thing: Thing,
    sector: SectorCoord,
    /// Whether the recipe can say where it is.
    pub is_movable: bool,
}

#[derive(Clone)]
enum Thing {
    Anchor(Anchor),
    Room(PlacedRoom),
}

/// Those in the layer of sectors at the height `y`.
pub(super) fn at_height(cave: &LoadedCave, y: f32) -> Vec<Handle> {
    let (recipe, layer) = (cave.generator().recipe(), cave.grid().sector_at(Vec3::ZERO.with_y(y)).0.y);
    let mut handles = Vec::new();
    for sector in cave.sectors().filter(|sector| sector.coord().0.y == layer) {
        let (survey, sector) = (sector.survey(), sector.coord());
        let (level, is_home) = (recipe.level_of(sector), recipe.homes().any(|home| home == sector));
        handles.extend(survey.anchors.iter().map(|anchor| {
            let is_written = level.anchors().iter().any(|written| written.name == anchor.name);
            let is_movable = is_home && is_written && !level.is_placed_by_stage(&anchor.name);
            Handle { thing: Thing::Anchor(anchor.clone()), sector, is_movable }
        }));
        handles.extend(survey.rooms.iter().map(|room| Handle {
            thing: Thing::Room(room.clone()),
            sector,
            is_movable: is_home && room.pool.is_some(),
        }));
    }
    handles
}

impl Handle {
    pub fn name(&self) -> &str {
        match &self.thing {
            Thing::Anchor(anchor) => &anchor.name,
            Thing::Room(room) => &room.name,
        }
    }

    /// In metres in the cave's frame.
    pub fn middle(&self) -> Vec3 {
        match &self.thing {
            Thing::Anchor(anchor) => anchor.position,
            Thing::Room(room) => room.pose.point(room.bounds.0.midpoint(room.bounds.1)),
        }
    }

    /// In metres. A room's reaches its nearest wall.
    pub fn radius(&self) -> f32 {
        match &self.thing {
            Thing::Anchor(anchor) => anchor.radius,
            Thing::Room(room) => (room.bounds.1 - room.bounds.0).xz().min_element() / 2.0,
        }
    }

    /// A room's, in order round it.
    pub fn corners(&self) -> Option<[Vec3; 4]> {
        let Thing::Room(PlacedRoom { pose, bounds: (min, max), .. }) = self.thing else { return None };
        Some([min, min.with_x(max.x), max, min.with_z(max.z)].map(|corner| pose.point(corner)))
    }

    /// Whether `place` is in it or within `slack` metres of its middle, seen from above.
    pub fn is_under(&self, place: Vec3, slack: f32) -> bool {
        let place = place.with_y(self.middle().y);
        place.distance(self.middle()) <= self.radius().max(slack)
            || matches!(&self.thing, Thing::Room(room) if room.contains(place))
    }

    /// The level step nearest to `wanted` that is of whole voxels, and keeps it within its level.
    pub fn nearest_step(&self, cave: &LoadedCave, wanted: Vec3) -> Vec3 {
        let grid = cave.grid();
        let (place, size) = ((self.middle() - grid.level_origin(self.sector)).xz(), grid.sector_size().xz());
        let margin = size.map(|side| self.radius().min(side / 2.0));
        let step = (wanted.xz() / grid.voxel_size).round() * grid.voxel_size;
        let step = step.max(margin - place).min(size - margin - place);
        Vec3::new(step.x, 0.0, step.y)
    }

    /// `recipe` with it moved by `step` and pinned there. `None` if `recipe` has moved on from the cave's.
    pub fn moved(&self, step: Vec3, recipe: &Recipe, cave: &LoadedCave) -> Option<Recipe> {
        let (number, origin) = (recipe.level_number(self.sector), cave.grid().level_origin(self.sector));
        let mut moved = recipe.clone();
        let level = &mut moved.levels[number];
        match &self.thing {
            Thing::Anchor(placed) => {
                let automatic = || crate::editor::resolved(recipe).levels[number].anchors().to_vec();
                let anchors = level.anchors.get_or_insert_with(automatic);
                let anchor = anchors.iter_mut().find(|anchor| anchor.name == placed.name)?;
                (anchor.position, anchor.anywhere) = (placed.position + step - origin, None);
            }
            Thing::Room(room) => {
                let pool = room
                    .pool
                    .filter(|_| level.rooms == cave.generator().recipe().level_of(self.sector).rooms)?;
                let (position, turn) = (Some(room.pose.position + step - origin), Some(room.pose.turn));
                take_out(&mut level.rooms, pool, RoomPool { position, turn, ..RoomPool::of(&room.room) });
            }
        }
        Some(moved)
    }
}

/// Gives one of the rooms of pool `number` a pool of its own. Pools are seeded by their places in the list,
/// so the others keep theirs.
fn take_out(pools: &mut Vec<RoomPool>, number: usize, pinned: RoomPool) {
    match pools[number].count {
        (_, ..=1) => pools[number] = pinned,
        (least, most) => {
            pools[number].count = (least.saturating_sub(1), most - 1);
            pools.push(pinned);
        }
    }
}
