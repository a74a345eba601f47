//! Drawing a cave's own light: on its walls, on what falls from them, and on a game's models.

mod models;
mod walls;

use bevy::{asset::embedded_asset, prelude::*, shader::load_shader_library};
pub use models::{CaveLit, LitExtension, LitMaterial};
pub(super) use walls::{is_same, repaint, shining_on};

use crate::{
    cave::{Cave, CaveSystems},
    entities::Debris,
    light::{CaveLight, flood},
};

pub(super) fn add_materials(app: &mut App) {
    load_shader_library!(app, "light.wgsl");
    embedded_asset!(app, "lit.wgsl");
    let systems = (
        models::dress.run_if(any_with_component::<CaveLit>),
        models::tag.run_if(any_match_filter::<Or<(With<CaveLit>, With<Debris>)>>),
    );
    app.register_required_components::<Cave, CaveLight>()
        .add_plugins(MaterialPlugin::<LitMaterial>::default())
        .add_observer(models::undress)
        .add_systems(
            PostUpdate,
            systems.after(flood).after(super::dressing::dress).in_set(CaveSystems::Show),
        );
}
