//! The light at the vertices of chunks.

use bevy::prelude::*;
use caves_core::{ChunkCoord, LightMap};

use crate::{
    cave::LoadedCave,
    entities::ChunkEntities,
    light::{CaveLight, FloodedLight},
    render::attributes::{positions_of, set_light},
    surface::Lit,
};

/// What lights a chunk of a cave that has this `map`. A preview is of other rock than was flooded, and so is `dark`.
pub(in crate::render) fn shining_on<'a>(
    chunk: ChunkCoord,
    cave: &LoadedCave,
    map: Option<&'a LightMap>,
    dark: &'a LightMap,
) -> Option<&'a LightMap> {
    map.map(|map| if std::ptr::eq(cave.drawn(chunk), &cave.world) { map } else { dark })
}

/// Whether two states of a cave's light, which are `None` while it is off, are sure to be the same in `chunk`.
pub(in crate::render) fn is_same(chunk: ChunkCoord, new: Option<&LightMap>, old: Option<&LightMap>) -> bool {
    new.zip(old).map_or(new.is_some() == old.is_some(), |(new, old)| new.lights_like(old, chunk))
}

/// Gives a few meshes the light that their cave has now, or takes that away if it is off.
pub(in crate::render) fn repaint(
    mut meshes: ResMut<Assets<Mesh>>,
    mut caves: Query<(&LoadedCave, &ChunkEntities, Option<&CaveLight>, &mut FloodedLight)>,
    drawn: Query<&Mesh3d>,
) {
    let dark = LightMap::default();
    for (cave, entities, settings, mut light) in &mut caves {
        let mut left = settings.copied().unwrap_or_default().chunks_per_frame.max(1);
        while left > 0
            && let Some(chunk) = light.unpainted.pop_front()
        {
            let handle = entities.get(chunk).and_then(|entity| drawn.get(entity).ok());
            if let Some(mut mesh) = handle.and_then(|handle| meshes.get_mut(handle))
                && let Some(positions) = positions_of(&mesh)
            {
                let map = shining_on(chunk, cave, light.map(), &dark);
                let lit = map.map(|map| Lit::new(&map.at_vertices(chunk, positions)));
                set_light(&mut mesh, lit);
                left -= 1;
            }
        }
    }
}
