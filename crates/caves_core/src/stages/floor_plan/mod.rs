//! Carves a 2D layout, and proves the way through it along its own corridors.

mod outline;
mod way;

use caves_layouts::Layout;
use fearless_simd::{dispatch, f32x16, prelude::*};
use glam::{IVec2, IVec3, Vec2, Vec3, Vec3Swizzles};
use outline::Outline;
use rayon::prelude::*;

use crate::{
    draft::{Draft, End},
    field::{BAND, STEPS_PER_VOXEL, encode_row, row_of},
    noise::{Fbm, Spare, Spectrum},
    recipe::{Anchor, ENTRANCE, EXIT, FloorPlan, GATE, MOUTH},
    sector::Route,
    simd,
    space::{CHUNK_SIZE, ChunkCoord, Shape},
};

pub(crate) fn floor_plan(draft: &mut Draft) {
    let Some(plan) = &draft.layout(|layout| layout.floor_plan.cloned()) else { return };
    let (player, floor) = (draft.player, plan.floor_height(&draft.bounds));
    let corner = (draft.bounds.max.xz() - plan.size()) / 2.0;
    let middle_height = floor + draft.gauge.rise;
    let place = |cell: IVec2| {
        let at = corner + (cell.as_vec2() + 0.5) * plan.cell_size;
        Vec3::new(at.x, middle_height, at.y)
    };
    let mut points = Vec::new();
    // The recipe is valid, so the only error is a layout with no floor. That leaves the route empty.
    if let Ok(layout) = plan.layout.generate(draft.seed().derive("layout", [])) {
        carve(draft, plan, &layout, corner);
        let cells = way::through(&layout, |cell| draft.bounds.has_room_for(&player, place(cell)));
        points.extend(cells.unwrap_or_default().into_iter().map(place));
    }
    link(draft, points);
}

/// Puts the first anchor and the exit at the ends of `points`, and joins them to the rest of the cave.
fn link(draft: &mut Draft, mut points: Vec<Vec3>) {
    let (outdoors, anchored) = (draft.anchor(MOUTH).is_some() && draft.bounds.sky.is_some(), draft.is_home);
    let first = if outdoors { GATE } else { ENTRANCE };
    if let Some(way_in) = draft.anchor(if outdoors { MOUTH } else { ENTRANCE })
        && let [start, .., end] = points[..]
        && end.distance_squared(way_in.position) < start.distance_squared(way_in.position)
    {
        points.reverse();
    }
    if anchored && outdoors {
        draft.unlink(MOUTH, EXIT);
    }
    for (name, position) in [(first, points.first()), (EXIT, points.last())] {
        let Some(&position) = position else { continue };
        if anchored {
            let open = draft.anchor(name).map_or(name == ENTRANCE, |anchor| anchor.open);
            draft.set_anchor(Anchor { open, ..Anchor::new(name, position, draft.player.height / 2.0) });
        }
        if name == first && !(anchored && (outdoors || draft.anchor(name).is_some_and(|anchor| anchor.open)))
        {
            draft.join_network(End { name: name.into(), position, face: None });
        }
    }
    if outdoors {
        draft.join(MOUTH, GATE);
    }
    draft.lay_route(first, EXIT, points);
}

fn carve(draft: &mut Draft, plan: &FloorPlan, layout: &Layout, corner: Vec2) {
    let (grid, floor) = (draft.field.grid, plan.floor_height(&draft.bounds));
    // Walls stand upright to above the player's head, and then curve in to the ceiling.
    let vault = (plan.height - draft.player.height - grid.voxel_size).min(1.5 * plan.cell_size);
    let outline = Outline::new(&layout.grid, corner, plan.cell_size, grid);
    let wavelength = (2.0 * plan.cell_size).max(10.0 * grid.voxel_size);
    let shape = Spectrum { wavelength, octaves: 2, y_stretch: 1.0 };
    let origin = draft.coord.0 * grid.sector_chunks * CHUNK_SIZE;
    let noise = Fbm::new(draft.seed().derive("walls", []), shape, grid.voxel_size, origin);
    let (min, max) = draft.bounds();
    let band = draft.field.reach((min.with_y(floor), max.with_y(floor + plan.height + plan.roughness)));
    let (chunks, voxel) = (draft.field.chunk_box(), grid.voxel_size);
    let depth = move |aside: f32, y: f32, rough: f32| {
        let beyond = Vec2::new(aside, y - floor - plan.height) + vault;
        let wall = beyond.max(Vec2::ZERO).length() + beyond.max_element().min(0.0) - vault;
        // Noise only ever widens, so the corridors keep the width that the route relies on.
        let eaten = plan.roughness * (0.5 + 0.8 * rough).clamp(0.0, 1.0);
        (wall - eaten).max(floor - y) * (STEPS_PER_VOXEL / voxel)
    };
    let is_near = |first| outline.row(first).iter().any(|&aside| aside < plan.roughness + BAND * voxel);
    draft.field.chunks.par_iter_mut().enumerate().for_each_init(Spare::default, |spare, (index, chunk)| {
        let part = band.overlap(ChunkCoord(chunks.at(index)).samples());
        if !part.rows().any(is_near) {
            return;
        }
        dispatch!(simd::level(), simd => {
            let (rough, dense) = (noise.lattice(simd, part, IVec3::ONE, spare), chunk.dense_mut());
            for first in part.rows() {
                let mut steps = [0.0; 32];
                for ((steps, &aside), &rough) in steps.iter_mut().zip(outline.row(first)).zip(&rough.from(first)[..32]) {
                    *steps = depth(aside, first.y as f32 * voxel, rough);
                }
                let (low, high) = (f32x16::from_slice(simd, &steps[..16]), f32x16::from_slice(simd, &steps[16..]));
                let row = row_of(first);
                let new = dense.row(simd, row).min(encode_row(low, high));
                dense.set_row(row, new);
            }
            spare.give(rough);
        });
    });
}

/// On a walkable level, puts back the floor that caverns and side tunnels took from under the route.
pub(super) fn causeway(draft: &mut Draft) {
    let Some(plan) = draft.layout(|layout| layout.floor_plan.filter(|_| layout.walkable).cloned()) else {
        return;
    };
    let Some(route) = draft.routes.iter().find(|route: &&Route| route.to == EXIT) else { return };
    let (floor, radius) = (plan.floor_height(&draft.bounds), plan.cell_size / 2.0 + draft.voxel_size);
    for leg in route.points.clone().windows(2) {
        let beam = Shape::Capsule { start: leg[0].with_y(floor), end: leg[1].with_y(floor), radius };
        let solid = beam.rounded_box();
        draft.fill_with(beam.bounds(), |point| solid.distance(point).max(point.y - floor));
    }
}
