//! Thresholds for scikit-learn's trees, which round a value to 32 bits before they compare it.
//!
//! All the values that round to one `f32` make a *cell*, and go one way. The cell that holds a
//! threshold should go the way of the values that really occur in it, such as 2.45 at the
//! threshold between 2.4 and 2.5. If those lie on both sides, the column is *blurred*.

use std::collections::BTreeMap;

use dt_core::Condition;
use dt_core::ndarray::{ArrayView1, ArrayView2};
use dt_model::Nodes;

/// In enough rows of any measurements, two share a threshold's cell by chance. A column is blurred
/// if the mean tree parts more than this share of the rows from the rest of their cell.
const CHANCE: f64 = 1e-4;
/// Without rows, it is blurred if more than this share of its thresholds have no cell of their own.
const CROWDED: f64 = 0.01;
/// How far arithmetic leaves the midpoint of two decimals from a decimal, as a share of its size.
const NOISE: f64 = 1e-13;
/// From here on, 32 bits cannot hold every whole number.
const WHOLE_NUMBERS: f64 = (1 << f32::MANTISSA_DIGITS) as f64;

/// A column, and a training value that is in the cell of one of its thresholds.
pub(crate) type Witness = [f64; 2];

/// The witnesses among some training rows, in order, and a column that they show to be blurred.
pub(crate) fn survey(trees: &[Nodes], rows: ArrayView2<'_, f64>) -> (Vec<Witness>, Option<usize>) {
    let (mut witnesses, mut blurred) = (Vec::new(), None);
    // The arrays hold no derived column.
    for (column, thresholds) in by_column(trees).into_iter().filter(|it| it.0 < rows.ncols()) {
        let near = perhaps_near(&thresholds, rows.column(column));
        let (mut found, mut parted) = (Vec::new(), 0);
        for threshold in thresholds {
            let cell = &near[near.partition_point(|&it| (it as f32) < threshold as f32)..];
            let cell = &cell[..cell.partition_point(|&it| it as f32 == threshold as f32)];
            let left = cell.partition_point(|&it| it <= threshold);
            parted += left.min(cell.len() - left);
            found.extend(cell.get(cell.len() / 2));
        }
        found.sort_unstable_by(f64::total_cmp);
        found.dedup();
        witnesses.extend(found.into_iter().map(|value| [column as f64, value]));
        if parted as f64 > CHANCE * rows.nrows() as f64 * trees.len() as f64 {
            blurred.get_or_insert(column);
        }
    }
    (witnesses, blurred)
}

/// A column that looks blurred by its thresholds alone, for a model whose rows are not known.
pub(crate) fn suspect(trees: &[Nodes]) -> Option<usize> {
    let is_long = |&it: &f64| {
        let is_short = (it as f32).to_string().parse() == Ok(it) || is_between_singles(it, 2);
        it.abs() >= WHOLE_NUMBERS && !is_short
    };
    let is_blurred = |(_, thresholds): &mut (usize, Vec<f64>)| {
        thresholds.sort_unstable_by(f64::total_cmp);
        thresholds.dedup_by(|a, b| is_about(*a, *b));
        let shared = thresholds.windows(2).filter(|pair| pair[0] as f32 == pair[1] as f32).count();
        shared as f64 > CROWDED * thresholds.len() as f64 || thresholds.iter().any(is_long)
    };
    by_column(trees).into_iter().find_map(|mut it| is_blurred(&mut it).then_some(it.0))
}

/// The threshold, moved within its cell or just below it if the cell would go the wrong way.
pub(crate) fn for_32_bits(column: usize, threshold: f64, witnesses: &[Witness]) -> f64 {
    let single = threshold as f32;
    let place = |it: &Witness| (it[0] as usize, it[1] as f32);
    let witness = witnesses.get(witnesses.partition_point(|it| place(it) < (column, single)));
    let value = witness.filter(|it| place(it) == (column, single)).map(|it| it[1]);
    match value.or_else(|| decimal(threshold)) {
        Some(value) if value <= threshold => threshold.max(single.into()),
        Some(_) if f64::from(single) <= threshold => single.next_down().into(),
        _ => threshold,
    }
}

/// The short decimal that a threshold stands for, if it was found between two of them.
fn decimal(threshold: f64) -> Option<f64> {
    let short = format!("{threshold:.8e}").parse().ok()?;
    (is_about(short, threshold) && !is_between_singles(threshold, 8)).then_some(short)
}

/// Whether it has no more bits than the midpoint of two `f32`s whose exponents are so near.
fn is_between_singles(threshold: f64, exponents: u32) -> bool {
    threshold.to_bits().trailing_zeros() + exponents >= f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS
}

fn is_about(a: f64, b: f64) -> bool {
    (a - b).abs() <= NOISE * b.abs()
}

fn by_column(trees: &[Nodes]) -> BTreeMap<usize, Vec<f64>> {
    let mut thresholds = BTreeMap::<_, Vec<_>>::new();
    for node in trees.iter().flat_map(Nodes::iter) {
        if let Some(&Condition::Threshold { column, threshold, .. }) = node.condition().as_deref()
            && threshold.is_finite()
        {
            thresholds.entry(column).or_default().push(threshold);
        }
    }
    thresholds
}

/// In order, all the values in the thresholds' cells and a few others. A table of hashed cells
/// spares most values the sorting.
fn perhaps_near(thresholds: &[f64], values: ArrayView1<'_, f64>) -> Vec<f64> {
    let bits = (64 * thresholds.len()).ilog2().min(20);
    let slot = |it: f64| (it as f32 + 0.0).to_bits().wrapping_mul(0x9E37_79B9) >> (32 - bits);
    let mut is_marked = vec![false; 1 << bits];
    thresholds.iter().for_each(|&it| is_marked[slot(it) as usize] = true);
    let is_near = |it: &f64| is_marked[slot(*it) as usize] && !it.is_nan();
    let mut near = Vec::from_iter(values.iter().copied().filter(is_near));
    near.sort_unstable_by(f64::total_cmp);
    near
}
