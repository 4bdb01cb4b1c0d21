use std::ops::Deref;
use std::sync::OnceLock;

use crate::Field;

/// The fields of a schema. [Numbered](Field::numbered) ones may be a million, so they are made only if
/// they are read.
#[derive(Debug)]
pub(crate) struct Fields {
    pub(crate) count: usize,
    pub(crate) are_numbered: bool,
    list: OnceLock<Vec<Field>>,
}

impl Fields {
    pub(crate) fn numbered(count: usize) -> Self {
        Self { count, are_numbered: true, list: OnceLock::new() }
    }
}

impl From<Vec<Field>> for Fields {
    fn from(list: Vec<Field>) -> Self {
        Self { count: list.len(), are_numbered: false, list: list.into() }
    }
}

impl Deref for Fields {
    type Target = [Field];

    #[inline]
    fn deref(&self) -> &[Field] {
        self.list.get_or_init(|| (0..self.count).map(Field::numbered).collect())
    }
}

impl PartialEq for Fields {
    fn eq(&self, other: &Self) -> bool {
        let is_known = std::ptr::eq(self, other) || (self.are_numbered && other.are_numbered);
        self.count == other.count && (is_known || **self == **other)
    }
}
