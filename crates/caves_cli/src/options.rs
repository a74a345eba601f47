//! What `generate` and `inspect` share: editing a cave, exporting it and reporting on it.

use std::{
    path::{Path, PathBuf},
    time::Instant,
};

use anyhow::{Context, Result, bail, ensure};
use caves_core::{CaveWorld, ChunkCoord, Edit, GridBox, PackedMesh, View, save::Form};
use rayon::prelude::*;

use crate::{
    area::{self, Area},
    destinations::{self, NamedFile},
    edits, files, glb, npy, progress,
    report::{EditReport, Report},
    scene,
};

/// Where a cave comes from.
pub enum Source<'a> {
    BuiltIn,
    Recipe(&'a Path),
    Save(&'a Path),
}

/// What to do with a cave, wherever it came from.
#[derive(clap::Args)]
pub struct Options {
    /// The sectors to make, both corners included [default: one for each level, and all that a save holds]
    #[arg(long, value_name = "X0,Y0,Z0:X1,Y1,Z1", value_parser = area::parse_corners, allow_hyphen_values = true)]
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
    /// Write each sample's material for NumPy, as its place in the report's list: uint8, indexed [z][y][x]
    #[arg(long, value_name = "FILE.npy")]
    materials: Option<PathBuf>,
    /// Write a map of one height
    #[arg(long, value_name = "FILE.png")]
    slice: Option<PathBuf>,
    /// The height of the map in metres [default: halfway down]
    #[arg(long, value_name = "Y", requires = "slice", allow_negative_numbers = true)]
    height: Option<f32>,
    /// Write a save, with the edits in it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Save only what differs from the generator's cave
    #[arg(long, requires = "save")]
    compact: bool,
}

impl Options {
    /// Refuses outputs that cannot be written, or that would destroy something.
    pub fn check_files(&self, source: Source) -> Result<()> {
        let outputs = [
            ("--glb", &self.glb),
            ("--density", &self.density),
            ("--materials", &self.materials),
            ("--slice", &self.slice),
            ("--save", &self.save),
        ];
        let outputs: Vec<_> =
            outputs.into_iter().filter_map(|(role, path)| NamedFile::optional(role, path)).collect();
        let is_saved_over =
            |path| self.save.as_ref().is_some_and(|save| destinations::is_one_file(save, path));
        let source = match source {
            Source::Recipe(path) => Some(NamedFile { role: "the recipe", path }),
            // A save may be updated in place. It is then an output, which no other output may share.
            Source::Save(path) if !is_saved_over(path) => Some(NamedFile { role: "the save", path }),
            Source::Save(_) | Source::BuiltIn => None,
        };
        let inputs: Vec<_> = source.into_iter().chain(NamedFile::optional("--edits", &self.edits)).collect();
        destinations::check(&inputs, &outputs)?;
        match self.save.as_ref().filter(|save| save.exists() && !save.is_file()) {
            Some(device) => bail!("cannot write {}: a save must be a regular file", device.display()),
            None => Ok(()),
        }
    }

    /// Loads, edits, exports and reports the cave that `open` gives. Says whether every check was met.
    pub fn run(&self, open: impl FnOnce() -> Result<CaveWorld>) -> Result<bool> {
        let entries =
            self.edits.as_ref().map(|path| files::read(path, edits::MAX_BYTES, edits::parse)).transpose()?;
        let edits_file = || self.edits.clone().unwrap_or_default().display().to_string();
        let started = Instant::now();
        let mut cave = open()?;
        let edits = edits::resolve(entries.unwrap_or_default(), &cave).with_context(edits_file)?;
        let area = Area::new(&cave, self.area)?;
        if self.density.is_some() || self.materials.is_some() || self.slice.is_some() {
            area.check_box_size(&cave)?;
        }
        let samples = area.samples(&cave);
        let height = self.slice_height(&cave, samples)?;
        area.load(&mut cave)?;
        let edits = apply(&mut cave, &area, &edits).with_context(edits_file)?;
        let view = if self.open_only { View::Open } else { View::Everything };
        let meshes = if self.glb.is_some() { mesh(&cave, samples, view) } else { Vec::new() };
        let elapsed = started.elapsed();

        let triangles = meshes.iter().map(|(_, mesh)| mesh.triangle_count()).sum();
        self.export(&cave, samples, height, meshes)?;
        let report = Report::new(&cave, samples, elapsed, triangles, edits);
        let text = if self.json { serde_json::to_string(&report)? + "\n" } else { report.to_string() };
        files::print(&text).context("every file was written, but not the report")?;
        let unmet = cave
            .sectors()
            .flat_map(|sector| sector.survey().unmet.iter().map(|unmet| (sector.coord(), unmet)));
        Ok(unmet.inspect(|(coord, unmet)| eprintln!("unmet in sector {coord}: {unmet}")).count() == 0)
    }

    /// In metres.
    fn slice_height(&self, cave: &CaveWorld, samples: GridBox) -> Result<f32> {
        let [low, high] = [samples.min, samples.max].map(|corner| cave.grid().position(corner).y);
        // The map is of the nearest layer of samples.
        let (y, slack) = (self.height.unwrap_or(low.midpoint(high)), cave.grid().voxel_size / 2.0);
        ensure!(
            (low - slack..high + slack).contains(&y),
            "--height is {y}: the cave runs from {low} to {high}"
        );
        Ok(y)
    }

    /// Whatever can be refused comes before the first write. The save comes last, so that after a failed
    /// write the same command can be run again without its edits being made twice.
    fn export(
        &self,
        cave: &CaveWorld,
        samples: GridBox,
        height: f32,
        meshes: Vec<(ChunkCoord, PackedMesh)>,
    ) -> Result<()> {
        let slice = self.slice.is_some().then(|| cave.slice_of(samples, height)).transpose()?;
        if let Some(path) = &self.glb {
            files::write(path, |file| glb::write(file, &scene::models(cave, meshes, self.open_only)))?;
        }
        if let Some(path) = &self.density {
            files::write(path, |file| npy::write(file, samples, |slab| cave.samples(slab)))?;
        }
        if let Some(path) = &self.materials {
            files::write(path, |file| npy::write(file, samples, |slab| cave.sample_materials(slab)))?;
        }
        if let Some((path, slice)) = self.slice.as_ref().zip(slice) {
            files::write_png(path, slice.width, &slice.pixels)?;
        }
        if let Some(path) = &self.save {
            cave.to_file(path, if self.compact { Form::Compact } else { Form::Durable })?;
        }
        Ok(())
    }
}

fn apply(cave: &mut CaveWorld, area: &Area, edits: &[Edit]) -> Result<Vec<EditReport>> {
    let mut reports = Vec::new();
    if edits.is_empty() {
        return Ok(reports);
    }
    for (number, edit) in (1..).zip(progress::bar(edits.len(), "edits").wrap_iter(edits.iter())) {
        let outcome = cave.apply(edit).with_context(|| format!("edit {number}"))?;
        reports.push(EditReport::new(cave, &outcome));
        area.trim(cave);
    }
    area.unload_others(cave);
    Ok(reports)
}

/// The meshes of the cells between `samples`, so that tunnels leaving the area end open.
fn mesh(cave: &CaveWorld, samples: GridBox, view: View) -> Vec<(ChunkCoord, PackedMesh)> {
    let cells = GridBox { max: samples.max - 1, ..samples };
    let meshes = cave.chunks().collect::<Vec<_>>().into_par_iter().map(|chunk| {
        let mut mesh = PackedMesh::default();
        cave.packed_mesh_into(chunk, cells, view, &mut mesh);
        (chunk, mesh)
    });
    meshes.filter(|(_, mesh)| mesh.triangle_count() > 0).collect()
}
