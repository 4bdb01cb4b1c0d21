//! The same trees under other categories: fewer, so that a model keeps no value that it does not
//! use, or more, so that it can join trees that have them.

use std::sync::Arc;

use dt_core::internal::Recoding;
use dt_core::{Condition, Dataset, Derived, Field, Levels, Result, Schema};

use crate::predict::Layouts;
use crate::{Model, Nodes};

/// A tested column of up to this many categories keeps them all, since its branches are shown by
/// naming those on each side. The rule counts all and not the unlisted ones, so that merged shards
/// keep the same as a forest grown whole.
const FEW_CATEGORIES: usize = 12;

impl Model {
    /// The same model without the categories and derived columns that it does not use. A learner ends with this.
    #[doc(hidden)]
    pub fn trimmed(self) -> Result<Self> {
        match self.used_schema()? {
            Some(schema) => self.recoded(schema),
            None => Ok(self),
        }
    }

    /// The same model under a schema that differs only in its categories, notation or derived columns. It predicts
    /// the same: a new category goes where missing values do.
    ///
    /// # Errors
    /// If a category that a node or a tested statistic lists is absent, or those of a multiway node's column differ.
    #[doc(hidden)]
    pub fn recoded(mut self, schema: impl Into<Arc<Schema>>) -> Result<Self> {
        let (schema, own) = (schema.into(), Arc::clone(&self.schema));
        let recoding = Recoding::new(own.fields(), schema.fields())?;
        recode(self.trees.make_own(), &recoding)?;
        self.renumber_derived(&schema, &recoding)?;
        Ok(Self { schema, layouts: Layouts::default(), ..self })
    }

    /// The schema without the categories that every node and statistic treats as it does a missing
    /// value, and the derived columns that none tests, if it has any.
    fn used_schema(&self) -> Result<Option<Schema>> {
        let fields = self.schema().described_fields();
        if fields.iter().all(|field| field.levels().is_none() && field.derived().is_none()) {
            return Ok(None);
        }
        let none = |field: &Field| vec![false; field.levels().map_or(0, |all| all.names().len())];
        let mut used = Vec::from_iter(fields.iter().map(none));
        for condition in self.splits().iter().flat_map(|nodes| &nodes.conditions) {
            if let Condition::Subset { column, levels, .. } = condition {
                match fields[*column].levels().map(Levels::count_in_training) {
                    Some(..=FEW_CATEGORIES) => used[*column].fill(true),
                    _ => levels.iter().for_each(|&code| used[*column][code as usize] = true),
                }
            }
        }
        let tested = self.schema().with_derived(self.tested_derived())?;
        for derived in tested.derived() {
            let Derived::Statistic(statistic) = derived else { continue };
            for (at, &source) in statistic.sources().iter().enumerate() {
                statistic
                    .entries()
                    .iter()
                    .for_each(|(key, _)| used[source][key[at] as usize] = true);
            }
        }
        let trimmed = tested.with_fields(self.changed_fields(|at, all| all.keeping(&used[at])))?;
        Ok(Some(trimmed).filter(|it| it != &**self.schema()))
    }

    /// The schema with the categories that `data` adds to the model's, for more trees to learn.
    #[doc(hidden)]
    pub fn widened_schema(&self, data: &Dataset) -> Result<Schema> {
        let (data, schema) = (data.with_learned_levels()?, self.schema());
        let theirs = data.schema().fields();
        let positions = schema.positions(&Vec::from_iter(theirs.iter().map(Field::name)));
        schema.with_fields(self.changed_fields(|column, ours| {
            let names = positions[column].and_then(|at| theirs[at].levels()).map(Levels::names);
            let notation = schema.fields()[column].notation();
            let is_new = |name: &&String| ours.code(name).is_none() && !notation.is_marker(name);
            ours.union(&Levels::new(names.into_iter().flatten().filter(is_new)))
        }))
    }

    /// The given fields, with a `change` to the categories of each column that has no multiway split. An
    /// unlisted category stops at such a node while a missing value goes on, so all of those count.
    fn changed_fields(&self, change: impl Fn(usize, &Levels) -> Levels) -> Vec<Field> {
        let mut is_multiway = vec![false; self.tested.len()];
        for condition in self.splits().iter().flat_map(|nodes| &nodes.conditions) {
            is_multiway[condition.column()] |= matches!(condition, Condition::Multiway { .. });
        }
        let changed = |(column, field): (usize, &Field)| match field.levels() {
            Some(levels) if !is_multiway[column] => field.with_levels(change(column, levels)),
            _ => field.clone(),
        };
        self.schema().fields().iter().enumerate().map(changed).collect()
    }
}

/// Renumbers the categories in the tests of some trees. A new category goes wherever its text went
/// before, or else this fails.
fn recode(trees: &mut [Nodes], recoding: &Recoding<'_>) -> Result<()> {
    let conditions = trees.iter_mut().flat_map(|nodes| &mut nodes.conditions);
    for condition in conditions.filter(|it| recoding.changes(it.column())) {
        let Condition::Subset { column, levels, .. } = condition else {
            return Err(recoding.refusal(condition.column()));
        };
        let new = levels.iter().map(|code| recoding.successors(*column, code));
        *levels = new.collect::<Result<Vec<_>>>()?.into_iter().flatten().copied().collect();
        levels.sort_unstable();
    }
    Ok(())
}
