//! Reads the whole of a table that has a target, for training or for scoring.

use dt_core::{Column, Target, limits};

use super::columns::{Columns, Gatherer, Texts, Values, Wanted};
use super::grid::{Cell, Row};
use super::roles::Side;
use super::rows::Rows;
use super::source::Input;
use super::thinning::Thinning;
use super::totals::{self, Totals};
use super::values::{Grammar, clean};
use super::words::Words;
use super::{Note, Roles, TableReader};
use crate::error::setting;
use crate::{Dataset, Error, ErrorKind, Result, Table};

/// How a table is to be read.
pub(super) struct Plan<'a> {
    pub(super) options: &'a TableReader,
    /// One for each column of the table.
    pub(super) gatherers: Vec<Gatherer>,
    pub(super) targets: Vec<usize>,
    /// Whether a row must have each target, to be kept, or only one.
    pub(super) needs_each: bool,
    /// Whether a missing marker is a class of the target at this position.
    pub(super) is_class: &'a (dyn Fn(usize, &str) -> bool + Sync),
    pub(super) thinning: Thinning,
}

/// The rows that have a target.
pub(super) struct Labelled {
    /// A gatherer for each column of the table, then for each target's labels, and then for each side
    /// column, which a model may also read in another way.
    pub(super) columns: Columns,
    pub(super) width: usize,
    pub(super) targets: Vec<usize>,
    pub(super) lines: Vec<u64>,
    /// How many of them come before any that was thinned out.
    pub(super) head: usize,
    pub(super) notes: Vec<Note>,
    /// For each target, a marker for which rows were dropped, and how many they were.
    pub(super) marked: Vec<Option<(String, usize)>>,
}

impl Plan<'_> {
    /// Adds the gatherers of the targets' labels and of the side columns.
    pub(super) fn complete(&mut self, rows: &Rows, roles: &Roles) -> Result<()> {
        let names = &rows.header.names;
        for &at in &self.targets {
            let is_numeric = self.gatherers[at].wanted == Wanted::Numbers;
            let wanted = if is_numeric { Wanted::Nothing } else { Wanted::Labels };
            self.gatherers.push(Gatherer::new(&names[at], at, wanted));
        }
        for (side, name) in roles.sides() {
            let (role, wanted) = match side {
                Side::Weight => ("weight", Wanted::Numbers),
                Side::Group => ("group", Wanted::Text),
                Side::Time => ("time", Wanted::Ordered),
            };
            let at = rows.header.position(name)?;
            if self.targets.contains(&at) {
                return Err(setting(role, "names the target"));
            }
            self.gatherers.push(Gatherer::new(&names[at], at, wanted));
        }
        Ok(())
    }

    /// `rows` are those of the `input`, and none has been read.
    pub(super) fn read(mut self, input: &mut Input, rows: Rows, roles: &Roles) -> Result<Labelled> {
        let width = self.gatherers.len();
        self.gatherers.iter_mut().for_each(Gatherer::keep_entries);
        self.complete(&rows, roles)?;
        // A refusal waits, since its cause may be the label of a row of totals.
        let (mut table, mut verdict) = self.run(input, rows, &[])?;
        let is_thinned = table.notes.iter().any(|note| matches!(note, Note::Batches { .. }));
        let searched = if self.options.keep_totals || is_thinned { 0 } else { width };
        let searched = &table.columns.gatherers[..searched];
        match totals::find(&Vec::from_iter(searched.iter().filter_map(Gatherer::entries))) {
            Totals::None => {}
            Totals::Doubtful(row) => return Err(ErrorKind::DoubtfulTotals.at(table.lines[row])),
            Totals::Rows(totals) => {
                let lines = Vec::from_iter(totals.into_iter().map(|row| table.lines[row]));
                drop(table);
                let rows = self.reopen(input)?;
                (table, verdict) = self.run(input, rows, &lines)?;
                table.notes.push(Note::Totals { rows: lines.len(), line: lines[0] });
            }
        }
        verdict.map(|()| table)
    }

    fn reopen<'a>(&self, input: &mut Input<'a>) -> Result<Rows<'a>> {
        input.rewind()?;
        Rows::open(input, self.options)
    }

    /// Reads all rows but those on the rising lines `left_out`, and tells whether a column is refused.
    fn run(
        &self,
        input: &mut Input,
        mut rows: Rows,
        left_out: &[u64],
    ) -> Result<(Labelled, Result<()>)> {
        let (targets, grammar) = (self.targets.clone(), rows.grammar.clone());
        let mut columns = Columns { gatherers: self.gatherers.clone(), grammar: grammar.clone() };
        let has_value = |row: &Row<'_>, at: usize| {
            has_target(row, targets[at], &grammar, |text| (self.is_class)(at, text))
        };
        // Labels recur, and are quicker to recognise than to examine.
        let no_labels = || vec![[false; Words::MOST]; targets.len()];
        let is_kept = |row: &Row<'_>, labels: &mut [[bool; Words::MOST]]| {
            let mut has = labels.iter_mut().enumerate().map(|(at, known)| {
                let Some(word) = row.word(targets[at]) else { return has_value(row, at) };
                known[word] = known[word] || has_value(row, at);
                known[word]
            });
            let has_target = if self.needs_each { has.all(|it| it) } else { has.any(|it| it) };
            has_target && left_out.binary_search(&row.line).is_err()
        };
        let (mut lines, mut all_rows, mut marked) = (Vec::new(), 0, vec![None; targets.len()]);
        let (mut labelled, mut labels, thinning) = (0, no_labels(), self.thinning);
        let mut expected = Some(thinning.head_of(rows.expected(input)));
        let width = rows.header.names.len();
        rows.for_each(|mut batch| {
            all_rows += batch.len();
            for row in batch.extract_if(.., |row| !is_kept(row, &mut labels)) {
                for at in (0..targets.len()).filter(|&at| !has_value(&row, at)) {
                    let text = row.cell(targets[at]).text();
                    if text.contains(char::is_alphabetic) {
                        marked[at].get_or_insert_with(|| (clean(&text).into(), 0)).1 += 1;
                    }
                }
            }
            labelled += batch.len();
            batch.retain(|row| thinning.keeps(row.line));
            lines.extend(batch.iter().map(|row| row.line));
            dt_core::Error::check_limit("rows", lines.len(), limits::ROWS)?;
            columns.survey(&batch);
            if let Some(more) = expected.take().map(|all| all.saturating_sub(lines.len())) {
                _ = lines.try_reserve_exact(more);
                prepare(&mut columns.gatherers, (width, &targets), more);
            }
            Ok(())
        })?;
        let names = Vec::from_iter(targets.iter().map(|&at| &rows.header.names[at][..]));
        match (all_rows, labelled) {
            (0, _) => return Err(dt_core::Error::NoRows.into()),
            (_, 0) => return Err(ErrorKind::EmptyTarget(names.join(" and ")).into()),
            _ => {}
        }
        let mut notes = rows.notes();
        let (dropped, judged) = (all_rows - labelled - left_out.len(), lines.len());
        notes.extend((judged < labelled).then_some(Note::Batches { rows: labelled, judged }));
        notes.extend((dropped > 0).then_some(Note::RowsWithoutTarget { rows: dropped }));

        let verdict = columns.decide();
        if columns.need_converting() {
            // Each reading numbers its words anew.
            let mut labels = no_labels();
            self.reopen(input)?.for_each(|mut batch| {
                batch.retain(|row| thinning.keeps(row.line) && is_kept(row, &mut labels));
                columns.convert(&batch);
                Ok(())
            })?;
        }
        let head = lines.partition_point(|&line| thinning.is_in_head(line));
        Ok((Labelled { columns, width, targets, lines, head, notes, marked }, verdict))
    }
}

/// Readies the gatherers of a table so `wide`, which have seen its first rows, for so many `more`.
fn prepare(gatherers: &mut [Gatherer], (wide, targets): (usize, &[usize]), more: usize) {
    // A target of text is its own labels.
    for (labels, &column) in (wide..).zip(targets) {
        if gatherers[column].has_text() {
            gatherers[labels].close();
        }
    }
    // A column that outgrows its room may be copied, which takes as long as parsing it.
    gatherers.iter_mut().for_each(|gatherer| gatherer.expect(more));
}

/// Whether a row has a value in a target's `column`, where a missing marker may be one that `is_class`.
#[inline]
pub(super) fn has_target(
    row: &Row<'_>,
    column: usize,
    grammar: &Grammar,
    is_class: impl Fn(&str) -> bool,
) -> bool {
    row.plain_number(column).is_some_and(|number| !grammar.is_missing_number(number))
        || !grammar.is_missing_text(&row.cell(column).text(), is_class)
}

/// A `target` is a position among the targets.
impl Labelled {
    pub(super) fn target_name(&self, target: usize) -> String {
        self.columns.gatherers[self.targets[target]].name.clone()
    }

    /// A target as it was typed.
    pub(super) fn labels(
        &mut self,
        target: usize,
        is_class: impl Fn(&str) -> bool,
    ) -> Result<Texts> {
        match self.columns.take(self.width + target, is_class).0 {
            Values::Texts(texts) => Ok(texts),
            _ => Err(self.too_many_classes(target)),
        }
    }

    pub(super) fn classes(&self, target: usize, labels: Texts) -> Result<Target> {
        if labels.counts().len() > limits::CLASSES {
            return Err(self.too_many_classes(target));
        }
        labels.into_classes()
    }

    fn too_many_classes(&self, target: usize) -> Error {
        let (column, limit) = (self.target_name(target), limits::CLASSES);
        ErrorKind::TooManyClasses { column, limit }.into()
    }

    pub(super) fn numeric_target(&self, target: usize, numbers: Vec<f64>) -> Result<Target> {
        let rule = "a numeric target must be finite";
        self.require(&self.target_name(target), &numbers, f64::MIN, rule)?;
        Ok(Target::from_numbers(numbers))
    }

    /// Refuses a value that is not finite, or is under the `least`.
    fn require(&self, column: &str, values: &[f64], least: f64, rule: &'static str) -> Result<()> {
        let Some(row) = values.iter().position(|it| !(least..f64::INFINITY).contains(it)) else {
            return Ok(());
        };
        let text = Cell::Number(values[row]).text();
        let value = if text.is_empty() { "a missing value".into() } else { text.into() };
        Err(ErrorKind::OutOfRange { column: column.into(), value, rule }.at(self.lines[row]))
    }

    /// Puts the parts together.
    pub(super) fn finish(
        mut self,
        columns: Vec<Column>,
        (name, target): (&str, Target),
        roles: &Roles,
    ) -> Result<(Dataset, Vec<Note>)> {
        dt_core::Error::check_limit("columns", columns.len(), limits::COLUMNS)?;
        let data =
            Dataset::for_scoring(Table::with_rows(columns, self.lines.len())?, name, target)?;
        let mut at = self.width + self.targets.len() - 1;
        let data = roles.attach(data, |side, _| {
            at += 1;
            self.side_column(side, at)
        })?;
        self.notes.extend(self.columns.notes());
        Ok((data, self.notes))
    }

    /// That of the gatherer `at` this position.
    pub(super) fn side_column(&mut self, side: Side, at: usize) -> Result<Column> {
        let mut values = self.columns.take(at, |_| false).0;
        let Columns { gatherers, grammar } = &mut self.columns;
        // A column that is also learned from has its notes already.
        if gatherers[gatherers[at].column].wanted != Wanted::Nothing {
            gatherers[at].wanted = Wanted::Nothing;
        }
        let (name, ignore_case) = (gatherers[at].name.clone(), grammar.ignore_case);
        match &mut values {
            Values::Numbers(weights) if side == Side::Weight => {
                self.require(&name, weights, 0.0, "a weight must be finite and not negative")?;
            }
            Values::Texts(texts) => self.notes.extend(texts.reconcile(&name, ignore_case, true)?),
            _ => {}
        }
        values.into_column(&name)
    }
}
