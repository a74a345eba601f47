//! Fog for a camera that is under a liquid.

use bevy::prelude::*;

use super::DrawLiquids;
use crate::{cave::LoadedCave, liquids::InLiquid};

/// On a camera that is under: the fog that it had before.
#[derive(Component)]
pub(in crate::render) struct ClearAir(Option<DistanceFog>);

pub(in crate::render) fn cloud_cameras(
    mut commands: Commands,
    cameras: Query<(Entity, Option<&DistanceFog>, Option<&ClearAir>), With<Camera3d>>,
    caves: Query<(Entity, &LoadedCave, &DrawLiquids)>,
    transforms: TransformHelper,
) {
    for (entity, fog, clear_air) in &cameras {
        let murky = caves.iter().filter(|(.., wanted)| wanted.murk).map(|(entity, cave, _)| (entity, cave));
        let found = transforms
            .compute_global_transform(entity)
            .ok()
            .and_then(|eye| InLiquid::find(murky, eye.translation()));
        let look = found
            .and_then(|found| Some(caves.get(found.cave).ok()?.1.liquids()[usize::from(found.id.0)].look));
        let mut camera = commands.entity(entity);
        match (look, clear_air) {
            (Some(look), _) => {
                let color = LinearRgba::from(Color::srgb_from_array(look.deep.into())) * (0.8 + look.glow);
                let falloff = FogFalloff::Exponential { density: 1.5 / look.clarity };
                camera.try_insert_if_new(ClearAir(fog.cloned()));
                camera.try_insert(DistanceFog { color: color.with_alpha(1.0).into(), falloff, ..default() });
            }
            (None, Some(ClearAir(own))) => {
                camera.try_remove::<(ClearAir, DistanceFog)>();
                own.iter().for_each(|own| _ = camera.try_insert(own.clone()));
            }
            (None, None) => {}
        }
    }
}
