//! The entities of veins and props.

use bevy::prelude::*;
use caves_core::{ChunkCoord, PropId, VeinId};

use crate::LoadedCave;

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
/// air. It is invisible until you attach something, on `On<Add, CaveProp>`.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct CaveProp {
    /// What events call it.
    #[reflect(ignore, clone)]
    pub id: PropId,
    /// What the recipe calls it.
    pub name: String,
}

/// The veins and props spawned for one chunk.
#[derive(Default)]
pub(crate) struct Fixtures {
    /// Each with the integrity that its entity shows.
    veins: Vec<(VeinId, f32, Entity)>,
    pub props: Vec<(PropId, Entity)>,
}

impl Fixtures {
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.veins.iter().map(|vein| vein.2).chain(self.props.iter().map(|prop| prop.1))
    }

    /// Makes the entities match what can be seen in `chunk`, up to the height `top`.
    pub fn update(
        &mut self,
        commands: &mut Commands,
        (parent, cave): (Entity, &LoadedCave),
        chunk: ChunkCoord,
        top: f32,
    ) {
        let mut gone = std::mem::take(self);
        for (id, vein) in cave.visible_veins(chunk).filter(|(_, vein)| vein.position.y <= top) {
            let mineral = || cave.mineral(id).map_or_else(String::new, |mineral| mineral.name.clone());
            let component =
                || CaveVein { id, mineral: mineral(), crystals: vein.crystals(), integrity: vein.integrity };
            let entity = match gone.veins.extract_if(.., |known| known.0 == id).next() {
                Some((_, integrity, entity)) if integrity == vein.integrity => entity,
                Some((.., entity)) => commands.entity(entity).try_insert(component()).id(),
                None => {
                    let look = vein.look(id);
                    let transform = Transform {
                        translation: vein.position,
                        rotation: look.rotation,
                        scale: Vec3::splat(look.scale),
                    };
                    commands.spawn((component(), cave.frame.child(parent, transform))).id()
                }
            };
            self.veins.push((id, vein.integrity, entity));
        }
        for (id, prop) in cave.visible_props(chunk).filter(|(_, prop)| prop.position.y <= top) {
            let known = gone.props.extract_if(.., |known| known.0 == id).next();
            self.props.push(known.unwrap_or_else(|| {
                let transform = Transform::from_translation(prop.position)
                    .with_rotation(Quat::from_rotation_arc(Vec3::Y, prop.normal));
                let name = cave.prop_name(id).unwrap_or_default().into();
                (id, commands.spawn((CaveProp { id, name }, cave.frame.child(parent, transform))).id())
            }));
        }
        // What becomes of a prop that lost its footing is for the game to decide.
        self.props.extend(
            gone.props.extract_if(.., |known| cave.prop(known.0).is_some_and(|prop| !prop.supported)),
        );
        gone.entities().for_each(|entity| commands.entity(entity).try_despawn());
    }
}
