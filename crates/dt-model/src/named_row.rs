//! Prediction for one row of named values, as a service receives it.

use dt_core::{ColumnKind, Error, Field, Label, Result, Unseen};
use jiff::civil::{Time, datetime};
use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use unicode_normalization::UnicodeNormalization;

use crate::{ModelRef, first_highest};

/// One value of a row, for [`ModelRef::predict_named`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum<'a> {
    /// A number, or a date as seconds since 1970-01-01 00:00 UTC. NaN is missing.
    Number(f64),
    /// A level, or a date as in ISO 8601. Blank text is missing.
    Text(&'a str),
    /// No value.
    Missing,
}

impl From<f64> for Datum<'_> {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<i32> for Datum<'_> {
    fn from(number: i32) -> Self {
        Self::Number(number.into())
    }
}

impl<'a> From<&'a str> for Datum<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<T: Into<Self>> From<Option<T>> for Datum<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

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
        let tidied: Vec<String> = row.iter().map(|(name, _)| tidy(name)).collect();
        let names: Vec<&str> = (row.iter().zip(&tidied))
            .map(|(&(name, _), tidied)| if schema.find(name).is_some() { name } else { tidied })
            .collect();
        let positions = schema.positions(&names);
        for (at, &name) in names.iter().enumerate() {
            let tested = schema.find(name).filter(|&column| self.tested_columns()[column]);
            let first = tested.and_then(|column| positions[column]);
            if first.is_some_and(|first| first != at && names[first] == name) {
                return Err(Error::RepeatedName { name: name.into() });
            }
        }

        let mut values = vec![f64::NAN; positions.len()];
        let mut unseen = Vec::new();
        for (column, field) in schema.fields().iter().enumerate() {
            match positions[column] {
                _ if !self.tested_columns()[column] => {}
                Some(at) => match (row[at].1.encode(field)?, row[at].1) {
                    (None, Datum::Text(level)) => unseen.push(Unseen::new(field.name(), level, 1)),
                    (value, _) => values[column] = value.unwrap_or(f64::NAN),
                },
                None => {
                    let spare = names.iter().copied().filter(|name| schema.find(name).is_none());
                    return Err(Error::unknown_column(field.name(), spare));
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

/// Text as the table readers store it.
fn tidy(text: &str) -> String {
    text.trim().nfc().collect()
}

impl Datum<'_> {
    /// The value as a column of this field stores it; `None` for a level that the field lacks.
    #[doc(hidden)]
    pub fn encode(self, field: &Field) -> Result<Option<f64>> {
        let wrong = |found| {
            let expected = field.kind().describe();
            Error::ColumnType { name: field.name().into(), found, expected }
        };
        match (self, field.kind()) {
            (Self::Missing, _) => Ok(Some(f64::NAN)),
            (Self::Number(number), ColumnKind::Categorical(_)) if !number.is_nan() => {
                Err(wrong("a number"))
            }
            (Self::Number(number), _) => Ok(Some(number)),
            (Self::Text(text), ColumnKind::Categorical(levels)) => {
                let code = levels.code(text).or_else(|| levels.code(&tidy(text)));
                Ok(code.map(|code| code as f64).or(text.trim().is_empty().then_some(f64::NAN)))
            }
            (Self::Text(text), _) if text.trim().is_empty() => Ok(Some(f64::NAN)),
            (Self::Text(text), ColumnKind::Date) => {
                seconds(text.trim()).map(Some).map_err(|_| wrong("text that is no ISO 8601 date"))
            }
            (Self::Text(_), _) => Err(wrong("text")),
        }
    }
}

/// A time without an offset is in UTC. A `Timestamp` would stop short of 9999-12-31.
fn seconds(date: &str) -> Result<f64, jiff::Error> {
    let pieces = Pieces::parse(date)?;
    let when = pieces.date().to_datetime(pieces.time().unwrap_or(Time::midnight()));
    let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC).duration_since(Offset::UTC);
    Ok((when.duration_since(datetime(1970, 1, 1, 0, 0, 0, 0)) - offset).as_secs_f64())
}
