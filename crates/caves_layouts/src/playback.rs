use glam::UVec2;

use crate::{Grid, Layout};

const MAX_FRAMES_PER_STEP: usize = 128;
/// Big maps get fewer frames, so that even if every word changes in each, they take about 128 MiB.
const MAX_FLIPS: usize = 1 << 23;

/// A run of a recipe that can be played forwards and backwards. Frame 0 is solid rock.
///
/// ```
/// # use caves_layouts::LayoutRecipe;
/// let mut playback = LayoutRecipe::default().play(7)?;
/// while playback.advance() {
///     println!("{:?}\n{}", playback.step_name(), playback.grid());
/// }
/// assert_eq!(playback.grid(), &playback.layout().grid);
/// # Ok::<(), caves_layouts::LayoutError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Playback {
    changes: Vec<Change>,
    frame: usize,
    grid: Grid,
    layout: Layout,
}

/// What tells one frame from the next.
#[derive(Clone, Debug)]
struct Change {
    step_name: &'static str,
    /// Words, and the bits to flip in them. Flipping again undoes the change.
    flips: Box<[(usize, u64)]>,
}

impl Playback {
    /// The map in the current frame.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The current frame, from 0 to [`Self::last_frame`].
    pub fn frame(&self) -> usize {
        self.frame
    }

    /// The frame that shows the finished map.
    pub fn last_frame(&self) -> usize {
        self.changes.len()
    }

    /// The [name](crate::Step::name) of the step that made the current frame; `None` in frame 0.
    pub fn step_name(&self) -> Option<&'static str> {
        Some(self.changes[self.frame.checked_sub(1)?].step_name)
    }

    /// Moves on one frame. False if this was already the last.
    pub fn advance(&mut self) -> bool {
        let before = self.frame;
        self.seek(before + 1);
        self.frame > before
    }

    /// Goes to any frame; to the last if there are not so many.
    pub fn seek(&mut self, frame: usize) {
        let frame = frame.min(self.last_frame());
        for change in &self.changes[frame.min(self.frame)..frame.max(self.frame)] {
            for &(word, bits) in &change.flips {
                self.grid.words[word] ^= bits;
            }
        }
        self.frame = frame;
    }

    /// The finished layout, whatever the current frame.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }
}

/// Collects frames while steps run.
#[derive(Debug)]
pub(crate) struct Recorder {
    changes: Vec<Change>,
    shown: Grid,
    frames_per_step: u64,
    step_name: &'static str,
    step_frames: u64,
}

impl Recorder {
    pub(crate) fn new(size: UVec2, steps: usize) -> Self {
        let shown = Grid::solid(size);
        let frames_per_step = (MAX_FLIPS / (shown.words.len() * steps)).clamp(1, MAX_FRAMES_PER_STEP) as u64;
        Self { changes: Vec::new(), shown, frames_per_step, step_name: "", step_frames: 0 }
    }

    pub(crate) fn begin_step(&mut self, name: &'static str) {
        (self.step_name, self.step_frames) = (name, 0);
    }

    pub(crate) fn progress(&mut self, grid: &Grid, done: usize, total: usize) {
        // The last frame of a step is kept for `capture` at its end.
        let due = (done as u64).saturating_mul(self.frames_per_step) / total.max(1) as u64;
        if due > self.step_frames && due < self.frames_per_step {
            self.step_frames = due;
            self.capture(grid);
        }
    }

    pub(crate) fn capture(&mut self, grid: &Grid) {
        let differences = self.shown.words.iter().zip(&grid.words).map(|(old, new)| old ^ new);
        let flips: Box<[_]> = differences.enumerate().filter(|&(_, bits)| bits != 0).collect();
        if !flips.is_empty() {
            self.shown.words.copy_from_slice(&grid.words);
            self.changes.push(Change { step_name: self.step_name, flips });
        }
    }

    pub(crate) fn finish(self, layout: Layout) -> Playback {
        Playback { changes: self.changes, frame: 0, grid: Grid::solid(self.shown.size()), layout }
    }
}
