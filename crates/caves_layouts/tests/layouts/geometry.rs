use std::collections::BTreeMap;

use caves_layouts::{Cell, CellRect, Grid, LayoutMesh, Surface, Tile};
use glam::{IVec2, Vec2, Vec3};

use crate::{drawing::speckled, flood::pieces};

/// All 512 maps of three by three cells, then larger ones, each within a border.
fn maps() -> impl Iterator<Item = Grid> {
    let small = (0..512).map(|bits| {
        let mut grid = Grid::new([3, 3].into()).unwrap();
        for (at, _) in grid.rect().cells().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1) {
            grid.set(at, Cell::Floor);
        }
        grid
    });
    small.chain(speckled().step_by(4)).map(|inner| {
        let mut grid = Grid::new(inner.size() + 2).unwrap();
        inner.tiles().for_each(|tile| grid.set(tile.at + 1, tile.cell));
        grid
    })
}

fn triangles(surface: &Surface) -> impl Iterator<Item = [Vec3; 3]> {
    surface
        .indices
        .as_chunks()
        .0
        .iter()
        .map(|corners: &[u32; 3]| corners.map(|index| surface.positions[index as usize]))
}

fn area(surface: &Surface) -> f32 {
    triangles(surface).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

fn signed_area(points: &[Vec2]) -> f32 {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b) / 2.0).sum()
}

/// With cells of 2 m all corners are whole. `rim` is the outer edge of the top.
fn assert_closed_and_facing_its_normals(mesh: &LayoutMesh, rim: CellRect) {
    let mut edges = BTreeMap::new();
    for surface in [&mesh.floor, &mesh.walls, &mesh.top] {
        for ([a, b, c], corners) in triangles(surface).zip(surface.indices.chunks(3)) {
            let facing = (b - a).cross(c - a).normalize();
            assert!(corners.iter().all(|&corner| surface.normals[corner as usize].abs_diff_eq(facing, 1e-6)));
            for edge in [[a, b], [b, c], [c, a]] {
                let [from, to] = edge.map(|point| point.as_ivec3().to_array());
                *edges.entry([from.min(to), from.max(to)]).or_insert(0) += if from < to { 1 } else { -1 };
            }
        }
    }
    let on_rim = |[x, _, z]: [i32; 3]| [rim.min, rim.max].iter().any(|corner| corner.x == x || corner.y == z);
    assert!(edges.iter().all(|(&[a, b], &balance)| balance == 0 || on_rim(a) && on_rim(b)));
}

#[test]
fn marching_squares_has_no_gaps_and_its_floor_fills_the_outlines() {
    for grid in maps() {
        let mesh = grid.marching_squares(2.0, 3.0).unwrap();
        let rim = CellRect { min: IVec2::NEG_ONE, max: grid.rect().max * 2 + 1 };
        assert_closed_and_facing_its_normals(&mesh, rim);
        assert_eq!(area(&mesh.floor) + area(&mesh.top), rim.size().element_product() as f32);
        assert_eq!(
            area(&mesh.floor),
            grid.outlines(2.0).unwrap().iter().map(|points| signed_area(points)).sum()
        );
    }
}

#[test]
fn cubes_have_no_gaps_and_a_square_for_each_cell() {
    for grid in maps() {
        let mesh = grid.cubes(2.0, 3.0).unwrap();
        assert_closed_and_facing_its_normals(&mesh, CellRect::new(IVec2::ZERO, grid.rect().max * 2));
        assert_eq!(area(&mesh.floor), grid.floor_cells() as f32 * 4.0);
    }
}

#[test]
fn there_is_an_outline_for_each_cave_and_each_pillar() {
    for grid in maps() {
        let (caves, pillars): (Vec<_>, Vec<_>) =
            grid.outlines(1.0).unwrap().into_iter().partition(|points| signed_area(points) > 0.0);
        assert_eq!((caves.len(), pillars.len() + 1), (pieces(&grid, true).len(), pieces(&grid, false).len()));
    }
}

#[test]
fn a_hall_is_an_octagon_with_shared_floor_vertices_even_with_no_border() {
    let grid: Grid = ".... .... ....".parse().unwrap();
    let corners = [[1, 0], [7, 0], [8, 1], [8, 5], [7, 6], [1, 6], [0, 5], [0, 1]];
    assert_eq!(grid.outlines(2.0).unwrap(), [corners.map(|corner| IVec2::from(corner).as_vec2())]);
    assert_eq!(grid.cubes(1.0, 1.0).unwrap().floor.positions.len(), 5 * 4);
    assert_eq!(grid.marching_squares(1.0, 1.0).unwrap().floor.positions.len(), 12 + 14);
}

#[test]
fn a_tile_knows_the_walls_around_it() {
    let middle = "#.. ..# ...".parse::<Grid>().unwrap().tiles().nth(4);
    assert_eq!(middle, Some(Tile { at: IVec2::ONE, cell: Cell::Floor, walls: 0b1000_0010 }));
}

#[test]
fn impossible_lengths_are_refused() {
    let grid: Grid = ".".parse().unwrap();
    assert_eq!(grid.outlines(0.0).unwrap_err().field, "cell_size");
    assert_eq!(grid.cubes(f32::NAN, 1.0).unwrap_err().field, "cell_size");
    assert_eq!(grid.marching_squares(1.0, -2.0).unwrap_err().field, "wall_height");
}
