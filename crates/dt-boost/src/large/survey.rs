//! The first reading of a table that comes in batches.

use std::collections::BTreeMap;

use dt_core::internal::{SAMPLE_ROWS, Values, is_sampled};
use dt_core::{
    Classes, Column, Dataset, Error, Field, Label, Levels, Result, Schema, Table, Target, limits,
};
use rayon::prelude::*;

use super::batches::Batches;
use super::census::Census;

/// The sample, with the categories and classes of all rows, and their census. Unless they are large, it
/// has them all. Each batch must pass a `check`.
pub(crate) fn survey(
    batches: &dyn Batches,
    check: impl Fn(&Dataset) -> Result<()>,
) -> Result<(Dataset, Census)> {
    let (mut census, mut sample, expected) = (Census::default(), None, batches.rows());
    batches.for_each(&mut |batch| {
        check(&batch)?;
        let (own, first) = (Census::of(&batch), census.rows);
        let rows = expected.unwrap_or(first + own.rows);
        let ranked = (first..).zip(batch.rows_with_weight()).filter(|it| is_sampled(it.0, rows));
        let sample = sample.get_or_insert_with(|| Sample::new(batch.schema()));
        sample.add(&batch.with_learned_levels()?, &own, ranked.unzip())?;
        census.add(own);
        if sample.ranks.len() > SAMPLE_ROWS + SAMPLE_ROWS / 4 {
            sample.thin(rows);
        }
        Ok(())
    })?;
    let mut sample = sample.ok_or(Error::NoRows)?;
    sample.thin(census.rows);
    Ok((sample.finish()?, census))
}

/// The rows that may yet be in it. Classes and categories are numbered as they are met.
struct Sample {
    first: Schema,
    ranks: Vec<usize>,
    weights: Vec<f64>,
    targets: Vec<f64>,
    labels: BTreeMap<Label, usize>,
    columns: Vec<Gathered>,
}

#[derive(Clone, Default)]
struct Gathered {
    /// As the first batch with a value has it.
    field: Option<Field>,
    categories: BTreeMap<String, usize>,
    /// A column that is sparse in the first batch has only the values that are not 0, and their ranks.
    values: Vec<f64>,
    ranks: Option<Vec<usize>>,
}

/// The number of each of some `names`, of which the new ones get the next.
fn numbers<T: Ord + Clone>(known: &mut BTreeMap<T, usize>, names: &[T]) -> Vec<f64> {
    let mut number = |name: &T| {
        let next = known.len();
        known.get(name).copied().unwrap_or_else(|| *known.entry(name.clone()).or_insert(next))
    };
    names.iter().map(|name| number(name) as f64).collect()
}

/// Turns such numbers into the positions of their names, which are returned.
fn sorted<T>(known: BTreeMap<T, usize>, values: &mut [f64]) -> Vec<T> {
    let mut positions = vec![0.0; known.len()];
    known.values().enumerate().for_each(|(position, &number)| positions[number] = position as f64);
    values.iter_mut().filter(|it| !it.is_nan()).for_each(|it| *it = positions[*it as usize]);
    known.into_keys().collect()
}

/// Keeps the items of those `ranks` that are in the sample of so many `rows`.
fn thin<T>(items: &mut Vec<T>, ranks: &[usize], rows: usize) {
    let mut ranks = ranks.iter();
    items.retain(|_| ranks.next().is_some_and(|&rank| is_sampled(rank, rows)));
}

impl Sample {
    fn new(first: &Schema) -> Self {
        let (ranks, weights, targets, labels, columns) = Default::default();
        Self { first: first.clone(), ranks, weights, targets, labels, columns }
    }

    /// Takes some `rows` of a batch, which have these `ranks`.
    fn add(
        &mut self,
        batch: &Dataset,
        census: &Census,
        (ranks, rows): (Vec<usize>, Vec<usize>),
    ) -> Result<()> {
        let (schema, given) = (batch.schema(), &batch.table().columns()[..batch.schema().width()]);
        let names = self.first.fields().iter().map(Field::name);
        if !names.eq(given.iter().map(Column::name)) || schema.task() != self.first.task() {
            let problem = "every batch must have the columns of the first, in their order, and its kind of target";
            return Err(Error::Unsuitable(problem.into()));
        }
        if self.columns.is_empty() {
            let new = |it: &Column| Gathered {
                ranks: it.kept().sparse().map(|_| Vec::new()),
                ..<_>::default()
            };
            self.columns = given.iter().map(new).collect();
        }
        let columns = self.columns.par_iter_mut().zip(given).zip(&census.missing);
        let add = |((own, column), &missing): ((&mut Gathered, _), _)| {
            own.add(column, missing < census.rows, &ranks, &rows)
        };
        columns.map(add).collect::<Vec<_>>().into_iter().collect::<Result<()>>()?;

        let classes = numbers(&mut self.labels, schema.classes().map_or(&[], Classes::labels));
        let target = |&row: &usize| match batch.target().codes().get(row) {
            Some(&class) => classes[class as usize],
            None => batch.target().value(row),
        };
        self.targets.extend(rows.iter().map(target));
        self.weights.extend(rows.iter().map(|&row| batch.weight(row)));
        self.ranks.extend(ranks);
        Error::check_limit("classes", self.labels.len(), limits::CLASSES)
    }

    fn thin(&mut self, rows: usize) {
        self.columns.par_iter_mut().for_each(|Gathered { values, ranks, .. }| {
            thin(values, ranks.as_ref().unwrap_or(&self.ranks), rows);
            ranks.iter_mut().for_each(|all| all.retain(|&rank| is_sampled(rank, rows)));
        });
        [&mut self.weights, &mut self.targets]
            .into_iter()
            .for_each(|it| thin(it, &self.ranks, rows));
        self.ranks.retain(|&rank| is_sampled(rank, rows));
    }

    fn finish(mut self) -> Result<Dataset> {
        let columns = self.columns.into_iter().zip(self.first.fields());
        let columns = columns.map(|(own, first)| own.finish(first, &self.ranks));
        let table = Table::with_rows(columns.collect(), self.ranks.len())?;
        let target = if self.first.classes().is_some() {
            let classes = Classes::new(sorted(self.labels, &mut self.targets))?;
            Target::from_codes(classes, self.targets.iter().map(|&it| it as u32).collect())?
        } else {
            Target::from_numbers(self.targets)
        };
        let data = Dataset::new(table, self.first.target_name(), target)?;
        // That keeps the categories which its own rows lack.
        let data = data.with_schema(data.schema())?;
        if self.weights.iter().all(|&it| it == 1.0) {
            Ok(data)
        } else {
            data.with_weights(self.weights)
        }
    }
}

impl Gathered {
    /// A column without any value has no kind to disagree about.
    fn add(
        &mut self,
        column: &Column,
        has_values: bool,
        ranks: &[usize],
        rows: &[usize],
    ) -> Result<()> {
        let (field, all) = (column.field(), column.kept());
        if has_values {
            let [first, other] = [self.field.get_or_insert_with(|| field.clone()), field]
                .map(|it| it.kind().describe());
            if first != other {
                let name = field.name();
                return Err(Error::Unsuitable(format!(
                    "column {name:?} holds {first} in one batch, and {other} in another"
                )));
            }
        }
        let codes = field.levels().map(|it| numbers(&mut self.categories, it.names()));
        let value =
            |it: f64| codes.as_ref().filter(|_| !it.is_nan()).map_or(it, |all| all[it as usize]);
        let Some(own) = &mut self.ranks else {
            self.values.extend(rows.iter().map(|&row| value(all[row])));
            return Ok(());
        };
        for (row, value) in all.entries() {
            if let Ok(at) = rows.binary_search(&(row as usize)) {
                own.push(ranks[at]);
                self.values.push(value);
            }
        }
        Ok(())
    }

    /// For the rows of `all` these ranks.
    fn finish(mut self, first: &Field, all: &[usize]) -> Column {
        let mut field = self.field.unwrap_or_else(|| first.clone());
        if field.levels().is_some() {
            field = field.with_levels(Levels::new(sorted(self.categories, &mut self.values)));
        }
        self.values.shrink_to_fit();
        let Some(ranks) = self.ranks else { return Column::of(field, self.values) };
        let rows = ranks.iter().map(|rank| all.partition_point(|it| it < rank) as u32);
        Column::of(field, Values::from_entries(all.len(), rows.zip(self.values).collect()))
    }
}
