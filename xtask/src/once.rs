//! Work that several checks need.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;

pub(crate) struct Once<T>(Mutex<Option<T>>);

impl<T: Clone> Once<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(None))
    }

    /// The first caller does the work while the others wait. If it fails, the next tries again.
    pub(crate) fn get(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let mut slot = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let value = slot.take().map_or_else(work, Ok)?;
        Ok(slot.insert(value).clone())
    }
}
