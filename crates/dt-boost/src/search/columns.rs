//! The best split of a node among some of its columns.

use dt_core::internal::{Random, TIE_MARGIN, mix};
use dt_split::internal::bins::CELLS;
use dt_split::internal::{is_charged, run_each};

use super::cuts::{Cut, Scope};
use super::nodes::BinnedSearch;
use super::running::running;

/// Columns are searched in groups of this many, whatever the threads.
const GROUP: usize = 64;

/// The best cut so far, with its column.
type Best = Option<(usize, Cut)>;

/// Of tied columns the first wins.
#[inline]
fn better(best: Best, next: Best) -> Best {
    match (&best, &next) {
        (Some(old), Some(new)) if new.1.gain > old.1.gain * (1.0 + TIE_MARGIN) => next,
        _ => best.or(next),
    }
}

impl BinnedSearch<'_> {
    /// Finds the best split of a leaf that can be split, among some columns, and returns its gain.
    pub(crate) fn best_split(&mut self, node: usize, columns: &[usize], seed: u64) -> Option<f64> {
        let (scope, [gradient, hessian]) = (self.scope(node), self.packing.scales);
        let (groups, search) = (columns.chunks(GROUP), |own| self.best_of(node, &scope, own, seed));
        self.nodes[node].best = if groups.len() > 1 && self.is_worth_threads(columns.len() * CELLS)
        {
            run_each(true, groups, search).into_iter().fold(None, better)
        } else {
            groups.map(search).fold(None, better)
        };
        self.nodes[node].best.as_ref().map(|(_, cut)| cut.gain / gradient * hessian / gradient)
    }

    fn best_of(&self, node: usize, scope: &Scope, columns: &[usize], seed: u64) -> Best {
        let (mut steps, mut highest, mut worths, mut squares) =
            (Vec::new(), 0, [[0; 8]; CELLS / 8], None);
        let (rules, mut most, mut wide_worths) = (self.rules, 0.0, None);
        let mut draws = rules.draws.map(|it| (it, Random::new(mix(!seed, columns[0] as u64))));
        let mut best_cut = |column: usize| {
            let (own, direction) = (&self.table.columns[column], self.direction(column));
            if let (Some(sums), Some(_)) = (self.sums_of(node, column), &own.edges) {
                if let Some(draws) = &mut draws {
                    return scope.drawn_threshold((sums, own.bins), direction, draws, &mut most);
                } else if self.packing.words == 1 && scope.bounds.is_none() && own.bins < CELLS {
                    return scope.threshold_of_sums(sums, own.bins, &mut highest, &mut worths);
                } else if scope.bounds.is_none() && own.bins < CELLS {
                    let worths = wide_worths.get_or_insert([0.0; CELLS]);
                    return scope.threshold_of_wide_sums(sums, own.bins, &mut most, worths);
                }
            }
            self.steps(node, column, &mut steps);
            if own.edges.is_some() {
                let Some(draws) = &mut draws else {
                    return scope.threshold(&steps, own.bins as u32, direction);
                };
                let sums = (running(&mut steps), own.bins);
                return scope.drawn_threshold(sums, direction, draws, &mut most);
            }
            let mut cut = scope.subset(&mut steps, draws.as_mut())?;
            if is_charged(rules.level_charge, rules.draws.is_some(), own.bins) {
                let squares = || *squares.get_or_insert_with(|| self.squares(node));
                cut.gain -= rules.level_charge * scope.by_chance(steps.len(), squares);
            }
            (cut.gain > 0.0).then_some(cut)
        };
        columns.iter().map(|&column| Some((column, best_cut(column)?))).fold(None, better)
    }

    /// The sum of the rows' squared gradients, were the node's value added to their scores.
    fn squares(&self, node: usize) -> f64 {
        let total = self.nodes[node].total;
        let mean = total.gradient as f64 / total.hessian as f64;
        self.shards.squares(node, mean) as f64
    }
}
