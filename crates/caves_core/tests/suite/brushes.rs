//! What a brush does, and what it reports, agree with the rock that is drawn.

use caves_core::{
    Brush, CaveWorld, Edit, GridBox, Outcome, Recipe, Seed, Shape, View,
    glam::{DVec3, IVec3, Vec3},
};

/// Solid rock, but for any portals and the tunnels between them.
const SOLID_LEVEL: &str = "(caverns: (enabled: false), volume_percent: (0, 100), anchors: [], protected: [])";

/// 32 m of solid rock each way.
fn rock() -> CaveWorld {
    let recipe = format!("(sector_chunks: (2, 2, 2), levels: [{SOLID_LEVEL}])");
    CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 0).unwrap()
}

/// The same, hollowed out to within 4 m of its sides.
fn hall() -> CaveWorld {
    let mut cave = rock();
    cave.dig(Brush::cuboid(Vec3::new(16.0, -16.0, 16.0), Vec3::splat(12.0))).unwrap();
    cave
}

/// The air that the meshes enclose, in cubic metres.
fn enclosed(cave: &CaveWorld) -> f64 {
    let tetrahedra = cave.meshes(View::Everything).into_iter().map(|(chunk, mesh)| {
        let corner = cave.grid().position(chunk.samples().min).as_dvec3();
        let vertex = |index: u32| corner + DVec3::from(mesh.positions[index as usize].map(f64::from));
        mesh.indices.chunks(3).map(|t| vertex(t[0]).dot(vertex(t[2]).cross(vertex(t[1]))) / 6.0).sum::<f64>()
    });
    tetrahedra.sum()
}

#[test]
fn the_volume_reported_is_the_volume_that_the_meshes_gain_or_lose() {
    let (mut cave, mut rng) = (rock(), Seed(1).rng());
    let mut before = enclosed(&cave);
    for round in 0..150 {
        let mut vector = |low, high| Vec3::from([(); 3].map(|()| rng.between(low, high)));
        let (center, size) = (Vec3::new(16.0, -16.0, 16.0) + vector(-4.0, 4.0), vector(0.05, 2.5));
        let shape = [
            Shape::Sphere { center, radius: size.x },
            Shape::Capsule { start: center, end: center + vector(-4.0, 4.0), radius: size.x },
            Shape::Box { center, half_size: size, rotation: vector(-2.0, 2.0) },
        ][round % 3];
        let brush = Brush { strength: rng.chance(0.3).then_some(0.7), ..shape.into() };
        let edit = if rng.chance(0.4) { Edit::Fill(brush) } else { Edit::Dig(brush) };
        let (removed, after) = (cave.apply(&edit).unwrap().removed_m3, enclosed(&cave));
        assert!(
            (f64::from(removed) - (after - before)).abs() < 0.02,
            "{removed} for {}: {edit:?}",
            after - before
        );
        before = after;
    }
}

#[test]
fn what_a_sphere_digs_it_fills_back() {
    for (radius, center) in [(1.0, Vec3::new(9.0, -8.0, 9.0)), (0.7, Vec3::new(16.1, -15.8, 7.3))] {
        let (mut cave, brush) = (rock(), Brush::sphere(center, radius));
        let dug = cave.dig(brush).unwrap().removed_m3;
        assert!(dug > 0.0 && cave.fill(brush).unwrap().removed_m3 == -dug, "{dug}");
    }
}

/// Four boxes side by side, whose faces fall `shift` metres from a layer of samples.
fn tiles(shift: Vec3) -> impl Iterator<Item = Brush> {
    let corners = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0)].into_iter();
    corners.map(move |(x, z)| Brush::cuboid(Vec3::new(16.0 + x, -8.0, 16.0 + z) + shift, Vec3::ONE))
}

#[test]
fn boxes_side_by_side_leave_no_film_ridge_or_groove() {
    let mut rng = Seed(2).rng();
    for round in 0..40 {
        let across = if round % 2 == 0 { 0.0 } else { rng.between(0.0, 0.5) };
        let shift = Vec3::new(across, if round == 0 { 0.0 } else { rng.between(0.0, 0.5) }, across);
        let (mut dug, mut built) = (rock(), hall());
        for brush in tiles(shift) {
            dug.dig(brush).unwrap();
            built.fill(brush).unwrap();
        }
        for step in GridBox::sized(IVec3::new(-4, 0, -4), IVec3::new(9, 1, 9)).iter() {
            let middle = Vec3::new(16.0, -8.0, 16.0) + shift + step.as_vec3() * 0.25;
            assert!(!dug.is_solid(middle) && built.is_solid(middle), "a film at {middle}");
            let floor = dug.raycast(middle, Vec3::NEG_Y, 9.0).unwrap().distance;
            let top = built.raycast(middle + Vec3::Y * 2.0, Vec3::NEG_Y, 9.0).unwrap().distance;
            assert!((floor - 1.0).abs() < 0.1 && (top - 1.0).abs() < 0.1, "{floor} and {top} at {middle}");
        }
    }
}

#[test]
fn boxes_meet_across_the_face_of_a_sector() {
    let recipe = format!("(extent: Endless, sector_chunks: (1, 1, 1), levels: [{SOLID_LEVEL}])");
    let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 0).unwrap();
    cave.fill(Brush::cuboid(Vec3::new(16.0, -8.0, 16.0), Vec3::splat(5.0))).unwrap();
    tiles(Vec3::Y * 0.1).for_each(|brush| drop(cave.dig(brush).unwrap()));
    let floor = cave.raycast(Vec3::new(16.0, -7.9, 16.0), Vec3::NEG_Y, 9.0).unwrap().distance;
    assert!((floor - 1.0).abs() < 0.1, "{floor}");
}

#[test]
fn a_thin_slab_is_a_wall_at_every_height_and_angle() {
    let (hall, mut rng) = (hall(), Seed(3).rng());
    for step in 0..40 {
        let center = Vec3::new(16.0, -16.0 + step as f32 * 0.025, 16.0);
        let rotation = if step < 20 {
            Vec3::ZERO
        } else {
            Vec3::new(rng.between(-0.8, 0.8), 0.0, rng.between(-0.8, 0.8))
        };
        let slab = Shape::Box { center, half_size: Vec3::new(18.0, [0.15, 0.01][step % 2], 18.0), rotation };
        let mut cave = hall.clone();
        assert!(cave.fill(slab).unwrap().removed_m3 < -100.0);
        for aside in [-2.1, -0.3, 0.0, 1.2] {
            let hit = cave.raycast(center + Vec3::new(aside, 9.0, aside / 2.0), Vec3::NEG_Y, 30.0).unwrap();
            assert!(slab.distance(hit.position) < 0.5, "step {step} has a hole");
        }
    }
}

#[test]
fn a_brush_smaller_than_a_voxel_does_its_job_anywhere() {
    let (rock, hall, mut rng) = (rock(), hall(), Seed(4).rng());
    for round in 0..90 {
        let mut vector = || Vec3::from([(); 3].map(|()| rng.between(-3.0, 3.0)));
        let at = Vec3::new(16.0, -16.0, 16.0) + if round < 3 { Vec3::splat(0.25) } else { vector() };
        let end = at + vector();
        let brush =
            [Brush::sphere(at, 0.05), Brush::capsule(at, end, 0.05), Brush::cuboid(at, Vec3::splat(0.05))]
                [round % 3];
        let (mut dug, mut built) = (rock.clone(), hall.clone());
        assert!(
            dug.dig(brush).unwrap().removed_m3 > 0.0 && built.fill(brush).unwrap().removed_m3 < 0.0,
            "{brush:?}"
        );
        if round % 3 < 2 {
            assert!(!dug.is_solid(at) && built.is_solid(at), "{brush:?}");
        }
        if round % 3 == 1 {
            assert_eq!(dug.region_at(at), dug.region_at(end), "{brush:?} is not one tunnel");
        }
    }
}

#[test]
fn a_brush_of_no_size_does_nothing() {
    let (mut cave, at) = (hall(), Vec3::new(16.1, -28.0, 16.1));
    let before = cave.sample_hash();
    for brush in [Brush::sphere(at, 0.0), Brush::cuboid(at, Vec3::new(2.0, 0.0, 2.0))] {
        assert_eq!([cave.dig(brush), cave.fill(brush)], [Ok(Outcome::default()), Ok(Outcome::default())]);
    }
    assert_eq!(cave.sample_hash(), before);
}

#[test]
fn no_dig_opens_onto_the_void() {
    for recipe in [
        "(sector_chunks: (2, 2, 2), levels: [(terrain: ())])".into(),
        "(sector_chunks: (2, 2, 2), levels: [(terrain: (), protected: [])])".into(),
        format!("(sector_chunks: (2, 2, 2), levels: [{SOLID_LEVEL}])"),
    ] {
        let mut cave = CaveWorld::generate(&Recipe::from_ron(&recipe).unwrap(), 1).unwrap();
        let (before, all) = (cave.clone(), cave.loaded_samples().unwrap());
        assert!(
            cave.dig(Brush::cuboid(Vec3::new(16.0, -16.0, 16.0), Vec3::splat(20.0))).unwrap().removed_m3
                > 1e4
        );
        for at in all.iter().filter(|&at| !all.grown(-1).contains(at)) {
            let position = cave.grid().position(at);
            assert_eq!(cave.is_solid(position), before.is_solid(position), "{recipe} at {position}");
            assert_eq!(cave.is_protected(position), cave.is_solid(position), "{recipe} at {position}");
        }
    }
}

#[test]
fn a_dig_stops_where_an_endless_cave_runs_out() {
    let recipe = format!("(extent: Endless, sector_chunks: (1, 1, 1), levels: [{SOLID_LEVEL}])");
    let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 0).unwrap();
    let edge = Vec3::new(-65_536.0, -8.0, 8.0);
    cave.fill(Brush::sphere(edge, 5.0)).unwrap();
    cave.dig(Brush::sphere(edge, 3.0)).unwrap();
    assert!(cave.is_solid(edge) && !cave.is_solid(edge + Vec3::X * 1.5));
}
