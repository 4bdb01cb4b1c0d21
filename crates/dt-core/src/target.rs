use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use crate::{Classes, Error, Label, Number, Result, Schema, cell, text};

/// What a model predicts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Task {
    /// One of several classes.
    Classification,
    /// A number.
    Regression,
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::Classification { "classification" } else { "regression" })
    }
}

/// A class or a number for each row: the truth in a dataset, or a model's predictions.
#[derive(Clone, Debug)]
pub struct Target {
    classes: Option<Classes>,
    codes: Arc<Vec<u32>>,
    numbers: Arc<Vec<f64>>,
    /// The classes as numbers, once somebody has asked.
    numbered: Arc<OnceLock<Vec<f64>>>,
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        (&self.classes, &self.codes, &self.numbers)
            == (&other.classes, &other.codes, &other.numbers)
    }
}

impl Target {
    /// A class for each row.
    ///
    /// # Errors
    /// If there are more than [`limits::CLASSES`](crate::limits::CLASSES) distinct labels.
    pub fn from_labels(labels: impl IntoIterator<Item = impl Into<Label>>) -> Result<Self> {
        let labels: Vec<Label> = labels.into_iter().map(Into::into).collect();
        let classes = Classes::new(&labels)?;
        let codes = labels.iter().map(|label| classes.find(label).map(|class| class as u32));
        let codes = codes.collect::<Result<_>>()?;
        Self::from_codes(classes, codes)
    }

    /// A class for each row, by its number among `classes`. Not every class need occur.
    ///
    /// # Errors
    /// If a number is not that of a class.
    pub fn from_codes(classes: Classes, codes: Vec<u32>) -> Result<Self> {
        if let Some(code) = codes.iter().find(|&&code| code as usize >= classes.labels().len()) {
            return Err(Error::Unsuitable(format!("there is no class number {code}")));
        }
        Ok(Self::new(Some(classes), codes, Vec::new()))
    }

    /// A number for each row.
    pub fn from_numbers(numbers: impl IntoIterator<Item = impl Number>) -> Self {
        Self::new(None, Vec::new(), cell::numbers(numbers))
    }

    fn new(classes: Option<Classes>, codes: Vec<u32>, numbers: Vec<f64>) -> Self {
        Self { classes, codes: codes.into(), numbers: numbers.into(), numbered: Arc::default() }
    }

    /// Whether it can be the truth for so many rows.
    pub(crate) fn check(&self, name: &str, rows: usize) -> Result<()> {
        Error::check_length(format!("target {name:?}"), self.rows(), rows)?;
        match self.numbers.iter().position(|value| !value.is_finite()) {
            Some(row) => Err(Error::Target { name: name.into(), row, value: self.numbers[row] }),
            None => Ok(()),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.codes.len() + self.numbers.len()
    }

    /// Whether these are classes or numbers.
    pub fn task(&self) -> Task {
        if self.classes.is_some() { Task::Classification } else { Task::Regression }
    }

    /// The classes, unless these are numbers.
    pub fn classes(&self) -> Option<&Classes> {
        self.classes.as_ref()
    }

    /// Each row's class number; empty if these are numbers.
    pub fn codes(&self) -> &[u32] {
        &self.codes
    }

    /// Each row's label; empty if these are numbers.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &Label> {
        let labels = self.classes.as_ref().map_or(&[][..], Classes::labels);
        self.codes.iter().map(move |&code| &labels[code as usize])
    }

    /// Each row's label, [as your own type](Label::parse).
    ///
    /// # Errors
    /// That of the type, if it cannot read one.
    pub fn parse_labels<T: FromStr>(&self) -> Result<Vec<T>, T::Err> {
        self.labels().map(Label::parse).collect()
    }

    /// Each row's number. Of classes it is the label, if all labels are numbers, and else the
    /// class's [position](Self::codes).
    pub fn numbers(&self) -> &[f64] {
        let Some(classes) = &self.classes else { return &self.numbers };
        self.numbered.get_or_init(|| {
            let labels = classes.labels().iter().map(|label| text::number(&label.to_string()));
            let labels: Option<Vec<f64>> = labels.collect();
            let number = |&code: &u32| labels.as_ref().map_or(code.into(), |it| it[code as usize]);
            self.codes.iter().map(number).collect()
        })
    }

    /// The numbers of a numeric target; empty if these are classes.
    #[doc(hidden)]
    pub fn amounts(&self) -> &[f64] {
        &self.numbers
    }

    /// One row's number, or the number of its class.
    #[doc(hidden)]
    #[inline]
    pub fn value(&self, row: usize) -> f64 {
        if self.classes.is_some() { self.codes[row].into() } else { self.numbers[row] }
    }

    #[doc(hidden)]
    pub fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().filter_map(|&row| values.get(row).copied()).collect()
        }
        Self::new(self.classes.clone(), pick(&self.codes, rows), pick(&self.numbers, rows))
    }

    /// Each row's number, or that of its class in `schema`: NaN where that lacks its label, so
    /// that no prediction equals it.
    #[doc(hidden)]
    pub fn values_in(&self, schema: &Schema) -> Vec<f64> {
        let Some(classes) = schema.classes() else { return self.numbers.to_vec() };
        self.codes_among(classes).into_iter().map(|code| code.map_or(f64::NAN, f64::from)).collect()
    }

    /// Each row's number among other `classes`, or `None` where they lack its label.
    pub(crate) fn codes_among(&self, classes: &Classes) -> Vec<Option<u32>> {
        let own = self.classes.as_ref().map_or(&[][..], Classes::labels);
        let theirs = classes.find_each(own);
        self.codes.iter().map(|&code| theirs[code as usize].map(|at| at as u32)).collect()
    }
}
