//! What a network must know of its sector. It is taken from a blank draft, so that no stage and no retry
//! changes it, and a game can be told the network with nothing generated.

use caves_seed::Seed;

use crate::{
    draft::{Draft, End, Link},
    network::{Site, Wish},
    recipe::Recipe,
    sector::{Portal, Route},
    space::SectorCoord,
};

/// The most links that a network serves. Worms make the rest.
const MOST_LINKS: usize = 64;

pub(super) fn site(recipe: &Recipe, world_seed: Seed, coord: SectorCoord) -> Site {
    let blank = Draft::new(recipe, world_seed, coord, false);
    let is_settled = |end: &End| !recipe.level_of(coord).is_placed_by_stage(&end.name);
    let links = blank.links.iter().filter(|link| is_settled(&link.from) && is_settled(&link.to));
    let wish = |Link { from, to }: &Link| Wish {
        names: [from.name.clone(), to.name.clone()],
        ends: [from.position, to.position],
        takes_route: !blank.walkable || from.face.or(to.face).is_none(),
    };
    let mut walkways = Vec::new();
    for portal in blank.portals.iter().filter(|portal| blank.is_walkway(portal)) {
        let [near, far] = Portal::landings(portal.path, blank.gauge.runout);
        walkways.extend(Route::steps(&[near, portal.path[0], portal.path[2], far], blank.gauge.step));
    }
    Site {
        world_seed,
        seed: world_seed.derive("network", coord.0.to_array()),
        voxel_size: blank.voxel_size,
        player: blank.player,
        gauge: blank.gauge,
        walkable: blank.walkable,
        wishes: links.take(MOST_LINKS).map(wish).collect(),
        walkways,
        bounds: blank.bounds,
    }
}
