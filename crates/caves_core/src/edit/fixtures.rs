//! What edits do to veins and props.

use glam::Vec3;

use super::{Applied, EditError, Mined, error::require_amount, sculpting::Sculpting};
use crate::{
    field::Voxels,
    sector::{Kind, PropId, PropState, VeinId, VeinState},
    store::Store,
};

/// How far the wall may retreat from something before it comes loose, in voxels.
const ROOT_DEPTH: f32 = 0.25;

/// Whether rock holds something that is rooted at `position`.
pub(crate) fn holds(store: &Store, position: Vec3) -> bool {
    store.depth(position) >= -ROOT_DEPTH * store.grid.voxel_size
}

/// The fixtures of one kind whose rock a brush has taken, each with its state.
fn uprooted<K: Kind>(store: &Store, sculpting: &Sculpting) -> Vec<(K::Id, K)> {
    let near = sculpting.reach.grown(1);
    let fixtures =
        near.chunks().flat_map(|chunk| store.fixtures_in::<K>(chunk)).filter(|(_, it)| it.needs_rock());
    let loose =
        fixtures.filter(|(_, it)| near.contains(store.grid.cell(it.position)) && !holds(store, it.position));
    loose.map(|(id, fixture)| (id, fixture.state)).collect()
}

/// A vein that comes loose is mined out.
pub(super) fn dislodge_veins(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    for (id, _) in uprooted::<VeinState>(store, sculpting) {
        damage_vein(store, id, 1.0, applied);
    }
}

pub(super) fn unsupport_props(store: &mut Store, sculpting: &Sculpting, applied: &mut Applied) {
    for (id, state) in uprooted::<PropState>(store, sculpting) {
        store.set_state(id, PropState { supported: false, ..state });
        applied.outcome.unsupported.push(id);
        applied.record.iter_mut().for_each(|record| record.unsupported.push(id));
    }
}

/// The state of a fixture, if the cave has it. Its sector is loaded first.
fn load<K: Kind>(store: &mut Store, id: K::Id) -> Option<K> {
    store.load(K::place(id).0);
    Some(store.fixture::<K>(id)?.state)
}

pub(super) fn mine(
    store: &mut Store,
    id: VeinId,
    damage: f32,
    applied: &mut Applied,
) -> Result<(), EditError> {
    require_amount("damage", damage)?;
    load::<VeinState>(store, id).ok_or(EditError::NoSuchVein(id))?;
    damage_vein(store, id, damage, applied);
    Ok(())
}

pub(super) fn take(store: &mut Store, id: PropId, applied: &mut Applied) -> Result<(), EditError> {
    let state = load::<PropState>(store, id).ok_or(EditError::NoSuchProp(id))?;
    if !state.taken {
        store.set_state(id, PropState { taken: true, ..state });
        applied.outcome.taken.push(id);
        applied.record.iter_mut().for_each(|record| record.taken.push(id));
    }
    Ok(())
}

/// Changes the state of a fixture, if the cave has it.
pub(super) fn restore<K: Kind>(store: &mut Store, id: K::Id, change: impl FnOnce(K) -> K) {
    if let Some(state) = load::<K>(store, id) {
        store.set_state(id, change(state));
    }
}

fn damage_vein(store: &mut Store, id: VeinId, damage: f32, applied: &mut Applied) {
    let Some((&before, mineral)) = store.fixture::<VeinState>(id).zip(store.mineral(id)) else { return };
    if !before.is_present() || damage == 0.0 {
        return;
    }
    let mineral = mineral.name.clone();
    // Ten blows of 0.1 must finish it, whatever the rounding.
    let integrity = Some(before.integrity - damage).filter(|&left| left > 1e-5).unwrap_or(0.0);
    let after = VeinState { integrity, ..before.state };
    store.set_state(id, after);
    applied.record.iter_mut().for_each(|record| record.veins.push((id, before.integrity)));
    applied.outcome.mined.push(Mined {
        vein: id,
        position: before.position,
        mineral,
        amount: before.crystals() - after.crystals(),
        integrity,
    });
}
