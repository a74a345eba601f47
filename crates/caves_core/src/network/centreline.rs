//! A network of passages, as a survey would record it.

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::recipe::PassageForm;

/// The steepest rise over run of a passage that has a floor: about 37°.
const STEEPEST_FLOOR: f32 = 0.75;

/// The centreline of a sector's passages, from [`Generator::network`](crate::Generator::network).
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Network {
    /// In metres. Each is as far over its floor as the middle of the player, or less in a crawl.
    pub points: Vec<Vec3>,
    /// The width and height of the passage at each of the `points`, in metres. Rough walls add a little.
    pub sizes: Vec<Vec2>,
    /// Pairs of places in `points`.
    pub edges: Vec<[u32; 2]>,
    /// The cross-section of each of the `edges`.
    pub forms: Vec<PassageForm>,
    /// The places in `points` at which karst's streams came in from above.
    pub sinks: Vec<u32>,
    /// Those at which they left, from the oldest to the lowest and latest.
    pub springs: Vec<u32>,
    /// Karst's chambers of fallen blocks.
    pub halls: Vec<KarstHall>,
}

/// A chamber where the roof of a passage has fallen in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KarstHall {
    /// The place in the network's `points` of the one over the middle of its floor.
    pub point: u32,
    /// The most that it is across, in metres.
    pub width: f32,
    /// From its floor to its roof, in metres.
    pub height: f32,
}

impl Network {
    /// The length of all its edges, in metres.
    pub fn length(&self) -> f32 {
        self.edges.iter().map(|&edge| self.ends(edge)).map(|[from, to]| from.distance(to)).sum()
    }

    /// Adds another network, such as the next sector's. No edge joins the two.
    pub fn append(&mut self, other: Self) {
        let first = self.points.len() as u32;
        self.points.extend(other.points);
        self.sizes.extend(other.sizes);
        self.edges.extend(other.edges.into_iter().map(|edge| edge.map(|end| first + end)));
        self.forms.extend(other.forms);
        self.sinks.extend(other.sinks.into_iter().map(|sink| first + sink));
        self.springs.extend(other.springs.into_iter().map(|spring| first + spring));
        self.halls
            .extend(other.halls.into_iter().map(|hall| KarstHall { point: first + hall.point, ..hall }));
    }

    pub(crate) fn ends(&self, edge: [u32; 2]) -> [Vec3; 2] {
        edge.map(|end| self.points[end as usize])
    }

    /// Adds an edge of this `form`, or a shaft if it is too steep for that.
    pub(super) fn join(&mut self, edge: [u32; 2], form: PassageForm) {
        let [from, to] = self.ends(edge);
        self.edges.push(edge);
        self.forms.push(if is_steeper(to - from, STEEPEST_FLOOR) { PassageForm::Shaft } else { form });
    }
}

/// Whether a step rises or falls by more than `grade` times its run.
pub(super) fn is_steeper(step: Vec3, grade: f32) -> bool {
    step.y.abs() > grade * step.xz().length()
}
