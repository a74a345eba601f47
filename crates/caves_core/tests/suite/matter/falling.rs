//! Rock that is cut free.

use std::collections::BTreeMap;

use caves_core::glam::IVec3;

use super::*;

const ROOT: Vec3 = Vec3::new(16.0, CEILING, 16.0);

/// A ball on a stalk from the ceiling, where eight chunks meet.
fn pendant(level: &str) -> CaveWorld {
    let mut cave = hall(level);
    let foam = cave.material_id("foam").unwrap();
    cave.fill_with(Brush::sphere(ROOT.with_y(-16.0), 3.0), foam).unwrap();
    cave.fill(Brush::capsule(ROOT, ROOT.with_y(-14.0), 0.7)).unwrap();
    cave
}

fn cut() -> Brush {
    Brush::sphere(ROOT - Vec3::Y * 2.0, 1.5)
}

/// Samples of rock that no chain of faces joins to the edge of `area`.
fn hanging(cave: &CaveWorld, area: GridBox) -> usize {
    let mut rock: Vec<bool> =
        cave.samples(area).unwrap().into_iter().map(|it| it >= caves_core::tools::SOLID).collect();
    let mut stack: Vec<IVec3> = area.iter().filter(|&at| !area.grown(-1).contains(at)).collect();
    while let Some(at) = stack.pop() {
        if area.index(at).is_some_and(|index| std::mem::take(&mut rock[index])) {
            stack.extend(IVec3::AXES.into_iter().flat_map(|step| [at - step, at + step]));
        }
    }
    rock.into_iter().filter(|&is_rock| is_rock).count()
}

#[test]
fn a_piece_leaves_with_its_mesh_volume_and_materials_and_no_trace() {
    let mut cave = pendant("rock_falls: true");
    let outcome = cave.dig(cut()).unwrap();
    let [piece] = &outcome.fallen[..] else { panic!("{} pieces fell", outcome.fallen.len()) };
    assert!(outcome.removed_m3 < 5.0);
    assert_near(piece.materials.get(cave.material_id("foam").unwrap()), 111.0, 3.0);
    assert_near(piece.materials.total(), piece.volume_m3, 1e-3);
    assert!(piece.center.distance(ROOT.with_y(-16.0)) < 0.2);
    assert_eq!(piece.vertex_materials.len(), piece.mesh.positions.len());

    let (mut sides, mut enclosed) = (BTreeMap::new(), 0.0);
    for triangle in piece.mesh.indices.chunks(3) {
        let [a, b, c] = [0, 1, 2].map(|n| Vec3::from(piece.mesh.positions[triangle[n] as usize]));
        enclosed += a.dot(b.cross(c)) / 6.0;
        for [a, b] in [[a, b], [b, c], [c, a]].map(|side| side.map(|end| end.to_array().map(f32::to_bits))) {
            *sides.entry((a.min(b), a.max(b))).or_insert(0) += if a < b { 1 } else { -1 };
        }
    }
    assert!(sides.values().all(|&balance| balance == 0));
    assert_near(enclosed, piece.volume_m3, 0.1);
    let was_there = cave.grid().samples_around(Vec3::new(11.0, -21.0, 11.0), Vec3::new(21.0, -12.5, 21.0));
    assert!(cave.samples(was_there).unwrap().iter().all(|&sample| sample == 0));
}

#[test]
fn nothing_falls_where_it_is_off_or_held() {
    assert!(pendant("").dig(cut()).unwrap().fallen.is_empty());

    let mut propped = pendant("rock_falls: true");
    propped.fill(Brush::capsule(ROOT.with_y(-16.0), Vec3::new(30.0, -16.0, 16.0), 0.5)).unwrap();
    assert!(propped.dig(cut()).unwrap().fallen.is_empty());
    assert_eq!(propped.dig(Brush::sphere(Vec3::new(25.0, -16.0, 16.0), 1.5)).unwrap().fallen.len(), 1);

    let mut anchored = pendant("rock_falls: true");
    anchored.paint(Brush::sphere(ROOT.with_y(-16.0), 0.6), anchored.material_id("adamant").unwrap()).unwrap();
    assert!(anchored.dig(cut()).unwrap().fallen.is_empty());
    let chip = anchored.dig(Brush::sphere(ROOT.with_y(-16.0), 2.0)).unwrap().fallen;
    assert!(chip.len() == 1 && anchored.is_solid(ROOT.with_y(-16.0)), "the shell falls, and its core stays");
}

/// Solid rock in sectors of 32 × 32 × 32 samples, with nothing loaded.
fn endless_rock() -> CaveWorld {
    let recipe = "(extent: Endless, voxel_size: 1, sector_chunks: (1, 1, 1), levels: [(
        caverns: (enabled: false), anchors: [], rock_falls: true, worms: (wander: 0))])";
    CaveWorld::new(Generator::new(&Recipe::from_ron(recipe).unwrap(), 0).unwrap())
}

/// Digs all round a bar of `length` × 3 × 3 samples, and gives the largest piece that fell, in cubic metres.
fn free_bar(cave: &mut CaveWorld, length: f32, between_digs: impl Fn(&mut CaveWorld)) -> f32 {
    let (middle, half) =
        (Vec3::new((length - 1.0) / 2.0 - 40.0, -32.0, 0.0), Vec3::new(length, 3.0, 3.0) / 2.0);
    // In halves, since no brush is so long.
    let halves = |half: Vec3| {
        [-1.0, 1.0].map(|side| {
            Brush::cuboid(middle + Vec3::X * side * half.x / 2.0, half * Vec3::new(0.5, 1.0, 1.0))
        })
    };
    for edit in [halves(half + 3.0).map(Edit::Dig), halves(half).map(Edit::Fill)].concat() {
        cave.apply(&edit).unwrap();
    }
    let end = middle + Vec3::X * half.x;
    cave.fill(Brush::capsule(end - Vec3::X, end - Vec3::X + Vec3::Y * 6.0, 0.9)).unwrap();
    between_digs(cave);
    let outcome = cave.dig(Brush::cuboid(end + Vec3::Y * 3.0, Vec3::new(3.0, 1.0, 3.0))).unwrap();
    outcome.fallen.iter().map(|piece| piece.volume_m3).fold(0.0, f32::max)
}

#[test]
fn a_piece_128_voxels_long_falls_across_sectors_whatever_is_loaded() {
    let unload_all = |cave: &mut CaveWorld| {
        cave.sector_coords().collect::<Vec<_>>().into_iter().for_each(|it| cave.unload(it))
    };
    let (mut loaded, mut unloaded) = (endless_rock(), endless_rock());
    assert_near(free_bar(&mut loaded, 128.0, |_| ()), 128.0 * 8.5, 100.0);
    free_bar(&mut unloaded, 128.0, unload_all);
    assert_eq!(loaded.state_hash(), unloaded.state_hash());
    assert_eq!(free_bar(&mut endless_rock(), 129.0, |_| ()), 0.0);
}

#[test]
fn a_falling_piece_can_open_a_sealed_cave_and_takes_its_veins() {
    let recipe = r#"(sector_chunks: (2, 2, 2), levels: [(
        caverns: (enabled: false), anchors: [(name: "a", position: (5, -5, 5), open: true)], protected: [],
        rock_falls: true, veins: (spacing: 1, density: (4, 4)))])"#;
    let middle = Vec3::new(16.0, -16.0, 16.0);
    let geode =
        ("geode", move |draft: &mut Draft| draft.carve(&Shape::Sphere { center: middle, radius: 2.0 }));
    let generator = Generator::new(&Recipe::from_ron(recipe).unwrap(), 0).unwrap();
    let mut cave = CaveWorld::new(generator.with_pipeline(Pipeline::default().with(geode)));
    let mut outcomes: Vec<Outcome> = (Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]))
        .map(|side| {
            cave.dig(Brush::cuboid(middle + side * 5.0, Vec3::splat(6.0) - side.abs() * 5.2)).unwrap()
        })
        .collect();
    let last = outcomes.pop().unwrap();
    assert!(outcomes.iter().all(|outcome| outcome.fallen.is_empty()));
    assert!(last.fallen.len() == 1 && last.opened.len() == 1 && last.mined.len() > 5);
    assert!(cave.region_at(middle).unwrap().open);
    cave.undo().unwrap();
    assert!(!cave.region_at(middle).unwrap().open);
}

#[test]
fn after_heavy_work_no_rock_hangs_that_did_not_before() {
    for seed in 0..3 {
        let (mut cave, mut rng) = (CaveWorld::generate(&Recipe::default(), seed).unwrap(), Seed(seed).rng());
        let (all, mut pieces) = (cave.loaded_samples().unwrap(), 0);
        let before = hanging(&cave, all);
        for _ in 0..400 {
            let brush = Brush::sphere(wall(&cave, &mut rng).position, rng.between(0.5, 2.5));
            let brush = [brush, brush, brush.gradual(0.6), brush.with_power(1.0)][rng.below(4)];
            pieces += cave.dig(brush).unwrap().fallen.len();
        }
        assert!(pieces > 10 && hanging(&cave, all) <= before, "{pieces} fell");
    }
}
