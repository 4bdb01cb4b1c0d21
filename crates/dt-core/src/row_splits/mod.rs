//! The one way in which rows are held back: at random, by groups or by time.
//! At random, [copies and counts](crate::repeats) are divided as observations and not as rows.

mod blocks;
mod counts;
mod fold;
mod groups;
mod random;
mod times;

pub(crate) use blocks::Blocks;
use blocks::{Kind, by_key};
pub use fold::Fold;

use crate::{Dataset, Error, Result};

/// A table of counts may have more folds than rows, up to so many.
const MOST_DEALT: usize = 100;

impl Dataset {
    /// Divides the rows into `(training, test)`, with about `fraction` of each class in the
    /// test part. Both parts keep the rows' order, and leave out those of weight 0.
    ///
    /// [Groups](Self::with_groups) stay whole, and so do the copies of a row. With
    /// [times](Self::with_times), the test part is the latest rows. In a table of counts, a row's
    /// weight is divided between the parts.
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
    /// Groups, copies and counts are treated as in [`split`](Self::split). With
    /// [times](Self::with_times), the rows are cut into `folds` + 1 periods, or one for each time if those are fewer, and each period but the
    /// first is tested after training on those before it.
    ///
    /// # Errors
    /// If there are fewer than two folds or times, or more folds than rows or groups.
    pub fn folds(
        &self,
        folds: usize,
        seed: u64,
    ) -> Result<impl ExactSizeIterator<Item = Result<(Self, Self)>>> {
        Ok(self.fold_all_rows(folds, seed)?.into_iter().map(|fold| fold.datasets(self)))
    }

    /// The same, before any row is copied.
    #[doc(hidden)]
    pub fn fold_all_rows(&self, folds: usize, seed: u64) -> Result<Vec<Fold>> {
        let rows = self.rows_with_weight();
        self.blocks().map(|blocks| blocks.check_folds(&rows, folds)).transpose()?;
        self.fold_rows(&rows, folds, seed)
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
            None => (self.counts().and_then(|it| counts::split(rows, it, fraction, seed)))
                .unwrap_or_else(|| random::split(rows, classes, fraction, seed)),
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
        let (classes, blocks) = (self.target().codes(), self.several_blocks(rows));
        let counts =
            self.counts().filter(|_| blocks.is_none() && folds <= MOST_DEALT.max(rows.len()));
        if let Some(dealt) = counts.and_then(|it| counts::folds(rows, it, folds, seed)) {
            return Ok(dealt);
        }
        if folds > rows.len() && (blocks.is_none() || self.blocks().is_none()) {
            let problem = format!("is {folds}, which is more than the {} rows", rows.len());
            return Err(Error::setting("folds", problem));
        }
        Ok(match blocks {
            None => random::folds(rows, classes, folds, seed),
            Some((Kind::Group, groups)) => groups::folds(groups, classes, folds, seed),
            Some((Kind::Time, times)) => times::folds(&times, folds),
        })
    }

    /// The rows of each [group](Self::with_groups), if there are groups.
    #[doc(hidden)]
    pub fn groups(&self) -> Option<Vec<Vec<usize>>> {
        self.blocks().and_then(|_| self.groups_of(&Vec::from_iter(0..self.rows())))
    }

    /// These rows by group or as copies, if they have either.
    #[doc(hidden)]
    pub fn groups_of(&self, rows: &[usize]) -> Option<Vec<Vec<usize>>> {
        self.blocks_of(rows).filter(|(kind, _)| *kind == Kind::Group).map(|(_, groups)| groups)
    }

    fn several_blocks(&self, rows: &[usize]) -> Option<(Kind, Vec<Vec<usize>>)> {
        self.blocks_of(rows).filter(|(_, blocks)| blocks.len() > 1)
    }

    fn blocks_of(&self, rows: &[usize]) -> Option<(Kind, Vec<Vec<usize>>)> {
        match self.blocks() {
            Some(blocks) => Some((blocks.kind, blocks.of(rows))),
            None => self.copies().map(|first| (Kind::Group, by_key(rows, |row| first[row].into()))),
        }
    }
}
