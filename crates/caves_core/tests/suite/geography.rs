//! Biomes, districts and landmarks: where they lie, what they change, and that sectors leave no trace in them.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use caves_core::{
    glam::{IVec3, Vec3},
    save::Form,
    tools::SOLID,
    *,
};

const UNDERWORLD: &str = include_str!("../../../../assets/caves/underworld.cave.ron");

/// Two biomes that differ in everything, in sectors of 32 m.
const TWO_BIOMES: &str = r#"(extent: Endless, sector_chunks: (2, 2, 2),
    geography: (biome_width: 50, blend: 8, districts: (width: 90, air: (0.7, 1.3)), biomes: [
        (name: "soft", air_percent: 30, rock: "shale", deposits: [(material: "soil", form: Soil())],
         dripstone: (density: 0.6), flat_floors: (), veins: (density: 0.5, minerals: [("citrine", 1)]),
         props: [(name: "fern", density: 0.1)]),
        (name: "hard", air_percent: 12, rock: "granite", deposits: [(material: "gold", form: Nodules(spacing: 5))],
         caverns: (form: Tubes, wavelength: 50), veins: (density: 0.5, crystals: (9, 9), minerals: [("quartz", 1)])),
    ]),
    levels: [(anchors: [], props: [(name: "pebble")])])"#;

const AREA: GridBox = GridBox { min: IVec3::new(-2, -2, -2), max: IVec3::new(1, -1, 1) };

fn generator(text: &str, seed: u64) -> Generator {
    Generator::new(&Recipe::from_ron(text).unwrap(), seed).unwrap()
}

fn loaded(generator: &Generator, area: GridBox) -> CaveWorld {
    let mut cave = CaveWorld::new(generator.clone());
    cave.load(area).unwrap();
    cave
}

/// The sectors that the box between two corners touches.
fn loaded_round(generator: &Generator, (min, max): (Vec3, Vec3)) -> CaveWorld {
    let [min, max] = [min, max].map(|corner| generator.grid().sector_at(corner).0);
    loaded(generator, GridBox { min, max })
}

fn middle_of(grid: Grid, sector: IVec3) -> Vec3 {
    let samples = grid.samples_of(SectorCoord(sector));
    grid.position(samples.min + samples.size() / 2)
}

/// The biome that has `position` all to itself.
fn sole_biome(generator: &Generator, position: Vec3) -> Option<&str> {
    let [(biome, _)] = generator.biome_shares(position)[..] else { return None };
    Some(&biome.name)
}

fn assert_joined(cave: &CaveWorld) -> Region {
    let network = cave.region_at(cave.sectors().next().unwrap().survey().start.unwrap()).unwrap();
    for survey in cave.sectors().map(Sector::survey) {
        assert_eq!(survey.unmet, []);
        assert!(survey.portals.iter().all(|portal| cave.region_at(portal.path[0]) == Some(network)));
    }
    assert!(network.open);
    network
}

#[test]
fn a_kilometre_of_the_underworld_has_four_biomes_and_both_tight_and_open_country() {
    let area = GridBox::sized(IVec3::new(-8, 0, -8), IVec3::new(16, 1, 16));
    for seed in 0..20 {
        let generator = generator(UNDERWORLD, seed);
        let middles = area.iter().map(|sector| middle_of(generator.grid(), sector));
        let names: BTreeSet<_> = middles.map(|middle| &generator.biome_at(middle).unwrap().name).collect();
        assert!(names.len() >= 4, "seed {seed}: {names:?}");
    }
    // With no biome or landmark to help, so that it is the districts that vary.
    let plain =
        generator("(extent: Endless, sector_chunks: (2, 2, 2), geography: (districts: ()), levels: [()])", 0);
    let sectors = area.iter().step_by(5).map(|sector| SectorCoord((2 * sector).with_y(-1)));
    let mut airs: Vec<f32> = sectors.map(|sector| plain.sector(sector).unwrap().air_percent()).collect();
    airs.sort_by(f32::total_cmp);
    let tenth = airs.len() / 10;
    let [tight, open] = [&airs[..tenth], &airs[airs.len() - tenth..]].map(|airs| airs.iter().sum::<f32>());
    assert!(open > 3.0 * tight, "{airs:?}");
}

#[test]
fn biomes_share_the_cave_by_weight_and_keep_to_their_depths() {
    let text = r#"(extent: Endless, geography: (biome_width: 60, blend: 6, biomes: [
        (name: "common", weight: 3, metres_down: (0, 50)), (name: "rare", metres_down: (0, 50)),
        (name: "deep", metres_down: (50, 90))]))"#;
    let (generator, mut rng) = (generator(text, 3), Seed(0).rng());
    let mut census = |depth: f32| {
        let mut counts = BTreeMap::new();
        for _ in 0..1000 {
            let at = Vec3::new(rng.between(-6e4, 6e4), -depth, rng.between(-6e4, 6e4));
            *counts.entry(generator.biome_at(at).map(|biome| &*biome.name)).or_insert(0) += 1;
        }
        counts
    };
    for shallow in [0.1, 44.0].map(&mut census) {
        assert!((700..800).contains(&shallow[&Some("common")]) && shallow.len() == 2, "{shallow:?}");
    }
    assert_eq!(census(56.0), [(Some("deep"), 1000)].into());
    assert_eq!(census(96.0), [(None, 1000)].into());
    for outside in [Vec3::Y, Vec3::NAN, Vec3::splat(-1e30)] {
        assert!(generator.biome_at(outside).is_none() && generator.biome_shares(outside).is_empty());
    }
}

#[test]
fn shares_add_up_and_change_smoothly_even_across_faces() {
    let generator = generator(TWO_BIOMES, 0);
    let soft = |step: i32| {
        let shares =
            generator.biome_shares(Vec3::new(0.09, -0.03, 0.04) * step as f32 - Vec3::new(200.0, 1.0, 90.0));
        assert!((shares.iter().map(|(_, share)| share).sum::<f32>() - 1.0).abs() < 1e-5);
        shares.iter().find(|(biome, _)| biome.name == "soft").map_or(0.0, |(_, share)| *share)
    };
    let shares: Vec<f32> = (0..4000).map(soft).collect();
    assert!(shares.contains(&0.0) && shares.contains(&1.0));
    assert!(shares.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1));
}

#[test]
fn each_biome_has_its_own_air_rock_veins_and_props() {
    let generator = generator(TWO_BIOMES, 1);
    let cave = loaded(&generator, AREA);
    assert_joined(&cave);
    let samples = cave.loaded_samples().unwrap();
    let materials = cave.sample_materials(samples).unwrap();
    let (mut found, mut air) = (BTreeSet::new(), BTreeMap::<&str, (f32, f32)>::new());
    for index in (0..samples.count()).step_by(1009) {
        let Some(biome) = sole_biome(&generator, cave.grid().position(samples.at(index))) else { continue };
        let (is_air, count) = (cave.sample(samples.at(index)) < SOLID, air.entry(biome).or_default());
        *count = (count.0 + f32::from(is_air), count.1 + 1.0);
        found.extend((!is_air).then(|| (biome, &*cave.materials()[MaterialId(materials[index])].name)));
    }
    assert_eq!(found, [("hard", "gold"), ("hard", "granite"), ("soft", "shale"), ("soft", "soil")].into());
    let percent = |biome| 100.0 * air[biome].0 / air[biome].1;
    assert!((20.0..40.0).contains(&percent("soft")) && (7.0..18.0).contains(&percent("hard")), "{air:?}");

    let mut found = BTreeSet::new();
    for sector in cave.sectors() {
        for (index, vein) in (0..).zip(sector.veins()) {
            let mineral = &cave.mineral(VeinId { sector: sector.coord(), index }).unwrap().name;
            assert_eq!(vein.crystals() == 9, mineral == "quartz");
            found.extend(sole_biome(&generator, vein.position).map(|biome| (biome, &**mineral)));
        }
        for (index, prop) in (0..).zip(sector.props()) {
            let name = cave.prop_name(PropId { sector: sector.coord(), index }).unwrap();
            found.extend(sole_biome(&generator, prop.position).map(|biome| (biome, name)));
        }
    }
    let expected =
        [("hard", "pebble"), ("hard", "quartz"), ("soft", "citrine"), ("soft", "fern"), ("soft", "pebble")];
    assert_eq!(found, expected.into());
}

#[test]
fn dripstone_grows_only_in_the_biome_that_has_it() {
    let (generator, mut stones) = (generator(TWO_BIOMES, 1), BTreeSet::new());
    for sector in AREA.iter().step_by(3).map(SectorCoord) {
        let steps = generator.steps(sector).unwrap();
        let grown =
            steps.last().unwrap().survey().times.iter().position(|stage| stage.name == "dripstone").unwrap();
        let [before, after] = [grown - 1, grown].map(|step| {
            let mut cave = CaveWorld::new(generator.clone());
            cave.insert(steps[step].clone());
            cave
        });
        let samples = generator.grid().samples_of(sector).iter().step_by(7);
        // The tops of stalactites: a stalagmite may stand in another biome than its drip.
        let tops = samples.filter(|&at| {
            before.sample(at) < SOLID && after.sample(at) >= SOLID && before.sample(at + IVec3::Y) >= SOLID
        });
        stones.extend(tops.filter_map(|at| sole_biome(&generator, generator.grid().position(at))));
    }
    assert_eq!(stones, ["soft"].into());
}

/// How many of the walls that cross `plane` are cut or stepped there, and how many samples of it are air.
fn steps_and_air(cave: &CaveWorld, axis: usize, offset: i32) -> (f32, f32) {
    let mut plane = cave.loaded_samples().unwrap();
    (plane.min[axis], plane.max[axis]) = (offset, offset);
    let pairs: Vec<(u8, u8)> =
        plane.iter().map(|at| (cave.sample(at), cave.sample(at - IVec3::AXES[axis]))).collect();
    let walls: Vec<_> = pairs.iter().filter(|(a, b)| (*a < SOLID) != (*b < SOLID)).collect();
    assert!(walls.len() > 50);
    // A distance changes by at most one voxel in a voxel.
    let steep = walls.iter().filter(|(a, b)| a.abs_diff(*b) > 96).count();
    (steep as f32 / walls.len() as f32, pairs.iter().filter(|(a, _)| *a < SOLID).count() as f32)
}

#[test]
fn walls_take_no_step_at_a_face_between_biomes_levels_or_the_parts_of_a_landmark() {
    // The levels differ, and one biome takes its caverns from them.
    let text = r#"(extent: Endless, sector_chunks: (2, 2, 2),
        geography: (biome_width: 50, blend: 10, districts: (width: 70), landmark_spacing: 100,
            biomes: [(name: "plain"), (name: "cracked", caverns: (form: Fissures, wavelength: 60))],
            landmarks: [(metres_down: (70, 75), form: Hall(width: 60, height: 25))]),
        levels: [(anchors: []), (anchors: []), (anchors: [], volume_percent: (25, 35), caverns: (wavelength: 20))])"#;
    let cave = loaded(&generator(text, 2), AREA);
    assert_joined(&cave);
    for (axis, face) in [(0, -64), (0, 0), (0, 64), (1, -128), (2, -64), (2, 0), (2, 64)] {
        let [before, (steps, air), after] = [-3, 0, 3].map(|step| steps_and_air(&cave, axis, face + step));
        assert!(steps < before.0.max(after.0) + 0.03, "axis {axis} at {face}: {steps}");
        assert!((0.85..1.15).contains(&(air / before.1.midpoint(after.1))), "axis {axis} at {face}");
    }
}

#[test]
fn a_sector_is_the_same_alone_in_any_order_and_on_any_number_of_threads() {
    let generator = generator(UNDERWORLD, 1);
    let river = generator.nearest_landmark_named(Vec3::ZERO, "river").unwrap();
    let area = GridBox::sized(generator.grid().sector_at(river.position).0, IVec3::new(2, 1, 2));
    let on_threads = |threads| rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
    let together = on_threads(5).install(|| loaded(&generator, area));
    let mut backwards = CaveWorld::new(generator.clone());
    for sector in area.iter().collect::<Vec<_>>().into_iter().rev() {
        backwards.insert(on_threads(1).install(|| generator.sector(SectorCoord(sector)).unwrap()));
    }
    assert!(together.to_bytes(Form::Durable) == backwards.to_bytes(Form::Durable));
    assert!(together.meshes(View::Drawn) == backwards.meshes(View::Drawn));
}

#[test]
fn a_material_does_not_depend_on_what_else_is_asked_for() {
    let cave = loaded(&generator(TWO_BIOMES, 1), GridBox::sized(AREA.min, IVec3::new(4, 1, 1)));
    let samples = cave.loaded_samples().unwrap();
    let all = cave.sample_materials(samples).unwrap();
    for index in (0..samples.count()).step_by(499) {
        assert_eq!(
            cave.sample_materials(GridBox::sized(samples.at(index), IVec3::ONE)).unwrap(),
            [all[index]]
        );
    }
}

/// A cave of [`TWO_BIOMES`], and a point where each has about half.
fn on_a_border() -> (CaveWorld, Vec3) {
    let generator = generator(TWO_BIOMES, 1);
    let mut line = (-500..500).map(|step| Vec3::new(0.25 * step as f32, -48.0, 16.0));
    let border = line.find(|&at| generator.biome_shares(at).iter().all(|(_, share)| *share < 0.55)).unwrap();
    (loaded_round(&generator, (border - 8.0, border + 8.0)), border)
}

#[test]
fn a_dig_across_a_border_yields_the_rock_of_both_and_a_weak_tool_only_the_softer() {
    let (mut cave, border) = on_a_border();
    let [shale, granite] = ["shale", "granite"].map(|name| cave.material_id(name).unwrap());
    let near = cave.grid().samples_around(border - 8.0, border + 8.0);
    let volume = |cave: &CaveWorld, material: MaterialId| {
        let both = cave.samples(near).unwrap().into_iter().zip(cave.sample_materials(near).unwrap());
        both.filter(|&(sample, id)| sample >= SOLID && id == material.0).count() as f32 / 8.0
    };
    let mut weakly = cave.clone();
    let before = [shale, granite].map(|material| volume(&cave, material));
    let removed = cave.dig(Brush::sphere(border, 6.0)).unwrap().removed;
    for (material, before) in [shale, granite].into_iter().zip(before) {
        let gone = before - volume(&cave, material);
        assert!(gone > 50.0 && (removed.get(material) / gone - 1.0).abs() < 0.05, "{removed:?} for {gone}");
    }
    let removed = weakly.dig(Brush::sphere(border, 6.0).with_power(1.0)).unwrap().removed;
    assert!(
        removed.get(shale) > 50.0 && removed.get(granite) == 0.0 && volume(&weakly, granite) == before[1]
    );
}

#[test]
fn both_forms_of_save_keep_the_rock_the_veins_and_the_props_of_biomes() {
    let (mut cave, border) = on_a_border();
    cave.dig(Brush::sphere(border, 7.0)).unwrap();
    let samples = cave.loaded_samples().unwrap();
    // The dig loaded some sectors of this box, and not all.
    cave.load(cave.grid().sectors_over(samples)).unwrap();
    let names = |cave: &CaveWorld| {
        let mut names = Vec::new();
        for sector in cave.grid().sectors_over(samples).iter().map(SectorCoord) {
            names.extend((0..).map_while(|index| cave.prop_name(PropId { sector, index })).map(String::from));
            names.extend(
                (0..).map_while(|index| cave.mineral(VeinId { sector, index })).map(|it| it.name.clone()),
            );
        }
        names
    };
    assert!(
        ["fern", "pebble", "citrine", "quartz"].iter().all(|name| names(&cave).iter().any(|it| it == name))
    );
    for form in [Form::Compact, Form::Durable] {
        let mut opened = CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap();
        opened.load(cave.grid().sectors_over(samples)).unwrap();
        assert_eq!((opened.state_hash(), opened.sample_hash()), (cave.state_hash(), cave.sample_hash()));
        assert!(opened.sample_materials(samples) == cave.sample_materials(samples));
        assert_eq!(names(&opened), names(&cave));
    }
}

#[test]
fn the_nearest_landmark_is_found_from_anywhere() {
    let (generator, mut rng) = (generator(UNDERWORLD, 5), Seed(0).rng());
    let all = generator.landmarks_within(Vec3::ZERO, 6000.0);
    assert!((450..530).contains(&all.len()), "{}", all.len());
    for _ in 0..200 {
        let at = Vec3::new(rng.between(-2e3, 2e3), rng.between(-900.0, 0.0), rng.between(-2e3, 2e3));
        let nearest = |name: Option<&str>| {
            let named = all.iter().filter(|landmark| name.is_none_or(|name| landmark.name == name));
            named.min_by(|a, b| a.position.distance(at).total_cmp(&b.position.distance(at))).cloned()
        };
        assert_eq!(generator.nearest_landmark(at), nearest(None));
        assert_eq!(generator.nearest_landmark_named(at, "chasm"), nearest(Some("chasm")));
    }
    assert!(
        generator.nearest_landmark(Vec3::splat(1e9)).is_some()
            && generator.nearest_landmark(Vec3::NAN).is_none()
    );
    assert!(generator.nearest_landmark_named(Vec3::ZERO, "volcano").is_none());
}

#[test]
fn a_hall_and_a_chasm_are_as_large_as_asked_and_open() {
    let generator = generator(UNDERWORLD, 1);
    for (name, reach, least_width, least_height) in
        [("great hall", 90.0, 120.0, 30.0), ("chasm", 30.0, 12.0, 70.0)]
    {
        let landmark = generator.nearest_landmark_named(Vec3::ZERO, name).unwrap();
        let (across, top) = (landmark.heading.cross(Vec3::Y), landmark.bounds().1.y);
        let corners = (
            landmark.position - across.abs() * reach,
            (landmark.position + across.abs() * reach).with_y(top),
        );
        let cave = loaded_round(&generator, corners);
        assert_eq!(cave.region_at(landmark.position), Some(assert_joined(&cave)));
        let air = |way: Vec3| {
            let line = (-360..360).map(|step| landmark.position + way * (0.25 * step as f32));
            line.filter(|&at| !cave.is_solid(at)).count() as f32 / 4.0
        };
        assert!(
            air(across) > least_width && air(Vec3::Y) > least_height,
            "{name}: {} by {}",
            air(across),
            air(Vec3::Y)
        );
    }
}

#[test]
fn a_river_has_a_level_bed_and_holds_its_water() {
    let text = "(extent: Endless, sector_chunks: (2, 1, 2),
        geography: (landmark_spacing: 160, landmarks: [(metres_down: (14, 20), form: River(length: 120, width: 20, height: 10))]),
        levels: [(anchors: [], volume_percent: (25, 35), side_tunnels: (), dripstone: ())])";
    for seed in 0..4 {
        let generator = generator(text, seed);
        let river = generator.nearest_landmark(Vec3::ZERO).unwrap();
        let (cave, level, bed) =
            (loaded_round(&generator, river.bounds()), river.water_level().unwrap(), river.river_bed());
        let network = assert_joined(&cave);
        for point in &bed {
            let hit = cave.raycast(point.with_y(level), Vec3::NEG_Y, 5.0).unwrap();
            assert!((hit.position.y - bed[0].y).abs() < 0.1, "seed {seed}: the bed is at {}", hit.position);
            assert!(
                river.is_under_water(point + Vec3::Y) && cave.region_at(point + Vec3::Y) == Some(network)
            );
        }
        // Water poured in at one end reaches the other, and goes nowhere else.
        let grid = cave.grid();
        let [first, last] = [bed[0], bed[bed.len() - 1]].map(|end| grid.cell(end + Vec3::Y));
        let (mut wet, mut edge) = (HashSet::from([first]), vec![first]);
        while let Some(sample) = edge.pop() {
            let at = grid.position(sample);
            let near = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)).iter();
            assert!(
                near.into_iter().any(|step| river.is_under_water(at + 0.5 * step.as_vec3())),
                "seed {seed}: a leak at {at}"
            );
            let beside = IVec3::AXES.into_iter().flat_map(|axis| [sample + axis, sample - axis]);
            edge.extend(beside.filter(|&next| {
                grid.position(next).y < level && cave.sample(next) < SOLID && wet.insert(next)
            }));
        }
        assert!(wet.contains(&last));
    }
}

#[test]
fn a_bounded_cave_has_biomes_and_a_landmark_and_keeps_its_promises() {
    let text = r#"(sector_chunks: (6, 2, 6),
        geography: (districts: (), biomes: [(name: "a", rock: "shale"), (name: "b", caverns: (form: Tubes)), (name: "c")],
            landmarks: [(name: "dome", metres_down: (20, 24), form: Hall(width: 40, height: 14, pillars: 2))]),
        levels: [(walkable: true, flat_floors: (), caverns: (entrance_hall: 8)), ()])"#;
    for seed in 0..4 {
        let cave = CaveWorld::generate(&Recipe::from_ron(text).unwrap(), seed).unwrap();
        cave.sectors().for_each(|sector| assert_eq!(sector.survey().unmet, [], "seed {seed}"));
        let places = cave.loaded_samples().unwrap().iter().step_by(9973).map(|at| cave.grid().position(at));
        assert!(places.map(|at| &cave.biome_at(at).unwrap().name).collect::<BTreeSet<_>>().len() > 1);
        let [dome] = &cave.generator().landmarks_within(Vec3::ZERO, 1e4)[..] else {
            panic!("there is one plot")
        };
        let (min, max) = dome.bounds();
        assert!(min.x >= 0.0 && min.z >= 0.0 && max.x <= 96.0 && max.z <= 96.0);
        let mut routes = cave.sectors().flat_map(|sector| &sector.survey().routes);
        let landing = *routes.find(|route| route.to == "landmark dome").unwrap().points.last().unwrap();
        assert_eq!(cave.region_at(landing), cave.region_at(cave.entrance().unwrap()));
    }
}

#[test]
fn a_stage_of_your_own_sees_biomes_and_landmarks_in_its_levels_frame() {
    let generator = generator(UNDERWORLD, 1);
    let river = generator.nearest_landmark_named(Vec3::ZERO, "river").unwrap();
    let (sector, biome) =
        (generator.grid().sector_at(river.position), generator.biome_at(river.position).cloned());
    let survey = move |draft: &mut Draft| {
        let own = draft.landmarks().iter().find(|it| it.name == "river").unwrap().clone();
        assert!((own.position + draft.origin()).distance(river.position) < 1e-3);
        assert!((own.water_level().unwrap() + draft.origin().y - river.water_level().unwrap()).abs() < 1e-3);
        assert!(draft.biome_at(own.position) == biome.as_ref() && draft.biome_at(Vec3::NAN).is_none());
        draft.place_prop("boat", own.position, Vec3::NEG_Y).unwrap();
    };
    let cave = loaded(
        &generator.with_pipeline(Pipeline::default().with(("survey", survey))),
        GridBox::sized(sector.0, IVec3::ONE),
    );
    assert!((0..).map_while(|index| cave.prop_name(PropId { sector, index })).any(|name| name == "boat"));
}

#[test]
fn a_tool_that_remembers_sees_every_change_to_the_geography() {
    let mut last = generator(TWO_BIOMES, 1);
    for (old, new) in
        [("", ""), ("blend: 8", "blend: 20"), ("air_percent: 30", "air_percent: 20"), ("(9, 9)", "(2, 2)")]
    {
        let fresh = generator(&TWO_BIOMES.replace(old, new), 1);
        last = fresh.clone().remembering(&last);
        let [fresh, remembered] = [&fresh, &last].map(|it| loaded(it, it.level_sectors()));
        assert_eq!(fresh.sample_hash(), remembered.sample_hash(), "{new}");
        assert!(fresh.sectors().zip(remembered.sectors()).all(|(a, b)| a.veins() == b.veins()), "{new}");
    }
}

#[test]
fn a_bad_geography_is_refused_with_its_field_and_the_cause() {
    for (geography, expected) in [
        ("biome_width: 1", "geography.biome_width is 1.0: it must be from 16.0"),
        ("blend: NaN", "geography.blend is NaN"),
        ("districts: (air: (2, 1))", "geography.districts.air is (2.0, 1.0): the smaller"),
        ("biomes: [(weight: 0)]", "geography.biomes[0].weight is 0.0"),
        ("biomes: [(), ()]", "geography.biomes[1].name is \"biome\": another biome"),
        ("biomes: [(caverns: (octaves: 0))]", "geography.biomes[0].caverns.octaves is 0"),
        ("biomes: [(rock: \"cheese\")]", "geography.biomes[0].rock is \"cheese\": list it in `materials`"),
        (
            "biomes: [(deposits: [(form: Beds(ledge: 1))])]",
            "geography.biomes[0].deposits[0].form.ledge is 1.0: only",
        ),
        (
            "biomes: [(veins: (minerals: [(\"jade\", 1)]))]",
            "geography.biomes[0].veins.minerals[0] is \"jade\": list",
        ),
        ("biomes: [(props: [(density: -1)])]", "geography.biomes[0].props[0].density is -1.0"),
        (
            "landmarks: [(form: Hall(width: 500))]",
            "geography.landmarks[0].form is 650 m across, with its bends: it must fit in 480 m",
        ),
        (
            "landmarks: [(metres_down: (20, 30))]",
            "geography.landmarks[0].metres_down is (20.0, 30.0): its floor must lie deeper",
        ),
        (
            "landmarks: [(metres_down: (90, 1e6))]",
            "geography.landmarks[0].metres_down is (90.0, 1000000.0): the cave has room",
        ),
        (
            "landmarks: [(form: River(channel_width: 20))]",
            "geography.landmarks[0].form.channel_width is 20.0",
        ),
        (
            "), levels: [(caverns: (threshold: Fixed(0.2)))], player: (",
            "levels[0].caverns.threshold is Fixed(0.2): with a `geography`",
        ),
    ] {
        let message =
            Recipe::from_ron(format!("(extent: Endless, geography: ({geography}))")).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn the_manuals_recipes_work() {
    let blocks = include_str!("../../../../docs/geography.md")
        .split("```")
        .filter_map(|block| block.strip_prefix("ron"));
    let caves: Vec<_> =
        blocks.map(|text| CaveWorld::generate(&Recipe::from_ron(text).unwrap(), 0).unwrap()).collect();
    assert!(
        !caves.is_empty()
            && caves.iter().flat_map(CaveWorld::sectors).all(|sector| sector.survey().unmet.is_empty())
    );
}

/// Players' saves depend on these. The recipe is resolved, since the preset may change.
#[test]
fn the_geography_of_a_resolved_recipe_is_pinned() {
    let generator = generator(include_str!("../fixtures/edition_2/underworld.cave.ron"), 1);
    let landmarks =
        ["great hall", "chasm", "river"].map(|name| generator.nearest_landmark_named(Vec3::ZERO, name));
    let places = landmarks.map(|it| it.unwrap().position).into_iter().chain([Vec3::new(-6e4, -900.0, 6e4)]);
    let hashes = places.map(|place| {
        let mut cave = loaded_round(&generator, (place, place + Vec3::X * 64.0));
        let materials = cave.sample_materials(cave.loaded_samples().unwrap()).unwrap();
        let generated =
            materials.iter().fold(cave.sample_hash(), |hash, &id| hash.wrapping_mul(257) ^ u64::from(id));
        cave.dig(Brush::sphere(place, 20.0)).unwrap();
        format!("{generated:016x} {:016x}", cave.state_hash())
    });
    assert_eq!(
        hashes.collect::<Vec<_>>(),
        [
            "72ad731ffbe26a06 985598977224e85c",
            "cd128a6784d6eef2 1810f6c12e51d09f",
            "924a9d9aa68fd9d5 4f09f747a829eed3",
            "40eebe4b7f277421 b1f3645bd7da5a55"
        ]
    );
}
