//! The progress of runs that go on side by side.

use std::sync::Mutex;

use dt_core::Observer;
use dt_split::internal::lock;

/// Adds up the progress of its parts.
pub(crate) struct Progress<'a> {
    observer: &'a dyn Observer,
    done: Mutex<f64>,
}

struct Part<'a> {
    whole: &'a Progress<'a>,
    share: f64,
    done: Mutex<f64>,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(observer: &'a dyn Observer) -> Self {
        Self { observer, done: 0.0.into() }
    }

    /// The observer of this share of the work.
    pub(crate) fn part(&self, share: f64) -> impl Observer {
        Part { whole: self, share, done: 0.0.into() }
    }
}

impl Observer for Part<'_> {
    fn progress(&self, done: f64) {
        // The lock is held during the report, so that progress never seems to go back.
        let mut all = lock(&self.whole.done);
        *all += self.share * (done - std::mem::replace(&mut *lock(&self.done), done));
        self.whole.observer.progress(all.min(1.0));
    }

    fn is_cancelled(&self) -> bool {
        self.whole.observer.is_cancelled()
    }
}
