//! Reads the whole of a table that has a target, for training or for scoring.

use std::cell::LazyCell;

use dt_core::{Column, Target, limits};

use super::columns::{Columns, Gatherer, Texts, Values, Wanted};
use super::grid::{Cell, Row};
use super::header::Header;
use super::rows::Rows;
use super::source::{Origin, Replay};
use super::totals::{self, Totals};
use super::values::{Grammar, clean};
use super::{Note, Roles, TableReader};
use crate::{Dataset, ErrorKind, Result, Table};

/// A table that is open at its first row, and can be read again.
pub(super) struct Whole<'a> {
    options: &'a TableReader,
    replay: Replay,
    pub(super) rows: Rows<'a>,
}

/// The rows that have a target.
pub(super) struct Labelled {
    /// A gatherer for each column of the table, and then one for each target's labels.
    pub(super) columns: Columns,
    pub(super) lines: Vec<u64>,
    pub(super) notes: Vec<Note>,
    targets: Vec<usize>,
    /// For each target, the rising rows that were kept without it.
    pub(super) lacking: Vec<Vec<usize>>,
    /// For each target, a marker for which rows were dropped, and how many they were.
    pub(super) marked: Vec<Option<(String, usize)>>,
    /// The columns that say how rows are held back, each with the method that it is for.
    keys: Vec<(Column, Attach)>,
}

/// Which of several targets a row must have, to be kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Needs {
    Each,
    Any,
}

type Attach = fn(Dataset, &Column) -> dt_core::Result<Dataset>;

impl<'a> Whole<'a> {
    pub(super) fn open(origin: Origin<'a>, options: &'a TableReader) -> Result<Self> {
        let (origin, replay) = origin.with_replay()?;
        Ok(Self { options, replay, rows: Rows::open(origin, options)? })
    }

    /// Reads each column by one of the `gatherers`. A target that looks missing counts if it
    /// `is_class` of the target at that position.
    pub(super) fn read(
        self,
        gatherers: impl Fn(&Header) -> Vec<Gatherer>,
        (targets, needs): (&[usize], Needs),
        roles: &Roles,
        is_class: impl Fn(usize, &str) -> bool + Sync,
    ) -> Result<Labelled> {
        let Self { options, replay, rows } = self;
        let header = rows.header.clone();
        let width = header.names.len();
        // Groups and times get gatherers of their own, since a model may read them otherwise.
        let (mut of_keys, mut methods) = (Vec::new(), Vec::new());
        for (role, column, wanted, attach) in [
            ("group", &roles.group, Wanted::Text, Dataset::with_groups as Attach),
            ("time", &roles.time, Wanted::Ordered, Dataset::with_times),
        ] {
            let column = column.as_ref().map(|name| header.position(name)).transpose()?;
            check_free(role, column, targets)?;
            of_keys.extend(column.map(|column| (column, wanted)));
            methods.extend(column.map(|_| attach));
        }
        let all_gatherers = || {
            let mut all =
                Vec::from_iter(gatherers(&header).into_iter().map(Gatherer::with_entries));
            let labels = Vec::from_iter(targets.iter().map(|&at| match all[at].wanted() {
                Wanted::Numbers => (at, Wanted::Nothing),
                _ => (at, Wanted::Labels),
            }));
            let further = labels.iter().chain(&of_keys);
            all.extend(further.map(|&(at, wanted)| Gatherer::new(&header.names[at], at, wanted)));
            all
        };
        let stored = LazyCell::new(replay);
        let passes = Passes {
            options,
            reopen: &|| Rows::open(Origin::Stored(stored.again()?), options),
            targets,
            needs,
            is_class: &is_class,
        };

        // A refusal waits, since its cause may be the label of a row of totals.
        let (mut table, mut verdict) = passes.run(rows, all_gatherers(), &[])?;
        let entries = table.columns.gatherers[..width].iter().filter(|_| !options.keep_totals);
        let entries = Vec::from_iter(entries.filter_map(Gatherer::entries));
        match totals::find(&entries) {
            Totals::None => {}
            Totals::Doubtful(row) => return Err(ErrorKind::DoubtfulTotals.at(table.lines[row])),
            Totals::Rows(rows) => {
                let lines = Vec::from_iter(rows.into_iter().map(|row| table.lines[row]));
                drop(table);
                (table, verdict) = passes.run((passes.reopen)()?, all_gatherers(), &lines)?;
                table.notes.push(Note::Totals { rows: lines.len(), line: lines[0] });
            }
        }
        verdict?;

        let columns = &mut table.columns;
        for (mut gatherer, attach) in columns.gatherers.drain(width + targets.len()..).zip(methods)
        {
            let column = match gatherer.take(&columns.grammar, |_| false) {
                Values::Numbers(values) | Values::Dates(values) => {
                    Column::numeric(gatherer.name(), values)
                }
                Values::Texts(mut texts) => {
                    texts.reconcile(gatherer.name(), options.ignore_case, true)?;
                    texts.into_column(gatherer.name())?
                }
                Values::None => continue,
            };
            table.keys.push((column, attach));
        }
        Ok(table)
    }
}

/// What one reading of a table needs.
struct Passes<'a> {
    options: &'a TableReader,
    reopen: &'a dyn Fn() -> Result<Rows<'static>>,
    targets: &'a [usize],
    needs: Needs,
    is_class: &'a (dyn Fn(usize, &str) -> bool + Sync),
}

impl Passes<'_> {
    /// Reads all rows but those on the rising lines `left_out`, and tells whether a column is refused.
    fn run(
        &self,
        mut rows: Rows<'_>,
        gatherers: Vec<Gatherer>,
        left_out: &[u64],
    ) -> Result<(Labelled, Result<()>)> {
        let Self { options, reopen, targets, needs, is_class } = *self;
        let mut columns = Columns::new(gatherers, options, rows.may_group_with_points())?;
        let grammar = Grammar::new(options)?;
        let has_value = |row: &Row<'_>, at: usize| {
            let target = targets[at];
            row.plain_number(target).is_some_and(|number| !grammar.is_missing_number(number))
                || !grammar.is_missing(row.cell(target))
                || is_class(at, &clean(&row.cell(target).text()))
        };
        let has_target = |row: &Row<'_>| match needs {
            Needs::Each => (0..targets.len()).all(|at| has_value(row, at)),
            Needs::Any => (0..targets.len()).any(|at| has_value(row, at)),
        };
        let is_kept = |row: &Row<'_>| has_target(row) && left_out.binary_search(&row.line).is_err();
        let (mut lines, mut all_rows) = (Vec::new(), 0);
        let (mut lacking, mut marked) =
            (vec![Vec::new(); targets.len()], vec![None; targets.len()]);
        rows.for_each(|mut batch| {
            all_rows += batch.len();
            for row in batch.extract_if(.., |row| !is_kept(row)) {
                for at in (0..targets.len()).filter(|&at| !has_value(&row, at)) {
                    let text = row.cell(targets[at]).text();
                    if text.contains(char::is_alphabetic) {
                        marked[at].get_or_insert_with(|| (clean(&text).into(), 0)).1 += 1;
                    }
                }
            }
            if needs == Needs::Any && targets.len() > 1 {
                for (number, row) in (lines.len()..).zip(batch.iter()) {
                    let lacked = (0..targets.len()).filter(|&at| !has_value(row, at));
                    lacked.for_each(|at| lacking[at].push(number));
                }
            }
            lines.extend(batch.iter().map(|row| row.line));
            dt_core::Error::check_limit("rows", lines.len(), limits::ROWS)?;
            columns.survey(&batch);
            Ok(())
        })?;
        let names = Vec::from_iter(targets.iter().map(|&at| &rows.header.names[at][..]));
        match (all_rows, lines.len()) {
            (0, _) => return Err(dt_core::Error::NoRows.into()),
            (_, 0) => return Err(ErrorKind::EmptyTarget(names.join(" and ")).into()),
            _ => {}
        }
        let mut notes = rows.notes();
        let dropped = all_rows - lines.len() - left_out.len();
        notes.extend((dropped > 0).then_some(Note::RowsWithoutTarget { rows: dropped }));

        let verdict = columns.decide();
        if columns.need_converting() {
            reopen()?.for_each(|mut batch| {
                batch.retain(is_kept);
                columns.convert(&batch);
                Ok(())
            })?;
        }
        let (targets, keys) = (targets.into(), Vec::new());
        Ok((Labelled { columns, lines, notes, targets, lacking, marked, keys }, verdict))
    }
}

impl Labelled {
    pub(super) fn take(&mut self, column: usize) -> Values {
        self.columns.gatherers[column].take(&self.columns.grammar, |_| false)
    }

    /// One of the targets as it was typed.
    pub(super) fn labels(&mut self, target: usize) -> Result<Texts> {
        let later = self.targets.iter().rev().take_while(|&&other| other != target).count();
        let own = self.columns.gatherers.len() - 1 - later;
        match self.columns.gatherers[own].take(&self.columns.grammar, |_| true) {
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

    fn too_many_classes(&self, target: usize) -> crate::Error {
        let column = self.columns.gatherers[target].name().into();
        ErrorKind::TooManyClasses { column, limit: limits::CLASSES }.into()
    }

    pub(super) fn numeric_target(&self, target: usize, numbers: Vec<f64>) -> Result<Target> {
        self.require(target, &numbers, f64::is_finite, "a numeric target must be finite")?;
        Ok(Target::from_numbers(numbers))
    }

    fn require(
        &self,
        column: usize,
        values: &[f64],
        holds: impl Fn(f64) -> bool,
        rule: &'static str,
    ) -> Result<()> {
        let Some((&value, &line)) = values.iter().zip(&self.lines).find(|row| !holds(*row.0))
        else {
            return Ok(());
        };
        let column = self.columns.gatherers[column].name().into();
        let value = if value.is_nan() {
            "a missing value".into()
        } else {
            Cell::Number(value).text().into()
        };
        Err(ErrorKind::OutOfRange { column, value, rule }.at(line))
    }

    /// Puts the parts together, with the weights in the column `weight`.
    pub(super) fn finish(
        mut self,
        columns: Vec<Column>,
        (name, target): (&str, Target),
        weight: Option<usize>,
    ) -> Result<(Dataset, Vec<Note>)> {
        dt_core::Error::check_limit("columns", columns.len(), limits::COLUMNS)?;
        let table = Table::with_rows(columns, self.lines.len())?;
        let mut data = Dataset::for_scoring(table, name, target)?;
        if let Some(column) = weight
            && let Values::Numbers(weights) = self.take(column)
        {
            let usable = |weight| (0.0..f64::INFINITY).contains(&weight);
            self.require(column, &weights, usable, "a weight must be finite and not negative")?;
            data = data.with_weights(weights)?;
        }
        data = self.keys.iter().try_fold(data, |data, (column, attach)| attach(data, column))?;
        self.notes.extend(self.columns.notes());
        Ok((data, self.notes))
    }
}

/// A column cannot be the target and have the role `name` too.
pub(super) fn check_free(
    name: &'static str,
    column: Option<usize>,
    targets: &[usize],
) -> Result<()> {
    if column.is_some_and(|column| targets.contains(&column)) {
        return Err(ErrorKind::Setting { name, problem: "names the target".into() }.into());
    }
    Ok(())
}
