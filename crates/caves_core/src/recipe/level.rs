use serde::{Deserialize, Serialize};

use super::{
    Anchor, Anywhere, Automaton, Caverns, Dripstone, ENTRANCE, EXIT, FallenBlocks, FlatFloors, FloorPlan,
    GATE, Geology, Karst, Lakes, MOUTH, Palette, Passages, Protected, RoomPool, Scatter, SideTunnels,
    StageSettings, Terrain, Veins,
};
use crate::setting::{Path, Verdict};

/// The recipe for one sector, as it is written: its [`Biome`](super::Biome) and its
/// [`SectorLayout`](super::SectorLayout) together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Level {
    /// Halls and chambers.
    pub caverns: Caverns,
    /// Level floors in the caverns.
    pub flat_floors: Option<FlatFloors>,
    /// A sponge of chambers.
    pub automaton: Option<Automaton>,
    /// A network of passages, grown as water would grow it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub karst: Option<Karst>,
    /// Passages along a centreline of your own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub passages: Option<Passages>,
    /// Rooms and corridors from a 2D layout.
    pub floor_plan: Option<FloorPlan>,
    /// Up to 256 pools, which pick from the recipe's [`rooms`](super::Recipe::rooms), and 256 rooms in all.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rooms: Vec<RoomPool>,
    /// Hills and sky above the cave. Only the first level can have them.
    pub terrain: Option<Terrain>,
    /// Tunnels between the caverns, and dead ends.
    pub side_tunnels: Option<SideTunnels>,
    /// Stalactites, stalagmites and columns.
    pub dripstone: Option<Dripstone>,
    /// Heaps of blocks on the floors.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fallen_blocks: Option<FallenBlocks>,
    /// The least and most of the level that may be air, from 0 to 100. Sky does not count.
    pub volume_percent: (f32, f32),
    /// Up to 1,024 places that must exist. Left out, they are an open `entrance`, a `hall` and an
    /// `exit`, fitted to the level's size. An endless cave has them in its middle column only.
    pub anchors: Option<Vec<Anchor>>,
    /// Whether the seed places the three anchors that stand in for a missing `anchors`.
    pub vary_anchors: bool,
    /// Up to 2,048 pairs of anchors that must be joined. The second may be on the next level, if this one
    /// has no anchor of that name. Left out, the anchors are joined in order.
    pub links: Option<Vec<(String, String)>>,
    /// Up to 2,048 pairs of an anchor of this level and one of the next, that must be joined. Left out,
    /// it is `("exit", "entrance")`, unless both levels list their `links` or one of those leads down. That
    /// pair suits any levels: the last and the first anchor stand in for a name that is missing.
    pub links_down: Option<Vec<(String, String)>>,
    /// Whether the player can walk every link and portal both ways, with no jumping.
    pub walkable: bool,
    /// Whether the player can walk back from wherever they can walk or drop to. Pits are given a way out.
    pub no_traps: bool,
    /// Whether rock that is cut free falls. None then hangs in the air to begin with.
    pub rock_falls: bool,
    /// The tunnels that make the links.
    pub worms: Worms,
    /// Up to 64 shapes that stay solid. Left out, they are a lift shaft in the middle and 1 m of
    /// walls, floor and top; an endless cave has only the top of its first level. A level with
    /// terrain or a floor plan has no shaft, and terrain has no top.
    pub protected: Option<Vec<Protected>>,
    /// The materials in the rock. With none it is all one stuff, `"rock"`, of hardness 1.
    pub geology: Option<Geology>,
    /// Up to 16 rules for where it has liquid to begin with. A hollow goes to the first that fills it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lakes: Vec<Lakes>,
    /// Crystals on the walls.
    pub veins: Veins,
    /// Up to 64 kinds of thing to scatter.
    pub props: Vec<Scatter>,
    /// What the rock looks like.
    pub palette: Palette,
    /// The settings of your own [stages](crate::Stage).
    #[serde(skip_serializing_if = "StageSettings::is_empty")]
    pub settings: StageSettings,
}

impl Default for Level {
    fn default() -> Self {
        Self {
            caverns: Caverns::default(),
            flat_floors: None,
            automaton: None,
            karst: None,
            passages: None,
            floor_plan: None,
            rooms: Vec::new(),
            terrain: None,
            side_tunnels: None,
            dripstone: None,
            fallen_blocks: None,
            volume_percent: (12.0, 22.0),
            anchors: None,
            vary_anchors: false,
            links: None,
            links_down: None,
            walkable: false,
            no_traps: false,
            rock_falls: false,
            worms: Worms::default(),
            protected: None,
            geology: None,
            lakes: Vec::new(),
            veins: Veins::default(),
            props: Vec::new(),
            palette: Palette::default(),
            settings: StageSettings::default(),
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
    /// Whether a link goes by way of the caverns: through their air, or along their floors if it is a
    /// walkway. Otherwise it pays them no heed, and may cut a trench across one.
    pub follow_caverns: bool,
}

impl Default for Worms {
    fn default() -> Self {
        Self { radius: (1.0, 1.5), wander: 5.0, wavelength: 14.0, follow_caverns: false }
    }
}

impl Worms {
    pub(super) fn check_limits(&self, path: &Path, voxel_size: f32) -> Verdict {
        path.field("radius").range(self.radius, 0.0..=32.0 * voxel_size)?;
        path.field("wander").within(self.wander, 0.0..=64.0)?;
        path.field("wavelength").within(self.wavelength, 4.0..=1000.0)
    }
}

impl Level {
    /// The level of the default recipe: wide halls with level floors and dripstone, most of them joined
    /// to the entrance, and walkways between anchors that the seed places. [`Level::default`] is plain
    /// caverns, for recipes to add to.
    pub fn showcase() -> Self {
        Self {
            caverns: Caverns { wavelength: 38.0, y_stretch: 1.6, entrance_hall: 15.0, ..Caverns::default() },
            flat_floors: Some(FlatFloors::default()),
            side_tunnels: Some(SideTunnels::default()),
            dripstone: Some(Dripstone::default()),
            volume_percent: (17.0, 27.0),
            vary_anchors: true,
            walkable: true,
            worms: Worms { follow_caverns: true, ..Worms::default() },
            rock_falls: true,
            no_traps: true,
            geology: Some(Geology::showcase()),
            lakes: vec![Lakes::showcase()],
            fallen_blocks: Some(FallenBlocks::default()),
            veins: Veins { seams: Some(Veins::SEAM_SPACING), ..Veins::default() },
            ..Self::default()
        }
    }

    /// Its anchors, once the recipe is [resolved](super::Recipe::resolved).
    pub fn anchors(&self) -> &[Anchor] {
        self.anchors.as_deref().unwrap_or_default()
    }

    /// Its links, once the recipe is [resolved](super::Recipe::resolved).
    pub fn links(&self) -> &[(String, String)] {
        self.links.as_deref().unwrap_or_default()
    }

    /// Its links to the next level by [`links_down`](Self#structfield.links_down), once the recipe is
    /// [resolved](super::Recipe::resolved).
    pub fn links_down(&self) -> &[(String, String)] {
        self.links_down.as_deref().unwrap_or_default()
    }

    /// Its protected shapes, once the recipe is [resolved](super::Recipe::resolved).
    pub fn protected(&self) -> &[Protected] {
        self.protected.as_deref().unwrap_or_default()
    }

    /// The name of the material that it is mostly made of.
    pub(super) fn rock(&self) -> &str {
        Geology::rock_of(self.geology.as_ref())
    }

    /// The anchors that the seed places, each with its place in the list.
    pub(super) fn seeded_anchors(&self) -> impl Iterator<Item = (usize, &Anchor, &Anywhere)> {
        let anchors = self.anchors().iter().enumerate();
        anchors.filter_map(|(number, anchor)| Some((number, anchor, anchor.anywhere.as_ref()?)))
    }

    pub(super) fn anchor(&self, name: &str) -> Option<&Anchor> {
        self.anchors().iter().find(|anchor| anchor.name == name)
    }

    /// Whether a stage decides where the anchor called `name` is.
    pub fn is_placed_by_stage(&self, name: &str) -> bool {
        let (terrain, plan) = (self.terrain.is_some(), self.floor_plan.is_some());
        match name {
            ENTRANCE => terrain || plan,
            MOUTH => terrain,
            GATE => terrain && plan,
            EXIT => plan,
            _ => false,
        }
    }

    /// Whether `anchor` is where its `position` says.
    pub(super) fn is_fixed(&self, anchor: &Anchor) -> bool {
        anchor.anywhere.is_none() && !self.is_placed_by_stage(&anchor.name)
    }

    /// Whether it has any of the optional shapes.
    pub(crate) fn has_features(&self) -> bool {
        self.flat_floors.is_some()
            || self.automaton.is_some()
            || self.karst.is_some()
            || self.passages.is_some()
            || self.floor_plan.is_some()
            || !self.rooms.is_empty()
            || self.terrain.is_some()
            || self.side_tunnels.is_some()
            || self.dripstone.is_some()
            || self.fallen_blocks.is_some()
    }
}
