//! Sparse tables in the text of SVM-light and LIBSVM. The index `i` is the column `xi`, whether indices
//! start at 0 or 1. The label is `y`, and `qid` can name the groups.

mod lines;

use dt_core::{Column, Label, Target};

use super::training::look_like_classes;
use super::{Note, Roles};
use crate::{Dataset, Error, ErrorKind, Result, Schema, Table, Task};
use lines::Part;
pub(super) use lines::{Found, Svmlight};

const LABEL: &str = "y";
const QUERY: &str = "qid";

fn index_of(name: &str) -> Option<usize> {
    name.strip_prefix(['x', 'X'])?.parse().ok()
}

fn absent(name: &str) -> Error {
    let hint = "those of an svmlight file are y, qid and x0, x1, … by index".into();
    ErrorKind::AbsentColumn { column: name.into(), hint }.into()
}

fn refuse<T>(name: &'static str, problem: &str) -> Result<T> {
    Err(ErrorKind::Setting { name, problem: format!("{problem} for an svmlight file") }.into())
}

impl Svmlight<'_> {
    /// A table to learn from. It has every index up to the highest.
    pub(super) fn dataset(mut self, roles: &Roles) -> Result<(Dataset, Vec<Note>)> {
        if !roles.categorical.is_empty() {
            return refuse("categorical", "cannot be used");
        }
        let part = self.next(usize::MAX)?;
        let all = part.table(&[])?;
        let taken = roles.ignore.iter().chain(&roles.weight).chain(&roles.group);
        let taken = taken.map(|name| part.column(&all, name).map(|_| index_of(name)));
        let taken: Vec<_> = taken.collect::<Result<_>>()?;
        let used = all.columns().iter().enumerate().filter(|(at, _)| !taken.contains(&Some(*at)));
        let table = Table::with_rows(used.map(|(_, column)| column.clone()).collect(), all.rows())?;

        let are_classes = || look_like_classes(&part.numbers());
        let task = roles
            .task
            .unwrap_or_else(|| if are_classes() { Task::Classification } else { Task::Regression });
        let note = roles.task.is_none().then(|| Note::InferredTask { column: LABEL.into(), task });
        let data = Dataset::new(table, LABEL, part.target(task)?)?;
        Ok((part.with_roles(data, &all, roles)?, note.into_iter().collect()))
    }

    /// The rows with their target, in the terms of a model.
    pub(super) fn labelled(
        mut self,
        schema: &Schema,
        needed: &[bool],
        roles: &Roles,
    ) -> Result<Dataset> {
        let (indices, part) = (indices(schema, needed)?, self.next(usize::MAX)?);
        let all = part.table(&indices)?;
        let data = Dataset::for_scoring(
            pick(&all, &indices)?,
            schema.target_name(),
            part.target(schema.task())?,
        )?;
        part.with_roles(data, &all, roles)
    }
}

/// The index of each needed column of a model.
fn indices(schema: &Schema, needed: &[bool]) -> Result<Vec<usize>> {
    dt_core::Error::check_length(
        "the list of needed columns",
        needed.len(),
        schema.fields().len(),
    )?;
    let names = schema.fields().iter().zip(needed).filter(|it| *it.1).map(|it| it.0.name());
    names
        .map(|name| index_of(name).filter(|&it| it < usize::MAX).ok_or_else(|| absent(name)))
        .collect()
}

fn pick(all: &Table, indices: &[usize]) -> Result<Table> {
    Ok(Table::with_rows(indices.iter().map(|&at| all.columns()[at].clone()).collect(), all.rows())?)
}

impl Part {
    /// With a column for every index up to the highest that is here or `needed`.
    fn table(&self, needed: &[usize]) -> Result<Table> {
        let columns = self.indices.iter().chain(needed).max().map_or(0, |last| last + 1);
        Ok(Table::from_csr(columns, &self.starts, &self.indices, &self.values)?)
    }

    fn numbers(&self) -> Vec<f64> {
        self.labels.iter().map(|label| label.parse().unwrap_or(f64::NAN)).collect()
    }

    /// `+1`, `1` and `1.0` are one class.
    fn target(&self, task: Task) -> Result<Target> {
        let label = |number: f64| match number as i64 {
            whole if whole as f64 == number => Label::Integer(whole),
            _ => Label::Text(number.to_string()),
        };
        Ok(match task {
            Task::Regression => Target::from_numbers(self.numbers()),
            Task::Classification => Target::from_labels(self.numbers().into_iter().map(label))?,
        })
    }

    fn column(&self, all: &Table, name: &str) -> Result<Column> {
        match index_of(name).and_then(|at| all.columns().get(at)) {
            Some(column) => Ok(column.clone()),
            None if name == QUERY => {
                let number = |query: &Option<String>| query.as_ref()?.parse::<f64>().ok();
                Ok(Column::numeric(QUERY, self.queries.iter().map(number)))
            }
            None => Err(absent(name)),
        }
    }

    fn with_roles(&self, mut data: Dataset, all: &Table, roles: &Roles) -> Result<Dataset> {
        if roles.targets.iter().any(|name| !name.eq_ignore_ascii_case(LABEL))
            || roles.targets.len() > 1
        {
            return refuse("target", "must be y, the label,");
        }
        if let Some(name) = &roles.weight {
            data = data.with_weights(self.column(all, name)?.values().iter().copied())?;
        }
        if let Some(name) = &roles.group {
            data = data.with_groups(&self.column(all, name)?)?;
        }
        if let Some(name) = &roles.time {
            data = data.with_times(&self.column(all, name)?)?;
        }
        Ok(data)
    }
}

/// Rows to predict, a block at a time.
pub(super) struct Stream<'a> {
    file: Svmlight<'a>,
    indices: Vec<usize>,
    /// For each kept column, whether it is the label and not the `qid`.
    kept: Vec<bool>,
}

impl<'a> Stream<'a> {
    pub(super) fn new(
        file: Svmlight<'a>,
        schema: &Schema,
        needed: &[bool],
        keep: &[&str],
    ) -> Result<Self> {
        if keep.iter().any(|name| ![LABEL, QUERY].contains(name)) {
            return refuse("keep", "can be only y or qid");
        }
        Ok(Self {
            file,
            indices: indices(schema, needed)?,
            kept: keep.iter().map(|&it| it == LABEL).collect(),
        })
    }

    /// The needed columns of up to `most` rows, and their kept cells, row after row.
    pub(super) fn next(&mut self, most: usize) -> Result<(Table, Vec<String>)> {
        let part = self.file.next(most)?;
        let all = part.table(&self.indices)?;
        let cells = part.labels.iter().zip(&part.queries).flat_map(|(label, query)| {
            let cell = move |&is_label: &bool| if is_label { Some(label) } else { query.as_ref() };
            self.kept.iter().map(cell).map(|text| text.cloned().unwrap_or_default())
        });
        Ok((pick(&all, &self.indices)?, cells.collect()))
    }
}
