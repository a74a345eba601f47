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

pub(crate) fn numbers<T: Numeric>(ui: &mut Ui, label: &str, values: &mut [T]) {
    ui.horizontal(|ui| {
        values.iter_mut().for_each(|value| _ = ui.add(egui::DragValue::new(value).speed(0.1)));
        ui.label(label);
    });
}

pub(crate) fn text(ui: &mut Ui, label: &str, value: &mut String) {
    ui.horizontal(|ui| (ui.add(egui::TextEdit::singleline(value).desired_width(120.0)), ui.label(label)));
}

pub(crate) fn color(ui: &mut Ui, label: &str, value: &mut (f32, f32, f32)) {
    let mut bytes = <[f32; 3]>::from(*value).map(|channel| (channel * 255.0).round() as u8);
    if ui.horizontal(|ui| (ui.color_edit_button_srgb(&mut bytes), ui.label(label))).inner.0.changed() {
        *value = bytes.map(|byte| f32::from(byte) / 255.0).into();
    }
}

/// One of the variants of an enum, each given with the value it starts at.
pub(crate) fn choice<T: Clone>(ui: &mut Ui, value: &mut T, variants: &[(&str, T)]) {
    ui.horizontal_wrapped(|ui| {
        for (name, variant) in variants {
            let is_chosen = std::mem::discriminant(variant) == std::mem::discriminant(value);
            if ui.selectable_label(is_chosen, *name).clicked() && !is_chosen {
                *value = variant.clone();
            }
        }
    });
}

/// Something that can be switched off.
pub(crate) fn optional<T>(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<T>,
    new: impl FnOnce() -> T,
    edit: impl FnOnce(&mut Ui, &mut T),
) {
    let mut on = value.is_some();
    if ui.checkbox(&mut on, label).changed() {
        *value = on.then(new);
    }
    if let Some(value) = value {
        ui.indent(label, |ui| edit(ui, value));
    }
}

pub(crate) fn list<T>(
    ui: &mut Ui,
    items: &mut Vec<T>,
    new: impl FnOnce(usize) -> T,
    mut edit: impl FnMut(&mut Ui, &mut T),
) {
    let mut number = 0;
    items.retain_mut(|item| {
        number += 1;
        let group = |ui: &mut Ui| {
            edit(ui, item);
            !ui.small_button("Remove").clicked()
        };
        ui.push_id(number, |ui| ui.group(group).inner).inner
    });
    if ui.button("Add").clicked() {
        items.push(new(items.len()));
    }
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
