//! The loading screen, the crosshair, the controls, the ore count and passing news.

use std::collections::BTreeMap;

use bevy::prelude::*;
use bevy_caves::{CaveFailed, CaveOpened, CaveProgress, CaveSaveFailed, CaveSaved, LoadedCave, VeinMined};
use bevy_egui::{
    EguiContexts, EguiPrimaryContextPass,
    egui::{self, Align2, Color32, FontId},
};

use crate::player::Player;

const CONTROLS: &str = "WASD move · Space/C up and down · Shift hurry · F walk or fly · mouse or arrows look\n\
    Left dig and mine · Right fill · G flare · F5 save · F9 load · Tab panel · Esc free the mouse";

pub fn plugin(app: &mut App) {
    app.init_resource::<Hud>()
        .add_systems(EguiPrimaryContextPass, draw.run_if(|hud: Res<Hud>| !hud.hidden))
        .add_observer(|mined: On<VeinMined>, mut hud: ResMut<Hud>| {
            *hud.ore.entry(mined.mineral.clone()).or_default() += u32::from(mined.amount)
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
    ore: BTreeMap<String, u32>,
    /// With the seconds it has left.
    news: (String, f32),
}

impl Hud {
    fn tell(&mut self, news: String) {
        self.news = (news, 4.0);
    }
}

fn draw(
    mut contexts: EguiContexts,
    mut hud: ResMut<Hud>,
    cave: Single<(&CaveProgress, Has<LoadedCave>)>,
    player: Single<&Player>,
    time: Res<Time>,
) -> Result {
    let context = contexts.ctx_mut()?;
    let (progress, is_loaded) = *cave;
    let order = if is_loaded { egui::Order::Background } else { egui::Order::Foreground };
    let (screen, painter) =
        (context.viewport_rect(), context.layer_painter(egui::LayerId::new(order, "hud".into())));
    let write = |at: egui::Pos2, align: Align2, text: &str, size: f32| {
        for (shift, color) in [(1.0, Color32::BLACK), (0.0, Color32::WHITE)] {
            let lines = painter.layout(text.into(), FontId::proportional(size), color, 620.0);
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
    let ore: String = hud.ore.iter().map(|(mineral, count)| format!("\n{mineral}: {count}")).collect();
    write(
        inner.right_top(),
        Align2::RIGHT_TOP,
        &format!("{}{ore}", if player.walking { "Walking" } else { "Flying" }),
        18.0,
    );
    hud.news.1 -= time.delta_secs();
    if hud.news.1 > 0.0 {
        write(screen.lerp_inside([0.6, 0.2]), Align2::CENTER_CENTER, &hud.news.0, 20.0);
    }
    Ok(())
}
