//! Shapes that the built-in stages leave as they are.

use glam::Vec3;

use super::Draft;
use crate::{
    field::Kept,
    space::{RoundedBox, Shape},
};

impl Draft<'_> {
    /// Has the built-in stages that follow leave everything in `shape` as it is, rock or air. Tunnels go
    /// round it, so it must not hold an anchor. Protected rock is still put back in it, pockets are still
    /// filled, and your own stages and the player can still change it.
    pub fn keep(&mut self, shape: &Shape) {
        self.keep_solid(shape.rounded_box());
    }

    /// Whether `position` is in a room or its walls, or in a shape that is [kept](Self::keep).
    pub fn is_kept(&self, position: Vec3) -> bool {
        self.bounds.kept_distance(position) < 0.0
    }

    pub(crate) fn keep_solid(&mut self, solid: RoundedBox) {
        self.kept.get_or_insert_with(|| Kept::nothing(&self.field)).add(&self.field, solid);
        self.bounds.kept.push(solid);
    }

    /// Runs `stage`, and then takes back what it did to anything that is kept.
    pub(crate) fn sparing_kept(&mut self, stage: impl FnOnce(&mut Self)) {
        let before = self.kept.as_ref().map(|kept| kept.note(&self.field));
        stage(self);
        if let Some((kept, before)) = self.kept.as_ref().zip(before) {
            kept.put_back(&mut self.field, before);
        }
    }
}
