//! Lakes, flow, lava, and liquids in saves and on replicas.

mod flowing;
mod lakes;
mod rivers;
mod sharing;
mod using;

use caves_core::{glam::Vec3, *};

const WATER: LiquidId = LiquidId(0);
const LAVA: LiquidId = LiquidId(1);

/// A box whose samples run from `min` to `max`, in metres.
fn room(min: [f32; 3], max: [f32; 3]) -> Brush {
    let (min, max) = (Vec3::from(min), Vec3::from(max));
    Brush::cuboid(min.midpoint(max), (max - min) / 2.0 + 0.25)
}

/// Rock of 32 m each way, with these rooms dug in it.
fn dug(rooms: &[Brush]) -> CaveWorld {
    let recipe = r#"(sector_chunks: (2, 2, 2), materials: [(name: "obsidian")],
        liquids: [(name: "water"), (name: "lava", flow: 0.05, molten: true, crust: "obsidian"), (name: "oil", flow: 0.5)],
        levels: [(caverns: (enabled: false), anchors: [], protected: [], veins: (minerals: []))])"#;
    let mut cave = CaveWorld::generate(&Recipe::from_ron(recipe).unwrap(), 1).unwrap();
    rooms.iter().for_each(|&room| _ = cave.dig(room).unwrap());
    cave
}

/// A tank of 10 by 10 m with 6 m of `liquid` in it, beside a dry pit.
fn tank(liquid: LiquidId) -> CaveWorld {
    let mut cave =
        dug(&[room([2.0, -12.0, 2.0], [11.5, -3.0, 11.5]), room([14.0, -30.0, 2.0], [29.5, -3.0, 11.5])]);
    cave.pour(Vec3::new(6.0, -4.0, 6.0), liquid, 600.0).unwrap();
    cave.flow(10);
    assert!(!cave.is_flowing());
    cave
}

/// A hole through the wall of the [`tank`], at its floor: this many samples wide, and one high.
fn hole(samples: u8) -> Brush {
    room([11.0, -12.0, 5.0], [14.5, -12.0, 4.5 + f32::from(samples) / 2.0])
}

fn preset(name: &str) -> Recipe {
    let path = format!("{}/../../assets/caves/{name}.cave.ron", env!("CARGO_MANIFEST_DIR"));
    Recipe::from_ron(std::fs::read(path).unwrap()).unwrap()
}

fn held(cave: &CaveWorld, liquid: LiquidId) -> f64 {
    cave.pools().filter(|pool| pool.liquid == liquid).map(|pool| pool.volume_m3).sum()
}

/// What the cave must have been generated with, by its pools and its ledger.
fn balance(cave: &CaveWorld, liquid: LiquidId) -> f64 {
    let ledger = cave.liquid_ledger(liquid);
    held(cave, liquid) + ledger.drained_m3 + ledger.quenched_m3 + ledger.buried_m3
        - ledger.poured_m3
        - ledger.sprung_m3
}

/// The height of the liquid that is over a point.
fn level(cave: &CaveWorld, at: [f32; 3]) -> Option<f32> {
    cave.liquid_at(at.into()).map(|liquid| at[1] + liquid.depth)
}

/// Runs liquids to rest, and gives the seconds that took.
#[track_caller]
fn run(cave: &mut CaveWorld) -> f32 {
    let ticks = (0..200_000).find(|_| {
        cave.flow(1);
        !cave.is_flowing()
    });
    ticks.expect("it never comes to rest") as f32 / TICKS_PER_SECOND as f32
}

fn anywhere(rng: &mut Rng, min: Vec3, max: Vec3) -> Vec3 {
    min + (max - min) * Vec3::new(rng.unit(), rng.unit(), rng.unit())
}

/// A dig, a fill, an undo or an edit of liquid, between two corners. It may well be refused.
fn random_edit(rng: &mut Rng, min: Vec3, max: Vec3) -> Edit {
    let (position, liquid) = (anywhere(rng, min, max), if rng.chance(0.1) { LAVA } else { WATER });
    let brush = Brush::sphere(position, rng.between(0.4, 2.2));
    match rng.below(40) {
        0..14 => Edit::Dig(brush),
        14..25 => Edit::Fill(brush),
        25..33 => Edit::Pour { position, liquid, volume_m3: rng.between(0.0, 12.0) },
        33..38 => Edit::Drain { position, volume_m3: rng.between(0.0, 60.0) },
        _ => Edit::Undo,
    }
}
