//! Prediction for one row of named values, as a service receives it.

use dt_core::internal::{CutOff, predicted_class, tidy};
use dt_core::{Classes, Error, Label, Result, Unseen};

use crate::{Datum, Model};

/// A model's answer for one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    classes: Option<Classes>,
    cut_off: Option<CutOff>,
    answer: Vec<f64>,
    middle_quantile: Option<usize>,
    unseen: Vec<Unseen>,
}

impl Prediction {
    /// The predicted class, unless the model predicts numbers.
    pub fn label(&self) -> Option<&Label> {
        Some(&self.classes.as_ref()?.labels()[predicted_class(&self.answer, self.cut_off)])
    }

    /// The probability of each class of the schema; empty if the model predicts numbers.
    pub fn probabilities(&self) -> &[f64] {
        if self.classes.is_some() { &self.answer } else { &[] }
    }

    /// The number, unless the model predicts classes.
    pub fn number(&self) -> Option<f64> {
        self.classes.is_none().then(|| self.answer[self.middle_quantile.unwrap_or(0)])
    }

    /// The number for each of the model's [quantiles](Model::quantiles), if it has several.
    pub fn quantiles(&self) -> &[f64] {
        if self.middle_quantile.is_some() { &self.answer } else { &[] }
    }

    /// The row's categories that training never saw, which counted as missing.
    pub fn unseen(&self) -> &[Unseen] {
        &self.unseen
    }
}

/// Predicts row after row of the same named values, whose names it has matched once.
///
/// Nothing is allocated for numbers, missing values, dates and categories that are spelled as in
/// the model, unless a missing value sends the row down several branches of an ID3 or C4.5 tree.
/// Each thread needs its own.
#[derive(Clone, Debug)]
pub struct NamedRow<'a> {
    model: &'a Model,
    /// The column of each name, if it is tested.
    columns: Vec<Option<usize>>,
    values: Vec<f64>,
    prediction: Prediction,
}

impl NamedRow<'_> {
    /// Predicts a row that has a value for each of the names, in their order: [`Datum`]s, or
    /// anything that makes them.
    ///
    /// # Errors
    /// If there are more or fewer values, one has the wrong type, or the row has no valid offset.
    pub fn predict<'v>(
        &mut self,
        row: impl IntoIterator<Item = impl Into<Datum<'v>>>,
    ) -> Result<&Prediction> {
        let (Prediction { answer, unseen, .. }, schema) =
            (&mut self.prediction, self.model.schema());
        let (fields, values, mut count) = (schema.fields(), &mut self.values[..], 0);
        unseen.clear();
        for datum in row.into_iter().map(Into::<Datum<'_>>::into) {
            if let Some(&Some(column)) = self.columns.get(count) {
                values[column] = datum.encode(&fields[column])?.unwrap_or_else(|| {
                    unseen.push(Unseen::new(fields[column].name(), &datum.text(), 1));
                    f64::NAN
                });
            }
            count += 1;
        }
        Error::check_length("the row", count, self.columns.len())?;
        unseen.sort_by_key(|unseen| schema.find(&unseen.column));
        self.model.derive_and_answer(&mut self.values, answer)?;
        Ok(&self.prediction)
    }
}

impl Model {
    /// Readies the model for single rows whose values come in the order of these `names`. They are
    /// matched as a table's columns are: in any order, in another letter case where that is
    /// unambiguous, and with extra names ignored.
    ///
    /// # Errors
    /// If a tested column is absent or given twice.
    pub fn named_row(&self, names: &[&str]) -> Result<NamedRow<'_>> {
        let (schema, tested) = (self.schema(), self.tested_columns());
        let positions = schema.positions(names);
        for (at, &name) in names.iter().enumerate() {
            let first = schema.find(name).filter(|&it| tested[it]).and_then(|it| positions[it]);
            if first.is_some_and(|first| first != at && tidy(names[first]) == tidy(name)) {
                return Err(Error::RepeatedName { name: name.into() });
            }
        }
        let mut columns = vec![None; names.len()];
        for column in (0..tested.len()).filter(|&it| tested[it]) {
            let spare = names.iter().copied().filter(|name| schema.find(name).is_none());
            let absent = || Error::absent_column(schema.fields()[column].name(), spare);
            columns[positions[column].ok_or_else(absent)?] = Some(column);
        }
        let (classes, answer) = (schema.classes().cloned(), vec![0.0; self.width]);
        let cut_off = self.decision().cut_off;
        let prediction = Prediction {
            classes,
            cut_off,
            answer,
            middle_quantile: self.middle_quantile(),
            unseen: Vec::new(),
        };
        self.pack();
        Ok(NamedRow { model: self, columns, values: vec![0.0; self.tested.len()], prediction })
    }

    /// Predicts one row of `(name, value)` pairs. For many, make a [`named_row`](Self::named_row).
    ///
    /// # Errors
    /// If a tested column is absent, given twice, or has a value of the wrong type.
    pub fn predict_named(&self, row: &[(&str, Datum<'_>)]) -> Result<Prediction> {
        let names = Vec::from_iter(row.iter().map(|&(name, _)| name));
        self.named_row(&names)?.predict(row.iter().map(|&(_, datum)| datum)).cloned()
    }
}
