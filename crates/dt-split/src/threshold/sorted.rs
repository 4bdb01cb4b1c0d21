//! A radix sort of the node: the path that suits every criterion and column.

use super::{Scratch, clear};
use crate::keys::Keys;
use crate::radix;
use crate::scan::Scan;
use crate::search::Context;

/// A batch of runs of equal keys.
#[derive(Debug, Default)]
pub(super) struct Runs {
    cells: Vec<i64>,
    keys: Vec<u32>,
    run_of_item: Vec<u32>,
}

pub(super) fn scan(
    at: &Context<'_>,
    keys: &Keys,
    floor: f64,
    scan: &mut Scan,
    scratch: &mut Scratch,
) {
    let known = begin(at, keys, floor, scan, scratch);
    scratch.runs.feed(at, &scratch.items[..known], scan);
}

/// Sorts the rows into `scratch.items` and begins the scan. Returns how many are known.
pub(super) fn begin(
    at: &Context<'_>,
    keys: &Keys,
    floor: f64,
    scan: &mut Scan,
    scratch: &mut Scratch,
) -> usize {
    let known = keys.sort(&mut scratch.items, &mut scratch.spare);
    total(at, &scratch.items[known..], &mut scratch.cells);
    scan.begin(at, keys.has_gaps.then_some(&scratch.cells), floor);
    known
}

/// Makes `cell` the sum of these rows.
pub(super) fn total(at: &Context<'_>, items: &[u64], cell: &mut Vec<i64>) {
    clear(cell, at.node.lanes().slots);
    at.node.add_picked(cell, items.iter().map(|&item| (0, radix::position(item))));
}

impl Runs {
    /// Feeds the scan a cell for each distinct key of these sorted rows.
    pub(super) fn feed(&mut self, at: &Context<'_>, mut items: &[u64], scan: &mut Scan) {
        let slots = at.node.lanes().slots;
        let batch = Scan::batch(slots);
        self.keys.resize(batch, 0);
        if self.run_of_item.len() < items.len() {
            self.run_of_item.resize(items.len(), 0);
        }
        while let Some(&first) = items.first() {
            let (mut run, mut previous, mut taken) = (0, radix::key(first), 0);
            for (&item, run_of_item) in items.iter().zip(&mut self.run_of_item) {
                run += usize::from(radix::key(item) != previous);
                previous = radix::key(item);
                let Some(key) = self.keys.get_mut(run) else { break };
                (*key, *run_of_item, taken) = (previous, run as u32, taken + 1);
            }
            let rows = self.run_of_item.iter().zip(&items[..taken]);
            clear(&mut self.cells, batch.min(run + 1) * slots);
            at.node.add_picked(
                &mut self.cells,
                rows.map(|(&run, &item)| (run as usize, radix::position(item))),
            );
            scan.feed(at, &self.cells, |run| self.keys[run]);
            items = &items[taken..];
        }
    }
}
