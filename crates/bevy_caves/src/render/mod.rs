//! Drawing: meshes, materials, and skipping what rock hides.

mod crystals;
mod culling;
mod material;
mod rock;

use bevy::{asset::embedded_asset, camera::visibility::VisibilitySystems, pbr::PbrPlugin, prelude::*};
pub use material::{RockExtension, RockMaterial};

use crate::{
    cave::{Cave, CaveSystems, LoadedCave, MakeMeshes},
    changes::CaveChanged,
    entities,
};

/// How a cave is drawn. Every [`Cave`](crate::Cave) has one, and a change applies at once.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct CaveLook {
    /// The material of its walls.
    pub rock: RockLook,
    /// Whether veins get the built-in crystals. Turn it off to attach your own to each
    /// [`CaveVein`](crate::CaveVein).
    pub crystals: bool,
}

impl Default for CaveLook {
    fn default() -> Self {
        Self { rock: RockLook::Palette, crystals: true }
    }
}

/// The material of a cave's walls.
#[derive(Clone, Debug, Reflect)]
pub enum RockLook {
    /// A [`RockMaterial`] in each level's palette.
    Palette,
    /// This one throughout, with your own colours or textures.
    Material(Handle<RockMaterial>),
    /// None. Insert any `MeshMaterial3d` of your own on each [`CaveChunk`](crate::CaveChunk). Vertex
    /// colours hold the ambient occlusion, and there are no UVs.
    Yours,
}

pub(crate) fn build(app: &mut App) {
    app.register_required_components::<Cave, CaveLook>();
    if !app.world().contains_resource::<Assets<Mesh>>() {
        return;
    }
    let draw = rock::rebuild_meshes
        .run_if(on_message::<CaveChanged>)
        .after(entities::spawn_chunks)
        .in_set(CaveSystems::Show);
    app.insert_resource(MakeMeshes).add_systems(PostUpdate, draw).configure_sets(
        PostUpdate,
        (
            CaveSystems::Show
                .before(VisibilitySystems::VisibilityPropagate)
                .before(VisibilitySystems::CalculateBounds),
            CaveSystems::Cull.after(VisibilitySystems::CheckVisibility),
        ),
    );
    if app.is_plugin_added::<PbrPlugin>() {
        embedded_asset!(app, "rock.wgsl");
        let dress = (rock::apply_materials, crystals::grow.after(entities::spawn_fixtures))
            .run_if(on_message::<CaveChanged>.or_eager(any_match_filter::<Changed<CaveLook>>))
            .after(rock::rebuild_meshes)
            .in_set(CaveSystems::Show);
        let cull = culling::skip_hidden.run_if(any_with_component::<LoadedCave>).in_set(CaveSystems::Cull);
        app.add_plugins(MaterialPlugin::<RockMaterial>::default()).add_systems(PostUpdate, (dress, cull));
    }
}

fn bevy_mesh(mesh: caves_core::Mesh) -> Mesh {
    Mesh::new(bevy::mesh::PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
        .with_inserted_indices(bevy::mesh::Indices::U32(mesh.indices))
}
