//! The graph of a ball that flies, crawls or digs. Each block of 4³ samples is one word, with a bit where the
//! ball may be, and each connected piece of a word is a node. So the search takes long strides and misses no
//! gap. Lengths are in voxels.

use std::{cell::RefCell, ops::Range};

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use super::{
    Nearby,
    block::{self, Piece, across, bit_of, spread},
    capsule::{BLEND_ERROR, THINNEST, ball_fits, no_wall_within},
    room::Ball,
    search::{Entry, Graph},
};
use crate::{
    field::Voxels,
    space::{FACE_STEPS, GridBox, split},
};

/// The longest straight cut through rock. A longer one might pass by a cheaper way through the air.
const LONGEST_BORE: f32 = 8.0;

/// Where the ball goes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Manner {
    /// Wherever it fits.
    Flying,
    /// Where it fits beside rock.
    Crawling,
    /// There, and through rock, which adds this toll for each unit of hardness.
    Digging(f32),
}

#[derive(Clone, Copy)]
struct Node {
    piece: Piece,
    position: Vec3,
    toll: f32,
}

pub(super) struct Pieces<'a> {
    rock: &'a Nearby<'a>,
    ball: Ball,
    manner: Manner,
    nodes: Vec<Node>,
    blocks: FxHashMap<IVec3, Range<u32>>,
    /// The samples of each block where the ball has no room, for those that keep beside them.
    cramped: RefCell<FxHashMap<IVec3, u64>>,
}

impl<'a> Pieces<'a> {
    pub fn new(rock: &'a Nearby<'a>, radius: f32, manner: Manner) -> Self {
        let blocks = FxHashMap::with_capacity_and_hasher(1024, Default::default());
        let (nodes, cramped) = Default::default();
        Self { rock, ball: Ball::new(radius.max(THINNEST)), manner, nodes, blocks, cramped }
    }

    /// The edge of what is loaded is no rock, and holds nothing up.
    fn cramped(&self, block: IVec3) -> u64 {
        let find = || if self.rock.is_loaded(block * 4) { !self.ball.room(self.rock, block) } else { 0 };
        *self.cramped.borrow_mut().entry(block).or_insert_with(find)
    }

    /// The samples of a block that it passes with no toll.
    fn open(&self, block: IVec3) -> u64 {
        if self.manner == Manner::Flying {
            return self.ball.room(self.rock, block);
        }
        match !self.cramped(block) {
            room if room == 0 || !self.rock.is_loaded(block * 4) => 0,
            room => room & block::near(|step| self.cramped(block + step)),
        }
    }

    /// The samples of a block that it digs through, and their toll.
    fn diggable(&self, block: IVec3) -> (u64, f32) {
        let Manner::Digging(cost) = self.manner else { return (0, 0.0) };
        let hardness = Some(self.cramped(block)).filter(|&bits| bits != 0).zip(self.rock.hardness(block));
        hardness.map_or((0, 0.0), |(bits, hardness)| (bits, (cost * hardness).max(f32::MIN_POSITIVE)))
    }

    /// The nodes of a block.
    fn block(&mut self, block: IVec3) -> Range<u32> {
        if let Some(nodes) = self.blocks.get(&block) {
            return nodes.clone();
        }
        let first = self.nodes.len() as u32;
        for (bits, toll) in [(self.open(block), 0.0), self.diggable(block)] {
            let node = |piece: Piece| Node { piece, position: piece.middle(), toll };
            self.nodes.extend(Piece::all(block, bits).map(node));
        }
        self.blocks.entry(block).or_insert(first..self.nodes.len() as u32).clone()
    }

    fn flies_straight(&self, from: Vec3, to: Vec3) -> bool {
        let (heading, length) = (to - from).normalize_and_length();
        let mut along = 0.5;
        while along < length {
            let point = from + heading * along;
            let spare = -self.rock.depth(point) - self.ball.radius;
            if spare < BLEND_ERROR && !no_wall_within(self.rock, point, self.ball.radius) {
                return false;
            }
            along += spare.max(0.5);
        }
        ball_fits(self.rock, to, self.ball.radius)
    }

    /// Whether each voxel of a straight line is in one of the samples that `bits` gives for its block.
    fn keeps_within(&self, from: Vec3, to: Vec3, bits: impl Fn(IVec3) -> u64) -> bool {
        let (steps, mut last) = (from.distance(to) as u32 + 1, (IVec3::MAX, 0));
        (0..=steps).all(|step| {
            let sample = split(from.lerp(to, step as f32 / steps as f32) + 0.5).0;
            if last.0 != sample >> 2 {
                last = (sample >> 2, bits(sample >> 2));
            }
            last.1 & bit_of(sample) != 0
        })
    }

    fn nearest_node(&mut self, point: Vec3) -> Option<(u32, Vec3)> {
        let cell = GridBox::sized(split(point).0, IVec3::splat(2));
        let is_buried = self.rock.depth(point) >= 0.0;
        [0, self.ball.radius as i32 + 2].into_iter().find_map(|reach| {
            let mut around: Vec<(f32, IVec3)> =
                cell.grown(reach).iter().map(|at| (at.as_vec3().distance_squared(point), at)).collect();
            around.sort_by(|a, b| a.0.total_cmp(&b.0));
            around.into_iter().find_map(|(_, at)| {
                let node = self
                    .block(at >> 2)
                    .find(|&node| self.nodes[node as usize].piece.bits & bit_of(at) != 0)?;
                let joins = match self.toll(node) > 0.0 {
                    true => is_buried && reach == 0,
                    false => self.rock.sees(point, at.as_vec3()),
                };
                joins.then_some((node, at.as_vec3()))
            })
        })
    }
}

impl Graph for Pieces<'_> {
    fn pulls(&self) -> usize {
        2
    }

    fn enter(&mut self, point: Vec3) -> Option<Entry> {
        let (node, at) = self.nearest_node(point).or_else(|| {
            let floor = self.rock.floor_beneath(point).filter(|_| self.manner != Manner::Flying)?;
            self.nearest_node(floor + Vec3::Y * self.ball.radius)
        })?;
        Some(Entry { node, at, exact: self.line(at, point, &mut Vec::new()).then_some(point) })
    }

    fn nodes_in(&mut self, samples: GridBox) -> Vec<u32> {
        GridBox { min: samples.min >> 2, max: samples.max >> 2 }
            .iter()
            .flat_map(|at| self.block(at))
            .collect()
    }

    fn sight(&self) -> IVec3 {
        // The next block, what is beside that, and the rock that says whether the ball fits there.
        IVec3::splat(self.ball.radius.ceil() as i32 + 8)
    }

    #[inline]
    fn position(&self, node: u32) -> Vec3 {
        self.nodes[node as usize].position
    }

    fn bits(&self, node: u32) -> u64 {
        self.nodes[node as usize].piece.bits
    }

    #[inline]
    fn toll(&self, node: u32) -> f32 {
        self.nodes[node as usize].toll
    }

    fn walks(&mut self, node: u32, found: &mut Vec<u32>) {
        let piece = self.nodes[node as usize].piece;
        let beyond = FACE_STEPS.into_iter().enumerate().map(|(face, step)| (step, across(piece.bits, face)));
        let within =
            if matches!(self.manner, Manner::Digging(_)) { spread(piece.bits) & !piece.bits } else { 0 };
        for (step, touched) in beyond.chain([(IVec3::ZERO, within)]).filter(|&(_, touched)| touched != 0) {
            let nodes = self.block(piece.block + step);
            found.extend(nodes.filter(|&next| self.nodes[next as usize].piece.bits & touched != 0));
        }
    }

    fn trace(&self, nodes: &[u32], from: Vec3, to: Vec3) -> Vec<Vec3> {
        let (mut points, mut bit) = (Vec::new(), bit_of(from.as_ivec3()));
        let piece = |node: u32| self.nodes[node as usize].piece;
        for pair in nodes.windows(2) {
            bit = piece(pair[0]).cross_to(bit, piece(pair[1]), &mut points);
        }
        piece(nodes[nodes.len() - 1]).cross(bit, bit_of(to.as_ivec3()), &mut points);
        points
    }

    fn line(&self, from: Vec3, to: Vec3, passed: &mut Vec<Vec3>) -> bool {
        let length = from.distance(to);
        let is_beside_rock = || self.keeps_within(from, to, |at| self.open(at) | self.cramped(at));
        let is_bored = || {
            [from, to].into_iter().any(|end| self.rock.depth(end) >= 0.0)
                && self.keeps_within(from, to, |at| self.open(at) | self.diggable(at).0)
        };
        let is_clear = self.flies_straight(from, to) && (self.manner == Manner::Flying || is_beside_rock())
            || matches!(self.manner, Manner::Digging(_)) && length <= LONGEST_BORE && is_bored();
        let steps = (length / 1.5) as u32 + 1;
        passed.extend((1..steps).map(|step| from.lerp(to, step as f32 / steps as f32)).chain([to]));
        is_clear
    }

    fn eased(&self, mut point: Vec3) -> Vec3 {
        if matches!(self.manner, Manner::Digging(_)) && self.rock.depth(point) >= 0.0 {
            return point;
        }
        for _ in 0..2 {
            let cells =
                GridBox { min: split(point - self.ball.radius).0, max: split(point + self.ball.radius).0 };
            let Some(away) = self.rock.away_from_wall(point, self.ball.radius, cells, None) else { break };
            // No further than the wall is from it, so that it cannot be pushed through another.
            let (heading, gap) = away.normalize_and_length();
            point += heading * (self.ball.radius - gap).min(gap);
        }
        point
    }

    fn center(&self, position: Vec3) -> Vec3 {
        position
    }
}
