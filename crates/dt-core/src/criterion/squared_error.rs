use super::{Shortcuts, SplitCriterion, Statistic, Sums};

/// The variance of the target.
#[derive(Clone, Copy, Debug, Default)]
pub struct SquaredError;

impl SplitCriterion for SquaredError {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Moments
    }

    #[inline(always)]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        let &[sum, squares] = sums.lanes() else { return f64::NAN };
        let per_weight = sums.weight().recip();
        (squares - sum * per_weight * sum) * per_weight
    }

    #[inline]
    fn gain_per_variance(&self, _: Sums<'_>, _: usize) -> Option<f64> {
        Some(1.0)
    }

    fn name(&self) -> &str {
        "squared-error"
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.concave().highest_wins().last_lane_cancels()
    }
}
