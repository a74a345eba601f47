//! Rooms made by hand, and shapes that stages keep.

use std::collections::BTreeSet;

use caves_core::{
    Anchor, Brush, CaveWorld, Draft, Extent, Generator, GridBox, Level, Pipeline, PlacedRoom, PropId, Recipe,
    Room, RoomPool, RoomShape, Sector, SectorCoord, Shape, Unmet,
    glam::{IVec3, Vec3, vec3},
    navigate::{Agent, Budget},
    save::Form,
};

/// Exported by Blender 5.0: an L-shaped nave whose floor is one face, a dome that overlaps it, and a pillar
/// with flipped normals.
const CHAPEL: &str = include_str!("../fixtures/chapel.obj");
const HOME: SectorCoord = SectorCoord::new(0, 0, 0);

/// The recipe that the manual opens with.
fn example() -> &'static str {
    include_str!("../../../../docs/rooms.md").split("```").nth(1).unwrap().trim_start_matches("ron")
}

/// The example's rooms, on a level that has every stage which might cut them.
fn showcase() -> Recipe {
    let mut recipe = Recipe::from_ron(example()).unwrap();
    recipe.levels[0] = Level { rooms: recipe.levels[0].rooms.clone(), ..Level::showcase() };
    recipe
}

fn rooms(cave: &CaveWorld) -> &[PlacedRoom] {
    &cave.sector(HOME).unwrap().survey().rooms
}

fn assert_met(cave: &CaveWorld) {
    for sector in cave.sectors() {
        assert_eq!(sector.survey().unmet, [], "seed {}, sector {}", cave.generator().seed(), sector.coord());
    }
}

/// Points all through a room's box and the rock next to it, in its own frame, bar those near a door.
fn points_in(cave: &CaveWorld, room: &PlacedRoom) -> impl Iterator<Item = Vec3> {
    let samples = cave.grid().samples_around(room.bounds.0 - 0.5, room.bounds.1 + 0.2);
    let points = samples.iter().map(|sample| cave.grid().position(sample));
    points.filter(|&point| room.doors.iter().all(|door| door.position.distance(room.pose.point(point)) > 3.2))
}

/// `distance` is to the room as it was drawn, and negative in air.
fn assert_carved_within(cave: &CaveWorld, room: &PlacedRoom, metres: f32, distance: impl Fn(Vec3) -> f32) {
    for point in points_in(cave, room).filter(|&point| distance(point).abs() > metres) {
        let (seed, is_rock) = (cave.generator().seed(), cave.is_solid(room.pose.point(point)));
        assert_eq!(is_rock, distance(point) > 0.0, "seed {seed}: {point} of {}", room.name);
    }
}

fn shapes_distance(room: &Room, point: Vec3) -> f32 {
    room.shapes.iter().fold(f32::MAX, |distance, step| match step {
        RoomShape::Air(shape) => distance.min(shape.distance(point)),
        RoomShape::Rock(shape) => distance.max(-shape.distance(point)),
        _ => unreachable!(),
    })
}

fn assert_walks(cave: &CaveWorld, from: Vec3, to: Vec3) {
    let path = cave.find_path(from, to, &Agent::default(), Budget(u32::MAX));
    assert!(path.is_ok(), "seed {}: {from} to {to}: {path:?}", cave.generator().seed());
}

fn prop_called(cave: &CaveWorld, name: &str) -> PropId {
    let mut ids =
        (0..cave.sector(HOME).unwrap().props().len() as u32).map(|index| PropId { sector: HOME, index });
    ids.find(|&id| cave.prop_name(id) == Some(name)).unwrap()
}

#[test]
fn rooms_are_picked_turned_and_placed_by_the_seed_and_can_be_walked_to() {
    let (mut counts, mut turns, mut crypts, mut total) = (BTreeSet::new(), BTreeSet::new(), 0, 0);
    for (recipe, seed) in [Recipe::from_ron(example()).unwrap(), showcase()].iter().cycle().zip(0..16) {
        let cave = CaveWorld::generate(recipe, seed).unwrap();
        assert_met(&cave);
        counts.insert(rooms(&cave).len());
        for room in rooms(&cave) {
            turns.insert(room.pose.turn as i32);
            (crypts, total) = (crypts + usize::from(room.room == "crypt"), total + 1);
            assert_carved_within(&cave, room, 0.3, |point| {
                shapes_distance(recipe.room(&room.room).unwrap(), point)
            });
            for door in &room.doors {
                let inside = door.position - door.facing + Vec3::Y;
                assert!(room.contains(inside) && !room.contains(inside + 2.0 * door.facing));
                assert_walks(&cave, cave.entrance().unwrap(), inside);
            }
        }
    }
    assert!(counts.into_iter().eq(2..=4) && turns.len() > 20, "{turns:?}");
    assert!((0.55..0.9).contains(&(crypts as f32 / total as f32)), "{crypts} of {total}");
}

#[test]
fn no_later_stage_changes_a_sample_of_a_room() {
    let mut recipe = showcase();
    (recipe.levels[0].automaton, recipe.levels[0].volume_percent) = (Some(Default::default()), (0.0, 80.0));
    for (seed, walkable) in [(0, true), (1, false), (2, true)] {
        (recipe.levels[0].walkable, recipe.levels[0].no_traps) = (walkable, walkable);
        let generator = Generator::new(&recipe, seed).unwrap();
        let steps = generator.steps(HOME).unwrap();
        let carved = steps.iter().find(|step| !step.survey().rooms.is_empty()).unwrap();
        let [carved, finished] = [carved, steps.last().unwrap()].map(|sector: &Sector| {
            let mut cave = CaveWorld::new(generator.clone());
            cave.insert(sector.clone());
            cave
        });
        assert_met(&finished);
        let grid = finished.grid();
        for sample in grid.samples_of(HOME).iter() {
            let is_inside = rooms(&finished).iter().any(|room| room.contains(grid.position(sample)));
            assert!(!is_inside || carved.sample(sample) == finished.sample(sample), "seed {seed}: {sample}");
        }
    }
}

#[test]
fn a_room_from_blender_is_carved_within_a_voxel_of_its_mesh() {
    let chapel = Room::from_obj("chapel", CHAPEL).unwrap();
    let doors: Vec<_> = chapel.doors.iter().map(|door| (&*door.name, door.position, door.facing)).collect();
    assert_eq!(doors, [("east", vec3(6.0, 0.0, 3.0), Vec3::X), ("door", vec3(-3.0, 0.0, -6.0), Vec3::NEG_Z)]);
    let markers: Vec<_> = chapel.markers.iter().map(|marker| (&*marker.name, marker.facing)).collect();
    assert_eq!(markers, [("statue", Vec3::X), ("chest", Vec3::NEG_Z), ("chest", Vec3::NEG_Z)]);
    assert_eq!(chapel.markers[1].position, vec3(-1.0, 0.0, 5.0));

    let mut recipe = Recipe { rooms: vec![chapel], ..Recipe::default() };
    recipe.levels[0].rooms.push(RoomPool::of("chapel"));
    assert_eq!(Recipe::from_ron(recipe.to_ron()).as_ref(), Ok(&recipe));
    let wing = |center, half_size| Shape::Box { center, half_size, rotation: Vec3::ZERO };
    let drawn = Room {
        shapes: vec![
            RoomShape::Air(wing(vec3(0.0, 2.0, 3.0), vec3(6.0, 2.0, 3.0))),
            RoomShape::Air(wing(vec3(-3.0, 2.0, 0.0), vec3(3.0, 2.0, 6.0))),
            RoomShape::Air(Shape::Sphere { center: vec3(-3.0, 4.0, 3.0), radius: 2.45 }),
            RoomShape::Rock(Shape::Capsule {
                start: vec3(2.0, 0.0, 3.0),
                end: vec3(2.0, 4.0, 3.0),
                radius: 0.78,
            }),
        ],
        ..Room::default()
    };
    for seed in 0..6 {
        // Walls that lie exactly on samples are the hardest to tell inside from outside.
        recipe.levels[0].rooms[0].turn = (seed < 2).then_some(90.0 * seed as f32);
        let cave = CaveWorld::generate(&recipe, seed).unwrap();
        assert_met(&cave);
        assert_carved_within(&cave, &rooms(&cave)[0], 0.35, |point| shapes_distance(&drawn, point));
        assert_walks(&cave, cave.entrance().unwrap(), rooms(&cave)[0].markers[0].position + Vec3::Y);
    }
}

#[test]
fn a_bad_obj_is_refused_with_its_line() {
    let refusal = |text: &str| Room::from_obj("room", text).unwrap_err().to_string();
    let wall = "f 3//3 4//3 10//3 9//3";
    let many = format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}", "f 1 2 3\n".repeat(9000));
    let cases = [
        (CHAPEL.replace(wall, ""), ["line ", "hole: the edge from [-6, 0, -6] to [0, 0, -6]"]),
        (CHAPEL.replace(wall, "f 9 10 4 3"), ["line ", "recalculate the normals"]),
        ("v 0 0 0\nv 1 nan 0".into(), ["line 2", "nan"]),
        ("v 0 0".into(), ["line 1", "three numbers"]),
        ("v 0 0 0\n\nf 1 0 -2".into(), ["line 3", "none of the 1 vertices"]),
        (format!("{CHAPEL}o door_empty"), ["line 557", "\"empty\" has no faces"]),
        (many, ["line 8196", "8192 triangles"]),
        ("glTF\u{2}\0\0".into(), ["no faces", ""]),
    ];
    for (text, wanted) in cases {
        assert!(wanted.iter().all(|part| refusal(&text).contains(part)), "{}", refusal(&text));
    }
    let windows = format!("\u{feff}{}", CHAPEL.replace('\n', "\r\n"));
    assert_eq!(Room::from_obj("room", windows), Room::from_obj("room", CHAPEL));
}

#[test]
fn a_room_that_cannot_work_is_refused_with_the_cause() {
    let pool = "count: (2, 4)";
    let holed =
        r#"name: "shrine", mesh: (vertices: [(0, 0, 0), (1, 0, 0), (0, 1, 0)], triangles: [(0, 1, 2)]),"#;
    let cases: [(&str, &str, &[&str]); 13] = [
        (pool, "count: (200, 200)", &["levels[0].rooms", "200 rooms", "fewer"]),
        (pool, "depth: (0, 0.05)", &["depth", "only from 0.12 to 0.88"]),
        (pool, "count: (0, 300)", &["count", "256"]),
        (pool, "position: (32, -16, 32)", &["position", "\"crypt\" meets protected rock"]),
        (pool, "position: (15, -10, 19), turn: 0", &["position", "too near an anchor"]),
        (pool, "position: (10, -20, 50), turn: 0", &["position", "door \"west\""]),
        (pool, "count: (1, 2), position: (20, -20, 45)", &["count", "one room"]),
        ("(\"crypt\", 3)", "(\"cript\", 3)", &["pool[0]", "cript"]),
        ("half_size: (6, 2, 4)", "half_size: (6, 20, 4)", &["\"crypt\" needs", "the level has"]),
        ("facing: (-1, 0, 0)", "facing: (1, 0, 0)", &["rooms[0].doors[0]", "facing out"]),
        ("position: (0, 3, 0)", "position: (2, 3, 0)", &["markers[1]", "\"lamp\" is buried"]),
        ("name: \"shrine\",", holed, &["rooms[1].mesh", "hole"]),
        ("name: \"shrine\",", &holed.replace("1, 2)", "1, 3)"), &["triangles[0]", "3 vertices"]),
    ];
    for (old, new, wanted) in cases {
        let message = Recipe::from_ron(example().replace(old, new)).expect_err(new).to_string();
        assert!(wanted.iter().all(|part| message.contains(part)), "{message}");
    }
    let crowded = Recipe::from_ron(example().replace(pool, "count: (30, 30)")).unwrap();
    let sector = Generator::new(&Recipe { attempts: 1, ..crowded }, 0).unwrap().sector(HOME).unwrap();
    assert!(matches!(sector.survey().unmet[0], Unmet::NoRoom { pool: 0, wanted: 30, .. }));
}

#[test]
fn a_way_through_a_room_that_cannot_be_walked_is_reported() {
    let pit = "Air(Box(center: (0, 0, 0), half_size: (1, 3, 4))), Rock(Capsule(start: (2";
    let text = example().replace("Rock(Capsule(start: (2", pit).replace("(\"shrine\", 1)", "");
    let mut recipe = Recipe { attempts: 1, ..Recipe::from_ron(text).unwrap() };
    let unmet =
        |recipe: &Recipe| Generator::new(recipe, 0).unwrap().sector(HOME).unwrap().survey().unmet.clone();
    assert!(
        unmet(&recipe).contains(&Unmet::NoRoute { from: "crypt 1/west".into(), to: "crypt 1/east".into() })
    );
    recipe.levels[0].walkable = false;
    assert_eq!(unmet(&recipe), []);
}

#[test]
fn a_pinned_room_stays_put_and_one_with_no_doors_is_sealed() {
    let (mut recipe, position) = (showcase(), vec3(20.0, -22.0, 46.0));
    recipe.rooms[1].doors.clear();
    let pinned = RoomPool { position: Some(position), turn: Some(30.0), ..RoomPool::of("crypt") };
    recipe.levels[0].rooms = vec![RoomPool::of("shrine"), pinned];
    recipe.levels.push(Level::showcase());
    for seed in 0..4 {
        let cave = CaveWorld::generate(&recipe, seed).unwrap();
        assert_met(&cave);
        let [crypt, shrine] = rooms(&cave) else { panic!("{:?}", rooms(&cave)) };
        assert_eq!((crypt.pose.position, crypt.pose.turn, crypt.pool), (position, 30.0, Some(1)));
        let region = |room: &PlacedRoom| cave.region_at(room.pose.point(Vec3::Y)).unwrap();
        assert!(region(crypt).open && !region(shrine).open, "seed {seed}");
    }
}

#[test]
fn every_sector_of_an_endless_cave_has_rooms_that_join_the_rest() {
    let recipe = Recipe { extent: Extent::Endless, ..Recipe::from_ron(example()).unwrap() };
    let mut cave = CaveWorld::new(Generator::new(&recipe, 5).unwrap());
    cave.load(GridBox { min: IVec3::new(-1, -1, 0), max: IVec3::ZERO }).unwrap();
    assert_met(&cave);
    for sector in cave.sectors() {
        assert!(sector.survey().rooms.len() >= 2);
        for room in &sector.survey().rooms {
            assert_carved_within(&cave, room, 0.3, |point| {
                shapes_distance(recipe.room(&room.room).unwrap(), point)
            });
            assert_walks(&cave, cave.entrance().unwrap(), room.pose.point(Vec3::Y));
        }
    }
}

#[test]
fn markers_are_props_that_outlast_saves() {
    let mut recipe = showcase();
    recipe.levels[0].rooms = vec![RoomPool::of("crypt")];
    recipe.levels[0].props.push(Default::default());
    let mut cave = CaveWorld::generate(&recipe, 1).unwrap();
    let [chest, lamp] = ["chest", "lamp"].map(|name| prop_called(&cave, name));
    let markers = rooms(&cave)[0].markers.clone();
    for (id, marker) in [chest, lamp].into_iter().zip(&markers) {
        let prop = *cave.prop(id).unwrap();
        assert_eq!((prop.position, prop.facing), (marker.position, Some(marker.facing)));
        assert!((prop.rotation() * Vec3::NEG_Z).abs_diff_eq(marker.facing, 1e-5));
        assert!((prop.rotation() * Vec3::Y).abs_diff_eq(Vec3::Y, 1e-5));
        let loosened = cave.dig(Brush::sphere(prop.position, 1.5)).unwrap().unsupported;
        assert_eq!(loosened.contains(&id), id == chest);
    }
    for form in [Form::Durable, Form::Compact] {
        let loaded = CaveWorld::from_bytes(&cave.to_bytes(form), Pipeline::default()).unwrap();
        assert_eq!((rooms(&loaded), loaded.state_hash()), (rooms(&cave), cave.state_hash()));
        assert_eq!(loaded.sector(HOME).unwrap().props(), cave.sector(HOME).unwrap().props());
        assert_eq!(loaded.prop_name(lamp), Some("lamp"));
    }
}

#[test]
fn a_stage_can_keep_a_pillar_that_stands_in_the_way() {
    // It is on the line from the entrance to the exit.
    let (start, end) = (vec3(30.0, -28.0, 14.0), vec3(30.0, -4.0, 14.0));
    let pillar = Shape::Capsule { start, end, radius: 2.0 };
    let anchors = vec![
        Anchor { open: true, ..Anchor::new("entrance", vec3(12.0, -10.0, 14.0), 2.5) },
        Anchor::new("exit", vec3(50.0, -14.0, 14.0), 2.5),
    ];
    let is_whole = |seed: u64, keeps: bool| {
        let stage = move |draft: &mut Draft| {
            draft.fill(&pillar);
            if keeps {
                draft.keep(&pillar);
                assert!(draft.is_kept(start) && draft.room(start + 3.0 * Vec3::X) <= 1.0);
                assert!(
                    draft.place_anchor(Anchor::new("in", end, 1.0)).unwrap_err().to_string().contains("kept")
                );
            }
        };
        let level =
            Level { anchors: Some(anchors.clone()), walkable: seed.is_multiple_of(2), ..Level::showcase() };
        let pipeline = Pipeline::default().with_before("caverns", ("pillar", stage)).unwrap();
        let generator = Generator::new(&Recipe { levels: vec![level], ..Recipe::default() }, seed).unwrap();
        let mut cave = CaveWorld::new(generator.with_pipeline(pipeline));
        cave.load(cave.generator().level_sectors()).unwrap();
        assert_met(&cave);
        let mut points =
            cave.grid().samples_around(start - 2.0, end + 2.0).iter().map(|at| cave.grid().position(at));
        points.all(|point| pillar.distance(point) > -0.05 || cave.is_solid(point))
    };
    assert!((0..12).all(|seed| is_whole(seed, true)));
    assert!(!(0..4).all(|seed| is_whole(seed, false)));
}
