//! The same trees under other categories: fewer, so that a model keeps no value that it does not
//! use, or more, so that it can join trees that have them.

use std::sync::Arc;

use dt_core::internal::Runs;
use dt_core::{Condition, Dataset, Error, Field, Levels, Result, Schema};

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
    /// If a category that a node lists is absent, or those of a multiway node's column differ.
    #[doc(hidden)]
    pub fn recoded(mut self, schema: impl Into<Arc<Schema>>) -> Result<Self> {
        let schema = schema.into();
        recode(self.trees.make_own(), &self.schema, &schema)?;
        self.renumber_derived(&schema)?;
        Ok(Self { schema, layouts: Layouts::default(), ..self })
    }

    /// The schema without the categories that every node treats as it does a missing value, and the
    /// derived columns that none tests, if it has any.
    fn used_schema(&self) -> Result<Option<Schema>> {
        let fields = self.schema().all_fields();
        if fields.iter().all(|field| field.levels().is_none() && field.derived().is_none()) {
            return Ok(None);
        }
        let few = |(field, &tested): (&Field, &bool)| {
            field.levels().map_or(Vec::new(), |all| {
                vec![tested && all.count_in_training() <= FEW_CATEGORIES; all.names().len()]
            })
        };
        let mut used = Vec::from_iter(fields.iter().zip(self.tested_columns()).map(few));
        for condition in self.splits().iter().flat_map(|nodes| &nodes.conditions) {
            if let Condition::Subset { column, levels, .. } = condition {
                levels.iter().for_each(|&code| used[*column][code as usize] = true);
            }
        }
        let trimmed = self.changed_fields(|column, all| all.keeping(&used[column]));
        let trimmed = self.schema().with_fields(trimmed)?.with_derived(self.tested_derived())?;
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

    /// The fields, with a `change` to the categories of each column that has no multiway split. An
    /// unlisted category stops at such a node while a missing value goes on, so all of those count.
    fn changed_fields(&self, change: impl Fn(usize, &Levels) -> Levels) -> Vec<Field> {
        let fields = self.schema().all_fields();
        let mut is_multiway = vec![false; fields.len()];
        for condition in self.splits().iter().flat_map(|nodes| &nodes.conditions) {
            is_multiway[condition.column()] |= matches!(condition, Condition::Multiway { .. });
        }
        let changed = |(column, field): (usize, &Field)| match field.levels() {
            Some(levels) if !is_multiway[column] => field.with_levels(change(column, levels)),
            _ => field.clone(),
        };
        fields.iter().enumerate().map(changed).collect()
    }
}

/// Renumbers the categories in the tests of some trees. A category of `to` goes wherever its text
/// went under `from`, or else this fails.
fn recode(trees: &mut [Nodes], from: &Schema, to: &Schema) -> Result<()> {
    Error::check_length("the list of columns", to.fields().len(), from.fields().len())?;
    // For each old code, the new ones that stand for it.
    let successors = |(old, new): (&Field, &Field)| {
        let (old, new) =
            old.levels().zip(new.levels()).filter(|it| it.0.names() != it.1.names())?;
        let found = Vec::from_iter(new.names().iter().map(|name| old.code(name)));
        let pairs = found.iter().zip(0u32..).filter_map(|(old, new)| Some(((*old)?, new)));
        Some(Runs::new(pairs))
    };
    let columns = Vec::from_iter(from.fields().iter().zip(to.fields()).map(successors));
    for condition in trees.iter_mut().flat_map(|nodes| &mut nodes.conditions) {
        let Some(Some(successors)) = columns.get(condition.column()) else { continue };
        let name = from.fields()[condition.column()].name();
        let new = |&code: &u32| successors.of(code as usize);
        match condition {
            Condition::Subset { levels, .. } if levels.iter().all(|it| !new(it).is_empty()) => {
                *levels = levels.iter().flat_map(new).copied().collect();
                levels.sort_unstable();
            }
            _ => {
                let problem = format!("other categories of {name:?} would change the predictions");
                return Err(Error::Unsuitable(problem));
            }
        }
    }
    Ok(())
}
