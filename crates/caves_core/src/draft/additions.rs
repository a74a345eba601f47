//! The checks and props that a game's own stages add to a draft.

use std::sync::Arc;

use glam::Vec3;

use super::Draft;
use crate::{
    regions::Regions,
    setting::{Path, RecipeError, Verdict},
};

const MAX_PLACED_PROPS: usize = 4096;
/// A prop's kind is a byte, and a recipe may use 64 of them.
const MAX_PROP_NAMES: usize = 192;

/// A promise to be tested on the finished rock.
#[derive(Clone)]
pub(crate) struct Check {
    pub name: String,
    pub test: Arc<dyn Fn(&Draft) -> Result<(), String> + Send + Sync>,
}

/// A prop that waits for the rock to be finished.
#[derive(Clone, Copy)]
pub(crate) struct PlacedProp {
    /// Its place in the draft's `prop_names`.
    pub name: usize,
    pub from: Vec3,
    /// Of unit length.
    pub toward: Vec3,
    pub aim: Aim,
}

/// What a [`PlacedProp`]'s direction is for.
#[derive(Clone, Copy)]
pub(crate) enum Aim {
    /// It stands where that ray meets the rock.
    Ray,
    /// It stays where it is, and faces that way.
    Facing,
}

impl Draft<'_> {
    /// Has `test` run on the finished rock. If it gives an error, which should say what to change, the
    /// attempt fails. If that attempt is still the best, the sector reports it as [unmet](crate::Unmet::Custom).
    pub fn add_check(
        &mut self,
        name: &str,
        test: impl Fn(&Draft) -> Result<(), String> + Send + Sync + 'static,
    ) {
        self.checks.push(Check { name: name.into(), test: Arc::new(test) });
    }

    /// Whether air within this sector joins two points. It is quick in a [check](Self::add_check), but
    /// before then each call labels the whole sector.
    pub fn is_joined(&self, a: Vec3, b: Vec3) -> bool {
        let is_joined = |regions: &Regions| {
            regions.near(&self.field, a).is_some_and(|region| regions.near(&self.field, b) == Some(region))
        };
        self.regions.as_ref().map_or_else(|| is_joined(&Regions::label(&self.field)), is_joined)
    }

    /// Puts a [prop](crate::Prop) called `name` where a ray, `from` a point of air and heading `toward`,
    /// meets the finished rock. If by then it starts in rock or meets none, the attempt fails.
    ///
    /// It is refused if `from` is outside the sector, `toward` is no direction, or the sector would have
    /// more than 4,096 such props or 192 names for them.
    pub fn place_prop(&mut self, name: &str, from: Vec3, toward: Vec3) -> Result<(), RecipeError> {
        self.add_prop(name, from, toward, Aim::Ray)
    }

    pub(crate) fn add_prop(&mut self, name: &str, from: Vec3, toward: Vec3, aim: Aim) -> Verdict {
        let (path, (min, max)) = (Path::default().field("prop"), self.bounds());
        path.field("name").name(name)?;
        let is_inside = from.cmpge(min).all() && from.cmple(max).all();
        path.field("from").require(
            is_inside,
            from.to_array(),
            format_args!("it must lie from {min} to {max}"),
        )?;
        let direction = toward.normalize_or_zero();
        path.field("toward").require(direction != Vec3::ZERO, toward.to_array(), "it must be a direction")?;
        let has_room = self.placed_props.len() < MAX_PLACED_PROPS;
        path.require(has_room, name, format_args!("stages may place {MAX_PLACED_PROPS} props in a sector"))?;
        let name = self.name_prop(name)?;
        self.placed_props.push(PlacedProp { name, from, toward: direction, aim });
        Ok(())
    }

    /// The place of `name` among those that the sector keeps for props that its level does not list.
    pub(crate) fn name_prop(&mut self, name: &str) -> Result<usize, RecipeError> {
        let names = &mut self.fixtures.prop_names;
        let number = names.iter().position(|known| known == name).unwrap_or(names.len());
        let reason = format_args!(
            "the props that stages and biomes place in a sector may have {MAX_PROP_NAMES} names"
        );
        Path::default().field("prop").require(number < MAX_PROP_NAMES, name, reason)?;
        if number == names.len() {
            names.push(name.into());
        }
        Ok(number)
    }
}
