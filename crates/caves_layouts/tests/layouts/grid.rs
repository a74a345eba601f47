use caves_layouts::{Cell, CellRect, Grid, Seed};
use glam::IVec2;

use crate::drawing::speckled;

#[test]
fn a_grid_reads_back_from_its_text() {
    for grid in speckled() {
        assert_eq!(grid.to_string().parse().as_ref(), Ok(&grid));
        assert_eq!(format!("\u{feff}{grid}").replace('\n', "\r\n").parse(), Ok(grid));
    }
}

#[test]
fn ragged_empty_and_foreign_text_is_refused() {
    for (text, field) in [("## #", "row 1"), ("", "size"), ("#é", "row 0"), ("## #x", "row 1")] {
        assert_eq!(text.parse::<Grid>().unwrap_err().field, field);
    }
}

#[test]
fn filling_agrees_with_setting_each_cell() {
    let mut rng = Seed(2).rng();
    for mut grid in speckled() {
        for cell in [Cell::Floor, Cell::Wall].repeat(4) {
            let mut corner = || IVec2::new(rng.within(-5..=135), rng.within(-2..=15));
            let (rect, mut plain) = (CellRect { min: corner(), max: corner() }, grid.clone());
            rect.cells().for_each(|at| plain.set(at, cell));
            grid.fill(rect, cell);
            assert_eq!(grid, plain, "{rect:?}");
        }
        grid.fill(CellRect { min: IVec2::MIN, max: IVec2::MAX }, Cell::Floor);
        assert_eq!(grid.floor_cells(), grid.size().element_product() as usize);
    }
}
