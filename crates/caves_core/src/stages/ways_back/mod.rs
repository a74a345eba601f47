//! Gives every pit a way out, and proves that none is left.
//!
//! The [`places`] where the player can come to rest are found once, and again only where the rock changes. Each
//! round takes a [`verdict`] on them and does some [`mending`], until there is nothing to mend. A mend may
//! spoil a floor beside it, so only the last verdict is trusted.

mod course;
mod earthworks;
mod gully;
mod joins;
mod lanes;
mod measures;
mod mending;
mod pits;
mod places;
mod scree;
mod shafts;
mod site;
mod verdict;

use earthworks::Earthworks;
use glam::Vec3;
use measures::Measures;
use mending::Round;
use places::{NONE, Places};
use site::Site;
use verdict::{Start, Verdict};

use super::{loose_rock::settle, regions::entrances};
use crate::{draft::Draft, regions::Regions, sector::Unmet};

const MOST_ROUNDS: usize = 12;

pub(crate) fn ways_back(draft: &mut Draft) {
    if !draft.layout(|layout| layout.no_traps) {
        return;
    }
    let (regions, measures) = (Regions::label(&draft.field), Measures::new(draft));
    let starts = starts(draft, &regions);
    let (mut site, mut places) = (Site::new(draft, &regions, measures), Places::new(&draft.field, measures));
    let (fixed_lanes, mut ways) = (site.lanes.clone(), Vec::<Vec<Vec3>>::new());
    let seed = draft.seed().derive("ways back", []);
    let (earthworks, mut rng) = (Earthworks::new(seed), seed.rng());
    for number in 0..=MOST_ROUNDS {
        places.refresh(&draft.field);
        let verdict = Verdict::new(&places, &site, &starts);
        let fault = trapped(draft, &places, &verdict);
        if number == MOST_ROUNDS {
            return draft.unmet.extend(fault);
        }
        // A way that cannot be walked has no claim to its room. Nor, halfway, has one that may be what is
        // stopping a mend.
        let count = ways.len();
        ways.retain(|floors| number != MOST_ROUNDS / 2 && can_be_walked(&places, &verdict, floors));
        if ways.len() < count {
            site.lanes = fixed_lanes.clone();
            ways.iter().for_each(|floors| site.lanes.add_way(floors));
        }
        let mut round = Round {
            number,
            field: &mut draft.field,
            places: &mut places,
            site: &mut site,
            verdict,
            earthworks: &earthworks,
            rng: &mut rng,
            ways: Vec::new(),
            has_built: false,
        };
        round.mend();
        let Round { ways: built, has_built, .. } = round;
        let fallen = if number == 0 || has_built { settle(draft) } else { Vec::new() };
        if !has_built && fallen.is_empty() && fault.is_none() {
            // If nothing needed mending, the next stage need not label the air again.
            draft.regions = (number == 0).then_some(regions);
            return;
        }
        fallen.into_iter().for_each(|changed| places.spoil(changed));
        ways.extend(built);
    }
}

/// Where the player may start or is promised a way to: entrances first, and then portals and the ends of routes.
fn starts(draft: &Draft, regions: &Regions) -> Vec<Start> {
    let is_portal = |name: &String| draft.portals.iter().any(|portal| portal.name == *name);
    let ends = draft
        .routes
        .iter()
        .flat_map(|route| [(&route.from, route.points.first()), (&route.to, route.points.last())]);
    let ends = ends.filter_map(|(name, point)| point.filter(|_| !is_portal(name)).copied());
    let points =
        entrances(draft, regions).into_iter().chain(draft.portals.iter().map(|portal| portal.path[0]));
    let start = |point: Vec3| {
        Some(Start { point: point / draft.voxel_size, part: regions.near(&draft.field, point)? })
    };
    points.chain(ends).filter_map(start).collect()
}

fn can_be_walked(places: &Places, verdict: &Verdict, floors: &[Vec3]) -> bool {
    let [start, end] = [floors[0], floors[floors.len() - 1]]
        .map(|floor| places.landing(floor + Vec3::Y * (1.0 + places.skin())));
    start.zip(end).is_some_and(|(start, end)| verdict.are_joined(start, end))
}

fn trapped(draft: &Draft, places: &Places, verdict: &Verdict) -> Option<Unmet> {
    let largest = verdict.faults().max_by_key(|patch| patch.size)?;
    let trapped: usize = verdict.faults().map(|patch| patch.size).sum();
    let reached: usize =
        verdict.patches.iter().filter(|patch| patch.reached != NONE).map(|patch| patch.size).sum();
    let at = places.foot(largest.first) * draft.voxel_size + draft.origin();
    Some(Unmet::Trapped { percent: 100.0 * trapped as f32 / reached as f32, at })
}
