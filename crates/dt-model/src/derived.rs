//! The same trees under other derived columns: only those that they test, or also those of the trees
//! that they are to join.

use std::collections::{BTreeMap, BTreeSet};

use dt_core::internal::Recoding;
use dt_core::{Condition, Derived, Error, Result, Schema};

use crate::Model;
use crate::nodes::Step;

impl Model {
    /// The derived columns that some node tests, each once.
    pub(crate) fn tested_derived(&self) -> impl Iterator<Item = Derived> {
        let (tested, mut seen) = (&self.tested[self.schema.width()..], BTreeSet::new());
        let all = self.schema.derived().zip(tested);
        all.filter(move |it| *it.1 && seen.insert(it.0)).map(|it| it.0.clone())
    }

    /// Gives each tested derived column the number that it has in `schema`, where its keys are recoded.
    pub(crate) fn renumber_derived(
        &mut self,
        schema: &Schema,
        recoding: &Recoding<'_>,
    ) -> Result<()> {
        let given = schema.width();
        let theirs = BTreeMap::from_iter(schema.derived().zip(given..));
        let mut places = Vec::from_iter(0..given);
        places.resize(self.tested.len(), 0);
        let mut tested = self.tested_columns().to_vec();
        tested.resize(schema.full_width(), false);
        for (own, column) in self.schema.derived().zip(given..).filter(|it| self.tested[it.1]) {
            let absent = || Error::Unsuitable("a tested derived column would be lost".into());
            places[column] = *theirs.get(&own.recoded(recoding)?).ok_or_else(absent)?;
            tested[places[column]] = true;
        }
        self.tested = tested;
        if places.iter().copied().eq(0..schema.full_width()) {
            return Ok(());
        }

        let new = |column: usize| places[column];
        for nodes in self.trees.make_own() {
            for step in nodes.steps.iter_mut().filter(|step| step.child != 0) {
                step.test = step.test & !Step::COLUMN | new(step.column()) as u32;
            }
            // A single threshold is all in its step.
            for condition in &mut nodes.conditions {
                if let Condition::Intervals { column, .. } | Condition::Subset { column, .. } =
                    condition
                {
                    *column = new(*column);
                }
            }
        }
        for credit in &mut self.credits {
            let amounts = credit.impurity.iter_mut().chain(credit.permutation.iter_mut().flatten());
            amounts.for_each(|(column, _)| *column = new(*column as usize) as u32);
        }
        Ok(())
    }
}
