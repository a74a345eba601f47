//! The weaknesses that water can follow. Two sets of upright joints cross in columns, and each column has a
//! node where it passes through a bedding plane.

use std::f32::consts::{PI, TAU};

use caves_seed::Rng;
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};

use crate::{
    geology::Strata,
    network::Site,
    recipe::{Geology, Karst},
    space::{Grid, SectorCoord},
};

/// Beds repeat after this many.
const BEDS: usize = 16;
/// How much harder it is to slant from one bed to the next than to keep to one.
const SLANT: f32 = 1.7;

pub(super) struct Limestone {
    /// From joint to joint and from bed to bed, in metres.
    pub spacing: f32,
    pub columns: Vec<Column>,
    /// Column by column, and from the top down in each.
    pub nodes: Vec<Node>,
    /// The nodes in a column.
    depth: usize,
}

pub(super) struct Column {
    /// Its x and z.
    pub place: Vec2,
    pub sides: Vec<Side>,
    /// The number of the bed that its first node is on.
    first_bed: i32,
}

/// The way to a neighbouring column. No two of them cross.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub column: u32,
    /// The cost of a metre, which is about 1.
    pub resistance: f32,
    is_joint: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub position: Vec3,
    /// The distance to walls and protected rock, in metres.
    pub room: f32,
    /// Whether water may come here.
    pub is_soluble: bool,
    /// The cost of a metre along its bed.
    resistance: f32,
    /// The cost of a metre down to the next.
    fissure: f32,
}

/// One of a set of parallel joints.
struct Joint {
    /// From the middle of the level, in spacings.
    offset: f32,
    resistance: f32,
}

/// A smooth swell over the plan, from -1 to 1.
struct Fold([(Vec2, f32); 2]);

impl Fold {
    fn new(rng: &mut Rng, wavelength: f32) -> Self {
        let mut wave = |share| (direction(rng.unit() * TAU) * (TAU / wavelength / share), rng.unit() * TAU);
        Self([1.0, 0.57].map(&mut wave))
    }

    fn at(&self, place: Vec2) -> f32 {
        self.0.iter().map(|&(across, phase)| 0.5 * libm::sinf(across.dot(place) + phase)).sum()
    }
}

fn direction(angle: f32) -> Vec2 {
    libm::sincosf(angle).into()
}

/// From `least` to `most`, and mostly near `most`: water finds few easy ways.
fn seldom_low(rng: &mut Rng, least: f32, most: f32) -> f32 {
    least + (most - least) * rng.unit().sqrt()
}

impl Limestone {
    pub fn new(karst: &Karst, site: &Site) -> Self {
        let spacing = karst.spacing_for(&site.gauge, site.voxel_size);
        let mut rng = site.seed.derive("limestone", []).rng();
        let (min, max) = site.bounds.hollow();
        let depth = ((max.y - min.y) / spacing) as usize + 1;
        let mut rock = Self { spacing, columns: columns(site, spacing, &mut rng), nodes: Vec::new(), depth };
        rock.lay_beds(karst, site, &mut rng);
        rock
    }

    fn lay_beds(&mut self, karst: &Karst, site: &Site, rng: &mut Rng) {
        let (geology, spacing) = (Geology { tilt: karst.dip, ..Geology::default() }, self.spacing);
        // Only the direction of the dip is asked of it, which no grid changes.
        let grid = Grid { voxel_size: site.voxel_size, sector_chunks: IVec3::ONE };
        let normal = Strata::new(&geology, site.world_seed, grid, SectorCoord::default()).bedding();
        let (fold, margin) = (Fold::new(rng, 11.0 * spacing), Karst::margin(&site.player, site.voxel_size));
        let beds = [(); BEDS].map(|()| (rng.between(-0.15, 0.15), rng.between(0.75, 1.3)));
        let top = site.bounds.hollow().1.y - margin;
        for column in &mut self.columns {
            let lift = 0.4 * spacing * fold.at(column.place) - normal.xz().dot(column.place) / normal.y;
            column.first_bed = ((lift - top) / spacing).ceil() as i32;
            for bed in (column.first_bed..).take(self.depth) {
                let (sag, resistance) = beds[bed.rem_euclid(BEDS as i32) as usize];
                let astray = Vec3::from([0.1, 0.06, 0.1].map(|share| spacing * rng.between(-share, share)));
                let position = column.place.extend(lift - spacing * (bed as f32 + sag)).xzy() + astray;
                let room = site.bounds.room(position);
                self.nodes.push(Node {
                    position,
                    room,
                    is_soluble: room >= margin,
                    resistance: resistance * rng.between(0.4, 1.6),
                    fissure: seldom_low(rng, 0.0, 4.0),
                });
            }
        }
    }

    pub fn at(&self, node: u32) -> Vec3 {
        self.nodes[node as usize].position
    }

    pub fn column_of(&self, node: u32) -> u32 {
        node / self.depth as u32
    }

    /// From the top down.
    pub fn nodes_of(&self, column: u32) -> std::ops::Range<u32> {
        column * self.depth as u32..(column + 1) * self.depth as u32
    }

    /// The nodes that water may come to.
    pub fn soluble(&self) -> impl Iterator<Item = u32> {
        (0..self.nodes.len() as u32).filter(|&node| self.nodes[node as usize].is_soluble)
    }

    /// The one of `nodes` that is nearest to `position`.
    pub fn nearest(&self, nodes: impl Iterator<Item = u32>, position: Vec3) -> Option<u32> {
        let gaps = nodes.map(|node| (node, self.at(node).distance_squared(position)));
        gaps.min_by(|a, b| a.1.total_cmp(&b.1)).map(|nearest| nearest.0)
    }

    /// Calls `visit` with each node that a weakness leads to, and the cost of a metre of it.
    #[inline]
    pub fn weaknesses(&self, node: u32, mut visit: impl FnMut(u32, f32)) {
        let (number, here) = (self.column_of(node), &self.nodes[node as usize]);
        let (column, slot) = (&self.columns[number as usize], (node - self.nodes_of(number).start) as i32);
        let node_in = |column: u32, slot: i32| {
            let next =
                (0..self.depth as i32).contains(&slot).then(|| self.nodes_of(column).start + slot as u32)?;
            Some((next, &self.nodes[next as usize])).filter(|(_, there)| there.is_soluble)
        };
        node_in(number, slot - 1).into_iter().for_each(|(above, there)| visit(above, there.fissure));
        node_in(number, slot + 1).into_iter().for_each(|(below, _)| visit(below, here.fissure));
        for side in &column.sides {
            let same_bed = slot + column.first_bed - self.columns[side.column as usize].first_bed;
            let slants = if side.is_joint { -1..2 } else { 0..1 };
            for slant in slants {
                if let Some((next, there)) = node_in(side.column, same_bed + slant) {
                    let along = side.resistance * here.resistance.midpoint(there.resistance);
                    visit(next, if slant == 0 { along } else { SLANT * along });
                }
            }
        }
    }
}

/// The columns that stand in the level, each with its sides.
fn columns(site: &Site, spacing: f32, rng: &mut Rng) -> Vec<Column> {
    let (min, max) = site.bounds.hollow();
    let margin = Karst::margin(&site.player, site.voxel_size);
    let (middle, half) = (min.midpoint(max).xz(), (max - min).xz() / 2.0 - margin);
    // Joints run the same way through every sector.
    let mut regional = site.world_seed.derive("joints", []).rng();
    let strike = regional.unit() * PI;
    let axes = [strike, strike + regional.between(1.2, 1.55)].map(|angle| direction(angle) * spacing);
    let reach = (1.1 * half.max(Vec2::ZERO).length() / spacing) as i32 + 2;
    let joints = [(); 2].map(|()| {
        let joint =
            |n| Joint { offset: n as f32 + rng.between(-0.2, 0.2), resistance: seldom_low(rng, 0.3, 1.6) };
        (-reach..=reach).map(joint).collect::<Vec<Joint>>()
    });
    let (bends, side) = ([(); 2].map(|()| Fold::new(rng, 12.0 * spacing)), 2 * reach + 1);
    let crossings = (0..side).flat_map(|y| (0..side).map(move |x| IVec2::new(x, y)));

    let (mut columns, mut numbers) = (Vec::new(), Vec::new());
    for crossing in crossings.clone() {
        let [first, second] = [0, 1].map(|set| axes[set] * joints[set][crossing[set] as usize].offset);
        let bend = Vec2::from(bends.each_ref().map(|bend| bend.at(first + second)));
        let offset = first + second + 0.6 * spacing * bend;
        let is_inside = offset.abs().cmple(half).all();
        numbers.push(is_inside.then_some(columns.len() as u32));
        columns.extend(is_inside.then(|| Column { place: middle + offset, sides: Vec::new(), first_bed: 0 }));
    }
    for corner in crossings.filter(|corner| corner.max_element() + 1 < side) {
        let diagonal = if rng.chance(0.5) { [IVec2::ZERO, IVec2::ONE] } else { [IVec2::X, IVec2::Y] };
        for (ends, resistance, is_joint) in [
            ([IVec2::ZERO, IVec2::X], joints[1][corner.y as usize].resistance, true),
            ([IVec2::ZERO, IVec2::Y], joints[0][corner.x as usize].resistance, true),
            (diagonal, 1.3, false),
        ] {
            let resistance = resistance * rng.between(0.5, 1.5);
            let ends = ends.map(|end| corner + end).map(|end| numbers[(end.y * side + end.x) as usize]);
            if let [Some(from), Some(to)] = ends {
                columns[from as usize].sides.push(Side { column: to, resistance, is_joint });
                columns[to as usize].sides.push(Side { column: from, resistance, is_joint });
            }
        }
    }
    columns
}
