//! One column on its way through the passes.

use dt_core::limits;

use super::dictionary::{Dictionary, Texts};
use super::survey::{Context, Reading, Seen, Survey};
use crate::Result;
use crate::table::grid::{Cell, Row};
use crate::table::values::Grammar;

/// Spellings of classes can still merge, so somewhat more than the limit are gathered.
const MOST_LABELS: usize = 4 * limits::CLASSES;

/// What a column is to be read as.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::table) enum Wanted {
    /// It is only surveyed, since it may show the table's decimal mark.
    Nothing,
    /// Whatever it turns out to hold.
    Anything,
    Numbers,
    Dates,
    Text,
    /// Text, but only while it has few enough different values to be classes.
    Labels,
}

pub(in crate::table) enum Values {
    Numbers(Vec<f64>),
    Dates(Vec<f64>),
    Texts(Texts),
    None,
}

enum Store {
    /// This many cells, all missing.
    Gaps(usize),
    Values(Vec<f64>),
    Texts(Dictionary),
    /// Nothing is kept in this pass.
    Closed,
}

pub(in crate::table) struct Gatherer {
    name: String,
    column: usize,
    wanted: Wanted,
    survey: Survey,
    store: Store,
    reading: Reading,
    converting: bool,
}

impl Gatherer {
    pub(in crate::table) fn new(name: &str, column: usize, wanted: Wanted) -> Self {
        let survey = Survey::new(wanted == Wanted::Numbers);
        let (name, store) = (name.into(), Store::new(wanted));
        Self { name, column, wanted, survey, store, reading: Reading::Text, converting: false }
    }

    pub(in crate::table) fn name(&self) -> &str {
        &self.name
    }

    pub(in crate::table) fn wanted(&self) -> Wanted {
        self.wanted
    }

    pub(in crate::table) fn findings(&self) -> &Survey {
        &self.survey
    }

    pub(super) fn is_converting(&self) -> bool {
        self.converting
    }

    pub(super) fn survey(&mut self, mut rows: &[Row<'_>], grammar: &Grammar) {
        if let Store::Values(values) = &mut self.store {
            rows = &rows[self.survey.add_known(rows, self.column, grammar, values)..];
        }
        loop {
            let Self { survey, column, .. } = self;
            let familiar = match &mut self.store {
                Store::Values(values) => {
                    survey.add_familiar(rows, *column, grammar, |number| values.push(number))
                }
                Store::Closed => survey.add_familiar(rows, *column, grammar, drop),
                Store::Gaps(_) | Store::Texts(_) => 0,
            };
            let Some((row, rest)) = rows[familiar..].split_first() else { return };
            let cell = row.cell(self.column);
            let seen = match self.wanted {
                Wanted::Text | Wanted::Labels => Seen::Text,
                _ => self.survey.examine(cell, row.line, grammar),
            };
            self.store(cell, seen);
            rows = rest;
        }
    }

    /// Keeps a cell as the first in its column suggested, or gives up until the second pass.
    fn store(&mut self, cell: Cell<'_>, seen: Seen) {
        match (&mut self.store, seen) {
            (Store::Values(values), Seen::Ready(value)) => values.push(value),
            (Store::Values(values), Seen::Missing) => values.push(f64::NAN),
            (Store::Texts(texts), _)
                if self.wanted == Wanted::Labels && texts.len() > MOST_LABELS =>
            {
                self.store = Store::Closed;
            }
            (Store::Texts(texts), _) => texts.push(&cell.text()),
            (Store::Gaps(gaps), Seen::Missing) => *gaps += 1,
            (Store::Gaps(gaps), Seen::Ready(value)) => {
                self.store =
                    Store::Values(std::iter::repeat_n(f64::NAN, *gaps).chain([value]).collect());
            }
            (Store::Gaps(gaps), Seen::Text) => {
                let mut texts = Dictionary::default();
                std::iter::repeat_n("", *gaps)
                    .chain([&*cell.text()])
                    .for_each(|text| texts.push(text));
                self.store = Store::Texts(texts);
            }
            _ => self.store = Store::Closed,
        }
    }

    pub(super) fn decide(&mut self, context: &Context) -> Result<()> {
        self.reading = match self.wanted {
            Wanted::Nothing | Wanted::Text | Wanted::Labels => return Ok(()),
            Wanted::Anything => self.survey.infer(&self.name, context)?,
            Wanted::Numbers => self.survey.as_numbers(&self.name, context)?,
            Wanted::Dates => self.survey.as_dates(&self.name, context)?,
        };
        self.converting = match self.store {
            Store::Gaps(_) => false,
            Store::Values(_) => !self.reading.keeps_ready_values(),
            Store::Texts(_) => self.reading != Reading::Text,
            Store::Closed => true,
        };
        if self.converting {
            self.store = match self.reading {
                Reading::Text => Store::Texts(Dictionary::default()),
                _ => Store::Values(Vec::new()),
            };
        }
        Ok(())
    }

    pub(super) fn convert(&mut self, row: Row<'_>, grammar: &Grammar) {
        let cell = row.cell(self.column);
        match &mut self.store {
            Store::Texts(texts) => texts.push(&cell.text()),
            Store::Values(values) => {
                values.push(self.reading.value(cell, grammar).unwrap_or(f64::NAN))
            }
            Store::Gaps(_) | Store::Closed => {}
        }
    }

    /// The values so far. The survey goes on, so that later rows are read alike. Text is missing
    /// by the grammar's markers, unless it `is_level`.
    pub(in crate::table) fn take(
        &mut self,
        grammar: &Grammar,
        is_level: impl Fn(&str) -> bool,
    ) -> Values {
        self.converting = false;
        let mut values = match std::mem::replace(&mut self.store, Store::new(self.wanted)) {
            Store::Closed => return Values::None,
            Store::Texts(dictionary) => {
                let is_missing = |text: &str, cells| {
                    let missing = grammar.is_missing(Cell::Text(text)) && !is_level(text);
                    if missing && self.wanted == Wanted::Text {
                        self.survey.add_missing(text, cells, 0);
                    }
                    missing
                };
                return Values::Texts(dictionary.finish(is_missing));
            }
            Store::Gaps(gaps) => vec![f64::NAN; gaps],
            Store::Values(values) => values,
        };
        values.shrink_to_fit();
        match self.reading {
            Reading::Dates(_) => Values::Dates(values),
            _ => Values::Numbers(values),
        }
    }

    /// A cell that needed interpreting, and what it became.
    pub(super) fn example(&self, grammar: &Grammar) -> Option<(Reading, String, String)> {
        let text = &self.survey.example(self.reading)?.text;
        let value = self.reading.value(Cell::Text(text), grammar)?;
        let is_date = matches!(self.reading, Reading::Dates(_));
        let cell = if is_date { Cell::Date(value) } else { Cell::Number(value) };
        Some((self.reading, text.clone(), cell.text().into()))
    }
}

impl Store {
    fn new(wanted: Wanted) -> Self {
        match wanted {
            Wanted::Nothing => Self::Closed,
            Wanted::Text | Wanted::Labels => Self::Texts(Dictionary::default()),
            Wanted::Anything | Wanted::Numbers | Wanted::Dates => Self::Gaps(0),
        }
    }
}
