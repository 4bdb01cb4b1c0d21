//! The same trees under other derived columns: only those that they test, or also those of the trees
//! that they are to join.

use dt_core::{Condition, Derived, Error, Result, Schema};

use crate::Model;
use crate::nodes::Step;

impl Model {
    /// The derived columns that some node tests.
    pub(crate) fn tested_derived(&self) -> impl Iterator<Item = Derived> {
        let tested = &self.tested[self.schema.fields().len()..];
        self.schema.derived().zip(tested).filter(|it| *it.1).map(|it| it.0.clone())
    }

    /// Gives each derived column the number that it has in `schema`.
    pub(crate) fn renumber_derived(&mut self, schema: &Schema) -> Result<()> {
        if self.schema.derived().eq(schema.derived()) {
            return Ok(());
        }
        let given = schema.fields().len();
        let place = |own: &Derived| Some(given + schema.derived().position(|it| it == own)?);
        let places = Vec::from_iter((0..given).map(Some).chain(self.schema.derived().map(place)));
        let mut tested = vec![false; schema.all_fields().len()];
        for (place, _) in places.iter().zip(&self.tested).filter(|it| *it.1) {
            let absent = || Error::Unsuitable("a tested derived column would be lost".into());
            tested[place.ok_or_else(absent)?] = true;
        }
        self.tested = tested;

        let new = |column: usize| places[column].unwrap_or(0);
        for nodes in self.trees.make_own() {
            for step in nodes.steps.iter_mut().filter(|step| step.child != 0) {
                step.test = step.test & !Step::COLUMN | new(step.column()) as u32;
            }
            // Derived columns hold numbers, and a single threshold is all in its step.
            for condition in &mut nodes.conditions {
                if let Condition::Intervals { column, .. } = condition {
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
