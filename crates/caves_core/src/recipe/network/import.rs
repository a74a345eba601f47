//! Makes a recipe from the lines of a Wavefront OBJ file.

use glam::Vec3;

use super::{Graph, Passages, thinning::thinned};
use crate::{
    recipe::{
        Caverns, Level, ObjError, Recipe,
        rooms::{
            box_round,
            obj_text::{self, Statement, Welder},
        },
    },
    space::CHUNK_SIZE,
};

/// The most edges that are read from a file, before any are thinned out.
const MOST_EDGES: usize = 200_000;
/// How far thinning may move a line, in metres. The first that leaves few enough points is used.
const TOLERANCES: [f32; 5] = [0.05, 0.15, 0.4, 1.0, 2.0];
/// In metres. The first at which the lines fit a level is used.
const VOXEL_SIZES: [f32; 7] = [0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0];
/// The rock that is left round the lines, in voxels.
const MARGIN: f32 = 16.0;

impl Recipe {
    /// A [resolved](Self::resolved) recipe whose one level has the lines of an OBJ file as its
    /// [`Passages`], and the whole metres by which they were moved to lie in it.
    ///
    /// The file is in metres with y up, and has up to 16 MiB and 200,000 edges. Lines are joined where they
    /// have a vertex at the same place. If there are too many points for a level, those that hardly bend a
    /// line are dropped. Voxels are 0.5 m, or as much larger as the level needs.
    pub fn from_obj_lines(bytes: impl AsRef<[u8]>) -> Result<(Self, Vec3), ObjError> {
        let refusal = |reason| ObjError { line: None, reason };
        let lines = Lines::read(bytes.as_ref())?.within_limits().map_err(refusal)?;
        let (min, max) = box_round(lines.vertices.points.iter().copied()).expect("there is an edge");
        let mut framed = VOXEL_SIZES.into_iter().map(|voxel_size| frame(min, max, voxel_size));
        let Some((mut recipe, shift)) = framed.find(|(recipe, _)| recipe.check_scale().is_ok()) else {
            let Vec3 { x, y, z } = max - min;
            return Err(refusal(format!(
                "the lines span {x:.0} by {y:.0} by {z:.0} m, and the largest level holds a cube of 1,900 m: \
                 scale them down"
            )));
        };
        let points = lines.vertices.points.iter().map(|point| to_centimetres(point + shift)).collect();
        let edges = lines.edges.into_iter().map(Into::into).collect();
        recipe.levels = vec![Level {
            caverns: Caverns { enabled: false, ..Caverns::default() },
            passages: Some(Passages { points, edges, ..Passages::default() }),
            ..Level::default()
        }];
        Ok((recipe.validated().map_err(|error| refusal(error.to_string()))?, shift))
    }
}

/// A recipe whose level holds a box with a margin round it, and the step that takes the box there.
fn frame(min: Vec3, max: Vec3, voxel_size: f32) -> (Recipe, Vec3) {
    let margin = MARGIN * voxel_size;
    let shift = (margin - min).ceil().with_y((-margin - max.y).floor()) + 0.0;
    let size = (max + shift).with_y(-min.y - shift.y) + margin;
    let sector_chunks = (size / (CHUNK_SIZE as f32 * voxel_size)).ceil().as_uvec3();
    (Recipe { voxel_size, sector_chunks, ..Recipe::default() }, shift)
}

fn to_centimetres(point: Vec3) -> Vec3 {
    (point * 100.0).round() / 100.0
}

#[derive(Default)]
struct Lines {
    vertices: Welder,
    edges: Vec<[u32; 2]>,
}

impl Lines {
    /// There is at least one edge, and none is there twice.
    fn read(bytes: &[u8]) -> Result<Self, ObjError> {
        let (mut lines, mut first_face) = (Self::default(), None);
        let count = obj_text::read(bytes, |statement| {
            first_face = first_face.or((statement.keyword == "f").then_some(statement.line));
            lines.take(&statement)
        })?;
        if lines.edges.is_empty() {
            let (line, reason) = match first_face {
                Some(line) => {
                    (line, "this is a face, and the file has no lines: export curves that have no bevel")
                }
                None if bytes.contains(&0) => (1, "this is not UTF-8 text: save the file as that"),
                None => {
                    (count.max(1), "the file ends with no line, such as \"l 1 2\", from one place to another")
                }
            };
            return Err(ObjError { line: Some(line), reason: reason.into() });
        }
        lines.edges.sort_unstable();
        lines.edges.dedup();
        Ok(lines)
    }

    fn take(&mut self, statement: &Statement) -> Result<(), String> {
        match statement.keyword {
            "l" if statement.words.len() < 2 => return Err("a line needs two vertices".into()),
            "l" => self.add(&statement.points()?),
            "curv" => return Err("this is a NURBS curve: export it as a mesh, so that it has lines".into()),
            _ => {}
        }
        match self.edges.len() {
            0..=MOST_EDGES => Ok(()),
            _ => Err(format!("the limit is {MOST_EDGES} edges: lower the curves' resolution")),
        }
    }

    fn add(&mut self, line: &[Vec3]) {
        for pair in line.windows(2).filter(|pair| pair[0] != pair[1]) {
            let [from, to] = [pair[0], pair[1]].map(|point| self.vertices.weld(point));
            self.edges.push([from.min(to), from.max(to)]);
        }
    }

    fn fits_a_level(&self) -> bool {
        self.vertices.points.len() <= Passages::MAX_POINTS && self.edges.len() <= Passages::MAX_EDGES
    }

    /// The same lines, thinned if a level could not hold them.
    fn within_limits(self) -> Result<Self, String> {
        if self.fits_a_level() {
            return Ok(self);
        }
        let points = &self.vertices.points;
        let branches = Graph::new(points.len(), self.edges.iter().copied()).branches();
        let mut fewer = Self::default();
        for tolerance in TOLERANCES {
            fewer = Self::default();
            for kept in branches.iter().map(|branch| thinned(points, branch, tolerance)) {
                fewer.add(&kept.into_iter().map(|point| points[point as usize]).collect::<Vec<Vec3>>());
            }
            if fewer.fits_a_level() {
                return Ok(fewer);
            }
        }
        Err(format!(
            "even with their small bends dropped, the lines need {} points and {} edges, and the limits are {} and {}",
            fewer.vertices.points.len(),
            fewer.edges.len(),
            Passages::MAX_POINTS,
            Passages::MAX_EDGES
        ))
    }
}
