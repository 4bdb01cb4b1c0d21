//! The progress of runs that go on side by side.

use std::sync::Mutex;

use dt_core::{Next, Observer};
use dt_split::internal::lock;

/// Adds up the progress of its parts, and numbers their rounds through.
pub(crate) struct Progress<'a> {
    observer: &'a dyn Observer,
    done: Mutex<f64>,
    /// The answer to the first round 0, and the rounds since.
    rounds: Mutex<(Option<Next>, usize)>,
}

struct Part<'a> {
    whole: &'a Progress<'a>,
    share: f64,
    done: Mutex<f64>,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(observer: &'a dyn Observer) -> Self {
        Self { observer, done: 0.0.into(), rounds: Mutex::default() }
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

    fn round(&self, round: usize, loss: f64) -> Next {
        let (first, count) = &mut *lock(&self.whole.rounds);
        let first = *first.get_or_insert_with(|| self.whole.observer.round(0, loss));
        if round == 0 || first == Next::Ignore {
            return first;
        }
        *count += 1;
        self.whole.observer.round(*count, loss)
    }
}
