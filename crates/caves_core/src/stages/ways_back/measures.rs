//! The sizes that follow from the player's.

use crate::{
    draft::Draft,
    navigate::{Player, grade_of},
};

/// Lengths are in voxels, and grades are rise over run.
#[derive(Clone, Copy)]
pub(super) struct Measures {
    pub player: Player,
    /// The steepest floor that the player walks.
    pub steepest: f32,
    /// The tallest ledge that they step up, as `Agent::from(player)` does.
    pub step: f32,
    /// How high they may jump or scramble. It can get them into a trap, and is not counted on to get them out.
    pub scramble: f32,
    /// Of a way.
    pub grade: f32,
    pub half_width: f32,
    pub headroom: f32,
    /// The run from one post of a way to the next.
    pub stride: f32,
    /// The grade that scree lies at. It can be walked, so that a heap seldom cuts a floor in two.
    pub repose: f32,
    /// The fewest places that make a floor worth a way of its own.
    pub roomy: usize,
}

/// The rock under a floor that no way may cut into, in voxels.
pub(super) const BED: f32 = 2.0;

impl Measures {
    pub fn new(draft: &Draft) -> Self {
        let (Player { radius, height, max_slope }, voxel) = (draft.player, draft.voxel_size);
        let player = Player { radius: radius / voxel, height: height / voxel, max_slope };
        let (steepest, grade, half_width) =
            (grade_of(max_slope), draft.gauge.grade, draft.gauge.least / voxel);
        Self {
            player,
            steepest,
            step: player.height / 6.0,
            scramble: 0.6 * player.height,
            grade,
            half_width,
            headroom: player.height + grade * player.radius + 1.1,
            stride: 1.25 * half_width,
            repose: (0.75 * steepest).min(0.75).max(1.15 * grade),
            roomy: (8.0 * half_width * half_width) as usize,
        }
    }
}
