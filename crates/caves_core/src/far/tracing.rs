//! The wall of one chunk at full detail, and the shade of each of its vertices.

use glam::{IVec3, Vec3};

use super::{
    census::{Census, Reader},
    outline::Space,
    rock::Rock,
    sketch::{Shade, Sketch, Vertex},
};
use crate::{
    field::{Chunk, Mask, Voxels},
    light::{Lamp, PackedLight, crystal_lamp, daylight_after},
    material,
    mesh::{Mesh, Neighborhood, mesh_cells},
    recipe::MaterialId,
    regions::OpenAir,
    sector::VeinState,
    space::{ChunkCoord, GridBox},
    store::Store,
    view::ambient_light,
};

/// How far from the generated ground a vertex may be and still count as on it.
const ON_THE_GROUND: f32 = 0.5;
/// How far to the side a vertex in the shade looks for sunlight, in steps of two samples.
const STEPS_TO_SUNLIGHT: i32 = 12;

/// The wall in those `cells` that lie in `chunk`, from its corner.
pub(super) fn trace(rock: &mut Rock, census: &mut Census, chunk: ChunkCoord, cells: GridBox) -> Sketch {
    rock.gather(chunk, census);
    let mut mesh = wall(rock, census, chunk, cells);
    if mesh.is_empty() {
        return Sketch::default();
    }
    let in_voxels = mesh.positions.clone();
    mesh.positions.as_flattened_mut().iter_mut().for_each(|length| *length *= rock.voxel_size());
    let shades = match rock.store.locate(chunk) {
        Some(_) => shades_of_known(rock, census, chunk, &mesh),
        None => shades_of_bare(&rock.store, chunk, &mesh),
    };
    let vertices = in_voxels.into_iter().zip(mesh.normals).zip(shades);
    Sketch {
        vertices: vertices
            .map(|((position, normal), shade)| Vertex {
                position: position.into(),
                facing: normal.into(),
                weight: 1.0,
                shade,
            })
            .collect(),
        triangles: mesh.indices.as_chunks().0.to_vec(),
    }
}

fn wall(rock: &Rock, census: &Census, chunk: ChunkCoord, cells: GridBox) -> Mesh {
    let (cells, mut mesh) = (cells.overlap(chunk.samples()).moved(-chunk.samples().min), Mesh::default());
    let corners = GridBox::sized(chunk.0, IVec3::splat(2));
    let chunk_at = |coord| rock.chunk(ChunkCoord(coord)).unwrap_or(&Chunk::Rock);
    let sealed = corners.iter().map(|coord| {
        let (sector, index) = rock.store.locate(ChunkCoord(coord))?;
        census.sealed.air(sector, index).map(Box::new)
    });
    let sealed: Vec<Option<Box<Mask>>> = sealed.collect();
    if cells.count() > 0 {
        let around = Neighborhood::new(rock, chunk, cells, |ChunkCoord(coord)| {
            OpenAir::all(chunk_at(coord))
                .without(corners.index(coord).and_then(|index| sealed[index].as_deref()))
        });
        mesh_cells(&around, cells, 1.0, &mut mesh);
    }
    mesh
}

/// The ground, under the open sky. What faces another way closes the caves of a known sector beside it.
fn shades_of_bare(store: &Store, chunk: ChunkCoord, mesh: &Mesh) -> Vec<Shade> {
    let materials: Vec<MaterialId> = match material::sole_generated(store, store.grid.sector_of(chunk)) {
        Some(material) => vec![material; mesh.positions.len()],
        None => material::on_ground(store, chunk.samples().min, mesh).iter().map(|it| it.material).collect(),
    };
    let daylit = PackedLight::new(Vec3::ZERO, 1.0, Vec3::ZERO);
    let shades = materials.into_iter().zip(&mesh.normals).map(|(material, normal)| {
        let is_ground = normal[1] > 0.0;
        Shade {
            ambient: u8::MAX,
            light: if is_ground { daylit } else { PackedLight::default() },
            material,
            is_ground,
        }
    });
    shades.collect()
}

fn shades_of_known(rock: &Rock, census: &mut Census, chunk: ChunkCoord, mesh: &Mesh) -> Vec<Shade> {
    let (store, grid, corner) = (&rock.store, rock.store.grid, chunk.samples().min);
    let (sector, lamps) = (grid.sector_of(chunk), crystals_near(store, chunk));
    let (materials, host) = (material::in_mesh(store, chunk, mesh), material::host(store, sector));
    let columns = GridBox { min: IVec3::ZERO, max: IVec3::new(33, 0, 33) };
    let heights = (sector.0.y == 0).then(|| store.generator.ground_heights(columns.moved(corner))).flatten();
    let mut outlines = Reader::new(census, rock.live);
    let shades = ambient_light(rock, chunk, mesh).into_iter().enumerate().map(|(n, ambient)| {
        let (metres, normal) = (Vec3::from(mesh.positions[n]), Vec3::from(mesh.normals[n]));
        let at = metres / grid.voxel_size;
        let is_ground =
            heights.as_ref().zip(columns.index(at.as_ivec3().with_y(0))).is_some_and(|(heights, first)| {
                // A vertex lies on an edge, so at most one of its x and z is not whole.
                let rise = |step: usize| heights[first + step] - heights[first];
                let height =
                    heights[first] + rise(1) * at.x.fract() + rise(columns.size().x as usize) * at.z.fract();
                ((corner.y as f32 + at.y - height / grid.voxel_size) * normal.y).abs() < ON_THE_GROUND
                    && normal.y > 0.1
            });
        let daylight = match (&heights, is_ground) {
            (None, _) => 0.0,
            (_, true) => 1.0,
            _ => daylight(&mut outlines, corner + (at + 2.0 * normal + 1.0).floor().as_ivec3()),
        };
        let (glow, toward) = glow(&lamps, metres, normal);
        Shade {
            ambient: (ambient * 255.0 + 0.5) as u8,
            light: PackedLight::new(glow, daylight, toward),
            material: materials.as_ref().map_or(host, |all| all[n].material),
            is_ground,
        }
    });
    shades.collect()
}

/// From the nearest sunlight in a level line through the air, as it would be after a flood.
fn daylight(outlines: &mut Reader, sample: IVec3) -> f32 {
    let ways = [IVec3::X, IVec3::NEG_X, IVec3::Z, IVec3::NEG_Z].into_iter().filter_map(|way| {
        let mut met = (0..STEPS_TO_SUNLIGHT).map(|steps| (steps, outlines.at(sample + way * 2 * steps)));
        let (steps, end) = met.find(|&(_, space)| space != Some(Space::Shade))?;
        (end == Some(Space::Sunlight)).then_some(steps)
    });
    ways.min().map_or(0.0, |steps| daylight_after(steps as f32))
}

/// The crystals whose light may reach `chunk`, placed from its corner.
fn crystals_near(store: &Store, chunk: ChunkCoord) -> Vec<Lamp> {
    let veins = chunk.samples().grown(1).chunks().flat_map(|near| store.fixtures_in::<VeinState>(near));
    let lamps = veins.filter_map(|(id, vein)| crystal_lamp(store, id, vein));
    let near = lamps.filter(|lamp| store.grid.distance_to(lamp.position, chunk.samples()) < lamp.range);
    near.map(|lamp| Lamp { position: lamp.position - store.grid.position(chunk.samples().min), ..lamp })
        .collect()
}

/// The glow on a wall, and where it comes from. Nothing casts a shadow, but no wall is lit from behind.
fn glow(lamps: &[Lamp], position: Vec3, normal: Vec3) -> (Vec3, Vec3) {
    let (mut glow, mut toward) = (Vec3::ZERO, Vec3::ZERO);
    for lamp in lamps {
        let way = lamp.position - position;
        if way.length_squared() < lamp.range * lamp.range && way.dot(normal) > 0.0 {
            let color = lamp.color_at(way.length());
            glow += color;
            toward += way.normalize_or_zero() * color.element_sum();
        }
    }
    (glow, toward / glow.element_sum().max(f32::MIN_POSITIVE))
}
