//! Drawing: meshes, materials, and skipping what rock hides.

mod ahead;
mod anchoring;
mod arriving;
mod attributes;
mod camera;
mod crystals;
mod culling;
mod details;
mod dressing;
mod dust;
mod far;
mod light;
mod liquids;
mod looks;
mod material;
mod meshes;
mod minimap;
mod textures;

use bevy::{
    asset::{AssetEventSystems, embedded_asset, load_internal_asset},
    camera::visibility::VisibilitySystems,
    pbr::PbrPlugin,
    prelude::*,
    shader::load_shader_library,
};
pub use camera::{CaveCamera, Headlamp};
pub use details::{CaveDetail, DrawDetails, StrewnDetails};
pub use far::{CaveFarView, FarRock};
pub use light::{CaveLit, LitExtension, LitMaterial};
pub use liquids::{CaveLiquid, DrawLiquids};
pub use looks::MaterialLooks;
pub use material::{RockExtension, RockMaterial};
pub use minimap::{CaveMinimap, MinimapTile};

use crate::{
    cave::{Cave, CaveSystems, LoadedCave, MakeMeshes, MeshOrders, keep_while_loaded},
    changes::CaveChanged,
    entities::{self, Debris, Dust},
    light::{FloodedLight, flood},
};

/// The brightness of a crystal's tip, against 1 for white.
const GLOW: f32 = 6.0;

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
    /// A [`RockMaterial`] in each level's palette, with the looks of the recipe's materials.
    Palette,
    /// This one in place of every palette, with your own colours or textures. Materials that have a look
    /// keep it, so chunks wear a copy that follows your changes.
    Material(Handle<RockMaterial>),
    /// None. Insert any `MeshMaterial3d` of your own on each [`CaveChunk`](crate::CaveChunk),
    /// [`FarRock`] and [`Debris`]. Vertex colours hold the ambient occlusion,
    /// [`ATTRIBUTE_MATERIALS`](crate::CaveChunk::ATTRIBUTE_MATERIALS) the materials, and there are no UVs.
    Yours,
}

pub(crate) fn build(app: &mut App) {
    app.register_required_components::<Cave, CaveLook>()
        .register_required_components::<Cave, DrawLiquids>()
        .register_required_components::<Cave, DrawDetails>();
    if !app.world().contains_resource::<Assets<Mesh>>() {
        return;
    }
    keep_while_loaded::<MeshOrders>(app);
    keep_while_loaded::<ahead::MeshedAhead>(app);
    keep_while_loaded::<arriving::Arriving>(app);
    // A page has one thread, so there it would only bunch the work up.
    let has_threads = || crate::cave::HAS_THREADS;
    let has_new_light = |lights: Query<&FloodedLight>| lights.iter().any(|it| !it.unpainted.is_empty());
    let draw = (
        ahead::look_ahead
            .run_if(has_threads.and_then(on_message::<CaveChanged>.or_eager(ahead::is_busy)))
            .before(meshes::mesh_chunks),
        meshes::mesh_chunks.run_if(on_message::<CaveChanged>).after(flood),
        arriving::prepare.run_if(arriving::is_busy).after(meshes::mesh_chunks),
        light::repaint.run_if(has_new_light).after(meshes::mesh_chunks),
        meshes::mesh_debris.run_if(any_with_component::<Debris>),
    )
        .after(entities::spawn_chunks)
        .in_set(CaveSystems::Show);
    app.insert_resource(MakeMeshes).add_systems(PostUpdate, draw).configure_sets(
        PostUpdate,
        (
            CaveSystems::Show
                .before(AssetEventSystems)
                .before(VisibilitySystems::VisibilityPropagate)
                .before(VisibilitySystems::CalculateBounds),
            CaveSystems::Cull.after(VisibilitySystems::CheckVisibility),
        ),
    );
    far::add_meshes(app);
    liquids::add_meshes(app);
    minimap::add_meshes(app);
    if app.is_plugin_added::<PbrPlugin>() {
        add_materials(app);
    }
}

fn add_materials(app: &mut App) {
    load_shader_library!(app, "noise.wgsl");
    load_shader_library!(app, "spot.wgsl");
    load_shader_library!(app, "stone.wgsl");
    load_internal_asset!(app, material::VERTEX_SHADER, "rock_vertex.wgsl", Shader::from_wgsl);
    let mut images = app.world_mut().resource_mut::<Assets<Image>>();
    images.insert(&RockExtension::NO_TEXTURES, textures::blank()).expect("a handle by UUID is never stale");
    embedded_asset!(app, "rock.wgsl");
    embedded_asset!(app, "dust.wgsl");
    let dress = (
        (textures::gather, dressing::dress).chain().run_if(any_with_component::<LoadedCave>),
        crystals::grow
            .after(entities::spawn_fixtures)
            .run_if(on_message::<CaveChanged>.or_eager(any_match_filter::<Changed<CaveLook>>)),
        (dust::age, dust::raise).chain().after(entities::age_debris).run_if(any_with_component::<Dust>),
    );
    let dress = dress.after(meshes::mesh_chunks).after(far::follow).in_set(CaveSystems::Show);
    let cull = culling::skip_hidden.run_if(any_with_component::<LoadedCave>).in_set(CaveSystems::Cull);
    app.register_required_components::<Cave, dressing::RockMaterials>()
        .add_plugins((
            MaterialPlugin::<RockMaterial>::default(),
            MaterialPlugin::<dust::DustMaterial>::default(),
            liquids::add_materials,
            camera::plugin,
            light::add_materials,
            details::plugin,
            anchoring::plugin::<dressing::RockMaterials>,
        ))
        .add_systems(PostUpdate, (dress, cull));
}

fn bevy_mesh(mesh: caves_core::Mesh) -> Mesh {
    Mesh::new(bevy::mesh::PrimitiveTopology::TriangleList, default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, mesh.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, mesh.normals)
        .with_inserted_indices(bevy::mesh::Indices::U32(mesh.indices))
}
