//! The first reading of a table that comes in batches.

use std::collections::BTreeSet;

use dt_core::internal::{SAMPLE_ROWS, is_sampled};
use dt_core::{Classes, Dataset, Error, Field, Label, Levels, Result, Schema};

use super::batches::Batches;
use super::census::Census;

/// The sample, with the categories and classes of all rows, and their census. Unless they are large, it
/// has them all. Each batch must pass a `check`.
pub(crate) fn survey(
    batches: &dyn Batches,
    check: impl Fn(&Dataset) -> Result<()>,
) -> Result<(Dataset, Census)> {
    let (mut census, mut vocabulary, mut parts) = (Census::default(), None, Vec::new());
    let mut thinned_at = SAMPLE_ROWS;
    batches.for_each(&mut |batch| {
        check(&batch)?;
        let first = census.rows;
        let own = Census::of(&batch);
        vocabulary.get_or_insert_with(|| Vocabulary::new(batch.schema())).add(&batch, &own)?;
        census.add(own);
        let (rows, ranked) =
            (batches.rows().unwrap_or(census.rows), (first..).zip(batch.rows_with_weight()));
        parts.extend(sampled(&batch, ranked, rows)?);
        if rows > 2 * thinned_at {
            (parts, thinned_at) = (thinned(std::mem::take(&mut parts), rows)?, rows);
        }
        Ok(())
    })?;
    let schema = vocabulary.ok_or(Error::NoRows)?.schema()?;
    let parts = thinned(parts, census.rows)?.into_iter().map(|(_, it)| it.with_schema(&schema));
    Ok((Dataset::joined(parts.collect::<Result<_>>()?)?, census))
}

/// Some sampled rows, after their ranks.
type Part = (Vec<usize>, Dataset);

/// Those of some `ranked` rows of `data` that are in the sample of so many `rows`, if any.
fn sampled(
    data: &Dataset,
    ranked: impl Iterator<Item = (usize, usize)>,
    rows: usize,
) -> Result<Option<Part>> {
    let (ranks, kept): (Vec<_>, Vec<_>) = ranked.filter(|it| is_sampled(it.0, rows)).unzip();
    let own = || if kept.len() == data.rows() { Ok(data.clone()) } else { data.select(&kept) };
    (!kept.is_empty()).then(|| Ok((ranks, own()?))).transpose()
}

fn thinned(parts: Vec<Part>, rows: usize) -> Result<Vec<Part>> {
    let thin = |(ranks, data): Part| sampled(&data, ranks.into_iter().zip(0..), rows).transpose();
    parts.into_iter().filter_map(thin).collect()
}

/// The columns, categories and classes of the batches so far.
struct Vocabulary {
    first: Schema,
    /// Each column as the first batch with a value has it, and all its categories.
    columns: Vec<(Option<Field>, BTreeSet<String>)>,
    labels: BTreeSet<Label>,
}

impl Vocabulary {
    fn new(first: &Schema) -> Self {
        Self {
            columns: vec![<_>::default(); first.width()],
            first: first.clone(),
            labels: BTreeSet::new(),
        }
    }

    fn add(&mut self, batch: &Dataset, census: &Census) -> Result<()> {
        let (learned, names) =
            (batch.with_learned_levels()?, self.first.fields().iter().map(Field::name));
        let (schema, fields) = (learned.schema(), learned.schema().fields());
        if !names.eq(fields.iter().map(Field::name)) || schema.task() != self.first.task() {
            let problem = "every batch must have the columns of the first, in their order, and its kind of target";
            return Err(Error::Unsuitable(problem.into()));
        }
        let columns = self.columns.iter_mut().zip(fields).zip(&census.missing);
        for (((known, categories), field), _) in columns.filter(|it| *it.1 < census.rows) {
            let kinds =
                [known.get_or_insert_with(|| field.clone()), field].map(|it| it.kind().describe());
            if let ([first, other], true) = (kinds, kinds[0] != kinds[1]) {
                let name = field.name();
                return Err(Error::Unsuitable(format!(
                    "column {name:?} holds {first} in one batch, and {other} in another"
                )));
            }
            for name in field.levels().map_or(&[][..], Levels::names) {
                if !categories.contains(name) {
                    categories.insert(name.clone());
                }
            }
        }
        self.labels.extend(schema.classes().iter().flat_map(|it| it.labels()).cloned());
        Error::check_limit("classes", self.labels.len(), dt_core::limits::CLASSES)
    }

    fn schema(self) -> Result<Schema> {
        let field = |((known, categories), first): ((Option<Field>, _), &Field)| match known {
            Some(field) if field.levels().is_some() => field.with_levels(Levels::new(categories)),
            known => known.unwrap_or_else(|| first.clone()),
        };
        let fields = self.columns.into_iter().zip(self.first.fields()).map(field).collect();
        let classes = self.first.classes().map(|_| Classes::new(self.labels)).transpose()?;
        Schema::new(fields, self.first.target_name(), classes)
    }
}
