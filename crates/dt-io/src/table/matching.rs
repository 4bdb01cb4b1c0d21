//! A table in a model's terms: its schema says which columns are read, and as what.

use std::collections::{BTreeSet, HashMap};

use dt_core::internal::nearest_name;
use dt_core::{Classes, Column, ColumnKind, Field, Levels, Target};

use super::columns::{Columns, Gatherer, Texts, Values, Wanted, likeness};
use super::header::Header;
use super::labelled::{Labelled, Needs, Whole, check_free};
use super::note::SHOWN;
use super::source::Origin;
use super::values::clean;
use super::{Note, Roles, TableReader};
use crate::{Dataset, Error, ErrorKind, Result, Schema};

/// A dataset for each of the `schemas`, which differ only in their targets. A row that has some
/// targets has no weight in the datasets of the others.
pub(super) fn datasets(
    options: &TableReader,
    origin: Origin<'_>,
    schemas: &[&Schema],
    needed: &[bool],
    roles: &Roles,
) -> Result<(Vec<Dataset>, Vec<Note>)> {
    let options = &options.for_model(schemas[0]);
    let whole = Whole::open(origin, options)?;
    let header = &whole.rows.header;
    let mut matched = Matched::new(header, schemas[0], needed, options)?;
    let targets = match &roles.targets[..] {
        [] => schemas.iter().map(|it| header.position(it.target_name())).collect::<Result<_>>()?,
        [name] => vec![header.position(name)?; schemas.len()],
        _ => {
            let problem = "is given more than once, but a schema has one".into();
            return Err(ErrorKind::Setting { name: "target", problem }.into());
        }
    };
    let weight = roles.weight.as_ref().map(|name| header.position(name)).transpose()?;
    check_free("weight", weight, &targets)?;
    let known = |classes: &Classes| {
        Known::new(Levels::new(classes.labels().iter().map(ToString::to_string)), options)
    };
    let classes = Vec::from_iter(schemas.iter().filter_map(|it| it.classes()).map(known));
    let mut wanted = matched.wanted(header);
    let numeric = weight.into_iter().chain(targets.iter().copied().filter(|_| classes.is_empty()));
    for column in numeric {
        if wanted[column] != Wanted::Nothing {
            let problem = format!("the model tests {:?}", header.names[column]);
            let name = if targets.contains(&column) { "target" } else { "weight" };
            return Err(
                ErrorKind::Setting { name, problem: format!("is not free: {problem}") }.into()
            );
        }
        wanted[column] = Wanted::Numbers;
    }

    let is_class =
        |at: usize, text: &str| classes.get(at).is_some_and(|it| it.overrides_marker(text));
    let gatherers = |header: &Header| matched.gatherers(header, &wanted);
    let mut table = whole.read(gatherers, (&targets, Needs::Any), roles, is_class)?;
    let columns = matched.take(&mut table.columns)?;
    let lacking = std::mem::take(&mut table.lacking);
    let take = |at: usize| take_target(&mut table, targets[at], classes.get(at), &lacking[at]);
    let targets = (0..targets.len()).map(take).collect::<Result<Vec<_>>>()?;
    table.notes.extend(matched.notes());
    let first = (schemas[0].target_name(), targets[0].clone());
    let (data, notes) = table.finish(columns, first, weight)?;

    let own = |((schema, target), lacking): ((&&Schema, &Target), &Vec<usize>)| {
        let data = data.with_parts(data.table().clone(), schema.target_name(), target)?;
        if lacking.is_empty() {
            return Ok(data);
        }
        let mut weights = data.weights_times(None);
        lacking.iter().for_each(|&row| weights[row] = 0.0);
        Ok(data.with_weights(weights)?)
    };
    Ok((schemas.iter().zip(&targets).zip(&lacking).map(own).collect::<Result<_>>()?, notes))
}

/// The target in a `column`. The rows that lack it get the value of one that has it.
fn take_target(
    table: &mut Labelled,
    column: usize,
    classes: Option<&Known>,
    lacking: &[usize],
) -> Result<Target> {
    let filler = (0..table.lines.len()).find(|&row| lacking.get(row) != Some(&row));
    let empty = || ErrorKind::EmptyTarget(table.columns.gatherers[column].name().into());
    let filler = filler.ok_or_else(empty)?;
    match (table.take(column), classes) {
        (Values::Numbers(mut numbers), None) => {
            lacking.iter().for_each(|&row| numbers[row] = numbers[filler]);
            table.numeric_target(column, numbers)
        }
        _ => {
            let mut labels = table.labels(column)?;
            labels.fill(lacking, filler);
            classes.inspect(|known| known.respell_classes(&mut labels));
            table.classes(column, labels)
        }
    }
}

/// The needed columns of a schema, found in a header.
pub(super) struct Matched(Vec<Match>);

struct Match {
    field: Field,
    column: usize,
    levels: Option<Known>,
    /// Whether any row so far had a value; nothing before the first row.
    has_values: Option<bool>,
    unseen_rows: usize,
    /// Only a few are kept, so that a stream takes constant memory.
    unseen: BTreeSet<String>,
}

impl Matched {
    pub(super) fn new(
        header: &Header,
        schema: &Schema,
        needed: &[bool],
        options: &TableReader,
    ) -> Result<Self> {
        let fields = schema.fields();
        dt_core::Error::check_length("the list of needed columns", needed.len(), fields.len())?;
        // A model trained from memory may have names that no header keeps, such as " age".
        let cleaned =
            fields.iter().map(|field| Field::new(clean(field.name()), ColumnKind::Numeric));
        let cleaned = Schema::new(cleaned.collect(), "", None).unwrap_or_else(|_| schema.clone());
        let names: Vec<&str> = header.names.iter().map(String::as_str).collect();
        let found = fields.iter().zip(cleaned.positions(&names)).zip(needed);
        let matches = found.filter(|(_, needed)| **needed).map(|((field, position), _)| {
            let spare = names.iter().copied().filter(|name| cleaned.find(name).is_none());
            Ok(Match {
                field: field.clone(),
                column: position.ok_or_else(|| absent(header, field.name(), spare))?,
                levels: field.levels().map(|levels| Known::new(levels.clone(), options)),
                has_values: None,
                unseen_rows: 0,
                unseen: BTreeSet::new(),
            })
        });
        matches.collect::<Result<_>>().map(Self)
    }

    /// What each column of the table is to be read as.
    pub(super) fn wanted(&self, header: &Header) -> Vec<Wanted> {
        let mut wanted = vec![Wanted::Nothing; header.names.len()];
        for found in &self.0 {
            wanted[found.column] = Wanted::by(&found.field);
        }
        wanted
    }

    /// A gatherer for each column, which knows how the model's training table wrote it.
    pub(super) fn gatherers(&self, header: &Header, wanted: &[Wanted]) -> Vec<Gatherer> {
        let mut gatherers = header.gatherers(wanted);
        self.0.iter().for_each(|found| gatherers[found.column].remember(found.field.notation()));
        gatherers
    }

    /// The rows that were gathered, under the schema's names and spellings.
    pub(super) fn take(&mut self, columns: &mut Columns) -> Result<Vec<Column>> {
        self.0.iter_mut().filter_map(|found| found.take(columns).transpose()).collect()
    }

    pub(super) fn notes(&self) -> impl Iterator<Item = Note> {
        let empty = self.0.iter().filter(|found| found.has_values == Some(false));
        let columns: Vec<_> = empty.map(|found| found.field.name().into()).collect();
        let unseen =
            self.0.iter().filter(|found| found.unseen_rows > 0).map(|found| Note::UnseenLevels {
                column: found.field.name().into(),
                levels: found.unseen.iter().cloned().collect(),
                rows: found.unseen_rows,
            });
        unseen.chain((!columns.is_empty()).then_some(Note::EmptyColumns { columns }))
    }
}

impl Match {
    fn take(&mut self, columns: &mut Columns) -> Result<Option<Column>> {
        let (name, known) = (self.field.name(), self.levels.as_ref());
        let is_level = |text: &str| known.is_some_and(|known| known.overrides_marker(text));
        let column = match (columns.gatherers[self.column].take(&columns.grammar, is_level), known)
        {
            (Values::Numbers(numbers), _) => Some(Column::numeric(name, numbers)),
            (Values::Dates(seconds), _) => Some(Column::date(name, seconds)),
            (Values::Texts(mut texts), Some(known)) => {
                known.respell(&mut texts);
                for (text, rows) in texts.counts() {
                    if self.field.code(text).is_none() {
                        self.unseen_rows += rows;
                        self.unseen.extend((self.unseen.len() < SHOWN).then(|| text.into()));
                    }
                }
                Some(texts.into_column(name)?)
            }
            _ => None,
        };
        let values = column.as_ref().map_or(&[][..], Column::values);
        if !values.is_empty() && self.has_values != Some(true) {
            self.has_values = Some(values.iter().any(|value| !value.is_nan()));
        }
        Ok(column)
    }
}

/// A model's categories or classes.
struct Known {
    levels: Levels,
    markers_were_given: bool,
}

impl Known {
    fn new(levels: Levels, options: &TableReader) -> Self {
        Self { levels, markers_were_given: options.na.is_some() }
    }

    /// A model that was trained with the category `NA`, say for Namibia, keeps it as one.
    fn overrides_marker(&self, text: &str) -> bool {
        !self.markers_were_given && !text.is_empty() && self.levels.code(text).is_some()
    }

    /// No export has to find a class, so here `>50K.` is `>50K` too.
    fn respell_classes(&self, labels: &mut Texts) {
        self.respell(labels);
        let mut alike = HashMap::new();
        for name in self.levels.names() {
            alike.entry(likeness(name)).and_modify(|only| *only = None).or_insert(Some(name));
        }
        labels.respell(|text| alike.get(&likeness(text))?.cloned());
    }

    fn respell(&self, texts: &mut Texts) {
        texts.respell(|text| self.levels.code(text).map(|code| self.levels.names()[code].clone()));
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
