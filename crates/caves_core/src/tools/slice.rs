//! A map of one height of a cave.

use caves_seed::Seed;
use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::TooManySamples;
use crate::{
    material,
    query::liquids,
    recipe::{Material, MaterialId},
    sector::VeinId,
    space::{CHUNK_SIZE, GridBox, MAX_CHUNKS},
    store::{PartId, Region},
    world::CaveWorld,
};

/// The most pixels along a side of [`CaveWorld::slice`], which any graphics card can hold as a texture.
pub const MAX_SLICE_SIDE: usize = 2048;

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
/// Each open region has a bright colour, and each closed one a dim, hatched one. Liquid is striped. Protected rock is
/// red, ore is bright and other rock dim, anchors are yellow rings, routes are white where they cross this height and grey elsewhere,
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
    /// The materials that appear, in the order of their ids.
    pub legend: Vec<SliceMaterial>,
}

/// A material on a [`Slice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SliceMaterial {
    /// Which it is.
    pub material: MaterialId,
    /// What it is drawn in, in sRGB.
    pub color: [u8; 3],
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
    /// As [`slice_around`](Self::slice_around) the cave's origin, at the height `y` in metres.
    pub fn slice(&self, y: f32) -> Option<Slice> {
        self.slice_around(Vec3::ZERO.with_y(y))
    }

    /// A map of what is loaded at the height of `center`, or `None` if nothing is. If that is more than
    /// [`MAX_SLICE_SIDE`] samples across, it shows only what lies round the sector nearest to `center`.
    pub fn slice_around(&self, center: Vec3) -> Option<Slice> {
        let (grid, layer) = (self.grid(), self.layer_at(center.y));
        let boxes = self.sector_coords().map(|coord| grid.samples_of(coord));
        let boxes = boxes.filter(|samples| (samples.min.y..=samples.max.y).contains(&layer));
        let mut area = boxes.clone().reduce(GridBox::union)?;
        if area.size().xz().max_element() > MAX_SLICE_SIDE as i32 {
            let middles = boxes.clone().map(|samples| (samples.min + samples.max) / 2);
            let gap = |middle: IVec3| middle.as_i64vec3().distance_squared(grid.cell(center).as_i64vec3());
            let middle = middles.min_by_key(|&middle| (gap(middle), middle.to_array()))?;
            let window =
                GridBox::sized(middle - MAX_SLICE_SIDE as i32 / 2, IVec3::splat(MAX_SLICE_SIDE as i32));
            area = boxes
                .map(|samples| samples.overlap(window))
                .filter(|part| part.count() > 0)
                .reduce(GridBox::union)?;
        }
        self.slice_of(area, center.y).ok()
    }

    /// A map of the samples of `area` along x and z, at the height `y` in metres. It may cover as much
    /// ground as [`MAX_CHUNKS`] chunks side by side.
    pub fn slice_of(&self, area: GridBox, y: f32) -> Result<Slice, TooManySamples> {
        let layer = self.layer_at(y);
        let area = GridBox { min: area.min.with_y(layer), max: area.max.with_y(layer) };
        TooManySamples::check(area, MAX_CHUNKS * (CHUNK_SIZE * CHUNK_SIZE) as usize)?;
        let length = |axis: usize| if area.count() == 0 { 0 } else { area.size()[axis] as usize };
        let mut slice = Slice {
            width: length(0),
            height: length(2),
            pixels: vec![ROCK; area.count()],
            origin: self.grid().position(area.min),
            pixel_size: self.grid().voxel_size,
            legend: Vec::new(),
        };
        self.mark_rock_and_air(&mut slice, area);
        self.mark_liquids(&mut slice, area);
        self.mark_features(&mut slice);
        Ok(slice)
    }

    /// The layer of samples nearest to the height `y`.
    fn layer_at(&self, y: f32) -> i32 {
        self.grid().cell(Vec3::ZERO.with_y(y + self.grid().voxel_size / 2.0)).y
    }

    fn mark_rock_and_air(&self, slice: &mut Slice, area: GridBox) {
        let mut rock: Vec<[u8; 3]> = self.materials().iter().map(rock_color).collect();
        rock[usize::from(self.materials().bedrock().0)] = PROTECTED;
        let (mut colors, mut appears) = (FxHashMap::default(), [false; 256]);
        for (chunk, (sector, _)) in area.chunks().filter_map(|chunk| Some((chunk, self.store.locate(chunk)?)))
        {
            let samples: Vec<IVec3> = area.overlap(chunk.samples()).iter().collect();
            for (&sample, read) in samples.iter().zip(material::read(&self.store, &samples)) {
                let local = sample - sector.offset();
                slice.pixels[area.index(sample).expect("it lies in the area")] =
                    match sector.regions.at(&sector.field, local) {
                        Some(index) => {
                            let part = PartId { sector: sector.coord, index };
                            let [plain, hatched] =
                                *colors.entry(part).or_insert_with(|| shades(self.store.region_of(part)));
                            if (sample.x + sample.z) & 3 == 0 { hatched } else { plain }
                        }
                        None => {
                            appears[usize::from(read.material.0)] = true;
                            rock[usize::from(read.material.0)]
                        }
                    };
            }
        }
        let shown = (0..=u8::MAX).zip(rock).filter(|&(id, _)| appears[usize::from(id)]);
        slice.legend = shown.map(|(id, color)| SliceMaterial { material: MaterialId(id), color }).collect();
    }

    fn mark_liquids(&self, slice: &mut Slice, area: GridBox) {
        for (_, body) in liquids::bodies(&self.store) {
            let look = self.liquids()[usize::from(body.liquid.0)].look;
            let samples = body.cells.layers(area.min.y, area.min.y).flat_map(|(key, tile)| tile.samples(key));
            for (sample, index) in samples.filter_map(|sample| Some((sample, area.index(sample)?))) {
                let color = if sample.z & 1 == 0 { look.shallow } else { look.deep };
                slice.pixels[index] = <[f32; 3]>::from(color).map(|channel| (channel * 255.0) as u8);
            }
        }
    }

    fn mark_features(&self, slice: &mut Slice) {
        let (y, step) = (slice.origin.y, slice.pixel_size);
        let level = self.grid().sector_at(slice.origin + step / 2.0).0.y;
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
            for (index, vein) in (0..).zip(sector.veins()).filter(|(_, vein)| vein.integrity > 0.0) {
                if (vein.position.y - y).abs() < THICKNESS
                    && let Some(mineral) = self.mineral(VeinId { sector: sector.coord, index })
                {
                    slice.plot(vein.position.xz(), mineral.srgb().map(|channel| (channel * 255.0) as u8));
                }
            }
        }
    }
}

fn rock_color(material: &Material) -> [u8; 3] {
    let brightness = if material.ore { 255.0 } else { 110.0 };
    material.look.as_ref().map_or(ROCK, |look| <[f32; 3]>::from(look.color).map(|it| (it * brightness) as u8))
}

/// A region's colour between the lines of hatching, and on them.
fn shades(region: Region) -> [[u8; 3]; 2] {
    let mut rng = Seed(0).derive("region", region.id.0.to_array()).rng();
    let color = [rng.between(60.0, 150.0), rng.between(130.0, 200.0), rng.between(130.0, 230.0)];
    let brightness = if region.open { [1.0; 2] } else { [0.5, 0.3] };
    brightness.map(|brightness| color.map(|channel| (channel * brightness) as u8))
}
