//! The panel's frame, and carrying its changes to the cave.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_caves::{
    Cave, CaveProgress, CaveRecipe, CaveView, CaveViewer, Caves, Recipe, RecipeAsset, Seed, StartAt,
};
use bevy_egui::{EguiContexts, egui};

use crate::{
    Page, Workbench, editor, history::History, map::Map, stages::Stages, status, sweep::Sweep, tuning,
};

const WIDTH: f32 = 340.0;
const MARGIN: f32 = 6.0;
const PAGES: [Page; 5] = [Page::Tune, Page::Recipe, Page::Map, Page::Stages, Page::Sweep];

/// What the panel remembers about the cave it works on.
#[derive(Default)]
pub(crate) struct Memory {
    cave: Option<Entity>,
    /// The context that holds the textures of `map` and `sweep`.
    context: Option<egui::Context>,
    level: usize,
    /// As typed, so that a word stays a word.
    seed_text: String,
    history: History,
    map: Map,
    stages: Stages,
    sweep: Sweep,
    #[cfg(not(target_arch = "wasm32"))]
    export: crate::export::Export,
    #[cfg(target_arch = "wasm32")]
    download: crate::download::Download,
}

pub(crate) fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut bench: ResMut<Workbench>,
    mut memory: Local<Memory>,
    // Recipes that were saved where the asset server cannot load them, by their paths.
    #[cfg_attr(target_arch = "wasm32", expect(unused_mut))] mut other_files: Local<
        BTreeMap<String, CaveRecipe>,
    >,
    #[cfg(not(target_arch = "wasm32"))] asset_folder: Res<crate::saved::AssetFolder>,
    mut caves: Caves,
    mut entities: Query<(Entity, &mut Cave, &CaveProgress, &mut CaveView)>,
    viewers: Query<(Entity, &GlobalTransform), With<CaveViewer>>,
    assets: Res<Assets<RecipeAsset>>,
    server: Res<AssetServer>,
    mut asset_events: MessageReader<AssetEvent<RecipeAsset>>,
) -> Result {
    let all: Vec<Entity> = entities.iter().map(|(entity, ..)| entity).collect();
    bench.cave = bench.cave.filter(|cave| all.contains(cave)).or(all.first().copied());
    let Some(entity) = bench.cave else { return Ok(()) };
    if memory.cave != Some(entity) {
        if let Some(earlier) = memory.cave {
            memory.stages.leave(&mut caves, earlier);
        }
        *memory = Memory { cave: Some(entity), ..default() };
    }
    let (memory, (_, mut cave, progress, mut view)) = (&mut *memory, entities.get_mut(entity)?);
    memory.history.follow(&mut cave, asset_events.read());
    if !bench.open || bench.page != Page::Stages {
        memory.stages.leave(&mut caves, entity);
    }
    let Some(context) = contexts.ctx_mut().ok().filter(|_| bench.open) else { return Ok(()) };
    if memory.context.replace(context.clone()).as_ref() != Some(context) {
        memory.map.forget_texture();
        memory.sweep.restart();
    }

    let before = cave.recipe.get(Some(&assets)).cloned();
    let (mut recipe, mut seed, mut jump) = (before.clone(), cave.seed, None);
    // A window, because egui does not count a bare panel as under the pointer, and clicks would reach the game.
    let window = egui::Window::new("Caves")
        .title_bar(false)
        .frame(egui::Frame::side_top_panel(&context.global_style()).inner_margin(MARGIN));
    let height = context.viewport_rect().height();
    window.fixed_pos([0.0, 0.0]).fixed_size([WIDTH, height]).show(context, |ui| {
        if all.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                all.iter().for_each(|&cave| {
                    _ = ui.selectable_value(&mut bench.cave, Some(cave), format!("Cave {cave}"))
                })
            });
        }
        if memory.history.controls(ui, &mut cave, &bench.presets, &other_files, &server) {
            jump = Some(StartAt::entrance());
        }
        seed_row(ui, &mut seed, &mut memory.seed_text);
        status::show(ui, caves.get(entity), progress, memory.history.file_error(&server), &mut jump);
        ui.separator();
        ui.horizontal(|ui| PAGES.map(|page| ui.selectable_value(&mut bench.page, page, format!("{page:?}"))));
        let Some(recipe) = recipe.as_mut().filter(|recipe| !recipe.levels.is_empty()) else { return };
        level_row(ui, recipe, &mut memory.level);
        ui.separator();
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match (bench.page, caves.get(entity)) {
                (Page::Tune, loaded) => tuning::show(ui, recipe, memory.level, loaded),
                (Page::Recipe, _) => {
                    #[cfg(not(target_arch = "wasm32"))]
                    if let Some(file) = memory.export.show(ui, recipe, seed, &asset_folder) {
                        match asset_folder.asset_path(file.as_ref()) {
                            // It may be loaded already, in an app that does not watch its files.
                            Some(path) if bench.presets.contains(&path) => server.reload(path),
                            Some(path) => bench.presets.push(path),
                            None => _ = other_files.insert(file.into(), recipe.clone().into()),
                        }
                    }
                    #[cfg(target_arch = "wasm32")]
                    memory.download.show(ui, recipe, seed);
                    editor::show(ui, recipe, &mut memory.level);
                }
                (Page::Map, Some(loaded)) => {
                    let viewer = viewers.iter().next().map(|(_, at)| loaded.to_cave(at.translation()));
                    jump = memory.map.show(ui, loaded, recipe, viewer).map(StartAt::point).or(jump.take());
                    crate::outside::controls(ui, &mut bench, view.reborrow(), memory.map.height);
                }
                (Page::Stages, Some(_)) => memory.stages.show(ui, &mut caves, entity, memory.level),
                (Page::Sweep, Some(loaded)) => memory.sweep.show(ui, loaded.generator(), &mut seed),
                (_, None) => _ = ui.spinner(),
            }
        });
    });

    // NaN equals nothing, so the text of the recipes decides whether a hand changed one.
    let edited = recipe.filter(|recipe| {
        Some(recipe) != before.as_ref() && Some(recipe.to_ron()) != before.as_ref().map(Recipe::to_ron)
    });
    let is_held = context.input(|input| input.pointer.any_down());
    if edited.is_some() || seed != cave.seed {
        memory.history.remember(&cave);
        if seed != std::mem::replace(&mut cave.seed, seed) {
            jump = Some(StartAt::entrance());
        }
        if let Some(recipe) = edited {
            cave.recipe = CaveRecipe::Value(recipe);
        }
    }
    memory.history.dragging &= is_held;
    if let Some((start, (viewer, _))) = jump.zip(viewers.iter().next()) {
        commands.entity(viewer).insert(start.in_cave(entity));
    }
    Ok(())
}

fn seed_row(ui: &mut egui::Ui, seed: &mut u64, text: &mut String) {
    ui.horizontal(|ui| {
        ui.label("Seed");
        let field =
            ui.add(egui::TextEdit::singleline(text).desired_width(170.0).hint_text("a number or a word"));
        if field.changed() && !text.trim().is_empty() {
            *seed = Seed::from(text.as_str()).0;
        }
        if ui.button("Copy").clicked() {
            ui.copy_text(text.clone());
        }
        if ui.button("Reroll").clicked() {
            let moment = ui.input(|input| (input.time * 1000.0) as i32);
            *seed = Seed(*seed).derive("reroll", [moment]).0 % 1_000_000;
        }
        if !field.has_focus() && Seed::from(text.as_str()).0 != *seed {
            *text = seed.to_string();
        }
    });
}

fn level_row(ui: &mut egui::Ui, recipe: &Recipe, level: &mut usize) {
    let count = recipe.levels.len();
    *level = (*level).min(count - 1);
    if count > 1 {
        ui.horizontal_wrapped(|ui| {
            ui.label("Level");
            (0..count).for_each(|number| _ = ui.selectable_value(level, number, number.to_string()));
        });
    }
}
