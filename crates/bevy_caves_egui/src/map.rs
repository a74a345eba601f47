//! A horizontal slice of the cave.

use bevy::math::Vec3;
use bevy_caves::{LoadedCave, caves_core::tools::Slice};
use bevy_egui::egui::{self, Color32, TextureHandle, Ui};

/// A map of a large cave takes a few milliseconds, so it follows digging only this often, in seconds.
const REFRESH: f64 = 0.25;

#[derive(Default)]
pub(crate) struct Map {
    /// In metres in the cave's frame.
    pub height: f32,
    /// Whether the slider has been moved. Until then the map is at the viewer's height.
    pinned: bool,
    drawn: Option<Drawn>,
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

    /// Gives the place that was clicked, in the cave's frame, as `viewer` is.
    pub fn show(&mut self, ui: &mut Ui, cave: &LoadedCave, viewer: Option<Vec3>) -> Option<Vec3> {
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
        let image =
            ui.add(egui::Image::new((texture.id(), texture.size_vec2() * scale)).sense(egui::Sense::click()));
        let (corner, per_metre) = (image.rect.min + egui::Vec2::splat(scale / 2.0), scale / slice.pixel_size);
        let on_screen =
            |at: Vec3| corner + egui::vec2(at.x - slice.origin.x, at.z - slice.origin.z) * per_metre;
        let painter = ui.painter_at(image.rect);
        for anchor in cave.anchors().filter(|anchor| {
            cave.grid().sector_at(anchor.position).0.y == cave.grid().sector_at(slice.origin).0.y
        }) {
            let above = on_screen(anchor.position - Vec3::Z * anchor.radius);
            painter.text(
                above,
                egui::Align2::CENTER_BOTTOM,
                anchor.name,
                egui::FontId::proportional(12.0),
                Color32::YELLOW,
            );
        }
        if let Some(viewer) = viewer {
            painter.circle(on_screen(viewer), 4.0, Color32::WHITE, (1.5, Color32::BLACK));
        }
        ui.small("Bright: open. Hatched: sealed. Red: protected. Rings: anchors. Lines: routes. Dots: veins. Click to go there.");
        let offset = (image.interact_pointer_pos().filter(|_| image.clicked())? - corner) / per_metre;
        Some(slice.origin + Vec3::new(offset.x, 0.0, offset.y))
    }
}
