use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::prelude::*;

/// Locks a mutex, also after a panic, which the thread pool reports itself.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on each item, on several threads if asked. The results keep the items' order.
#[inline]
pub fn run_each<T: Send, R: Send>(
    in_parallel: bool,
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync + Send,
) -> Vec<R> {
    if in_parallel {
        Vec::from_iter(items).into_par_iter().map(work).collect()
    } else {
        items.map(work).collect()
    }
}
