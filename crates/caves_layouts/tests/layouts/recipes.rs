use caves_layouts::{
    Grid, LayoutError, LayoutRecipe, Seed,
    steps::{Cellular, KeepLargest, Walk},
};

use crate::drawing::{speckled, starting_from};

#[test]
fn impossible_settings_are_named_with_their_values() {
    let maps = [
        ("size: (0, 50)", "size is (0, 50), but must be from 1 to 4096"),
        ("size: (4097, 50)", "size is (4097, 50)"),
        ("size: (2, 2)", "border is 1, but must be at most 0"),
        ("border: 4294967295", "border is 4294967295"),
        ("size: (4096, 4096), steps: [Bsp(min_leaf: 7)]", "min_leaf is 7, but must be from 8"),
        ("steps: []", "the number of steps is 0"),
    ];
    let steps = [
        ("Walk(floor_percent: 100)", "steps[1].Walk.floor_percent is 100.0"),
        ("Walk(floor_percent: 99)", "floor_percent is 99.0, but must be at most 93.6"),
        ("Walk(floor_percent: NaN)", "floor_percent is NaN"),
        ("Walk(directions: 6)", "directions is 6"),
        ("Cellular(fill: 45)", "fill is 45.0, but must be from 0.0 to 1.0"),
        ("Cellular(rounds: 4000000000)", "rounds is 4000000000"),
        ("Cellular(neighbourhood: VonNeumann, rule: FiveOfEight)", "rule is FiveOfEight"),
        ("Cellular(rule: Custom(birth: [200], survival: []))", "rule.birth is 200"),
        ("Cellular(fil: 0.4)", "`fil`"),
        ("Perlin(scale: 0)", "scale is 0.0"),
        ("Tunnel(min_width: 5, max_width: 4)", "max_width is 4"),
        ("Tunnel(max_width: 79)", "max_width is 79"),
        ("Bsp(min_leaf: 49)", "min_leaf is 49, but must be at most 48"),
        ("Bsp(min_room: 11)", "min_room is 11"),
        ("Rooms(max_size: 100)", "max_size is 100, but must be at most 48"),
        ("Rooms(count: 61)", "count is 61, but must be from 1 to 60"),
        ("Erode(chance: -1)", "chance is -1.0"),
        ("JoinRooms(width: 0)", "width is 0"),
    ];
    let maps = maps.map(|(fields, message)| (format!("({fields})"), message));
    let steps = steps.map(|(step, message)| (format!("(steps: [KeepLargest, {step}])"), message));
    for (text, message) in maps.into_iter().chain(steps) {
        let error = LayoutRecipe::from_ron(&text).unwrap_err().to_string();
        assert!(error.contains(message), "{text} gave: {error}");
    }
}

#[test]
fn generating_and_playing_validate_first() {
    let recipe = LayoutRecipe::new(20, 20).then(Walk { floor_percent: 100.0, directions: 4 });
    assert_eq!(recipe.generate(0).unwrap_err(), recipe.validate().unwrap_err());
    assert_eq!(recipe.play(0).unwrap_err(), recipe.validate().unwrap_err());
}

#[test]
fn larger_maps_allow_fewer_steps() {
    for (side, most) in [(10, LayoutRecipe::MAX_STEPS), (Grid::MAX_SIDE, 8)] {
        let recipe = LayoutRecipe { steps: vec![KeepLargest.into(); most], ..LayoutRecipe::new(side, side) };
        assert_eq!(recipe.validate(), Ok(()));
        assert!(recipe.then(KeepLargest).validate().is_err());
    }
}

#[test]
fn solid_rock_is_an_error() {
    let recipe = LayoutRecipe::new(20, 20).then(Cellular { fill: Some(1.0), ..Cellular::default() });
    assert_eq!(recipe.generate(5), Err(LayoutError::NoFloor { seed: Seed(5) }));
}

#[test]
fn every_field_is_optional() {
    assert_eq!(LayoutRecipe::from_ron("()"), Ok(LayoutRecipe::default()));
    assert_eq!(
        LayoutRecipe::from_ron("(steps: [Walk()])"),
        Ok(LayoutRecipe::new(80, 50).then(Walk::default()))
    );
}

#[test]
fn a_recipe_with_a_custom_step_clones_but_is_not_written_without_it() {
    let recipe = starting_from(&speckled().next().unwrap());
    assert_eq!(recipe.clone(), recipe);
    assert!(caves_seed::to_ron(&recipe).is_err());
}
