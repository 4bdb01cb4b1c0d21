//! Tells svmlight from other tables by their first lines.

use std::io::Read;
use std::path::Path;

use super::super::TableReader;
use super::super::formats;
use super::super::source::Origin;
use super::lines::{Svmlight, words};
use super::numbering::index_of;
use super::refuse;
use crate::{ErrorKind, Result, Schema};

/// Enough for a whole block of Zstandard, and so for the first lines of any text.
const OPENING_BYTES: u64 = 1 << 18;

/// A table that is open at its start.
pub(in crate::table) enum Found<'a> {
    Svmlight(Svmlight<'a>),
    Other(Origin<'a>),
}

impl<'a> Found<'a> {
    /// Options that are about cells say that the table has some. A lone number on each line is a
    /// column, unless svmlight `is_expected`, where it is the label of a row of zeros.
    pub(in crate::table) fn at(
        origin: Origin<'a>,
        options: &TableReader,
        is_expected: bool,
    ) -> Result<Self> {
        if options.delimiter.is_some() || options.header.is_some() || options.skip_rows.is_some() {
            return Ok(Self::Other(origin));
        }
        let ((origin, opening), mut text) = (origin.peek(OPENING_BYTES)?, Vec::new());
        if let Some((start, _)) = formats::unpacked(&opening, &opening[..])? {
            // The start of an archive ends in an error.
            drop(start.take(OPENING_BYTES).read_to_end(&mut text));
        }
        let text = String::from_utf8_lossy(&text);
        let first = text.lines().find_map(|line| words(line).next());
        let is_expected = is_expected || options.first_index.is_some();
        let Some(first) = first.filter(|_| is_svmlight(&text).unwrap_or(is_expected)) else {
            return Ok(Self::Other(origin));
        };
        if options.na.is_some() {
            return refuse("na", "cannot be used, as a missing value is written 3:nan,");
        }
        if options.first_index.is_some_and(|first| first > 1) {
            return refuse("first_index", "must be 0 or 1");
        }
        let (bytes, archive) =
            formats::unpacked(&opening, origin.into_reader()?)?.ok_or(ErrorKind::EmptyTable)?;
        Ok(Self::Svmlight(Svmlight::new(bytes, archive, !first.contains(':'), options.first_index)))
    }
}

/// Whether a file is named as svmlight, perhaps with a further ending such as `.gz`.
pub(in crate::table) fn is_named(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split('.').skip(1).any(|ending| ["svm", "svmlight", "libsvm"].contains(&ending))
}

/// Whether a model needs an index that one column without a header, `x0`, would not give it.
pub(in crate::table) fn is_needed(schema: &Schema, needed: &[bool]) -> bool {
    let mut fields = schema.fields().iter().zip(needed);
    fields.any(|(field, &is_needed)| is_needed && index_of(field.name()).is_some_and(|it| it > 0))
}

/// Whether the first line of more than a label is one of svmlight. No header of a table is.
fn is_svmlight(text: &str) -> Option<bool> {
    let is_number = |word: &str| word.parse::<f64>().is_ok();
    let is_pair = |word: &str| {
        word.split_once(':')
            .is_some_and(|(index, _)| index == "qid" || index.parse::<u64>().is_ok())
    };
    // Without a label, or with a weight on it. `08:30` is a time of day.
    let is_other_start = |word: &str| {
        word.split_once(':').is_some_and(|(left, right)| {
            (left == "qid" || is_number(left))
                && is_number(right)
                && !matches!(left.as_bytes(), [b'0', _])
        })
    };
    text.lines().find_map(|line| {
        let mut words = words(line);
        match (words.next()?, words.next()) {
            (first, None) => (!is_number(first)).then(|| is_other_start(first)),
            (first, Some(pair)) => {
                Some((first.split(',').all(is_number) || is_other_start(first)) && is_pair(pair))
            }
        }
    })
}
