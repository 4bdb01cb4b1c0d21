//! The one way in which rows are held back: at random, by groups or by time.

mod blocks;
mod fold;
mod groups;
mod random;
mod times;
mod twins;

pub(crate) use blocks::Blocks;
use blocks::Kind;
pub use fold::Fold;

use crate::{Dataset, Error, Result};

impl Dataset {
    /// Divides the rows into `(training, test)`, with about `fraction` of each class in the
    /// test part. Both parts keep the rows' order, and leave out those of weight 0.
    ///
    /// [Groups](Self::with_groups) stay whole. With [times](Self::with_times), the test part is
    /// the latest rows.
    ///
    /// # Errors
    /// If `fraction` is not between 0 and 1, or there are fewer than two rows, groups or times.
    pub fn split(&self, fraction: f64, seed: u64) -> Result<(Self, Self)> {
        let rows = self.rows_with_weight();
        self.blocks().map(|blocks| blocks.count(&rows)).transpose()?;
        self.split_rows(&rows, fraction, seed)?.datasets(self)
    }

    /// The `(training, test)` pair of each of `folds` folds, made one at a time. Every row of
    /// positive weight is tested once, and each class is spread evenly over the folds.
    ///
    /// [Groups](Self::with_groups) stay whole. With [times](Self::with_times), the rows are cut
    /// into `folds` + 1 periods, or one for each time if those are fewer, and each period but the
    /// first is tested after training on those before it.
    ///
    /// # Errors
    /// If there are fewer than two folds or times, or more folds than rows or groups.
    pub fn folds(
        &self,
        folds: usize,
        seed: u64,
    ) -> Result<impl ExactSizeIterator<Item = Result<(Self, Self)>>> {
        let rows = self.rows_with_weight();
        self.blocks().map(|blocks| blocks.check_folds(&rows, folds)).transpose()?;
        Ok(self.fold_rows(&rows, folds, seed)?.into_iter().map(|fold| fold.datasets(self)))
    }

    /// As [`Dataset::split`], for these rows. They may be the training part of an outer fold, so
    /// if they have only one group or time, they are divided at random.
    #[doc(hidden)]
    pub fn split_rows(&self, rows: &[usize], fraction: f64, seed: u64) -> Result<Fold> {
        if !(fraction > 0.0 && fraction < 1.0) {
            let problem = format!("must be above 0 and below 1, not {fraction}");
            return Err(Error::setting("fraction", problem));
        }
        if rows.len() < 2 {
            let problem = format!("holding rows back needs at least 2 rows, not {}", rows.len());
            return Err(Error::Unsuitable(problem));
        }
        let classes = self.target().codes();
        Ok(match self.several_blocks(rows) {
            None => random::split(rows, classes, fraction, seed),
            Some((Kind::Group, groups)) => groups::split(groups, classes, fraction, seed),
            Some((Kind::Time, times)) => times::split(&times, fraction),
        })
    }

    /// As [`Dataset::folds`], for these rows. Few groups make fewer folds, and one group or time
    /// is divided at random.
    #[doc(hidden)]
    pub fn fold_rows(&self, rows: &[usize], folds: usize, seed: u64) -> Result<Vec<Fold>> {
        if folds < 2 {
            return Err(Error::setting("folds", format!("must be at least 2, not {folds}")));
        }
        let classes = self.target().codes();
        match self.several_blocks(rows) {
            None if folds > rows.len() => {
                let problem = format!("is {folds}, which is more than the {} rows", rows.len());
                Err(Error::setting("folds", problem))
            }
            None => Ok(random::folds(rows, classes, folds, seed)),
            Some((Kind::Group, groups)) => Ok(groups::folds(groups, classes, folds, seed)),
            Some((Kind::Time, times)) => Ok(times::folds(&times, folds)),
        }
    }

    fn several_blocks(&self, rows: &[usize]) -> Option<(Kind, Vec<Vec<usize>>)> {
        let blocks = self.blocks().map(|blocks| (blocks.kind, blocks.of(rows)));
        blocks.filter(|(_, blocks)| blocks.len() > 1)
    }
}
