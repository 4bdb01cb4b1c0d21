use crate::{Dataset, Result};

/// The rows that one model is kept from. It trains on all others.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Fold {
    test: Vec<usize>,
    /// Those after the test rows in time, which are not used at all.
    later: Vec<usize>,
}

impl Fold {
    pub(super) fn new(mut test: Vec<usize>, later: Vec<usize>) -> Self {
        test.sort_unstable();
        Self { test, later }
    }

    /// The rising indices of the rows to score.
    pub fn test(&self) -> &[usize] {
        &self.test
    }

    /// All rows' `weights`, with 0 for those that may not be trained on.
    pub fn training_weights(&self, weights: &[f64]) -> Vec<f64> {
        let mut training = weights.to_vec();
        self.test.iter().chain(&self.later).for_each(|&row| training[row] = 0.0);
        training
    }

    /// All rows' `weights`, with 0 for those that are not scored.
    pub fn test_weights(&self, weights: &[f64]) -> Vec<f64> {
        let mut test = vec![0.0; weights.len()];
        self.test.iter().for_each(|&row| test[row] = weights[row]);
        test
    }

    /// The rows of `data` that have weight and may be trained on.
    pub fn training(&self, data: &Dataset) -> Result<Dataset> {
        let weights = self.training_weights(&data.weights_times(None));
        data.select(&Vec::from_iter((0..data.rows()).filter(|&row| weights[row] > 0.0)))
    }

    pub(super) fn datasets(&self, data: &Dataset) -> Result<(Dataset, Dataset)> {
        Ok((self.training(data)?, data.select(&self.test)?))
    }
}
