//! Shares and means with the digits that tell a view's ends apart.

use super::numbers::{MOST_DECIMALS, number_to, percent_decimals, percent_to};

/// Values this close, as a share of their size, differ only by the order of a sum.
const ROUNDING: f64 = 1e-14;

/// The share or the mean of each node that is shown without children, in rising order.
#[derive(Debug)]
pub(super) struct Ends(Vec<f64>);

impl Ends {
    pub(super) fn new(mut values: Vec<f64>) -> Self {
        values.sort_unstable_by(f64::total_cmp);
        Self(values)
    }

    pub(super) fn share(&self, share: f64) -> String {
        let stands_out = |&decimals: &usize| {
            self.around(share).all(|it| percent_to(it, decimals) != percent_to(share, decimals))
        };
        let decimals = (percent_decimals(share)..MOST_DECIMALS).find(stands_out);
        percent_to(share, decimals.unwrap_or(MOST_DECIMALS))
    }

    pub(super) fn mean(&self, mean: f64) -> String {
        let gap = self.around(mean).map(|other| (other - mean).abs()).fold(f64::INFINITY, f64::min);
        number_to(mean, gap / 2.0)
    }

    /// The nearest other value on each side.
    fn around(&self, value: f64) -> impl Iterator<Item = f64> {
        let margin = ROUNDING * value.abs();
        let below = &self.0[..self.0.partition_point(|&other| other < value - margin)];
        let above = &self.0[self.0.partition_point(|&other| other <= value + margin)..];
        below.last().into_iter().chain(above.first()).copied()
    }
}
