//! The evidence for a decimal mark, and for the order of day and month.

use crate::table::values::Readings;
use crate::{Error, ErrorKind, Result};

/// Of a value in a message.
const SHOWN_CHARACTERS: usize = 80;

#[derive(Clone)]
pub(super) struct Example {
    pub(super) text: String,
    pub(super) line: u64,
}

impl Example {
    /// The error on its line, made of the `column`'s name and its own text.
    pub(super) fn fault(
        &self,
        column: &str,
        of: impl FnOnce(String, String) -> ErrorKind,
    ) -> Error {
        of(column.into(), self.text.clone()).at(self.line)
    }

    pub(super) fn disagrees(&self, column: &str, other: String) -> Error {
        self.fault(column, |column, value| ErrorKind::Inconsistent { column, value, other })
    }

    pub(super) fn clashes(&self, column: &str, other: &Self) -> Error {
        let (first, later) = if self.line < other.line { (self, other) } else { (other, self) };
        later.disagrees(column, format!("{:?} on line {}", first.text, first.line))
    }
}

/// Keeps the first example.
#[inline]
pub(super) fn remember(example: &mut Option<Example>, text: &str, line: u64) {
    if example.is_none() {
        *example = Some(Example { text: text.chars().take(SHOWN_CHARACTERS).collect(), line });
    }
}

/// The cells of one kind, numbers or dates, which has two conventions.
#[derive(Clone, Default)]
pub(super) struct Evidence {
    pub(super) cells: usize,
    /// A cell that is not of this kind.
    pub(super) stray: Option<Example>,
    /// A cell of this kind that had to be interpreted.
    pub(super) written: Option<Example>,
    /// For each convention, a cell that only it can read.
    pub(super) only: [Option<Example>; 2],
    /// A cell that each reads differently.
    pub(super) unclear: Option<Example>,
    /// The convention that such cells have been read with already.
    pub(super) used: Option<usize>,
    /// The convention of the model's training table.
    pub(super) remembered: Option<usize>,
}

impl Evidence {
    pub(super) fn add(&mut self, readings: Readings, text: &str, line: u64) {
        match readings {
            [None, None] => return remember(&mut self.stray, text, line),
            [Some(_), None] => remember(&mut self.only[0], text, line),
            [None, Some(_)] => remember(&mut self.only[1], text, line),
            [one, other] if one != other => remember(&mut self.unclear, text, line),
            _ => {}
        }
        self.cells += 1;
    }

    /// The convention that the option `flag` states or the cells show, if any.
    pub(super) fn convention(
        &self,
        column: &str,
        stated: Option<usize>,
        flag: &str,
    ) -> Result<Option<usize>> {
        let against = |convention: usize| self.only[1 - convention].as_ref();
        if let Some(example) = stated.and_then(against) {
            return Err(example.disagrees(column, flag.into()));
        }
        if let Some(example) = self.used.and_then(against) {
            return Err(example.disagrees(column, format!("earlier rows (see {flag})")));
        }
        match &self.only {
            [Some(one), Some(other)] => Err(one.clashes(column, other)),
            only => Ok(stated.or(self.used).or(only.iter().position(Option::is_some))),
        }
    }
}
