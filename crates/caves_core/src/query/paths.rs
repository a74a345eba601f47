//! Paths that keep out of liquid, or in it.

use glam::Vec3;

use super::liquids;
use crate::{
    navigate::{self, Agent, Budget, NoPath, Path},
    recipe::LiquidId,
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

pub(crate) fn find_path(
    store: &Store,
    ends: [Vec3; 2],
    agent: &Agent,
    medium: Medium,
    budget: Budget,
) -> Result<Path, NoPath> {
    let region_at = |position| store.region_at(position).map(|region| region.id);
    with_medium(store, agent, medium, |allows| {
        navigate::find_path(store, region_at, ends, agent, allows, budget)
    })
}

/// Gives `work` a test of where the middle of `agent` may be, unless it may be anywhere.
pub(super) fn with_medium<T>(
    store: &Store,
    agent: &Agent,
    medium: Medium,
    work: impl FnOnce(Option<&dyn Fn(Vec3) -> bool>) -> T,
) -> T {
    let half = match *agent {
        Agent::Walker { height, .. } => height / 2.0,
        Agent::Flyer { radius } => radius,
    };
    let is_molten = |liquid: LiquidId| store.generator.liquids()[usize::from(liquid.0)].molten;
    let allows = |middle: Vec3| {
        let sole = middle - Vec3::Y * half;
        let wet = liquids::body_over(store, sole)
            .map(|(_, body)| (body.liquid, body.surface() * store.grid.voxel_size));
        match medium {
            Medium::Only(own) => {
                liquids::body_over(store, middle).is_some_and(|(_, body)| body.liquid == own)
            }
            Medium::Wading(depth) => {
                wet.is_none_or(|(liquid, level)| !is_molten(liquid) && level - sole.y <= depth)
            }
            Medium::NotMolten | Medium::Any => wet.is_none_or(|(liquid, _)| !is_molten(liquid)),
        }
    };
    let is_barred = match medium {
        Medium::NotMolten => liquids::bodies(store).any(|(_, body)| is_molten(body.liquid)),
        other => other != Medium::Any,
    };
    work(is_barred.then_some(&allows))
}
