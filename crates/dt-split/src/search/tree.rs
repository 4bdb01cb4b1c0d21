//! What the nodes of one tree are searched with.

use std::sync::Mutex;

use dt_core::criterion::Statistic;
use dt_core::{Dataset, Error, Result, Task};

use super::{columns, small_size};
use crate::best::{Goal, Turn, Winner};
use crate::column::{Context, Workspace, random};
use crate::node::{Limits, Node};
use crate::objective::{Criterion, Objective};
use crate::rules::Rules;
use crate::scan::{Plan, kept};
use crate::table::RankedTable;

/// The spread of a numeric target whose squares neither overflow nor vanish.
const SQUARABLE: std::ops::Range<f64> = 1e-130..1e130;

/// Searches the nodes of one tree.
#[derive(Debug)]
pub struct Search<'a> {
    /// What its nodes are [loaded](Node::load) with.
    pub objective: Objective<'a>,
    pub(super) table: &'a RankedTable,
    pub(super) rules: Rules,
    /// Each column's [monotonic constraint](crate::monotonic).
    pub(super) directions: &'a [i8],
    /// How many columns that are not constant each node searches.
    pub(super) wanted: usize,
    /// The most rows of a [small](crate::small) subtree.
    pub(super) most_small_rows: usize,
    /// As in [`Plan`].
    drawn: f64,
    spare: Mutex<Vec<Workspace>>,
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
            let problem = format!("{} is not for {task}", criterion.name());
            return Err(Error::setting("criterion", problem));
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

    /// A search of a table for an objective, under settings that passed [`Search::check`].
    /// Each node searches the first `wanted` of its columns that are not constant in it.
    pub fn new(
        table: &'a RankedTable,
        objective: Objective<'a>,
        rules: Rules,
        wanted: usize,
    ) -> Self {
        // A random threshold needs no order.
        let drawn = if rules.random { 0.0 } else { wanted as f64 / table.width() as f64 };
        let most_small_rows = small_size::most_rows(&objective, table, &rules, wanted);
        Self {
            objective,
            table,
            rules,
            directions: &[],
            wanted,
            most_small_rows,
            drawn,
            spare: Mutex::default(),
        }
    }

    /// The same search under monotonic constraints. It must be for CART, and for two classes,
    /// the mean of [`Statistic::Moments`] or a median.
    pub fn with_directions(self, directions: &'a [i8]) -> Self {
        let most_small_rows = if directions.is_empty() { self.most_small_rows } else { 0 };
        Self { directions, most_small_rows, ..self }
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
        let Self { table, rules, wanted, spare, .. } = self;
        let limits = self.limits(node);
        self.ready(node, &limits, in_parallel, work);
        let context = &Context { seed, ..self.context(node, limits, work) };
        if node.directory.is_usable {
            columns::of_sparse(context, turns, *wanted, spare, work);
        } else if in_parallel {
            columns::in_parallel(context, &mut { turns }, *wanted, spare, work);
        } else {
            columns::in_turn(context, &mut turns, *wanted, work);
        }
        let winner = work.best.winner(&context.goal, table)?;
        if let Some(winner) = winner.filter(|_| rules.random) {
            random::settle(context, winner, work);
        }
        Ok(winner)
    }

    #[inline(always)]
    pub(super) fn limits(&self, node: &Node) -> Limits<'a> {
        Limits::new(&self.rules, self.directions, node)
    }

    /// Encodes a freshly loaded node, plans its scans, and makes those that it keeps.
    #[inline(always)]
    pub(super) fn ready(
        &self,
        node: &mut Node,
        limits: &Limits,
        in_parallel: bool,
        work: &mut Workspace,
    ) {
        let Self { objective, table, rules, .. } = self;
        node.encode(objective);
        node.directory.enter(table, &node.rows.members, self.wanted);
        work.plan = Plan::new(objective, rules, node, limits, self.drawn, in_parallel);
        kept::update(table, node, &mut work.plan, &mut work.scans);
    }

    /// That of a node that is [ready](Self::ready).
    #[inline(always)]
    pub(super) fn context<'n>(
        &'n self,
        node: &'n Node,
        limits: Limits<'n>,
        work: &Workspace,
    ) -> Context<'n> {
        let (Self { table, rules, .. }, goal) = (self, Goal::new(&self.objective, node, limits));
        Context { table, rules, plan: work.plan, goal, seed: 0, given: None }
    }
}
