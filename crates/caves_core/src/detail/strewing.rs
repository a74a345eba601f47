//! Where details lie on a sector that nobody has touched.

use std::f32::consts::TAU;

use caves_seed::Rng;
use glam::{Quat, Vec3};
use noise::{NoiseFn, Perlin};

use super::{Detail, DetailKind, DetailShape, Footing, shapes::SPREAD};
use crate::{
    field::{Field, Voxels},
    geology::CrystalSeams,
    material,
    recipe::{MaterialId, Veins},
    sector::{Kind, Sector, VeinState, WallPoint, wall_points},
    space::{ChunkCoord, SectorCoord},
    store::Store,
    view::Turf,
};

/// Places tried on each square metre of wall.
const TRIES: f32 = 0.9;
/// The size of a patch of rubble or of straws, in metres.
const PATCH: f32 = 7.0;
/// From one clump of a vein's crystals to the next in metres, and how many lie to each side of it.
const DRUSE_STEP: f32 = 0.5;
const DRUSE_STEPS: u8 = 3;
const SIDES: [Vec3; 4] = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];

/// Positions are in the level's frame until they are put in a [`Detail`].
struct Strewer<'a> {
    store: &'a Store,
    sector: &'a Sector,
    field: &'a Field,
    patches: Perlin,
    seams: CrystalSeams,
    turf: Option<Turf<'a>>,
}

/// For each chunk of the sector.
pub(super) fn strew(store: &Store, sector: &Sector) -> Vec<Vec<Detail>> {
    let (seed, biome) = (store.generator.seed(), store.generator.recipe().biome_of(sector.coord));
    let strewer = Strewer {
        store,
        sector,
        field: &sector.field,
        patches: Perlin::new(seed.derive("patches", []).0 as u32),
        seams: CrystalSeams::new(seed, biome.veins.seams.unwrap_or(Veins::SEAM_SPACING)),
        turf: Turf::of(store, sector),
    };
    let in_chunk = |index| {
        let mut rng = seed.derive("details", sector.chunk_coord(index).0.to_array()).rng();
        let points = wall_points(&sector.field, index, TRIES, &mut rng);
        let mut details: Vec<Detail> =
            points.iter().filter_map(|point| strewer.at(point, &mut rng)).collect();
        strewer.add_druse(index, &mut details, &mut rng);
        strewer.read_materials(&mut details);
        details.shrink_to_fit();
        details
    };
    (0..sector.field.chunks.len()).map(in_chunk).collect()
}

impl Strewer<'_> {
    fn coord(&self) -> SectorCoord {
        self.sector.coord
    }

    fn at(&self, point: &WallPoint, rng: &mut Rng) -> Option<Detail> {
        let (position, facing) = (point.position, self.field.facet_normal(point.position).y);
        if facing.abs() < 0.7 {
            return None;
        }
        let patch =
            self.patches.get(((position + self.sector.origin()) / PATCH + 0.37).as_dvec3().to_array()) as f32;
        let kind = if facing < 0.0 {
            (rng.chance(2.5 * (patch - 0.1)) && self.drips_at(position)).then_some(DetailKind::Straws)?
        } else if let Some(turf) = self.turf.filter(|turf| turf.at(position) > 0.5) {
            let is_grass = turf.has_grass && facing > 0.85 && rng.chance(0.6 + patch);
            is_grass.then_some(DetailKind::Grass).or(rng.chance(0.03).then_some(DetailKind::Rubble))?
        } else {
            // Stones gather at the foot of a wall, on slopes, and where the roof has shed them.
            let is_walled = |side: &Vec3| self.field.depth(position + *side * 1.3 + Vec3::Y * 0.8) > 0.0;
            let foot = if SIDES.iter().any(is_walled) { 0.7 } else { 0.15 };
            rng.chance(foot + (1.0 - facing) + 1.2 * patch).then_some(())?;
            if rng.chance(0.35 + 0.5 * patch) { DetailKind::Rubble } else { DetailKind::Scree }
        };
        self.detail(kind, point, rng.between(0.8, 1.4), rng)
    }

    /// Whether straws grow on the roof at `position`, clear of the player's head.
    fn drips_at(&self, position: Vec3) -> bool {
        let generator = &self.store.generator;
        let own = generator.biome_at(position + self.sector.origin()).and_then(|biome| biome.dripstone);
        let headroom = generator.recipe().player.height + 1.0;
        own.or(generator.recipe().biome_of(self.coord()).dripstone).is_some_and(|it| it.density > 0.0)
            && (1..=3).all(|third| self.field.depth(position - Vec3::Y * headroom * third as f32 / 3.0) < 0.0)
    }

    /// `None` if the wall falls away under its rim, where a part of it would float.
    fn detail(&self, kind: DetailKind, point: &WallPoint, scale: f32, rng: &mut Rng) -> Option<Detail> {
        let normal = point.normal(self.field)?;
        let (up, slack) = match kind {
            DetailKind::Straws => (Vec3::NEG_Y, 0.22),
            _ => (normal, 0.08),
        };
        let rotation = Quat::from_rotation_arc(Vec3::Y, up) * Quat::from_rotation_y(rng.unit() * TAU);
        let is_bedded = |side: &Vec3| {
            self.field.depth(point.position + rotation * *side * SPREAD * scale) > -slack * scale
        };
        SIDES.iter().all(is_bedded).then(|| Detail {
            shape: DetailShape::any(kind, rng),
            position: point.position + self.sector.origin(),
            normal,
            rotation,
            scale,
            material: MaterialId(0),
            vein: None,
            footing: Footing::new(self.field, point.air),
        })
    }

    /// Crystals that dwindle away from each vein. They keep to its chunk, so that they are redrawn with it.
    fn add_druse(&self, index: usize, details: &mut Vec<Detail>, rng: &mut Rng) {
        let chunk = self.field.coord(index);
        for (number, vein) in self.sector.fixtures.in_chunk::<VeinState>(chunk) {
            let (id, heading) =
                (VeinState::id(self.coord(), number), self.seams.heading(vein.position, vein.normal));
            for heading in [heading, -heading] {
                let mut position = vein.position - self.sector.origin();
                for out in (1..=DRUSE_STEPS).map(|step| f32::from(step - 1) / f32::from(DRUSE_STEPS)) {
                    let wander = Quat::from_axis_angle(vein.normal, rng.between(-0.5, 0.5));
                    let next = self.wall_near(position + wander * heading * DRUSE_STEP);
                    let Some(point) = next.filter(|point| ChunkCoord::of(point.air) == chunk) else { break };
                    position = point.position;
                    let scale = (1.15 - 0.85 * out) * rng.between(0.8, 1.1);
                    let detail = self.detail(DetailKind::Druse, &point, scale, rng);
                    details.extend(detail.map(|detail| Detail { vein: Some((id, out)), ..detail }));
                }
            }
        }
    }

    fn wall_near(&self, mut position: Vec3) -> Option<WallPoint> {
        for _ in 0..3 {
            position += self.field.facet_normal(position) * self.field.depth(position);
        }
        let air = self.field.air_corner(position).filter(|_| self.field.depth(position).abs() < 0.03)?;
        Some(WallPoint { position, air })
    }

    fn read_materials(&self, details: &mut [Detail]) {
        let grid = self.store.grid;
        let beneath = details
            .iter()
            .map(|it| grid.cell(it.position - it.normal * 0.7 * grid.voxel_size + 0.5 * grid.voxel_size));
        let samples = grid.samples_of(self.coord());
        let beneath: Vec<_> = beneath.map(|sample| sample.clamp(samples.min, samples.max)).collect();
        for (detail, found) in details.iter_mut().zip(material::read(self.store, &beneath)) {
            detail.material = found.material;
        }
    }
}
