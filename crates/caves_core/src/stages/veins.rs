//! Sets ore in the walls: seeded darts, thinned by depth, and kept only where no vein is too near.

use glam::{FloatExt, Vec3};
use rayon::prelude::*;

use crate::{
    draft::Draft,
    field::{SOLID, Voxels},
    sector::{Spacing, Vein, VeinState, WallPoint, wall_points},
};

pub(crate) fn veins(draft: &mut Draft) {
    let (veins, field) = (&draft.biome(|biome| biome.veins.clone()), &draft.field);
    let total_weight: f32 = veins.minerals.iter().map(|mineral| mineral.weight).sum();
    if total_weight == 0.0 {
        return;
    }
    let voxel = field.grid.voxel_size;
    let most = veins.density.0.max(veins.density.1);
    let per_square_metre = most / (veins.spacing * veins.spacing);
    // A hair more than asked, so that rounding far from the origin cannot bring two veins too near.
    let spacing = veins.spacing + voxel / 32.0;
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
        rng.shuffle(&mut points);
        let candidates = points.into_iter().filter_map(|point| {
            let density = veins.density.0.lerp(veins.density.1, point.position.y / draft.bounds.min.y);
            if !rng.chance(density / most) || !clear_of_faces(point.position) || outdoors(&point) {
                return None;
            }
            let mut pick = rng.unit() * total_weight;
            let mut offered = veins.minerals.iter().enumerate().filter(|(_, mineral)| mineral.weight > 0.0);
            let mineral = offered.clone().find(|(_, mineral)| {
                pick -= mineral.weight;
                pick < 0.0
            });
            // The tip of a stalactite is too slight to hold ore.
            let is_bedded =
                |normal: &Vec3| field.depth(point.position - *normal * 1.25 * voxel) > 0.75 * voxel;
            let normal = point.normal(field).filter(is_bedded)?;
            let mineral = mineral.or(offered.next_back())?.0 as u8;
            let crystals = rng.within(veins.crystals.0.into()..=veins.crystals.1.into()) as u8;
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
