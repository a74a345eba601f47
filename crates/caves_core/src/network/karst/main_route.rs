//! Finds a link a way that can be walked. Its plan comes first, so it never passes over itself, and then its
//! fall is shared out along that.

use std::f32::consts::TAU;

use caves_seed::Rng;
use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};

use super::Growth;
use crate::network::Site;

/// Plans that are tried for a link. All but the first go round by some other place, and so are longer.
const TRIES: usize = 12;
/// The share of a walkway's grade that is used, since a meander bends more tightly than a walkway.
const GRADE_SHARE: f32 = 0.8;

impl Growth<'_> {
    /// Opens a gentle way between two open nodes, and gives its nodes. `walked` has the points of every
    /// walkway so far, and gains its own.
    pub(super) fn open_walk(&mut self, [from, to]: [u32; 2], walked: &mut Vec<Vec3>) -> Option<Vec<u32>> {
        let (nodes, line) = (0..TRIES).find_map(|tried| {
            let columns = self.columns_between([from, to], tried > 0)?;
            let line = self.line_over(&columns, [from, to])?;
            let is_clear =
                line.iter().all(|&point| self.site.bounds.spare_room(&self.site.player, point) > 0.0)
                    && !clashes(self.site, &line, walked);
            Some((self.nodes_along(&columns, &line, [from, to]).filter(|_| is_clear)?, line))
        })?;
        self.open_line(&nodes, &line);
        walked.extend(line);
        for &node in &nodes {
            self.conduits.mark_walked(node);
            let height = self.rock.at(node).y;
            for other in self.rock.nodes_of(self.rock.column_of(node)) {
                let is_near = (self.rock.at(other).y - height).abs() < 1.4 * self.site.gauge.storey;
                self.rock.nodes[other as usize].is_soluble &= !is_near || self.conduits.is_open(other);
            }
        }
        Some(nodes)
    }

    /// The columns of the cheapest way between two nodes on the plan, or of one that `goes_round`.
    fn columns_between(&mut self, ends: [u32; 2], goes_round: bool) -> Option<Vec<u32>> {
        let Self { rock, conduits, search, rng, .. } = self;
        let ([from, to], [start, end]) = (ends.map(|end| rock.column_of(end)), ends.map(|end| rock.at(end)));
        let place = |column: u32| rock.columns[column as usize].place;
        let is_free = |column: u32| {
            let [gone, left] = [start, end].map(|end| end.xz().distance(place(column)));
            let height = start.y.lerp(end.y, gone / (gone + left).max(1e-3));
            let mut near =
                rock.nodes_of(column).filter(|&node| (rock.at(node).y - height).abs() < rock.spacing);
            near.clone().any(|node| rock.nodes[node as usize].is_soluble)
                && !near.any(|node| conduits.is_open(node))
        };
        let mut way = vec![from];
        for goal in goes_round.then(|| rng.below(rock.columns.len()) as u32).into_iter().chain([to]) {
            let steps_from = |column: u32, steps: &mut Vec<_>| {
                for side in &rock.columns[column as usize].sides {
                    let next = side.column;
                    let is_allowed =
                        if next == to { goal == to } else { is_free(next) && !way.contains(&next) };
                    if is_allowed {
                        steps.push((
                            next,
                            side.resistance * side.resistance * place(column).distance(place(next)),
                        ));
                    }
                }
            };
            let pull = |column| 0.3 * place(column).distance(place(goal));
            let leg = search.cheapest(*way.last()?, |column| column == goal, pull, steps_from)?;
            way.extend(&leg[1..]);
        }
        (way.len() > 1).then_some(way)
    }

    /// A winding line over `columns`, if it is long enough to fall gently from one node to the other.
    fn line_over(&mut self, columns: &[u32], ends: [u32; 2]) -> Option<Vec<Vec3>> {
        let ([start, end], last) = (ends.map(|end| self.rock.at(end)), columns.len() - 1);
        let corner = |(n, &column): (usize, &u32)| match n {
            0 => start,
            _ if n == last => end,
            _ => self.rock.columns[column as usize]
                .place
                .extend(start.y.lerp(end.y, n as f32 / last as f32))
                .xzy(),
        };
        let corners: Vec<Vec3> = columns.iter().enumerate().map(corner).collect();
        let mut line = self.winding(&corners, f32::MAX, 0.0);
        let runs: Vec<f32> = line.windows(2).map(|leg| leg[0].xz().distance(leg[1].xz())).collect();
        let shares = shares_of_fall(self.site, &runs, (end.y - start.y).abs(), &mut self.rng)?;
        let mut fallen = 0.0;
        for (point, share) in line[1..].iter_mut().zip(shares) {
            fallen += share;
            point.y = start.y.lerp(end.y, fallen);
        }
        *line.last_mut()? = end;
        Some(line)
    }

    /// The node of each column that is nearest to the line, if none of them is taken.
    fn nodes_along(&self, columns: &[u32], line: &[Vec3], [from, to]: [u32; 2]) -> Option<Vec<u32>> {
        let points = line.iter().step_by((line.len() - 1) / (columns.len() - 1));
        let between = columns.iter().zip(points).take(columns.len() - 1).skip(1).map(|(&column, &point)| {
            self.rock.nearest(self.rock.nodes_of(column), point).filter(|&node| !self.conduits.is_open(node))
        });
        [Some(from)].into_iter().chain(between).chain([Some(to)]).collect()
    }
}

/// The share of a `fall` that each leg takes, given their `runs`: none near the ends, where other ways
/// meet it, and between them as much in ramps and as little in flats as the grade allows.
fn shares_of_fall(site: &Site, runs: &[f32], fall: f32, rng: &mut Rng) -> Option<Vec<f32>> {
    let (total, landing): (f32, f32) = (runs.iter().sum(), 2.5 * site.gauge.apart);
    let (mut gone, mut phase) = (0.0, rng.unit() * TAU);
    // For each leg: its run if it may slope, and how much it would rather.
    let legs = runs.iter().map(|&run| {
        let is_landing = gone < landing || gone + run > total - landing;
        gone += run;
        phase += rng.between(0.3, 1.7) * run / (3.0 * site.gauge.apart);
        Vec2::new(if is_landing { 0.0 } else { run }, (0.4 + 0.8 * libm::sinf(phase)).clamp(0.02, 1.0))
    });
    let legs: Vec<Vec2> = legs.collect();
    let steepest = GRADE_SHARE * site.gauge.grade;
    [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().find_map(|evenness| {
        let weights = legs.iter().map(|leg| leg.x * leg.y.lerp(1.0, evenness));
        let all: f32 = weights.clone().sum();
        (fall <= steepest * all).then(|| weights.map(|weight| weight / all.max(1e-6)).collect())
    })
}

/// Whether `line` would cut into the floor of one of the `others`, or its own.
fn clashes(site: &Site, line: &[Vec3], others: &[Vec3]) -> bool {
    let (gauge, leg) = (&site.gauge, line[0].xz().distance(line[1].xz()));
    let is_in_the_way = |point: Vec3, other: &Vec3| {
        let (step, apart) = (point - other, gauge.apart + 0.5 * leg);
        step.xz().length_squared() < apart * apart
            && (0.2 * site.voxel_size..gauge.storey).contains(&step.y.abs())
    };
    let own_neighbors = (2.0 * gauge.apart / leg.max(site.voxel_size)) as usize + 2;
    line.iter().enumerate().any(|(n, &point)| {
        others.iter().chain(&line[..n.saturating_sub(own_neighbors)]).any(|other| is_in_the_way(point, other))
    })
}
