use crate::repeats::Repeats;
use crate::{Dataset, Result};

/// The rows that one model is kept from. It trains on all others.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Fold {
    test: Vec<usize>,
    /// In a table of counts, how many observations of each test row are held back, and of how many.
    parts: Vec<[f64; 2]>,
    /// Those after the test rows in time, which are not used at all.
    later: Vec<usize>,
}

impl Fold {
    pub fn new(mut test: Vec<usize>, later: Vec<usize>) -> Self {
        test.sort_unstable();
        Self { test, parts: Vec::new(), later }
    }

    /// From rising rows, each with the part of it that is held back.
    pub(super) fn of_parts(parts: impl Iterator<Item = (usize, [f64; 2])>) -> Self {
        let (test, parts) = parts.filter(|(_, [held, _])| *held > 0.0).unzip();
        Self { test, parts, later: Vec::new() }
    }

    /// The rising indices of the rows to score.
    pub fn test(&self) -> &[usize] {
        &self.test
    }

    fn parts(&self) -> impl Iterator<Item = (usize, [f64; 2])> {
        let parts = self.parts.iter().copied().chain(std::iter::repeat([1.0; 2]));
        self.test.iter().copied().zip(parts)
    }

    /// What may be trained on of all rows' `weights`.
    pub fn training_weights(&self, weights: &[f64]) -> Vec<f64> {
        let mut training = weights.to_vec();
        self.parts().for_each(|(row, [held, of])| training[row] = weights[row] / of * (of - held));
        self.later.iter().for_each(|&row| training[row] = 0.0);
        training
    }

    /// What is scored of all rows' `weights`.
    pub fn test_weights(&self, weights: &[f64]) -> Vec<f64> {
        let mut test = vec![0.0; weights.len()];
        self.parts().for_each(|(row, [held, of])| test[row] = weights[row] / of * held);
        test
    }

    /// The rows of `data` that have weight and may be trained on.
    pub fn training_rows(&self, data: &Dataset) -> Result<Dataset> {
        part(data, |weights| self.training_weights(weights))
    }

    /// The rows of `data` to score.
    pub fn test_rows(&self, data: &Dataset) -> Result<Dataset> {
        part(data, |weights| self.test_weights(weights))
    }

    pub(super) fn datasets(&self, data: &Dataset) -> Result<(Dataset, Dataset)> {
        Ok((self.training_rows(data)?, self.test_rows(data)?))
    }
}

fn part(data: &Dataset, share_of: impl Fn(&[f64]) -> Vec<f64>) -> Result<Dataset> {
    let weights = share_of(&data.weights_times(None));
    let rows = crate::internal::rows_with_weight(&weights);
    let own = |all: Vec<f64>| Vec::from_iter(rows.iter().map(|&row| all[row]));
    let mut part = data.select(&rows)?;
    if data.counts().is_some() {
        part = part.with_weights(own(weights))?;
    }
    part.facts.repeats = Repeats::with_counts(data.counts().map(share_of).map(own));
    Ok(part)
}
