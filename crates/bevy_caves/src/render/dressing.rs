//! Giving chunks and fallen pieces their [`RockMaterial`], and keeping it up to date.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use caves_core::{Palette, SectorCoord};

use super::{
    CaveLook, FarRock, MaterialLooks, RockExtension, RockLook, RockMaterial, anchoring::Anchored,
    textures::Textures,
};
use crate::{
    cave::LoadedCave,
    changes::{CaveChanged, Change},
    entities::{ChunkEntities, Debris},
    light::CaveLight,
};

/// The materials made for a cave: one for each [`Style`] that its levels have.
#[derive(Component, Default)]
#[require(Textures)]
pub(super) struct RockMaterials {
    made: Vec<(Style, Handle<RockMaterial>)>,
    /// The strengths of the cave's light when they were written.
    light: Vec4,
}

impl Anchored for RockMaterials {
    type Material = RockMaterial;

    fn materials(&self) -> impl Iterator<Item = &Handle<RockMaterial>> {
        self.made.iter().map(|(_, handle)| handle)
    }

    fn cave_from_world(material: &mut RockMaterial) -> &mut Mat4 {
        &mut material.extension.cave_from_world
    }
}

/// What differs from one level to the next.
#[derive(Clone, Copy, PartialEq)]
struct Style {
    palette: Palette,
    /// The normal of the beds in the cave's frame, if there is a geology.
    bedding: Option<Vec3>,
}

/// All that a cave's materials are made from.
struct Tailor<'a> {
    cave: &'a LoadedCave,
    look: &'a RockLook,
    textures: &'a Textures,
    light: Vec4,
    assets: &'a mut Assets<RockMaterial>,
}

impl Tailor<'_> {
    fn write(&mut self, style: Style, handle: &Handle<RockMaterial>) {
        let base = match self.look {
            RockLook::Material(own) => self.assets.get(own).cloned(),
            _ => Some(RockExtension::material(&style.palette)),
        };
        // A game's own may be added later.
        let Some(mut material) = base else { return };
        if let Some(bedding) = style.bedding {
            material.extension.bedding = bedding;
        }
        material.extension.light = self.light;
        material.extension.looks = MaterialLooks::new(self.cave, self.textures);
        material.extension.look_textures = self.textures.array.clone().unwrap_or(RockExtension::NO_TEXTURES);
        self.assets.insert(handle, material).expect("a strong handle is never stale");
    }

    fn material_for(&mut self, sector: SectorCoord, known: &mut RockMaterials) -> Handle<RockMaterial> {
        let biome = self.cave.generator().recipe().biome_of(sector);
        let bedding = biome.geology.is_some().then(|| self.cave.generator().bedding(sector));
        let style = Style { palette: biome.palette, bedding };
        if let Some((_, handle)) = known.made.iter().find(|(made, _)| *made == style) {
            return handle.clone();
        }
        let handle = self.assets.reserve_handle();
        self.write(style, &handle);
        known.made.push((style, handle.clone()));
        handle
    }
}

pub(super) fn dress(
    mut commands: Commands,
    mut assets: ResMut<Assets<RockMaterial>>,
    mut asset_events: MessageReader<AssetEvent<RockMaterial>>,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(Entity, &LoadedCave, &ChunkEntities, Ref<CaveLook>, &mut RockMaterials, &mut Textures)>,
    lights: Query<&CaveLight>,
    debris: Query<(Entity, Ref<Debris>)>,
    far: Query<(Entity, Ref<FarRock>)>,
    worn: Query<&MeshMaterial3d<RockMaterial>>,
    server: Res<AssetServer>,
) {
    let asset_events: Vec<_> = asset_events.read().collect();
    let (mut restyled, mut shown) = (EntityHashSet::default(), Vec::new());
    for &CaveChanged { cave, change } in changes.read() {
        match change {
            Change::Replaced | Change::Restyled => _ = restyled.insert(cave),
            Change::ChunkShown { chunk } => shown.push((cave, chunk)),
            _ => {}
        }
    }
    for (entity, cave, chunks, look, mut known, mut textures) in &mut caves {
        let is_new = look.is_changed() || restyled.contains(&entity);
        let is_yours = matches!(look.rock, RockLook::Yours);
        if is_new && !is_yours {
            textures.bypass_change_detection().request(cave, &server);
        }
        let retired = if is_new { std::mem::take(&mut known.made) } else { Vec::new() };
        let light = lights.get(entity).map_or(Vec4::ZERO, CaveLight::strengths);
        let mut tailor = Tailor { cave, look: &look.rock, textures: &textures, light, assets: &mut assets };

        let has_new_light = std::mem::replace(&mut known.light, light) != light;
        let has_new_base = matches!(&look.rock, RockLook::Material(own)
            if asset_events.iter().any(|event| event.is_added(own) || event.is_modified(own)));
        for (style, handle) in &known.made {
            if has_new_base || has_new_light || textures.is_changed() {
                tailor.write(*style, handle);
            }
        }

        let due_chunks: Vec<_> = if is_new {
            chunks.iter().collect()
        } else {
            let own = shown.iter().filter(|&&(cave, _)| cave == entity);
            own.filter_map(|&(_, chunk)| Some((chunk, chunks.get(chunk)?))).collect()
        };
        let due_chunks = due_chunks.into_iter().map(|(chunk, part)| (part, cave.grid().sector_of(chunk)));
        let due_debris = debris.iter().filter(|(_, it)| it.cave == entity && (is_new || it.is_added()));
        let due_debris = due_debris.map(|(part, it)| (part, cave.grid().sector_at(it.piece.center)));
        let due_far = far.iter().filter(|(_, it)| it.cave == entity && (is_new || it.is_added()));
        let due_far = due_far.map(|(part, it)| (part, it.sector));
        for (part, sector) in due_chunks.chain(due_debris).chain(due_far) {
            if !is_yours {
                commands.entity(part).try_insert(MeshMaterial3d(tailor.material_for(sector, &mut known)));
            } else if worn.get(part).is_ok_and(|worn| retired.iter().any(|(_, ours)| *ours == worn.0)) {
                commands.entity(part).try_remove::<MeshMaterial3d<RockMaterial>>();
            }
        }
    }
}
