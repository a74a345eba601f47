//! Where materials lie, and asking for them.

use std::collections::BTreeSet;

use caves_core::glam::IVec3;

use super::*;

fn share(cave: &CaveWorld, name: &str) -> f32 {
    let (ids, id) =
        (cave.sample_materials(cave.loaded_samples().unwrap()).unwrap(), cave.material_id(name).unwrap());
    ids.iter().filter(|&&it| it == id.0).count() as f32 / ids.len() as f32
}

fn solid(geology: &str) -> CaveWorld {
    let level = format!("(caverns: (enabled: false), anchors: [], protected: [], geology: {geology})");
    CaveWorld::generate(
        &Recipe::from_ron(format!("(sector_chunks: (4, 4, 4), levels: [{level}])")).unwrap(),
        2,
    )
    .unwrap()
}

#[test]
fn deposits_take_the_share_that_their_settings_give() {
    for (form, expected) in [
        ("Beds(thickness: 1.5, spacing: 5)", 0.3),
        ("Seams(thickness: 1, spacing: 5, cover: 1)", 0.2),
        ("Seams(thickness: 1, spacing: 5, cover: 0.5)", 0.09),
        ("Seams(cover: 0)", 0.0),
        ("Nodules(radius: (2, 2), spacing: 6)", 4.19 * 8.0 / 1.3 / 216.0),
        ("Mass", 1.0),
    ] {
        let found = share(&solid(&format!(r#"(deposits: [(material: "gold", form: {form})])"#)), "gold");
        assert!((found - 0.9 * expected).abs() <= 0.3 * expected, "{form}: {found}");
    }
}

#[test]
fn a_deposit_keeps_to_its_depths_and_later_ones_cut_it() {
    let cave = solid(
        r#"(fold: 1, deposits: [
            (material: "granite", metres_down: (20, 40), form: Mass),
            (material: "coal", metres_down: (30, 50), form: Mass),
        ])"#,
    );
    let name = |y| cave.materials()[cave.material_at(Vec3::new(20.0, y, 30.0)).unwrap()].name.clone();
    assert_eq!(
        [-18.0, -22.0, -28.0, -32.0, -48.0, -52.0].map(name),
        ["limestone", "granite", "granite", "coal", "coal", "limestone"]
    );
}

#[test]
fn beds_dip_by_the_tilt() {
    let cave = solid(
        r#"(tilt: 30, fold: 0, deposits: [(material: "shale", form: Beds(thickness: 3, spacing: 9))])"#,
    );
    let (normal, shale) = (cave.generator().bedding(SectorCoord::default()), cave.materials().id("shale"));
    assert_near(normal.angle_between(Vec3::Y).to_degrees(), 30.0, 0.01);
    let column = (0..80).map(|step| Vec3::new(32.0, -22.0 - 0.25 * step as f32, 32.0));
    let deep_in_bed =
        |point: &Vec3| [-0.9, 0.9].iter().all(|&step| cave.material_at(point + normal * step) == shale);
    let (start, (across, along)) =
        (column.into_iter().find(deep_in_bed).unwrap(), normal.any_orthonormal_pair());
    assert!(
        [across, along, -across, -along].iter().all(|step| cave.material_at(start + step * 20.0) == shale)
    );
}

#[test]
fn a_seam_can_be_followed_far_into_the_rock() {
    let cave = solid(r#"(deposits: [(material: "gold", form: Seams(thickness: 0.1))])"#);
    let (all, gold) = (cave.loaded_samples().unwrap(), cave.material_id("gold").unwrap());
    let mut ids = cave.sample_materials(all).unwrap();
    let (count, mut longest) = (ids.iter().filter(|&&id| id == gold.0).count(), Vec::new());
    for first in all.iter() {
        let mut take =
            |at: IVec3| all.index(at).is_some_and(|index| std::mem::replace(&mut ids[index], 0) == gold.0);
        let (mut body, mut next) = (Vec::from_iter(take(first).then_some(first)), 0);
        while let Some(&at) = body.get(next) {
            body.extend(
                IVec3::AXES.into_iter().flat_map(|step| [at - step, at + step]).filter(|&it| take(it)),
            );
            next += 1;
        }
        longest = if body.len() > longest.len() { body } else { longest };
    }
    let span = longest.iter().map(|at| at.distance_squared(longest[0])).max().unwrap();
    assert!(span > 50 * 50 && longest.len() > count / 10, "{span}, {} of {count}", longest.len());
}

#[test]
fn deposits_run_on_across_sectors_even_at_the_edge_of_the_world() {
    let deposits = r#"[(material: "shale"), (material: "gold", form: Seams(spacing: 6)), (material: "iron", form: Nodules())]"#;
    let cave = |chunks: u32| {
        let recipe = format!(
            "(extent: Endless, sector_chunks: ({chunks}, {chunks}, {chunks}), levels: [(geology: (deposits: {deposits}))])"
        );
        CaveWorld::new(Generator::new(&Recipe::from_ron(recipe).unwrap(), 5).unwrap())
    };
    for corner in [IVec3::new(-20, -90, 10), IVec3::new(130_000, -130_000, -130_000)] {
        let [small, large] = [2, 3]
            .map(|chunks| cave(chunks).sample_materials(GridBox::sized(corner, IVec3::splat(70))).unwrap());
        let differing = small.iter().zip(&large).filter(|(a, b)| a != b).count();
        assert!(differing < 20 && BTreeSet::from_iter(small).len() == 4, "{differing} differ");
    }
}

#[test]
fn soil_lies_on_the_first_floors_alone() {
    let mut cave = hall(r#"geology: (deposits: [(material: "soil", form: Soil(thickness: 1, cover: 1))])"#);
    let name = |cave: &CaveWorld, from: Vec3, direction| {
        cave.materials()[cave.material_at(cave.raycast(from, direction, 50.0).unwrap().position).unwrap()]
            .name
            .clone()
    };
    let middle = Vec3::new(16.0, -16.0, 16.0);
    assert_eq!(
        [Vec3::NEG_Y, Vec3::Y, Vec3::X].map(|to| name(&cave, middle, to)),
        ["soil", "limestone", "limestone"]
    );
    let pit = cave.dig(Brush::cuboid(middle.with_y(FLOOR), Vec3::new(2.0, 3.0, 2.0))).unwrap();
    assert_near(pit.removed.get(cave.material_id("soil").unwrap()), 16.0, 2.0);
    cave.fill(Brush::sphere(Vec3::new(8.0, FLOOR, 8.0), 2.0)).unwrap();
    for cave in
        [CaveWorld::from_bytes(&cave.to_bytes(save::Form::Durable), Pipeline::default()).unwrap(), cave]
    {
        assert_eq!(name(&cave, middle, Vec3::NEG_Y), "limestone");
        assert_eq!(name(&cave, Vec3::new(8.0, -16.0, 8.0), Vec3::NEG_Y), "limestone");
        assert_eq!(cave.material_at(Vec3::new(8.0, FLOOR - 0.5, 8.0)), cave.materials().id("soil"));
    }
}

#[test]
fn hard_beds_stand_out_from_walls() {
    let cave = |ledge: f32| {
        let level = format!(
            r#"(geology: (deposits: [(material: "chert", form: Beds(spacing: 5, ledge: {ledge}))]))"#
        );
        CaveWorld::generate(&Recipe::from_ron(format!("(levels: [{level}])")).unwrap(), 3).unwrap()
    };
    let (flush, proud) = (cave(0.0), cave(0.7));
    let chert = proud.materials().id("chert");
    let grown: Vec<_> =
        rock(&flush).into_iter().zip(rock(&proud)).filter(|(a, b)| a.is_none() && b.is_some()).collect();
    let in_beds = grown.iter().filter(|(_, new)| *new == chert).count();
    assert!(in_beds > 3000 && in_beds * 4 > grown.len() * 3, "{in_beds} of {}", grown.len());
}

#[test]
fn points_rays_and_vertices_agree_and_protected_rock_is_bedrock() {
    let mut cave = CaveWorld::generate(&Recipe::default(), 4).unwrap();
    let (mut rng, bedrock) = (Seed(0).rng(), cave.materials().bedrock());
    assert_eq!(cave.materials()[bedrock].hardness, None);
    for _ in 0..40 {
        cave.dig(Brush::sphere(wall(&cave, &mut rng).position, 2.5)).unwrap();
    }
    assert_eq!(cave.material_at(cave.entrance().unwrap()), None);
    assert!(
        [Vec3::NAN, Vec3::splat(1e9), Vec3::Y].iter().all(|&outside| cave.material_at(outside).is_none())
    );
    assert_eq!(cave.material_at(Vec3::new(0.5, -9.0, 9.0)), Some(bedrock));
    for _ in 0..500 {
        let hit = wall(&cave, &mut rng);
        assert!(
            cave.material_at(hit.position).is_some()
                && cave.material_at(hit.position + hit.normal * 0.03).is_some()
        );
    }
    let (mut agreed, mut count, mut seen) = (0, 0, BTreeSet::new());
    for (chunk, mesh) in cave.meshes(View::Everything) {
        let (corner, materials) =
            (cave.grid().position(chunk.samples().min), cave.vertex_materials(chunk, &mesh));
        for (&position, vertex) in mesh.positions.iter().zip(materials.unwrap_or_default()).step_by(23) {
            assert!((0.0..=1.0).contains(&vertex.margin));
            // Within a voxel of a border, the nearest sample may lie across it.
            if vertex.margin > 0.5 {
                agreed +=
                    usize::from(cave.material_at(corner + Vec3::from(position)) == Some(vertex.material));
                count += 1;
            }
            seen.insert(vertex.material);
        }
    }
    assert!(agreed * 100 > count * 97, "{agreed} of {count}");
    assert_eq!(seen.len(), cave.materials().len());
}

#[test]
fn a_prospector_finds_the_nearest_ore_that_is_left() {
    let mut cave = CaveWorld::generate(&Recipe::default(), 6).unwrap();
    let (from, all) = (cave.entrance().unwrap(), cave.loaded_samples().unwrap());
    for _ in 0..3 {
        let ore = all.iter().zip(rock(&cave)).filter(|(_, id)| id.is_some_and(|id| cave.materials()[id].ore));
        let nearest =
            ore.map(|(sample, _)| cave.grid().position(sample).distance(from)).fold(f32::MAX, f32::min);
        let found = cave.nearest_ore(from, 64.0).unwrap();
        assert_eq!((found.distance, cave.material_at(found.position)), (nearest, Some(found.material)));
        assert_eq!(cave.nearest_material(from, 64.0, found.material), Some(found));
        assert_eq!(cave.nearest_ore(from, nearest - 0.01), None);
        cave.dig(Brush::sphere(found.position, 3.0)).unwrap();
    }
    assert!(
        [(Vec3::NAN, 9.0), (from, f32::NAN), (from, -1.0)]
            .iter()
            .all(|&(at, radius)| cave.nearest_ore(at, radius).is_none())
    );
}

#[test]
fn a_recipe_has_up_to_255_materials_and_its_faults_are_named() {
    let many = |count: usize| Recipe {
        materials: (0..count).map(|n| Material { name: format!("m{n}"), ..Material::default() }).collect(),
        levels: vec![Level {
            geology: Some(Geology { rock: "m0".into(), ..Geology::default() }),
            ..Level::default()
        }],
        ..Recipe::default()
    };
    let mut cave = CaveWorld::generate(&many(255), 0).unwrap();
    let (at, last) = (Vec3::new(9.0, -30.0, 9.0), cave.material_id("m254").unwrap());
    cave.fill_with(Brush::sphere(at, 2.0), last).unwrap();
    cave.paint(Brush::sphere(at, 2.0), last).unwrap();
    assert_eq!((cave.material_at(at), cave.materials().bedrock()), (Some(last), MaterialId(255)));
    assert!(many(256).validate().unwrap_err().to_string().contains("the limit is 255"));

    for (text, fault) in [
        (r#"(levels: [(geology: (deposits: [(material: "Gold")]))])"#, r#"deposits[0].material is "Gold""#),
        (r#"(levels: [(geology: (rock: "cheese"))])"#, "\"granite\""),
        (r#"(materials: [(name: "a"), (name: "a")])"#, "materials[1].name"),
        (r#"(materials: [(name: "a", hardness: NaN)])"#, "materials[0].hardness is NaN"),
        (r#"(materials: [(name: "bedrock")])"#, "must be None"),
        (r#"(levels: [(geology: (deposits: [(form: Nodules(radius: (1, 9)))]))])"#, "form.radius"),
    ] {
        let error = Recipe::from_ron(text).unwrap_err().to_string();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_new_look_keeps_the_digs_and_the_state() {
    let (mut cave, mut recipe) =
        (CaveWorld::generate(&Recipe::default(), 0).unwrap(), Recipe::default().resolved());
    let gold = cave.material_id("gold").unwrap();
    recipe.materials[usize::from(gold.0)].look = Some(MaterialLook { glow: 9.0, ..MaterialLook::default() });
    assert!(
        cave.restyle(&recipe) && cave.materials()[gold].look.as_ref().is_some_and(|look| look.glow == 9.0)
    );
    assert_eq!(cave.state_hash(), CaveWorld::generate(&recipe, 0).unwrap().state_hash());
    recipe.materials[usize::from(gold.0)].hardness = Some(9.0);
    assert!(!cave.restyle(&recipe));
}
