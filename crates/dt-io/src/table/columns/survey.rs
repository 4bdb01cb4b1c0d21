//! What a column's cells look like.

use dt_core::Notation;

use super::evidence::{Evidence, Example, remember};
use crate::table::grid::{Cell, Row};
use crate::table::values::{self, Grammar, POINT, dates, numbers, trim};

/// What one cell turned out to be.
pub(super) enum Seen {
    Missing,
    /// A number or date whose value needs no convention but the usual.
    Ready(f64),
    /// A number or date that has to wait for the column's convention.
    Written,
    Text,
}

#[derive(Clone, Default)]
pub(in crate::table) struct Survey {
    /// Whether `true` and `false` are 1 and 0, as they are in a column that has to be numbers.
    pub(super) takes_booleans: bool,
    pub(super) filled: usize,
    pub(super) numbers: Evidence,
    pub(super) dates: Evidence,
    /// A date whose first number may be its year.
    pub(super) year_or_day: Option<Example>,
    pub(super) has_short_year: bool,
    /// A date whose year of two digits could be in either century.
    pub(super) doubtful_year: Option<Example>,
    /// The patterns of a date that has a day and a month in either order, and the model's pattern.
    pub(super) date_forms: Option<[&'static str; 2]>,
    pub(super) pattern: Option<dates::Pattern>,
    /// Whether digits had a leading zero, and a whole number that a double would round.
    pub(super) has_padded: bool,
    pub(super) long: Option<Example>,
    /// A number without a unit, and the first two different units.
    pub(super) bare: Option<Example>,
    pub(super) units: Vec<(char, Example)>,
    /// The model's unit, and a number that may be in another.
    pub(super) unit: Option<char>,
    pub(super) in_other_unit: Option<Example>,
    /// The first missing marker, and how many cells had any.
    pub(super) markers: Option<(String, usize)>,
}

impl Survey {
    /// Lets a model's notation settle what the table leaves open.
    pub(super) fn remember(&mut self, notation: &Notation) {
        self.numbers.remembered = notation.decimal().map(|mark| mark as usize);
        self.unit = notation.unit();
        self.pattern = notation.date_format().map(dates::Pattern::remembered);
        self.dates.remembered = self.pattern.as_ref().and_then(dates::Pattern::order);
    }

    pub(super) fn pattern<'a>(&'a self, grammar: &'a Grammar) -> Option<&'a dates::Pattern> {
        grammar.pattern.as_ref().or(self.pattern.as_ref())
    }

    /// Takes the rows up to the first whose cell may teach something, and tells how many they are.
    /// Once a column has shown that it holds plain numbers, another teaches nothing.
    #[inline]
    pub(super) fn add_familiar(
        &mut self,
        rows: &[Row<'_>],
        column: usize,
        grammar: &Grammar,
        mut keep: impl FnMut(f64),
    ) -> usize {
        if !self.has_plain_numbers() {
            return 0;
        }
        let knows_point = self.numbers.only[POINT].is_some();
        let familiar = |row: &Row<'_>| {
            let number = row.plain_number(column)?;
            let tells = |text: &str| {
                let has_point =
                    row.short(column).map_or_else(|| text.contains('.'), |it| it.contains(b'.'));
                has_point || numbers::is_padded(text) || numbers::is_long(text, number)
            };
            let is_telling = || matches!(row.cell(column), Cell::Text(text) if tells(text));
            (!grammar.is_missing_number(number) && (knows_point || !is_telling())).then_some(number)
        };
        let mut count = 0;
        for number in rows.iter().map_while(familiar) {
            keep(number);
            count += 1;
        }
        self.count_numbers(count)
    }

    /// As [`Self::add_familiar`], for numbers that were parsed as their rows were split. They are
    /// all copied before any is tested, so that their cache misses overlap.
    pub(super) fn add_known(
        &mut self,
        rows: &[Row<'_>],
        column: usize,
        grammar: &Grammar,
        values: &mut Vec<f64>,
    ) -> usize {
        if !self.has_plain_numbers() {
            return 0;
        }
        // Until a fraction has shown the decimal mark, only whole numbers and stored ones teach nothing.
        let (knows_point, start) = (self.numbers.only[POINT].is_some(), values.len());
        let known = |row: &Row<'_>| {
            if knows_point || row.is_silent(column) { row.known_number(column) } else { f64::NAN }
        };
        values.extend(rows.iter().map(known));
        let count = grammar.before_missing(&values[start..]);
        values.truncate(start + count);
        self.count_numbers(count)
    }

    fn has_plain_numbers(&self) -> bool {
        self.bare.is_some() && self.dates.stray.is_some() && self.unit != Some('%')
    }

    fn count_numbers(&mut self, count: usize) -> usize {
        self.filled += count;
        self.numbers.cells += count;
        count
    }

    pub(super) fn examine(&mut self, cell: Cell<'_>, line: u64, grammar: &Grammar) -> Seen {
        if grammar.is_missing(cell) {
            self.add_missing(&cell.text(), 1);
            return Seen::Missing;
        }
        self.filled += 1;
        if let Cell::Date(seconds) = cell {
            self.dates.cells += 1;
            if self.numbers.stray.is_none() {
                remember(&mut self.numbers.stray, &cell.text(), line);
            }
            return Seen::Ready(seconds);
        }
        let text = cell.text();
        let text = trim(&text);
        let as_number = self.examine_number(text, matches!(cell, Cell::Number(_)), line);
        let date = match (&as_number, self.pattern(grammar)) {
            (Seen::Text, pattern) | (_, pattern @ Some(_)) => dates::parse(text, pattern),
            _ => None,
        };
        self.dates.add(date.as_ref().map_or([None; 2], |date| date.readings), text, line);
        let Some(date) = date else { return as_number };
        remember(&mut self.dates.written, text, line);
        self.has_short_year |= date.short_year;
        self.date_forms = self.date_forms.or(date.forms);
        let mut readings = date.readings.iter().flatten();
        if date.short_year && readings.any(|seconds| dates::DOUBTFUL_YEARS.contains(seconds)) {
            remember(&mut self.doubtful_year, text, line);
        }
        if date.may_start_with_year {
            remember(&mut self.year_or_day, text, line);
        }
        Seen::Written
    }

    fn examine_number(&mut self, text: &str, is_typed: bool, line: u64) -> Seen {
        let plain = values::plain(text, self.takes_booleans);
        let (readings, unit) = values::number(text, plain, is_typed);
        self.numbers.add(readings, text, line);
        if readings == [None; 2] {
            return Seen::Text;
        }
        self.has_padded |= numbers::is_padded(text);
        if !is_typed && plain.is_some_and(|number| numbers::is_long(text, number)) {
            remember(&mut self.long, text, line);
        }
        // For a model of percentages, 0.12 is 12%, but 12 may be either that or 1200%.
        let is_large = || readings.iter().flatten().any(|number| number.abs() > 1.0);
        let is_other = |own| unit.map_or(own == '%' && !is_typed && is_large(), |it| it != own);
        if self.unit.is_some_and(is_other) {
            remember(&mut self.in_other_unit, text, line);
        }
        match unit {
            None => remember(&mut self.bare, text, line),
            Some(unit) if self.units.len() < 2 && self.units.iter().all(|seen| seen.0 != unit) => {
                self.units.push((unit, Example { text: text.into(), line }));
            }
            Some(_) => {}
        }
        plain.map(Seen::Ready).unwrap_or_else(|| {
            remember(&mut self.numbers.written, text, line);
            Seen::Written
        })
    }

    /// Counts cells that were read as missing, unless they are simply empty.
    pub(super) fn add_missing(&mut self, text: &str, cells: usize) {
        if !trim(text).is_empty() {
            self.markers.get_or_insert_with(|| (trim(text).into(), 0)).1 += cells;
        }
    }

    pub(in crate::table) fn is_empty(&self) -> bool {
        self.filled == 0
    }

    pub(in crate::table) fn has_only_quantities(&self) -> bool {
        self.filled > 0 && self.numbers.cells.max(self.dates.cells) == self.filled
    }

    pub(super) fn has_only_dates(&self) -> bool {
        self.filled > 0 && self.dates.cells == self.filled
    }

    /// A whole number that a double would round, in a column of nothing but numbers.
    pub(in crate::table) fn long_number(&self) -> Option<&str> {
        self.long.as_ref().filter(|_| self.has_only_quantities()).map(|example| &example.text[..])
    }

    /// Whether a number had a unit, as an amount of money has.
    pub(in crate::table) fn has_unit(&self) -> bool {
        !self.units.is_empty()
    }
}
