//! Fill, paint, smooth and flatten.

use super::*;

const SPOT: Vec3 = Vec3::new(16.0, FLOOR, 16.0);

/// The lowest and highest floor within 2 m of the [`SPOT`].
fn relief(cave: &CaveWorld) -> (f32, f32) {
    let points = (0..17 * 17).map(|n| SPOT + Vec3::new((n % 17 - 8) as f32, 32.0, (n / 17 - 8) as f32) / 4.0);
    let heights = points.map(|from| cave.raycast(from, Vec3::NEG_Y, 20.0).unwrap().position.y);
    heights.fold((f32::MAX, f32::MIN), |(low, high), y| (low.min(y), high.max(y)))
}

fn bumpy() -> CaveWorld {
    let mut cave = hall("");
    cave.fill(Brush::sphere(SPOT + Vec3::X, 0.8)).unwrap();
    cave.dig(Brush::sphere(SPOT - Vec3::X, 0.8)).unwrap();
    cave
}

#[test]
fn a_fill_lays_its_material_and_leaves_the_rock_that_was_there() {
    let mut cave = hall("");
    let (foam, plain) = (cave.material_id("foam").unwrap(), cave.material_id("rock").unwrap());
    let outcome = cave.fill_with(Brush::sphere(SPOT, 3.0), foam).unwrap();
    assert_eq!(outcome.added.iter().collect::<Vec<_>>(), [(foam, -outcome.removed_m3)]);
    assert_near(outcome.added.total(), 56.5, 2.0);
    assert_eq!([1.0, -1.0].map(|y| cave.material_at(SPOT + Vec3::Y * y)), [Some(foam), Some(plain)]);
    let dug = cave.dig(Brush::sphere(SPOT, 3.0)).unwrap().removed;
    assert_near(dug.get(foam), 56.5, 3.0);
    assert_near(dug.get(plain), 56.5, 3.0);
    cave.fill(Brush::sphere(SPOT, 3.0)).unwrap();
    assert_eq!(volume_of(&rock(&cave), foam), 0.0);
}

#[test]
fn paint_changes_materials_and_meshes_but_no_shape() {
    let mut cave = hall("");
    let (foam, shape) = (cave.material_id("foam").unwrap(), cave.sample_hash());
    cave.take_changes();
    let outcome = cave.paint(Brush::sphere(SPOT, 2.0), foam).unwrap();
    assert_eq!((outcome.painted_m3, outcome.removed_m3), (volume_of(&rock(&cave), foam), 0.0));
    assert_eq!((cave.material_at(SPOT), cave.sample_hash()), (Some(foam), shape));
    let changes = cave.take_changes();
    assert!(changes.meshes.len() == 4 && changes.colliders.is_empty());
    assert_eq!(cave.paint(Brush::sphere(SPOT, 2.0), foam).unwrap().painted_m3, 0.0);

    let edge = Vec3::new(0.5, -16.0, 16.0);
    cave.paint(Brush::sphere(edge, 2.0), foam).unwrap();
    assert_eq!(
        [edge, edge + Vec3::X].map(|at| cave.material_at(at)),
        [Some(cave.materials().bedrock()), Some(foam)]
    );
}

#[test]
fn smoothing_levels_bumps_and_leaves_a_flat_floor_where_it_is() {
    let mut cave = bumpy();
    let mut spread = vec![relief(&cave)];
    for _ in 0..30 {
        let outcome = cave.smooth(Brush::sphere(SPOT, 5.0)).unwrap();
        assert_near(outcome.removed.total() - outcome.added.total(), outcome.removed_m3, 1e-3);
        spread.push(relief(&cave));
    }
    let spread: Vec<f32> = spread.into_iter().map(|(low, high)| high - low).collect();
    assert!(spread[0] > 1.4 && spread[1] < 0.9 * spread[0] && spread[30] < 0.1, "{spread:?}");
    assert_near(relief(&cave).0, FLOOR, 0.1);
    assert_near(cave.distance_to_wall(SPOT + Vec3::Y * 0.4, 2.0), 0.4, 0.1);
}

#[test]
fn flattening_gives_the_plane_and_reports_both_ways() {
    let mut cave = bumpy();
    let outcome = cave.flatten(Brush::sphere(SPOT, 4.0), Vec3::Y * 7.0).unwrap();
    let (low, high) = relief(&cave);
    assert!(low > FLOOR - 0.02 && high < FLOOR + 0.02, "{low} to {high}");
    assert_near(outcome.removed.total(), 1.0, 0.35);
    assert_near(outcome.added.total(), 1.0, 0.35);

    let slope = Vec3::new(0.5, 1.0, 0.0).normalize();
    cave.flatten(Brush::sphere(SPOT, 4.0), slope).unwrap();
    for x in [-1.5, 1.5] {
        let hit = cave.raycast(SPOT + Vec3::new(x, 5.0, 0.0), Vec3::NEG_Y, 9.0).unwrap();
        assert_near((hit.position - SPOT).dot(slope), 0.0, 0.02);
    }
}

#[test]
fn no_tool_takes_protected_rock() {
    let (mut cave, corner) = (hall(""), Vec3::new(1.0, -31.0, 1.0));
    let (bedrock, brush) = (cave.materials().bedrock(), Brush::sphere(corner, 5.0));
    let before = volume_of(&rock(&cave), bedrock);
    for edit in [
        Edit::Dig(brush),
        Edit::Smooth(brush),
        Edit::Flatten { brush, normal: Vec3::NEG_ONE },
        Edit::Smooth(brush),
    ] {
        assert_eq!(cave.apply(&edit).unwrap().removed.get(bedrock), 0.0);
        assert_eq!(volume_of(&rock(&cave), bedrock), before, "{edit:?}");
    }
}
