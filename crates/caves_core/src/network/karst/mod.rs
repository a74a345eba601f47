//! Grows a network as water would. The rock is a lattice of joints and beds, each stream takes the cheapest
//! way through it, and a passage that is open already is cheaper than any rock.

mod conduits;
mod course;
mod floods;
mod halls;
mod limestone;
mod main_route;
mod sections;
mod streams;

use caves_seed::Rng;
use conduits::Conduits;
use glam::Vec3Swizzles;
use limestone::Limestone;

use super::{Plan, Site, search::Search};
use crate::recipe::Karst;

/// The most sinks, loops, dead ends or halls in a sector.
const MOST_OF_A_KIND: usize = 512;

/// The karst of one sector.
pub(crate) fn grown(karst: &Karst, site: &Site) -> Plan {
    let rock = Limestone::new(karst, site);
    let mut growth = Growth {
        karst,
        site,
        rng: site.seed.derive("growth", []).rng(),
        search: Search::new(rock.nodes.len()),
        conduits: Conduits::new(rock.nodes.len()),
        rock,
        plan: Plan::default(),
    };
    growth.open_main_streams();
    growth.drain();
    growth.flood();
    growth.give_sections();
    growth.trim_sections();
    growth.collapse_halls();
    growth.plan
}

/// A network while it grows. Each step adds its part of the `plan`.
struct Growth<'a> {
    karst: &'a Karst,
    site: &'a Site,
    rng: Rng,
    search: Search,
    rock: Limestone,
    conduits: Conduits,
    plan: Plan,
}

impl Growth<'_> {
    /// How many there are of something that has a count for each hectare.
    fn count(&mut self, per_hectare: f32) -> usize {
        let hectares = self.site.bounds.max.xz().element_product() / 10_000.0;
        ((per_hectare * hectares + self.rng.unit()) as usize).min(MOST_OF_A_KIND)
    }

    /// One of `choices` at random.
    fn pick(&mut self, choices: &[u32]) -> Option<u32> {
        choices.get(self.rng.below(choices.len())).copied()
    }

    /// The one of `tries` random `choices` that has the highest `score`.
    fn best_of(&mut self, tries: usize, choices: &[u32], score: impl Fn(&Self, u32) -> f32) -> Option<u32> {
        let tried: Vec<u32> = (0..tries).filter_map(|_| self.pick(choices)).collect();
        tried
            .into_iter()
            .map(|it| (it, score(self, it)))
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|best| best.0)
    }
}
