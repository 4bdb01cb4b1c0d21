//! Counts a column's legal cuts for C4.5, whose paths need not have met them all.

use std::collections::BinaryHeap;

use crate::keys::{GAP, Keys};
use crate::scan::Cut;
use crate::search::Context;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    /// A bit for each key; all clear between columns.
    seen: Vec<u64>,
    heap: BinaryHeap<(u32, i64)>,
}

/// The number of cuts between distinct known keys that leave enough weight on both sides.
pub(crate) fn count_legal(
    at: &Context<'_>,
    keys: &Keys,
    best: &Cut,
    scratch: &mut super::Scratch,
) -> usize {
    let Scratch { seen, heap } = &mut scratch.legal;
    let least = at.least_side(best.weights[0] + best.weights[1]);
    let first = reaching(at, keys, least, heap, |key| key);
    let end = GAP - 1 - reaching(at, keys, least, heap, |key| (GAP - 1).wrapping_sub(key));

    // A legal cut follows each distinct key in `first..end`. Other keys share one more bit.
    let span = end - first;
    let words = span as usize / 64 + 1;
    if seen.len() < words {
        seen.resize(words, 0);
    }
    let bits = keys.keys.iter().map(|key| key.wrapping_sub(first).min(span) as usize);
    bits.clone().for_each(|bit| seen[bit / 64] |= 1 << (bit % 64));
    let mut take = |word: usize| std::mem::take(&mut seen[word]).count_ones() as usize;
    let count: usize = if words <= keys.keys.len() {
        (0..words).map(take).sum()
    } else {
        bits.map(|bit| take(bit / 64)).sum()
    };
    count - 1
}

/// The lowest key, under an `order` that keeps gaps last, at which the weight reaches `least`.
fn reaching(
    at: &Context<'_>,
    keys: &Keys,
    least: f64,
    heap: &mut BinaryHeap<(u32, i64)>,
    order: impl Fn(u32) -> u32,
) -> u32 {
    let lanes = at.node.lanes();
    let is_enough = |weight: i64| lanes.grids[0].decode(weight) >= least;
    heap.clear();
    let (mut weight, mut limit) = (0, GAP);
    for (&key, &own) in keys.keys.iter().zip(&lanes.weights) {
        if order(key) >= limit {
            continue;
        }
        heap.push((order(key), own));
        weight += own;
        while let Some(&(highest, own)) = heap.peek().filter(|_| is_enough(weight)) {
            limit = highest;
            if !is_enough(weight - own) {
                break;
            }
            weight -= own;
            heap.pop();
        }
    }
    limit
}
