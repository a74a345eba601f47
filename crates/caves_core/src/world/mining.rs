//! Veins in play: which can be seen, and damage to them.

use glam::{IVec3, Vec3};

use super::CaveWorld;
use crate::{
    ChunkCoord, Edit, EditError, GridBox, Mined, Mineral, Outcome, SectorCoord, Vein, VeinId,
    edit::require_amount,
};

impl CaveWorld {
    /// A vein, if its sector is loaded.
    pub fn vein(&self, id: VeinId) -> Option<&Vein> {
        self.sector(id.sector)?.veins.get(id.index as usize)
    }

    /// What a vein is made of, if its sector is loaded.
    pub fn mineral(&self, id: VeinId) -> Option<&Mineral> {
        self.generator.recipe().level_of(id.sector).veins.minerals.get(usize::from(self.vein(id)?.mineral))
    }

    /// The veins of `chunk` that a player can see: in drawn air, and not mined out.
    pub fn visible_veins(&self, chunk: ChunkCoord) -> impl Iterator<Item = (VeinId, &Vein)> {
        let (sector, veins) = (self.grid.sector_of(chunk), self.in_drawn_air::<Vein>(chunk));
        veins
            .filter(|(_, vein)| vein.integrity > 0.0)
            .map(move |(index, vein)| (VeinId { sector, index }, vein))
    }

    /// The visible vein nearest to `position`, within `radius`: in metres, and at most 128 voxels.
    pub fn nearest_vein(&self, position: Vec3, radius: f32) -> Option<VeinId> {
        let reach = radius.clamp(0.0, 128.0 * self.grid.voxel_size);
        let chunks = self.grid.samples_around(position - reach, position + reach).chunks();
        let veins = chunks
            .flat_map(|chunk| self.visible_veins(chunk))
            .map(|(id, vein)| (id, vein.position.distance(position)));
        veins.filter(|vein| vein.1 <= reach).min_by(|a, b| a.1.total_cmp(&b.1)).map(|vein| vein.0)
    }

    /// Takes `damage` from a vein's integrity. See [`apply`](Self::apply).
    pub fn mine(&mut self, vein: VeinId, damage: f32) -> Result<Outcome, EditError> {
        self.apply(&Edit::Mine { vein, damage })
    }

    pub(super) fn mine_vein(&mut self, id: VeinId, damage: f32) -> Result<Outcome, EditError> {
        require_amount("damage", damage)?;
        self.load(GridBox { min: id.sector.0, max: id.sector.0 }).map_err(|_| EditError::NoSuchVein(id))?;
        self.vein(id).ok_or(EditError::NoSuchVein(id))?;
        Ok(Outcome { mined: self.damage(id, damage).into_iter().collect(), ..Outcome::default() })
    }

    /// Mines out each vein of a sector, near `samples`, whose wall has been dug away.
    pub(super) fn dislodge_veins(&mut self, sector: SectorCoord, samples: GridBox) -> Vec<Mined> {
        let loose = self.uprooted::<Vein>(sector, samples).into_iter();
        loose.filter_map(|index| self.damage(VeinId { sector, index }, 1.0)).collect()
    }

    fn damage(&mut self, id: VeinId, damage: f32) -> Option<Mined> {
        let (before, mineral) = (*self.vein(id)?, self.mineral(id)?.name.clone());
        if before.integrity == 0.0 || damage == 0.0 {
            return None;
        }
        let sector = self.sector_mut(id.sector);
        sector.touched = true;
        let air: IVec3 = before.air.as_ivec3() + sector.offset();
        let vein = &mut sector.veins[id.index as usize];
        // Ten blows of 0.1 must finish it, whatever the rounding.
        vein.integrity = Some(vein.integrity - damage).filter(|&left| left > 1e-5).unwrap_or(0.0);
        let (amount, integrity) = (before.crystals() - vein.crystals(), vein.integrity);
        self.changes.fixtures.insert(ChunkCoord::of(air));
        Some(Mined { vein: id, position: before.position, mineral, amount, integrity })
    }
}
