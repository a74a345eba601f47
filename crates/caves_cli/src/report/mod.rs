//! What `generate` prints: all of it as JSON, or a summary for people.

mod edit;
mod mission;
mod network;
mod pool;
mod sector;

use std::{fmt, time::Duration};

use caves_core::{
    CaveWorld, GridBox, Player,
    glam::{IVec3, Vec3},
};
use serde::Serialize;

pub use self::edit::EditReport;
use self::{mission::MissionReport, network::NetworkReport, pool::PoolReport, sector::SectorReport};
use crate::edits::name_of;

#[derive(Serialize)]
pub struct Report<'a> {
    /// Text, because JSON's numbers cannot hold every `u64`.
    seed: String,
    hash: String,
    millis: f64,
    triangles: usize,
    voxel_size: f32,
    origin: Vec3,
    samples: IVec3,
    player: Player,
    materials: Vec<MaterialReport<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mission: Option<MissionReport<'a>>,
    pools: Vec<PoolReport<'a>>,
    is_flowing: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    network: Option<NetworkReport>,
    sectors: Vec<SectorReport<'a>>,
    edits: Vec<EditReport>,
    history: HistoryReport,
}

#[derive(Serialize)]
struct MaterialReport<'a> {
    name: &'a str,
    hardness: Option<f32>,
    ore: bool,
}

/// Every edit that the cave has had, with those from before it was saved.
#[derive(Serialize)]
struct HistoryReport {
    edits: u64,
    next_undo: Option<&'static str>,
    next_redo: Option<&'static str>,
}

pub fn millis(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}

impl<'a> Report<'a> {
    pub fn new(
        cave: &'a CaveWorld,
        samples: GridBox,
        time: Duration,
        triangles: usize,
        edits: Vec<EditReport>,
    ) -> Self {
        let materials = cave.materials().iter().map(|material| MaterialReport {
            name: &material.name,
            hardness: material.hardness,
            ore: material.ore,
        });
        Self {
            seed: cave.generator().seed().to_string(),
            hash: format!("{:016x}", cave.sample_hash()),
            millis: millis(time),
            triangles,
            voxel_size: cave.grid().voxel_size,
            origin: cave.grid().position(samples.min),
            samples: samples.size(),
            player: cave.generator().recipe().player,
            materials: materials.collect(),
            mission: cave.mission().map(|plan| MissionReport::new(cave, plan)),
            pools: pool::list(cave),
            is_flowing: cave.is_flowing(),
            network: NetworkReport::new(cave),
            sectors: cave.sectors().map(|sector| SectorReport::new(cave, sector)).collect(),
            edits,
            history: HistoryReport {
                edits: cave.edit_count(),
                next_undo: cave.next_undo().map(|(edit, _)| name_of(&edit)),
                next_redo: cave.next_redo().map(|(edit, _)| name_of(&edit)),
            },
        }
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {}, hash {}, {:.1} ms", self.seed, self.hash, self.millis)?;
        if self.triangles > 0 {
            write!(f, ", {} triangles", self.triangles)?;
        }
        writeln!(f)?;
        let materials: Vec<String> = self.materials.iter().map(ToString::to_string).collect();
        writeln!(f, "materials, with their hardness: {}", materials.join(", "))?;
        self.mission.iter().try_for_each(|mission| write!(f, "{mission}"))?;
        self.network.iter().try_for_each(|network| write!(f, "{network}"))?;
        self.sectors.iter().try_for_each(|sector| write!(f, "{sector}"))?;
        pool::sum_up(f, &self.pools)?;
        edit::sum_up(f, &self.edits)?;
        if let HistoryReport { edits: edits @ 1.., next_undo, next_redo } = self.history {
            let [undo, redo] = [next_undo, next_redo].map(|edit| edit.unwrap_or("none"));
            writeln!(f, "edits in all {edits}, next to undo: {undo}, next to redo: {redo}")?;
        }
        Ok(())
    }
}

impl fmt::Display for MaterialReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.hardness {
            Some(hardness) => write!(f, "{} {hardness}", self.name),
            None => write!(f, "{} (cannot be dug)", self.name),
        }
    }
}
