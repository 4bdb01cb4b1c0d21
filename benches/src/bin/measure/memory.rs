//! The memory of this process, where Linux's `/proc` tells it, and of one value.

use std::alloc::System;
use std::fs;

use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static ALLOCATOR: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The heap that a copy of `value` takes.
pub(crate) fn size_of(value: &impl Clone) -> usize {
    let region = Region::new(ALLOCATOR);
    let _copy = std::hint::black_box(value.clone());
    region.change().bytes_allocated
}

/// Watches how far resident memory rises above what it was at the start, the program's code aside.
pub(crate) struct Watch {
    start: Option<u64>,
}

impl Watch {
    pub(crate) fn start() -> Self {
        Self { start: status("RssAnon:") }
    }

    /// Forgets the peak so far, such as that of loading the input.
    pub(crate) fn forget_peak(&mut self) {
        if fs::write("/proc/self/clear_refs", "5").is_err() {
            self.start = None;
        }
    }

    pub(crate) fn peak(&self) -> Option<u64> {
        Some(status("VmHWM:")?.saturating_sub(self.start? + status("RssFile:")?))
    }
}

fn status(key: &str) -> Option<u64> {
    let text = fs::read_to_string("/proc/self/status").ok()?;
    let value = text.lines().find_map(|line| line.strip_prefix(key))?;
    Some(1024 * value.trim_end_matches("kB").trim().parse::<u64>().ok()?)
}
