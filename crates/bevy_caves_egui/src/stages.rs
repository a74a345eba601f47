//! The pipeline, one stage at a time.

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_caves::{
    Caves,
    caves_core::{CaveWorld, Generator, Sector},
};
use bevy_egui::egui::{self, Ui};

#[derive(Default)]
pub(crate) struct Stages(Option<Visit>);

struct Visit {
    generator: Generator,
    level: usize,
    task: Option<Task<Vec<Sector>>>,
    steps: Vec<Sector>,
    /// The step on screen, if the cave itself is not.
    shown: Option<usize>,
}

impl Visit {
    /// Whether the cave on screen still has the seed and recipe that this visit began with.
    fn is_current(&self, caves: &Caves, cave: Entity) -> bool {
        let own = &self.generator;
        caves
            .get(cave)
            .map(|cave| cave.generator())
            .is_some_and(|now| now.seed() == own.seed() && now.recipe() == own.recipe())
    }
}

impl Stages {
    pub fn leave(&mut self, caves: &mut Caves, cave: Entity) {
        if self.0.take().is_some_and(|visit| visit.shown.is_some()) {
            caves.preview(cave, None);
        }
    }

    pub fn show(&mut self, ui: &mut Ui, caves: &mut Caves, cave: Entity, level: usize) {
        if self.0.as_ref().is_some_and(|visit| visit.level != level || !visit.is_current(caves, cave)) {
            self.leave(caves, cave);
        }
        if self.0.is_none()
            && !caves.is_generating(cave)
            && let Some(loaded) = caves.get(cave)
            && let Some(coord) = loaded.generator().recipe().home_of(level)
        {
            let generator = loaded.generator().clone();
            let task =
                AsyncComputeTaskPool::get().spawn(async move { generator.steps(coord).unwrap_or_default() });
            self.0 = Some(Visit {
                generator: loaded.generator().clone(),
                level,
                task: Some(task),
                steps: Vec::new(),
                shown: None,
            });
        }
        let Some(visit) = &mut self.0 else { return };
        if let Some(steps) = visit.task.as_mut().and_then(check_ready) {
            (visit.steps, visit.task) = (steps, None);
        }
        let Some(times) = visit.steps.last().map(|last| &last.survey().times) else {
            ui.spinner();
            return;
        };

        // A load or a reset ends the preview.
        visit.shown = visit.shown.filter(|_| caves.get(cave).is_some_and(|cave| cave.has_preview()));
        let (before, last) = (visit.shown, times.len() - 1);
        let mut step = before.unwrap_or(last);
        let mut moved = crate::widgets::slider(ui, "stage", &mut step, 0..=last);
        egui::Grid::new("stages").striped(true).show(ui, |ui| {
            for (number, stage) in times.iter().enumerate() {
                moved |= ui.selectable_value(&mut step, number, &stage.name).clicked();
                ui.label(format!("{:.2} ms", stage.time.as_secs_f32() * 1000.0));
                ui.end_row();
            }
        });
        ui.small("The level is drawn as it stood after that stage. The cave itself is not changed.");
        if moved
            && before != Some(step)
            && let Some(sector) = visit.steps.get(step)
        {
            let mut world = CaveWorld::new(visit.generator.clone());
            world.insert(sector.clone());
            caves.load_level(cave, level as u8);
            visit.shown = caves.preview(cave, Some(world)).then_some(step);
        }
    }
}
