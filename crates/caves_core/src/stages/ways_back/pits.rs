//! Fills a small pit with sediment, up to where it spills.

use std::{cmp::Reverse, collections::BinaryHeap};

use rustc_hash::FxHashSet;

use super::{
    measures::Measures,
    places::Places,
    scree::Heap,
    verdict::{Fate, Verdict},
};

/// The places that water would cover before it ran out of a trap.
pub(super) struct Pit {
    pub places: Vec<u32>,
    /// The level of the foot where it spills, in voxels.
    brim: f32,
}

impl Pit {
    /// The pit round `bottom`, unless it holds over `most` cubic voxels.
    pub fn flood(places: &Places, verdict: &Verdict, bottom: u32, most: f32) -> Option<Self> {
        let level = |place: u32| places.all[place as usize].level;
        // Levels are negative, so their bits sort the lowest last.
        let key = |place: u32| (level(place).to_bits(), Reverse(place));
        let (mut shore, mut seen) = (BinaryHeap::from([key(bottom)]), FxHashSet::from_iter([bottom]));
        let (mut pit, mut levels) = (Self { places: Vec::new(), brim: level(bottom) }, 0.0);
        while let Some((_, Reverse(place))) = shore.pop() {
            pit.brim = pit.brim.max(level(place));
            // Even a puddle counts for something, so that a wide floor is not paved over.
            if (pit.brim + 0.5) * pit.places.len() as f32 - levels > most {
                return None;
            } else if verdict.patch(place).fate != Fate::Trapped {
                break;
            }
            pit.places.push(place);
            levels += level(place);
            places.contacts(place, |next, _| shore.extend(seen.insert(next).then(|| key(next))));
        }
        Some(pit)
    }

    /// Heaps that bring its floor to `extra` voxels over its brim.
    pub fn sediment(&self, places: &Places, measures: &Measures, extra: f32) -> Vec<Heap> {
        let (height, flat) = (self.brim - places.skin() + extra, measures.player.radius + 0.5);
        let heaps = self.places.iter().map(|&place| {
            let floor = places.floor(place);
            // A narrow pit is deeper than the body can go.
            let bottom = floor.y - measures.player.radius - 1.5;
            let reach = flat + ((height - floor.y + 0.4) / measures.repose).min(1.5 * measures.half_width);
            Heap { summit: floor.with_y(height), flat, reach, bottom }
        });
        heaps.collect()
    }
}
