//! The columns that a race learns from its training rows.

mod crosses;
mod discriminants;
mod statistics;

use dt_core::{Derived, Result};

use crate::search::to_24_bits;
use crate::training::Training;
use crosses::by_importance;
pub(crate) use statistics::{FEW_CATEGORIES, takes_statistics};

impl Training<'_> {
    /// Adds the statistics of each text column that takes them.
    pub(crate) fn add_statistics(&mut self) -> Result<()> {
        let columns = 0..self.problem.data.schema().width();
        let keys = columns.filter(|&it| takes_statistics(self.problem, it)).map(|it| vec![it]);
        self.add(statistics::learn(self, keys.collect())?, |_, _| true)
    }

    /// Leaves the later recipes of a wide table only the columns that have the highest `importances`.
    pub(crate) fn screen(&mut self, importances: &[f64]) {
        self.is_useful = self.problem.column_limit().map(|limit| {
            let mut is_useful = vec![false; importances.len()];
            by_importance(importances).take(limit).for_each(|column| is_useful[column] = true);
            is_useful
        });
    }

    /// Adds crosses of the given columns that have the highest `importances`.
    pub(crate) fn add_crosses(&mut self, importances: &[f64]) -> Result<()> {
        if self.problem.settings.statistics {
            let pairs = crosses::of_text(self.problem, importances);
            self.add(statistics::learn(self, pairs)?, |_, _| true)?;
        }
        let with_values = |cross: Derived| {
            let values = cross.column(&self.columns).into_iter().map(to_24_bits).collect();
            (cross, values)
        };
        let numeric = crosses::of_numbers(self, importances).into_iter().map(with_values).collect();
        let (problem, rows) = (self.problem, self.sample(crosses::SAMPLE));
        self.add(numeric, |cross, bins| {
            cross.sources().iter().all(|&it| crosses::differ(bins, &problem.bins[it], &rows))
        })
    }

    /// Each given column's share of some `gains` of all columns.
    pub(crate) fn importances(&self, gains: &[f64]) -> Vec<f64> {
        let given = self.problem.data.schema().width();
        let mut own = gains[..given].to_vec();
        for (derived, gain) in self.derived().zip(&gains[given..]) {
            derived.sources().iter().for_each(|&source| own[source] += gain);
        }
        let total = own.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        own.into_iter().map(|gain| gain / total).collect()
    }
}
