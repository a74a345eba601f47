//! A horizontal slice of the cave.

mod canvas;
mod dragging;
mod handles;
mod mission;

use bevy::math::Vec3;
use bevy_caves::{LoadedCave, Recipe, caves_core::tools::Slice};
use bevy_egui::egui::{self, Color32, TextureHandle, Ui};

use self::{canvas::Canvas, dragging::Dragging};

/// A map of a large cave takes a few milliseconds, so it follows digging only this often, in seconds.
const REFRESH: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Map {
    /// In metres in the cave's frame.
    pub height: f32,
    /// Whether the slider has been moved. Until then the map is at the viewer's height.
    pinned: bool,
    drawn: Option<Drawn>,
    dragging: Dragging,
}

struct Drawn {
    slice: Slice,
    texture: TextureHandle,
    /// When it was made, in seconds by egui's clock.
    time: f64,
}

pub(crate) fn texture(ui: &Ui, slice: &Slice) -> TextureHandle {
    let image = egui::ColorImage::from_rgb([slice.width, slice.height], slice.pixels.as_flattened());
    ui.load_texture(
        "cave slice",
        image,
        egui::TextureOptions { minification: egui::TextureFilter::Linear, ..egui::TextureOptions::NEAREST },
    )
}

impl Map {
    pub fn forget_texture(&mut self) {
        self.drawn = None;
    }

    /// Gives the place that was clicked, in the cave's frame, as `viewer` is. What is dragged moves in `recipe`.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        cave: &LoadedCave,
        recipe: &mut Recipe,
        viewer: Option<Vec3>,
    ) -> Option<Vec3> {
        let samples = cave.loaded_samples()?;
        let (low, high) = (cave.grid().position(samples.min).y, cave.grid().position(samples.max).y);
        self.height = viewer.filter(|_| !self.pinned).map_or(self.height, |viewer| viewer.y).clamp(low, high);
        let moved = ui
            .add(egui::Slider::new(&mut self.height, low..=high).max_decimals(1).text("height, m"))
            .dragged();
        self.pinned = (self.pinned || moved) ^ ui.checkbox(&mut !self.pinned, "follow the viewer").changed();

        let now = ui.input(|input| input.time);
        if moved || self.drawn.as_ref().is_none_or(|drawn| now - drawn.time > REFRESH) {
            self.drawn = cave
                .slice_around(viewer.unwrap_or_default().with_y(self.height))
                .map(|slice| Drawn { texture: texture(ui, &slice), slice, time: now });
        }
        let Drawn { slice, texture, .. } = self.drawn.as_ref()?;
        let scale = ui.available_width() / slice.width.max(slice.height) as f32;
        let image = egui::Image::new((texture.id(), texture.size_vec2() * scale));
        let image = ui.add(image.sense(egui::Sense::click_and_drag()));
        let (canvas, handles) =
            (Canvas::new(ui, slice, image.rect), handles::at_height(cave, slice.origin.y));
        if let Some(plan) = cave.mission() {
            mission::draw_on_map(&canvas, cave, plan, slice.origin.y);
        }
        for (number, handle) in handles.iter().enumerate() {
            // The slice has the anchors' rings in it.
            if handle.corners().is_some() {
                canvas.outline(handle, Vec3::ZERO, egui::Stroke::new(1.0, Color32::YELLOW));
            }
            // A mission's hand-made room has the name of the anchor in it.
            if cave.mission().is_none() || handles[..number].iter().all(|other| other.name() != handle.name())
            {
                canvas.label(handle.middle() - Vec3::Z * handle.radius(), handle.name(), Color32::YELLOW);
            }
        }
        if let Some(viewer) = viewer {
            canvas.painter.circle(canvas.on_screen(viewer), 4.0, Color32::WHITE, (1.5, Color32::BLACK));
        }
        self.dragging.update(&image, &canvas, &handles, cave, recipe);
        if let Some(refusal) = &self.dragging.refusal {
            ui.colored_label(ui.visuals().warn_fg_color, refusal);
        }
        legend(ui, cave, slice);
        let room = cave.mission().and_then(|plan| {
            let section = egui::CollapsingHeader::new("the mission's graph").default_open(true);
            section.show_unindented(ui, |ui| mission::show_graph(ui, cave, plan, viewer)).body_returned?
        });
        room.or(image
            .interact_pointer_pos()
            .filter(|_| image.clicked())
            .map(|pointer| canvas.in_cave(pointer)))
    }
}

fn legend(ui: &mut Ui, cave: &LoadedCave, slice: &Slice) {
    ui.horizontal_wrapped(|ui| {
        for entry in &slice.legend {
            // A slice may be a little older than the cave's materials.
            let Some(material) = cave.materials().get(usize::from(entry.material.0)) else { continue };
            let [red, green, blue] = entry.color;
            let fill = Color32::from_rgb(red, green, blue);
            let ink = if fill.intensity() > 0.5 { Color32::BLACK } else { Color32::WHITE };
            let chip = egui::Button::new(egui::RichText::new(&material.name).color(ink))
                .fill(fill)
                .stroke((1.0, Color32::DARK_GRAY));
            let hardness = material
                .hardness
                .map_or("It cannot be dug".into(), |hardness| format!("Hardness {hardness}"));
            ui.add(chip.wrap_mode(egui::TextWrapMode::Extend).sense(egui::Sense::hover()))
                .on_hover_text(hardness);
        }
    });
    ui.small("Bright: open. Hatched: sealed. Rings: anchors. Boxes: rooms. Lines: routes. Dots: veins.");
    ui.small("Click to go there. Drag an anchor or a room to move it.");
}
