//! Materials, crystals and culling, under Bevy's own renderer with no GPU behind it.

use std::{any::TypeId, collections::BTreeSet};

use bevy::{
    camera::visibility::VisibleEntities,
    log::LogPlugin,
    mesh::{MeshTag, MeshVertexAttribute, VertexAttributeValues},
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings, sync_world::SyncWorldPlugin},
    winit::WinitPlugin,
};
use bevy_caves::{
    caves_core::{MaterialId, Palette, View},
    *,
};

use crate::harness::*;

pub fn drawn(cave: impl Bundle) -> (Game, Entity) {
    drawn_with_assets("assets", cave)
}

fn drawn_with_assets(folder: &str, cave: impl Bundle) -> (Game, Entity) {
    let mut game = Game::of(drawing_app(folder));
    let cave = game.spawn(cave);
    game.await_event::<CaveReady>();
    (game, cave)
}

pub fn drawing_app(folder: &str) -> App {
    let no_gpu =
        RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    let assets =
        AssetPlugin { file_path: folder.into(), watch_for_changes_override: Some(false), ..default() };
    let mut app = App::new();
    let plugins = DefaultPlugins.set(no_gpu).set(assets).disable::<WinitPlugin>().disable::<LogPlugin>();
    // With no GPU Bevy leaves that out, and then no light can be despawned.
    app.add_plugins((plugins, SyncWorldPlugin, CavePlugin::default()));
    app
}

/// The material of each chunk, with its level.
fn rock(game: &mut Game, cave: Entity) -> BTreeSet<(i32, Option<AssetId<RockMaterial>>)> {
    game.update();
    let grid = game.get::<LoadedCave>(cave).grid();
    let mut chunks = game.world_mut().query::<(&CaveChunk, Option<&MeshMaterial3d<RockMaterial>>)>();
    let chunks = chunks.iter(game.world());
    chunks.map(|(chunk, material)| (-grid.sector_of(chunk.coord).0.y, material.map(|it| it.id()))).collect()
}

/// Whether all the chunks of each level share one material, in the colours of that level's palette.
fn wears(game: &mut Game, cave: Entity, palettes: &[Palette]) -> bool {
    let rock = rock(game, cave);
    let materials = game.world().resource::<Assets<RockMaterial>>();
    let walls = rock.into_iter().map(|(_, id)| id.map(|id| materials.get(id).unwrap().extension.wall));
    walls.eq(palettes.iter().map(|palette| Some(RockExtension::material(palette).extension.wall)))
}

fn two_levels(palettes: [Palette; 2]) -> Recipe {
    let mut recipe = Recipe::from_ron("(sector_chunks: (2, 2, 2), levels: [(), ()])").unwrap();
    recipe.levels.iter_mut().zip(palettes).for_each(|(level, palette)| level.palette = palette);
    recipe
}

#[test]
fn each_level_wears_its_palette_until_the_look_changes() {
    let palettes = [Palette::Limestone, Palette::Ice];
    let (mut game, cave) = drawn(Cave::default().with_recipe(two_levels(palettes)));
    game.caves(move |caves| caves.load_level(cave, 1));
    game.settle(cave);
    assert!(wears(&mut game, cave, &palettes));

    let own =
        game.world_mut().resource_mut::<Assets<RockMaterial>>().add(RockExtension::material(&Palette::Ice));
    game.get_mut::<CaveLook>(cave).rock = RockLook::Material(own.clone());
    assert!(wears(&mut game, cave, &[Palette::Ice; 2]));
    let bedrock = game.get::<LoadedCave>(cave).materials().bedrock();
    assert!(worn(&mut game).looks.color(bedrock).is_some());
    let basalt = RockExtension::material(&Palette::Basalt);
    game.world_mut().resource_mut::<Assets<RockMaterial>>().insert(&own, basalt).unwrap();
    game.update();
    assert!(wears(&mut game, cave, &[Palette::Basalt; 2]));
    game.get_mut::<CaveLook>(cave).rock = RockLook::Yours;
    assert_eq!(rock(&mut game, cave), [(0, None), (1, None)].into());
    game.step(3);
    let materials = game.world().resource::<Assets<RockMaterial>>();
    assert_eq!(materials.ids().collect::<Vec<_>>(), [own.id()]);
    game.get_mut::<CaveLook>(cave).rock = RockLook::Palette;
    assert!(wears(&mut game, cave, &palettes));
}

/// Whether each vein glows in its mineral's colour.
fn crystals_are_true(game: &mut Game, cave: Entity) -> bool {
    let mut veins = game.world_mut().query::<(&CaveVein, Option<&MeshMaterial3d<StandardMaterial>>)>();
    veins.iter(game.world()).all(|(vein, material)| {
        let colour = Color::srgb_from_array(game.get::<LoadedCave>(cave).mineral(vein.id).unwrap().srgb());
        let glow =
            material.map(|it| game.world().resource::<Assets<StandardMaterial>>().get(it).unwrap().emissive);
        glow.is_some_and(|glow| {
            glow.to_vec3().normalize().abs_diff_eq(colour.to_linear().to_vec3().normalize(), 1e-4)
        })
    })
}

#[test]
fn veins_grow_shared_crystals_that_follow_damage_and_the_look() {
    let (mut game, cave) = drawn(quarry());
    let crystals = |game: &mut Game| {
        game.update();
        let mut veins = game.world_mut().query::<(Entity, &CaveVein, &Mesh3d)>();
        veins
            .iter(game.world())
            .map(|(entity, vein, mesh)| (entity, vein.clone(), mesh.id()))
            .collect::<Vec<_>>()
    };
    let first = crystals(&mut game);
    game.caves(|caves| caves.dig(Brush::sphere(SEALED - Vec3::X * 21.0, 1.5)).unwrap());
    game.step(20);
    let all = crystals(&mut game);
    assert!(
        all.len() > first.len()
            && all.len() == game.count::<CaveVein>()
            && crystals_are_true(&mut game, cave)
    );
    assert!(all.iter().map(|(.., mesh)| mesh).collect::<BTreeSet<_>>().len() < all.len());

    let (entity, vein, _) = all.into_iter().max_by_key(|(_, vein, _)| vein.crystals).unwrap();
    let vertices = |game: &Game| {
        game.world().resource::<Assets<Mesh>>().get(game.get::<Mesh3d>(entity)).unwrap().count_vertices()
    };
    let whole = vertices(&game);
    game.caves(move |caves| caves.mine(cave, vein.id, 0.6).unwrap());
    game.update();
    assert!(vertices(&game) < whole);

    game.get_mut::<CaveLook>(cave).crystals = false;
    assert!(crystals(&mut game).is_empty());
    game.get_mut::<CaveLook>(cave).crystals = true;
    assert_eq!(crystals(&mut game).len(), game.count::<CaveVein>());
}

#[test]
fn new_colours_alone_keep_the_digs_and_the_entities() {
    let mut recipe = two_levels([Palette::Limestone; 2]);
    let (mut game, cave) = drawn(Cave::default().with_recipe(recipe.clone()));
    game.caves(|caves| caves.dig(Brush::sphere(Vec3::new(16.0, -40.0, 16.0), 3.0)).unwrap());
    game.settle(cave);
    let state =
        |game: &Game| (game.get::<LoadedCave>(cave).state_hash(), game.get::<Children>(cave).to_vec());
    let before = state(&game);
    recipe.levels[1].palette = Palette::Basalt;
    recipe.levels[0].veins.minerals.iter_mut().for_each(|mineral| mineral.color = Some((0.1, 0.9, 0.3)));
    game.get_mut::<Cave>(cave).recipe = recipe.clone().into();
    game.await_event::<CaveReady>();
    assert!(state(&game) == before && game.get::<LoadedCave>(cave).edit_count() == 1);
    assert!(wears(&mut game, cave, &[Palette::Limestone, Palette::Basalt]));
    assert!(game.count::<CaveVein>() > 0 && crystals_are_true(&mut game, cave));

    recipe.levels[0].caverns.wavelength += 1.0;
    game.get_mut::<Cave>(cave).recipe = recipe.into();
    game.await_event::<CaveReady>();
    assert_eq!(game.get::<LoadedCave>(cave).edit_count(), 0);
}

#[test]
fn a_camera_skips_what_rock_hides_and_sees_it_in_the_frame_of_a_dig() {
    let (mut game, cave) = drawn(quarry());
    // The hall is opened from its far end, so rock still parts it from the room.
    game.caves(|caves| caves.dig(Brush::sphere(SEALED + Vec3::X * 21.0, 1.5)).unwrap());
    let camera =
        game.spawn((Camera3d::default(), Transform::from_translation(ROOM).looking_at(SEALED, Vec3::Y)));
    let (mesh, place) = (
        game.world_mut().resource_mut::<Assets<Mesh>>().add(Sphere::new(1.0)),
        Transform::from_translation(SEALED),
    );
    let own = game.spawn((Mesh3d(mesh), place, ChildOf(cave)));
    game.step(20);
    // Of the things in the far half of the hall: how many chunks, and how many veins.
    let seen = |game: &mut Game| {
        game.update();
        let visible = game.get::<VisibleEntities>(camera).get(TypeId::of::<Mesh3d>());
        let (near, far): (Vec<Entity>, Vec<Entity>) =
            visible.iter().partition(|&&part| game.position(part).x < 64.0);
        assert!(!near.is_empty() && far.contains(&own));
        let chunks = far.iter().filter(|&&part| game.world().entity(part).contains::<CaveChunk>()).count();
        (chunks, far.len() - chunks - 1)
    };
    assert_eq!(seen(&mut game), (0, 0));

    game.world_mut().resource_mut::<CaveSettings>().cull_hidden_chunks = false;
    let everything = seen(&mut game);
    assert!(everything.0 > 0 && everything.1 > 0);
    game.world_mut().resource_mut::<CaveSettings>().cull_hidden_chunks = true;
    game.get_mut::<CaveView>(cave).cutaway = Some(0.0);
    assert_eq!(seen(&mut game), everything);
    game.get_mut::<CaveView>(cave).cutaway = None;
    assert_eq!(seen(&mut game), (0, 0));

    game.caves(|caves| caves.dig(Brush::capsule(ROOM, SEALED - Vec3::X * 14.0, 1.5)).unwrap());
    assert_eq!(seen(&mut game), everything);
}

/// What one of the chunks wears.
fn worn(game: &mut Game) -> RockExtension {
    let mut chunks = game.world_mut().query_filtered::<&MeshMaterial3d<RockMaterial>, With<CaveChunk>>();
    let material = chunks.iter(game.world()).next().unwrap();
    game.world().resource::<Assets<RockMaterial>>().get(material).unwrap().extension.clone()
}

/// The [`quarry`], with these materials to paint it in.
fn quarry_with(materials: impl IntoIterator<Item = String>) -> Cave {
    let list = materials.into_iter().collect::<Vec<_>>().join(",");
    let mut cave = quarry();
    let CaveRecipe::Value(recipe) = &mut cave.recipe else { unreachable!() };
    recipe.materials = Recipe::from_ron(format!("(materials: [{list}], levels: [()])")).unwrap().materials;
    cave
}

fn paint(game: &mut Game, cave: Entity, material: u8, brush: Brush) {
    game.caves(move |caves| {
        caves.apply(cave, &Edit::Paint { brush, material: MaterialId(material) }).unwrap()
    });
}

fn mesh_of(game: &Game, entity: Entity) -> &Mesh {
    game.world().resource::<Assets<Mesh>>().get(game.get::<Mesh3d>(entity)).unwrap()
}

/// Checks that each triangle of `drawn` is that of `wanted`, and knows just the materials of its own
/// corners. Gives the sets of materials that triangles have.
fn materials_of_triangles(
    drawn: &Mesh,
    wanted: &caves_core::Mesh,
    materials: &[caves_core::VertexMaterial],
) -> BTreeSet<BTreeSet<u8>> {
    let Some(VertexAttributeValues::Uint8x4(corners)) = drawn.attribute(CaveChunk::ATTRIBUTE_MATERIALS)
    else {
        panic!("it has no materials")
    };
    let positions = drawn.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
    let indices: Vec<usize> = drawn.indices().unwrap().iter().collect();
    assert_eq!(indices.len(), wanted.indices.len());
    let triangles = indices.chunks(3).zip(wanted.indices.chunks(3)).map(|(copies, originals)| {
        let present: BTreeSet<u8> = originals.iter().map(|&it| materials[it as usize].material.0).collect();
        for (&copy, &original) in copies.iter().zip(originals) {
            let ([own, margin, low, high], truth) = (corners[copy], materials[original as usize]);
            assert_eq!(positions[copy], wanted.positions[original as usize]);
            assert_eq!((own, BTreeSet::from([own, low, high])), (truth.material.0, present.clone()));
            // Two voxels are a metre.
            assert!((f32::from(margin) / 255.0 - truth.margin).abs() < 0.003);
        }
        present
    });
    triangles.collect()
}

#[test]
fn each_triangle_knows_its_own_materials_however_many_a_chunk_has() {
    let (mut game, cave) = drawn(quarry_with((0..254).map(|n| format!("(name: \"paint {n}\")"))));
    let mut rng = Seed(1).rng();
    for material in (0..254).step_by(4) {
        let spot = Vec3::new(rng.between(5.0, 19.0), FLOOR, rng.between(5.0, 14.0));
        paint(&mut game, cave, material, Brush::sphere(spot, 1.2));
    }
    // Down to the floor of the level.
    game.caves(|caves| caves.dig(Brush::capsule(ROOM, ROOM.with_y(-32.0), 1.5)).unwrap());
    game.update();

    let mut chunks = game.world_mut().query_filtered::<(Entity, &CaveChunk), With<Mesh3d>>();
    let (world, mut plain, mut sets, mut most) = (game.get::<LoadedCave>(cave), 0, BTreeSet::new(), 0);
    for (entity, chunk) in chunks.iter(game.world()) {
        let (drawn, wanted) = (mesh_of(&game, entity), world.mesh(chunk.coord, View::Drawn));
        assert_eq!(drawn.get_vertex_size(), 32);
        assert!(matches!(drawn.indices(), Some(bevy::mesh::Indices::U16(_))));
        let materials = world.vertex_materials(chunk.coord, &wanted).unwrap_or_else(|| {
            plain += 1;
            assert_eq!(drawn.count_vertices(), wanted.positions.len());
            let material = world.material_id("rock").unwrap();
            vec![caves_core::VertexMaterial { material, margin: 1.0 }; wanted.positions.len()]
        });
        let found = materials_of_triangles(drawn, &wanted, &materials);
        most = most.max(found.iter().flatten().collect::<BTreeSet<_>>().len());
        sets.extend(found);
    }
    assert!(plain > 0 && most > 30, "{plain} plain chunks, and at most {most} materials in one");
    assert!(sets.iter().any(|set| set.len() == 3) && sets.contains(&[254, 255].into()));
    let looks = worn(&mut game).looks;
    assert!(looks.color(MaterialId(254)).is_none() && looks.color(MaterialId(255)).is_some());
}

#[test]
fn a_new_look_keeps_the_digs_and_the_meshes() {
    let marble = |green: f32| [format!("(name: \"marble\", look: (color: (1, {green}, 0)))")];
    let (mut game, cave) = drawn(quarry_with(marble(0.0)));
    paint(&mut game, cave, 0, Brush::sphere(ROOM.with_y(FLOOR), 2.0));
    game.update();
    assert_eq!(worn(&mut game).looks.color(MaterialId(0)), Some(LinearRgba::RED));
    let meshes = |game: &mut Game| {
        game.world_mut().query::<&Mesh3d>().iter(game.world()).map(|mesh| mesh.id()).collect::<BTreeSet<_>>()
    };
    let before = meshes(&mut game);

    game.get_mut::<Cave>(cave).recipe = quarry_with(marble(1.0)).recipe;
    game.await_event::<CaveReady>();
    assert_eq!(worn(&mut game).looks.color(MaterialId(0)), Some(LinearRgba::rgb(1.0, 1.0, 0.0)));
    assert!(meshes(&mut game) == before && game.get::<LoadedCave>(cave).edit_count() == 1);
}

#[test]
fn patterns_lie_along_the_beds_and_move_with_the_cave_in_the_same_frame() {
    let recipe = Recipe::from_ron("(sector_chunks: (2, 2, 2), levels: [(geology: (tilt: 30))])").unwrap();
    let (mut game, cave) = drawn(Cave::default().with_recipe(recipe));
    let bedding = worn(&mut game).bedding;
    assert!((bedding.angle_between(Vec3::Y).to_degrees() - 30.0).abs() < 0.01);
    let carrier = game.spawn((askew(), Visibility::default()));
    game.world_mut().entity_mut(cave).insert(ChildOf(carrier));
    for step in 0..3 {
        game.get_mut::<Transform>(carrier).translation.x += step as f32;
        game.update();
        let (place, worn) = (game.get::<Transform>(carrier).to_matrix(), worn(&mut game));
        assert!((worn.cave_from_world * place).abs_diff_eq(Mat4::IDENTITY, 1e-4) && worn.bedding == bedding);
    }
}

#[test]
fn textures_of_any_size_share_an_array_and_bad_ones_are_left_out() {
    let folder = tempfile::tempdir().unwrap();
    for (name, side, color) in [("red.png", 8, [255, 0, 0, 255]), ("blue.png", 3, [0, 0, 255, 255])] {
        let mut image = Image { data: Some(color.repeat(side * side)), ..default() };
        (image.texture_descriptor.size.width, image.texture_descriptor.size.height) =
            (side as u32, side as u32);
        image.try_into_dynamic().unwrap().save(folder.path().join(name)).unwrap();
    }
    std::fs::write(folder.path().join("broken.png"), "no picture").unwrap();
    let paths = ["red.png", "missing.png", "blue.png", "broken.png", "red.png", "../outside.png", "red.png#"];
    let materials =
        paths.iter().enumerate().map(|(n, path)| format!("(name: \"{n}\", look: (texture: {path:?}))"));
    let (mut game, _) = drawn_with_assets(folder.path().to_str().unwrap(), quarry_with(materials));
    game.until(|game| worn(game).look_textures != RockExtension::NO_TEXTURES);

    let rock = worn(&mut game);
    let array = game.world().resource::<Assets<Image>>().get(&rock.look_textures).unwrap();
    assert_eq!((array.width(), array.texture_descriptor.mip_level_count), (8, 4));
    let layers: Vec<_> = array.data.as_ref().unwrap().as_chunks::<4>().0.chunks(64 + 16 + 4 + 1).collect();
    let texels = |id| Some(layers[rock.looks.texture_layer(MaterialId(id))? as usize].to_vec());
    let (red, blue) = (Some(vec![[255, 0, 0, 255]; 85]), Some(vec![[0, 0, 255, 255]; 85]));
    assert_eq!((0..7).map(texels).collect::<Vec<_>>(), [red.clone(), None, blue, None, red, None, None]);
}

/// Hangs a lump of rock from the ceiling of the quarry's room, paints its tip, and cuts it free.
fn drop_lump(game: &mut Game, cave: Entity) {
    let brushes =
        [Brush::capsule(ROOM - Vec3::Y, ROOM + Vec3::Y * 4.0, 1.0), Brush::sphere(ROOM + Vec3::Y * 1.2, 1.6)];
    game.caves(move |caves| caves.apply(cave, &Edit::Fill(brushes[0])).unwrap());
    paint(game, cave, 0, Brush::sphere(ROOM - Vec3::Y * 2.0, 1.0));
    game.caves(move |caves| caves.apply(cave, &Edit::Dig(brushes[1])).unwrap());
    game.update();
}

fn crumbling_quarry() -> Cave {
    let mut cave = quarry_with(["(name: \"marble\")".into()]);
    let CaveRecipe::Value(recipe) = &mut cave.recipe else { unreachable!() };
    recipe.levels[0].rock_falls = true;
    cave
}

#[test]
fn a_fallen_piece_keeps_its_materials_and_its_place_in_the_pattern() {
    let place = Transform::from_xyz(40.0, 3.0, -7.0)
        .with_rotation(Quat::from_rotation_y(1.0))
        .with_scale(Vec3::splat(2.0));
    let (mut game, cave) = drawn((crumbling_quarry(), place));
    drop_lump(&mut game, cave);
    let (entity, debris) = game.world_mut().query::<(Entity, &Debris)>().single(game.world()).unwrap();
    let piece = debris.piece.clone();
    let mesh = mesh_of(&game, entity);
    assert!(materials_of_triangles(mesh, &piece.mesh, &piece.vertex_materials).contains(&[0, 1].into()));

    let named = |name: &str| {
        let is_it = |(attribute, _): &(&MeshVertexAttribute, _)| attribute.name == name;
        mesh.attributes().find(is_it).unwrap().1.as_float3().unwrap().iter().map(|&it| Vec3::from(it))
    };
    for (local, rest) in named("Vertex_Position").zip(named("Cave_RestPosition")) {
        assert!(rest.abs_diff_eq(piece.center + local, 1e-4));
    }
    let Some(VertexAttributeValues::Snorm8x4(normals)) = mesh.attribute(Mesh::ATTRIBUTE_NORMAL) else {
        panic!("its normals are not packed")
    };
    for (local, rest) in normals.iter().zip(named("Cave_RestNormal")) {
        assert!((rest * 127.0).abs_diff_eq(Vec3::from_slice(&local.map(f32::from)), 0.501));
    }
    let material = game.get::<MeshMaterial3d<RockMaterial>>(entity).id();
    assert_eq!(rock(&mut game, cave), [(0, Some(material))].into());
    game.get_mut::<CaveLook>(cave).rock = RockLook::Yours;
    game.update();
    assert_eq!(game.count::<MeshMaterial3d<RockMaterial>>(), 0);
}

#[test]
fn a_crumb_is_a_puff_that_ages_and_goes() {
    let (mut game, cave) = drawn((crumbling_quarry(), CaveDebris { crumb_m3: 50.0, ..default() }));
    drop_lump(&mut game, cave);
    let mut puffs = game.world_mut().query_filtered::<&MeshTag, With<Mesh3d>>();
    let mut age = |game: &Game| puffs.single(game.world()).ok().map(|tag| tag.0 >> 24);
    assert!(age(&game).unwrap() < 10);
    game.step(45);
    assert!((120..140).contains(&age(&game).unwrap()));
    game.step(50);
    assert_eq!(age(&game), None);
}

#[test]
fn a_rock_material_of_your_own_is_left_on_the_chunks() {
    let (mut game, cave) = drawn((quarry(), CaveLook { rock: RockLook::Yours, ..default() }));
    let own =
        game.world_mut().resource_mut::<Assets<RockMaterial>>().add(RockExtension::material(&Palette::Ice));
    game.add_observer(move |added: On<Add, CaveChunk>, mut commands: Commands| {
        commands.entity(added.entity).insert(MeshMaterial3d(own.clone()));
    });
    game.get_mut::<Cave>(cave).seed += 1;
    game.await_event::<CaveReady>();
    assert!(wears(&mut game, cave, &[Palette::Ice]));
}

#[test]
fn an_opened_cave_is_never_drawn_stale_though_it_is_meshed_ahead_and_dug_meanwhile() {
    let recipe = r#"(sector_chunks: (6, 2, 6), attempts: 1, levels: [(caverns: (threshold: Fixed(3)),
        volume_percent: (0, 100), protected: [Walls(1), Floor(1), Top(1)],
        anchors: [(name: "a", position: (48, -3, 48), open: true)])])"#;
    let hall = Shape::Box {
        center: Vec3::new(48.0, -17.0, 48.0),
        half_size: Vec3::new(44.0, 6.0, 44.0),
        rotation: Vec3::ZERO,
    };
    let pipeline = caves_core::Pipeline::default()
        .with(("hall", move |draft: &mut caves_core::Draft| draft.carve(&hall)));
    let (mut game, cave) =
        Game::started(Cave::default().with_recipe(Recipe::from_ron(recipe).unwrap()).with_pipeline(pipeline));
    game.caves(|caves| {
        caves.dig(Brush::capsule(Vec3::new(48.0, -3.0, 48.0), Vec3::new(48.0, -14.0, 48.0), 1.5)).unwrap()
    });
    let mut frames = 0;
    // The check is slow enough for the tasks to keep ahead.
    while let Some(&next) = game.get::<LoadedCave>(cave).waiting_chunks().get(2) {
        if frames % 12 == 11 {
            let at = game.get::<LoadedCave>(cave).grid().chunk_center(next).with_y(-23.0);
            game.caves(move |caves| caves.dig(Brush::sphere(at, 1.0)).unwrap());
        }
        game.update();
        assert!(game.meshes_are_current(), "frame {frames}");
        frames += 1;
    }
    assert!(frames > 24, "{frames}");
}

fn spawn_camera(game: &mut Game, at: Vec3, camera: CaveCamera) -> Entity {
    let camera = game.spawn((camera, Transform::from_translation(at)));
    game.step(2);
    camera
}

#[test]
fn a_cave_camera_dims_its_lamp_by_a_wall_and_keeps_its_fog_through_a_dive() {
    let (mut game, _) = drawn((quarry(), askew()));
    let at = |point: Vec3| {
        Transform::from_translation(askew().transform_point(point)).with_rotation(askew().rotation)
    };
    let camera = spawn_camera(&mut game, Vec3::NAN, CaveCamera::default());
    let mut lamp_at = |point| {
        *game.get_mut(camera) = at(point);
        game.step(2);
        let lamp = game.all::<Headlamp>()[0];
        game.get::<SpotLight>(lamp).intensity
    };
    assert!(lamp_at(ROOM) > 10.0 * lamp_at(ROOM.with_z(3.6)));
    assert_eq!((game.count::<Headlamp>(), game.count::<DirectionalLight>()), (1, 0));

    let fog = |game: &Game| game.get::<DistanceFog>(camera).color.to_linear().to_vec3();
    let clear = fog(&game);
    game.caves(|caves| caves.pour(askew().transform_point(ROOM), "water", 12_000.0).unwrap());
    *game.get_mut(camera) = at(ROOM.with_y(FLOOR + 0.5));
    game.until(|game| fog(game).distance(clear) > 0.01);
    *game.get_mut(camera) = at(ROOM.with_y(2.0 * ROOM.y - FLOOR - 0.5));
    game.until(|game| fog(game).distance(clear) < 0.001);

    game.get_mut::<CaveCamera>(camera).lamp = f32::NAN;
    game.step(2);
    assert_eq!(game.count::<Headlamp>(), 0);
    game.get_mut::<CaveCamera>(camera).lamp = 1.0;
    game.step(2);
    game.world_mut().entity_mut(camera).remove::<CaveCamera>();
    assert_eq!(game.count::<Headlamp>(), 0);
}

#[test]
fn a_cave_camera_brings_a_sun_over_terrain_unless_the_game_has_one() {
    let (mut game, _) = drawn(Cave::default().with_recipe(preset("hillside")));
    spawn_camera(&mut game, Vec3::new(20.0, 5.0, 20.0), CaveCamera::default());
    let lamp = game.all::<Headlamp>()[0];
    assert_eq!((game.count::<DirectionalLight>(), game.get::<SpotLight>(lamp).intensity), (1, 0.0));
    let own = game.spawn(DirectionalLight::default());
    game.step(2);
    assert_eq!(game.all::<DirectionalLight>(), [own]);
}

#[test]
fn a_cave_camera_has_the_fog_of_its_biome() {
    let (mut game, cave) = drawn(Cave::default().with_recipe(preset("underworld")));
    let generator = game.get::<LoadedCave>(cave).generator().clone();
    let inside = (0..400).map(|n| Vec3::new(n as f32 * 20.0, -90.0, 0.0)).filter_map(|at| {
        match generator.biome_shares(at)[..] {
            [(biome, _)] if biome.rock.is_some() => Some((at, biome.name.clone())),
            _ => None,
        }
    });
    let inside: Vec<(Vec3, String)> = inside.collect();
    let (first, second) = (&inside[0], inside.iter().find(|(_, name)| *name != inside[0].1).unwrap());
    let named = CaveCamera { biome_fog: vec![(first.1.clone(), LinearRgba::RED.into())], ..default() };
    let fogs = [(first.0, default()), (second.0, named.clone()), (first.0, named)].map(|(at, camera)| {
        let camera = spawn_camera(&mut game, at, camera);
        game.get::<DistanceFog>(camera).color.to_linear().to_vec3()
    });
    assert!(
        fogs[0].distance(fogs[1]) > 0.002 && fogs[1].length() < 0.1 && fogs[2].distance(Vec3::X) < 0.001,
        "{fogs:?}"
    );
}
