//! Carves networks of passages, and lays the routes of the links that they serve.

mod blocks;
mod canvas;
mod hall;
mod relief;
mod routes;
mod site;
mod sweep;

use canvas::Hollows;
use caves_seed::Seed;
pub(crate) use routes::passage_routes;
use site::site;

use crate::{
    draft::Draft,
    network::{self, Network, Plan, Site},
    recipe::{Passages, Recipe},
    space::SectorCoord,
};

pub(crate) fn karst(draft: &mut Draft) {
    let Some(karst) = draft.read(|recipe, coord| recipe.level_of(coord).karst) else { return };
    let site = site_of(draft);
    let Plan { network, courses } = network::grown(&karst, &site);
    let mut hollows = Hollows::of(draft, &network, karst.roughness);
    // The player must fit along a link, however little water has passed.
    courses
        .iter()
        .flat_map(|course| course.points.windows(2))
        .for_each(|leg| hollows.widen([leg[0], leg[1]]));
    hollows.carve(draft);
    blocks::drop_blocks(draft, &network, karst.blocks);
    routes::lay(draft, &site, courses);
}

pub(crate) fn passages(draft: &mut Draft) {
    let Some(passages) = draft.read(|recipe, coord| passages_of(recipe, coord).cloned()) else { return };
    let site = site_of(draft);
    let Plan { network, courses } = network::drawn(&passages, &site);
    let mut hollows = Hollows::of(draft, &network, passages.roughness);
    network.edges.iter().for_each(|&edge| hollows.widen(network.ends(edge)));
    hollows.carve(draft);
    routes::lay(draft, &site, courses);
    routes::lay_branches(draft, &passages);
}

/// What those two stages carve in a sector, in its level's frame.
pub(crate) fn network_of(recipe: &Recipe, seed: Seed, coord: SectorCoord) -> Option<Network> {
    let (karst, passages) = (recipe.level_of(coord).karst, passages_of(recipe, coord));
    let site = (karst.is_some() || passages.is_some()).then(|| site(recipe, seed, coord))?;
    let mut whole = Network::default();
    let plans = [passages.map(|it| network::drawn(it, &site)), karst.map(|it| network::grown(&it, &site))];
    plans.into_iter().flatten().for_each(|plan| whole.append(plan.network));
    Some(whole)
}

/// As with anchors, a level's own centreline is in its home sector alone.
fn passages_of(recipe: &Recipe, coord: SectorCoord) -> Option<&Passages> {
    recipe.level_of(coord).passages.as_ref().filter(|_| recipe.is_home(coord))
}

/// The radius of a round tunnel that the player fits, however wide the level's worms are.
fn tunnel_radius(draft: &Draft) -> f32 {
    let ample = (draft.player.height / 2.0 + 0.65 * draft.voxel_size).max(1.25 * draft.voxel_size);
    draft.radii.narrow.min(ample)
}

fn site_of(draft: &Draft) -> Site {
    let seed = draft.world_seed;
    draft.read(move |recipe, coord| site(recipe, seed, coord))
}
