//! Tunnels that no link asks for: those that join the caverns up, and those that lead nowhere.

mod halls;

use caves_seed::Rng;
use glam::Vec3;
use halls::{Halls, Joins};

use super::worms::{bore, wind};
use crate::{draft::Draft, field::Voxels, recipe::SideTunnels, recipe::TunnelRadii};

/// Turns that a blind tunnel tries, each wider than the last, before it gives up.
const TURNS: usize = 6;

pub(crate) fn side_tunnels(draft: &mut Draft) {
    let Some(tunnels) = draft.biome(|biome| biome.side_tunnels) else { return };
    let mut rng = draft.seed().derive("side tunnels", []).rng();
    let TunnelRadii { narrow, wide } = draft.radii;
    let Joins { guides: joins, places: mut starts } =
        Halls::find(draft).join(draft, tunnels.join_percent / 100.0, narrow);
    for guide in joins {
        dig(draft, &guide, &mut rng);
    }
    let volume = draft.field.grid.sector_size().element_product() * tunnels.blind_percent / 100.0;
    let mut left = volume / (std::f32::consts::PI * narrow * wide);
    while left > 0.0 && !starts.is_empty() {
        let start = starts[rng.below(starts.len())];
        let (guide, in_rock) = stray(draft, &tunnels, start, left, &mut rng);
        // Even a failure costs something, so that the loop ends.
        left -= in_rock.max(wide);
        if in_rock > 0.0 {
            dig(draft, &guide, &mut rng);
            starts.extend(guide);
        }
    }
}

/// A guide that heads off from `start` for at most about `most` metres of rock, and how many it has.
fn stray(draft: &Draft, tunnels: &SideTunnels, start: Vec3, most: f32, rng: &mut Rng) -> (Vec<Vec3>, f32) {
    let wide = draft.radii.wide;
    let (leg, length) = (2.0 * wide, rng.between(tunnels.length.0, tunnels.length.1).min(most));
    let mut nudge = || Vec3::new(rng.between(-1.0, 1.0), rng.between(-0.35, 0.35), rng.between(-1.0, 1.0));
    let (mut guide, mut heading, mut in_rock) = (vec![start], nudge().normalize_or(Vec3::X), 0.0);
    // Legs through air are free, up to as many again as it may have.
    for _ in 0..2 * (length / leg) as usize + 8 {
        let last = guide[guide.len() - 1];
        let turns: [Vec3; TURNS] = std::array::from_fn(|n| {
            (heading.with_y(0.7 * heading.y) + nudge() * (0.45 * (n + 1) as f32)).normalize_or(heading)
        });
        let mut turns = turns.into_iter().filter(|&turn| draft.bounds.room(last + turn * leg) >= wide);
        // Grazing other air would leave a wall too thin to draw well. With no way round, a tunnel ends.
        let apart = turns.clone().find(|&turn| {
            let side = turn.cross(Vec3::Y).normalize_or(Vec3::X);
            let probes =
                [turn, side, -side, Vec3::Y, Vec3::NEG_Y].map(|way| last + turn * leg + way * 1.3 * wide);
            probes.into_iter().all(|probe| draft.field.depth(probe) > 0.0)
        });
        let Some(turn) = apart.or_else(|| turns.next().filter(|_| in_rock <= leg)) else { break };
        heading = turn;
        guide.push(last + turn * leg);
        in_rock += if draft.field.depth(last + turn * leg) > 0.0 { leg } else { 0.0 };
        if in_rock >= length {
            break;
        }
    }
    (guide, in_rock)
}

/// Bores along `guide`, narrowing rather than touch a face, the ground or protected rock.
fn dig(draft: &mut Draft, guide: &[Vec3], rng: &mut Rng) {
    let mut path = wind(draft, guide, caves_seed::Seed(rng.bits()));
    // Where a tunnel is wide, closer steps would only carve the same rock again.
    let end = path.last().copied();
    path.dedup_by(|ring, kept| ring.center.distance(kept.center) < kept.radius);
    path.extend(end);
    path.iter_mut().for_each(|ring| ring.radius = ring.radius.min(draft.bounds.room(ring.center)));
    bore(draft, &path);
}
