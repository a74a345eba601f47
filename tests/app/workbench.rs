//! The panel, driven by made-up pointer events at the words that it draws.

use bevy::{
    input::{ButtonState, InputPlugin, mouse::MouseButtonInput},
    prelude::*,
    window::{PrimaryWindow, WindowEvent},
};
use bevy_caves::{
    caves_core::{Level, Palette, Threshold},
    *,
};
use bevy_caves_egui::{Page, Workbench, WorkbenchPlugin};
use bevy_egui::{EguiContext, EguiFullOutput, EguiPostUpdateSet, egui, input::EguiWantsInput};

use crate::harness::*;

/// A small level with two linked anchors.
const LINKED: &str = r#"(
    anchors: [(name: "a", position: (8, -8, 8), open: true), (name: "b", position: (24, -20, 8))],
    links: [("a", "b")], props: [(place: (reachable_from: "b"))],
)"#;

/// Beds of a material of its own, and nodules of a stock one.
const BEDDED: &str = r#"(sector_chunks: (2, 2, 2), materials: [(name: "slate", hardness: 3)], levels: [(
    geology: (rock: "limestone", deposits: [
        (material: "slate", form: Beds(thickness: 2, spacing: 4, ledge: 0)),
        (material: "gold", form: Nodules(radius: (1, 2), spacing: 6)),
    ]),
)])"#;

/// What the panel drew in the last frame.
#[derive(Resource, Default)]
struct Drawn {
    /// From the top down, each with its middle.
    texts: Vec<(String, Vec2)>,
    /// Where it drew a picture of its own.
    picture: Option<egui::Rect>,
    /// All that it has asked of the system. They are taken, so that a test leaves the real clipboard alone.
    commands: Vec<egui::OutputCommand>,
}

fn record(mut drawn: ResMut<Drawn>, mut outputs: Query<&mut EguiFullOutput>) {
    drawn.texts.clear();
    for output in outputs.iter_mut().filter_map(|output| output.into_inner().0.as_mut()) {
        drawn.commands.append(&mut output.platform_output.commands);
        for clipped in &output.shapes {
            if let egui::Shape::Text(text) = &clipped.shape {
                let middle = text.visual_bounding_rect().center();
                drawn.texts.push((text.galley.text().into(), Vec2::new(middle.x, middle.y)));
            } else if clipped.shape.texture_id() != default() {
                drawn.picture = Some(clipped.shape.visual_bounding_rect());
            }
        }
    }
}

/// So tall that no page scrolls.
fn camera() -> impl Bundle {
    let mut camera = Camera::default();
    camera.computed.target_info =
        Some(bevy::camera::RenderTargetInfo { physical_size: UVec2::new(1280, 12_000), scale_factor: 1.0 });
    (camera, CaveViewer::default())
}

fn small(levels: &str) -> Recipe {
    Recipe::from_ron(format!("(sector_chunks: (2, 2, 2), levels: [{levels}])")).unwrap()
}

fn with_panel(recipe: Recipe, page: Page) -> (Game, Entity) {
    with_panel_and_assets(recipe, page, "assets")
}

fn with_panel_and_assets(recipe: Recipe, page: Page, folder: &str) -> (Game, Entity) {
    let assets = |app: &mut App| {
        _ = app
            .init_asset::<Image>()
            .init_asset::<Shader>()
            .init_asset::<bevy::mesh::skinning::SkinnedMeshInverseBindposes>()
    };
    let plugins =
        (InputPlugin, WindowPlugin::default(), assets, bevy::gizmos::GizmoPlugin, WorkbenchPlugin::default());
    let mut game = Game::with(
        AssetPlugin { file_path: folder.into(), watch_for_changes_override: Some(false), ..default() },
        plugins,
    );
    game.init_resource::<Drawn>().add_systems(
        PostUpdate,
        record.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput),
    );
    game.world_mut().resource_mut::<Workbench>().page = page;
    game.spawn(camera());
    let cave = game.spawn(Cave::default().with_recipe(recipe));
    game.await_event::<CaveReady>();
    context(&mut game).all_styles_mut(|style| style.animation_time = 0.0);
    game.step(3);
    (game, cave)
}

fn context(game: &mut Game) -> egui::Context {
    let world = game.world_mut();
    world.query::<&mut EguiContext>().single_mut(world).unwrap().get_mut().clone()
}

/// The middle of each text that starts with `start`.
fn find(game: &Game, start: &str) -> Vec<Vec2> {
    let texts = game.world().resource::<Drawn>().texts.iter();
    texts.filter(|(text, _)| text.starts_with(start)).map(|&(_, at)| at).collect()
}

/// Clicks the last text that starts with each of `starts`, in turn.
#[track_caller]
fn click(game: &mut Game, starts: &[&str]) {
    for start in starts {
        let texts = &game.world().resource::<Drawn>().texts;
        let is_exact = texts.iter().any(|(text, _)| text == start);
        let found =
            texts.iter().rfind(|(text, _)| if is_exact { text == start } else { text.starts_with(start) });
        let Some(&(_, at)) = found else { panic!("{start:?} is not among {texts:?}") };
        press(game, at);
    }
}

fn press(game: &mut Game, at: Vec2) {
    for button in [None, Some(ButtonState::Pressed), Some(ButtonState::Released)] {
        point(game, at, button);
    }
    game.step(2);
}

fn drag(game: &mut Game, from: Vec2, to: Vec2) {
    let (down, up) = (Some(ButtonState::Pressed), Some(ButtonState::Released));
    for (at, button) in [(from, None), (from, down), (from.midpoint(to), None), (to, None), (to, up)] {
        point(game, at, button);
    }
}

/// Clicks the arrow to the left of the last checkbox whose text starts with `start`.
fn unfold(game: &mut Game, start: &str) {
    let (text, at) = game
        .world()
        .resource::<Drawn>()
        .texts
        .iter()
        .rfind(|(text, _)| text.starts_with(start))
        .unwrap()
        .clone();
    let width = context(game)
        .fonts_mut(|fonts| fonts.layout_no_wrap(text, egui::FontId::proportional(13.0), default()).size().x);
    press(game, at - Vec2::X * (width / 2.0 + 28.0));
}

/// Where a place in a bounded cave is on the map.
fn on_map(game: &Game, place: Vec3) -> Vec2 {
    let map = game.world().resource::<Drawn>().picture.unwrap();
    let width =
        game.get::<LoadedCave>(game.world().resource::<Workbench>().cave.unwrap()).grid().sector_size().x;
    Vec2::new(map.min.x, map.min.y) + (place.xz() + 0.25) * map.width() / width
}

fn type_text(game: &mut Game, text: &str) {
    let world = game.world_mut();
    let mut input = world.query::<&mut bevy_egui::EguiInput>().single_mut(world).unwrap();
    let end = egui::Event::Key {
        key: egui::Key::End,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: default(),
    };
    input.events.extend([end, egui::Event::Text(text.into())]);
    game.step(2);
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
    let (mut game, cave) = with_panel(Recipe::default(), Page::Tune);
    game.caves(|caves| caves.dig(Brush::sphere(ROOM, 2.0)).unwrap());
    for page in [Page::Recipe, Page::Map, Page::Stages, Page::Sweep, Page::Tune] {
        game.world_mut().resource_mut::<Workbench>().page = page;
        game.step(10);
    }
    assert!(recipe(&game, cave) == Recipe::default() && game.get::<LoadedCave>(cave).edit_count() == 1);
}

#[test]
fn dragging_the_threshold_fixes_it_with_one_attempt_and_is_kept_from_the_game() {
    let (mut game, cave) = with_panel(Recipe::default(), Page::Tune);
    let wants_pointer = |game: &Game| game.world().resource::<EguiWantsInput>().wants_any_pointer_input();
    point(&mut game, Vec2::new(900.0, 300.0), None);
    assert!(!wants_pointer(&game));
    point(&mut game, Vec2::new(200.0, 660.0), None);
    assert!(wants_pointer(&game));
    let y = find(&game, "threshold")[0].y;
    for (x, button) in
        [(50.0, None), (50.0, Some(ButtonState::Pressed)), (70.0, None), (80.0, Some(ButtonState::Released))]
    {
        point(&mut game, Vec2::new(x, y), button);
    }
    // Each pause in the drag may have had its own `CaveReady`.
    game.settle(cave);
    let tuned = recipe(&game, cave);
    assert!(tuned.attempts == 1 && matches!(tuned.levels[0].caverns.threshold, Threshold::Fixed(_)));
    let saved = caves_core::CaveWorld::generate(&Recipe::from_ron(tuned.to_ron()).unwrap(), 0).unwrap();
    assert_eq!(saved.sample_hash(), game.get::<LoadedCave>(cave).sample_hash());
}

#[test]
fn every_field_that_a_recipe_writes_has_a_control_and_showing_it_changes_nothing() {
    let mut features = preset("hillside");
    let level = &mut features.levels[0];
    (level.automaton, level.side_tunnels) = (Some(default()), Some(default()));
    (level.palette, level.props) = (Palette::Custom(default()), vec![default()]);
    for shown in [features, Recipe::default(), preset("dungeon"), preset("mine"), preset("mission")] {
        let (mut game, cave) = with_panel(small("()"), Page::Recipe);
        game.get_mut::<Cave>(cave).recipe = shown.clone().into();
        context(&mut game).memory_mut(|memory| memory.set_everything_is_visible(true));
        game.step(4);
        let texts = &game.world().resource::<Drawn>().texts;
        let written = Recipe { levels: shown.levels[..1].into(), ..shown.clone() }.to_ron();
        let before_colons = written.split_inclusive(':').filter_map(|part| part.strip_suffix(':'));
        let fields = before_colons.filter_map(|part| part.rsplit([' ', '(']).next());
        for field in fields.filter(|&field| field != "levels").map(|field| field.replace('_', " ")) {
            assert!(texts.iter().any(|(text, _)| text.contains(&field)), "{field} has no control");
        }
        assert_eq!(recipe(&game, cave), shown);
    }
}

#[test]
fn whatever_is_switched_on_added_or_chosen_starts_out_valid() {
    let (mut game, cave) = with_panel(Recipe::default(), Page::Recipe);
    let level = |game: &Game| recipe(game, cave).levels.remove(0);
    let cases: [(&[&str], fn(&Level) -> bool); _] = [
        (&["automaton"], |level| level.automaton == Some(default())),
        (&["dripstone"], |level| level.dripstone.is_none()),
        (&["terrain", "entrance height"], |level| level.terrain.unwrap().entrance_height.is_some()),
        (&["floor plan", "floor"], |level| level.floor_plan.as_ref().unwrap().floor.is_some()),
        (&["anchors", "Add"], |level| level.anchors().last().unwrap().name == "anchor 1"),
        (&["protected", "Add", "Walls", "Sphere"], |level| {
            format!("{:?}", level.protected().last()).contains("Sphere")
        }),
        (&["props", "Add", "place", "reachable from", "reachable by"], |level| {
            level.props[0].place.reachable_by.is_some()
        }),
        (&["Ice", "Custom"], |level| level.palette == Palette::Custom(Palette::Ice.colors())),
        (&["caverns", "Fixed"], |level| matches!(level.caverns.threshold, Threshold::Fixed(_))),
    ];
    for (clicks, holds) in cases {
        context(&mut game).data_mut(|data| data.clear());
        game.get_mut::<Cave>(cave).recipe = Recipe::default().into();
        game.step(3);
        click(&mut game, clicks);
        assert!(holds(&level(&game)), "{clicks:?} gave {:?}", level(&game));
        assert_eq!(recipe(&game, cave).validate(), Ok(()), "{clicks:?}");
    }
}

#[test]
fn links_and_props_follow_an_anchor_that_is_renamed_or_removed() {
    let above = r#"(anchors: [(name: "top", position: (24, -20, 8), open: true)], links: [("top", "b")], links_down: [("top", "b")])"#;
    let (mut game, cave) = with_panel(small(&format!("{above}, {LINKED}")), Page::Recipe);
    click(&mut game, &["1"]);
    // The arrow that opens a section lies to the left of its checkbox.
    let arrow = find(&game, "anchors")[0].with_x(14.0);
    press(&mut game, arrow);
    click(&mut game, &["b"]);
    type_text(&mut game, "ay");
    assert_eq!(recipe(&game, cave), small(&format!("{above}, {LINKED}").replace("\"b\"", "\"bay\"")));
    click(&mut game, &["Remove"]);
    assert!(
        recipe(&game, cave)
            .levels
            .iter()
            .all(|level| level.links().is_empty() && level.links_down().is_empty())
    );
}

#[test]
fn the_panel_moves_to_whichever_camera_draws() {
    let (mut game, _) = with_panel(small("()"), Page::Map);
    let holder = |game: &mut Game| {
        game.step(4);
        assert_eq!(find(game, "Reroll").len(), 1);
        game.world_mut().query_filtered::<Entity, With<EguiContext>>().single(game.world()).unwrap()
    };
    let first = holder(&mut game);
    game.world_mut().despawn(first);
    game.step(2);
    let second = game.spawn(camera());
    assert_eq!(holder(&mut game), second);
    let third = game.spawn(camera());
    assert_eq!(holder(&mut game), second);
    game.get_mut::<Camera>(second).is_active = false;
    assert_eq!(holder(&mut game), third);
    // Only the workbench's crate asks for the clipboard, which "Copy" needs.
    assert!(game.world().contains_resource::<bevy_egui::EguiClipboard>());
}

#[test]
fn the_map_fits_a_texture_however_far_apart_the_viewers_are() {
    let recipe = Recipe::from_ron("(extent: Endless, levels: [(anchors: [])])").unwrap();
    let (mut game, cave) = with_panel(small("()"), Page::Map);
    let world = game.world_mut();
    world.query::<&mut CaveViewer>().single_mut(world).unwrap().radius = 8.0;
    game.spawn((CaveViewer { radius: 8.0 }, Transform::from_xyz(3000.0, -8.0, 0.0)));
    game.get_mut::<Cave>(cave).recipe = recipe.into();
    game.until(|game| game.get::<LoadedCave>(cave).loaded_samples().is_some_and(|all| all.size().x > 6000));
    game.step(30);
    let textures = context(&mut game).tex_manager();
    let maps = textures
        .read()
        .allocated()
        .filter(|(_, meta)| meta.name == "cave slice")
        .map(|(_, meta)| meta.size)
        .collect::<Vec<_>>();
    assert!(matches!(maps[..], [[1..=2048, 1..=2048]]), "{maps:?}");
}

#[test]
fn an_added_level_can_be_walked_to_and_leaves_no_link_behind_when_removed() {
    let (mut game, cave) = with_panel(Recipe::default(), Page::Recipe);
    click(&mut game, &["Add a level", "0", "links down"]);
    let world = caves_core::CaveWorld::generate(&recipe(&game, cave), 0).unwrap();
    let exit = world
        .anchors()
        .filter(|anchor| anchor.name == "exit")
        .map(|exit| exit.position)
        .min_by(|a, b| a.y.total_cmp(&b.y));
    assert!(exit.unwrap().y < -32.0);
    assert!(world.find_path(world.entrance().unwrap(), exit.unwrap(), &default(), default()).is_ok());
    click(&mut game, &["1", "Remove this level"]);
    assert_eq!(recipe(&game, cave), Recipe::default());
}

#[test]
fn anchors_that_no_link_reaches_are_named() {
    let (game, _) = with_panel(small(r#"(links: [("entrance", "hall")])"#), Page::Tune);
    assert_eq!(find(&game, "No link reaches exit.").len(), 1);
}

#[test]
fn a_fitted_default_is_shown_as_it_is_used_and_an_edit_keeps_it() {
    let (mut game, cave) = with_panel(small("(caverns: (enabled: false))"), Page::Tune);
    assert_eq!(find(&game, "100").len(), 1, "with no caverns, the most air is 100 %");
    let slider = find(&game, "least volume")[0].with_x(20.0);
    press(&mut game, slider);
    assert!(matches!(recipe(&game, cave).levels[0].volume_percent, (1.0..12.0, 100.0)));
}

#[test]
fn the_settings_of_a_games_own_stage_are_kept_and_can_be_typed() {
    let (mut game, cave) = with_panel(small(r#"(settings: {"vault": Round(radius: 7)})"#), Page::Recipe);
    click(&mut game, &["walkable", "settings", "a name"]);
    type_text(&mut game, "ramp");
    click(&mut game, &["Add", "()"]);
    // Halfway, this is not RON.
    type_text(&mut game, "/* steep");
    type_text(&mut game, " */");
    assert_eq!(find(&game, "()/* steep */").len(), 1);
    let level = recipe(&game, cave).levels.remove(0);
    assert!(level.walkable && level.settings.stages().eq(["ramp", "vault"]));
    assert!(recipe(&game, cave).to_ron().contains("Round(radius: 7)"));
}

#[test]
fn any_numbers_can_be_shown() {
    let (mut game, cave) = with_panel(small("()"), Page::Recipe);
    context(&mut game).memory_mut(|memory| memory.set_everything_is_visible(true));
    let levels = vec![
        Level {
            terrain: Some(default()),
            floor_plan: Some(default()),
            automaton: Some(default()),
            ..default()
        };
        2
    ];
    for extent in [caves_core::Extent::Bounded, caves_core::Extent::Endless] {
        for (voxel_size, chunks) in [
            (0.5, 0),
            (0.5, u32::MAX),
            (0.5, 1 << 30),
            (0.5, 1 << 14),
            (0.0, 2),
            (-1.0, 2),
            (1e38, 2),
            (f32::NAN, 2),
        ] {
            let shown = Recipe {
                extent,
                voxel_size,
                sector_chunks: UVec3::splat(chunks),
                levels: levels.clone(),
                ..default()
            };
            game.get_mut::<Cave>(cave).recipe = shown.clone().into();
            game.step(2);
            assert_eq!(recipe(&game, cave).to_ron(), shown.to_ron());
        }
    }
}

#[test]
fn a_stage_is_only_drawn_and_leaving_its_page_ends_that() {
    let (mut game, cave) = with_panel(small("()"), Page::Stages);
    let hash = game.get::<LoadedCave>(cave).sample_hash();
    game.until(|game| !find(game, "caverns").is_empty());
    game.step(2);
    for (clicked, has_preview) in [("caverns", true), ("Tune", false)] {
        click(&mut game, &[clicked]);
        let loaded = game.get::<LoadedCave>(cave);
        assert_eq!((loaded.has_preview(), loaded.sample_hash()), (has_preview, hash));
    }
}

#[test]
fn copy_sends_the_seed_to_a_clipboard_that_the_plugin_brings() {
    let (mut game, cave) = with_panel(small("()"), Page::Tune);
    game.get_mut::<Cave>(cave).seed = 4242;
    game.await_event::<CaveReady>();
    click(&mut game, &["Copy"]);
    assert_eq!(game.world().resource::<Drawn>().commands, [egui::OutputCommand::CopyText("4242".into())]);
    // The type exists only with the feature, which nothing but `bevy_caves_egui` turns on.
    assert!(game.world().contains_resource::<bevy_egui::EguiClipboard>());
}

#[test]
fn a_palette_chosen_for_a_save_of_release_0_1_keeps_its_digs() {
    let (mut game, cave) = with_panel(small("()"), Page::Recipe);
    game.caves(move |caves| {
        caves.load(cave, "crates/caves_core/tests/fixtures/release_0_1/props.compact.cavesave")
    });
    game.await_event::<CaveReady>();
    game.step(3);
    let state = |game: &Game| {
        let loaded = game.get::<LoadedCave>(cave);
        (loaded.edit_count(), loaded.state_hash(), loaded.generator().recipe().levels[0].palette)
    };
    let (edits, hash, palette) = state(&game);
    click(&mut game, &[&format!("{palette:?}"), "Ice"]);
    game.await_event::<CaveReady>();
    assert!(edits > 0 && state(&game) == (edits, hash, Palette::Ice));
    click(&mut game, &["Undo"]);
    game.await_event::<CaveReady>();
    assert_eq!(state(&game), (edits, hash, palette));
}

#[test]
fn a_stock_materials_look_is_changed_with_a_picker_and_sliders_and_the_digs_are_kept() {
    let (mut game, cave) = with_panel(Recipe::from_ron(BEDDED).unwrap(), Page::Recipe);
    game.caves(|caves| caves.dig(Brush::sphere(Vec3::new(8.0, -16.0, 8.0), 4.0)).unwrap());
    let state = |game: &Game| {
        let loaded = game.get::<LoadedCave>(cave);
        let gold = &loaded.materials()[loaded.material_id("gold").unwrap()];
        ((loaded.edit_count(), loaded.state_hash()), gold.look.clone().unwrap())
    };
    let (digs, stock) = state(&game);
    click(&mut game, &["materials"]);
    unfold(&mut game, "look");
    let slider = find(&game, "glow")[0].with_x(100.0);
    press(&mut game, slider);
    let swatch = find(&game, "color")[0] - Vec2::X * 40.0;
    press(&mut game, swatch);
    // The picker opens below its swatch, and is mostly a field of shades.
    press(&mut game, swatch + Vec2::new(60.0, 160.0));
    game.until(|game| state(game).1.color != stock.color);
    let (kept, look) = state(&game);
    assert!(kept == digs && digs.0 == 1 && look.glow > stock.glow, "{look:?}");
}

#[test]
fn a_deposit_picks_any_material_and_follows_one_that_is_renamed_or_removed() {
    let (mut game, cave) = with_panel(Recipe::from_ron(BEDDED).unwrap(), Page::Recipe);
    let deposits = |game: &Game| {
        let recipe = recipe(game, cave);
        assert_eq!(recipe.validate(), Ok(()));
        let deposits = recipe.levels[0].geology.iter().flat_map(|geology| &geology.deposits);
        deposits.map(|deposit| deposit.material.clone()).collect::<Vec<_>>()
    };
    unfold(&mut game, "geology");
    click(&mut game, &["deposits", "gold", "coal"]);
    assert_eq!(deposits(&game), ["slate", "coal"]);
    assert_eq!(recipe(&game, cave).materials.len(), 1, "a stock material need not be listed");

    click(&mut game, &["deposits", "materials", "slate"]);
    type_text(&mut game, "s");
    assert_eq!(deposits(&game), ["slates", "coal"]);
    let remove = find(&game, "Remove")[0];
    press(&mut game, remove);
    assert_eq!(deposits(&game), ["coal"]);
}

#[test]
fn new_geology_deposits_and_materials_start_out_valid() {
    let (mut game, cave) = with_panel(small("()"), Page::Recipe);
    let clicks = [
        "geology",
        "deposits",
        "Add",
        "Beds",
        "Seams",
        "Seams",
        "Nodules",
        "Nodules",
        "Soil",
        "Soil",
        "Mass",
        "deposits",
        "materials",
        "Add",
        "Add",
    ];
    for clicked in clicks {
        click(&mut game, &[clicked]);
        assert_eq!(recipe(&game, cave).validate(), Ok(()), "after {clicked}");
    }
    let made = recipe(&game, cave);
    assert!(made.materials.last().is_some_and(|material| material.name == "material 2"));
    assert!(!made.levels[0].geology.as_ref().unwrap().deposits.is_empty());
}

#[test]
fn the_maps_legend_names_the_materials_that_it_shows() {
    let (mut game, _) = with_panel(Recipe::from_ron(BEDDED).unwrap(), Page::Map);
    let is_named =
        |game: &Game| ["limestone", "slate", "gold", "bedrock"].map(|name| !find(game, name).is_empty());
    assert_eq!(is_named(&game), [false, false, false, true], "the top is protected");
    let world = game.world_mut();
    world.query_filtered::<&mut Transform, With<CaveViewer>>().single_mut(world).unwrap().translation.y =
        -16.0;
    game.step(30);
    assert_eq!(is_named(&game), [true; 4]);
}

#[test]
fn an_anchor_is_dragged_on_the_map_in_one_step_of_undo_and_stays_in_its_level() {
    let start = small("(), ()");
    let (mut game, cave) = with_panel(start.clone(), Page::Map);
    let halls = |game: &Game| {
        let halls = game.get::<LoadedCave>(cave).anchors().filter(|anchor| anchor.name == "hall");
        halls.map(|hall| hall.position).collect::<Vec<_>>()
    };
    let before = halls(&game);
    // It is held off its middle, and must not jump to the pointer.
    let [from, to] = [before[0], Vec3::new(10.0, 0.0, 24.0)].map(|place| on_map(&game, place + 1.0));
    drag(&mut game, from, to);
    game.await_event::<CaveReady>();
    assert_eq!(halls(&game), [before[0].with_x(10.0).with_z(24.0), before[1]]);
    game.step(2);
    drag(&mut game, to, to + Vec2::X * 900.0);
    game.await_event::<CaveReady>();
    assert_eq!(halls(&game)[0], before[0].with_x(29.5).with_z(24.0));
    click(&mut game, &["Undo", "Undo"]);
    assert_eq!(recipe(&game, cave), start);
    game.settle(cave);

    let rock = on_map(&game, Vec3::new(3.0, 0.0, 29.0));
    drag(&mut game, rock, from);
    assert_eq!(recipe(&game, cave), start);
}

#[test]
fn a_saved_recipe_joins_the_presets_and_is_there_on_the_next_run() {
    let folder = tempfile::tempdir().unwrap();
    let assets = folder.path().join("assets").display().to_string();
    let shown = |game: &Game, cave| game.get::<LoadedCave>(cave).generator().recipe().clone();
    let (first, second) = (small("()"), small("(walkable: true)"));
    let (mut game, cave) = with_panel_and_assets(first.clone(), Page::Recipe, &assets);
    click(&mut game, &["Save", "default", "my"]);
    game.until(|game| {
        matches!(game.get::<Cave>(cave).recipe, CaveRecipe::Asset(_)) && !find(game, "walkable").is_empty()
    });
    // Saved again, it is listed once and loads as it now is.
    click(&mut game, &["walkable", "Save", "Replace"]);
    assert_eq!(game.world().resource::<Workbench>().presets, ["caves/my.cave.ron"]);
    game.until(|game| matches!(game.get::<Cave>(cave).recipe, CaveRecipe::Asset(_)));
    game.until(|game| shown(game, cave) == second.clone().resolved());

    std::fs::write(format!("{assets}/caves/by_hand.cave.ron"), "()").unwrap();
    let (mut game, cave) = with_panel_and_assets(first.clone(), Page::Recipe, &assets);
    assert_eq!(game.world().resource::<Workbench>().presets, ["caves/my.cave.ron"]);
    // One that the asset server cannot reach is offered too.
    click(&mut game, &[&assets]);
    type_text(&mut game, ".d/../../../far.cave.ron");
    click(&mut game, &["Save", "walkable", "far", "far"]);
    assert!(folder.path().join("far.cave.ron").exists() && recipe(&game, cave) == first);
}

#[test]
fn a_seeded_anchor_is_pinned_where_it_is_dropped() {
    let (mut game, cave) = with_panel(small("(vary_anchors: true)"), Page::Map);
    let hall = |game: &Game| {
        game.get::<LoadedCave>(cave).anchors().find(|anchor| anchor.name == "hall").unwrap().position
    };
    let before = hall(&game);
    let wanted = before + Vec3::X * 2.0 * (16.0 - before.x).signum();
    let [from, to] = [before, wanted].map(|place| on_map(&game, place));
    drag(&mut game, from, to);
    game.await_event::<CaveReady>();
    game.get_mut::<Cave>(cave).seed = 7;
    game.await_event::<CaveReady>();
    assert_eq!(hall(&game), wanted);
}

#[test]
fn a_dragged_room_is_pinned_and_a_place_where_it_cannot_go_is_refused() {
    let start = Recipe::from_ron(
        r#"(rooms: [(name: "cell", shapes: [Air(Box(center: (0, 1.5, 0), half_size: (2, 1.5, 2)))])],
            levels: [(anchors: [], rooms: [(pool: [("cell", 1)], count: (2, 2))])])"#,
    );
    let (mut game, cave) = with_panel(start.unwrap(), Page::Map);
    let poses = |game: &Game| {
        let rooms = game.get::<LoadedCave>(cave).sectors().flat_map(|sector| &sector.survey().rooms);
        rooms.map(|room| room.pose).collect::<Vec<_>>()
    };
    let mut pose = poses(&game)[1];
    for (x, z) in [(12.0, 50.0), (48.0, 14.0)] {
        let [from, to] = [pose.position, Vec3::new(x, 0.0, z)].map(|place| on_map(&game, place));
        drag(&mut game, from, to);
        game.await_event::<CaveReady>();
        game.step(2);
        (pose.position.x, pose.position.z) = (x, z);
        assert!(poses(&game).len() == 2 && poses(&game).contains(&pose), "{:?}", poses(&game));
    }
    let pinned = recipe(&game, cave);
    let [from, lift_shaft] = [pose.position, Vec3::splat(32.0)].map(|place| on_map(&game, place));
    drag(&mut game, from, lift_shaft);
    assert!(recipe(&game, cave) == pinned && find(&game, "It cannot go there").len() == 1);
}

#[test]
fn a_new_room_can_be_put_in_a_pool_which_follows_its_name() {
    let (mut game, cave) = with_panel(Recipe::default(), Page::Recipe);
    click(&mut game, &["hand-made rooms", "Add", "rooms", "Add", "room 1"]);
    type_text(&mut game, "b");
    let made = recipe(&game, cave);
    assert!(made.levels[0].rooms[0].pool == [("room 1b".into(), 1.0)] && made.validate().is_ok());
    let remove = find(&game, "Remove")[0];
    press(&mut game, remove);
    assert_eq!(recipe(&game, cave), Recipe::default());
}

#[test]
fn a_mission_that_is_switched_on_is_valid_and_its_graph_leads_to_each_room() {
    let (mut game, cave) = with_panel(Recipe::default(), Page::Recipe);
    click(&mut game, &["mission"]);
    assert_eq!(recipe(&game, cave).validate(), Ok(()));
    game.await_event::<CaveReady>();
    click(&mut game, &["Map"]);
    let plan = game.get::<LoadedCave>(cave).mission().unwrap().clone();
    let height = |game: &Game, name: &str| find(game, name).last().unwrap().y;
    assert!(
        height(&game, "entrance") < height(&game, "red lock")
            && height(&game, "red lock") < height(&game, "exit")
    );
    let world = game.world_mut();
    let viewer = world.query_filtered::<Entity, With<CaveViewer>>().single(world).unwrap();
    for room in &plan.rooms {
        // The legend above the graph follows the viewer's height.
        game.step(20);
        click(&mut game, &[&room.name]);
        game.until(|game| game.world().get::<StartAt>(viewer).is_none());
        assert!(game.position(viewer).distance(room.position) < 2.0, "{} is not reached", room.name);
    }
}
