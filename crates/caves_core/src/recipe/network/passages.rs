//! A centreline that a designer draws.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Graph;
use crate::{
    recipe::{Anchor, Bounds, ENTRANCE, EXIT, Recipe},
    setting::{Path, Verdict},
    space::SectorCoord,
};

/// The most samples in the boxes round a level's passages. It bounds the time that they take to carve.
const MOST_SAMPLES: f32 = (1 << 28) as f32;

/// Passages along your own points and edges. The player fits along every edge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Passages {
    /// The cross-section of every edge but those steeper than 37°, which are shafts.
    pub form: PassageForm,
    /// Their width and height in metres, each up to 64 voxels. They are raised where the player would not fit.
    pub size: (f32, f32),
    /// How deeply the walls are ribbed and scalloped, in metres from 0 to 16. It is cut down to 4 voxels,
    /// and only ever widens a passage.
    pub roughness: f32,
    /// Up to [`MAX_POINTS`](Self::MAX_POINTS) places of the middle of the player, in metres in the level's frame.
    pub points: Vec<Vec3>,
    /// Up to [`MAX_EDGES`](Self::MAX_EDGES) pairs of places in `points`, counted from 0.
    pub edges: Vec<(u32, u32)>,
    /// A width and height for each of the `points`, in place of `size`; or none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sizes: Vec<(f32, f32)>,
}

/// The cross-section of a passage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum PassageForm {
    /// An oval over a level floor, as water leaves where it fills a passage.
    #[default]
    Tube,
    /// Upright walls, as a running stream cuts.
    Canyon,
    /// A tube with a canyon in its floor, as a stream cuts once the tube has drained.
    Keyhole,
    /// Round, and as tall as it is wide. Any steep passage has this form.
    Shaft,
}

impl Default for Passages {
    fn default() -> Self {
        let (points, edges, sizes) = Default::default();
        Self { form: PassageForm::Tube, size: (3.0, 2.6), roughness: 0.8, points, edges, sizes }
    }
}

impl Passages {
    /// The most points in a level. That many, to the centimetre, fit a recipe file with their edges.
    pub const MAX_POINTS: usize = 10_000;
    /// The most edges in a level.
    pub const MAX_EDGES: usize = 12_000;

    /// The width and height at one of its points.
    pub(crate) fn size_at(&self, point: usize) -> (f32, f32) {
        self.sizes.get(point).copied().unwrap_or(self.size)
    }

    /// Its edges must name points that it has.
    pub(crate) fn graph(&self) -> Graph {
        Graph::new(self.points.len(), self.edges.iter().map(|&edge| edge.into()))
    }

    /// An entrance at the highest end of its largest piece, and an exit at the lowest of the others there.
    /// `None` if it is past its limits, so that the error names its own field and not an anchor.
    pub(super) fn anchors(&self, recipe: &Recipe) -> Option<Vec<Anchor>> {
        self.check_limits(&Path::default(), recipe).ok()?;
        let graph = self.graph();
        let piece = graph.pieces().into_iter().max_by_key(Vec::len)?;
        // A ring has no ends, so any of its points will do.
        let best = |up: f32, taken: Option<u32>| {
            let rank = |point: u32| (graph.neighbors(point).len() == 1, up * self.points[point as usize].y);
            let free = piece.iter().copied().filter(|&point| Some(point) != taken);
            free.reduce(|best, point| if rank(point) > rank(best) { point } else { best })
        };
        let entrance = best(1.0, None)?;
        let anchor =
            |name, point: u32| Anchor::new(name, self.points[point as usize], recipe.player.height / 2.0);
        Some(vec![
            Anchor { open: true, ..anchor(ENTRANCE, entrance) },
            anchor(EXIT, best(-1.0, Some(entrance))?),
        ])
    }

    fn check_edges(&self, path: &Path) -> Verdict {
        let count = self.points.len();

        for (path, &edge @ (from, to)) in path.field("edges").items(&self.edges, Self::MAX_EDGES)? {
            let reason = format_args!("there are {count} points, and they are counted from 0");
            path.require((from.max(to) as usize) < count, edge, reason)?;
            path.require(from != to, edge, "an edge must join two points")?;
        }
        Ok(())
    }

    pub(super) fn check_limits(&self, path: &Path, recipe: &Recipe) -> Verdict {
        let (voxel, level) = (recipe.voxel_size, recipe.grid().sector_size());
        self.check_edges(path)?;
        for (path, point) in path.field("points").items(&self.points, Self::MAX_POINTS)? {
            let raised = point + Vec3::Y * level.y;
            let Vec3 { x, y, z } = level;
            let reason =
                format_args!("it must lie in the level: x from 0 to {x}, y from -{y} to 0, z from 0 to {z}");
            path.require(
                raised.cmpge(Vec3::ZERO).all() && raised.cmple(level).all(),
                point.to_array(),
                reason,
            )?;
        }
        path.field("sizes").require(
            [0, self.points.len()].contains(&self.sizes.len()),
            format_args!("{} long", self.sizes.len()),
            format_args!("it must be empty, or have one for each of the {} points", self.points.len()),
        )?;
        let sizes = path.field("sizes").items(&self.sizes, Self::MAX_POINTS)?;
        for (path, &(width, height)) in sizes.into_iter().chain([(path.field("size"), &self.size)]) {
            path.all_within(&[width, height], 0.0..=64.0 * voxel)?;
        }
        path.field("roughness").within(self.roughness, 0.0..=16.0)?;
        let (metres, samples) = self.work(recipe);
        path.field("edges").require(
            samples <= MOST_SAMPLES,
            format_args!("{:.0} km long", metres / 1000.0),
            format_args!(
                "at their size the limit is {:.0} km: make them narrower, or the voxels larger",
                (metres / 1000.0 * MOST_SAMPLES / samples).floor()
            ),
        )
    }

    /// The length of its edges in metres, and roughly the samples that carving them visits.
    fn work(&self, recipe: &Recipe) -> (f32, f32) {
        let (mut metres, mut samples) = (0.0, 0.0);
        for ends in self.edges.iter().map(|&(from, to)| [from as usize, to as usize]) {
            let length = self.points[ends[0]].distance(self.points[ends[1]]);
            let sizes = ends.map(|end| self.size_at(end)).into_iter().flat_map(<[f32; 2]>::from);
            let side = sizes.fold(recipe.headroom(), f32::max) / recipe.voxel_size + 12.0;
            metres += length;
            samples += (length / recipe.voxel_size + side) * side * side;
        }
        (metres, samples)
    }

    pub(super) fn validate(&self, path: &Path, recipe: &Recipe, home: SectorCoord) -> Verdict {
        let is_joined = self.points.is_empty() || !self.edges.is_empty();
        path.field("edges").require(is_joined, &self.edges, "points carve nothing until edges join them")?;
        let bounds = Bounds::new(recipe, home);
        path.field("points").items(&self.points, Self::MAX_POINTS)?.into_iter().try_for_each(
            |(path, &point)| {
                let reason =
                    "the player does not fit there: it is too near a wall, protected rock or the ground";
                path.require(bounds.has_room_for(&recipe.player, point), point.to_array(), reason)
            },
        )
    }
}
