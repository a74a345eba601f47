//! Keeps egui on a camera that draws. `bevy_egui` gives its primary context to the first camera only, so the
//! panel would vanish when a game leaves its menu's camera for its player's.

use bevy::{camera::RenderTarget, prelude::*};
use bevy_egui::{EguiContext, EguiGlobalSettings, PrimaryEguiContext};

pub(crate) fn follow_cameras(
    mut commands: Commands,
    mut has_existed: Local<bool>,
    settings: Res<EguiGlobalSettings>,
    holders: Query<(Entity, Option<&Camera>), With<PrimaryEguiContext>>,
    cameras: Query<(Entity, &Camera, &RenderTarget), Without<EguiContext>>,
) {
    *has_existed |= !holders.is_empty();
    let is_drawn = holders.iter().any(|(_, camera)| camera.is_some_and(|camera| camera.is_active));
    // The first context is `bevy_egui`'s to make, and a game that places its own keeps that job.
    if is_drawn || !*has_existed || !settings.auto_create_primary_context {
        return;
    }
    let on_screen = cameras
        .iter()
        .filter(|(_, camera, target)| camera.is_active && matches!(target, RenderTarget::Window(_)));
    let Some((topmost, ..)) = on_screen.max_by_key(|(_, camera, _)| camera.order) else { return };
    for (holder, _) in holders {
        commands.entity(holder).remove_with_requires::<PrimaryEguiContext>();
    }
    commands.entity(topmost).insert(PrimaryEguiContext);
}
