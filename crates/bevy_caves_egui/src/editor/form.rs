//! Controls for any value, chosen by its schema. None changes a value until a hand does.

use bevy_egui::egui::{self, Ui, collapsing_header::CollapsingState};
use serde_json::Value;

use super::{
    hints::{Control, Hint, Hints},
    schema::{Member, Schema},
};
use crate::widgets;

/// An enum with more variants than this gets a menu, and not a row of buttons.
const VARIANTS_IN_A_ROW: usize = 4;

/// One value in a recipe.
pub(super) struct Field<'a> {
    /// Such as `.levels.item.caverns.octaves`.
    pub path: String,
    pub schema: &'a Schema,
    pub value: &'a mut Value,
    /// The same value once the recipe is resolved, which shows what is used where it is left out, or
    /// where a default is fitted to the rest.
    pub resolved: &'a Value,
    pub hints: &'a Hints<'a>,
}

impl Field<'_> {
    /// A field of a struct.
    pub fn field(&mut self, name: &str) -> Option<Field<'_>> {
        let Schema::Struct { fields, .. } = self.schema else { return None };
        self.member(fields.iter().find(|field| field.name == name)?)
    }

    /// An item of a list.
    pub fn item(&mut self, index: usize) -> Option<Field<'_>> {
        let Schema::List(schema) = self.schema else { return None };
        self.part(".item", index, schema)
    }

    fn member<'a>(&'a mut self, member: &'a Member) -> Option<Field<'a>> {
        self.part(&format!(".{}", member.name), member.name, &member.schema)
    }

    fn part<'a>(
        &'a mut self,
        step: &str,
        key: impl serde_json::value::Index,
        schema: &'a Schema,
    ) -> Option<Field<'a>> {
        let (path, resolved) = (format!("{}{step}", self.path), &self.resolved[&key]);
        Some(Field { path, schema, value: self.value.get_mut(&key)?, resolved, hints: self.hints })
    }

    /// Shows the fields of a struct, but for those in `except`.
    pub fn show_fields(&mut self, ui: &mut Ui, except: &[&str]) {
        let Schema::Struct { fields, .. } = self.schema else { return };
        for field in fields.iter().filter(|field| !except.contains(&field.name)) {
            self.show_field(ui, field.name, &field.name.replace('_', " "));
        }
    }

    /// Shows one field of a struct. A type may leave a field out when it is empty or off, and it then stays
    /// out until a hand changes it.
    pub fn show_field(&mut self, ui: &mut Ui, name: &str, title: &str) -> Option<()> {
        let Schema::Struct { fields, .. } = self.schema else { return None };
        let field = fields.iter().find(|field| field.name == name)?;
        let stand_in =
            (self.value.get(name).is_none() && field.schema.may_be_left_out()).then(|| field.schema.blank());
        if let Some(blank) = &stand_in {
            self.value.as_object_mut()?.insert(name.into(), blank.clone());
        }
        self.member(field)?.show_as(ui, title);
        if self.value.get(name) == stand_in.as_ref() {
            self.value.as_object_mut()?.remove(name);
        }
        Some(())
    }

    /// Shows it under its own name.
    pub fn show(&mut self, ui: &mut Ui) {
        let name = self.path.rsplit('.').next().unwrap_or_default().replace('_', " ");
        self.show_as(ui, &name);
    }

    fn show_as(&mut self, ui: &mut Ui, name: &str) {
        ui.push_id(self.path.clone(), |ui| match self.schema.is_section() {
            true => _ = ui.collapsing(name, |ui| self.controls(ui, "")),
            false => self.controls(ui, name),
        });
    }

    fn controls(&mut self, ui: &mut Ui, name: &str) {
        match self.schema {
            Schema::Unit => {}
            Schema::Bool => self.edit(|on| _ = ui.checkbox(on, name)),
            Schema::Text => match self.hints.of(&self.path).control {
                Control::Name(names) => self.edit(|text| widgets::pick(ui, name, text, &names)),
                _ => self.edit(|text| widgets::text(ui, name, text)),
            },
            Schema::Whole | Schema::Real => self.number(ui, name),
            Schema::Tuple(elements) => self.tuple(ui, name, elements),
            Schema::Optional(_) if self.path == ".rooms.item.mesh" => self.mesh(ui),
            Schema::Optional(inner) => self.optional(ui, name, inner),
            Schema::List(item) => self.list(ui, item),
            Schema::Map(entry) => self.map(ui, entry),
            Schema::Struct { .. } => self.show_fields(ui, &[]),
            Schema::Enum(variants) => self.choice(ui, name, variants),
            Schema::FreeForm => widgets::ron(ui, self.value),
        }
    }

    /// A mesh has thousands of numbers, which are for a modelling tool to edit.
    fn mesh(&self, ui: &mut Ui) {
        ui.label(match self.value["triangles"].as_array() {
            Some(triangles) => format!("mesh: {} triangles", triangles.len()),
            None => "mesh: none. `caves room` makes one from an OBJ file.".into(),
        });
    }

    /// The value in use. A resolved list may have gained items that cannot be removed, so a list that is
    /// written is shown as written.
    fn shown(&self, schema: &Schema) -> &Value {
        let may_be_fitted =
            matches!(schema, Schema::Whole | Schema::Real | Schema::Tuple(_) | Schema::Struct { .. });
        if self.value.is_null() || may_be_fitted && !self.resolved.is_null() {
            self.resolved
        } else {
            self.value
        }
    }

    /// Lends the value as a `T`, and writes it back if it was changed.
    fn edit<T>(&mut self, show: impl FnOnce(&mut T))
    where
        T: serde::Serialize + serde::de::DeserializeOwned + Clone + Default + PartialEq,
    {
        let before = T::deserialize(self.shown(self.schema)).unwrap_or_default();
        let mut after = before.clone();
        show(&mut after);
        if after != before {
            *self.value = serde_json::json!(after);
        }
    }

    fn number(&mut self, ui: &mut Ui, name: &str) {
        let hint = self.hints.of(&self.path);
        let label = with_unit(name, &hint);
        match (hint.control, self.schema) {
            (Control::Slider(range), Schema::Whole) => {
                self.edit(|n| _ = widgets::slider(ui, &label, n, whole(range)))
            }
            (Control::Slider(range), _) => self.edit(|x| _ = widgets::slider(ui, &label, x, range)),
            (Control::OneOf(choices), _) => self.edit(|n| widgets::one_of(ui, &label, n, choices)),
            _ => _ = ui.horizontal(|ui| (self.drag(ui), ui.label(label))),
        }
    }

    fn drag(&mut self, ui: &mut Ui) {
        match self.schema {
            Schema::Whole => self.edit::<i64>(|n| widgets::drag(ui, n)),
            Schema::Real => self.edit::<f32>(|x| widgets::drag(ui, x)),
            _ => self.controls(ui, ""),
        }
    }

    fn tuple(&mut self, ui: &mut Ui, name: &str, elements: &[Schema]) {
        let hint = self.hints.of(&self.path);
        let label = with_unit(name, &hint);
        match (hint.control, elements) {
            (Control::Span(range), [Schema::Whole, _]) => {
                self.edit(|ends| widgets::span(ui, &label, ends, whole(range)))
            }
            (Control::Span(range), [_, _]) => self.edit(|ends| widgets::span(ui, &label, ends, range)),
            (Control::Pair(captions, range), [_, _]) => self.edit(|pair: &mut [f32; 2]| {
                for (caption, value) in captions.iter().zip(pair) {
                    widgets::slider(ui, &format!("{label} {caption}"), value, range.clone());
                }
            }),
            (Control::Color, [_, _, _]) => self.edit(|color| widgets::color(ui, &label, color)),
            _ => {
                ui.horizontal(|ui| {
                    for (index, schema) in elements.iter().enumerate() {
                        if let Some(mut element) = self.part("", index, schema) {
                            ui.push_id(index, |ui| element.drag(ui));
                        }
                    }
                    ui.label(label);
                });
            }
        }
    }

    fn start(&self, step: &str, schema: &Schema) -> Value {
        self.hints.start(&format!("{}{step}", self.path)).unwrap_or_else(|| schema.blank())
    }

    /// A value that is left out, but that resolves to something, is shown as that. Changing it writes it in.
    fn optional(&mut self, ui: &mut Ui, name: &str, schema: &Schema) {
        let mut is_set = !self.value.is_null();
        let mut shown = self.shown(schema).clone();
        let label = if is_set || shown.is_null() { name.into() } else { format!("{name} (automatic)") };
        let mut switch = |ui: &mut Ui| ui.checkbox(&mut is_set, label.as_str()).changed();
        let (before, section) = (shown.clone(), ui.id().with("section"));
        let is_switched = if shown.is_null() {
            // In line with the boxes that have an arrow before them.
            let gap = if schema.is_section() { ui.spacing().indent } else { 0.0 };
            let row = ui.horizontal(|ui| {
                ui.add_space(gap);
                switch(ui)
            });
            row.inner
        } else {
            let path = self.path.clone();
            let mut inner =
                Field { path, schema, value: &mut shown, resolved: self.resolved, hints: self.hints };
            let body = |ui: &mut Ui| inner.controls(ui, "");
            if schema.is_section() {
                let state = CollapsingState::load_with_default_open(ui.ctx(), section, false);
                let (_, header, _) = state.show_header(ui, switch).body(body);
                header.inner
            } else {
                let is_switched = switch(ui);
                ui.indent(section, body);
                is_switched
            }
        };
        if is_switched {
            let mut state = CollapsingState::load_with_default_open(ui.ctx(), section, false);
            state.set_open(is_set);
            state.store(ui.ctx());
            *self.value = match (is_set, shown) {
                (false, _) => Value::Null,
                (true, Value::Null) => self.start("", schema),
                (true, automatic) => automatic,
            };
        } else if shown != before {
            *self.value = shown;
        }
    }

    fn list(&mut self, ui: &mut Ui, schema: &Schema) {
        let (mut removed, mut raised) = (None, None);
        for index in widgets::page(ui, self.value.as_array().map_or(0, Vec::len)) {
            let Some(mut item) = self.item(index) else { break };
            let mut buttons = |ui: &mut Ui| {
                removed = ui.small_button("Remove").clicked().then_some(index).or(removed);
                raised = (index > 0 && ui.small_button("Up").clicked()).then_some(index).or(raised);
            };
            ui.push_id(index, |ui| match schema.is_section() || matches!(schema, Schema::Enum(_)) {
                true => _ = ui.group(|ui| (item.controls(ui, ""), ui.horizontal(buttons))),
                false => _ = ui.horizontal(|ui| (item.controls(ui, ""), buttons(ui))),
            });
        }
        let added = ui.button("Add").clicked().then(|| self.start(".item", schema));
        let Some(items) = self.value.as_array_mut() else { return };
        if let Some(index) = removed {
            items.remove(index);
        } else if let Some(index) = raised {
            items.swap(index - 1, index);
        }
        items.extend(added);
    }

    fn map(&mut self, ui: &mut Ui, schema: &Schema) {
        let mut removed = None;
        let keys: Vec<String> =
            self.value.as_object().into_iter().flat_map(|map| map.keys().cloned()).collect();
        for key in &keys {
            let Some(mut entry) = self.part(".item", key, schema) else { continue };
            let group = |ui: &mut Ui| {
                ui.label(key);
                match schema {
                    Schema::Text => entry.edit(|text| _ = widgets::code(ui, text)),
                    _ => entry.controls(ui, ""),
                }
                removed = ui.small_button("Remove").clicked().then_some(key).or(removed);
            };
            ui.push_id(key, |ui| ui.group(group));
        }
        let added = widgets::new_name(ui).map(|key| (key, self.start(".item", schema)));
        let Some(entries) = self.value.as_object_mut() else { return };
        entries.retain(|key, _| Some(key) != removed);
        if let Some((key, value)) = added {
            entries.entry(key).or_insert(value);
        }
    }

    fn choice(&mut self, ui: &mut Ui, name: &str, variants: &[Member]) {
        let is_current =
            |variant: &&Member| *self.value == variant.name || self.value.get(variant.name).is_some();
        let Some(current) = variants.iter().find(is_current) else { return };
        let mut chosen = current.name;
        let mut buttons = |ui: &mut Ui| {
            variants
                .iter()
                .filter(|variant| Hints::allows(&self.path, variant.name))
                .for_each(|variant| _ = ui.selectable_value(&mut chosen, variant.name, variant.name))
        };
        ui.horizontal_wrapped(|ui| {
            if !name.is_empty() {
                ui.label(name);
            }
            match variants.len() > VARIANTS_IN_A_ROW {
                true => {
                    _ = egui::ComboBox::from_id_salt("variant")
                        .selected_text(current.name)
                        .height(400.0)
                        .show_ui(ui, buttons)
                }
                false => buttons(ui),
            }
        });
        if let Some(mut contents) = self.member(current) {
            ui.indent(current.name, |ui| contents.controls(ui, ""));
        }
        if let Some(variant) =
            variants.iter().find(|variant| variant.name == chosen && chosen != current.name)
        {
            *self.value = variant.holding(self.start(&format!(".{chosen}"), &variant.schema));
        }
    }
}

fn with_unit(name: &str, hint: &Hint) -> String {
    let separator = if name.is_empty() || hint.unit.is_empty() { "" } else { ", " };
    format!("{name}{separator}{}", hint.unit)
}

fn whole(range: std::ops::RangeInclusive<f32>) -> std::ops::RangeInclusive<i64> {
    *range.start() as i64..=*range.end() as i64
}
