//! The meshes of chunks and of fallen pieces.

use std::collections::BTreeSet;

use bevy::{
    camera::{primitives::Aabb, visibility::NoAutoAabb},
    ecs::{entity::EntityHashMap, query::QueryData},
    prelude::*,
};
use caves_core::{CHUNK_SIZE, ChunkCoord, GridBox, LightMap};
use rayon::prelude::*;

use super::{
    ahead::MeshedAhead,
    arriving::{Arriving, Early},
    attributes::{ATTRIBUTE_REST_NORMAL, ATTRIBUTE_REST_POSITION, rock_mesh, vertices_of},
    light,
};
use crate::{
    cave::{CaveView, LoadedCave, MeshOrders},
    changes::{CaveChanged, Change},
    entities::{ChunkEntities, Debris},
    lifecycle::FirstView,
    light::FloodedLight,
    surface::{Coats, Lit, Subject, Surface, corners, shade},
};

/// Fewer chunks than this are meshed on the spot, since rayon may be busy with a sector.
const WORTH_SHARING: usize = 16;

/// Where a cave's meshes may have been made already.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Stock {
    first_view: &'static mut FirstView,
    arriving: &'static mut Arriving,
    ahead: &'static mut MeshedAhead,
}

/// A chunk that needs a mesh.
struct Job<'a> {
    subject: Subject<'a>,
    early: Option<Early>,
    /// What its entity has now.
    worn: Option<&'a Mesh>,
    /// Where the rock has changed since either was made.
    outdated: Option<GridBox>,
}

impl Job<'_> {
    fn finish(self) -> Option<Mesh> {
        let Self { subject, early, worn, outdated } = self;
        let early = early.map(|early| early.mesh);
        let Some(cells) = outdated else { return early.unwrap_or_else(|| subject.surface().map(rock_mesh)) };
        let earlier = early.as_ref().map_or(worn, Option::as_ref).and_then(vertices_of);
        earlier.and_then(|it| subject.patched(it, cells)).or_else(|| subject.surface()).map(rock_mesh)
    }
}

pub(super) fn mesh_chunks(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut changes: MessageReader<CaveChanged>,
    mut caves: Query<(&LoadedCave, &ChunkEntities, &CaveView, &mut FloodedLight, &mut MeshOrders, Stock)>,
    drawn: Query<&Mesh3d>,
) {
    let mut due = EntityHashMap::<BTreeSet<ChunkCoord>>::default();
    for &CaveChanged { cave, change } in changes.read() {
        if let Change::ChunkShown { chunk } | Change::ChunkChanged { chunk } = change {
            due.entry(cave).or_default().insert(chunk);
        }
    }
    let dark = LightMap::default();
    for (cave, chunks) in due {
        let Ok((cave, entities, &view, mut flooded, mut orders, mut stock)) = caves.get_mut(cave) else {
            continue;
        };
        let (mut first, map) = (std::mem::take(&mut stock.first_view.surfaces), flooded.map().cloned());
        let jobs = chunks.into_iter().filter_map(|chunk| {
            let mut outdated = orders.outdated.remove(&chunk);
            let (entity, light) = (entities.get(chunk)?, light::shining_on(chunk, cave, map.as_ref(), &dark));
            let early = stock.ahead.take(cave, chunk, view).inspect(|_| outdated = None);
            let early = early.or_else(|| stock.arriving.ready.remove(&chunk)).or_else(|| {
                let mesh = first.remove(&chunk)?.map(|mut surface| {
                    // With no light at all it would need a shader of its own, for a few frames.
                    surface.coats.light = light.map(|_| Lit::dark(surface.mesh.positions.len()));
                    rock_mesh(surface)
                });
                Some(Early { mesh, light: light.map(|_| dark.clone()) })
            });
            if early.as_ref().is_some_and(|early| !light::is_same(chunk, light, early.light.as_ref())) {
                flooded.repaint([chunk].into_iter());
            }
            let worn = drawn.get(entity).ok().and_then(|handle| meshes.get(handle));
            let subject = Subject { world: cave.drawn(chunk), chunk, view, light };
            Some((entity, Job { subject, early, worn, outdated }))
        });
        let jobs = jobs.collect::<Vec<_>>().into_par_iter().with_min_len(WORTH_SHARING);
        let built: Vec<_> = jobs.map(|(entity, job)| (entity, job.finish())).collect();
        // The whole chunk, so that no dig can leave the bounds behind.
        let bounds = Aabb::from_min_max(Vec3::ZERO, Vec3::splat(CHUNK_SIZE as f32 * cave.grid().voxel_size));
        for (entity, mesh) in built {
            let mut entity = commands.entity(entity);
            match mesh {
                Some(mesh) => entity.try_insert((Mesh3d(meshes.add(mesh)), bounds, NoAutoAabb)),
                None => entity.try_remove::<Mesh3d>(),
            };
        }
    }
}

pub(super) fn mesh_debris(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    caves: Query<&LoadedCave>,
    fallen: Query<(Entity, &Debris), Added<Debris>>,
) {
    for (entity, Debris { cave, piece, .. }) in &fallen {
        let Some(cave) = caves.get(*cave).ok().filter(|_| !piece.mesh.is_empty()) else { continue };
        let calcite = cave.calcite(cave.grid().sector_at(piece.center), &piece.mesh);
        let calcite = calcite.unwrap_or_else(|| vec![0.0; piece.mesh.positions.len()]);
        let coats = Coats {
            shades: calcite.into_iter().map(|calcite| shade(1.0, 0.0, calcite)).collect(),
            corners: corners(&piece.vertex_materials, cave.grid().voxel_size),
            light: None,
        };
        let surface = Surface::new(piece.mesh.clone().into(), coats);
        let rest = caves_core::Mesh::from(surface.mesh.clone());
        let positions: Vec<Vec3> = rest.positions.iter().map(|&at| piece.center + Vec3::from(at)).collect();
        let mesh = rock_mesh(surface)
            .with_inserted_attribute(ATTRIBUTE_REST_POSITION, positions)
            .with_inserted_attribute(ATTRIBUTE_REST_NORMAL, rest.normals);
        commands.entity(entity).try_insert(Mesh3d(meshes.add(mesh)));
    }
}
