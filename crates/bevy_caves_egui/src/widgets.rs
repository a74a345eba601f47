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

/// A menu of names.
pub(crate) fn pick(ui: &mut Ui, label: &str, value: &mut String, names: &[String]) {
    egui::ComboBox::new("pick", label).selected_text(value.as_str()).height(400.0).show_ui(ui, |ui| {
        names.iter().for_each(|name| _ = ui.selectable_value(value, name.clone(), name));
    });
}

/// While a field has the focus it keeps what was typed, so that typing can pass through text that is refused.
fn typed(ui: &mut Ui, value: &mut String, field: impl FnOnce(&mut String) -> egui::TextEdit) -> String {
    let id = ui.next_auto_id().with("typed");
    let mut text = ui.data(|data| data.get_temp(id)).unwrap_or_else(|| value.clone());
    let response = ui.add(field(&mut text));
    if response.changed() {
        value.clone_from(&text);
    }
    // Asked first, because egui is locked while its data is lent.
    let has_focus = response.has_focus();
    ui.data_mut(|data| match has_focus {
        true => _ = data.insert_temp(id, text.clone()),
        false => data.remove::<String>(id),
    });
    text
}

/// Gives the text as it is shown.
pub(crate) fn code(ui: &mut Ui, value: &mut String) -> String {
    typed(ui, value, |text| egui::TextEdit::multiline(text).code_editor().desired_rows(1))
}

/// A name to type, and a button. It gives the name when that is clicked.
pub(crate) fn new_name(ui: &mut Ui) -> Option<String> {
    let id = ui.id().with("new name");
    let mut name: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
    let row = ui.horizontal(|ui| {
        ui.add(egui::TextEdit::singleline(&mut name).desired_width(84.0).hint_text("a name"));
        ui.add_enabled(!name.is_empty(), egui::Button::new("Add")).clicked()
    });
    let added = row.inner.then(|| std::mem::take(&mut name));
    ui.data_mut(|data| data.insert_temp(id, name));
    added
}

pub(crate) fn text(ui: &mut Ui, label: &str, value: &mut String) {
    ui.horizontal(|ui| {
        typed(ui, value, |text| egui::TextEdit::singleline(text).desired_width(84.0));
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
pub(crate) fn ron(ui: &mut Ui, value: &mut serde_json::Value) {
    let before = caves_seed::to_ron(value).unwrap_or_default();
    let mut after = before.clone();
    match caves_seed::from_ron(code(ui, &mut after).as_bytes()) {
        Ok(parsed) if after != before => *value = parsed,
        Ok(_) => {}
        Err(error) => _ = ui.colored_label(ui.visuals().error_fg_color, error.to_string()),
    }
}

/// The items to show of a list of `count`. A long one, such as a survey's points, gets a slider to page through it.
pub(crate) fn page(ui: &mut Ui, count: usize) -> std::ops::Range<usize> {
    const PAGE: usize = 64;
    let (id, last_start) = (ui.id().with("page"), count.saturating_sub(PAGE));
    let mut start = ui.data(|data| data.get_temp(id)).unwrap_or(0).min(last_start);
    if last_start > 0 {
        ui.add(egui::Slider::new(&mut start, 0..=last_start).text(format!("first of {count}")));
        ui.data_mut(|data| data.insert_temp(id, start));
    }
    start..count.min(start + PAGE)
}
