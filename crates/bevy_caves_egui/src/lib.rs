//! A workbench for [`bevy_caves`], in your own app: tune a cave live, edit and save its recipe, map it,
//! step through its stages and sweep seeds.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use bevy_caves::CavePlugin;
//! # use bevy_caves_egui::WorkbenchPlugin;
//! App::new().add_plugins((DefaultPlugins, CavePlugin::default(), WorkbenchPlugin::default())).run();
//! ```
//!
//! To keep clicks and keys in the panel from reaching your game, run its input systems only if
//! `not(bevy_egui::input::egui_wants_any_input)`.

mod context;
#[cfg(target_arch = "wasm32")]
mod download;
mod editor;
#[cfg(not(target_arch = "wasm32"))]
mod export;
mod gizmos;
mod history;
mod map;
mod outside;
mod panel;
mod recipe_file;
#[cfg(not(target_arch = "wasm32"))]
mod saved;
mod stages;
mod status;
mod sweep;
mod tuning;
mod widgets;

use bevy::{camera::visibility::VisibilitySystems, light::SimulationLightSystems, prelude::*};
pub use bevy_egui;
use bevy_egui::{EguiPlugin, EguiPreUpdateSet, EguiPrimaryContextPass};

/// Adds the panel, and `EguiPlugin` if the app has none yet.
#[derive(Default)]
pub struct WorkbenchPlugin {
    /// Asset paths of `.cave.ron` files to offer as presets. Recipes that were saved from the panel join them.
    pub presets: Vec<String>,
}

/// What the workbench shows. Change it to drive the panel from your own keys.
#[derive(Resource, Clone, Debug, Reflect)]
#[reflect(Resource)]
pub struct Workbench {
    /// Whether the panel is there at all.
    pub open: bool,
    /// Its page.
    pub page: Page,
    /// The cave it works on. If that is gone, or `None`, it takes the first it finds.
    pub cave: Option<Entity>,
    /// Whether the viewer's camera orbits the whole cave from outside.
    pub outside: bool,
    /// Whether to draw anchors and routes in the world.
    pub show_routes: bool,
    /// Whether to outline chunks, and those waiting to be revealed.
    pub show_chunks: bool,
    /// Asset paths of the presets.
    pub presets: Vec<String>,
}

/// A page of the panel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Page {
    /// The sliders that matter most.
    #[default]
    Tune,
    /// Every field of the recipe, and saving it.
    Recipe,
    /// A horizontal slice, and the view from outside.
    Map,
    /// The pipeline, a stage at a time.
    Stages,
    /// Many seeds at once.
    Sweep,
}

impl Plugin for WorkbenchPlugin {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<EguiPlugin>() {
            app.add_plugins(EguiPlugin::default());
        }
        let presets = self.presets.clone();
        #[cfg(not(target_arch = "wasm32"))]
        let presets = {
            let folder = saved::AssetFolder::of(app);
            let presets = folder.with_saved(presets);
            app.insert_resource(folder);
            presets
        };
        app.insert_resource(Workbench {
            open: true,
            page: Page::Tune,
            cave: None,
            outside: false,
            show_routes: false,
            show_chunks: false,
            presets,
        })
        .init_resource::<outside::Orbit>()
        .insert_gizmo_config(gizmos::ThroughRock, GizmoConfig { depth_bias: -1.0, ..default() })
        .add_systems(PreUpdate, context::follow_cameras.before(EguiPreUpdateSet::InitContexts))
        .add_systems(EguiPrimaryContextPass, (panel::show, outside::steer).chain())
        .add_systems(Update, (outside::switch, gizmos::draw))
        .add_systems(
            PostUpdate,
            outside::place_camera
                .after(TransformSystems::Propagate)
                .before(VisibilitySystems::UpdateFrusta)
                .before(SimulationLightSystems::UpdateDirectionalLightCascades),
        );
    }
}
