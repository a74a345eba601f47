//! How each kind of body is held to the rock as it moves. Lengths are in voxels, and a position is the soles
//! of one that walks, or else its middle.

use glam::{IVec3, Vec3};

use super::{network::Network, tile::Place};
use crate::{
    field::Voxels,
    navigate::{Agent, Column, THINNEST},
    space::{FACE_STEPS, GridBox, split},
};

/// How far a body that has lost its footing looks for more, beyond its own radius.
const SCRAMBLE: f32 = 4.0;
/// The share of its room that a body may be squeezed to.
const SQUEEZED: f32 = 0.6;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Walking { half_height: f32 },
    Flying,
    Crawling,
    Digging,
}

#[derive(Clone, Copy)]
pub(super) struct Gait {
    pub kind: Kind,
    pub radius: f32,
    /// In metres.
    pub voxel: f32,
}

impl Gait {
    pub fn new(agent: &Agent, voxel: f32) -> Self {
        let kind = match agent {
            Agent::Walker { .. } | Agent::Jumper { .. } => {
                Kind::Walking { half_height: (agent.half_height() / voxel).max(THINNEST) }
            }
            Agent::Flyer { .. } => Kind::Flying,
            Agent::Crawler { .. } => Kind::Crawling,
            Agent::Digger { .. } => Kind::Digging,
        };
        Self { kind, radius: (agent.radius() / voxel).max(THINNEST), voxel }
    }

    pub fn walks(self) -> bool {
        matches!(self.kind, Kind::Walking { .. })
    }

    pub fn clings(self) -> bool {
        matches!(self.kind, Kind::Crawling | Kind::Digging)
    }

    /// From its position to its middle.
    pub fn lift(self) -> Vec3 {
        if let Kind::Walking { half_height } = self.kind { Vec3::Y * half_height } else { Vec3::ZERO }
    }

    /// How many places ahead it looks for a straight way.
    pub fn look_ahead(self) -> usize {
        match self.kind {
            Kind::Walking { .. } => 12,
            Kind::Flying => 8,
            Kind::Crawling | Kind::Digging => 5,
        }
    }

    /// How far it goes before it looks for a new point to make for.
    pub fn glance(self) -> f32 {
        match self.kind {
            Kind::Walking { .. } => 1.5,
            Kind::Flying => 4.0,
            Kind::Crawling | Kind::Digging => 2.0,
        }
    }

    /// The width of one of its places.
    pub fn pace(self) -> f32 {
        if self.walks() { 1.0 } else { 4.0 }
    }

    /// How far from the rock it keeps its middle, as far as samples can tell.
    pub fn room(self) -> f32 {
        self.radius.min(1.0)
    }

    /// Its place, and the cell or the sample by which it is in that.
    pub fn locate(self, network: &Network, rock: &impl Voxels, at: Vec3) -> Option<(u32, IVec3)> {
        if self.walks() {
            return network.under(at).map(|node| (node, network.place(node).cell()));
        }
        network.by(at, |place| place.toll == 0.0 || rock.depth(at) >= 0.0)
    }

    /// The nearest place that it could scramble to, and the cell or the sample of it. No wall is between
    /// them, unless it has been buried.
    pub fn nearest(self, network: &Network, rock: &impl Voxels, at: Vec3) -> Option<(u32, IVec3)> {
        let reach = SCRAMBLE + self.radius;
        let points = |node: u32| {
            let place: &Place = network.place(node);
            let samples = place.piece().samples().take(if self.walks() { 0 } else { 64 });
            let is_near = place.position.distance_squared(at) < (reach + 2.0 * self.pace()).powi(2);
            is_near
                .then(|| samples.chain([place.position]).map(move |point| (point.distance(at), node, point)))
        };
        let cells = GridBox { min: split(at - reach).0, max: split(at + reach).0 };
        let mut near: Vec<_> =
            network.round(cells).filter_map(points).flatten().filter(|it| it.0 <= reach).collect();
        near.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let (middle, is_buried) = (at + self.lift(), rock.depth(at + self.lift()) >= 0.0);
        let (_, node, point) = near
            .into_iter()
            .find(|&(.., point)| is_buried || self.is_clear(rock, middle, point + self.lift(), 0.2))?;
        Some((node, split(point).0))
    }

    /// Whether its middle has this `share` of its room along a short line, but for the start.
    pub fn is_clear(self, rock: &impl Voxels, from: Vec3, to: Vec3, share: f32) -> bool {
        let steps = (3.0 * from.distance(to)) as u32 + 1;
        (1..=steps).all(|step| rock.depth(from.lerp(to, step as f32 / steps as f32)) < -share * self.room())
    }

    /// The point by which a crawler feels the rock. Samples know no wall that is much over a voxel away.
    fn feeler(self, at: Vec3, up: Vec3) -> Vec3 {
        at - up * (self.radius - self.room())
    }

    /// Away from the rock that it is on, given which way that last was.
    pub fn up(self, rock: &impl Voxels, at: Vec3, last: Vec3) -> Option<Vec3> {
        let felt = |point: Vec3| Some(rock.facet_normal(point)).filter(|&normal| normal != Vec3::ZERO);
        felt(self.feeler(at, last)).or_else(|| {
            let round = FACE_STEPS.map(|step| at + step.as_vec3() * (self.radius + 0.5).max(1.0));
            felt(round.into_iter().max_by(|a, b| rock.depth(*a).total_cmp(&rock.depth(*b)))?)
        })
    }

    /// The unit direction in which it would set out to go by `offset`.
    pub fn along(self, offset: Vec3) -> Vec3 {
        if self.walks() { offset.with_y(0.0) } else { offset }.normalize_or_zero()
    }

    /// Where it comes to rest near `at`, moved by no more than `most` if it is a ball, and which way is then up.
    /// `None` if it has no room or no hold there.
    pub fn settle(self, rock: &impl Voxels, at: Vec3, up: Vec3, most: f32) -> Option<(Vec3, Vec3)> {
        let (at, up) = match self.kind {
            Kind::Walking { .. } => (at.with_y(Column::new(rock, at).floor(1.5, 1.5)?.height), Vec3::Y),
            Kind::Flying => match rock.depth(at) + self.room() {
                cramped if cramped > 0.0 => (at + rock.facet_normal(at) * cramped.min(most), Vec3::Y),
                _ => return Some((at, Vec3::Y)),
            },
            Kind::Crawling | Kind::Digging => {
                let normal = self.up(rock, at, up).unwrap_or(up);
                (at + normal * (rock.depth(self.feeler(at, normal)) + self.room()).clamp(-most, most), normal)
            }
        };
        let room = if self.walks() { self.room().min(self.lift().y) } else { self.room() };
        (rock.depth(at + self.lift()) < -SQUEEZED * room).then_some((at, up))
    }
}
