//! The view from outside. It borrows the viewer's camera by overriding its global transform, so the
//! game's own controller and `Transform` are left alone.

use bevy::prelude::*;
use bevy_caves::{CaveView, CaveViewer, LoadedCave};
use bevy_egui::{EguiContexts, egui};

use crate::Workbench;

#[derive(Resource)]
pub(crate) struct Orbit {
    yaw: f32,
    pitch: f32,
    /// In diagonals of the cave.
    distance: f32,
    borrowed: Option<Borrowed>,
}

/// What to put back.
struct Borrowed {
    camera: Entity,
    cave: Entity,
    light: Entity,
    fog: Option<DistanceFog>,
    ambient: Option<AmbientLight>,
}

impl Default for Orbit {
    fn default() -> Self {
        Self { yaw: 0.6, pitch: -0.65, distance: 0.85, borrowed: None }
    }
}

pub(crate) fn controls(ui: &mut egui::Ui, bench: &mut Workbench, mut view: Mut<CaveView>, height: f32) {
    let (mut sealed, mut cut) = (view.sealed, view.cutaway.is_some());
    ui.checkbox(&mut bench.outside, "view from outside (drag to orbit, scroll to zoom)");
    ui.checkbox(&mut cut, "cut away above this height");
    ui.checkbox(&mut sealed, "draw sealed caves");
    ui.checkbox(&mut bench.show_routes, "anchors and routes");
    ui.checkbox(&mut bench.show_chunks, "chunks, and the queue to reveal");
    view.set_if_neq(CaveView { sealed, cutaway: cut.then_some(height) });
}

pub(crate) fn steer(mut contexts: EguiContexts, mut orbit: ResMut<Orbit>) {
    let Some(context) = contexts.ctx_mut().ok().filter(|_| orbit.borrowed.is_some()) else { return };
    if !context.egui_wants_pointer_input() && !context.is_pointer_over_egui() {
        context.input(|input| {
            let drag =
                if input.pointer.any_down() { input.pointer.delta() * 0.006 } else { egui::Vec2::ZERO };
            (orbit.yaw, orbit.pitch) = (orbit.yaw - drag.x, (orbit.pitch - drag.y).clamp(-1.55, 1.55));
            orbit.distance = (orbit.distance * (-input.smooth_scroll_delta.y * 0.002).exp()).clamp(0.1, 3.0);
        });
    }
}

pub(crate) fn switch(
    mut commands: Commands,
    bench: Res<Workbench>,
    mut orbit: ResMut<Orbit>,
    cameras: Query<
        (Entity, &Camera, Option<&DistanceFog>, Option<&AmbientLight>, Has<CaveViewer>),
        With<Camera3d>,
    >,
    mut transforms: Query<&mut Transform>,
    mut views: Query<&mut CaveView>,
) {
    let is_drawing = |entity| cameras.get(entity).is_ok_and(|(_, camera, ..)| camera.is_active);
    let wanted = bench.cave.filter(|_| bench.outside);
    let mut show_sealed = |cave, sealed| _ = views.get_mut(cave).map(|mut view| view.sealed = sealed);
    if let Some(Borrowed { camera, cave, light, fog, ambient }) =
        orbit.borrowed.take_if(|borrowed| Some(borrowed.cave) != wanted || !is_drawing(borrowed.camera))
    {
        commands.entity(light).try_despawn();
        show_sealed(cave, false);
        if let Ok(mut transform) = transforms.get_mut(camera) {
            transform.set_changed();
            let mut camera = commands.entity(camera);
            camera.remove::<AmbientLight>();
            if let Some(ambient) = ambient {
                camera.insert(ambient);
            }
            if let Some(fog) = fog {
                camera.insert(fog);
            }
        }
    } else if let (None, Some(cave)) = (&orbit.borrowed, wanted)
        && let Some((camera, _, fog, ambient, _)) =
            cameras.iter().filter(|(_, camera, ..)| camera.is_active).max_by_key(|&(.., is_viewer)| is_viewer)
    {
        let light = commands.spawn(DirectionalLight { illuminance: 3000.0, ..default() }).id();
        orbit.borrowed = Some(Borrowed { camera, cave, light, fog: fog.cloned(), ambient: ambient.cloned() });
        commands
            .entity(camera)
            .remove::<DistanceFog>()
            .insert(AmbientLight { brightness: 400.0, ..default() });
        show_sealed(cave, true);
    }
}

pub(crate) fn place_camera(
    orbit: Res<Orbit>,
    caves: Query<&LoadedCave>,
    mut transforms: Query<&mut GlobalTransform>,
) {
    let Some(borrowed) = &orbit.borrowed else { return };
    let Some((cave, samples)) =
        caves.get(borrowed.cave).ok().and_then(|cave| Some((cave, cave.loaded_samples()?)))
    else {
        return;
    };
    let [min, max] = [samples.min, samples.max].map(|corner| cave.to_world(cave.grid().position(corner)));
    let rotation = Quat::from_euler(EulerRot::YXZ, orbit.yaw, orbit.pitch, 0.0);
    // A little to the left, which centres the cave in the space beside the panel.
    let translation =
        min.midpoint(max) + rotation * Vec3::new(-0.15, -0.08, 1.0) * min.distance(max) * orbit.distance;
    for entity in [borrowed.camera, borrowed.light] {
        if let Ok(mut transform) = transforms.get_mut(entity) {
            *transform = Transform { translation, rotation, ..default() }.into();
        }
    }
}
