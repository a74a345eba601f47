//! Paths that keep out of liquid, or in it.

use glam::Vec3;

use super::{diggable, liquids};
use crate::{
    navigate::{self, Agent, Budget, NoPath, Path},
    recipe::LiquidId,
    space::GridBox,
    store::Store,
};

/// What a path may go through.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Medium {
    /// Air, and any liquid that is not molten. A walker goes along the bottom.
    #[default]
    NotMolten,
    /// Air, and liquid that is not molten and comes no further up the body than this, in metres.
    Wading(f32),
    /// Only this liquid, as for a fish.
    Only(LiquidId),
    /// Air and every liquid.
    Any,
}

impl Medium {
    /// Boxes round the samples of liquid that it may keep a body out of. `None` if it keeps it out of the air.
    pub(crate) fn barred_liquid(self, store: &Store) -> Option<Vec<GridBox>> {
        let is_barred = |liquid| match self {
            Self::NotMolten => is_molten(store, liquid),
            other => other != Self::Any,
        };
        let barred = liquids::bodies(store).filter(|(_, body)| is_barred(body.liquid));
        (!matches!(self, Self::Only(_))).then(|| barred.map(|(_, body)| body.bounds).collect())
    }

    /// Whether the middle of `agent` may be at a point.
    pub(crate) fn allows(self, store: &Store, agent: &Agent, middle: Vec3) -> bool {
        let sole = middle - Vec3::Y * agent.half_height();
        let wet = || {
            liquids::body_over(store, sole)
                .map(|(_, body)| (body.liquid, body.surface() * store.grid.voxel_size))
        };
        match self {
            Self::Only(own) => liquids::body_over(store, middle).is_some_and(|(_, body)| body.liquid == own),
            Self::Wading(depth) => {
                wet().is_none_or(|(liquid, level)| !is_molten(store, liquid) && level - sole.y <= depth)
            }
            Self::NotMolten => wet().is_none_or(|(liquid, _)| !is_molten(store, liquid)),
            Self::Any => true,
        }
    }
}

fn is_molten(store: &Store, liquid: LiquidId) -> bool {
    store.generator.liquids()[usize::from(liquid.0)].molten
}

pub(crate) fn find_path(
    store: &Store,
    ends: [Vec3; 2],
    agent: &Agent,
    medium: Medium,
    budget: Budget,
) -> Result<Path, NoPath> {
    let (region_at, hardness) =
        (|at| store.region_at(at).map(|region| region.id), diggable::hardness(store, agent));
    with_medium(store, agent, medium, |allows| {
        navigate::find_path(store, &hardness, region_at, ends, agent, allows, budget)
    })
}

/// Gives `work` a test of where the middle of `agent` may be, unless it may be anywhere.
pub(super) fn with_medium<T>(
    store: &Store,
    agent: &Agent,
    medium: Medium,
    work: impl FnOnce(Option<&dyn Fn(Vec3) -> bool>) -> T,
) -> T {
    let allows = |middle: Vec3| medium.allows(store, agent, middle);
    let is_barred = medium.barred_liquid(store).is_none_or(|boxes| !boxes.is_empty());
    work(is_barred.then_some(&allows))
}
