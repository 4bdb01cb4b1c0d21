use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use crate::names::NameIndex;
use crate::{Error, Result, limits, nearest_name};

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
            self.find_each(std::slice::from_ref(label))[0].ok_or_else(|| {
                let (name, written) = (label.to_string(), self.written());
                let nearest = nearest_name(&name, written.iter().map(String::as_str));
                Error::UnknownClass { name, nearest }
            })
        })
    }

    /// As [`find`](Self::find), for many labels.
    pub(crate) fn find_each(&self, labels: &[Label]) -> Vec<Option<usize>> {
        let index = NameIndex::new(self.written().iter().map(String::as_str));
        let find =
            |label| self.0.binary_search(label).ok().or_else(|| index.find(&label.to_string()));
        labels.iter().map(find).collect()
    }

    fn written(&self) -> Vec<String> {
        self.0.iter().map(Label::to_string).collect()
    }
}
