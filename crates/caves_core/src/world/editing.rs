//! Edits, and taking them back.

use glam::Vec3;

use super::CaveWorld;
use crate::{
    edit::{self, Author, Brush, Edit, EditError, Outcome},
    recipe::MaterialId,
    regions::Access,
    sector::{PropId, VeinId},
    space::GridBox,
};

impl CaveWorld {
    /// Digs out a brush. See [`apply`](Self::apply).
    pub fn dig(&mut self, brush: impl Into<Brush>) -> Result<Outcome, EditError> {
        self.apply(&Edit::Dig(brush.into()))
    }

    /// Fills a brush with the level's own rock. See [`apply`](Self::apply).
    pub fn fill(&mut self, brush: impl Into<Brush>) -> Result<Outcome, EditError> {
        self.apply(&Edit::Fill(brush.into()))
    }

    /// Fills a brush with rock of one material. See [`apply`](Self::apply).
    pub fn fill_with(&mut self, brush: impl Into<Brush>, material: MaterialId) -> Result<Outcome, EditError> {
        self.apply(&Edit::FillWith { brush: brush.into(), material })
    }

    /// Gives the rock in a brush another material. See [`apply`](Self::apply).
    pub fn paint(&mut self, brush: impl Into<Brush>, material: MaterialId) -> Result<Outcome, EditError> {
        self.apply(&Edit::Paint { brush: brush.into(), material })
    }

    /// Smooths the walls in a brush. See [`apply`](Self::apply).
    pub fn smooth(&mut self, brush: impl Into<Brush>) -> Result<Outcome, EditError> {
        self.apply(&Edit::Smooth(brush.into()))
    }

    /// Makes a flat surface that faces `normal`, through the middle of a brush. See [`apply`](Self::apply).
    pub fn flatten(&mut self, brush: impl Into<Brush>, normal: Vec3) -> Result<Outcome, EditError> {
        self.apply(&Edit::Flatten { brush: brush.into(), normal })
    }

    /// Takes `damage` from a vein's integrity. See [`apply`](Self::apply).
    pub fn mine(&mut self, vein: VeinId, damage: f32) -> Result<Outcome, EditError> {
        self.apply(&Edit::Mine { vein, damage })
    }

    /// Takes a prop out of the cave for good. See [`apply`](Self::apply).
    pub fn take(&mut self, prop: PropId) -> Result<Outcome, EditError> {
        self.apply(&Edit::Take { prop })
    }

    /// Applies an edit, first loading any sector it needs. A brush outside the cave does nothing.
    pub fn apply(&mut self, edit: &Edit) -> Result<Outcome, EditError> {
        Ok(self.publish(edit)?.0)
    }

    /// Takes back the latest edit that still stands, whoever made it. It is an edit itself, and costs what
    /// that one did. A cave keeps its recipe's [`undo_steps`](crate::Recipe::undo_steps).
    pub fn undo(&mut self) -> Result<Outcome, EditError> {
        self.apply(&Edit::Undo)
    }

    /// Makes again the edit that the latest undo took back, with the outcome it first had. Only its
    /// `breaches` may differ, since liquids have moved on.
    pub fn redo(&mut self) -> Result<Outcome, EditError> {
        self.apply(&Edit::Redo)
    }

    /// The edit that [`undo`](Self::undo) would take back, and who made it.
    pub fn next_undo(&self) -> Option<(Edit, Author)> {
        self.history.journal.done().next_back().map(|done| (done.entry.edit, done.entry.author))
    }

    /// The edit that [`redo`](Self::redo) would make again, and who first made it.
    pub fn next_redo(&self) -> Option<(Edit, Author)> {
        self.history.journal.undone.last().map(|entry| (entry.edit, entry.author))
    }

    /// The sectors that a brush could change. Rock that it cuts loose may lie in others: see [`Outcome::sectors`].
    pub fn sectors_under(&self, brush: &Brush) -> GridBox {
        edit::sectors_under(&self.store, brush)
    }

    /// Draws the sealed cave at `position`, with colliders and fixtures, so that a player can be put in it.
    /// It gives whether there was one.
    ///
    /// This is not an edit: it happens on this machine alone, and replicas stay in step. Saves keep it. The
    /// first dig to reach the cave still reports it as [opened](Outcome::opened), on every machine.
    pub fn enter(&mut self, position: Vec3) -> bool {
        let grid = self.grid();
        self.store.load(grid.sector_at(position));
        let Some(part) = self.store.part_near(position) else { return false };
        let uncovered = self.store.open(part, Access::Entered);
        let was_sealed = !uncovered.is_empty();
        self.reveal.queue(grid, position, uncovered);
        let body = self.generator().recipe().player.height;
        self.reveal.draw(&mut self.store, grid.samples_around(position - body, position + body).chunks());
        was_sealed
    }
}
