use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::{Anchor, Caverns, Extent, Palette, Path, Protected, Recipe, Scatter, Veins, Verdict};

/// The recipe for one sector.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Level {
    /// Halls and chambers.
    pub caverns: Caverns,
    /// The least and most of the level that may be air, from 0 to 100.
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
    /// walls, floor and top; an endless cave has only the top of its first level.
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

    pub(super) fn resolve(&mut self, size: Vec3, extent: Extent, number: usize) {
        if self.anchors.is_none() {
            // Each level starts under the last one's exit.
            let mirror = |at: Vec3| {
                if number.is_multiple_of(2) { at } else { Vec3::new(1.0 - at.x, at.y, 1.0 - at.z) }
            };
            let radius = (size.min_element() / 6.0).min(2.5);
            let anchor =
                |name, x, y, z| Anchor::new(name, (mirror(Vec3::new(x, y, z)) * size).round(), radius);
            let entrance = Anchor { open: true, ..anchor("entrance", 0.2, -0.25, 0.2) };
            self.anchors =
                Some(vec![entrance, anchor("hall", 0.75, -0.5, 0.25), anchor("exit", 0.8, -0.75, 0.8)]);
            let links = [("entrance", "hall"), ("hall", "exit")];
            self.links.get_or_insert_with(|| links.map(|(from, to)| (from.into(), to.into())).into());
        }
        self.links.get_or_insert_default();
        self.protected.get_or_insert_with(|| match extent {
            Extent::Bounded => {
                let radius = (size.xz().min_element() / 12.0).min(1.5);
                let shaft = Protected::Cylinder { center: size.xz() / 2.0, radius };
                vec![shaft, Protected::Walls(1.0), Protected::Floor(1.0), Protected::Top(1.0)]
            }
            Extent::Endless if number == 0 => vec![Protected::Top(1.0)],
            Extent::Endless => Vec::new(),
        });
    }

    /// Checks each value by itself. How they fit together is checked afterwards.
    pub(super) fn validate(&self, path: &Path, recipe: &Recipe) -> Verdict {
        let voxel = recipe.voxel_size;
        self.caverns.validate(&path.field("caverns"), voxel)?;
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
