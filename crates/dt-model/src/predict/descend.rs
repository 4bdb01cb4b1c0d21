//! The kernel that serves any model, from its stored nodes: many descents at once.
//!
//! One descent is a chain of loads that wait for each other, and its branches cannot be
//! predicted. Taking a step of each in turn, without branching, overlaps the waits.
#![allow(unsafe_code)]

use std::hint::select_unpredictable;

use dt_core::internal::Floats;
use dt_core::{Observer, Route};

use super::machine::prefetch;
use super::source::{Source, Values};
use crate::nodes::Step;
use crate::{Model, Node, Nodes};

/// The rows in flight: enough to hide a cache miss, few enough that they stay cached and that a
/// byte numbers them.
const FLIGHT: usize = 256;
/// The trees that one row goes down abreast. All take as many steps as the deepest.
const ABREAST: usize = 32;
/// The nodes in a cache line.
const LINE: u32 = 4;

/// Adds the model's answers for the rows from `first` on to `sums`, which has room for each.
/// It stops short if the observer cancels.
pub(super) fn rows_through_trees(
    model: &Model,
    source: &Source<'_>,
    first: usize,
    sums: &mut [f64],
    observer: &dyn Observer,
) {
    match &source.values {
        _ if !source.is_whole() => by_column(model, source, first, sums, observer),
        Values::Columns(_) | Values::Sparse(_) => by_column(model, source, first, sums, observer),
        Values::Rows(Floats::Single(values)) => by_row(model, values, first, sums, observer),
        Values::Rows(Floats::Double(values)) => by_row(model, values, first, sums, observer),
    }
}

fn by_column(
    model: &Model,
    source: &Source<'_>,
    first: usize,
    sums: &mut [f64],
    observer: &dyn Observer,
) {
    let rows = sums.len() / model.width;
    // A leaf reads column 0, tested or not, and ignores it.
    let filler = vec![0.0; rows];
    let column = |column| match model.all_tested().get(column) {
        Some(true) => source.column(column, first..first + rows),
        _ => filler[..].into(),
    };
    let columns = Vec::from_iter((0..model.all_tested().len().max(1)).map(column));
    let columns: Vec<&[f64]> = columns.iter().map(|values| &**values).collect();
    let tested = columns.iter().zip(model.all_tested()).filter(|(_, tested)| **tested);
    let is_complete = reads_most(model.trees(), tested.clone().count())
        && tested.map(|(values, _)| values).all(|values| is_complete(values));
    let columns = &columns[..];
    through_trees(model, is_complete, sums, observer, |start| {
        // SAFETY: a model's trees test only its schema's columns, which have a value for each row.
        move |row, column| unsafe { *columns.get_unchecked(column).get_unchecked(start + row) }
    });
}

fn by_row<T: Copy + Into<f64>>(
    model: &Model,
    values: &[T],
    first: usize,
    sums: &mut [f64],
    observer: &dyn Observer,
) {
    let length = model.schema().full_width();
    assert!(length > 0);
    let values = &values[first * length..][..sums.len() / model.width * length];
    let is_complete = reads_most(model.trees(), length) && is_complete(values);
    through_trees(model, is_complete, sums, observer, |start| {
        let values = &values[start * length..];
        // SAFETY: a model's trees test only its schema's columns, and a leaf reads the first.
        move |row, column| unsafe { *values.get_unchecked(row * length + column) }.into()
    });
}

/// Reading whole rows brings them into the cache, in order. It pays only if the trees will touch
/// most of a row's cache lines.
pub(super) fn reads_most(trees: &[Nodes], values: usize) -> bool {
    64 * trees.len() >= values
}

fn is_complete<T: Copy + Into<f64>>(values: &[T]) -> bool {
    values.iter().fold(true, |all, &value| all & !value.into().is_nan())
}

/// `rows_from` gives a reader of the values by row and column, with rows counted from the one that
/// it is given. It is asked only for the rows that `sums` has room for.
fn through_trees<Reader: Fn(usize, usize) -> f64 + Copy>(
    model: &Model,
    is_complete: bool,
    sums: &mut [f64],
    observer: &dyn Observer,
    rows_from: impl Fn(usize) -> Reader,
) {
    let (width, mut flight) = (model.width, Flight::new());
    for (tree, nodes) in model.trees().iter().enumerate() {
        let score = model.combination().score_of(tree);
        for (start, sums) in (0..).step_by(FLIGHT).zip(sums.chunks_mut(FLIGHT * width)) {
            if observer.is_cancelled() {
                return;
            }
            let (rows, value_of) = (sums.len() / width, rows_from(start));
            let ends = if is_complete && nodes.conditions.is_empty() {
                flight.descend::<true>(nodes, rows, value_of)
            } else {
                flight.descend::<false>(nodes, rows, value_of)
            };
            for (row, (&end, sums)) in ends.iter().zip(sums.chunks_exact_mut(width)).enumerate() {
                nodes.add_answer_from(
                    end as usize,
                    |column| value_of(row, column),
                    &mut sums[score..],
                );
            }
        }
    }
}

impl Nodes {
    /// Adds this tree's answers for some `rows` to `sums`, which has `width` places for every row.
    /// A number goes to the first of them, and a vector's numbers to one each.
    /// `value` takes a row and a column of the schema, which must have one.
    #[doc(hidden)]
    pub fn add_answers(
        &self,
        value: impl Fn(usize, usize) -> f64,
        rows: &[usize],
        width: usize,
        sums: &mut [f64],
    ) {
        self.fly(&value, rows, |row, end| {
            self.add_answer_from(end, |column| value(row, column), &mut sums[row * width..]);
        });
    }

    /// Shows `visit` each of some `rows` with the node where it ends, by the heaviest branch wherever
    /// it goes down several. `value` is as for [`add_answers`](Self::add_answers).
    #[doc(hidden)]
    pub fn for_each_end<'a>(
        &'a self,
        value: impl Fn(usize, usize) -> f64,
        rows: &[usize],
        mut visit: impl FnMut(usize, Node<'a>),
    ) {
        self.fly(&value, rows, |row, end| {
            visit(row, Node::new(self, end).end(|column| value(row, column)));
        });
    }

    /// Shows `visit` each row with the node where it ends or would have to divide.
    #[inline(always)]
    fn fly(
        &self,
        value: &impl Fn(usize, usize) -> f64,
        rows: &[usize],
        mut visit: impl FnMut(usize, usize),
    ) {
        let mut flight = Flight::new();
        for rows in rows.chunks(FLIGHT) {
            let ends = flight.descend::<false>(self, rows.len(), |at, it| value(rows[at], it));
            rows.iter().zip(ends).for_each(|(&row, &end)| visit(row, end as usize));
        }
    }
}

/// Rows on their way down one tree.
struct Flight {
    /// The node where each is.
    places: [u32; FLIGHT],
    /// Those that may go further.
    flying: [u8; FLIGHT],
}

impl Flight {
    fn new() -> Self {
        Self { places: [0; FLIGHT], flying: [0; FLIGHT] }
    }

    /// For each of the first `rows`, the node where it ends or would have to divide.
    #[inline(never)]
    fn descend<const PLAIN: bool>(
        &mut self,
        nodes: &Nodes,
        rows: usize,
        value_of: impl Fn(usize, usize) -> f64,
    ) -> &[u32] {
        let (Self { places, flying }, steps) = (self, &nodes.steps[..]);
        let step = |row: usize, place: &mut u32| {
            let goes_on;
            (*place, goes_on) = advance::<PLAIN>(nodes, steps, *place, |at| value_of(row, at));
            prefetch(steps, *place as usize);
            goes_on
        };
        places[..rows].fill(0);
        // Few rows end above the depth of a balanced tree, so a list of the others would not pay.
        for _ in 0..steps.len().ilog2() {
            for (row, place) in places[..rows].iter_mut().enumerate() {
                step(row, place);
            }
        }
        flying.iter_mut().zip(0..=u8::MAX).for_each(|(entry, row)| *entry = row);
        let mut count = rows;
        while count > 0 {
            let mut kept = 0;
            for at in 0..count.min(FLIGHT) {
                let (row, place) = (flying[at], &mut places[usize::from(flying[at])]);
                flying[kept % FLIGHT] = row;
                kept += usize::from(step(row.into(), place));
            }
            count = kept;
        }
        &places[..rows]
    }
}

/// Adds every tree's answer for one row, which has a value for each column of their schema.
pub(super) fn row_through_trees(model: &Model, row: &[f64], sums: &mut [f64]) {
    let (trees, combination) = (model.trees(), model.combination());
    let value_of = |column: usize| row.get(column).copied().unwrap_or(f64::NAN);
    let is_complete = reads_most(trees, row.len()) && is_complete(row);
    for (first, trees) in (0..).step_by(ABREAST).zip(trees.chunks(ABREAST)) {
        let ends = if is_complete && trees.iter().all(|nodes| nodes.conditions.is_empty()) {
            abreast::<true>(trees, value_of)
        } else {
            abreast::<false>(trees, value_of)
        };
        for ((nodes, end), tree) in trees.iter().zip(ends).zip(first..) {
            nodes.add_answer_from(end as usize, value_of, &mut sums[combination.score_of(tree)..]);
        }
    }
}

/// The node in each tree where a row ends. A descent keeps its place in the list, so that one
/// that waits for memory holds up no other.
#[inline(always)]
fn abreast<const PLAIN: bool>(trees: &[Nodes], value_of: impl Fn(usize) -> f64) -> [u32; ABREAST] {
    let mut ends = [0; ABREAST];
    loop {
        let mut moved = false;
        for (nodes, node) in trees.iter().zip(&mut ends) {
            let goes_on;
            (*node, goes_on) = advance::<PLAIN>(nodes, &nodes.steps, *node, &value_of);
            // A small subtree lies just after its root.
            prefetch(&nodes.steps, (*node + LINE) as usize);
            moved |= goes_on;
        }
        if !moved {
            return ends;
        }
    }
}

/// The node where a row is after one step, and whether it moved. `PLAIN` promises that no value
/// is missing and every condition is a threshold.
#[inline(always)]
fn advance<const PLAIN: bool>(
    nodes: &Nodes,
    steps: &[Step],
    node: u32,
    value_of: impl Fn(usize) -> f64,
) -> (u32, bool) {
    // SAFETY: `node` is the root or a child, and the builder makes a step for each.
    let step = unsafe { steps.get_unchecked(node as usize) };
    let value = value_of(step.column());
    // True for a missing value too.
    #[expect(clippy::neg_cmp_op_on_partial_ord, reason = "NaN goes right unless it is flagged")]
    let (mut branch, mut goes_on) = (u32::from(!(value <= step.number)), step.child != 0);
    if !PLAIN {
        branch &= u32::from(!(value.is_nan() & (step.test & Step::MISSING_LEFT != 0)));
        goes_on &= !(value.is_nan() & (step.test & Step::MISSING_BOTH != 0));
        if step.test & Step::NOT_THRESHOLD != 0 {
            match Node::new(nodes, node as usize).route(|_| value) {
                Route::Branch(taken) => branch = taken as u32,
                _ => goes_on = false,
            }
        }
    }
    (select_unpredictable(goes_on, step.child + branch, node), goes_on)
}
