//! Runs the pipeline, again and again, until a sector passes its checks.

use std::time::Duration;

use futures_lite::future::yield_now;
use web_time::Instant;

use super::{
    Generator,
    memory::{Memory, Progress},
};
use crate::{
    draft::Draft,
    sector::{StageTime, Unmet},
    space::SectorCoord,
};

/// One run of the whole pipeline.
pub(super) struct Attempt<'a> {
    pub draft: Draft<'a>,
    pub times: Vec<StageTime>,
}

impl Attempt<'_> {
    /// Fewer failed checks are better, and then a volume that is nearer to the range.
    fn is_better_than(&self, other: &Self, (least, most): (f32, f32)) -> bool {
        let faults = |Self { draft, .. }: &Self| {
            let failed = draft.unmet.iter().filter(|unmet| !matches!(unmet, Unmet::Volume { .. })).count();
            (failed, (draft.volume_percent - draft.volume_percent.clamp(least, most)).abs())
        };
        faults(self) < faults(other)
    }
}

impl Generator {
    /// The first attempt that passes, or else the best, and how many were made. `watch` sees the draft
    /// after each stage that is run, and the future pauses there.
    pub(super) async fn best_attempt<'a>(
        &'a self,
        coord: SectorCoord,
        memory: Option<&Memory>,
        mut watch: impl FnMut(&Draft<'a>),
    ) -> (Attempt<'a>, u32) {
        let memory = memory.filter(|_| Memory::has_room_for(&self.recipe, coord));
        let blank = self.blank_draft(coord, memory.is_some());
        let wanted = self.recipe.biome_of(coord).volume_percent;
        let mut best: Option<Attempt> = None;
        let (mut made, mut volume_error) = (0, 0.0);
        while made < self.recipe.attempts && best.as_ref().is_none_or(|best| !best.draft.unmet.is_empty()) {
            // Later attempts depend on how the earlier ones ended, and so on the whole recipe.
            let memory = memory.filter(|_| made == 0);
            let recalled = memory.and_then(|memory| memory.recall(&self.placed.recipe, self.seed, coord));
            let start = recalled
                .unwrap_or_else(|| Progress { draft: blank.for_attempt(made, volume_error), stages_done: 0 });
            let attempt = self.run_stages(start, memory, &mut watch).await;
            made += 1;
            volume_error += attempt.draft.volume_percent - wanted.0.midpoint(wanted.1);
            if best.as_ref().is_none_or(|best| attempt.is_better_than(best, wanted)) {
                best = Some(attempt);
            }
        }
        let mut best = best.expect("a recipe within its limits allows an attempt");
        // Anchors are placed before the first attempt, so another would not help.
        let strays = self.placed.strays.iter().filter(|(home, _)| *home == coord);
        best.draft.unmet.extend(strays.map(|(_, anchor)| Unmet::NoPlace { anchor: anchor.clone() }));
        (best, made)
    }

    /// Solid rock. Settings that no stage will take are reported, since they are probably misspelt.
    fn blank_draft(&self, coord: SectorCoord, notes_readings: bool) -> Draft<'_> {
        let mut draft = Draft::new(&self.placed.recipe, self.seed, coord, notes_readings);
        draft.mission = self.mission.clone();
        let named: Vec<String> = draft.biome(|biome| biome.settings.stages().map(String::from).collect());
        let unknown =
            named.into_iter().filter(|name| self.pipeline.stages().all(|stage| stage.name() != name));
        let reason = "the level has settings for it, but the pipeline has no stage of that name";
        draft.unmet.extend(unknown.map(|check| Unmet::Custom { check, reason: reason.into() }));
        draft
    }

    async fn run_stages<'a>(
        &self,
        Progress { mut draft, stages_done }: Progress<'a>,
        memory: Option<&Memory>,
        watch: &mut impl FnMut(&Draft<'a>),
    ) -> Attempt<'a> {
        let mut times = Vec::new();
        for (place, slot) in self.pipeline.slots().iter().enumerate() {
            let mut time = Duration::ZERO;
            if place >= stages_done {
                memory.filter(|_| slot.is_checkpoint).inspect(|memory| memory.keep(&draft, place));
                let started = Instant::now();
                match slot.spares_kept {
                    true => draft.sparing_kept(|draft| slot.stage.run(draft)),
                    false => slot.stage.run(&mut draft),
                }
                time = started.elapsed();
                watch(&draft);
                yield_now().await;
            }
            times.push(StageTime { name: slot.stage.name().into(), time });
        }
        Attempt { draft, times }
    }
}
