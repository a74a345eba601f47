//! A `CaveWalker` on rapier's character controller.

use bevy::prelude::*;
use bevy_rapier3d::prelude::*;

use crate::colliders::walker::{CaveWalker, GAP, MOST_STEP, SNAP, Surroundings, steepest_floor};

pub(super) fn drive(
    mut commands: Commands,
    mut walkers: Query<(
        Entity,
        &mut CaveWalker,
        Option<&mut KinematicCharacterController>,
        Option<&CollisionGroups>,
    )>,
    surroundings: Surroundings,
) {
    for (entity, mut walker, mut controller, groups) in &mut walkers {
        let Some(stride) = surroundings.next_stride(entity, &mut walker) else { continue };
        if let Some(controller) = &mut controller {
            (controller.translation, controller.filter_groups) = (Some(stride.motion), groups.copied());
        }
        let Some(size) = stride.new_size else { continue };
        let controller = KinematicCharacterController {
            offset: CharacterLength::Absolute(GAP),
            max_slope_climb_angle: steepest_floor(size),
            min_slope_slide_angle: steepest_floor(size),
            autostep: Some(CharacterAutostep {
                max_height: CharacterLength::Absolute(MOST_STEP),
                min_width: CharacterLength::Absolute(0.1),
                include_dynamic_bodies: false,
            }),
            snap_to_ground: Some(CharacterLength::Absolute(SNAP)),
            filter_flags: QueryFilterFlags::EXCLUDE_SENSORS,
            ..default()
        };
        let capsule = Collider::capsule_y(size.height / 2.0 - size.radius, size.radius);
        commands.entity(entity).try_insert((capsule, ColliderScale::Absolute(Vec3::ONE), controller));
    }
}

pub(super) fn feel_ground(mut walkers: Query<(&mut CaveWalker, &KinematicCharacterControllerOutput)>) {
    walkers
        .iter_mut()
        .for_each(|(mut walker, output)| walker.note_move(output.grounded, output.effective_translation));
}

pub(super) fn take_body_away(removed: On<Remove, CaveWalker>, mut commands: Commands) {
    commands.entity(removed.entity).try_remove::<(
        Collider,
        KinematicCharacterController,
        KinematicCharacterControllerOutput,
    )>();
}
