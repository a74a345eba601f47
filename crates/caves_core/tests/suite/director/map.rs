//! The map of what has been seen.

use std::collections::{BTreeMap, BTreeSet};

use caves_core::{
    Author, ChunkCoord, Draft, Edit, MapDetail, Mesh, Pipeline, SectorCoord, Seed, Shape, Sweep, View,
    save::{Form, LoadError},
};
use twox_hash::XxHash3_64;

use super::*;

const DETAILS: [MapDetail; 2] = [MapDetail::Coarse, MapDetail::Fine];

/// In metres, which at the default voxel size are whole.
fn points(cave: &CaveWorld) -> BTreeSet<[i32; 3]> {
    let points = cave.map_chunks().into_iter().flat_map(|chunk| cave.seen_points(chunk));
    points.map(|point| point.as_ivec3().to_array()).collect()
}

fn meshes(cave: &CaveWorld, detail: MapDetail) -> BTreeMap<ChunkCoord, Mesh> {
    let meshes = cave.map_chunks().into_iter().map(|chunk| (chunk, cave.map_mesh(chunk, detail)));
    meshes.filter(|(_, mesh)| !mesh.is_empty()).collect()
}

fn is_open_air(cave: &CaveWorld, point: Vec3) -> bool {
    cave.region_at(point).is_some_and(|region| region.open)
}

fn load(bytes: &[u8]) -> Result<CaveWorld, LoadError> {
    CaveWorld::from_bytes(bytes, Pipeline::default())
}

/// An open room round [`WEST`] and a sealed one round [`EAST`], with little more than a voxel between them.
fn beside_a_sealed_cave() -> CaveWorld {
    let rooms = ("rooms", |draft: &mut Draft| {
        [WEST, EAST].into_iter().for_each(|center| draft.carve(&Shape::Sphere { center, radius: 4.65 }));
    });
    let mut cave = CaveWorld::new(solid_rock().with_pipeline(Pipeline::default().with(rooms)));
    cave.load_within(cave.generator().level_sectors());
    assert!(cave.region_at(EAST).is_some_and(|region| !region.open));
    cave
}

#[test]
fn an_eye_marks_exactly_the_points_that_a_ray_reaches() {
    let (mut seen, mut hidden) = (0, 0);
    for mut cave in [natural(1), endless(IVec3::ONE, GridBox::sized(IVec3::new(-1, -2, -1), IVec3::splat(3)))]
    {
        for eye in standing_places(&cave, 6) {
            let around = GridBox::sized(eye.as_ivec3(), IVec3::ONE).grown(17).iter().map(|at| at.as_vec3());
            let air = around.filter(|&point| point.distance(eye) <= 15.0 && is_open_air(&cave, point));
            let (wanted, rest): (Vec<_>, Vec<_>) = air.partition(|&point| sees(&cave, eye, point));
            let wanted: BTreeSet<_> = wanted.iter().map(|point| point.as_ivec3().to_array()).collect();
            cave.explore(eye, 15.0);
            assert_eq!(points(&cave), wanted);

            cave.forget_map();
            let mut sweep = Sweep::default();
            while !cave.explore_some(&mut sweep, eye, 15.0) {}
            assert_eq!(points(&cave), wanted);
            cave.forget_map();
            (seen, hidden) = (seen + wanted.len(), hidden + rest.len());
        }
    }
    assert!(seen > 3000 && hidden > 3000, "{seen} {hidden}");
}

#[test]
fn the_room_behind_a_wall_is_not_on_the_map_or_in_its_mesh() {
    let mut cave = hairpin();
    cave.explore(WEST, 100.0);
    let wall = |from, to: Vec3| cave.raycast(from, to - from, 20.0).unwrap().position;
    assert!(cave.has_seen(WEST + 1.3) && cave.has_seen(wall(WEST, EAST)));
    assert!(!cave.has_seen(EAST) && !cave.has_seen(wall(EAST, WEST)));
    for (chunk, mesh) in DETAILS.into_iter().flat_map(|detail| meshes(&cave, detail)) {
        for position in
            mesh.positions.iter().map(|&at| cave.grid().position(chunk.samples().min) + Vec3::from(at))
        {
            assert!(cave.distance_to_wall(position, 2.0) > -1.2, "{position}");
            assert!(position.x < 13.3 || position.z > 20.0, "{position}");
        }
    }
}

#[test]
fn a_sealed_cave_is_on_the_map_only_while_it_is_open() {
    let (mut cave, eye, sealed) = (beside_a_sealed_cave(), WEST, EAST);
    cave.explore(sealed, 30.0);
    assert_eq!(cave.map_chunks(), []);
    cave.explore(eye, 30.0);
    let (before, breach) = (points(&cave), Edit::Dig(Brush::capsule(eye, sealed, 1.0)));
    assert!(cave.has_seen(eye + Vec3::X * 4.4) && !cave.has_seen(sealed - Vec3::X * 4.6));
    for is_predicted in [true, false] {
        if is_predicted { cave.predict(Author(1), &breach) } else { cave.apply(&breach) }.unwrap();
        assert_eq!(points(&cave), before);
        cave.explore(eye, 30.0);
        cave.explore(sealed, 30.0);
        assert!(cave.has_seen(sealed));
        assert_eq!(load(&cave.to_bytes(Form::Durable)).unwrap().has_seen(sealed), !is_predicted);
        assert!(if is_predicted { cave.retract(&breach) } else { cave.undo().is_ok() });
        assert!(!cave.has_seen(sealed) && points(&cave).is_superset(&before));
        assert!(points(&cave).into_iter().all(|point| is_open_air(&cave, IVec3::from(point).as_vec3())));
        cave.forget_map();
        cave.explore(eye, 30.0);
    }
}

#[test]
fn what_is_seen_of_a_predicted_dig_outlasts_the_edits_replayed_beneath_it() {
    let mut server = hairpin();
    let (mut client, dig) = (server.clone(), Edit::Dig(Brush::capsule(WEST, EAST, 1.5)));
    client.predict(Author(1), &dig).unwrap();
    client.explore(WEST, 30.0);
    let seen = points(&client);
    for (author, edit) in [(Author(2), Edit::Dig(Brush::sphere(WEST.with_y(-25.0), 1.0))), (Author(1), dig)] {
        client.replay(&server.publish_as(author, &edit).unwrap().1).unwrap();
        assert!(client.has_seen(WEST.midpoint(EAST)) && points(&client) == seen);
    }
    assert_eq!(client.state_hash(), server.state_hash());
}

#[test]
fn through_random_play_it_loses_only_what_stops_being_air_and_reports_each_mesh_that_changes() {
    let area = GridBox::sized(IVec3::new(-1, -1, -1), IVec3::new(3, 2, 3));
    let (mut cave, mut rng, mut lost) = (endless(IVec3::ONE, area), Seed(4).rng(), 0);
    let (eyes, mut drawn) = (standing_places(&cave, 5), DETAILS.map(|_| BTreeMap::new()));
    for round in 0..150 {
        let (before, eye) = (points(&cave), eyes[rng.below(eyes.len())]);
        let brush = Brush::sphere(eye + offset(&mut rng, 5.0), rng.between(1.0, 3.0));
        match rng.below(9) {
            0 | 1 => drop(cave.dig(brush).unwrap()),
            2 | 3 => drop(cave.fill(brush).unwrap()),
            4 => drop(cave.undo()),
            5 => {
                area.iter().for_each(|coord| cave.unload(SectorCoord(coord)));
                assert_eq!(points(&cave), before);
                area.iter().for_each(|coord| cave.load_within(GridBox::sized(coord, IVec3::ONE)));
            }
            6 if round % 3 == 0 => {
                cave = load(&cave.to_bytes([Form::Durable, Form::Compact][rng.below(2)])).unwrap();
                cave.load_within(area);
            }
            _ => cave.explore(eye, 12.0),
        }
        let (after, is_air) =
            (points(&cave), |&point: &[i32; 3]| is_open_air(&cave, IVec3::from(point).as_vec3()));
        assert!(after.iter().all(is_air) && !before.difference(&after).any(is_air), "round {round}");
        lost += before.difference(&after).count();
        let changed = cave.take_changes().map;
        for (detail, drawn) in DETAILS.into_iter().zip(&mut drawn) {
            drawn.extend(changed.iter().map(|&chunk| (chunk, cave.map_mesh(chunk, detail))));
            drawn.retain(|_, mesh| !mesh.is_empty());
            assert!(*drawn == meshes(&cave, detail), "round {round}");
        }
    }
    assert!(lost > 200, "{lost}");
    cave.forget_map();
    assert!(cave.take_changes().map.is_superset(&drawn[1].keys().copied().collect()));
}

#[test]
fn its_mesh_is_closed_faces_inwards_and_is_far_lighter_than_the_walls() {
    let mut cave = natural(2);
    standing_places(&cave, 300).into_iter().for_each(|eye| cave.explore(eye, 30.0));
    let walls: usize = cave.meshes(View::Open).iter().map(|(_, mesh)| mesh.indices.len() / 3).sum();
    for (detail, saving) in DETAILS.into_iter().zip([10, 3]) {
        let (mut sides, mut volume) = (BTreeSet::new(), 0.0);
        for (chunk, mesh) in meshes(&cave, detail) {
            let place = |&index: &u32| {
                cave.grid().position(chunk.samples().min) + Vec3::from(mesh.positions[index as usize])
            };
            for [a, b, c] in
                mesh.indices.as_chunks().0.iter().map(|corners: &[u32; 3]| corners.each_ref().map(place))
            {
                volume -= f64::from(a.dot(b.cross(c))) / 6.0;
                let [a, b, c] = [a, b, c].map(|corner| (corner * 16.0 + 0.123).floor().as_ivec3().to_array());
                sides.extend([(a, b), (b, c), (c, a)]);
            }
        }
        let (triangles, share) = (sides.len() / 3, volume / points(&cave).len() as f64);
        println!("{detail:?}: {triangles} triangles for {walls}, round {share:.2} of the seen volume");
        assert!(sides.iter().all(|&(a, b)| sides.contains(&(b, a))), "{detail:?} has a hole");
        assert!(triangles * saving < walls && (0.85..1.4).contains(&share));
    }
}

#[test]
fn it_changes_no_hash_and_a_save_only_by_its_own_section() {
    let mut cave = hairpin();
    for form in [Form::Durable, Form::Compact] {
        let (plain, hashes) =
            (cave.to_bytes(form), (cave.state_hash(), cave.sample_hash(), cave.edit_count()));
        cave.explore(WEST, 30.0);
        assert_eq!((cave.state_hash(), cave.sample_hash(), cave.edit_count()), hashes);
        let mut loaded = load(&cave.to_bytes(form)).unwrap();
        assert!(loaded.has_seen(WEST) && meshes(&loaded, MapDetail::Fine) == meshes(&cave, MapDetail::Fine));
        let mut filled = loaded.clone();
        filled.fill(Brush::sphere(WEST, 2.5)).unwrap();
        assert!(points(&filled).len() < points(&loaded).len());
        loaded.forget_map();
        cave.forget_map();
        assert!(loaded.to_bytes(form) == plain && cave.to_bytes(form) == plain);
    }
}

#[test]
fn a_damaged_section_is_refused_or_safe_to_use() {
    let (mut cave, mut rng, mut refusals) = (hairpin(), Seed(5).rng(), BTreeSet::new());
    cave.explore(WEST, 30.0);
    let bytes = cave.to_bytes(Form::Durable);
    let start = bytes.windows(4).position(|tag| tag == b"SEEN").unwrap() + 8;
    let length = u32::from_le_bytes(*bytes[start - 4..].first_chunk().unwrap()) as usize;
    for round in 0..300 {
        let mut damaged = bytes[..bytes.len() - 8].to_vec();
        // Half are aimed at the list of chunks, which comes first.
        damaged[start + rng.below(if round % 2 == 0 { 14 } else { length })] = rng.bits() as u8;
        damaged.extend(XxHash3_64::oneshot(&damaged).to_le_bytes());
        match load(&damaged) {
            Ok(cave) => assert!(!meshes(&cave, MapDetail::Coarse).is_empty()),
            Err(LoadError::Invalid { field, .. }) => _ = refusals.insert(field),
            Err(other) => panic!("{other}"),
        }
    }
    let wanted = ["a chunk of the map", "section SEEN", "the length of the map", "the map"];
    assert_eq!(Vec::from_iter(refusals), wanted);
}

#[test]
fn bad_input_sees_nothing() {
    let (mut cave, mut sweep) = (hairpin(), Sweep::default());
    let plain = cave.to_bytes(Form::Durable);
    let eyes = NO_NUMBERS.into_iter().chain([1e30, 50.0, -25.0]).map(|y| (WEST.with_y(y), 20.0));
    for (eye, radius) in eyes.chain([f32::NAN, -1.0, f32::NEG_INFINITY].map(|radius| (WEST, radius))) {
        cave.explore(eye, radius);
        assert!(cave.explore_some(&mut sweep, eye, radius) && !cave.has_seen(eye));
    }
    assert!(cave.to_bytes(Form::Durable) == plain);
    cave.explore(WEST, f32::INFINITY);
    assert!(cave.has_seen(WEST + Vec3::Z * 15.0));
    for far in [IVec3::MIN, IVec3::MAX, IVec3::splat(1 << 28)].map(ChunkCoord) {
        assert!(cave.map_mesh(far, MapDetail::Coarse).is_empty() && cave.seen_points(far).count() == 0);
    }
}
