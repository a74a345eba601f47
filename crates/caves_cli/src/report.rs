//! What `generate` prints: all of it as JSON, or a summary for people.

use std::{fmt, time::Duration};

use caves_core::{
    CaveWorld, GridBox, Outcome, Player, Route, Sector, Unmet,
    glam::{IVec3, Vec3},
};
use serde::Serialize;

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
    sectors: Vec<SectorReport<'a>>,
    edits: Vec<EditReport>,
}

#[derive(Serialize)]
struct SectorReport<'a> {
    coord: IVec3,
    attempts: u32,
    volume_percent: f32,
    sky_percent: f32,
    threshold: f32,
    unmet: &'a [Unmet],
    regions: Vec<RegionReport>,
    anchors: Vec<AnchorReport<'a>>,
    links: Vec<LinkReport<'a>>,
    out_of_reach: &'a [String],
    veins: Vec<VeinReport<'a>>,
    props: Vec<PropReport<'a>>,
    stage_millis: Vec<(&'a str, f64)>,
}

#[derive(Serialize)]
struct RegionReport {
    id: usize,
    samples: u32,
    open: bool,
    point: Vec3,
}

#[derive(Serialize)]
struct AnchorReport<'a> {
    name: &'a str,
    position: Vec3,
    radius: f32,
    region: Option<u32>,
}

#[derive(Serialize)]
struct LinkReport<'a> {
    from: &'a str,
    to: String,
    route: Vec<Vec3>,
}

#[derive(Serialize)]
struct VeinReport<'a> {
    position: Vec3,
    normal: Vec3,
    mineral: &'a str,
    crystals: u8,
    integrity: f32,
    region: Option<u32>,
}

#[derive(Serialize)]
struct PropReport<'a> {
    name: &'a str,
    position: Vec3,
    normal: Vec3,
    supported: bool,
    taken: bool,
}

#[derive(Serialize)]
struct EditReport {
    removed_m3: f32,
    opened: usize,
    crystals_mined: u32,
    taken: usize,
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
        edits: &[Outcome],
    ) -> Self {
        let edits = edits.iter().map(|outcome| EditReport {
            removed_m3: outcome.removed_m3,
            opened: outcome.opened.len(),
            crystals_mined: outcome.mined.iter().map(|mined| u32::from(mined.amount)).sum(),
            taken: outcome.taken.len(),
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
            sectors: cave.sectors().map(|sector| SectorReport::new(cave, sector)).collect(),
            edits: edits.collect(),
        }
    }
}

impl<'a> SectorReport<'a> {
    fn new(cave: &'a CaveWorld, sector: &'a Sector) -> Self {
        let survey = sector.survey();
        let biome = cave.generator().recipe().biome_of(sector.coord());
        let anchors = survey.anchors.iter().map(|anchor| AnchorReport {
            name: &anchor.name,
            position: anchor.position,
            radius: anchor.radius,
            region: sector.region_at(anchor.position),
        });
        let portals = survey.portals.iter().map(|portal| AnchorReport {
            name: &portal.name,
            position: portal.path[1],
            radius: portal.radius,
            region: sector.region_at(portal.path[0]),
        });
        let regions = sector.regions().enumerate();
        let veins = sector.veins().iter().map(|vein| VeinReport {
            position: vein.position,
            normal: vein.normal,
            mineral: &biome.veins.minerals[usize::from(vein.mineral)].name,
            crystals: vein.crystals(),
            integrity: vein.integrity,
            region: sector.region_of(vein),
        });
        let props = sector.props().iter().map(|prop| PropReport {
            name: &biome.props[usize::from(prop.kind)].name,
            position: prop.position,
            normal: prop.normal,
            supported: prop.supported,
            taken: prop.taken,
        });
        let links = survey.routes.iter().map(LinkReport::new);
        Self {
            coord: sector.coord().0,
            attempts: survey.attempts,
            volume_percent: sector.air_percent() - survey.sky_percent,
            sky_percent: survey.sky_percent,
            threshold: survey.threshold,
            unmet: &survey.unmet,
            regions: regions
                .map(|(id, region)| RegionReport {
                    id,
                    samples: region.samples,
                    open: region.open,
                    point: region.point,
                })
                .collect(),
            anchors: anchors.chain(portals).collect(),
            links: links
                .chain(
                    survey.routes.iter().filter_map(|route| LinkReport::across_levels(cave, sector, route)),
                )
                .collect(),
            out_of_reach: &survey.out_of_reach,
            veins: veins.collect(),
            props: props.collect(),
            stage_millis: survey
                .times
                .iter()
                .map(|stage| (stage.name.as_str(), millis(stage.time)))
                .collect(),
        }
    }
}

impl<'a> LinkReport<'a> {
    fn new(route: &'a Route) -> Self {
        Self { from: &route.from, to: route.to.clone(), route: route.points.clone() }
    }

    /// The whole of a link that `route` starts and the level below finishes.
    fn across_levels(cave: &'a CaveWorld, sector: &Sector, route: &'a Route) -> Option<Self> {
        let portal = sector
            .survey()
            .portals
            .iter()
            .find(|portal| portal.anchor.is_some() && portal.name == route.to)?;
        let below = cave.sector(sector.coord() + portal.toward).filter(|_| portal.toward.y < 0)?;
        let rest =
            below.survey().routes.iter().find(|rest| rest.from == portal.name && !rest.points.is_empty())?;
        let points = [&route.points, &rest.points[1..]].concat();
        // A bare name would mean this level's own anchor, if it has one so called.
        let to = match sector.survey().anchors.iter().any(|anchor| anchor.name == rest.to) {
            true => {
                format!("{} of levels[{}]", rest.to, cave.generator().recipe().level_number(below.coord()))
            }
            false => rest.to.clone(),
        };
        (!route.points.is_empty()).then_some(Self { from: &route.from, to, route: points })
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "seed {}, hash {}, {:.1} ms", self.seed, self.hash, self.millis)?;
        if self.triangles > 0 {
            write!(f, ", {} triangles", self.triangles)?;
        }
        writeln!(f)?;
        for sector in &self.sectors {
            let sealed = sector.regions.iter().filter(|region| !region.open).count();
            writeln!(
                f,
                "sector {}: {:.1} % air, regions {} ({sealed} closed), routes {}, veins {}, attempts {}",
                caves_core::SectorCoord(sector.coord),
                sector.volume_percent,
                sector.regions.len(),
                sector.links.len(),
                sector.veins.len(),
                sector.attempts,
            )?;
            if !sector.out_of_reach.is_empty() {
                writeln!(f, "  no link reaches {}", sector.out_of_reach.join(", "))?;
            }
        }
        if !self.edits.is_empty() {
            let removed: f32 = self.edits.iter().map(|edit| edit.removed_m3).sum();
            let opened: usize = self.edits.iter().map(|edit| edit.opened).sum();
            writeln!(f, "edits {}: {removed:.1} m³ removed, regions opened {opened}", self.edits.len())?;
        }
        Ok(())
    }
}
