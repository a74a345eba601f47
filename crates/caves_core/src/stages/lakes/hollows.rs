//! The air that liquid could fill without wetting what must stay dry, or leaving the sector.

use glam::{IVec3, Vec3};

use crate::{
    draft::Draft,
    field::{SOLID, Voxels},
    liquid::{Cells, Flood, Tile, TileKey},
    space::GridBox,
};

pub(super) struct Hollow {
    pub cells: Cells,
    /// Its lowest sample.
    pub bottom: IVec3,
    /// Whether it is a whole cave, with no air above its brim.
    pub is_sealed: bool,
}

/// They keep clear of any river.
pub(super) fn find(draft: &Draft) -> Vec<Hollow> {
    let (field, all) = (&draft.field, draft.field.sample_box());
    let air: Cells = (0..field.chunks.len())
        .flat_map(|index| {
            Cells::of_chunk(field.coord(index), field.chunks[index].dense().air()).tiles().collect::<Vec<_>>()
        })
        .collect();
    let faces = air.masked(|key| on_faces(key, all));
    // Air is flooded from the dry places, lowest first. What the flood has to come down to is a hollow.
    let taken = draft.lakes.iter().fold(faces, |taken, river| taken.with(&river.cells));
    let mut flood = Flood::from(kept_dry(draft).with(&taken));
    let (mut highest, mut sunken) = (i32::MIN, Cells::default());
    while let Some((key, fresh)) = flood.step(|key| air.tile(key)) {
        if key.y < highest {
            sunken.add(key, fresh);
        } else if !fresh.is_empty() {
            highest = key.y;
        }
    }
    let mut hollows = Vec::new();
    for (cells, is_sealed) in [(sunken, false), (air.without(&flood.found), true)] {
        for cells in cells.pieces() {
            let bottom = cells.samples().next().expect("a piece has samples");
            hollows.push(Hollow { cells, bottom, is_sealed });
        }
    }
    hollows
}

/// The samples of a tile that are outermost in `all`.
fn on_faces(key: TileKey, all: GridBox) -> Tile {
    let own = key.samples();
    let ends = u32::from(own.min.x == all.min.x) | u32::from(own.max.x == all.max.x) << 31;
    let is_face = |z: i32| [all.min.y, all.max.y].contains(&key.y) || [all.min.z, all.max.z].contains(&z);
    Tile(std::array::from_fn(|z| if is_face(own.min.z + z as i32) { u32::MAX } else { ends }))
}

/// The player's body along each route, and all the way down to the floor at each place where they may stand.
fn kept_dry(draft: &Draft) -> Cells {
    let (grid, half) = (draft.field.grid, draft.player.height / 2.0);
    let column = |top: Vec3, length: i32| {
        let top = grid.cell(top + grid.voxel_size / 2.0);
        (0..=length).map(move |down| top - IVec3::Y * down).take_while(|&at| draft.field.value(at) < SOLID)
    };
    let routes = draft.routes.iter().flat_map(|route| route.every(grid.voxel_size));
    let bodies = routes.flat_map(|at| column(at, (half / grid.voxel_size) as i32 + 2));
    let markers = draft.placed_props.iter().map(|prop| prop.from + Vec3::Y * grid.voxel_size);
    let places = draft.anchors.iter().map(|anchor| anchor.position).chain(draft.start).chain(markers);
    bodies.chain(places.flat_map(|at| column(at, i32::MAX))).collect()
}
