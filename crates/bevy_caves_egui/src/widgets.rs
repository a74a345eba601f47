//! Controls for the kinds of value in a recipe. None changes a value until a hand does.

use std::ops::RangeInclusive;

use bevy_egui::egui::{self, Ui, emath::Numeric};

pub(crate) fn slider<T: Numeric>(ui: &mut Ui, label: &str, value: &mut T, range: RangeInclusive<T>) -> bool {
    // A slider rounds what it is given, so it gets a copy. Typed values may leave its range.
    let mut shown = *value;
    let changed = ui
        .add(egui::Slider::new(&mut shown, range).clamping(egui::SliderClamping::Never).text(label))
        .changed();
    if changed {
        *value = shown;
    }
    changed
}

/// The two ends of a range. Each pushes the other ahead of it.
pub(crate) fn span<T: Numeric>(
    ui: &mut Ui,
    label: &str,
    (least, most): &mut (T, T),
    range: RangeInclusive<T>,
) {
    if slider(ui, &format!("least {label}"), least, range.clone()) && *least > *most {
        *most = *least;
    }
    if slider(ui, &format!("most {label}"), most, range) && *most < *least {
        *least = *most;
    }
}

pub(crate) fn drag<T: Numeric>(ui: &mut Ui, value: &mut T) {
    // With no range to go by, a small number moves in small steps.
    let speed = if T::INTEGRAL { 0.1 } else { (value.to_f64().abs() * 0.01).max(0.01) };
    let mut shown = *value;
    if ui.add(egui::DragValue::new(&mut shown).speed(speed)).changed() {
        *value = shown;
    }
}

pub(crate) fn one_of(ui: &mut Ui, label: &str, value: &mut i64, choices: &[i64]) {
    ui.horizontal(|ui| {
        choices.iter().for_each(|&choice| _ = ui.selectable_value(value, choice, choice.to_string()));
        ui.label(label);
    });
}

pub(crate) fn text(ui: &mut Ui, label: &str, value: &mut String) {
    ui.horizontal(|ui| {
        ui.add(egui::TextEdit::singleline(value).desired_width(84.0));
        if !label.is_empty() {
            ui.label(label);
        }
    });
}

/// `value` is in sRGB, from 0 to 1.
pub(crate) fn color(ui: &mut Ui, label: &str, value: &mut [f32; 3]) {
    let mut bytes = value.map(|channel| (channel * 255.0).round() as u8);
    ui.horizontal(|ui| {
        if ui.color_edit_button_srgb(&mut bytes).changed() {
            *value = bytes.map(|byte| f32::from(byte) / 255.0);
        }
        ui.label(label);
    });
}

/// A value as RON text, which takes effect whenever it parses.
pub(crate) fn ron<T: serde::Serialize + serde::de::DeserializeOwned>(ui: &mut Ui, value: &mut T) {
    let id = ui.id().with("ron");
    let typed = ui.data(|data| data.get_temp::<String>(id));
    let mut text = typed.unwrap_or_else(|| caves_seed::to_ron(value).unwrap_or_default());
    let field = ui.add(egui::TextEdit::multiline(&mut text).code_editor());
    match caves_seed::from_ron(text.as_bytes()) {
        Ok(parsed) if field.changed() => *value = parsed,
        Ok(_) => {}
        Err(error) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
    }
    ui.data_mut(
        |data| if field.has_focus() { _ = data.insert_temp(id, text) } else { data.remove::<String>(id) },
    );
}
