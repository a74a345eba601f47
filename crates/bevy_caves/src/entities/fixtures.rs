//! Veins and props, and what their entities should look like.

use bevy::prelude::*;
use caves_core::{ChunkCoord, PropId, VeinId};

use crate::cave::{CaveView, LoadedCave};

/// A vein in open air: a child of its cave, on the wall, with y pointing into the air. Observe
/// `On<Add, CaveVein>` to attach your own scene, and `On<Insert, CaveVein>` to follow its damage.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct CaveVein {
    /// What [`Caves::mine`](crate::Caves::mine) and saves call it.
    #[reflect(ignore, clone)]
    pub id: VeinId,
    /// The name of its mineral.
    pub mineral: String,
    /// How many crystals it has left.
    pub crystals: u8,
    /// From 1, untouched, towards 0, when it despawns.
    pub integrity: f32,
}

/// One of a recipe's props, in open air: a child of its cave, on the rock, with y pointing into the
/// air. A room's marker faces along its -z. It is invisible until you attach something, on `On<Add, CaveProp>`.
///
/// It despawns when its chunk goes out of view, or when it is [taken](crate::Caves::take). One that you
/// have given another parent, or moved over 2 m, is yours to keep.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct CaveProp {
    /// What events and [`Caves::take`](crate::Caves::take) call it.
    #[reflect(ignore, clone)]
    pub id: PropId,
    /// What the recipe calls it.
    pub name: String,
}

/// Names a vein or a prop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum FixtureId {
    Vein(VeinId),
    Prop(PropId),
}

/// A vein or a prop that can be seen.
pub(super) struct Fixture {
    pub id: FixtureId,
    /// In the cave's frame.
    pub transform: Transform,
    /// From 1 to 0. Its component is inserted again whenever this changes.
    pub integrity: f32,
}

impl Fixture {
    /// Those in `chunk` that should have an entity.
    pub fn visible(cave: &LoadedCave, chunk: ChunkCoord, view: CaveView) -> impl Iterator<Item = Self> {
        // A preview hides those that it does not have, and adds none: a game could not use them.
        let drawn = cave.drawn(chunk);
        let veins =
            cave.visible_veins(chunk).filter(|&(id, _)| drawn.vein(id).is_some()).map(|(id, vein)| {
                let look = vein.look(id);
                let transform = Transform::from_translation(vein.position)
                    .with_rotation(look.rotation)
                    .with_scale(Vec3::splat(look.scale));
                Self { id: FixtureId::Vein(id), transform, integrity: vein.integrity }
            });
        let props =
            cave.visible_props(chunk).filter(|&(id, _)| drawn.prop(id).is_some()).map(|(id, prop)| {
                let transform = Transform::from_translation(prop.position).with_rotation(prop.rotation());
                Self { id: FixtureId::Prop(id), transform, integrity: 1.0 }
            });
        let top = view.cutaway.unwrap_or(f32::MAX);
        veins.chain(props).filter(move |fixture| fixture.transform.translation.y <= top)
    }

    /// Inserts its [`CaveVein`] or [`CaveProp`], and `more` in the same step, so that observers see both.
    pub fn insert(&self, entity: &mut EntityCommands, cave: &LoadedCave, more: impl Bundle) {
        match self.id {
            FixtureId::Vein(id) => {
                let mineral = cave.mineral(id).map_or_else(String::new, |mineral| mineral.name.clone());
                let crystals = cave.vein(id).map_or(0, |vein| vein.crystals());
                entity.try_insert((CaveVein { id, mineral, crystals, integrity: self.integrity }, more))
            }
            FixtureId::Prop(id) => entity
                .try_insert((CaveProp { id, name: cave.prop_name(id).unwrap_or_default().into() }, more)),
        };
    }
}

impl FixtureId {
    /// Whether it is a prop that lost its footing. What becomes of that is for the game to decide.
    pub(super) fn is_loose(self, cave: &LoadedCave) -> bool {
        matches!(self, Self::Prop(id) if cave.prop(id).is_some_and(|prop| !prop.supported && !prop.taken))
    }
}
