use caves_layouts::{
    Cell, CellRect, Grid, LayoutRecipe, Seed,
    steps::{Cellular, Erode, Neighbourhood, Rule},
};
use glam::IVec2;

use crate::drawing::{outcome, speckled, starting_from};

fn plain_round(grid: &Grid, step: &Cellular, border: i32) -> Grid {
    let interior = CellRect { min: IVec2::splat(border), max: grid.rect().max - border };
    let is_wall = |at| if interior.contains(at) { !grid.is_floor(at) } else { step.edges_are_walls };
    let (reach, half) = if step.neighbourhood == Neighbourhood::Moore { (2, 4) } else { (1, 2) };
    let mut next = grid.clone();
    for at in interior.cells() {
        let around = CellRect::new(at - 1, IVec2::splat(3)).cells();
        let walls = around
            .filter(|&cell| (1..=reach).contains(&cell.manhattan_distance(at)) && is_wall(cell))
            .count() as u8;
        let wall = match &step.rule {
            Rule::Majority => walls > half || walls == half && is_wall(at),
            Rule::FiveOfEight => walls >= 5,
            Rule::Custom { birth, survival } => if is_wall(at) { survival } else { birth }.contains(&walls),
        };
        next.set(at, if wall { Cell::Wall } else { Cell::Floor });
    }
    next
}

#[test]
fn every_rule_agrees_with_a_plain_automaton() {
    let mut rng = Seed(1).rng();
    for grid in speckled() {
        let mut counts = |most| (0..=most).filter(|_| rng.chance(0.5)).collect();
        let rules = [
            (Neighbourhood::Moore, Rule::Majority),
            (Neighbourhood::Moore, Rule::FiveOfEight),
            (Neighbourhood::Moore, Rule::Custom { birth: counts(8), survival: counts(8) }),
            (Neighbourhood::VonNeumann, Rule::Majority),
            (Neighbourhood::VonNeumann, Rule::Custom { birth: counts(4), survival: counts(4) }),
        ];
        for (neighbourhood, rule) in rules {
            for edges_are_walls in [true, false] {
                let border = rng.below(3).min((grid.size().min_element() as usize - 1) / 2) as u32;
                let before = LayoutRecipe { border, ..starting_from(&grid) };
                let step =
                    Cellular { fill: None, rounds: 3, neighbourhood, rule: rule.clone(), edges_are_walls };
                let expected =
                    (0..3).fold(outcome(&before), |grid, _| plain_round(&grid, &step, border as i32));
                assert_eq!(outcome(&before.then(step.clone())), expected, "{step:?}, border {border}");
            }
        }
    }
}

#[test]
fn fill_is_the_share_of_wall() {
    for fill in [0.0, 0.01, 0.45, 0.5, 0.99, 1.0] {
        let step = Cellular { fill: Some(fill), rounds: 0, ..Cellular::default() };
        let walls = 250_000 - outcome(&LayoutRecipe::new(502, 502).then(step)).floor_cells();
        assert!((walls as f32 / 250_000.0 - fill).abs() < 0.004, "{walls} walls at {fill}");
    }
}

#[test]
fn certain_erosion_takes_exactly_the_walls_beside_floor() {
    for grid in speckled() {
        let eroded = outcome(&starting_from(&grid).then(Erode { chance: 1.0, rounds: 1 }));
        for tile in grid.tiles() {
            assert_eq!(eroded.is_floor(tile.at), tile.cell == Cell::Floor || tile.walls & 0b1111 != 0b1111);
        }
        assert_eq!(outcome(&starting_from(&grid).then(Erode { chance: 0.0, rounds: 2 })), grid);
    }
}
