//! Moving anchors and rooms with the pointer.

use bevy::math::Vec3;
use bevy_caves::{LoadedCave, Recipe};
use bevy_egui::egui::{self, Color32, Pos2};

use super::{canvas::Canvas, handles::Handle};

/// The radius within which even the smallest thing can be grabbed, in points.
const LEAST_GRIP: f32 = 8.0;

#[derive(Default)]
pub(super) struct Dragging {
    held: Option<Held>,
    /// Why the last thing that was dropped could not go there.
    pub refusal: Option<String>,
}

struct Held {
    handle: Handle,
    /// Where the pointer took hold of it, in the cave's frame.
    from: Vec3,
}

impl Dragging {
    /// `recipe` changes only when something is dropped, so that the cave holds still under the hand.
    pub fn update(
        &mut self,
        image: &egui::Response,
        canvas: &Canvas,
        handles: &[Handle],
        cave: &LoadedCave,
        recipe: &mut Recipe,
    ) {
        let under = |pointer: Pos2| {
            let (place, slack) = (canvas.in_cave(pointer), LEAST_GRIP / canvas.points_per_metre);
            let gap = |handle: &Handle| canvas.on_screen(handle.middle()).distance(pointer);
            let near = handles.iter().filter(|handle| handle.is_movable && handle.is_under(place, slack));
            near.min_by(|a, b| gap(a).total_cmp(&gap(b)))
        };
        if image.drag_started()
            && let Some(pressed) = image.ctx.input(|input| input.pointer.press_origin())
        {
            let held =
                under(pressed).map(|handle| Held { handle: handle.clone(), from: canvas.in_cave(pressed) });
            *self = Self { held, refusal: None };
        }
        let Some((held, pointer)) = self.held.take().zip(image.interact_pointer_pos()) else {
            if image.hover_pos().and_then(under).is_some() {
                image.ctx.set_cursor_icon(egui::CursorIcon::Grab);
            }
            return;
        };
        let step = held.handle.nearest_step(cave, canvas.in_cave(pointer) - held.from);
        if image.dragged() {
            image.ctx.set_cursor_icon(egui::CursorIcon::Grabbing);
            canvas.outline(&held.handle, step, egui::Stroke::new(2.0, Color32::WHITE));
            self.held = Some(held);
        } else if step != Vec3::ZERO
            && let Some(moved) = held.handle.moved(step, recipe, cave)
        {
            match moved.validate() {
                Ok(()) => *recipe = moved,
                Err(error) => self.refusal = Some(format!("It cannot go there: {error}")),
            }
        }
    }
}
