//! Where a walker's body can stand, and what it can step over. Lengths are in voxels.

use std::f32::consts::TAU;

use glam::{Vec3, Vec3Swizzles};

use super::{
    Column, Nearby, Player,
    capsule::{BLEND_ERROR, KNOWN_REACH, THINNEST, balls_fit},
    floor::{Floor, is_steeper},
    grade_of,
    rockiest::Rockiest,
};
use crate::{
    field::Voxels,
    mesh::Cell,
    space::{GridBox, split},
};

/// How wide the steep face of a step may be, in cells.
const RISER: usize = 2;
/// How far a walker keeps from a drop. It is over half the gap between two looks along a line.
const BRINK: f32 = 0.7;
/// Samples are bytes, so the grade of the floor they hold wavers by this much.
const GRADE_WAVER: f32 = 0.02;
/// How far rock may rise into the foot where it rests on a flat floor.
const SCUFF: f32 = 0.1;
/// The share of the way that the foot may ride up in a hollow, of the most that walkable slopes allow.
const RIDE: f32 = 0.3;
/// The room kept over the head. A body slides along a wall that it grazes, but jams under a roof.
const HEADROOM: f32 = 0.35;
/// The share of the steepest grade above which a floor's own triangles are looked at.
const NEARLY_STEEP: f32 = 0.6;
/// As [`NEARLY_STEEP`], for the triangles between two places.
const SUDDEN_RISE: f32 = 0.7;
/// The least rise that is a step. Round less than this, what is in the foot's way is to one side.
const LOWEST_STEP: f32 = 0.3;
/// How far the corners of a path keep the foot from a wall.
const ELBOW_ROOM: f32 = 0.1;

/// How closely a walker is fitted to the rock.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Judgement {
    /// By blended samples, and with no heed to what is below the height of a step. Generation places props
    /// by it and saves depend on where, so it must never change.
    Sampled,
    /// As a character controller meets the triangles. It allows only places that `Sampled` does.
    /// `no_traps` mends by it, so it must never change either: a better fit is a new judgement.
    Drawn,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Footing {
    Firm,
    /// It can be passed only in the course of a step.
    Steep,
    /// The body does not fit, or is at the brink of a drop.
    Unfit,
}

pub(crate) struct Body<'a> {
    rock: &'a Nearby<'a>,
    pub radius: f32,
    pub height: f32,
    /// Of the steepest floor that it walks.
    pub grade: f32,
    pub step: f32,
    /// The most columns of steep footing in a step.
    pub riser: usize,
    judgement: Judgement,
    /// How high the middle of the foot is over the steepest floor that it walks.
    highest_foot: f32,
    /// Points round the foot, from its middle, where only rock too steep to walk can touch it.
    toes: Vec<Vec3>,
}

impl<'a> Body<'a> {
    pub fn new(rock: &'a Nearby<'a>, size: Player, step: f32, judgement: Judgement) -> Self {
        let (radius, grade) = (size.radius.max(THINNEST), grade_of(size.max_slope) + GRADE_WAVER);
        // A round foot meets a step before the middle of the body does.
        let riser = RISER + if judgement == Judgement::Drawn { radius.ceil() as usize } else { 0 };
        let (out, down) = libm::sincosf((size.max_slope + (90.0 - size.max_slope) / 3.0).to_radians());
        let count = 8.max((5.0 * radius) as u32);
        let toes = (0..count).map(|n| {
            let (z, x) = libm::sincosf(TAU * n as f32 / count as f32);
            Vec3::new(x * out, -down, z * out) * radius
        });
        let highest_foot = radius * (1.0 + grade * grade).sqrt();
        Self {
            rock,
            radius,
            height: size.height,
            grade,
            step,
            riser,
            judgement,
            highest_foot,
            toes: toes.collect(),
        }
    }

    /// The floor within `reach` above or below a point.
    #[inline]
    pub fn stand(&self, point: Vec3, reach: f32) -> Option<(Vec3, Footing)> {
        let column = Column::new(self.rock, point);
        let floor = column.floor(reach, reach)?;
        let (sole, foot) = (point.with_y(floor.height), point.with_y(self.foot_height(floor)));
        let footing = match self.judgement {
            Judgement::Drawn => self.drawn_footing(&column, floor, foot),
            Judgement::Sampled if !self.fits_above_step(&column, foot, 0.0) => Footing::Unfit,
            Judgement::Sampled if floor.grade <= self.grade => Footing::Firm,
            Judgement::Sampled => Footing::Steep,
        };
        // Deep rock underfoot cannot be at an edge.
        let is_safe =
            footing != Footing::Unfit && (column.depth_at(sole.y - 1.0) >= BRINK || !self.is_at_brink(sole));
        Some((sole, if is_safe { footing } else { Footing::Unfit }))
    }

    /// Where the middle of the foot rests. It is higher on a slope.
    #[inline(always)]
    fn foot_height(&self, floor: Floor) -> f32 {
        let grade = floor.grade.min(self.grade);
        floor.height + self.radius * (1.0 + grade * grade).sqrt()
    }

    #[inline(always)]
    fn head_height(&self, foot: Vec3) -> f32 {
        foot.y + self.height - 2.0 * self.radius
    }

    #[inline(always)]
    fn drawn_footing(&self, column: &Column<Nearby>, floor: Floor, foot: Vec3) -> Footing {
        let lifted = foot.y + SCUFF + RIDE * (floor.height + self.highest_foot - foot.y);
        let is_plain = self.radius <= KNOWN_REACH
            && column.deepest(lifted, lifted.max(self.head_height(foot) + HEADROOM)) <= -self.radius;
        if !is_plain && !self.fits_above_step(column, foot, HEADROOM) {
            return Footing::Unfit;
        }
        let is_firm = floor.grade <= self.grade
            && (is_plain
                || self.radius <= KNOWN_REACH && column.depth_at(lifted) <= -self.radius
                || self.toes_are_clear(foot.with_y(lifted)))
            && (floor.grade <= NEARLY_STEEP * self.grade
                || self.has_no_steep_triangle(foot.with_y(floor.height)));
        if is_firm { Footing::Firm } else { Footing::Steep }
    }

    #[inline(never)]
    fn toes_are_clear(&self, foot: Vec3) -> bool {
        // The toes are a level ring, and the first is straight out along x.
        let (middle, out) =
            (foot.with_y(foot.y + self.toes[0].y), Vec3::new(1.0, 0.0, 1.0) * self.toes[0].x.abs());
        Rockiest::new(self.rock, middle - out, middle + out).is_air_at(middle.y)
            || self.toes.iter().all(|&toe| self.rock.depth(foot + toe) < 0.0)
    }

    #[inline(never)]
    fn has_no_steep_triangle(&self, sole: Vec3) -> bool {
        let cell = Cell::read(self.rock, split(sole).0);
        cell.is_gentler_than(self.grade)
            || cell.triangles().all(|triangle| {
                let facing = triangle.facing();
                // Rounding tilts a sliver any way, and no foot can feel it.
                facing.length_squared() < 0.01 || !is_steeper(facing, self.grade)
            })
    }

    /// Whether the body fits with `headroom` over it. What it can step over is not in its way.
    #[inline(always)]
    fn fits_above_step(&self, column: &Column<Nearby>, foot: Vec3, headroom: f32) -> bool {
        let bottom = foot.y + self.step.max(if self.radius <= KNOWN_REACH { 0.25 } else { 0.5 });
        let top = bottom.max(self.head_height(foot) + headroom);
        let deepest = column.deepest(bottom, top);
        deepest <= -self.radius && self.radius <= KNOWN_REACH
            || deepest < 0.0 && balls_fit(self.rock, foot, (bottom, top), self.radius)
    }

    /// Whether the floor falls away too near to `sole`.
    pub fn is_at_brink(&self, sole: Vec3) -> bool {
        let drop = self.step + self.grade + 0.25;
        [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .any(|side| Column::new(self.rock, sole + side * BRINK).deepest(sole.y - drop, sole.y) < 0.0)
    }

    /// Whether a rise between two firm places side by side needs no closer look.
    #[inline(always)]
    pub fn is_gradual(&self, rise: f32, run: f32) -> bool {
        rise <= SUDDEN_RISE * self.grade * run
    }

    /// Whether it can go between two firm places that have so many `steep` ones between them.
    #[inline(never)]
    pub fn can_cross(&self, from: Vec3, to: Vec3, steep: usize) -> bool {
        let is_low = (to.y - from.y).abs() <= self.step;
        let is_even =
            || [0.17, 0.5, 0.83].into_iter().all(|share| self.has_no_steep_triangle(from.lerp(to, share)));
        match self.judgement {
            Judgement::Sampled => steep == 0 || is_low,
            Judgement::Drawn => steep == 0 && is_even() || is_low && self.is_step(from, to),
        }
    }

    /// Whether the steep footing between two firm places is a step: a ledge or a sill on level ground, with
    /// room for the body to be lifted over it. A steep patch of a slope, or the foot of a wall, is not.
    fn is_step(&self, from: Vec3, to: Vec3) -> bool {
        let floor_at =
            |point: Vec3| Column::new(self.rock, point).floor(self.step + SCUFF, self.step + SCUFF);
        if ![from, to]
            .into_iter()
            .all(|end| floor_at(end).is_some_and(|floor| floor.grade <= self.grade / 2.0))
        {
            return false;
        }
        let looks = (2.0 * from.xz().distance(to.xz())) as u32 + 1;
        let points = (0..=looks).map(|look| from.lerp(to, look as f32 / looks as f32));
        let soles = points.map(|point| Some(point.with_y(floor_at(point)?.height)));
        let Some(soles) = soles.collect::<Option<Vec<Vec3>>>() else { return false };
        let (low, high) =
            soles.iter().fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at.y), high.max(at.y)));
        (LOWEST_STEP..=self.step).contains(&(high - low))
            && soles.into_iter().all(|sole| {
                // A controller lifts itself by its whole step before it looks ahead.
                let headroom = HEADROOM + (low + self.step - high);
                let (column, foot) = (Column::new(self.rock, sole), sole.with_y(high + self.radius));
                self.toes_are_clear(foot + Vec3::Y * SCUFF) && self.fits_above_step(&column, foot, headroom)
            })
    }

    /// `sole`, moved level until the foot is clear of every triangle that it could not ride up. Rock
    /// smaller than a voxel shows little in the samples, and a body that steers for a corner inside it
    /// stops dead.
    pub fn eased(&self, mut sole: Vec3) -> Vec3 {
        for _ in 0..3 {
            match self.push_at(sole).and_then(|push| self.stand(sole + push, 1.0)) {
                Some((moved, footing)) if footing != Footing::Unfit => sole = moved,
                _ => break,
            }
        }
        sole
    }

    /// The level move that frees the foot from the wall that is deepest in it.
    fn push_at(&self, sole: Vec3) -> Option<Vec3> {
        let column = Column::new(self.rock, sole);
        let foot = sole.with_y(self.foot_height(column.floor(SCUFF, SCUFF)?));
        // The ball is raised off the floor, so that only a wall can be near it.
        if self.radius <= KNOWN_REACH && column.depth_at(foot.y + 0.5) <= -self.radius - 2.0 * BLEND_ERROR {
            return None;
        }
        let reach = self.radius + ELBOW_ROOM;
        // Below this, whatever touches the foot is gentle enough to walk.
        let bottom = foot.y - reach * self.radius / self.highest_foot;
        let cells = GridBox {
            min: split((foot - reach).with_y(bottom)).0,
            max: split((foot + reach).with_y(foot.y)).0,
        };
        let away = self.rock.away_from_wall(foot, reach, cells, Some(self.grade))?;
        let (heading, gap) = away.with_y(0.0).normalize_and_length();
        let wanted = (reach * reach - away.y * away.y).sqrt();
        (wanted - gap > ELBOW_ROOM / 2.0).then_some(heading * (wanted - gap))
    }
}
