use caves_seed::Rng;
use glam::IVec2;
use petgraph::unionfind::UnionFind;
use serde::{Deserialize, Serialize};
use spade::{DelaunayTriangulation, Point2, Triangulation};

use super::floor_plan::{FloorPlan, random_room};
use crate::{BadSetting, Bounds, Canvas, Cell, CellRect, Grid, Step};

/// Scatters rooms, and joins them by L-shaped corridors along the minimum spanning tree of their
/// Delaunay triangulation, and along some of its other edges.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rooms {
    /// How many rooms to try for, from 1 to 100,000 and no more than could fit. Each gets 30 tries
    /// at a free place, so a crowded map has fewer.
    pub count: u32,
    /// The shortest side of a room, in cells: from 1 to `max_size`.
    pub min_size: u32,
    /// The longest side of a room, in cells: at most 256, and the room inside the border.
    pub max_size: u32,
    /// The least rock between two rooms, from 1 to 64 cells.
    pub gap: u32,
    /// The share, from 0 to 1, of the edges outside the tree that get a corridor too, making loops.
    pub loops: f32,
    /// From 1 to 16 cells.
    pub corridor_width: u32,
}

impl Default for Rooms {
    fn default() -> Self {
        Self { count: 14, min_size: 5, max_size: 11, gap: 3, loops: 0.15, corridor_width: 1 }
    }
}

const TRIES: u32 = 30;

impl Rooms {
    fn scatter(&self, bounds: Bounds, rng: &mut Rng) -> Vec<CellRect> {
        let mut taken = Grid::solid(bounds.size());
        let place = |_| {
            let mut tries =
                (0..TRIES).map(|_| random_room(bounds.interior(), self.min_size..=self.max_size, rng));
            let room = tries.find(|&room| !taken.has_floor_in(room))?;
            taken.fill(room.grown(self.gap as i32), Cell::Floor);
            Some(room)
        };
        let mut rooms: Vec<_> = (0..self.count).filter_map(place).collect();
        // In this snaking order each room is near the last, where the triangulation starts its search.
        rooms.sort_by_key(|room| {
            let band = room.min.y / 32;
            (band, if band % 2 == 0 { room.min.x } else { -room.min.x })
        });
        rooms
    }

    fn corridors(&self, centers: &[IVec2], rng: &mut Rng) -> Vec<[IVec2; 2]> {
        let mut edges = delaunay_edges(centers);
        edges.sort_unstable_by_key(|&[a, b]| (centers[a].distance_squared(centers[b]), a, b));
        let mut joined = UnionFind::new(centers.len());
        let (tree, mut spare): (Vec<_>, Vec<_>) = edges.into_iter().partition(|&[a, b]| joined.union(a, b));
        rng.shuffle(&mut spare);
        spare.truncate((spare.len() as f32 * self.loops).round() as usize);
        tree.into_iter().chain(spare).map(|edge| edge.map(|room| centers[room])).collect()
    }
}

/// `points` must differ, so that each is a vertex under its own index.
fn delaunay_edges(points: &[IVec2]) -> Vec<[usize; 2]> {
    let mut triangulation = DelaunayTriangulation::<Point2<f64>>::new();
    for point in points {
        triangulation
            .insert(point.as_dvec2().to_array().into())
            .expect("cells have small, whole coordinates");
    }
    let ends = triangulation.undirected_edges().map(|edge| edge.vertices().map(|vertex| vertex.index()));
    ends.map(|[a, b]| [a.min(b), a.max(b)]).collect()
}

impl Step for Rooms {
    fn validate(&self, bounds: Bounds) -> Result<(), BadSetting> {
        bounds.check_fits("max_size", self.max_size)?;
        BadSetting::unless_within("max_size", self.max_size, 1..=256)?;
        BadSetting::unless_within("min_size", self.min_size, 1..=self.max_size)?;
        BadSetting::unless_within("gap", self.gap, 1..=64)?;
        let packed = (bounds.interior().size().as_uvec2() + self.gap) / (self.min_size + self.gap);
        BadSetting::unless_within("count", self.count, 1..=packed.element_product().min(100_000))?;
        BadSetting::unless_within("loops", self.loops, 0.0..=1.0)?;
        bounds.check_passage("corridor_width", self.corridor_width)
    }

    fn apply(&self, canvas: &mut Canvas, rng: &mut Rng) {
        let rooms = self.scatter(canvas.bounds(), rng);
        let centers: Vec<_> = rooms.iter().map(|room| room.center()).collect();
        let corridors = self.corridors(&centers, rng);
        FloorPlan { rooms, corridors }.carve(canvas, self.corridor_width, rng);
    }
}

#[cfg(test)]
mod tests {
    use caves_seed::Seed;
    use glam::UVec2;

    use super::*;

    /// Prim's algorithm over all pairs.
    fn plain_tree_lengths(points: &[IVec2]) -> Vec<i32> {
        let (mut inside, mut outside, mut lengths) = (vec![points[0]], points[1..].to_vec(), Vec::new());
        while let Some((length, next)) = (0..outside.len())
            .flat_map(|next| inside.iter().map(|from| (from.distance_squared(outside[next]), next)).min())
            .min()
        {
            inside.push(outside.swap_remove(next));
            lengths.push(length);
        }
        lengths.sort_unstable();
        lengths
    }

    #[test]
    fn corridors_are_the_spanning_tree_and_a_share_of_the_other_edges() {
        let step = Rooms { count: 30, loops: 0.5, ..Rooms::default() };
        for seed in 0..50 {
            let rng = &mut Seed(seed).rng();
            let rooms = step.scatter(Bounds::new(UVec2::splat(120), 1).unwrap(), rng);
            let centers: Vec<_> = rooms.iter().map(|room| room.center()).collect();
            let lengths: Vec<_> =
                step.corridors(&centers, rng).iter().map(|[a, b]| a.distance_squared(*b)).collect();
            let (tree, loops) = lengths.split_at(centers.len() - 1);
            assert_eq!(tree, plain_tree_lengths(&centers));
            assert_eq!(loops.len(), (delaunay_edges(&centers).len() - tree.len()).div_ceil(2));
        }
    }

    #[test]
    fn rooms_in_a_line_are_joined_in_a_chain() {
        let centers = [0, 30, 10, 20].map(|x| IVec2::new(x, 5));
        let corridors = Rooms { loops: 1.0, ..Rooms::default() }.corridors(&centers, &mut Seed(0).rng());
        assert_eq!(corridors.iter().map(|[a, b]| a.manhattan_distance(*b)).collect::<Vec<_>>(), [10; 3]);
    }
}
