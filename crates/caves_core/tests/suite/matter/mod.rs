//! Materials, the tools that work them, rock that falls, undo and prediction.

mod falling;
mod geology;
mod hardness;
#[allow(dead_code, reason = "other tests use the rest")]
use crate::play;
mod prediction;
mod tools;
mod undo;

use caves_core::{glam::Vec3, *};

/// The floor of the [`hall`], in metres.
const FLOOR: f32 = -24.25;
/// Its ceiling.
const CEILING: f32 = -8.25;

/// A cave of 32 m each way, with `level` among its settings, and one open hall from 4 to 28 m along x and z.
fn hall(level: &str) -> CaveWorld {
    let recipe = format!(
        r#"(sector_chunks: (2, 2, 2),
        materials: [(name: "foam", hardness: 0.2), (name: "adamant", hardness: None)],
        levels: [(
            caverns: (enabled: false), anchors: [(name: "a", position: (16, -16, 16), open: true)],
            protected: [Walls(1), Floor(1), Top(1)], veins: (minerals: []), {level}
        )])"#
    );
    let carve = ("hall", |draft: &mut Draft| {
        draft.carve(
            &Brush::cuboid(Vec3::new(16.0, FLOOR.midpoint(CEILING), 16.0), Vec3::new(12.25, 8.0, 12.25))
                .shape,
        );
    });
    let generator = Generator::new(&Recipe::from_ron(recipe).unwrap(), 1).unwrap();
    let mut cave = CaveWorld::new(generator.with_pipeline(Pipeline::default().with(carve)));
    cave.load_within(cave.generator().sectors());
    cave
}

/// The material of each sample of rock, and `None` for air.
fn rock(cave: &CaveWorld) -> Vec<Option<MaterialId>> {
    let all = cave.loaded_samples().unwrap();
    let samples = cave.samples(all).unwrap().into_iter().zip(cave.sample_materials(all).unwrap());
    samples.map(|(value, id)| (value >= caves_core::tools::SOLID).then_some(MaterialId(id))).collect()
}

/// Cubic metres of a material among some [`rock`].
fn volume_of(rock: &[Option<MaterialId>], material: MaterialId) -> f32 {
    rock.iter().filter(|&&it| it == Some(material)).count() as f32 / 8.0
}

/// A point on a wall of the open air that the player starts in.
fn wall(cave: &CaveWorld, rng: &mut Rng) -> Hit {
    let direction = Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5;
    cave.raycast(cave.entrance().unwrap(), direction, 500.0).unwrap()
}

#[track_caller]
fn assert_near(found: f32, expected: f32, slack: f32) {
    assert!((found - expected).abs() <= slack, "{found} is not within {slack} of {expected}");
}
