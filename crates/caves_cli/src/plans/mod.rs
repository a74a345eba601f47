//! `caves plans`: several seeds from above, side by side, or one seed over a wide area.

mod area_plan;

use std::{collections::HashSet, ops::Range, path::PathBuf};

use anyhow::{Result, ensure};
use area_plan::AreaPlan;
use caves_core::{
    CaveWorld, Generator, GridBox, Seed,
    glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles},
    tools::SOLID,
};
use rayon::prelude::*;

use crate::{
    area::parse_corners,
    destinations::{self, NamedFile},
    files,
    sweep::parse_seeds,
};

const MAX_SEEDS: u64 = 256;
/// Pixels along each side of a plan.
const SIDE: usize = 256;

type Colour = [u8; 3];
const ROCK: Colour = [24, 22, 26];
const SEALED: Colour = [58, 56, 62];
/// Floor, from the deepest to the highest.
const FLOORS: [Vec3; 3] =
    [Vec3::new(40.0, 70.0, 140.0), Vec3::new(70.0, 145.0, 135.0), Vec3::new(225.0, 190.0, 120.0)];
const ROUTE: Colour = [255, 255, 255];
const START: Colour = [60, 230, 70];
const PLACE: Colour = [250, 90, 220];
const KEY: Colour = [255, 230, 40];
const LOCK: Colour = [240, 40, 30];

#[derive(clap::Args)]
pub struct Arguments {
    /// A .cave.ron file [default: the built-in recipe]
    recipe: Option<PathBuf>,
    /// From A up to, but not including, B: at most 256
    #[arg(long, value_name = "A..B", default_value = "0..12", value_parser = parse_seeds)]
    seeds: Range<u64>,
    /// Draw one plan of these sectors instead, both corners included, in the colours of their rock
    #[arg(long, value_name = "X0,Y0,Z0:X1,Y1,Z1", value_parser = parse_corners, allow_hyphen_values = true)]
    #[arg(conflicts_with = "seeds")]
    area: Option<GridBox>,
    /// The seed of that plan: a number, or any text
    #[arg(long, default_value = "0", allow_negative_numbers = true, requires = "area")]
    seed: Seed,
    /// The picture to write
    #[arg(long, value_name = "FILE")]
    png: PathBuf,
}

pub fn run(arguments: Arguments) -> Result<()> {
    let output = NamedFile { role: "--png", path: &arguments.png };
    destinations::check(NamedFile::optional("the recipe", &arguments.recipe).as_slice(), &[output])?;
    ensure!(arguments.seeds.end - arguments.seeds.start <= MAX_SEEDS, "the limit is {MAX_SEEDS} seeds");
    let generator = Generator::new(&files::read_recipe(arguments.recipe.as_deref())?, arguments.seed)?;
    if let Some(area) = arguments.area {
        let plan = AreaPlan::of(&generator, area)?;
        return files::write_png(&arguments.png, plan.size.x as usize, &plan.pixels);
    }
    // One at a time, since a cave may take most of the memory.
    let plans = arguments.seeds.map(|seed| {
        let mut cave = CaveWorld::new(generator.clone().with_seed(seed));
        cave.load_within(generator.level_sectors());
        Plan::of(&cave)
    });
    let plans: Vec<Plan> = plans.collect();
    let across = (plans.len() as f32).sqrt().ceil() as usize;
    let pixel = |index: usize| {
        let (x, y) = (index % (across * SIDE), index / (across * SIDE));
        plans.get(y / SIDE * across + x / SIDE).map_or(ROCK, |plan| plan.pixels[y % SIDE * SIDE + x % SIDE])
    };
    let pixels: Vec<Colour> = (0..plans.len().next_multiple_of(across) * SIDE * SIDE).map(pixel).collect();
    files::write_png(&arguments.png, across * SIDE, &pixels)
}

struct Plan {
    pixels: Vec<Colour>,
    /// Where the first pixel begins, in the cave's x and z.
    corner: Vec2,
    metres_per_pixel: f32,
}

impl Plan {
    fn of(cave: &CaveWorld) -> Self {
        let (all, grid) = (cave.loaded_samples().expect("a cave has a level"), cave.grid());
        // A margin parts it from the next.
        let metres_per_pixel = 1.04 * all.size().xz().max_element() as f32 * grid.voxel_size / SIDE as f32;
        let middle = grid.position(all.min).midpoint(grid.position(all.max)).xz();
        let corner = middle - metres_per_pixel * SIDE as f32 / 2.0;
        let mut plan = Self { pixels: vec![ROCK; SIDE * SIDE], corner, metres_per_pixel };
        plan.draw_floors(cave, all);
        plan.draw_marks(cave);
        plan
    }

    /// The highest floor under each pixel that the player is meant to get to.
    fn draw_floors(&mut self, cave: &CaveWorld, all: GridBox) {
        let grid = cave.grid();
        // What lies behind a lock is sealed, but has routes.
        let routes = cave.sectors().flat_map(|sector| &sector.survey().routes);
        let routed: HashSet<_> =
            routes.filter_map(|route| Some(cave.region_at(*route.points.first()?)?.id)).collect();
        let is_played = |&floor: &IVec3| {
            cave.region_at(grid.position(floor)).is_some_and(|it| it.open || routed.contains(&it.id))
        };
        self.pixels.par_iter_mut().enumerate().for_each(|(index, pixel)| {
            let offset = Vec2::new((index % SIDE) as f32, (index / SIDE) as f32) + 0.5;
            let column = grid.cell((self.corner + offset * self.metres_per_pixel).extend(0.0).xzy());
            let is_floor = |&at: &IVec3| cave.sample(at) < SOLID && cave.sample(at - IVec3::Y) >= SOLID;
            let samples = (all.min.y..=all.max.y).rev().map(|y| column.with_y(y));
            let floors: Vec<IVec3> = samples.filter(|&at| all.contains(at)).filter(is_floor).collect();
            *pixel = match floors.iter().copied().find(is_played) {
                Some(floor) => {
                    let height = 2.0 * (floor.y - all.min.y) as f32 / all.size().y as f32;
                    let [low, high] = [0, 1].map(|step| FLOORS[height as usize + step]);
                    low.lerp(high, height.fract()).to_array().map(|channel| channel as u8)
                }
                None if floors.is_empty() => ROCK,
                None => SEALED,
            };
        });
    }

    fn draw_marks(&mut self, cave: &CaveWorld) {
        let routes = cave.sectors().flat_map(|sector| &sector.survey().routes);
        for pair in routes.flat_map(|route| route.points.windows(2)) {
            let steps = (pair[0].distance(pair[1]) / self.metres_per_pixel) as usize + 1;
            (0..=steps)
                .for_each(|step| self.dot(pair[0].lerp(pair[1], step as f32 / steps as f32), 0, ROUTE));
        }
        let mut marks: Vec<(Vec3, Colour)> = Vec::new();
        match cave.mission() {
            Some(plan) => {
                marks.push((plan.goal, PLACE));
                marks.extend(plan.keys.iter().map(|key| (key.position, KEY)));
                marks.extend(plan.locks.iter().map(|lock| (lock.position, LOCK)));
            }
            None => marks.extend(cave.anchors().map(|anchor| (anchor.position, PLACE))),
        }
        for (position, colour) in marks.into_iter().chain(cave.entrance().map(|start| (start, START))) {
            self.dot(position, 5, ROCK);
            self.dot(position, 4, colour);
        }
    }

    fn dot(&mut self, position: Vec3, radius: i32, colour: Colour) {
        let middle = ((position.xz() - self.corner) / self.metres_per_pixel).as_ivec2();
        let square = (-radius..=radius).flat_map(|y| (-radius..=radius).map(move |x| IVec2::new(x, y)));
        for step in square.filter(|step| step.length_squared() <= radius * (radius + 1)) {
            let at = (middle + step).clamp(IVec2::ZERO, IVec2::splat(SIDE as i32 - 1));
            self.pixels[at.y as usize * SIDE + at.x as usize] = colour;
        }
    }
}
