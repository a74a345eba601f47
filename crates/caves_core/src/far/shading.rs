//! The shade of far vertices: their ambient light, daylight, glow and material.

use glam::{IVec3, Vec3};

use super::{
    census::{Census, Reader},
    outline::Space,
    rock::Rock,
    sketch::Shade,
};
use crate::{
    light::{Lamp, PackedLight, crystal_lamp, daylight_after},
    material,
    mesh::Mesh,
    recipe::MaterialId,
    sector::VeinState,
    space::{CHUNK_SIZE, ChunkCoord, GridBox},
    store::Store,
    view::ambient_light,
};

/// How far from the generated ground a vertex may be and still count as on it.
const ON_THE_GROUND: f32 = 0.5;
/// How far to the side a vertex in the shade looks for sunlight, in steps of two samples.
const STEPS_TO_SUNLIGHT: i32 = 12;
/// The columns that the vertices of a chunk lie between.
const COLUMNS: GridBox = GridBox { min: IVec3::ZERO, max: IVec3::new(CHUNK_SIZE + 1, 0, CHUNK_SIZE + 1) };

/// For each vertex of the `mesh` of `chunk`, which is in metres.
pub(super) fn shades(rock: &Rock, census: &mut Census, chunk: ChunkCoord, mesh: &Mesh) -> Vec<Shade> {
    let (store, corner) = (&rock.store, chunk.samples().min);
    let materials = materials(store, chunk, mesh).into_iter();
    if !census.knows_any_round(store.grid, chunk) {
        let light = PackedLight::new(Vec3::ZERO, 1.0, Vec3::ZERO);
        return materials
            .map(|material| Shade { ambient: u8::MAX, light, material, is_ground: true })
            .collect();
    }
    let is_uppermost = store.grid.sector_of(chunk).0.y == 0;
    let heights = is_uppermost.then(|| store.generator.ground_heights(COLUMNS.moved(corner))).flatten();
    let (lamps, voxel) = (crystals_near(store, chunk), store.grid.voxel_size);
    let mut outlines = Reader::new(census, rock.live);
    let shades =
        materials.zip(ambient_light(rock, chunk, mesh)).enumerate().map(|(n, (material, ambient))| {
            let (metres, normal) = (Vec3::from(mesh.positions[n]), Vec3::from(mesh.normals[n]));
            let at = metres / voxel;
            let rise = heights
                .as_ref()
                .and_then(|all| height_at(all, at))
                .map(|y| corner.y as f32 + at.y - y / voxel);
            let is_ground =
                rise.is_some_and(|rise| normal.y > 0.1 && (rise * normal.y).abs() < ON_THE_GROUND);
            let daylight = match (rise, is_ground) {
                (None, _) => 0.0,
                (_, true) => 1.0,
                _ => daylight(&mut outlines, corner + (at + 2.0 * normal + 1.0).floor().as_ivec3()),
            };
            let (glow, toward) = glow(&lamps, metres, normal);
            let light = PackedLight::new(glow, daylight, toward);
            Shade { ambient: (ambient * 255.0 + 0.5) as u8, light, material, is_ground }
        });
    shades.collect()
}

fn materials(store: &Store, chunk: ChunkCoord, mesh: &Mesh) -> Vec<MaterialId> {
    let sector = store.grid.sector_of(chunk);
    let found = match store.sector(sector) {
        Some(_) => material::in_mesh(store, chunk, mesh),
        None if material::sole_generated(store, sector).is_some() => None,
        None => Some(material::on_ground(store, chunk.samples().min, mesh)),
    };
    match found {
        Some(all) => all.iter().map(|vertex| vertex.material).collect(),
        None => vec![material::host(store, sector); mesh.positions.len()],
    }
}

/// Between the `heights` of the [`COLUMNS`]. A vertex lies on an edge, so at most one of its x and z is not whole.
fn height_at(heights: &[f32], vertex: Vec3) -> Option<f32> {
    let first = COLUMNS.index(vertex.as_ivec3().with_y(0))?;
    let rise = |step: usize| heights[first + step] - heights[first];
    Some(heights[first] + rise(1) * vertex.x.fract() + rise(COLUMNS.size().x as usize) * vertex.z.fract())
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
