//! The floor as a graph, with a node in the middle of each cell that it crosses. Positions are the
//! walker's soles, and lengths are in voxels.

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{
    Nearby, Player,
    body::{Body, Footing, Judgement},
    floor::floor_cells,
    leap::{self, Leaping},
    search::{Entry, Graph},
};
use crate::{
    field::Voxels,
    space::{GridBox, split},
};

const HEADINGS: [IVec2; 4] = [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y];
/// Columns along each side of a tile.
const TILE: i32 = 16;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    sole: Vec3,
    footing: Footing,
    /// Its place in `columns`.
    column: u32,
    /// Another floor in the same column.
    other: u32,
}

pub(super) struct Walker<'a> {
    rock: &'a Nearby<'a>,
    body: Body<'a>,
    leaping: Option<Leaping>,
    nodes: Vec<Node>,
    /// Where each tile starts in `columns`.
    tiles: FxHashMap<IVec2, u32>,
    /// The floor last found in each column.
    columns: Vec<u32>,
}

impl<'a> Walker<'a> {
    pub fn new(rock: &'a Nearby<'a>, size: Player, step: f32, judgement: Judgement) -> Self {
        let (nodes, tiles, columns) = Default::default();
        Self { rock, body: Body::new(rock, size, step, judgement), leaping: None, nodes, tiles, columns }
    }

    pub fn leaping(self, leaping: Leaping) -> Self {
        Self { leaping: Some(leaping), ..self }
    }

    /// The firm footing within `reach` above or below a point in the middle of a column.
    fn firm_node(&mut self, point: Vec3, reach: f32) -> Option<u32> {
        let column = self.column(point);
        self.node(column, point, reach).filter(|&node| self.nodes[node as usize].footing == Footing::Firm)
    }

    fn column(&mut self, point: Vec3) -> u32 {
        let cell = split(point).0.xz();
        let first = *self.tiles.entry(cell >> TILE.ilog2()).or_insert_with(|| {
            self.columns.extend([NONE; (TILE * TILE) as usize]);
            self.columns.len() as u32 - (TILE * TILE) as u32
        });
        first + (cell & (TILE - 1)).dot(IVec2::new(1, TILE)) as u32
    }

    /// The node within `reach` above or below a point in the middle of a column.
    #[inline]
    fn node(&mut self, column: u32, point: Vec3, reach: f32) -> Option<u32> {
        // Floors are over a cell apart, so one this near is the one that a fresh look would find.
        if let Some(known) = self.known(column, point.y, reach.min(1.0)) {
            return Some(known);
        }
        let (sole, footing) = self.body.stand(point, reach)?;
        self.known(column, sole.y, 0.0).or_else(|| {
            let node = self.nodes.len() as u32;
            let other = std::mem::replace(&mut self.columns[column as usize], node);
            self.nodes.push(Node { sole, footing, column, other });
            Some(node)
        })
    }

    #[inline]
    fn known(&self, column: u32, height: f32, reach: f32) -> Option<u32> {
        let mut next = self.columns[column as usize];
        while let Some(node) = self.nodes.get(next as usize) {
            if (node.sole.y - height).abs() <= reach {
                return Some(next);
            }
            next = node.other;
        }
        None
    }

    /// The next firm footing along an axis: in the next column, or beyond the face of a step.
    #[inline]
    fn beside(&mut self, start: u32, heading: IVec2) -> Option<u32> {
        let from = self.nodes[start as usize];
        let mut last = from;
        for passed in 0..=self.body.riser {
            let point = last.sole + Vec3::new(heading.x as f32, 0.0, heading.y as f32);
            let in_tile = IVec2::new(last.column as i32, last.column as i32 / TILE) & (TILE - 1);
            let column = if (in_tile + heading) & -TILE == IVec2::ZERO {
                last.column.wrapping_add_signed(heading.dot(IVec2::new(1, TILE)))
            } else {
                self.column(point)
            };
            let node = self.node(column, point, self.body.grade.max(self.body.step))?;
            last = self.nodes[node as usize];
            let rise = (last.sole.y - from.sole.y).abs();
            match last.footing {
                Footing::Firm if passed == 0 && self.body.is_gradual(rise, 1.0) => return Some(node),
                Footing::Firm => return self.can_cross(start, node, passed).then_some(node),
                Footing::Steep if rise <= self.body.step => {}
                _ => break,
            }
        }
        None
    }

    #[cold]
    fn can_cross(&self, from: u32, to: u32, steep: usize) -> bool {
        self.body.can_cross(self.position(from), self.position(to), steep)
    }
}

impl Graph for Walker<'_> {
    fn pulls(&self) -> usize {
        1
    }

    fn enter(&mut self, point: Vec3) -> Option<Entry> {
        let sole = self.rock.floor_beneath(point)?;
        let (middle, reach) = (split(sole).0.xz().as_vec2() + 0.5, self.body.radius as i32 + 3);
        let around = (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| IVec2::new(x, z)));
        let around = around.map(|offset| middle + offset.as_vec2());
        let by_distance =
            |a: &Vec2, b: &Vec2| a.distance_squared(sole.xz()).total_cmp(&b.distance_squared(sole.xz()));
        let mut firm_node = |place: Vec2| {
            let place = Vec3::new(place.x, sole.y, place.y);
            let node = self.firm_node(place, 2.0 + place.distance(sole))?;
            let eye = sole.with_y(point.y.min(sole.y + self.body.height));
            self.rock.sees(eye, self.position(node) + Vec3::Y * self.body.radius).then_some(node)
        };
        // The nearest column nearly always serves, and sorting the rest is slow. On a cell's edge, several
        // are as near, and both ways of choosing take the first.
        let nearest = [Vec2::NEG_ONE, Vec2::NEG_Y, Vec2::NEG_X, Vec2::ZERO].map(|offset| middle + offset);
        let node = firm_node(nearest.into_iter().min_by(by_distance)?).or_else(|| {
            let mut around: Vec<Vec2> = around.collect();
            around.sort_by(by_distance);
            around.into_iter().find_map(firm_node)
        })?;
        let at = self.position(node);
        Some(Entry { node, at, exact: self.line(at, sole, &mut Vec::new()).then_some(sole) })
    }

    #[inline]
    fn position(&self, node: u32) -> Vec3 {
        self.nodes[node as usize].sole
    }

    fn nodes_in(&mut self, samples: GridBox) -> Vec<u32> {
        let cells = floor_cells(self.rock, samples).into_iter();
        let mut nodes: Vec<u32> =
            cells.filter_map(|cell| self.firm_node(cell.as_vec3() + 0.5, 0.51)).collect();
        nodes.retain(|&node| samples.contains(split(self.position(node)).0));
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    fn sight(&self) -> IVec3 {
        let Body { radius, height, grade, step, riser, .. } = self.body;
        let (columns, leap) = ((riser + 1) as f32, self.leaping.map_or(Vec3::ZERO, Leaping::sight));
        let upright = columns * grade.max(step) + height + step + radius * (1.0 + grade);
        (Vec3::new(columns + radius, upright, columns + radius) + leap + 3.0).ceil().as_ivec3()
    }

    #[inline]
    fn walks(&mut self, node: u32, found: &mut Vec<u32>) {
        for heading in HEADINGS {
            if let Some(next) = self.beside(node, heading) {
                found.push(next);
            }
        }
    }

    #[inline]
    fn leaps(&mut self, node: u32, found: &mut Vec<u32>) {
        let (Some(leaping), from) = (self.leaping, self.position(node)) else { return };
        for heading in HEADINGS {
            if self.beside(node, heading).is_none() {
                let (rock, size) = (self.rock, (self.body.radius, self.body.height));
                found.extend(leaping.landings(rock, from, heading).find_map(|floor| {
                    let next = self.firm_node(floor, 0.5)?;
                    leap::is_clear(rock, from, self.position(next), size).then_some(next)
                }));
            }
        }
    }

    fn trace(&self, nodes: &[u32], _: Vec3, _: Vec3) -> Vec<Vec3> {
        let mut points = vec![self.position(nodes[0])];
        for pair in nodes.windows(2) {
            let (from, to) = (self.position(pair[0]), self.position(pair[1]));
            let is_leap = self.leaping.is_some()
                && from.xz().distance(to.xz()) > 1.5
                && !self.line(from, to, &mut Vec::new());
            if is_leap {
                points.extend(leap::arc(from, to));
            } else {
                points.push(to);
            }
        }
        points
    }

    fn line(&self, from: Vec3, to: Vec3, passed: &mut Vec<Vec3>) -> bool {
        // A leap is kept whole, so no line starts or ends in mid-air.
        let is_aloft = |sole: Vec3| self.rock.depth(sole) < -0.05;
        if self.leaping.is_some() && (is_aloft(from) || is_aloft(to)) {
            return false;
        }
        let steps = from.xz().distance(to.xz()) as u32 + 1;
        let run = from.xz().distance(to.xz()) / steps as f32;
        let reach = (self.body.grade * run).max(self.body.step) + 0.01;
        let (mut last, mut firm, mut steep) = (from.y, from, 0);
        for step in 1..=steps {
            let point = from.lerp(to, step as f32 / steps as f32).with_y(last);
            let Some((sole, footing)) = self.body.stand(point, reach) else { return false };
            let rise = (sole.y - firm.y).abs();
            match footing {
                Footing::Firm
                    if steep == 0 && self.body.is_gradual(rise, run)
                        || self.body.can_cross(firm, sole, steep) =>
                {
                    (firm, steep) = (sole, 0)
                }
                Footing::Steep if rise <= self.body.step && steep < self.body.riser => steep += 1,
                _ => return false,
            }
            last = sole.y;
            passed.push(sole);
        }
        steep == 0 && (last - to.y).abs() < 0.5
    }

    fn eased(&self, sole: Vec3) -> Vec3 {
        self.body.eased(sole)
    }

    fn center(&self, sole: Vec3) -> Vec3 {
        sole + Vec3::Y * (self.body.height / 2.0)
    }
}
