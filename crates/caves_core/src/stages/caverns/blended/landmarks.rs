//! Carves the landmarks that a sector has part of, and joins them to its tunnels.

use fearless_simd::prelude::*;
use glam::{IVec3, Vec3, Vec3Swizzles};

use super::sparse::SparseNoise;
use crate::{
    draft::{Draft, End, Link},
    field::Voxels,
    geography::{Column, Landmark, lesser, rounded_max},
    noise::{Lattice, Spare, Spectrum},
    space::{GridBox, RoundedBox},
};

/// The excess that a metre is worth. It is about the slope of the caverns' noise at a wall.
const SLOPE: f32 = 0.08;
/// The most excess that a landmark has, so that walls and the ground can still close it.
const MOST: f32 = 0.5;
/// Over how much excess the mouth of a cavern is rounded into a landmark's wall.
const ROUNDING: f32 = 0.15;
/// The size of the lumps in a landmark's walls, in metres.
const LUMPS: f32 = 30.0;
/// The samples between the places where a tunnel may end in a landmark.
const LANDINGS: i32 = 8;

pub(super) struct Carving {
    landmarks: Vec<Landmark>,
    noise: SparseNoise,
    voxel_size: f32,
}

impl Carving {
    /// `None` if the sector has no landmark.
    pub fn new(draft: &Draft) -> Option<Self> {
        let (voxel_size, origin) = (draft.voxel_size, draft.field.grid.level_offset(draft.coord));
        let spectrum = Spectrum { wavelength: LUMPS.max(48.0 * voxel_size), octaves: 3, y_stretch: 1.6 };
        (!draft.landmarks.is_empty()).then(|| Self {
            landmarks: draft.landmarks.clone(),
            noise: SparseNoise::new(
                draft.world_seed.derive("landmark walls", []),
                spectrum,
                voxel_size,
                origin,
            ),
            voxel_size,
        })
    }

    /// The coarsest lattice that follows its noise, and the banks of a channel.
    pub fn stride(&self) -> IVec3 {
        self.noise.stride.min(IVec3::splat(2))
    }

    /// `excess` is the lattice from which `samples` can be interpolated.
    #[inline(always)]
    pub fn carve<S: Simd>(&self, simd: S, samples: GridBox, excess: &mut Lattice, spare: &mut Spare) {
        let (area, step) = (excess.area, excess.stride.as_vec3() * self.voxel_size);
        let noise = self.noise.lattice(simd, samples, excess.stride, spare);
        let (width, slice) = (area.size().x as usize, (area.size().x * area.size().y) as usize);
        for landmark in &self.landmarks {
            let body = &landmark.body;
            let slices = excess.values.chunks_exact_mut(slice).zip(noise.values.chunks_exact(slice));
            for (z, (values, noise)) in (area.min.z..area.max.z + 1).zip(slices) {
                let places = (area.min.x..=area.max.x).map(|x| (IVec3::new(x, 0, z).as_vec3() * step).xz());
                let columns: Vec<Column> = places.map(|place| landmark.column(place)).collect();
                let rows = values.chunks_exact_mut(width).zip(noise.chunks_exact(width));
                for (y, (values, noise)) in (area.min.y..).zip(rows) {
                    let height = y as f32 * step.y - landmark.floor();
                    for ((value, &noise), column) in values.iter_mut().zip(noise).zip(&columns) {
                        let (air, clearance) = body.air_and_clearance(column, height, noise);
                        *value = lesser(
                            rounded_max(*value, lesser(SLOPE * air, MOST), ROUNDING),
                            SLOPE * clearance,
                        );
                    }
                }
            }
        }
        spare.give(noise);
    }
}

/// Has tunnels go round the rivers' channels, and links each landmark to the nearest end of another link.
pub(super) fn join(draft: &mut Draft) {
    let ends: Vec<End> = draft.links.iter().flat_map(|link| [link.from.clone(), link.to.clone()]).collect();
    let (min, max) = draft.bounds();
    for landmark in draft.landmarks.clone() {
        // A place that must be reached comes before a channel that must hold water.
        let suits = |lining: &RoundedBox| {
            let (low, high) = lining.bounds();
            let mut places =
                ends.iter().map(|end| end.position).chain(draft.anchors.iter().map(|it| it.position));
            low.cmple(max).all()
                && high.cmpge(min).all()
                && places.all(|at| lining.distance(at) > draft.player.height)
        };
        let lining: Vec<RoundedBox> = landmark.channel_lining().into_iter().filter(suits).collect();
        draft.bounds.kept.extend(lining);

        let landings = landings(draft, &landmark);
        let pairs = ends.iter().flat_map(|end| landings.iter().map(move |&landing| (end, landing)));
        // Any shorter, and the two would be one place.
        let length = |(end, landing): &(&End, Vec3)| end.position.distance(*landing);
        let pairs = pairs.filter(|pair| length(pair) > 2.0 * draft.gauge.apart);
        if let Some((from, position)) = pairs.min_by(|a, b| length(a).total_cmp(&length(b))) {
            let to = End { name: format!("landmark {}", landmark.name), position, face: None };
            draft.links.push(Link { from: from.clone(), to });
        }
    }
}

/// Points of air over the dry floor of `landmark`, with room for the end of a tunnel.
fn landings(draft: &Draft, landmark: &Landmark) -> Vec<Vec3> {
    let (grid, wide) = (draft.field.grid, draft.radii.wide);
    let rise = if draft.walkable { draft.gauge.rise } else { draft.gauge.rise.max(wide) };
    let places = GridBox::sized(IVec3::ZERO, (draft.field.sample_box().size() / LANDINGS).with_y(1));
    let over_floor = places.iter().filter_map(|place| {
        let place = grid.position(place * LANDINGS);
        let column = landmark.column(place.xz());
        (column.out < 0.75 && column.channel < -wide)
            .then(|| place.with_y(landmark.floor() + column.floor + rise))
    });
    let spare = if draft.walkable { draft.gauge.apart } else { grid.voxel_size };
    let has_room =
        |&at: &Vec3| draft.bounds.spare_room(&draft.player, at) >= spare && draft.field.depth(at) < 0.0;
    over_floor.filter(has_room).collect()
}
