//! Settles what each column holds, and gathers its values.
//!
//! A column's kind depends on all of its cells, and keeping their text until the end would take
//! several times the table's memory. So the first pass surveys each column, and keeps its values
//! only while they are plain numbers or plainly text. The others are converted in a second pass.

mod conventions;
mod dictionary;
mod disguised;
mod gatherer;
mod spellings;
mod survey;

use dt_core::Notation;
use rayon::prelude::*;

use super::grid::Row;
use super::values::Grammar;
use super::{Note, TableReader};
use crate::Result;
use conventions::Context;
pub(super) use dictionary::Texts;
pub(super) use gatherer::{Gatherer, Values, Wanted};
pub(super) use spellings::likeness;
use survey::Reading;

/// A thread takes this many neighbouring columns down the rows, so that it uses whole cache lines.
const STRIP_COLUMNS: usize = 8;
/// A column is surveyed for this many rows at a time, whose cells stay in the cache for the next.
const TILE_ROWS: usize = 128;

pub(super) struct Columns {
    pub(super) gatherers: Vec<Gatherer>,
    pub(super) grammar: Grammar,
    context: Context,
    /// The missing markers, if the user named any.
    markers: Option<Vec<String>>,
}

impl Columns {
    pub(super) fn new(
        gatherers: Vec<Gatherer>,
        options: &TableReader,
        may_group_with_points: bool,
    ) -> Result<Self> {
        let grammar = Grammar::new(options)?;
        let context = Context::new(options, &grammar, may_group_with_points);
        Ok(Self { gatherers, grammar, context, markers: options.na.clone() })
    }

    /// The first pass.
    pub(super) fn survey(&mut self, rows: &[Row<'_>]) {
        let grammar = &self.grammar;
        in_strips(&mut self.gatherers, |strip| {
            for rows in rows.chunks(TILE_ROWS) {
                strip.iter_mut().for_each(|gatherer| gatherer.survey(rows, grammar));
            }
        });
    }

    /// Settles each column's kind from the rows so far. One that is refused is still read, as text.
    pub(super) fn decide(&mut self) -> Result<()> {
        self.context.hear(self.gatherers.iter().filter_map(|it| it.findings().of_numbers()));
        let each = self.gatherers.iter_mut().map(|gatherer| gatherer.decide(&self.context));
        each.reduce(Result::and).unwrap_or(Ok(()))
    }

    pub(super) fn need_converting(&self) -> bool {
        self.gatherers.iter().any(Gatherer::is_converting)
    }

    /// Both passes, over rows that are at hand.
    pub(super) fn read(&mut self, rows: &[Row<'_>]) -> Result<()> {
        self.survey(rows);
        self.decide()?;
        if self.need_converting() {
            self.convert(rows);
        }
        Ok(())
    }

    /// How a column was written, for a model to remember.
    pub(super) fn notation(&self, column: usize) -> Notation {
        self.gatherers[column].notation(self.markers.as_deref(), &self.context, &self.grammar)
    }

    /// The second pass, over the same rows.
    pub(super) fn convert(&mut self, rows: &[Row<'_>]) {
        let grammar = &self.grammar;
        in_strips(&mut self.gatherers, |strip| {
            let mut open: Vec<_> = strip.iter_mut().filter(|one| one.is_converting()).collect();
            for &row in rows {
                open.iter_mut().for_each(|gatherer| gatherer.convert(row, grammar));
            }
        });
    }

    /// How text became numbers, dates and missing values: a note for each, however many columns there are.
    pub(super) fn notes(&self) -> Vec<Note> {
        let (mut numbers, mut dates, mut markers) = (None, None, None);
        let mut short_years = Vec::new();
        for gatherer in self.gatherers.iter().filter(|one| one.wanted() != Wanted::Nothing) {
            if let Some((example, count)) = gatherer.findings().markers() {
                markers.get_or_insert((example.to_owned(), 0)).1 += count;
            }
            let Some((reading, text, value)) = gatherer.example(&self.grammar) else { continue };
            let is_date = matches!(reading, Reading::Dates(_));
            if is_date && gatherer.findings().has_short_year {
                short_years.push(gatherer.name().to_owned());
            }
            let list = if is_date { &mut dates } else { &mut numbers };
            list.get_or_insert((Vec::new(), text, value)).0.push(gatherer.name().to_owned());
        }
        let notes = [
            markers.map(|(marker, cells)| Note::MissingMarkers { marker, cells }),
            numbers.map(|(columns, text, number)| Note::Numbers { columns, text, number }),
            dates.map(|(columns, text, date)| Note::Dates { columns, text, date }),
            (!short_years.is_empty()).then_some(Note::TwoDigitYears { columns: short_years }),
        ];
        notes.into_iter().flatten().collect()
    }
}

fn in_strips(gatherers: &mut [Gatherer], work: impl Fn(&mut [Gatherer]) + Sync + Send) {
    let width = gatherers.len().div_ceil(2 * rayon::current_num_threads()).clamp(1, STRIP_COLUMNS);
    gatherers.par_chunks_mut(width).for_each(work);
}
