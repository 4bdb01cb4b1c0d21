//! Rows that are explained together.

use std::collections::BTreeMap;
use std::ops::Range;

use dt_core::BoundTable;

use super::quadrature::Quadrature;
use super::rows::Rows;
use super::sums::Sums;
use super::sweep::Sweep;
use super::term::Term;

pub(super) struct Block<'a> {
    table: &'a BoundTable,
    pub(super) rows: Range<usize>,
    /// For each column, the level of its last test on the current path, or 0.
    pub(super) last_test: Vec<usize>,
    /// The number of columns that the model tests.
    tested: usize,
    /// By the most columns on a path.
    rules: BTreeMap<usize, Quadrature>,
}

impl<'a> Block<'a> {
    pub(super) fn new(table: &'a BoundTable, rows: Range<usize>, tested: &[bool]) -> Self {
        let (last_test, tested) = (vec![0; tested.len()], tested.iter().filter(|&&it| it).count());
        Self { table, rows, last_test, tested, rules: BTreeMap::new() }
    }

    pub(super) fn add_tree<R: Rows>(&mut self, term: &Term<'_>, sums: &mut Sums<'_>) {
        sums.base[term.own_output] += term.centre;
        let (columns, mut rules) =
            (term.most_columns(self.tested), std::mem::take(&mut self.rules));
        let rule = rules.entry(columns).or_insert_with(|| Quadrature::new(columns));
        for (number, points) in rule.sweeps().enumerate() {
            let sweep = match points.len() {
                2 => Sweep::<R, 2>::run,
                4 => Sweep::<R, 4>::run,
                6 => Sweep::<R, 6>::run,
                8 => Sweep::<R, 8>::run,
                10 => Sweep::<R, 10>::run,
                _ => Sweep::<R, 12>::run,
            };
            sweep(self, term, points, number == 0, sums);
        }
        self.rules = rules;
    }

    #[inline]
    pub(super) fn values(&self, column: usize) -> &'a [f64] {
        self.table.column(column).map_or(&[], |values| &values[self.rows.clone()])
    }
}
