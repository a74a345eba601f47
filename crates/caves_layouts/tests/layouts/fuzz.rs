use caves_layouts::{CellRect, LayoutError, LayoutRecipe, Rng, Seed, steps::*};
use glam::IVec2;

use crate::{flood::pieces, results::assert_sound};

/// Draws settings, mostly sensible, sometimes at or past their limits.
struct Dice(Rng);

impl Dice {
    fn whole(&mut self, most: i32) -> u32 {
        match self.0.below(40) {
            0 => [0, 256, 4096, i32::MAX as u32, u32::MAX][self.0.below(5)],
            1..8 => 1,
            _ => self.0.within(1..=most) as u32,
        }
    }

    fn real(&mut self, most: f32) -> f32 {
        match self.0.below(30) {
            0 => [f32::NAN, f32::INFINITY, -1.0, f32::MIN_POSITIVE][self.0.below(4)],
            1 => 0.0,
            2 => most,
            _ => self.0.between(0.0, most),
        }
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.0.below(options.len())].clone()
    }

    fn step(&mut self) -> AnyStep {
        let custom =
            Rule::Custom { birth: vec![self.whole(5) as u8], survival: vec![0, self.whole(8) as u8] };
        let fill = Some(self.real(1.0));
        match self.0.below(11) {
            0 => Cellular {
                fill: self.pick(&[fill, None]),
                rounds: self.whole(4),
                neighbourhood: self.pick(&[Neighbourhood::Moore, Neighbourhood::VonNeumann]),
                rule: self.pick(&[Rule::Majority, Rule::FiveOfEight, custom]),
                edges_are_walls: self.0.chance(0.5),
            }
            .into(),
            1 => Perlin { scale: self.real(20.0), octaves: self.whole(8), threshold: self.real(1.0) - 0.5 }
                .into(),
            2 => Walk { floor_percent: self.real(99.9), directions: self.pick(&[4, 8]) }.into(),
            3 => Tunnel {
                heading: self.pick(&[Heading::Down, Heading::Across]),
                min_width: self.whole(6),
                max_width: self.whole(20),
                roughness: self.real(1.0),
                curviness: self.real(1.0),
                max_path_change: self.whole(30),
            }
            .into(),
            4 => Bsp {
                min_leaf: self.whole(14),
                min_room: self.whole(4),
                max_aspect: self.real(16.0),
                corridor_width: self.whole(6),
            }
            .into(),
            5 => Rooms {
                count: self.whole(20),
                min_size: self.whole(4),
                max_size: self.whole(12),
                gap: self.whole(3),
                loops: self.real(1.0),
                corridor_width: self.whole(4),
            }
            .into(),
            6 => Erode { chance: self.real(1.0), rounds: self.whole(4) }.into(),
            7 => DropRooms { min_cells: self.whole(30) }.into(),
            8 => DropPillars { min_cells: self.whole(30) }.into(),
            9 => JoinRooms { width: self.whole(16) }.into(),
            _ => KeepLargest.into(),
        }
    }
}

#[test]
fn whatever_validates_reads_back_and_generates_a_sound_layout() {
    let mut made = 0;
    for seed in 0..5000 {
        let mut dice = Dice(Seed(seed).rng());
        let recipe = LayoutRecipe {
            size: [dice.whole(140), dice.whole(40).min(64)].into(),
            border: dice.whole(3).wrapping_sub(1),
            steps: (0..=dice.0.below(4)).map(|_| dice.step()).collect(),
        };
        if recipe.validate().is_err() {
            continue;
        }
        assert_eq!(LayoutRecipe::from_ron(caves_seed::to_ron(&recipe).unwrap()).as_ref(), Ok(&recipe));
        let layout = match recipe.generate(seed) {
            Err(LayoutError::NoFloor { .. }) => continue,
            other => other.unwrap(),
        };
        made += 1;
        assert_sound(&layout);
        let caves = pieces(&layout.grid, true);
        let interior = CellRect {
            min: IVec2::splat(recipe.border as i32),
            max: (recipe.size - recipe.border).as_ivec2(),
        };
        assert!(caves.iter().flatten().all(|&at| interior.contains(at)), "{recipe:?}");
        if let [.., AnyStep::JoinRooms(_) | AnyStep::KeepLargest]
        | [AnyStep::Walk(_) | AnyStep::Tunnel(_) | AnyStep::Bsp(_) | AnyStep::Rooms(_)] = recipe.steps[..]
        {
            assert_eq!(caves.len(), 1, "{recipe:?}");
        }
    }
    assert!(made > 500, "only {made} recipes gave a layout");
}
