//! The layouts in the workspace's assets.

#[path = "layouts/flood.rs"]
#[expect(dead_code, reason = "only `pieces` is needed here")]
mod flood;

use caves_layouts::{LayoutRecipe, Seed};

/// With the hash of what seeds 0 to 9 give. Changing one is a breaking change.
const SHIPPED: [(&str, u64); 8] = [
    ("cellular", 0xd688232eed60763d),
    ("von_neumann", 0x5e84687a99dd7660),
    ("perlin", 0x9b491f98b6a04066),
    ("walk", 0x6182ade6c1ce6c79),
    ("tunnel", 0x1d8359ff6f01c5ae),
    ("bsp", 0x53a70cbf12c8a746),
    ("rooms", 0x6dbcd2147803e221),
    ("hybrid", 0x37ea151e0eab04c3),
];

fn read(name: &str) -> LayoutRecipe {
    let path = format!("{}/../../assets/layouts/{name}.layout.ron", env!("CARGO_MANIFEST_DIR"));
    LayoutRecipe::from_ron(std::fs::read(path).unwrap()).unwrap()
}

#[test]
fn a_thousand_seeds_each_give_one_floor_and_a_solid_border() {
    for (name, _) in SHIPPED {
        let recipe = read(name);
        for seed in 0..1000 {
            let grid = recipe.generate(seed).unwrap().grid;
            let caves = flood::pieces(&grid, true);
            assert_eq!(caves.len(), 1, "{name}, seed {seed}");
            let inside = |at: &glam::IVec2| at.min_element() > 0 && at.cmplt(grid.rect().max - 1).all();
            assert!(caves[0].iter().all(inside), "{name}, seed {seed}");
        }
    }
}

#[test]
fn results_are_pinned() {
    let hash = |name| {
        let describe = |seed: u64| {
            let layout = read(name).generate(seed).unwrap();
            let rooms: Vec<_> =
                layout.rooms.iter().map(|room| (room.center.to_array(), room.cells)).collect();
            format!("{} {rooms:?} {:?} {} {}", layout.grid, layout.links, layout.start, layout.exit)
        };
        Seed::from((0..10).map(describe).collect::<String>().as_str()).0
    };
    assert_eq!(SHIPPED.map(|(name, _)| (name, hash(name))), SHIPPED);
}

#[test]
fn playback_ends_in_the_generated_layout() {
    for (name, _) in SHIPPED {
        let mut playback = read(name).play(3).unwrap();
        assert!(playback.last_frame() > 5, "{name}");
        playback.seek(usize::MAX);
        assert_eq!(playback.layout(), &read(name).generate(3).unwrap(), "{name}");
        assert_eq!(playback.grid(), &playback.layout().grid, "{name}");
    }
}

#[test]
fn the_default_recipe_is_the_cellular_one() {
    assert_eq!(read("cellular"), LayoutRecipe::default());
}
