//! One column on its way through the passes.

use dt_core::{ColumnKind, Field, Notation, limits};

use super::conventions::Context;
use super::dictionary::{Dictionary, Texts};
use super::survey::{Reading, Seen, Survey};
use crate::Result;
use crate::table::grid::{Cell, Row};
use crate::table::totals::Entries;
use crate::table::values::{Grammar, numbers};

/// Spellings of classes can still merge, so somewhat more than the limit are gathered.
const MOST_LABELS: usize = 4 * limits::CLASSES;

/// What a column is to be read as.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::table) enum Wanted {
    /// It is only surveyed, since it may show the table's decimal mark.
    Nothing,
    /// Whatever it turns out to hold.
    Anything,
    /// The same, but digits are numbers and never codes.
    Ordered,
    Numbers,
    Dates,
    Text,
    /// Text, but only while it has few enough different values to be classes.
    Labels,
}

impl Wanted {
    pub(in crate::table) fn by(field: &Field) -> Self {
        match field.kind() {
            ColumnKind::Categorical(_) => Self::Text,
            ColumnKind::Date => Self::Dates,
            _ => Self::Numbers,
        }
    }
}

pub(in crate::table) enum Values {
    Numbers(Vec<f64>),
    Dates(Vec<f64>),
    Texts(Texts),
    None,
}

enum Store {
    /// This many cells, all missing.
    Missing(usize),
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

    /// Lets a model's notation settle what the table leaves open.
    pub(in crate::table) fn remember(&mut self, notation: &Notation) {
        self.survey.remember(notation);
    }

    /// Keeps the [entries](Self::entries) of a column that is not wanted, if one pass gives them.
    pub(in crate::table) fn with_entries(self) -> Self {
        if self.wanted == Wanted::Nothing {
            Self { store: Store::Missing(0), ..self }
        } else {
            self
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
                Store::Missing(_) | Store::Texts(_) => 0,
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
                if matches!(self.wanted, Wanted::Labels | Wanted::Nothing)
                    && texts.len() > MOST_LABELS =>
            {
                self.store = Store::Closed;
            }
            (Store::Texts(texts), _) => texts.push(&cell.text()),
            (Store::Missing(cells), Seen::Missing) => *cells += 1,
            (Store::Missing(cells), Seen::Ready(value)) => {
                self.store =
                    Store::Values(std::iter::repeat_n(f64::NAN, *cells).chain([value]).collect());
            }
            // Among text, a marker may prove to be a category.
            (Store::Missing(cells), Seen::Text) if self.survey.markers().is_none() => {
                let mut texts = Dictionary::default();
                std::iter::repeat_n("", *cells)
                    .chain([&*cell.text()])
                    .for_each(|text| texts.push(text));
                self.store = Store::Texts(texts);
            }
            _ => self.store = Store::Closed,
        }
    }

    pub(super) fn decide(&mut self, context: &Context) -> Result<()> {
        let reading = match self.wanted {
            Wanted::Nothing | Wanted::Text | Wanted::Labels => return Ok(()),
            Wanted::Anything if self.survey.has_codes() => Ok(Reading::Text),
            Wanted::Anything | Wanted::Ordered => self.survey.infer(&self.name, context),
            Wanted::Numbers => self.survey.as_numbers(&self.name, context),
            Wanted::Dates => self.survey.as_dates(&self.name, context),
        };
        self.reading = *reading.as_ref().unwrap_or(&Reading::Text);
        self.converting = match self.store {
            Store::Missing(_) => false,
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

    /// The values so far. The survey goes on, so that later rows are read alike. Text is missing
    /// by the grammar's markers, unless it `is_level`.
    pub(in crate::table) fn take(
        &mut self,
        grammar: &Grammar,
        is_level: impl Fn(&str) -> bool,
    ) -> Values {
        self.converting = false;
        let mut values = match std::mem::replace(&mut self.store, Store::new(self.wanted)) {
            _ if self.wanted == Wanted::Nothing => return Values::None,
            Store::Closed => return Values::None,
            Store::Texts(dictionary) => {
                if self.wanted != Wanted::Text {
                    self.survey.forget_markers();
                }
                let is_missing = |text: &str, cells| {
                    let missing = grammar.is_missing(Cell::Text(text)) && !is_level(text);
                    if missing {
                        self.survey.add_missing(text, cells, 0);
                    }
                    missing
                };
                return Values::Texts(dictionary.finish(is_missing));
            }
            Store::Missing(cells) => vec![f64::NAN; cells],
            Store::Values(values) => values,
        };
        values.shrink_to_fit();
        match self.reading {
            Reading::Dates(_) => Values::Dates(values),
            _ => Values::Numbers(values),
        }
    }

    pub(super) fn notation(
        &self,
        markers: Option<&[String]>,
        context: &Context,
        grammar: &Grammar,
    ) -> Notation {
        let notation = self.survey.notation(self.reading, context, grammar);
        let Some(markers) = markers else { return notation };
        let value = |marker: &String| {
            let plain =
                || numbers::plain(marker).filter(|_| !matches!(self.reading, Reading::Dates(_)));
            self.survey.value(self.reading, Cell::Text(marker), grammar).or_else(plain)
        };
        notation.with_markers(markers).with_missing_values(markers.iter().filter_map(value))
    }

    /// A cell that needed interpreting, and what it became.
    pub(super) fn example(&self, grammar: &Grammar) -> Option<(Reading, String, String)> {
        let text = &self.survey.example(self.reading)?.text;
        let value = self.survey.value(self.reading, Cell::Text(text), grammar)?;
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
            _ => Self::Missing(0),
        }
    }
}
