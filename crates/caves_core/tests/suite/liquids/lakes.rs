//! The liquid that a cave is generated with.

use super::*;

#[test]
fn lakes_are_at_rest_and_routes_and_anchors_are_dry() {
    for (recipe, seeds) in [(Recipe::default(), 6), (preset("flooded"), 3), (preset("lava_tubes"), 2)] {
        for seed in 0..seeds {
            let mut cave = CaveWorld::generate(&recipe, seed).unwrap();
            let open =
                cave.pools().filter(|pool| cave.region_at(pool.point).is_some_and(|region| region.open));
            assert!(
                open.map(|pool| pool.volume_m3).sum::<f64>() > 100.0,
                "seed {seed} has no lake in the open"
            );
            let routes = cave
                .sectors()
                .flat_map(|sector| &sector.survey().routes)
                .flat_map(|route| route.points.clone());
            let mut places =
                routes.chain(cave.anchors().map(|anchor| anchor.position)).chain(cave.entrance());
            assert!(
                places.all(|at| [0.0, 0.45, 0.9]
                    .iter()
                    .all(|down| cave.liquid_at(at - Vec3::Y * down).is_none()))
            );
            drop(places);

            // A drop in each has it look for a way out.
            let before: Vec<Pool> = cave.pools().collect();
            before.iter().for_each(|pool| _ = cave.drain(pool.point, 1e-5).unwrap());
            assert!(run(&mut cave) < 0.2 && cave.pools().count() == before.len());
            assert!(cave.pools().zip(before).all(|(now, before)| now.sample_count == before.sample_count));
        }
    }
}

#[test]
fn a_water_table_fills_hollows_to_one_height_and_sealed_caves_flood_to_the_roof() {
    let generate = |lakes: &str| {
        let anchors = r#"anchors: [(name: "a", position: (9, -4, 9), open: true)], volume_percent: (5, 25)"#;
        let recipe =
            format!("(levels: [(caverns: (wavelength: 12), {anchors}, lakes: [(percent: 0, {lakes})])])");
        CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 3).unwrap()
    };
    let cave = generate("table: 0.7");
    assert!(cave.pools().filter(|pool| (pool.level + 22.5).abs() < 0.1).count() > 1);
    assert!(cave.pools().all(|pool| pool.level < -22.4));

    let cave = generate(r#"liquid: "lava", sealed_percent: 100, depth: (0.5, 1)"#);
    assert!(cave.pools().count() > 1);
    for pool in cave.pools() {
        let region = cave.region_at(pool.point).unwrap();
        assert!(
            !region.open
                && f64::from(region.volume_m3) == pool.volume_m3
                && pool.liquid == LAVA
                && pool.point.y <= -16.0
        );
    }
}

#[test]
fn the_beds_and_lakes_of_an_endless_cave_keep_off_its_faces() {
    let [dry, wet] = ["", "lakes: [(beds: 2, sealed_percent: 100)]"].map(|lakes| {
        let recipe =
            Recipe::from_ron(format!("(extent: Endless, attempts: 1, levels: [({lakes})])")).unwrap();
        let mut cave = CaveWorld::new(Generator::new(&recipe, 5).unwrap());
        cave.load_within(GridBox::sized(glam::IVec3::new(1, -2, 0), glam::IVec3::new(2, 2, 1)));
        cave
    });
    assert!(wet.pools().filter(|pool| pool.volume_m3 > 150.0).count() >= 4);
    assert!(wet.pools().all(|pool| wet.grid().sectors_over(pool.samples.grown(1)).count() == 1));
    for samples in wet.sector_coords().map(|sector| wet.grid().samples_of(sector)) {
        let mut faces =
            samples.iter().zip(wet.samples(samples).unwrap().into_iter().zip(dry.samples(samples).unwrap()));
        assert!(faces.all(|(at, (wet, dry))| wet == dry || samples.grown(-1).contains(at)));
    }
}

#[test]
fn a_surface_meets_the_rock_with_no_gap() {
    for seed in 0..3 {
        let cave = CaveWorld::generate(&Recipe::default(), seed).unwrap();
        for pool in cave.pools() {
            let LiquidMesh { origin, mesh, depths, .. } = cave.pool_surface(pool.id);
            let corner = |n: u32| {
                ((origin + Vec3::from(mesh.positions[n as usize])) * 64.0).round().as_ivec3().to_array()
            };
            let sides =
                mesh.indices.chunks(3).flat_map(|it| [(it[0], it[1]), (it[1], it[2]), (it[2], it[0])]);
            let all: std::collections::HashSet<_> =
                sides.clone().map(|(a, b)| (corner(a), corner(b))).collect();
            let edge: Vec<u32> =
                sides.filter(|&(a, b)| !all.contains(&(corner(b), corner(a)))).map(|side| side.0).collect();
            let is_hidden = |&n: &u32| {
                depths[n as usize] < 0.0 || cave.is_solid(origin + Vec3::from(mesh.positions[n as usize]))
            };
            assert!(edge.len() >= 8 && edge.iter().all(is_hidden));
            assert!(!cave.pool_shore(pool.id).mesh.is_empty());
        }
    }
}

#[test]
fn the_shoreline_is_where_the_level_meets_a_gentle_bank() {
    for volume_m3 in [20.0, 30.0, 40.0, 50.0, 60.0] {
        let (center, radius) = (Vec3::new(16.0, -2.0, 16.0), 14.0);
        let mut cave = dug(&[Brush::sphere(center, radius)]);
        cave.pour(center, WATER, volume_m3).unwrap();
        let pool = cave.pools().next().unwrap();
        let LiquidMesh { origin, mesh, .. } = cave.pool_surface(pool.id);
        assert!(mesh.positions.iter().all(|position| (origin.y + position[1] - pool.level).abs() < 1e-4));
    }
}

#[test]
fn the_manuals_recipes_work() {
    let blocks = include_str!("../../../../../docs/liquids.md")
        .split("```")
        .filter_map(|block| block.strip_prefix("ron"));
    let caves: Vec<_> =
        blocks.map(|text| CaveWorld::generate(&Recipe::from_ron(text).unwrap(), 1).unwrap()).collect();
    assert!(held(&caves[0], WATER) > 100.0 && caves[1].liquid_id("lava") == Ok(LiquidId(3)));
}

#[test]
fn a_bad_recipe_is_refused_by_name() {
    for (recipe, field) in [
        (
            r#"(levels: [(lakes: [(liquid: "Water")])])"#,
            r#"levels[0].lakes[0].liquid is "Water": the liquids are"#,
        ),
        ("(levels: [(lakes: [(table: NaN)])])", "levels[0].lakes[0].table"),
        ("(levels: [(lakes: [(beds: 99)])])", "levels[0].lakes[0].beds"),
        (r#"(liquids: [(name: "oil", flow: 0)])"#, "liquids[0].flow"),
        (r#"(liquids: [(name: "oil"), (name: "oil")])"#, "liquids[1].name"),
        (r#"(liquids: [(name: "slag", molten: true, crust: "glass")])"#, "liquids[0].crust"),
        (r#"(levels: [(props: [(place: (under: "acid"))])])"#, "levels[0].props[0].place.under"),
    ] {
        let error = Recipe::from_ron(recipe).unwrap_err().to_string();
        assert!(error.starts_with(field), "{error}");
    }
}
