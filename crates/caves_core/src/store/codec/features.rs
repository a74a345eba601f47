//! What play never changes in a sector: its survey, and where its fixtures stand.

use super::wire::{self, Features, Root};
use crate::{
    recipe::Anchor,
    sector::{Fixture, Fixtures, Portal, PropState, Route, Sector, Survey, VeinState},
};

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
        let (veins, props) = (sector.veins().iter(), sector.props().iter());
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
            veins: veins.map(|vein| (Root::of(vein), vein.mineral, vein.full_crystals)).collect(),
            props: props.map(|prop| (Root::of(prop), prop.kind)).collect(),
        }
    }

    /// Its veins and props, as they were before any play.
    pub(super) fn fixtures(&self, prop_names: Vec<String>) -> Fixtures {
        let veins = self
            .veins
            .iter()
            .map(|(root, mineral, crystals)| root.fixture(VeinState::untouched(*mineral, *crystals)));
        let props = self.props.iter().map(|(root, kind)| root.fixture(PropState::untouched(*kind)));
        Fixtures { veins: veins.collect(), props: props.collect(), prop_names }
    }

    pub(super) fn survey(&self) -> Survey {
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
            out_of_reach: Vec::new(),
            portals: portals.collect(),
            rooms: Vec::new(),
            routes: routes.collect(),
            start: self.start.map(Into::into),
            times: Vec::new(),
        }
    }
}

impl Root {
    fn of<State>(fixture: &Fixture<State>) -> Self {
        Self { position: fixture.position.into(), normal: fixture.normal.into(), air: fixture.air.into() }
    }

    pub(super) fn fixture<State>(&self, state: State) -> Fixture<State> {
        Fixture { position: self.position.into(), normal: self.normal.into(), state, air: self.air.into() }
    }
}
