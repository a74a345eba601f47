//! One landmark, where the seed has put it.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles};

use super::body::{Body, Column};
use crate::{
    recipe::LandmarkForm,
    space::{GridBox, RoundedBox, Shape},
};

/// How full a channel is, as a share of its depth.
const FULL: f32 = 0.8;
/// The rock that tunnels leave round a channel, in metres.
const LINING: f32 = 1.5;

/// A rare place that spans many sectors. It is known from the seed alone, before any of them is made.
#[derive(Clone, Debug, PartialEq)]
pub struct Landmark {
    /// What the recipe calls it.
    pub name: String,
    /// Its middle, a little above its floor.
    pub position: Vec3,
    /// The level unit vector along which it is longest.
    pub heading: Vec3,
    /// Where its own frame starts.
    origin: Vec3,
    pub(crate) body: Body,
}

impl Landmark {
    pub(super) fn new(name: &str, body: Body, origin: Vec3, heading: Vec2) -> Self {
        let heading = heading.extend(0.0).xzy();
        let mut landmark = Self { name: name.into(), position: origin, heading, origin, body };
        landmark.position = landmark.middle_at(0.0) + Vec3::Y * (0.15 * landmark.form().measures()[2]);
        landmark
    }

    /// Its shape and its measures.
    pub fn form(&self) -> LandmarkForm {
        self.body.form
    }

    /// The lowest and highest corners of a box that holds it, but for the odd bay in a rough wall.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        self.grown_bounds(1.0, self.form().channel_depth())
    }

    /// The y at which water fills a river's channel. `None` for the other forms.
    pub fn water_level(&self) -> Option<f32> {
        let LandmarkForm::River(river) = self.form() else { return None };
        Some(self.origin.y - (1.0 - FULL) * river.channel_depth)
    }

    /// Whether `position` is in a river's channel, between its bed and its [water level](Self::water_level).
    pub fn is_under_water(&self, position: Vec3) -> bool {
        self.water_level().is_some_and(|level| position.y < level) && {
            let column = self.column(position.xz());
            column.channel > 0.0 && position.y > self.origin.y + column.floor
        }
    }

    /// Points on the level bed of a river's channel, down its middle from end to end. They are about as far
    /// apart as it is wide. The other forms have none.
    pub fn river_bed(&self) -> Vec<Vec3> {
        let LandmarkForm::River(river) = self.form() else { return Vec::new() };
        let reach = self.body.channel_reach();
        let steps = (2.0 * reach / river.channel_width) as usize + 1;
        let along = (0..=steps).map(|step| reach * (2.0 * step as f32 / steps as f32 - 1.0));
        along.map(|along| self.middle_at(along) - Vec3::Y * river.channel_depth).collect()
    }

    /// The same landmark in a frame where every position is greater by `step`.
    #[must_use]
    pub(crate) fn moved(self, step: Vec3) -> Self {
        Self { position: self.position + step, origin: self.origin + step, ..self }
    }

    /// The y from which its [`Column`]s measure.
    pub(crate) fn floor(&self) -> f32 {
        self.origin.y
    }

    pub(crate) fn column(&self, at: Vec2) -> Column {
        let (offset, heading) = (at - self.origin.xz(), self.heading.xz());
        self.body.column(Vec2::new(offset.dot(heading), offset.dot(heading.perp())))
    }

    /// Whether it changes anything between two corners.
    pub(super) fn shapes(&self, min: Vec3, max: Vec3) -> bool {
        let (influence, [_, width, _]) = (self.body.influence(), self.form().measures());
        let (low, high) = self.grown_bounds(influence, self.body.depth() + 4.0);
        let (low, size) = (low.max(min), high.min(max) - low.max(min));
        // A winding one misses most of its box. Between places this close, `out` changes by less than 1.
        let steps = (size / (width / 3.0)).ceil().max(Vec3::ONE);
        let places = GridBox { min: IVec3::ZERO, max: steps.as_ivec3().with_y(0) }.iter();
        size.min_element() >= 0.0
            && places
                .map(|place| low + size * place.as_vec3() / steps)
                .any(|at| self.column(at.xz()).out < influence + 1.0)
    }

    /// Boxes round a river's water and the rock that holds it in.
    pub(crate) fn channel_lining(&self) -> Vec<RoundedBox> {
        let LandmarkForm::River(river) = self.form() else { return Vec::new() };
        let (wet, half_width) = (FULL * river.channel_depth, river.channel_width / 2.0 + LINING);
        let stretch = |ends: &[Vec3]| {
            let along = ends[1] - ends[0];
            let shape = Shape::Box {
                center: ends[0].midpoint(ends[1]) + Vec3::Y * ((wet - LINING) / 2.0),
                half_size: Vec3::new(along.length() / 2.0 + half_width, (wet + LINING) / 2.0, half_width),
                rotation: Vec3::Y * libm::atan2f(-along.z, along.x),
            };
            shape.rounded_box()
        };
        self.river_bed().windows(2).map(stretch).collect()
    }

    /// The point of its middle line that is `along` metres from halfway, at the height of its floor.
    fn middle_at(&self, along: f32) -> Vec3 {
        let heading = self.heading.xz();
        self.origin + (heading * along + heading.perp() * self.body.meander(along).0).extend(0.0).xzy()
    }

    fn grown_bounds(&self, scale: f32, depth: f32) -> (Vec3, Vec3) {
        let reach = (reach(self.form(), self.heading.xz()) * scale).extend(0.0).xzy();
        (self.origin - reach.with_y(depth), self.origin + reach.with_y(self.form().measures()[2] * scale))
    }
}

/// How far a landmark that is turned to `heading` reaches from its middle, in x and z.
pub(super) fn reach(form: LandmarkForm, heading: Vec2) -> Vec2 {
    let half = form.footprint();
    if let LandmarkForm::Hall(_) = form {
        half
    } else {
        heading.abs() * half.x + heading.perp().abs() * half.y
    }
}
