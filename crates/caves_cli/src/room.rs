//! `caves room`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use caves_core::{
    CHUNK_SIZE, Recipe, Room, RoomPool,
    glam::{UVec3, Vec3},
};

use crate::{
    destinations::{self, NamedFile},
    files,
};

const MAX_BYTES: usize = 16 << 20;
/// What a level needs besides its room, for walls and for tunnels to the doors. In metres.
const SPARE: Vec3 = Vec3::new(24.0, 8.0, 24.0);
/// The most chunks along each side that a level of equal sides may have.
const MOST_CHUNKS: u32 = 16;

#[derive(clap::Args)]
pub struct Arguments {
    /// A closed mesh of the room's air, with objects called door and marker_NAME
    #[arg(value_name = "FILE.obj")]
    mesh: PathBuf,
    /// What pools call the room [default: the file's name]
    #[arg(long)]
    name: Option<String>,
    /// Write the recipe here [default: print it]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { mesh, name, out }: Arguments) -> Result<()> {
    let output = NamedFile::optional("--out", &out);
    destinations::check(&[NamedFile { role: "the mesh", path: &mesh }], output.as_slice())?;
    let name = name.unwrap_or_else(|| mesh.file_stem().unwrap_or_default().to_string_lossy().into());
    let text = files::read(&mesh, MAX_BYTES, |bytes| {
        ensure!(bytes.len() <= MAX_BYTES, "the file is over the limit of {MAX_BYTES} bytes");
        let text = cave_round(Room::from_obj(name, bytes)?).to_ron() + "\n";
        Recipe::from_ron(&text).context("the room cannot be used")?;
        Ok(text)
    })?;
    match out {
        Some(path) => files::write(&path, |file| file.write_all(text.as_bytes())),
        None => files::print(&text),
    }
}

/// The default cave with one such room, grown until that fits between its lift shaft and its walls.
fn cave_round(room: Room) -> Recipe {
    let mut recipe = Recipe::default();
    let (min, max) = room.bounds().unwrap_or_default();
    let chunks = (((max - min) * 2.0 + SPARE) / (CHUNK_SIZE as f32 * recipe.voxel_size)).ceil().as_uvec3();
    recipe.sector_chunks = chunks.clamp(recipe.sector_chunks, UVec3::splat(MOST_CHUNKS));
    recipe.levels[0].rooms.push(RoomPool::of(&room.name));
    recipe.rooms.push(room);
    recipe
}
