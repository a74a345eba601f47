use caves_layouts::{
    Grid, LayoutRecipe,
    steps::{Cellular, Walk},
};

use crate::drawing::{Draw, outcome};

#[test]
fn an_automaton_shows_its_fill_and_then_each_round() {
    let recipe = |rounds| LayoutRecipe::new(70, 30).then(Cellular { rounds, ..Cellular::default() });
    let mut playback = recipe(4).play(0).unwrap();
    assert_eq!(playback.last_frame(), 5);
    for frame in [1, 2, 5, 3, 3, 4, 1] {
        playback.seek(frame);
        assert_eq!((playback.frame(), playback.grid()), (frame, &outcome(&recipe(frame as u32 - 1))));
    }
    playback.seek(0);
    assert_eq!((playback.step_name(), playback.grid().floor_cells()), (None, 0));
}

#[test]
fn frames_are_named_for_their_steps_and_bounded_in_number() {
    let dot: Grid = "## #.".parse().unwrap();
    let mut playback = LayoutRecipe::new(200, 200).then(Draw(dot)).then(Walk::default()).play(0).unwrap();
    let names: Vec<_> =
        std::iter::from_fn(|| playback.advance().then(|| playback.step_name().unwrap())).collect();
    assert_eq!(names, [["Draw"].as_slice(), &["Walk"; 128]].concat());
}
