//! The entity of one detail.

use bevy::{
    camera::visibility::VisibilityRange,
    ecs::system::SystemParam,
    light::NotShadowCaster,
    mesh::{MeshTag, MeshVertexAttribute, VertexAttributeValues, VertexFormat},
    platform::collections::HashMap,
    prelude::*,
};
use caves_core::{Detail, DetailKind, DetailShape, LightMap, PackedLight};

use super::CaveDetail;
use crate::{
    cave::CavePart,
    entities::{FixtureEntities, FixtureId},
    render::{
        RockMaterial,
        attributes::ATTRIBUTE_SHADE,
        bevy_mesh,
        crystals::{Crystals, crystal_mesh},
    },
    surface::shade,
};

/// Nothing reads it. It tells the rock's shader that the mesh's tag holds its light and material.
pub(in crate::render) const ATTRIBUTE_DETAIL: MeshVertexAttribute =
    MeshVertexAttribute::new("Cave_Detail", 0xCA7E_0010_52D4_9B17, VertexFormat::Uint32);

/// The chunk that details are spawned in.
pub(super) struct Wall<'a> {
    pub entity: Entity,
    /// In the cave's frame.
    pub corner: Vec3,
    pub fixtures: &'a FixtureEntities,
    pub light: Option<&'a LightMap>,
    /// Where details end, in the world's metres.
    pub range: f32,
}

#[derive(SystemParam)]
pub(super) struct Instances<'w, 's> {
    commands: Commands<'w, 's>,
    shapes: Local<'s, HashMap<DetailShape, Handle<Mesh>>>,
    meshes: ResMut<'w, Assets<Mesh>>,
    rock: Query<'w, 's, &'static MeshMaterial3d<RockMaterial>>,
    crystals: Query<'w, 's, &'static MeshMaterial3d<StandardMaterial>, With<Crystals>>,
    tags: Query<'w, 's, &'static mut MeshTag, With<CaveDetail>>,
}

impl Instances<'_, '_> {
    /// `None` if the game draws its wall or its vein in a way of its own.
    pub fn spawn(&mut self, detail: &Detail, wall: &Wall) -> Option<Entity> {
        match detail.vein {
            Some((vein, _)) => {
                let material = self.crystals.get(wall.fixtures.get(FixtureId::Vein(vein))?).ok()?.clone();
                Some(self.spawn_wearing(material, detail, wall))
            }
            None => {
                let material = self.rock.get(wall.entity).ok()?.clone();
                Some(self.spawn_wearing((material, tag(detail, wall.light)), detail, wall))
            }
        }
    }

    fn spawn_wearing(&mut self, material: impl Bundle, detail: &Detail, wall: &Wall) -> Entity {
        let mesh = self.shapes.entry(detail.shape).or_insert_with(|| self.meshes.add(mesh(detail.shape)));
        let place = Transform {
            translation: detail.position - wall.corner,
            rotation: detail.rotation,
            scale: Vec3::splat(detail.scale),
        };
        // Bevy's crossfade fails on WebGL2. Instead the smaller go first, so that no two neighbours go at once.
        let tenths = (7.0 * detail.scale + 0.5).round().clamp(6.0, 10.0);
        let range = VisibilityRange::abrupt(0.0, wall.range * tenths / 10.0);
        let parts =
            (CaveDetail { kind: detail.shape.kind }, Mesh3d(mesh.clone()), material, NotShadowCaster, range);
        CavePart::reserve(&mut self.commands, wall.entity)
            .try_insert((parts, place, ChildOf(wall.entity)))
            .id()
    }

    pub fn relight(&mut self, entity: Entity, detail: &Detail, light: Option<&LightMap>) {
        if let Ok(mut old) = self.tags.get_mut(entity) {
            old.set_if_neq(tag(detail, light));
        }
    }

    pub fn despawn(&mut self, entity: Entity) {
        if let Ok(mut entity) = self.commands.get_entity(entity) {
            entity.try_despawn();
        }
    }
}

/// Six bits for each of red, green, blue and daylight, and then the material.
fn tag(detail: &Detail, map: Option<&LightMap>) -> MeshTag {
    let light = map.map(|map| map.at(detail.position + detail.normal * 0.1)).unwrap_or_default();
    let color = PackedLight::color_of(light.glow, light.daylight);
    let bits = color
        .into_iter()
        .rfold(u32::from(detail.material.0), |bits, it| (bits << 6) | ((u32::from(it) * 63 + 127) / 255));
    MeshTag(bits)
}

fn mesh(shape: DetailShape) -> Mesh {
    let (mesh, tone) = shape.mesh();
    if shape.kind == DetailKind::Druse {
        return crystal_mesh((mesh, tone));
    }
    let [turf, calcite] = [DetailKind::Grass, DetailKind::Straws].map(|kind| f32::from(shape.kind == kind));
    let shades = tone.iter().map(|&light| shade(light, turf, calcite));
    bevy_mesh(mesh)
        .with_inserted_attribute(ATTRIBUTE_SHADE, VertexAttributeValues::Unorm8x4(shades.collect()))
        .with_inserted_attribute(ATTRIBUTE_DETAIL, vec![0u32; tone.len()])
}
