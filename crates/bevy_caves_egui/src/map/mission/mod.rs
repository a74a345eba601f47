//! A mission, drawn over the map and as a graph.

mod graph;

use bevy_caves::{
    LoadedCave,
    caves_core::{KeyId, MissionPlan, Role, WayKind},
};
use bevy_egui::egui::{self, Color32, Painter, Pos2, Stroke};
pub(super) use graph::show_graph;

use super::canvas::Canvas;

/// In the order of the keys' default names, so that the red key is red.
const KEY_COLORS: [Color32; 10] = [
    Color32::from_rgb(255, 70, 70),
    Color32::from_rgb(70, 220, 90),
    Color32::from_rgb(80, 140, 255),
    Color32::YELLOW,
    Color32::WHITE,
    Color32::DARK_GRAY,
    Color32::ORANGE,
    Color32::from_rgb(180, 100, 255),
    Color32::CYAN,
    Color32::from_rgb(255, 150, 200),
];
/// Round every mark, so that it shows on rock of any colour.
const RIM: (f32, Color32) = (1.0, Color32::BLACK);
/// Of a room's mark, in points.
const ROOM_RADIUS: f32 = 4.0;

/// Draws the part of `plan` that is in the level at the height `y`.
pub(super) fn draw_on_map(canvas: &Canvas, cave: &LoadedCave, plan: &MissionPlan, y: f32) {
    let sector = cave.grid().sector_at(plan.start.with_y(y));
    let is_here = |room: usize| plan.rooms[room].sector == sector;
    for way in plan.ways.iter().filter(|way| is_here(way.from) || is_here(way.to)) {
        let [from, to] = [way.from, way.to].map(|room| plan.rooms[room].position);
        let places = [from].into_iter().chain(way.floor.iter().copied()).chain([to]);
        draw_way(&canvas.painter, places.map(|place| canvas.on_screen(place)).collect(), way.kind);
    }
    for lock in plan.locks.iter().filter(|lock| is_here(plan.ways[lock.way].to)) {
        draw_lock(&canvas.painter, canvas.on_screen(lock.position), lock.key, cave);
    }
    for room in (0..plan.rooms.len()).filter(|&room| is_here(room)) {
        draw_room(&canvas.painter, canvas.on_screen(plan.rooms[room].position), plan, room);
    }
}

fn key_color(key: KeyId) -> Color32 {
    KEY_COLORS[usize::from(key.0) % KEY_COLORS.len()]
}

fn draw_way(painter: &Painter, points: Vec<Pos2>, kind: WayKind) {
    let stroke = |color| Stroke::new(1.5, color);
    match kind {
        WayKind::Secret => painter.extend(egui::Shape::dashed_line(&points, stroke(Color32::GOLD), 4.0, 3.0)),
        WayKind::Stairs => painter.extend(egui::Shape::dotted_line(&points, Color32::WHITE, 5.0, 1.2)),
        WayKind::Locked(key) => _ = painter.line(points, stroke(key_color(key))),
        _ => _ = painter.line(points, stroke(Color32::LIGHT_GRAY)),
    }
}

/// A square, which is hollow once the lock is open.
fn draw_lock(painter: &Painter, at: Pos2, key: KeyId, cave: &LoadedCave) {
    let (fill, rim) = match cave.is_unlocked(key) {
        Some(true) => (Color32::BLACK, (1.5, key_color(key))),
        _ => (key_color(key), RIM),
    };
    painter.rect(
        egui::Rect::from_center_size(at, egui::Vec2::splat(9.0)),
        0.0,
        fill,
        rim,
        egui::StrokeKind::Middle,
    );
}

/// A disc, with a diamond beside it for each key that lies there.
fn draw_room(painter: &Painter, at: Pos2, plan: &MissionPlan, room: usize) {
    let color = match plan.rooms[room].role {
        Role::Start | Role::Goal => Color32::WHITE,
        Role::Secret => Color32::GOLD,
        _ => Color32::GRAY,
    };
    painter.circle(at, ROOM_RADIUS, color, RIM);
    let keys = (0..=u8::MAX).zip(&plan.keys).filter(|(_, key)| key.room == room);
    for (place, (key, _)) in (1u8..).zip(keys) {
        let middle = at - egui::Vec2::X * 11.0 * f32::from(place);
        let corners = [egui::Vec2::UP, egui::Vec2::RIGHT, egui::Vec2::DOWN, egui::Vec2::LEFT]
            .map(|side| middle + side * 6.0);
        painter.add(egui::Shape::convex_polygon(corners.into(), key_color(KeyId(key)), RIM));
    }
}
