//! The steps that make a sector, and their order.

use std::{fmt, sync::Arc};

use glam::Vec2;

use crate::{
    draft::{Draft, Stage},
    stages,
};

/// The stages that shape a sector. Protection, regions, checks, veins and props always follow them, so no
/// stage can break a promise without it being reported.
#[derive(Clone)]
pub struct Pipeline {
    shaping: Vec<Arc<dyn Stage>>,
}

/// A stage was to go before one that is not there.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("no shaping stage is named {name:?}; there are {known:?}")]
pub struct UnknownStage {
    /// The name asked for.
    pub name: String,
    /// The names there are.
    pub known: Vec<String>,
}

impl Default for Pipeline {
    fn default() -> Self {
        Self { shaping: Vec::new() }
            .with((GROUND, |draft: &mut Draft| stages::ground(draft, None)))
            .with(("floor plan", stages::floor_plan))
            .with(("automaton", stages::automaton))
            .with(("caverns", stages::caverns))
            .with(("terrain", stages::terrain))
            .with(("side tunnels", stages::side_tunnels))
            .with(("anchors", stages::anchors))
            .with(("worms", |draft: &mut Draft| {
                draft.close_links();
                stages::causeway(draft);
                stages::worms(draft);
            }))
            .with(("loose rock", stages::loose_rock))
            .with(("dripstone", stages::dripstone))
    }
}

const GROUND: &str = "ground";

const CLOSING: [(&str, fn(&mut Draft)); 5] = [
    ("protection", stages::protection),
    ("regions", stages::regions),
    ("checks", stages::checks),
    ("veins", stages::veins),
    ("props", stages::props),
];

impl Pipeline {
    /// Adds a stage after the other shaping stages.
    #[must_use]
    pub fn with(mut self, stage: impl Stage + 'static) -> Self {
        self.shaping.push(Arc::new(stage));
        self
    }

    /// Adds a stage before the one called `name`. Rock added before `"anchors"` cannot block a link.
    pub fn with_before(mut self, name: &str, stage: impl Stage + 'static) -> Result<Self, UnknownStage> {
        let known: Vec<String> = self.shaping.iter().map(|stage| stage.name().into()).collect();
        let place = known.iter().position(|known| known == name);
        self.shaping.insert(place.ok_or(UnknownStage { name: name.into(), known })?, Arc::new(stage));
        Ok(self)
    }

    /// Shapes the recipe's [`Terrain`](crate::Terrain) with `heights` in place of noise. It is given x and z
    /// and returns y, all metres in the cave's frame, and the result is kept within the terrain's `height`.
    #[must_use]
    pub fn with_heights(mut self, heights: impl Fn(Vec2) -> f32 + Send + Sync + 'static) -> Self {
        let ground = self.shaping.iter_mut().find(|stage| stage.name() == GROUND);
        *ground.expect("stages are never removed") =
            Arc::new((GROUND, move |draft: &mut Draft| stages::ground(draft, Some(&heights))));
        self
    }

    /// Every stage, in the order they run.
    pub fn stages(&self) -> impl Iterator<Item = &dyn Stage> {
        self.shaping.iter().map(|stage| &**stage).chain(CLOSING.iter().map(|stage| stage as &dyn Stage))
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.stages().map(Stage::name)).finish()
    }
}
