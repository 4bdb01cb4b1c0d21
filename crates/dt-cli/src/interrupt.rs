//! Signals act as the caller left them: one that is ignored stays so, and any other ends the
//! program at once. No handler is needed, since an unfinished output has no name to remove.

/// Puts off the signals that ask a program to end until `work` is done, so it must not wait on
/// anybody. That holds for this thread, and for good in the threads that `work` starts.
#[cfg(unix)]
pub(crate) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    use nix::sys::signal::Signal::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use nix::sys::signal::{SigSet, SigmaskHow};

    let signals = SigSet::from_iter([SIGHUP, SIGINT, SIGQUIT, SIGTERM]);
    let before = signals.thread_swap_mask(SigmaskHow::SIG_BLOCK);
    let result = work();
    // Both calls fail only on arguments that these types cannot hold.
    let _ = before.and_then(|before| before.thread_set_mask());
    result
}

#[cfg(not(unix))]
pub(crate) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    work()
}
