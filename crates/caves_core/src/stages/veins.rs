//! Sets ore in the walls: seeded darts, thinned by depth and to seams, and kept only where no vein is too near.

use glam::{FloatExt, Vec3};
use rayon::prelude::*;

use crate::{
    draft::Draft,
    field::{SOLID, Voxels},
    geology::CrystalSeams,
    recipe::{Biome, BiomeRecipe, Mineral},
    sector::{Spacing, Vein, VeinState, WallPoint, wall_points},
};

/// The veins of one biome in one level.
#[derive(Clone, PartialEq)]
struct Lode {
    /// At the level's top and at its floor.
    density: (f32, f32),
    crystals: (u8, u8),
    /// For each of the level's minerals.
    weights: Vec<f32>,
}

impl Lode {
    fn new(own: &BiomeRecipe, level: Biome) -> Self {
        let (own, level) = (own.veins.as_ref(), level.veins);
        let weight = |mineral: &Mineral| match own.filter(|own| !own.minerals.is_empty()) {
            Some(own) => own.minerals.iter().filter(|(name, _)| *name == mineral.name).map(|it| it.1).sum(),
            None => mineral.weight,
        };
        Self {
            density: own.map_or(level.density, |own| (own.density, own.density)),
            crystals: own.map_or(level.crystals, |own| own.crystals),
            weights: level.minerals.iter().map(weight).collect(),
        }
    }

    fn has_minerals(&self) -> bool {
        self.weights.iter().any(|&weight| weight > 0.0)
    }

    /// The place among the level's minerals of the one that `draw`, from 0 to 1, picks.
    fn mineral(&self, draw: f32) -> Option<u8> {
        let mut pick = draw * self.weights.iter().sum::<f32>();
        let mut offered = self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
        let picked = offered.clone().find(|(_, weight)| {
            pick -= **weight;
            pick < 0.0
        });
        Some(picked.or(offered.next_back())?.0 as u8)
    }
}

pub(crate) fn veins(draft: &mut Draft) {
    let (lodes, field) = (draft.by_biome(Lode::new), &draft.field);
    let present = lodes.present().into_iter().filter(|(_, lode)| lode.has_minerals());
    let Some(most) = present.map(|(_, lode)| lode.density.0.max(lode.density.1)).reduce(f32::max) else {
        return;
    };
    let (voxel, spacing) = (field.grid.voxel_size, draft.biome(|biome| biome.veins.spacing));
    let seams =
        draft.biome(|biome| biome.veins.seams).map(|apart| CrystalSeams::new(draft.world_seed, apart));
    let per_square_metre =
        most / (spacing * spacing) / if seams.is_some() { CrystalSeams::SHARE } else { 1.0 };
    // A hair more than asked, so that rounding far from the origin cannot bring two veins too near.
    let spacing = spacing + voxel / 32.0;
    // Neighbours cannot see each other's veins, so each keeps half the spacing from the face.
    let clear_of_faces = |point: Vec3| {
        (0..6).all(|face| {
            !draft.bounds.neighbors[face] || draft.bounds.inset(face, point[face / 2]) >= spacing / 2.0
        })
    };
    // The entrance's ramp is open to the sky for a while after its floor is under the cover.
    let outdoors = |point: &WallPoint| {
        let unroofed = || (point.air.y..0).all(|y| field.value(point.air.with_y(y)) < SOLID);
        draft.bounds.sky.as_ref().is_some_and(|sky| sky.room(point.position) < 0.0 || unroofed())
    };
    let candidates = (0..field.chunks.len()).into_par_iter().map(|index| {
        let chunk = field.coord(index).0 + draft.coord.0 * field.grid.sector_chunks;
        let mut rng = draft.world_seed.derive("veins", chunk.to_array()).rng();
        let mut points = wall_points(field, index, per_square_metre, &mut rng);
        points
            .retain(|point| seams.as_ref().is_none_or(|seams| seams.holds(point.position + draft.origin())));
        rng.shuffle(&mut points);
        let lodes = lodes.at(points.iter().map(|point| point.position));
        let candidates = points.into_iter().zip(lodes).filter_map(|(point, lode)| {
            let density = lode.density.0.lerp(lode.density.1, point.position.y / draft.bounds.min.y);
            if !rng.chance(density / most) || !clear_of_faces(point.position) || outdoors(&point) {
                return None;
            }
            let mineral = lode.mineral(match &seams {
                Some(seams) => seams.mineral_draw(point.position + draft.origin()),
                None => rng.unit(),
            })?;
            // The tip of a stalactite is too slight to hold ore.
            let is_bedded =
                |normal: &Vec3| field.depth(point.position - *normal * 1.25 * voxel) > 0.75 * voxel;
            let normal = point.normal(field).filter(is_bedded)?;
            let crystals = rng.within(lode.crystals.0.into()..=lode.crystals.1.into()) as u8;
            Some(Vein::new(&point, normal, VeinState::untouched(mineral, crystals)))
        });
        candidates.collect::<Vec<_>>()
    });
    let candidates: Vec<Vec<Vein>> = candidates.collect();
    let mut taken = Spacing::new(spacing);
    draft.fixtures.veins =
        candidates.into_iter().flatten().filter(|vein| taken.claim(vein.position)).collect();
    draft.fixtures.veins.shrink_to_fit();
}
