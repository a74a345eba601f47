//! `caves generate`.

use std::{collections::BTreeSet, io::Write, path::PathBuf, time::Instant};

use anyhow::{Context, Result, ensure};
use caves_core::{
    CaveWorld, ChunkCoord, Generator, GridBox, Mesh, Outcome, SectorCoord, Seed, View, glam::IVec3,
    save::Form,
};
use rayon::prelude::*;

use crate::{edits, files, glb, npy, progress, report::Report, scene};

/// About 600 MB of samples.
const MAX_AREA_CHUNKS: usize = 16_384;
/// How many sectors outside the area may stay loaded between edits.
const SPARE_SECTORS: usize = 26;

#[derive(clap::Args)]
pub struct Arguments {
    /// A .cave.ron file [default: the built-in recipe]
    recipe: Option<PathBuf>,
    /// A number, or any text
    #[arg(long, default_value = "0", allow_negative_numbers = true)]
    seed: Seed,
    #[command(flatten)]
    options: Options,
}

/// What to do with a cave, wherever it came from.
#[derive(clap::Args)]
pub struct Options {
    /// The sectors to make, both corners included [default: one for each level, and all that a save holds]
    #[arg(long, value_name = "X0,Y0,Z0:X1,Y1,Z1", value_parser = parse_area, allow_hyphen_values = true)]
    area: Option<GridBox>,
    /// JSON edits to apply in order
    #[arg(long, value_name = "FILE")]
    edits: Option<PathBuf>,
    /// Print the whole report, as JSON
    #[arg(long)]
    json: bool,
    /// Write the mesh, with every region drawn
    #[arg(long, value_name = "FILE")]
    glb: Option<PathBuf>,
    /// Draw only open regions, as a player sees the cave
    #[arg(long, requires = "glb")]
    open_only: bool,
    /// Write the samples for NumPy: uint8, indexed [z][y][x]
    #[arg(long, value_name = "FILE.npy")]
    density: Option<PathBuf>,
    /// Write a map of one height
    #[arg(long, value_name = "FILE.png")]
    slice: Option<PathBuf>,
    /// The height of the map in metres [default: halfway down]
    #[arg(long, value_name = "Y", requires = "slice", allow_negative_numbers = true)]
    height: Option<f32>,
    /// Write a save, with the edits in it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Save only what differs from the generator's cave. Other releases may refuse such a save
    #[arg(long, requires = "save")]
    compact: bool,
}

fn parse_area(text: &str) -> Result<GridBox> {
    let corner = |text: &str| {
        let numbers: Vec<i32> =
            text.split(',').map(|number| number.trim().parse()).collect::<Result<_, _>>()?;
        <[i32; 3]>::try_from(numbers).ok().map(IVec3::from).context("each corner needs three numbers")
    };
    let (first, second) = text.split_once(':').context("two corners are needed, with a colon between")?;
    let (first, second) = (corner(first)?, corner(second)?);
    Ok(GridBox { min: first.min(second), max: first.max(second) })
}

/// Says whether every check was met.
pub fn run(arguments: Arguments) -> Result<bool> {
    let recipe = files::read_recipe(arguments.recipe.as_deref())?;
    arguments.options.run(|| Ok(CaveWorld::new(Generator::new(&recipe, arguments.seed)?)))
}

impl Options {
    /// Loads, edits, exports and reports the cave that `open` gives. Says whether every check was met.
    pub fn run(&self, open: impl FnOnce() -> Result<CaveWorld>) -> Result<bool> {
        let edits =
            self.edits.as_ref().map(|path| files::read(path, edits::MAX_BYTES, edits::parse)).transpose()?;
        let started = Instant::now();
        let mut cave = open()?;
        let area = self.sectors(&cave)?;
        load(&mut cave, &area)?;
        let mut outcomes: Vec<Outcome> = Vec::new();
        if let Some((edits, path)) = edits.zip(self.edits.as_ref()) {
            for (number, edit) in (1..).zip(progress::bar(edits.len(), "edits").wrap_iter(edits.iter())) {
                outcomes
                    .push(cave.apply(edit).with_context(|| format!("{}: edit {number}", path.display()))?);
                // The next edit may well need the same neighbours.
                if cave.sectors().len() > area.len() + SPARE_SECTORS {
                    unload_outside(&mut cave, &area);
                }
            }
            unload_outside(&mut cave, &area);
        }
        let view = if self.open_only { View::Open } else { View::Everything };
        let samples = cave.loaded_samples().expect("an area is never empty");
        let meshes = if self.glb.is_some() { mesh(&cave, samples, view) } else { Vec::new() };
        let elapsed = started.elapsed();

        let triangles = meshes.iter().map(|(_, mesh)| mesh.indices.len() / 3).sum();
        self.export(&cave, samples, meshes)?;
        let report = Report::new(&cave, samples, elapsed, triangles, &outcomes);
        if self.json {
            files::print_json(&report)?;
        } else {
            write!(std::io::stdout(), "{report}")?;
        }
        let unmet = cave
            .sectors()
            .flat_map(|sector| sector.survey().unmet.iter().map(|unmet| (sector.coord(), unmet)));
        Ok(unmet.inspect(|(coord, unmet)| eprintln!("unmet in sector {coord}: {unmet}")).count() == 0)
    }

    /// The sectors to load and report on.
    fn sectors(&self, cave: &CaveWorld) -> Result<BTreeSet<SectorCoord>> {
        if let Some(area) = self.area {
            for corner in [area.min, area.max] {
                cave.generator().check_sector(SectorCoord(corner)).context("--area")?;
            }
            check_size(cave, area.count())?;
            return Ok(area.iter().map(SectorCoord).collect());
        }
        let levels = cave.generator().level_sectors();
        let sectors: BTreeSet<_> = levels.iter().map(SectorCoord).chain(cave.saved_sectors()).collect();
        // A save's sectors may lie far apart, and these two exports fill the box round them.
        let around = sectors.iter().fold(levels, |all, coord| all.union(GridBox::sized(coord.0, IVec3::ONE)));
        let boxed = self.density.is_some() || self.slice.is_some();
        check_size(cave, if boxed { around.count() } else { sectors.len() })?;
        Ok(sectors)
    }

    fn export(&self, cave: &CaveWorld, samples: GridBox, meshes: Vec<(ChunkCoord, Mesh)>) -> Result<()> {
        if let Some(path) = &self.save {
            cave.to_file(path, if self.compact { Form::Compact } else { Form::Durable })?;
        }
        if let Some(path) = &self.slice {
            let (low, high) = (cave.grid().position(samples.min).y, cave.grid().position(samples.max).y);
            let y = self.height.unwrap_or(low.midpoint(high));
            let slice = cave
                .slice(y)
                .with_context(|| format!("--height is {y}: the cave runs from {low} to {high}"))?;
            files::write_png(path, slice.width, &slice.pixels)?;
        }
        if let Some(path) = &self.density {
            files::write(path, |file| Ok(npy::write(file, cave, samples)?))?;
        }
        if let Some(path) = &self.glb {
            files::write(path, |file| glb::write(file, &scene::models(cave, meshes, self.open_only)))?;
        }
        Ok(())
    }
}

fn check_size(cave: &CaveWorld, sectors: usize) -> Result<()> {
    let chunks = sectors.saturating_mul(cave.grid().sector_chunks.element_product() as usize);
    ensure!(
        chunks <= MAX_AREA_CHUNKS,
        "the area has {chunks} chunks; the limit is {MAX_AREA_CHUNKS}, so choose a smaller --area"
    );
    Ok(())
}

fn load(cave: &mut CaveWorld, area: &BTreeSet<SectorCoord>) -> Result<()> {
    unload_outside(cave, area);
    let bar = progress::bar(area.len(), "sectors");
    let loaders: Vec<_> = area
        .iter()
        .copied()
        .filter(|&coord| cave.sector(coord).is_none())
        .map(|coord| cave.loader(coord))
        .collect();
    let sectors: Vec<_> = loaders.into_par_iter().map(|load| load()).inspect(|_| bar.inc(1)).collect();
    sectors.into_iter().try_for_each(|sector| sector.map(|sector| cave.insert(sector)))?;
    Ok(())
}

fn unload_outside(cave: &mut CaveWorld, area: &BTreeSet<SectorCoord>) {
    let outside: Vec<_> =
        cave.sectors().map(|sector| sector.coord()).filter(|coord| !area.contains(coord)).collect();
    outside.into_iter().for_each(|coord| cave.unload(coord));
}

/// The meshes of the cells between `samples`, so that tunnels leaving the area end open.
fn mesh(cave: &CaveWorld, samples: GridBox, view: View) -> Vec<(ChunkCoord, Mesh)> {
    let cells = GridBox { max: samples.max - 1, ..samples };
    let meshes = cave.chunks().collect::<Vec<_>>().into_par_iter().map(|chunk| {
        let mut mesh = Mesh::default();
        cave.mesh_into(chunk, cells, view, &mut mesh);
        (chunk, mesh)
    });
    meshes.filter(|(_, mesh)| !mesh.is_empty()).collect()
}
