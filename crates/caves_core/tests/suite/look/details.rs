use caves_core::{
    Brush, CaveWorld, ChunkCoord, Detail, DetailKind, Details, Pipeline, Recipe, SectorCoord, Seed,
    glam::Vec3, save::Form,
};

use crate::look::{cave, preset};

fn of_first_sector(cave: &CaveWorld) -> Details {
    cave.details(SectorCoord::default()).unwrap()
}

fn in_chunk(cave: &CaveWorld, details: &Details, chunk: ChunkCoord) -> Vec<Detail> {
    cave.visible_details(details, chunk).into_iter().map(|place| details.in_chunk(chunk)[place]).collect()
}

fn visible(cave: &CaveWorld, details: &Details) -> Vec<Detail> {
    cave.chunks().flat_map(|chunk| in_chunk(cave, details, chunk)).collect()
}

fn count(details: &[Detail], kind: DetailKind) -> usize {
    details.iter().filter(|detail| detail.shape.kind == kind).count()
}

fn assert_on_open_walls(cave: &CaveWorld, details: &[Detail]) {
    let voxel = cave.grid().voxel_size;
    for detail in details {
        let wall = cave.distance_to_wall(detail.position, 2.0 * voxel);
        assert!(wall < 0.4 * voxel, "{detail:?} is {wall} m from a wall");
        let region = cave.region_at(detail.position + detail.normal * 0.3 * voxel);
        assert!(region.is_none_or(|region| region.open), "{detail:?} gives a sealed cave away");
    }
}

#[test]
fn each_kind_lies_where_it_belongs() {
    let cave = cave(&preset("hillside"), 1);
    let details = visible(&cave, &of_first_sector(&cave));
    assert_on_open_walls(&cave, &details);
    for kind in
        [DetailKind::Scree, DetailKind::Rubble, DetailKind::Straws, DetailKind::Grass, DetailKind::Druse]
    {
        assert!(count(&details, kind) > 20, "{kind:?}: {}", count(&details, kind));
    }
    for detail in details {
        match detail.shape.kind {
            DetailKind::Straws => assert!((detail.rotation * Vec3::Y).y < -0.999 && detail.normal.y < 0.0),
            DetailKind::Grass => {
                assert!(cave.raycast(detail.position + Vec3::Y * 1.5, Vec3::Y, 64.0).is_none())
            }
            DetailKind::Druse => {
                assert!(cave.vein(detail.vein.unwrap().0).unwrap().position.distance(detail.position) < 2.5)
            }
            _ => assert!(detail.normal.y > 0.0),
        }
    }
}

#[test]
fn no_straws_grow_without_dripstone_and_none_at_all_in_solid_rock() {
    let dry = cave(&preset("dungeon"), 0);
    let details = visible(&dry, &of_first_sector(&dry));
    assert!(count(&details, DetailKind::Straws) == 0 && count(&details, DetailKind::Rubble) > 0);
    let solid = "(levels: [(caverns: (threshold: Fixed(3)), volume_percent: (0, 100), anchors: [])])";
    let solid = cave(&Recipe::from_ron(solid).unwrap(), 0);
    assert_eq!(visible(&solid, &of_first_sector(&solid)), []);
    assert_eq!(solid.details(SectorCoord::new(3, 0, 0)), None);
}

#[test]
fn they_go_with_their_rock_in_a_chunk_that_is_reported_and_come_back_with_an_undo() {
    for (seed, voxel_size) in [(0, 0.5), (1, 0.5), (2, 0.25), (3, 1.0)] {
        let mut recipe = Recipe { voxel_size, undo_steps: 64, ..Recipe::default() };
        recipe.levels[0].no_traps = false;
        let (mut cave, mut rng) = (cave(&recipe, seed), Seed(seed).rng());
        let details = of_first_sector(&cave);
        let first = visible(&cave, &details);
        let mut drawn: Vec<_> =
            cave.chunks().map(|chunk| (chunk, in_chunk(&cave, &details, chunk))).collect();
        cave.take_changes();
        for round in 0..24 {
            let target = first[rng.below(first.len())];
            let aside = Vec3::new(rng.unit(), rng.unit(), rng.unit()) * voxel_size;
            let brush = Brush::sphere(target.position + aside, voxel_size * rng.between(3.0, 6.0));
            let is_protected = cave.material_at(target.position) == Some(cave.materials().bedrock());
            if round % 3 == 0 { cave.fill(brush) } else { cave.dig(brush) }.unwrap();
            cave.reveal(usize::MAX);
            let changes = cave.take_changes();
            for (chunk, known) in &mut drawn {
                let now = in_chunk(&cave, &details, *chunk);
                assert!(*known == now || changes.meshes.contains(chunk) || changes.fixtures.contains(chunk));
                assert!(is_protected || !now.contains(&target));
                *known = now;
            }
        }
        assert_on_open_walls(&cave, &visible(&cave, &details));
        while cave.undo().is_ok() {}
        cave.reveal(usize::MAX);
        assert_eq!(visible(&cave, &details), first);
    }
}

#[test]
fn a_save_has_the_same_and_a_fresh_dig_has_none() {
    let mut cave = cave(&Recipe::default(), 4);
    let (details, center) = (of_first_sector(&cave), cave.entrance().unwrap() - Vec3::Y * 6.0);
    cave.dig(Brush::sphere(center, 7.0)).unwrap();
    cave.reveal(usize::MAX);
    assert_eq!(of_first_sector(&cave), details);
    let seen = visible(&cave, &details);
    assert!(seen.iter().all(
        |detail| detail.position.distance(center) > 6.9 || detail.material == cave.materials().bedrock()
    ));
    for form in [Form::Durable, Form::Compact] {
        let loaded = CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap();
        assert_eq!(visible(&loaded, &of_first_sector(&loaded)), seen);
    }
}

#[test]
fn a_vein_loses_its_outer_crystals_first() {
    let mut cave = cave(&Recipe::default(), 0);
    let details = of_first_sector(&cave);
    let of_vein = |cave: &CaveWorld, id| {
        visible(cave, &details).iter().filter(|it| it.vein.is_some_and(|(vein, _)| vein == id)).count()
    };
    let mut veins = visible(&cave, &details).into_iter().filter_map(|detail| Some(detail.vein?.0));
    let id = veins.find(|&id| of_vein(&cave, id) == 6).unwrap();
    let left = [0.4, 0.3, 0.3].map(|damage| {
        cave.mine(id, damage + 0.01).unwrap();
        of_vein(&cave, id)
    });
    assert_eq!(left, [4, 2, 0]);
}
