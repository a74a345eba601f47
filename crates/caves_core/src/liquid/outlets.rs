//! The openings of a pool, and how fast liquid passes through them.

use std::sync::Arc;

use glam::{DVec3, IVec3, Vec3};

use super::{Body, BodyId, Cells, Flow, Liquids, TICKS_PER_SECOND, UNIT, streams::Stream};
use crate::{recipe::Liquid, space::GridBox};

/// In metres a second, each second.
const GRAVITY: f64 = 9.81;
/// The shallowest that a flow is taken to be, in voxels. By the true law the last film would never run off.
const SHALLOWEST: f64 = 0.25;
/// How far behind a hole its narrowest part is looked for, in samples.
const THROAT_DEPTH: usize = 12;
/// A passage that ends within this many samples of there is a hollow, which fills, and not a way through.
const HOLLOW_DEPTH: usize = 4;
/// A section with more samples than this is open cave.
const WIDEST_THROAT: u64 = 600;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Target {
    Pool(BodyId),
    /// A sample of dry floor with no way down from it.
    Pit(IVec3),
}

/// A hole or a spill that leads to dry air, or a face that two pools of one liquid share.
pub(crate) struct Outlet {
    /// The middle of its mouth, in samples.
    pub middle: Vec3,
    pub stream: Stream,
    pub is_shared_face: bool,
    /// The area of each layer of its narrowest part in square voxels, lowest first, and starting at the mouth's lowest.
    layers: Vec<(i32, f64)>,
}

pub(super) struct Outlets {
    /// Lowest first.
    pub list: Vec<Arc<Outlet>>,
    /// A molten pool that this one touches, and cools.
    pub molten: Option<BodyId>,
    /// The samples that all this was found from.
    pub seen: GridBox,
}

impl Outlet {
    fn new(mouth: &Cells, (throat, slant): (&Cells, f64), stream: Stream, is_shared_face: bool) -> Self {
        let lowest = |cells: &Cells| cells.tiles().next().map_or(0, |(key, _)| key.y);
        let (rise, mut layers) = (lowest(mouth) - lowest(throat), Vec::<(i32, f64)>::new());
        for (key, tile) in throat.tiles() {
            match layers.last_mut() {
                Some((y, count)) if *y == key.y + rise => *count += slant * tile.count() as f64,
                _ => layers.push((key.y + rise, slant * tile.count() as f64)),
            }
        }
        Self { middle: middle(mouth).as_vec3(), stream, is_shared_face, layers }
    }

    /// Its lowest layer.
    pub fn sill(&self) -> i32 {
        self.layers[0].0
    }

    /// Of its narrowest part, in square voxels.
    pub fn area(&self) -> f32 {
        self.layers.iter().map(|(_, count)| *count as f32).sum()
    }

    /// The pool on the other side of a shared face.
    pub fn neighbor(&self) -> Option<BodyId> {
        match self.stream.to {
            Target::Pool(id) if self.is_shared_face => Some(id),
            _ => None,
        }
    }

    /// The units that would leave `from` in a tick: Torricelli's law for each layer, at its own depth.
    pub fn rate(&self, from: &Body, state: &Liquids, kind: &Liquid, voxel_size: f32) -> i64 {
        let other = self.neighbor().map(|id| &state.bodies[&id]);
        let voxels = |height: i64| height as f64 / UNIT as f64;
        let level = voxels(if other.is_some() { from.head() } else { from.level() });
        let backwater = other.map_or(f64::MIN, |other| voxels(other.head()));
        let mut sum = 0.0;
        for &(y, count) in self.layers.iter().filter(|(y, _)| level > backwater.max(f64::from(*y))) {
            let wetted = (level - f64::from(y)).min(1.0);
            let head = level - backwater.max(f64::from(y) + wetted / 2.0);
            sum += count * wetted.max(SHALLOWEST) * head.max(SHALLOWEST).sqrt();
        }
        let voxels_a_second = sum * f64::from(kind.flow) * (2.0 * GRAVITY / f64::from(voxel_size)).sqrt();
        let rate = (voxels_a_second * UNIT as f64 / f64::from(TICKS_PER_SECOND)).ceil();
        // Any more than what levels the two would slosh back.
        let levelling = other.map_or(f64::MAX, |other| {
            (level - backwater) * UNIT as f64 * (from.area * other.area) as f64
                / (from.area + other.area) as f64
        });
        rate.min(levelling).max(0.0) as i64
    }
}

impl Liquids {
    /// Boxes round the samples that the next ticks are likely to read.
    pub fn in_motion(&self) -> impl Iterator<Item = GridBox> {
        let pools =
            self.stirring.iter().map(|id| self.outlets.get(id).map_or(self.bodies[id].bounds, |it| it.seen));
        pools.chain(self.springs.iter().filter_map(|spring| Some(spring.stream.as_ref()?.1)))
    }
}

impl Flow<'_> {
    pub(super) fn outlets(&mut self, id: BodyId) -> Arc<Outlets> {
        if let Some(known) = self.state.outlets.get(&id) {
            return known.clone();
        }
        let ((list, molten), seen) =
            self.watching(self.body(id).bounds.grown(1), |flow| flow.find_outlets(id));
        let outlets = Arc::new(Outlets { list: list.into_iter().map(Arc::new).collect(), molten, seen });
        self.state.outlets.insert(id, outlets.clone());
        outlets
    }

    fn find_outlets(&mut self, id: BodyId) -> (Vec<Outlet>, Option<BodyId>) {
        let (liquid, top, rim) = (self.body(id).liquid, self.body(id).top(), self.rim(id));
        let (mut list, mut molten) = (Vec::new(), None);
        for (other, face) in self.state.holding(&rim.cells) {
            let theirs = self.body(other).liquid;
            if theirs == liquid {
                let stream = Stream { course: vec![middle_of_sill(&face)], to: Target::Pool(other) };
                list.push(Outlet::new(&face, (&face, 1.0), stream, true));
            } else if self.kind(theirs).molten && !self.kind(liquid).molten {
                molten.get_or_insert(other);
            }
        }
        let leaks = self.dry_rim(id, i32::MIN, top);
        // The samples of a slanting mouth touch only at their edges, so the air round them joins them up.
        for piece in leaks.grown().masked(|key| self.air(key)).pieces() {
            let mouth = piece.and(&leaks);
            let (stream, (throat, slant)) =
                (self.trace(middle_of_sill(&mouth), liquid), self.throat(&mouth, top));
            list.push(Outlet::new(&mouth, (&throat, slant), stream, false));
        }
        list.sort_by_key(Outlet::sill);
        (list, molten)
    }

    /// The narrowest section of the dry air at or behind `mouth`. Each shell of a search cuts the passage right
    /// across, so no more can pass than through the smallest. It also gives the area of each of its samples,
    /// which is over 1 where the passage slants across the grid.
    fn throat(&mut self, mouth: &Cells, top: i32) -> (Cells, f64) {
        let (is_spill, mut shells) = (mouth.up_to(top - 1).is_empty(), vec![mouth.clone()]);
        while let [.., shell] = &shells[..]
            && !is_spill
            && shells.len() < THROAT_DEPTH + HOLLOW_DEPTH
            && shell.count() <= WIDEST_THROAT
        {
            let last = &shells[shells.len().saturating_sub(2)];
            let next =
                shell.grown().up_to(top).masked(|key| self.dry(key) & !(shell.tile(key) | last.tile(key)));
            if next.is_empty() {
                return (mouth.clone(), 1.0);
            }
            shells.push(next);
        }
        let narrowest =
            (0..shells.len().min(THROAT_DEPTH)).min_by_key(|&n| shells[n].count()).expect("it has a mouth");
        let way =
            middle(&shells[(narrowest + HOLLOW_DEPTH).min(shells.len() - 1)]) - middle(&shells[narrowest]);
        let slant = way.normalize_or(DVec3::X).abs().element_sum();
        (shells.swap_remove(narrowest), slant)
    }
}

fn middle(cells: &Cells) -> DVec3 {
    cells.samples().map(|sample| sample.as_dvec3()).sum::<DVec3>() / cells.count() as f64
}

/// The sample of a mouth that is nearest to the middle of its lowest layer.
fn middle_of_sill(mouth: &Cells) -> IVec3 {
    let bounds = mouth.bounds().expect("a mouth has samples");
    mouth.up_to(bounds.min.y).nearest((bounds.min + bounds.max) / 2).expect("it has a lowest layer")
}
