//! From a column's values to their order.

use std::ops::RangeInclusive;

use dt_core::Column;

use super::Ranks;
use crate::kernels::isa::vectorised;
use crate::scan::entry;
use crate::sort::{self, Sorter};

/// A column has *few* values if there are this many rows for each, within these limits. One with
/// more starts as a list: a histogram would have too many empty cells after the first few splits.
const ROWS_PER_VALUE: usize = 16;
const FEW: RangeInclusive<usize> = 512..=4096;
/// With this many slots for them, few values seldom collide.
const SLOT_BITS: u32 = 14;

/// One column's order: either `ranks`, with the `values` of a numeric column, or its `list`.
#[derive(Default)]
pub(crate) struct Coded {
    pub(crate) distinct: u32,
    pub(crate) gaps: usize,
    pub(crate) ranks: Option<Ranks>,
    pub(crate) values: Vec<f64>,
    pub(crate) list: Vec<u32>,
}

#[derive(Default)]
pub(crate) struct Scratch {
    sorter: Sorter,
    keys: Vec<u32>,
}

/// The rows that are `left_out` become gaps.
pub(crate) fn code(column: &Column, left_out: &[usize], scratch: &mut Scratch) -> Coded {
    let mut values = column.kept().to_dense();
    left_out.iter().for_each(|&row| values.to_mut()[row] = f64::NAN);
    let coded = match column.field().levels() {
        Some(levels) => of_levels(&values, levels.names().len()),
        None => {
            by_hashing(&values, &mut scratch.keys).unwrap_or_else(|| by_sorting(&values, scratch))
        }
    };
    let gaps = vectorised!(values.iter().filter(|value| value.is_nan()).count());
    Coded { gaps, ..coded }
}

fn of_levels(codes: &[f64], levels: usize) -> Coded {
    let rank = |&code: &f64| if code.is_nan() { levels as u16 } else { code as u16 };
    let ranks = (levels <= *FEW.start()).then(|| Ranks::new(levels, codes.iter().map(rank)));
    Coded { distinct: levels as u32, ranks, ..Coded::default() }
}

/// Ranks a column of few values, and gives up as soon as it proves to have many.
fn by_hashing(values: &[f64], numbers: &mut Vec<u32>) -> Option<Coded> {
    // The bits of each value, numbered as they are met. A free slot has the number of the first.
    let (mut met, mut slots) = (vec![values.first()?.to_bits()], [0u16; 1 << SLOT_BITS]);
    let most = (values.len() / ROWS_PER_VALUE).clamp(*FEW.start(), *FEW.end());
    numbers.resize(values.len(), 0);
    for (number, value) in numbers.iter_mut().zip(values) {
        let bits = value.to_bits();
        let mut slot = (bits.rotate_right(20).wrapping_mul(0x9E37_79B9_7F4A_7C15)
            >> (64 - SLOT_BITS)) as usize;
        *number = slots[slot].into();
        while met[*number as usize] != bits {
            if bits == met[0] {
                *number = 0;
                break;
            } else if slots[slot] != 0 {
                slot = (slot + 1) % slots.len();
            } else if met.len() < most {
                slots[slot] = met.len() as u16;
                met.push(bits);
            } else {
                return None;
            }
            *number = slots[slot].into();
        }
    }
    let met: Vec<f64> = met.into_iter().map(f64::from_bits).collect();
    let mut sorted: Vec<f64> = met.iter().copied().filter(|value| !value.is_nan()).collect();
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.dedup();
    let rank = |value: &f64| sorted.partition_point(|known| known < value || value.is_nan()) as u16;
    let rank_of: Vec<u16> = met.iter().map(rank).collect();
    let highest = rank_of.iter().copied().max().unwrap_or(0);
    let ranks = Ranks::new(highest.into(), numbers.iter().map(|&it| rank_of[it as usize]));
    Some(Coded {
        distinct: sorted.len() as u32,
        ranks: Some(ranks),
        values: sorted,
        ..Coded::default()
    })
}

/// Sorts by the nearest `f32`, which keeps the order in half the passes, and then settles the
/// values that it cannot tell apart.
fn by_sorting(values: &[f64], Scratch { sorter, keys }: &mut Scratch) -> Coded {
    keys.resize(values.len(), 0);
    let is_exact = vectorised! {
        let mut is_exact = true;
        for (key, &value) in keys.iter_mut().zip(values) {
            let bits = (value as f32 + 0.0).to_bits();
            *key = if value.is_nan() { u32::MAX } else { bits ^ ((bits as i32 >> 31) as u32 | 1 << 31) };
            is_exact &= value.is_nan() | (f64::from(value as f32) == value);
        }
        is_exact
    };
    let items = sorter.sort(keys, u32::MAX);
    if !is_exact {
        let known = items.partition_point(|&item| sort::key(item) < u32::MAX);
        rank_by_value(&mut items[..known], values);
    }
    let mut list = vec![0; values.len()];
    entry::write(items, u32::MAX, &mut list);
    let distinct = list.iter().filter(|&&it| entry::is_new(it) & !entry::is_gap(it)).count();
    Coded { distinct: distinct as u32, list, ..Coded::default() }
}

/// Sorts the items of each key by their values, and gives each value a key of its own.
fn rank_by_value(items: &mut [u64], values: &[f64]) {
    let value = |item: u64| values[sort::position(item)] + 0.0;
    let mut rank = 0;
    for run in items.chunk_by_mut(|&a, &b| sort::key(a) == sort::key(b)) {
        run.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        for at in 0..run.len() {
            rank += u32::from(at == 0 || value(run[at]) != value(run[at - 1]));
            run[at] = sort::item(rank, sort::position(run[at]));
        }
    }
}
