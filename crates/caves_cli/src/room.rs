//! `caves room`.

use std::path::PathBuf;

use anyhow::Result;
use caves_core::{
    CHUNK_SIZE, Recipe, Room, RoomPool,
    glam::{UVec3, Vec3},
};

use crate::conversion;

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
    let name = name.unwrap_or_else(|| mesh.file_stem().unwrap_or_default().to_string_lossy().into());
    conversion::obj_to_recipe("the room", &mesh, out, |bytes| {
        Ok(cave_round(Room::from_obj(name, bytes)?).to_ron())
    })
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
