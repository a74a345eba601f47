//! One plan of many sectors, which shows a cave's geography.

use anyhow::{Context, Result, ensure};
use caves_core::{
    CaveWorld, ChunkCoord, Generator, GridBox, Landmark, MaterialId, Mesh, SectorCoord, View,
    glam::{FloatExt, IVec2, IVec3, Vec2, Vec3, Vec3Swizzles},
    tools::{MAX_CHUNKS, SOLID},
};
use rayon::prelude::*;

use super::{Colour, ROCK, ROUTE};
use crate::progress;

/// The most sectors in a plan.
const MAX_SECTORS: usize = 16_384;
/// The most pixels along a side.
const MAX_SIDE: i32 = 2048;
const WATER: Vec3 = Vec3::new(0.15, 0.5, 1.0);
/// How far from upright a floor may face, as the y of its normal.
const FLATTEST: f32 = 0.25;
/// The headroom over which a floor is drawn at its brightest, in metres.
const LOFTY: f32 = 30.0;

pub(super) struct AreaPlan {
    pub pixels: Vec<Colour>,
    pub size: IVec2,
    /// Where the first pixel begins, in the cave's x and z.
    corner: Vec2,
    metres_per_pixel: f32,
}

/// A point on rock that faces up.
struct Floor {
    position: Vec3,
    material: MaterialId,
}

impl AreaPlan {
    pub fn of(generator: &Generator, area: GridBox) -> Result<Self> {
        for corner in [area.min, area.max] {
            generator.check_sector(SectorCoord(corner)).context("--area")?;
        }
        let (grid, count) = (generator.grid(), area.count());
        ensure!(count <= MAX_SECTORS, "the area has {count} sectors; the limit is {MAX_SECTORS}");
        let stacked = area.size().y as usize * grid.sector_chunks.element_product() as usize;
        ensure!(
            stacked <= MAX_CHUNKS,
            "a column of the area has {stacked} chunks; the limit is {MAX_CHUNKS}"
        );

        let samples = grid.samples_of(SectorCoord(area.min)).union(grid.samples_of(SectorCoord(area.max)));
        // A pixel of two samples has a vertex in it even where the floor slopes.
        let step = ((samples.size().xz().max_element() + MAX_SIDE - 1) / MAX_SIDE).max(2);
        let size = (samples.size().xz() + step - 1) / step;
        let mut plan = Self {
            pixels: vec![ROCK; size.element_product() as usize],
            size,
            corner: grid.position(samples.min).xz(),
            metres_per_pixel: step as f32 * grid.voxel_size,
        };
        let (min, max) = (grid.position(samples.min), grid.position(samples.max));
        let reach =
            min.distance(max) + generator.recipe().geography.as_ref().map_or(0.0, |it| it.landmark_spacing);
        let landmarks = generator.landmarks_within(min.midpoint(max), reach);
        // A column at a time, so that a large area takes little memory.
        let columns: Vec<IVec3> = GridBox { max: area.max.with_y(area.min.y), ..area }.iter().collect();
        let bar = progress::bar(columns.len(), "columns");
        for bottom in bar.wrap_iter(columns.into_iter()) {
            let mut cave = CaveWorld::new(generator.clone());
            cave.load(GridBox { min: bottom, max: bottom.with_y(area.max.y) })?;
            plan.draw_floors(&cave, &landmarks)?;
        }
        let shown = landmarks.iter().filter(|it| it.bounds().0.y < max.y && it.bounds().1.y > min.y);
        shown.for_each(|landmark| plan.ring(landmark.position));
        Ok(plan)
    }

    /// Under each pixel the floor with the most headroom, which is the brighter the more it has.
    fn draw_floors(&mut self, cave: &CaveWorld, landmarks: &[Landmark]) -> Result<()> {
        let (loaded, voxel) = (cave.loaded_samples().expect("a column has a sector"), cave.grid().voxel_size);
        let chunks: Vec<ChunkCoord> = cave.chunks().collect();
        let floors = chunks.into_par_iter().flat_map_iter(|chunk| floors(cave, chunk, loaded));
        let measured = floors.chain(cut_floors(cave, loaded)?).filter_map(|floor| {
            let above = cave.grid().cell(floor.position) + IVec3::Y;
            let is_air = |up: &i32| cave.sample(above + IVec3::Y * *up) < SOLID;
            Some((self.index(self.pixel(floor.position))?, (1..).take_while(is_air).count() + 1, floor))
        });
        let mut measured: Vec<(usize, usize, Floor)> = measured.collect();
        measured.sort_by_key(|&(index, headroom, _)| (index, std::cmp::Reverse(headroom)));
        measured.dedup_by_key(|(index, ..)| *index);
        for (index, headroom, floor) in measured {
            let is_wet =
                landmarks.iter().any(|it| it.is_under_water(floor.position + Vec3::Y * (voxel / 2.0)));
            let (colour, lofty) = (floor.colour(cave), (headroom as f32 * voxel / LOFTY).min(1.0));
            // Every rock is as bright at its brightest, so that a hall stands out in any.
            let light =
                (0.2 + 0.8 * lofty.sqrt()) * 1.0.lerp(1.0 / colour.max_element().max(0.1), lofty.sqrt());
            let colour = if is_wet { WATER } else { colour * light };
            self.pixels[index] = (colour * 255.0).to_array().map(|channel| channel as u8);
        }
        Ok(())
    }

    fn ring(&mut self, middle: Vec3) {
        let around = GridBox::sized(IVec3::new(-9, -9, 0), IVec3::new(19, 19, 1)).iter().map(IVec3::truncate);
        for step in around.filter(|step| (16..=81).contains(&step.length_squared())) {
            if let Some(index) = self.index(self.pixel(middle) + step) {
                self.pixels[index] = if (28..=60).contains(&step.length_squared()) { ROUTE } else { ROCK };
            }
        }
    }

    fn pixel(&self, position: Vec3) -> IVec2 {
        // Far enough off the plan, and not so far that a step from there overflows.
        ((position.xz() - self.corner) / self.metres_per_pixel).floor().clamp_length_max(1e6).as_ivec2()
    }

    fn index(&self, pixel: IVec2) -> Option<usize> {
        (pixel.cmpge(IVec2::ZERO) & pixel.cmplt(self.size))
            .all()
            .then(|| (pixel.y * self.size.x + pixel.x) as usize)
    }
}

/// The floors of `chunk` that lie between the `loaded` samples.
fn floors(cave: &CaveWorld, chunk: ChunkCoord, loaded: GridBox) -> Vec<Floor> {
    let (grid, mut mesh) = (cave.grid(), Mesh::default());
    cave.mesh_into(chunk, GridBox { max: loaded.max - 1, ..loaded }, View::Everything, &mut mesh);
    let (materials, host) = (cave.vertex_materials(chunk, &mesh), cave.host_material(grid.sector_of(chunk)));
    let upward = (0..mesh.positions.len()).filter(|&n| mesh.normals[n][1] > FLATTEST);
    let floor = |n: usize| Floor {
        position: grid.position(chunk.samples().min) + Vec3::from(mesh.positions[n]),
        material: materials.as_ref().map_or(host, |all| all[n].material),
    };
    upward.map(floor).collect()
}

/// Where air leaves the `loaded` samples through their bottom, as a chasm does. It is drawn as floor.
fn cut_floors(cave: &CaveWorld, loaded: GridBox) -> Result<Vec<Floor>> {
    let bottom = GridBox { max: loaded.max.with_y(loaded.min.y), ..loaded };
    let air = bottom.iter().zip(cave.sample_materials(bottom)?).filter(|&(at, _)| cave.sample(at) < SOLID);
    Ok(air.map(|(at, id)| Floor { position: cave.grid().position(at), material: MaterialId(id) }).collect())
}

impl Floor {
    /// In sRGB.
    fn colour(&self, cave: &CaveWorld) -> Vec3 {
        let palette = cave.generator().recipe().biome_of(cave.grid().sector_at(self.position)).palette;
        cave.materials()[self.material].look.as_ref().map_or(palette.colors().wall, |look| look.color).into()
    }
}
