//! The grammar: a line is a label, perhaps `qid:N`, and then `index:value` pairs. `#` starts a comment.

use std::io::{BufRead, BufReader, Lines, Read};

use dt_core::limits;

use super::super::TableReader;
use super::super::formats::{self, Archive, cause_of, unreadable};
use super::super::source::Origin;
use crate::{Error, ErrorKind, Result};

/// Enough for a whole block of Zstandard, and so for the first lines of any text.
const OPENING_BYTES: u64 = 1 << 18;

/// A table that is open at its start.
pub(in crate::table) enum Found<'a> {
    Svmlight(Svmlight<'a>),
    Other(Origin<'a>),
}

pub(in crate::table) struct Svmlight<'a> {
    lines: Lines<BufReader<Box<dyn Read + 'a>>>,
    archive: Option<Archive<'a>>,
    line: u64,
}

/// Some rows, as a compressed matrix.
#[derive(Default)]
pub(super) struct Part {
    /// Each row's label and `qid` as they were typed.
    pub(super) labels: Vec<String>,
    pub(super) queries: Vec<Option<String>>,
    pub(super) starts: Vec<usize>,
    pub(super) indices: Vec<usize>,
    pub(super) values: Vec<f64>,
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default().split_whitespace()
}

/// Whether the first line of more than a label is one of svmlight. No header of a table is.
fn is_svmlight(text: &str) -> bool {
    let is_label = |word: &str| word.split(',').all(|it| it.parse::<f64>().is_ok());
    let is_pair = |word: &str| {
        word.split_once(':')
            .is_some_and(|(index, _)| index == "qid" || index.parse::<u64>().is_ok())
    };
    let verdict = |line| {
        let mut words = words(line);
        match (words.next()?, words.next()) {
            (label, None) => label.parse::<f64>().is_err().then_some(false),
            (label, Some(pair)) => Some(is_label(label) && is_pair(pair)),
        }
    };
    text.lines().find_map(verdict).unwrap_or(false)
}

impl<'a> Found<'a> {
    /// Options that are about cells say that the table has some.
    pub(in crate::table) fn at(origin: Origin<'a>, options: &TableReader) -> Result<Self> {
        if options.delimiter.is_some() || options.header.is_some() || options.skip_rows.is_some() {
            return Ok(Self::Other(origin));
        }
        let ((origin, opening), mut text) = (origin.peek(OPENING_BYTES)?, Vec::new());
        if let Some((start, _)) = formats::unpacked(&opening, &opening[..])? {
            // The start of an archive ends in an error.
            drop(start.take(OPENING_BYTES).read_to_end(&mut text));
        }
        if !is_svmlight(&String::from_utf8_lossy(&text)) {
            return Ok(Self::Other(origin));
        }
        let (bytes, archive) =
            formats::unpacked(&opening, origin.into_reader()?)?.ok_or(ErrorKind::EmptyTable)?;
        Ok(Self::Svmlight(Svmlight { lines: BufReader::new(bytes).lines(), archive, line: 0 }))
    }
}

impl Svmlight<'_> {
    /// The next rows, up to `most`. There are none at the end.
    pub(super) fn next(&mut self, most: usize) -> Result<Part> {
        let mut part = Part { starts: vec![0], ..Part::default() };
        while part.labels.len() < most
            && let Some(text) = self.lines.next()
        {
            self.line += 1;
            let read = text.map_err(Error::from).and_then(|text| part.push(&text, self.line));
            read.map_err(|error| cause_of(error, self.archive.as_ref()))?;
        }
        Ok(part)
    }
}

impl Part {
    fn push(&mut self, text: &str, line: u64) -> Result<()> {
        let mut words = words(text).peekable();
        let Some(label) = words.next() else { return Ok(()) };
        if !label.parse().is_ok_and(f64::is_finite) {
            return Err(fault(line, label, "is not one finite number, as a label must be"));
        }
        let query = words.next_if(|word| word.starts_with("qid:")).map(|word| word[4..].to_owned());
        let first = self.indices.len();
        for word in words {
            let pair =
                |(index, value): (&str, &str)| Some((index.parse().ok()?, value.parse().ok()?));
            let pair = word.split_once(':').and_then(pair);
            let (index, value) = pair.ok_or_else(|| fault(line, word, "is not INDEX:NUMBER"))?;
            if index >= limits::SPARSE_COLUMNS {
                return Err(
                    ErrorKind::Limit { what: "columns", limit: limits::SPARSE_COLUMNS }.at(line)
                );
            }
            self.indices.push(index);
            self.values.push(value);
        }
        let mut sorted = self.indices[first..].to_vec();
        sorted.sort_unstable();
        if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(fault(line, &twice[0].to_string(), "is the index of two values"));
        }
        self.labels.push(label.into());
        self.queries.push(query);
        self.starts.push(self.indices.len());
        Ok(())
    }
}

fn fault(line: u64, word: &str, problem: &str) -> Error {
    let shown: String = word.chars().take(40).collect();
    unreadable("svmlight", format!("{shown:?} {problem}")).on_line(line)
}
