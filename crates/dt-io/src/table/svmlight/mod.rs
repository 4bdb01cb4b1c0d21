//! Sparse tables in the text of SVM-light and LIBSVM. The index `i` is the column `xi`, the label is
//! `y`, and `qid` can name the groups.

mod lines;
mod numbering;
mod opening;

use std::collections::BTreeSet;

use dt_core::{Classes, Column, Label, Target};

use super::batches::Parts;
use super::targets::task_of;
use super::{Note, Roles};
use crate::error::{setting, unreadable};
use crate::{Dataset, Error, ErrorKind, Result, Schema, Table, Task};
pub(super) use lines::Svmlight;
use lines::{NO_LABEL, Part};
use numbering::{Numbering, index_of};
pub(super) use opening::is_needed;

const LABEL: &str = "y";
const QUERY: &str = "qid";
/// A block of rows to predict ends once it has so many values.
const BLOCK_VALUES: usize = 1 << 21;

fn absent(name: &str) -> Error {
    let hint = "those of an svmlight file are y, qid and x0, x1, … by index".into();
    ErrorKind::AbsentColumn { column: name.into(), hint }.into()
}

fn refuse<T>(name: &'static str, problem: &str) -> Result<T> {
    Err(setting(name, format!("{problem} for an svmlight file")))
}

impl Svmlight<'_> {
    /// A table to learn from. A value takes the room of two cells, and with more than the `most_cells` it is thinned.
    pub(super) fn dataset(
        mut self,
        roles: &Roles,
        most_cells: Option<usize>,
    ) -> Result<(Dataset, Vec<Note>)> {
        if !roles.categorical.is_empty() {
            return refuse("categorical", "cannot be used");
        }
        let (part, rows) = self.thinned(most_cells.map_or(usize::MAX, |cells| cells / 2))?;
        if part.indices.is_empty() {
            let problem =
                "every row is a label alone, and so all zeros: there is nothing to learn from";
            return Err(unreadable("svmlight", problem));
        }
        let (numbering, mut indices) = Numbering::learned(&part, self.first_index)?;
        let last = indices.last().copied();
        let taken = roles.ignore.iter().chain(&roles.weight).chain(&roles.group);
        for name in taken.filter(|name| *name != QUERY) {
            let index =
                index_of(name).filter(|&it| Some(it) <= last).ok_or_else(|| absent(name))?;
            indices.retain(|&it| it != index);
        }
        let table = numbering.marked(&numbering.table(&part, &indices)?)?;

        let task = roles.task.or_else(|| task_of(&part.numbers()));
        let task = task.ok_or_else(|| ErrorKind::AmbiguousTask(LABEL.into()))?;
        let note = roles.task.is_none().then(|| Note::InferredTask { column: LABEL.into(), task });
        let data = Dataset::new(table, LABEL, part.target(task)?)?;
        let thinned = (data.rows() < rows).then_some(Note::Batches { rows, judged: data.rows() });
        Ok((part.with_roles(data, numbering, roles)?, thinned.into_iter().chain(note).collect()))
    }

    /// The rows with their target, in the terms of a model.
    pub(super) fn labelled(
        mut self,
        schemas: &[&Schema],
        needed: &[bool],
        roles: &Roles,
    ) -> Result<Dataset> {
        let [schema] = schemas else {
            let problem = "svmlight holds one target, and the model has several".into();
            return Err(dt_core::Error::Unsuitable(problem).into());
        };
        let (mut numbering, wanted) = Numbering::of_model(schema, needed, self.first_index)?;
        let part = self.whole()?;
        numbering.check(&part)?;
        let table = numbering.marked(&numbering.table(&part, &wanted)?)?;
        let data = Dataset::for_scoring(table, schema.target_name(), part.target(schema.task())?)?;
        part.with_roles(data, numbering, roles)
    }
}

impl Part {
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

    fn column(&self, numbering: Numbering, name: &str) -> Result<Column> {
        match index_of(name) {
            Some(number) => Ok(numbering.table(self, &[number])?.columns()[0].clone()),
            None if name == QUERY => {
                let number = |query: &Option<String>| query.as_ref()?.parse::<f64>().ok();
                Ok(Column::numeric(QUERY, self.queries.iter().map(number)))
            }
            None => Err(absent(name)),
        }
    }

    fn with_roles(&self, data: Dataset, numbering: Numbering, roles: &Roles) -> Result<Dataset> {
        let is_label = |name: &String| name.eq_ignore_ascii_case(LABEL);
        if roles.targets.len() > 1 || !roles.targets.iter().all(is_label) {
            return refuse("target", "must be y, the label,");
        }
        roles.attach(data, |_, name| self.column(numbering, name))
    }

    /// Whether rows that seem to have no labels start with different classes, which are not indices
    /// elsewhere: they may be `LABEL:WEIGHT`.
    fn starts_with_classes(&self, classes: &Classes) -> bool {
        let firsts = BTreeSet::from_iter(self.rows().filter_map(|row| row.first()));
        firsts.len() > 1
            && firsts.iter().all(|&&it| classes.labels().contains(&Label::Integer(it as i64)))
            && !self.rows().flat_map(|row| row.iter().skip(1)).any(|index| firsts.contains(index))
    }
}

/// Rows to predict, a block at a time.
pub(super) struct Stream<'a> {
    file: Svmlight<'a>,
    numbering: Numbering,
    wanted: Vec<usize>,
    /// The model's, until the first rows have shown that they have no labels.
    classes: Option<Classes>,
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
        let (numbering, wanted) = Numbering::of_model(schema, needed, file.first_index)?;
        Ok(Self {
            classes: schema.classes().filter(|_| !file.has_labels).cloned(),
            file,
            numbering,
            wanted,
            kept: keep.iter().map(|&it| it == LABEL).collect(),
        })
    }

    /// For the file that this `schema` was learned from.
    pub(super) fn of_batches(mut file: Svmlight<'a>, schema: &Schema) -> Result<Self> {
        file.has_labels = true;
        file.first_index = schema.fields().first().and_then(|it| it.notation().first_index());
        Self::new(file, schema, &vec![true; schema.width()], &[])
    }

    /// The next rows with their labels, if there are any.
    pub(super) fn next_labelled(&mut self, task: Task, roles: &Roles) -> Result<Option<Parts>> {
        let part = self.file.next(BLOCK_VALUES, BLOCK_VALUES)?;
        if part.labels.is_empty() {
            return Ok(None);
        }
        let weights = roles.weight.as_ref().map(|name| part.column(self.numbering, name));
        Ok(Some((
            self.numbering.table(&part, &self.wanted)?,
            part.target(task)?,
            weights.transpose()?,
        )))
    }

    /// The needed columns of up to `most` rows, and their kept cells, row after row.
    pub(super) fn next(&mut self, most: usize) -> Result<(Table, Vec<String>)> {
        let part = self.file.next(most, BLOCK_VALUES)?;
        if self.classes.take().is_some_and(|classes| part.starts_with_classes(&classes)) {
            let problem = format!("each row starts with a class and a colon, which {NO_LABEL}");
            return Err(unreadable("svmlight", problem));
        }
        self.numbering.check(&part)?;
        let cells = part.labels.iter().zip(&part.queries).flat_map(|(label, query)| {
            let cell = move |&is_label: &bool| if is_label { Some(label) } else { query.as_ref() };
            self.kept.iter().map(cell).map(|text| text.cloned().unwrap_or_default())
        });
        Ok((self.numbering.table(&part, &self.wanted)?, cells.collect()))
    }
}
