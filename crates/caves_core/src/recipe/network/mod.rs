//! Networks of passages: those that water grows, and those that a designer draws.

mod graph;
mod import;
mod karst;
mod passages;
mod thinning;

pub(crate) use graph::Graph;
pub use karst::Karst;
pub use passages::{PassageForm, Passages};

use super::{ENTRANCE, Extent, Protected, Recipe};
use crate::setting::Verdict;

impl Recipe {
    /// A level that has a centreline gets its anchors on that, and no lift shaft through it.
    pub(super) fn resolve_for_networks(&mut self) {
        for number in 0..self.levels.len() {
            let level = &self.levels[number];
            let Some(passages) = level.passages.as_ref().filter(|_| !level.is_placed_by_stage(ENTRANCE))
            else {
                continue;
            };
            let anchors = level.anchors.clone().or_else(|| passages.anchors(self));
            let level = &mut self.levels[number];
            level.anchors = anchors;
            if self.extent == Extent::Bounded {
                let walls = [Protected::Walls(1.0), Protected::Floor(1.0), Protected::Top(1.0)];
                level.protected.get_or_insert_with(|| walls.into());
            }
        }
    }

    pub(super) fn check_networks(&self) -> Verdict {
        self.level_paths().into_iter().try_for_each(|(path, home)| {
            let level = self.level_of(home);
            level.karst.map_or(Ok(()), |karst| karst.check_limits(&path.field("karst")))?;
            level.passages.iter().try_for_each(|it| it.check_limits(&path.field("passages"), self))
        })
    }

    pub(super) fn validate_networks(&self) -> Verdict {
        self.level_paths().into_iter().try_for_each(|(path, home)| {
            let level = self.level_of(home);
            for (field, is_set) in [("karst", level.karst.is_some()), ("passages", level.passages.is_some())]
            {
                let reason = "a mission plans every way between its rooms, so it can have no other passages";
                path.field(field).require(!is_set || self.mission.is_none(), format_args!("set"), reason)?;
            }
            level.karst.map_or(Ok(()), |karst| karst.validate(&path.field("karst"), self, home))?;
            level.passages.iter().try_for_each(|it| it.validate(&path.field("passages"), self, home))
        })
    }
}
