//! Drawing liquids: pools with their wet shores, streams, and the murk round a camera that is under one.

mod material;
mod murk;
mod pools;
mod streams;

use bevy::{
    asset::embedded_asset,
    camera::{
        primitives::{Aabb, MeshAabb},
        visibility::NoAutoAabb,
    },
    light::NotShadowCaster,
    prelude::*,
};
use caves_core::{LiquidId, LiquidMesh};
use material::{LiquidMaterial, LiquidMaterials};

use super::bevy_mesh;
pub(super) use murk::cloud_cameras;

use crate::{
    cave::{CaveSystems, LoadedCave, keep_while_loaded},
    changes::{CaveChanged, publish},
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
    let draw = (pools::draw, streams::draw).run_if(has_work);
    app.add_systems(PostUpdate, draw.after(publish).in_set(CaveSystems::Show));
    keep_while_loaded::<pools::DrawnPools>(app);
    keep_while_loaded::<streams::DrawnStreams>(app);
}

fn has_work(
    changed: Query<(), (With<LoadedCave>, Or<(Changed<LoadedCave>, Changed<DrawLiquids>)>)>,
    mut changes: MessageReader<CaveChanged>,
    drawn: Query<&pools::DrawnPools>,
) -> bool {
    changes.read().count() > 0 || !changed.is_empty() || drawn.iter().any(pools::DrawnPools::is_waiting)
}

pub(super) fn add_materials(app: &mut App) {
    embedded_asset!(app, "liquid.wgsl");
    super::anchoring::plugin::<material::LiquidMaterials>(app);
    let is_due = on_message::<CaveChanged>.or_eager(any_match_filter::<Added<CaveLiquid>>);
    let dress = material::dress.after(pools::draw).after(streams::draw).run_if(is_due);
    app.add_plugins(MaterialPlugin::<LiquidMaterial>::default())
        .add_systems(PostUpdate, (dress, murk::cloud_cameras.after(publish)).in_set(CaveSystems::Show));
    keep_while_loaded::<LiquidMaterials>(app);
}

/// Triangles of liquid, ready to be drawn.
struct Placed {
    /// In the cave's frame.
    origin: Vec3,
    mesh: Option<(Mesh, Aabb)>,
}

impl From<LiquidMesh> for Placed {
    fn from(LiquidMesh { origin, mesh, depths, currents, .. }: LiquidMesh) -> Self {
        // The shader reads the current and the depth as a vertex colour.
        let flow: Vec<Vec4> =
            currents.iter().zip(depths).map(|(current, depth)| current.extend(depth)).collect();
        let mesh =
            (!mesh.is_empty()).then(|| bevy_mesh(mesh).with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, flow));
        Self { origin, mesh: mesh.and_then(|mesh| mesh.compute_aabb().map(|bounds| (mesh, bounds))) }
    }
}

impl Placed {
    /// Makes `part` the child of a cave that draws these, in place of any that it did.
    fn give_to(
        self,
        part: &mut EntityCommands,
        entity: Entity,
        cave: &LoadedCave,
        meshes: &mut Assets<Mesh>,
    ) {
        part.try_insert(cave.frame.child(entity, Transform::from_translation(self.origin)));
        match self.mesh {
            Some((mesh, bounds)) => part.try_insert((Mesh3d(meshes.add(mesh)), bounds, NoAutoAabb)),
            None => part.try_remove::<Mesh3d>(),
        };
    }
}
