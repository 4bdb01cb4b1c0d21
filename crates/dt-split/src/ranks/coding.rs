//! From a column's values to their ranks.

use dt_core::Column;

use super::{RankedColumn, with_ranks};
use crate::kernels::isa::vectorised;
use crate::node::Grid;
use crate::radix;

/// Whole numbers this close together are ranked through a table, without a sort.
const TABLE_SPAN: f64 = 65_536.0;
/// The distinct values are kept if they take much less room than the column.
const ROWS_PER_KEPT_VALUE: usize = 8;

#[derive(Default)]
pub(super) struct Scratch {
    items: Vec<u64>,
    spare: Vec<u64>,
    offsets: Vec<u32>,
}

/// Rows of weight 0 are coded as missing, so that their values place no threshold.
pub(super) fn code(
    column: &Column,
    weights: Option<&[f64]>,
    scratch: &mut Scratch,
) -> RankedColumn {
    let masked: Option<Vec<f64>> = weights.map(|weights| {
        let mask = |(&value, &weight): (&f64, &f64)| if weight > 0.0 { value } else { f64::NAN };
        column.values().iter().zip(weights).map(mask).collect()
    });
    let values = masked.as_deref().unwrap_or(column.values());
    match (column.field().levels(), whole_range(values)) {
        (Some(levels), _) => from_codes(values, levels.names().len() as u32),
        (None, Some((low, high))) => by_table(values, low, high, &mut scratch.offsets),
        (None, None) => by_sorting(values, scratch),
    }
}

fn from_codes(codes: &[f64], levels: u32) -> RankedColumn {
    let mut column =
        RankedColumn::blank(codes.len(), levels, codes.iter().any(|code| code.is_nan()));
    column.is_categorical = true;
    with_ranks!(&mut column.ranks, |ranks| {
        for (rank, &code) in ranks.iter_mut().zip(codes) {
            *rank = (if code.is_nan() { levels } else { code as u32 }) as _;
        }
    });
    column
}

/// The least and greatest value, if all are whole and close enough for a table.
fn whole_range(values: &[f64]) -> Option<(i32, i32)> {
    let (mut low, mut high) = (i32::MAX, i32::MIN);
    // In chunks, so that a column of fractions is given up at once.
    for chunk in values.chunks(1024) {
        let whole;
        (whole, low, high) = vectorised! {
            let (mut whole, mut low, mut high) = (true, low, high);
            for &value in chunk {
                let (number, gap) = (Grid::WHOLE.encode(value) as i32, value.is_nan());
                whole &= gap | (f64::from(number) == value);
                low = low.min(if gap { i32::MAX } else { number });
                high = high.max(if gap { i32::MIN } else { number });
            }
            (whole, low, high)
        };
        if !whole || f64::from(high) - f64::from(low) > TABLE_SPAN.min(16.0 * values.len() as f64) {
            return None;
        }
    }
    (low <= high).then_some((low, high))
}

fn by_table(values: &[f64], low: i32, high: i32, offsets: &mut Vec<u32>) -> RankedColumn {
    let gap = high.abs_diff(low) + 1;
    offsets.resize(values.len(), 0);
    vectorised! {
        for (offset, &value) in offsets.iter_mut().zip(values) {
            let known = (Grid::WHOLE.encode(value) as u32).wrapping_sub(low as u32);
            *offset = if value.is_nan() { gap } else { known };
        }
    }
    let mut table = vec![0u32; gap as usize + 1];
    offsets.iter().for_each(|&offset| table[offset as usize] = 1);
    let has_gaps = table[gap as usize] == 1;
    let present = table.iter().zip(low..=high).filter(|(seen, _)| **seen == 1);
    let distinct: Vec<f64> = present.map(|(_, value)| value.into()).collect();
    let mut seen = 0;
    for entry in &mut table {
        seen += std::mem::replace(entry, seen);
    }
    let mut column = RankedColumn::blank(values.len(), table[gap as usize], has_gaps);
    if distinct.len() <= values.len() / ROWS_PER_KEPT_VALUE {
        column.values = distinct;
    }
    with_ranks!(&mut column.ranks, |ranks| {
        ranks
            .iter_mut()
            .zip(&*offsets)
            .for_each(|(rank, &offset)| *rank = table[offset as usize] as _);
    });
    column
}

/// Radix-sorts by the nearest `f32`, which keeps the order in half the passes, and then settles
/// the values that it cannot tell apart.
fn by_sorting(values: &[f64], Scratch { items, spare, .. }: &mut Scratch) -> RankedColumn {
    let coarse = |value: f64| {
        let bits = (value as f32 + 0.0).to_bits();
        bits ^ ((bits as i32 >> 31) as u32 | 1 << 31)
    };
    items.clear();
    items.extend(values.iter().enumerate().map(|(row, &value)| {
        radix::item(if value.is_nan() { u32::MAX } else { coarse(value) }, row)
    }));
    radix::sort(items, spare, 0, u32::MAX);
    let known = items.partition_point(|&item| radix::key(item) < u32::MAX);
    let (known, gaps) = items.split_at_mut(known);

    let exact = vectorised! {
        values.iter().fold(true, |exact, &value| exact & (value.is_nan() | (f64::from(value as f32) == value)))
    };
    let distinct = if exact { rank_by_key(known) } else { rank_by_value(known, values) };
    gaps.iter_mut().for_each(|item| *item = radix::item(distinct, radix::position(*item)));

    let mut column = RankedColumn::blank(values.len(), distinct, !gaps.is_empty());
    with_ranks!(&mut column.ranks, |ranks| {
        items.iter().for_each(|&item| ranks[radix::position(item)] = radix::key(item) as _);
    });
    column
}

/// Replaces each sorted key by its rank, and counts the ranks.
fn rank_by_key(items: &mut [u64]) -> u32 {
    let (mut distinct, mut previous) = (0, u32::MAX);
    for item in items {
        distinct += u32::from(radix::key(*item) != previous);
        previous = radix::key(*item);
        *item = radix::item(distinct - 1, radix::position(*item));
    }
    distinct
}

/// The same where one key may stand for several values.
fn rank_by_value(items: &mut [u64], values: &[f64]) -> u32 {
    let value = |item: u64| values[radix::position(item)];
    let mut distinct = 0;
    for run in items.chunk_by_mut(|&a, &b| radix::key(a) == radix::key(b)) {
        run.sort_unstable_by(|&a, &b| value(a).total_cmp(&value(b)));
        for at in 0..run.len() {
            distinct += u32::from(at == 0 || value(run[at]) != value(run[at - 1]));
            run[at] = radix::item(distinct - 1, radix::position(run[at]));
        }
    }
    distinct
}
