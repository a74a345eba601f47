//! What a mission leaves out of its levels, and which missions are refused.

use glam::{IVec3, UVec3};

use super::{Lattice, Mission, Scale};
use crate::{
    recipe::{Bounds, Extent, Level, Materials, Protected, Recipe},
    setting::{Path, Verdict},
    space::CHUNK_SIZE,
};

/// The share of the cells that a mission may take, and still be planned for every seed.
const DENSEST: f32 = 0.7;
/// The share that it takes of a cave whose size is left to it.
const ROOMY: f32 = 0.55;
/// Along a side of a level. It bounds the work of planning.
const MOST_CELLS: i32 = 64;

impl Level {
    /// The level of a recipe that has a mission and lists none: the [showcase](Self::showcase), with no caverns
    /// but the mission's own.
    pub fn for_mission() -> Self {
        let Self { dripstone, geology, rock_falls, no_traps, veins, mut caverns, .. } = Self::showcase();
        caverns.enabled = false;
        Self { caverns, dripstone, geology, rock_falls, no_traps, veins, ..Self::default() }
    }
}

impl Recipe {
    /// A mission has the only anchors and links, and its stairs pass from each level to the next.
    pub(in crate::recipe) fn resolve_for_mission(&mut self) {
        let last = self.levels.len().saturating_sub(1);
        for (number, level) in self.levels.iter_mut().enumerate().filter(|_| self.mission.is_some()) {
            let ends = [
                (number == last).then_some(Protected::Floor(1.0)),
                (number == 0).then_some(Protected::Top(1.0)),
            ];
            level.protected.get_or_insert_with(|| {
                [Protected::Walls(1.0)].into_iter().chain(ends.into_iter().flatten()).collect()
            });
            level.anchors.get_or_insert_default();
            level.links.get_or_insert_default();
            level.walkable = true;
        }
    }

    /// The chunks that each level needs to hold the mission with room to spare. Nothing is checked yet.
    pub(in crate::recipe) fn chunks_for(&self, mission: &Mission) -> UVec3 {
        let (scale, chunk) = (Scale::new(self, mission), CHUNK_SIZE as f32 * self.voxel_size);
        let across =
            (mission.cells_needed(self.levels.len()) as f32 / ROOMY / self.levels.len() as f32).sqrt().ceil();
        let [side, height] = [across.max(4.0) * scale.least_side + 3.0, 2.5 * scale.gauge.storey]
            .map(|it| (it / chunk).ceil() as u32);
        UVec3::new(side, height, side)
    }

    /// All else must be within its limits.
    pub(in crate::recipe) fn check_mission(&self) -> Verdict {
        let (Some(mission), path) = (&self.mission, Path::default().field("mission")) else { return Ok(()) };
        path.require(
            self.extent == Extent::Bounded,
            format_args!("set"),
            "only a bounded cave can have a mission",
        )?;
        path.field("rooms").within(mission.rooms, 2..=1000)?;
        for (field, count) in
            [("loops", mission.loops), ("dead_ends", mission.dead_ends), ("secrets", mission.secrets)]
        {
            path.field(field).within(count, 0..=1000)?;
        }
        path.field("locks").within(mission.locks, 0..=64)?;
        for (path, name) in path.field("keys").items(&mission.keys, 64)? {
            // Its prop's name is a little longer.
            path.require((1..=200).contains(&name.len()), name, "a key's name must be 1 to 200 bytes long")?;
        }
        path.field("power").within(mission.power, 0.0..=1e6)?;
        path.field("hand_made").within(mission.hand_made, 0.0..=1.0)?;
        path.field("spacing").within(mission.spacing, 0.0..=1000.0)?;
        self.check_choices(&path.field("pool"), &mission.pool)?;
        let materials = Materials::of(self);
        for (field, name) in ["shell", "gate"].into_iter().zip(mission.materials()) {
            let is_hard = materials.id(name).is_some_and(|id| materials[id].resists(Some(mission.power)));
            let reason = format_args!(
                "it must name a material that is harder than the mission's power, {}",
                mission.power
            );
            path.field(field).require(is_hard, name, reason)?;
        }
        let lattice = Lattice::new(self, mission);
        let (cells, side) = (lattice.cells.size().with_y(1), lattice.scale.least_side);
        let sizes = Path::default().field("sector_chunks");
        sizes.require(
            cells.min_element() >= 1 && cells.max_element() <= MOST_CELLS,
            self.sector_chunks.to_array(),
            format_args!("the mission's rooms are {side:.1} m apart, and a level must be 1 to {MOST_CELLS} of them across"),
        )?;
        let mut floors = self.homes().map(|home| lattice.floors(home.0));
        let reason = "a level is too low for the mission's rooms: give it more chunks along y";
        sizes.require(floors.all(|(low, high)| low <= high), self.sector_chunks.to_array(), reason)
    }

    pub(in crate::recipe) fn validate_mission(&self) -> Verdict {
        let (Some(mission), path) = (&self.mission, Path::default().field("mission")) else { return Ok(()) };
        self.level_paths().into_iter().try_for_each(|(path, home)| {
            let level = self.level_of(home);
            for (field, is_set) in [
                ("anchors", !level.anchors().is_empty()),
                ("rooms", !level.rooms.is_empty()),
                ("floor_plan", level.floor_plan.is_some()),
                ("terrain", level.terrain.is_some()),
            ] {
                path.field(field).require(
                    !is_set,
                    format_args!("set"),
                    "a mission lays out its levels itself",
                )?;
            }
            let is_open_below = !self.is_home(home + IVec3::NEG_Y) || Bounds::new(self, home).is_shared(2);
            let reason =
                "a mission's stairs lead to the next level, so there can be no Floor here, nor Top there";
            path.field("protected").require(is_open_below, level.protected(), reason)
        })?;
        let names: Vec<String> = (0..mission.locks as usize).map(|number| mission.key_name(number)).collect();
        let is_new = |number: usize| !names[..number].contains(&names[number]);
        path.field("keys").require(
            (0..names.len()).all(is_new),
            &names,
            "each key needs a name of its own",
        )?;

        let levels = self.levels.len() as u32;
        let to_goal = (mission.locks + 2).max(mission.dead_ends + 1).max(2 * levels);
        let least = (mission.dead_ends + 2 * mission.loops + to_goal).max(2 * mission.secrets);
        let reason = format_args!(
            "it must be at least {least}: one for each dead end, two for each loop, and on the way to the goal two \
             more than the locks, one more than the dead ends, and two on each level; and twice the secrets"
        );
        path.field("rooms").require(mission.rooms >= least, mission.rooms, reason)?;
        let lattice = Lattice::new(self, mission);
        let (needed, free) = (mission.cells_needed(self.levels.len()), lattice.free_cells(self).len());
        Path::default().field("sector_chunks").require(
            needed as f32 <= DENSEST * free as f32 && lattice.cells.size().with_y(3).min_element() >= 3,
            self.sector_chunks.to_array(),
            format_args!(
                "that has space for {free} rooms {:.1} m apart, which is too few for the mission's {needed}, with its \
                 secrets and stairs: try {:?}",
                lattice.scale.least_side,
                self.chunks_for(mission).max(self.sector_chunks).to_array()
            ),
        )
    }
}
