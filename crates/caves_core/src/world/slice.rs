//! A map of one height of a cave.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{CaveWorld, opening::Part};
use crate::{GridBox, Region, Seed, VeinId};

const ROCK: [u8; 3] = [30, 28, 32];
const PROTECTED: [u8; 3] = [110, 44, 44];
const ROUTE: [u8; 3] = [255, 255, 255];
/// A route where it runs above or below the slice.
const FAR_ROUTE: [u8; 3] = [120, 120, 128];
const ANCHOR: [u8; 3] = [255, 220, 60];
/// How far above and below the slice a vein or a route counts as in it, in metres.
const THICKNESS: f32 = 1.5;

/// A picture of a horizontal cut, seen from above with x to the right and z downwards.
///
/// Each open region has a bright colour, and each closed one a dim, hatched one. Protected rock is
/// red, anchors are yellow rings, routes are white where they cross this height and grey elsewhere,
/// and veins are dots in their mineral's colour.
#[derive(Clone, Debug, PartialEq)]
pub struct Slice {
    /// In pixels, one to a sample.
    pub width: usize,
    /// In pixels, one to a sample.
    pub height: usize,
    /// In sRGB, row by row.
    pub pixels: Vec<[u8; 3]>,
    /// Where the middle of the first pixel lies, in metres.
    pub origin: Vec3,
    /// Metres from one pixel to the next.
    pub pixel_size: f32,
}

impl Slice {
    fn plot(&mut self, at: Vec2, color: [u8; 3]) {
        let pixel = ((at - self.origin.xz()) / self.pixel_size).round();
        if pixel.cmpge(Vec2::ZERO).all()
            && (pixel.x as usize) < self.width
            && (pixel.y as usize) < self.height
        {
            self.pixels[pixel.y as usize * self.width + pixel.x as usize] = color;
        }
    }
}

impl CaveWorld {
    /// A map of all that is loaded at the height `y`, in metres. `None` if nothing is.
    pub fn slice(&self, y: f32) -> Option<Slice> {
        let layer = self.grid.cell(Vec3::Y * (y + self.grid.voxel_size / 2.0)).y;
        let boxes = self.sectors.keys().map(|&coord| self.grid.samples_of(coord));
        let area = boxes
            .filter(|samples| (samples.min.y..=samples.max.y).contains(&layer))
            .reduce(GridBox::union)?;
        let area = GridBox { min: area.min.with_y(layer), max: area.max.with_y(layer) };
        let mut regions = FxHashMap::default();
        let mut slice = Slice {
            width: area.size().x as usize,
            height: area.size().z as usize,
            pixels: area.iter().map(|sample| self.sample_color(sample, &mut regions)).collect(),
            origin: self.grid.position(area.min),
            pixel_size: self.grid.voxel_size,
        };
        self.mark_features(&mut slice);
        Some(slice)
    }

    fn sample_color(&self, sample: IVec3, known: &mut FxHashMap<Part, (Region, [f32; 3])>) -> [u8; 3] {
        let Some(part) = self.part_at(sample) else {
            return if self.is_protected(self.grid.position(sample)) { PROTECTED } else { ROCK };
        };
        if !known.contains_key(&part) {
            let parts = self.whole_region(part);
            let region = self.describe(&parts);
            let mut rng = Seed(0).derive("region", region.id.0.to_array()).rng();
            let color = [rng.between(60.0, 150.0), rng.between(130.0, 200.0), rng.between(130.0, 230.0)];
            known.extend(parts.into_iter().map(|part| (part, (region, color))));
        }
        let (region, color) = known[&part];
        let hatch = if (sample.x + sample.z) & 3 == 0 { 0.3 } else { 0.5 };
        color.map(|channel| (channel * if region.open { 1.0 } else { hatch }) as u8)
    }

    fn mark_features(&self, slice: &mut Slice) {
        let (y, step) = (slice.origin.y, slice.pixel_size);
        let level = self.grid.sector_at(slice.origin + step / 2.0).0.y;
        for sector in self.sectors().filter(|sector| sector.coord.0.y == level) {
            for point in sector.survey.routes.iter().flat_map(|route| route.every(step)) {
                slice.plot(point.xz(), if (point.y - y).abs() < THICKNESS { ROUTE } else { FAR_ROUTE });
            }
            for anchor in &sector.survey.anchors {
                let dots = (8.0 * anchor.radius / step) as usize + 1;
                for angle in (0..dots).map(|n| n as f32 / dots as f32 * std::f32::consts::TAU) {
                    slice.plot(
                        anchor.position.xz() + Vec2::from(libm::sincosf(angle)) * anchor.radius,
                        ANCHOR,
                    );
                }
            }
            for (index, vein) in (0..).zip(&sector.veins).filter(|(_, vein)| vein.integrity > 0.0) {
                if (vein.position.y - y).abs() < THICKNESS
                    && let Some(mineral) = self.mineral(VeinId { sector: sector.coord, index })
                {
                    slice.plot(vein.position.xz(), mineral.srgb().map(|channel| (channel * 255.0) as u8));
                }
            }
        }
    }
}
