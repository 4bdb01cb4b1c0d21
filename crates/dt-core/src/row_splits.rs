//! Seeded divisions of a dataset's rows, which keep each class's share.

use crate::random::Random;
use crate::{Dataset, Error, Result};

impl Dataset {
    /// Divides the rows into `(training, test)`, with about `fraction` of each class in the
    /// test part. Both parts keep the rows' order, and leave out those of weight 0.
    ///
    /// # Errors
    /// If `fraction` is not between 0 and 1, or there are fewer than two rows.
    pub fn split(&self, fraction: f64, seed: u64) -> Result<(Self, Self)> {
        let (training, test) = self.split_rows(&self.rows_with_weight(), fraction, seed)?;
        Ok((self.select(&training)?, self.select(&test)?))
    }

    /// The `(training, test)` pair of each of `folds` folds, made one at a time. Every row of
    /// positive weight is tested once, and each class is spread evenly over the folds.
    ///
    /// # Errors
    /// If there are fewer than two folds, or more folds than rows.
    pub fn folds(
        &self,
        folds: usize,
        seed: u64,
    ) -> Result<impl ExactSizeIterator<Item = Result<(Self, Self)>>> {
        let rows = self.rows_with_weight();
        let tests = self.fold_rows(&rows, folds, seed)?;
        Ok(tests.into_iter().map(move |test| {
            let mut training = rows.clone();
            training.retain(|row| test.binary_search(row).is_err());
            Ok((self.select(&training)?, self.select(&test)?))
        }))
    }

    /// As [`Dataset::split`], for these rows: the `(training, test)` indices, each rising.
    #[doc(hidden)]
    pub fn split_rows(
        &self,
        rows: &[usize],
        fraction: f64,
        seed: u64,
    ) -> Result<(Vec<usize>, Vec<usize>)> {
        if !(fraction > 0.0 && fraction < 1.0) {
            let problem = format!("must be above 0 and below 1, not {fraction}");
            return Err(Error::setting("fraction", problem));
        }
        let count = rows.len();
        if count < 2 {
            let problem = format!("holding rows back needs at least 2 rows, not {count}");
            return Err(Error::Unsuitable(problem));
        }
        let held = ((fraction * count as f64).round() as usize).clamp(1, count - 1);
        // Evenly spaced picks give every class its share, to within one row.
        let (mut training, mut test, mut due) = (Vec::new(), Vec::new(), count / 2);
        for row in self.shuffled_within_classes(rows, seed) {
            due += held;
            if due >= count { &mut test } else { &mut training }.push(row);
            due %= count;
        }
        training.sort_unstable();
        test.sort_unstable();
        Ok((training, test))
    }

    /// As [`Dataset::folds`], for these rows: the rising indices that each fold tests.
    #[doc(hidden)]
    pub fn fold_rows(&self, rows: &[usize], folds: usize, seed: u64) -> Result<Vec<Vec<usize>>> {
        if folds < 2 {
            return Err(Error::setting("folds", format!("must be at least 2, not {folds}")));
        }
        if folds > rows.len() {
            let problem = format!("is {folds}, which is more than the {} rows", rows.len());
            return Err(Error::setting("folds", problem));
        }
        let mut tests = vec![Vec::new(); folds];
        for (position, row) in self.shuffled_within_classes(rows, seed).into_iter().enumerate() {
            tests[position % folds].push(row);
        }
        tests.iter_mut().for_each(|test| test.sort_unstable());
        Ok(tests)
    }

    fn shuffled_within_classes(&self, rows: &[usize], seed: u64) -> Vec<usize> {
        let mut order = rows.to_vec();
        Random::new(seed).shuffle(&mut order);
        order.sort_by_key(|&row| self.target().codes().get(row));
        order
    }
}
