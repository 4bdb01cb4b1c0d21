//! The progress bar of long work.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use dt_core::Observer;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::console;

/// Shorter work would only make the bar flicker.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

struct Watcher(ProgressBar);

impl Observer for Watcher {
    fn progress(&self, done: f64) {
        self.0.set_position((done * STEPS as f64) as u64);
    }
}

/// Runs `work` with an observer that draws a bar on a terminal.
pub(crate) fn watch<T>(doing: &str, work: impl FnOnce(&dyn Observer) -> T) -> T {
    let template = format!("{doing} {{bar:30}} {{percent:>3}}%  {{elapsed}}");
    draw(&template, |bar| work(&Watcher(bar)))
}

/// Runs `work` of unknown length with a spinner on a terminal.
pub(crate) fn spin<T>(doing: &str, work: impl FnOnce() -> T) -> T {
    draw(&format!("{doing} {{spinner}} {{elapsed}}"), |_| work())
}

fn draw<T>(template: &str, work: impl FnOnce(ProgressBar) -> T) -> T {
    let style = ProgressStyle::with_template(template);
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let (working, finished) = mpsc::channel::<()>();
    let shown = bar.clone();
    let redraw = move || {
        let mut pause = DELAY;
        while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            if pause == DELAY && !console::is_quiet() {
                shown.set_draw_target(ProgressDrawTarget::stderr());
            }
            shown.tick();
            pause = REDRAW;
        }
        shown.finish_and_clear();
    };
    std::thread::scope(|scope| {
        // Dropping the sender, even in a panic, ends the drawing.
        let _working = working;
        scope.spawn(redraw);
        work(bar)
    })
}
