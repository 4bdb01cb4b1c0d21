//! The best split of a node among some of its columns.

use dt_core::internal::{Random, TIE_MARGIN, mix};
use rayon::prelude::*;

use super::BinnedSearch;
use super::cuts::{Cut, Scope, Step};
use super::packing::Ticks;
use crate::kernels::bins::CELLS;

impl BinnedSearch<'_> {
    /// The best cut, with its column. Of tied columns the first wins.
    pub(super) fn best_of(
        &self,
        node: usize,
        scope: &Scope,
        columns: &[usize],
        seed: u64,
    ) -> Option<(usize, Cut)> {
        /// Columns are searched in groups of this many, whatever the threads.
        const GROUP: usize = 64;
        let better = |best: Option<(usize, Cut)>, next: Option<(usize, Cut)>| match (&best, &next) {
            (Some(old), Some(new)) if new.1.gain > old.1.gain * (1.0 + TIE_MARGIN) => next,
            _ => best.or(next),
        };
        let search = |columns: &[usize]| {
            let (mut steps, mut highest, mut worths, mut squares) =
                (Vec::new(), 0, [[0; 8]; CELLS / 8], None);
            let cuts = columns.iter().map(|&column| {
                let (own, rules) = (&self.table.columns[column], self.rules);
                let random = rules.random.then(|| Random::new(mix(!seed, column as u64)));
                let is_plain = self.packing.words == 1 && scope.bounds.is_none() && !rules.random;
                if let (true, Some(place), Some(_)) = (is_plain, own.place, &own.edges) {
                    let sums = &self.nodes[node].histograms[place * CELLS..][..CELLS];
                    return Some((
                        column,
                        scope.threshold_of_sums(sums, own.bins, &mut highest, &mut worths)?,
                    ));
                }
                self.steps(node, column, &mut steps);
                if own.edges.is_some() {
                    let direction = rules.directions.get(column).copied().unwrap_or(0);
                    return Some((
                        column,
                        scope.threshold(&steps, own.bins as u32, direction, random)?,
                    ));
                }
                let mut cut = scope.subset(&mut steps, random)?;
                if rules.level_charge > 0.0 && !rules.random {
                    let squares = || *squares.get_or_insert_with(|| self.squares(node));
                    cut.gain -=
                        rules.level_charge * scope.by_chance(own.bins, steps.len(), squares);
                }
                (cut.gain > 0.0).then_some((column, cut))
            });
            cuts.fold(None, better)
        };
        if columns.len() > GROUP && self.is_worth_threads(columns.len() * CELLS) {
            columns.par_chunks(GROUP).map(search).collect::<Vec<_>>().into_iter().fold(None, better)
        } else {
            columns.chunks(GROUP).map(search).fold(None, better)
        }
    }

    /// Writes the codes that a node has in a column, in rising order, with their cells.
    pub(super) fn steps(&self, node: usize, column: usize, steps: &mut Vec<Step>) {
        let (own, packing) = (&self.table.columns[column], &self.packing);
        steps.clear();
        let Some(place) = own.place else {
            let rows =
                self.rows(node).map(|row| (own.codes.of(row), packing.unpack(&self.addends, row)));
            if own.bins <= 4 * self.nodes[node].total.rows as usize {
                steps.extend((0..=own.bins as u32).map(|code| (code, Ticks::default())));
                rows.for_each(|(code, addend)| {
                    steps[code as usize].1 = steps[code as usize].1 + addend
                });
                return steps.retain(|step| step.1.rows > 0);
            }
            steps.extend(rows);
            steps.sort_unstable_by_key(|step| step.0);
            return steps.dedup_by(|next, kept| {
                kept.1 = if next.0 == kept.0 { kept.1 + next.1 } else { kept.1 };
                next.0 == kept.0
            });
        };
        let sums = &self.nodes[node].histograms[place * CELLS * packing.words..];
        let (mut before, mut count) = (Ticks::default(), 0);
        steps.resize(own.bins + 1, Step::default());
        for code in 0..=own.bins {
            let sum = packing.unpack(sums, code);
            steps[count] = (code as u32, sum - before);
            (count, before) = (count + usize::from(sum.rows > before.rows), sum);
        }
        steps.truncate(count);
    }

    /// The sum of the rows' squared gradients, were the node's value added to their scores.
    fn squares(&self, node: usize) -> f64 {
        let total = self.nodes[node].total;
        let mean = total.gradient as f64 / total.hessian as f64;
        let rows = self.rows(node).map(|row| self.packing.unpack(&self.addends, row));
        rows.map(|it| (it.gradient as f64 - mean * it.hessian as f64).powi(2)).sum()
    }
}
