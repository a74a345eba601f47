//! Where landmarks stand. The map is cut into plots, and each holds one, so no two overlap.

use std::f32::consts::TAU;

use caves_seed::Seed;
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};

use super::{
    body::Body,
    landmark::{Landmark, reach},
};
use crate::{
    recipe::{Extent, LandmarkRecipe, Recipe},
    space::{GridBox, SectorCoord},
};

/// How many plots a search looks across, each way.
const FURTHEST: i32 = 64;

/// The landmarks of one cave. Positions are in the cave's frame.
pub(crate) struct Plots<'a> {
    recipe: &'a Recipe,
    kinds: &'a [LandmarkRecipe],
    seed: Seed,
    /// In x and z.
    size: Vec2,
    /// Those whose middles lie in the cave. Their y is zero.
    all: GridBox,
}

impl<'a> Plots<'a> {
    /// `None` if the recipe has no landmarks.
    pub fn new(recipe: &'a Recipe, seed: Seed) -> Option<Self> {
        let kinds = recipe.geography.as_ref().map(|it| &it.landmarks).filter(|kinds| !kinds.is_empty())?;
        let (size, sectors) = (recipe.landmark_plot(), recipe.sectors());
        let [min, end] = [sectors.min, sectors.max + 1].map(|corner| {
            level((recipe.grid().level_origin(SectorCoord(corner)).xz() / size).round().as_ivec2())
        });
        Some(Self { recipe, kinds, seed, size, all: GridBox { min, max: (end - 1).with_y(0) } })
    }

    /// Those that shape any of `sector`, in its level's frame.
    pub fn touching(&self, sector: SectorCoord) -> Vec<Landmark> {
        let grid = self.recipe.grid();
        let [min, max] =
            [grid.samples_of(sector).min, grid.samples_of(sector).max + 1].map(|at| grid.position(at));
        let plots = GridBox { min: self.plot_at(min), max: self.plot_at(max) }.grown(1).overlap(self.all);
        let touching =
            plots.iter().map(|plot| self.landmark(plot)).filter(|landmark| landmark.shapes(min, max));
        touching.map(|landmark| landmark.moved(-grid.level_origin(sector))).collect()
    }

    /// Those whose middles are within `radius` metres, nearest first.
    pub fn within(&self, position: Vec3, radius: f32) -> Vec<Landmark> {
        let rings = ((radius / self.size.min_element()) as i32).saturating_add(2).min(FURTHEST);
        let gap = |landmark: &Landmark| landmark.position.distance(position);
        let all = (0..=rings).flat_map(|ring| self.ring(position, ring));
        let mut found: Vec<Landmark> = all.filter(|landmark| gap(landmark) <= radius).collect();
        found.sort_by(|a, b| gap(a).total_cmp(&gap(b)));
        found
    }

    /// The one whose middle is nearest, of those whose name `is_wanted`.
    pub fn nearest(&self, position: Vec3, is_wanted: impl Fn(&str) -> bool) -> Option<Landmark> {
        self.kinds.iter().find(|kind| is_wanted(&kind.name))?;
        let (mut nearest, mut least) = (None, f32::INFINITY);
        for ring in 0..=FURTHEST {
            if (ring as f32 - 1.5) * self.size.min_element() > least {
                break;
            }
            for landmark in self.ring(position, ring).filter(|landmark| is_wanted(&landmark.name)) {
                let gap = landmark.position.distance(position);
                if gap < least {
                    (nearest, least) = (Some(landmark), gap);
                }
            }
        }
        nearest
    }

    /// The landmarks of the plots that are just `ring` plots from the one that is nearest to `position`.
    fn ring(&self, position: Vec3, ring: i32) -> impl Iterator<Item = Landmark> {
        let middle = self.plot_at(position).min(self.all.max).max(self.all.min);
        let square = GridBox { min: middle, max: middle }.grown(ring).overlap(self.all);
        let plots = square.iter().filter(move |plot| (plot - middle).abs().max_element() == ring);
        plots.map(|plot| self.landmark(plot))
    }

    fn plot_at(&self, position: Vec3) -> IVec3 {
        level((position.xz() / self.size).floor().as_ivec2())
    }

    fn landmark(&self, plot: IVec3) -> Landmark {
        let mut rng = self.seed.derive("landmark", [plot.x, plot.z]).rng();
        let mut pick = rng.unit() * self.kinds.iter().map(|kind| kind.weight).sum::<f32>();
        let picked = self.kinds.iter().find(|kind| {
            pick -= kind.weight;
            pick < 0.0
        });
        let kind = picked.unwrap_or(&self.kinds[0]);
        let heading = Vec2::from(libm::sincosf(rng.unit() * TAU));
        let play = self.size - 2.0 * reach(kind.form, heading);
        let middle =
            (plot.xz().as_vec2() + 0.5) * self.size + play * (Vec2::new(rng.unit(), rng.unit()) - 0.5);
        // Each row of an endless cave slides by up to half a plot, so that landmarks do not stand in files.
        let slide = match self.recipe.extent {
            Extent::Bounded => 0.0,
            Extent::Endless => self.seed.derive("landmark row", [plot.z]).rng().between(-0.5, 0.5),
        };
        let middle = middle + Vec2::X * (slide * self.size.x);
        let floor = -rng.between(kind.metres_down.0, kind.metres_down.1);
        Landmark::new(&kind.name, Body::new(kind.form, &mut rng), middle.extend(floor).xzy(), heading)
    }
}

fn level(plot: IVec2) -> IVec3 {
    plot.extend(0).xzy()
}
