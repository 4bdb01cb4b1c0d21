//! The evidence for a decimal mark, and for the order of day and month.

use crate::table::values::{Grammar, Readings, dates};
use crate::table::{Decimal, TableReader};
use crate::{Error, ErrorKind, Result};

/// Of a value in a message.
const SHOWN_CHARACTERS: usize = 80;

/// Positions in [`Readings`].
pub(super) const POINT: usize = 0;
pub(super) const COMMA: usize = 1;
pub(super) const DAY_FIRST: usize = 0;

/// What the options, and the rest of the table, say about conventions.
pub(super) struct Context {
    pub(super) stated_decimal: Option<usize>,
    pub(super) stated_order: Option<usize>,
    pub(super) may_group_with_points: bool,
    /// Whether some column can be read only with each decimal mark.
    heard: [bool; 2],
}

pub(super) fn position(mark: Decimal) -> usize {
    if mark == Decimal::Point { POINT } else { COMMA }
}

impl Context {
    pub(super) fn new(
        options: &TableReader,
        grammar: &Grammar,
        may_group_with_points: bool,
    ) -> Self {
        let stated_decimal = options.decimal.map(position);
        let stated_order = grammar.pattern.as_ref().and_then(dates::Pattern::order);
        Self { stated_decimal, stated_order, may_group_with_points, heard: [false; 2] }
    }

    /// Takes the evidence of the columns that hold nothing but numbers.
    pub(super) fn hear<'a>(&mut self, columns: impl Iterator<Item = &'a Evidence>) {
        for numbers in columns {
            for mark in [POINT, COMMA] {
                self.heard[mark] |= numbers.only[mark].is_some();
            }
        }
    }

    /// The mark that the other columns agree on.
    pub(super) fn heard_decimal(&self) -> Option<usize> {
        self.heard.iter().position(|&heard| heard).filter(|_| self.heard != [true; 2])
    }

    /// The mark of a number that nothing else settles.
    pub(super) fn usual_decimal(&self, unclear: &str) -> Option<usize> {
        (!self.may_group_with_points && !unclear.contains([',', '，'])).then_some(POINT)
    }
}

#[derive(Clone)]
pub(super) struct Example {
    pub(super) text: String,
    pub(super) line: u64,
}

/// Keeps the first example.
#[inline]
pub(super) fn remember(example: &mut Option<Example>, text: &str, line: u64) {
    if example.is_none() {
        *example = Some(Example { text: text.chars().take(SHOWN_CHARACTERS).collect(), line });
    }
}

/// The cells of one kind, numbers or dates, which has two conventions.
#[derive(Default)]
pub(super) struct Evidence {
    pub(super) cells: usize,
    /// A cell that is not of this kind.
    pub(super) stray: Option<Example>,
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
            return Err(inconsistent(column, example, flag.into()));
        }
        if let Some(example) = self.used.and_then(against) {
            return Err(inconsistent(column, example, format!("earlier rows (see {flag})")));
        }
        match &self.only {
            [Some(one), Some(other)] => Err(clash(column, one, other)),
            only => Ok(stated.or(self.used).or(only.iter().position(Option::is_some))),
        }
    }
}

fn inconsistent(column: &str, example: &Example, other: String) -> Error {
    let (column, value) = (column.into(), example.text.clone());
    ErrorKind::Inconsistent { column, value, other }.at(example.line)
}

pub(super) fn clash(column: &str, one: &Example, other: &Example) -> Error {
    let (first, later) = if one.line < other.line { (one, other) } else { (other, one) };
    inconsistent(column, later, format!("{:?} on line {}", first.text, first.line))
}
