//! The floor as a graph, with a node in the middle of each cell that it crosses. Positions are the
//! walker's soles, and lengths are in voxels.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::{
    Column, Nearby,
    capsule::{KNOWN_REACH, THINNEST, ball_fits},
    grade_of,
    search::{Entry, Graph},
};
use crate::space::split;

/// How far below an end its floor may lie.
const LONGEST_DROP: f32 = 256.0;
/// How wide the steep face of a step may be, in cells.
const RISER: usize = 2;
/// How far a walker keeps from a drop. It is over half the gap between two looks along a line.
const BRINK: f32 = 0.7;
/// Columns along each side of a tile.
const TILE: i32 = 16;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
enum Footing {
    Firm,
    Steep,
    /// The body does not fit, or is at the brink of a drop.
    Unfit,
}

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
    radius: f32,
    height: f32,
    grade: f32,
    step: f32,
    nodes: Vec<Node>,
    /// Where each tile starts in `columns`.
    tiles: FxHashMap<IVec2, u32>,
    /// The floor last found in each column.
    columns: Vec<u32>,
}

impl<'a> Walker<'a> {
    pub fn new(rock: &'a Nearby<'a>, radius: f32, height: f32, max_slope: f32, step: f32) -> Self {
        // Samples are bytes, so the floor they hold wavers by a little.
        let (radius, grade) = (radius.max(THINNEST), grade_of(max_slope) + 0.02);
        let (nodes, tiles, columns) = Default::default();
        Self { rock, radius, height, grade, step, nodes, tiles, columns }
    }

    /// The floor within `reach` above or below a point.
    #[inline]
    fn stand(&self, point: Vec3, reach: f32) -> Option<(Vec3, Footing)> {
        let column = Column::new(self.rock, point);
        let floor = column.floor(reach, reach)?;
        // A round foot rests higher on a slope. What it can step over is not in its way.
        let grade = floor.grade.min(self.grade);
        let foot = floor.height + self.radius * (1.0 + grade * grade).sqrt();
        let bottom = foot + self.step.max(if self.radius <= KNOWN_REACH { 0.25 } else { 0.5 });
        let top = bottom.max(foot + self.height - 2.0 * self.radius);
        let deepest = column.deepest(bottom, top);
        let fits = deepest <= -self.radius && self.radius <= KNOWN_REACH
            || deepest < 0.0 && self.fits(point, bottom, top);
        let firm = if floor.grade <= self.grade { Footing::Firm } else { Footing::Steep };
        let sole = point.with_y(floor.height);
        // Deep rock underfoot cannot be at an edge.
        let safe = fits && (column.deepest(sole.y - 1.0, sole.y - 1.0) >= BRINK || !self.is_at_brink(sole));
        Some((sole, if safe { firm } else { Footing::Unfit }))
    }

    fn is_at_brink(&self, sole: Vec3) -> bool {
        let drop = self.step + self.grade + 0.25;
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .any(|side| Column::new(self.rock, sole + side * BRINK).deepest(sole.y - drop, sole.y) < 0.0)
    }

    /// Whether balls fit all the way from one height to another.
    fn fits(&self, point: Vec3, bottom: f32, top: f32) -> bool {
        let balls = ((top - bottom) / self.radius.max(2.0) * 2.0) as u32 + 1;
        let height = |ball: u32| bottom + (top - bottom) * ball as f32 / balls as f32;
        (0..=balls).all(|ball| ball_fits(self.rock, point.with_y(height(ball)), self.radius))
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
        let (sole, footing) = self.stand(point, reach)?;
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
    fn beside(&mut self, from: Node, heading: IVec2) -> Option<u32> {
        let mut last = from;
        for passed in 0..=RISER {
            let point = last.sole + Vec3::new(heading.x as f32, 0.0, heading.y as f32);
            let in_tile = IVec2::new(last.column as i32, last.column as i32 / TILE) & (TILE - 1);
            let column = if (in_tile + heading) & -TILE == IVec2::ZERO {
                last.column.wrapping_add_signed(heading.dot(IVec2::new(1, TILE)))
            } else {
                self.column(point)
            };
            let node = self.node(column, point, self.grade.max(self.step))?;
            last = self.nodes[node as usize];
            let steppable = (last.sole.y - from.sole.y).abs() <= self.step;
            match last.footing {
                Footing::Firm if passed == 0 || steppable => return Some(node),
                Footing::Steep if steppable => {}
                _ => break,
            }
        }
        None
    }
}

impl Graph for Walker<'_> {
    fn pulls(&self) -> usize {
        1
    }

    fn enter(&mut self, point: Vec3) -> Option<Entry> {
        let sole = point.with_y(Column::new(self.rock, point).floor(LONGEST_DROP, 1.0)?.height);
        let (middle, reach) = (split(sole).0.xz().as_vec2() + 0.5, self.radius as i32 + 3);
        let around = (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| IVec2::new(x, z)));
        let mut around: Vec<Vec2> = around.map(|offset| middle + offset.as_vec2()).collect();
        around.sort_by(|a, b| a.distance_squared(sole.xz()).total_cmp(&b.distance_squared(sole.xz())));
        let node = around.into_iter().find_map(|place| {
            let place = Vec3::new(place.x, sole.y, place.y);
            let column = self.column(place);
            let node = self.node(column, place, 2.0 + place.distance(sole))?;
            let Node { sole: at, footing, .. } = self.nodes[node as usize];
            let eye = sole.with_y(point.y.min(sole.y + self.height));
            (footing == Footing::Firm && self.rock.sees(eye, at + Vec3::Y * self.radius)).then_some(node)
        })?;
        let at = self.position(node);
        Some(Entry { node, at, exact: self.line(at, sole, &mut Vec::new()).then_some(sole) })
    }

    #[inline]
    fn position(&self, node: u32) -> Vec3 {
        self.nodes[node as usize].sole
    }

    #[inline]
    fn neighbors(&mut self, node: u32, found: &mut Vec<u32>) {
        let from = self.nodes[node as usize];
        for heading in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
            if let Some(next) = self.beside(from, heading) {
                found.push(next);
            }
        }
    }

    fn trace(&self, nodes: &[u32], _: Vec3, _: Vec3) -> Vec<Vec3> {
        nodes.iter().map(|&node| self.position(node)).collect()
    }

    fn line(&self, from: Vec3, to: Vec3, passed: &mut Vec<Vec3>) -> bool {
        let steps = from.xz().distance(to.xz()) as u32 + 1;
        let reach = (self.grade * from.xz().distance(to.xz()) / steps as f32).max(self.step) + 0.01;
        let (mut last, mut firm, mut steep) = (from.y, from.y, 0);
        for step in 1..=steps {
            let point = from.lerp(to, step as f32 / steps as f32).with_y(last);
            let Some((sole, footing)) = self.stand(point, reach) else { return false };
            let steppable = (sole.y - firm).abs() <= self.step;
            match footing {
                Footing::Firm if steep == 0 || steppable => (firm, steep) = (sole.y, 0),
                Footing::Steep if steppable && steep < RISER => steep += 1,
                _ => return false,
            }
            last = sole.y;
            passed.push(sole);
        }
        steep == 0 && (last - to.y).abs() < 0.5
    }

    fn center(&self, sole: Vec3) -> Vec3 {
        sole + Vec3::Y * (self.height / 2.0)
    }
}
