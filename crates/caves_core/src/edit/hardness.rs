//! How hard rock slows a tool, or stops it.

use glam::IVec3;

use super::{
    sculpting::Replacement,
    tool::{Action, Tool},
};
use crate::{
    field::{Patch, SOLID, STEPS_PER_VOXEL},
    material,
    recipe::{Material, MaterialId},
    space::{FACE_STEPS, GridBox},
    store::Store,
};

/// The rock in a box of samples, and one layer round it, as one tool finds it.
pub(super) struct Resistance {
    before: Patch<u8>,
    /// How many steps the tool may move each sample of rock.
    limits: Patch<u8>,
    /// The rock that it cannot dig at all, protected rock aside.
    too_hard: Patch<bool>,
    /// The share of that round each sample, if there is any.
    too_hard_share: Option<Patch<f32>>,
}

impl Resistance {
    /// `None` if the tool finds it all as it finds plain rock.
    pub fn round(store: &Store, tool: &Tool, samples: GridBox) -> Option<Self> {
        let (materials, area) = (store.generator.materials(), samples.grown(1));
        // Protected rock has an exact shape, and is given back afterwards.
        let is_bedrock = |id: MaterialId| id == materials.bedrock();
        let is_unusual = |id: MaterialId| {
            let material: &Material = &materials[id];
            !is_bedrock(id)
                && (material.resists(tool.power) || tool.steps.is_some() && material.hardness != Some(1.0))
        };
        match material::sole_material(store, area) {
            Some(sole) => is_unusual(sole),
            None => (0..materials.len()).any(|id| is_unusual(MaterialId(id as u8))),
        }
        .then_some(())?;

        let before = Patch::of(store, area);
        let rock = area.iter().zip(&before.values).filter(|&(_, &value)| value >= SOLID);
        let rock: Vec<IVec3> = rock.map(|(sample, _)| sample).collect();
        let (mut limits, mut too_hard) = (Patch::filled(area, 0), Patch::filled(area, false));
        for (&sample, read) in rock.iter().zip(material::read(store, &rock)) {
            let material = &materials[read.material];
            limits[sample] = tool.limit(material.hardness.unwrap_or(1.0));
            too_hard[sample] = !is_bedrock(read.material) && material.resists(tool.power);
        }
        let too_hard_share = too_hard.values.contains(&true).then(|| too_hard.map(f32::from).blurred());
        Some(Self { before, limits, too_hard, too_hard_share })
    }

    /// Takes back what the tool drew beyond its strength.
    pub fn hold_back(&self, tool: &Tool, chunk: &mut Replacement) {
        let in_air = tool.limit(1.0);
        chunk.after.update(chunk.samples, |sample, drawn| {
            let before = self.before[sample];
            if drawn == before || drawn > before && tool.action != Action::Smooth {
                return drawn;
            }
            let share = self.too_hard_share.as_ref().map_or(0.0, |shares| shares[sample]);
            if share > 0.0 && self.is_on_hard_wall(sample) {
                return before;
            }
            let limit = self.before.rock_by(sample).map_or(in_air, |rock| self.limits[rock]);
            drawn.max(before.saturating_sub(limit)).max(self.least(sample, share).min(before))
        });
    }

    /// Whether a wall of rock that is too hard passes between `sample` and a neighbour.
    fn is_on_hard_wall(&self, sample: IVec3) -> bool {
        let mut beside = FACE_STEPS.into_iter().map(|step| sample + step);
        match self.before[sample] < SOLID {
            true => beside.any(|beside| self.too_hard[beside]),
            false => self.too_hard[sample] && beside.any(|beside| self.before[beside] < SOLID),
        }
    }

    /// What `sample` would be if only the rock that is too hard were left. Going by its `share` of the
    /// samples round about, and not by each alone, gives that rock a smooth face.
    fn least(&self, sample: IVec3, share: f32) -> u8 {
        let blended = (f32::from(SOLID) + (share - 0.5) * 2.0 * STEPS_PER_VOXEL) as u8;
        match self.too_hard[sample] {
            true if share == 1.0 => u8::MAX,
            true => blended.max(SOLID + 8),
            false if share == 0.0 => 0,
            false => blended.min(SOLID - 9),
        }
    }
}
