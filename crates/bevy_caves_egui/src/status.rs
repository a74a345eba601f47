//! The figures of the cave on screen, what is wrong with it, and its anchors.

use bevy_caves::{CaveProgress, LoadedCave, StartAt, caves_core::Sector};
use bevy_egui::egui;

pub(crate) fn show(
    ui: &mut egui::Ui,
    cave: Option<&LoadedCave>,
    progress: &CaveProgress,
    file_error: Option<String>,
    jump: &mut Option<StartAt>,
) {
    if let Some(cave) = cave {
        let sectors = cave.sectors();
        let total = |count: fn(&Sector) -> usize| sectors.clone().map(count).sum::<usize>();
        let volume =
            sectors.clone().map(|sector| sector.air_percent() - sector.survey().sky_percent).sum::<f32>()
                / sectors.len().max(1) as f32;
        let (regions, closed) = (
            total(|sector| sector.regions().len()),
            total(|sector| sector.regions().filter(|region| !region.open).count()),
        );
        let veins = total(|sector| sector.veins().iter().filter(|vein| vein.integrity > 0.0).count());
        let attempts = sectors.clone().map(|sector| sector.survey().attempts).fold(0, u32::max);
        ui.label(format!("{volume:.1} % air, {regions} regions ({closed} sealed), {veins} veins"));
        ui.horizontal(|ui| {
            ui.label(format!(
                "Attempts: {attempts}.  Made in {:.1} ms.",
                progress.generation_time.as_secs_f32() * 1000.0
            ));
            ui.menu_button("Jump to…", |ui| {
                for anchor in cave.anchors() {
                    let level = -cave.grid().sector_at(anchor.position).0.y;
                    if ui.button(format!("{} (level {level})", anchor.name)).clicked() {
                        *jump = Some(StartAt::point(anchor.position));
                    }
                }
            });
        });
    }
    // Notes have a place of their own, so that one appearing never moves a slider under the pointer.
    egui::Panel::bottom("notes").show(ui, |ui| {
        let unmet =
            cave.into_iter().flat_map(|cave| cave.sectors()).flat_map(|sector| &sector.survey().unmet);
        let unmet: Vec<_> = unmet.take(5).map(|unmet| format!("Unmet: {unmet}")).collect();
        let error = progress.error.clone().or(file_error);
        if let Some(error) = &error {
            ui.colored_label(egui::Color32::LIGHT_RED, error);
        } else if unmet.is_empty() {
            ui.label(if cave.is_some() { "Every check is met." } else { "Generating…" });
        }
        unmet.into_iter().for_each(|note| _ = ui.colored_label(ui.visuals().warn_fg_color, note));
    });
}
