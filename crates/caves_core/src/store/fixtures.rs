//! Finding fixtures by name, and changing them.

use super::Store;
use crate::{
    recipe::Mineral,
    sector::{Fixture, Kind, PropId, PropState, VeinId, VeinState},
    space::ChunkCoord,
};

impl Store {
    /// A fixture, if its sector is loaded.
    pub fn fixture<K: Kind>(&self, id: K::Id) -> Option<&Fixture<K>> {
        let (sector, index) = K::place(id);
        K::all(&self.sector(sector)?.fixtures).get(index as usize)
    }

    /// The fixtures of one kind that still stand in `chunk`.
    pub fn fixtures_in<K: Kind>(&self, chunk: ChunkCoord) -> impl Iterator<Item = (K::Id, &Fixture<K>)> {
        self.locate(chunk).into_iter().flat_map(|(sector, index)| {
            let all = sector.fixtures.in_chunk::<K>(sector.field.coord(index));
            all.filter(|(_, fixture)| fixture.is_present())
                .map(|(index, fixture)| (K::id(sector.coord, index), fixture))
        })
    }

    /// Gives a loaded fixture a new state, which then outlives unloading.
    pub fn set_state<K: Kind>(&mut self, id: K::Id, state: K) {
        let (coord, index) = K::place(id);
        self.keep(coord);
        let sector = self.sector_mut(coord);
        let offset = sector.offset();
        let fixture = &mut K::all_mut(&mut sector.fixtures)[index as usize];
        fixture.state = state;
        let chunk = ChunkCoord::of(fixture.air.as_ivec3() + offset);
        self.changes.fixtures.insert(chunk);
    }

    pub fn mineral(&self, id: VeinId) -> Option<&Mineral> {
        let mineral = self.fixture::<VeinState>(id)?.mineral;
        self.generator.recipe().biome_of(id.sector).veins.minerals.get(usize::from(mineral))
    }

    pub fn prop_name(&self, id: PropId) -> Option<&str> {
        let (kind, biome) =
            (self.fixture::<PropState>(id)?.kind, self.generator.recipe().biome_of(id.sector));
        self.sector(id.sector)?.fixtures.prop_names(biome).nth(kind.into())
    }
}
