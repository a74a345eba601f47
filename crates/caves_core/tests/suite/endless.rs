//! Endless caves: joined everywhere, with no grid to see, and the same in any order.

use caves_core::{
    glam::{IVec3, Vec3},
    tools::*,
    *,
};

fn cave(seed: u64, area: GridBox) -> CaveWorld {
    let recipe = Recipe::from_ron(include_str!("../../../../assets/caves/endless.cave.ron")).unwrap();
    let mut cave = CaveWorld::new(Generator::new(&recipe, seed).unwrap());
    cave.load(area).unwrap();
    cave
}

const AREA: GridBox = GridBox { min: IVec3::new(-2, -2, -2), max: IVec3::new(1, 0, 1) };

fn assert_joined(cave: &CaveWorld) {
    let network = cave.region_at(cave.sectors().next().unwrap().survey().start.unwrap()).unwrap();
    for sector in cave.sectors() {
        assert_eq!(sector.survey().unmet, []);
        assert!(
            network.open
                && sector
                    .survey()
                    .portals
                    .iter()
                    .all(|portal| cave.region_at(portal.path[0]) == Some(network))
        );
    }
}

#[test]
fn one_open_region_reaches_every_sector_and_borders_have_their_share_of_air() {
    let (mut air, mut all) = ([0u32; 2], [0u32; 2]);
    for seed in 0..3 {
        let cave = cave(seed, AREA);
        assert_joined(&cave);
        let samples = cave.loaded_samples().unwrap();
        for at in samples.iter().step_by(13).filter(|at| at.y < -4) {
            let within = at.rem_euclid(IVec3::new(128, 64, 128));
            let near = usize::from(within.min(IVec3::new(127, 63, 127) - within).min_element() < 4);
            air[near] += u32::from(cave.sample(at) < SOLID);
            all[near] += 1;
        }
    }
    let ratio = (air[1] as f32 / all[1] as f32) / (air[0] as f32 / all[0] as f32);
    assert!((0.75..1.25).contains(&ratio), "{ratio}");
}

#[test]
fn walls_take_no_step_at_a_border_even_after_a_retry_or_a_change_of_noise() {
    let text = "(extent: Endless, sector_chunks: (2, 2, 2), levels: [
        (anchors: [], volume_percent: (19.9, 20.1)), (anchors: [], volume_percent: (29.9, 30.1), caverns: (wavelength: 18, octaves: 2))])";
    let mut cave = CaveWorld::new(Generator::new(&Recipe::from_ron(text).unwrap(), 1).unwrap());
    cave.load(AREA).unwrap();
    assert!(cave.sectors().any(|sector| sector.survey().attempts > 1));
    // A distance changes by at most one voxel in a voxel. A cut or a step changes by more.
    for axis in 0..3 {
        let steep_share = |offset: i32| {
            let mut plane = cave.loaded_samples().unwrap();
            (plane.min[axis], plane.max[axis]) = (offset, offset);
            let pairs = plane
                .iter()
                .map(|at| (cave.sample(at), cave.sample(at - IVec3::AXES[axis])))
                .filter(|(a, b)| (*a < SOLID) != (*b < SOLID));
            let (count, steep) = pairs
                .fold((0, 0), |(count, steep), (a, b)| (count + 1, steep + u32::from(a.abs_diff(b) > 96)));
            assert!(count > 50);
            steep as f32 / count as f32
        };
        assert!(
            steep_share(-64) < steep_share(-32) + 0.03,
            "axis {axis}: {} against {}",
            steep_share(-64),
            steep_share(-32)
        );
    }
}

#[test]
fn a_sector_is_the_same_alone_and_in_any_order() {
    let area = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(2));
    let (together, mut backwards) = (cave(4, area), cave(4, GridBox::sized(area.max, IVec3::ONE)));
    for at in area.iter().collect::<Vec<_>>().into_iter().rev() {
        let one = GridBox::sized(at, IVec3::ONE);
        backwards.load(one).unwrap();
        let samples = together.grid().samples_of(SectorCoord(at));
        assert!(cave(4, one).samples(samples) == together.samples(samples));
    }
    assert!(together.meshes(View::Drawn) == backwards.meshes(View::Drawn));
}

#[test]
fn a_sealed_cave_across_a_border_opens_whole_with_one_event_and_stays_open() {
    let whole = cave(2, AREA);
    let origin = whole.sector(SectorCoord::new(0, -1, 0)).unwrap();
    let parts = |cave: &CaveWorld, id| -> Vec<Vec3> {
        let points = cave.sectors().flat_map(|sector| sector.regions()).map(|region| region.point);
        points.filter(|&point| cave.region_at(point).unwrap().id == id).collect()
    };
    let sealed = whole.sectors().filter(|sector| {
        sector.coord().0.y == -1
            && (sector.coord().0 - origin.coord().0 + 1).max_element() <= 1
            && sector.coord().0.min_element() >= -1
    });
    let sealed = sealed
        .flat_map(|sector| sector.regions())
        .filter(|region| !region.open)
        .map(|region| (region.point, whole.region_at(region.point).unwrap()));
    let (point, region) = sealed
        .filter(|(_, region)| region.volume_m3 < 500.0)
        .find(|(_, region)| parts(&whole, region.id).len() > 1)
        .unwrap();

    // Only the sector that is dug is loaded. The rest of the region must be found.
    let mut alone = cave(2, GridBox::sized(whole.grid().sector_at(point).0, IVec3::ONE));
    let opened = alone.dig(Brush::sphere(point, 0.8)).unwrap().opened;
    assert!(
        matches!(opened[..], [Opened { region: id, volume_m3, .. }] if id == region.id && volume_m3 == region.volume_m3),
        "{opened:?}"
    );
    AREA.iter().for_each(|at| alone.unload(SectorCoord(at)));
    for part in parts(&whole, region.id) {
        alone.load(GridBox::sized(alone.grid().sector_at(part).0, IVec3::ONE)).unwrap();
        assert!(alone.region_at(part).unwrap().open);
    }
}

#[test]
fn the_cave_is_as_good_at_its_limit_and_refused_beyond() {
    let sectors = cave(0, GridBox::sized(IVec3::ZERO, IVec3::ONE)).generator().sectors();
    let mut far = cave(0, GridBox::sized(sectors.min, IVec3::splat(2)));
    assert_joined(&far);
    assert!(
        far.entrance().is_none() && far.sectors().all(|sector| sector.survey().start.unwrap().x < -65_000.0)
    );
    let vein = far.sectors().next().unwrap().veins()[0];
    let hit = far.raycast(vein.position + vein.normal * 0.2, -vein.normal, 1.0).unwrap();
    assert!((hit.distance - 0.2).abs() < 0.03);
    assert!(
        far.load(GridBox::sized(sectors.min - 1, IVec3::ONE)).is_err()
            && far.load(GridBox::sized(IVec3::Y, IVec3::ONE)).is_err()
    );
}

#[test]
fn a_lone_level_has_its_top_only_at_the_top() {
    let mut cave = CaveWorld::generate(&Recipe::from_ron("(extent: Endless)").unwrap(), 0).unwrap();
    cave.load(GridBox::sized(IVec3::NEG_Y, IVec3::ONE)).unwrap();
    assert!(cave.is_protected(Vec3::new(5.0, -0.8, 5.0)) && !cave.is_protected(Vec3::new(5.0, -32.8, 5.0)));
}

#[test]
fn every_wall_that_a_ray_can_reach_is_in_sight_and_most_are_not() {
    let cave = cave(6, AREA);
    let (mut rng, mut kept) = (Seed(0).rng(), 0);
    let eyes: Vec<Vec3> = cave
        .sectors()
        .flat_map(|sector| &sector.survey().routes)
        .step_by(9)
        .map(|route| route.points[route.points.len() / 2])
        .collect();
    for &eye in &eyes {
        let seen = cave.chunks_in_sight(eye, |_| true).unwrap();
        for _ in 0..2000 {
            let hit = cave.raycast(eye, Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5, 500.0);
            let chunk = hit
                .map(|hit| ChunkCoord::of(cave.grid().cell(hit.position)))
                .filter(|&chunk| cave.loaded_samples().unwrap().grown(-32).contains(chunk.samples().min));
            assert!(chunk.is_none_or(|chunk| seen.contains(&chunk)), "from {eye}");
        }
        kept += seen.len();
    }
    assert!(kept < eyes.len() * cave.chunks().count() / 2);
}
