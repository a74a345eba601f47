use caves_core::{
    Brush, CaveWorld, Generator, Mesh, Pipeline, Recipe, SectorCoord, View,
    glam::{Vec3, vec3},
    save::Form,
};

use crate::look::{cave, preset};

/// Each vertex of the open walls, with its turf.
fn turf(cave: &CaveWorld) -> Vec<(Vec3, f32)> {
    let of_chunk = |(chunk, mesh): (caves_core::ChunkCoord, Mesh)| {
        let corner = cave.grid().position(chunk.samples().min);
        let turf = cave.turf(chunk, &mesh).unwrap_or_else(|| vec![0.0; mesh.positions.len()]);
        mesh.positions.into_iter().map(move |at| corner + Vec3::from(at)).zip(turf)
    };
    cave.meshes(View::Open).into_iter().flat_map(of_chunk).collect()
}

#[test]
fn turf_lies_only_under_the_sky_and_not_in_a_dig_even_after_a_load() {
    let mut cave = cave(&preset("hillside"), 2);
    let pit = cave.raycast(vec3(30.0, -0.6, 30.0), Vec3::NEG_Y, 40.0).unwrap().position;
    cave.dig(Brush::sphere(pit, 2.0)).unwrap();
    let all = turf(&cave);
    let grassy: Vec<Vec3> = all.iter().filter(|(_, turf)| *turf > 0.9).map(|(at, _)| *at).collect();
    // The ground is 192 samples square.
    assert!(grassy.len() > 30_000);
    assert!(grassy.iter().all(|&at| cave.raycast(at + Vec3::Y * 2.0, Vec3::Y, 64.0).is_none()));
    let in_pit: Vec<_> = all.iter().filter(|(at, _)| at.distance(pit - Vec3::Y * 2.0) < 1.0).collect();
    assert!(!in_pit.is_empty() && in_pit.iter().all(|(_, turf)| *turf == 0.0));
    assert_eq!(
        turf(&CaveWorld::from_bytes(&cave.to_bytes(Form::Durable), Pipeline::default()).unwrap()),
        all
    );
    assert!(turf(&crate::look::cave(&preset("mine"), 0)).iter().all(|(_, turf)| *turf == 0.0));
}

#[test]
fn turf_follows_the_heights_that_a_game_gives() {
    let pipeline = Pipeline::default().with_heights(|at| -20.0 + 0.1 * at.x);
    let mut cave = CaveWorld::new(Generator::new(&preset("hillside"), 0).unwrap().with_pipeline(pipeline));
    cave.load_within(cave.generator().sectors());
    let grassy: Vec<_> = turf(&cave).into_iter().filter(|(_, turf)| *turf > 0.5).collect();
    assert!(grassy.len() > 30_000 && grassy.iter().all(|(at, _)| (at.y + 20.0 - 0.1 * at.x).abs() < 0.3));
}

#[test]
fn a_thin_pillar_is_calcite_and_a_wall_is_not() {
    let recipe = "(sector_chunks: (2, 2, 2), levels: [(
        caverns: (threshold: Fixed(3)), volume_percent: (0, 100), anchors: [], protected: [], dripstone: ())])";
    let (mut hall, middle) = (cave(&Recipe::from_ron(recipe).unwrap(), 0), vec3(8.0, -8.0, 8.0));
    hall.dig(Brush::sphere(middle, 6.0)).unwrap();
    hall.fill(Brush::capsule(middle - Vec3::Y * 7.0, middle + Vec3::Y * 7.0, 0.6)).unwrap();
    let [(chunk, mesh)] = &hall.meshes(View::Everything)[..] else { panic!("the hall is in one chunk") };
    let calcite = hall.calcite(SectorCoord::default(), mesh).unwrap();
    for (&at, calcite) in mesh.positions.iter().zip(calcite) {
        let at = hall.grid().position(chunk.samples().min) + Vec3::from(at) - middle;
        assert!(at.y.abs() > 4.0 || calcite == f32::from(at.with_y(0.0).length() < 1.0), "{at}: {calcite}");
    }
    assert_eq!(cave(&preset("dungeon"), 0).calcite(SectorCoord::default(), mesh), None);
}
