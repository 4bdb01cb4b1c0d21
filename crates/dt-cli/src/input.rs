//! Reads models and tables, and passes the reader's notes on.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use dt_core::internal::Values;
use dt_core::{Column, Dataset, Field, Input, Schema, Table};
use dt_io::internal::joint_from_bytes;
use dt_io::{Blocks, Note, Roles, Source};
use dt_model::{Joint, Model, ScoreSource};

use crate::failure::{Failure, Result};
use crate::flags::{List, ReadingFlags, WeightFlag, items};
use crate::{console, progress};

const STDIN: &str = "standard input";

/// The bytes of the table, if they were [held](hold).
static HELD: OnceLock<Vec<u8>> = OnceLock::new();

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

/// Readies a table for being read once for each target of a model. A pipe can be read only once.
pub(crate) fn hold(path: &Path, joint: &Joint) -> Result<()> {
    if joint.models().len() > 1 && (is_dash(path) || path.exists() && !path.is_file()) {
        let mut bytes = Vec::new();
        if is_dash(path) {
            io::stdin().read_to_end(&mut bytes)
        } else {
            File::open(path)?.read_to_end(&mut bytes)
        }?;
        HELD.get_or_init(|| bytes);
    }
    Ok(())
}

fn source(path: &Path) -> Source<'static> {
    let name = if is_dash(path) { Path::new(STDIN) } else { path };
    match HELD.get() {
        Some(bytes) => Source::reader(name, &bytes[..]),
        None if is_dash(path) => Source::reader(name, io::stdin()),
        None => path.into(),
    }
}

pub(crate) fn tell(notes: &[Note]) {
    for note in notes {
        if note.is_warning() { console::warning(note) } else { console::note(note) }
    }
}

fn read_whole(
    path: &Path,
    read: impl FnOnce(Source<'static>) -> dt_io::Result<(Dataset, Vec<Note>)>,
) -> Result<Dataset> {
    let read = || read(source(path));
    // Somebody may be typing the table.
    let (data, notes) = if is_dash(path) { read() } else { progress::spin("Reading", read) }?;
    tell(&notes);
    Ok(data)
}

impl ReadingFlags {
    pub(crate) fn training(&self, path: &Path, roles: &Roles) -> Result<Dataset> {
        read_whole(path, |source| self.reader().dataset(source, roles))
    }

    /// Rows with their target, and all the columns of `schema`.
    pub(crate) fn every_column(
        &self,
        path: &Path,
        schema: &Schema,
        roles: &Roles,
    ) -> Result<Dataset> {
        self.labelled(path, schema, &vec![true; schema.fields().len()], roles)
    }

    /// Rows with their target, to judge `model` by. They should be new to it.
    pub(crate) fn unseen_rows(
        &self,
        path: &Path,
        model: &Model,
        weight: &WeightFlag,
    ) -> Result<Dataset> {
        let (schema, roles) = (model.schema(), weight.roles());
        let data = self.labelled(path, schema, model.tested_columns(), &roles)?;
        // The fingerprint covers the untested columns too, which is worth a second reading only
        // when the number of rows gives cause.
        let rows = data.rows_with_weight().len();
        if rows as u64 == model.record().rows && path.is_file() && !console::is_quiet() {
            let whole =
                self.reader().labelled(path, schema, &vec![true; schema.fields().len()], &roles);
            if whole.is_ok_and(|(whole, _)| Some(whole.fingerprint()) == model.record().fingerprint)
            {
                console::warning("the model was trained on these very rows, so they flatter it");
            }
        }
        let record = model.record();
        let held_back = record.scores.iter().find(|score| score.source == ScoreSource::Test);
        if held_back.is_some_and(|test| test.rows.checked_add(record.rows) == Some(rows as u64)) {
            console::warning(format!(
                "if this is the table that training divided, the model learned from {} of its \
                 rows, and they flatter it; `dt info` has the score on the others",
                record.rows
            ));
        }
        Ok(data)
    }

    fn labelled(
        &self,
        path: &Path,
        schema: &Schema,
        needed: &[bool],
        roles: &Roles,
    ) -> Result<Dataset> {
        read_whole(path, |source| self.reader().labelled(source, schema, needed, roles))
    }

    /// All the rows, in the `needed` columns of `schema` and without a target.
    pub(crate) fn whole(&self, path: &Path, schema: &Schema, needed: &[bool]) -> Result<Table> {
        let mut blocks = self.reader().blocks(source(path), schema, needed, &[])?;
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
        Ok(self.reader().blocks(source(path), model.schema(), model.tested_columns(), &keep)?)
    }
}
