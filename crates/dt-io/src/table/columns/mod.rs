//! Settles what each column holds, and gathers its values.
//!
//! A column's kind depends on all of its cells, and keeping their text until the end would take
//! several times the table's memory. So the first pass surveys each column, and keeps its values
//! only while they are plain numbers or plainly text. The others are converted in a second pass.
//!
//! Each column has a `gatherer`. Its `survey` keeps the `evidence` of the cells, from which `kind`
//! decides. Text goes to a `dictionary`, which must not hold `disguised` numbers or dates, and whose
//! `spellings` are reconciled.

mod dictionary;
mod disguised;
mod evidence;
mod gatherer;
mod kind;
mod spellings;
mod survey;

use dt_core::Notation;
use rayon::prelude::*;

use super::Note;
use super::grid::Row;
use super::values::{COMMA, Grammar, POINT};
use crate::Result;
pub(super) use dictionary::Texts;
pub(super) use gatherer::{Gatherer, Values};
use kind::Reading;
pub(super) use kind::Wanted;
pub(super) use spellings::likeness;

/// A thread takes this many neighbouring columns down the rows, so that it uses whole cache lines.
const STRIP_COLUMNS: usize = 8;
/// A column is surveyed for this many rows at a time, whose cells stay in the cache for the next.
const TILE_ROWS: usize = 128;

pub(super) struct Columns {
    pub(super) gatherers: Vec<Gatherer>,
    pub(super) grammar: Grammar,
}

impl Columns {
    /// The first pass.
    pub(super) fn survey(&mut self, rows: &[Row<'_>]) {
        let grammar = &self.grammar;
        in_strips(&mut self.gatherers, |strip| {
            for rows in rows.chunks(TILE_ROWS) {
                strip.iter_mut().for_each(|gatherer| gatherer.survey(rows, grammar));
            }
        });
    }

    /// Settles each column's kind from the rows so far, and reports the first that is refused.
    pub(super) fn decide(&mut self) -> Result<()> {
        let numbers = self.gatherers.iter().map(|it| &it.survey);
        let numbers = numbers.filter(|it| it.numbers.cells == it.filled);
        let needs = |mark: usize| numbers.clone().any(|it| it.numbers.only[mark].is_some());
        self.grammar.shown_decimal =
            [POINT, COMMA].into_iter().find(|&mark| needs(mark) && !needs(1 - mark));
        let each = self.gatherers.iter_mut().map(|gatherer| gatherer.decide(&self.grammar));
        each.reduce(Result::and).unwrap_or(Ok(()))
    }

    pub(super) fn need_converting(&self) -> bool {
        self.gatherers.iter().any(|it| it.converting)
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

    /// The second pass, over the same rows.
    pub(super) fn convert(&mut self, rows: &[Row<'_>]) {
        let grammar = &self.grammar;
        in_strips(&mut self.gatherers, |strip| {
            let mut open: Vec<_> = strip.iter_mut().filter(|one| one.converting).collect();
            for &row in rows {
                open.iter_mut().for_each(|gatherer| gatherer.convert(row, grammar));
            }
        });
    }

    /// [Takes](Gatherer::take) a column's values. A missing marker that `is_category` may stay one.
    pub(super) fn take(
        &mut self,
        at: usize,
        is_category: impl Fn(&str) -> bool,
    ) -> (Values, Notation) {
        self.gatherers[at].take(&self.grammar, is_category)
    }

    /// How text became numbers, dates and missing values: a note for each, however many columns there are.
    pub(super) fn notes(&self) -> Vec<Note> {
        let (mut numbers, mut dates, mut markers) = (None, None, None);
        let mut short_years = Vec::new();
        let wanted = self.gatherers.iter().filter(|one| one.wanted != Wanted::Nothing);
        for Gatherer { name, survey, reading, .. } in wanted {
            if let Some((example, count)) = &survey.markers {
                markers.get_or_insert((example.clone(), 0)).1 += count;
            }
            let Some((text, value)) = survey.example(*reading, &self.grammar) else { continue };
            let is_date = matches!(reading, Reading::Dates(_));
            short_years.extend((is_date && survey.has_short_year).then(|| name.clone()));
            let list = if is_date { &mut dates } else { &mut numbers };
            list.get_or_insert((Vec::new(), text, value)).0.push(name.clone());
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
