use std::borrow::Borrow;

use crate::{Dataset, Error, Result};

/// Watches long work, and can stop it. It is called from the worker threads.
pub trait Observer: Sync {
    /// Told the share of the work that is done, from 0 to 1.
    fn progress(&self, _done: f64) {}

    /// Asked often. Once it is true, the work ends with [`Error::Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }

    /// Told boosting's loss at the start, which is round 0, and after each round: on the held-back rows, or
    /// without any on the training rows. The recipes of a race then take turns, and their rounds are counted on.
    fn round(&self, _round: usize, _loss: f64) -> Next {
        Next::Ignore
    }
}

/// What an observer answers to a [round](Observer::round).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Take another round.
    Continue,
    /// Make the model of the rounds so far, and at least one.
    Stop,
    /// Go on. Given to round 0, it saves the work of telling of any more.
    Ignore,
}

impl dyn Observer + '_ {
    #[doc(hidden)]
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// A dataset or other rows, with the observer of the work on them. A plain `&Dataset` converts to one that nobody watches.
#[allow(missing_debug_implementations, reason = "an observer need not be Debug")]
pub struct Observed<'a, T: ?Sized = Dataset> {
    #[doc(hidden)]
    pub data: &'a T,
    #[doc(hidden)]
    pub observer: &'a dyn Observer,
}

impl<T: ?Sized> Clone for Observed<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for Observed<'_, T> {}

impl Dataset {
    /// Pass this to any `fit` in place of the dataset, and `observer` follows the work and can cancel it.
    pub fn observed<'a>(&'a self, observer: &'a dyn Observer) -> Observed<'a> {
        Observed { data: self, observer }
    }
}

impl<'a, T: Borrow<Dataset>> From<&'a T> for Observed<'a> {
    fn from(data: &'a T) -> Self {
        data.borrow().observed(&Unobserved)
    }
}

/// The observer that does nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unobserved;

impl Observer for Unobserved {}

/// One of several equal parts of the work that `observer` watches.
#[allow(missing_debug_implementations, reason = "an observer need not be Debug")]
#[doc(hidden)]
pub struct Part<'a> {
    pub observer: &'a dyn Observer,
    pub index: usize,
    pub of: usize,
}

impl Observer for Part<'_> {
    fn progress(&self, done: f64) {
        self.observer.progress((self.index as f64 + done) / self.of as f64);
    }

    fn is_cancelled(&self) -> bool {
        self.observer.is_cancelled()
    }
}
