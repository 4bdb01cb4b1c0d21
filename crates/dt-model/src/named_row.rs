//! Prediction for one row of named values, as a service receives it.

use dt_core::internal::tidy;
use dt_core::{Error, Label, Result, Unseen};

use crate::{Datum, ModelRef};
use dt_core::internal::first_highest;

/// A model's answer for one row.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    label: Option<Label>,
    answer: Vec<f64>,
    unseen: Vec<Unseen>,
}

impl Prediction {
    /// The likeliest class, unless the model predicts numbers.
    pub fn label(&self) -> Option<&Label> {
        self.label.as_ref()
    }

    /// The probability of each class of the schema; empty if the model predicts numbers.
    pub fn probabilities(&self) -> &[f64] {
        if self.label.is_some() { &self.answer } else { &[] }
    }

    /// The number, unless the model predicts classes.
    pub fn number(&self) -> Option<f64> {
        self.label.is_none().then(|| self.answer[0])
    }

    /// The row's levels that training never saw, which counted as missing.
    pub fn unseen(&self) -> &[Unseen] {
        &self.unseen
    }
}

impl ModelRef<'_> {
    /// Predicts one row of `(name, value)` pairs, matched as a table's columns are: in any
    /// order, in another letter case where that is unambiguous, and with extra names ignored.
    ///
    /// # Errors
    /// If a tested column is absent, given twice, or has a value of the wrong type.
    pub fn predict_named(self, row: &[(&str, Datum<'_>)]) -> Result<Prediction> {
        let schema = self.schema();
        let names: Vec<&str> = row.iter().map(|&(name, _)| name).collect();
        let positions = schema.positions(&names);
        for (at, &name) in names.iter().enumerate() {
            let tested = schema.find(name).filter(|&column| self.tested_columns()[column]);
            let first = tested.and_then(|column| positions[column]);
            if first.is_some_and(|first| first != at && tidy(names[first]) == tidy(name)) {
                return Err(Error::RepeatedName { name: name.into() });
            }
        }

        let mut values = vec![f64::NAN; positions.len()];
        let mut unseen = Vec::new();
        for (column, field) in schema.fields().iter().enumerate() {
            match positions[column] {
                _ if !self.tested_columns()[column] => {}
                Some(at) => match row[at].1.encode(field)? {
                    Some(value) => values[column] = value,
                    None => unseen.push(Unseen::new(field.name(), &row[at].1.text(), 1)),
                },
                None => {
                    let spare = names.iter().copied().filter(|name| schema.find(name).is_none());
                    return Err(Error::absent_column(field.name(), spare));
                }
            }
        }

        let mut answer = vec![0.0; self.width()];
        self.predict_row(&values, &mut answer)?;
        let likeliest = first_highest(answer.iter().copied()).unwrap_or(0);
        let label = schema.classes().map(|classes| classes.labels()[likeliest].clone());
        Ok(Prediction { label, answer, unseen })
    }
}
