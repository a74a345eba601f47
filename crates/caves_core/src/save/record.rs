//! Between a sector and its [wire](super::wire) form.

use std::sync::Arc;

use fearless_simd::{dispatch, prelude::*, u8x32};
use glam::{I16Vec3, Vec3};
use rayon::prelude::*;

use super::{
    LoadError,
    error::require,
    wire::{self, Features, Packed, Progress, Root, Whole},
};
use crate::{
    Anchor, Portal, Prop, Recipe, Route, Sector, SectorCoord, Survey, Vein,
    field::{Chunk, Field, air_bits},
    generate::Bounds,
    regions::Regions,
    simd,
};

/// Samples in a chunk.
pub(super) const CHUNK_SAMPLES: usize = 1 << 15;

impl Whole {
    pub fn of(sector: &Sector) -> Self {
        let chunks = sector.field.chunks.iter().map(|chunk| match chunk {
            Chunk::Rock => wire::Chunk::Rock,
            Chunk::Air => wire::Chunk::Air,
            Chunk::Mixed(dense) => wire::Chunk::Mixed(Packed::of(dense.samples.as_flattened()).into()),
        });
        Self { chunks: chunks.collect(), features: Features::of(sector), progress: Progress::of(sector) }
    }

    pub fn unpack(&self, recipe: &Recipe, coord: SectorCoord) -> Result<Sector, LoadError> {
        let mut field = Field::solid(recipe.grid());
        require(self.chunks.len() == field.chunks.len(), "the number of chunks", self.chunks.len())?;
        field.chunks = self.chunks.par_iter().map(unpack_chunk).collect::<Result<_, _>>()?;
        let survey = self.features.survey();
        let veins = self.features.veins.iter().map(|&(ref root, mineral, full_crystals)| {
            let (position, normal, air) = root.parts();
            Vein { position, normal, mineral, full_crystals, integrity: 1.0, air }
        });
        let props = self.features.props.iter().map(|&(ref root, kind)| {
            let (position, normal, air) = root.parts();
            Prop { position, normal, kind, supported: true, air }
        });
        let mut bounds = Bounds::new(recipe, coord);
        bounds.pierce(&survey.portals, field.grid, coord);
        let mut sector = Sector {
            coord,
            field,
            regions: Regions::default(),
            bounds: Arc::new(bounds),
            survey: Arc::new(survey),
            veins: veins.collect(),
            props: props.collect(),
            touched: true,
            slept_at: None,
        };
        self.progress.restore(&mut sector)?;
        Ok(sector)
    }
}

fn unpack_chunk(packed: &wire::Chunk) -> Result<Chunk, LoadError> {
    let mut chunk = Chunk::Rock;
    match packed {
        wire::Chunk::Rock => {}
        wire::Chunk::Air => chunk = Chunk::Air,
        wire::Chunk::Mixed(packed) => {
            let unpacked = rewrite(&mut chunk, |samples| packed.unpack(samples));
            require(unpacked.is_some(), "a chunk", format_args!("unreadable"))?;
        }
    }
    Ok(chunk)
}

/// Lets `write` change a chunk's samples, x fastest and z slowest.
pub(super) fn rewrite<T>(chunk: &mut Chunk, write: impl FnOnce(&mut [u8]) -> T) -> T {
    let dense = chunk.dense_mut();
    let result = write(dense.samples.as_flattened_mut());
    dispatch!(simd::level(), simd => {
        for (air, row) in dense.air.iter_mut().zip(&dense.samples) {
            *air = air_bits(u8x32::from_slice(simd, row));
        }
    });
    chunk.shrink();
    result
}

impl Progress {
    pub fn of(sector: &Sector) -> Self {
        let open = sector.regions.list.iter().filter(|body| body.open);
        let veins = (0..).zip(&sector.veins).map(|(index, vein)| (index, vein.integrity));
        let unsupported = (0..).zip(&sector.props).filter(|(_, prop)| !prop.supported);
        Self {
            open: open.map(|body| body.first.as_i16vec3().into()).collect(),
            damaged: veins.filter(|&(_, integrity)| integrity != 1.0).collect(),
            unsupported: unsupported.map(|(index, _)| index).collect(),
        }
    }

    /// Brings a sector that has its final samples, and untouched veins and props, up to date.
    pub fn restore(&self, sector: &mut Sector) -> Result<(), LoadError> {
        sector.touched = true;
        sector.regions = Regions::label(&sector.field);
        for &sample in &self.open {
            let region = sector.regions.at(&sector.field, I16Vec3::from(sample).as_ivec3());
            let region = region.ok_or_else(|| LoadError::invalid("an open region's sample", sample))?;
            sector.regions.list[region as usize].open = true;
        }
        for &(index, integrity) in &self.damaged {
            require((0.0..=1.0).contains(&integrity), "a vein's integrity", integrity)?;
            let vein = sector.veins.get_mut(index as usize);
            vein.ok_or_else(|| LoadError::invalid("a damaged vein's index", index))?.integrity = integrity;
        }
        for &index in &self.unsupported {
            let prop = sector.props.get_mut(index as usize);
            prop.ok_or_else(|| LoadError::invalid("an unsupported prop's index", index))?.supported = false;
        }
        Ok(())
    }
}

impl Features {
    pub fn of(sector: &Sector) -> Self {
        let survey = sector.survey();
        let anchors = survey.anchors.iter().map(|anchor| wire::Anchor {
            name: anchor.name.clone(),
            position: anchor.position.into(),
            radius: anchor.radius,
            open: anchor.open,
        });
        let portals = survey.portals.iter().cloned().map(|Portal { name, toward, path, radius, anchor }| {
            wire::Portal { name, toward: toward.into(), path: path.map(Into::into), radius, anchor }
        });
        let routes = survey.routes.iter().cloned().map(|Route { from, to, points }| wire::Route {
            from,
            to,
            points: points.into_iter().map(Into::into).collect(),
        });
        let root = |position: Vec3, normal: Vec3, air: I16Vec3| Root {
            position: position.into(),
            normal: normal.into(),
            air: air.into(),
        };
        let veins = sector.veins.iter();
        let props = sector.props.iter();
        Self {
            attempts: survey.attempts,
            volume_percent: survey.volume_percent,
            sky_percent: survey.sky_percent,
            threshold: survey.threshold,
            unmet: survey
                .unmet
                .iter()
                .map(|unmet| ron::to_string(unmet).expect("it is plain data"))
                .collect(),
            start: survey.start.map(Into::into),
            anchors: anchors.collect(),
            portals: portals.collect(),
            routes: routes.collect(),
            veins: veins
                .map(|vein| (root(vein.position, vein.normal, vein.air), vein.mineral, vein.full_crystals))
                .collect(),
            props: props.map(|prop| (root(prop.position, prop.normal, prop.air), prop.kind)).collect(),
        }
    }

    fn survey(&self) -> Survey {
        let anchors = self.anchors.iter().map(|anchor| Anchor {
            open: anchor.open,
            ..Anchor::new(&anchor.name, anchor.position.into(), anchor.radius)
        });
        let portals = self.portals.iter().map(|portal| Portal {
            name: portal.name.clone(),
            toward: portal.toward.into(),
            path: portal.path.map(Into::into),
            radius: portal.radius,
            anchor: portal.anchor.clone(),
        });
        let routes = self.routes.iter().map(|route| Route {
            from: route.from.clone(),
            to: route.to.clone(),
            points: route.points.iter().map(|&point| point.into()).collect(),
        });
        Survey {
            attempts: self.attempts,
            volume_percent: self.volume_percent,
            sky_percent: self.sky_percent,
            threshold: self.threshold,
            // A check that this release does not make is no reason to lose a player's cave.
            unmet: self.unmet.iter().filter_map(|text| ron::from_str(text).ok()).collect(),
            anchors: anchors.collect(),
            portals: portals.collect(),
            routes: routes.collect(),
            start: self.start.map(Into::into),
            times: Vec::new(),
        }
    }
}

impl Root {
    pub fn parts(&self) -> (Vec3, Vec3, I16Vec3) {
        (self.position.into(), self.normal.into(), self.air.into())
    }
}
