//! The air of a passage between two points: an upright oval or slot that is swept along, over a floor.

use fearless_simd::{f32x16, prelude::*};
use glam::{FloatExt, Vec2, Vec3};

use super::canvas::{Hollow, Lanes, overlap};
use crate::recipe::{Gauge, PassageForm};

/// The longest that is drawn in one piece, in voxels. The box round a longer one would be mostly rock.
const LONGEST: f32 = 12.0;
/// The share of the walls' relief that floors have.
const FLOOR_RELIEF: f32 = 0.25;

/// In metres.
#[derive(Clone, Copy)]
pub(super) struct Sweep {
    ends: [Section; 2],
    /// Takes an offset from the start to a share of the way along.
    per_metre: Vec3,
    roughness: f32,
    /// How far its upper part may lean aside.
    lean: f32,
}

/// An oval, drawn out upwards.
#[derive(Clone, Copy)]
struct Section {
    center: Vec3,
    half_width: f32,
    /// The oval's width over its height.
    squash: f32,
    /// The height of the upright walls above its centre.
    walls: f32,
    /// The y beneath which it is filled in.
    floor: f32,
}

impl Section {
    fn round(center: Vec3, half_width: f32, floor: f32) -> Self {
        Self { center, half_width, squash: 1.0, walls: 0.0, floor }
    }

    /// An oval whose top is `top` over the floor's point `base`.
    fn oval(base: Vec3, top: f32, radii: Vec2) -> Self {
        let center = base + Vec3::Y * (top - radii.y);
        Self { center, half_width: radii.x, squash: radii.x / radii.y, walls: 0.0, floor: base.y }
    }

    /// Upright walls from the floor's point `base`, which close in an arch at `top` over it.
    fn slot(base: Vec3, top: f32, half_width: f32) -> Self {
        let arch = half_width.min(top);
        Self { center: base, half_width, squash: half_width / arch, walls: top - arch, floor: base.y }
    }

    fn lerp(self, other: Self, share: f32) -> Self {
        let measures = |it: Self| [it.half_width, it.squash, it.walls, it.floor];
        let (from, to) = (measures(self), measures(other));
        let [half_width, squash, walls, floor] = std::array::from_fn(|n| from[n].lerp(to[n], share));
        Self { center: self.center.lerp(other.center, share), half_width, squash, walls, floor }
    }
}

impl Sweep {
    /// The one or two sweeps of an edge. `sizes` are the width and height at each end.
    pub fn passage(
        points: [Vec3; 2],
        sizes: [Vec2; 2],
        form: PassageForm,
        gauge: &Gauge,
        roughness: f32,
    ) -> impl Iterator<Item = Self> + use<> {
        let sweep = |lean: f32, section: &dyn Fn(Vec3, Vec2) -> Section| {
            let bases = [0, 1].map(|end| points[end] - Vec3::Y * gauge.rise.min(sizes[end].y / 2.0));
            let ends = [0, 1].map(|end| section(bases[end], sizes[end]));
            // Sections stay upright on a slope, as the player does.
            let run = (points[1] - points[0]).with_y(0.0);
            Self::new(ends, run, roughness, lean)
        };
        let sweeps = match form {
            PassageForm::Tube => [
                Some(sweep(0.0, &|base, size| Section::oval(base, size.y, size * Vec2::new(0.5, 0.58)))),
                None,
            ],
            PassageForm::Canyon => {
                [Some(sweep(0.5, &|base, size| Section::slot(base, size.y, size.x / 2.0))), None]
            }
            PassageForm::Keyhole => [
                sweep(0.0, &|base, size| Section::oval(base, size.y, size * Vec2::new(0.5, 0.25))),
                sweep(0.0, &|base, size| {
                    Section::slot(
                        base,
                        0.8 * size.y,
                        (0.17 * size.x).max(0.6 * gauge.least).min(size.x / 2.0),
                    )
                }),
            ]
            .map(Some),
            PassageForm::Shaft => {
                let floor = points[0].y.min(points[1].y) - gauge.rise;
                let ends = [0, 1].map(|end| Section::round(points[end], sizes[end].x / 2.0, floor));
                [Some(Self::new(ends, points[1] - points[0], roughness, 0.0)), None]
            }
        };
        sweeps.into_iter().flatten()
    }

    /// A smooth, round tunnel.
    pub fn bore(points: [Vec3; 2], radius: f32) -> Self {
        let floor = points[0].y.min(points[1].y) - 3.0 * radius;
        let ends = points.map(|point| Section::round(point, radius, floor));
        Self::new(ends, points[1] - points[0], 0.0, 0.0)
    }

    /// Sections stand square to `axis`. `lean` is a share of the half-width.
    fn new(ends: [Section; 2], axis: Vec3, roughness: f32, lean: f32) -> Self {
        let half_width = ends[0].half_width.midpoint(ends[1].half_width);
        let per_metre = axis / axis.length_squared().max(1e-6);
        // A crawl would be lost in the relief of a great passage.
        Self { ends, per_metre, roughness: roughness.min(0.7 * half_width), lean: lean * half_width }
    }

    /// The same air, in pieces that are short enough to draw.
    pub fn pieces(self, voxel_size: f32) -> impl Iterator<Item = Self> {
        let [start, end] = self.ends;
        let count = (start.center.distance(end.center) / (LONGEST * voxel_size)) as usize + 1;
        (0..count).map(move |piece| Self {
            ends: [piece, piece + 1].map(|n| start.lerp(end, n as f32 / count as f32)),
            per_metre: self.per_metre * count as f32,
            ..self
        })
    }
}

impl Hollow for Sweep {
    fn bounds(&self) -> (Vec3, Vec3) {
        let [start, end] = self.ends.map(|it| {
            let (aside, up) =
                (it.half_width + self.roughness + self.lean, (it.half_width + self.roughness) / it.squash);
            let low = (it.center.y - up).max(it.floor - FLOOR_RELIEF * self.roughness);
            ((it.center - aside).with_y(low), it.center + Vec3::new(aside, up + it.walls, aside))
        });
        (start.0.min(end.0), start.1.max(end.1))
    }

    #[inline(always)]
    fn distance<S: Simd>(&self, at: Lanes<S>) -> f32x16<S> {
        let ([start, end], per_metre) = (&self.ends, self.per_metre);
        let (x, y, z) = (at.x - start.center.x, at.y - start.center.y, at.z - start.center.z);
        let unbounded = x * per_metre.x + (y * per_metre.y + z * per_metre.z);
        let share = unbounded.max(0.0).min(1.0);
        let along = end.center - start.center;
        let up = share * -along.y + y;
        let beyond = up - up.max(0.0).min(share * (end.walls - start.walls) + start.walls);
        let beyond = beyond * (share * (end.squash - start.squash) + start.squash);
        // It is upright for as high as the player stands.
        let lean = (up * 0.4 - 0.8).max(0.0).min(1.0) * self.lean;
        let (x, z) = (x - share * along.x + lean * at.lean.x, share * -along.z + z + lean * at.lean.y);
        let half_width = share * (end.half_width - start.half_width) + start.half_width;
        let eaten = at.relief * self.roughness;
        let wall = (x * x + z * z + beyond * beyond).sqrt() - half_width - eaten;
        // Past its upper end the floor keeps rising, or it would cut a step into the next sweep's.
        let rise = end.floor - start.floor;
        let floor = (share * rise).max(unbounded * rise) + (start.floor - at.y) - eaten * FLOOR_RELIEF;
        overlap(wall, floor, 0.5 * start.half_width.min(1.0))
    }
}
