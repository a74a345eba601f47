//! The part of the report that describes one sector.

use std::fmt;

use caves_core::{
    CaveWorld, PlacedRoom, PropId, Role, Route, Sector, SectorCoord, Unmet,
    glam::{IVec3, Vec3},
};
use serde::Serialize;

use super::millis;

#[derive(Serialize)]
pub(super) struct SectorReport<'a> {
    coord: IVec3,
    /// The one at its middle.
    biome: Option<&'a str>,
    /// The one nearest to its middle.
    landmark: Option<LandmarkReport>,
    attempts: u32,
    volume_percent: f32,
    sky_percent: f32,
    threshold: f32,
    unmet: &'a [Unmet],
    regions: Vec<RegionReport>,
    anchors: Vec<AnchorReport<'a>>,
    links: Vec<LinkReport<'a>>,
    out_of_reach: &'a [String],
    rooms: &'a [PlacedRoom],
    veins: Vec<VeinReport<'a>>,
    props: Vec<PropReport<'a>>,
    stage_millis: Vec<(&'a str, f64)>,
}

#[derive(Serialize)]
struct LandmarkReport {
    name: String,
    position: Vec3,
    heading: Vec3,
    water_level: Option<f32>,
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    secret: bool,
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
    facing: Option<Vec3>,
    supported: bool,
    taken: bool,
}

impl<'a> SectorReport<'a> {
    pub fn new(cave: &'a CaveWorld, sector: &'a Sector) -> Self {
        let survey = sector.survey();
        let biome = cave.generator().recipe().biome_of(sector.coord());
        let secrets =
            cave.mission().into_iter().flat_map(|plan| &plan.rooms).filter(|room| room.role == Role::Secret);
        let anchors = survey.anchors.iter().map(|anchor| AnchorReport {
            name: &anchor.name,
            position: anchor.position,
            radius: anchor.radius,
            region: sector.region_at(anchor.position),
            secret: secrets.clone().any(|room| room.name == anchor.name),
        });
        let portals = survey.portals.iter().map(|portal| AnchorReport {
            name: &portal.name,
            position: portal.path[1],
            radius: portal.radius,
            region: sector.region_at(portal.path[0]),
            secret: false,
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
        let props = (0..).zip(sector.props()).map(|(index, prop)| PropReport {
            name: cave.prop_name(PropId { sector: sector.coord(), index }).unwrap_or_default(),
            position: prop.position,
            normal: prop.normal,
            facing: prop.facing,
            supported: prop.supported,
            taken: prop.taken,
        });
        let links = survey.routes.iter().map(LinkReport::new);
        let samples = cave.grid().samples_of(sector.coord());
        let middle = cave.grid().position(samples.min + samples.size() / 2);
        Self {
            coord: sector.coord().0,
            biome: cave.biome_at(middle).map(|biome| biome.name.as_str()),
            landmark: cave.nearest_landmark(middle).map(|landmark| LandmarkReport {
                position: landmark.position,
                heading: landmark.heading,
                water_level: landmark.water_level(),
                name: landmark.name,
            }),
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
            rooms: &survey.rooms,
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

impl fmt::Display for SectorReport<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sealed = self.regions.iter().filter(|region| !region.open).count();
        writeln!(
            f,
            "sector {}: {:.1} % air, regions {} ({sealed} closed), routes {}, veins {}, attempts {}",
            SectorCoord(self.coord),
            self.volume_percent,
            self.regions.len(),
            self.links.len(),
            self.veins.len(),
            self.attempts,
        )?;
        if let Some(biome) = self.biome {
            writeln!(f, "  biome: {biome}")?;
        }
        if !self.rooms.is_empty() {
            let names: Vec<&str> = self.rooms.iter().map(|room| room.name.as_str()).collect();
            writeln!(f, "  rooms: {}", names.join(", "))?;
        }
        if !self.out_of_reach.is_empty() {
            writeln!(f, "  no link reaches {}", self.out_of_reach.join(", "))?;
        }
        Ok(())
    }
}
