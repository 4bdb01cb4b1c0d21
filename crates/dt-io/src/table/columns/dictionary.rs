//! A column of text, with each spelling held once.

use std::collections::BTreeMap;

use dt_core::{Classes, Column, Label, Target};
use foldhash::HashMap;

use crate::Result;
use crate::table::grid::{Cell, Row};
use crate::table::totals::Entries;
use crate::table::values::clean;
use crate::table::words::{Short, Words};

/// In place of a position.
const UNKNOWN: u32 = u32::MAX;

/// Cells as they were typed.
#[derive(Clone, Default)]
pub(super) struct Dictionary {
    positions: HashMap<Box<str>, u32>,
    /// Each row's position. It is as wide as the value that will take its place, since fresh memory is slow.
    codes: Vec<usize>,
    /// By position, whether a spelling is *familiar*: known to be empty, or no number, date or marker.
    are_familiar: Vec<bool>,
    empty: Option<u32>,
    /// The positions of short, familiar spellings that have recurred, which are found here sooner.
    recurring: HashMap<Short, u32>,
    /// The same by their numbers among the table's [`Words`], which is sooner still.
    of_words: Vec<u32>,
}

impl Dictionary {
    pub(super) fn len(&self) -> usize {
        self.positions.len()
    }

    pub(super) fn expect(&mut self, more: usize) {
        _ = self.codes.try_reserve_exact(more);
    }

    pub(super) fn push(&mut self, text: &str) {
        let code = self.positions.get(text).copied().unwrap_or_else(|| {
            let code = self.positions.len() as u32;
            self.positions.insert(text.into(), code);
            self.are_familiar.push(text.is_empty());
            self.empty = self.empty.or(text.is_empty().then_some(code));
            code
        });
        self.codes.push(code as usize);
    }

    /// The same, for text that is no number, date or marker.
    pub(super) fn push_word(&mut self, text: &str) {
        self.push(text);
        self.are_familiar[self.codes[self.codes.len() - 1]] = true;
    }

    /// Takes the rows up to the first whose cell is not familiar. Tells how many they are, and how many
    /// of them are not empty.
    pub(super) fn add_familiar(&mut self, rows: &[Row<'_>], column: usize) -> (usize, usize) {
        let before = self.codes.len();
        let mut rest = rows;
        loop {
            let of_word =
                |row: &Row<'_>| self.of_words.get(row.word(column)?).filter(|&&it| it != UNKNOWN);
            self.codes.extend(rest.iter().map_while(of_word).map(|&code| code as usize));
            let Some((row, after)) = rows[self.codes.len() - before..].split_first() else { break };
            let Some(code) = self.find_familiar(row, column) else { break };
            self.codes.push(code as usize);
            rest = after;
        }
        let new = &self.codes[before..];
        (new.len(), new.iter().filter(|&&code| Some(code as u32) != self.empty).count())
    }

    #[inline(never)]
    fn find_familiar(&mut self, row: &Row<'_>, column: usize) -> Option<u32> {
        let short = row.short(column);
        if let Some(&code) = short.and_then(|it| self.recurring.get(&it)) {
            // A wide table of few rows has no use for so much memory.
            if let Some(word) = row.word(column).filter(|_| self.codes.len() > Words::MOST / 4) {
                self.of_words.resize(Words::MOST, UNKNOWN);
                self.of_words[word] = code;
            }
            return Some(code);
        }
        let Cell::Text(text) = row.cell(column) else { return None };
        let code = *self.positions.get(text).filter(|&&code| self.are_familiar[code as usize])?;
        self.recurring.extend(short.map(|short| (short, code)));
        Some(code)
    }

    pub(super) fn entries(&self) -> Entries<'_> {
        let mut spellings = vec![""; self.len()];
        self.positions.iter().for_each(|(text, &code)| spellings[code as usize] = text);
        Entries::Texts(spellings, &self.codes)
    }

    /// `is_missing` is asked of each spelling, with its number of rows, in order of appearance.
    pub(super) fn finish(self, mut is_missing: impl FnMut(&str, usize) -> bool) -> Texts {
        let mut entries = vec![(None, 0); self.positions.len()];
        // Neighbouring rows are counted apart, so that a common spelling does not wait for itself.
        let mut counts = vec![[0u32; 4]; entries.len()];
        for codes in self.codes.chunks(4) {
            codes.iter().enumerate().for_each(|(lane, &code)| counts[code][lane] += 1);
        }
        entries
            .iter_mut()
            .zip(counts)
            .for_each(|(it, own)| it.1 = own.iter().sum::<u32>() as usize);
        for (text, code) in self.positions {
            entries[code as usize].0 = Some(clean(&text).into_owned());
        }
        for (text, rows) in &mut entries {
            text.take_if(|text| is_missing(text, *rows));
        }
        Texts { entries, codes: self.codes }
    }
}

/// Cleaned cells. Several entries may have come to the same spelling.
pub(in crate::table) struct Texts {
    /// A spelling, unless it is missing, and how many rows have it.
    entries: Vec<(Option<String>, usize)>,
    codes: Vec<usize>,
}

impl Texts {
    /// Each spelling, in order, with its number of rows.
    pub(in crate::table) fn counts(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for (text, rows) in &self.entries {
            if let Some(text) = text {
                *counts.entry(&text[..]).or_default() += rows;
            }
        }
        counts
    }

    /// Each row's spelling.
    pub(in crate::table) fn cells(&self) -> impl Iterator<Item = Option<&str>> {
        self.codes.iter().map(|&code| self.entries[code].0.as_deref())
    }

    /// Lets each row stand for so many.
    pub(in crate::table) fn recount(&mut self, rows: &[usize]) {
        self.codes.iter().zip(rows).for_each(|(&code, &rows)| self.entries[code].1 = rows);
    }

    /// Changes the spellings for which `better` has another.
    pub(in crate::table) fn respell(&mut self, better: impl Fn(&str) -> Option<String>) {
        for text in self.entries.iter_mut().flat_map(|(text, _)| text) {
            if let Some(other) = better(text) {
                *text = other;
            }
        }
    }

    /// Gives the rows that have no spelling one that another row has.
    pub(in crate::table) fn fill_missing(&mut self) {
        let any = self.entries.iter().find_map(|(text, _)| text.clone());
        self.entries.iter_mut().for_each(|(text, _)| *text = text.take().or_else(|| any.clone()));
    }

    pub(in crate::table) fn into_column(self, name: &str) -> Result<Column> {
        let spellings: Vec<_> = self.entries.iter().map(|e| e.0.as_deref().unwrap_or("")).collect();
        let positions = self.entries.iter().enumerate().map(|(at, it)| it.0.as_ref().map(|_| at));
        let each = Column::from_dictionary(name, &spellings, positions)?;
        let new_codes = each.values();
        let mut codes = Vec::from_iter(self.codes.into_iter().map(|code| new_codes[code]));
        codes.shrink_to_fit();
        Ok(Column::of(each.field().clone(), codes))
    }

    /// The labels are integers only if every one would be written back as it was typed.
    pub(in crate::table) fn into_classes(self) -> Result<Target> {
        let integer = |text: &str| text.parse::<i64>().ok().filter(|n| n.to_string() == text);
        let spellings = || self.entries.iter().map(|(text, _)| text.as_deref().unwrap_or(""));
        let labels: Option<Vec<Label>> = spellings().map(|t| integer(t).map(Label::from)).collect();
        let labels = labels.unwrap_or_else(|| spellings().map(Label::from).collect());
        let classes = Classes::new(&labels)?;
        let class_of: Vec<usize> =
            labels.iter().map(|label| classes.find(label)).collect::<Result<_, _>>()?;
        let codes = self.codes.iter().map(|&code| class_of[code] as u32).collect();
        Ok(Target::from_codes(classes, codes)?)
    }
}
