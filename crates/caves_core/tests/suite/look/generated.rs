use caves_core::{CaveWorld, FallenBlocks, Recipe, SectorCoord, Vein, glam::Vec3};

use crate::look::cave;

fn veins(cave: &CaveWorld) -> &[Vein] {
    cave.sector(SectorCoord::default()).unwrap().veins()
}

/// The share of veins that have another within 4 m, and the share of those whose nearest is of their mineral.
fn gathering(veins: &[Vein]) -> (f32, f32) {
    let pairs = veins.iter().filter_map(|vein| {
        let gap = |other: &&Vein| other.position.distance(vein.position).to_bits();
        let nearest = veins.iter().filter(|&other| other != vein).min_by_key(gap)?;
        (nearest.position.distance(vein.position) < 4.0).then_some(nearest.mineral == vein.mineral)
    });
    let pairs: Vec<bool> = pairs.collect();
    (
        pairs.len() as f32 / veins.len() as f32,
        pairs.iter().filter(|&&it| it).count() as f32 / pairs.len() as f32,
    )
}

#[test]
fn seams_gather_veins_of_one_mineral() {
    for seed in 0..3 {
        let [even, seamed] = ["None", "16"].map(|seams| {
            let recipe = format!("(sector_chunks: (6, 2, 6), levels: [(veins: (seams: {seams}))])");
            let cave = cave(&Recipe::from_ron(recipe).unwrap(), seed);
            (veins(&cave).len() as f32, gathering(veins(&cave)))
        });
        assert!((0.5..1.1).contains(&(seamed.0 / even.0)), "{seamed:?} {even:?}");
        assert!(seamed.1.0 > 1.3 * even.1.0 && seamed.1.1 > 0.7 && even.1.1 < 0.55, "{seamed:?} {even:?}");
    }
}

#[test]
fn blocks_add_rock_to_floors_and_leave_every_promise_kept() {
    for seed in 0..6 {
        let mut recipe = Recipe { attempts: 1, ..Recipe::default() };
        (recipe.levels[0].no_traps, recipe.levels[0].volume_percent) = (false, (0.0, 100.0));
        let [bare, strewn] = [None, Some(FallenBlocks { density: 0.2, size: (0.1, 6.0) })].map(|blocks| {
            recipe.levels[0].fallen_blocks = blocks;
            cave(&recipe, seed)
        });
        let [before, after] = [&bare, &strewn].map(|cave| cave.sector(SectorCoord::default()).unwrap());
        assert_eq!(after.survey().unmet, before.survey().unmet);
        let points =
            bare.loaded_samples().unwrap().iter().step_by(7).map(|sample| bare.grid().position(sample));
        let added: Vec<Vec3> = points.filter(|&at| strewn.is_solid(at) && !bare.is_solid(at)).collect();
        assert!(added.len() > 20, "{}", added.len());
        let is_by_old_wall = |at: &Vec3| bare.distance_to_wall(*at, 6.0) < 5.0;
        assert!(added.iter().all(is_by_old_wall));
        assert!(after.air_percent() > 0.9 * before.air_percent());
    }
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (level, field) in [
        ("veins: (seams: 1)", "veins.seams"),
        ("fallen_blocks: (density: 2)", "fallen_blocks.density"),
        ("fallen_blocks: (size: (3, 1))", "fallen_blocks.size"),
        ("palette: Custom(turf: (2, 0, 0))", "palette.turf"),
    ] {
        let error = Recipe::from_ron(format!("(levels: [({level})])")).unwrap_err().to_string();
        assert!(error.contains(field), "{error}");
    }
}
