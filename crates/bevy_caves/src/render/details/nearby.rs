//! Which chunks have their details, and keeping those true to the rock and its light.

use bevy::{
    platform::collections::HashMap,
    prelude::*,
    tasks::{Task, futures::check_ready},
};
use caves_core::{CHUNK_SIZE, ChunkCoord, Detail, Details, LightMap, SectorCoord};

use super::{
    DrawDetails,
    instances::{Instances, Wall},
};
use crate::{
    cave::{CaveSettings, CaveView, Eye, LoadedCave, pool},
    changes::{CaveChanged, Change},
    entities::{ChunkEntities, FixtureEntities},
    light::FloodedLight,
    render::CaveLook,
    render::light,
};

const MOST_CHUNKS: i32 = 4;
/// How many chunks out of range one keeps its details, so that none flickers at the edge.
const KEEP_MARGIN: f32 = 0.25;

/// The [details](super::CaveDetail) of a [`LoadedCave`], as far as they have been spawned.
#[derive(Component, Default)]
pub struct StrewnDetails {
    /// Kept while each sector is loaded, since an edited one is slow to strew.
    sectors: HashMap<SectorCoord, Details>,
    task: Option<Task<Option<(SectorCoord, Details)>>>,
    chunks: HashMap<ChunkCoord, Spawned>,
    /// What they were spawned for: their range in the world, and the light.
    range: f32,
    light: Option<LightMap>,
    waiting: usize,
}

/// An entity, or none, for each of a chunk's details.
type Spawned = Vec<Option<Entity>>;

impl StrewnDetails {
    /// Whether every chunk that was near a camera by the last `PostUpdate` has them.
    pub fn is_current(&self) -> bool {
        self.waiting == 0
    }

    fn drop_where(&mut self, instances: &mut Instances, is_gone: impl Fn(ChunkCoord) -> bool) {
        let gone = self.chunks.extract_if(|&chunk, _| is_gone(chunk));
        gone.flat_map(|(_, spawned)| spawned).flatten().for_each(|entity| instances.despawn(entity));
    }

    /// Spawns those of a chunk that can be seen, and despawns the rest.
    fn refresh(&mut self, instances: &mut Instances, cave: &LoadedCave, chunk: ChunkCoord, wall: &Wall) {
        let Some(details) = self.sectors.get(&cave.grid().sector_of(chunk)) else { return };
        let (all, visible) = (details.in_chunk(chunk), cave.visible_details(details, chunk));
        let spawned = self.chunks.entry(chunk).or_insert_with(|| vec![None; all.len()]);
        for (place, (entity, detail)) in spawned.iter_mut().zip(all).enumerate() {
            if visible.binary_search(&place).is_err() {
                entity.take().into_iter().for_each(|entity| instances.despawn(entity));
            } else if entity.is_none() {
                *entity = instances.spawn(detail, wall);
            }
        }
    }

    fn relight(&mut self, instances: &mut Instances, cave: &LoadedCave, light: Option<&LightMap>) {
        for (&chunk, spawned) in &self.chunks {
            if !light::is_same(chunk, light, self.light.as_ref())
                && let Some(details) = self.sectors.get(&cave.grid().sector_of(chunk))
            {
                let with_entity = |(entity, detail): (&Option<Entity>, _)| Some(((*entity)?, detail));
                for (entity, detail) in
                    spawned.iter().zip::<&[Detail]>(details.in_chunk(chunk)).filter_map(with_entity)
                {
                    instances.relight(entity, detail, light);
                }
            }
        }
        self.light = light.cloned();
    }

    /// Takes in a sector that is finished, and starts on the first of the `wanted` that is missing.
    fn load(&mut self, cave: &LoadedCave, mut wanted: impl Iterator<Item = SectorCoord>) {
        if let Some(done) = self.task.as_mut().and_then(check_ready) {
            self.sectors.extend(done);
            self.task = None;
        }
        self.sectors.retain(|&sector, _| cave.sector(sector).is_some());
        if self.task.is_none()
            && let Some(sector) = wanted.find(|sector| !self.sectors.contains_key(sector))
        {
            let world = cave.world.clone();
            self.task = Some(pool().spawn(async move { Some((sector, world.details(sector)?)) }));
        }
    }
}

pub(super) fn is_wanted(
    caves: Query<(&DrawDetails, &StrewnDetails)>,
    cameras: Query<(), With<Camera3d>>,
) -> bool {
    caves.iter().any(|(draw, strewn)| draw.range > 0.0 && !cameras.is_empty() || !strewn.chunks.is_empty())
}

pub(super) fn strew(
    mut instances: Instances,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(
        Entity,
        (&LoadedCave, &ChunkEntities, &FixtureEntities, &FloodedLight),
        (&DrawDetails, Ref<CaveLook>, &CaveView),
        &mut StrewnDetails,
    )>,
    cameras: Query<Entity, With<Camera3d>>,
    transforms: TransformHelper,
    settings: Res<CaveSettings>,
) {
    let changes: Vec<&CaveChanged> = changes.read().collect();
    let places = cameras.iter().filter_map(|camera| transforms.compute_global_transform(camera).ok());
    let places: Vec<Vec3> = places.map(|place| place.translation()).collect();
    for (entity, (cave, chunks, fixtures, flooded), (draw, look, view), mut strewn) in &mut caves {
        let (grid, changes) =
            (cave.grid(), changes.iter().filter(|it| it.cave == entity).map(|it| it.change));
        // A tool's view is of other rock than they lie on.
        let is_drawn = view.cutaway.is_none() && !cave.has_preview();
        let radius = draw.range.max(0.0).min((MOST_CHUNKS * CHUNK_SIZE) as f32 * grid.voxel_size);
        let eyes = places.iter().map(|&place| Eye { position: cave.to_cave(place), radius });
        let eyes: Vec<Eye> =
            eyes.filter(|eye| is_drawn && radius > 0.0 && eye.position.is_finite()).collect();
        let gap = |chunk: ChunkCoord| {
            eyes.iter().map(|eye| eye.gap(grid, chunk.samples())).fold(f32::MAX, f32::min)
        };

        let range = radius * cave.frame.scale;
        // The scale of a cave that turns is not exactly constant.
        let has_new_range = (range - strewn.range).abs() > 0.01 * range;
        let is_restyled =
            has_new_range || look.is_changed() || changes.clone().any(|it| it == Change::Restyled);
        if has_new_range {
            strewn.range = range;
        }
        strewn.drop_where(&mut instances, |chunk| {
            let is_hidden = || changes.clone().any(|it| it == Change::ChunkHidden { chunk });
            is_restyled || gap(chunk) > KEEP_MARGIN || is_hidden()
        });
        strewn.relight(&mut instances, cave, flooded.map());

        let around = eyes
            .iter()
            .flat_map(|eye| grid.samples_around(eye.position - radius, eye.position + radius).chunks());
        let is_missing =
            |chunk: &ChunkCoord| !strewn.chunks.contains_key(chunk) && chunks.get(*chunk).is_some();
        let mut missing: Vec<ChunkCoord> =
            around.filter(|&chunk| gap(chunk) <= 0.0).filter(is_missing).collect();
        missing.sort_by(|&a, &b| gap(a).total_cmp(&gap(b)).then(a.cmp(&b)));
        missing.dedup();
        strewn.load(cave, missing.iter().map(|&chunk| grid.sector_of(chunk)));
        strewn.waiting = missing.len();

        missing.retain(|&chunk| strewn.sectors.contains_key(&grid.sector_of(chunk)));
        missing.truncate((settings.streamed_per_frame / 2).max(1));
        let changed = changes.filter_map(|change| match change {
            Change::ChunkChanged { chunk } | Change::FixturesChanged { chunk } => Some(chunk),
            _ => None,
        });
        let mut due: Vec<ChunkCoord> =
            changed.filter(|chunk| strewn.chunks.contains_key(chunk)).chain(missing).collect();
        due.sort_unstable();
        due.dedup();
        for (chunk, entity) in due.into_iter().filter_map(|chunk| Some((chunk, chunks.get(chunk)?))) {
            let corner = grid.position(chunk.samples().min);
            let wall = Wall { entity, corner, fixtures, light: flooded.map(), range: strewn.range };
            strewn.refresh(&mut instances, cave, chunk, &wall);
        }
    }
}
