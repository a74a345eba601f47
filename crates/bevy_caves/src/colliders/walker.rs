//! A player who walks, jumps and swims. What it tries to do is decided here, and its engine moves it.

use bevy::{ecs::system::SystemParam, prelude::*};
use caves_core::Player;

use crate::{
    cave::{LoadedCave, StartAt},
    liquids::InLiquid,
};

// Lengths are metres, and speeds metres a second.
/// How far it keeps from the rock.
pub(super) const GAP: f32 = 0.02;
/// The highest ledge that it steps on to.
pub(super) const MOST_STEP: f32 = 0.35;
/// How far it follows a floor down in one move.
pub(super) const SNAP: f32 = 0.3;
/// How fast it presses on the ground, so as to know that it is there.
const PRESSING_SPEED: f32 = 0.5;
const FASTEST_FALL: f32 = 40.0;
/// Afloat, its middle is this share of its height beneath the surface, so that its eyes are clear.
const DRAUGHT: f32 = 1.0 / 6.0;
const FASTEST_BOB: f32 = 0.6;
/// How quickly liquid changes its rise, in parts a second.
const DRAG: f32 = 4.0;
/// Samples are bytes, so a floor that paths count as walkable can be drawn up to this many degrees too steep.
const SLOPE_WAVER: f32 = 2.0;

/// The steepest triangle that a walker of this size stands on, in radians.
pub(super) fn steepest_floor(size: Player) -> f32 {
    (size.max_slope + SLOPE_WAVER).to_radians()
}

/// Makes its entity a character that walks, jumps and swims, on either physics engine.
///
/// Once it is in a cave it has the capsule and the steepest slope of that recipe's [`Player`], so it can go
/// wherever the cave is proved walkable. Its origin is the middle of that capsule, and its up is y. It waits
/// while it has a [`StartAt`]. Remove it, and its body goes too.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default)]
#[require(Transform)]
pub struct CaveWalker {
    /// Where it is trying to go, in world space. A length of 1 is full speed, and more is a sprint. Only a
    /// swimmer heeds the part that is up or down.
    pub heading: Vec3,
    /// While this is set it jumps whenever it is on the ground, and swims upwards.
    pub jumps: bool,
    /// In metres a second, 4 by default.
    pub speed: f32,
    /// The same in liquid, 2.2 by default.
    pub swim_speed: f32,
    /// How fast it leaves the ground, in metres a second: 6.5 by default.
    pub jump_speed: f32,
    /// In metres a second, each second: 18 by default.
    pub gravity: f32,
    /// Its upward speed.
    rise: f32,
    /// How far its last move tried to go up.
    climb: f32,
    is_grounded: bool,
    is_swimming: bool,
    /// In metres of the world.
    #[reflect(ignore)]
    size: Option<Player>,
}

impl Default for CaveWalker {
    fn default() -> Self {
        Self {
            heading: Vec3::ZERO,
            jumps: false,
            speed: 4.0,
            swim_speed: 2.2,
            jump_speed: 6.5,
            gravity: 18.0,
            rise: 0.0,
            climb: 0.0,
            is_grounded: false,
            is_swimming: false,
            size: None,
        }
    }
}

impl CaveWalker {
    /// Whether its last move ended on a floor.
    pub fn is_grounded(&self) -> bool {
        self.is_grounded
    }

    /// Whether its middle is in liquid.
    pub fn is_swimming(&self) -> bool {
        self.is_swimming
    }

    /// The size that its cave has given it, in metres of the world. `None` until it has been in one.
    pub fn size(&self) -> Option<Player> {
        self.size
    }

    /// Takes in how its last move ended.
    pub(super) fn note_move(&mut self, is_grounded: bool, moved: Vec3) {
        self.is_grounded = is_grounded;
        // It has hit the roof.
        if self.climb > 0.0 && moved.y < 0.1 * self.climb {
            self.rise = 0.0;
        }
    }

    fn walk(&mut self, seconds: f32) -> Vec3 {
        self.rise = match self.is_grounded && self.rise <= 0.0 {
            true if self.jumps => self.jump_speed,
            true => -PRESSING_SPEED,
            false => (self.rise - self.gravity * seconds).max(-FASTEST_FALL),
        };
        // Looking up or down does not slow it.
        let level = self.heading.with_y(0.0).normalize_or_zero() * self.heading.length();
        (level * self.speed).with_y(self.rise)
    }

    fn swim(&mut self, liquid: &InLiquid, height: f32, seconds: f32) -> Vec3 {
        let stroke = (self.heading + Vec3::Y * f32::from(self.jumps)) * self.swim_speed;
        let bob = if stroke == Vec3::ZERO { (liquid.depth - DRAUGHT * height).min(FASTEST_BOB) } else { 0.0 };
        self.rise.smooth_nudge(&(stroke.y + bob), DRAG, seconds);
        stroke.with_y(self.rise) + liquid.current
    }
}

/// What a walker does in this frame.
pub(super) struct Stride {
    /// How far it tries to go.
    pub motion: Vec3,
    /// The body that it needs, if that is not the one it has.
    pub new_size: Option<Player>,
}

#[derive(SystemParam)]
pub(super) struct Surroundings<'w, 's> {
    caves: Query<'w, 's, (Entity, &'static LoadedCave)>,
    waiting: Query<'w, 's, (), With<StartAt>>,
    transforms: TransformHelper<'w, 's>,
    time: Res<'w, Time>,
}

impl Surroundings<'_, '_> {
    /// `None` while it waits for a cave.
    pub fn next_stride(&self, entity: Entity, walker: &mut CaveWalker) -> Option<Stride> {
        if self.waiting.contains(entity) || self.caves.is_empty() {
            (walker.rise, walker.climb) = (0.0, 0.0);
            return None;
        }
        let middle = self.transforms.compute_global_transform(entity).ok()?.translation();
        let size = LoadedCave::holding(self.caves.iter(), middle).map(|(_, cave)| {
            let (player, scale) = (cave.generator().recipe().player, cave.frame.scale);
            Player { radius: player.radius * scale, height: player.height * scale, ..player }
        });
        // Rounding changes the scale of a cave that turns.
        let is_same = |old: Player, new: Player| {
            let ratios =
                Vec3::new(old.radius / new.radius, old.height / new.height, old.max_slope / new.max_slope);
            ratios.abs_diff_eq(Vec3::ONE, 1e-3)
        };
        let new_size = size.filter(|&new| walker.size.is_none_or(|old| !is_same(old, new)));
        walker.size = new_size.or(walker.size);

        let (height, seconds) = (walker.size?.height, self.time.delta_secs());
        let liquid = InLiquid::find(self.caves, middle);
        walker.is_swimming = liquid.is_some();
        let velocity = match liquid {
            Some(liquid) => walker.swim(&liquid, height, seconds),
            None => walker.walk(seconds),
        };
        if !velocity.is_finite() {
            walker.rise = 0.0;
        }
        let motion = if velocity.is_finite() { velocity * seconds } else { Vec3::ZERO };
        walker.climb = motion.y;
        Some(Stride { motion, new_size })
    }
}
