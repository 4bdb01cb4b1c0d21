//! How the codes of categories change from one list of columns to another.

use std::slice;

use crate::values::Runs;
use crate::{Error, Field, Result};

/// A new category stands for the old one that its text found, if there was any.
#[derive(Debug)]
#[doc(hidden)]
pub struct Recoding<'a> {
    from: &'a [Field],
    /// For each column whose categories change, the new codes of each old one.
    columns: Vec<Option<Runs<u32>>>,
}

impl<'a> Recoding<'a> {
    pub fn new(from: &'a [Field], to: &[Field]) -> Result<Self> {
        Error::check_length("the list of columns", to.len(), from.len())?;
        let successors = |(old, new): (&Field, &Field)| {
            let (old, new) =
                old.levels().zip(new.levels()).filter(|it| it.0.names() != it.1.names())?;
            let found = Vec::from_iter(new.names().iter().map(|name| old.code(name)));
            let pairs = found.iter().zip(0u32..).filter_map(|(old, new)| Some(((*old)?, new)));
            Some(Runs::new(pairs))
        };
        Ok(Self { from, columns: from.iter().zip(to).map(successors).collect() })
    }

    pub fn changes(&self, column: usize) -> bool {
        self.columns.get(column).is_some_and(Option::is_some)
    }

    /// The new codes that stand for an old one, of which there must be some.
    pub fn successors<'b>(&'b self, column: usize, code: &'b u32) -> Result<&'b [u32]> {
        let runs = self.columns[column].as_ref();
        match runs.map_or(slice::from_ref(code), |runs| runs.of(*code as usize)) {
            [] => Err(self.refusal(column)),
            codes => Ok(codes),
        }
    }

    /// The error for a column whose categories cannot change so.
    pub fn refusal(&self, column: usize) -> Error {
        let name = self.from[column].name();
        Error::Unsuitable(format!("other categories of {name:?} would change the predictions"))
    }
}
