//! The light of crystals, lava, glowing materials, lamps and the sky.

mod following;
mod sources;
mod walls;

use caves_core::{
    CaveWorld, Lamp, LightMap, Recipe, Shape, View,
    glam::{Vec3, vec3},
};

const MIDDLE: Vec3 = vec3(16.0, -10.0, 16.0);
const FLOOR: f32 = -15.2;

/// A hall 26 m square and 10 m high in solid rock, round `MIDDLE`, with no crystals.
fn hall() -> CaveWorld {
    let recipe = r#"(
        sector_chunks: (2, 2, 2),
        materials: [(name: "glowstone", look: (color: (0, 1, 0), glow: 1))],
        levels: [(caverns: (threshold: Fixed(3)), volume_percent: (0, 100), anchors: [], protected: [])],
    )"#;
    let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 0).unwrap();
    cave.dig(slab(MIDDLE.with_y(FLOOR + 5.0), vec3(13.0, 5.0, 13.0), Vec3::ZERO)).unwrap();
    cave.enter(MIDDLE);
    cave
}

fn preset(name: &str) -> CaveWorld {
    let text = std::fs::read(format!("../../assets/caves/{name}.cave.ron")).unwrap();
    CaveWorld::generate(&Recipe::from_ron(text).unwrap(), 0).unwrap()
}

fn slab(center: Vec3, half_size: Vec3, rotation: Vec3) -> Shape {
    Shape::Box { center, half_size, rotation }
}

fn lamp(position: Vec3) -> Lamp {
    Lamp { position, color: Vec3::splat(4.0), range: 12.0 }
}

fn flooded(cave: &CaveWorld, lamps: &[Lamp]) -> LightMap {
    let mut light = LightMap::default();
    cave.update_light(&mut light, lamps.iter().copied());
    light
}

/// The place of each vertex in `view`, and the level of its light.
fn on_walls(cave: &CaveWorld, light: &LightMap, view: View) -> Vec<(Vec3, f32)> {
    let meshes = cave.meshes(view).into_iter().flat_map(|(chunk, mesh)| {
        let (corner, light) =
            (cave.grid().position(chunk.samples().min), light.at_vertices(chunk, &mesh.positions));
        mesh.positions
            .into_iter()
            .zip(light)
            .map(move |(at, it)| (corner + Vec3::from(at), it.unpack().level()))
    });
    meshes.collect()
}
