//! The optional stages of a level.

use bevy_caves::caves_core::Level;
use bevy_egui::egui::Ui;

pub(super) fn show(ui: &mut Ui, level: &mut Level) {
    ui.collapsing("Props", |ui| crate::widgets::ron(ui, &mut level.props));
}
