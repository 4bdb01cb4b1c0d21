//! What the text of one cell can mean.

pub(super) mod dates;
pub(super) mod durations;
pub(super) mod numbers;

pub(super) use dt_core::internal::{tidy as clean, trim};

use super::TableReader;
use super::grid::Cell;
use crate::Result;

const DEFAULT_MARKERS: [&str; 6] = ["NA", "N/A", "#N/A", "NaN", "null", "?"];

/// A cell's value under each of two conventions, where it has one: a decimal point and a decimal
/// comma, or the day first and the month first.
pub(super) type Readings = [Option<f64>; 2];

/// Whether the text is a number, a duration or a date, under any convention.
pub(super) fn is_quantity(text: &str) -> bool {
    numbers::is_number(text)
        || durations::parse(trim(text)).is_some()
        || dates::parse(trim(text), None).is_some()
}

/// The reader's options for values, ready to use.
pub(super) struct Grammar {
    /// In lower case.
    markers: Vec<String>,
    /// The markers that are numbers, such as -999, which match however they are written.
    marker_numbers: Vec<f64>,
    pub(super) pattern: Option<dates::Pattern>,
}

impl Grammar {
    pub(super) fn new(options: &TableReader) -> Result<Self> {
        let mut markers: Vec<String> = match &options.na {
            Some(markers) => markers.iter().map(|marker| clean(marker).to_lowercase()).collect(),
            None => DEFAULT_MARKERS.map(str::to_lowercase).into(),
        };
        markers.extend(options.remembered.iter().cloned());
        let marker_numbers = markers.iter().filter_map(|marker| numbers::plain(marker)).collect();
        let pattern = options.date_format.as_deref().map(dates::Pattern::new).transpose()?;
        Ok(Self { markers, marker_numbers, pattern })
    }

    #[inline]
    pub(super) fn is_missing_number(&self, number: f64) -> bool {
        number.is_nan() || self.marker_numbers.contains(&number)
    }

    pub(super) fn is_missing(&self, cell: Cell<'_>) -> bool {
        let text = match cell {
            Cell::Text(text) => trim(text),
            Cell::Number(number) => return self.is_missing_number(number),
            Cell::Date(_) => return false,
        };
        let is_marker = if text.is_ascii() {
            self.markers.iter().any(|marker| marker.eq_ignore_ascii_case(text))
        } else {
            self.has_marker_beyond_ascii() && self.markers.contains(&clean(text).to_lowercase())
        };
        let is_marker_number = |number| self.marker_numbers.contains(&number);
        text.is_empty()
            || is_marker
            || (!self.marker_numbers.is_empty()
                && numbers::plain(text).is_some_and(is_marker_number))
    }

    fn has_marker_beyond_ascii(&self) -> bool {
        self.markers.iter().any(|marker| !marker.is_ascii())
    }
}
