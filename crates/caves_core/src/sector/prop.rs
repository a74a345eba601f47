//! Things that a recipe scatters on floors, walls and ceilings, and the markers of its rooms.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Fixture, Fixtures, Kind};
use crate::space::SectorCoord;

/// Names a prop. It never changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PropId {
    /// The sector it is in.
    pub sector: SectorCoord,
    /// Its place in [`Sector::props`](crate::Sector::props).
    pub index: u32,
}

/// A place for one of the game's own things.
pub type Prop = Fixture<PropState>;

/// What a [`Prop`] is, and what play has done to it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PropState {
    /// Its place among the props of its level. See [`CaveWorld::prop_name`](crate::CaveWorld::prop_name).
    pub kind: u8,
    /// False once the rock that held it has been dug away.
    pub supported: bool,
    /// True once the game has [taken](crate::CaveWorld::take) it.
    pub taken: bool,
    /// For a room's [marker](crate::Marker), the unit direction that it faces.
    pub facing: Option<Vec3>,
    /// True for a marker in mid-air, which no dig can loosen.
    pub floats: bool,
}

impl Prop {
    /// How to turn a model whose top is y and whose front is -z. A marker stands upright and looks along
    /// its facing. Any other prop stands on its normal.
    pub fn rotation(&self) -> Quat {
        let Some(facing) = self.facing else { return Quat::from_rotation_arc(Vec3::Y, self.normal) };
        let (turn, tilt) = (libm::atan2f(-facing.x, -facing.z), libm::asinf(facing.y.clamp(-1.0, 1.0)));
        Quat::from_rotation_y(turn) * Quat::from_rotation_x(tilt)
    }
}

impl PropState {
    pub(crate) fn untouched(kind: u8) -> Self {
        Self { kind, supported: true, taken: false, facing: None, floats: false }
    }
}

impl Kind for PropState {
    type Id = PropId;

    fn id(sector: SectorCoord, index: u32) -> PropId {
        PropId { sector, index }
    }

    fn place(id: PropId) -> (SectorCoord, u32) {
        (id.sector, id.index)
    }

    fn all(fixtures: &Fixtures) -> &[Fixture<Self>] {
        &fixtures.props
    }

    fn all_mut(fixtures: &mut Fixtures) -> &mut [Fixture<Self>] {
        &mut fixtures.props
    }

    fn is_present(&self) -> bool {
        self.supported && !self.taken
    }

    fn needs_rock(&self) -> bool {
        !self.floats
    }
}
