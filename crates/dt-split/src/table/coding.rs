//! From a column's values to their order.

use std::ops::RangeInclusive;

use dt_core::Column;

use super::ranks::Ranks;
use crate::kernels::entry;
use crate::kernels::isa::vectorised;
use crate::kernels::sort::{self, Sorter};

/// A column has *few* values if there are this many rows for each, within these limits. One with
/// more starts as a list: a histogram would have too many empty cells after the first few splits.
const ROWS_PER_VALUE: usize = 16;
pub(super) const FEW: RangeInclusive<usize> = 512..=4096;
/// With this many slots for them, few values seldom collide.
const SLOT_BITS: u32 = 14;

/// One column's order: either `ranks`, with the `values` of a numeric column, or its `list`.
#[derive(Debug, Default)]
pub struct Coded {
    /// The number of distinct values, which is also the rank of a missing one.
    pub distinct: u32,
    pub has_missing: bool,
    pub ranks: Option<Ranks>,
    pub values: Vec<f64>,
    pub(super) list: Vec<u32>,
}

/// Room for putting one column after another in order.
#[derive(Debug, Default)]
pub struct Coder {
    sorter: Sorter,
    keys: Vec<u32>,
}

impl Coder {
    /// The rows that are `left_out` get the rank of a missing value.
    pub fn code(&mut self, column: &Column, left_out: &[usize]) -> Coded {
        let mut values = column.kept().to_dense();
        left_out.iter().for_each(|&row| values.to_mut()[row] = f64::NAN);
        let coded = match column.field().levels() {
            Some(categories) => of_categories(&values, categories.names().len() as u32),
            None => {
                by_hashing(&values, &mut self.keys).unwrap_or_else(|| by_sorting(&values, self))
            }
        };
        let missing = vectorised!(values.iter().filter(|value| value.is_nan()).count());
        Coded { has_missing: missing > left_out.len(), ..coded }
    }
}

impl Coded {
    /// Each of the column's `rows` with its rank, in any order.
    #[inline]
    pub fn ranked(&self, rows: usize) -> impl Iterator<Item = (usize, u32)> {
        let few = self.ranks.iter().flat_map(move |it| (0..rows).map(|row| (row, it.of(row))));
        few.chain(entry::ranks(&self.list))
    }
}

fn of_categories(codes: &[f64], distinct: u32) -> Coded {
    let ranks = codes.iter().map(|&code| if code.is_nan() { distinct } else { code as u32 });
    Coded { distinct, ranks: Some(Ranks::new(distinct, ranks)), ..Coded::default() }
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
    let rank = |value: &f64| sorted.partition_point(|known| known < value || value.is_nan()) as u32;
    let rank_of: Vec<u32> = met.iter().map(rank).collect();
    let highest = rank_of.iter().copied().max().unwrap_or(0);
    let ranks = Some(Ranks::new(highest, numbers.iter().map(|&it| rank_of[it as usize])));
    Some(Coded { distinct: sorted.len() as u32, ranks, values: sorted, ..Coded::default() })
}

/// Sorts by the nearest `f32`, which keeps the order in half the passes, and then settles the
/// values that it cannot tell apart.
fn by_sorting(values: &[f64], Coder { sorter, keys }: &mut Coder) -> Coded {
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
    sort::write_entries(items, u32::MAX, &mut list);
    let distinct = list.iter().filter(|&&it| entry::is_new(it) & !entry::is_missing(it)).count();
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
