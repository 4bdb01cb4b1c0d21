use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use crate::{Error, Result, find_name, limits, nearest_name};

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

/// The name of a class. Integers sort as numbers, and before text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// A whole number.
    Integer(i64),
    /// Any text.
    Text(String),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

macro_rules! label_from {
    ($convert:expr; $($source:ty),*) => {$(
        impl From<$source> for Label {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }

        impl From<&$source> for Label {
            fn from(value: &$source) -> Self {
                $convert(Clone::clone(value))
            }
        }
    )*};
}

fn integer(value: impl TryInto<i64> + ToString + Copy) -> Label {
    value.try_into().map_or_else(|_| text(value), Label::Integer)
}

fn text(value: impl ToString) -> Label {
    Label::Text(value.to_string())
}

label_from!(integer; i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
label_from!(text; &str, String, char, bool);

impl From<&Label> for Label {
    fn from(label: &Label) -> Self {
        label.clone()
    }
}

/// The distinct labels of a target, sorted. A class's number is its position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Classes(Arc<[Label]>);

impl Classes {
    /// Sorts the labels and drops repeats.
    ///
    /// # Errors
    /// If there are more than [`limits::CLASSES`].
    pub fn new(labels: impl IntoIterator<Item = impl Into<Label>>) -> Result<Self> {
        let mut distinct = BTreeSet::new();
        distinct.extend(labels.into_iter().map(Into::into));
        limits::check("classes", distinct.len(), limits::CLASSES)?;
        Ok(Self(distinct.into_iter().collect()))
    }

    /// The labels, in order.
    pub fn labels(&self) -> &[Label] {
        &self.0
    }

    /// The number of the class with this label, or else of the one that is written the same,
    /// in another letter case if that is unambiguous.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest label.
    pub fn find(&self, label: &Label) -> Result<usize> {
        self.0.binary_search(label).or_else(|_| {
            let name = label.to_string();
            let written: Vec<String> = self.0.iter().map(Label::to_string).collect();
            let names = written.iter().map(String::as_str);
            find_name(&name, names.clone())
                .ok_or_else(|| Error::UnknownClass { nearest: nearest_name(&name, names), name })
        })
    }
}

/// A class or a number for each row: the truth in a dataset, or a model's predictions.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    classes: Option<Classes>,
    codes: Arc<Vec<u32>>,
    numbers: Arc<Vec<f64>>,
}

impl Target {
    /// A class for each row.
    ///
    /// # Errors
    /// If there are more than [`limits::CLASSES`] distinct labels.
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
        Ok(Self { classes: Some(classes), codes: Arc::new(codes), numbers: Arc::default() })
    }

    /// A number for each row.
    pub fn from_numbers(numbers: impl IntoIterator<Item = impl Into<f64>>) -> Self {
        let numbers = Arc::new(numbers.into_iter().map(Into::into).collect());
        Self { classes: None, codes: Arc::default(), numbers }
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

    /// Each row's number; empty if these are classes.
    pub fn numbers(&self) -> &[f64] {
        &self.numbers
    }

    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        fn pick<T: Copy>(values: &[T], rows: &[usize]) -> Arc<Vec<T>> {
            Arc::new(rows.iter().filter_map(|&row| values.get(row).copied()).collect())
        }
        let (codes, numbers) = (pick(&self.codes, rows), pick(&self.numbers, rows));
        Self { classes: self.classes.clone(), codes, numbers }
    }

    /// Each row's number among other `classes`, or `None` where they lack its label.
    #[doc(hidden)]
    pub fn codes_among(&self, classes: &Classes) -> Vec<Option<u32>> {
        let own = self.classes.as_ref().map_or(&[][..], Classes::labels);
        let written: Vec<String> = classes.labels().iter().map(Label::to_string).collect();
        let index = crate::names::NameIndex::new(written.iter().map(String::as_str));
        let find = |label: &Label| {
            classes.0.binary_search(label).ok().or_else(|| index.find(&label.to_string()))
        };
        let theirs: Vec<_> = own.iter().map(|label| find(label).map(|at| at as u32)).collect();
        self.codes.iter().map(|&code| theirs[code as usize]).collect()
    }
}
