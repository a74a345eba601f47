//! The progress bar for long work. It is drawn only on a terminal.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub fn bar(count: usize, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(count as u64)
        .with_style(style)
        .with_message(things)
        .with_finish(ProgressFinish::AndClear)
}
