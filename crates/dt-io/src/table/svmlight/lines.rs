//! The grammar: a line is a label, perhaps `qid:N`, and then `index:value` pairs. `#` starts a comment.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Read};

use dt_core::limits;

use crate::error::unreadable;
use crate::table::formats::{LINE_LIMIT, line_too_long};
use crate::table::source::{Further, Source};
use crate::table::thinning::Thinning;
use crate::{Error, ErrorKind, Result};

/// Why a row may start with a pair.
pub(super) const NO_LABEL: &str = "is no label. Rows without labels can only be predicted, with \
    their indices rising; LABEL:WEIGHT is not read, so give the weights an index and name it in --weight";
const EMPTY_LINE: &str = "without labels, an empty line may be a row of zeros or no row; remove it, \
    or write a pair such as 1:0";

pub(in crate::table) struct Svmlight<'a> {
    pub(super) bytes: BufReader<Box<dyn Read + 'a>>,
    pub(super) further: Further,
    pub(super) line: u64,
    pub(super) has_labels: bool,
    /// The option of that name.
    pub(super) first_index: Option<usize>,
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

pub(super) fn words(line: &str) -> impl Iterator<Item = &str> {
    line.trim_start_matches('\u{feff}').split('#').next().unwrap_or_default().split_whitespace()
}

impl Svmlight<'_> {
    /// All the rows, which must have labels.
    pub(super) fn whole(&mut self) -> Result<Part> {
        self.has_labels = true;
        self.next(usize::MAX, usize::MAX)
    }

    /// The same if they have at most so many `values`, and else some that have every index and any few labels. Also
    /// returns the number of all.
    pub(super) fn thinned(&mut self, values: usize) -> Result<(Part, usize)> {
        /// With more different labels, they are numbers.
        const FEW_LABELS: usize = 64;
        self.has_labels = true;
        let mut kept = self.next(usize::MAX, values)?;
        let (mut rows, thinning) = (kept.labels.len(), Thinning::after(kept.labels.len()));
        let (mut occurs, mut labels) = (vec![false; limits::SPARSE_COLUMNS], HashSet::new());
        kept.indices.iter().for_each(|&index| occurs[index] = true);
        loop {
            let part = self.next(usize::MAX, super::BLOCK_VALUES)?;
            for (row, ends) in part.starts.windows(2).enumerate() {
                let (indices, label) = (&part.indices[ends[0]..ends[1]], &part.labels[row]);
                let new =
                    indices.iter().filter(|&&it| !std::mem::replace(&mut occurs[it], true)).count();
                let has_new_label = labels.len() < FEW_LABELS && labels.insert(label.clone());
                rows += 1;
                if new > 0 || has_new_label || thinning.keeps(rows as u64) {
                    kept.indices.extend(indices);
                    kept.values.extend(&part.values[ends[0]..ends[1]]);
                    kept.end_row(label, part.queries[row].clone());
                }
            }
            if part.labels.is_empty() {
                return Ok((kept, rows));
            }
        }
    }

    /// The next rows, until there are so many `rows` or `values`. There are none at the end.
    pub(super) fn next(&mut self, rows: usize, values: usize) -> Result<Part> {
        let (mut part, mut text) = (Part { starts: vec![0], ..Part::default() }, Vec::new());
        while part.labels.len() < rows && part.values.len() < values {
            text.clear();
            self.line += 1;
            let most = LINE_LIMIT + "\r\n".len();
            match self.bytes.by_ref().take(most as u64 + 1).read_until(b'\n', &mut text)? {
                0 => {
                    self.line -= 1;
                    let Some(path) = self.further.next(self.line) else { break };
                    self.bytes = BufReader::new(Source::from(path).open()?.bytes());
                    continue;
                }
                length if length > most => return Err(line_too_long(self.line)),
                _ => {}
            }
            // The strict check is the faster.
            let lossy = |_| String::from_utf8_lossy(&text);
            let text = str::from_utf8(&text).map_or_else(lossy, Into::into);
            part.push(&text, self.line, self.has_labels)?;
        }
        Ok(part)
    }
}

impl Part {
    fn push(&mut self, text: &str, line: u64, has_labels: bool) -> Result<()> {
        let mut words = words(text).peekable();
        let start = match words.peek() {
            Some(&start) => start,
            None if has_labels || text.contains('#') => return Ok(()),
            None => return Err(unreadable("svmlight", EMPTY_LINE).on_line(line)),
        };
        let label = words.next_if(|_| has_labels).unwrap_or_default();
        if has_labels && !label.parse().is_ok_and(f64::is_finite) {
            let problem = "is not one finite number, as a label must be";
            return Err(fault(line, label, if label.contains(':') { NO_LABEL } else { problem }));
        }
        let query = words.next_if(|word| word.starts_with("qid:")).map(|word| word[4..].to_owned());
        let first = self.indices.len();
        for word in words {
            let pair =
                |(index, value): (&str, &str)| Some((index.parse().ok()?, value.parse().ok()?));
            let pair: Option<(usize, f64)> = word.split_once(':').and_then(pair);
            let is_in_order = |(index, _)| self.indices[first..].last() < Some(&index);
            if !has_labels && word.contains(':') && !pair.is_some_and(is_in_order) {
                return Err(fault(line, start, NO_LABEL));
            }
            let (index, value) = pair.ok_or_else(|| fault(line, word, "is not INDEX:NUMBER"))?;
            let limit = limits::SPARSE_COLUMNS;
            if index >= limit {
                return Err(ErrorKind::Limit { what: "columns", limit }.at(line));
            }
            self.indices.push(index);
            self.values.push(value);
        }
        let mut sorted = self.indices[first..].to_vec();
        sorted.sort_unstable();
        if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(fault(line, &twice[0].to_string(), "is the index of two values"));
        }
        self.end_row(label, query);
        Ok(())
    }

    fn end_row(&mut self, label: &str, query: Option<String>) {
        self.labels.push(label.into());
        self.queries.push(query);
        self.starts.push(self.indices.len());
    }

    /// Each row's indices.
    pub(super) fn rows(&self) -> impl Iterator<Item = &[usize]> {
        self.starts.windows(2).map(|ends| &self.indices[ends[0]..ends[1]])
    }

    /// Each value after its row and index.
    pub(super) fn entries(&self) -> impl Iterator<Item = (usize, usize, f64)> + Clone {
        self.starts.windows(2).enumerate().flat_map(move |(row, ends)| {
            (ends[0]..ends[1]).map(move |at| (row, self.indices[at], self.values[at]))
        })
    }
}

fn fault(line: u64, word: &str, problem: &str) -> Error {
    let shown: String = word.chars().take(40).collect();
    unreadable("svmlight", format!("{shown:?} {problem}")).on_line(line)
}
