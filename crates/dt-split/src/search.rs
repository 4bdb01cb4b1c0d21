//! The search of one node: its columns in turn, on one thread or several.

use std::sync::{Mutex, MutexGuard, PoisonError};

use dt_core::criterion::{Shortcuts, Statistic};
use dt_core::{Dataset, Error, Result, Task};
use rayon::prelude::*;

use crate::buffer::Buffer;
use crate::context::Context;
use crate::judge::Judge;
use crate::node::Node;
use crate::rules::Rules;
use crate::scan::{self, Ahead, Chooser, Kept, ScanKind, Technique};
use crate::standings::{Standings, Turn, Winner};
use crate::table::RankedTable;
use crate::{Criterion, column};

/// The spread of a numeric target whose squares neither overflow nor vanish.
const SQUARABLE: std::ops::Range<f64> = 1e-130..1e130;

/// Searches the nodes of one tree.
#[derive(Debug)]
#[doc(hidden)]
pub struct Search<'a> {
    pub(crate) table: &'a RankedTable,
    /// The target: its numbers, or how many classes it has.
    pub(crate) numbers: &'a [f64],
    pub(crate) classes: usize,
    pub(crate) criterion: &'a Criterion,
    pub(crate) statistic: Statistic<'a>,
    pub(crate) shortcuts: Shortcuts,
    pub(crate) rules: Rules,
    /// As in [`BinnedRules`](crate::internal::BinnedRules).
    pub(crate) directions: &'a [i8],
    /// Whether a threshold pays C4.5's charge, and whether only the score of a cut counts.
    pub(crate) charges_thresholds: bool,
    pub(crate) by_score_alone: bool,
    /// How many columns that are not constant each node searches.
    wanted: usize,
    /// The share of the columns that a node's children will draw; 0 if they are not searched.
    pub(crate) drawn: f64,
    spare: Mutex<Vec<Workspace>>,
}

/// A thread's scratch space.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Workspace {
    pub(crate) scans: scan::Scratch,
    pub(crate) judge: Judge,
    pub(crate) standings: Standings,
    pub(crate) levels: column::Levels,
    /// A branch and a value for each member.
    pub(crate) branches: Buffer<u32>,
    pub(crate) values: Buffer<f64>,
    /// How the scans of the last node were chosen, and whether several threads searched it.
    pub(crate) chooser: Chooser,
    pub(crate) in_parallel: bool,
}

impl Workspace {
    /// Whether a search in this workspace has used a technique.
    pub fn has_used(&self, technique: Technique) -> bool {
        (self.judge.techniques | self.scans.techniques) & technique.bit() != 0
    }

    #[inline]
    pub(crate) fn note(&mut self, technique: Technique) {
        self.judge.note(technique);
    }
}

impl<'a> Search<'a> {
    /// Checks that the criterion and the rules suit the target.
    pub fn check(data: &Dataset, criterion: &Criterion, rules: &Rules) -> Result<()> {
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
        let numbers = data.target().amounts().iter().enumerate();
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

    /// A search of `data`, whose table this is, under settings that passed [`Search::check`].
    /// Each node searches the first `wanted` of its columns that are not constant in it.
    pub fn new(
        table: &'a RankedTable,
        data: &'a Dataset,
        criterion: &'a Criterion,
        rules: Rules,
        wanted: usize,
    ) -> Self {
        // A random threshold needs no order.
        let drawn =
            if rules.random { 0.0 } else { wanted as f64 / data.table().columns().len() as f64 };
        let (statistic, shortcuts) = (criterion.statistic(), criterion.shortcuts());
        let charges_thresholds = rules.is_c45() && criterion.is_in_bits();
        Self {
            table,
            numbers: data.target().amounts(),
            classes: data.schema().class_count(),
            directions: &[],
            charges_thresholds,
            by_score_alone: shortcuts.highest_wins && !charges_thresholds,
            criterion,
            statistic,
            shortcuts,
            rules,
            wanted,
            drawn,
            spare: Mutex::default(),
        }
    }

    /// The same search where columns have directions. It must be for CART, and for two classes,
    /// the mean of [`Statistic::Moments`] or a median.
    pub fn with_directions(self, directions: &'a [i8]) -> Self {
        Self { directions, ..self }
    }

    /// The same search for lone nodes, which keep nothing for children.
    pub(crate) fn alone(self) -> Self {
        Self { drawn: 0.0, ..self }
    }

    /// The best split of a freshly loaded node, whose columns come in `turns`.
    /// It is the same whether or not they are searched `in_parallel`.
    #[inline(never)]
    pub fn best_split(
        &self,
        node: &mut Node,
        mut turns: impl Iterator<Item = Turn>,
        seed: u64,
        in_parallel: bool,
        work: &mut Workspace,
    ) -> Result<Option<Winner>> {
        node.encode(self);
        let has_directory = node.directory.enter(self.table, &node.rows.members, self.wanted);
        (work.chooser, work.in_parallel) = (Chooser::new(self, node, has_directory), in_parallel);
        Kept::update(self, node, work);
        let context = &Context::new(self, node, work.chooser, seed);
        self.check_forced_scan(context)?;

        if has_directory {
            self.search_sparse(context, Ahead::new(context, turns), work);
        } else if in_parallel {
            self.search_in_parallel(context, &mut { turns }, work);
        } else {
            work.search(context, &mut turns, self.wanted);
        }
        if std::mem::take(work.judge.met_nan()) {
            return Err(self.criterion.not_a_number("a split's score", f64::NAN));
        }
        work.standings.choose(context)
    }

    #[inline]
    fn check_forced_scan(&self, context: &Context<'_>) -> Result<()> {
        let takes = |kind: ScanKind| {
            let mut columns = self.table.numeric().iter().map(|&column| self.table.column(column));
            columns.all(|column| context.chooser.scan_of_column(column) == kind)
        };
        match self.rules.scan {
            Some(kind) if !takes(kind) => {
                Err(Error::setting("scan", format!("cannot be a {kind:?} here")))
            }
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn search_sparse(
        &self,
        context: &Context<'_>,
        mut turns: impl Iterator<Item = Turn>,
        work: &mut Workspace,
    ) {
        // Most columns of a linked node take less time than handing them to another thread.
        if work.in_parallel && !context.node.directory.is_linked() {
            self.search_in_parallel(context, &mut turns, work);
        } else {
            work.search(context, &mut turns, self.wanted);
        }
    }

    fn search_in_parallel(
        &self,
        context: &Context<'_>,
        turns: &mut dyn Iterator<Item = Turn>,
        work: &mut Workspace,
    ) {
        let mut wanted = self.wanted;
        work.standings.reset();
        loop {
            let drawn: Vec<Turn> = turns.take(wanted).collect();
            if drawn.is_empty() {
                return;
            }
            // Each thread takes the next column that is free.
            let queue = Mutex::new(drawn.into_iter());
            let search = |_| {
                let mut own = lock(&self.spare).pop().unwrap_or_default();
                let mut turns = std::iter::from_fn(|| lock(&queue).next());
                (own.search(context, &mut turns, usize::MAX), own)
            };
            let parts: Vec<_> =
                (0..rayon::current_num_threads()).into_par_iter().map(search).collect();
            for (searched, mut own) in parts {
                wanted -= searched;
                *work.judge.met_nan() |= std::mem::take(own.judge.met_nan());
                work.standings.absorb(&mut own.standings);
                lock(&self.spare).push(own);
            }
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
