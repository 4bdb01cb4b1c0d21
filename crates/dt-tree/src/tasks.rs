use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};

use dt_core::{Observer, Result};

/// Reports equal, parallel tasks to an observer as one piece of work.
#[doc(hidden)]
#[allow(missing_debug_implementations, reason = "an observer need not be Debug")]
pub struct Tasks<'a> {
    observer: &'a dyn Observer,
    count: usize,
    started: AtomicUsize,
    done: Mutex<usize>,
}

impl<'a> Tasks<'a> {
    pub fn new(observer: &'a dyn Observer, count: usize) -> Self {
        Self { observer, count, started: AtomicUsize::new(0), done: Mutex::new(0) }
    }

    /// Runs one task. It can be cancelled at any time, but counts only once it is done.
    ///
    /// The task is told whether to work in parallel itself. That pays only for the last few,
    /// which would otherwise leave threads idle.
    pub fn run<T>(&self, task: impl FnOnce(bool, &dyn Observer) -> Result<T>) -> Result<T> {
        self.observer.check()?;
        let left = self.count.saturating_sub(self.started.fetch_add(1, Ordering::Relaxed));
        let result = task(left <= rayon::current_num_threads(), self)?;
        // The lock is held during the report, so that progress never seems to go back.
        let mut done = self.done.lock().unwrap_or_else(PoisonError::into_inner);
        *done += 1;
        self.observer.progress(*done as f64 / self.count as f64);
        Ok(result)
    }
}

impl Observer for Tasks<'_> {
    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}
