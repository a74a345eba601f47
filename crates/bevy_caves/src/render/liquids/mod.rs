//! Drawing liquids: pools with their wet shores, streams, and the murk round a camera that is under one.

mod material;
mod murk;
mod pools;
mod streams;

use bevy::{asset::embedded_asset, camera::primitives::MeshAabb, light::NotShadowCaster, prelude::*};
use caves_core::{LiquidId, LiquidMesh};
use material::{LiquidMaterial, LiquidMaterials};

use super::bevy_mesh;
use crate::{
    cave::{CaveSystems, LoadedCave, keep_while_loaded},
    changes::publish,
};

/// What is drawn of a cave's liquids. Every [`Cave`](crate::Cave) has one, and a change applies at once.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component, Default)]
pub struct DrawLiquids {
    /// Whether pools and streams are. Turn it off to draw your own, from
    /// [`pool_surface`](caves_core::CaveWorld::pool_surface) and [`streams`](caves_core::CaveWorld::streams).
    pub surfaces: bool,
    /// Whether a camera that is under one has its `DistanceFog` replaced by murk, until it comes out.
    pub murk: bool,
}

impl Default for DrawLiquids {
    fn default() -> Self {
        Self { surfaces: true, murk: true }
    }
}

/// On each entity that draws a pool, its shore or a stream. They are children of the cave.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Reflect)]
#[reflect(Component, opaque)]
#[require(NotShadowCaster, Visibility)]
#[non_exhaustive]
pub struct CaveLiquid {
    /// Its place in the cave's [`liquids`](caves_core::CaveWorld::liquids).
    pub liquid: LiquidId,
    /// Whether it is the wet rock along the edge.
    pub is_shore: bool,
}

pub(super) fn add_meshes(app: &mut App) {
    let draw = (pools::draw, streams::draw).run_if(any_with_component::<LoadedCave>);
    app.add_systems(PostUpdate, draw.after(publish).in_set(CaveSystems::Show));
    keep_while_loaded::<pools::DrawnPools>(app);
    keep_while_loaded::<streams::DrawnStreams>(app);
}

pub(super) fn add_materials(app: &mut App) {
    embedded_asset!(app, "liquid.wgsl");
    let dress =
        material::dress.after(pools::draw).after(streams::draw).run_if(any_with_component::<LoadedCave>);
    app.add_plugins(MaterialPlugin::<LiquidMaterial>::default())
        .add_systems(PostUpdate, (dress, murk::cloud_cameras.after(publish)).in_set(CaveSystems::Show));
    keep_while_loaded::<LiquidMaterials>(app);
}

/// Gives an entity these triangles, in place of any that it had.
fn set_mesh(entity: &mut EntityCommands, meshes: &mut Assets<Mesh>, liquid: LiquidMesh) {
    if liquid.mesh.is_empty() {
        entity.try_remove::<Mesh3d>();
        return;
    }
    // The shader reads the current and the depth as a vertex colour.
    let flow: Vec<Vec4> =
        liquid.currents.iter().zip(liquid.depths).map(|(current, depth)| current.extend(depth)).collect();
    let mesh = bevy_mesh(liquid.mesh).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, flow);
    entity.try_insert((mesh.compute_aabb().unwrap_or_default(), Mesh3d(meshes.add(mesh))));
}
