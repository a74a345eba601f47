//! Rock that was cut free: an entity for each piece, and dust for the crumbs. None of it is saved or
//! replicated, and none of it changes the cave.

mod dust;
mod falls;
mod life;
mod motion;

use std::sync::Arc;

use bevy::prelude::*;
use caves_core::Piece;
pub use dust::Dust;
pub(crate) use falls::{Cause, Fall};
#[cfg(any(feature = "rapier", feature = "avian"))]
pub(crate) use life::Crumbling;
pub(crate) use life::age_debris;
#[cfg(any(feature = "rapier", feature = "avian"))]
pub(crate) use motion::{AwaitsBody, Guided, MakeBodies};

use crate::{
    cave::{Cave, CaveSystems, keep_while_loaded},
    changes::publish,
};

/// A piece of rock that was cut free. Observe `On<Add, Debris>` to give it a sound.
///
/// It has no parent. Its `Transform` is in world space, at its centre of mass, and starts with the cave's
/// rotation and scale. It moves when its cave does. It crumbles as [`CaveDebris`] says, and despawns at once
/// if its edit is undone or its cave is replaced or despawned.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, opaque)]
#[require(Transform)]
#[cfg_attr(feature = "render", require(Visibility))]
pub struct Debris {
    /// The cave that it fell from.
    pub cave: Entity,
    /// Its mesh, volume and materials, at the cave's own scale.
    pub piece: Arc<Piece>,
    /// How many edits came before the one that cut it free. `None` while that is only predicted.
    edit: Option<u64>,
    /// In seconds.
    age: f32,
}

/// Insert this on a [`Debris`] entity, and it neither crumbles nor counts towards the cave's limit. It still
/// goes with its cave or an undo; remove `Debris` too, and it is yours alone.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct KeepDebris;

/// What is shown of rock that falls. Every [`Cave`] has one. Whatever it says, the rock leaves the cave
/// and [`RockFell`](crate::RockFell) fires.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct CaveDebris {
    /// The most [`Debris`] entities at once. Past it, the oldest crumble.
    pub most_pieces: usize,
    /// How long a piece lasts before it crumbles. It may be infinite.
    pub seconds: f32,
    /// A piece smaller than this turns straight to dust. In cubic metres at the cave's own scale.
    pub crumb_m3: f32,
    /// Whether crumbs, and pieces that crumble, leave [`Dust`].
    pub dust: bool,
    /// How new pieces move.
    pub motion: DebrisMotion,
}

impl CaveDebris {
    /// No entities at all, as for a server.
    pub const OFF: Self = Self { most_pieces: 0, dust: false, ..Self::DEFAULT };
    const DEFAULT: Self =
        Self { most_pieces: 32, seconds: 20.0, crumb_m3: 0.03, dust: true, motion: DebrisMotion::Tumble };
}

impl Default for CaveDebris {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// How [`Debris`] moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Reflect)]
#[non_exhaustive]
pub enum DebrisMotion {
    /// As a rigid body. In an app with no physics engine, it drops.
    Tumble,
    /// Straight down, and it crumbles where it lands.
    Drop,
    /// Not at all. Attach a body of your own, on `On<Add, Debris>`.
    Yours,
}

pub(super) fn plugin(app: &mut App) {
    let guide = motion::guide.run_if(any_with_component::<motion::Guided>);
    app.register_required_components::<Cave, CaveDebris>()
        .add_systems(PostUpdate, guide.after(publish).after(age_debris).in_set(CaveSystems::Show))
        // By then every body has been carried to where its cave is.
        .add_systems(Last, life::expire.run_if(any_with_component::<Debris>))
        .add_observer(life::start_to_crumble)
        .add_observer(life::go_with_cave);
    keep_while_loaded::<falls::Foreseen>(app);
}
