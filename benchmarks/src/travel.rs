//! What a long game in an endless cave costs in memory, in its saves, and in loading them.

use caves_core::{Brush, CaveWorld, Pipeline, glam::Vec3, save::Form};

use crate::{
    caves::{fresh_seed, preset},
    memory,
    report::{Report, cell},
    timing::once,
};

/// Sectors further than this from the last dig are unloaded, as streaming would, in metres.
const KEPT_WITHIN: f32 = 128.0;

pub fn run(report: &mut Report) {
    let start = Vec3::new(20.0, -40.0, 20.0);
    for kilometres in [5, 50] {
        let at = move |step: i32| start + Vec3::X * 10.0 * step as f32;
        let tunnel =
            (0..100 * kilometres).map(|step| (at(step), Brush::capsule(at(step), at(step + 1), 1.5)));
        measure(report, &format!("a tunnel of {kilometres} km"), tunnel);
    }
    let places = (0..2000).map(|n| start + Vec3::new((n % 50) as f32, 0.0, (n / 50) as f32) * 128.0);
    measure(report, "2,000 digs, each in a new sector", places.map(|at| (at, Brush::sphere(at, 1.5))));
}

fn measure(report: &mut Report, name: &str, digs: impl Iterator<Item = (Vec3, Brush)>) {
    let mut cells = Vec::new();
    let used = memory::measure(|| {
        let mut cave = CaveWorld::generate(&preset("endless"), fresh_seed()).expect("it is valid");
        cells.push(cell("digging, s", once(|| digs.for_each(|(at, brush)| dig(&mut cave, at, brush))) / 1e3));
        for (label, form) in [("durable", Form::Durable), ("compact", Form::Compact)] {
            let mut bytes = Vec::new();
            let saving = once(|| bytes = cave.to_bytes(form));
            let loading =
                once(|| CaveWorld::from_bytes(&bytes, Pipeline::default()).expect("it was just saved"));
            cells.extend([
                cell(format!("{label}, MB"), bytes.len() as f64 / 1e6),
                cell(format!("save {label}, ms"), saving),
                cell(format!("load {label}, ms"), loading),
            ]);
        }
        cave
    });
    cells.push(cell("memory, MB", used.at_rest / 1e6));
    report.row("in `endless`", name, cells);
}

fn dig(cave: &mut CaveWorld, at: Vec3, brush: Brush) {
    cave.dig(brush).expect("it is valid");
    cave.take_changes();
    let (grid, mut far) = (cave.grid(), cave.sector_coords().collect::<Vec<_>>());
    let near = grid.samples_around(at - KEPT_WITHIN, at + KEPT_WITHIN);
    far.retain(|&coord| grid.samples_of(coord).overlap(near).count() == 0);
    far.into_iter().for_each(|coord| cave.unload(coord));
}
