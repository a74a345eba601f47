//! Where a sector may have air: its faces, and its protected rock.

use std::sync::Arc;

use glam::Vec3;

use super::{Protected, Recipe};
use crate::{
    navigate::Player,
    space::{FACE_STEPS, Ground, RoundedBox, SectorCoord, Shape},
};

/// The least rock on a face that air may not cross, in voxels. It covers the outermost samples.
const THINNEST_WALL: f32 = 1.25;

/// In the level's frame and in metres. Faces are in the order of `FACE_STEPS`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
    /// The protected rock on each face. Zero where the cave carries on through it.
    pub walls: [f32; 6],
    /// Whether there is a sector beyond each face, wall or no wall.
    pub neighbors: [bool; 6],
    pub shapes: Vec<Shape>,
    /// Where portals pass through the walls.
    pub holes: Vec<RoundedBox>,
    /// What tunnels go round, though it can be dug: rooms, and what stages keep. It is known only while a
    /// sector is being made.
    pub kept: Vec<RoundedBox>,
    /// Where there is terrain. The top then has no wall, and the other walls stop at the ground.
    pub sky: Option<Sky>,
    solids: Vec<RoundedBox>,
    voxel_size: f32,
}

/// The ground that caves keep beneath.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Sky {
    /// Known only while a sector is being made. Otherwise it is taken to be at its lowest, which
    /// the recipe alone decides.
    pub ground: Option<Arc<Ground>>,
    pub lowest: f32,
    pub cover: f32,
}

impl Sky {
    /// The distance to the ground. Negative beneath it.
    #[inline(always)]
    pub fn distance(&self, point: Vec3) -> f32 {
        self.ground.as_ref().map_or(point.y - self.lowest, |ground| ground.distance(point))
    }

    /// How far `point` is beneath the ground's cover.
    #[inline(always)]
    pub fn room(&self, point: Vec3) -> f32 {
        -self.distance(point) - self.cover
    }
}

impl Bounds {
    pub fn new(recipe: &Recipe, coord: SectorCoord) -> Self {
        let size = recipe.grid().sector_size();
        let asked = |coord: SectorCoord, face: usize| {
            let layout = recipe.layout_of(coord);
            let walls = layout.protected.iter().map(|shape| match (*shape, face) {
                (Protected::Top(_), _) if !layout.has_top => 0.0,
                (Protected::Walls(thickness), 0 | 1 | 4 | 5)
                | (Protected::Floor(thickness), 2)
                | (Protected::Top(thickness), 3) => thickness,
                _ => 0.0,
            });
            walls.fold(0.0, f32::max)
        };
        let neighbors = FACE_STEPS.map(|step| recipe.has_sector(coord + step));
        let walls = std::array::from_fn(|face| {
            let own = asked(coord, face);
            let shared = neighbors[face] && own == 0.0 && asked(coord + FACE_STEPS[face], face ^ 1) == 0.0;
            if shared { 0.0 } else { own.max(THINNEST_WALL * recipe.voxel_size) }
        });
        let shapes = recipe.layout_of(coord).protected.iter().filter_map(|shape| match *shape {
            Protected::Cylinder { center, radius } => {
                let at = |y| Vec3::new(center.x, y, center.y);
                Some(Shape::Capsule { start: at(-size.y), end: at(0.0), radius })
            }
            Protected::Sphere { center, radius } => Some(Shape::Sphere { center, radius }),
            Protected::Box { min, max } => Some(Shape::Box {
                center: min.midpoint(max),
                half_size: (max - min) / 2.0,
                rotation: Vec3::ZERO,
            }),
            Protected::Walls(_) | Protected::Floor(_) | Protected::Top(_) => None,
        });
        let shapes: Vec<Shape> = shapes.collect();
        let terrain = recipe.layout_of(coord).terrain;
        Self {
            min: Vec3::NEG_Y * size.y,
            max: size.with_y(0.0),
            walls,
            neighbors,
            solids: shapes.iter().map(Shape::rounded_box).collect(),
            shapes,
            holes: Vec::new(),
            kept: Vec::new(),
            sky: terrain.map(|terrain| Sky { ground: None, lowest: terrain.height.0, cover: terrain.cover }),
            voxel_size: recipe.voxel_size,
        }
    }

    /// Whether caverns carry on through `face`.
    pub fn is_shared(&self, face: usize) -> bool {
        self.walls[face] == 0.0
    }

    /// The rock that must be left on `face` if air may not cross it.
    #[inline(always)]
    pub fn thickness(&self, face: usize) -> f32 {
        self.walls[face].max(THINNEST_WALL * self.voxel_size)
    }

    /// Whether `face` has protected rock on it.
    pub fn has_wall(&self, face: usize) -> bool {
        !self.is_shared(face) && (face != 3 || self.sky.is_none())
    }

    /// Leaves what [`new`](Self::new) and `holes` can rebuild.
    pub fn forget_draft(&mut self) {
        self.kept = Vec::new();
        self.sky.iter_mut().for_each(|sky| sky.ground = None);
    }

    /// The corners of the box that is clear of every face, and beneath the lowest ground's cover.
    pub fn hollow(&self) -> (Vec3, Vec3) {
        let walls = |faces: [usize; 3]| Vec3::from(faces.map(|face| self.thickness(face)));
        let max = self.max - walls([1, 3, 5]);
        (
            self.min + walls([0, 2, 4]),
            max.with_y(self.sky.as_ref().map_or(max.y, |sky| sky.lowest - sky.cover)),
        )
    }

    /// How far inside `face` a coordinate on its axis lies.
    #[inline(always)]
    pub fn inset(&self, face: usize, coordinate: f32) -> f32 {
        if face.is_multiple_of(2) { coordinate - self.min[face / 2] } else { self.max[face / 2] - coordinate }
    }

    /// The distance to the nearest protected shape other than a wall, or kept shape. Negative inside one.
    pub fn shape_distance(&self, point: Vec3) -> f32 {
        nearest(&self.solids, point).min(self.kept_distance(point))
    }

    /// The distance to the nearest room or kept shape. Negative inside one.
    pub fn kept_distance(&self, point: Vec3) -> f32 {
        nearest(&self.kept, point)
    }

    /// The distance to the wall on `face`, which has holes for portals. Negative inside it.
    pub fn wall_distance(&self, face: usize, point: Vec3) -> f32 {
        let wall = (self.inset(face, point[face / 2]) - self.walls[face]).max(-nearest(&self.holes, point));
        self.sky.as_ref().map_or(wall, |sky| wall.max(sky.distance(point)))
    }

    /// The distance to protected rock, and in a draft to kept shapes too. Negative inside them.
    pub fn distance(&self, point: Vec3) -> f32 {
        let walls = (0..6).filter(|&face| self.has_wall(face)).map(|face| self.wall_distance(face, point));
        walls.fold(self.shape_distance(point), f32::min)
    }

    /// How far a tunnel can reach from `point` before protected rock, a kept shape, a face or the ground
    /// cuts it off.
    pub fn room(&self, point: Vec3) -> f32 {
        (0..6).map(|face| self.face_room(face, point)).fold(self.shape_distance(point), f32::min)
    }

    /// As [`room`](Self::room), for one face.
    #[inline(always)]
    pub fn face_room(&self, face: usize, point: Vec3) -> f32 {
        match &self.sky {
            Some(sky) if face == 3 => sky.room(point),
            _ => self.inset(face, point[face / 2]) - self.thickness(face),
        }
    }

    /// The [`room`](Self::room) left over round a player whose centre is at `point`.
    pub fn spare_room(&self, player: &Player, point: Vec3) -> f32 {
        spare_round(player, point, |at| self.room(at))
    }

    /// Whether a protected shape other than a wall leaves no room for a player whose centre is at `point`.
    pub fn is_too_near_a_shape(&self, player: &Player, point: Vec3) -> bool {
        spare_round(player, point, |at| self.shape_distance(at)) < self.least_spare_room()
    }

    /// As [`is_too_near_a_shape`](Self::is_too_near_a_shape), for rooms and kept shapes alone.
    pub fn is_too_near_kept(&self, player: &Player, point: Vec3) -> bool {
        spare_round(player, point, |at| self.kept_distance(at)) < self.least_spare_room()
    }

    /// The least spare room that survives rounding to samples.
    pub fn least_spare_room(&self) -> f32 {
        0.1 * self.voxel_size
    }

    pub fn has_room_for(&self, player: &Player, point: Vec3) -> bool {
        self.spare_room(player, point) >= self.least_spare_room()
    }
}

/// How much of `room` is left over round a player whose centre is at `point`.
#[inline]
fn spare_round(player: &Player, point: Vec3, room: impl Fn(Vec3) -> f32) -> f32 {
    let spine = Vec3::Y * (player.height / 2.0 - player.radius);
    [point - spine, point, point + spine].map(room).into_iter().fold(f32::MAX, f32::min) - player.radius
}

/// The distance to the nearest of `solids`.
pub(crate) fn nearest(solids: &[RoundedBox], point: Vec3) -> f32 {
    solids.iter().map(|solid| solid.distance(point)).fold(f32::MAX, f32::min)
}
