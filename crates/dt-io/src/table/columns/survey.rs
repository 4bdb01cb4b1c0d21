//! What a column's cells look like, and what follows from that.

use dt_core::Notation;
use dt_core::internal::truth;

use super::conventions::{
    COMMA, Context, DAY_FIRST, Evidence, Example, POINT, clash, position, remember,
};
use crate::table::Decimal;
use crate::table::grid::{Cell, Row};
use crate::table::values::{Grammar, dates, durations, numbers, trim};
use crate::{ErrorKind, Result};

/// How a column is read, with the position of its convention in [`Readings`].
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Numbers(usize),
    Dates(usize),
    Text,
}

/// What one cell turned out to be.
pub(super) enum Seen {
    Missing,
    /// A number or date whose value needs no convention but the usual.
    Ready(f64),
    /// A number or date that has to wait for the column's convention.
    Written,
    Text,
}

#[derive(Default)]
pub(in crate::table) struct Survey {
    /// Whether `true` and `false` are 1 and 0, as they are in a column that has to be numbers.
    takes_booleans: bool,
    filled: usize,
    numbers: Evidence,
    dates: Evidence,
    /// A number with marks or signs, and a date that is written as text.
    dressed_number: Option<Example>,
    text_date: Option<Example>,
    /// A date whose first number may be its year.
    year_or_day: Option<Example>,
    pub(super) has_short_year: bool,
    /// A date whose year of two digits could be in either century.
    doubtful_year: Option<Example>,
    /// The patterns of a date that has a day and a month in either order, and the model's pattern.
    date_forms: Option<[&'static str; 2]>,
    pattern: Option<dates::Pattern>,
    /// Whether digits had a leading zero, and a whole number that a double would round.
    has_padded: bool,
    long: Option<Example>,
    /// A number without a unit, and the first two different units.
    bare: Option<Example>,
    units: Vec<(char, Example)>,
    marker: Option<Example>,
    markers: usize,
}

impl Survey {
    pub(super) fn new(takes_booleans: bool) -> Self {
        Self { takes_booleans, ..Self::default() }
    }

    pub(super) fn remember(&mut self, notation: &Notation) {
        self.numbers.remembered = notation.decimal().map(position);
        self.pattern = notation.date_format().map(dates::Pattern::remembered);
        self.dates.remembered = self.pattern.as_ref().and_then(dates::Pattern::order);
    }

    fn pattern<'a>(&'a self, grammar: &'a Grammar) -> Option<&'a dates::Pattern> {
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
                text.contains('.') || numbers::is_padded(text) || numbers::is_long(text, number)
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

    /// As [`Self::add_familiar`], for fractions that were parsed as their rows were split. They are
    /// all copied before any is tested, so that their cache misses overlap.
    pub(super) fn add_known(
        &mut self,
        rows: &[Row<'_>],
        column: usize,
        grammar: &Grammar,
        values: &mut Vec<f64>,
    ) -> usize {
        if !self.has_plain_numbers() || self.numbers.only[POINT].is_none() {
            return 0;
        }
        let start = values.len();
        values.extend(rows.iter().map(|row| row.known_number(column)));
        let count =
            values[start..].iter().take_while(|&&it| !grammar.is_missing_number(it)).count();
        values.truncate(start + count);
        self.count_numbers(count)
    }

    fn has_plain_numbers(&self) -> bool {
        self.bare.is_some() && self.dates.stray.is_some()
    }

    fn count_numbers(&mut self, count: usize) -> usize {
        self.filled += count;
        self.numbers.cells += count;
        count
    }

    pub(super) fn examine(&mut self, cell: Cell<'_>, line: u64, grammar: &Grammar) -> Seen {
        if grammar.is_missing(cell) {
            self.add_missing(&cell.text(), 1, line);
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
        remember(&mut self.text_date, text, line);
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
        let plain = numbers::plain(text).or_else(|| truth(text).filter(|_| self.takes_booleans));
        let (readings, unit) = match plain {
            Some(_) if is_typed || !text.contains('.') => ([plain; 2], None),
            _ => number_or_duration(text).map_or(([plain, None], None), |n| (n.readings, n.unit)),
        };
        self.numbers.add(readings, text, line);
        if readings == [None; 2] {
            return Seen::Text;
        }
        self.has_padded |= numbers::is_padded(text);
        if !is_typed && plain.is_some_and(|number| numbers::is_long(text, number)) {
            remember(&mut self.long, text, line);
        }
        match unit {
            None => remember(&mut self.bare, text, line),
            Some(unit) if self.units.len() < 2 && self.units.iter().all(|seen| seen.0 != unit) => {
                self.units.push((unit, Example { text: text.into(), line }));
            }
            Some(_) => {}
        }
        plain.map(Seen::Ready).unwrap_or_else(|| {
            remember(&mut self.dressed_number, text, line);
            Seen::Written
        })
    }

    /// Counts cells that were read as missing, unless they are simply empty.
    pub(super) fn add_missing(&mut self, text: &str, cells: usize, line: u64) {
        if !trim(text).is_empty() {
            remember(&mut self.marker, trim(text), line);
            self.markers += cells;
        }
    }

    pub(super) fn forget_markers(&mut self) {
        (self.marker, self.markers) = (None, 0);
    }

    pub(super) fn markers(&self) -> Option<(&str, usize)> {
        self.marker.as_ref().map(|marker| (&marker.text[..], self.markers))
    }

    pub(in crate::table) fn is_empty(&self) -> bool {
        self.filled == 0
    }

    pub(in crate::table) fn has_only_quantities(&self) -> bool {
        self.filled > 0 && self.numbers.cells.max(self.dates.cells) == self.filled
    }

    /// The evidence of a column that holds nothing but numbers.
    pub(super) fn of_numbers(&self) -> Option<&Evidence> {
        (self.numbers.cells == self.filled).then_some(&self.numbers)
    }

    pub(super) fn has_only_dates(&self) -> bool {
        self.filled > 0 && self.dates.cells == self.filled
    }

    /// Whether the numbers are all bare digits, and some have leading zeros or are too long.
    pub(super) fn has_codes(&self) -> bool {
        let Evidence { only: [None, None], unclear: None, .. } = self.numbers else { return false };
        (self.has_padded || self.long.is_some())
            && self.dressed_number.is_none()
            && !self.has_only_dates()
    }

    /// A whole number that a double would round, in a column of nothing but numbers.
    pub(in crate::table) fn long_number(&self) -> Option<&str> {
        self.long.as_ref().filter(|_| self.has_only_quantities()).map(|example| &example.text[..])
    }

    /// Whether a number had a unit, as an amount of money has.
    pub(in crate::table) fn has_unit(&self) -> bool {
        !self.units.is_empty()
    }

    /// A cell whose reading is worth reporting.
    pub(super) fn example(&self, reading: Reading) -> Option<&Example> {
        match reading {
            Reading::Numbers(POINT) => self.dressed_number.as_ref(),
            Reading::Numbers(_) => self.numbers.unclear.as_ref().or(self.dressed_number.as_ref()),
            Reading::Dates(_) => self.dates.unclear.as_ref().or(self.text_date.as_ref()),
            Reading::Text => None,
        }
    }

    /// The reading that the cells themselves suggest.
    pub(super) fn infer(&mut self, column: &str, context: &Context) -> Result<Reading> {
        // Dates come first: under a pattern such as %Y%m%d they are numbers too.
        if self.dates.stray.is_none() && self.filled > 0 {
            return self.as_dates(column, context);
        }
        if self.numbers.stray.is_none() {
            return self.as_numbers(column, context);
        }
        for (kind, mostly) in [(&self.numbers, "numbers"), (&self.dates, "dates")] {
            if let Some(stray) = kind.stray.as_ref().filter(|_| 10 * kind.cells >= 9 * self.filled)
            {
                let (column, value) = (column.into(), stray.text.clone());
                return Err(ErrorKind::StrayText { column, value, mostly }.at(stray.line));
            }
        }
        Ok(Reading::Text)
    }

    pub(super) fn as_numbers(&mut self, column: &str, context: &Context) -> Result<Reading> {
        refuse_stray(&self.numbers, column, "numbers")?;
        match (&self.units[..], &self.bare) {
            ([(_, one), (_, other)], _) => return Err(clash(column, one, other)),
            ([(unit, one)], Some(other)) if *unit == '%' || durations::UNITS.contains(unit) => {
                return Err(clash(column, one, other));
            }
            _ => {}
        }
        let shown = self.numbers.convention(column, context.stated_decimal, "--decimal")?;
        let Some(unclear) = &self.numbers.unclear else {
            let needs_comma = self.numbers.only[COMMA].is_some();
            return Ok(Reading::Numbers(if needs_comma { COMMA } else { POINT }));
        };
        self.numbers.used = shown
            .or(context.heard_decimal())
            .or(self.numbers.remembered)
            .or(context.usual_decimal(&unclear.text));
        self.numbers.used.map(Reading::Numbers).ok_or_else(|| {
            let (column, value) = (column.into(), unclear.text.clone());
            ErrorKind::AmbiguousNumber { column, value }.at(unclear.line)
        })
    }

    pub(super) fn as_dates(&mut self, column: &str, context: &Context) -> Result<Reading> {
        refuse_stray(&self.dates, column, "dates")?;
        if let Some(doubtful) = &self.doubtful_year {
            let (column, value) = (column.into(), doubtful.text.clone());
            return Err(ErrorKind::AmbiguousCentury { column, value }.at(doubtful.line));
        }
        let shown = self.dates.convention(column, context.stated_order, "--date-format")?;
        let (order, stated) =
            (shown.or(self.dates.remembered), context.stated_order.or(self.dates.remembered));
        self.dates.used = order.filter(|_| self.dates.unclear.is_some());
        let unclear = match order {
            None => self.dates.unclear.as_ref().or(self.year_or_day.as_ref()),
            Some(DAY_FIRST) if stated != order => self.year_or_day.as_ref(),
            Some(_) => None,
        };
        match unclear {
            None => Ok(Reading::Dates(order.unwrap_or(DAY_FIRST))),
            Some(unclear) => {
                let (column, value) = (column.into(), unclear.text.clone());
                Err(ErrorKind::AmbiguousDate { column, value }.at(unclear.line))
            }
        }
    }

    /// The value of a cell that is not missing, once the column was found to be read this way.
    pub(super) fn value(&self, reading: Reading, cell: Cell<'_>, grammar: &Grammar) -> Option<f64> {
        let text = cell.text();
        let text = trim(&text);
        match (reading, cell) {
            (Reading::Numbers(_), Cell::Number(value)) | (_, Cell::Date(value)) => Some(value),
            (Reading::Numbers(mark), _) => {
                let plain = || numbers::plain(text).or_else(|| truth(text));
                number_or_duration(text).map_or_else(plain, |n| n.readings[mark])
            }
            (Reading::Dates(order), _) => {
                dates::parse(text, self.pattern(grammar))?.readings[order]
            }
            (Reading::Text, _) => None,
        }
    }

    /// The decimal mark or date format that was settled. Numbers and dates as programs write them
    /// settle none, so that a table gives the same model from every format.
    pub(super) fn notation(
        &self,
        reading: Reading,
        context: &Context,
        grammar: &Grammar,
    ) -> Notation {
        match reading {
            Reading::Numbers(_) => {
                let shown = self.numbers.only.iter().position(Option::is_some);
                let mark = self.numbers.used.or(shown).or(context.heard_decimal());
                let is_usual = !context.may_group_with_points && self.dressed_number.is_none();
                let mark = context.stated_decimal.or(mark.filter(|&it| it != POINT || !is_usual));
                Notation::default()
                    .with_decimal(mark.map(|at| [Decimal::Point, Decimal::Comma][at]))
            }
            Reading::Dates(order) => {
                let stated = self.pattern(grammar).map(|pattern| &pattern.text[..]);
                let form = self.date_forms.map(|forms| forms[order]);
                Notation::default().with_date_format(stated.or(form).map(Into::into))
            }
            Reading::Text => Notation::default(),
        }
    }
}

fn number_or_duration(text: &str) -> Option<numbers::Written> {
    let in_seconds =
        |(seconds, unit)| numbers::Written { readings: [Some(seconds); 2], unit: Some(unit) };
    numbers::parse(text).or_else(|| durations::parse(text).map(in_seconds))
}

fn refuse_stray(kind: &Evidence, column: &str, expected: &'static str) -> Result<()> {
    kind.stray.as_ref().map_or(Ok(()), |stray| {
        let (column, value) = (column.into(), stray.text.clone());
        Err(ErrorKind::WrongKind { column, value, expected }.at(stray.line))
    })
}

impl Reading {
    /// Whether the values that were [ready](Seen::Ready) are right under this reading.
    pub(super) fn keeps_ready_values(self) -> bool {
        matches!(self, Self::Numbers(POINT) | Self::Dates(_))
    }
}
