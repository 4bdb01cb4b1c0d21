use super::{Confusion, Metric, OwnLoss};

/// With this share of the rows in one class, few predictions are of any other.
const DOMINANT_CLASS: f64 = 0.9;

/// The scores of a model on some rows, each row counted by its weight.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    pub(super) rows: usize,
    /// The headline comes first.
    pub(super) scores: Vec<Scored>,
    pub(super) confusion: Option<Confusion>,
    pub(super) positive_class: Option<usize>,
    pub(super) own_loss: Option<OwnLoss>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Scored {
    pub(super) metric: Metric,
    pub(super) value: f64,
    baseline: f64,
}

impl Scored {
    pub(super) fn new(metric: Metric, value: f64, baseline: f64) -> Self {
        Self { metric, value, baseline }
    }
}

impl Evaluation {
    /// The number of rows that had any weight.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The headline metric: the accuracy for classes, and R² for numbers.
    pub fn metric(&self) -> Metric {
        self.scores[0].metric
    }

    /// The value of the headline [`metric`](Self::metric).
    pub fn score(&self) -> f64 {
        self.scores[0].value
    }

    /// The accuracy, unless the target is numeric.
    pub fn accuracy(&self) -> Option<f64> {
        self.get(Metric::Accuracy)
    }

    /// R², if the target is numeric.
    pub fn r2(&self) -> Option<f64> {
        self.get(Metric::R2)
    }

    /// The metrics that apply to these rows, the headline first.
    pub fn metrics(&self) -> impl ExactSizeIterator<Item = Metric> {
        self.scores.iter().map(|scored| scored.metric)
    }

    /// The value of a metric, if it applies.
    pub fn get(&self, metric: Metric) -> Option<f64> {
        self.find(metric).map(|scored| scored.value)
    }

    /// The best value of a metric that one answer for all these rows can reach. That answer is
    /// the commonest class for accuracy, the median for the absolute error, and so on.
    pub fn baseline(&self, metric: Metric) -> Option<f64> {
        self.find(metric).map(|scored| scored.baseline)
    }

    /// Which classes were taken for which, unless the target is numeric.
    pub fn confusion(&self) -> Option<&Confusion> {
        self.confusion.as_ref()
    }

    /// The class that the AUC, the average precision and KS rank against the rest: the second of
    /// two, or the one that was chosen. There is none,
    /// and none of those metrics, unless some rows have it and some another of the model's classes.
    pub fn positive_class(&self) -> Option<usize> {
        self.positive_class
    }

    /// The model's own loss, even if it does not apply to these rows.
    #[doc(hidden)]
    pub fn own_loss(&self) -> Option<OwnLoss> {
        self.own_loss
    }

    /// The metric of that loss, if it applies.
    #[doc(hidden)]
    pub fn own_metric(&self) -> Option<Metric> {
        self.own_loss.map(OwnLoss::metric).filter(|&metric| self.find(metric).is_some())
    }

    /// The metric that shows what a column is worth to the model. R² is blind to the columns that
    /// move only a quantile, and the accuracy to those that tell of a rare class.
    #[doc(hidden)]
    pub fn importance_metric(&self) -> Metric {
        let guessing = self.baseline(Metric::Accuracy);
        let is_blind = guessing.is_some_and(|it| it > DOMINANT_CLASS || it >= self.score());
        self.own_metric().unwrap_or(if is_blind { Metric::Brier } else { self.metric() })
    }

    fn find(&self, metric: Metric) -> Option<&Scored> {
        self.scores.iter().find(|scored| scored.metric == metric)
    }
}
