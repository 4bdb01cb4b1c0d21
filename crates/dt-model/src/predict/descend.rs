//! The prediction kernel: many descents at once, one level at a time.
//!
//! One descent is a chain of loads that wait for each other, and its branches cannot be
//! predicted. Taking a step of each in turn, without branching, overlaps the waits.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;

use dt_core::{BoundTable, Route};

use crate::nodes::Step;
use crate::{ModelRef, Node, Nodes};

/// The descents in flight: enough to hide a cache miss, few enough that their rows stay cached.
const FLIGHT: usize = 64;

/// Adds the model's answers for the rows from `first` on to `sums`, which has room for each.
pub(super) fn rows_through_trees(
    model: ModelRef<'_>,
    table: &BoundTable,
    first: usize,
    sums: &mut [f64],
) {
    let (width, rows) = (model.width(), sums.len() / model.width());
    // A leaf reads column 0, tested or not, and ignores it.
    let filler = vec![0.0; rows];
    let column =
        |column| table.column(column).map_or(&filler[..], |values| &values[first..first + rows]);
    let columns: Vec<&[f64]> = (0..model.schema().fields().len().max(1)).map(column).collect();
    let tested = columns.iter().zip(model.tested_columns()).filter(|(_, tested)| **tested);
    // Looking for gaps pays only if the trees will read a good part of the values.
    let is_plain = 8 * model.trees().len() >= tested.clone().count()
        && tested
            .flat_map(|(values, _)| *values)
            .fold(true, |plain, value| plain & !value.is_nan());

    for nodes in model.trees() {
        for (start, sums) in (0..rows).step_by(FLIGHT).zip(sums.chunks_mut(FLIGHT * width)) {
            let (count, tree_of) = (FLIGHT.min(rows - start), |_| nodes);
            // SAFETY: a model's trees test only its schema's columns, each of which has `rows`
            // values here, and `row` is below `count`.
            let value_of = |row: usize, column: usize| unsafe {
                *columns.get_unchecked(column).get_unchecked(start + row)
            };
            let ends = if is_plain && nodes.conditions.is_empty() {
                descend::<true>(count, tree_of, value_of)
            } else {
                descend::<false>(count, tree_of, value_of)
            };
            for (row, (sums, end)) in sums.chunks_exact_mut(width).zip(ends).enumerate() {
                nodes.add_answer_from(end as usize, |column| columns[column][start + row], sums);
            }
        }
    }
}

/// Adds every tree's answer for one row, which has a value for each column of their schema.
pub(super) fn row_through_trees(trees: &[Nodes], row: &[f64], sums: &mut [f64]) {
    let value_of = |column: usize| row.get(column).copied().unwrap_or(f64::NAN);
    for trees in trees.chunks(FLIGHT) {
        let ends = descend::<false>(trees.len(), |tree| &trees[tree], |_, column| value_of(column));
        for (nodes, end) in trees.iter().zip(ends) {
            nodes.add_answer_from(end as usize, value_of, sums);
        }
    }
}

impl Nodes {
    /// Adds this tree's answers for some `rows` of the schema's `columns`, of which there must be
    /// one, to `sums`. That has `width` places for every row of the columns.
    #[doc(hidden)]
    pub fn add_answers(&self, columns: &[&[f64]], rows: &[usize], width: usize, sums: &mut [f64]) {
        for rows in rows.chunks(FLIGHT) {
            let ends =
                descend::<false>(rows.len(), |_| self, |at, column| columns[column][rows[at]]);
            for (&row, end) in rows.iter().zip(ends) {
                let sums = &mut sums[row * width..][..width];
                self.add_answer_from(end as usize, |column| columns[column][row], sums);
            }
        }
    }
}

/// The node where each of `count` descents ends, or would have to divide. `PLAIN` promises that
/// no value is missing and every condition is a threshold.
#[inline(always)]
fn descend<'a, const PLAIN: bool>(
    count: usize,
    tree_of: impl Fn(usize) -> &'a Nodes,
    value_of: impl Fn(usize, usize) -> f64,
) -> [u32; FLIGHT] {
    let mut at = [0u32; FLIGHT];
    let mut flying: [u8; FLIGHT] = std::array::from_fn(|descent| descent as u8);
    let mut count = count.min(FLIGHT);
    while count > 0 {
        let mut kept = 0;
        for turn in 0..count {
            let descent = usize::from(flying[turn % FLIGHT]) % FLIGHT;
            let (nodes, node) = (tree_of(descent), at[descent]);
            // SAFETY: `node` is the root or a child, and the builder makes a step for each.
            let step = unsafe { nodes.steps.get_unchecked(node as usize) };
            let value = value_of(descent, step.column());
            let (mut branch, mut goes_on) = (u32::from(value > step.number), step.child != 0);
            if !PLAIN {
                branch |= u32::from(value.is_nan() & (step.test <= Step::COLUMN));
                goes_on &= !(value.is_nan() & (step.test & Step::MISSING_BOTH != 0));
                if step.test & Step::NOT_THRESHOLD != 0 {
                    match Node::new(nodes, node as usize).route(|_| value) {
                        Route::Branch(taken) => branch = taken as u32,
                        _ => goes_on = false,
                    }
                }
            }
            at[descent] = select_unpredictable(goes_on, step.child + branch, node);
            flying[kept % FLIGHT] = descent as u8;
            kept += usize::from(goes_on);
        }
        count = kept;
    }
    at
}
