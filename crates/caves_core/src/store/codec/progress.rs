//! What play changes in a sector, samples aside.

use glam::I16Vec3;

use super::{
    Invalid, require, traces,
    wire::{ChunkStream, Sample},
};
use crate::{
    field::Field,
    recipe::Materials,
    regions::{Access, Regions},
    sector::{Prop, Sector},
};

#[derive(Default)]
pub(crate) struct Progress {
    /// A sample of each open part.
    pub open: Vec<Sample>,
    /// A sample of each part that a player was put in.
    pub entered: Vec<Sample>,
    /// The index and integrity of each damaged vein.
    pub damaged: Vec<(u32, f32)>,
    /// The index of each prop that has lost its rock.
    pub unsupported: Vec<u32>,
    /// The index of each prop that the game has taken.
    pub taken: Vec<u32>,
    /// The materials that edits have laid.
    pub paint: Vec<ChunkStream>,
    /// Where the air that it was generated with differs from a reference, which says where soil lies.
    pub floors: Vec<ChunkStream>,
}

impl Progress {
    /// `reference` is the field that will be at hand when it is restored: the sector's own, or its base.
    pub fn of(sector: &Sector, reference: &Field) -> Self {
        let parts = |access| {
            let parts = sector.regions.parts.iter().filter(|part| part.access == access);
            parts.map(|part| part.first.as_i16vec3().into()).collect()
        };
        let props = |is_listed: fn(&Prop) -> bool| {
            (0..).zip(sector.props()).filter(|(_, prop)| is_listed(prop)).map(|(index, _)| index).collect()
        };
        let veins = (0..).zip(sector.veins()).map(|(index, vein)| (index, vein.integrity));
        Self {
            open: parts(Access::Open),
            entered: parts(Access::Entered),
            damaged: veins.filter(|&(_, integrity)| integrity != 1.0).collect(),
            unsupported: props(|prop| !prop.supported),
            taken: props(|prop| prop.taken),
            paint: traces::pack_paint(sector),
            floors: traces::pack_floors(sector, reference),
        }
    }

    /// Brings a sector that has its final samples, and untouched veins and props, up to date.
    pub fn restore(
        &self,
        sector: &mut Sector,
        reference: &Field,
        materials: &Materials,
    ) -> Result<(), Invalid> {
        sector.touched = true;
        traces::unpack_paint(&self.paint, sector, materials)?;
        traces::unpack_floors(&self.floors, sector, reference)?;
        sector.regions = Regions::label(&sector.field);
        for (samples, access) in [(&self.entered, Access::Entered), (&self.open, Access::Open)] {
            for &sample in samples {
                let part = sector.regions.at(&sector.field, I16Vec3::from(sample).as_ivec3());
                let part = part.ok_or_else(|| Invalid::new("an open region's sample", sample))?;
                sector.regions.parts[part as usize].access = access;
            }
        }
        let (veins, props) = (&mut sector.fixtures.veins, &mut sector.fixtures.props);
        for &(index, integrity) in &self.damaged {
            require((0.0..=1.0).contains(&integrity), "a vein's integrity", integrity)?;
            listed(veins, index, "a damaged vein's index")?.integrity = integrity;
        }
        for &index in &self.unsupported {
            listed(props, index, "an unsupported prop's index")?.supported = false;
        }
        for &index in &self.taken {
            listed(props, index, "a taken prop's index")?.taken = true;
        }
        Ok(())
    }
}

fn listed<'a, T>(items: &'a mut [T], index: u32, field: &str) -> Result<&'a mut T, Invalid> {
    items.get_mut(index as usize).ok_or_else(|| Invalid::new(field, index))
}
