//! How materials lie in a level.

use serde::{Deserialize, Serialize};

use super::{Material, materials::PLAIN_ROCK};
use crate::setting::{Path, Verdict};

const MAX_DEPOSITS: usize = 256;
/// Deeper than any cave, in metres.
pub(super) const DEEPEST: f32 = 1e6;

/// The rock of a level, and what lies in it. Levels with the same deposit carry it on from one to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Geology {
    /// The material of whatever is in no deposit, and of a fill that names none.
    pub rock: String,
    /// How steeply beds dip, in degrees from 0 to 90. The seed picks the direction.
    pub tilt: f32,
    /// How far folds raise and lower the beds, in metres from 0 to 20.
    pub fold: f32,
    /// Up to 256. Each cuts through those before it.
    pub deposits: Vec<Deposit>,
}

impl Default for Geology {
    fn default() -> Self {
        Self { rock: "limestone".into(), tilt: 10.0, fold: 2.0, deposits: Vec::new() }
    }
}

/// Where one material lies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Deposit {
    /// One of the recipe's materials, or a [stock](Material::stock) one.
    pub material: String,
    /// The least and greatest depth at which it is found, in metres from the top of the whole cave.
    pub metres_down: (f32, f32),
    /// Its shape.
    pub form: DepositForm,
}

impl Default for Deposit {
    fn default() -> Self {
        Self::new("sandstone", DepositForm::Beds(Beds::default()))
    }
}

/// The shape of a [`Deposit`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum DepositForm {
    /// Layers that dip and fold together.
    Beds(Beds),
    /// Steep, thin sheets that cut across the beds, and pinch out.
    Seams(Seams),
    /// Scattered lumps.
    Nodules(Nodules),
    /// A skin on the floors that generation made. A floor that is dug has none.
    Soil(Soil),
    /// All the rock at its depths.
    Mass,
}

/// See [`DepositForm::Beds`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Beds {
    /// The mean, in metres from 0.05 to `spacing`. It is raised to 1.5 voxels, so that no bed is broken.
    pub thickness: f32,
    /// The mean distance from one to the next, in metres from 1 to 1,000.
    pub spacing: f32,
    /// How far they stand out from the walls of caverns, in metres from 0 to 10. It is cut down to 1.5
    /// voxels. A level with a floor plan has no ledges.
    pub ledge: f32,
}

impl Default for Beds {
    fn default() -> Self {
        Self { thickness: 1.5, spacing: 9.0, ledge: 0.0 }
    }
}

/// See [`DepositForm::Seams`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Seams {
    /// As [`Beds::thickness`].
    pub thickness: f32,
    /// The mean distance from one to the next, in metres from 1 to 1,000.
    pub spacing: f32,
    /// The share of each sheet that has not pinched out, from 0 to 1.
    pub cover: f32,
}

impl Default for Seams {
    fn default() -> Self {
        Self { thickness: 0.9, spacing: 24.0, cover: 0.5 }
    }
}

/// See [`DepositForm::Nodules`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Nodules {
    /// The least and greatest, in metres from 0.05 to 0.4 of `spacing`.
    pub radius: (f32, f32),
    /// The mean distance from one to the next, in metres from 1 to 1,000.
    pub spacing: f32,
}

impl Default for Nodules {
    fn default() -> Self {
        Self { radius: (0.6, 1.3), spacing: 9.0 }
    }
}

/// See [`DepositForm::Soil`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Soil {
    /// In metres, up to 16 voxels. It is raised to one.
    pub thickness: f32,
    /// The share of level floor that it lies on, from 0 to 1.
    pub cover: f32,
}

impl Default for Soil {
    fn default() -> Self {
        Self { thickness: 0.5, cover: 0.5 }
    }
}

impl Deposit {
    /// A deposit that is found at every depth.
    pub fn new(material: impl Into<String>, form: DepositForm) -> Self {
        Self { material: material.into(), metres_down: (0.0, DEEPEST), form }
    }

    /// The same deposit, found only deeper than `metres`.
    #[must_use]
    pub fn below(self, metres: f32) -> Self {
        Self { metres_down: (metres, self.metres_down.1), ..self }
    }

    pub(crate) fn is_soil(&self) -> bool {
        matches!(self.form, DepositForm::Soil(_))
    }

    fn check_limits(&self, path: &Path, voxel_size: f32) -> Verdict {
        path.field("metres_down").range(self.metres_down, 0.0..=DEEPEST)?;
        let path = path.field("form");
        let spaced = |spacing: f32| path.field("spacing").within(spacing, 1.0..=1000.0);
        let sheets = |thickness: f32, spacing| {
            spaced(spacing)?;
            path.field("thickness").within(thickness, 0.05..=spacing)
        };
        match self.form {
            DepositForm::Beds(Beds { thickness, spacing, ledge }) => {
                sheets(thickness, spacing)?;
                path.field("ledge").within(ledge, 0.0..=10.0)
            }
            DepositForm::Seams(Seams { thickness, spacing, cover }) => {
                sheets(thickness, spacing)?;
                path.field("cover").within(cover, 0.0..=1.0)
            }
            DepositForm::Nodules(Nodules { radius, spacing }) => {
                spaced(spacing)?;
                path.field("radius").range(radius, 0.05..=0.4 * spacing)
            }
            DepositForm::Soil(Soil { thickness, cover }) => {
                path.field("thickness").within(thickness, 0.0..=16.0 * voxel_size)?;
                path.field("cover").within(cover, 0.0..=1.0)
            }
            DepositForm::Mass => Ok(()),
        }
    }
}

impl Geology {
    /// The geology of the default cave: limestone with beds of sandstone and chert, soil on some floors,
    /// and ore that grows richer with depth.
    pub fn showcase() -> Self {
        let beds = |thickness, spacing, ledge| DepositForm::Beds(Beds { thickness, spacing, ledge });
        let seams = |thickness, spacing, cover| DepositForm::Seams(Seams { thickness, spacing, cover });
        let deposits = vec![
            Deposit::new("sandstone", beds(2.0, 11.0, 0.0)),
            Deposit::new("chert", beds(0.9, 8.0, 0.4)),
            Deposit::new("iron", DepositForm::Nodules(Nodules { spacing: 11.0, ..Nodules::default() })),
            Deposit::new("copper", seams(0.9, 30.0, 0.45)),
            Deposit::new("gold", seams(0.8, 36.0, 0.4)).below(14.0),
            Deposit::new("soil", DepositForm::Soil(Soil { cover: 0.35, ..Soil::default() })),
        ];
        Self { deposits, ..Self::default() }
    }

    /// The name of the material that a level with this geology, or with none, is mostly made of.
    pub(crate) fn rock_of(geology: Option<&Self>) -> &str {
        geology.map_or(PLAIN_ROCK, |geology| &geology.rock)
    }

    pub(super) fn check_limits(&self, path: &Path, materials: &[Material], voxel_size: f32) -> Verdict {
        check_known(&path.field("rock"), &self.rock, materials)?;
        path.field("tilt").within(self.tilt, 0.0..=90.0)?;
        path.field("fold").within(self.fold, 0.0..=20.0)?;
        check_deposits(&path.field("deposits"), &self.deposits, materials, voxel_size)
    }
}

/// Refuses a `name` that none of `materials` has.
pub(super) fn check_known(path: &Path, name: &str, materials: &[Material]) -> Verdict {
    if materials.iter().any(|material| material.name == name) {
        return Ok(());
    }
    let mut names: Vec<String> =
        materials.iter().cloned().chain(Material::stock()).map(|material| material.name).collect();
    names.sort_unstable();
    names.dedup();
    path.require(false, name, format_args!("list it in `materials`, or name one of {names:?}"))
}

pub(super) fn check_deposits(
    path: &Path,
    deposits: &[Deposit],
    materials: &[Material],
    voxel_size: f32,
) -> Verdict {
    path.items(deposits, MAX_DEPOSITS)?.iter().try_for_each(|(path, deposit)| {
        check_known(&path.field("material"), &deposit.material, materials)?;
        deposit.check_limits(path, voxel_size)
    })
}
