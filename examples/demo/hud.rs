//! The loading screen, the crosshair, the controls, the tool in hand, what was dug, and passing news.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_caves::{
    Amounts, CaveDug, CaveFailed, CaveOpened, CaveProgress, CaveSaveFailed, CaveSaved, CaveUndone,
    LoadedCave, RockFell, VeinMined,
};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Color32, FontId},
};

use crate::{player::Player, prospector::Prospector, tools::Kit};

const CONTROLS: &str = "WASD move · Space/C up and down · Shift hurry · F walk or fly · mouse or arrows look\n\
    Left use the tool · Right fill · 1 dig · 2 paint · 3 smooth · 4 flatten · 5 water · 6 lava · M material · R power\n\
    Hold Z undo, Y redo · P find ore · G flare · F5 save · F9 load · Tab panel · Esc free the mouse";

pub fn plugin(app: &mut App) {
    app.init_resource::<Hud>()
        .add_systems(EguiPrimaryContextPass, draw.run_if(|hud: Res<Hud>| !hud.hidden))
        .add_observer(|mined: On<VeinMined>, mut hud: ResMut<Hud>| {
            *hud.crystals.entry(mined.mineral.clone()).or_default() += u32::from(mined.amount)
        })
        .add_observer(|dug: On<CaveDug>, mut hud: ResMut<Hud>| hud.count(&dug.removed, 1.0))
        .add_observer(|undone: On<CaveUndone>, mut hud: ResMut<Hud>| hud.count(&undone.added, -1.0))
        .add_observer(|fell: On<RockFell>, mut hud: ResMut<Hud>| {
            hud.count(&fell.materials, 1.0);
            if fell.debris.is_some() {
                hud.tell(format!("{:.1} m³ of rock fell", fell.volume_m3))
            }
        })
        .add_observer(|opened: On<CaveOpened>, mut hud: ResMut<Hud>| {
            hud.tell(format!("You broke into a sealed cave of {:.0} m³", opened.volume_m3))
        })
        .add_observer(|saved: On<CaveSaved>, mut hud: ResMut<Hud>| {
            hud.tell(format!("Saved {}", saved.path.display()))
        })
        .add_observer(|failed: On<CaveSaveFailed>, mut hud: ResMut<Hud>| hud.tell(failed.error.to_string()))
        .add_observer(|failed: On<CaveFailed>, mut hud: ResMut<Hud>| hud.tell(failed.error.to_string()));
}

#[derive(Resource, Default)]
pub struct Hud {
    pub hidden: bool,
    crystals: BTreeMap<String, u32>,
    /// The cubic metres of each material that were dug out or brought down.
    dug: BTreeMap<String, f32>,
    /// With the seconds it has left.
    news: (String, f32),
}

impl Hud {
    fn count(&mut self, rock: &Amounts, sign: f32) {
        for amount in rock.iter() {
            *self.dug.entry(amount.material.clone()).or_default() += sign * amount.m3;
        }
    }

    pub fn tell(&mut self, news: String) {
        self.news = (news, 4.0);
    }
}

fn draw(
    mut contexts: EguiContexts,
    mut hud: ResMut<Hud>,
    cave: Single<(&CaveProgress, Option<&LoadedCave>)>,
    player: Single<&Player>,
    camera: Single<(&Camera, &GlobalTransform), With<Camera3d>>,
    kit: Res<Kit>,
    prospector: Res<Prospector>,
    time: Res<Time>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let (progress, loaded) = *cave;
    let is_loaded = loaded.is_some();
    let order = if is_loaded { egui::Order::Background } else { egui::Order::Foreground };
    let (screen, painter) =
        (context.viewport_rect(), context.layer_painter(egui::LayerId::new(order, "hud".into())));
    let write = |at: egui::Pos2, align: Align2, text: &str, size: f32| {
        for (shift, color) in [(1.0, Color32::BLACK), (0.0, Color32::WHITE)] {
            let lines = painter.layout(text.into(), FontId::proportional(size), color, 680.0);
            painter.galley(align.anchor_size(at, lines.size()).min + egui::Vec2::splat(shift), lines, color);
        }
    };

    if !is_loaded {
        painter.rect_filled(screen, 0.0, Color32::BLACK);
        write(
            screen.center(),
            Align2::CENTER_CENTER,
            &format!("Carving the cave… {:.0} %", progress.fraction * 100.0),
            24.0,
        );
        return Ok(());
    }
    let inner = screen.shrink(12.0);
    painter.circle(screen.center(), 2.0, Color32::WHITE, (1.0, Color32::BLACK));
    let hint = if player.has_mouse { "" } else { "Click the cave to take the controls\n" };
    write(inner.right_bottom(), Align2::RIGHT_BOTTOM, &format!("{hint}{CONTROLS}"), 14.0);
    write(screen.center() + egui::vec2(0.0, 14.0), Align2::CENTER_TOP, &kit.aimed_at, 14.0);

    let mut lines = vec![if player.walking { "Walking" } else { "Flying" }.into(), kit.to_string()];
    if let Some(cave) = loaded
        && let Some(plan) = cave.mission()
    {
        let share =
            plan.progress(cave.to_cave(camera.1.translation())).map_or(0.0, |progress| progress.share);
        lines.push(format!("{:.0} % of the way to the exit", share * 100.0));
        lines.extend(
            plan.keys
                .iter()
                .zip(&plan.locks)
                .filter(|(_, lock)| cave.is_key_taken(lock.key))
                .map(|(key, _)| format!("{} key", key.name)),
        );
    }
    lines.extend(
        hud.dug.iter().filter(|&(_, &m3)| m3 >= 0.05).map(|(material, m3)| format!("{material}: {m3:.1} m³")),
    );
    lines.extend(hud.crystals.iter().map(|(mineral, count)| format!("{mineral}: {count} crystals")));
    write(inner.right_top(), Align2::RIGHT_TOP, &lines.join("\n"), 18.0);

    if let Some(ore) = &prospector.find
        && let Ok(pixel) = camera.0.world_to_viewport(camera.1, ore.position)
    {
        let (at, distance) = (egui::pos2(pixel.x, pixel.y), camera.1.translation().distance(ore.position));
        painter.circle_stroke(at, 9.0, (2.0, Color32::GOLD));
        let label = format!("{}, {distance:.0} m", ore.material);
        write(at - egui::vec2(0.0, 12.0), Align2::CENTER_BOTTOM, &label, 14.0);
    }
    hud.news.1 -= time.delta_secs();
    if hud.news.1 > 0.0 {
        write(screen.lerp_inside([0.6, 0.68]), Align2::CENTER_CENTER, &hud.news.0, 20.0);
    }
    Ok(())
}
