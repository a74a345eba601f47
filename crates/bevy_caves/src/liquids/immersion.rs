//! Which liquid a point or an entity is in.

use bevy::prelude::*;
use caves_core::LiquidId;

use crate::cave::LoadedCave;

/// How deep an entity must go to count as under, in metres. So one that bobs at the surface is not always
/// going under and coming out.
const PLUNGE: f32 = 0.05;

/// Gives an entity [`InLiquid`] while its origin is in any, and fires [`Submerged`] and [`Surfaced`] on it.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct FeelsLiquid;

/// The liquid at a point, in world space. As a component it is kept up to date on whatever [`FeelsLiquid`].
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component, opaque)]
#[non_exhaustive]
pub struct InLiquid {
    /// The cave that it lies in.
    pub cave: Entity,
    /// Its place in that cave's [`liquids`](caves_core::CaveWorld::liquids).
    pub id: LiquidId,
    /// Its name, such as `"water"`.
    pub liquid: String,
    /// In metres beneath the surface.
    pub depth: f32,
    /// In metres a second.
    pub current: Vec3,
}

/// An entity that [`FeelsLiquid`] has gone under.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Submerged {
    /// That entity.
    pub entity: Entity,
    /// The name of the liquid.
    pub liquid: String,
}

/// It has come out again, or the liquid has gone.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Surfaced {
    /// That entity.
    pub entity: Entity,
    /// The name of the liquid.
    pub liquid: String,
}

impl InLiquid {
    /// The first of `caves` to have liquid at `position`, in world space.
    pub(crate) fn find<'a>(
        caves: impl IntoIterator<Item = (Entity, &'a LoadedCave)>,
        position: Vec3,
    ) -> Option<Self> {
        caves.into_iter().find_map(|(entity, cave)| {
            let (found, frame) = (cave.liquid_at(cave.to_cave(position))?, cave.frame);
            Some(Self {
                cave: entity,
                id: found.liquid,
                liquid: cave.liquids()[usize::from(found.liquid.0)].name.clone(),
                depth: found.depth * frame.scale,
                current: frame.rotation * found.current * frame.scale,
            })
        })
    }
}

pub(super) fn feel(
    mut commands: Commands,
    mut feelers: Query<
        (Entity, Option<&mut InLiquid>, Has<FeelsLiquid>),
        Or<(With<FeelsLiquid>, With<InLiquid>)>,
    >,
    caves: Query<(Entity, &LoadedCave)>,
    transforms: TransformHelper,
) {
    for (entity, known, feels) in &mut feelers {
        let place = transforms.compute_global_transform(entity).ok().filter(|_| feels);
        let found = place.and_then(|place| InLiquid::find(caves, place.translation()));
        match (known, found) {
            (Some(mut known), Some(found)) if known.liquid == found.liquid => _ = known.set_if_neq(found),
            (known, found) => {
                if let Some(known) = known {
                    commands.entity(entity).try_remove::<InLiquid>();
                    commands.trigger(Surfaced { entity, liquid: known.liquid.clone() });
                }
                if let Some(found) = found.filter(|found| found.depth > PLUNGE) {
                    let liquid = found.liquid.clone();
                    commands.entity(entity).try_insert(found);
                    commands.trigger(Submerged { entity, liquid });
                }
            }
        }
    }
}
