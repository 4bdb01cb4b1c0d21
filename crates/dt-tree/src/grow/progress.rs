use std::sync::Mutex;

use dt_core::{Observer, Result};
use dt_split::internal::lock;

/// A thread reports when it has done this share of the tree.
const STEP: f64 = 1.0 / 256.0;
/// A node with fewer rows is over too soon to be worth asking about.
const CANCELLABLE_ROWS: usize = 32;

/// Tells the observer what share of the weight has reached its leaves.
pub(super) struct Progress<'a> {
    observer: &'a dyn Observer,
    done: Mutex<f64>,
}

impl<'a> Progress<'a> {
    pub(super) fn new(observer: &'a dyn Observer) -> Self {
        Self { observer, done: Mutex::new(0.0) }
    }

    /// Fails if the work is cancelled, before a node of this many rows.
    pub(super) fn check(&self, rows: usize) -> Result<()> {
        if rows < CANCELLABLE_ROWS { Ok(()) } else { self.observer.check() }
    }

    /// Counts a leaf's share, into a thread's `unreported` until that is worth a report.
    pub(super) fn add(&self, share: f64, unreported: &mut f64) {
        *unreported += share;
        if *unreported >= STEP {
            self.report(std::mem::take(unreported));
        }
    }

    pub(super) fn report(&self, share: f64) {
        let mut done = lock(&self.done);
        *done += share;
        self.observer.progress(done.min(1.0));
    }
}
