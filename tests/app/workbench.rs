//! The panel, driven by made-up pointer events.

use bevy::{
    input::{ButtonState, InputPlugin, mouse::MouseButtonInput},
    prelude::*,
    window::{PrimaryWindow, WindowEvent},
};
use bevy_caves::{caves_core::Threshold, *};
use bevy_caves_egui::{Page, Workbench, WorkbenchPlugin};
use bevy_egui::input::EguiWantsInput;

use crate::harness::*;

fn with_panel() -> (Game, Entity) {
    let assets = |app: &mut App| {
        _ = app
            .init_asset::<Image>()
            .init_asset::<Shader>()
            .init_asset::<bevy::mesh::skinning::SkinnedMeshInverseBindposes>()
    };
    let plugins =
        (InputPlugin, WindowPlugin::default(), assets, bevy::gizmos::GizmoPlugin, WorkbenchPlugin::default());
    let mut game = Game::with(AssetPlugin { watch_for_changes_override: Some(false), ..default() }, plugins);
    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(bevy::camera::RenderTargetInfo { physical_size: UVec2::new(1280, 720), scale_factor: 1.0 });
    game.spawn((camera, CaveViewer::default()));
    let cave = game.spawn(Cave::default());
    game.await_event::<CaveReady>();
    game.step(3);
    (game, cave)
}

fn point(game: &mut Game, position: Vec2, button: Option<ButtonState>) {
    let window =
        game.world_mut().query_filtered::<Entity, With<PrimaryWindow>>().single(game.world()).unwrap();
    let moved = CursorMoved { window, position, delta: None };
    game.world_mut().write_message(moved.clone());
    game.world_mut().write_message(WindowEvent::from(moved));
    if let Some(state) = button {
        let input = MouseButtonInput { button: MouseButton::Left, state, window };
        game.world_mut().write_message(input);
        game.world_mut().write_message(WindowEvent::from(input));
    }
    game.step(2);
}

fn recipe(game: &Game, cave: Entity) -> Recipe {
    game.get::<Cave>(cave).recipe.get(None).unwrap().clone()
}

#[test]
fn looking_at_every_page_changes_nothing() {
    let (mut game, cave) = with_panel();
    game.caves(|caves| caves.dig(Brush::sphere(ROOM, 2.0)).unwrap());
    for page in [Page::Recipe, Page::Map, Page::Stages, Page::Sweep, Page::Tune] {
        game.world_mut().resource_mut::<Workbench>().page = page;
        game.step(10);
    }
    assert!(recipe(&game, cave) == Recipe::default() && game.get::<LoadedCave>(cave).edit_count() == 1);
}

#[test]
fn dragging_the_threshold_fixes_it_with_one_attempt_and_is_kept_from_the_game() {
    let (mut game, cave) = with_panel();
    let wants_pointer = |game: &Game| game.world().resource::<EguiWantsInput>().wants_any_pointer_input();
    point(&mut game, Vec2::new(900.0, 300.0), None);
    assert!(!wants_pointer(&game));
    point(&mut game, Vec2::new(200.0, 660.0), None);
    assert!(wants_pointer(&game));
    for (x, button) in
        [(50.0, None), (50.0, Some(ButtonState::Pressed)), (70.0, None), (80.0, Some(ButtonState::Released))]
    {
        point(&mut game, Vec2::new(x, 154.0), button);
    }
    // Each pause in the drag may have had its own `CaveReady`.
    game.settle(cave);
    let tuned = recipe(&game, cave);
    assert!(tuned.attempts == 1 && matches!(tuned.levels[0].caverns.threshold, Threshold::Fixed(_)));
    let saved = caves_core::CaveWorld::generate(&Recipe::from_ron(tuned.to_ron()).unwrap(), 0).unwrap();
    assert_eq!(saved.sample_hash(), game.get::<LoadedCave>(cave).sample_hash());
}
