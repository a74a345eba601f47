//! The optional shapes of a level, through the public API.

use std::collections::BTreeSet;

use caves_core::{
    Anchor, Brush, CaveWorld, Draft, Generator, GridBox, Pipeline, Recipe, RecipeError, SectorCoord, Seed,
    Survey, Unmet,
    glam::{IVec3, UVec3, Vec3},
};

fn recipe(text: &str) -> Recipe {
    Recipe::from_ron(text).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn cave(text: &str, seed: u64) -> CaveWorld {
    CaveWorld::generate(&recipe(text), seed).unwrap()
}

fn piped(text: &str, pipeline: Pipeline) -> CaveWorld {
    let mut cave = CaveWorld::new(Generator::new(&recipe(text), 1).unwrap().with_pipeline(pipeline));
    cave.load(cave.generator().level_sectors()).unwrap();
    cave
}

fn survey(cave: &CaveWorld) -> &Survey {
    cave.sector(SectorCoord::default()).unwrap().survey()
}

fn anchor(cave: &CaveWorld, name: &str) -> Vec3 {
    survey(cave).anchors.iter().find(|anchor| anchor.name == name).unwrap().position
}

fn joined(cave: &CaveWorld, a: Vec3, b: Vec3) -> bool {
    cave.region_at(a).unwrap().id == cave.region_at(b).unwrap().id
}

/// Which loaded samples are rock.
struct Rock(GridBox, Vec<bool>);

impl Rock {
    fn of(cave: &CaveWorld) -> Self {
        let all = cave.loaded_samples().unwrap();
        Self(all, all.iter().map(|at| cave.is_solid(cave.grid().position(at))).collect())
    }

    fn at(&self, sample: IVec3) -> bool {
        self.0.index(sample).is_some_and(|n| self.1[n])
    }

    /// The samples that no rock joins to the outside.
    fn floating(mut self) -> usize {
        let inner = self.0.grown(-1);
        let mut stack: Vec<IVec3> = self.0.iter().filter(|&at| !inner.contains(at)).collect();
        while let Some(at) = stack.pop() {
            if self.0.index(at).is_some_and(|n| std::mem::take(&mut self.1[n])) {
                stack.extend(IVec3::AXES.into_iter().flat_map(|axis| [at + axis, at - axis]));
            }
        }
        self.1.into_iter().filter(|&rock| rock).count()
    }

    /// How many samples differ between layer `n` along `axis` and the one before.
    fn changes(&self, axis: usize, n: i32) -> usize {
        let mut layer = self.0;
        (layer.min[axis], layer.max[axis]) = (n, n);
        layer.iter().filter(|&at| self.at(at) != self.at(at - IVec3::AXES[axis])).count()
    }
}

#[test]
fn presets_round_trip_and_keep_their_promises() {
    for name in ["grotto", "ice", "lava_tubes", "geode", "dungeon", "hillside"] {
        let path = format!("{}/../../assets/caves/{name}.cave.ron", env!("CARGO_MANIFEST_DIR"));
        let preset = recipe(&std::fs::read_to_string(path).unwrap());
        assert_eq!(recipe(&preset.to_ron()), preset, "{name}");
        for seed in 0..2 {
            let cave = CaveWorld::generate(&preset, seed).unwrap();
            assert_eq!(survey(&cave).unmet, [], "{name}, seed {seed}");
            assert!(joined(&cave, cave.entrance().unwrap(), anchor(&cave, "exit")), "{name}, seed {seed}");
        }
    }
}

#[test]
fn most_of_the_default_cave_is_open_from_a_roomy_entrance() {
    for seed in 0..10 {
        let cave = cave("()", seed);
        let regions = cave.sector(SectorCoord::default()).unwrap().regions();
        let (open, all) = regions.fold((0, 0), |(open, all), region| {
            (open + u32::from(region.open) * region.samples, all + region.samples)
        });
        assert!(survey(&cave).unmet.is_empty() && open as f32 > 0.8 * all as f32, "seed {seed}");
        let ways = (0..16).map(|n| Vec3::new(1.0, 0.0, 0.0).rotate_y(n as f32 * 0.39));
        let mut views = ways.map(|way| cave.raycast(cave.entrance().unwrap(), way, 10.0));
        assert!(views.any(|hit| hit.is_none()), "seed {seed}");
    }
}

#[test]
fn the_default_level_fits_any_size_and_extent() {
    for text in
        ["(sector_chunks: (1, 1, 1))", "(sector_chunks: (6, 1, 2))", "(extent: Endless)", "(voxel_size: 1.0)"]
    {
        for seed in 0..3 {
            assert_eq!(survey(&cave(text, seed)).unmet, [], "{text}, seed {seed}");
        }
    }
}

#[test]
fn dripstone_only_adds_rock_and_blocks_no_route() {
    let level =
        |extra: &str| format!("(attempts: 1, levels: [(flat_floors: (), volume_percent: (5, 45), {extra})])");
    for seed in 0..2 {
        let (bare, hung) =
            (cave(&level(""), seed), cave(&level("dripstone: (density: 1, columns: 0.5)"), seed));
        assert_eq!(survey(&hung).unmet, []);
        let (bare, hung) = (Rock::of(&bare), Rock::of(&hung));
        assert!(bare.0.iter().all(|at| hung.at(at) || !bare.at(at)));
        assert!(bare.0.iter().filter(|&at| hung.at(at) && !bare.at(at)).count() > 2000);
        assert_eq!(hung.floating(), 0);
    }
}

#[test]
fn nothing_floats_even_in_a_level_that_is_mostly_air() {
    let text = "(sector_chunks: (2, 2, 2), levels: [(caverns: (wavelength: 9), volume_percent: (50, 70),
        automaton: (cell_voxels: 2), side_tunnels: (blind_percent: 5), dripstone: ())])";
    for seed in 0..3 {
        assert_eq!(Rock::of(&cave(text, seed)).floating(), 0);
    }
}

#[test]
fn flat_floors_make_most_of_the_floor_level() {
    let level_share = |floors: &str| {
        let cave = cave(&format!("(levels: [(flat_floors: {floors})])"), 3);
        let mut rng = Seed(1).rng();
        let places = (0..8000).map(|_| Vec3::new(rng.unit(), -0.5 * rng.unit(), rng.unit()) * 64.0);
        let hits =
            places.filter(|&at| !cave.is_solid(at)).filter_map(|at| cave.raycast(at, Vec3::NEG_Y, 32.0));
        let level: Vec<bool> = hits.map(|hit| hit.normal.y > 0.97).collect();
        level.iter().filter(|&&level| level).count() as f32 / level.len() as f32
    };
    let (plain, flat) = (level_share("None"), level_share("(strength: 1)"));
    assert!(plain < 0.35 && flat > 0.6, "{plain} and {flat}");
}

#[test]
fn auto_allows_for_what_the_other_stages_carve() {
    let extras =
        ["side_tunnels: (blind_percent: 4)", "floor_plan: ()", "automaton: (fill: 0.53)", "terrain: ()"];
    for (extra, seed) in extras.into_iter().flat_map(|extra| (0..4).map(move |seed| (extra, seed))) {
        let cave = cave(&format!("(attempts: 1, levels: [(volume_percent: (15, 20), {extra})])"), seed);
        assert_eq!(survey(&cave).unmet, [], "{extra}, seed {seed}");
    }
}

#[test]
fn no_shape_shows_the_faces_of_an_endless_cave() {
    let sponge = "(caverns: (enabled: false), automaton: (), volume_percent: (0, 100))";
    let halls = "(flat_floors: (), side_tunnels: (blind_percent: 3), dripstone: (density: 1), volume_percent: (20, 30))";
    let hills = "(terrain: (), flat_floors: ())";
    for (upper, lower) in [(halls, halls), (sponge, sponge), (halls, sponge), (sponge, halls), (hills, halls)]
    {
        let mut cave =
            cave(&format!("(extent: Endless, sector_chunks: (2, 2, 2), levels: [{upper}, {lower}])"), 5);
        cave.load(GridBox { min: IVec3::new(-1, -1, -1), max: IVec3::ZERO }).unwrap();
        let rock = Rock::of(&cave);
        for (axis, face) in [(0, 0), (1, -64), (2, 0)] {
            let beside =
                [-2, -1, 1, 2].map(|step| rock.changes(axis, face + step)).into_iter().max().unwrap();
            let across = rock.changes(axis, face);
            assert!(
                across <= beside * 5 / 4 + 10,
                "{upper} over {lower}, axis {axis}: {across} against {beside}"
            );
        }
    }
}

#[test]
fn a_floor_plan_is_proved_along_its_own_flat_floor() {
    for steps in ["Bsp()", "Cellular(), JoinRooms()", "Cellular(fill: 0.4), KeepLargest", "Walk()"] {
        let text = format!(
            "(levels: [(caverns: (enabled: false), volume_percent: (0, 100), walkable: true,
              floor_plan: (floor: -20, layout: (size: (30, 30), steps: [{steps}])))])"
        );
        let generator = Generator::new(&recipe(&text), 2).unwrap();
        let stages = generator.steps(SectorCoord::default()).unwrap();
        let after =
            |name| stages.iter().find(|step| step.survey().times.last().unwrap().name == name).unwrap();
        assert_eq!(after("anchors").air_percent(), after("worms").air_percent(), "{steps}: a worm was sent");

        let cave = cave(&text, 2);
        let Survey { routes, unmet, .. } = survey(&cave);
        assert_eq!((routes.len(), &unmet[..]), (1, &[][..]), "{steps}");
        assert_eq!(cave.entrance(), routes[0].points.first().copied());
        assert!(anchor(&cave, "entrance").distance(anchor(&cave, "exit")) > 10.0, "{steps}");
        for &point in &routes[0].points {
            assert!(
                (cave.raycast(point, Vec3::NEG_Y, 2.0).unwrap().position.y + 20.0).abs() < 0.05,
                "{steps}"
            );
        }
    }
}

#[test]
fn a_layout_with_no_floor_is_an_unmet_check() {
    let plan = "floor_plan: (layout: (size: (20, 20), steps: [Cellular(fill: 0.99)]))";
    let cave = cave(&format!("(attempts: 2, levels: [({plan})])"), 0);
    assert_eq!(survey(&cave).unmet, [Unmet::NoRoute { from: "entrance".into(), to: "exit".into() }]);
}

#[test]
fn every_sector_of_an_endless_dungeon_is_open() {
    let level = "(caverns: (enabled: false), floor_plan: (), volume_percent: (0, 100))";
    let mut cave = cave(&format!("(extent: Endless, levels: [{level}])"), 0);
    cave.load(GridBox { min: IVec3::NEG_Y, max: IVec3::X }).unwrap();
    for sector in cave.sectors() {
        assert!(sector.survey().unmet.is_empty() && sector.regions().all(|region| region.open));
    }
}

#[test]
fn terrain_has_open_sky_and_an_entrance_within_its_band() {
    let cases = [
        ("Bounded", -13.0, -12.0, ""),
        ("Bounded", -5.0, -5.0, ""),
        ("Endless", -9.0, -7.0, ""),
        ("Bounded", -14.0, -4.0, "floor_plan: ()"),
    ];
    for ((extent, low, high, extra), seed) in
        cases.into_iter().flat_map(|case| (0..3).map(move |seed| (case, seed)))
    {
        let level = format!(
            "terrain: (entrance_height: ({low}, {high})), dripstone: (), volume_percent: (6, 14), {extra}"
        );
        let mut cave = cave(&format!("(extent: {extent}, levels: [({level})])"), seed);
        let (entrance, sky) = (cave.entrance().unwrap(), Vec3::new(0.0, -0.5, 0.0));
        assert_eq!(survey(&cave).unmet, [], "{level}, seed {seed}");
        let feet = cave.raycast(entrance, Vec3::NEG_Y, 2.0).unwrap().position.y;
        assert!((low - 0.2..high + 0.2).contains(&feet), "{level}, seed {seed}: {feet}");
        assert!(joined(&cave, entrance, sky) && joined(&cave, entrance, anchor(&cave, "exit")));
        assert!(cave.region_at(sky).unwrap().open && !cave.is_protected(sky));
        let sector = cave.sector(SectorCoord::default()).unwrap();
        assert!(
            (sector.air_percent() - survey(&cave).volume_percent - survey(&cave).sky_percent).abs() < 0.01
        );
        assert!(!sector.veins().is_empty());
        for vein in sector.veins() {
            let roof = cave.raycast(vein.position + vein.normal * 0.1, Vec3::Y, 40.0).unwrap();
            assert!(roof.position.y < -1.0, "a vein is outdoors at {}", vein.position);
        }
        let ground = cave.raycast(Vec3::new(30.0, -1.0, 30.0), Vec3::NEG_Y, 32.0).unwrap();
        assert!(cave.dig(Brush::sphere(ground.position, 1.5)).unwrap().removed_m3 > 3.0);
    }
}

#[test]
fn given_heights_are_followed_and_only_the_ramp_breaks_them() {
    let slope = |x: f32| -13.0 + x / 8.0;
    let cave = piped(
        "(levels: [(terrain: (), side_tunnels: (blind_percent: 3))])",
        Pipeline::default().with_heights(move |at| slope(at.x)),
    );
    assert_eq!(survey(&cave).unmet, []);
    let (entrance, mouth) = (anchor(&cave, "entrance"), anchor(&cave, "mouth"));
    for column in GridBox::sized(IVec3::ZERO, IVec3::new(64, 1, 64)).iter() {
        let ground = column.as_vec3().with_y(slope(column.x as f32));
        if ground.distance(entrance.midpoint(mouth)) > entrance.distance(mouth) / 2.0 + 4.0 {
            let solid = [0.1, -0.1, -1.8].map(|up| cave.is_solid(ground + Vec3::Y * up));
            assert_eq!(solid, [false, true, true], "at {ground}");
        }
    }
    assert!((survey(&cave).sky_percent - 100.0 * 8.78 / 32.0).abs() < 0.2);
}

#[test]
fn heights_that_miss_the_band_are_an_unmet_check() {
    let text = "(attempts: 1, levels: [(terrain: (entrance_height: (-6, -5)))])";
    let cave = piped(text, Pipeline::default().with_heights(|_| f32::NAN));
    assert!(survey(&cave).unmet.contains(&Unmet::NoRoute { from: "entrance".into(), to: "mouth".into() }));
}

#[test]
fn a_stage_can_add_and_link_anchors_until_the_tunnels_are_bored() {
    let early = |draft: &mut Draft| {
        assert!(draft.place_anchor(Anchor::new("lost", Vec3::NAN, 1.0)).is_err());
        assert!(draft.link("entrance", "vault").is_err());
        draft.place_anchor(Anchor::new("vault", Vec3::new(10.0, -25.0, 50.0), 3.0)).unwrap();
        draft.place_anchor(Anchor::new("exit", Vec3::new(50.0, -6.0, 50.0), 2.0)).unwrap();
        draft.link("entrance", "vault").unwrap();
    };
    let late = |draft: &mut Draft| assert!(draft.link("vault", "exit").is_err());
    let cave = piped(
        "()",
        Pipeline::default().with_before("anchors", ("early", early)).unwrap().with(("late", late)),
    );
    assert_eq!(survey(&cave).unmet, []);
    assert_eq!(anchor(&cave, "exit"), Vec3::new(50.0, -6.0, 50.0));
    let routes = &survey(&cave).routes;
    assert_eq!(BTreeSet::from_iter(routes.iter().map(|route| &*route.to)), ["exit", "hall", "vault"].into());
    assert!(routes.iter().all(|route| route.points.last().unwrap().distance(anchor(&cave, &route.to)) < 3.0));
}

#[test]
fn bad_settings_are_refused_by_name() {
    for (level, expected) in [
        ("flat_floors: (strength: NaN)", "flat_floors.strength"),
        ("dripstone: (length: (3, 1))", "dripstone.length"),
        ("side_tunnels: (blind_percent: 90)", "side_tunnels.blind_percent"),
        ("automaton: (cell_voxels: 3)", "automaton.cell_voxels"),
        ("terrain: (height: (-10, 0))", "terrain.height"),
        ("terrain: (cover: 30)", "terrain.height"),
        ("terrain: (entrance_height: (-30, -20))", "terrain.entrance_height"),
        ("terrain: (), anchors: [(name: \"camp\", position: (9, -8, 9))]", "anchors[0].position"),
        ("), (terrain: ()", "levels[1].terrain"),
        ("floor_plan: (cell_size: 1)", "floor_plan.cell_size"),
        ("floor_plan: (cell_size: 4, layout: (size: (30, 30), steps: [Walk()]))", "floor_plan.layout.size"),
        ("floor_plan: (floor: -2)", "floor_plan.floor"),
        ("floor_plan: (layout: (steps: [Walk(floor_percent: 100)]))", "layout.steps[0].Walk.floor_percent"),
    ] {
        let error = Recipe::from_ron(format!("(levels: [({level})])")).unwrap_err();
        assert!(matches!(&error, RecipeError::Invalid { field, .. } if field.ends_with(expected)), "{error}");
    }
}

#[test]
fn any_mix_of_extreme_settings_that_validates_generates() {
    let choices: [&[&str]; 8] = [
        &[
            "caverns: (enabled: false),",
            "caverns: (entrance_hall: 1000),",
            "caverns: (threshold: Fixed(-3)),",
        ],
        &["flat_floors: (spacing: 2, strength: 1),", "flat_floors: (spacing: 1000),"],
        &["automaton: (cell_voxels: 16, rounds: 16),", "automaton: (cell_voxels: 2, fill: 0, rounds: 0),"],
        &[
            "floor_plan: (layout: (size: (7, 7), border: 0, steps: [Walk()]), height: 3),",
            "floor_plan: (layout: (size: (1, 1), border: 0, steps: [Cellular(fill: 0, rounds: 0)])),",
        ],
        &[
            "terrain: (height: (-3, -3), cover: 1),",
            "terrain: (height: (-9, -3), wavelength: 2, octaves: 8, cover: 1),",
        ],
        &[
            "side_tunnels: (join_percent: 100, blind_percent: 30, length: (1, 1000)),",
            "side_tunnels: (join_percent: 0),",
        ],
        &[
            "dripstone: (density: 1, length: (100, 100), girth: 0.5, columns: 1),",
            "dripstone: (density: 0, length: (0.1, 0.1)),",
        ],
        &["anchors: [],", "protected: [],", "walkable: true,", "worms: (radius: (0, 3), wander: 64),"],
    ];
    let (mut rng, mut made) = (Seed(4).rng(), 0);
    for seed in 0..200 {
        let level: String =
            choices.iter().filter_map(|list| list.get(rng.below(list.len() + 1)).copied()).collect();
        let (extent, voxel) = (["Bounded", "Endless"][rng.below(2)], [0.1, 0.5, 0.5, 0.5, 4.0][rng.below(5)]);
        let Ok(mut recipe) = Recipe::from_ron(format!(
            "(extent: {extent}, voxel_size: {voxel}, attempts: 1, levels: [({level})])"
        )) else {
            continue;
        };
        recipe.sector_chunks = UVec3::new(1 + rng.below(2) as u32, 1 + rng.below(2) as u32, 1);
        if let Ok(cave) = CaveWorld::generate(&recipe, seed) {
            assert!(survey(&cave).volume_percent.is_finite(), "{level}");
            made += 1;
        }
    }
    assert!(made > 50, "{made}");
}
