//! The one loop over folds, which chooses α and the rounds, calibrates, tunes and cross-validates.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use dt_core::{Observer, Result};
use dt_split::internal::lock;
use rayon::prelude::*;

/// What `fit` makes of each fold, in their order. It is told whether to work in parallel itself. A
/// fold may come with whatever belongs to it.
pub fn over_folds<'f, F: Sync, T: Send>(
    folds: &'f [F],
    tasks: &Tasks<'_>,
    fit: impl Fn(&'f F, bool, &dyn Observer) -> Result<T> + Sync,
) -> impl Iterator<Item = Result<T>> {
    let at_once = if tasks.take_turns { 1 } else { folds.len().max(1) };
    folds.chunks(at_once).flat_map(move |folds| {
        let one = |fold| tasks.run(|in_parallel, observer| fit(fold, in_parallel, observer));
        folds.par_iter().with_max_len(1).map(one).collect::<Vec<_>>()
    })
}

/// Reports equal tasks to an observer as one piece of work.
#[doc(hidden)]
#[allow(missing_debug_implementations, reason = "an observer need not be Debug")]
pub struct Tasks<'a> {
    observer: &'a dyn Observer,
    count: usize,
    take_turns: bool,
    started: AtomicUsize,
    done: Mutex<usize>,
}

impl<'a> Tasks<'a> {
    /// Tasks that run side by side.
    pub fn new(observer: &'a dyn Observer, count: usize) -> Self {
        Self { observer, count, take_turns: false, started: 0.into(), done: 0.into() }
    }

    /// Tasks that each fill the threads and may need much memory, and so run one at a time.
    pub fn in_turn(observer: &'a dyn Observer, count: usize) -> Self {
        Self { take_turns: true, ..Self::new(observer, count) }
    }

    /// Runs one task. It can be cancelled at any time, but counts only once it is done.
    ///
    /// The task is told whether to work in parallel itself. That pays only for the last few,
    /// which would otherwise leave threads idle.
    pub fn run<T>(&self, task: impl FnOnce(bool, &dyn Observer) -> Result<T>) -> Result<T> {
        self.observer.check()?;
        let left = self.count.saturating_sub(self.started.fetch_add(1, Ordering::Relaxed));
        let result = task(self.take_turns || left <= rayon::current_num_threads(), self)?;
        // The lock is held during the report, so that progress never seems to go back.
        let mut done = lock(&self.done);
        *done += 1;
        self.observer.progress(*done as f64 / self.count as f64);
        Ok(result)
    }
}

impl Observer for Tasks<'_> {
    fn progress(&self, own: f64) {
        if self.take_turns {
            let done = *lock(&self.done);
            self.observer.progress((done as f64 + own) / self.count as f64);
        }
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}
