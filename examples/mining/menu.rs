//! The screens before and after play.

use bevy::{
    prelude::*,
    window::{CursorGrabMode, CursorOptions},
};
use bevy_caves::CaveProgress;
use bevy_egui::{EguiContexts, EguiPrimaryContextPass, egui};

use crate::game::{Begin, Miner, News, SaveFile, Screen, SeedText};

pub fn plugin(app: &mut App) {
    let grab = |grabs: bool| {
        move |mut cursor: Single<&mut CursorOptions>| {
            (cursor.visible, cursor.grab_mode) =
                (!grabs, if grabs { CursorGrabMode::Locked } else { CursorGrabMode::None })
        }
    };
    app.add_systems(EguiPrimaryContextPass, show.run_if(not(in_state(Screen::Playing))))
        .add_systems(OnEnter(Screen::Playing), grab(true))
        .add_systems(OnExit(Screen::Playing), grab(false));
}

fn show(
    mut commands: Commands,
    mut contexts: EguiContexts,
    mut seed: ResMut<SeedText>,
    screen: Res<State<Screen>>,
    progress: Query<&CaveProgress>,
    file: Res<SaveFile>,
    miner: Res<Miner>,
    news: Res<News>,
) -> Result {
    let window = egui::Window::new("The Vault").anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]);
    window.collapsible(false).resizable(false).show(contexts.ctx_mut()?, |ui| match **screen {
        Screen::Menu => {
            ui.horizontal(|ui| (ui.label("Seed"), ui.text_edit_singleline(&mut seed.0)));
            if ui.button("New game (Enter)").clicked() {
                commands.trigger(Begin::NewGame);
            }
            if ui.add_enabled(file.0.exists(), egui::Button::new("Continue (F9)")).clicked() {
                commands.trigger(Begin::Continue);
            }
            ui.label(&news.0);
        }
        Screen::Escaped => {
            _ = ui.heading(format!("You got out with {:.1} m³ of gold.\nEsc goes to the menu.", miner.gold))
        }
        Screen::Dead => _ = ui.heading("The cave keeps you.\nEsc goes to the menu."),
        _ => _ = ui.add(egui::ProgressBar::new(progress.iter().next().map_or(0.0, |it| it.fraction))),
    });
    Ok(())
}
