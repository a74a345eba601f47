//! Keeping creatures apart.

use glam::{IVec3, Vec3};

use crate::space::{CORNERS, split};

/// The most bodies that one feels in each cell, so that a heap costs each no more than a crowd does.
const MOST_LOOKS: usize = 16;
/// How hard two bodies in one spot push each other, where 1 is the wish to go on.
const FIRMNESS: f32 = 3.0;

/// The share of that which one feels from a body that is behind it. Were it the same, all the wishes of a
/// queue would add up and crush its head.
const FROM_BEHIND: f32 = 0.15;

/// One body of a [`Crowd`]. Its lengths are in any one unit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Member {
    /// Where it is.
    pub middle: Vec3,
    /// How much room it keeps to itself. With none, it neither pushes nor is pushed.
    pub radius: f32,
    /// How far it has to go. The one with less has the right of way.
    pub to_go: f32,
}

/// Where some bodies are at one moment, and so how each is pushed by those that it overlaps.
pub struct Crowd {
    bodies: Vec<Member>,
    /// Twice the greatest distance at which two touch, so that a body's neighbours are in eight cells.
    cell_size: f32,
    /// The bodies again, each with its index, by the bucket of their cell.
    order: Vec<(u32, Member)>,
    /// Where each bucket starts in `order`. There is one more of these than a power of two.
    starts: Vec<u32>,
}

impl Crowd {
    /// One whose numbers are not finite is given no room.
    pub fn new(members: impl IntoIterator<Item = Member>) -> Self {
        let sound =
            |it: Member| if it.middle.is_finite() && it.radius.is_finite() { it } else { Member::default() };
        let bodies: Vec<Member> = members.into_iter().map(sound).collect();
        let cell_size = 4.0 * bodies.iter().map(|body| body.radius).fold(f32::MIN_POSITIVE, f32::max);
        let starts = vec![0; (2 * bodies.len()).next_power_of_two() + 1];
        let mut crowd = Self { order: vec![Default::default(); bodies.len()], bodies, cell_size, starts };
        let buckets: Vec<usize> =
            crowd.bodies.iter().map(|body| crowd.bucket(split(body.middle / cell_size).0)).collect();
        buckets.iter().for_each(|&bucket| crowd.starts[bucket] += 1);
        (1..crowd.starts.len()).for_each(|n| crowd.starts[n] += crowd.starts[n - 1]);
        for (body, bucket) in (0..).zip(buckets) {
            crowd.starts[bucket] -= 1;
            crowd.order[crowd.starts[bucket] as usize] = (body, crowd.bodies[body as usize]);
        }
        crowd
    }

    fn bucket(&self, cell: IVec3) -> usize {
        let mixed = cell.as_uvec3().wrapping_mul(glam::UVec3::new(0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d));
        ((mixed.x ^ mixed.y ^ mixed.z) >> 8) as usize & (self.starts.len() - 2)
    }

    /// The push on the body that was given at `index`, for [`steer`](crate::CaveWorld::steer). A length of 1
    /// just holds it back. It is zero if there is no such body.
    pub fn push(&self, index: usize) -> Vec3 {
        let Some(own) = self.bodies.get(index).filter(|body| body.radius > 0.0) else { return Vec3::ZERO };
        let (place, mut seen, mut push) = (own.middle / self.cell_size, [usize::MAX; 8], Vec3::ZERO);
        let lowest = split(place - 0.5).0;
        for (n, corner) in CORNERS.into_iter().enumerate() {
            let bucket = self.bucket(lowest + corner);
            if seen.contains(&bucket) {
                continue;
            }
            seen[n] = bucket;
            let others = &self.order[self.starts[bucket] as usize..self.starts[bucket + 1] as usize];
            // In a heap, each looks at a different few.
            let skipped = if others.len() > MOST_LOOKS { index % (others.len() - MOST_LOOKS + 1) } else { 0 };
            for &(other, ref body) in others[skipped..].iter().take(MOST_LOOKS) {
                let (offset, touching) = (own.middle - body.middle, own.radius + body.radius);
                if offset.length_squared() < touching * touching
                    && body.radius > 0.0
                    && other as usize != index
                {
                    let gap = offset.length();
                    let away =
                        if gap > 1e-6 { offset / gap } else { scatter(index) - scatter(other as usize) };
                    let share = if body.to_go > own.to_go { FROM_BEHIND } else { 1.0 };
                    push += away * share * (1.0 - gap / touching);
                }
            }
        }
        (push * FIRMNESS).clamp_length_max(FIRMNESS)
    }
}

/// A way for each body to go, which parts those that are in the very same spot.
fn scatter(index: usize) -> Vec3 {
    (Vec3::new(0.819_172_5, 0.671_043_6, 0.549_700_5) * (index % 4096) as f32).fract() - 0.5
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;

    use super::*;

    #[test]
    fn pushes_agree_with_a_look_at_every_pair() {
        let mut rng = Seed(4).rng();
        let mut body =
            |_| ((Vec3::new(rng.unit(), rng.unit(), rng.unit()) - 0.5) * 12.0, rng.between(0.1, 0.5));
        let bodies: Vec<(Vec3, f32)> = (0..500).map(&mut body).collect();
        let (crowd, mut pushed) =
            (Crowd::new(bodies.iter().map(|&(middle, radius)| Member { middle, radius, to_go: 0.0 })), 0);
        for (index, &(at, radius)) in bodies.iter().enumerate() {
            let each = bodies.iter().map(|&(there, theirs)| {
                (at - there).normalize_or_zero() * (1.0 - at.distance(there) / (radius + theirs)).max(0.0)
            });
            let wanted = (each.sum::<Vec3>() * FIRMNESS).clamp_length_max(FIRMNESS);
            assert!(crowd.push(index).distance(wanted) < 1e-4, "{index}");
            pushed += usize::from(wanted != Vec3::ZERO);
        }
        assert!(pushed > 100, "{pushed}");
    }
}
