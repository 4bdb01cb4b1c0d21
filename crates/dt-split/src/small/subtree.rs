//! The loop over a small node's columns, and the split that wins.

use dt_core::{Missing, Result};

use super::batch::{Batch, Drawn, Finalist, MOST_STEPS};
use super::lists::Lists;
use super::node::SmallNode;
use crate::best::{self, Turn};
use crate::kernels::isa::Isa;
use crate::kernels::sets::{self, MOST, Set};
use crate::node::{Limits, Node, NodeRows, Summary};
use crate::objective::Objective;
use crate::rules::Rules;
use crate::scan::Scratch;
use crate::table::RankedTable;

/// The most columns of a batch.
const MOST_COLUMNS: usize = 32;
/// A perfect split is first looked for after this many columns, unless any split is one.
const FEWEST_COLUMNS: usize = 8;

/// A thread's room for one small subtree after another.
#[derive(Debug, Default)]
pub struct Subtree {
    scans: Scratch,
    node: SmallNode,
    lists: Lists,
    columns: [Drawn; MOST_COLUMNS],
    batch: Box<Batch>,
    finalists: Vec<Finalist>,
}

/// The best split of a small node.
#[derive(Clone, Copy, Debug)]
pub struct SmallSplit {
    /// As [`Split::score`](crate::Split::score) and [`Split::gain`](crate::Split::gain).
    pub score: f64,
    pub gain: f64,
    /// The positions of each child.
    pub children: [Set; 2],
    pub cut: SmallCut,
}

/// Where a small node is cut.
#[derive(Clone, Copy, Debug)]
pub struct SmallCut {
    pub column: u32,
    pub missing: Missing,
    /// The rows whose values lie on either side.
    pub(crate) rows: [u32; 2],
}

impl Subtree {
    /// The most rows of any small subtree.
    pub const MOST_ROWS: usize = MOST;

    /// Starts on the subtree of these rows if it can, and returns the positions of its root.
    #[inline(always)]
    pub(crate) fn enter(
        &mut self,
        (objective, table): (&Objective<'_>, &RankedTable),
        rows: &NodeRows,
    ) -> Option<Set> {
        self.lists.clear(table.width());
        self.node.enter(objective, &rows.members).then(|| sets::first(rows.members.len()))
    }

    /// Makes some positions the current node.
    ///
    /// # Errors
    /// If the criterion's impurity is not finite.
    #[inline(always)]
    pub fn load(&mut self, objective: &Objective<'_>, positions: Set) -> Result<Summary> {
        self.node.load(objective, positions)
    }

    /// The classes of the current node, in rising order, with their weights.
    #[inline(always)]
    pub fn class_totals(&self) -> impl ExactSizeIterator<Item = (u32, f64)> {
        self.node.class_totals()
    }

    /// The best split of the current node, on the first `wanted` columns that are not constant.
    #[inline(always)]
    pub(crate) fn best_split(
        &mut self,
        (objective, table, rules): (&Objective<'_>, &RankedTable, &Rules),
        root: &Node,
        mut turns: impl Iterator<Item = Turn>,
        mut wanted: usize,
    ) -> Result<Option<SmallSplit>> {
        let (isa, width) = (Isa::chosen(), self.node.width(objective));
        match width {
            2 => self.node.encode::<2>(objective),
            4 => self.node.encode::<4>(objective),
            _ => self.node.encode::<8>(objective),
        }
        let Summary { size, impurity, .. } = self.node.summary;
        let (limits, margin) = (Limits::of_small(rules, size), best::margin(impurity));
        let most = (MOST_STEPS >> ((size - 1).ilog2() + 1)).min(MOST_COLUMNS);
        let mut quota = match size {
            _ if !objective.shortcuts.concave => most,
            2 => 1,
            _ if objective.classes > 0 => FEWEST_COLUMNS.min(most),
            _ => most,
        };
        self.finalists.clear();
        while let count @ 1.. = self.draw((isa, table, root), &mut turns, quota.min(wanted)) {
            let cuts = match width {
                2 => self.walk::<2>(count),
                4 => self.walk::<4>(count),
                _ => self.walk::<8>(count),
            };
            self.batch.score(objective, (&self.node, &limits), cuts);
            let highest = self.keep(objective, count, margin)?;
            (wanted, quota) = (wanted - count, most);
            if wanted == 0 || best::is_perfect(objective, highest, impurity) {
                break;
            }
        }
        let splits = self
            .finalists
            .iter()
            .map(|it| (self.lists.made[it.list].column as usize, it.score, &it.weights[..]));
        let choice = best::choose(objective, table, splits, margin)?;
        let Some(choice) = choice else { return Ok(None) };
        Ok(Some(self.split(isa, &self.finalists[choice.index], choice.score)))
    }

    /// Puts up to `most` columns that are not constant in the batch, and returns how many.
    #[inline(always)]
    fn draw(
        &mut self,
        (isa, table, root): (Isa, &RankedTable, &Node),
        turns: &mut impl Iterator<Item = Turn>,
        most: usize,
    ) -> usize {
        let (set, mut count) = (self.node.set, 0);
        while count < most
            && let Some(Turn { column, .. }) = turns.next()
        {
            let index = self.lists.find(column).unwrap_or_else(|| self.list(table, root, column));
            let list = &self.lists.made[index];
            let steps = list.steps_of(isa, set);
            self.columns[count % MOST_COLUMNS] = Drawn { list: index as u32, steps, end: 0 };
            count += usize::from(list.cuts_among(steps) != 0);
        }
        count
    }

    #[inline(never)]
    fn list(&mut self, table: &RankedTable, root: &Node, column: u32) -> usize {
        self.lists.add(column, self.scans.list(table, root, column as usize))
    }

    /// Writes the cuts of the batch's columns, and returns how many there are.
    #[inline(always)]
    fn walk<const LANES: usize>(&mut self, count: usize) -> usize {
        let mut cuts = 0;
        for Drawn { list, steps, end } in &mut self.columns[..count] {
            cuts = self.batch.walk::<LANES>(
                &self.node,
                &self.lists.made[*list as usize],
                *steps,
                cuts,
            );
            *end = cuts as u32;
        }
        cuts
    }

    /// Makes a finalist of the best cut of each column, or of them all if the highest score wins.
    /// Returns the highest score of the last.
    #[inline(always)]
    fn keep(&mut self, objective: &Objective<'_>, count: usize, margin: f64) -> Result<f64> {
        let together = if objective.shortcuts.highest_wins { count } else { 1 };
        let (mut rest, mut start, mut highest) = (&self.columns[..count], 0, f64::NEG_INFINITY);
        while let Some(columns @ [.., last]) = rest.split_off(..together) {
            let met_nan;
            (highest, met_nan) = self.batch.highest(start..last.end as usize);
            if met_nan {
                return Err(objective.criterion.score_is_nan());
            }
            if highest > f64::NEG_INFINITY
                && let Some(best) = self.batch.best(&self.node, (columns, start), (highest, margin))
            {
                self.finalists.push(Finalist { score: best::gain(best.score, margin), ..best });
            }
            start = last.end as usize;
        }
        Ok(highest)
    }

    #[inline(always)]
    fn split(&self, isa: Isa, best: &Finalist, score: f64) -> SmallSplit {
        let (list, left) = (&self.lists.made[best.list], best.left);
        let (column, right) = (list.column, self.node.set & !left);
        let missing = match (list.missing & left, list.missing & right) {
            (0, 0) => best::heavier(&best.weights),
            (0, _) => Missing::Right,
            _ => Missing::Left,
        };
        let lower = sets::highest(list.steps_of(isa, left & !list.missing));
        let upper = sets::lowest(list.steps_of(isa, right));
        let rows = [
            self.node.members[list.position(lower)].row,
            self.node.members[list.position(upper)].row,
        ];
        SmallSplit {
            score,
            gain: best.score,
            children: [left, right],
            cut: SmallCut { column, missing, rows },
        }
    }
}
