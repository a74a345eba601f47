//! Materials, crystals and culling, under Bevy's own renderer with no GPU behind it.

use std::{any::TypeId, collections::BTreeSet};

use bevy::{
    camera::visibility::VisibleEntities,
    log::LogPlugin,
    prelude::*,
    render::{RenderPlugin, settings::WgpuSettings},
    winit::WinitPlugin,
};
use bevy_caves::{caves_core::Palette, *};

use crate::harness::*;

fn drawn(cave: Cave) -> (Game, Entity) {
    let no_gpu =
        RenderPlugin { render_creation: WgpuSettings { backends: None, ..default() }.into(), ..default() };
    let assets = AssetPlugin { watch_for_changes_override: Some(false), ..default() };
    let mut app = App::new();
    let plugins = DefaultPlugins.set(no_gpu).set(assets).disable::<WinitPlugin>().disable::<LogPlugin>();
    app.add_plugins((plugins, CavePlugin::default()));
    let mut game = Game::of(app);
    let cave = game.spawn(cave);
    game.await_event::<CaveReady>();
    (game, cave)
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
    assert_eq!(rock(&mut game, cave), [0, 1].map(|level| (level, Some(own.id()))).into());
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
