use std::collections::HashMap;

use crate::cell::numbers;
use crate::text::{tidy, trim};
use crate::values::{Selection, Values};
use crate::{ColumnKind, Error, Field, Levels, Notation, Number, Result, Text};

/// A named column of numbers, dates or text. Clones share their values.
#[derive(Clone, Debug)]
pub struct Column {
    field: Field,
    values: Values,
}

impl Column {
    /// The codes of a column of text must be those of its categories.
    #[doc(hidden)]
    pub fn new(name: impl Into<String>, kind: ColumnKind, values: impl Into<Values>) -> Self {
        Self::of(Field::new(name, kind), values)
    }

    /// As [`Column::new`], for a field that is already described.
    #[doc(hidden)]
    pub fn of(field: Field, values: impl Into<Values>) -> Self {
        Self { field, values: values.into() }
    }

    /// The same column, with a record of how it was written, which a model that learns from it
    /// keeps. The values stay as they are, so any markers must already be missing values.
    #[must_use]
    pub fn with_notation(self, notation: Notation) -> Self {
        Self { field: self.field.with_notation(notation), ..self }
    }

    /// A column of numbers, where NaN or `None` is missing. A `Vec<f64>` is not copied.
    pub fn numeric(name: impl Into<String>, values: impl IntoIterator<Item = impl Number>) -> Self {
        Self::new(name, ColumnKind::Numeric, numbers(values))
    }

    /// A column of dates, as seconds since 1970-01-01 00:00 UTC, where NaN or `None` is missing.
    pub fn date(name: impl Into<String>, seconds: impl IntoIterator<Item = impl Number>) -> Self {
        Self::new(name, ColumnKind::Date, numbers(seconds))
    }

    /// A column of text, where `None` is missing. It holds the text as it is; a learner trims it
    /// and takes blank text for a missing value, and a model matches it by [`Levels::code`].
    pub fn categorical(
        name: impl Into<String>,
        cells: impl IntoIterator<Item = impl Text>,
    ) -> Self {
        let mut seen: HashMap<String, usize> = HashMap::new();
        let mut names = Vec::new();
        let mut code = |text: &str| {
            seen.get(text).copied().unwrap_or_else(|| {
                seen.insert(text.to_owned(), names.len());
                names.push(text.to_owned());
                names.len() - 1
            })
        };
        let codes: Vec<f64> = cells
            .into_iter()
            .map(|cell| cell.text().map_or(f64::NAN, |text| code(&text) as f64))
            .collect();
        let rows = codes.len();
        Self::sorted(&Field::new(name, ColumnKind::Numeric), &names, codes, 0..rows)
    }

    /// A column of text from a dictionary and each row's position in it. The dictionary may
    /// be in any order and repeat itself; entries that no row uses are dropped.
    ///
    /// # Errors
    /// If a position is outside the dictionary.
    pub fn from_dictionary(
        name: impl Into<String>,
        dictionary: &[impl AsRef<str>],
        positions: impl IntoIterator<Item = Option<usize>>,
    ) -> Result<Self> {
        let name = name.into();
        let codes: Vec<f64> =
            positions.into_iter().map(|at| at.map_or(f64::NAN, |at| at as f64)).collect();
        if let Some(code) = codes.iter().find(|&&code| code >= dictionary.len() as f64) {
            return Err(Error::Unsuitable(format!(
                "column {name:?} has no category number {code}"
            )));
        }
        let rows = codes.len();
        Ok(Self::sorted(&Field::new(name, ColumnKind::Numeric), dictionary, codes, 0..rows))
    }

    /// Recodes to the sorted levels that `rows` use. Other levels become missing.
    fn sorted(
        field: &Field,
        dictionary: &[impl AsRef<str>],
        codes: Vec<f64>,
        rows: impl Iterator<Item = usize>,
    ) -> Self {
        let mut used = vec![false; dictionary.len()];
        for code in rows.map(|row| codes[row]).filter(|code| !code.is_nan()) {
            used[code as u32 as usize] = true;
        }
        let entries = dictionary.iter().map(AsRef::as_ref).zip(used);
        let levels = Levels::new(entries.clone().filter(|entry| entry.1).map(|entry| entry.0));
        let new_codes: Vec<_> =
            entries.map(|(text, used)| used.then(|| levels.code(text)).flatten()).collect();
        Self::of(field.with_levels(levels), recode(codes, &new_codes))
    }

    /// The same column, knowing only the levels of `rows`.
    pub(crate) fn with_levels_of(&self, rows: impl Iterator<Item = usize>) -> Self {
        match self.field.levels() {
            Some(levels) => Self::sorted(&self.field, levels.names(), self.values().into(), rows),
            None => self.clone(),
        }
    }

    /// The same column with [tidied](Levels::tidied) levels.
    pub(crate) fn tidied(&self) -> Self {
        let names = self.field.levels().map_or(&[][..], Levels::names);
        if names.iter().all(|name| !name.is_empty() && tidy(name) == *name) {
            return self.clone();
        }
        let levels = Levels::tidied(names.iter().map(String::as_str));
        let new_codes: Vec<_> = names.iter().map(|name| levels.code(name)).collect();
        let codes = recode(self.values().into(), &new_codes);
        Self::of(self.field.with_levels(levels), codes)
    }

    /// A column of numbers as the text that they are written with.
    pub(crate) fn spelled(&self) -> Self {
        let text = |value: &f64| (!value.is_nan()).then(|| value.to_string());
        Self::categorical(self.name(), self.values.to_dense().iter().map(text))
    }

    /// Whether every row is missing, blank or one of these markers.
    pub(crate) fn is_blank(&self, notation: &Notation) -> bool {
        let names = self.field.levels().map(Levels::names);
        let is_missing = |text: &str| trim(text).is_empty() || notation.is_marker(text);
        let is_blank = |code: f64| names.is_some_and(|names| is_missing(&names[code as usize]));
        self.values.sparse().is_none()
            && self.values().iter().all(|&value| value.is_nan() || is_blank(value))
    }

    pub(crate) fn select(&self, rows: &Selection<'_>) -> Self {
        Self { field: self.field.clone(), values: self.values.select(rows) }
    }

    /// The column's name.
    pub fn name(&self) -> &str {
        self.field.name()
    }

    /// The column's name and kind.
    pub fn field(&self) -> &Field {
        &self.field
    }

    /// One value per row, as [`ColumnKind`] describes. A column of a [sparse](crate::Table::from_csr)
    /// table takes the memory of a dense one from then on.
    pub fn values(&self) -> &[f64] {
        self.values.as_slice()
    }

    /// The values, in the form that they are kept in.
    #[doc(hidden)]
    #[inline]
    pub fn kept(&self) -> &Values {
        &self.values
    }
}

/// Equal columns have their gaps in the same rows.
impl PartialEq for Column {
    fn eq(&self, other: &Self) -> bool {
        let same = |(a, b): (&f64, &f64)| a == b || (a.is_nan() && b.is_nan());
        self.field == other.field
            && self.values.rows() == other.values.rows()
            && self.values.to_dense().iter().zip(other.values.to_dense().iter()).all(same)
    }
}

fn recode(mut codes: Vec<f64>, new_codes: &[Option<usize>]) -> Vec<f64> {
    let new = Vec::from_iter(new_codes.iter().map(|new| new.map_or(f64::NAN, |it| it as f64)));
    for code in codes.iter_mut().filter(|code| !code.is_nan()) {
        *code = new[*code as u32 as usize];
    }
    codes
}
