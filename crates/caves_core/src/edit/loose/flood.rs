//! Following a body of rock from sample to sample, a row at a time.

use glam::IVec3;
use rustc_hash::FxHashMap;

use super::WIDEST_PIECE;
use crate::{
    field::{Mask, ROWS, Voxels, bit_span, row_of, set_bits},
    space::{CHUNK_SIZE, ChunkCoord, GridBox},
    store::Store,
};

/// The last is followed first. Going down, a search soon finds the cave's floor or shows a body to be large.
const STEPS: [IVec3; 6] = [IVec3::Y, IVec3::NEG_Z, IVec3::Z, IVec3::NEG_X, IVec3::X, IVec3::NEG_Y];

/// Some samples of one row of a chunk.
#[derive(Clone, Copy)]
pub(super) struct Run {
    /// The first sample of the row, in the cave's frame.
    pub start: IVec3,
    /// Never zero.
    pub bits: u32,
}

impl Run {
    pub fn of(sample: IVec3) -> Self {
        Self { start: sample.with_x(sample.x & !31), bits: 1 << (sample.x & 31) }
    }

    pub fn samples(self) -> impl Iterator<Item = IVec3> {
        set_bits(self.bits).map(move |x| self.start + IVec3::X * x as i32)
    }

    pub fn bounds(self) -> GridBox {
        let at = |x: u32| self.start + IVec3::X * x as i32;
        GridBox { min: at(self.bits.trailing_zeros()), max: at(self.bits.ilog2()) }
    }

    /// Its samples, a `step` along one axis. Along x they can spill into the next chunk.
    #[inline(always)]
    pub fn moved(self, step: IVec3) -> impl Iterator<Item = Self> {
        let (own, spilt) = match step.x {
            0 => (self.bits, 0),
            1 => (self.bits << 1, self.bits >> 31),
            _ => (self.bits >> 1, self.bits << 31),
        };
        let runs = [
            Self { start: self.start + step.with_x(0), bits: own },
            Self { start: self.start + step * CHUNK_SIZE, bits: spilt },
        ];
        runs.into_iter().filter(|run| run.bits != 0)
    }
}

/// Samples of rock that are 6-connected.
pub(super) struct Body {
    pub runs: Vec<Run>,
    pub bounds: GridBox,
    /// Whether it is held by where it reaches, or by its size.
    pub is_held: bool,
    /// Whether it reaches the edge of the search.
    pub runs_on: bool,
}

impl Body {
    pub fn first(&self) -> IVec3 {
        self.runs[0].bounds().min
    }

    pub fn contains(&self, sample: IVec3) -> bool {
        let wanted = Run::of(sample);
        self.bounds.contains(sample)
            && self.runs.iter().any(|run| run.start == wanted.start && run.bits & wanted.bits != 0)
    }
}

/// What a search knows of a chunk.
enum Visit {
    /// The rock that has not been reached.
    Rock(Box<Mask>),
    /// Whatever reaches it is held.
    Holds,
}

pub(super) struct Flood {
    /// With none, a search goes as far as it must, and stops when it finds the body to be held.
    window: Option<GridBox>,
    places: FxHashMap<ChunkCoord, usize>,
    visits: Vec<Visit>,
    /// The chunk that was asked for last, and its place in `visits`.
    last: Option<(ChunkCoord, usize)>,
}

impl Flood {
    pub fn within(window: GridBox) -> Self {
        Self { window: Some(window), ..Self::until_held() }
    }

    pub fn until_held() -> Self {
        Self { window: None, places: FxHashMap::default(), visits: Vec::new(), last: None }
    }

    /// A body that has rock among `seeds`, and that this search has not given before.
    pub fn next_body(&mut self, store: &mut Store, seeds: Run) -> Option<Body> {
        let bits = match self.visit_or_load(store, ChunkCoord::of(seeds.start)) {
            Visit::Rock(rock) => rock[row_of(seeds.start)] & seeds.bits,
            Visit::Holds => 0,
        };
        let seed = Run { bits: (bits != 0).then(|| 1 << bits.trailing_zeros())?, ..seeds };
        let mut body = Body { runs: Vec::new(), bounds: seed.bounds(), is_held: false, runs_on: false };
        // What is loaded is tried first, since that may be enough to show that the body is held.
        let (mut stack, mut unloaded) = (vec![seed], Vec::new());
        while !(body.is_held && self.window.is_none()) {
            let Some(run) = stack.pop() else {
                let Some(run) = unloaded.pop() else { break };
                self.visit_or_load(store, ChunkCoord::of(Run::bounds(run).min));
                stack.push(run);
                continue;
            };
            let allowed = self.allowed(run.start);
            match (run.bits & allowed != 0).then(|| self.visit(store, ChunkCoord::of(run.start))) {
                None => {}
                Some(None) => unloaded.push(run),
                Some(Some(Visit::Holds)) => body.is_held = true,
                Some(Some(Visit::Rock(rock))) => {
                    let rock = &mut rock[row_of(run.start)];
                    let reached = Run { bits: spread(run.bits, *rock & allowed), ..run };
                    if reached.bits != 0 {
                        *rock &= !reached.bits;
                        body.runs.push(reached);
                        body.bounds = body.bounds.union(reached.bounds());
                        body.is_held |= body.bounds.size().max_element() > WIDEST_PIECE;
                        let onward = STEPS.into_iter().flat_map(|step| reached.moved(step));
                        stack.extend(onward.filter(|next| next.start != reached.start));
                    }
                }
            }
        }
        body.runs_on = self.window.is_some_and(|window| window.grown(-1).overlap(body.bounds) != body.bounds);
        Some(body)
    }

    /// The samples of a row that lie in the window.
    #[inline]
    fn allowed(&self, start: IVec3) -> u32 {
        let Some(window) = self.window else { return u32::MAX };
        let part = window.overlap(GridBox { min: start, max: start + IVec3::X * 31 }).moved(-start);
        if part.min.cmple(part.max).all() { bit_span(part.min.x as u32, part.max.x as u32) } else { 0 }
    }

    fn visit_or_load(&mut self, store: &mut Store, chunk: ChunkCoord) -> &mut Visit {
        if self.visit(store, chunk).is_none() {
            store.load(store.grid.sector_of(chunk));
        }
        self.visit(store, chunk).expect("its sector is loaded")
    }

    /// `None` if its sector must be loaded first.
    #[inline]
    fn visit(&mut self, store: &Store, chunk: ChunkCoord) -> Option<&mut Visit> {
        let known = self
            .last
            .filter(|last| last.0 == chunk)
            .map(|last| last.1)
            .or_else(|| self.places.get(&chunk).copied());
        let place = match known {
            Some(place) => place,
            None => {
                let (sector, recipe) = (store.grid.sector_of(chunk), store.generator.recipe());
                self.visits.push(
                    if recipe.sectors().contains(sector.0) && recipe.biome_of(sector).rock_falls {
                        let mut rock = Box::new([0; ROWS]);
                        rock.iter_mut()
                            .zip(store.chunk(chunk)?.dense().air())
                            .for_each(|(rock, air)| *rock = !air);
                        Visit::Rock(rock)
                    } else {
                        Visit::Holds
                    },
                );
                self.places.insert(chunk, self.visits.len() - 1);
                self.visits.len() - 1
            }
        };
        self.last = Some((chunk, place));
        Some(&mut self.visits[place])
    }
}

/// The runs of `row` that have any of `seeds`.
#[inline(always)]
fn spread(seeds: u32, row: u32) -> u32 {
    // Adding a seed carries up through the rest of its run.
    let upwards = |seeds: u32, row: u32| (row ^ row.wrapping_add(seeds) | seeds) & row;
    let seeds = seeds & row;
    upwards(seeds, row) | upwards(seeds.reverse_bits(), row.reverse_bits()).reverse_bits()
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;

    #[test]
    fn seeds_spread_to_the_ends_of_their_runs() {
        let mut rng = Seed(1).rng();
        for _ in 0..2000 {
            let (seeds, row) = ((rng.bits() & rng.bits()) as u32, (rng.bits() | rng.bits()) as u32);
            let plain = (0..32).fold(seeds & row, |reached, _| (reached | reached << 1 | reached >> 1) & row);
            assert_eq!(spread(seeds, row), plain);
        }
    }
}
