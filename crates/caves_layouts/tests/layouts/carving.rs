use caves_layouts::{
    Layout, LayoutRecipe,
    steps::{Bsp, Heading, Perlin, Rooms, Tunnel, Walk},
};

use crate::{drawing::outcome, flood::pieces};

fn seeds(recipe: LayoutRecipe) -> impl Iterator<Item = Layout> {
    (0..40).map(move |seed| recipe.generate(seed).unwrap())
}

#[test]
fn a_walk_carves_exactly_its_share_in_one_piece() {
    // The border leaves 91.2 % of this map.
    for (floor_percent, cells) in [(0.01, 1), (40.0, 800), (91.2, 1824)] {
        for directions in [4, 8] {
            for layout in seeds(LayoutRecipe::new(50, 40).then(Walk { floor_percent, directions })) {
                assert_eq!(pieces(&layout.grid, true).iter().map(Vec::len).collect::<Vec<_>>(), [cells]);
            }
        }
    }
}

#[test]
fn a_tunnel_keeps_to_its_widths_and_its_path_change() {
    let step = Tunnel { min_width: 4, max_width: 8, curviness: 1.0, max_path_change: 3, ..Tunnel::default() };
    for layout in seeds(LayoutRecipe::new(60, 42).then(step)) {
        let text = layout.grid.to_string();
        let slices: Vec<_> =
            text.lines().filter_map(|row| Some(row.find('.')?..row.rfind('.')? + 1)).collect();
        assert_eq!(slices.len(), 40);
        assert!(slices.iter().all(|slice| (4..=8).contains(&slice.len())), "{text}");
        for [a, b] in slices.array_windows() {
            assert!(a.start.midpoint(a.end).abs_diff(b.start.midpoint(b.end)) <= 3, "{text}");
            assert!(a.end.min(b.end) >= a.start.max(b.start) + 2, "{text}");
        }
    }
}

#[test]
fn a_tunnel_with_no_roughness_or_curviness_is_straight() {
    let step = Tunnel {
        heading: Heading::Across,
        min_width: 1,
        max_width: 1,
        roughness: 0.0,
        curviness: 0.0,
        max_path_change: 9,
    };
    assert_eq!(
        outcome(&LayoutRecipe::new(6, 5).then(step)),
        "###### ###### #....# ###### ######".parse().unwrap()
    );
}

#[test]
fn a_higher_threshold_carves_less_of_the_same_noise() {
    let [half, less] = [0.0, 0.3].map(|threshold| {
        outcome(&LayoutRecipe::new(302, 302).then(Perlin { threshold, ..Perlin::default() }))
    });
    assert!((42_000..48_000).contains(&half.floor_cells()));
    assert!((5_000..25_000).contains(&less.floor_cells()));
    assert!(less.rect().cells().all(|at| half.is_floor(at) || !less.is_floor(at)));
}

#[test]
fn built_rooms_keep_their_sizes_and_their_distance() {
    let map = LayoutRecipe::new(90, 70);
    // A leaf is under twice `min_leaf`, and keeps a wall on both sides of its room.
    let cases = [(map.clone().then(Bsp::default()), 5..=21, 2), (map.then(Rooms::default()), 5..=11, 3)];
    for (recipe, sides, gap) in cases {
        for Layout { rooms, .. } in seeds(recipe) {
            assert!(rooms.len() >= 12);
            for (index, room) in rooms.iter().enumerate() {
                assert!(room.rect.size().to_array().iter().all(|side| sides.contains(side)));
                assert_eq!(room.cells as i32, room.rect.size().element_product());
                for other in &rooms[..index] {
                    assert!(
                        (room.rect.min - other.rect.max).max(other.rect.min - room.rect.max).max_element()
                            >= gap
                    );
                }
            }
        }
    }
}

#[test]
fn an_oblong_map_is_first_cut_across_its_length() {
    // The interior is 24 by 40, so the first cut can be between rows 13 and 29, and splits no room.
    for layout in seeds(LayoutRecipe::new(26, 42).then(Bsp { min_room: 10, ..Bsp::default() })) {
        let clear = |cut| layout.rooms.iter().all(|room| room.rect.max.y < cut || room.rect.min.y > cut);
        assert!((13..=29).any(clear), "{}", layout.grid);
    }
}
