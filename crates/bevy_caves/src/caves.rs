//! The system parameter through which a game edits and queries its caves.

use bevy::{ecs::system::SystemParam, prelude::*};
use caves_core::{
    Brush, CaveWorld, Edit, EditError, Outcome, Placement, RecipeError, Region, SectorCoord, Seed, VeinId,
    navigate::{Agent, Budget, NoPath, Path, Spot},
    save::{ReplayError, SequencedEdit},
};

use crate::{
    CaveDug, CaveEdited, CaveOpened, LoadedCave, PropUnsupported, VeinMined,
    chunks::Shown,
    generation::{Generation, Source},
    streaming::Requests,
};

/// Edits and queries for every cave that is ready, in world space.
///
/// An edit changes the cave at once, so later queries see it. Meshes and colliders follow later in
/// the same frame. It conflicts with no query of a game's own.
#[derive(SystemParam)]
pub struct Caves<'w, 's> {
    commands: Commands<'w, 's>,
    loaded: Query<'w, 's, (Entity, &'static mut LoadedCave)>,
    shown: Query<'w, 's, &'static Shown>,
    work: Query<'w, 's, (&'static mut Generation, &'static mut Requests)>,
    #[cfg(not(target_arch = "wasm32"))]
    pub(crate) writing: ResMut<'w, crate::save_files::Writing>,
}

/// Where a ray met a cave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CaveHit {
    /// The cave.
    pub cave: Entity,
    /// In world space.
    pub position: Vec3,
    /// The unit direction of the air.
    pub normal: Vec3,
    /// From the ray's origin, in metres.
    pub distance: f32,
}

impl Caves<'_, '_> {
    /// A cave's data, once it is ready.
    pub fn get(&self, cave: Entity) -> Option<&LoadedCave> {
        self.loaded.get(cave).ok().map(|found| found.1)
    }

    /// Every cave that is ready.
    pub fn iter(&self) -> impl Iterator<Item = (Entity, &LoadedCave)> {
        self.loaded.iter()
    }

    /// The cave whose bounds hold `position`. Of several, one that has air there.
    pub fn at(&self, position: Vec3) -> Option<(Entity, &LoadedCave)> {
        let holding = self.iter().filter(|(_, cave)| {
            cave.generator().check_sector(cave.grid().sector_at(cave.to_cave(position))).is_ok()
        });
        holding.min_by_key(|(_, cave)| cave.is_solid(cave.to_cave(position)))
    }

    /// Digs a brush out of every cave it meets, and gives the cubic metres removed.
    pub fn dig(&mut self, brush: impl Into<Brush>) -> Result<f32, EditError> {
        self.brush(brush.into(), Edit::Dig)
    }

    /// Fills a brush with rock in every cave it meets, and gives the cubic metres added.
    pub fn fill(&mut self, brush: impl Into<Brush>) -> Result<f32, EditError> {
        self.brush(brush.into(), Edit::Fill).map(f32::abs)
    }

    fn brush(&mut self, brush: Brush, edit: fn(Brush) -> Edit) -> Result<f32, EditError> {
        let mut edits = Vec::new();
        for (entity, cave) in self.iter() {
            let (brush, grid) = (cave.brush_to_cave(brush), cave.grid());
            brush.validate(grid)?;
            let (min, max) = brush.shape.bounds();
            if grid
                .sectors_over(grid.samples_around(min, max).grown(2))
                .overlap(cave.generator().sectors())
                .count()
                > 0
            {
                edits.push((entity, edit(brush), cave.frame));
            }
        }
        edits
            .into_iter()
            .map(|(cave, edit, frame)| Ok(frame.volume_to_world(self.apply(cave, &edit)?.removed_m3)))
            .sum()
    }

    /// Takes `damage` from a vein's integrity, which starts at 1, and gives the crystals that came off.
    pub fn mine(&mut self, cave: Entity, vein: VeinId, damage: f32) -> Result<u8, EditError> {
        Ok(self.apply(cave, &Edit::Mine { vein, damage })?.mined.iter().map(|mined| mined.amount).sum())
    }

    /// Applies an edit given in the cave's own frame, and fires its events. It does nothing if the cave
    /// is not ready.
    pub fn apply(&mut self, cave: Entity, edit: &Edit) -> Result<Outcome, EditError> {
        let Ok((_, mut loaded)) = self.loaded.get_mut(cave) else { return Ok(Outcome::default()) };
        let (outcome, message) = loaded.world.publish(edit)?;
        self.announce(cave, message, &outcome);
        Ok(outcome)
    }

    /// Applies an edit from another machine's [`CaveEdited`], with the events it had there. `None` while
    /// the cave is on its way: keep the edit, and try it again.
    pub fn replay(&mut self, cave: Entity, message: &SequencedEdit) -> Option<Result<Outcome, ReplayError>> {
        let is_ready = !self.is_generating(cave);
        let result = self.loaded.get_mut(cave).ok().filter(|_| is_ready)?.1.world.replay(message);
        Some(result.inspect(|outcome| self.announce(cave, *message, outcome)))
    }

    fn announce(&mut self, entity: Entity, message: SequencedEdit, outcome: &Outcome) {
        let Ok((_, cave)) = self.loaded.get(entity) else { return };
        self.commands.trigger(CaveEdited { entity, message });
        if let Edit::Dig(brush) | Edit::Fill(brush) = message.edit
            && outcome.removed_m3 != 0.0
        {
            let ((min, max), removed_m3) =
                (brush.shape.bounds(), cave.frame.volume_to_world(outcome.removed_m3));
            self.commands.trigger(CaveDug { entity, position: cave.to_world(min.midpoint(max)), removed_m3 });
        }
        for opened in &outcome.opened {
            let (breach, volume_m3) =
                (cave.to_world(opened.breach), cave.frame.volume_to_world(opened.volume_m3));
            self.commands.trigger(CaveOpened { entity, region: opened.region, breach, volume_m3 });
        }
        for mined in outcome.mined.iter().cloned() {
            let caves_core::Mined { vein, position, mineral, amount, integrity } = mined;
            self.commands.trigger(VeinMined {
                entity,
                vein,
                position: cave.to_world(position),
                mineral,
                amount,
                integrity,
            });
        }
        for &prop in &outcome.unsupported {
            let chunks = self.shown.get(entity).into_iter().flat_map(|shown| shown.chunks.values());
            let prop_entity =
                chunks.flat_map(|chunk| &chunk.1.props).find(|known| known.0 == prop).map(|known| known.1);
            self.commands.trigger(PropUnsupported { entity, prop, prop_entity });
        }
    }

    /// The first rock along a ray, within `max_distance` metres. Space outside every cave is empty.
    pub fn raycast(&self, origin: Vec3, direction: impl Into<Vec3>, max_distance: f32) -> Option<CaveHit> {
        let direction: Vec3 = direction.into();
        let hits = self.iter().filter_map(|(entity, cave)| {
            let (turn, scale) = (cave.frame.rotation, cave.frame.scale);
            let hit = cave.raycast(cave.to_cave(origin), turn.inverse() * direction, max_distance / scale)?;
            Some(CaveHit {
                cave: entity,
                position: cave.to_world(hit.position),
                normal: turn * hit.normal,
                distance: hit.distance * scale,
            })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Whether `position` is in a cave's rock. The air of a sealed cave is not.
    pub fn is_solid(&self, position: Vec3) -> bool {
        self.at(position).is_some_and(|(_, cave)| cave.is_solid(cave.to_cave(position)))
    }

    /// The distance to the nearest wall in metres, negative in rock, and no more than `limit` either
    /// way. `None` outside every cave.
    pub fn distance_to_wall(&self, position: Vec3, limit: f32) -> Option<f32> {
        let (_, cave) = self.at(position)?;
        Some(cave.distance_to_wall(cave.to_cave(position), limit / cave.frame.scale) * cave.frame.scale)
    }

    /// Where the anchor of this name is, on the highest level that has one.
    pub fn anchor(&self, name: &str) -> Option<Vec3> {
        self.iter().find_map(|(_, cave)| {
            Some(cave.to_world(cave.anchors().find(|anchor| anchor.name == name)?.position))
        })
    }

    /// The body of air at `position`.
    pub fn region_at(&self, position: Vec3) -> Option<Region> {
        let (_, cave) = self.at(position)?;
        let region = cave.region_at(cave.to_cave(position))?;
        Some(Region { volume_m3: cave.frame.volume_to_world(region.volume_m3), ..region })
    }

    /// The visible vein nearest to `position`, within `radius` metres, and its cave.
    pub fn nearest_vein(&self, position: Vec3, radius: f32) -> Option<(Entity, VeinId)> {
        let (entity, cave) = self.at(position)?;
        Some((entity, cave.nearest_vein(cave.to_cave(position), radius / cave.frame.scale)?))
    }

    /// A way for `agent` between two places in one cave, on the rock as it is now. The agent's sizes
    /// and its idea of up are in the cave's own frame.
    pub fn find_path(&self, from: Vec3, to: Vec3, agent: &Agent, budget: Budget) -> Result<Path, NoPath> {
        let (_, cave) = self.at(from).ok_or(NoPath::NoStart)?;
        match cave.find_path(cave.to_cave(from), cave.to_cave(to), agent, budget) {
            Ok(path) => {
                Ok(Path { points: path.points.into_iter().map(|point| cave.to_world(point)).collect() })
            }
            Err(NoPath::Unreachable { nearest }) => {
                Err(NoPath::Unreachable { nearest: cave.to_world(nearest) })
            }
            Err(NoPath::OverBudget { nearest }) => {
                Err(NoPath::OverBudget { nearest: cave.to_world(nearest) })
            }
            Err(other) => Err(other),
        }
    }

    /// Up to `count` seeded places on the floors, walls or ceilings of a cave's open air, for spawning
    /// things. There are none until it is ready. The sizes in `place` are in the cave's own frame.
    pub fn find_spots(
        &self,
        cave: Entity,
        place: &Placement,
        count: usize,
        seed: impl Into<Seed>,
    ) -> Result<Vec<Spot>, RecipeError> {
        let Some(cave) = self.get(cave) else { return Ok(Vec::new()) };
        let to_world = |spot: Spot| Spot {
            position: cave.to_world(spot.position),
            normal: cave.frame.rotation * spot.normal,
        };
        Ok(cave.find_spots(place, count, seed)?.into_iter().map(to_world).collect())
    }

    /// Loads a level of a bounded cave before any viewer comes near it, counting from 0 at the top.
    /// [`CaveProgress`](crate::CaveProgress) follows it from the next frame.
    pub fn load_level(&mut self, cave: Entity, level: u8) {
        if let Ok((_, mut requests)) = self.work.get_mut(cave) {
            requests.levels.insert(SectorCoord::new(0, -i32::from(level), 0));
        }
    }

    /// Whether a new cave is on its way for this entity.
    pub fn is_generating(&self, cave: Entity) -> bool {
        self.work.get(cave).is_ok_and(|work| work.0.is_busy())
    }

    /// Generates a cave again, dropping every edit.
    pub fn reset(&mut self, cave: Entity) {
        if let Ok((mut generation, ..)) = self.work.get_mut(cave) {
            generation.restart();
        }
    }

    /// Swaps in a world made elsewhere, as [`load_bytes`](Self::load_bytes) does with a save.
    pub fn replace(&mut self, cave: Entity, world: CaveWorld) {
        self.replace_from(cave, Box::new(|_| Ok(world)));
    }

    pub(crate) fn replace_from(&mut self, cave: Entity, source: Source) {
        if let Ok((mut generation, _)) = self.work.get_mut(cave) {
            generation.replace(source);
        }
    }
}
