//! Drawing over the map, at places in the cave.

use bevy::math::Vec3;
use bevy_caves::caves_core::tools::Slice;
use bevy_egui::egui::{self, Color32, Painter, Pos2, Rect, Stroke, Ui};

use super::handles::Handle;

pub(super) struct Canvas {
    pub painter: Painter,
    pub points_per_metre: f32,
    /// The middle of the slice's first pixel, on the screen.
    corner: Pos2,
    /// The same place in the cave's frame.
    origin: Vec3,
}

impl Canvas {
    /// For a slice that is drawn to fill `rect`.
    pub fn new(ui: &Ui, slice: &Slice, rect: Rect) -> Self {
        let pixel = rect.width() / slice.width as f32;
        Self {
            painter: ui.painter_at(rect),
            points_per_metre: pixel / slice.pixel_size,
            corner: rect.min + egui::Vec2::splat(pixel / 2.0),
            origin: slice.origin,
        }
    }

    pub fn on_screen(&self, place: Vec3) -> Pos2 {
        self.corner + egui::vec2(place.x - self.origin.x, place.z - self.origin.z) * self.points_per_metre
    }

    /// At the slice's height.
    pub fn in_cave(&self, point: Pos2) -> Vec3 {
        let offset = (point - self.corner) / self.points_per_metre;
        self.origin + Vec3::new(offset.x, 0.0, offset.y)
    }

    /// Writes `text` just above `place` on the screen.
    pub fn label(&self, place: Vec3, text: &str, color: Color32) {
        let font = egui::FontId::proportional(12.0);
        self.painter.text(self.on_screen(place), egui::Align2::CENTER_BOTTOM, text, font, color);
    }

    /// Draws round an anchor or a room, as if it had been moved by `step`.
    pub fn outline(&self, handle: &Handle, step: Vec3, stroke: Stroke) {
        self.painter.add(match handle.corners() {
            Some(corners) => {
                egui::Shape::closed_line(corners.map(|corner| self.on_screen(corner + step)).into(), stroke)
            }
            None => {
                let radius = (handle.radius() * self.points_per_metre).max(2.0);
                egui::Shape::circle_stroke(self.on_screen(handle.middle() + step), radius, stroke)
            }
        });
    }
}
