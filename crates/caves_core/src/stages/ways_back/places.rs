//! The graph of places where the player can come to rest, kept up to date as the rock changes. Lengths are
//! in voxels, in the level's frame.

use std::ops::Range;

use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::{
    measures::Measures,
    shafts::{STRIPS_A_TASK, Shaft, Shafts, Strip},
};
use crate::{
    field::{Field, bit_span, set_bits},
    navigate::{Body, Footing, Judgement, Nearby},
    space::GridBox,
};

pub(super) const NONE: u32 = u32::MAX;
/// To the columns beside one. Each is next to its opposite.
const SIDES: [IVec2; 4] = [IVec2::NEG_X, IVec2::X, IVec2::NEG_Y, IVec2::Y];

/// The share of the player's steepest grade that is counted on off firm floor. Blended samples make a short
/// bank look gentler than its triangles are.
const SURE_GRADE: f32 = 0.7;
/// Fewer are not worth handing to another thread.
const PLACES_A_TASK: usize = 1024;

/// The foot of a [`Shaft`].
#[derive(Clone, Copy)]
pub(super) struct Place {
    /// Its place in `columns`.
    column: u32,
    pub level: f32,
    pub top: f32,
    /// The height of the floor.
    pub sole: f32,
    stance: Stance,
    /// Whether the body stays here, and does not slide or drop. It may be wedged in a crease, or on a brink.
    holds: bool,
    /// Whether it touches any place that the walker does not step to.
    pub is_rim: bool,
    /// The places that the walker steps to on each side, or [`NONE`].
    pub walks: [u32; 4],
    /// Where its contacts start and end in `rim_contacts`, if it is on a rim.
    contacts: [u32; 2],
}

/// What `find_path`'s walker makes of a place.
#[derive(Clone, Copy, PartialEq)]
enum Stance {
    Firm,
    /// It is steep, or at a brink.
    Awkward,
    /// It has no room there, though a player may just squeeze in.
    Tight,
}

/// What must be looked at again in a strip.
#[derive(Clone, Copy)]
struct Stale {
    columns: u32,
    lowest: i32,
    highest: i32,
}

const FRESH: Stale = Stale { columns: 0, lowest: i32::MAX, highest: i32::MIN };

pub(super) struct Places {
    /// It keeps those that have been replaced, which no column lists.
    pub all: Vec<Place>,
    /// The rest, in order.
    current: Vec<u32>,
    /// The places of each column, lowest first. There is an empty column beyond each side.
    columns: Vec<Range<u32>>,
    /// Every verdict floods through the rims, so their contacts are found once.
    rim_contacts: Vec<u32>,
    size: IVec3,
    shafts: Shafts,
    stale: Vec<Stale>,
    measures: Measures,
}

impl Places {
    pub fn new(field: &Field, measures: Measures) -> Self {
        let size = field.sample_box().size();
        let mut places = Self {
            all: Vec::new(),
            current: Vec::new(),
            columns: vec![0..0; ((size.x + 2) * (size.z + 2)) as usize],
            rim_contacts: Vec::new(),
            size,
            shafts: Shafts::new(field, &measures.player),
            stale: vec![FRESH; (size.x / 32 * size.z) as usize],
            measures,
        };
        places.all.reserve(2 * places.columns.len());
        places.spoil(field.sample_box());
        places
    }

    /// Notes that `samples` have changed. Nothing is done about it until [`refresh`](Self::refresh).
    pub fn spoil(&mut self, samples: GridBox) {
        let reach = self.measures.player.radius as i32 + 2;
        let inside = GridBox::sized(IVec3::NEG_Y * self.size.y, self.size);
        let GridBox { min, max } = samples.cells_touching().grown(reach).overlap(inside);
        for word in min.x >> 5..=max.x >> 5 {
            let columns = bit_span((min.x - word * 32).max(0) as u32, (max.x - word * 32).min(31) as u32);
            for z in min.z..=max.z {
                let stale = &mut self.stale[(z * (self.size.x / 32) + word) as usize];
                stale.columns |= columns;
                (stale.lowest, stale.highest) = (stale.lowest.min(min.y), stale.highest.max(max.y));
            }
        }
    }

    /// Whether the rock round a place has changed since it was found.
    pub fn is_stale(&self, place: u32) -> bool {
        let (IVec2 { x, y: z }, level) = (self.cell(place), self.all[place as usize].level as i32);
        let stale = self.stale[(z * (self.size.x / 32) + (x >> 5)) as usize];
        stale.columns >> (x & 31) & 1 == 1 && (stale.lowest..=stale.highest).contains(&level)
    }

    pub fn refresh(&mut self, field: &Field) {
        self.shafts.refresh(field, |strip| {
            let stale = self.stale[strip];
            (stale.columns != 0).then_some((stale.lowest, stale.highest))
        });
        let strips = self.stale.iter_mut().enumerate().filter(|(_, stale)| stale.columns != 0);
        let strips: Vec<(Strip, Stale)> =
            strips.map(|(n, stale)| (self.shafts.strip(n), std::mem::replace(stale, FRESH))).collect();
        let found: Vec<Vec<Place>> =
            strips.par_chunks(STRIPS_A_TASK).map(|strips| self.survey(field, strips)).collect();
        let mut touched = Vec::new();
        for (strip, stale) in strips {
            for x in set_bits(stale.columns) {
                let column = self.index(IVec2::new(strip.word * 32 + x as i32, strip.z));
                let gone = std::mem::take(&mut self.columns[column]);
                touched.extend((!gone.is_empty()).then_some(column as u32));
            }
        }
        let first = self.all.len() as u32;
        for place in found.into_iter().flatten() {
            let (column, number) = (&mut self.columns[place.column as usize], self.all.len() as u32);
            *column = if column.start == column.end { number } else { column.start }..number + 1;
            self.all.push(place);
        }
        self.current.retain(|&place| self.columns[self.all[place as usize].column as usize].contains(&place));
        self.current.extend(first..self.all.len() as u32);
        // The places beside the new ones and the old have changed neighbours.
        let mut relinked: Vec<u32> = Vec::new();
        if first > 0 {
            let columns =
                touched.into_iter().chain(self.all[first as usize..].iter().map(|place| place.column));
            let beside = columns.flat_map(|column| self.beside(column));
            relinked.extend(beside.filter(|places| places.start < first).flatten());
            relinked.sort_unstable();
            relinked.dedup();
        }
        relinked.extend(first..self.all.len() as u32);
        self.link(field, &relinked);
    }

    fn link(&mut self, field: &Field, places: &[u32]) {
        let found = places.par_chunks(PLACES_A_TASK).map(|places| {
            let rock = Nearby::new(field);
            let (body, mut contacts) = (self.body(&rock), Vec::new());
            let linked = places.iter().map(|&number| {
                let (place, start) = (self.linked(number, &body), contacts.len() as u32);
                if place.is_rim {
                    self.contacts_of(&place, |next, _| contacts.push(next));
                }
                Place { contacts: [start, contacts.len() as u32], ..place }
            });
            (linked.collect(), contacts)
        });
        let found: Vec<(Vec<Place>, Vec<u32>)> = found.collect();
        for (places, (linked, contacts)) in places.chunks(PLACES_A_TASK).zip(found) {
            let before = self.rim_contacts.len() as u32;
            for (&number, place) in places.iter().zip(linked) {
                self.all[number as usize] = Place { contacts: place.contacts.map(|at| before + at), ..place };
            }
            self.rim_contacts.extend(contacts);
        }
    }

    fn body<'a>(&self, rock: &'a Nearby<'a>) -> Body<'a> {
        Body::new(rock, self.measures.player, self.measures.step, Judgement::Drawn)
    }

    /// The places of the stale columns of `strips`, a column at a time.
    fn survey(&self, field: &Field, strips: &[(Strip, Stale)]) -> Vec<Place> {
        let rock = Nearby::new(field);
        let (body, mut places, mut shafts) = (self.body(&rock), Vec::new(), Vec::new());
        let reach = 1.0 + (self.shafts.skin + self.shafts.spread as f32) * (1.0 + self.measures.steepest);
        for &(strip, stale) in strips {
            self.shafts.find(&rock, strip, stale.columns, &mut shafts);
            shafts.sort_by_key(|(x, _)| *x);
            for (x, Shaft { level, top, grade }) in shafts.drain(..) {
                let column = self.index(IVec2::new(x, strip.z));
                let is_untouched =
                    level - reach > stale.highest as f32 || level + body.height < stale.lowest as f32;
                let mut known = self.columns[column].clone().map(|old| self.all[old as usize]);
                let rest = level - self.shafts.skin;
                let (stance, sole) = match known.find(|old| is_untouched && old.level == level) {
                    Some(old) => (old.stance, old.sole),
                    None if grade > 1.3 * body.grade => (Stance::Awkward, rest),
                    None => match body.stand(Vec3::new(x as f32 + 0.5, level, strip.z as f32 + 0.5), reach) {
                        Some((sole, Footing::Firm)) => (Stance::Firm, sole.y),
                        Some((sole, Footing::Unfit)) if !body.is_at_brink(sole) => (Stance::Tight, rest),
                        _ => (Stance::Awkward, rest),
                    },
                };
                places.push(Place {
                    column: column as u32,
                    level,
                    top,
                    sole,
                    stance,
                    holds: false,
                    is_rim: false,
                    walks: [NONE; 4],
                    contacts: [0; 2],
                });
            }
        }
        places
    }

    /// A place, with what it makes of those beside it.
    fn linked(&self, number: u32, body: &Body) -> Place {
        let place = self.all[number as usize];
        let (mut walks, mut falls, mut is_rim) = ([NONE; 4], Vec2::ZERO, false);
        for (side, others) in self.beside(place.column).into_iter().enumerate() {
            for next in others {
                let other = &self.all[next as usize];
                let rise = (other.sole - place.sole).abs();
                // Both ends must ask the same question, or rounding could give them different answers.
                let ends = if side % 2 == 0 { [next, number] } else { [number, next] };
                if place.is_firm()
                    && other.is_firm()
                    && rise <= body.grade
                    // Floors are over a cell apart, so one this near cannot be another storey.
                    && (rise <= 1.0 || place.touches(other))
                    && (body.is_gradual(rise, 1.0)
                        || body.can_cross(self.floor(ends[0]), self.floor(ends[1]), 0))
                {
                    walks[side] = next;
                } else if place.touches(other) {
                    is_rim = true;
                    falls[side / 2] = falls[side / 2].max(place.level - other.level);
                }
            }
        }
        let holds = place.is_firm() || falls.length() <= SURE_GRADE * body.grade;
        Place { walks, holds, is_rim, ..place }
    }

    #[inline(always)]
    fn index(&self, cell: IVec2) -> usize {
        ((cell.y + 1) * (self.size.x + 2) + cell.x + 1) as usize
    }

    /// The places of the columns on each side of one, in the order of [`SIDES`].
    #[inline(always)]
    fn beside(&self, column: u32) -> [Range<u32>; 4] {
        let (column, row) = (column as usize, self.size.x as usize + 2);
        [column - 1, column + 1, column - row, column + row].map(|column| self.columns[column].clone())
    }

    /// The x and z of a place's column.
    pub fn cell(&self, place: u32) -> IVec2 {
        let (column, row) = (self.all[place as usize].column as i32, self.size.x + 2);
        IVec2::new(column % row, column / row) - 1
    }

    pub fn floor(&self, place: u32) -> Vec3 {
        let middle = self.cell(place).as_vec2() + 0.5;
        Vec3::new(middle.x, self.all[place as usize].sole, middle.y)
    }

    /// Where the middle of the foot is, which is always in air.
    pub fn foot(&self, place: u32) -> Vec3 {
        self.floor(place).with_y(self.all[place as usize].level)
    }

    /// How far over a level floor the foot rests.
    pub fn skin(&self) -> f32 {
        self.shafts.skin
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.current.iter().copied()
    }

    /// The places of the column that holds `point`, lowest first.
    #[inline]
    pub fn in_column(&self, point: Vec2) -> Range<u32> {
        let is_inside = point.cmpge(Vec2::ZERO).all() && point.cmplt(self.size.xz().as_vec2()).all();
        if is_inside { self.columns[self.index(point.as_ivec2())].clone() } else { 0..0 }
    }

    /// Calls `visit` with each place that the body can pass to from `place`, if it climbs or drops far enough.
    #[inline(always)]
    pub fn contacts(&self, place: u32, visit: impl FnMut(u32, &Place)) {
        self.contacts_of(&self.all[place as usize], visit);
    }

    /// The [`contacts`](Self::contacts) of a place on a rim.
    #[inline(always)]
    pub fn rim_contacts(&self, place: &Place) -> &[u32] {
        &self.rim_contacts[place.contacts[0] as usize..place.contacts[1] as usize]
    }

    #[inline(always)]
    fn contacts_of(&self, place: &Place, mut visit: impl FnMut(u32, &Place)) {
        for (others, walk) in self.beside(place.column).into_iter().zip(place.walks) {
            for next in others {
                let other = &self.all[next as usize];
                if next == walk || place.touches(other) {
                    visit(next, other);
                }
            }
        }
    }

    /// Whether a character controller gets from one place to another that it touches, with no jump.
    #[inline(always)]
    pub fn can_move(&self, from: &Place, to: &Place) -> bool {
        let most = match (from.holds, to.holds) {
            (true, true) => SURE_GRADE * self.measures.steepest,
            // Over the lip of a drop.
            (true, false) => 0.3 * self.measures.step,
            (false, _) => 0.0,
        };
        to.level - from.level <= most
    }

    /// Where a body that is let go with its middle at `point` comes to rest.
    pub fn landing(&self, point: Vec3) -> Option<u32> {
        let around = [IVec2::ZERO].into_iter().chain(SIDES).chain(SIDES.map(|side| side * 2));
        let mut near = around.flat_map(|offset| self.in_column(point.xz() + offset.as_vec2()));
        let mut place = near.find(|&place| {
            let place = &self.all[place as usize];
            (place.level - 1.0..=place.top + self.measures.player.height).contains(&point.y)
        })?;
        while !self.all[place as usize].is_firm() {
            let (mut lowest, mut level) = (place, self.all[place as usize].level);
            self.contacts(place, |next, other| {
                if other.level < level {
                    (lowest, level) = (next, other.level);
                }
            });
            if std::mem::replace(&mut place, lowest) == lowest {
                break;
            }
        }
        Some(place)
    }

    /// How the floor rises along x and z, where the walker can go on in at least three directions.
    pub fn tilt(&self, place: u32) -> Option<Vec2> {
        let Place { sole, walks, .. } = self.all[place as usize];
        let along = |ends: &[u32]| {
            let [low, high] = [ends[0], ends[1]].map(|end| self.all.get(end as usize).map(|end| end.sole));
            (high.unwrap_or(sole) - low.unwrap_or(sole))
                / if low.is_some() && high.is_some() { 2.0 } else { 1.0 }
        };
        let is_inland = walks.iter().filter(|&&next| next != NONE).count() >= 3;
        is_inland.then(|| Vec2::new(along(&walks[..2]), along(&walks[2..])))
    }
}

impl Place {
    /// Whether a player who goes on from here `to` a place has to squeeze in.
    #[inline(always)]
    pub fn squeezes_into(&self, to: &Self) -> bool {
        to.stance == Stance::Tight && to.holds && self.stance != Stance::Tight
    }

    /// Whether `find_path`'s walker stands here.
    #[inline(always)]
    pub fn is_firm(&self) -> bool {
        self.stance == Stance::Firm
    }

    #[inline(always)]
    fn touches(&self, other: &Self) -> bool {
        (self.level <= other.top) & (other.level <= self.top)
    }
}
