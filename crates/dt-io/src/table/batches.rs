//! A table to learn from that need not fit in memory.

use std::path::PathBuf;
use std::sync::Arc;

use dt_core::{Classes, Column, Label, Levels, Target};

use super::columns::Columns;
use super::labelled::{Labelled, Plan, has_target};
use super::matching::{Matched, matched, take_target};
use super::roles::Side;
use super::rows::Rows;
use super::source::Input;
use super::svmlight::{Stream, Svmlight};
use super::thinning::Thinning;
use super::{Roles, Source, TableReader};
use crate::{Dataset, Result, Schema, Table};

/// Files that can be read again and again, a batch at a time, from [`TableReader::batches`].
#[derive(Clone, Debug)]
pub struct TableBatches {
    pub(super) options: TableReader,
    pub(super) paths: Vec<PathBuf>,
    pub(super) roles: Roles,
    /// That of the rows by which they were judged.
    pub(super) schema: Arc<Schema>,
}

impl TableBatches {
    /// Reads them once more, as `BoostLearner::fit_batches` takes them. A batch may have categories and classes that
    /// the others lack. It ends after an error.
    pub fn read(&self) -> impl Iterator<Item = Result<Dataset>> {
        let mut reading = Some(self.open());
        std::iter::from_fn(move || {
            let (input, mut feed) = match reading.take()? {
                Ok(open) => open,
                Err(error) => return Some(Err(error)),
            };
            let batch = self.next(&mut feed).map_err(|error| input.blame(error)).transpose()?;
            reading = batch.is_ok().then_some(Ok((input, feed)));
            Some(batch)
        })
    }

    fn open(&self) -> Result<(Input<'static>, Feed)> {
        let (mut input, schema) = (Source::files(&self.paths).open()?, &*self.schema);
        let all = vec![true; schema.width()];
        let feed = Svmlight::at(&mut input, &self.options, false).and_then(|found| match found {
            Some(file) => Ok(Feed::Sparse(Stream::of_batches(file, schema)?.into())),
            None => {
                let (options, rows) = (&self.options, Rows::open(&mut input, &self.options)?);
                let (matched, gatherers, targets, mut classes) =
                    matched(&rows.header, &[schema], &all, &self.roles)?;
                let (width, is_class, thinning) =
                    (gatherers.len(), &|_, _: &str| false, Thinning::NONE);
                let mut plan =
                    Plan { options, gatherers, targets, needs_each: true, is_class, thinning };
                plan.complete(&rows, &self.roles)?;
                let columns = Columns { gatherers: plan.gatherers, grammar: rows.grammar.clone() };
                let (lines, head, notes, marked) = Default::default();
                let table =
                    Labelled { columns, width, targets: plan.targets, lines, head, notes, marked };
                Ok(Feed::Cells(Cells { rows, matched, table, classes: classes.pop() }.into()))
            }
        });
        let feed = feed.map_err(|error| input.blame(error))?;
        Ok((input, feed))
    }

    /// The next batch in which a row has weight.
    fn next(&self, feed: &mut Feed) -> Result<Option<Dataset>> {
        loop {
            let parts = match feed {
                Feed::Cells(cells) => cells.next(&self.roles)?,
                Feed::Sparse(stream) => stream.next_labelled(self.schema.task(), &self.roles)?,
            };
            let Some((table, target, weights)) = parts else { return Ok(None) };
            let weights = weights.as_ref().map(Column::values);
            if weights.is_none_or(|all| all.iter().any(|&weight| weight != 0.0)) {
                let columns = table.columns().iter().zip(self.schema.fields());
                let columns =
                    columns.map(|(it, field)| it.clone().with_notation(field.notation().clone()));
                let table = Table::with_rows(columns.collect(), table.rows())?;
                let data =
                    Dataset::new(table, self.schema.target_name(), self.like_the_judged(target)?)?;
                return Ok(Some(
                    weights
                        .into_iter()
                        .try_fold(data, |data, all| data.with_weights(all.iter().copied()))?,
                ));
            }
        }
    }

    /// A batch whose labels happen to be whole numbers still has text, if the table does.
    fn like_the_judged(&self, target: Target) -> Result<Target> {
        let has_text = |classes: Option<&Classes>| {
            classes.is_some_and(|it| it.labels().iter().any(|it| it.as_str().is_some()))
        };
        match (has_text(self.schema.classes()), has_text(target.classes())) {
            (true, false)
                if self
                    .schema
                    .classes()
                    .iter()
                    .flat_map(|it| it.labels())
                    .all(|it| it.as_str().is_some()) =>
            {
                Ok(Target::from_labels(target.labels().map(|it| Label::Text(it.to_string())))?)
            }
            (false, true) => {
                let (name, stray) = (
                    self.schema.target_name(),
                    target.labels().find(|it| it.to_string().parse::<i64>().is_err()),
                );
                let stray = stray.map(Label::to_string).unwrap_or_default();
                Err(dt_core::Error::Unsuitable(format!(
                    "target {name:?} has {stray:?} among classes that are whole numbers"
                ))
                .into())
            }
            _ => Ok(target),
        }
    }
}

enum Feed {
    Cells(Box<Cells>),
    Sparse(Box<Stream<'static>>),
}

/// The columns, the target and any weights of a batch.
pub(super) type Parts = (Table, Target, Option<Column>);

struct Cells {
    rows: Rows<'static>,
    matched: Matched,
    table: Labelled,
    classes: Option<Levels>,
}

impl Cells {
    fn next(&mut self, roles: &Roles) -> Result<Option<Parts>> {
        let Self { rows, matched, table, classes } = self;
        let is_class = |text: &str| classes.as_ref().is_some_and(|it| it.code(text).is_some());
        table.lines.clear();
        while table.lines.is_empty() {
            let Some(mut batch) = rows.next()? else { return Ok(None) };
            batch.retain(|row| has_target(row, table.targets[0], &table.columns.grammar, is_class));
            table.lines.extend(batch.iter().map(|row| row.line));
            if !batch.is_empty() {
                table.columns.read(&batch)?;
            }
        }
        let columns = Table::with_rows(matched.take(&mut table.columns)?, table.lines.len())?;
        let target = take_target(table, 0, classes.as_ref())?.0;
        let weights =
            roles.weight.as_ref().map(|_| table.side_column(Side::Weight, table.width + 1));
        Ok(Some((columns, target, weights.transpose()?)))
    }
}
