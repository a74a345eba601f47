//! The centreline of the loaded sectors' passages.

use std::fmt;

use caves_core::{CaveWorld, Network, PassageForm, glam::Vec3};
use serde::Serialize;

#[derive(Serialize)]
pub struct NetworkReport {
    length_m: f32,
    points: Vec<Vec3>,
    sizes: Vec<[f32; 2]>,
    edges: Vec<[u32; 2]>,
    forms: Vec<String>,
    sinks: Vec<u32>,
    springs: Vec<u32>,
    halls: Vec<HallReport>,
}

#[derive(Serialize)]
struct HallReport {
    point: u32,
    width: f32,
    height: f32,
}

impl NetworkReport {
    /// `None` if no loaded sector has karst or passages.
    pub fn new(cave: &CaveWorld) -> Option<Self> {
        let mut networks = cave.sectors().filter_map(|sector| cave.generator().network(sector.coord()));
        let mut whole = networks.next()?;
        networks.for_each(|network| whole.append(network));
        let length_m = whole.length();
        let Network { points, sizes, edges, forms, sinks, springs, halls, .. } = whole;
        let name = |form: &PassageForm| format!("{form:?}").to_lowercase();
        let halls =
            halls.iter().map(|hall| HallReport { point: hall.point, width: hall.width, height: hall.height });
        Some(Self {
            length_m,
            points,
            sizes: sizes.into_iter().map(Into::into).collect(),
            edges,
            forms: forms.iter().map(name).collect(),
            sinks,
            springs,
            halls: halls.collect(),
        })
    }
}

impl fmt::Display for NetworkReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { length_m, points, sinks, springs, halls, .. } = self;
        let [points, sinks, springs, halls] = [points.len(), sinks.len(), springs.len(), halls.len()];
        writeln!(
            f,
            "passages {length_m:.0} m, points {points}, sinks {sinks}, springs {springs}, halls {halls}"
        )
    }
}
