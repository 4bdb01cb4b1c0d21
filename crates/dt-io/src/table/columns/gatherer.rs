//! One column on its way through the passes.

use dt_core::{Column, ColumnKind, Field, Notation, limits};

use super::dictionary::{Dictionary, Texts};
use super::kind::{Reading, Wanted};
use super::survey::{Seen, Survey};
use crate::Result;
use crate::table::grid::{Cell, Row};
use crate::table::totals::Entries;
use crate::table::values::{Grammar, POINT};

/// Spellings of classes can still merge, so somewhat more than the limit are gathered.
const MOST_LABELS: usize = 4 * limits::CLASSES;

pub(in crate::table) enum Values {
    Numbers(Vec<f64>),
    Dates(Vec<f64>),
    Texts(Texts),
}

impl Values {
    pub(in crate::table) fn into_column(self, name: &str) -> Result<Column> {
        match self {
            Self::Numbers(numbers) => Ok(Column::numeric(name, numbers)),
            Self::Dates(seconds) => Ok(Column::date(name, seconds)),
            Self::Texts(texts) => texts.into_column(name),
        }
    }
}

#[derive(Clone)]
enum Store {
    /// This many cells, all missing.
    Missing(usize),
    Values(Vec<f64>),
    Texts(Dictionary),
    /// Nothing is kept in this pass.
    Closed,
}

#[derive(Clone)]
pub(in crate::table) struct Gatherer {
    pub(in crate::table) name: String,
    pub(in crate::table) column: usize,
    pub(in crate::table) wanted: Wanted,
    pub(in crate::table) survey: Survey,
    store: Store,
    pub(super) reading: Reading,
    /// Whether it needs the second pass.
    pub(super) converting: bool,
}

impl Gatherer {
    pub(in crate::table) fn new(name: &str, column: usize, wanted: Wanted) -> Self {
        let survey = Survey { takes_booleans: wanted == Wanted::Numbers, ..Survey::default() };
        let (name, store) = (name.into(), Store::new(wanted));
        Self { name, column, wanted, survey, store, reading: Reading::Text, converting: false }
    }

    /// For a column that a model knows as this `field`.
    pub(in crate::table) fn by(field: &Field, name: &str, column: usize) -> Self {
        let wanted = match field.kind() {
            ColumnKind::Categorical(_) => Wanted::Text,
            ColumnKind::Date => Wanted::Dates,
            _ => Wanted::Numbers,
        };
        let mut gatherer = Self::new(name, column, wanted);
        gatherer.survey.remember(field.notation());
        gatherer
    }

    /// Keeps the [entries](Self::entries) of a column that is not wanted, if one pass gives them.
    pub(in crate::table) fn keep_entries(&mut self) {
        if self.wanted == Wanted::Nothing {
            self.store = Store::Missing(0);
        }
    }

    pub(in crate::table) fn entries(&self) -> Option<Entries<'_>> {
        match &self.store {
            Store::Values(seconds) if self.survey.has_only_dates() => Some(Entries::Dates(seconds)),
            Store::Values(numbers) => Some(Entries::Numbers(numbers)),
            Store::Texts(texts) => Some(texts.entries()),
            Store::Missing(_) | Store::Closed => None,
        }
    }

    /// Makes room for so many `more` rows, if there is that much.
    pub(in crate::table) fn expect(&mut self, more: usize) {
        match &mut self.store {
            Store::Values(values) => _ = values.try_reserve_exact(more),
            Store::Texts(texts) => texts.expect(more),
            Store::Missing(_) | Store::Closed => {}
        }
    }

    /// Whether the column's values are certain to be its text.
    pub(in crate::table) fn has_text(&self) -> bool {
        self.wanted == Wanted::Anything && matches!(self.store, Store::Texts(_))
    }

    /// Gives up labels that are not needed.
    pub(in crate::table) fn close(&mut self) {
        self.store = Store::Closed;
    }

    pub(super) fn survey(&mut self, mut rows: &[Row<'_>], grammar: &Grammar) {
        if matches!((self.wanted, &self.store), (Wanted::Labels, Store::Closed)) {
            return;
        }
        if let Store::Values(values) = &mut self.store {
            rows = &rows[self.survey.add_known(rows, self.column, grammar, values)..];
        }
        loop {
            let Self { survey, column, wanted, .. } = self;
            let familiar = match &mut self.store {
                Store::Values(values) => {
                    survey.add_familiar(rows, *column, grammar, |number| values.push(number))
                }
                Store::Closed => survey.add_familiar(rows, *column, grammar, drop),
                Store::Texts(texts) if !wanted.are_too_many(texts) => {
                    let (count, filled) = texts.add_familiar(rows, *column);
                    survey.filled += if wanted.is_text() { 0 } else { filled };
                    count
                }
                Store::Missing(_) | Store::Texts(_) => 0,
            };
            let Some((row, rest)) = rows[familiar..].split_first() else { return };
            let cell = row.cell(self.column);
            let seen = match self.wanted.is_text() {
                true => Seen::Text,
                false => self.survey.examine(cell, row.line, grammar),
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
            (Store::Texts(texts), _) if self.wanted.are_too_many(texts) => {
                self.store = Store::Closed
            }
            (Store::Texts(texts), Seen::Text) => texts.push_word(&cell.text()),
            (Store::Texts(texts), _) => texts.push(&cell.text()),
            (Store::Missing(cells), Seen::Missing) => *cells += 1,
            (Store::Missing(cells), Seen::Ready(value)) => {
                self.store =
                    Store::Values(std::iter::repeat_n(f64::NAN, *cells).chain([value]).collect());
            }
            // Among text, a marker may prove to be a category.
            (Store::Missing(cells), Seen::Text) if self.survey.markers.is_none() => {
                let mut texts = Dictionary::default();
                std::iter::repeat_n("", *cells)
                    .chain([&*cell.text()])
                    .for_each(|text| texts.push(text));
                self.store = Store::Texts(texts);
            }
            _ => self.store = Store::Closed,
        }
    }

    /// A column that is refused is still read, as text.
    pub(super) fn decide(&mut self, grammar: &Grammar) -> Result<()> {
        let reading = self.survey.decide(&self.name, self.wanted, grammar);
        self.reading = *reading.as_ref().unwrap_or(&Reading::Text);
        self.converting = match self.store {
            _ if matches!(self.wanted, Wanted::Nothing | Wanted::Labels) => false,
            Store::Missing(_) => false,
            Store::Values(_) => {
                !matches!(self.reading, Reading::Numbers(POINT) | Reading::Dates(_))
            }
            Store::Texts(_) => self.reading != Reading::Text,
            Store::Closed => true,
        };
        if self.converting {
            self.store = match self.reading {
                Reading::Text => Store::Texts(Dictionary::default()),
                _ => Store::Values(Vec::new()),
            };
        }
        reading.map(drop)
    }

    pub(super) fn convert(&mut self, row: Row<'_>, grammar: &Grammar) {
        let cell = row.cell(self.column);
        match &mut self.store {
            Store::Texts(texts) => texts.push(&cell.text()),
            Store::Values(values) => {
                let value = || self.survey.value(self.reading, cell, grammar);
                values.push((!grammar.is_missing(cell)).then(value).flatten().unwrap_or(f64::NAN));
            }
            Store::Missing(_) | Store::Closed => {}
        }
    }

    /// The values so far, and how they were written. The survey goes on, so that later rows are read
    /// alike. Labels that were too many leave no values.
    pub(in crate::table) fn take(
        &mut self,
        grammar: &Grammar,
        is_category: impl Fn(&str) -> bool,
    ) -> (Values, Notation) {
        let notation = self.survey.notation(self.reading, grammar);
        let mut values = match std::mem::replace(&mut self.store, Store::new(self.wanted)) {
            Store::Texts(dictionary) => {
                // The survey counted markers that may now prove to be categories.
                self.survey.markers.take_if(|_| self.wanted != Wanted::Text);
                let is_missing = |text: &str, cells| {
                    let missing = grammar.is_missing_text(text, &is_category);
                    if missing {
                        self.survey.add_missing(text, cells);
                    }
                    missing
                };
                return (Values::Texts(dictionary.finish(is_missing)), notation);
            }
            Store::Closed => Vec::new(),
            Store::Missing(cells) => vec![f64::NAN; cells],
            Store::Values(values) => values,
        };
        values.shrink_to_fit();
        // A marker also stands for its value, however that is written or stored.
        if !notation.missing_values().is_empty() {
            values.iter_mut().for_each(|value| *value = notation.read(*value));
        }
        match self.reading {
            Reading::Dates(_) => (Values::Dates(values), notation),
            _ => (Values::Numbers(values), notation),
        }
    }
}

impl Wanted {
    /// Whether every cell is text, whatever it looks like.
    fn is_text(self) -> bool {
        matches!(self, Self::Text | Self::Labels)
    }

    fn are_too_many(self, texts: &Dictionary) -> bool {
        matches!(self, Self::Labels | Self::Nothing) && texts.len() > MOST_LABELS
    }
}

impl Store {
    fn new(wanted: Wanted) -> Self {
        match wanted {
            Wanted::Nothing => Self::Closed,
            Wanted::Text | Wanted::Labels => Self::Texts(Dictionary::default()),
            _ => Self::Missing(0),
        }
    }
}
