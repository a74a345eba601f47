//! The network of a designer's own centreline.

use glam::{Vec2, Vec3};

use super::{Course, Network, Plan, Site, centreline::is_steeper, search::Search};
use crate::recipe::Passages;

/// A link takes the shortest way along the edges, if each of its ends is at one of the points.
pub(crate) fn drawn(passages: &Passages, site: &Site) -> Plan {
    let size = |point| Vec2::from(passages.size_at(point)).max(Vec2::splat(site.tightest()));
    let points = &passages.points;
    let mut network = Network {
        points: points.clone(),
        sizes: (0..points.len()).map(size).collect(),
        ..Network::default()
    };
    passages.edges.iter().for_each(|&edge| network.join(edge.into(), passages.form));

    let (graph, mut search) = (passages.graph(), Search::new(points.len()));
    let point_at = |end: Vec3| {
        let gaps = (0..).zip(points).map(|(number, point): (u32, _)| (number, point.distance(end)));
        let near = gaps.filter(|&(_, gap)| gap <= site.voxel_size);
        near.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(number, _)| number)
    };
    let steps_from = |from: u32, steps: &mut Vec<_>| {
        for &to in graph.neighbors(from) {
            let step = points[to as usize] - points[from as usize];
            if !site.walkable || !is_steeper(step, site.gauge.grade) {
                steps.push((to, step.length()));
            }
        }
    };
    let wishes = site.wishes.iter().enumerate().filter(|(_, wish)| wish.takes_route);
    let courses = wishes.filter_map(|(number, wish)| {
        let (from, to) = (point_at(wish.ends[0])?, point_at(wish.ends[1])?);
        let way = search.cheapest(from, |point| point == to, |_| 0.0, steps_from)?;
        let between = way.get(1..way.len() - 1)?.iter().map(|&point| points[point as usize]);
        let points = [wish.ends[0]].into_iter().chain(between).chain([wish.ends[1]]).collect();
        Some(Course { wish: number, points })
    });
    Plan { courses: courses.collect(), network }
}
