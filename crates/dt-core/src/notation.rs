//! How the training table wrote a column, which a model remembers.

use crate::text::{tidy, trim};

/// The mark between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Decimal {
    /// As in `1,234.5`.
    Point,
    /// As in `1.234,5`.
    Comma,
}

/// How the training table wrote a column: its missing markers, decimal mark, unit and date format.
///
/// A table reader gives it to each [`Column`](crate::Column), whose [`Field`](crate::Field) takes
/// it into the model. The markers then mean a missing value in whatever the model is given, and
/// the rest settles text that could be read in two ways.
///
/// ```
/// use dt_core::Notation;
///
/// let notation = Notation::default().with_markers(["-999", "Unknown"]);
/// assert!(notation.is_marker(" unknown") && notation.is_marker("-999.0"));
/// assert_eq!(notation.missing_values(), [-999.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct Notation {
    markers: Option<Vec<String>>,
    missing_values: Vec<f64>,
    decimal: Option<Decimal>,
    unit: Option<char>,
    date_format: Option<String>,
    first_index: Option<usize>,
    is_dense: bool,
}

/// No missing value is NaN.
impl Eq for Notation {}

impl Notation {
    /// That of a column which was never text.
    pub(crate) const NONE: &Self = &Self {
        markers: None,
        missing_values: Vec::new(),
        decimal: None,
        unit: None,
        date_format: None,
        first_index: None,
        is_dense: false,
    };

    /// The texts that the user named as missing. Those that are plain numbers become the
    /// [missing values](Self::missing_values).
    pub fn with_markers(self, markers: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut markers = Vec::from_iter(markers.into_iter().map(|it| folded(it.as_ref())));
        markers.sort_unstable();
        markers.dedup();
        let numbers = Vec::from_iter(markers.iter().filter_map(|marker| marker.parse().ok()));
        Self { markers: Some(markers), ..self }.with_missing_values(numbers)
    }

    /// What the markers stand for in this column, in place of their plain numbers: the seconds of
    /// `9999-12-31` among dates, or −9.5 for `-9,5`.
    #[doc(hidden)]
    pub fn with_missing_values(self, values: impl IntoIterator<Item = f64>) -> Self {
        let values = values.into_iter().filter(|value| !value.is_nan());
        let mut missing_values = Vec::from_iter(values.flat_map(|it| [it + 0.0, widened(it)]));
        missing_values.sort_unstable_by(f64::total_cmp);
        missing_values.dedup();
        Self { missing_values, ..self }
    }

    /// The decimal mark of the column's numbers.
    #[doc(hidden)]
    pub fn with_decimal(self, decimal: Option<Decimal>) -> Self {
        Self { decimal, ..self }
    }

    /// The currency sign or `%` that the column's numbers had.
    #[doc(hidden)]
    pub fn with_unit(self, unit: Option<char>) -> Self {
        Self { unit, ..self }
    }

    /// The `strftime` pattern of the column's dates, such as `%d/%m/%Y`.
    #[doc(hidden)]
    pub fn with_date_format(self, date_format: Option<String>) -> Self {
        Self { date_format, ..self }
    }

    /// For the first column of an svmlight file: whether the file's indices start at 0 or 1.
    #[doc(hidden)]
    pub fn with_first_index(self, first_index: Option<usize>) -> Self {
        Self { first_index, ..self }
    }

    /// For a model's first column: whether it refuses sparse rows, since its maker read their zeros as missing.
    #[doc(hidden)]
    pub fn with_dense(self, is_dense: bool) -> Self {
        Self { is_dense, ..self }
    }

    #[doc(hidden)]
    pub fn is_dense(&self) -> bool {
        self.is_dense
    }

    /// The markers, trimmed and in lower case, if the user named any in place of the usual ones.
    pub fn markers(&self) -> Option<&[String]> {
        self.markers.as_deref()
    }

    /// The numbers, or the seconds of dates, that count as missing.
    #[inline]
    pub fn missing_values(&self) -> &[f64] {
        &self.missing_values
    }

    /// The decimal mark, if the table or the user settled one.
    pub fn decimal(&self) -> Option<Decimal> {
        self.decimal
    }

    /// The currency sign or `%`, if the numbers had one.
    pub fn unit(&self) -> Option<char> {
        self.unit
    }

    /// The pattern of dates, if the table or the user settled one.
    pub fn date_format(&self) -> Option<&str> {
        self.date_format.as_deref()
    }

    /// Whether the column's dates look like ISO 8601's, but have the day before the month.
    #[doc(hidden)]
    pub fn has_dates_like_iso(&self) -> bool {
        self.date_format().is_some_and(|it| it.replace('-', "").starts_with("%Y%d"))
    }

    /// What the indices start at, if this was the first column of an svmlight file.
    pub fn first_index(&self) -> Option<usize> {
        self.first_index
    }

    /// Whether text is one of the markers, in any letter case, or by its value as a number.
    pub fn is_marker(&self, text: &str) -> bool {
        let Some(markers) = self.markers() else { return false };
        let text = trim(text);
        let is_listed = match text.is_ascii() {
            true => markers.iter().any(|marker| marker.eq_ignore_ascii_case(text)),
            false => markers.iter().any(|marker| !marker.is_ascii() && *marker == folded(text)),
        };
        let is_value = || text.parse().is_ok_and(|number| self.missing_values.contains(&number));
        is_listed || (!self.missing_values.is_empty() && is_value())
    }

    /// What is true of the tables of both, unless they had different markers.
    pub(crate) fn shared(&self, other: &Self) -> Option<Self> {
        fn settled<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<T> {
            if a == b { a } else { a.xor(b) }
        }
        let values = self.missing_values.iter().chain(&other.missing_values).copied();
        (self.markers == other.markers).then(|| {
            let date_format = settled(self.date_format(), other.date_format()).map(Into::into);
            let both = self.clone().with_missing_values(values).with_date_format(date_format);
            let both = both.with_unit(settled(self.unit, other.unit));
            both.with_decimal(settled(self.decimal, other.decimal))
        })
    }

    /// NaN in place of a value that counts as missing.
    #[inline]
    #[doc(hidden)]
    pub fn read(&self, value: f64) -> f64 {
        if self.missing_values.contains(&value) { f64::NAN } else { value }
    }
}

fn folded(text: &str) -> String {
    tidy(text).to_lowercase()
}

/// What a marker such as −999.9 has become in a column of 32 bits. One that no longer prints the
/// same there, such as 999,999,999, has become another number.
fn widened(marker: f64) -> f64 {
    let narrow = marker as f32;
    (if narrow.to_string().parse() == Ok(marker) { narrow.into() } else { marker }) + 0.0
}
