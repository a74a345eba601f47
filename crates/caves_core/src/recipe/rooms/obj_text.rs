//! The statements and vertices of a Wavefront OBJ file, for rooms and centrelines alike.

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::recipe::places::FURTHEST;

/// Why an OBJ file is not a room, or not a centreline.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{reason}", .line.map(|line| format!("line {line}: ")).unwrap_or_default())]
#[non_exhaustive]
pub struct ObjError {
    /// The line at fault, counted from 1, if there is one.
    pub line: Option<usize>,
    /// What is wrong.
    pub reason: String,
}

impl ObjError {
    /// The size of the largest OBJ file that is read.
    pub const MAX_BYTES: usize = 16 << 20;
}

/// A line of the file that is not a vertex.
pub(in crate::recipe) struct Statement<'a> {
    /// Counted from 1.
    pub line: usize,
    pub keyword: &'a str,
    pub words: &'a [&'a str],
    /// Every vertex of the file so far.
    vertices: &'a [Vec3],
}

/// Gives each statement to `take`, whose error is blamed on that line. Returns the number of lines.
pub(in crate::recipe) fn read(
    bytes: &[u8],
    mut take: impl FnMut(Statement) -> Result<(), String>,
) -> Result<usize, ObjError> {
    if bytes.len() > ObjError::MAX_BYTES {
        let reason = format!("the file is over the limit of {} bytes", ObjError::MAX_BYTES);
        return Err(ObjError { line: None, reason });
    }
    let text = String::from_utf8_lossy(bytes).replace("\r\n", "\n").replace('\r', "\n");
    let (mut vertices, mut line) = (Vec::new(), 0);
    for text in text.trim_start_matches('\u{feff}').lines() {
        line += 1;
        let words: Vec<&str> = text.split_whitespace().take_while(|word| !word.starts_with('#')).collect();
        let verdict = match words.split_first() {
            Some((&"v", words)) => vertex(words).map(|vertex| vertices.push(vertex)),
            Some((keyword, words)) => take(Statement { line, keyword, words, vertices: &vertices }),
            None => Ok(()),
        };
        verdict.map_err(|reason| ObjError { line: Some(line), reason })?;
    }
    Ok(line)
}

fn vertex(words: &[&str]) -> Result<Vec3, String> {
    let mut point = Vec3::ZERO;
    for axis in 0..3 {
        let word = words.get(axis).ok_or("a vertex needs three numbers")?;
        let metres = word.parse().ok().filter(|metres: &f32| metres.abs() <= FURTHEST);
        point[axis] =
            metres.ok_or_else(|| format!("{word:.40} is not a number from -{FURTHEST} to {FURTHEST}"))?;
    }
    Ok(to_millimetres(point))
}

impl Statement<'_> {
    /// The vertices that its words name, each counted from 1 or back from -1.
    pub fn points(&self) -> Result<Vec<Vec3>, String> {
        let count = self.vertices.len();
        let point = |word: &&str| {
            let number: Option<i64> = word.split('/').next().and_then(|number| number.parse().ok());
            let index = number.map(|number| if number < 0 { count as i64 + number } else { number - 1 });
            let point = index.and_then(|index| self.vertices.get(usize::try_from(index).ok()?));
            point.copied().ok_or_else(|| format!("{word:.40} names none of the {count} vertices so far"))
        };
        self.words.iter().map(point).collect()
    }
}

/// Numbers points, so that those at one position are one.
#[derive(Default)]
pub(in crate::recipe) struct Welder {
    pub points: Vec<Vec3>,
    /// Each position is keyed by its bits.
    numbers: FxHashMap<[u32; 3], u32>,
}

impl Welder {
    pub fn weld(&mut self, point: Vec3) -> u32 {
        *self.numbers.entry(point.to_array().map(f32::to_bits)).or_insert_with(|| {
            self.points.push(point);
            self.points.len() as u32 - 1
        })
    }
}

/// Rounding joins vertices that all but meet, and keeps a recipe short. It leaves no negative zero.
pub(super) fn to_millimetres(point: Vec3) -> Vec3 {
    (point * 1000.0).round() / 1000.0 + 0.0
}
