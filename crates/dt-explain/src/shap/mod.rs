//! Exact path-dependent TreeSHAP.
//!
//! A leaf's part of a prediction is its value times one factor for each column on its path:
//! `o`, the share of the row that the column's tests let through, if the column is known, and
//! `z`, the share of the training weight that they let through, if it is not. The Shapley value
//! of column `i` in such a product is
//!
//! ```text
//! value × (oᵢ − zᵢ) × ∫₀¹ Π_{j ≠ i} (zⱼ (1 − t) + oⱼ t) dt
//! ```
//!
//! The integrand is a polynomial, so a few points give the integral exactly ([`quadrature`]),
//! and at a fixed point the product can be carried down the tree one branch at a time
//! ([`sweep`]).

mod block;
mod lanes;
mod quadrature;
mod rows;
mod sums;
mod sweep;
mod term;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use dt_core::ndarray::{Array3, ArrayView3, ArrayViewMut3, Axis};
use dt_core::{BoundTable, Error, Input, Observer, Result};
use dt_model::internal::Combination;
use dt_model::{Link, Model};
use rayon::prelude::*;

use block::Block;
use rows::{Many, One, Rows};
use sums::Sums;
use term::Term;

/// Rows that go through a tree together. More share the work that is done per branch; fewer
/// keep a path's products in the cache.
const BLOCK_ROWS: usize = 128;
/// The most rows × depth in a block, which bounds the memory that a very deep tree takes.
const BLOCK_CELLS: usize = 1 << 18;
/// The nodes in a group of trees for each of a row's values, so that the group's own sums cost
/// little beside its sweeps.
const GROUP_NODES_PER_VALUE: usize = 4;

/// Divides each prediction among the columns, by exact path-dependent TreeSHAP.
///
/// A column that is left out of a coalition sends the row down every branch of its tests, in
/// proportion to their training weight. What is explained is what the model predicts: the
/// probability of a class, class weights included, or the number. A calibrated model is explained
/// before its calibration.
///
/// A boosted model is explained before its [`Link`], where its trees add up. It has an output for
/// each score, and the base includes the start:
///
/// | link | outputs | each is |
/// | --- | --- | --- |
/// | identity | 1 | the number |
/// | exp | 1 | its natural logarithm |
/// | logistic | 1 | the log odds of the second class |
/// | softmax | one for each class | its score |
///
/// Threads share the rows, or the trees if there is one row. A row's values do not depend on the
/// other rows or on the number of threads.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Shap<'a> {
    model: &'a Model,
    class: Option<usize>,
}

/// Each column's part in each prediction. An *output* is a class, the predicted number, or a
/// [boosted model's score](Shap).
#[derive(Clone, Debug, PartialEq)]
pub struct ShapValues {
    values: Array3<f64>,
    base: Vec<f64>,
}

impl ShapValues {
    /// The values, indexed by row, column of the model's schema, and output. A row's values and
    /// the [`base`](Self::base) add up to its prediction, or to a boosted model's score.
    pub fn values(&self) -> &Array3<f64> {
        &self.values
    }

    /// The values, without the base.
    pub fn into_values(self) -> Array3<f64> {
        self.values
    }

    /// For each output, the prediction or score when no column is known.
    pub fn base(&self) -> &[f64] {
        &self.base
    }
}

impl<'a> Shap<'a> {
    /// Explains every output of a model.
    pub fn new(model: &'a impl AsRef<Model>) -> Self {
        Self { model: model.as_ref(), class: None }
    }

    /// Explains only the class with this number in the schema, which is faster. Under
    /// [`Link::Logistic`] the output is the log odds of that class.
    pub fn class(mut self, class: impl Into<Option<usize>>) -> Self {
        self.class = class.into();
        self
    }

    /// Explains each row.
    ///
    /// # Errors
    /// If the model has no such class, a tested column is absent or holds another kind of
    /// value, or the values do not fit in memory.
    pub fn values(&self, rows: &(impl Input + ?Sized)) -> Result<ShapValues> {
        let observer = rows.observer();
        let outputs = self.outputs()?;
        let table = self.model.bind(rows)?;
        let (columns, trees) = (self.model.schema().width(), self.model.trees());
        let combination = self.model.combination();
        let is_added_up = !combination.start.is_empty();
        // Two probabilities add up to 1, so the first one's values are the second's, negated.
        let mirrored = outputs.len() == 2 && !is_added_up;
        let swept = if mirrored { 1..2 } else { outputs.clone() };
        // So are its log odds.
        let is_negated = combination.link == Link::Logistic && self.class == Some(0);
        let sign = if is_negated { -1.0 } else { 1.0 };

        let term = |(tree, nodes)| {
            let is_for_all = combination.trees_per_round == 1;
            let score = if is_for_all { swept.start } else { combination.score_of(tree) };
            swept.contains(&score).then(|| Term::new(nodes, swept.clone(), score - swept.start))
        };
        let terms = trees.par_iter().enumerate().filter_map(term).collect();
        let tested = self.model.all_tested();
        let job = Job { table: &table, terms, tested, outputs: swept.len(), observer };

        let mut values = zeros((table.rows(), columns, outputs.len()))?;
        let done = AtomicUsize::new(0);
        let block_rows = job.block_rows();
        // Each block that is being explained has two sets of sums.
        let at_once = table.rows().min(block_rows * rayon::current_num_threads());
        let sizes = [(at_once, "rows"), (columns, "columns"), (job.outputs, "outputs")];
        dt_core::internal::reserved::<[f64; 2]>(&sizes)?;
        let explain = |(index, out): (usize, ArrayViewMut3<'_, f64>)| {
            let rows = index * block_rows..index * block_rows + out.len_of(Axis(0));
            let sums = if table.rows() == 1 { job.lone_row() } else { job.block(rows.clone()) }?;
            let sums = sums.by_source(self.model.schema());
            write_divided(sums.view(), sign * combination.divisor, out);
            let done = done.fetch_add(rows.len(), Ordering::Relaxed) + rows.len();
            observer.progress(done as f64 / table.rows() as f64);
            Ok(sums.base)
        };
        let blocks: Vec<_> = values.axis_chunks_iter_mut(Axis(0), block_rows).collect();
        // Every block finds the same base, even one without rows.
        let base = blocks.into_par_iter().enumerate().map(explain).try_reduce_with(|it, _| Ok(it));
        let mut base = base.unwrap_or_else(|| job.block(0..0).map(|sums| sums.base))?;
        let start = combination.start.get(swept).unwrap_or_default();
        Combination { start, ..combination }.scores(&mut base);
        base.iter_mut().for_each(|base| *base *= sign);
        if mirrored {
            base.insert(0, 1.0 - base[0]);
        }
        Ok(ShapValues { values, base })
    }

    fn outputs(&self) -> Result<Range<usize>> {
        let is_one_score = self.model.combination().link == Link::Logistic;
        match (self.class, self.model.schema().class_count()) {
            (None | Some(0 | 1), _) if is_one_score => Ok(0..1),
            (None, classes) => Ok(0..classes.max(1)),
            (Some(class), classes) if class < classes => Ok(class..class + 1),
            (Some(_), 0) => Err(Error::setting("class", "does not apply to a regression model")),
            (Some(_), classes) => {
                Err(Error::setting("class", format!("is beyond the model's {classes} classes")))
            }
        }
    }
}

/// The rows and the trees of one call.
struct Job<'a> {
    table: &'a BoundTable,
    terms: Vec<Term<'a>>,
    tested: &'a [bool],
    outputs: usize,
    observer: &'a dyn Observer,
}

impl Job<'_> {
    fn block_rows(&self) -> usize {
        let rows = self.table.rows().div_ceil(rayon::current_num_threads()).clamp(1, BLOCK_ROWS);
        // A tree is less than half as deep as it has nodes, which spares most from being walked.
        let large =
            self.terms.par_iter().filter(|term| rows * term.nodes.count() / 2 > BLOCK_CELLS);
        let depth = if rows > 1 { large.map(|term| term.nodes.depth()).max() } else { None };
        (BLOCK_CELLS / (depth.unwrap_or(0) + 1)).clamp(1, rows)
    }

    /// Each group of trees is summed by itself. So threads can share those of a lone row, and it
    /// still rounds as in a block.
    fn group_size(&self) -> usize {
        let nodes: usize = self.terms.iter().map(|term| term.nodes.count()).sum();
        let wanted = GROUP_NODES_PER_VALUE * self.tested.len() * self.outputs;
        wanted.div_ceil(nodes / self.terms.len().max(1) + 1).max(1)
    }

    fn zeros(&self, rows: usize) -> Sums {
        Sums::new(rows, self.tested.len(), self.outputs)
    }

    fn group<R: Rows>(&self, block: &mut Block<'_>, terms: &[Term<'_>]) -> Result<Sums> {
        let mut sums = self.zeros(block.rows.len());
        for term in terms {
            self.observer.check()?;
            block.add_tree::<R>(term, &mut sums);
        }
        Ok(sums)
    }

    fn block(&self, rows: Range<usize>) -> Result<Sums> {
        let (mut sums, mut block) =
            (self.zeros(rows.len()), Block::new(self.table, rows, self.tested));
        for terms in self.terms.chunks(self.group_size()) {
            sums.add(&self.group::<Many>(&mut block, terms)?);
        }
        Ok(sums)
    }

    fn lone_row(&self) -> Result<Sums> {
        let (mut sums, block) = (self.zeros(1), || Block::new(self.table, 0..1, self.tested));
        let groups = self.terms.par_chunks(self.group_size()).with_max_len(1);
        let groups = groups.map_init(block, |block, terms| self.group::<One>(block, terms));
        groups.collect::<Result<Vec<_>>>()?.iter().for_each(|group| sums.add(group));
        Ok(sums)
    }
}

/// Divides a block's sums over the trees, and fills in a first output that was left to be
/// mirrored.
fn write_divided(sums: ArrayView3<'_, f64>, divisor: f64, out: ArrayViewMut3<'_, f64>) {
    let first = out.len_of(Axis(2)) - sums.len_of(Axis(2));
    let (mut mirrored, mut swept) = out.split_at(Axis(2), first);
    // Adding 0 turns −0 into 0.
    swept.zip_mut_with(&sums, |out, sum| *out = sum / divisor + 0.0);
    if first > 0 {
        mirrored -= &swept;
    }
}

/// Rows × columns × classes can be far more than the table and the model, so running out of
/// memory is an error here and not an abort.
fn zeros(shape: (usize, usize, usize)) -> Result<Array3<f64>> {
    let (rows, columns, outputs) = shape;
    let values =
        dt_core::internal::zeros(&[(rows, "rows"), (columns, "columns"), (outputs, "outputs")])?;
    Array3::from_shape_vec(shape, values).map_err(|error| Error::Unsuitable(error.to_string()))
}
