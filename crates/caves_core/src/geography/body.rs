//! The shape of one landmark, in its own frame: x along it, z across it, and y up from its floor.

use std::f32::consts::TAU;

use caves_seed::Rng;
use glam::Vec2;

use super::{ease, lesser, rounded_max};
use crate::{
    recipe::{LandmarkForm, River},
    space::greater,
};

/// Stands for the distance to something that a landmark does not have, in metres.
const FAR: f32 = 1e4;
/// The most that noise moves a wall, in metres.
const ROUGHEST: f32 = 8.0;
/// The rock under the lowest floor, in metres, which keeps caverns from breaking through it.
const FOOTING: f32 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Body {
    pub form: LandmarkForm,
    /// Where its bends and bays start, in radians.
    phases: [f32; 3],
    /// The middle and the radius of each.
    pillars: Vec<(Vec2, f32)>,
    /// The height at which it is widest.
    waist: f32,
    /// From there to its roof.
    vault: f32,
    /// The least of its half-width and its vault, which turns shares of those into metres.
    girth: f32,
    /// How far noise moves its walls at most, in metres.
    roughness: f32,
}

/// What a landmark has on one upright line. Lengths are metres.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    /// From 0 in its middle to 1 at its walls.
    pub out: f32,
    pub floor: f32,
    /// How far noise moves the floor at most.
    pub unevenness: f32,
    /// The distance to a pillar.
    pub pillar: f32,
    /// How far inside the channel it is. Negative on the banks.
    pub channel: f32,
}

impl Body {
    pub fn new(form: LandmarkForm, rng: &mut Rng) -> Self {
        let ([_, width, height], phases) = (form.measures(), [(); 3].map(|()| rng.unit() * TAU));
        let (waist, count) = match form {
            LandmarkForm::Hall(hall) => (0.15 * height, hall.pillars),
            LandmarkForm::Chasm(_) => (0.35 * height, 0),
            LandmarkForm::River(_) => (0.25 * height, 0),
        };
        let pillars = (0..count).map(|number| {
            let (sin, cos) = libm::sincosf((number as f32 + 0.7 * rng.unit()) / count as f32 * TAU);
            (Vec2::new(cos, sin) * (width * rng.between(0.17, 0.36)), width * rng.between(0.022, 0.04))
        });
        let (vault, pillars) = (height - waist, pillars.collect());
        let girth = vault.min(width / 2.0);
        Self { form, phases, pillars, waist, vault, girth, roughness: (0.45 * girth).min(ROUGHEST) }
    }

    /// How far its middle line lies to the side at `along`, and that line's slope.
    pub fn meander(&self, along: f32) -> (f32, f32) {
        let [_, width, _] = self.form.measures();
        let (reach, wavelength) = match self.form {
            LandmarkForm::Hall(_) => return (0.0, 0.0),
            LandmarkForm::Chasm(_) => (0.7 * width, 11.0 * width),
            LandmarkForm::River(_) => (0.9 * width, 7.5 * width),
        };
        let wave = |share: f32, pitch: f32, phase: f32| {
            let (sin, cos) = libm::sincosf(pitch * along + phase);
            Vec2::new(sin, pitch * cos) * (share * reach)
        };
        (wave(0.75, TAU / wavelength, self.phases[0]) + wave(0.25, 2.3 * TAU / wavelength, self.phases[1]))
            .into()
    }

    pub fn column(&self, at: Vec2) -> Column {
        let [length, width, height] = self.form.measures();
        let plain = |out: f32, rise: f32, unevenness: f32| Column {
            out,
            floor: rise * (out * out).min(1.5),
            unevenness,
            pillar: self
                .pillars
                .iter()
                .map(|&(middle, radius)| at.distance(middle) - radius)
                .fold(FAR, f32::min),
            channel: -FAR,
        };
        if let LandmarkForm::Hall(_) = self.form {
            let angle = libm::atan2f(at.y, at.x);
            let bays = [(2.0, 0.08), (3.0, 0.07), (5.0, 0.05)].into_iter().zip(self.phases);
            let bays: f32 =
                bays.map(|((count, depth), phase)| depth * libm::sinf(count * angle + phase)).sum();
            return plain(at.length() / (0.5 * width * (1.0 + bays)), 0.15 * height, 0.4 * self.roughness);
        }
        let (aside, slope) = self.meander(at.x);
        let across = (at.y - aside) / (1.0 + slope * slope).sqrt();
        let swell = 1.0 + 0.2 * libm::sinf(at.x * TAU / (4.3 * width) + self.phases[2]);
        let end = (2.0 * at.x / length) * (2.0 * at.x / length);
        let out = |end: f32| Vec2::new(across / (0.5 * width * swell), end).length();
        let LandmarkForm::River(River { channel_width, channel_depth, .. }) = self.form else {
            return plain(out(end), 0.08 * height, 0.5 * self.roughness);
        };
        let channel =
            channel_width / 2.0 - Vec2::new(across, (at.x.abs() - self.channel_reach()).max(0.0)).length();
        // The shore shelves, and the banks never dip below it.
        let sunk = channel_depth * ease(channel / (1.5 * channel_depth).min(0.3 * channel_width));
        let rise = 0.06 * height * ease(-channel / (0.25 * width));
        Column { floor: rise - sunk, channel, ..plain(out(end * end), 0.0, rise) }
    }

    /// How far the middle line of a channel runs each way, in metres.
    pub fn channel_reach(&self) -> f32 {
        let [length, width, _] = self.form.measures();
        (0.43 * length - 0.25 * width).max(0.0)
    }

    /// Beyond this many times its size, and [`depth`](Self::depth) beneath it, it changes nothing.
    pub fn influence(&self) -> f32 {
        1.0 + (self.roughness + 4.0) / self.girth
    }

    /// From its floor to the bottom of its footing, in metres.
    pub fn depth(&self) -> f32 {
        self.form.channel_depth() + FOOTING + self.roughness
    }

    /// Roughly how far a point at `height` is inside its air, and outside the rock that it needs, in metres.
    /// `noise` is from -1 to 1.
    #[inline(always)]
    pub fn air_and_clearance(&self, column: &Column, height: f32, noise: f32) -> (f32, f32) {
        let (up, rough) = ((height - self.waist) / self.vault, self.roughness * noise);
        let vaulted = self.girth * (1.0 - (column.out * column.out + up * up).sqrt()) + rough;
        // However rough the walls, they leave the channel open.
        let room = greater(vaulted, lesser(column.channel + 1.5, self.waist + 1.0 - height));
        let above_floor = height - column.floor - column.unevenness * noise;
        let pillar = column.pillar + 0.25 * rough;
        // Pillars flare where they meet the floor and the roof.
        let air = -rounded_max(-lesser(room, above_floor), -pillar, 0.35 * self.vault);
        let under_footing = 0.5 * (rough + self.roughness) - self.depth() - height;
        let beyond_walls = self.girth * (column.out - 1.15) + 0.3 * rough;
        let solid = lesser(greater(above_floor, beyond_walls), greater(pillar, -vaulted - FOOTING));
        (air, greater(solid, under_footing))
    }
}
