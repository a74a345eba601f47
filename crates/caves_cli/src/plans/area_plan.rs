//! One plan of many sectors, which shows a cave's geography.

use anyhow::{Context, Result, ensure};
use caves_core::{
    CaveWorld, ChunkCoord, Generator, GridBox, Landmark, MaterialId, Mesh, SectorCoord, View,
    glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles},
    tools::MAX_CHUNKS,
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

/// A vertex that faces up.
struct Floor {
    position: Vec3,
    /// In sRGB.
    colour: Vec3,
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
            plan.draw_floors(&cave, &landmarks);
        }
        landmarks
            .iter()
            .filter(|it| (min.y..=max.y).contains(&it.position.y))
            .for_each(|it| plan.ring(it.position));
        Ok(plan)
    }

    /// Under each pixel the floor with the most headroom, which is the brighter the more it has.
    fn draw_floors(&mut self, cave: &CaveWorld, landmarks: &[Landmark]) {
        let (loaded, voxel) = (cave.loaded_samples().expect("a column has a sector"), cave.grid().voxel_size);
        let chunks: Vec<ChunkCoord> = cave.chunks().collect();
        let floors = chunks.into_par_iter().flat_map_iter(|chunk| floors(cave, chunk, loaded));
        let measured = floors.filter_map(|floor| {
            let above = cave.grid().cell(floor.position) + IVec3::Y;
            let is_air = |up: &i32| cave.sample(above + IVec3::Y * *up) < caves_core::tools::SOLID;
            Some((self.index(self.pixel(floor.position))?, (1..).take_while(is_air).count() + 1, floor))
        });
        let mut measured: Vec<(usize, usize, Floor)> = measured.collect();
        measured.sort_by_key(|&(index, headroom, _)| (index, std::cmp::Reverse(headroom)));
        measured.dedup_by_key(|(index, ..)| *index);
        for (index, headroom, Floor { position, colour }) in measured {
            let is_wet = landmarks.iter().any(|it| it.is_under_water(position + Vec3::Y * (voxel / 2.0)));
            let light = 0.2 + 1.15 * (headroom as f32 * voxel / LOFTY).min(1.0).sqrt();
            let colour = if is_wet { WATER } else { colour * light };
            self.pixels[index] = (colour * 255.0).to_array().map(|channel| channel as u8);
        }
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

/// The floors of `chunk` that lie between the `loaded` samples, in the colours of their materials.
fn floors(cave: &CaveWorld, chunk: ChunkCoord, loaded: GridBox) -> Vec<Floor> {
    let (grid, mut mesh) = (cave.grid(), Mesh::default());
    let cells = GridBox { max: loaded.max - 1, ..loaded };
    cave.mesh_into(chunk, cells, View::Everything, &mut mesh);
    let (sector, materials) = (grid.sector_of(chunk), cave.vertex_materials(chunk, &mesh));
    let colour = |material: MaterialId| match &cave.materials()[material].look {
        Some(look) => look.color,
        None => cave.generator().recipe().biome_of(sector).palette.colors().wall,
    };
    let (corner, host) = (grid.position(chunk.samples().min), cave.host_material(sector));
    let upward = (0..mesh.positions.len()).filter(|&n| mesh.normals[n][1] > FLATTEST);
    let floor = |n: usize| Floor {
        position: corner + Vec3::from(mesh.positions[n]),
        colour: colour(materials.as_ref().map_or(host, |all| all[n].material)).into(),
    };
    upward.map(floor).collect()
}
