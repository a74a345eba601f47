//! The measures of tunnels and walkways, which follow from the player's size.

use glam::Vec3;

use super::Recipe;
use crate::{navigate::grade_of, space::SectorCoord};

/// The share of the player's steepest grade that is used. The inside of a bend is steeper than its middle.
const GRADE_SHARE: f32 = 0.65;
/// About 29°. Steeper ramps look like slides, whatever the player can climb.
const STEEPEST_GRADE: f32 = 0.55;

/// In metres. A walkway is a level floor under an arch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gauge {
    /// The steepest rise over run.
    pub grade: f32,
    /// From the floor up to the middle of the player.
    pub rise: f32,
    /// From the floor up to the middle of the arch.
    pub spring: f32,
    /// The level stretch between the end of a portal's ramp and its landing.
    pub runout: f32,
    /// The half-width that the player needs.
    pub least: f32,
    /// The least half-width, which is also the radius of the arch.
    pub narrow: f32,
    /// The greatest half-width.
    pub wide: f32,
    /// The run between two posts.
    pub step: f32,
    /// How far apart two walkways must be on the map for neither to cut into the other's floor.
    pub apart: f32,
    /// How far apart their floors must be in height otherwise.
    pub storey: f32,
}

/// The radii between which a round tunnel swells and narrows, in metres.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct TunnelRadii {
    pub narrow: f32,
    pub wide: f32,
}

impl Recipe {
    /// The height of the lowest passage that the player is sure to fit, in metres.
    pub(super) fn headroom(&self) -> f32 {
        self.player.height + 2.0 * self.voxel_size
    }

    /// The radii of a sector's worms, widened so that the player fits.
    pub(crate) fn tunnel_radii(&self, sector: SectorCoord) -> TunnelRadii {
        let (reach, voxel) = (self.player.height / 2.0, self.voxel_size);
        // Between samples a round wall sags inwards by voxel² / 4r. This allows for half as much again.
        let least = ((reach + (reach * reach + 1.5 * voxel * voxel).sqrt()) / 2.0).max(1.25 * voxel);
        let (narrow, wide) = self.biome_of(sector).worms.radius;
        TunnelRadii { narrow: narrow.max(least), wide: wide.max(least) }
    }

    /// The measures of a sector's walkways. Only `narrow` and those after it depend on the sector.
    pub(crate) fn gauge(&self, sector: SectorCoord) -> Gauge {
        let (player, voxel) = (self.player, self.voxel_size);
        let grade = (GRADE_SHARE * grade_of(player.max_slope)).min(STEEPEST_GRADE);
        // A round foot rests higher on a slope, and samples round off the bottom of a ramp.
        let lift = player.radius * ((1.0 + grade * grade).sqrt() - 1.0) + (0.1 + 0.25 * grade) * voxel;
        // Even for a tiny player, the floor must be level across a whole cell.
        let least = (1.3 * player.radius + 1.3 * voxel).max(2.2 * voxel);
        let radii = self.tunnel_radii(sector);
        // A wider one could not turn in a small level.
        let [narrow, wide] = [radii.narrow, radii.wide].map(|radius| radius.clamp(least, 1.5 * least));
        let spring = (player.height + lift + grade * player.radius + 0.7 * voxel - least).max(0.4 * least);
        let apart = |wide: f32| 1.07 * (wide + player.radius + 0.8 * voxel);
        let (runout, apart) = (1.05 * apart(1.5 * least), apart(wide));
        let step = 0.6 * apart;
        let storey = spring + 1.2 * wide + 1.5 * voxel + grade * step;
        Gauge {
            grade,
            rise: player.height / 2.0 + lift,
            spring,
            runout,
            least,
            narrow,
            wide,
            step,
            apart,
            storey,
        }
    }
}

impl Gauge {
    /// The middle of the player who stands on `floor`.
    pub fn player_on(&self, floor: Vec3) -> Vec3 {
        floor + Vec3::Y * self.rise
    }

    /// The floor under a player whose middle is at `middle`.
    pub fn floor_under(&self, middle: Vec3) -> Vec3 {
        middle - Vec3::Y * self.rise
    }
}
