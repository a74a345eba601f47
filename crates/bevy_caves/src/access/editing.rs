//! Digging, filling, mining and taking, here or as another machine did.

use bevy::prelude::*;
use caves_core::{
    Brush, CaveWorld, Edit, EditError, GridBox, Outcome, PropId, SectorCoord, VeinId,
    save::{ReplayError, SequencedEdit},
};

use super::{Caves, requests::Action};
use crate::cave::is_endless;

/// How far beyond its shape a brush changes samples, in voxels.
const BRUSH_BAND: i32 = 3;

/// The sectors of `world` that a brush in its frame could change.
fn sectors_under(world: &CaveWorld, brush: &Brush) -> GridBox {
    let ((min, max), grid) = (brush.shape.bounds(), world.grid());
    grid.sectors_over(grid.samples_around(min, max).grown(BRUSH_BAND)).overlap(world.generator().sectors())
}

impl Caves<'_, '_> {
    /// Digs a brush out of every cave it meets, and gives the cubic metres removed.
    pub fn dig(&mut self, brush: impl Into<Brush>) -> Result<f32, EditError> {
        self.brush(brush.into(), Edit::Dig)
    }

    /// Fills a brush with rock in every cave it meets, and gives the cubic metres added.
    pub fn fill(&mut self, brush: impl Into<Brush>) -> Result<f32, EditError> {
        self.brush(brush.into(), Edit::Fill).map(f32::abs)
    }

    fn brush(&mut self, brush: Brush, edit: fn(Brush) -> Edit) -> Result<f32, EditError> {
        let (mut met, mut beyond_reach) = (Vec::new(), None);
        for (entity, cave) in self.placed() {
            let brush = cave.brush_to_cave(brush);
            let is_met = sectors_under(cave, &brush).count() > 0;
            match brush.validate(cave.grid()) {
                Ok(()) => met.extend(is_met.then_some((entity, brush, cave.frame))),
                Err(error @ EditError::TooFar { .. }) if is_endless(cave) => beyond_reach = Some(error),
                // These limits depend on a cave's scale, so only a cave that the brush meets has a say.
                Err(EditError::TooFar { .. } | EditError::TooLarge { .. }) if !is_met => {}
                Err(error) => return Err(error),
            }
        }
        if let Some(error) = beyond_reach.filter(|_| met.is_empty()) {
            return Err(error);
        }
        met.into_iter()
            .map(|(cave, brush, frame)| Ok(frame.volume_to_world(self.apply(cave, &edit(brush))?.removed_m3)))
            .sum()
    }

    /// Takes `damage` from a vein's integrity, which starts at 1, and gives the crystals that came off.
    pub fn mine(&mut self, cave: Entity, vein: VeinId, damage: f32) -> Result<u8, EditError> {
        Ok(self.apply(cave, &Edit::Mine { vein, damage })?.mined.iter().map(|mined| mined.amount).sum())
    }

    /// Takes a prop out of a cave for good: it stays gone through streaming, saves and replication.
    /// [`PropTaken`](crate::PropTaken) follows. Gives false if it was already taken, or has to wait for the
    /// cave to be ready.
    pub fn take(&mut self, cave: Entity, prop: PropId) -> Result<bool, EditError> {
        Ok(!self.apply(cave, &Edit::Take { prop })?.taken.is_empty())
    }

    /// Applies an edit given in the cave's own frame, and fires its events.
    ///
    /// If the cave is not ready, the outcome is empty and the edit waits for it. Its events fire then, or
    /// else [`CaveEditFailed`](crate::CaveEditFailed).
    pub fn apply(&mut self, cave: Entity, edit: &Edit) -> Result<Outcome, EditError> {
        let Ok((_, mut loaded)) = self.loaded.get_mut(cave) else {
            self.requests.push(cave, Action::Edit(*edit));
            return Ok(Outcome::default());
        };
        let (outcome, message) = loaded.world.publish(edit)?;
        self.follow_up(cave, message, &outcome);
        Ok(outcome)
    }

    /// Applies an edit from another machine's [`CaveEdited`](crate::CaveEdited), with the events it had
    /// there. `None` while the cave is not there, or another is on its way: keep the edit, and try it again.
    pub fn replay(&mut self, cave: Entity, message: &SequencedEdit) -> Option<Result<Outcome, ReplayError>> {
        let is_ready = !self.is_generating(cave);
        let (_, mut loaded) = self.loaded.get_mut(cave).ok().filter(|_| is_ready)?;
        let result = loaded.world.replay(message);
        Some(result.inspect(|outcome| self.follow_up(cave, *message, outcome)))
    }

    fn follow_up(&mut self, cave: Entity, message: SequencedEdit, outcome: &Outcome) {
        self.keep_sectors(cave, &message.edit);
        self.announce(cave, message, outcome);
    }

    fn keep_sectors(&mut self, cave: Entity, edit: &Edit) {
        let (Ok((_, loaded)), Ok(mut streaming)) = (self.loaded.get(cave), self.streaming.get_mut(cave))
        else {
            return;
        };
        match edit {
            Edit::Dig(brush) | Edit::Fill(brush) => {
                sectors_under(loaded, brush).iter().for_each(|sector| streaming.keep(SectorCoord(sector)));
            }
            Edit::Mine { vein, .. } => streaming.keep(vein.sector),
            Edit::Take { prop } => streaming.keep(prop.sector),
            _ => {}
        }
    }
}
