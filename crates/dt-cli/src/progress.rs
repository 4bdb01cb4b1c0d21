//! The progress bar of long work.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use dt_core::Observer;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use crate::{console, interrupt};

/// Shorter work would only make the bar flicker.
const DELAY: Duration = Duration::from_millis(500);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

struct Watcher(ProgressBar);

impl Observer for Watcher {
    fn progress(&self, done: f64) {
        self.0.set_position((done * STEPS as f64) as u64);
    }

    fn is_cancelled(&self) -> bool {
        interrupt::is_pending()
    }
}

/// Runs `work` with an observer that draws a bar on a terminal, and passes Ctrl-C on.
pub(crate) fn watch<T>(doing: &'static str, work: impl FnOnce(&dyn Observer) -> T) -> T {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%  {elapsed}");
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden())
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(doing);
    let (working, finished) = mpsc::channel::<()>();
    let watcher = Watcher(bar.clone());
    let draw = move || {
        let mut pause = DELAY;
        while finished.recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            if pause == DELAY && !console::is_quiet() {
                bar.set_draw_target(ProgressDrawTarget::stderr());
            }
            bar.tick();
            pause = REDRAW;
        }
        bar.finish_and_clear();
    };
    interrupt::deferred(|| {
        std::thread::scope(|scope| {
            let _working = working;
            scope.spawn(draw);
            work(&watcher)
        })
    })
}

/// One of several equal parts of the work that `observer` watches.
pub(crate) struct Part<'a> {
    pub(crate) observer: &'a dyn Observer,
    pub(crate) index: usize,
    pub(crate) of: usize,
}

impl Observer for Part<'_> {
    fn progress(&self, done: f64) {
        self.observer.progress((self.index as f64 + done) / self.of as f64);
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}
