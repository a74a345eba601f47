//! Paths for walkers and flyers, and rays.

use std::{cmp::Reverse, collections::BinaryHeap};

use caves_core::{
    CaveWorld, Extent, GridBox, Level, Mesh, Placement, Recipe, Seed, Shape, Surface, Threshold, View,
    glam::{IVec3, UVec3, Vec3, vec3},
    navigate::{Agent, Budget, NoPath, Path},
    tools::SOLID,
};

const BAT: Agent = Agent::Flyer { radius: 0.3 };

fn walker(max_slope: f32, max_step: f32) -> Agent {
    Agent::Walker { radius: 0.4, height: 1.8, max_slope, max_step }
}

fn path(cave: &CaveWorld, from: Vec3, to: Vec3, agent: Agent) -> Result<Path, NoPath> {
    cave.find_path(from, to, &agent, Budget::default())
}

fn block(min: Vec3, max: Vec3) -> Shape {
    Shape::Box { center: min.midpoint(max), half_size: (max - min) / 2.0, rotation: Vec3::ZERO }
}

/// A hall 26 m square and 8 m high in solid rock, with its floor at `FLOOR`.
fn hall() -> CaveWorld {
    let mut level = Level { anchors: Some(Vec::new()), protected: Some(Vec::new()), ..Level::default() };
    (level.caverns.threshold, level.volume_percent) = (Threshold::Fixed(3.0), (0.0, 100.0));
    let recipe = Recipe { sector_chunks: UVec3::new(2, 1, 2), levels: vec![level], ..Recipe::default() };
    let mut cave = CaveWorld::generate(&recipe, 0).unwrap();
    cave.dig(block(vec3(3.0, FLOOR, 3.0), vec3(29.0, FLOOR + 8.0, 29.0))).unwrap();
    cave
}

const FLOOR: f32 = -12.2;
const WEST: Vec3 = vec3(7.0, FLOOR + 3.0, 8.0);
const EAST: Vec3 = vec3(25.0, FLOOR + 3.0, 8.0);

/// A wall across the hall from its north side to `z`.
fn wall(z: f32) -> Shape {
    block(vec3(15.0, -15.0, 0.0), vec3(17.0, -1.0, z))
}

fn along(path: &Path) -> impl Iterator<Item = Vec3> {
    (0..=(path.length() * 10.0) as u32).map(|n| path.point_at(n as f32 / 10.0).unwrap())
}

#[test]
fn an_open_floor_is_crossed_in_one_leg() {
    let (cave, to) = (hall(), vec3(24.3, FLOOR, 21.7));
    let walked = path(&cave, WEST, to, Agent::default()).unwrap();
    assert_eq!(walked.points.len(), 2);
    assert!(walked.points[0].distance(WEST.with_y(FLOOR + 0.9)) < 0.02, "{walked:?}");
    assert!(walked.points[1].distance(to.with_y(FLOOR + 0.9)) < 0.02, "{walked:?}");
    assert_eq!(path(&cave, WEST, EAST, BAT).unwrap().points, [WEST, EAST]);
    assert_eq!(path(&cave, WEST, WEST, BAT).unwrap().length(), 0.0);
}

#[test]
fn digs_and_fills_count_at_once() {
    for agent in [Agent::default(), BAT] {
        let mut cave = hall();
        cave.fill(wall(25.0)).unwrap();
        let detour = path(&cave, WEST, EAST, agent).unwrap().length();
        assert!((40.0..42.5).contains(&detour), "{detour}");
        cave.dig(block(vec3(14.0, FLOOR, 7.0), vec3(18.0, FLOOR + 4.0, 9.0))).unwrap();
        assert!(path(&cave, WEST, EAST, agent).unwrap().length() < 18.1);
        cave.fill(wall(32.0)).unwrap();
        assert_eq!(path(&cave, WEST, EAST, agent), Err(NoPath::Separate));
    }
}

#[test]
fn a_gap_admits_only_those_who_fit() {
    let mut cave = hall();
    cave.fill(wall(32.0)).unwrap();
    cave.dig(block(vec3(14.0, FLOOR, 14.1), vec3(18.0, FLOOR + 3.0, 17.1))).unwrap();
    let sized = |radius, height| Agent::Walker { radius, height, max_slope: 45.0, max_step: 0.3 };
    for agent in [sized(0.4, 2.8), sized(1.1, 2.4), Agent::Flyer { radius: 1.1 }] {
        path(&cave, WEST, EAST, agent).unwrap();
    }
    for agent in [sized(0.4, 3.2), sized(1.6, 3.2), Agent::Flyer { radius: 1.6 }] {
        let Err(NoPath::Unreachable { nearest }) = path(&cave, WEST, EAST, agent) else {
            panic!("{agent:?}")
        };
        assert!(nearest.x > 11.0 && nearest.x < 16.0, "{nearest}");
        path(&cave, WEST, nearest, agent).unwrap();
    }
}

#[test]
fn a_dig_that_barely_breaks_through_is_a_way() {
    let mut cave = hall();
    cave.fill(wall(32.0)).unwrap();
    cave.dig(block(vec3(14.8, FLOOR, 6.0), vec3(17.2, FLOOR + 3.0, 10.0))).unwrap();
    for agent in [Agent::default(), BAT] {
        assert!(path(&cave, WEST, EAST, agent).unwrap().length() < 18.3);
    }
}

#[test]
fn a_walker_keeps_to_its_step_and_its_slope() {
    let mut cave = hall();
    cave.fill(block(vec3(16.2, -15.0, 0.0), vec3(32.0, FLOOR + 0.7, 32.0))).unwrap();
    for (from, to) in [(WEST, EAST), (EAST, WEST)] {
        assert!(matches!(path(&cave, from, to, walker(30.0, 0.4)), Err(NoPath::Unreachable { .. })));
        path(&cave, from, to, walker(30.0, 0.8)).unwrap();
    }

    let mut cave = hall();
    let (half_size, rotation) = (vec3(8.0, 8.0, 16.0), Vec3::Z * 35f32.to_radians());
    cave.fill(Shape::Box { center: vec3(16.0, FLOOR - 8.0, 16.0), half_size, rotation }).unwrap();
    let up = vec3(16.0, FLOOR + 4.0, 8.0);
    path(&cave, WEST, up, walker(38.0, 0.0)).unwrap();
    assert!(path(&cave, WEST, up, walker(32.0, 0.3)).is_err());
}

#[test]
fn a_walker_keeps_back_from_a_drop() {
    let mut cave = hall();
    cave.dig(block(vec3(12.0, -15.0, 2.0), vec3(20.1, FLOOR + 1.0, 14.3))).unwrap();
    let round_the_pit = path(&cave, WEST, EAST, Agent::default()).unwrap();
    for point in along(&round_the_pit) {
        let sole = point.with_y(FLOOR - 0.3);
        assert!(
            [Vec3::X, Vec3::NEG_X, Vec3::NEG_Z].iter().all(|side| cave.is_solid(sole + side * 0.1)),
            "{point}"
        );
    }
}

#[test]
fn bad_input_and_small_budgets_are_typed_errors() {
    let cave = hall();
    for agent in [Agent::default(), BAT] {
        assert!(matches!(path(&cave, Vec3::NAN, EAST, agent), Err(NoPath::NotFinite { name: "from", .. })));
        assert!(matches!(
            path(&cave, WEST, Vec3::INFINITY, agent),
            Err(NoPath::NotFinite { name: "to", .. })
        ));
        assert_eq!(path(&cave, Vec3::MAX, EAST, agent), Err(NoPath::NoStart));
        assert_eq!(path(&cave, WEST, vec3(1.0, -1.0, 1.0), agent), Err(NoPath::NoGoal));
        assert!(matches!(cave.find_path(WEST, EAST, &agent, Budget(3)), Err(NoPath::OverBudget { .. })));
    }
    let refusal = |agent| path(&cave, WEST, EAST, agent).unwrap_err().to_string();
    assert!(refusal(Agent::Flyer { radius: f32::NAN }).starts_with("agent.radius is NaN"));
    assert!(refusal(walker(90.0, 0.3)).starts_with("agent.max_slope is 90"));
    assert!(refusal(walker(45.0, -1.0)).starts_with("agent.max_step is -1"));
}

#[test]
fn a_path_crosses_sectors_far_from_the_origin() {
    let recipe = Recipe { extent: Extent::Endless, sector_chunks: UVec3::splat(2), ..Recipe::default() };
    let mut cave = CaveWorld::generate(&recipe, 5).unwrap();
    let area = GridBox::sized(IVec3::new(-1001, -3, 900), IVec3::splat(2));
    cave.load(area).unwrap();
    let start = |at| cave.sector(caves_core::SectorCoord(at)).unwrap().survey().start.unwrap();
    let flown = path(&cave, start(area.min), start(area.max), BAT).unwrap();
    assert!(along(&flown).all(|point| !cave.is_solid(point)));
    assert_eq!(path(&cave, start(area.min), start(IVec3::ZERO), BAT), Err(NoPath::Separate));
}

/// Dijkstra's search over every sample, with 26 moves from each. `place` says where a body in one is.
fn exhaustive(cave: &CaveWorld, ends: [Vec3; 2], place: impl Fn(IVec3) -> Option<Vec3>) -> Option<f32> {
    let all = cave.loaded_samples().unwrap();
    let places: Vec<Option<Vec3>> = all.iter().map(place).collect();
    let place = |at| all.index(at).and_then(|index| Some((index, places[index]?)));
    let [(start, first), (goal, last)] = ends.map(|end| {
        let around = GridBox::sized(cave.grid().cell(end), IVec3::ONE).grown(3).iter().filter_map(place);
        around.min_by(|a, b| a.1.distance(end).total_cmp(&b.1.distance(end))).unwrap()
    });
    let (mut done, mut open) = (vec![false; all.count()], BinaryHeap::from([Reverse((0u32, start))]));
    while let Some(Reverse((cost, index))) = open.pop() {
        if index == goal {
            return Some(f32::from_bits(cost) + first.distance(ends[0]) + last.distance(ends[1]));
        } else if !std::mem::replace(&mut done[index], true) {
            let around = GridBox::sized(all.at(index), IVec3::ONE).grown(1).iter().filter_map(place);
            for (next, at) in around.filter(|next| !done[next.0]) {
                let cost = f32::from_bits(cost) + at.distance(places[index].unwrap());
                open.push(Reverse((cost.to_bits(), next)));
            }
        }
    }
    None
}

fn across_the_default_cave(seed: u64, agent: Agent) -> (CaveWorld, Path) {
    let cave = CaveWorld::generate(&Recipe::default(), seed).unwrap();
    let stops: Vec<Vec3> = cave.anchors().map(|anchor| anchor.position).collect();
    let path = path(&cave, stops[0], stops[2], agent).unwrap();
    (cave, path)
}

fn has_room(cave: &CaveWorld, center: Vec3, radius: f32) -> bool {
    let mut around = GridBox::sized(IVec3::NEG_ONE, IVec3::splat(3)).iter();
    around.all(|at| !cave.is_solid(center + at.as_vec3().clamp_length_max(radius)))
}

fn ends(path: &Path) -> [Vec3; 2] {
    [path.points[0], path.points[path.points.len() - 1]]
}

#[test]
fn a_flight_is_clear_and_within_a_tenth_of_an_exhaustive_search() {
    for seed in 0..4 {
        let (cave, path) = across_the_default_cave(seed, BAT);
        let hit = along(&path).find(|&point| !has_room(&cave, point, 0.2));
        assert_eq!(hit, None, "seed {seed}");
        // 0.3 m is 38.4 steps of a sample.
        let best =
            exhaustive(&cave, ends(&path), |at| (cave.sample(at) <= 89).then(|| cave.grid().position(at)));
        assert!(path.length() <= 1.1 * best.unwrap(), "seed {seed}: {} against {best:?}", path.length());
    }
}

#[test]
fn a_walk_keeps_to_the_floor_and_is_within_a_tenth_of_an_exhaustive_search() {
    for seed in 0..4 {
        let (cave, path) = across_the_default_cave(seed, Agent::default());
        for point in along(&path) {
            let floor = cave.raycast(point, Vec3::NEG_Y, 2.0).unwrap();
            assert!((floor.distance - 0.9).abs() < 0.3, "seed {seed}: {floor:?}");
            assert!(!cave.is_solid(point + Vec3::Y * 0.8), "seed {seed}: {point}");
        }
        let best = exhaustive(&cave, ends(&path), |at| {
            (cave.sample(at) < SOLID && cave.sample(at - IVec3::Y) >= SOLID).then_some(())?;
            let floor = cave.raycast(cave.grid().position(at), Vec3::NEG_Y, 1.0)?;
            let has_room = |up: f32| has_room(&cave, floor.position + Vec3::Y * up, 0.4);
            let is_firm = floor.normal.y >= std::f32::consts::FRAC_1_SQRT_2;
            (is_firm && [0.75, 1.1, 1.45].into_iter().all(has_room)).then(|| floor.position + Vec3::Y * 0.9)
        });
        assert!(path.length() <= 1.1 * best.unwrap(), "seed {seed}: {} against {best:?}", path.length());
    }
}

#[test]
fn a_walker_neither_scrapes_a_roof_nor_turns_in_the_foot_of_a_wall() {
    // A roof that is lower than a controller needs, with a way round it.
    let mut cave = hall();
    cave.fill(block(vec3(12.0, FLOOR + 1.82, 0.0), vec3(20.0, -1.0, 14.0))).unwrap();
    let round_the_roof = path(&cave, WEST, EAST, Agent::default()).unwrap();
    assert!(along(&round_the_roof).all(|at| (at.x - 16.0).abs() > 3.5 || at.z > 13.8), "{round_the_roof:?}");

    // A boulder that is widest at the floor.
    let mut cave = hall();
    let (center, radius) = (vec3(16.0, FLOOR - 1.5, 8.0), 3.0);
    cave.fill(Shape::Sphere { center, radius }).unwrap();
    let round_the_boulder = path(&cave, WEST, EAST, Agent::default()).unwrap();
    for at in along(&round_the_boulder) {
        let gap = at.with_y(FLOOR + 0.4).distance(center) - radius;
        assert!(gap > 0.3, "the foot is {gap} m from it at {at}");
    }
}

#[test]
fn a_walker_finds_every_walkway() {
    for (voxel_size, seeds) in [(0.5, 0..12), (0.25, 12..14), (1.0, 14..20)] {
        let mut recipe = Recipe { voxel_size, ..Recipe::default() };
        recipe.levels[0].walkable = true;
        for seed in seeds {
            let cave = CaveWorld::generate(&recipe, seed).unwrap();
            for route in &cave.sector(Default::default()).unwrap().survey().routes {
                let (from, to) = (route.points[0], route.points[route.points.len() - 1]);
                let found = cave.find_path(from, to, &recipe.player.into(), Budget(u32::MAX));
                assert!(
                    found.is_ok(),
                    "{voxel_size} m, seed {seed}, {} to {}: {found:?}",
                    route.from,
                    route.to
                );
            }
        }
    }
}

/// Every triangle within `reach` metres of `center` along each axis, from the meshes that are drawn.
fn triangles_near(cave: &CaveWorld, center: Vec3, reach: f32) -> Vec<[Vec3; 3]> {
    let (cells, mut mesh) = (cave.grid().samples_around(center - reach, center + reach), Mesh::default());
    let mut triangles = Vec::new();
    for chunk in cells.chunks() {
        cave.mesh_into(chunk, cells, View::Everything, &mut mesh);
        let position = |index: u32| {
            cave.grid().position(chunk.samples().min) + Vec3::from(mesh.positions[index as usize])
        };
        triangles.extend(mesh.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(position)));
    }
    triangles
}

/// How far along a ray it first meets a triangle from either side, and whether that is from the air.
fn first_triangle(triangles: &[[Vec3; 3]], origin: Vec3, direction: Vec3) -> Option<(f32, bool)> {
    // A ray right through a vertex would meet all its triangles at once, and some of them from behind.
    let aside = vec3(1.0, 1.7, 2.3).as_dvec3() * 1e-6;
    let (origin, direction) = (origin.as_dvec3() + aside, direction.as_dvec3());
    let crossings = triangles.iter().filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner.as_dvec3() - origin);
        let (facing, sides) =
            ((b - a).cross(c - a), [(a, b), (b, c), (c, a)].map(|(p, q)| p.cross(q).dot(direction)));
        let distance = facing.dot(a) / facing.dot(direction);
        let is_inside = sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0);
        (is_inside && distance >= 0.0).then_some((distance as f32, facing.dot(direction) < 0.0))
    });
    crossings.min_by(|a, b| a.0.total_cmp(&b.0))
}

#[test]
fn rays_and_solid_points_agree_with_the_triangles() {
    let (mut cave, mut rng) = (CaveWorld::generate(&Recipe::default(), 1).unwrap(), Seed(1).rng());
    let mut offset = move || vec3(rng.unit(), rng.unit(), rng.unit()) * 2.0 - 1.0;
    let is_inland = |at: &Vec3| at.clamp(vec3(8.0, -24.0, 8.0), vec3(56.0, -8.0, 56.0)) == *at;
    let spots = cave
        .find_spots(&Placement { on: Surface::Any, spacing: 8.0, ..Placement::default() }, 40, 0)
        .unwrap();
    let (mut hits, mut buried) = (0, 0);
    for (n, site) in spots.iter().map(|spot| spot.position).filter(is_inland).take(12).enumerate() {
        // Sharp, thin and tiny rock, on which a blend of samples strays furthest from the triangles.
        for edit in 0..n % 3 * 6 {
            let shape = Shape::Box {
                center: site + offset() * 1.5,
                half_size: offset().abs() + 0.05,
                rotation: offset(),
            };
            if edit % 2 == 0 { cave.dig(shape) } else { cave.fill(shape) }.unwrap();
        }
        let triangles = triangles_near(&cave, site, 5.0);
        for ray in 0..150 {
            let (mut origin, mut direction) = (site + offset() * 2.0, offset().normalize());
            if ray % 5 == 0 {
                // Along the edges of cells, and so through vertices.
                (origin, direction) =
                    ((origin * 2.0).round() / 2.0, Vec3::AXES[ray % 3] * direction.x.signum());
            }
            let hit = cave.raycast(origin, direction, 3.0);
            let context = format!("from {origin} along {direction}: {hit:?}");
            match first_triangle(&triangles, origin, direction).filter(|met| met.0 < 3.0) {
                Some((distance, true)) => {
                    let hit = hit.expect(&context);
                    assert!(
                        (hit.distance - distance).abs() < 1e-3 && hit.normal.dot(direction) < 0.0,
                        "{context}"
                    );
                    assert!(!cave.is_solid(origin) && cave.region_at(origin).is_some(), "{context}");
                    // And back again, from short of the wall.
                    let back = cave.raycast(origin.lerp(hit.position, 0.9), -direction, 0.9 * distance);
                    assert_eq!(back, None, "{context}");
                    hits += 1;
                }
                Some((_, false)) => {
                    assert!(hit.is_some_and(|hit| hit.distance == 0.0), "{context}");
                    assert!(cave.is_solid(origin) && cave.region_at(origin).is_none(), "{context}");
                    buried += 1;
                }
                None => {
                    assert_eq!(hit.map(|hit| hit.distance), cave.is_solid(origin).then_some(0.0), "{context}")
                }
            }
        }
    }
    assert!(hits > 200 && buried > 200, "{hits} {buried}");
}
