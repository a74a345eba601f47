//! The routes that run along passages.

use glam::Vec3;

use super::{passages_of, site_of};
use crate::{
    draft::Draft,
    navigate::Capsule,
    network::{Course, Site},
    recipe::Passages,
    sector::Route,
    stages::{
        checks::check_route,
        worms::{Post, clear, support},
    },
};

/// Makes each course its link's route, unless a stage has changed that link or put a room in the way.
pub(super) fn lay(draft: &mut Draft, site: &Site, courses: Vec<Course>) {
    for Course { wish, points } in courses {
        let wish = &site.wishes[wish];
        let [from, to] = wish.names.clone();
        let link = draft.links.iter().find(|link| {
            link.from.name == from
                && link.to.name == to
                && [link.from.position, link.to.position] == wish.ends
        });
        let is_laid = draft.routes.iter().any(|route| route.from == from && route.to == to);
        let has_room =
            Route::steps(&points, draft.voxel_size).all(|at| draft.bounds.has_room_for(&draft.player, at));
        if let Some(link) = link.filter(|_| has_room && !is_laid) {
            let points = link.from.face.into_iter().chain(points).chain(link.to.face).collect();
            draft.routes.push(Route { from, to, points });
        }
    }
}

/// Gives each branch of a designer's centreline a route, so that it is kept clear and proved. On a walkable
/// level a route would need a floor, which a branch may be too steep for.
pub(super) fn lay_branches(draft: &mut Draft, passages: &Passages) {
    for branch in passages.graph().branches().into_iter().filter(|_| !draft.walkable) {
        let [from, to] = [branch[0], branch[branch.len() - 1]].map(|end| format!("point {end}"));
        let points = branch.into_iter().map(|point| passages.points[point as usize]).collect();
        draft.routes.push(Route { from, to, points });
    }
}

/// Floors the links' routes on a walkable level, now that nothing but the worms is left to carve. A route that
/// the player still cannot take is dropped, so that the worms make its link another.
pub(crate) fn passage_routes(draft: &mut Draft) {
    if !draft
        .read(|recipe, coord| recipe.level_of(coord).karst.is_some() || passages_of(recipe, coord).is_some())
    {
        return;
    }
    let wishes = site_of(draft).wishes;
    let is_link = |route: &Route| wishes.iter().any(|wish| wish.names.each_ref() == [&route.from, &route.to]);
    let mut routes = std::mem::take(&mut draft.routes);
    if draft.walkable {
        let walkways: Vec<Vec<Post>> =
            routes.iter().filter(|route| is_link(route)).map(|route| posts(draft, route)).collect();
        let landings =
            routes.iter().filter(|route| is_link(route)).flat_map(|route| [&route.from, &route.to]);
        let landings: Vec<Post> = landings.filter_map(|name| landing(draft, name)).collect();
        landings
            .chunks(1)
            .chain(walkways.iter().map(Vec::as_slice))
            .for_each(|posts| support(&mut draft.field, posts));
        walkways.iter().for_each(|posts| clear(&mut draft.field, posts));
    }
    let capsule = Capsule::new(&draft.player, draft.voxel_size);
    routes.retain(|route| !is_link(route) || check_route(draft, &capsule, route).is_none());
    draft.routes = routes;
}

fn posts(draft: &Draft, route: &Route) -> Vec<Post> {
    let gauge = &draft.gauge;
    let middles: Vec<Vec3> = route.every(4.0 * gauge.step).collect();
    middles.into_iter().map(|middle| Post::plain(gauge, gauge.floor_under(middle), gauge.narrow)).collect()
}

/// A floor across the ball of air at an anchor.
fn landing(draft: &Draft, name: &str) -> Option<Post> {
    let (anchor, gauge) = (draft.anchor(name)?, &draft.gauge);
    let radius = anchor.radius.clamp(gauge.narrow, 2.0 * gauge.apart);
    Some(Post::plain(gauge, gauge.floor_under(anchor.position), radius))
}
