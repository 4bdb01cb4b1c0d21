//! Runs work without the GIL, on threads that live for one call.
//!
//! rayon's global pool must never start: a forked child would inherit it without its threads,
//! and wait for them for ever. So every call that could use rayon goes through here.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use dt_core::Observer;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::error::Result;

/// How often the caller takes the GIL to look for Ctrl-C.
const POLL: Duration = Duration::from_millis(50);

/// What the working threads and the waiting one tell each other.
#[derive(Default)]
struct Watch {
    cancelled: AtomicBool,
    done: AtomicU64,
}

impl Observer for Watch {
    fn progress(&self, done: f64) {
        self.done.store(done.to_bits(), Ordering::Relaxed);
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Ordering::Relaxed)
    }
}

/// Runs `work` on `threads` threads. An exception from a signal handler cancels it.
pub(crate) fn run<T: Send>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce(&dyn Observer) -> Result<T> + Send,
) -> Result<T> {
    run_reporting(py, threads, None, work)
}

/// As [`run`], calling `report` now and then with the share that is done.
pub(crate) fn run_reporting<T: Send>(
    py: Python<'_>,
    threads: usize,
    report: Option<&Py<PyAny>>,
    work: impl FnOnce(&dyn Observer) -> Result<T> + Send,
) -> Result<T> {
    let watch = &Watch::default();
    let poll = |py: Python<'_>| {
        py.check_signals()?;
        let done = f64::from_bits(watch.done.load(Ordering::Relaxed));
        report.map_or(Ok(()), |report| report.call1(py, (done,)).map(drop))
    };
    // Python runs signal handlers only on its main thread, so the caller waits and the pool works.
    let supervise = |pool: &ThreadPool| {
        let (sender, receiver) = mpsc::channel();
        pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(work(watch))));
            loop {
                let outcome = match receiver.recv_timeout(POLL) {
                    Ok(result) => return result,
                    // No interpreter means that it is shutting down under a daemon thread.
                    Err(RecvTimeoutError::Timeout) => Python::try_attach(poll).unwrap_or(Ok(())),
                    // The work panicked, and the end of the scope passes that on.
                    Err(gone) => Err(PyRuntimeError::new_err(gone.to_string())),
                };
                if let Err(error) = outcome {
                    watch.cancelled.store(true, Ordering::Relaxed);
                    return Err(error.into());
                }
            }
        })
    };
    py.detach(|| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build_scoped(ThreadBuilder::run, supervise)
            .map_err(|error| PyRuntimeError::new_err(format!("cannot start threads: {error}")))?
    })
}
