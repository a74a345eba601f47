//! The figures of the cave on screen, what is wrong with it, and its anchors.

use bevy_caves::{CaveProgress, LoadedCave, StartAt, caves_core::Sector};
use bevy_egui::egui;

const MOST_NOTES: usize = 5;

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
                    let level =
                        cave.generator().recipe().level_number(cave.grid().sector_at(anchor.position));
                    if ui.button(format!("{} (level {level})", anchor.name)).clicked() {
                        *jump = Some(StartAt::point(anchor.position));
                    }
                }
            });
        });
    }
    // Notes have a place of their own, so that one appearing never moves a slider under the pointer.
    egui::Panel::bottom("notes").show(ui, |ui| {
        let surveys = || cave.into_iter().flat_map(|cave| cave.sectors()).map(Sector::survey);
        let unmet: Vec<_> = surveys().flat_map(|survey| &survey.unmet).take(MOST_NOTES).collect();
        let out_of_reach: Vec<_> = surveys().flat_map(|survey| survey.out_of_reach.clone()).collect();
        let error = progress.error.clone().or(file_error);
        if let Some(error) = &error {
            ui.colored_label(egui::Color32::LIGHT_RED, error);
        } else if unmet.is_empty() {
            ui.label(if cave.is_some() { "Every check is met." } else { "Generating…" });
        }
        let mut warn = |note: String| _ = ui.colored_label(ui.visuals().warn_fg_color, note);
        unmet.into_iter().for_each(|unmet| warn(format!("Unmet: {unmet}")));
        if !out_of_reach.is_empty() {
            let (named, others) = out_of_reach.split_at(out_of_reach.len().min(MOST_NOTES));
            let more = if others.is_empty() { String::new() } else { format!(" and {} more", others.len()) };
            warn(format!("No link reaches {}{more}.", named.join(", ")));
        }
    });
}
