//! The JSON file of edits.

mod json;

use anyhow::{Context, Result, bail, ensure};
use caves_core::{Brush, CaveWorld, Edit, PropId, SectorCoord, Shape, VeinId, glam::Vec3};
use serde::Deserialize;

/// Room for about half a million edits.
pub const MAX_BYTES: usize = 32 << 20;

/// An edit as it is written, with its material, key or liquid still a name.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Entry {
    Dig(BrushEntry),
    Fill(BrushEntry),
    Paint(BrushEntry),
    Smooth(BrushEntry),
    Flatten(BrushEntry),
    Undo {},
    Redo {},
    Unlock { key: String },
    Pour { center: Vec3, liquid: String, volume_m3: f32 },
    Drain { center: Vec3, volume_m3: f32 },
    Spring { center: Vec3, liquid: String, m3_per_second: f32 },
    Settle {},
    Mine { sector: [Whole; 3], vein: Whole, damage: f32 },
    Take { sector: [Whole; 3], prop: Whole },
}

/// A whole number, which scripts often write as `3.0`.
#[derive(Deserialize)]
#[serde(try_from = "f64")]
pub struct Whole(i32);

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
pub struct BrushEntry {
    center: Option<Vec3>,
    start: Option<Vec3>,
    end: Option<Vec3>,
    radius: Option<f32>,
    half_size: Option<Vec3>,
    rotation: Option<Vec3>,
    strength: Option<f32>,
    power: Option<f32>,
    material: Option<String>,
    normal: Option<Vec3>,
}

impl BrushEntry {
    /// An edit takes its `material` or its `normal` out first. One that is left does not belong.
    fn brush(self) -> Result<Brush> {
        ensure!(self.material.is_none(), "only fill and paint have a material");
        ensure!(self.normal.is_none(), "only flatten has a normal");
        let shape = match (self.center, self.start, self.end, self.radius, self.half_size, self.rotation) {
            (Some(center), None, None, Some(radius), None, None) => Shape::Sphere { center, radius },
            (None, Some(start), Some(end), Some(radius), None, None) => Shape::Capsule { start, end, radius },
            (Some(center), None, None, None, Some(half_size), rotation) => {
                Shape::Box { center, half_size, rotation: rotation.unwrap_or_default() }
            }
            _ => bail!("a brush needs center and radius; or start, end and radius; or center and half_size"),
        };
        Ok(Brush { shape, strength: self.strength, power: self.power })
    }
}

impl Entry {
    fn edit(self, cave: &CaveWorld) -> Result<Edit> {
        let edit = match self {
            Self::Dig(entry) => Edit::Dig(entry.brush()?),
            Self::Fill(mut entry) => match entry.material.take() {
                Some(name) => Edit::FillWith { brush: entry.brush()?, material: cave.material_id(&name)? },
                None => Edit::Fill(entry.brush()?),
            },
            Self::Paint(mut entry) => {
                let name = entry.material.take().context("paint needs a material")?;
                Edit::Paint { brush: entry.brush()?, material: cave.material_id(&name)? }
            }
            Self::Smooth(entry) => Edit::Smooth(entry.brush()?),
            Self::Flatten(mut entry) => {
                let normal = entry.normal.take().unwrap_or(Vec3::Y);
                Edit::Flatten { brush: entry.brush()?, normal }
            }
            Self::Undo {} => Edit::Undo,
            Self::Redo {} => Edit::Redo,
            Self::Unlock { key } => Edit::Unlock { key: cave.key_id(&key)? },
            Self::Pour { center, liquid, volume_m3 } => {
                Edit::Pour { position: center, liquid: cave.liquid_id(&liquid)?, volume_m3 }
            }
            Self::Drain { center, volume_m3 } => Edit::Drain { position: center, volume_m3 },
            Self::Spring { center, liquid, m3_per_second } => {
                Edit::Spring { position: center, liquid: cave.liquid_id(&liquid)?, m3_per_second }
            }
            Self::Settle {} => Edit::Settle,
            Self::Mine { sector, vein, damage } => Edit::Mine {
                vein: VeinId { sector: sector_coord(sector), index: vein.index("vein")? },
                damage,
            },
            Self::Take { sector, prop } => {
                Edit::Take { prop: PropId { sector: sector_coord(sector), index: prop.index("prop")? } }
            }
        };
        edit.brush().map(|brush| brush.validate(cave.grid())).transpose()?;
        Ok(edit)
    }
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Entry>> {
    ensure!(bytes.len() <= MAX_BYTES, "the file is over the limit of {MAX_BYTES} bytes");
    json::read(bytes)
}

/// Looks up names and checks brushes. It needs no sector, so a mistake is found before any is made.
pub fn resolve(entries: Vec<Entry>, cave: &CaveWorld) -> Result<Vec<Edit>> {
    (1..)
        .zip(entries)
        .map(|(number, entry)| entry.edit(cave).with_context(|| format!("edit {number}")))
        .collect()
}

/// What the file calls an edit of this kind.
pub fn name_of(edit: &Edit) -> &'static str {
    match edit {
        Edit::Dig(_) => "dig",
        Edit::Fill(_) | Edit::FillWith { .. } => "fill",
        Edit::Paint { .. } => "paint",
        Edit::Smooth(_) => "smooth",
        Edit::Flatten { .. } => "flatten",
        Edit::Undo => "undo",
        Edit::Redo => "redo",
        Edit::Unlock { .. } => "unlock",
        Edit::Pour { .. } => "pour",
        Edit::Drain { .. } => "drain",
        Edit::Spring { .. } => "spring",
        Edit::Settle => "settle",
        Edit::Mine { .. } => "mine",
        Edit::Take { .. } => "take",
        _ => "edit",
    }
}

#[cfg(test)]
mod tests {
    use caves_core::{CaveWorld, Recipe, Seed};

    #[test]
    fn mangled_edits_are_refused_or_applied_without_a_panic() {
        const CLEAN: &str = r#"[{"dig": {"center": [10, -8, 10], "radius": 1.5, "strength": 0.3}},
            {"fill": {"start": [1, -2, 3], "end": [9, -8, 7], "radius": 1, "material": "limestone"}},
            {"paint": {"center": [9, -8, 7], "radius": 2, "material": "shale", "power": 3}},
            {"smooth": {"center": [9, -8, 9], "radius": 2}}, {"undo": {}}, {"redo": {}},
            {"flatten": {"center": [10, -9, 10], "radius": 2, "normal": [0, 1, 0]}},
            {"dig": {"center": [9, -9, 9], "half_size": [1, 2, 3], "rotation": [0, 1, 0]}},
            {"pour": {"center": [10, -8, 10], "liquid": "water", "volume_m3": 2}}, {"settle": {}},
            {"drain": {"center": [10, -9, 10], "volume_m3": 9}},
            {"mine": {"sector": [0, 0, 0], "vein": 3, "damage": 0.25}},
            {"take": {"sector": [0, 0, 0], "prop": 0}}]"#;
        const PIECES: [&str; 12] =
            ["", "0", "-", "e38", "e-44", "999", "2147483647", ".", "null", "[", "\"", "é"];
        let mut cave =
            CaveWorld::generate(&Recipe::from_ron("(sector_chunks: (2, 2, 2))").unwrap(), 0).unwrap();
        let (mut rng, mut applied, mut refused) = (Seed(0).rng(), 0, 0);
        for _ in 0..1500 {
            let (mut text, at) = (CLEAN.to_owned(), rng.below(CLEAN.len()));
            text.replace_range(at..at + rng.below(2), PIECES[rng.below(PIECES.len())]);
            for entry in super::parse(text.as_bytes()).unwrap_or_default() {
                let is_applied = entry.edit(&cave).is_ok_and(|edit| cave.apply(&edit).is_ok());
                *(if is_applied { &mut applied } else { &mut refused }) += 1;
            }
        }
        assert!(applied > 500 && refused > 10 && cave.edit_count() == applied, "{applied} and {refused}");
    }
}
