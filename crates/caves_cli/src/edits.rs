//! The JSON file of edits.

use anyhow::{Context, Result, anyhow, bail, ensure};
use caves_core::{Brush, Edit, PropId, SectorCoord, Shape, VeinId, glam::Vec3};
use serde::Deserialize;

/// Room for about half a million edits.
pub const MAX_BYTES: usize = 32 << 20;

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Entry {
    Dig(BrushEntry),
    Fill(BrushEntry),
    Mine { sector: [Whole; 3], vein: Whole, damage: f32 },
    Take { sector: [Whole; 3], prop: Whole },
}

/// A whole number, which scripts often write as `3.0`.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
struct Whole(i32);

impl TryFrom<f64> for Whole {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let whole = Some(number as i32).filter(|&whole| f64::from(whole) == number);
        whole.map(Self).ok_or_else(|| format!("{number} is not a whole number that fits in 32 bits"))
    }
}

impl Whole {
    /// As a place in the list called `name`.
    fn index(self, name: &str) -> Result<u32> {
        u32::try_from(self.0).ok().with_context(|| format!("{name} is {}: it counts from 0", self.0))
    }
}

fn sector_coord([Whole(x), Whole(y), Whole(z)]: [Whole; 3]) -> SectorCoord {
    SectorCoord::new(x, y, z)
}

/// The fields that are given decide the shape.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BrushEntry {
    center: Option<Vec3>,
    start: Option<Vec3>,
    end: Option<Vec3>,
    radius: Option<f32>,
    half_size: Option<Vec3>,
    rotation: Option<Vec3>,
    strength: Option<f32>,
}

impl BrushEntry {
    fn brush(self) -> Result<Brush> {
        let shape = match (self.center, self.start, self.end, self.radius, self.half_size, self.rotation) {
            (Some(center), None, None, Some(radius), None, None) => Shape::Sphere { center, radius },
            (None, Some(start), Some(end), Some(radius), None, None) => Shape::Capsule { start, end, radius },
            (Some(center), None, None, None, Some(half_size), rotation) => {
                Shape::Box { center, half_size, rotation: rotation.unwrap_or_default() }
            }
            _ => bail!("a brush needs center and radius; or start, end and radius; or center and half_size"),
        };
        Ok(Brush { shape, strength: self.strength, power: None })
    }
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Edit>> {
    ensure!(bytes.len() <= MAX_BYTES, "the file is over the limit of {MAX_BYTES} bytes");
    // Its only strings are field names, so letter case can go.
    let text = str::from_utf8(bytes)?.trim_start_matches('\u{feff}').to_ascii_lowercase();
    let entries: Vec<Entry> = serde_json::from_str(&text).map_err(|error| explain(&text, error))?;
    let edits = entries.into_iter().map(|entry| match entry {
        Entry::Dig(brush) => brush.brush().map(Edit::Dig),
        Entry::Fill(brush) => brush.brush().map(Edit::Fill),
        Entry::Mine { sector, vein, damage } => Ok(Edit::Mine {
            vein: VeinId { sector: sector_coord(sector), index: vein.index("vein")? },
            damage,
        }),
        Entry::Take { sector, prop } => {
            Ok(Edit::Take { prop: PropId { sector: sector_coord(sector), index: prop.index("prop")? } })
        }
    });
    (1..).zip(edits).map(|(number, edit)| edit.with_context(|| format!("edit {number}"))).collect()
}

/// The parser's own words for bad syntax, such as "expected ident", do not say what it met.
fn explain(text: &str, error: serde_json::Error) -> anyhow::Error {
    if error.is_data() {
        return error.into();
    }
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let excerpt: String =
        line[line.floor_char_boundary(error.column().saturating_sub(30))..].chars().take(50).collect();
    anyhow!(
        "{error}, in `{}`: edits are a list in plain JSON, which has no comments, NaN or Infinity",
        excerpt.trim().replace(char::is_control, " ")
    )
}

#[cfg(test)]
mod tests {
    use caves_core::{CaveWorld, Recipe, Seed};

    #[test]
    fn mangled_edits_are_refused_or_applied_without_a_panic() {
        const CLEAN: &str = r#"[{"dig": {"center": [10, -8, 10], "radius": 1.5, "strength": 0.3}},
            {"fill": {"start": [1, -2, 3], "end": [9, -8, 7], "radius": 1}},
            {"dig": {"center": [9, -9, 9], "half_size": [1, 2, 3], "rotation": [0, 1, 0]}},
            {"mine": {"sector": [0, 0, 0], "vein": 3, "damage": 0.25}},
            {"take": {"sector": [0, 0, 0], "prop": 0}}]"#;
        const PIECES: [&str; 12] =
            ["", "0", "-", "e38", "e-44", "999", "2147483647", ".", "null", "[", "\"", "é"];
        let mut cave =
            CaveWorld::generate(&Recipe::from_ron("(sector_chunks: (2, 2, 2))").unwrap(), 0).unwrap();
        let (mut rng, mut applied, mut refused) = (Seed(0).rng(), 0, 0);
        for _ in 0..3000 {
            let (mut text, at) = (CLEAN.to_owned(), rng.below(CLEAN.len()));
            text.replace_range(at..at + rng.below(2), PIECES[rng.below(PIECES.len())]);
            for edit in super::parse(text.as_bytes()).unwrap_or_default() {
                *(if cave.apply(&edit).is_ok() { &mut applied } else { &mut refused }) += 1;
            }
        }
        assert!(applied > 500 && refused > 10 && cave.edit_count() == applied, "{applied} and {refused}");
    }
}
