use dt_core::internal::OwnLoss;
use dt_core::{Dataset, Result, Task};

use crate::Model;

/// How predicted quantiles hold on rows whose target is known. Each row counts by its weight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Coverage {
    /// The quantiles, in rising order.
    pub quantiles: Vec<f64>,
    /// For each, the share of the rows whose target is at most the prediction.
    pub at_or_below: Vec<f64>,
    /// For each, the mean pinball loss.
    pub pinball: Vec<f64>,
    /// The share of the rows within the interval from the first to the last, its ends included.
    pub covered: f64,
    /// The mean width of that interval.
    pub width: f64,
}

impl Coverage {
    /// The share of the rows that the interval is meant to cover.
    pub fn nominal(&self) -> f64 {
        self.quantiles.last().zip(self.quantiles.first()).map_or(0.0, |(high, low)| high - low)
    }
}

impl Model {
    /// Scores [predicted quantiles](Self::predict_quantiles) on `data`.
    ///
    /// # Errors
    /// As that, and if the target is not numeric or no row has weight.
    pub fn coverage(&self, data: &Dataset, quantiles: &[f64]) -> Result<Coverage> {
        let mut quantiles = quantiles.to_vec();
        quantiles.sort_by(f64::total_cmp);
        let data = &data.select(&data.rows_with_weight())?;
        let predicted = self.predict_quantiles(data, &quantiles)?;
        data.check_task(Task::Regression)?;
        let (rows, truth) = (data.rows_with_weight(), data.target().numbers());
        let total: f64 = rows.iter().map(|&row| data.weight(row)).sum();
        let mean = |of: &dyn Fn(usize) -> f64| {
            rows.iter().map(|&row| data.weight(row) * of(row)).sum::<f64>() / total
        };
        let at_or_below = |at| mean(&|row| f64::from(truth[row] <= predicted[[row, at]]));
        let pinball = |at| {
            mean(&|row| OwnLoss::Pinball(quantiles[at]).value(truth[row], predicted[[row, at]]))
        };
        let interval = |row| predicted[[row, 0]]..=predicted[[row, quantiles.len() - 1]];
        Ok(Coverage {
            at_or_below: (0..quantiles.len()).map(at_or_below).collect(),
            pinball: (0..quantiles.len()).map(pinball).collect(),
            covered: mean(&|row| f64::from(interval(row).contains(&truth[row]))),
            width: mean(&|row| interval(row).end() - interval(row).start()),
            quantiles,
        })
    }
}
