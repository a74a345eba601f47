use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{
    Anchor, Automaton, Caverns, Dripstone, ENTRANCE, EXIT, Extent, FlatFloors, FloorPlan, GATE, MOUTH,
    Palette, Protected, Recipe, Scatter, SideTunnels, Terrain, Veins,
};
use crate::setting::{Path, Verdict};

/// The recipe for one sector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Level {
    /// Halls and chambers.
    pub caverns: Caverns,
    /// Level floors in the caverns.
    pub flat_floors: Option<FlatFloors>,
    /// A sponge of chambers.
    pub automaton: Option<Automaton>,
    /// Rooms and corridors from a 2D layout.
    pub floor_plan: Option<FloorPlan>,
    /// Hills and sky above the cave. Only the first level can have them.
    pub terrain: Option<Terrain>,
    /// Tunnels between the caverns, and dead ends.
    pub side_tunnels: Option<SideTunnels>,
    /// Stalactites, stalagmites and columns.
    pub dripstone: Option<Dripstone>,
    /// The least and most of the level that may be air, from 0 to 100. Sky does not count.
    pub volume_percent: (f32, f32),
    /// Up to 1,024 places that must exist. Left out, they are an open `entrance`, a `hall` and an
    /// `exit`, fitted to the level's size. An endless cave has them in its middle column only.
    pub anchors: Option<Vec<Anchor>>,
    /// Up to 2,048 pairs of anchors that must be joined. The second may be on the next level. Left
    /// out, the default anchors are joined in order.
    pub links: Option<Vec<(String, String)>>,
    /// Whether the player can walk every link and portal both ways, with no jumping.
    pub walkable: bool,
    /// The tunnels that make the links.
    pub worms: Worms,
    /// Up to 64 shapes that stay solid. Left out, they are a lift shaft in the middle and 1 m of
    /// walls, floor and top; an endless cave has only the top of its first level. A level with
    /// terrain or a floor plan has no shaft, and terrain has no top.
    pub protected: Option<Vec<Protected>>,
    /// Ore.
    pub veins: Veins,
    /// Up to 64 kinds of thing to scatter.
    pub props: Vec<Scatter>,
    /// What the rock looks like.
    pub palette: Palette,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            caverns: Caverns::default(),
            flat_floors: None,
            automaton: None,
            floor_plan: None,
            terrain: None,
            side_tunnels: None,
            dripstone: None,
            volume_percent: (12.0, 22.0),
            anchors: None,
            links: None,
            walkable: false,
            worms: Worms::default(),
            protected: None,
            veins: Veins::default(),
            props: Vec::new(),
            palette: Palette::default(),
        }
    }
}

/// The shape of the tunnels between anchors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Worms {
    /// The narrowest and widest radius in metres, up to 32 voxels. A tunnel is widened where the
    /// player would not fit.
    pub radius: (f32, f32),
    /// How far a tunnel may stray from the straight line, in metres from 0 to 64.
    pub wander: f32,
    /// The length of a bend in metres, from 4 to 1,000.
    pub wavelength: f32,
}

impl Default for Worms {
    fn default() -> Self {
        Self { radius: (1.0, 1.5), wander: 5.0, wavelength: 14.0 }
    }
}

impl Level {
    /// The level of the default recipe: wide halls with level floors and dripstone, most of them joined
    /// to the entrance, and walkways between its anchors. [`Level::default`] is plain caverns, for recipes to add to.
    pub fn showcase() -> Self {
        Self {
            caverns: Caverns { wavelength: 38.0, y_stretch: 1.6, entrance_hall: 15.0, ..Caverns::default() },
            flat_floors: Some(FlatFloors::default()),
            side_tunnels: Some(SideTunnels::default()),
            dripstone: Some(Dripstone::default()),
            volume_percent: (17.0, 27.0),
            walkable: true,
            ..Self::default()
        }
    }

    /// Its anchors, once the recipe is [resolved](Recipe::resolved).
    pub fn anchors(&self) -> &[Anchor] {
        self.anchors.as_deref().unwrap_or_default()
    }

    /// Its links, once the recipe is [resolved](Recipe::resolved).
    pub fn links(&self) -> &[(String, String)] {
        self.links.as_deref().unwrap_or_default()
    }

    /// Its protected shapes, once the recipe is [resolved](Recipe::resolved).
    pub fn protected(&self) -> &[Protected] {
        self.protected.as_deref().unwrap_or_default()
    }

    pub(crate) fn anchor(&self, name: &str) -> Option<&Anchor> {
        self.anchors().iter().find(|anchor| anchor.name == name)
    }

    /// Whether a stage decides where the anchor called `name` is.
    pub(super) fn places(&self, name: &str) -> bool {
        let (terrain, plan) = (self.terrain.is_some(), self.floor_plan.is_some());
        match name {
            ENTRANCE => terrain || plan,
            MOUTH => terrain,
            GATE => terrain && plan,
            EXIT => plan,
            _ => false,
        }
    }

    /// Whether it has any of the optional shapes.
    pub(crate) fn has_features(&self) -> bool {
        self.flat_floors.is_some()
            || self.automaton.is_some()
            || self.floor_plan.is_some()
            || self.terrain.is_some()
            || self.side_tunnels.is_some()
            || self.dripstone.is_some()
    }

    pub(super) fn resolve(&mut self, size: Vec3, extent: Extent, number: usize) {
        if self.anchors.is_none() {
            // Each level starts under the last one's exit.
            let mirror = |at: Vec3| {
                if number.is_multiple_of(2) { at } else { Vec3::new(1.0 - at.x, at.y, 1.0 - at.z) }
            };
            let top = Vec3::Y * self.terrain.map_or(0.0, |terrain| terrain.height.0 - terrain.cover);
            let size = size + top;
            let radius = (size.min_element() / 6.0).min(2.5);
            let anchor =
                |name, x, y, z| Anchor::new(name, (top + mirror(Vec3::new(x, y, z)) * size).round(), radius);
            let mut anchors = vec![Anchor { open: true, ..anchor(ENTRANCE, 0.2, -0.25, 0.2) }];
            anchors.extend(self.floor_plan.is_none().then(|| anchor("hall", 0.75, -0.5, 0.25)));
            anchors.push(anchor(EXIT, 0.8, -0.75, 0.8));
            let in_order = anchors.windows(2).map(|pair| (pair[0].name.clone(), pair[1].name.clone()));
            self.links.get_or_insert_with(|| in_order.collect());
            self.anchors = Some(anchors);
        }
        self.links.get_or_insert_default();
        let top = self.terrain.is_none().then_some(Protected::Top(1.0));
        self.protected.get_or_insert_with(|| match extent {
            Extent::Bounded => {
                let radius = (size.xz().min_element() / 12.0).min(1.5);
                let shaft = Protected::Cylinder { center: size.xz() / 2.0, radius };
                let shaft = top.and(self.floor_plan.is_none().then_some(shaft));
                [shaft, Some(Protected::Walls(1.0)), Some(Protected::Floor(1.0)), top]
                    .into_iter()
                    .flatten()
                    .collect()
            }
            Extent::Endless => top.filter(|_| number == 0).into_iter().collect(),
        });
    }

    /// Checks each value by itself. How they fit together is checked afterwards.
    pub(super) fn validate(&self, path: &Path, recipe: &Recipe) -> Verdict {
        let voxel = recipe.voxel_size;
        self.caverns.validate(&path.field("caverns"), voxel)?;
        self.flat_floors.map_or(Ok(()), |floors| floors.validate(&path.field("flat_floors")))?;
        self.automaton.map_or(Ok(()), |automaton| automaton.validate(&path.field("automaton")))?;
        self.terrain.map_or(Ok(()), |terrain| terrain.validate(&path.field("terrain"), recipe))?;
        self.side_tunnels.map_or(Ok(()), |tunnels| tunnels.validate(&path.field("side_tunnels")))?;
        self.dripstone.map_or(Ok(()), |dripstone| dripstone.validate(&path.field("dripstone")))?;
        path.field("volume_percent").range(self.volume_percent, 0.0..=100.0)?;
        let worms = path.field("worms");
        worms.field("radius").range(self.worms.radius, 0.0..=32.0 * voxel)?;
        worms.field("wander").within(self.worms.wander, 0.0..=64.0)?;
        worms.field("wavelength").within(self.worms.wavelength, 4.0..=1000.0)?;
        for (path, shape) in path.field("protected").items(self.protected(), 64)? {
            shape.validate(&path, recipe.grid().sector_size())?;
        }
        for (path, scatter) in path.field("props").items(&self.props, 64)? {
            scatter.validate(&path, self, voxel)?;
        }
        self.palette.validate(&path.field("palette"))?;
        self.veins.validate(&path.field("veins"), voxel)
    }
}
