use caves_layouts::{
    Cell, CellRect, Grid,
    steps::{DropPillars, DropRooms, JoinRooms, KeepLargest},
};
use glam::IVec2;

use crate::{
    drawing::{outcome, speckled, starting_from},
    flood::pieces,
};

fn with(grid: &Grid, pieces: impl IntoIterator<Item = Vec<IVec2>>, cell: Cell) -> Grid {
    let mut grid = grid.clone();
    pieces.into_iter().flatten().for_each(|at| grid.set(at, cell));
    grid
}

#[test]
fn small_rooms_are_dropped_as_by_flood_fill() {
    for grid in speckled() {
        let small = pieces(&grid, true).into_iter().filter(|cave| cave.len() < 4);
        assert_eq!(
            outcome(&starting_from(&grid).then(DropRooms { min_cells: 4 })),
            with(&grid, small, Cell::Wall)
        );
    }
}

#[test]
fn small_pillars_are_dropped_as_by_flood_fill() {
    for grid in speckled() {
        let inland = |at: &IVec2| grid.rect().contains(at - 1) && grid.rect().contains(at + 1);
        let small = pieces(&grid, false).into_iter().filter(|rock| rock.len() < 4 && rock.iter().all(inland));
        let cleared = outcome(&starting_from(&grid).then(DropPillars { min_cells: 4 }));
        assert_eq!(cleared, with(&grid, small, Cell::Floor));
    }
}

#[test]
fn the_largest_cave_is_kept_as_by_flood_fill() {
    for grid in speckled() {
        let mut caves = pieces(&grid, true);
        caves.sort_by_key(|cave| std::cmp::Reverse(cave.len()));
        assert_eq!(
            outcome(&starting_from(&grid).then(KeepLargest)),
            with(&grid, caves.split_off(1), Cell::Wall)
        );
    }
}

#[test]
fn joining_keeps_every_cave_as_a_room_of_one_floor() {
    for (grid, width) in speckled().zip([1, 2, 3, 4].into_iter().cycle()) {
        let step = JoinRooms { width: grid.size().min_element().min(width) };
        let layout = starting_from(&grid).then(step).generate(0).unwrap();
        assert_eq!(pieces(&layout.grid, true).len(), 1);
        let areas = pieces(&grid, true).into_iter().map(|cave| cave.len() as u32);
        assert!(layout.rooms.iter().map(|room| room.cells).eq(areas));
    }
}

#[test]
fn a_passage_has_its_full_width_even_along_the_edge() {
    let mut grid = Grid::new([12, 6].into()).unwrap();
    grid.set(IVec2::new(0, 0), Cell::Floor);
    grid.set(IVec2::new(11, 0), Cell::Floor);
    let joined = outcome(&starting_from(&grid).then(JoinRooms { width: 3 }));
    grid.fill(CellRect::new(IVec2::ZERO, IVec2::new(12, 3)), Cell::Floor);
    assert_eq!(joined, grid);
}
