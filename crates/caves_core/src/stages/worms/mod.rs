//! Bores a tunnel for each link.
//!
//! First a guide is found: a line from end to end that keeps clear of protected rock. Perlin noise then
//! pushes the tunnel aside from it, no further than there is room for, so it winds and still arrives.

mod guide;
mod through_caverns;
mod walkway;

use caves_seed::Seed;
use glam::{FloatExt, Vec3};
pub(super) use guide::straighten;
use noise::{NoiseFn, Perlin};
pub(super) use walkway::{Post, bore_arch, clear, suits_landing, support};

use crate::{
    draft::{Draft, Link},
    recipe::TunnelRadii,
    sector::Route,
};

pub(crate) fn worms(draft: &mut Draft) {
    draft.close_links();
    super::floor_plan::causeway(draft);
    walkway::walkways(draft);
    if !draft.walkable {
        bore_links(draft);
    }
    draft.routes.append(&mut draft.rooms.routes);
}

fn bore_links(draft: &mut Draft) {
    for (number, link) in draft.links.clone().into_iter().enumerate() {
        let mut points = Vec::new();
        if let Some(path) = course(draft, &link, draft.seed().derive("worm", [number as i32])) {
            bore(draft, &path);
            points.extend(
                link.from.face.into_iter().chain(path.iter().map(|ring| ring.center)).chain(link.to.face),
            );
        }
        draft.routes.push(Route { from: link.from.name, to: link.to.name, points });
    }
}

fn course(draft: &Draft, link: &Link, seed: Seed) -> Option<Vec<Ring>> {
    let (worms, from, to) = (draft.biome(|biome| biome.worms), link.from.position, link.to.position);
    match worms.follow_caverns.then(|| through_caverns::guide(draft, from, to)).flatten() {
        // Straying further would take it out of the caverns again.
        Some(guide) => Some(wind_within(draft, &guide, seed, worms.wander.min(draft.radii.narrow))),
        None => Some(wind(draft, &guide::guide(draft, from, to)?, seed)),
    }
}

/// Four channels of smooth noise along a tunnel.
struct Sway {
    perlin: Perlin,
    /// Perlin noise is zero on whole coordinates, so each channel runs along its own line between them.
    lines: [[f32; 2]; 4],
    wavelength: f32,
}

impl Sway {
    fn new(seed: Seed, wavelength: f32) -> Self {
        let mut rng = seed.rng();
        let perlin = Perlin::new(rng.bits() as u32);
        Self {
            perlin,
            lines: [(); 4].map(|()| [rng.between(0.0, 200.0), rng.below(200) as f32 + 0.4]),
            wavelength,
        }
    }

    /// From -1 to 1, `along` metres from the start.
    fn at(&self, channel: usize, along: f32) -> f32 {
        let [start, line] = self.lines[channel];
        self.perlin.get([f64::from(start + along / self.wavelength), f64::from(line)]) as f32
    }
}

/// A tunnel's cross-section at one point.
#[derive(Clone, Copy)]
pub(super) struct Ring {
    pub center: Vec3,
    pub radius: f32,
}

/// A winding tunnel that follows `guide`.
pub(super) fn wind(draft: &Draft, guide: &[Vec3], seed: Seed) -> Vec<Ring> {
    wind_within(draft, guide, seed, draft.biome(|biome| biome.worms.wander))
}

/// As [`wind`], straying no more than `wander` metres.
fn wind_within(draft: &Draft, guide: &[Vec3], seed: Seed, wander: f32) -> Vec<Ring> {
    let TunnelRadii { narrow, wide } = draft.radii;
    let noise = Sway::new(seed, draft.biome(|biome| biome.worms.wavelength));
    let channel = |line, along| noise.at(line, along);

    let total: f32 = guide.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    let (mut path, mut before) = (Vec::new(), 0.0);
    for leg in guide.windows(2) {
        let length = leg[0].distance(leg[1]);
        let steps = (length / narrow) as usize + 1;
        for step in usize::from(!path.is_empty())..=steps {
            let share = step as f32 / steps as f32;
            let (center, along) = (leg[0].lerp(leg[1], share), before + length * share);
            let room = draft.bounds.spare_room(&draft.player, center) - guide::comfort(draft);
            let sway = wander.min(room).min(along.min(total - along)).max(0.0);
            let push = Vec3::new(channel(0, along), 0.5 * channel(1, along), channel(2, along)) * 1.4;
            let radius = narrow.lerp(wide, (0.5 + channel(3, 2.0 * along)).clamp(0.0, 1.0));
            path.push(Ring { center: center + push.clamp_length_max(1.0) * sway, radius });
        }
        before += length;
    }
    path
}

pub(super) fn bore(draft: &mut Draft, path: &[Ring]) {
    for step in path.windows(2) {
        let (Ring { center: start, radius: start_radius }, Ring { center: end, radius: end_radius }) =
            (step[0], step[1]);
        let (along, widest) = (end - start, start_radius.max(end_radius));
        let per_metre = along / along.length_squared().max(1e-6);
        draft.carve_with(
            (start.min(end) - widest, start.max(end) + widest),
            #[inline(always)]
            move |point| {
                let share = (point - start).dot(per_metre).clamp(0.0, 1.0);
                point.distance(start + along * share) - start_radius.lerp(end_radius, share)
            },
        );
    }
}
