//! Fits settings that are still at their defaults to the rest of a recipe. The defaults suit a person in
//! the default level; each is changed only where it could not work.
//!
//! Values here are not yet checked, so nothing may panic on a NaN or on a range that is upside down.

use caves_layouts::{LayoutRecipe, steps::Rooms};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{Automaton, Bounds, Extent, FloorPlan, Level, Protected, Recipe, Terrain};
use crate::space::{CHUNK_SIZE, SectorCoord};

/// The smallest level in which a person's walkways can turn and pass each other, in metres.
const LEAST_SIZE: Vec3 = Vec3::new(25.0, 12.0, 25.0);
/// The same for a level that gives its upper part to terrain.
const LEAST_SIZE_UNDER_TERRAIN: Vec3 = Vec3::new(25.0, 24.0, 25.0);

impl Recipe {
    /// Adds chunks to a level that small voxels would leave too cramped. That is not done if the recipe
    /// lists anchors or protected shapes, whose positions were chosen for the size that it has.
    pub(super) fn with_room_for_defaults(mut self) -> Self {
        let is_wall = |shape: &Protected| {
            matches!(shape, Protected::Walls(_) | Protected::Floor(_) | Protected::Top(_))
        };
        let lists_places = self.levels.iter().any(|level| {
            !level.anchors().is_empty()
                || !level.protected().iter().all(is_wall)
                || level.rooms.iter().any(|pool| pool.position.is_some())
        });
        let has_terrain = self.levels.iter().any(|level| level.terrain.is_some());
        let least = if has_terrain { LEAST_SIZE_UNDER_TERRAIN } else { LEAST_SIZE };
        // A taller player needs more, but never gets more than the default level has.
        let default = Self::default();
        let least =
            (least * (self.player.height / default.player.height).max(1.0)).min(default.grid().sector_size());
        let needed = (least / (CHUNK_SIZE as f32 * self.voxel_size)).ceil().as_uvec3();
        let asked = self.sector_chunks;
        if self.has_second_edition() && !lists_places {
            self.sector_chunks = asked.max(needed);
        }
        if let Some(mission) = self.mission.as_ref().filter(|_| self.check_scale().is_ok()) {
            self.sector_chunks = self.chunks_for(mission);
        }
        if self.check_scale().is_err() {
            self.sector_chunks = asked;
        }
        self
    }

    /// Protected rock must be resolved first.
    pub(super) fn fit_defaults(&mut self, home: SectorCoord) {
        if !self.has_second_edition() {
            return;
        }
        let number = self.level_number(home);
        self.levels[number].terrain = self.levels[number].terrain.map(|terrain| terrain.fitted(self));
        // These depend on the terrain.
        let bounds = Bounds::new(self, home);
        let floor_plan = self.levels[number].floor_plan.take();
        let floor_plan = floor_plan.map(|plan| plan.fitted(self, &bounds));
        let walled_voxels = (self.extent == Extent::Bounded)
            .then(|| bounds.hollow())
            .map(|(min, max)| (max - min) / self.voxel_size);
        let level = &mut self.levels[number];
        level.floor_plan = floor_plan;
        // With no caverns there is nothing to steer the volume by.
        if !level.caverns.enabled {
            fit(&mut level.volume_percent, Level::default().volume_percent, (0.0, 100.0));
        }
        // Tunnels that take all the air would leave no caverns, and every attempt would miss the volume.
        let (least, most) = Level::default().volume_percent;
        if let Some(tunnels) = level.side_tunnels.filter(|tunnels| tunnels.blind_percent > least) {
            // A share that is out of range is to be refused under its own name.
            let blind = tunnels.blind_percent.min(100.0 - least - most);
            fit(&mut level.volume_percent, (least, most), (blind, blind + least + most));
        }
        level.automaton = level.automaton.map(|automaton| automaton.fitted(level, walled_voxels));
    }
}

pub(super) fn fit<T: PartialEq>(setting: &mut T, default: T, fitted: T) {
    if *setting == default {
        *setting = fitted;
    }
}

impl Terrain {
    fn fitted(mut self, recipe: &Recipe) -> Self {
        let default = Self::default();
        fit(&mut self.cover, default.cover, default.cover.max(2.0 * recipe.voxel_size));
        let allowed = self.allowed_heights(recipe);
        if self.height == default.height
            && ![self.height.0, self.height.1].iter().all(|y| allowed.contains(y))
        {
            // A shallow level gets hills that are smaller every way, so that they are no steeper.
            let depth = recipe.grid().sector_size().y / Recipe::default().grid().sector_size().y;
            let scale = depth.min(1.0);
            fit(&mut self.wavelength, default.wavelength, scale * default.wavelength);
            fit(&mut self.cover, default.cover, (scale * default.cover).max(2.0 * recipe.voxel_size));
            let allowed = self.allowed_heights(recipe);
            let high = (scale * default.height.1).min(*allowed.end());
            // The caves keep their share of the level's depth, even if that flattens the hills.
            let low = (high - (default.height.1 - default.height.0)).max(depth * default.height.0);
            self.height = (low.max(*allowed.start()).min(high), high);
        }
        self
    }
}

impl FloorPlan {
    fn fitted(mut self, recipe: &Recipe, bounds: &Bounds) -> Self {
        let (default, (min, max)) = (Self::default(), bounds.hollow());
        fit(&mut self.cell_size, default.cell_size, default.cell_size.max(Self::least_cell_size(recipe)));
        fit(&mut self.roughness, default.roughness, default.roughness.min(self.cell_size / 2.0));
        let tallest = (max.y - min.y - self.roughness - recipe.voxel_size / 64.0).min(default.height);
        let has_headroom = max.y - default.height - self.roughness >= min.y;
        let height = if has_headroom { default.height } else { tallest };
        fit(&mut self.height, default.height, height.max(recipe.headroom()));
        let room = (max - min).xz();
        if self.layout == default.layout && !self.carved_size().cmple(room).all() {
            self.layout = rooms_within((room - 2.0 * self.roughness) / self.cell_size);
        }
        self
    }
}

/// The default layout, with fewer and smaller rooms, whose floor spans no more than `cells`.
fn rooms_within(cells: Vec2) -> LayoutRecipe {
    let inside = cells.min(Vec2::splat(28.0)).max(Vec2::ONE).as_uvec2();
    let max_size = (inside.min_element() / 3).clamp(1, 7);
    let (min_size, gap) = (max_size.div_ceil(2), 1 + max_size / 6);
    let count = (inside.element_product() / (max_size + gap).pow(2)).clamp(1, 10);
    let rooms = Rooms { count, min_size, max_size, gap, ..Rooms::default() };
    LayoutRecipe::new(inside.x + 2, inside.y + 2).then(rooms)
}

impl Automaton {
    /// Raises the fill if the sponge alone would come near the most air that `level` allows.
    /// `walled_voxels` is the size of the level within its walls, if it has any.
    fn fitted(mut self, level: &Level, walled_voxels: Option<Vec3>) -> Self {
        let (default, (least, most)) = (Self::default(), level.volume_percent);
        // An even fill leaves half the cells air, except that rock spreads some way in from each wall.
        // This and the gain below are curves through measurements of the default rule.
        let spread = (1.3 + 0.95 * (self.rounds as f32).sqrt()) * self.cell_voxels as f32;
        let free =
            walled_voxels.map_or(1.0, |size| (1.0 - 2.0 * spread / size).max(Vec3::ZERO).element_product());
        // Caverns make up whatever is missing, but nothing can take air away.
        let aim = if level.caverns.enabled { 0.55 * most } else { least.midpoint(most) };
        let (aim, most) = if level.floor_plan.is_some() { (0.5 * aim, 0.5 * most) } else { (aim, most) };
        if (self.birth, self.survival) == (default.birth, default.survival) && 50.0 * free > 0.85 * most {
            // The log of the odds of air falls by `gain` for each unit of fill.
            let gain = 1.7 * (108.0 + 160.0 * self.rounds as f32).sqrt();
            let share = (aim / 100.0 / free).clamp(1e-3, 0.5);
            let fill = default.fill + libm::logf((1.0 - share) / share) / gain;
            fit(&mut self.fill, default.fill, (1000.0 * fill).round() / 1000.0);
        }
        self
    }
}
