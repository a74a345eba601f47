//! A hundred seeds of the recipe, made in the background.

use std::time::Duration;

use bevy::platform::time::Instant;
use bevy_caves::{
    Background,
    caves_core::{CaveWorld, Generator, SectorCoord, Unmet, tools::Slice},
};
use bevy_egui::egui::{self, Color32, TextureHandle, Ui};

const SEEDS: u64 = 100;
/// How long one task goes on, so that the cave on screen never waits long behind a sweep.
const BATCH: Duration = Duration::from_millis(40);
const BARS: usize = 20;

#[derive(Default)]
pub(crate) struct Sweep {
    generator: Option<Generator>,
    first: u64,
    task: Option<Background<Vec<Trial>>>,
    done: Vec<Trial>,
}

struct Trial {
    seed: u64,
    /// Of the first level.
    volume_percent: f32,
    attempts: u32,
    unmet: Vec<Unmet>,
    /// The thumbnail, until the panel has made `texture` of it.
    slice: Option<Slice>,
    texture: Option<TextureHandle>,
}

async fn try_seed(generator: &Generator, seed: u64) -> Trial {
    let mut cave = CaveWorld::new(generator.clone().with_seed(seed));
    for level in generator.level_sectors().iter() {
        cave.loader_by_stages(SectorCoord(level)).await.into_iter().for_each(|sector| cave.insert(sector));
    }
    let surveys = || cave.sectors().map(|sector| sector.survey());
    Trial {
        seed,
        volume_percent: surveys().next().map_or(0.0, |survey| survey.volume_percent),
        attempts: surveys().map(|survey| survey.attempts).fold(0, u32::max),
        unmet: surveys().flat_map(|survey| survey.unmet.clone()).collect(),
        slice: cave.slice(-cave.grid().sector_size().y / 2.0),
        texture: None,
    }
}

impl Sweep {
    /// Drops what has been made, and keeps the range of seeds.
    pub fn restart(&mut self) {
        *self = Self { first: self.first, ..Self::default() };
    }

    pub fn show(&mut self, ui: &mut Ui, generator: &Generator, seed: &mut u64) {
        let is_stale = self.generator.as_ref().is_none_or(|swept| swept.recipe() != generator.recipe());
        let heading = ui.horizontal(|ui| {
            let next = ui.button("Next 100").clicked();
            ui.label(format!("Seeds {} to {}", self.first, self.first + SEEDS - 1));
            next
        });
        if is_stale || heading.inner {
            self.first += SEEDS * u64::from(heading.inner);
            self.restart();
            self.generator = Some(generator.clone());
        }
        self.advance(ui, generator);

        let failed = self.done.iter().filter(|trial| !trial.unmet.is_empty());
        let retried = self.done.iter().filter(|trial| trial.attempts > 1).count();
        ui.label(format!(
            "{} of {SEEDS} made: {} miss a check, {retried} needed a retry",
            self.done.len(),
            failed.clone().count()
        ));
        self.histogram(ui, generator.recipe().levels[0].volume_percent);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
            for trial in &self.done {
                let Some(texture) = &trial.texture else { continue };
                let tint = if trial.unmet.is_empty() { Color32::WHITE } else { Color32::LIGHT_RED };
                let image = ui.add(
                    egui::Image::new((texture.id(), egui::Vec2::splat(60.0)))
                        .tint(tint)
                        .sense(egui::Sense::click()),
                );
                if trial.seed == *seed {
                    ui.painter().rect_stroke(
                        image.rect,
                        0.0,
                        (2.0, Color32::WHITE),
                        egui::StrokeKind::Inside,
                    );
                }
                if image
                    .on_hover_text(format!("Seed {}: {:.1} % air", trial.seed, trial.volume_percent))
                    .clicked()
                {
                    *seed = trial.seed;
                }
            }
        });
        for trial in failed {
            if ui.link(format!("Seed {}: {}", trial.seed, trial.unmet[0])).clicked() {
                *seed = trial.seed;
            }
        }
    }

    fn advance(&mut self, ui: &Ui, generator: &Generator) {
        if let Some(batch) = self.task.as_mut().and_then(Background::result) {
            self.done.extend(batch.into_iter().map(|mut trial: Trial| {
                trial.texture = trial.slice.take().map(|slice| crate::map::texture(ui, &slice));
                trial
            }));
            self.task = None;
        }
        let left = self.first + self.done.len() as u64..self.first + SEEDS;
        if self.task.is_none() && !left.is_empty() {
            let generator = generator.clone();
            self.task = Some(Background::start(async move {
                let (started, mut batch) = (Instant::now(), Vec::new());
                for seed in left.take_while(|_| started.elapsed() < BATCH) {
                    batch.push(try_seed(&generator, seed).await);
                }
                batch
            }));
        }
    }

    fn histogram(&self, ui: &mut Ui, (least, most): (f32, f32)) {
        let volumes = self.done.iter().map(|trial| trial.volume_percent);
        let (low, high) = volumes
            .clone()
            .fold((least - 0.5, most + 0.5), |(low, high), volume| (low.min(volume), high.max(volume)));
        let mut counts = [0u32; BARS];
        volumes.for_each(|volume| {
            counts[(((volume - low) / (high - low) * BARS as f32) as usize).min(BARS - 1)] += 1
        });
        let (response, painter) =
            ui.allocate_painter(egui::vec2(ui.available_width(), 56.0), egui::Sense::hover());
        let (area, tallest) = (response.rect, counts.into_iter().fold(1, u32::max) as f32);
        let bar = |from: f32, to: f32, height: f32| {
            egui::Rect::from_min_max(area.lerp_inside([from, 1.0 - height]), area.lerp_inside([to, 1.0]))
        };
        painter.rect_filled(
            bar((least - low) / (high - low), (most - low) / (high - low), 1.0),
            0.0,
            Color32::from_rgb(30, 60, 36),
        );
        for (n, count) in counts.into_iter().enumerate() {
            painter.rect_filled(
                bar(n as f32 / BARS as f32, (n as f32 + 0.9) / BARS as f32, count as f32 / tallest),
                0.0,
                Color32::LIGHT_BLUE,
            );
        }
        ui.small(format!(
            "Air in the first level, from {low:.1} to {high:.1} %. Green is the range asked for."
        ));
    }
}
