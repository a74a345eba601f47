//! Meshes whose vertices can be merged.
//!
//! Merging moves triangles' corners and drops only those left with no area, so it never opens a hole.

use glam::{IVec3, Vec3};
use rustc_hash::FxHashMap;

use crate::{light::PackedLight, recipe::MaterialId, space::CHUNK_SIZE};

/// How far merging the vertices in a cube moves the wall, against its side times the spread of their normals.
const SAG: f32 = 0.9;
/// How much greater an error may be out of the daylight, where fog and darkness hide it.
const IN_THE_DARK: f32 = 6.0;
/// The widest cube whose vertices are merged, against the error allowed. Wider ones would flatten the shading.
const WIDEST: f32 = 18.0;
/// The same where materials meet.
const WIDEST_AT_A_BORDER: f32 = 4.0;

/// How a vertex looks.
#[derive(Clone, Copy)]
pub(super) struct Shade {
    /// From 0, in a crack, to 255.
    pub ambient: u8,
    pub light: PackedLight,
    pub material: MaterialId,
    /// Whether it lies on the terrain as that was generated.
    pub is_ground: bool,
}

impl Shade {
    fn has_daylight(&self) -> bool {
        self.light.color[3] > 0
    }
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: Vec3,
    /// The mean of the normals that it stands for, which is shorter the more they differ.
    pub facing: Vec3,
    /// How many of the mesher's vertices those are.
    pub weight: f32,
    /// How far it is behind their tangent planes, in the mean.
    depth: f32,
    pub shade: Shade,
}

impl Vertex {
    pub fn new(position: Vec3, normal: Vec3, shade: Shade) -> Self {
        Self { position, facing: normal, weight: 1.0, depth: 0.0, shade }
    }

    /// The mean of some vertices lies inside their curve, and the triangles between means further in still. Drawn
    /// out on the tangent planes, they straddle it.
    pub fn drawn_position(&self) -> Vec3 {
        self.position + self.facing * self.depth
    }
}

#[derive(Default)]
pub(super) struct Sketch {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}

/// The sketches of chunks, joined into one.
#[derive(Default)]
pub(super) struct Joined {
    pub sketch: Sketch,
    /// The vertices on the faces of chunks, which the next chunk has too, by the bits of their positions.
    shared: FxHashMap<[u32; 3], u32>,
}

impl Joined {
    pub fn add(&mut self, part: &Sketch, offset: Vec3) {
        let Sketch { vertices, triangles } = &mut self.sketch;
        let places = part.vertices.iter().map(|&vertex| {
            let (position, next) = (vertex.position + offset, vertices.len() as u32);
            let place = match is_on_a_face(vertex.position) {
                true => *self.shared.entry(position.to_array().map(f32::to_bits)).or_insert(next),
                false => next,
            };
            if place == next {
                vertices.push(Vertex { position, ..vertex });
            }
            place
        });
        let places: Vec<u32> = places.collect();
        triangles.extend(part.triangles.iter().map(|corners| corners.map(|corner| places[corner as usize])));
    }
}

/// For a position that counts from the corner of its chunk.
#[inline]
pub(super) fn is_on_a_face(position: Vec3) -> bool {
    position.min_element() == 0.0 || position.max_element() == CHUNK_SIZE as f32
}

impl Sketch {
    /// Merges the vertices in ever wider cubes, wherever that moves the wall by less than `error`. Those at a
    /// position that `is_pinned` picks are left alone.
    pub fn simplify(&mut self, error: f32, is_pinned: impl Fn(Vec3) -> bool) {
        let mut pinned: Vec<bool> = self.vertices.iter().map(|vertex| is_pinned(vertex.position)).collect();
        // Cubes this narrow are all merged, so there is no need to try narrower ones.
        let narrowest = ((error / (SAG * std::f32::consts::SQRT_2)) as u32).max(2).ilog2();
        let widest = ((error * WIDEST) as u32).clamp(2, 4 * CHUNK_SIZE as u32).ilog2();
        let passes: Vec<Vec<u32>> =
            (narrowest.min(widest)..=widest).map(|level| self.merge(level, error, &mut pinned)).collect();
        let places = passes.into_iter().rev().reduce(|later, mut earlier| {
            earlier.iter_mut().for_each(|place| *place = later[*place as usize]);
            earlier
        });
        let places = places.unwrap_or_default();
        self.triangles.retain_mut(|corners| {
            *corners = corners.map(|corner| places[corner as usize]);
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0]
        });
        self.triangles.shrink_to_fit();
        self.vertices.shrink_to_fit();
    }

    /// One pass, over cubes that are 2 to the power of `level` wide. It gives the new place of each vertex.
    fn merge(&mut self, level: u32, error: f32, pinned: &mut Vec<bool>) -> Vec<u32> {
        let (mut numbers, mut clusters) = (FxHashMap::<u32, u32>::default(), Vec::<Cluster>::new());
        let members = self.vertices.iter().zip(&*pinned).map(|(vertex, &is_pinned)| {
            // Or the roof of a cave would drag down the ground over it.
            let cube = (vertex.position.as_ivec3() >> level).dot(IVec3::new(2, 2 << 9, 2 << 18));
            let key = cube as u32 | u32::from(vertex.shade.has_daylight());
            let number = (!is_pinned).then(|| *numbers.entry(key).or_insert(clusters.len() as u32))?;
            match clusters.get_mut(number as usize) {
                Some(cluster) => cluster.add(vertex),
                None => clusters.push(Cluster::of(vertex)),
            }
            Some(number)
        });
        let members: Vec<Option<u32>> = members.collect();
        let mut merged = Vec::new();
        let whole = clusters.iter().map(|cluster| {
            merged.push(cluster.merged((1 << level) as f32, error)?);
            Some(merged.len() as u32 - 1)
        });
        let whole: Vec<Option<u32>> = whole.collect();
        let mut still_pinned = vec![false; merged.len()];
        let places = members.iter().zip(&self.vertices).map(|(member, &vertex)| {
            member.and_then(|number| whole[number as usize]).unwrap_or_else(|| {
                merged.push(vertex);
                still_pinned.push(member.is_none());
                merged.len() as u32 - 1
            })
        });
        let places = places.collect();
        (self.vertices, *pinned) = (merged, still_pinned);
        places
    }
}

/// The weighted sums over the vertices in one cube.
struct Cluster {
    /// Where the first is. The rest are measured from there, so that the sums stay small.
    origin: Vec3,
    /// It gives its material to them all.
    heaviest: Vertex,
    is_mixed: bool,
    weight: f32,
    position: Vec3,
    facing: Vec3,
    /// Of how far `origin` is behind their tangent planes.
    depth: f32,
    /// The ambient light, the four bytes of the light's colour, and its direction.
    lanes: [f32; 8],
}

impl Cluster {
    #[inline]
    fn of(vertex: &Vertex) -> Self {
        let (is_mixed, weight, position, facing, depth, lanes) = Default::default();
        let mut cluster = Self {
            origin: vertex.position,
            heaviest: *vertex,
            is_mixed,
            weight,
            position,
            facing,
            depth,
            lanes,
        };
        cluster.add(vertex);
        cluster
    }

    #[inline]
    fn add(&mut self, vertex: &Vertex) {
        let Vertex { position, facing, weight, depth, shade } = *vertex;
        let first = self.heaviest.shade;
        self.is_mixed |= (shade.material, shade.is_ground) != (first.material, first.is_ground);
        if weight > self.heaviest.weight {
            self.heaviest = *vertex;
        }
        self.weight += weight;
        self.position += (position - self.origin) * weight;
        self.depth += (depth + facing.dot(position - self.origin)) * weight;
        self.facing += facing * weight;
        let ([r, g, b, day], [x, y, z, _]) =
            (shade.light.color.map(f32::from), shade.light.toward.map(f32::from));
        for (sum, lane) in self.lanes.iter_mut().zip([shade.ambient.into(), r, g, b, day, x, y, z]) {
            *sum += lane * weight;
        }
    }

    /// The one vertex that stands for them all, if that is true enough.
    #[inline]
    fn merged(&self, width: f32, error: f32) -> Option<Vertex> {
        let (weight, shade, facing) = (self.weight, self.heaviest.shade, self.facing / self.weight);
        let error = if shade.has_daylight() { error } else { IN_THE_DARK * error };
        let spread = (2.0 - 2.0 * facing.length()).max(0.0).sqrt();
        if SAG * width * spread > error || self.is_mixed && width > WIDEST_AT_A_BORDER * error {
            return None;
        }
        let [ambient, r, g, b, day, x, y, z] = self.lanes.map(|sum| sum / weight);
        let byte = |mean: f32| (mean + 0.5) as u8;
        let light =
            PackedLight { color: [r, g, b, day].map(byte), toward: [x, y, z, 0.0].map(|mean| mean as i8) };
        let shade = Shade { ambient: byte(ambient), light, ..shade };
        let mean = self.position / weight;
        Some(Vertex {
            position: self.origin + mean,
            facing,
            weight,
            depth: self.depth / weight - facing.dot(mean),
            shade,
        })
    }
}
