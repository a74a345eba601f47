//! Fills rivers, and some of the hollows that can hold liquid.

mod beds;
mod hollows;
mod rivers;
mod rules;

pub(crate) use beds::lake_beds;
use caves_seed::Rng;
use hollows::Hollow;
use rules::Rules;

use crate::{
    draft::Draft,
    liquid::{Basin, Body, Cells, UNIT},
    recipe::{Lakes, Liquid, LiquidId},
    sector::Unmet,
    space::Grid,
};

/// How full a lake's top layer is, in units of height. Its surface is then a little under the samples of
/// that layer, so no lower than the rock of any sill there.
const FILL: i64 = UNIT * 7 / 16;

pub(crate) fn lakes(draft: &mut Draft) {
    for (basin, has_surface) in rivers::reaches(draft) {
        let water = draft.read(|recipe, _| recipe.liquid_id(&Liquid::default().name));
        draft.lakes.push(lake(water.expect("every cave has water"), basin, has_surface));
    }
    let rules = Rules::of(draft);
    if !rules.list.is_empty() {
        fill_hollows(draft, &rules);
        check_beds(draft);
    }
}

fn lake(liquid: LiquidId, basin: Basin, has_surface: bool) -> Body {
    let volume = if has_surface { basin.under * UNIT + basin.area * FILL } else { basin.capacity() };
    Body::new(liquid, basin, volume)
}

fn fill_hollows(draft: &mut Draft, rules: &Rules) {
    let (grid, mut rng) = (draft.field.grid, draft.seed().derive("lakes", []).rng());
    let beds: Vec<(usize, Cells)> =
        draft.lake_beds.iter().map(|bed| (bed.rule, bed.core.iter().collect())).collect();
    for hollow in hollows::find(draft) {
        let beds: Vec<_> = beds.iter().filter(|(_, core)| !core.and(&hollow.cells).is_empty()).collect();
        // A bed is kept for the liquid that it was made for. Any other hollow goes to the first that wants it.
        let wanted = rules.list.iter().enumerate().filter(|(number, rule)| match beds.first() {
            Some((made_for, _)) => number == made_for,
            None => rules.holds(rule, grid.position(hollow.bottom)),
        });
        let cores = || beds.iter().map(|(_, core)| core);
        let mut filled =
            wanted.map(|(_, rule)| (rule, basins(grid, &hollow, cores(), &rule.lakes, &mut rng)));
        let Some((rule, basins)) = filled.find(|(_, basins)| !basins.is_empty()) else { continue };
        for basin in basins {
            let is_flooded = hollow.is_sealed && basin.cells == hollow.cells;
            draft.lakes.push(lake(rule.liquid, basin, !is_flooded));
        }
    }
}

fn check_beds(draft: &mut Draft) {
    for bed in &draft.lake_beds {
        // One layer may be lost to a way along the shore.
        let holds =
            |lake: &Body| lake.top() >= bed.core.max.y - 1 && bed.core.iter().any(|at| lake.cells.has(at));
        if !draft.lakes.iter().any(holds) {
            let at = draft.field.grid.position(((bed.core.min + bed.core.max) / 2).with_y(bed.core.max.y));
            draft.unmet.push(Unmet::Leaky { at: at + draft.origin() });
        }
    }
}

/// The lakes that one rule puts in a hollow, given the cores of the `beds` that lie in it.
fn basins<'a>(
    grid: Grid,
    hollow: &Hollow,
    beds: impl Iterator<Item = &'a Cells>,
    lakes: &Lakes,
    rng: &mut Rng,
) -> Vec<Basin> {
    let bottom = hollow.bottom.y;
    let layer = |depth: f32| (-depth * grid.sector_size().y / grid.voxel_size).round() as i32;
    let (has_lake, is_flooded) =
        (rng.chance(lakes.percent / 100.0), rng.chance(lakes.sealed_percent / 100.0));
    let own = match (layer(lakes.depth.1)..=layer(lakes.depth.0)).contains(&bottom) {
        true if hollow.is_sealed && is_flooded => Some(0),
        true if has_lake => Some(bottom + (lakes.deepest / grid.voxel_size) as i32 - 1),
        _ => None,
    };
    let mut least = lakes.least_m3 / (grid.voxel_size * grid.voxel_size * grid.voxel_size);
    let mut wet = own.max(lakes.table.map(layer)).map_or_else(Cells::default, |top| hollow.cells.up_to(top));
    for core in beds {
        least = 0.0;
        let under_level = hollow.cells.up_to(core.bounds().expect("a core has samples").max.y);
        wet = wet.with(&core.clone().flooded(|key| under_level.tile(key)));
    }
    let basins = wet.pieces().into_iter().filter_map(Basin::new);
    basins.filter(|basin| basin.under > 0 && (basin.under + basin.area) as f32 >= least).collect()
}
