//! Prediction. A row's answer comes from the sum of its trees' answers in their order,
//! so it has the same bits alone and in any batch.

mod batch;
mod descend;
mod kernel;
mod machine;
mod packed;
mod rank;
mod source;
mod sparse;
mod sweep;
mod walk;

use dt_core::{BoundTable, Error, Field, Input, Result, Target};
#[cfg(feature = "ndarray")]
use dt_core::{internal::by_row, ndarray::Array2};

use crate::{Model, Offset};
use batch::Batch;
pub(crate) use kernel::Layouts;
pub use rank::rank_each;
use source::Source;
pub(crate) use walk::ends;

impl Model {
    /// Matches rows to the schema, and tells which categories are unseen. The result can be
    /// predicted like any table.
    ///
    /// # Errors
    /// If a tested column is absent or holds another kind of value.
    pub fn bind(&self, rows: &(impl Input + ?Sized)) -> Result<BoundTable> {
        rows.bind(self.schema(), self.tested_columns())
    }

    /// The class or number for each row. Without a [threshold](Self::threshold), the class is the
    /// likeliest, and of equally likely ones the first. Of several [quantiles](Self::quantiles), the number
    /// is the one nearest the median.
    ///
    /// # Errors
    /// As [`bind`](Self::bind).
    pub fn predict(&self, rows: &(impl Input + ?Sized)) -> Result<Target> {
        let Some(classes) = self.schema().classes() else {
            return Ok(Target::from_numbers(self.answers(rows)?));
        };
        let source = Source::new(self, rows)?;
        let batch = Batch::new(self, &source, rows.observer());
        let class = |shares: &[f64]| self.decision().class(shares) as u32;
        Target::from_codes(classes.clone(), batch.summaries(class)?)
    }

    /// The probabilities: a row for each row, and a column for each class of the schema.
    ///
    /// With [class weights](crate::Record::class_weights) they are shares of the weighted rows,
    /// and so overstate the heavier classes, unless they are [calibrated](Self::is_calibrated).
    ///
    /// # Errors
    /// As [`bind`](Self::bind), and if the model predicts numbers or the result does not fit in
    /// memory.
    #[cfg(feature = "ndarray")]
    pub fn predict_proba(&self, rows: &(impl Input + ?Sized)) -> Result<Array2<f64>> {
        self.check_classes()?;
        by_row(self.answers(rows)?, self.width)
    }

    #[cfg(feature = "ndarray")]
    pub(crate) fn check_classes(&self) -> Result<()> {
        let refusal = || Error::Unsuitable("a regression model has no probabilities".into());
        self.schema.classes().map(drop).ok_or_else(refusal)
    }

    /// Every row's probabilities or its one number, row after row.
    #[doc(hidden)]
    pub fn answers(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<f64>> {
        let all = self.predict_rows(rows)?;
        Ok(match self.middle_quantile() {
            Some(middle) => all.into_iter().skip(middle).step_by(self.width).collect(),
            None => all,
        })
    }

    /// What [`predict_row`](Self::predict_row) gives for each row, one after the other.
    ///
    /// # Errors
    /// As [`bind`](Self::bind).
    pub fn predict_rows(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<f64>> {
        Batch::new(self, &Source::new(self, rows)?, rows.observer()).answers()
    }

    /// Predicts one row into `out`: the probability of each class, each [quantile](Self::quantiles), or the one number.
    ///
    /// `row` has a value for each of the model's own [`fields`](dt_core::Schema::fields): a number, a category's
    /// [code](dt_core::Levels::code) there, or NaN for missing, as is a category without a code.
    /// Nothing is allocated, unless the row holds a [missing marker](dt_core::Notation), the
    /// model has derived columns, or a missing value sends it down several branches of an ID3 or C4.5 tree. It is quicker once
    /// the model has made a [`named_row`](Self::named_row), which packs its trees.
    ///
    /// # Errors
    /// If `row` or `out` has the wrong length, or the row has no valid [offset](Self::offset).
    pub fn predict_row(&self, row: &[f64], out: &mut [f64]) -> Result<()> {
        Error::check_length("the row", row.len(), self.schema().width())?;
        Error::check_length("the output", out.len(), self.width)?;
        let fields = self.schema().fields().iter().zip(row);
        let is_marker = |(field, value): (&Field, &f64)| field.missing_values().contains(value);
        let has_marker = self.schema().has_missing_values() && fields.clone().any(is_marker);
        if has_marker || self.tested.len() > row.len() {
            let read = |cell| if is_marker(cell) { f64::NAN } else { *cell.1 };
            let mut row = Vec::from_iter(fields.map(read));
            row.resize(self.tested.len(), f64::NAN);
            self.derive_and_answer(&mut row, out)
        } else {
            self.answer(row, out)
        }
    }

    /// Predicts a row without markers, which has room at its end for the derived columns.
    #[inline]
    pub(crate) fn derive_and_answer(&self, row: &mut [f64], out: &mut [f64]) -> Result<()> {
        let columns = self.schema().derived().zip(self.schema().width()..);
        for (derived, column) in columns.filter(|it| self.tested[it.1]) {
            row[column] = derived.value(|source| row[source]);
        }
        self.answer(row, out)
    }

    fn answer(&self, row: &[f64], out: &mut [f64]) -> Result<()> {
        out.fill(0.0);
        if !self.packed_if_made().is_some_and(|packed| packed.add_row(self, row, out)) {
            descend::row_through_trees(self, row, out);
        }
        if let Some(offset) = self.offset {
            self.add_offset(offset, row[offset.column], out)?;
        }
        self.finish(out);
        Ok(())
    }

    /// Adds a row's `value` in the column of the offset to its `sums`.
    #[doc(hidden)]
    #[inline]
    pub fn add_offset(&self, offset: Offset, value: f64, sums: &mut [f64]) -> Result<()> {
        let amount = offset.of(value, &self.schema)?;
        sums[..self.start.len()].iter_mut().for_each(|sum| *sum += amount);
        Ok(())
    }

    /// Turns the sums of the trees' answers for some rows into the model's.
    fn finish(&self, sums: &mut [f64]) {
        let (combination, decision) = (self.combination(), self.decision());
        if combination.start.is_empty() && decision.calibration.is_none() {
            return combination.scores(sums);
        }
        for answer in sums.chunks_exact_mut(self.width) {
            combination.scores(answer);
            combination.link.apply(answer);
            decision.calibrate(answer);
        }
    }
}

#[cfg(feature = "ndarray")]
impl crate::Boosted {
    /// The raw scores, before the [link](Self::link) and any calibration: a row for each row, and a
    /// column for each [score](Self::start). Two classes have one, the log odds of the second.
    ///
    /// # Errors
    /// As [`Model::bind`].
    #[doc(alias = "decision_function", alias = "raw_scores", alias = "margin")]
    pub fn predict_scores(&self, rows: &(impl Input + ?Sized)) -> Result<Array2<f64>> {
        let scores = Batch::new(self, &Source::new(self, rows)?, rows.observer()).scores()?;
        by_row(scores, self.start.len())
    }
}
