//! Short tunnels through the faces of a sector. Both sides work each one out from the world seed and
//! the recipe alone, so sectors meet without ever seeing each other.

use caves_seed::Seed;
use glam::{IVec3, Vec3};

use crate::{
    field::BAND,
    geography::Plots,
    recipe::{Bounds, Descent, Extent, Recipe, nearest},
    sector::Portal,
    space::{FACE_STEPS, RoundedBox, SectorCoord},
};

const FACE_NAMES: [&str; 6] = ["west", "east", "down", "up", "north", "south"];
/// Places tried for a portal. The first with room is taken, or else the roomiest.
const TRIES: usize = 64;
/// The most floors that a walkable portal is kept clear of. A face has room for fewer.
const MOST_TAKEN: usize = 512;

/// Every portal of a sector, in its level's frame.
pub(super) fn portals(recipe: &Recipe, seed: Seed, coord: SectorCoord, bounds: &Bounds) -> Vec<Portal> {
    let mut portals = Vec::new();
    for (face, toward) in FACE_STEPS.into_iter().enumerate().filter(|(face, _)| bounds.neighbors[*face]) {
        let (axis, is_low) = (face / 2, face % 2 == 1);
        let low = if is_low { coord } else { coord + toward };
        let mut border = Border::new(recipe, seed, low, axis);
        let mut add = |name: String, anchor: Option<&str>, number: usize, near: Option<Vec3>| {
            let mut path = border
                .place(seed.derive("portal", [low.0.x, low.0.y, low.0.z, axis as i32, number as i32]), near);
            if !is_low {
                path = [path[2], path[1], path[0]].map(|point| point - border.step);
            }
            portals.push(Portal {
                name,
                toward,
                path,
                radius: border.radius,
                anchor: anchor.map(Into::into),
            });
        };
        if recipe.extent == Extent::Endless {
            add(format!("portal {}", FACE_NAMES[face]), None, 0, None);
        }
        if axis == 1 && recipe.is_home(low) {
            let (upper, lower) = (recipe.layout_of(low + IVec3::Y), recipe.layout_of(low));
            for Descent { from, to, number, is_link_down } in recipe.descents(low + IVec3::Y) {
                let ends = upper.anchor(from).zip(lower.anchor(to));
                let near = ends.map(|(from, to)| from.position.midpoint(to.position));
                // A level can have a link of the same names through its top and through its floor.
                let name = match is_link_down {
                    true => format!("portal {from} to {to} of levels[{}]", recipe.level_number(low)),
                    false => format!("portal {from} to {to}"),
                };
                add(name, Some(if is_low { to } else { from }), number + 1, near);
            }
        }
    }
    portals
}

/// The face between two sectors, in the frame of the lower one.
struct Border {
    sides: [Bounds; 2],
    /// What the pinned rooms and the rivers of each side may take up, in that side's frame.
    reserved: [Vec<RoundedBox>; 2],
    axis: usize,
    /// Where the higher sector's frame starts.
    step: Vec3,
    radius: f32,
    /// How far a portal must reach into the lower and the higher sector for a worm to start clear of the face.
    depths: [f32; 2],
    /// Set if either side is walkable.
    ramp: Option<Ramp>,
}

/// What a walkable portal must allow for.
struct Ramp {
    grade: f32,
    runout: f32,
    /// How far above or below another floor is out of the way.
    storey: f32,
    /// The floors of anchors, and of the portals already on this face.
    taken: Vec<TakenFloor>,
}

/// A disc that a walkable portal keeps clear of.
struct TakenFloor {
    center: Vec3,
    radius: f32,
}

impl Border {
    fn new(recipe: &Recipe, seed: Seed, low: SectorCoord, axis: usize) -> Self {
        let coords = [low, low + IVec3::AXES[axis]];
        let sides = coords.map(|coord| Bounds::new(recipe, coord));
        let radii = coords.map(|coord| recipe.tunnel_radii(coord).wide);
        let step = Vec3::AXES[axis] * recipe.grid().sector_size();
        let layouts = coords.map(|coord| recipe.layout_of(coord));
        let ramp = layouts.iter().any(|layout| layout.walkable).then(|| {
            let gauge = recipe.gauge(low);
            let taken = (0..2).flat_map(|side| {
                layouts[side].anchors.iter().map(move |anchor| TakenFloor {
                    center: anchor.position + step * side as f32,
                    radius: anchor.radius.clamp(gauge.apart, 2.0 * gauge.apart),
                })
            });
            Ramp { grade: gauge.grade, runout: gauge.runout, storey: gauge.storey, taken: taken.collect() }
        });
        let (climbs, voxel) = (ramp.is_some() && axis == 1, recipe.voxel_size);
        // A ramp is long, so it stops as soon as it can.
        let margin = if climbs { 1.0 } else { BAND } * voxel;
        // But however thin the worms, the player must be able to stand at its end, clear of the face.
        let standing = if climbs && recipe.has_second_edition() {
            recipe.player.height / 2.0 + 1.2 * voxel
        } else {
            0.0
        };
        let depths =
            [0, 1].map(|side| sides[side].walls[axis * 2 + 1 - side] + radii[side].max(standing) + margin);
        let reserved = coords.map(|coord| {
            let landmarks = Plots::new(recipe, seed).into_iter().flat_map(|plots| plots.touching(coord));
            let mut reserved = recipe.reserved_for_rooms(coord);
            reserved.extend(landmarks.flat_map(|landmark| landmark.channel_lining()));
            reserved
        });
        Self { sides, reserved, axis, step, radius: radii[0].min(radii[1]), depths, ramp }
    }

    /// A path from the lower sector into the higher. It is slanted, so that it does not betray the grid.
    fn place(&mut self, seed: Seed, near: Option<Vec3>) -> [Vec3; 3] {
        let (mut rng, low) = (seed.rng(), &self.sides[0]);
        let (mut most_room, mut best) = (f32::MIN, [Vec3::ZERO; 3]);
        for tried in 0..TRIES {
            let anywhere =
                low.min + (low.max - low.min) * Vec3::from([(); 3].map(|()| rng.between(0.1, 0.9)));
            let mut center =
                near.map_or(anywhere, |near| near.lerp(anywhere, (tried + 1) as f32 / TRIES as f32));
            center[self.axis] = low.max[self.axis];
            let mut heading =
                Vec3::new(rng.between(-0.7, 0.7), rng.between(-0.2, 0.2), rng.between(-0.7, 0.7));
            heading[self.axis] = 1.0;
            if let Some(ramp) = &self.ramp {
                let level = heading.with_y(0.0);
                heading =
                    if self.axis == 1 { level.normalize_or(Vec3::X) / ramp.grade + Vec3::Y } else { level };
            }
            let path = [center - heading * self.depths[0], center, center + heading * self.depths[1]];
            let room = self.along(path).map(|point| self.room(point)).fold(f32::MAX, f32::min);
            if room > most_room {
                (most_room, best) = (room, path);
            }
            if room > self.radius * 2.0 {
                break;
            }
        }
        let floors: Vec<Vec3> = self.along(best).collect();
        if let Some(ramp) = self.ramp.as_mut().filter(|ramp| ramp.taken.len() < MOST_TAKEN) {
            ramp.taken.extend(floors.into_iter().map(|center| TakenFloor { center, radius: ramp.runout }));
        }
        best
    }

    /// Points all along a path, and on to its landings.
    fn along(&self, path: [Vec3; 3]) -> impl Iterator<Item = Vec3> + use<> {
        let landings = self.ramp.as_ref().map(|ramp| Portal::landings(path, ramp.runout));
        (0..=8).map(move |n| path[0].lerp(path[2], n as f32 / 8.0)).chain(landings.into_iter().flatten())
    }

    /// The room at `point` on both sides, were this face not there.
    fn room(&self, point: Vec3) -> f32 {
        let sides = self.sides.iter().zip([point, point - self.step]).map(|(side, point)| {
            let faces = (0..6).filter(|face| face / 2 != self.axis).map(|face| side.face_room(face, point));
            // Walkways need room to turn, and to miss the portals of the other faces.
            let share = if self.ramp.is_some() { 0.5 } else { 1.0 };
            faces.map(|room| room * share).fold(side.shape_distance(point), f32::min)
        });
        let floors = self.ramp.iter().flat_map(|ramp| {
            ramp.taken.iter().map(move |&TakenFloor { center, radius }| {
                let offset = point - center;
                (offset.with_y(0.0).length() - radius).max(offset.y.abs() - 0.7 * ramp.storey)
            })
        });
        let rooms = [nearest(&self.reserved[0], point), nearest(&self.reserved[1], point - self.step)];
        sides.chain(floors).chain(rooms).fold(f32::MAX, f32::min)
    }
}
