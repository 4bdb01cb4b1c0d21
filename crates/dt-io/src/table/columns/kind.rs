//! What follows from a column's survey: its kind, and the convention that it is read by.

use dt_core::{Decimal, Notation};

use super::evidence::Evidence;
use super::survey::Survey;
use crate::table::grid::Cell;
use crate::table::values::{
    self, COMMA, DAY_FIRST, Grammar, POINT, dates, durations, numbers, trim,
};
use crate::{ErrorKind, Result};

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

/// How a column is read, with the position of its convention among a cell's readings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Numbers(usize),
    Dates(usize),
    Text,
}

impl Survey {
    pub(super) fn decide(&mut self, name: &str, wanted: Wanted, by: &Grammar) -> Result<Reading> {
        match wanted {
            Wanted::Nothing | Wanted::Text | Wanted::Labels => Ok(Reading::Text),
            Wanted::Numbers => self.as_numbers(name, by),
            Wanted::Dates => self.as_dates(name, by),
            // Dates come first: under a pattern such as %Y%m%d they are numbers too.
            _ if self.has_only_dates() => self.as_dates(name, by),
            Wanted::Anything if self.has_codes() => Ok(Reading::Text),
            _ if self.numbers.stray.is_none() => self.as_numbers(name, by),
            _ => self.as_text(name),
        }
    }

    /// Whether the numbers are all bare digits, and some have leading zeros or are too long.
    fn has_codes(&self) -> bool {
        matches!(self.numbers, Evidence { only: [None, None], unclear: None, written: None, .. })
            && (self.has_padded || self.long.is_some())
    }

    fn as_text(&self, column: &str) -> Result<Reading> {
        for (kind, mostly) in [(&self.numbers, "numbers"), (&self.dates, "dates")] {
            if let Some(stray) = &kind.stray
                && 10 * kind.cells >= 9 * self.filled
            {
                let kind = |column, value| ErrorKind::StrayText { column, value, mostly };
                return Err(stray.fault(column, kind));
            }
        }
        Ok(Reading::Text)
    }

    fn as_numbers(&mut self, column: &str, grammar: &Grammar) -> Result<Reading> {
        refuse_stray(&self.numbers, column, "numbers")?;
        if let (Some(unit), Some(other)) = (self.unit, &self.in_other_unit) {
            let kind = |column, value| ErrorKind::OtherUnit { column, value, unit };
            return Err(other.fault(column, kind));
        }
        match (&self.units[..], &self.bare) {
            ([(_, one), (_, other)], _) => return Err(one.clashes(column, other)),
            ([(unit, one)], Some(other)) if *unit == '%' || durations::UNITS.contains(unit) => {
                return Err(one.clashes(column, other));
            }
            _ => {}
        }
        let shown = self.numbers.convention(column, grammar.stated_decimal, "--decimal")?;
        let Some(unclear) = &self.numbers.unclear else {
            let needs_comma = self.numbers.only[COMMA].is_some();
            return Ok(Reading::Numbers(if needs_comma { COMMA } else { POINT }));
        };
        let is_usual = !grammar.may_group_with_points && !unclear.text.contains([',', '，']);
        let otherwise = self.numbers.remembered.or(is_usual.then_some(POINT));
        self.numbers.used = shown.or(grammar.shown_decimal).or(otherwise);
        let kind = |column, value| ErrorKind::AmbiguousNumber { column, value };
        self.numbers.used.map(Reading::Numbers).ok_or_else(|| unclear.fault(column, kind))
    }

    fn as_dates(&mut self, column: &str, grammar: &Grammar) -> Result<Reading> {
        refuse_stray(&self.dates, column, "dates")?;
        if let Some(doubtful) = &self.doubtful_year {
            let kind = |column, value| ErrorKind::AmbiguousCentury { column, value };
            return Err(doubtful.fault(column, kind));
        }
        let stated = grammar.pattern.as_ref().and_then(dates::Pattern::order);
        let shown = self.dates.convention(column, stated, "--date-format")?;
        let (order, stated) = (shown.or(self.dates.remembered), stated.or(self.dates.remembered));
        self.dates.used = order.filter(|_| self.dates.unclear.is_some());
        let unclear = match order {
            None => self.dates.unclear.as_ref().or(self.year_or_day.as_ref()),
            Some(DAY_FIRST) if stated != order => self.year_or_day.as_ref(),
            Some(_) => None,
        };
        let kind = |column, value| ErrorKind::AmbiguousDate { column, value };
        let reading = Reading::Dates(order.unwrap_or(DAY_FIRST));
        unclear.map_or(Ok(reading), |unclear| Err(unclear.fault(column, kind)))
    }

    /// The value of a cell that is not missing, once the column was found to be read this way.
    pub(super) fn value(&self, reading: Reading, cell: Cell<'_>, grammar: &Grammar) -> Option<f64> {
        let text = cell.text();
        let text = trim(&text);
        match (reading, cell) {
            (Reading::Numbers(_), Cell::Number(value)) | (_, Cell::Date(value)) => Some(value),
            (Reading::Numbers(mark), _) => {
                values::number(text, values::plain(text, true), false).0[mark]
            }
            (Reading::Dates(at), _) => dates::parse(text, self.pattern(grammar))?.readings[at],
            (Reading::Text, _) => None,
        }
    }

    /// How the column was written, for a model to remember. Numbers and dates as programs write them
    /// settle nothing, so that a table gives the same model from every format.
    pub(super) fn notation(&self, reading: Reading, grammar: &Grammar) -> Notation {
        let notation = match reading {
            Reading::Numbers(_) => {
                let shown = self.numbers.only.iter().position(Option::is_some);
                let mark = self.numbers.used.or(shown).or(grammar.shown_decimal);
                let is_usual = !grammar.may_group_with_points && self.numbers.written.is_none();
                let mark = grammar.stated_decimal.or(mark.filter(|&it| it != POINT || !is_usual));
                let decimal = mark.map(|at| [Decimal::Point, Decimal::Comma][at]);
                let unit = self.units.first().map(|it| it.0);
                let unit = unit.filter(|unit| !durations::UNITS.contains(unit));
                Notation::default().with_decimal(decimal).with_unit(unit)
            }
            Reading::Dates(order) => {
                let stated = self.pattern(grammar).map(|pattern| &pattern.text[..]);
                let form = self.date_forms.map(|forms| forms[order]);
                Notation::default().with_date_format(stated.or(form).map(Into::into))
            }
            Reading::Text => Notation::default(),
        };
        let Some(markers) = &grammar.stated_markers else { return notation };
        let value = |marker: &String| match reading {
            Reading::Dates(_) => self.value(reading, Cell::Text(marker), grammar),
            _ => self.value(reading, Cell::Text(marker), grammar).or(numbers::plain(marker)),
        };
        notation.with_markers(markers).with_missing_values(markers.iter().filter_map(value))
    }

    /// A cell whose reading is worth reporting, and what it became.
    pub(super) fn example(&self, reading: Reading, grammar: &Grammar) -> Option<(String, String)> {
        let is_date = matches!(reading, Reading::Dates(_));
        let kind = if is_date { &self.dates } else { &self.numbers };
        let unclear = kind.unclear.as_ref().filter(|_| reading != Reading::Numbers(POINT));
        let text = &unclear.or(kind.written.as_ref())?.text;
        let value = self.value(reading, Cell::Text(text), grammar)?;
        let cell = if is_date { Cell::Date(value) } else { Cell::Number(value) };
        Some((text.clone(), cell.text().into()))
    }
}

fn refuse_stray(kind: &Evidence, column: &str, expected: &'static str) -> Result<()> {
    let wrong = |column, value| ErrorKind::WrongKind { column, value, expected };
    kind.stray.as_ref().map_or(Ok(()), |stray| Err(stray.fault(column, wrong)))
}
