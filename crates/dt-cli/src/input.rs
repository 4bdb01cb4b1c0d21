//! Reads models and tables, and passes the reader's notes on.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use dt_core::internal::Values;
use dt_core::{Column, Dataset, Field, Input, Schema, Table};
use dt_explain::internal::Overlap;
use dt_io::internal::joint_from_bytes;
use dt_io::{Blocks, Note, Roles, Source, TableBatches};
use dt_model::{Joint, Model};

use crate::failure::{Failure, Result};
use crate::flags::{List, ReadingFlags, WeightFlag, items};
use crate::{console, progress};

const STDIN: &str = "standard input";

pub(crate) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// For a command that takes one target.
pub(crate) fn model(path: &Path) -> Result<Model> {
    let [model] = joint(path)?.into_models().try_into().map_err(|_| {
        let advice = "`dt export --target` saves one of them as a model of its own";
        Failure::Failed(format!("{}: this model has several targets; {advice}", path.display()))
    })?;
    Ok(model)
}

pub(crate) fn joint(path: &Path) -> Result<Joint> {
    if !is_dash(path) {
        return Ok(dt_io::load_joint(path)?);
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    joint_from_bytes(&bytes).map_err(|error| Failure::Failed(format!("{STDIN}: {error}")))
}

/// Several files are one table.
fn source(paths: &[impl AsRef<Path>]) -> Source<'static> {
    match paths {
        [path] if is_dash(path.as_ref()) => Source::reader(Path::new(STDIN), io::stdin()),
        _ => Source::files(paths.iter().map(AsRef::as_ref)),
    }
}

/// The rows that a model is judged by.
pub(crate) struct Judging {
    /// Those of each target.
    pub(crate) each: Vec<Dataset>,
    pub(crate) overlap: Option<Overlap>,
    /// What the user has been told of them.
    pub(crate) caveats: Vec<String>,
}

pub(crate) fn tell(notes: &[Note]) {
    for note in notes {
        if note.is_warning() { console::warning(note) } else { console::note(note) }
    }
}

fn read_whole<T>(
    paths: &[impl AsRef<Path>],
    read: impl FnOnce(Source<'static>) -> dt_io::Result<(T, Vec<Note>)>,
) -> Result<(T, Vec<Note>)> {
    let read = || read(source(paths));
    // Somebody may be typing the table.
    let (data, notes) = if paths.iter().any(|it| is_dash(it.as_ref())) {
        read()
    } else {
        progress::spin("Reading", read)
    }?;
    tell(&notes);
    Ok((data, notes))
}

impl ReadingFlags {
    pub(crate) fn training(&self, paths: &[PathBuf], roles: &Roles) -> Result<Dataset> {
        Ok(read_whole(paths, |source| self.reader().dataset(source, roles))?.0)
    }

    /// The same, unless the table is large and `suits` batches by some of its rows and the number of all. Those then
    /// come with their sample.
    pub(crate) fn training_or_batches(
        &self,
        paths: &[PathBuf],
        roles: &Roles,
        suits: impl Fn(&Dataset, usize) -> bool,
    ) -> Result<(Dataset, Option<TableBatches>)> {
        let read = |source| {
            let (data, batches, notes) = self.reader().batches(paths, roles)?;
            let rows = |note: &Note| {
                if let Note::Batches { rows, .. } = note { Some(*rows) } else { None }
            };
            let Some(rows) = notes.iter().find_map(rows) else { return Ok(((data, None), notes)) };
            let sample = data.sample()?.unwrap_or(data);
            if suits(&sample, rows) {
                return Ok(((sample, batches), notes));
            }
            self.reader().dataset(source, roles).map(|(data, notes)| ((data, None), notes))
        };
        Ok(read_whole(paths, read)?.0)
    }

    /// Rows with their target, and all the columns of `schema`.
    pub(crate) fn every_column(
        &self,
        path: &Path,
        schema: &Schema,
        roles: &Roles,
    ) -> Result<Dataset> {
        let all = vec![true; schema.width()];
        Ok(read_whole(&[path], |source| self.reader().labelled(source, schema, &all, roles))?.0)
    }

    /// The same for more rounds of a model, which learn the categories that it lacks.
    pub(crate) fn further_rows(
        &self,
        paths: &[PathBuf],
        schema: &Schema,
        roles: &Roles,
    ) -> Result<Dataset> {
        let all = vec![true; schema.width()];
        let read = |source| {
            let (data, mut notes) = self.reader().labelled(source, schema, &all, roles)?;
            notes.retain(|note| !matches!(note, Note::UnseenLevels { .. }));
            Ok((data, notes))
        };
        Ok(read_whole(paths, read)?.0)
    }

    /// Rows with their targets, to judge the `models` of one tree or forest by. They should be new
    /// to it.
    pub(crate) fn unseen_rows(
        &self,
        path: &Path,
        models: &[Model],
        weight: &WeightFlag,
    ) -> Result<Judging> {
        let (first, roles) = (&models[0], weight.roles());
        let schemas = Vec::from_iter(models.iter().map(|model| &**model.schema()));
        let read =
            |source, needed| self.reader().labelled_for_each(source, &schemas, needed, &roles);
        let (each, notes) = read_whole(&[path], |source| read(source, first.tested_columns()))?;

        // The fingerprint covers the untested columns too, and a pipe cannot be read again.
        let all = vec![true; first.schema().width()];
        let whole = || match first.tested_columns() == all {
            true => Some(each[0].clone()),
            false if path.is_file() => Some(read(path.into(), &all).ok()?.0.remove(0)),
            false => None,
        };
        let overlap = Overlap::of(first.record(), each[0].weighted_rows(), whole);
        let flattery = overlap.map(|it| it.caveat(first.record()));
        flattery.iter().for_each(console::warning);
        let caveats = flattery.into_iter().chain(notes.iter().map(Note::to_string)).collect();
        Ok(Judging { each, overlap, caveats })
    }

    /// All the rows, in the `needed` columns of `schema` and without a target.
    pub(crate) fn whole(&self, path: &Path, schema: &Schema, needed: &[bool]) -> Result<Table> {
        let mut blocks = self.reader().blocks(source(&[path]), schema, needed, &[])?;
        let mut columns = vec![Vec::new(); needed.len()];
        for block in &mut blocks {
            let bound = block?.table().bind(schema, needed)?;
            for (at, parts) in columns.iter_mut().enumerate() {
                parts.extend(bound.kept(at).cloned());
            }
        }
        tell(&blocks.notes());
        let column = |(field, parts): (&Field, Vec<Values>)| {
            Column::new(field.name(), field.kind().clone(), Values::joined(&parts))
        };
        let read =
            schema.fields().iter().zip(columns).zip(needed).filter(|(_, is_needed)| **is_needed);
        Ok(Table::new(read.map(|(it, _)| column(it)).collect())?)
    }

    /// Rows for `model` to predict, with the text of the columns in `keep`.
    pub(crate) fn blocks(
        &self,
        path: &Path,
        model: &Model,
        keep: &[List],
    ) -> Result<Blocks<'static>> {
        let keep: Vec<&str> = items(keep).collect();
        Ok(self.reader().blocks(source(&[path]), model.schema(), model.tested_columns(), &keep)?)
    }
}
