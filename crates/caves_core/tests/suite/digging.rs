//! Brushes, sealed caves, veins and queries.

use std::collections::BTreeMap;

use caves_core::{
    glam::{IVec3, Vec3},
    save::Form,
    *,
};

const SEALED: Vec3 = Vec3::new(40.0, -16.0, 16.0);

/// Solid rock, 64 × 32 × 32 m, with an open room and a sealed hall that spans many chunks.
fn quarry() -> CaveWorld {
    let recipe = r#"(sector_chunks: (4, 2, 2), levels: [(
        caverns: (threshold: Fixed(3)), volume_percent: (0, 100), veins: (density: (2, 2)),
        anchors: [(name: "a", position: (8, -6, 6), radius: 3, open: true), (name: "b", position: (8, -6, 10))],
        links: [("a", "b")], protected: [Walls(1), Floor(1), Top(1), Sphere(center: (8, -24, 8), radius: 2)],
    )])"#;
    let hall = ("hall", |draft: &mut Draft| {
        draft.carve(&Shape::Capsule {
            start: SEALED - Vec3::X * 12.0,
            end: SEALED + Vec3::X * 14.0,
            radius: 5.0,
        })
    });
    let mut cave = CaveWorld::new(
        Generator::new(&Recipe::from_ron(recipe).unwrap(), 0)
            .unwrap()
            .with_pipeline(Pipeline::default().with(hall)),
    );
    cave.load_within(cave.generator().sectors());
    cave
}

fn random_edit(rng: &mut Rng, low: Vec3, size: Vec3) -> Edit {
    let mut vector = |scale: f32| Vec3::new(rng.unit(), rng.unit(), rng.unit()) * scale;
    let (center, extra, turn) = (low + vector(1.0) * size, vector(3.0), vector(3.0));
    let shapes = [
        Shape::Sphere { center, radius: extra.x },
        Shape::Capsule { start: center, end: center + turn * 3.0 - 4.0, radius: extra.x / 2.0 },
        Shape::Box { center, half_size: extra, rotation: turn },
    ];
    let brush = Brush { shape: shapes[rng.below(3)], strength: rng.chance(0.2).then_some(1.2), power: None };
    if rng.chance(0.45) { Edit::Fill(brush) } else { Edit::Dig(brush) }
}

/// Every side of every triangle has its opposite.
fn is_watertight<'a>(cave: &CaveWorld, meshes: impl IntoIterator<Item = (&'a ChunkCoord, &'a Mesh)>) -> bool {
    let mut sides = BTreeMap::new();
    for (chunk, mesh) in meshes {
        let corner = cave.grid().position(chunk.samples().min);
        let vertex =
            |index: u32| (corner + Vec3::from(mesh.positions[index as usize])).to_array().map(f32::to_bits);
        for (a, b) in mesh.indices.chunks(3).flat_map(|t| [(t[0], t[1]), (t[1], t[2]), (t[2], t[0])]) {
            let (a, b) = (vertex(a), vertex(b));
            *sides.entry((a.min(b), a.max(b))).or_insert(0) += if a < b { 1 } else { -1 };
        }
    }
    sides.values().all(|&balance| balance == 0)
}

#[test]
fn a_two_metre_sphere_is_the_same_anywhere_in_the_chunk_grid() {
    let dug = [Vec3::new(24.0, -25.0, 25.0), Vec3::new(16.0, -16.0, 26.5), Vec3::new(47.5, -5.0, 16.0)].map(
        |corner| {
            let (mut cave, center) = (quarry(), corner + Vec3::new(0.125, 0.25, 0.0625));
            let removed = cave.dig(Brush::sphere(center, 2.0)).unwrap().removed_m3;
            // A true sphere is 33.5 m³. Its triangles are chords, and enclose less.
            assert!((removed - 32.27).abs() < 0.01, "{removed}");
            assert!(cave.region_at(center).unwrap().open);
            let samples = cave.samples(GridBox::sized(cave.grid().cell(corner), IVec3::ONE).grown(7));
            assert_eq!(cave.fill(Brush::sphere(center, 3.0)).unwrap().removed_m3, -removed);
            (removed, samples)
        },
    );
    assert!(dug[0] == dug[1] && dug[1] == dug[2]);
}

#[test]
fn gradual_digs_add_up_however_small_and_stop_at_the_shape() {
    let (center, mut whole) = (Vec3::new(24.0, -25.0, 25.0), quarry());
    let (brush, mut slow) = (Brush::sphere(center, 2.0), whole.clone());
    let dig = |cave: &mut CaveWorld, times| {
        (0..times).map(|_| cave.dig(brush.gradual(0.001)).unwrap().removed_m3).sum::<f32>()
    };
    let first = dig(&mut slow, 500);
    assert!(slow.sample(slow.grid().cell(center)).abs_diff(255 - 64) <= 1);
    let (total, expected) = (first + dig(&mut slow, 1600), whole.dig(brush).unwrap().removed_m3);
    assert!(slow.sample_hash() == whole.sample_hash() && (total - expected).abs() < 0.01);
}

#[test]
fn protected_rock_stays() {
    let mut cave = quarry();
    cave.dig(Brush::sphere(Vec3::new(6.0, -26.0, 6.0), 9.0)).unwrap();
    for kept in [Vec3::new(8.0, -22.2, 8.0), Vec3::new(0.9, -26.0, 6.0), Vec3::new(4.0, -31.1, 4.0)] {
        assert!(cave.is_solid(kept) && cave.is_protected(kept), "{kept}");
    }
    assert!(!cave.is_solid(Vec3::new(8.0, -21.7, 8.0)) && !cave.is_solid(Vec3::new(1.2, -26.0, 6.0)));
}

#[test]
fn a_bad_brush_is_refused_or_does_nothing() {
    let mut cave = quarry();
    let (before, at) = (cave.sample_hash(), Vec3::splat(9.0).with_y(-9.0));
    let turned = |rotation| Shape::Box { center: at, half_size: Vec3::ONE, rotation }.into();
    let refused = [
        Brush::sphere(Vec3::NAN, 1.0),
        Brush::sphere(at, f32::NAN),
        Brush::sphere(at, -1.0),
        Brush::sphere(at, 1e9),
        Brush::sphere(Vec3::splat(1e12), 1.0),
        Brush::sphere(at, 1.0).gradual(-1.0),
        Brush::sphere(at, 1.0).gradual(f32::NAN),
        Brush::capsule(at, Vec3::INFINITY, 1.0),
        Brush::capsule(at, at * 100.0, 1.0),
        Brush::cuboid(at, Vec3::NEG_X),
        turned(Vec3::MAX),
    ];
    for brush in refused {
        assert!(cave.dig(brush).is_err() && cave.fill(brush).is_err(), "{brush:?}");
    }
    assert_eq!(cave.dig(Brush::sphere(Vec3::splat(500.0), 5.0)), Ok(Outcome::default()));
    assert!(
        cave.mine(VeinId { index: 99_999, ..VeinId::default() }, 1.0).is_err()
            && cave.mine(VeinId::default(), f32::NAN).is_err()
    );
    assert!(cave.mine(VeinId { sector: SectorCoord(IVec3::MIN), index: 0 }, 1.0).is_err());
    assert_eq!(cave.sample_hash(), before);
}

#[test]
fn a_sealed_cave_opens_once_and_is_revealed_nearest_first_with_no_crack() {
    let mut cave = quarry();
    let sealed = cave.region_at(SEALED).unwrap();
    let mut meshes: BTreeMap<_, _> = cave.meshes(View::Drawn).into_iter().collect();
    let far_end = ChunkCoord::of(cave.grid().cell(SEALED + Vec3::X * 16.0));
    assert!(!sealed.open && !meshes.contains_key(&far_end) && cave.visible_veins(far_end).count() == 0);

    let opened = cave.dig(Brush::sphere(SEALED - Vec3::X * 18.0, 1.5)).unwrap().opened;
    assert!(
        matches!(opened[..], [Opened { region, volume_m3, .. }] if region == sealed.id && volume_m3 == sealed.volume_m3)
    );
    assert!(opened[0].breach.distance(SEALED - Vec3::X * 17.0) < 1.0);
    let distances: Vec<f32> = cave
        .waiting_chunks()
        .iter()
        .map(|&chunk| cave.grid().chunk_center(chunk).distance(opened[0].breach))
        .collect();
    assert!(distances.len() >= 8 && distances.is_sorted());
    assert!(!cave.mesh(far_end, View::Open).is_empty(), "bodies must not fall through a waiting chunk");
    for _ in 0..distances.len() {
        meshes.extend(
            cave.take_changes().meshes.into_iter().map(|chunk| (chunk, cave.mesh(chunk, View::Drawn))),
        );
        assert!(is_watertight(&cave, &meshes));
        cave.reveal(2);
    }
    assert!(
        meshes[&far_end] == cave.mesh(far_end, View::Everything) && cave.visible_veins(far_end).count() > 0
    );
    assert_eq!(cave.dig(Brush::sphere(SEALED + Vec3::Y * 5.0, 1.5)).unwrap().opened, []);
}

#[test]
fn a_fill_splits_a_region_and_a_dig_joins_it_again() {
    let mut cave = quarry();
    let ends = |cave: &CaveWorld| [-8.0, 8.0].map(|x| cave.region_at(SEALED + Vec3::X * x).unwrap());
    cave.fill(Brush::cuboid(SEALED, Vec3::new(1.0, 7.0, 7.0))).unwrap();
    let [left, right] = ends(&cave);
    assert!(left.id != right.id && !left.open && !right.open);
    assert_eq!(cave.dig(Brush::sphere(SEALED, 2.0)).unwrap().opened.len(), 2);
    let [left, right] = ends(&cave);
    assert!(left == right && left.open);
}

#[test]
fn after_a_thousand_edits_what_was_kept_up_equals_what_is_rebuilt() {
    for (text, area) in [
        ("(sector_chunks: (2, 2, 2))", GridBox::sized(IVec3::ZERO, IVec3::ONE)),
        (
            "(extent: Endless, sector_chunks: (1, 1, 1), levels: [(anchors: [])])",
            GridBox::sized(IVec3::NEG_ONE, IVec3::splat(2)),
        ),
    ] {
        let mut cave = CaveWorld::generate(&Recipe::from_ron(text).unwrap(), 5).unwrap();
        cave.load_within(area.grown(2));
        let drawn = |cave: &CaveWorld, chunk| {
            let mesh = cave.mesh(chunk, View::Drawn);
            (
                cave.ambient_light(chunk, &mesh),
                mesh,
                cave.visible_veins(chunk).map(|(id, vein)| (id, *vein)).collect::<Vec<_>>(),
            )
        };
        let watched: Vec<_> =
            area.iter().flat_map(|sector| cave.grid().samples_of(SectorCoord(sector)).chunks()).collect();
        let mut kept: BTreeMap<_, _> = watched.iter().map(|&chunk| (chunk, drawn(&cave, chunk))).collect();
        let (mut rng, low) = (Seed(1).rng(), cave.grid().position(watched[0].samples().min));
        for round in 0..1020 {
            if round < 1000 {
                cave.apply(&random_edit(&mut rng, low, Vec3::splat(32.0))).unwrap();
            }
            cave.reveal(if round < 1000 { 1 } else { 100 });
            let changes = cave.take_changes();
            for chunk in changes.meshes.union(&changes.fixtures).filter(|chunk| watched.contains(chunk)) {
                kept.insert(*chunk, drawn(&cave, *chunk));
            }
            assert!(
                round % 50 != 0 || watched.iter().all(|&chunk| kept[&chunk] == drawn(&cave, chunk)),
                "round {round}"
            );
        }
        // Loading labels every region afresh.
        let mut fresh = CaveWorld::from_bytes(&cave.to_bytes(Form::Durable), Pipeline::default()).unwrap();
        fresh.load_within(area.grown(2));
        assert!(watched.iter().all(|&chunk| kept[&chunk] == drawn(&fresh, chunk)));
        assert!(
            area.iter().map(SectorCoord).all(|at| cave
                .sector(at)
                .unwrap()
                .regions()
                .eq(fresh.sector(at).unwrap().regions()))
        );
    }
}

#[test]
fn a_vein_loses_its_crystals_to_damage_and_never_floats() {
    let mut cave = quarry();
    let id = cave.nearest_vein(cave.entrance().unwrap(), 6.0).unwrap();
    let vein = *cave.vein(id).unwrap();
    let mined: Vec<Mined> = (0..12).flat_map(|_| cave.mine(id, 0.1).unwrap().mined).collect();
    assert_eq!((mined.len(), mined.iter().map(|mined| mined.amount).sum::<u8>()), (10, vein.crystals()));
    assert_ne!(cave.nearest_vein(vein.position, 1.0), Some(id));

    let id = cave.nearest_vein(cave.entrance().unwrap(), 6.0).unwrap();
    let vein = *cave.vein(id).unwrap();
    let mined = cave.dig(Brush::sphere(vein.position, 0.8)).unwrap().mined;
    assert!(matches!(&mined[..], [Mined { amount, integrity: 0.0, .. }] if *amount == vein.crystals()));
}

#[test]
fn rays_and_distances_find_the_wall() {
    let cave = quarry();
    let hit = cave.raycast(SEALED, Vec3::new(0.0, -3.0, 4.0), 50.0).unwrap();
    assert!(
        (hit.distance - 5.0).abs() < 0.03 && hit.normal.distance(Vec3::new(0.0, 0.6, -0.8)) < 0.03,
        "{hit:?}"
    );
    assert_eq!(cave.raycast(SEALED, Vec3::Y, 4.9), None);
    assert_eq!(cave.raycast(SEALED.with_y(10.0), Vec3::Y, f32::INFINITY), None);
    assert!((cave.raycast(SEALED.with_y(10.0), Vec3::NEG_Y, 50.0).unwrap().distance - 10.5).abs() < 0.03);
    assert!([Vec3::ZERO, Vec3::NAN].iter().all(|&heading| cave.raycast(SEALED, heading, 9.0).is_none()));
    for off_axis in [0.0, 2.2, 4.2, 4.8, 5.3, 7.7] {
        let distance = cave.distance_to_wall(SEALED + Vec3::new(0.1, 0.6, 0.8) * off_axis, 20.0);
        assert!((distance - (5.0 - off_axis)).abs() < 0.1, "{distance} at {off_axis}");
    }
    assert_eq!(cave.distance_to_wall(SEALED, 2.0), 2.0);

    // Where two hollows barely overlap, the wall that was between them is gone.
    let (mut cave, middle) = (cave, Vec3::new(20.0, -24.0, 24.0));
    for side in [-2.95, 2.95] {
        cave.dig(Brush::cuboid(middle + Vec3::X * side, Vec3::splat(3.0))).unwrap();
    }
    assert!((cave.distance_to_wall(middle, 9.0) - 3.0).abs() < 0.1);
}

#[test]
fn a_vertex_on_a_chunk_border_is_the_same_from_both_sides() {
    let cave = CaveWorld::generate(&Recipe::default(), 2).unwrap();
    let (mut seen, mut shared) = (BTreeMap::new(), 0);
    for (chunk, mesh) in cave.meshes(View::Everything) {
        let corner = cave.grid().position(chunk.samples().min);
        for ((&position, &normal), light) in
            mesh.positions.iter().zip(&mesh.normals).zip(cave.ambient_light(chunk, &mesh))
        {
            if let Some((other_normal, other_light)) =
                seen.insert((corner + Vec3::from(position)).to_array().map(f32::to_bits), (normal, light))
            {
                assert!(normal == other_normal && (light - other_light).abs() < 1e-4);
                shared += 1;
            }
        }
    }
    assert!(shared > 1000);
}
