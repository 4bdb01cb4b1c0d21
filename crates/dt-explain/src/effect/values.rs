//! The values of a column that its effect is found at.

use dt_core::internal::weighted_quantile;
use dt_model::Field;

use crate::groups::{even_runs, heaviest};

#[derive(Clone, Debug)]
pub(super) struct Values {
    /// Rising, and then NaN if there are gaps.
    pub(super) values: Vec<f64>,
    /// The weight of the rows that each stands for.
    pub(super) weights: Vec<f64>,
    /// The levels that occur, but are too rare to be among the values.
    pub(super) levels_left_out: usize,
}

impl Values {
    /// At most `most` of the `(value, weight)`s of the rows, besides the gap. `None` if no row has
    /// a finite value.
    pub(super) fn choose(
        field: &Field,
        rows: impl Iterator<Item = (f64, f64)>,
        most: usize,
    ) -> Option<Self> {
        let (gaps, mut known): (Vec<_>, Vec<_>) =
            rows.filter(|row| !row.0.is_infinite()).partition(|row| row.0.is_nan());
        known.sort_by(|a, b| a.0.total_cmp(&b.0));
        let total = |rows: &[(f64, f64)]| rows.iter().map(|row| row.1).sum::<f64>();
        let equals = known.chunk_by(|a, b| a.0 == b.0);
        let (values, weights): (Vec<_>, Vec<_>) = equals.map(|it| (it[0].0, total(it))).unzip();

        let (mut chosen, mut levels_left_out) = (Vec::new(), 0);
        if field.levels().is_some() {
            chosen.extend(heaviest(&weights, most).into_iter().map(|at| (values[at], weights[at])));
            levels_left_out = values.len() - chosen.len();
        } else {
            let runs = even_runs(&weights, most).into_iter();
            chosen.extend(runs.map(|run| median(&values[run.clone()], &weights[run])));
        }
        chosen.extend((!gaps.is_empty()).then(|| (f64::NAN, total(&gaps))));
        let (chosen, weights) = chosen.into_iter().unzip();
        // A model that uses none of the categories has dropped them all.
        let has_values = !values.is_empty() || field.levels().is_some_and(|it| it.dropped() > 0);
        has_values.then_some(Self { values: chosen, weights, levels_left_out })
    }
}

/// The middle one of some rising values, and the weight of all.
fn median(values: &[f64], weights: &[f64]) -> (f64, f64) {
    let rows = values.iter().copied().zip(weights.iter().copied());
    (weighted_quantile(rows, 0.5), weights.iter().sum())
}
