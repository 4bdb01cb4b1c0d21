//! The search of one node: each column's best split, and then the best of those.

use std::sync::{Mutex, PoisonError};

use dt_core::criterion::{C45_SLACK, Candidate, Choice, Contest, Shortcuts, Statistic, TIE_MARGIN};
use dt_core::random::{Random, mix};
use dt_core::{Error, Result, Task};
use rayon::prelude::*;

use crate::buffer::Buffer;
use crate::finding::{Finding, Shape, Winner};
use crate::kernels::score::Cuts;
use crate::keys::Keys;
use crate::node::{Member, Node};
use crate::ranks::RankedTable;
use crate::rules::Rules;
use crate::scan::Scan;
use crate::threshold::{self, Group, Histograms};
use crate::{Criterion, categorical};

/// The spread of a numeric target whose squares neither overflow nor vanish.
const SQUARABLE: std::ops::Range<f64> = 1e-130..1e130;

/// Searches the nodes of one table under one criterion and one set of rules.
#[derive(Debug)]
#[doc(hidden)]
pub struct Search<'a> {
    pub(crate) table: &'a RankedTable,
    criterion: &'a Criterion,
    pub(crate) rules: Rules,
    spare: Mutex<Vec<Workspace>>,
}

/// A thread's scratch space, so that a node allocates nothing.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Workspace {
    pub(crate) keys: Keys,
    pub(crate) scan: Scan,
    pub(crate) threshold: threshold::Scratch,
    pub(crate) levels: categorical::Scratch,
    group: Group,
    histograms: Histograms,
    pub(crate) standings: Standings,
    pub(crate) branches: Buffer<u32>,
    pub(crate) spare_members: Buffer<Member>,
    lanes: Buffer<f64>,
}

/// The columns' best splits so far.
#[derive(Debug, Default)]
pub(crate) struct Standings {
    findings: Vec<Finding>,
    /// A score below this can neither win nor change which of the others does.
    pub(crate) floor: f64,
}

/// What all of a node's columns are searched with.
pub(crate) struct Context<'a> {
    pub(crate) table: &'a RankedTable,
    pub(crate) criterion: &'a Criterion,
    pub(crate) shortcuts: Shortcuts,
    pub(crate) is_sum: bool,
    /// Whether C4.5's [charge](Self::charge) applies.
    pub(crate) charges_thresholds: bool,
    pub(crate) rules: &'a Rules,
    pub(crate) node: &'a Node,
    /// The node's weight and impurity, from its fixed-point lanes.
    pub(crate) weight: f64,
    pub(crate) impurity: f64,
    /// The least weight on each side of a cut through the whole node.
    pub(crate) least_weight: f64,
    /// Scores this close are tied: those of two columns, and of two cuts of a column.
    pub(crate) margin: f64,
    pub(crate) cut_margin: f64,
    seed: u64,
}

impl<'a> Search<'a> {
    /// Checks that the criterion and the rules suit the table's target.
    pub fn check(data: &dt_core::Dataset, criterion: &Criterion, rules: &Rules) -> Result<()> {
        let task = data.task();
        if rules.is_fractional() && task == Task::Regression {
            let problem =
                format!("{} is for classification; regression needs cart", rules.algorithm);
            return Err(Error::setting("algorithm", problem));
        }
        if rules.multi_interval && (!rules.is_fractional() || rules.random) {
            let problem = "needs the algorithm id3 or c45, and thresholds that are not random";
            return Err(Error::setting("multi_interval", problem));
        }
        if criterion.statistic().task() != task {
            return Err(Error::setting(
                "criterion",
                format!("{} is not for {task}", criterion.name()),
            ));
        }
        if matches!(criterion.statistic(), Statistic::Rows(own) if own.lanes() == 0) {
            return Err(criterion.error("its statistic has no lanes"));
        }
        let numbers = data.target().numbers().iter().enumerate();
        let numbers: Vec<f64> =
            numbers.filter(|row| data.weight(row.0) > 0.0).map(|row| *row.1).collect();
        let spread =
            numbers.iter().fold(0.0, |spread: f64, number| spread.max((number - numbers[0]).abs()));
        if spread > 0.0 && !SQUARABLE.contains(&spread) {
            let problem =
                format!("the targets differ by {spread:e}, which cannot be squared; rescale them");
            return Err(Error::Unsuitable(problem));
        }
        criterion.check_targets(&numbers).map_err(|problem| criterion.error(problem))
    }

    /// A search under settings that passed [`Search::check`].
    pub fn new(table: &'a RankedTable, criterion: &'a Criterion, rules: Rules) -> Self {
        Self { table, criterion, rules, spare: Mutex::default() }
    }

    /// The best split of a freshly loaded node, among the first `wanted` of `columns` that are
    /// not constant in it.
    ///
    /// The result is the same whether or not the columns are searched `in_parallel`.
    pub fn best_split(
        &self,
        node: &mut Node,
        columns: &mut impl Iterator<Item = usize>,
        wanted: usize,
        seed: u64,
        in_parallel: bool,
        work: &mut Workspace,
    ) -> Result<Option<Winner>> {
        node.encode(self.criterion, self.rules.least_rows > 1);
        let at = self.context(node, seed, &mut work.lanes);
        work.reset();
        if in_parallel {
            self.search_in_parallel(&at, &mut columns.enumerate(), wanted, work);
        } else {
            work.search(&at, &mut columns.enumerate(), wanted);
        }
        if work.scan.met_nan {
            return Err(self.criterion.not_a_number("a split's score", f64::NAN));
        }
        let Some(choice) = work.standings.choose(&at) else { return Ok(None) };
        if choice.score.is_nan() || choice.index >= work.standings.findings.len() {
            return Err(self.criterion.error("its choice is no candidate, or its score is NaN"));
        }
        let Finding { column, shape, gain, .. } = work.standings.findings.swap_remove(choice.index);
        Ok(Some(Winner { column, shape, score: choice.score, gain }))
    }

    #[inline]
    fn context<'b>(&'b self, node: &'b Node, seed: u64, lanes: &mut Buffer<f64>) -> Context<'b> {
        let is_sum = !matches!(self.criterion.statistic(), Statistic::Prefixes(_));
        let (total, visible) = (&node.lanes().total, node.lanes().visible);
        // Counts are the same in fixed point.
        let impurity = if is_sum && !node.lanes().counts {
            self.criterion.impurity(node.sums(total, lanes.room(visible)))
        } else {
            node.impurity()
        };
        let margin = TIE_MARGIN * node.impurity().abs();
        let charges_thresholds = self.rules.is_c45() && self.criterion.is_in_bits();
        let mut at = Context {
            table: self.table,
            criterion: self.criterion,
            shortcuts: self.criterion.shortcuts(),
            is_sum,
            charges_thresholds,
            rules: &self.rules,
            node,
            weight: node.lanes().weight(total),
            impurity,
            least_weight: 0.0,
            margin,
            cut_margin: if charges_thresholds { C45_SLACK } else { margin },
            seed,
        };
        at.least_weight = at.least_side(at.weight);
        at
    }

    fn search_in_parallel(
        &self,
        at: &Context<'_>,
        columns: &mut dyn Iterator<Item = (usize, usize)>,
        mut wanted: usize,
        work: &mut Workspace,
    ) {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        loop {
            let batch: Vec<(usize, usize)> = columns.take(wanted).collect();
            if batch.is_empty() {
                return;
            }
            // Each thread takes the next column that is free.
            let queue = Mutex::new(batch.into_iter());
            let search = |_| {
                let mut own = spare().pop().unwrap_or_default();
                own.reset();
                let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
                let searched = own.search(at, &mut std::iter::from_fn(next), usize::MAX);
                (searched, own)
            };
            let parts: Vec<_> =
                (0..rayon::current_num_threads()).into_par_iter().map(search).collect();
            for (searched, mut own) in parts {
                wanted -= searched;
                work.scan.met_nan |= own.scan.met_nan;
                work.standings.findings.append(&mut own.standings.findings);
                spare().push(own);
            }
        }
    }
}

impl Workspace {
    /// The branch of each row under the last division that moved none, or
    /// [`ALL_BRANCHES`](crate::internal::ALL_BRANCHES).
    pub fn branches(&self) -> &[u32] {
        &self.branches
    }

    fn reset(&mut self) {
        self.standings.findings.clear();
        self.standings.floor = f64::NEG_INFINITY;
        self.scan.met_nan = false;
        self.group.reset();
        self.threshold.reset();
    }

    /// Searches columns until `wanted` were not constant, and returns how many were not.
    fn search(
        &mut self,
        at: &Context<'_>,
        columns: &mut impl Iterator<Item = (usize, usize)>,
        wanted: usize,
    ) -> usize {
        let mut searched = 0;
        while searched < wanted {
            let Some((turn, column)) = columns.next() else { break };
            let Self { group, histograms, scan, standings, .. } = self;
            if Group::suits(at, column) {
                searched += usize::from(group.add(at, turn, column));
                if group.is_full(at) {
                    group.search(at, scan, standings);
                    if standings.is_unbeatable(at) {
                        break;
                    }
                }
            } else if Histograms::suits(at, column) {
                // It counts until it proves to be constant.
                histograms.add(turn, column);
                searched += 1;
            } else {
                searched += usize::from(self.search_column(at, turn, column));
            }
            if self.histograms.is_full() || searched == wanted {
                searched -= self.histograms.search(at, &mut self.scan, &mut self.standings);
            }
        }
        self.group.search(at, &mut self.scan, &mut self.standings);
        searched - self.histograms.search(at, &mut self.scan, &mut self.standings)
    }

    fn search_column(&mut self, at: &Context<'_>, turn: usize, column: usize) -> bool {
        self.keys.gather(at.table, column, &at.node.rows);
        if self.keys.is_constant() {
            return false;
        }
        if at.table.column(column).is_categorical {
            let Some((gain, shape)) = categorical::search(at, column, self) else {
                // A column that is not worth its charge makes way for another.
                return !categorical::is_charged(at, column);
            };
            self.standings.enter(at, turn, column, gain, None, shape);
        } else if let Some((gain, shape)) = threshold::search(at, column, self) {
            let charge = match shape {
                Shape::Threshold(cut, None)
                    if at.charges_thresholds && gain >= self.standings.floor =>
                {
                    let count =
                        || threshold::count_legal(at, &self.keys, &cut, &mut self.threshold);
                    Some(at.charge(self.scan.legal_cuts().unwrap_or_else(count)))
                }
                _ => None,
            };
            self.standings.enter(at, turn, column, gain, charge, shape);
        }
        true
    }
}

impl Standings {
    /// Enters a column's best split, less what C4.5 charges for its threshold.
    #[inline]
    pub(crate) fn enter(
        &mut self,
        at: &Context<'_>,
        turn: usize,
        column: usize,
        gain: f64,
        charge: Option<f64>,
        shape: Shape,
    ) {
        let gain = if gain.abs() <= at.margin { 0.0 } else { gain };
        let score = gain - charge.unwrap_or(0.0);
        if score < self.floor || (charge.is_some() && score <= C45_SLACK) {
            return;
        }
        self.raise_floor(at, score);
        self.findings.push(Finding { turn, column, score, gain, shape });
    }

    /// Notes that some column has this score.
    #[inline]
    pub(crate) fn raise_floor(&mut self, at: &Context<'_>, score: f64) {
        if at.shortcuts.highest_wins {
            // A winner may be a margin below the best column, its cut a margin below that
            // column's best, and either may have been rounded to 0.
            self.floor = self.floor.max(score - 4.0 * at.cut_margin);
        }
    }

    /// Whether a split leaves no impurity, so that a later column could at most tie with it.
    fn is_unbeatable(&self, at: &Context<'_>) -> bool {
        let perfect = at.node.impurity() - at.margin / 64.0;
        at.shortcuts.concave
            && at.shortcuts.highest_wins
            && self.findings.iter().any(|finding| finding.score >= perfect)
    }

    fn choose(&mut self, at: &Context<'_>) -> Option<Choice> {
        if at.shortcuts.highest_wins {
            let highest = self.findings.iter().map(|finding| finding.score).reduce(f64::max)?;
            let findings = self.findings.iter().enumerate();
            let tied = findings.filter(|(_, finding)| finding.score >= highest - at.margin);
            let (index, winner) = tied.min_by_key(|(_, finding)| finding.turn)?;
            return Some(Choice::new(index, winner.score));
        }
        self.findings.sort_unstable_by_key(|finding| finding.turn);
        let candidates: Vec<_> = (self.findings.iter())
            .map(|found| {
                Candidate::new(
                    found.score,
                    found.shape.weights(),
                    at.table.levels_per_row(found.column),
                )
            })
            .collect();
        if candidates.is_empty() {
            return None;
        }
        at.criterion.choose(Contest::new(&candidates, at.margin, at.table.least_levels_per_row()))
    }
}

impl Context<'_> {
    /// The least weight on each side of a cut through `known` weight, both on the node's scale.
    pub(crate) fn least_side(&self, known: f64) -> f64 {
        let (scale, classes) = (self.node.scale, self.table.data().schema().class_count());
        let rows = if self.node.lanes().unit_weights { self.rules.least_rows as f64 } else { 0.0 };
        (self.rules.least_side(known / scale, classes) * scale).max(rows).max(f64::MIN_POSITIVE)
    }

    /// The cuts through the whole node that have these left sums.
    #[inline(always)]
    pub(crate) fn cuts<'a>(&'a self, left: &'a [i64], stride: usize) -> Cuts<'a> {
        let (&Self { node, impurity, least_weight, .. }, lanes) = (self, self.node.lanes());
        Cuts {
            node,
            left,
            stride,
            offset: &lanes.zeros,
            total: &lanes.total,
            impurity,
            least_weight,
        }
    }

    /// Scores cuts; those that break a limit get negative infinity.
    #[inline]
    pub(crate) fn score(&self, cuts: &Cuts<'_>, scores: &mut [f64]) {
        self.criterion.0.score_cuts(cuts, scores);
        let lanes = self.node.lanes();
        if lanes.counts_rows {
            let (slot, least) =
                (lanes.slots - 1, self.rules.least_rows.min(self.node.len()) as i64);
            let legal = least - cuts.offset[slot]..=cuts.total[slot] - least - cuts.offset[slot];
            for (score, rows) in scores.iter_mut().zip(&cuts.left[slot * cuts.stride..]) {
                *score = if legal.contains(rows) { *score } else { f64::NEG_INFINITY };
            }
        }
    }

    /// The bits per unit of weight that it takes to name one of this many cuts.
    pub(crate) fn charge(&self, cuts: usize) -> f64 {
        libm::log2(cuts as f64) / self.node.weight()
    }

    /// The draws for a column at this node, which do not depend on the order of the search.
    pub(crate) fn random(&self, column: usize) -> Random {
        Random::new(mix(!self.seed, column as u64))
    }
}
