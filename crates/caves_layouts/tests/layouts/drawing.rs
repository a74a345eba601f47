//! Maps to start from.

use caves_layouts::{Canvas, Cell, Grid, LayoutRecipe, Rng, Seed, Step};
use glam::UVec2;

/// A step that draws a given map.
#[derive(Debug)]
pub struct Draw(pub Grid);

impl Step for Draw {
    fn apply(&self, canvas: &mut Canvas, _: &mut Rng) {
        for tile in self.0.tiles() {
            canvas.set(tile.at, tile.cell);
        }
    }
}

/// A recipe with no border that draws `grid`.
pub fn starting_from(grid: &Grid) -> LayoutRecipe {
    LayoutRecipe { size: grid.size(), border: 0, steps: vec![Draw(grid.clone()).into()] }
}

/// The map that a recipe leaves, even if that is solid rock.
pub fn outcome(recipe: &LayoutRecipe) -> Grid {
    recipe.validate().unwrap();
    recipe.generate(0).map_or_else(|_| Grid::new(recipe.size).unwrap(), |layout| layout.grid)
}

/// Random maps with some floor, in widths on both sides of the word boundaries.
pub fn speckled() -> impl Iterator<Item = Grid> {
    let sizes =
        [1, 2, 3, 17, 63, 64, 65, 128, 130].into_iter().flat_map(|x| [1, 5, 14].map(|y| UVec2::new(x, y)));
    sizes.flat_map(|size| [0.3, 0.55, 0.8].map(|share| (size, share))).zip(0..).map(
        |((size, share), seed)| {
            let (mut grid, mut rng) = (Grid::new(size).unwrap(), Seed(seed).rng());
            for at in grid.rect().cells().filter(|_| rng.chance(share)) {
                grid.set(at, Cell::Floor);
            }
            grid.set(grid.rect().center(), Cell::Floor);
            grid
        },
    )
}
