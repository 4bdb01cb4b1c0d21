use std::collections::BTreeMap;

use crate::Label;

/// The confusion matrix: how much weight of each true class was predicted as each class.
/// Classes are positions in [`labels`](Self::labels).
#[derive(Clone, Debug, PartialEq)]
pub struct Confusion {
    labels: Vec<Label>,
    /// Sparse, because the square of 10,000 classes would take 800 MB.
    cells: BTreeMap<(usize, usize), f64>,
    pub(super) actual: Vec<f64>,
    predicted: Vec<f64>,
}

impl Confusion {
    pub(super) fn new(labels: Vec<Label>, cells: BTreeMap<(usize, usize), f64>) -> Self {
        let mut actual = vec![0.0; labels.len()];
        let mut predicted = actual.clone();
        for (&(truth, prediction), weight) in &cells {
            actual[truth] += weight;
            if let Some(total) = predicted.get_mut(prediction) {
                *total += weight;
            }
        }
        Self { labels, cells, actual, predicted }
    }

    /// The model's classes, followed by any labels that it never saw.
    pub fn labels(&self) -> &[Label] {
        &self.labels
    }

    /// The weight of the rows of class `truth` that were predicted as `prediction`.
    pub fn weight(&self, truth: usize, prediction: usize) -> f64 {
        self.cells.get(&(truth, prediction)).copied().unwrap_or(0.0)
    }

    /// Each `(truth, prediction, weight)` that is not 0, in order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = (usize, usize, f64)> {
        self.cells.iter().map(|(&(truth, prediction), &weight)| (truth, prediction, weight))
    }

    /// The weight of the rows that are of a class.
    pub fn support(&self, class: usize) -> f64 {
        self.actual.get(class).copied().unwrap_or(0.0)
    }

    /// The share of a class's predictions that were right; `None` if it was never predicted.
    pub fn precision(&self, class: usize) -> Option<f64> {
        self.share_right(class, &self.predicted)
    }

    /// The share of a class's rows that were found; `None` if it has none.
    pub fn recall(&self, class: usize) -> Option<f64> {
        self.share_right(class, &self.actual)
    }

    fn share_right(&self, class: usize, totals: &[f64]) -> Option<f64> {
        let total = totals.get(class).filter(|&&total| total > 0.0)?;
        Some(self.weight(class, class) / total)
    }
}
