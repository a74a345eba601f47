//! The way in from outdoors: a straight ramp, from ground within the entrance's band to under the cover.

use glam::{IVec3, Vec3, Vec3Swizzles};

use crate::{
    draft::{Draft, End, Link},
    navigate::Capsule,
    recipe::{Anchor, ENTRANCE, MOUTH},
    sector::Route,
    space::{Ground, Shape},
    stages::{anchors::nearest_cavern, caverns::ease},
};

/// Places on the ground from which a ramp is tried.
const SITES: usize = 48;
/// Metres of ramp that are worth one metre nearer to where the recipe put the entrance.
const PULL: f32 = 0.1;
/// How far from its rim the mouth is rounded, in voxels.
const RIM: f32 = 3.5;

/// Raises a hill or sinks a hollow in the middle of the sector, if the ground there misses `band`.
pub(super) fn reach_band(draft: &Draft, band: (f32, f32), heights: &mut [f32]) {
    let (grid, (min, max)) = (draft.field.grid, draft.bounds());
    let (middle, radius) = (min.midpoint(max).xz(), 0.45 * max.xz().min_element());
    let from_middle =
        || Ground::columns(grid).iter().map(|at| grid.position(at).xz().distance(middle) / radius);
    let central = from_middle().zip(&*heights).filter(|(gap, _)| *gap < 0.6).map(|(_, &height)| height);
    let (lowest, highest) = central.fold((f32::MAX, f32::MIN), |(low, high), at| (low.min(at), high.max(at)));
    let wanted = band.0.midpoint(band.1);
    if lowest > wanted.midpoint(band.1) || highest < wanted.midpoint(band.0) {
        for (gap, height) in from_middle().zip(heights) {
            *height += (wanted - *height) * ease(1.2 * (1.0 - gap));
        }
    }
}

/// The radius of the ramp's roof, whose axis is as high above the floor as the player's middle.
fn radius(draft: &Draft) -> f32 {
    1.25 * draft.radii.wide
}

/// Metres that the ramp falls for each that it runs, and how far the player's middle is above its floor.
fn fall_and_lift(draft: &Draft) -> (f32, Vec3) {
    let gauge = draft.gauge;
    (0.75 * gauge.grade, Vec3::Y * gauge.rise)
}

/// Puts the entrance outdoors and the mouth at the far end of its ramp.
pub(super) fn plan(draft: &mut Draft, ground: &Ground, band: (f32, f32)) {
    let near = draft.anchor(ENTRANCE).map(|anchor| anchor.position);
    let way = shortest_ramp(draft, ground, band, near);
    // With no ramp the check fails, and the rest of the cave is still made round a buried entrance.
    let (min, max) = draft.bounds.hollow();
    let [outside, _, inside] = way.unwrap_or([min.midpoint(max); 3]);
    let radius = draft.player.height / 2.0;
    draft.set_anchor(Anchor { open: true, ..Anchor::new(ENTRANCE, outside, radius) });
    draft.set_anchor(Anchor::new(MOUTH, inside, radius));
    let ends = draft.links.iter_mut().flat_map(|link| [&mut link.from, &mut link.to]);
    for end in ends.filter(|end| end.name == ENTRANCE) {
        (end.name, end.position) = (MOUTH.into(), inside);
    }
    draft.links.retain(|link| link.from.name != link.to.name);
    draft.lay_route(ENTRANCE, MOUTH, way.map_or_else(Vec::new, Vec::from));
}

/// The player's middle at its top, at its foot, and at the end of the level stretch after that.
fn shortest_ramp(draft: &Draft, ground: &Ground, band: (f32, f32), near: Option<Vec3>) -> Option<[Vec3; 3]> {
    let (bounds, grid) = (&draft.bounds, draft.field.grid);
    let (radius, (fall, lift)) = (radius(draft), fall_and_lift(draft));
    let runout = draft.gauge.runout;
    let is_clear = |point: Vec3| {
        let faces = [0, 1, 2, 4, 5].map(|face| bounds.face_room(face, point));
        faces.into_iter().fold(bounds.shape_distance(point), f32::min) >= radius
    };
    let size = draft.field.sample_box().size();
    let mut sites = Vec::new();
    for z in (0..size.z).step_by(2) {
        // A narrow band may pass between columns.
        for (x, pair) in ground.row(IVec3::Z * z).0[..size.x as usize].windows(2).enumerate() {
            let wanted = pair[0].clamp(band.0, band.1);
            let share =
                if (wanted - pair[0]).abs() < 1e-4 { 0.0 } else { (wanted - pair[0]) / (pair[1] - pair[0]) };
            if (0.0..=1.0).contains(&share) {
                sites.push(Vec3::new(
                    (x as f32 + share) * grid.voxel_size,
                    wanted,
                    z as f32 * grid.voxel_size,
                ));
            }
        }
    }
    draft.seed().derive("entrance", []).rng().shuffle(&mut sites);

    let ramps = sites.into_iter().filter(|&site| is_clear(site + lift)).take(SITES).flat_map(|site| {
        let rise = |axis: Vec3| ground.height(site + axis * radius) - ground.height(site - axis * radius);
        let headings = [Vec3::new(rise(Vec3::X), 0.0, rise(Vec3::Z)), (bounds.max / 2.0 - site).with_y(0.0)];
        headings.into_iter().filter_map(move |heading| {
            let step = heading.normalize_or(Vec3::X).with_y(-fall) * grid.voxel_size;
            let along = (1..).map(|n| site + lift + step * n as f32);
            // A ramp that left the ground would need a bridge.
            let mut along = along
                .take_while(|&at| is_clear(at) && (at - lift).y < ground.height(at) + 0.1 * grid.voxel_size);
            let onward = |foot: Vec3| foot + step.with_y(0.0) * (runout / grid.voxel_size);
            let foot = along.find(|&at| bounds.face_room(3, at).min(bounds.room(onward(at))) >= radius)?;
            Some([site + lift, foot, onward(foot)])
        })
    });
    let cost =
        |[top, foot, _]: &[Vec3; 3]| top.distance(*foot) + PULL * near.map_or(0.0, |near| top.distance(near));
    ramps.min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// Cuts the planned ramp, and links its mouth to a cavern if nothing else leads on from it.
pub(super) fn carve(draft: &mut Draft) {
    let is_ramp = |route: &&Route| route.from == ENTRANCE && route.to == MOUTH;
    let Some(&[top, foot, mouth]) = draft.routes.iter().find(is_ramp).map(|route| &route.points[..]) else {
        return;
    };
    if draft.links.iter().filter(|link| link.from.name == MOUTH || link.to.name == MOUTH).count() == 1 {
        match nearest_cavern(draft, mouth, |_| true) {
            Some(position) => {
                let end = |name: &str, position| End { name: name.into(), position, face: None };
                draft.links.push(Link { from: end(MOUTH, mouth), to: end(Route::CAVERN, position) });
            }
            None => {
                draft.routes.push(Route { from: MOUTH.into(), to: Route::CAVERN.into(), points: Vec::new() })
            }
        }
    }
    let (radius, (fall, lift), voxel) = (radius(draft), fall_and_lift(draft), draft.voxel_size);
    let run = (foot - top).with_y(0.0).normalize();
    let up = (Vec3::Y + run * fall).normalize();
    let above_floor = move |point: Vec3| (point - (top - lift)).dot(up).min(point.y - (foot - lift).y);
    let tube = Shape::Capsule { start: top, end: mouth, radius };
    let (solid, (min, max)) = (tube.rounded_box(), tube.bounds());
    let sky = draft.bounds.sky.clone().expect("a ramp is planned only under a sky");
    // Caverns may have undermined it.
    draft.fill_with((min - voxel, max), |point| {
        (solid.distance(point) - voxel).max(above_floor(point)).max(sky.distance(point))
    });
    let rounding = if draft.read(|recipe, _| recipe.has_second_edition()) { RIM * voxel } else { 0.0 };
    draft.carve_with((min - radius, max + radius), |point| {
        // It flares towards daylight, and swells and narrows on the way, as a bored tube would not.
        let along = (point - top).dot(run) / radius;
        let swell =
            0.35 * ease(1.0 - along / 4.0) + 0.12 * (1.0 + libm::sinf(1.7 * along + point.y / radius));
        let tube = solid.distance(point) - swell * radius;
        // Samples would make a saw of the sharp rim where it meets the ground.
        let (ground, rounded) = (-sky.distance(point), |gap: f32| {
            (rounding - gap).max(0.0) * (rounding - gap) / (4.0 * rounding)
        });
        let air = if rounding > 0.0 { tube.min(ground) - rounded((tube - ground).abs()) } else { tube };
        air.max(-above_floor(point))
    });
    // The route bends at the ramp's foot, where it can sag out of the straight tube. A walkway clears its own way.
    if !draft.walkable
        && draft.read(|recipe, _| recipe.has_second_edition())
        && !player_fits(draft, [top, foot, mouth])
    {
        for (start, end) in [(top, foot), (foot, mouth)] {
            let leg = Shape::Capsule { start, end, radius };
            let solid = leg.rounded_box();
            draft.carve_with(leg.bounds(), |point| solid.distance(point).max(-above_floor(point)));
        }
    }
}

fn player_fits(draft: &Draft, points: [Vec3; 3]) -> bool {
    let capsule = Capsule::new(&draft.player, draft.voxel_size);
    Route::steps(&points, 0.5 * draft.voxel_size)
        .all(|center| capsule.fits_within(&draft.field, center, draft.bounds()))
}
