//! Placement queries, and the props of a recipe.

use caves_core::{
    Brush, CaveWorld, Placement, PropId, Recipe, SectorCoord, Surface,
    glam::Vec3,
    navigate::{Agent, Budget},
};

const RECIPE: &str = r#"(levels: [(walkable: true, props: [
    (name: "mushroom", density: 0.1, place: (spacing: 3.0)),
    (name: "roost", density: 0.1, place: (on: Ceiling, depth: (0.0, 0.5), reachable_from: "entrance")),
    (name: "chest", density: 0.1, place: (
        reachable_from: "entrance",
        reachable_by: Walker(radius: 0.4, height: 1.8, max_slope: 45.0, max_step: 0.3),
    )),
])])"#;

fn cave() -> CaveWorld {
    CaveWorld::generate(&Recipe::from_ron(RECIPE).unwrap(), 3).unwrap()
}

/// Checks every promise of `place` for some positions and their normals.
fn assert_placed(cave: &CaveWorld, place: &Placement, spots: &[(Vec3, Vec3)]) {
    assert!(spots.len() >= 5, "{place:?}");
    let entrance = cave.entrance().unwrap();
    for (n, &(at, normal)) in spots.iter().enumerate() {
        assert!(cave.is_solid(at - normal * 0.1) && !cave.is_solid(at + normal * 0.1), "{at}");
        let degrees = normal.angle_between(Vec3::Y).to_degrees();
        let wanted = [Surface::Floor, Surface::Wall, Surface::Ceiling].iter().position(|&on| on == place.on);
        assert!(wanted.is_none_or(|wanted| (degrees - 90.0 * wanted as f32).abs() < 35.1), "{at}");
        assert!((place.depth.0..=place.depth.1).contains(&(at.y / -32.0)), "{at}");
        let center = at + normal * (place.clearance + 0.2);
        let mut ball = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        assert!(ball.all(|axis| !cave.is_solid(center + axis * 0.9 * place.clearance)), "{at}");
        assert!(spots[..n].iter().all(|other| other.0.distance(at) >= place.spacing), "{at}");
        if place.reachable_from.is_some() {
            assert_eq!(cave.region_at(at + normal * 0.1), cave.region_at(entrance));
        }
        if let Some(agent) = place.reachable_by.filter(|_| n < 20) {
            cave.find_path(entrance, at, &agent, Budget::default()).unwrap();
        }
    }
}

fn visible(cave: &CaveWorld) -> Vec<PropId> {
    cave.chunks().flat_map(|chunk| cave.visible_props(chunk)).map(|(id, _)| id).collect()
}

fn all_props(cave: &CaveWorld) -> impl Iterator<Item = PropId> + use<> {
    let sector = SectorCoord::default();
    (0..cave.sector(sector).unwrap().props().len() as u32).map(move |index| PropId { sector, index })
}

#[test]
fn spots_keep_every_promise_and_follow_their_seed() {
    let cave = cave();
    let from = || Some("entrance".to_owned());
    for place in [
        Placement::default(),
        Placement { on: Surface::Wall, clearance: 1.2, spacing: 6.0, ..Placement::default() },
        Placement { on: Surface::Ceiling, depth: (0.4, 0.7), reachable_from: from(), ..Placement::default() },
        Placement { reachable_from: from(), reachable_by: Some(Agent::default()), ..Placement::default() },
    ] {
        let spots = cave.find_spots(&place, 12, 1).unwrap();
        assert_eq!(spots.len(), 12);
        assert_placed(
            &cave,
            &place,
            &spots.iter().map(|spot| (spot.position, spot.normal)).collect::<Vec<_>>(),
        );
        assert!(spots.iter().all(|spot| cave.region_at(spot.position + spot.normal * 0.1).unwrap().open));
        assert_eq!(cave.find_spots_in(SectorCoord::default(), &place, 12, 1).unwrap(), spots);
        assert_ne!(cave.find_spots(&place, 12, 2).unwrap(), spots);
    }
    let sparse = Placement { spacing: 1000.0, ..Placement::default() };
    assert_eq!(cave.find_spots(&sparse, usize::MAX, 1).unwrap().len(), 1);
    assert_eq!(cave.find_spots_in(SectorCoord::new(5, 0, 0), &sparse, 1, 1).unwrap(), []);
}

#[test]
fn a_bad_placement_is_refused_by_name() {
    let cave = cave();
    for (place, start) in [
        (Placement { spacing: f32::NAN, ..Placement::default() }, "spacing is NaN"),
        (Placement { depth: (0.8, 0.2), ..Placement::default() }, "depth is (0.8, 0.2)"),
        (
            Placement { reachable_from: Some("attic".into()), ..Placement::default() },
            "reachable_from is \"attic\"",
        ),
        (
            Placement { reachable_by: Some(Agent::default()), ..Placement::default() },
            "reachable_by is Walker",
        ),
    ] {
        let message = cave.find_spots(&place, 1, 0).unwrap_err().to_string();
        assert!(message.starts_with(start), "{message}");
    }
    let message = Recipe::from_ron(RECIPE.replace("0.5)", "5.0)")).unwrap_err().to_string();
    assert!(message.starts_with("levels[0].props[1].place.depth is"), "{message}");
}

#[test]
fn props_go_where_the_recipe_says() {
    let cave = cave();
    for scatter in &cave.generator().recipe().levels[0].props {
        let ids = all_props(&cave).filter(|&id| cave.prop_name(id) == Some(&scatter.name));
        let spots: Vec<_> =
            ids.map(|id| cave.prop(id).map(|prop| (prop.position, prop.normal)).unwrap()).collect();
        assert_placed(&cave, &scatter.place, &spots);
    }
    let recipe = Recipe::from_ron(RECIPE).unwrap();
    assert_eq!(Recipe::from_ron(recipe.to_ron()).unwrap(), recipe);
}

#[test]
fn a_prop_appears_when_its_region_opens_and_is_reported_once_when_dug_away() {
    let mut cave = cave();
    let shown = visible(&cave);
    let id = all_props(&cave).find(|id| !shown.contains(id)).expect("a sealed cave has a prop");
    let prop = *cave.prop(id).unwrap();
    let above = prop.position + prop.normal * 1.2;
    assert!(!cave.region_at(prop.position + prop.normal * 0.1).unwrap().open);

    let breach = cave.raycast(above, Vec3::Y, 64.0).unwrap().position;
    assert!(!cave.dig(Brush::sphere(breach, 0.6)).unwrap().opened.is_empty());
    cave.reveal(usize::MAX);
    assert!(visible(&cave).contains(&id));

    assert!(cave.dig(Brush::sphere(prop.position, 1.0)).unwrap().unsupported.contains(&id));
    assert!(!visible(&cave).contains(&id) && !cave.prop(id).unwrap().supported);
    assert!(!cave.dig(Brush::sphere(prop.position, 1.5)).unwrap().unsupported.contains(&id));
}
