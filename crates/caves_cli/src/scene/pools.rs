//! The surfaces of pools, coloured by depth.

use caves_core::{
    CaveWorld, LiquidMesh,
    glam::{Quat, Vec3},
    linear_color,
};

use super::{CRYSTAL_GLOW, Finish, Model, Part, Place, pack};

pub(super) fn models(cave: &CaveWorld, open_only: bool) -> impl Iterator<Item = Model> {
    let pools = cave
        .pools()
        .filter(move |pool| cave.region_at(pool.point).is_some_and(|region| region.open || !open_only));
    let surfaces = pools.map(|pool| (pool, cave.pool_surface(pool.id)));
    surfaces.filter(|(_, surface)| !surface.mesh.is_empty()).map(
        |(pool, LiquidMesh { origin, mesh, depths, .. })| {
            let liquid = &cave.liquids()[usize::from(pool.liquid.0)];
            let (name, shallow, deep) = (
                format!("liquid_{}", liquid.name),
                linear_color(liquid.look.shallow),
                linear_color(liquid.look.deep),
            );
            let color =
                |depth: f32| pack(shallow.lerp(deep, (3.0 * depth / liquid.look.clarity).clamp(0.0, 1.0)));
            let glow = deep * liquid.look.glow * CRYSTAL_GLOW;
            let finish = Finish { name: name.clone(), color: Vec3::ONE, roughness: 0.1, metallic: 0.0, glow };
            Model {
                name,
                parts: vec![Part { mesh, colors: depths.into_iter().map(color).collect(), finish }],
                places: vec![Place { translation: origin, rotation: Quat::IDENTITY, scale: 1.0 }],
            }
        },
    )
}
