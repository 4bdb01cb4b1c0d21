//! Tells svmlight from other tables by their first lines.

use std::io::BufReader;

use super::lines::{Svmlight, words};
use super::numbering::index_of;
use super::refuse;
use crate::table::TableReader;
use crate::table::source::{Format, Input};
use crate::{Result, Schema};

const ENDINGS: [&str; 3] = ["svm", "svmlight", "libsvm"];

impl<'a> Svmlight<'a> {
    /// Takes the `input` if it is svmlight. Options that are about cells say that it is not. A lone
    /// number on each line is a column, unless svmlight `is_expected` or the file is named so: then
    /// it is the label of a row of zeros.
    pub(in crate::table) fn at(
        input: &mut Input<'a>,
        options: &TableReader,
        is_expected: bool,
    ) -> Result<Option<Self>> {
        let has_cells =
            options.delimiter.is_some() || options.header.is_some() || options.skip_rows.is_some();
        if has_cells || input.format != Format::Text {
            return Ok(None);
        }
        let name = input.name.file_name().unwrap_or_default().to_string_lossy();
        let is_named = name.split('.').skip(1).any(|ending| ENDINGS.contains(&ending));
        let is_expected = is_expected || is_named || options.first_index.is_some();
        let text = String::from_utf8_lossy(&input.opening);
        let first = text.lines().find_map(|line| words(line).next());
        let Some(first) = first.filter(|_| is_svmlight(&text).unwrap_or(is_expected)) else {
            return Ok(None);
        };
        if options.na.is_some() {
            return refuse("na", "cannot be used, as a missing value is written 3:nan,");
        }
        if options.first_index.is_some_and(|first| first > 1) {
            return refuse("first_index", "must be 0 or 1");
        }
        let (has_labels, first_index) = (!first.contains(':'), options.first_index);
        input.stop_recording();
        let (bytes, further) = (BufReader::new(input.bytes()), input.further.clone());
        Ok(Some(Self { bytes, further, line: 0, has_labels, first_index }))
    }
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
