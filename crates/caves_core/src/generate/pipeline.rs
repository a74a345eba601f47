//! The stages that make a sector, and their order.

use std::{fmt, sync::Arc};

use glam::Vec2;

use crate::{
    draft::{Draft, Stage},
    stages,
};

/// The stages that shape a sector. Protection, regions, checks, lakes, veins and props always follow them, so no
/// stage can break a promise without it being reported.
#[derive(Clone)]
pub struct Pipeline {
    slots: Vec<Slot>,
    heights: Option<Arc<dyn Fn(Vec2) -> f32 + Send + Sync>>,
    is_built_in: bool,
}

/// A stage, and what its place in the pipeline means.
#[derive(Clone)]
pub(super) struct Slot {
    pub stage: Arc<dyn Stage>,
    /// Whether a [remembering](super::Generator::remembering) generator keeps the draft from just before
    /// it. Each costs a copy of the sector, so only those after slow stages do.
    pub is_checkpoint: bool,
    /// Whether what it does to rooms and [kept](Draft::keep) shapes is taken back.
    pub spares_kept: bool,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// Decides the terrain's heights.
    Ground,
    Shaping,
    /// The first to make way for the player. Rock added before it cannot block a link.
    Clearing,
    /// Comes after every stage of a game's own.
    Closing,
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
        let built_in = |role, name, run: fn(&mut Draft)| Slot::new(role, (name, run));
        let slots = vec![
            built_in(Role::Ground, GROUND, |draft| stages::ground(draft, None)),
            built_in(Role::Shaping, "floor plan", stages::floor_plan).sparing_kept(),
            built_in(Role::Shaping, "mission rooms", stages::mission_rooms),
            built_in(Role::Shaping, "rooms", stages::rooms),
            built_in(Role::Shaping, "automaton", stages::automaton).sparing_kept(),
            built_in(Role::Shaping, "caverns", stages::caverns).sparing_kept(),
            built_in(Role::Shaping, "ledges", stages::ledges).sparing_kept(),
            built_in(Role::Shaping, "terrain", stages::terrain).sparing_kept(),
            built_in(Role::Shaping, "karst", stages::karst).sparing_kept(),
            built_in(Role::Shaping, "passages", stages::passages).sparing_kept(),
            built_in(Role::Shaping, "side tunnels", stages::side_tunnels).sparing_kept().checkpoint(),
            built_in(Role::Clearing, "anchors", stages::anchors).sparing_kept(),
            built_in(Role::Shaping, "passage routes", stages::passage_routes).sparing_kept(),
            built_in(Role::Shaping, "worms", stages::worms).sparing_kept(),
            built_in(Role::Shaping, "mission ways", stages::mission_ways),
            built_in(Role::Shaping, "lake beds", stages::lake_beds).sparing_kept(),
            built_in(Role::Shaping, "loose rock", stages::loose_rock).sparing_kept(),
            built_in(Role::Shaping, "dripstone", stages::dripstone).sparing_kept().checkpoint(),
            built_in(Role::Shaping, "fallen blocks", stages::fallen_blocks).sparing_kept(),
            built_in(Role::Closing, "protection", stages::protection),
            built_in(Role::Closing, "ways back", stages::ways_back).sparing_kept(),
            built_in(Role::Closing, "regions", stages::regions),
            built_in(Role::Closing, "checks", stages::checks),
            built_in(Role::Closing, "lakes", stages::lakes),
            built_in(Role::Closing, "veins", stages::veins).checkpoint(),
            built_in(Role::Closing, "props", stages::props),
        ];
        Self { slots, heights: None, is_built_in: true }
    }
}

const GROUND: &str = "ground";

impl Slot {
    fn new(role: Role, stage: impl Stage + 'static) -> Self {
        Self { stage: Arc::new(stage), is_checkpoint: false, spares_kept: false, role }
    }

    fn sparing_kept(self) -> Self {
        Self { spares_kept: true, ..self }
    }

    fn checkpoint(self) -> Self {
        Self { is_checkpoint: true, ..self }
    }
}

impl Pipeline {
    /// Adds a stage after the other shaping stages.
    #[must_use]
    pub fn with(self, stage: impl Stage + 'static) -> Self {
        let place = self.first(Role::Closing);
        self.with_at(place, stage)
    }

    /// Adds a stage before the one called `name`. Rock added before `"anchors"` cannot block a link.
    pub fn with_before(self, name: &str, stage: impl Stage + 'static) -> Result<Self, UnknownStage> {
        let shaping = self.stages().take(self.first(Role::Closing));
        let known: Vec<String> = shaping.map(|stage| stage.name().into()).collect();
        let place = known.iter().position(|known| known == name);
        Ok(self.with_at(place.ok_or(UnknownStage { name: name.into(), known })?, stage))
    }

    /// Shapes the recipe's [`Terrain`](crate::Terrain) with `heights` in place of noise. It is given x and z
    /// and returns y, all metres in the cave's frame, and the result is kept within the terrain's `height`.
    #[must_use]
    pub fn with_heights(mut self, heights: impl Fn(Vec2) -> f32 + Send + Sync + 'static) -> Self {
        let (place, heights) = (self.first(Role::Ground), Arc::new(heights));
        self.heights = Some(heights.clone());
        self.is_built_in = false;
        self.slots[place].stage =
            Arc::new((GROUND, move |draft: &mut Draft| stages::ground(draft, Some(&*heights))));
        self
    }

    /// Every stage, in the order they run.
    pub fn stages(&self) -> impl Iterator<Item = &dyn Stage> {
        self.slots.iter().map(|slot| &*slot.stage)
    }

    /// Whether a game has changed none of it, so that every release makes the same sectors.
    pub(crate) fn is_built_in(&self) -> bool {
        self.is_built_in
    }

    /// Adds a stage before all the others.
    pub(crate) fn with_first(self, stage: impl Stage + 'static) -> Self {
        self.with_at(0, stage)
    }

    /// Adds a stage at the last point where the rock that it adds cannot block a link.
    pub(crate) fn with_before_links(self, stage: impl Stage + 'static) -> Self {
        let place = self.first(Role::Clearing);
        self.with_at(place, stage)
    }

    /// What [`with_heights`](Self::with_heights) was given.
    pub(super) fn heights(&self) -> Option<stages::Heights<'_>> {
        Some(self.heights.as_deref()?)
    }

    pub(super) fn slots(&self) -> &[Slot] {
        &self.slots
    }

    fn first(&self, role: Role) -> usize {
        self.slots.iter().position(|slot| slot.role == role).expect("built-in stages are never removed")
    }

    fn with_at(mut self, place: usize, stage: impl Stage + 'static) -> Self {
        self.slots.insert(place, Slot::new(Role::Shaping, stage));
        self.is_built_in = false;
        self
    }
}

impl fmt::Debug for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.stages().map(Stage::name)).finish()
    }
}
