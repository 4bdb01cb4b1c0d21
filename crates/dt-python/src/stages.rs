//! A boosted model's answers for some rows, as its rounds are added.

use std::ops::Range;

use dt_core::internal::by_row;
use dt_core::ndarray::Array2;
use dt_core::{BoundTable, Observer, internal};
use dt_model::Boosted;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::error::Result;
use crate::model::Model;
use crate::pool;
use crate::rows::Rows;

/// The scores whose rows stay in cache while they go down one tree after another.
const BLOCK_SCORES: usize = 1 << 11;
/// Fewer rows would not hide each other's waits for memory.
const FEWEST_BLOCK_ROWS: usize = 64;

/// It sums in the order that prediction does, so a stage has the bits of a model of that length.
#[pyclass(module = "dt_trees._native")]
#[derive(Debug)]
pub(crate) struct Stages {
    model: Py<Model>,
    table: BoundTable,
    threads: usize,
    /// The rounds that have been added.
    done: usize,
    /// Row after row, the sum of those rounds for each score.
    sums: Vec<f64>,
}

#[pymethods]
impl Stages {
    #[new]
    fn new(py: Python<'_>, model: Py<Model>, rows: Rows<'_>, threads: usize) -> Result<Self> {
        let scores = model.get().as_boosted()?.start().len();
        let table = model.get().answer(py, &rows, threads, |table, _| Ok(table.clone()))?;
        let sums = internal::zeros(&[(table.rows(), "rows"), (scores, "outputs")])?;
        Ok(Self { model, table, threads, done: 0, sums })
    }

    /// Adds so many more rounds. Returns each row's scores, or if `linked` what they predict.
    fn advance<'py>(
        &mut self,
        py: Python<'py>,
        rounds: usize,
        linked: bool,
    ) -> Result<Bound<'py, PyArray2<f64>>> {
        let Self { model, table, threads, done, sums } = self;
        let model = model.get().as_boosted()?;
        let rounds = *done..done.saturating_add(rounds).min(model.rounds());
        if linked {
            model.decision().refuse("leaving rounds out")?;
        }
        *done = rounds.end;
        let answers = pool::run(py, *threads, |observer| {
            add_rounds(model, rounds, table, sums, observer)?;
            Ok(answers(model, table, sums, linked)?)
        })?;
        Ok(answers.into_pyarray(py))
    }
}

fn add_rounds(
    model: &Boosted,
    rounds: Range<usize>,
    table: &BoundTable,
    sums: &mut [f64],
    observer: &dyn Observer,
) -> dt_core::Result<()> {
    let (combination, scores) = (model.combination(), model.start().len());
    let trees = rounds.start * model.trees_per_round()..rounds.end * model.trees_per_round();
    let rows = Vec::from_iter(0..(BLOCK_SCORES / scores).max(FEWEST_BLOCK_ROWS));
    sums.par_chunks_mut(rows.len() * scores).enumerate().try_for_each(|(block, sums)| {
        let value = |row, column| table.value(block * rows.len() + row, column);
        let own = &rows[..sums.len() / scores];
        trees.clone().try_for_each(|tree| {
            model.trees()[tree].add_answers(
                value,
                own,
                scores,
                &mut sums[combination.score_of(tree)..],
            );
            observer.check()
        })
    })
}

fn answers(
    model: &Boosted,
    table: &BoundTable,
    sums: &[f64],
    linked: bool,
) -> dt_core::Result<Array2<f64>> {
    let (combination, scores) = (model.combination(), model.start().len());
    let width = if linked { model.schema().class_count().max(scores) } else { scores };
    let mut answers = internal::zeros(&[(table.rows(), "rows"), (width, "outputs")])?;
    let each = answers.par_chunks_mut(width).zip(sums.par_chunks(scores)).enumerate();
    each.with_min_len(BLOCK_SCORES).try_for_each(|(row, (answer, sums))| {
        answer[..scores].copy_from_slice(sums);
        if let Some(offset) = model.offset() {
            model.add_offset(offset, table.value(row, offset.column), answer)?;
        }
        combination.scores(answer);
        if linked {
            combination.link.apply(answer);
        }
        Ok(())
    })?;
    by_row(answers, width)
}
