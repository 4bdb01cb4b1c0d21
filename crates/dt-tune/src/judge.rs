//! The folds and the loss that all candidates are scored by.

use dt_boost::AnyLoss;
use dt_boost::loss::{AbsoluteError, SquaredError};
use dt_core::internal::{Fold, brier, brier_of, first_highest};
use dt_model::{Metric, Model};

use crate::{Dataset, Result};

/// What an answer costs.
pub(crate) enum Loss {
    Brier,
    /// The Brier score of the shares squared, and scaled to add up to 1 again. A forest that draws few
    /// columns is as often right as another, but less sure, for which the plain score would drop it.
    SharpBrier,
    Errors,
    /// One of those that boosting minimises.
    Own(AnyLoss),
}

impl Loss {
    pub(crate) fn of(metric: Metric) -> Self {
        match metric {
            Metric::Brier => Self::Brier,
            Metric::Accuracy => Self::Errors,
            Metric::MeanAbsoluteError => Self::Own(AbsoluteError.into()),
            _ => Self::Own(SquaredError.into()),
        }
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Brier => "brier",
            Self::SharpBrier => "sharp-brier",
            Self::Errors => "error-rate",
            Self::Own(loss) => loss.name(),
        }
    }

    fn value(&self, target: f64, answer: &[f64]) -> f64 {
        match self {
            Self::Brier => brier_of(answer, target as usize),
            Self::SharpBrier => {
                let total: f64 = answer.iter().map(|share| share * share).sum();
                let sharp = |share: f64| share * share / total;
                let squares = answer.iter().map(|&share| sharp(share) * sharp(share)).sum();
                brier(squares, sharp(answer[target as usize]), answer.len())
            }
            Self::Errors => {
                f64::from(first_highest(answer.iter().copied()) != Some(target as usize))
            }
            // Boosting halves the square, and a reader expects the whole.
            Self::Own(loss) if loss.name() == "squared-error" => {
                (target - answer[0]) * (target - answer[0])
            }
            Self::Own(loss) => match *answer {
                [last] | [_, last] => loss.value(target, last),
                _ => loss.value(1.0, answer[target as usize]),
            },
        }
    }
}

/// Scores answers for the test rows of one fold. Those are added up by unit: a group, or else a
/// row with its copies. Units are taken to be independent.
pub(crate) struct Judge<'a> {
    pub(crate) test: Dataset,
    loss: &'a Loss,
    /// For each test row, its unit and its weight times that of its class.
    rows: Vec<(usize, f64)>,
    pub(crate) unit_weights: Vec<f64>,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(
        fold: &Fold,
        data: &Dataset,
        weights: &[f64],
        loss: &'a Loss,
    ) -> Result<Self> {
        let rows = (fold.test(), &fold.test_weights(weights)[..]);
        Ok(Self::of_part(fold.test_rows(data)?, data, rows, loss))
    }

    /// For all of some rows.
    pub(crate) fn of_all(test: &Dataset, loss: &'a Loss) -> Self {
        let rows = Vec::from_iter(0..test.rows());
        Self::of_part(test.clone(), test, (&rows, &test.weights_times(None)), loss)
    }

    /// `test` is these rising rows of `data`, all of whose rows have these weights.
    fn of_part(
        test: Dataset,
        data: &Dataset,
        (own, weights): (&[usize], &[f64]),
        loss: &'a Loss,
    ) -> Self {
        let mut rows = Vec::from_iter(own.iter().map(|&row| weights[row]).enumerate());
        let groups = data.groups_of(own);
        let place = |row: &usize| own.partition_point(|other| other < row);
        for (unit, group) in groups.iter().flatten().enumerate() {
            group.iter().for_each(|row| rows[place(row)].0 = unit);
        }
        let mut unit_weights = vec![0.0; groups.map_or(rows.len(), |groups| groups.len())];
        rows.iter().for_each(|&(unit, weight)| unit_weights[unit] += weight);
        Self { test, loss, rows, unit_weights }
    }

    /// For each test row in turn, its number or the probability of each class.
    pub(crate) fn answers(&self, model: &Model) -> Result<Vec<f64>> {
        model.answers(&self.test)
    }

    /// Each unit's loss, times its weight.
    pub(crate) fn losses(&self, answers: &[f64]) -> Vec<f64> {
        let mut losses = vec![0.0; self.unit_weights.len()];
        let answers = answers.chunks(self.test.schema().outputs());
        for (row, (&(unit, weight), answer)) in self.rows.iter().zip(answers).enumerate() {
            losses[unit] += weight * self.loss.value(self.test.target().value(row), answer);
        }
        losses
    }
}

/// The weight of each unit of some folds.
pub(crate) fn unit_weights<'a>(judges: &'a [Judge<'_>]) -> impl Iterator<Item = f64> + Clone + 'a {
    judges.iter().flat_map(|judge| judge.unit_weights.iter().copied())
}
