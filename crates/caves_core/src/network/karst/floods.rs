//! What floods add to the streams: loops and dead ends. Water backs up where it has before, so they come in
//! clusters, with long plain passages between.

use super::Growth;

/// The chance that the next one starts beside a junction, and not just anywhere.
const CLUSTERING: f32 = 0.97;
/// Starts that are tried for each one.
const TRIES: usize = 16;
/// After this many the clusters are taken to be full.
const TRIES_IN_CLUSTERS: usize = 12;
/// The flow of a loop, and at the mouth of the longest dead end, where one sink's is 1.
const FLOOD_FLOW: f32 = 0.6;
/// Floods have had no time to wear their corners off, as streams have.
const KINKS: f32 = 0.4;

impl Growth<'_> {
    pub(super) fn flood(&mut self) {
        let is_junction = |&node: &u32| self.conduits.station(node).reaches.len() > 2;
        let mut junctions: Vec<u32> = self.conduits.opened.iter().copied().filter(is_junction).collect();
        let mut are_loops = vec![true; self.count(self.karst.loops)];
        are_loops.resize(are_loops.len() + self.count(self.karst.dead_ends), false);
        self.rng.shuffle(&mut are_loops);
        for is_loop in are_loops {
            junctions.extend((0..TRIES).find_map(|tried| {
                let start = self.flood_start(if tried < TRIES_IN_CLUSTERS { &junctions } else { &[] })?;
                if is_loop { self.open_loop(start) } else { self.open_dead_end(start) }.map(|()| start)
            }));
        }
    }

    /// A node that a passage runs through, and that is not a junction yet.
    fn flood_start(&mut self, junctions: &[u32]) -> Option<u32> {
        let start = match self.pick(junctions) {
            Some(junction) if self.rng.chance(CLUSTERING) => self.stroll(junction, 1),
            _ => *self.conduits.opened.get(self.rng.below(self.conduits.opened.len()))?,
        };
        (self.conduits.station(start).reaches.len() == 2).then_some(start)
    }

    /// The node that is reached by so many `steps` along the passages, never turning back.
    fn stroll(&mut self, start: u32, steps: usize) -> u32 {
        let (mut before, mut node) = (start, start);
        for _ in 0..steps {
            let onward: Vec<u32> = self.conduits.onward(node).filter(|&next| next != before).collect();
            (before, node) = (node, self.pick(&onward).unwrap_or(node));
        }
        node
    }

    /// A count from 1 up. Most are small, and a few are several times `mean`.
    fn mostly_few(&mut self, mean: f32) -> usize {
        1 + (-libm::logf(1.0 - self.rng.unit()) * (mean - 1.0)) as usize
    }

    fn open_loop(&mut self, start: u32) -> Option<()> {
        let steps = 2 + self.mostly_few(3.5);
        let end = self.stroll(start, steps);
        let Self { rock, conduits, search, site, .. } = self;
        if conduits.station(end).reaches.len() != 2 || end == start {
            return None;
        }
        let (from, to) = (rock.at(start), rock.at(end));
        let furthest = from.distance(to) + 3.0 * rock.spacing;
        let steps_from = |node: u32, steps: &mut Vec<_>| {
            conduits.openings(rock, site, node, |next, resistance| {
                let (at, step) = (rock.at(next), rock.at(next) - rock.at(node));
                let is_allowed = if next == end { node != start } else { !conduits.is_open(next) };
                if is_allowed && at.distance(from) + at.distance(to) < furthest {
                    steps.push((next, resistance * (step.length() + step.y.abs())));
                }
            });
        };
        let way = search.cheapest(
            start,
            |node| node == end,
            |node| 0.5 * rock.at(node).distance(to),
            steps_from,
        )?;
        self.open_way(&way, f32::MAX, KINKS);
        self.pour(&way, FLOOD_FLOW, f32::MAX);
        Some(())
    }

    fn open_dead_end(&mut self, start: u32) -> Option<()> {
        let mut way = vec![start];
        for _ in 0..self.mostly_few(2.2) {
            let Self { rock, conduits, site, rng, .. } = self;
            let (node, before) = (way[way.len() - 1], way[way.len().saturating_sub(2)]);
            let heading = (rock.at(node) - rock.at(before)).normalize_or_zero();
            let mut easiest = (f32::MAX, None);
            conduits.openings(rock, site, node, |next, resistance| {
                let step = (rock.at(next) - rock.at(node)).normalize_or_zero();
                // Beside another passage, it would only be an alcove of that.
                let is_crowded = conduits
                    .onward(node)
                    .any(|open| (rock.at(open) - rock.at(node)).normalize_or_zero().dot(step) > 0.6);
                let (turning, sinking) = (2.0 - heading.dot(step), 1.0 - 2.0 * step.y.min(0.0));
                let cost = resistance * rng.between(0.6, 1.4) * turning * sinking;
                if cost < easiest.0 && !is_crowded && !conduits.is_open(next) && !way.contains(&next) {
                    easiest = (cost, Some(next));
                }
            });
            let Some(next) = easiest.1 else { break };
            way.push(next);
        }
        let [.., before, last] = way[..] else { return None };
        // It gives out somewhere short of its last node.
        let end = self.rock.at(before).lerp(self.rock.at(last), self.rng.between(0.55, 1.0));
        self.rock.nodes[last as usize].position = end;
        // Some are fissures and some are tubes, and each narrows towards its end.
        let table = if self.rng.chance(0.4) { f32::MIN } else { f32::MAX };
        self.open_way(&way, table, KINKS);
        (2..=way.len()).for_each(|length| self.pour(&way[..length], FLOOD_FLOW / 4.0, table));
        Some(())
    }
}
