//! Passages along a designer's own centreline, written in a recipe or read from an OBJ file.

use std::fmt::Write;

use caves_core::{
    Brush, CaveWorld, Generator, PassageForm, Passages, Pipeline, Recipe, SectorCoord, Unmet,
    glam::{Vec3, vec3},
    navigate::{Agent, Budget},
    save::Form,
};

const ORIGIN: SectorCoord = SectorCoord::new(0, 0, 0);

/// A gentle way from point 0 to point 3, with a blind shaft under point 1 and a steep short cut.
const FORK: &str = "
    points: [(8, -6, 8), (30, -9, 10), (50, -14, 30), (24, -20, 50), (30, -26, 10), (22, -6, 46)],
    edges: [(0, 1), (1, 2), (2, 3), (1, 4), (0, 5), (5, 3)],";
const ENDS: &str = r#"anchors: [
    (name: "entrance", position: (8, -6, 8), open: true), (name: "exit", position: (24, -20, 50))],"#;

/// As Blender exports a curve with two splines that share a point.
const CURVE: &str = "# Blender 4.2\nmtllib curve.mtl\no BézierCurve\nv -5.0 2.0 0.0\nv 5.0 1.0 3.0\nv 15.0 -4.5 1.0\n\
                     v 5.0 1.0 3.0\nv 7.0 0.0 15.5\nl 1 2\nl 2 3\nl 4 5\n";

fn written(passages: &str, level: &str) -> Result<Recipe, String> {
    let text = format!("(levels: [(caverns: (enabled: false), passages: ({passages}), {level})])");
    Recipe::from_ron(text).map_err(|error| error.to_string())
}

fn generate(passages: &str, level: &str) -> CaveWorld {
    let cave = CaveWorld::generate(&written(passages, level).unwrap(), 1).unwrap();
    assert_eq!(cave.sector(ORIGIN).unwrap().survey().unmet, [], "{passages} {level}");
    cave
}

fn passages(recipe: &Recipe) -> &Passages {
    recipe.levels[0].passages.as_ref().unwrap()
}

fn main_route(cave: &CaveWorld) -> Vec<Vec3> {
    let routes = &cave.sector(ORIGIN).unwrap().survey().routes;
    routes.iter().find(|route| route.from == "entrance").unwrap().points.clone()
}

/// From wall to wall through a point of air, in metres.
fn span(cave: &CaveWorld, point: Vec3, axis: Vec3) -> f32 {
    let [a, b] = [axis, -axis].map(|way| cave.raycast(point, way, 20.0).unwrap());
    a.position.distance(b.position)
}

/// The text of an OBJ file with one line through `points`.
fn polyline(points: impl Iterator<Item = Vec3>) -> String {
    let (mut vertices, mut line) = (String::new(), String::from("l"));
    for (number, Vec3 { x, y, z }) in (1..).zip(points) {
        writeln!(vertices, "v {x} {y} {z}").unwrap();
        write!(line, " {number}").unwrap();
    }
    vertices + &line
}

#[test]
fn the_player_fits_along_every_edge_whatever_its_form_and_size() {
    for form in ["Tube", "Canyon", "Keyhole", "Shaft"] {
        for size in ["(0, 0)", "(5, 7)"] {
            let cave = generate(&format!("{FORK} form: {form}, size: {size}"), "dripstone: (density: 1)");
            let (network, entrance) = (cave.generator().network(ORIGIN).unwrap(), cave.entrance().unwrap());
            assert_eq!(network.forms[3], PassageForm::Shaft);
            for point in network.points {
                let path = cave.find_path(entrance, point, &Agent::Flyer { radius: 0.4 }, Budget(u32::MAX));
                assert!(path.is_ok() && cave.region_at(point).unwrap().open, "{form} {size} at {point}");
            }
        }
    }
}

#[test]
fn each_form_has_its_own_section() {
    let straight = "points: [(10, -20, 32), (54, -20, 32)], edges: [(0, 1)], size: (8, 10), roughness: 0";
    // Widths at a quarter, a half and three quarters of the height.
    for (form, widths) in
        [("Tube", [7.6, 7.9, 6.6]), ("Canyon", [8.0, 8.0, 7.4]), ("Keyhole", [2.7, 2.7, 8.0])]
    {
        let cave = generate(&format!("{straight}, form: {form}"), "");
        for (height, width) in [2.5, 4.8, 7.5].into_iter().zip(widths) {
            let found = span(&cave, vec3(32.0, height - 21.05, 32.0), Vec3::Z);
            assert!((found - width).abs() < 0.5, "{form} is {found} m wide, {height} m up");
        }
    }
}

#[test]
fn sizes_run_from_one_point_to_the_next() {
    let cone =
        "points: [(10, -16, 32), (54, -16, 32)], edges: [(0, 1)], sizes: [(3, 3), (11, 9)], roughness: 0";
    let cave = generate(&format!("{cone}, form: Canyon"), "");
    for (x, width, height) in [(21.0, 5.0, 4.5), (43.0, 9.0, 7.5)] {
        let span = |axis| span(&cave, vec3(x, -16.0, 32.0), axis);
        assert!((span(Vec3::Z) - width).abs() < 0.5 && (span(Vec3::Y) - height).abs() < 0.5, "at {x}");
    }
}

#[test]
fn a_link_takes_the_shortest_edges_or_on_a_walkable_level_the_gentle_ones() {
    let points = passages(&written(FORK, "").unwrap()).points.clone();
    assert_eq!(main_route(&generate(FORK, ENDS)), [0, 5, 3].map(|n| points[n]));
    let cave = generate(FORK, &format!("{ENDS} walkable: true"));
    assert_eq!(main_route(&cave), points[..4]);
    assert!(cave.find_path(points[0], points[3], &Agent::default(), Budget(u32::MAX)).is_ok());
}

#[test]
fn anchors_that_are_left_out_stand_at_the_highest_and_lowest_ends() {
    let recipe = written(
        "points: [(9, -20, 9), (20, -5, 20), (30, -8, 9), (9, -12, 30)], edges: [(0, 1), (1, 2), (1, 3)]",
        "",
    );
    let level = recipe.unwrap().resolved().levels.remove(0);
    let anchors: Vec<_> = level.anchors().iter().map(|it| (&*it.name, it.position.y, it.open)).collect();
    assert_eq!(anchors, [("entrance", -8.0, true), ("exit", -20.0, false)]);
}

#[test]
fn an_edge_through_protected_rock_is_reported() {
    let recipe = written(FORK, "protected: [Sphere(center: (30, -18, 10), radius: 4)]").unwrap();
    let unmet = CaveWorld::generate(&recipe, 1).unwrap().sector(ORIGIN).unwrap().survey().unmet.clone();
    let is_shaft =
        |it: &Unmet| matches!(it, Unmet::TooTight { from, to, .. } if from == "point 1" && to == "point 4");
    assert!(unmet.iter().any(is_shaft), "{unmet:?}");
}

#[test]
fn an_endless_cave_has_them_in_its_middle_column() {
    let mut recipe = written(FORK, "").unwrap();
    recipe.extent = caves_core::Extent::Endless;
    let generator = Generator::new(&recipe, 1).unwrap();
    assert_eq!(generator.sector(ORIGIN).unwrap().survey().unmet, []);
    assert!(generator.network(ORIGIN).is_some() && generator.network(SectorCoord::new(1, 0, 0)).is_none());
}

#[test]
fn saves_keep_the_digs_and_the_centreline() {
    let mut cave = generate(FORK, "");
    assert!(cave.dig(Brush::sphere(vec3(30.0, -9.0, 10.0), 5.0)).unwrap().removed_m3 > 100.0);
    for form in [Form::Compact, Form::Durable] {
        let loaded = CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap();
        assert_eq!((loaded.sample_hash(), loaded.state_hash()), (cave.sample_hash(), cave.state_hash()));
        assert_eq!(loaded.generator().network(ORIGIN), cave.generator().network(ORIGIN));
    }
}

#[test]
fn bad_recipes_are_refused_by_name() {
    let two = "points: [(8, -6, 8), (30, -9, 10)]";
    let long = format!("{two}, size: (30, 30), edges: [{}]", "(0, 1),".repeat(1000));
    for (text, message) in [
        (two, "levels[0].passages.edges is []: points carve nothing"),
        (&format!("{two}, edges: [(0, 2)]"), "edges[0] is (0, 2): there are 2 points"),
        (&format!("{two}, edges: [(1, 1)]"), "an edge must join two points"),
        (&format!("{two}, edges: [(0, 1)], sizes: [(1, 1)]"), "one for each of the 2 points"),
        (&format!("{two}, edges: [(0, 1)], size: (33, 1)"), "passages.size is [33.0, 1.0]"),
        ("points: [(8, -6, 8), (8, NaN, 8)], edges: [(0, 1)]", "passages.points[1] is [8.0, NaN, 8.0]"),
        (
            "points: [(8, -6, 8), (8, 6, 8)], edges: [(0, 1)]",
            "points[1] is [8.0, 6.0, 8.0]: it must lie in the level",
        ),
        (
            "points: [(8, -6, 8), (1, -6, 8)], edges: [(0, 1)]",
            "points[1] is [1.0, -6.0, 8.0]: the player does not fit",
        ),
        (&format!("points: [{}]", "(8,-6,8),".repeat(10_001)), "the limit is 10000"),
        (&long, "make them narrower"),
    ] {
        let error = written(text, "").unwrap_err();
        assert!(error.contains(message), "{text:.60}: {error}");
    }
}

#[test]
fn a_curve_becomes_a_resolved_recipe_whose_splines_are_joined() {
    let (recipe, shift) = Recipe::from_obj_lines(CURVE).unwrap();
    assert_eq!(shift, vec3(13.0, -10.0, 8.0));
    let expected = [vec3(-5.0, 2.0, 0.0), vec3(5.0, 1.0, 3.0), vec3(15.0, -4.5, 1.0), vec3(7.0, 0.0, 15.5)];
    assert_eq!(passages(&recipe).points, expected.map(|point| point + shift));
    assert_eq!(passages(&recipe).edges, [(0, 1), (1, 2), (1, 3)]);
    assert_eq!(Recipe::from_ron(recipe.to_ron()).unwrap().resolved(), recipe);
    let cave = CaveWorld::generate(&recipe, 0).unwrap();
    assert_eq!(cave.sector(ORIGIN).unwrap().survey().unmet, []);
    assert_eq!(cave.entrance(), Some(expected[0] + shift));

    for same in [
        CURVE.replace('\n', "\r\n"),
        CURVE.replace('\n', "\r"),
        format!("\u{feff}{CURVE}l 2 1\nl 2 4\nv 99 99 99\nf 1 2 6"),
        CURVE.replace("l 1 2\nl 2 3\nl 4 5", "l 1/1 2/2 3/3 # a spline\nl\t-2 -1"),
    ] {
        assert_eq!(Recipe::from_obj_lines(&same), Ok((recipe.clone(), shift)), "{same}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_line() {
    let utf_16: Vec<u8> = CURVE.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let too_long = format!("v 0 0 0\nv 1 0 0\n{}", "l 1 2\n".repeat(200_001));
    for (text, message) in [
        (&b""[..], "line 1: the file ends with no line"),
        (b"v 0 0 0\nv 1 0 0\n", "line 2: the file ends with no line"),
        (b"v 0 0 0\nv 0 0 0\nl 1 2", "line 3: the file ends with no line"),
        (b"v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "line 4: this is a face"),
        (b"v 0 0 0\nv 1 0 0\nl 1 3", "line 3: 3 names none of the 2 vertices"),
        (b"v 0 0 0\nv 1 0 0\nl 0 1", "line 3: 0 names none"),
        (b"v 0 0 0\nl 1", "line 2: a line needs two vertices"),
        (b"v 0 0 0\nv 1 nan 0\nl 1 2", "line 2: nan is not a number"),
        (b"v 0 0 0\nv 1,5 0 0\nl 1 2", "line 2: 1,5 is not a number"),
        (b"v 0 0\n", "line 1: a vertex needs three numbers"),
        (b"v 0 0 0\nv 1 0 0\ncurv 0 1 1 2", "line 3: this is a NURBS curve"),
        (b"v 0 0 0\nv 9000 0 0\nl 1 2", "the lines span 9000 by 0 by 0 m"),
        (&utf_16, "line 1: this is not UTF-8"),
        (too_long.as_bytes(), "line 200003: the limit is 200000 edges"),
    ] {
        let error = Recipe::from_obj_lines(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{message}: {error}");
    }
}

#[test]
fn a_large_survey_gets_larger_voxels() {
    let voxel_size =
        |far| Recipe::from_obj_lines(polyline([Vec3::ZERO, far].into_iter())).unwrap().0.voxel_size;
    assert_eq!(
        [vec3(480.0, -50.0, 90.0), vec3(700.0, -50.0, 90.0), Vec3::splat(1900.0)].map(voxel_size),
        [0.5, 0.75, 4.0]
    );
}

#[test]
fn a_dense_curve_is_thinned_and_a_jagged_one_is_refused() {
    let on_ring = |n: u32| {
        let (sin, cos) = ((n % 30_000) as f32 / 30_000.0 * std::f32::consts::TAU).sin_cos();
        vec3(100.0 * sin, 0.0, 100.0 * cos)
    };
    let (recipe, shift) = Recipe::from_obj_lines(polyline((0..=30_000).map(on_ring))).unwrap();
    let Passages { points, edges, .. } = passages(&recipe);
    assert!(points.len() < 1000 && points.len() == edges.len());
    for &(from, to) in edges {
        assert!((points[from as usize].midpoint(points[to as usize]).distance(shift) - 100.0).abs() < 0.07);
    }

    let zigzag = |n: u32| vec3((n % 120 * 4) as f32, (n % 2 * 9) as f32, (n / 120 * 4) as f32);
    let error = Recipe::from_obj_lines(polyline((0..12_000).map(zigzag))).unwrap_err();
    assert!(error.reason.contains("need 12000 points"), "{error}");
    // The most that a level holds still fits a file.
    let full = Recipe::from_obj_lines(polyline((0..10_000).map(|n| zigzag(n) + 0.37))).unwrap().0;
    assert_eq!(Recipe::from_ron(full.to_ron()).unwrap(), full);
}
