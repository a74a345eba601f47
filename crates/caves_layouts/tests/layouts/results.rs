use caves_layouts::{
    Canvas, CellRect, Grid, Layout, LayoutRecipe, Rng, Step,
    steps::{JoinRooms, KeepLargest},
};
use glam::IVec2;

use crate::{
    drawing::{Draw, speckled, starting_from},
    flood::{flood, pieces},
};

/// What holds for every layout.
pub fn assert_sound(layout: &Layout) {
    let caves = pieces(&layout.grid, true);
    let walk = flood(&layout.grid, layout.start);
    assert!(layout.grid.is_floor(layout.start));
    assert_eq!(Some(walk.len()), caves.iter().map(Vec::len).max());
    assert!(walk.contains(&(layout.exit, layout.exit_distance)));
    assert_eq!(walk[walk.len() - 1].1, layout.exit_distance);

    let cave_of: Vec<_> = layout
        .rooms
        .iter()
        .map(|room| caves.iter().position(|cave| cave.contains(&room.center)).unwrap())
        .collect();
    assert!(layout.rooms.iter().all(|room| room.rect.contains(room.center)));
    assert!(layout.links.is_sorted_by(|a, b| a < b));
    let mut linked = petgraph::unionfind::UnionFind::new(layout.rooms.len());
    let mut groups = layout.rooms.len();
    for &[a, b] in &layout.links {
        assert!(a < b && cave_of[a] == cave_of[b]);
        groups -= usize::from(linked.union(a, b));
    }
    assert_eq!(groups, caves.len());
}

#[derive(Debug)]
struct Closets(&'static [[i32; 2]]);

impl Step for Closets {
    fn apply(&self, canvas: &mut Canvas, _: &mut Rng) {
        self.0.iter().for_each(|&at| canvas.carve_room(CellRect::new(at.into(), IVec2::ONE)));
    }
}

#[test]
fn start_exit_and_links_agree_with_flood_fill() {
    for grid in speckled() {
        assert_sound(&starting_from(&grid).generate(0).unwrap());
        assert_sound(&starting_from(&grid).then(JoinRooms { width: 1 }).generate(0).unwrap());
    }
}

#[test]
fn start_and_exit_are_the_two_ends_of_a_winding_path() {
    let grid = "#.....# #.###.# #.#.#.# ###...#".parse().unwrap();
    let layout = starting_from(&grid).generate(0).unwrap();
    assert_eq!((layout.start, layout.exit, layout.exit_distance), (IVec2::new(3, 2), IVec2::new(1, 2), 12));
}

#[test]
fn only_neighbouring_rooms_are_linked_and_other_caves_come_last() {
    let layout = starting_from(&"..#.......".parse().unwrap())
        .then(Closets(&[[3, 0], [9, 0], [6, 0]]))
        .generate(0)
        .unwrap();
    assert_eq!(layout.links, [[0, 2], [1, 2]]);
    assert_eq!(layout.rooms.iter().map(|room| room.cells).collect::<Vec<_>>(), [1, 1, 1, 2]);
}

#[test]
fn a_room_that_was_filled_in_is_not_listed() {
    let halls: Grid = "....#.".parse().unwrap();
    let recipe =
        LayoutRecipe { border: 0, ..LayoutRecipe::new(6, 1) }.then(Closets(&[[5, 0], [1, 0], [-9, 70]]));
    let layout = recipe.then(Draw(halls)).then(KeepLargest).generate(0).unwrap();
    assert_eq!(layout.rooms.iter().map(|room| room.center.x).collect::<Vec<_>>(), [1]);
}
