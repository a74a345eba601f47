//! Spots near a point, rock and sound between two, and the map of what has been seen.

mod map;
mod sound;
mod spots;
mod timing;

use caves_core::{
    Brush, CaveWorld, Generator, GridBox, Placement, Recipe, RecipeError, Rng, Surface,
    glam::{IVec3, Vec3},
};

/// The middles of the two rooms of [`hairpin`], which are 8 m wide and 4 m high, with 2 m of rock between them.
const WEST: Vec3 = Vec3::new(8.1, -16.1, 8.1);
const EAST: Vec3 = Vec3::new(18.1, -16.1, 8.1);
const NO_NUMBERS: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

/// Rock with a small open hollow at [`WEST`].
fn solid_rock() -> Generator {
    let recipe = r#"(sector_chunks: (2, 2, 2), undo_steps: 64, levels: [(
        caverns: (enabled: false), volume_percent: (0, 100), links: [],
        anchors: [(name: "entrance", position: (8.1, -16.1, 8.1), radius: 1.5, open: true)],
    )])"#;
    Generator::new(&Recipe::from_ron(recipe).unwrap(), 1).unwrap()
}

/// Two rooms side by side, joined only by corridors that run 16 m along z and back.
fn hairpin() -> CaveWorld {
    let mut cave = CaveWorld::new(solid_rock());
    for room in [WEST, EAST] {
        cave.dig(Brush::cuboid(room, Vec3::new(4.0, 2.0, 4.0))).unwrap();
        cave.dig(Brush::cuboid(room + Vec3::Z * 9.0, Vec3::new(1.5, 2.0, 8.5))).unwrap();
    }
    cave.dig(Brush::cuboid(WEST.midpoint(EAST) + Vec3::Z * 16.0, Vec3::new(6.5, 2.0, 1.5))).unwrap();
    cave
}

fn natural(seed: u64) -> CaveWorld {
    CaveWorld::generate(&Recipe::default(), seed).unwrap()
}

/// An endless cave with these sectors loaded.
fn endless(sector_chunks: IVec3, sectors: GridBox) -> CaveWorld {
    let recipe = Recipe::from_ron(include_str!("../../../../../assets/caves/endless.cave.ron")).unwrap();
    let mut cave = CaveWorld::new(
        Generator::new(&Recipe { sector_chunks: sector_chunks.as_uvec3(), ..recipe }, 1).unwrap(),
    );
    cave.load_within(sectors);
    cave
}

/// Points a metre above open floors.
fn standing_places(cave: &CaveWorld, count: usize) -> Vec<Vec3> {
    let place = Placement { on: Surface::Floor, clearance: 1.0, ..Placement::default() };
    cave.find_spots(&place, count, 0).unwrap().iter().map(|spot| spot.position + spot.normal).collect()
}

fn offset(rng: &mut Rng, reach: f32) -> Vec3 {
    Vec3::from([(); 3].map(|()| rng.between(-reach, reach)))
}

fn sees(cave: &CaveWorld, eye: Vec3, point: Vec3) -> bool {
    cave.raycast(eye, point - eye, eye.distance(point)).is_none()
}

#[track_caller]
fn refused_field<T: std::fmt::Debug>(result: Result<T, RecipeError>) -> String {
    match result {
        Err(RecipeError::Invalid { field, .. }) => field,
        other => panic!("{other:?} is no refusal"),
    }
}
