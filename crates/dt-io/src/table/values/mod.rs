//! What the text of one cell can mean.

pub(super) mod dates;
pub(super) mod durations;
pub(super) mod numbers;

pub(super) use dt_core::internal::{tidy as clean, trim};

use dt_core::Notation;
use dt_core::internal::truth;

use super::grid::Cell;
use super::{Decimal, TableReader};
use crate::Result;

const DEFAULT_MARKERS: [&str; 6] = ["NA", "N/A", "#N/A", "NaN", "null", "?"];

/// A cell's value under each of two conventions, where it has one: a decimal point and a decimal
/// comma, or the day first and the month first.
pub(super) type Readings = [Option<f64>; 2];

/// Positions in [`Readings`].
pub(super) const POINT: usize = Decimal::Point as usize;
pub(super) const COMMA: usize = Decimal::Comma as usize;
pub(super) const DAY_FIRST: usize = 0;

/// Whether the text is a number, a duration or a date, under any convention.
pub(super) fn is_quantity(text: &str) -> bool {
    numbers::is_number(text)
        || durations::parse(trim(text)).is_some()
        || dates::parse(trim(text), None).is_some()
}

/// The readings of trimmed text as a number, and its unit. `plain` is its value as programs write one.
#[inline]
pub(super) fn number(text: &str, plain: Option<f64>, is_typed: bool) -> (Readings, Option<char>) {
    match plain {
        Some(_) if is_typed || !text.contains('.') => ([plain; 2], None),
        _ => durations::or_number(text).map_or(([plain, None], None), |n| (n.readings, n.unit)),
    }
}

/// The value of a number as programs write one, or of a boolean if those count.
#[inline]
pub(super) fn plain(text: &str, takes_booleans: bool) -> Option<f64> {
    numbers::plain(text).or_else(|| truth(text).filter(|_| takes_booleans))
}

/// Whether a word is one of those in a `list`, whatever the case of its ASCII letters.
pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it.eq_ignore_ascii_case(word))
}

/// What the options, and the table as a whole, say about its values.
#[derive(Clone)]
pub(super) struct Grammar {
    /// The missing markers that apply, and those that the user named, if any.
    missing: Notation,
    pub(super) stated_markers: Option<Vec<String>>,
    pub(super) pattern: Option<dates::Pattern>,
    pub(super) ignore_case: Option<bool>,
    /// The decimal mark that the user named, and the one that the columns of numbers agree on.
    pub(super) stated_decimal: Option<usize>,
    pub(super) shown_decimal: Option<usize>,
    /// Whether the table may come from a place where a point separates thousands. A comma between
    /// values says that it does not, and formats other than text store their numbers as numbers.
    pub(super) may_group_with_points: bool,
}

impl Grammar {
    pub(super) fn new(options: &TableReader) -> Result<Self> {
        let own = options.na.clone().unwrap_or_else(|| DEFAULT_MARKERS.map(String::from).into());
        Ok(Self {
            stated_markers: options.na.clone(),
            missing: Notation::default().with_markers(own.iter().chain(&options.remembered)),
            pattern: options.date_format.as_deref().map(dates::Pattern::new).transpose()?,
            ignore_case: options.ignore_case,
            stated_decimal: options.decimal.map(|mark| mark as usize),
            shown_decimal: None,
            may_group_with_points: false,
        })
    }

    #[inline]
    pub(super) fn is_missing_number(&self, number: f64) -> bool {
        self.missing.read(number).is_nan()
    }

    /// How many `numbers` come before the first that is missing. As a rule all do, which is quick to tell.
    pub(super) fn before_missing(&self, numbers: &[f64]) -> usize {
        let has_gap = numbers.iter().fold(false, |has, it| has | it.is_nan());
        if !has_gap && self.missing.missing_values().is_empty() {
            return numbers.len();
        }
        numbers.iter().take_while(|&&it| !self.is_missing_number(it)).count()
    }

    pub(super) fn is_missing(&self, cell: Cell<'_>) -> bool {
        match cell {
            Cell::Text(text) => trim(text).is_empty() || self.missing.is_marker(text),
            Cell::Number(number) => self.is_missing_number(number),
            Cell::Date(_) => false,
        }
    }

    /// The same for a column of text. A marker that `is_category` there, such as `NA` for Namibia,
    /// stays one, unless the user named the markers.
    pub(super) fn is_missing_text(&self, text: &str, is_category: impl Fn(&str) -> bool) -> bool {
        self.is_missing(Cell::Text(text))
            && (trim(text).is_empty() || self.stated_markers.is_some() || !is_category(text))
    }
}
