//! Rows that are explained together.

use std::collections::BTreeMap;
use std::ops::Range;

use dt_core::BoundTable;

use super::account::Account;
use super::plan::{Plan, Term};
use super::quadrature::Quadrature;
use super::sweep::Sweep;

pub(super) struct Block<'a, A> {
    table: &'a BoundTable,
    rows: Range<usize>,
    pub(super) account: A,
    /// For each column, the depth of its last test on the current path, or 0.
    pub(super) last_test: Vec<usize>,
    /// The last tree's, kept for its memory.
    plan: Plan,
    /// By the most columns on a path.
    rules: BTreeMap<usize, Quadrature>,
}

impl<'a, A: Account> Block<'a, A> {
    pub(super) fn new(
        table: &'a BoundTable,
        rows: Range<usize>,
        columns: usize,
        account: A,
    ) -> Self {
        let (plan, rules) = Default::default();
        Self { table, rows, account, last_test: vec![0; columns], plan, rules }
    }

    pub(super) fn add_tree(&mut self, term: &Term<'_>) {
        let (mut plan, mut rules) =
            (std::mem::take(&mut self.plan), std::mem::take(&mut self.rules));
        plan.make(term);
        plan.add_base(term, &mut self.account);
        let columns = plan.most_columns;
        for points in rules.entry(columns).or_insert_with(|| Quadrature::new(columns)).sweeps() {
            match points.len() {
                2 => Sweep::<A, 2>::new(self, points).run(term, &plan),
                4 => Sweep::<A, 4>::new(self, points).run(term, &plan),
                6 => Sweep::<A, 6>::new(self, points).run(term, &plan),
                8 => Sweep::<A, 8>::new(self, points).run(term, &plan),
                10 => Sweep::<A, 10>::new(self, points).run(term, &plan),
                _ => Sweep::<A, 12>::new(self, points).run(term, &plan),
            }
        }
        (self.plan, self.rules) = (plan, rules);
    }

    #[inline]
    pub(super) fn values(&self, column: usize) -> &'a [f64] {
        self.table.column(column).map_or(&[], |values| &values[self.rows.clone()])
    }
}
