//! The streams: one for each link, and then those from the sinks to the spring of each water table in turn.

use glam::{FloatExt, Vec3, Vec3Swizzles};

use super::{Growth, limestone::Limestone};
use crate::network::Course;

/// The flow of a link's stream, where one sink's is 1.
const MAIN_FLOW: f32 = 5.0;
/// That of the stream which an old water table took from the main one.
const OLD_FLOW: f32 = 3.5;
/// The cost of a metre of open passage, where rock's is about 1.
const OPEN_COST: f32 = 0.25;
/// How strongly a stream is drawn towards its spring, as a cost for each metre that is left.
const PULL: f32 = 1.0;
/// How jagged a stream's course is left.
const KINKS: f32 = 0.15;

/// What the water tends to at one time.
#[derive(Clone, Copy)]
struct Drainage {
    spring: u32,
    /// The height below which passages are full of water.
    table: f32,
}

impl Growth<'_> {
    /// Joins the ends of each link. If there are none, a stream is found its own spring.
    pub(super) fn open_main_streams(&mut self) {
        let site = self.site;
        let ends: Vec<_> = site.wishes.iter().map(|wish| wish.ends.map(|end| self.node_for(end))).collect();
        let mut walked = site.walkways.clone();
        for (number, (wish, ends)) in site.wishes.iter().zip(ends).enumerate() {
            let [Some(from), Some(to)] = ends else { continue };
            let walk = (site.walkable && wish.takes_route)
                .then(|| self.open_walk([from, to], &mut walked))
                .flatten();
            let is_route = walk.is_some() || !site.walkable;
            let Some(way) = walk.or_else(|| self.open_between(from, to)) else { continue };
            self.pour_main_stream(&way);
            if is_route {
                self.plan.courses.push(Course { wish: number, points: self.points_along(&way) });
            }
        }
        if self.conduits.reaches.is_empty() {
            self.open_lone_stream();
        }
    }

    /// The node that stands for an anchor or a portal, which is moved there. `None` if another has it.
    fn node_for(&mut self, position: Vec3) -> Option<u32> {
        let node = self.rock.nearest(self.rock.soluble(), position)?;
        self.open_node(node, position);
        (self.rock.at(node) == position).then_some(node)
    }

    fn open_lone_stream(&mut self) -> Option<()> {
        let nodes: Vec<u32> = self.rock.soluble().collect();
        let spring = self.best_of(32, &nodes, |growth, node| -growth.rock.at(node).y)?;
        let far = |growth: &Self, node| growth.rock.at(node).distance(growth.rock.at(spring));
        let source = self.best_of(16, &nodes, far)?;
        let way = self.open_between(source, spring)?;
        self.pour_main_stream(&way);
        Some(())
    }

    /// Opens the way that water would take between two nodes, and lists it from the first to the second.
    fn open_between(&mut self, from: u32, to: u32) -> Option<Vec<u32>> {
        let is_downhill = self.rock.at(from).y >= self.rock.at(to).y;
        let (source, spring) = if is_downhill { (from, to) } else { (to, from) };
        let drainage = Drainage { spring, table: self.rock.at(spring).y + self.rock.spacing / 2.0 };
        let mut way = self.open_stream(source, drainage, |node| node == spring)?;
        if !is_downhill {
            way.reverse();
        }
        (way.len() > 1).then_some(way)
    }

    /// A main stream is as old as the cave, so it has seen every water table.
    fn pour_main_stream(&mut self, way: &[u32]) {
        let (min, max) = self.site.bounds.hollow();
        let ends = [way[0], way[way.len() - 1]].map(|end| self.rock.at(end).y);
        let latest = (ends[0].min(ends[1]) + self.rock.spacing / 2.0).min(min.y.lerp(max.y, 0.3));
        let oldest = if self.karst.water_tables > 1 { min.y.lerp(max.y, 0.7) } else { latest };
        [oldest, latest].into_iter().for_each(|table| self.pour(way, MAIN_FLOW / 2.0, table));
    }

    fn points_along(&self, way: &[u32]) -> Vec<Vec3> {
        let mut points = vec![self.rock.at(way[0])];
        for pair in way.windows(2) {
            let reach = self.conduits.reach_between(pair[0], pair[1]).expect("the way is open");
            let reach = &self.conduits.reaches[reach];
            let mut along = reach.points.clone();
            if reach.nodes[0] != pair[0] {
                along.reverse();
            }
            points.extend(along[1..].iter().map(|&point| self.plan.network.points[point as usize]));
        }
        points
    }

    /// Lowers the water table step by step, and lets each have its share of the sinks.
    pub(super) fn drain(&mut self) -> Option<()> {
        let main: Vec<u32> = self.conduits.reaches.iter().flat_map(|reach| reach.nodes).collect();
        let lowest = main.iter().copied().min_by(|&a, &b| self.rock.at(a).y.total_cmp(&self.rock.at(b).y))?;
        let (tables, sinks) = (self.karst.water_tables as usize, self.count(self.karst.sinks));
        let (min, max) = self.site.bounds.hollow();
        for age in 0..tables {
            // For each node that drains to this table's spring, the next one downstream, or itself.
            let mut downstream = vec![None; self.rock.nodes.len()];
            let drainage = if age + 1 < tables {
                let table = max.y.lerp(min.y, 0.15 + 0.65 * (age + 1) as f32 / tables as f32);
                self.open_old_gallery(table, &main, &mut downstream)
            } else {
                main.iter().for_each(|&node| downstream[node as usize] = Some(node));
                Some(Drainage { spring: lowest, table: self.rock.at(lowest).y + self.rock.spacing / 2.0 })
            };
            let Some(drainage) = drainage else { continue };
            self.plan.network.springs.extend(self.conduits.station(drainage.spring).point);
            for _ in sinks * age / tables..sinks * (age + 1) / tables {
                let Some(sink) = self.new_sink() else { continue };
                if self.run_off(sink, 1.0, drainage, &mut downstream).is_some() {
                    self.plan.network.sinks.extend(self.conduits.station(sink).point);
                }
            }
        }
        Some(())
    }

    /// Opens the way by which the main stream once left, for a spring at the height `table`.
    fn open_old_gallery(
        &mut self,
        table: f32,
        main: &[u32],
        downstream: &mut [Option<u32>],
    ) -> Option<Drainage> {
        let spacing = self.rock.spacing;
        let source =
            self.best_of(12, main, |growth, node| -(growth.rock.at(node).y - table - spacing).abs())?;
        let is_at_table = |&node: &u32| (table - spacing..table).contains(&self.rock.at(node).y);
        let places: Vec<u32> = self.rock.soluble().filter(is_at_table).collect();
        let spring = self.best_of(24, &places, Self::seclusion)?;
        let drainage = Drainage { spring, table };
        downstream[spring as usize] = Some(spring);
        self.run_off(source, OLD_FLOW, drainage, downstream).filter(|()| source != spring).map(|()| drainage)
    }

    /// A node at the top of the rock, away from the passages so far.
    fn new_sink(&mut self) -> Option<u32> {
        let top =
            |rock: &Limestone, column| rock.nodes_of(column).find(|&it| rock.nodes[it as usize].is_soluble);
        let columns = [(); 5].map(|()| self.rng.below(self.rock.columns.len()) as u32);
        let tops = columns.into_iter().filter_map(|column| top(&self.rock, column));
        let tops: Vec<u32> = tops.filter(|&node| !self.conduits.is_open(node)).collect();
        self.best_of(5, &tops, Self::seclusion)
    }

    /// How far `node` is from the nearest passage on the plan, squared.
    fn seclusion(&self, node: u32) -> f32 {
        let gaps = self.conduits.opened.iter().map(|&open| self.rock.at(open) - self.rock.at(node));
        gaps.map(|gap| gap.xz().length_squared()).fold(f32::MAX, f32::min)
    }

    /// Sends `flow` from `source` to the first stream that it meets, and on down that.
    fn run_off(
        &mut self,
        source: u32,
        flow: f32,
        drainage: Drainage,
        downstream: &mut [Option<u32>],
    ) -> Option<()> {
        let way = self.open_stream(source, drainage, |node| downstream[node as usize].is_some())?;
        way.windows(2).for_each(|pair| downstream[pair[0] as usize] = Some(pair[1]));
        let next = |&node: &u32| downstream[node as usize].filter(|&next| next != node);
        let whole: Vec<u32> = std::iter::successors(Some(source), next).collect();
        self.pour(&whole, flow, drainage.table);
        Some(())
    }

    fn open_stream(
        &mut self,
        source: u32,
        drainage: Drainage,
        is_goal: impl Fn(u32) -> bool,
    ) -> Option<Vec<u32>> {
        let Self { rock, conduits, search, site, .. } = self;
        let steps_from = |from: u32, steps: &mut Vec<_>| {
            let effort = |to| effort(rock.at(from), rock.at(to), drainage.table, rock.spacing);
            steps.extend(conduits.onward(from).map(|to| (to, OPEN_COST * effort(to))));
            conduits.openings(rock, site, from, |to, resistance| steps.push((to, resistance * effort(to))));
        };
        let pull = |node| PULL * rock.at(node).distance(rock.at(drainage.spring));
        let way = search.cheapest(source, is_goal, pull, steps_from)?;
        self.open_way(&way, drainage.table, KINKS);
        Some(way)
    }
}

/// The length of a step, weighted by how unwilling water is to take it. Over the `table` it runs downhill.
/// Under it, it can rise too, but keeps near the top.
#[inline]
fn effort(from: Vec3, to: Vec3, table: f32, spacing: f32) -> f32 {
    let (length, rise, depth) = (from.distance(to), to.y - from.y, (table - to.y) / spacing);
    if depth < 0.0 {
        1.2 * length + if rise > 0.0 { 10.0 * rise } else { 0.2 * rise }
    } else {
        length * (1.0 + 2.0 * (depth - 1.0).max(0.0)) + 0.5 * rise.abs()
    }
}
