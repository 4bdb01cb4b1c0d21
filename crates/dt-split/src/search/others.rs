//! Splits other than a node's best, for a learner that looks ahead. They are CART's, and each node
//! must be freshly loaded.

use std::ops::Range;

use dt_core::{Condition, Result};

use super::tree::Search;
use crate::best::{Turn, Winner};
use crate::column::{self, Context, Workspace};
use crate::node::{Node, NodeRows};

impl Search<'_> {
    /// Takes a node's rows with the scans that it would keep, so that copies of them need not sort.
    pub fn with_scans(&self, node: &mut Node, work: &mut Workspace) -> Box<NodeRows> {
        self.ready(node, &self.limits(node), false, work);
        node.take_rows()
    }

    /// The split that a condition makes, if it is legal, for [`divide`](Self::divide).
    pub fn given_split(
        &self,
        node: &mut Node,
        given: &Condition,
        work: &mut Workspace,
    ) -> Result<Option<Winner>> {
        let (limits, column) = (self.limits(node), self.table.columns_before(given.column()));
        self.ready(node, &limits, false, work);
        let context = Context { given: Some(given), ..self.context(node, limits, work) };
        work.best.start(&context.goal);
        column::search_given(&context, Turn { number: 0, column: column as u32 }, work);
        work.best.winner(&context.goal, self.table)
    }

    /// The best split in each of so many equal `zones` of a column's rows, for the `columns` whose own best
    /// scores highest.
    pub fn splits_by_zone(
        &self,
        node: &mut Node,
        [zones, columns]: [usize; 2],
        work: &mut Workspace,
    ) -> Result<Vec<Condition>> {
        let size = node.size();
        self.ready(node, &self.limits(node).within(0..size), false, work);
        let mut turns = Vec::from_iter(Turn::in_order(0..self.table.width()).map(|it| (it, 0.0)));
        if turns.len() > columns {
            for (turn, score) in &mut turns {
                *score = self.best_within(node, *turn, 0..size, work)?.map_or(-1.0, |it| it.score);
            }
            turns.sort_by(|a, b| b.1.total_cmp(&a.1));
            turns.truncate(columns);
        }
        let mut splits = Vec::new();
        for (turn, _) in turns {
            for zone in 0..zones {
                let rows = zone * size / zones..(zone + 1) * size / zones;
                let winner = self.best_within(node, turn, rows, work)?;
                splits.extend(winner.map(|it| self.condition_of(&*node, it, work, |_, _, _| ())));
            }
        }
        Ok(splits)
    }

    /// The best split of one column that has this many `rows` on its left.
    fn best_within(
        &self,
        node: &Node,
        turn: Turn,
        rows: Range<usize>,
        work: &mut Workspace,
    ) -> Result<Option<Winner>> {
        let context = self.context(node, self.limits(node).within(rows), work);
        work.best.start(&context.goal);
        column::search(&context, turn, work);
        work.best.winner(&context.goal, self.table)
    }
}
