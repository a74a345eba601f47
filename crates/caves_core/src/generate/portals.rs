//! Short tunnels through the faces of a sector. Both sides work each one out from the world seed and
//! the recipe alone, so sectors meet without ever seeing each other.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Bounds;
use crate::{
    Extent, Recipe, SectorCoord, Seed, Shape, coords::FACE_STEPS, field::BAND, stages::tunnel_radii,
};

const FACE_NAMES: [&str; 6] = ["west", "east", "down", "up", "north", "south"];
/// Places tried for a portal. The first with room is taken, or else the roomiest.
const TRIES: usize = 64;

/// A tunnel through a face of a sector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portal {
    /// What routes call it. Both sides of a link between levels use the same name.
    pub name: String,
    /// The step to the sector on the other side.
    pub toward: glam::IVec3,
    /// Its centre line in metres: its end in this sector, the face, and its end in the other.
    pub path: [Vec3; 3],
    /// In metres.
    pub radius: f32,
    /// For a link between levels, the anchor on this side.
    pub anchor: Option<String>,
}

impl Portal {
    pub(crate) fn shape(&self, margin: f32) -> Shape {
        Shape::Capsule { start: self.path[0], end: self.path[2], radius: self.radius + margin }
    }

    pub(crate) fn moved(mut self, step: Vec3) -> Self {
        self.path = self.path.map(|point| point + step);
        self
    }
}

/// Every portal of a sector, in its level's frame.
pub(super) fn portals(recipe: &Recipe, seed: Seed, coord: SectorCoord, bounds: &Bounds) -> Vec<Portal> {
    let mut portals = Vec::new();
    for (face, toward) in FACE_STEPS.into_iter().enumerate().filter(|(face, _)| bounds.neighbors[*face]) {
        let (axis, is_low) = (face / 2, face % 2 == 1);
        let low = if is_low { coord } else { coord + toward };
        let border = Border::new(recipe, low, axis);
        let mut add = |name: String, anchor: Option<&String>, number: usize, near: Option<Vec3>| {
            let mut path = border
                .place(seed.derive("portal", [low.0.x, low.0.y, low.0.z, axis as i32, number as i32]), near);
            if !is_low {
                path = [path[2], path[1], path[0]].map(|point| point - border.step);
            }
            portals.push(Portal { name, toward, path, radius: border.radius, anchor: anchor.cloned() });
        };
        if recipe.extent == Extent::Endless {
            add(format!("portal {}", FACE_NAMES[face]), None, 0, None);
        }
        if axis == 1 && super::has_anchors(recipe, low) {
            let (upper, lower) = (recipe.level_of(low + glam::IVec3::Y), recipe.level_of(low));
            for (number, (from, to)) in
                upper.links().iter().enumerate().filter(|(_, link)| upper.anchor(&link.1).is_none())
            {
                let near = upper
                    .anchor(from)
                    .zip(lower.anchor(to))
                    .map(|(from, to)| from.position.midpoint(to.position));
                add(format!("portal {from} to {to}"), Some(if is_low { to } else { from }), number + 1, near);
            }
        }
    }
    portals
}

/// The face between two sectors, in the frame of the lower one.
struct Border {
    sides: [Bounds; 2],
    axis: usize,
    /// Where the higher sector's frame starts.
    step: Vec3,
    radius: f32,
    /// How far a portal must reach into the lower and the higher sector for a worm to start clear of the face.
    depths: [f32; 2],
}

impl Border {
    fn new(recipe: &Recipe, low: SectorCoord, axis: usize) -> Self {
        let coords = [low, low + glam::IVec3::AXES[axis]];
        let sides = coords.map(|coord| Bounds::new(recipe, coord));
        let radii = coords.map(|coord| tunnel_radii(recipe, recipe.level_of(coord)).1);
        let depths = [0, 1]
            .map(|side| sides[side].walls[axis * 2 + 1 - side] + radii[side] + BAND * recipe.voxel_size);
        let step = Vec3::AXES[axis] * recipe.grid().sector_size();
        Self { sides, axis, step, radius: radii[0].min(radii[1]), depths }
    }

    /// A path from the lower sector into the higher. It is slanted, so that it does not betray the grid.
    fn place(&self, seed: Seed, near: Option<Vec3>) -> [Vec3; 3] {
        let (mut rng, low) = (seed.rng(), &self.sides[0]);
        let mut best = (f32::MIN, [Vec3::ZERO; 3]);
        for tried in 0..TRIES {
            let anywhere =
                low.min + (low.max - low.min) * Vec3::from([(); 3].map(|()| rng.between(0.1, 0.9)));
            let mut center =
                near.map_or(anywhere, |near| near.lerp(anywhere, (tried + 1) as f32 / TRIES as f32));
            center[self.axis] = low.max[self.axis];
            let mut heading =
                Vec3::new(rng.between(-0.7, 0.7), rng.between(-0.2, 0.2), rng.between(-0.7, 0.7));
            heading[self.axis] = 1.0;
            let path = [center - heading * self.depths[0], center, center + heading * self.depths[1]];
            let room =
                (0..=8).map(|n| self.room(path[0].lerp(path[2], n as f32 / 8.0))).fold(f32::MAX, f32::min);
            if room > best.0 {
                best = (room, path);
            }
            if room > self.radius * 2.0 {
                break;
            }
        }
        best.1
    }

    /// The room at `point` on both sides, were this face not there.
    fn room(&self, point: Vec3) -> f32 {
        let sides = self.sides.iter().zip([point, point - self.step]).map(|(side, point)| {
            let faces = (0..6).filter(|face| face / 2 != self.axis).map(|face| side.face_room(face, point));
            faces.fold(side.shape_distance(point), f32::min)
        });
        sides.fold(f32::MAX, f32::min)
    }
}
