//! The 2D layouts: choose a method, move its sliders, share the seed, and play it step by step.

use bevy::prelude::*;
use bevy_egui::{
    EguiContexts, EguiPlugin, EguiPrimaryContextPass,
    egui::{self, Color32, Slider, Ui},
};
use caves_layouts::{LayoutError, LayoutRecipe, Playback, steps::*};

macro_rules! presets {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../assets/layouts/", $name, ".layout.ron")))),*] };
}
const PRESETS: [(&str, &str); 8] =
    presets!("cellular", "von_neumann", "perlin", "walk", "tunnel", "bsp", "rooms", "hybrid");

fn main() {
    App::new()
        .add_plugins((DefaultPlugins, EguiPlugin::default()))
        .add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d))
        .add_systems(EguiPrimaryContextPass, show)
        .run();
}

struct Studio {
    preset: usize,
    recipe: LayoutRecipe,
    seed: String,
    run: Result<Playback, LayoutError>,
    playing: bool,
    /// Seconds since the last frame was shown.
    waited: f32,
}

impl Default for Studio {
    fn default() -> Self {
        let (recipe, seed) = (preset(0), String::from("moria"));
        Self { preset: 0, run: recipe.play(seed.as_str()), recipe, seed, playing: true, waited: 0.0 }
    }
}

fn preset(number: usize) -> LayoutRecipe {
    LayoutRecipe::from_ron(PRESETS[number].1).expect("the shipped layouts are valid")
}

fn show(mut contexts: EguiContexts, mut studio: Local<Studio>, time: Res<Time>) -> Result {
    let context = contexts.ctx_mut()?;
    let layer =
        egui::UiBuilder::new().layer_id(egui::LayerId::background()).max_rect(context.viewport_rect());
    let mut root = Ui::new(context.clone(), "layouts".into(), layer);
    egui::Panel::left("settings").default_size(320.0).show(&mut root, |ui| {
        let before = (studio.recipe.clone(), studio.seed.clone());
        settings(ui, &mut studio);
        if (&studio.recipe, &studio.seed) != (&before.0, &before.1) {
            studio.run = studio.recipe.play(studio.seed.as_str());
            if let (false, Ok(run)) = (studio.playing, &mut studio.run) {
                run.seek(run.last_frame());
            }
        }
    });
    egui::CentralPanel::default().show(&mut root, |ui| {
        let Studio { run, playing, waited, .. } = &mut *studio;
        match run {
            Ok(run) => {
                *waited += time.delta_secs();
                transport(ui, run, playing, waited);
                map(ui, run);
            }
            Err(error) => _ = ui.colored_label(Color32::LIGHT_RED, error.to_string()),
        }
    });
    Ok(())
}

fn settings(ui: &mut Ui, studio: &mut Studio) {
    ui.horizontal_wrapped(|ui| {
        for (number, (name, _)) in PRESETS.iter().enumerate() {
            if ui.selectable_value(&mut studio.preset, number, *name).clicked() {
                studio.recipe = preset(number);
            }
        }
    });
    ui.horizontal(|ui| {
        ui.add(egui::TextEdit::singleline(&mut studio.seed).desired_width(160.0));
        if ui.button("Copy").clicked() {
            ui.copy_text(studio.seed.clone());
        }
        if ui.button("Reroll").clicked() {
            studio.seed = ui.input(|input| (input.time * 1e6) as u64 % 1_000_000).to_string();
        }
    });
    ui.add(Slider::new(&mut studio.recipe.size.x, 16..=256).text("width"));
    ui.add(Slider::new(&mut studio.recipe.size.y, 16..=256).text("height"));
    studio.recipe.steps.iter_mut().for_each(|step| _ = ui.group(|ui| step_settings(ui, step)));
}

fn step_settings(ui: &mut Ui, step: &mut AnyStep) {
    ui.strong(step.as_step().name());
    macro_rules! sliders {
        ($step:ident: $($field:ident $range:expr),*) => {{
            $(ui.add(Slider::new(&mut $step.$field, $range).text(stringify!($field)));)*
        }};
    }
    match step {
        AnyStep::Cellular(step) => {
            sliders!(step: rounds 0..=12);
            if let Some(fill) = &mut step.fill {
                ui.add(Slider::new(fill, 0.0..=1.0).text("fill"));
            }
            ui.checkbox(&mut step.edges_are_walls, "edges are walls");
            ui.horizontal(|ui| {
                [Rule::Majority, Rule::FiveOfEight]
                    .map(|rule| ui.radio_value(&mut step.rule, rule.clone(), format!("{rule:?}")))
            });
        }
        AnyStep::Perlin(step) => sliders!(step: scale 2.0..=40.0, octaves 1..=6, threshold -0.5..=0.5),
        AnyStep::Walk(step) => {
            sliders!(step: floor_percent 1.0..=80.0);
            ui.horizontal(|ui| {
                [4, 8].map(|count| ui.radio_value(&mut step.directions, count, format!("{count} directions")))
            });
        }
        AnyStep::Tunnel(step) => {
            sliders!(step: min_width 1..=16, max_width 1..=24, roughness 0.0..=1.0, curviness 0.0..=1.0, max_path_change 1..=6)
        }
        AnyStep::Bsp(step) => {
            sliders!(step: min_leaf 6..=40, min_room 2..=16, max_aspect 1.0..=3.0, corridor_width 1..=4)
        }
        AnyStep::Rooms(step) => {
            sliders!(step: count 1..=80, min_size 2..=16, max_size 2..=24, gap 1..=8, loops 0.0..=1.0, corridor_width 1..=4)
        }
        AnyStep::Erode(step) => sliders!(step: chance 0.0..=1.0, rounds 0..=8),
        AnyStep::DropRooms(step) => sliders!(step: min_cells 0..=200),
        AnyStep::DropPillars(step) => sliders!(step: min_cells 0..=200),
        AnyStep::JoinRooms(step) => sliders!(step: width 1..=6),
        _ => {}
    }
}

fn transport(ui: &mut Ui, run: &mut Playback, playing: &mut bool, waited: &mut f32) {
    ui.horizontal(|ui| {
        if ui.button(if *playing { "Pause" } else { "Play" }).clicked() {
            *playing ^= true;
            run.seek(if *playing && run.frame() == run.last_frame() { 0 } else { run.frame() });
        }
        if ui.button("Step").clicked() {
            *playing = false;
            run.advance();
        }
        let mut frame = run.frame();
        if ui
            .add(Slider::new(&mut frame, 0..=run.last_frame()).text(run.step_name().unwrap_or_default()))
            .changed()
        {
            run.seek(frame);
        }
    });
    // A whole run takes about four seconds.
    if *playing && *waited > 4.0 / run.last_frame().max(1) as f32 {
        (*playing, *waited) = (run.advance(), 0.0);
    }
}

fn map(ui: &mut Ui, run: &Playback) {
    let (grid, size) = (run.grid(), run.grid().size().as_ivec2());
    let (response, painter) = ui.allocate_painter(ui.available_size(), egui::Sense::hover());
    let scale = (response.rect.size() / egui::vec2(size.x as f32, size.y as f32)).min_elem().floor().max(1.0);
    let place = |cell: IVec2| {
        (response.rect.min + egui::vec2(cell.x as f32 + 0.5, cell.y as f32 + 0.5) * scale).round()
    };
    let mut cells = egui::Mesh::default();
    for cell in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
        let color = if grid.is_floor(cell) {
            Color32::from_rgb(205, 190, 160)
        } else {
            Color32::from_rgb(48, 42, 46)
        };
        cells.add_colored_rect(egui::Rect::from_center_size(place(cell), egui::Vec2::splat(scale)), color);
    }
    painter.add(cells);
    if run.frame() == run.last_frame() {
        let layout = run.layout();
        for &[a, b] in &layout.links {
            painter.line_segment(
                [place(layout.rooms[a].center), place(layout.rooms[b].center)],
                (1.5, Color32::from_rgb(40, 110, 220)),
            );
        }
        painter.circle_filled(place(layout.start), 6.0, Color32::GREEN);
        painter.circle_filled(place(layout.exit), 6.0, Color32::RED);
    }
}
