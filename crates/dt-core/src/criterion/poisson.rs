use super::{Partition, Row, RowStatistic, Shortcuts, SplitCriterion, Statistic, Sums};
use crate::Task;

/// Half the Poisson deviance, for counts and rates. Targets may not be negative, and no branch
/// may sum to 0.
#[derive(Clone, Copy, Debug, Default)]
pub struct Poisson;

/// Half the deviance of `value` from a prediction of `mean`.
#[inline(always)]
pub(crate) fn deviance(value: f64, mean: f64) -> f64 {
    let excess = value - mean;
    let relative = excess / mean;
    if relative > -1.0 { value * libm::log1p(relative) - excess } else { mean }
}

impl RowStatistic for Poisson {
    fn task(&self) -> Task {
        Task::Regression
    }

    fn lanes(&self) -> usize {
        2
    }

    fn row(&self, row: Row, node_mean: f64, lanes: &mut [f64]) {
        lanes[0] = row.weight * row.target;
        lanes[1] = row.weight * deviance(row.target, node_mean);
    }
}

impl SplitCriterion for Poisson {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Rows(self)
    }

    /// The rows' deviance from the node's mean, less the part that their own mean explains.
    #[inline(always)]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        let &[sum, from_node] = sums.lanes() else { return f64::NAN };
        from_node / sums.weight() - deviance(sum / sums.weight(), sums.node_mean())
    }

    #[inline(always)]
    fn score(&self, split: Partition<'_>) -> f64 {
        if split.branches().iter().any(|branch| branch.lanes().first() <= Some(&0.0)) {
            return f64::NEG_INFINITY;
        }
        split.decrease(|branch| self.impurity(branch))
    }

    /// As ln x ≤ x − 1, a branch's deviance is at most its squared error over the node's mean.
    #[inline]
    fn gain_per_variance(&self, node: Sums<'_>, _: usize) -> Option<f64> {
        Some(node.weight() / node.lanes().first()?)
    }

    fn check_targets(&self, targets: &[f64]) -> Result<(), String> {
        match targets.iter().find(|&&target| target < 0.0) {
            Some(target) => Err(format!("targets may not be negative, but one is {target}")),
            None => Ok(()),
        }
    }

    fn name(&self) -> &str {
        "poisson"
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.highest_wins().last_lane_cancels()
    }
}
