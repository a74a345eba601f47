//! The materials that are seen and touched.

use glam::{IVec3, Vec3};

use super::{Protection, VertexMaterial, host, read, reading::Place, sole_material};
use crate::{
    field::{BAND, Patch, SOLID},
    mesh::{self, Mesh, ROUNDING},
    recipe::MaterialId,
    space::{CHUNK_SIZE, ChunkCoord, SectorCoord},
    store::Store,
};

/// How far from a wall a point may be and still touch it, in voxels. Physics engines keep a gap.
const TOUCH: f32 = 0.25;

/// How far behind a vertex its material is measured, in voxels. A wall that a tool has bared lies on a border.
const SKIN: f32 = 0.5;

/// Behind a vertex. Measuring at its sample would make a saw of every border on a slope.
#[derive(Clone, Copy)]
struct Behind {
    sample: IVec3,
    nudge: Vec3,
}

impl Place for Behind {
    fn sample(self) -> IVec3 {
        self.sample
    }

    fn nudge(self) -> Vec3 {
        self.nudge
    }
}

/// The least y of the normal of ground that soil lies on.
const LEVEL: f32 = 0.65;

/// Behind a vertex of the ground, in a sector that is not loaded.
#[derive(Clone, Copy)]
struct UnderSky {
    behind: Behind,
    is_level: bool,
}

impl Place for UnderSky {
    fn sample(self) -> IVec3 {
        self.behind.sample
    }

    fn nudge(self) -> Vec3 {
        self.behind.nudge
    }

    fn is_level_ground(self) -> bool {
        self.is_level
    }
}

/// The material of the rock that `position` is in, or touches.
pub(crate) fn at_point(store: &Store, position: Vec3) -> Option<MaterialId> {
    let (grid, (min, max)) = (store.grid, store.extent());
    let touch = TOUCH * grid.voxel_size;
    let touches = position.clamp(min - touch, max + touch) == position
        && (mesh::is_rock(store, position) || mesh::has_wall_within(store, position, touch));
    let near = touches.then(|| grid.samples_around(position, position).grown(1))?;
    let near = Patch::of(store, near.overlap(store.generator.samples()));
    let gap = |sample: &IVec3| grid.position(*sample).distance_squared(position);
    let rock =
        near.area.iter().filter(|&sample| near[sample] >= SOLID).min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
    Some(read(store, &[rock])[0].material)
}

/// For a mesh whose positions count from the sample `corner`.
pub(crate) fn at_vertices(store: &Store, corner: IVec3, mesh: &Mesh) -> Vec<VertexMaterial> {
    read(store, &behind_vertices(store, corner, mesh).collect::<Vec<_>>())
}

/// As [`at_vertices`], for a mesh of bare ground whose sector is not loaded.
pub(crate) fn on_ground(store: &Store, corner: IVec3, mesh: &Mesh) -> Vec<VertexMaterial> {
    let places = behind_vertices(store, corner, mesh).zip(&mesh.normals);
    let places = places.map(|(behind, normal)| UnderSky { behind, is_level: normal[1] >= LEVEL });
    read(store, &places.collect::<Vec<_>>())
}

fn behind_vertices(store: &Store, corner: IVec3, mesh: &Mesh) -> impl Iterator<Item = Behind> {
    let per_metre = 1.0 / store.grid.voxel_size;
    // A vertex lies on an edge between two samples, and along that edge its normal points to the air.
    mesh.positions.iter().zip(&mesh.normals).map(move |(&position, &normal)| {
        let bias = Vec3::select(
            Vec3::from(normal).cmpgt(Vec3::ZERO),
            Vec3::splat(ROUNDING),
            Vec3::splat(1.0 - ROUNDING),
        );
        let vertex = Vec3::from(position) * per_metre;
        let sample = (vertex + bias).as_ivec3();
        Behind { sample: corner + sample, nudge: vertex - sample.as_vec3() - Vec3::from(normal) * SKIN }
    })
}

/// For a mesh of `chunk`. `None` if it is all the material that its sector is mostly made of.
pub(crate) fn in_mesh(store: &Store, chunk: ChunkCoord, mesh: &Mesh) -> Option<Vec<VertexMaterial>> {
    let (sector, _) = store.locate(chunk)?;
    let (samples, grid) = (chunk.samples().grown(1), store.grid);
    // From the middle of the chunk to beyond its corners.
    let reach = (0.9 * CHUNK_SIZE as f32 + BAND) * grid.voxel_size;
    let is_plain = sole_material(store, samples).is_some()
        && grid.sectors_over(samples).iter().filter_map(|coord| store.sector(SectorCoord(coord))).all(
            |sector| {
                Protection::new(store, sector).distance(grid.chunk_center(chunk) - sector.origin()) > reach
            },
        );
    let host = host(store, sector.coord);
    let all = (!is_plain).then(|| at_vertices(store, chunk.samples().min, mesh))?;
    all.iter().any(|vertex| vertex.material != host).then_some(all)
}
