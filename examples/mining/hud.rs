//! What the player is told while playing.

use bevy::prelude::*;
use bevy_caves::{Caves, LoadedCave};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Color32, FontId},
};

use crate::game::{KEY, Miner, News, QUOTA, Screen, pick::nearest_gold};

const CONTROLS: &str =
    "WASD walk · Space jump · mouse or arrows look · Left swing · F5 save · Esc save and leave";
const NEWS_SECONDS: f32 = 5.0;

pub fn plugin(app: &mut App) {
    app.add_systems(EguiPrimaryContextPass, draw.run_if(in_state(Screen::Playing)));
}

fn draw(
    mut contexts: EguiContexts,
    caves: Caves,
    camera: Single<(&Camera, &GlobalTransform)>,
    miner: Res<Miner>,
    news: Res<News>,
    time: Res<Time>,
    mut told_at: Local<f32>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let (screen, painter) =
        (context.viewport_rect().shrink(12.0), context.layer_painter(egui::LayerId::background()));
    let write = |at: egui::Pos2, align: Align2, text: &str, color: Color32| {
        for (shift, color) in [(1.0, Color32::BLACK), (0.0, color)] {
            painter.text(at + egui::Vec2::splat(shift), align, text, FontId::proportional(17.0), color);
        }
    };
    let mark = |place: Vec3, name: &str, color: Color32| {
        let Ok(pixel) = camera.0.world_to_viewport(camera.1, place) else { return };
        let (at, metres) = (egui::pos2(pixel.x, pixel.y), place.distance(camera.1.translation()));
        painter.circle_stroke(at, 8.0, (2.0, color));
        write(at - egui::vec2(0.0, 10.0), Align2::CENTER_BOTTOM, &format!("{name}, {metres:.0} m"), color);
    };

    let Some((entity, cave)) = caves.iter().next() else { return Ok(()) };
    let Some((task, place)) = next_task(cave, caves.has_key(entity, KEY)) else { return Ok(()) };
    mark(cave.to_world(place), task, Color32::LIGHT_BLUE);
    if let Some(gold) = nearest_gold(&caves, &camera.1.compute_transform()).filter(|_| miner.gold < QUOTA) {
        mark(gold.position, "gold", Color32::GOLD);
    }
    let (gold, [health, breath]) =
        (miner.gold, [miner.health, miner.breath].map(|share| 100.0 * share.max(0.0)));
    let metres = cave.to_world(place).distance(camera.1.translation());
    let status = format!(
        "Gold: {gold:.1} of {QUOTA} m³\nFind {task}: {metres:.0} m\nHealth: {health:.0}\nBreath: {breath:.0}"
    );
    write(screen.left_top(), Align2::LEFT_TOP, &status, Color32::WHITE);
    write(screen.center_bottom(), Align2::CENTER_BOTTOM, CONTROLS, Color32::WHITE);
    write(screen.center(), Align2::CENTER_CENTER, "+", Color32::WHITE);
    if news.is_changed() {
        *told_at = time.elapsed_secs();
    }
    if time.elapsed_secs() < *told_at + NEWS_SECONDS {
        write(screen.lerp_inside([0.5, 0.7]), Align2::CENTER_CENTER, &news.0, Color32::WHITE);
    }
    Ok(())
}

/// What to find next, and where that is in the cave's frame.
fn next_task(cave: &LoadedCave, has_key: bool) -> Option<(&'static str, Vec3)> {
    let plan = cave.mission()?;
    let (key, lock) = (plan.keys.first()?, plan.locks.first()?);
    Some(match (has_key, cave.is_unlocked(lock.key)?) {
        (_, true) => ("the way out", plan.goal),
        (true, _) => ("the vault", lock.position),
        _ => ("the key", key.position),
    })
}
