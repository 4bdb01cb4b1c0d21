//! The headline metric alone, which needs no probabilities.

use super::{Metric, regression};
use crate::Task;

/// One row's truth and prediction, each a number or the number of a class.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Outcome {
    pub truth: f64,
    pub predicted: f64,
    pub weight: f64,
}

/// The accuracy or R² of rows of positive weight, if there are any.
pub fn headline(task: Task, outcomes: impl Iterator<Item = Outcome>) -> Option<(Metric, f64)> {
    let mut outcomes = outcomes.peekable();
    outcomes.peek()?;
    if task == Task::Regression {
        let first = regression::scores(outcomes.collect())[0];
        return Some((first.metric, first.value));
    }
    let (right, total) = outcomes.fold((0.0, 0.0), |(right, total), row| {
        (right + row.weight * f64::from(row.truth == row.predicted), total + row.weight)
    });
    Some((Metric::Accuracy, right / total))
}
