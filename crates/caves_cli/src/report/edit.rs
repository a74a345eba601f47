//! The part of the report that says what each edit did.

use std::{collections::BTreeMap, fmt};

use caves_core::{CaveWorld, Outcome, Volumes};
use serde::Serialize;

#[derive(Serialize)]
pub struct EditReport {
    removed_m3: f32,
    removed: ByMaterial,
    added: ByMaterial,
    fallen: ByMaterial,
    pieces: usize,
    painted_m3: f32,
    opened: usize,
    crystals_mined: u32,
    taken: usize,
    unlocked: bool,
    breaches: usize,
    /// Negative for a drain.
    poured_m3: f64,
}

/// Cubic metres, by the name of their material.
#[derive(Default, Serialize)]
struct ByMaterial(BTreeMap<String, f32>);

impl<'a> FromIterator<(&'a String, f32)> for ByMaterial {
    fn from_iter<I: IntoIterator<Item = (&'a String, f32)>>(volumes: I) -> Self {
        let mut sums = Self::default();
        volumes.into_iter().for_each(|(name, m3)| *sums.0.entry(name.clone()).or_default() += m3);
        sums
    }
}

impl EditReport {
    pub fn new(cave: &CaveWorld, outcome: &Outcome) -> Self {
        let named = |volumes: &[&Volumes]| {
            let volumes = volumes.iter().flat_map(|volumes| volumes.iter());
            volumes.map(|(material, m3)| (&cave.materials()[material].name, m3)).collect()
        };
        let fallen: Vec<_> = outcome.fallen.iter().map(|piece| &piece.materials).collect();
        Self {
            removed_m3: outcome.removed_m3,
            removed: named(&[&outcome.removed]),
            added: named(&[&outcome.added]),
            fallen: named(&fallen),
            pieces: fallen.len(),
            painted_m3: outcome.painted_m3,
            opened: outcome.opened.len(),
            crystals_mined: outcome.mined.iter().map(|mined| u32::from(mined.amount)).sum(),
            taken: outcome.taken.len(),
            unlocked: outcome.unlocked.is_some(),
            breaches: outcome.breaches.len(),
            poured_m3: outcome.liquid.map_or(0.0, |(_, m3)| m3),
        }
    }
}

/// Writes the totals of all the edits, if there are any.
pub(super) fn sum_up(f: &mut fmt::Formatter<'_>, edits: &[EditReport]) -> fmt::Result {
    if edits.is_empty() {
        return Ok(());
    }
    let removed: f32 = edits.iter().map(|edit| edit.removed_m3).sum();
    let opened: usize = edits.iter().map(|edit| edit.opened).sum();
    writeln!(f, "edits {}: {removed:.1} m³ removed, regions opened {opened}", edits.len())?;
    let mut line = |title: &str, volumes: fn(&EditReport) -> &ByMaterial| {
        let sums: ByMaterial =
            edits.iter().flat_map(|edit| &volumes(edit).0).map(|(name, &m3)| (name, m3)).collect();
        let sums: Vec<String> = sums.0.iter().map(|(name, m3)| format!("{name} {m3:.1}")).collect();
        if sums.is_empty() { Ok(()) } else { writeln!(f, "  m³ {title}: {}", sums.join(", ")) }
    };
    line("removed", |edit| &edit.removed)?;
    line("added", |edit| &edit.added)?;
    line("fallen", |edit| &edit.fallen)
}
