//! What a game's own stages can add: settings, checks and props.

use caves_core::{
    CaveWorld, Draft, Generator, Pipeline, PropId, Recipe, SectorCoord, Shape, Stage, Survey, Unmet,
    glam::Vec3, save::Form,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Cell {
    radius: f32,
    door: Door,
    lining: Option<Lining>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Door {
    #[default]
    Open,
    Locked(Lining),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Lining {
    name: String,
}

const CENTER: Vec3 = Vec3::new(12.0, -20.0, 50.0);
const ORIGIN: SectorCoord = SectorCoord::new(0, 0, 0);

/// A ball of air in a shell of rock, as large as the settings say, with a chest on its floor.
fn cell(draft: &mut Draft) {
    let Some(Cell { radius, .. }) = draft.settings("cell") else { return };
    draft.fill(&Shape::Sphere { center: CENTER, radius: radius + 2.0 });
    draft.carve(&Shape::Sphere { center: CENTER, radius });
    draft.place_prop("chest", CENTER, Vec3::NEG_Y).unwrap();
}

fn pipeline() -> Pipeline {
    Pipeline::default().with(("cell", cell))
}

fn cave(level: &str, pipeline: Pipeline) -> CaveWorld {
    let recipe = Recipe::from_ron(format!("(levels: [({level})])")).unwrap();
    let mut cave = CaveWorld::new(Generator::new(&recipe, 1).unwrap().with_pipeline(pipeline));
    cave.load(cave.generator().level_sectors()).unwrap();
    cave
}

fn survey(cave: &CaveWorld) -> &Survey {
    cave.sector(ORIGIN).unwrap().survey()
}

/// Where each prop of this name stands.
fn props(cave: &CaveWorld, name: &str) -> Vec<Vec3> {
    let props = (0..).zip(cave.sector(ORIGIN).unwrap().props());
    let named = props.filter(|&(index, _)| cave.prop_name(PropId { sector: ORIGIN, index }) == Some(name));
    named.map(|(_, prop)| prop.position).collect()
}

fn only_failure(cave: &CaveWorld) -> String {
    let [unmet @ Unmet::Custom { .. }] = &survey(cave).unmet[..] else { panic!("{:?}", survey(cave).unmet) };
    unmet.to_string()
}

#[test]
fn settings_props_and_failed_checks_last_through_both_forms_of_save() {
    let grumble = |draft: &mut Draft| draft.add_check("mood", |_| Err("too \"dark\"".into()));
    let pipeline = pipeline().with(("grumble", grumble));
    let settings = r#"{"cell": (Radius: 3, // in metres
        door: Locked(name: "red"), lining: (name: "iron")) /* all */ }"#;
    let cave = cave(&format!(r#"settings: {settings}, props: [(name: "moss")]"#), pipeline.clone());
    let lining = |name: &str| Lining { name: name.into() };
    let expected = Cell { radius: 3.0, door: Door::Locked(lining("red")), lining: Some(lining("iron")) };
    for form in [Form::Durable, Form::Compact] {
        let opened = CaveWorld::from_bytes(&cave.to_bytes(form), pipeline.clone()).unwrap();
        assert_eq!(opened.generator().recipe().levels[0].settings.get("cell"), Ok(expected.clone()));
        let [chest] = props(&opened, "chest")[..] else { panic!("{form:?}") };
        assert!(chest.distance(CENTER - Vec3::Y * 3.0) < 0.1, "{chest}");
        assert!(!props(&opened, "moss").is_empty() && props(&opened, "moss") == props(&cave, "moss"));
        assert!(only_failure(&opened).contains("too \"dark\""));
    }
}

#[test]
fn settings_made_in_code_last_through_a_recipe_file() {
    let (mut recipe, lining) = (Recipe::default(), Lining { name: "é \" // )".into() });
    let cell = Cell { radius: 2.5, door: Door::Locked(lining.clone()), lining: Some(lining) };
    recipe.levels[0].settings.set("cell", &cell).unwrap();
    let read = Recipe::from_ron(recipe.to_ron()).unwrap();
    assert_eq!((read.levels[0].settings.get("cell"), &read), (Ok(cell), &recipe));
    assert_eq!(read.levels[0].settings.get("other"), Ok(Cell::default()));

    // Whatever depth is accepted can be read back.
    #[derive(Serialize)]
    struct Nest(Vec<Nest>);
    let mut nest = Nest(Vec::new());
    while recipe.levels[0].settings.set("nest", &nest).is_ok() {
        let saved = CaveWorld::new(Generator::new(&recipe, 0).unwrap()).to_bytes(Form::Durable);
        assert_eq!(Recipe::from_ron(recipe.to_ron()).as_ref(), Ok(&recipe));
        assert!(CaveWorld::from_bytes(&saved, Pipeline::default()).is_ok());
        nest = Nest(vec![nest]);
    }
}

#[test]
fn settings_that_no_stage_can_use_are_reported() {
    let misspelt = only_failure(&cave(r#"settings: {"cell": (radios: 3)}"#, pipeline()));
    assert!(misspelt.contains("cell") && misspelt.contains("radios"), "{misspelt}");
    let unknown = only_failure(&cave(r#"settings: {"sell": (radius: 3)}"#, Pipeline::default()));
    assert!(unknown.contains("sell") && unknown.contains("no stage"), "{unknown}");
}

#[test]
fn a_check_sees_the_finished_rock_and_its_failure_is_retried() {
    let sealed = |draft: &mut Draft| {
        let entrance = draft.anchor("entrance").unwrap().position;
        draft.add_check("sealed", move |finished| match finished.is_joined(entrance, CENTER) {
            true => Err("the cell is open".into()),
            false => Ok(()),
        });
    };
    let first_seed = Generator::new(&Recipe::default(), 1).unwrap().seed().derive("sector", [0; 4]);
    let breach = |always: bool| {
        ("breach", move |draft: &mut Draft| {
            if always || draft.seed() == first_seed {
                let end = draft.anchor("entrance").unwrap().position;
                draft.carve(&Shape::Capsule { start: CENTER, end, radius: 1.0 });
            }
        })
    };
    let level = r#"settings: {"cell": (radius: 3)}"#;
    let guarded = pipeline().with_before("ground", ("sealed", sealed)).unwrap();
    let (once, always) =
        (cave(level, guarded.clone().with(breach(false))), cave(level, guarded.with(breach(true))));
    assert_eq!((survey(&once).attempts, &survey(&once).unmet[..]), (2, &[][..]));
    assert!(survey(&always).attempts == 5 && only_failure(&always).contains("the cell is open"));
}

#[test]
fn a_placed_prop_follows_the_rock_that_later_stages_leave() {
    let level = r#"settings: {"cell": (radius: 3)}"#;
    let floor = CENTER - Vec3::Y * 3.0;
    let sink = move |draft: &mut Draft| draft.carve(&Shape::Sphere { center: floor, radius: 1.0 });
    let mut sunk = cave(level, pipeline().with(("sink", sink)));
    let chest = props(&sunk, "chest")[0];
    assert!(chest.distance(floor - Vec3::Y) < 0.15, "{chest}");
    let outcome = sunk.dig(caves_core::Brush::sphere(chest, 1.0)).unwrap();
    assert_eq!(outcome.unsupported, [PropId { sector: ORIGIN, index: 0 }]);

    let bury = |draft: &mut Draft| draft.fill(&Shape::Sphere { center: CENTER, radius: 4.0 });
    let buried = cave(level, pipeline().with(("bury", bury)));
    assert!(props(&buried, "chest").is_empty() && only_failure(&buried).contains("chest"));
}

#[test]
fn a_prop_that_could_never_be_placed_is_refused() {
    let careless = |draft: &mut Draft| {
        assert!(draft.place_prop("", CENTER, Vec3::Y).is_err());
        assert!(draft.place_prop("lamp", Vec3::NAN, Vec3::Y).is_err());
        assert!(draft.place_prop("lamp", CENTER, Vec3::ZERO).is_err());
        let from = draft.anchor("entrance").unwrap().position;
        let mut place = |name: String| draft.place_prop(&name, from, Vec3::Y).is_ok();
        assert_eq!((0..300).filter(|n| place(n.to_string())).count(), 192);
        assert_eq!((0..5000).filter(|_| place("0".into())).count(), 4096 - 192);
    };
    let cave = cave("", Pipeline::default().with(("careless", careless)));
    assert_eq!((props(&cave, "191").len(), &survey(&cave).unmet[..]), (1, &[][..]));
}

#[test]
fn a_stage_may_share_a_name_with_a_built_in_one() {
    let idle = ("ground", |_: &mut Draft| ());
    let pipeline = Pipeline::default().with_before("ground", idle).unwrap().with_heights(|_| -9.0);
    assert_eq!(pipeline.stages().map(Stage::name).filter(|name| *name == "ground").count(), 2);
    let cave = cave("terrain: ()", pipeline);
    let ground = cave.raycast(Vec3::new(3.0, -1.0, 60.0), Vec3::NEG_Y, 32.0).unwrap();
    assert!((ground.position.y + 9.0).abs() < 0.05, "{ground:?}");
}

#[test]
fn a_loader_by_stages_runs_one_stage_in_each_poll_and_gives_the_same_sector() {
    use std::task::{Context, Poll, Waker};

    let whole = CaveWorld::generate(&Recipe::default(), 3).unwrap();
    let mut cave = CaveWorld::new(whole.generator().clone());
    let (mut load, mut pauses) = (std::pin::pin!(cave.loader_by_stages(Default::default())), 0);
    let sector = loop {
        match load.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(sector) => break sector.unwrap(),
            Poll::Pending => pauses += 1,
        }
    };
    assert_eq!(pauses, sector.survey().attempts as usize * Pipeline::default().stages().count());
    cave.insert(sector);
    assert_eq!(cave.sample_hash(), whole.sample_hash());
}
