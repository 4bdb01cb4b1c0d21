//! The rows and the trees of one call, in blocks of rows.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use dt_core::ndarray::{ArrayView2, ArrayViewMut2, Axis};
use dt_core::{BoundTable, Error, Observer, Result};
use dt_model::internal::Combination;
use dt_model::{Link, Model};
use rayon::prelude::*;

use super::Shap;
use super::block::Block;
use super::rows::{Many, One, Rows};
use super::sums::{Slots, Sums};
use super::term::Term;

/// Rows that go through a tree together. More share the work that is done per branch; fewer
/// keep a path's products in the cache.
const BLOCK_ROWS: usize = 128;
/// The most rows × depth in a block, and a sixteenth of the most rows × pairs, which bound the memory that a very deep tree or
/// a wide table takes.
const BLOCK_CELLS: usize = 1 << 18;
/// The nodes in a group of trees for each of a row's values, so that the group's own sums cost
/// little beside its sweeps.
const GROUP_NODES_PER_VALUE: usize = 4;

pub(super) struct Job<'a> {
    model: &'a Model,
    table: &'a BoundTable,
    terms: Vec<Term<'a>>,
    slots: Slots,
    /// The outputs that are computed.
    swept: Range<usize>,
    /// Two probabilities add up to 1, so the first one's values are the second's, negated.
    is_mirrored: bool,
    /// −1 for the log odds of the first class.
    sign: f64,
    pub(super) block_rows: usize,
    observer: &'a dyn Observer,
    done: AtomicUsize,
}

impl<'a> Job<'a> {
    pub(super) fn new(
        shap: &Shap<'a>,
        table: &'a BoundTable,
        observer: &'a dyn Observer,
        with_pairs: bool,
    ) -> Result<Self> {
        let (model, combination, outputs) = (shap.model, shap.model.combination(), outputs(shap)?);
        let is_mirrored = outputs.len() == 2 && combination.start.is_empty();
        let swept = if is_mirrored { 1..2 } else { outputs };
        let sign =
            if combination.link == Link::Logistic && shap.class == Some(0) { -1.0 } else { 1.0 };
        let term = |(tree, nodes)| {
            let is_for_all = combination.trees_per_round == 1;
            let score = if is_for_all { swept.start } else { combination.score_of(tree) };
            swept.contains(&score).then(|| Term::new(nodes, swept.clone(), score - swept.start))
        };
        let terms: Vec<_> = model.trees().par_iter().enumerate().filter_map(term).collect();
        let slots = Slots::new(model.all_tested(), with_pairs);
        let block_rows = block_rows(table.rows(), &terms, slots.pairs() * swept.len());
        Ok(Self {
            model,
            table,
            terms,
            slots,
            swept,
            is_mirrored,
            sign,
            block_rows,
            observer,
            done: 0.into(),
        })
    }

    pub(super) fn outputs(&self) -> usize {
        self.swept.len() + usize::from(self.is_mirrored)
    }

    /// The rows of a block.
    pub(super) fn rows(&self, index: usize) -> Range<usize> {
        index * self.block_rows..self.table.rows().min((index + 1) * self.block_rows)
    }

    /// What a block's rows credit to the given columns.
    pub(super) fn sums(&self, index: usize) -> Result<Sums<'_>> {
        let (rows, schema) = (self.rows(index), self.model.schema());
        let mut sums =
            if self.table.rows() == 1 { self.lone_row() } else { self.block(rows.clone()) }?;
        sums.pass_to_sources(schema);
        if let Some(offset) = self.model.offset() {
            let amounts =
                rows.clone().map(|row| offset.of(self.table.value(row, offset.column), schema));
            let amounts = amounts.collect::<Result<Vec<_>>>()?;
            (0..self.swept.len())
                .for_each(|output| sums.credit(offset.column, output, amounts.iter().copied()));
        }
        let done = self.done.fetch_add(rows.len(), Ordering::Relaxed) + rows.len();
        self.observer.progress(done as f64 / self.table.rows().max(1) as f64);
        Ok(sums)
    }

    /// Divides some sums over the trees, and fills in a first output that was left to be mirrored. Both are by row
    /// and output.
    #[inline]
    pub(super) fn write(&self, sums: ArrayView2<'_, f64>, out: ArrayViewMut2<'_, f64>) {
        let divisor = self.sign * self.model.combination().divisor;
        let (mut mirrored, mut swept) = out.split_at(Axis(1), usize::from(self.is_mirrored));
        // Adding 0 turns −0 into 0.
        swept.zip_mut_with(&sums, |out, sum| *out = sum / divisor + 0.0);
        if self.is_mirrored {
            mirrored -= &swept;
        }
    }

    /// The base of each output, from that of some sums.
    pub(super) fn base(&self, mut base: Vec<f64>) -> Vec<f64> {
        let combination = self.model.combination();
        let start = combination.start.get(self.swept.clone()).unwrap_or_default();
        Combination { start, ..combination }.scores(&mut base);
        base.iter_mut().for_each(|base| *base *= self.sign);
        if self.is_mirrored {
            base.insert(0, 1.0 - base[0]);
        }
        base
    }

    /// Each group of trees is summed by itself. So threads can share those of a lone row, and it
    /// still rounds as in a block.
    fn group_size(&self) -> usize {
        let nodes: usize = self.terms.iter().map(|term| term.nodes.count()).sum();
        let wanted = GROUP_NODES_PER_VALUE * self.slots.count() * self.swept.len();
        wanted.div_ceil(nodes / self.terms.len().max(1) + 1).max(1)
    }

    /// Each block that is being explained has two sets of sums, which must fit beside the result.
    pub(super) fn check_room(&self) -> Result<()> {
        let at_once = self.table.rows().min(self.block_rows * rayon::current_num_threads());
        let sizes =
            [(at_once, "rows"), (self.slots.count(), "sums"), (self.swept.len(), "outputs")];
        dt_core::internal::reserved::<[f64; 2]>(&sizes).map(drop)
    }

    fn zeros(&self, rows: usize) -> Sums<'_> {
        Sums::new(rows, &self.slots, self.swept.len())
    }

    fn group<R: Rows>(&self, block: &mut Block<'_>, terms: &[Term<'_>]) -> Result<Sums<'_>> {
        let mut sums = self.zeros(block.rows.len());
        for term in terms {
            self.observer.check()?;
            block.add_tree::<R>(term, &mut sums);
        }
        Ok(sums)
    }

    fn block(&self, rows: Range<usize>) -> Result<Sums<'_>> {
        let (mut sums, mut block) =
            (self.zeros(rows.len()), Block::new(self.table, rows, self.model.all_tested()));
        for terms in self.terms.chunks(self.group_size()) {
            sums.add(&self.group::<Many>(&mut block, terms)?);
        }
        Ok(sums)
    }

    fn lone_row(&self) -> Result<Sums<'_>> {
        let (mut sums, block) =
            (self.zeros(1), || Block::new(self.table, 0..1, self.model.all_tested()));
        let groups = self.terms.par_chunks(self.group_size()).with_max_len(1);
        let groups = groups.map_init(block, |block, terms| self.group::<One>(block, terms));
        groups.collect::<Result<Vec<_>>>()?.iter().for_each(|group| sums.add(group));
        Ok(sums)
    }
}

pub(super) fn outputs(&Shap { model, class }: &Shap<'_>) -> Result<Range<usize>> {
    let is_one_score = model.combination().link == Link::Logistic;
    let kind = if model.quantiles().is_empty() { "classes" } else { "quantiles" };
    match (class, model.schema().class_count().max(model.quantiles().len())) {
        (None | Some(0 | 1), _) if is_one_score => Ok(0..1),
        (None, count) => Ok(0..count.max(1)),
        (Some(class), count) if class < count => Ok(class..class + 1),
        (Some(_), 0) => Err(Error::setting("class", "does not apply to a regression model")),
        (Some(_), count) => {
            Err(Error::setting("class", format!("is beyond the model's {count} {kind}")))
        }
    }
}

/// For so many rows, each with so many sums of `pairs`.
fn block_rows(rows: usize, terms: &[Term<'_>], pairs: usize) -> usize {
    let rows = rows.div_ceil(rayon::current_num_threads()).clamp(1, BLOCK_ROWS);
    // A tree is less than half as deep as it has nodes, which spares most from being walked.
    let large = terms.par_iter().filter(|term| rows * term.nodes.count() / 2 > BLOCK_CELLS);
    let depth = if rows > 1 { large.map(|term| term.nodes.depth()).max() } else { None };
    (BLOCK_CELLS / (depth.unwrap_or(0) + 1).max(pairs / 16)).clamp(1, rows)
}
