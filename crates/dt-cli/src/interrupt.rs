//! Ctrl-C ends the program at once, unless there is something to tidy up first.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

/// Whether the next signal ends the program.
static FATAL: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));
/// The signal that is waiting to be obeyed, or 0.
static PENDING: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(crate) fn listen() -> std::io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        // These run in order, so a signal that is put off makes the next one fatal.
        flag::register_conditional_default(signal, Arc::clone(&FATAL))?;
        flag::register(signal, Arc::clone(&FATAL))?;
        flag::register_usize(signal, Arc::clone(&PENDING), signal as usize)?;
    }
    Ok(())
}

pub(crate) fn is_pending() -> bool {
    PENDING.load(SeqCst) != 0
}

/// Dies of the pending signal, if there is one. An exit status would not stop a shell's loop.
pub(crate) fn obey() {
    if is_pending() {
        let _ = low_level::emulate_default_handler(PENDING.load(SeqCst) as i32);
    }
}

/// Puts the first signal off until `work` is done, which should watch [`is_pending`].
pub(crate) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    let before = FATAL.swap(false, SeqCst);
    let result = work();
    FATAL.fetch_or(before, SeqCst);
    result
}
