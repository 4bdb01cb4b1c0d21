//! Counts a column's legal cuts for C4.5, whose paths need not have met them all.

use std::collections::BinaryHeap;

use crate::keys::{GAP, Keys};
use crate::scan::Cut;
use crate::search::Context;

/// Clearing this many words in a row costs about as much as clearing one anywhere.
const WORDS_PER_STORE: usize = 8;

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
    let distinct = count_distinct(keys, seen);
    let is_plain = at.node.lanes().unit_weights && distinct == keys.keys.len();
    // The cuts that are too near one end.
    let too_near = if is_plain {
        2 * (least.ceil() as usize - 1)
    } else {
        short_of(at, keys, least, heap, |key| key)
            + short_of(at, keys, least, heap, |key| (GAP - 1).wrapping_sub(key))
    };
    distinct - 1 - too_near
}

/// The number of distinct known keys.
fn count_distinct(keys: &Keys, seen: &mut Vec<u64>) -> usize {
    // The gaps share one more bit.
    let span = keys.span() as u32;
    let words = span as usize / 64 + 1;
    if seen.len() < words {
        seen.resize(words, 0);
    }
    let seen = &mut seen[..words];
    let bits = keys.keys.iter().map(|key| (key - keys.low).min(span) as usize);
    let mut count = 0;
    for bit in bits.clone() {
        count += (!seen[bit / 64] >> (bit % 64) & 1) as usize;
        seen[bit / 64] |= 1 << (bit % 64);
    }
    if words <= WORDS_PER_STORE * keys.keys.len() {
        seen.fill(0);
    } else {
        bits.for_each(|bit| seen[bit / 64] = 0);
    }
    count - usize::from(keys.has_gaps)
}

/// The number of distinct keys, lowest first under an `order` that keeps gaps last, that
/// together weigh less than `least`.
fn short_of(
    at: &Context<'_>,
    keys: &Keys,
    least: f64,
    heap: &mut BinaryHeap<(u32, i64)>,
    order: impl Fn(u32) -> u32,
) -> usize {
    let lanes = at.node.lanes();
    let is_enough = |weight: i64| lanes.grids[0].decode(weight) >= least;
    heap.clear();
    let (mut weight, mut limit) = (0, GAP);
    for (&key, &own) in keys.keys.iter().zip(lanes.weights.iter()) {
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
    let mut last = limit;
    std::iter::from_fn(|| heap.pop())
        .filter(|&(key, _)| std::mem::replace(&mut last, key) != key)
        .count()
}
