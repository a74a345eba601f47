//! The whole of a mission as a diagram, whatever level each room is on.

use bevy::math::Vec3;
use bevy_caves::{
    LoadedCave,
    caves_core::{MissionPlan, Role},
};
use bevy_egui::egui::{self, Pos2, Rect, Ui};

use super::{ROOM_RADIUS, draw_lock, draw_room, draw_way, key_color};

/// In points.
const ROW_HEIGHT: f32 = 26.0;

/// Gives the position of the room that was clicked, in the cave's frame, as `viewer` is.
pub(in crate::map) fn show_graph(
    ui: &mut Ui,
    cave: &LoadedCave,
    plan: &MissionPlan,
    viewer: Option<Vec3>,
) -> Option<Vec3> {
    let rows = rows(plan);
    let size = egui::vec2(ui.available_width(), rows.len() as f32 * ROW_HEIGHT);
    let (response, painter) = ui.allocate_painter(size, egui::Sense::click());
    let points = points(&rows, plan.rooms.len(), response.rect);
    let write = |beside: Pos2, text: &str, color| {
        let font = egui::FontId::proportional(11.0);
        let words = painter.layout_no_wrap(text.into(), font, color);
        let rect = egui::Align2::LEFT_CENTER.anchor_size(beside + egui::Vec2::X * 8.0, words.size());
        // It hides any way that passes behind.
        painter.rect_filled(rect, 0.0, ui.visuals().panel_fill.gamma_multiply(0.8));
        painter.galley(rect.min, words, color);
        rect
    };
    for way in &plan.ways {
        draw_way(&painter, vec![points[way.from], points[way.to]], way.kind);
    }
    for lock in &plan.locks {
        let way = &plan.ways[lock.way];
        let middle = points[way.from].lerp(points[way.to], 0.5);
        draw_lock(&painter, middle, lock.key, cave);
        write(middle, &format!("{} lock", plan.keys[usize::from(lock.key.0)].name), key_color(lock.key));
    }
    let mut pointed_at = None;
    for (number, room) in plan.rooms.iter().enumerate() {
        draw_room(&painter, points[number], plan, number);
        let mut target = write(points[number], &room.name, ui.visuals().text_color());
        target.extend_with(points[number]);
        if response.hover_pos().is_some_and(|pointer| target.expand(ROOM_RADIUS).contains(pointer)) {
            ui.ctx().set_cursor_icon(egui::CursorIcon::PointingHand);
            pointed_at = Some(room.position);
        }
    }
    if let Some(progress) = viewer.and_then(|viewer| plan.progress(viewer)) {
        painter.circle_stroke(
            points[progress.room],
            ROOM_RADIUS + 3.0,
            (1.5, ui.visuals().strong_text_color()),
        );
    }
    ui.small(
        "Squares: locks. Diamonds: their keys. Dashed: secret. Dotted: stairs. Click a room to go there.",
    );
    pointed_at.filter(|_| response.clicked())
}

/// The rooms, by how many ways lie between them and the start. Each row follows the order of the one above,
/// so few ways cross.
fn rows(plan: &MissionPlan) -> Vec<Vec<usize>> {
    let mut neighbours = vec![Vec::new(); plan.rooms.len()];
    for way in &plan.ways {
        neighbours[way.from].push(way.to);
        neighbours[way.to].push(way.from);
    }
    let mut is_placed = vec![false; plan.rooms.len()];
    let mut place = |room: &usize| !std::mem::replace(&mut is_placed[*room], true);
    let start = plan.rooms.iter().position(|room| room.role == Role::Start);
    let first: Vec<usize> = start.into_iter().filter(&mut place).collect();
    let next = |row: &Vec<usize>| {
        let next: Vec<usize> =
            row.iter().flat_map(|&room| &neighbours[room]).copied().filter(&mut place).collect();
        (!next.is_empty()).then_some(next)
    };
    std::iter::successors(Some(first), next).collect()
}

/// Where each of so many `rooms` is drawn.
fn points(rows: &[Vec<usize>], rooms: usize, rect: Rect) -> Vec<Pos2> {
    let mut points = vec![rect.min; rooms];
    for (down, row) in rows.iter().enumerate() {
        for (across, &room) in row.iter().enumerate() {
            // Left of the middle of its cell, since its name is written to the right.
            let x = (across as f32 + 0.4) / row.len() as f32 * rect.width();
            points[room] = rect.min + egui::vec2(x, (down as f32 + 0.5) * ROW_HEIGHT);
        }
    }
    points
}
