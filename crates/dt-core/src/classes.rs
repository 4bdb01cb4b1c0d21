use std::collections::BTreeSet;
use std::sync::Arc;

use crate::internal::nearest_name;
use crate::names::NameIndex;
use crate::{Error, Label, Result, limits};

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
        Error::check_limit("classes", distinct.len(), limits::CLASSES)?;
        Ok(Self(distinct.into_iter().collect()))
    }

    /// Classes that are only to be shown, and so need not be sorted.
    pub(crate) fn in_order(names: &[String]) -> Self {
        Self(names.iter().map(Label::from).collect())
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
