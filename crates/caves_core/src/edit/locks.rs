//! Opening a mission's locks. A lock has no state but its rock, so saves, replicas and undo need know nothing of it.

use super::{
    EditError,
    sculpting::{Replacement, Sculpting, load_round},
};
use crate::{
    field::{SOLID, Voxels},
    mission::{KeyId, Lock},
    sector::PropId,
    space::ChunkCoord,
    stages::open_gate,
    store::Store,
};

fn lock_of(store: &Store, key: KeyId) -> Option<Lock> {
    store.generator.mission()?.locks.get(usize::from(key.0)).copied()
}

/// Whether the gate has gone, whatever has been put in its place. `None` unless it is a lock that is loaded.
pub(crate) fn is_unlocked(store: &Store, key: KeyId) -> Option<bool> {
    let middle = store.grid.cell(lock_of(store, key)?.position + store.grid.voxel_size / 2.0);
    let (sector, index) = store.locate(ChunkCoord::of(middle))?;
    Some(store.value(middle) < SOLID || sector.traces.paint(index).get(middle).is_some())
}

/// The prop that is this key, if its level is loaded.
pub(crate) fn key_prop(store: &Store, key: KeyId) -> Option<PropId> {
    let plan = store.generator.mission()?;
    let key = plan.keys.get(usize::from(key.0))?;
    let (sector, name) = (plan.rooms[key.room].sector, key.prop_name("key"));
    let mut props = (0..store.sector(sector)?.props().len() as u32).map(|index| PropId { sector, index });
    props.find(|&prop| store.prop_name(prop) == Some(&name))
}

/// The cave without a key's gate. `None` if that has gone already.
pub(super) fn open(store: &mut Store, key: KeyId) -> Result<Option<Sculpting>, EditError> {
    let lock = lock_of(store, key).ok_or_else(|| EditError::no_such_key(key.0, store.generator.mission()))?;
    let (grid, generator) = (store.grid, store.generator.clone());
    let plan = generator.mission().expect("it has a lock");
    let reach = plan.lattice.scale.gauge.storey;
    load_round(store, grid.samples_around(lock.position - reach, lock.position + reach).grown(4));
    let Some(sector) =
        store.sector(grid.sector_at(lock.position)).filter(|_| is_unlocked(store, key) == Some(false))
    else {
        return Ok(None);
    };
    let mut field = sector.field.clone();
    let samples = open_gate(&mut field, plan, &lock).moved(sector.offset());
    let chunks = samples.chunks().filter_map(|coord| {
        Some(Replacement {
            after: field.chunks[sector.chunk_index(coord)?].clone(),
            ..Replacement::unchanged(store, coord, samples)?
        })
    });
    Ok(Sculpting::new(lock.position, chunks.collect()).and_then(Sculpting::finished))
}
