//! A table in a model's terms: its schema says which columns are read, and as what.

use std::collections::{BTreeSet, HashMap};

use dt_core::internal::nearest_name;
use dt_core::{Classes, Column, ColumnKind, Field, Levels, Target};

use super::columns::{Columns, Gatherer, Texts, Values, Wanted, likeness};
use super::header::Header;
use super::labelled::{Labelled, Plan};
use super::note::SHOWN;
use super::rows::Rows;
use super::source::Input;
use super::thinning::Thinning;
use super::values::clean;
use super::{Note, Roles, TableReader};
use crate::error::setting;
use crate::{Dataset, Error, ErrorKind, Result, Schema};

/// A dataset for each of the `schemas`, which differ only in their targets. A row that has some
/// targets has no weight in the datasets of the others.
pub(super) fn datasets(
    options: &TableReader,
    input: &mut Input<'_>,
    schemas: &[&Schema],
    needed: &[bool],
    roles: &Roles,
) -> Result<(Vec<Dataset>, Vec<Note>)> {
    let rows = Rows::open(input, options)?;
    let (mut matched, gatherers, targets, classes) = matched(&rows.header, schemas, needed, roles)?;
    let is_class =
        &|at: usize, text: &str| classes.get(at).is_some_and(|it| it.code(text).is_some());
    let plan =
        Plan { options, gatherers, targets, needs_each: false, is_class, thinning: Thinning::NONE };
    let mut table = plan.read(input, rows, roles)?;
    let columns = matched.take(&mut table.columns)?;
    let take = |at: usize| take_target(&mut table, at, classes.get(at));
    let targets = (0..schemas.len()).map(take).collect::<Result<Vec<_>>>()?;
    table.notes.extend(matched.notes());
    let first = (schemas[0].target_name(), targets[0].0.clone());
    let (data, notes) = table.finish(columns, first, roles)?;

    let own = |(schema, (target, has)): (&&Schema, &(Target, Vec<bool>))| {
        let data = data.with_parts(data.table().clone(), schema.target_name(), target)?;
        if !has.contains(&false) {
            return Ok(data);
        }
        let weights = data.weights_times(None).into_iter().zip(has);
        Ok(data.with_weights(weights.map(|(weight, &has)| if has { weight } else { 0.0 }))?)
    };
    Ok((schemas.iter().zip(&targets).map(own).collect::<Result<_>>()?, notes))
}

/// The needed columns, a gatherer for each of a table's, where the targets are, and their classes.
type Found = (Matched, Vec<Gatherer>, Vec<usize>, Vec<Levels>);

pub(super) fn matched(
    header: &Header,
    schemas: &[&Schema],
    needed: &[bool],
    roles: &Roles,
) -> Result<Found> {
    let (matched, mut gatherers) = Matched::new(header, schemas[0], needed)?;
    let targets: Vec<_> = match &roles.targets[..] {
        [] => schemas.iter().map(|it| header.position(it.target_name())).collect::<Result<_>>()?,
        [name] => vec![header.position(name)?; schemas.len()],
        _ => return Err(setting("target", "is given more than once, but a schema has one")),
    };
    let known = |classes: &Classes| Levels::new(classes.labels().iter().map(ToString::to_string));
    let classes = Vec::from_iter(schemas.iter().filter_map(|it| it.classes()).map(known));
    for &at in targets.iter().filter(|_| classes.is_empty()) {
        let name = &header.names[at];
        if gatherers[at].wanted != Wanted::Nothing {
            return Err(setting("target", format!("is not free: the model tests {name:?}")));
        }
        gatherers[at] = Gatherer::new(name, at, Wanted::Numbers);
    }
    Ok((matched, gatherers, targets, classes))
}

/// One of the targets, and which rows have it. The others get the value of one that has.
pub(super) fn take_target(
    table: &mut Labelled,
    at: usize,
    classes: Option<&Levels>,
) -> Result<(Target, Vec<bool>)> {
    let empty = ErrorKind::EmptyTarget(table.target_name(at));
    let Some(classes) = classes else {
        let column = table.columns.take(table.targets[at], |_| false).0.into_column("")?;
        let numbers = column.values().iter().copied();
        let filler = numbers.clone().find(|it| !it.is_nan()).ok_or(empty)?;
        let (filled, has) =
            numbers.map(|it| if it.is_nan() { (filler, false) } else { (it, true) }).unzip();
        return Ok((table.numeric_target(at, filled)?, has));
    };
    let mut labels = table.labels(at, |text| classes.code(text).is_some())?;
    let has = Vec::from_iter(labels.cells().map(|label| label.is_some()));
    if !has.contains(&true) {
        return Err(empty.into());
    }
    labels.fill_missing();
    respell(&mut labels, classes);
    // No export has to find a class, so here `>50K.` is `>50K` too.
    let mut alike = HashMap::new();
    for name in classes.names() {
        alike.entry(likeness(name)).and_modify(|only| *only = None).or_insert(Some(name));
    }
    labels.respell(|text| alike.get(&likeness(text))?.cloned());
    Ok((table.classes(at, labels)?, has))
}

fn respell(texts: &mut Texts, known: &Levels) {
    texts.respell(|text| known.code(text).map(|code| known.names()[code].clone()));
}

/// The needed columns of a schema, found in a header.
pub(super) struct Matched(Vec<Match>);

struct Match {
    field: Field,
    column: usize,
    /// Whether any row so far had a value; nothing before the first row.
    has_values: Option<bool>,
    unseen_rows: usize,
    /// Only a few are kept, so that a stream takes constant memory.
    unseen: BTreeSet<String>,
}

impl Matched {
    /// Also gives a gatherer for each column of the table.
    pub(super) fn new(
        header: &Header,
        schema: &Schema,
        needed: &[bool],
    ) -> Result<(Self, Vec<Gatherer>)> {
        let fields = schema.fields();
        dt_core::Error::check_length("the list of needed columns", needed.len(), fields.len())?;
        // A model trained from memory may have names that no header keeps, such as " age".
        let cleaned =
            fields.iter().map(|field| Field::new(clean(field.name()), ColumnKind::Numeric));
        let cleaned = Schema::new(cleaned.collect(), "", None).unwrap_or_else(|_| schema.clone());
        let names: Vec<&str> = header.names.iter().map(String::as_str).collect();
        let found = fields.iter().zip(cleaned.positions(&names)).zip(needed);
        let unwanted = |(at, name): (_, &&str)| Gatherer::new(name, at, Wanted::Nothing);
        let mut gatherers = Vec::from_iter(names.iter().enumerate().map(unwanted));
        let mut matches = Vec::new();
        for ((field, position), _) in found.filter(|(_, needed)| **needed) {
            let spare = names.iter().copied().filter(|name| cleaned.find(name).is_none());
            let column = position.ok_or_else(|| absent(header, field.name(), spare))?;
            gatherers[column] = Gatherer::by(field, names[column], column);
            let (field, unseen) = (field.clone(), BTreeSet::new());
            matches.push(Match { field, column, has_values: None, unseen_rows: 0, unseen });
        }
        Ok((Self(matches), gatherers))
    }

    /// The rows that were gathered, under the schema's names and spellings.
    pub(super) fn take(&mut self, columns: &mut Columns) -> Result<Vec<Column>> {
        self.0.iter_mut().map(|found| found.take(columns)).collect()
    }

    pub(super) fn notes(&self) -> Vec<Note> {
        let empty = self.0.iter().filter(|found| found.has_values == Some(false));
        let columns: Vec<_> = empty.map(|found| found.field.name().into()).collect();
        let unseen =
            self.0.iter().filter(|found| found.unseen_rows > 0).map(|found| Note::UnseenLevels {
                column: found.field.name().into(),
                levels: found.unseen.iter().cloned().collect(),
                rows: found.unseen_rows,
            });
        unseen.chain((!columns.is_empty()).then_some(Note::EmptyColumns { columns })).collect()
    }
}

impl Match {
    fn take(&mut self, columns: &mut Columns) -> Result<Column> {
        let known = self.field.levels();
        let is_category = |text: &str| known.is_some_and(|known| known.code(text).is_some());
        let mut values = columns.take(self.column, is_category).0;
        if let (Values::Texts(texts), Some(known)) = (&mut values, known) {
            respell(texts, known);
            for (text, rows) in texts.counts() {
                if self.field.code(text).is_none() {
                    self.unseen_rows += rows;
                    self.unseen.extend((self.unseen.len() < SHOWN).then(|| text.into()));
                }
            }
        }
        let column = values.into_column(self.field.name())?;
        let values = column.values();
        if !values.is_empty() && self.has_values != Some(true) {
            self.has_values = Some(values.iter().any(|value| !value.is_nan()));
        }
        Ok(column)
    }
}

/// The model's spelling is the right one, so the hint is about the table's.
fn absent<'a>(header: &Header, needed: &str, spare: impl Iterator<Item = &'a str>) -> Error {
    let Some(near) = nearest_name(needed, spare) else {
        return header.lacks(needed, [].into_iter());
    };
    let hint = format!("where the table has {near:?}, did you mean {needed:?}?");
    ErrorKind::AbsentColumn { column: needed.into(), hint }.into()
}
