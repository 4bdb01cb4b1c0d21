//! The plain form: each tree is a `CASE` over the table's own columns, and several are a sum.

mod columns;
mod conditions;
mod dates;
mod steps;
mod table;

use dt_model::internal::Combination;

use super::case::{Case, MOST_NESTING};
use super::names::Names;
use super::{Dialect, SqlOptions, answers};
use crate::plan::Plan;
use crate::{Error, Result};
use conditions::Conditions;
use steps::Steps;

/// SQLite and DuckDB stop at an expression of depth 1,000, to which each class of a sum adds 1.
const MOST_CLASSES: usize = 500;
/// The longest sum of trees in one expression. SQLite counts it again in each subquery around it.
const MOST_TERMS: usize = 200;
/// A function of SQLite takes 127 arguments, and one is given the prediction and every class.
const MOST_SQLITE_CLASSES: usize = 126;

pub(super) fn write(plan: &Plan<'_>, options: &SqlOptions) -> Result<String> {
    if plan.divides_rows {
        return Err(refuse(
            "a row that goes down several branches, as missing values do in ID3 and C4.5",
        ));
    }
    let dialect = options.dialect;
    let names = Names::new(plan, options, &[])?;
    let mut steps = Steps::new(dialect);
    let conditions = Conditions::new(dialect, plan, &names, &mut steps)?;
    let trees = Trees { dialect, plan, conditions };
    let answers = match answers::of_ends(dialect, plan, |number| dialect.plain_double(number))? {
        Some(predictions) => {
            if dialect == Dialect::Sqlite && options.probabilities && !steps.is_empty() {
                trees.check_classes("probabilities from crosses or statistics")?;
            }
            let ends = plan.ends.iter().filter(|_| options.probabilities);
            let ends = Vec::from_iter(ends.map(|&end| plan.answer(end)));
            let shares = (0..names.probabilities.len())
                .map(|class| trees.case(0, |end| ends[end][class], |it| dialect.plain_double(it)));
            let prediction = trees.case(0, |end| &predictions[end], String::clone)?;
            steps.answer(prediction, shares.collect::<Result<_>>()?)
        }
        None => answers::from_scores(dialect, plan, trees.scores(steps)?)?,
    };
    let advice = if plan.roots.len() > 1 { dialect.advice() } else { "" };
    Ok(format!("{advice}{}", answers.select(&names, trees.conditions.given())))
}

fn refuse(what: impl Into<String>) -> Error {
    Error::NotPlain { what: what.into() }
}

struct Trees<'a> {
    dialect: Dialect,
    plan: &'a Plan<'a>,
    conditions: Conditions<'a>,
}

impl Trees<'_> {
    fn check_classes(&self, what: &str) -> Result<()> {
        let most = if self.dialect == Dialect::Sqlite { MOST_SQLITE_CLASSES } else { MOST_CLASSES };
        if self.plan.labels().len() > most {
            let product = self.dialect.product();
            return Err(refuse(format!("{what} for more than {most} classes in {product}")));
        }
        Ok(())
    }

    /// Adds up in the model's order, so that the sums round alike.
    fn scores(&self, steps: Steps) -> Result<Steps> {
        let (dialect, plan) = (self.dialect, self.plan);
        self.check_classes("sums")?;
        let mut terms = vec![Vec::new(); plan.slots()];
        for tree in 0..plan.roots.len() {
            for slot in plan.combination.scores_of(tree, plan.slots()) {
                terms[slot].push(self.amount(tree, slot)?);
            }
        }
        let offset =
            answers::offset(dialect, plan, |input| self.conditions.given()[input].value.clone())?;
        terms.iter_mut().for_each(|own| own.extend(offset.clone()));
        let Combination { start, divisor, .. } = plan.combination;
        Ok(steps.sum(terms, |slot, mut sum| {
            if divisor != 1.0 {
                sum = format!("({sum}) / {divisor}");
            }
            if let Some(&start) = start.get(slot) {
                sum += &format!("\n  + {}", dialect.plain_double(start));
            }
            sum
        }))
    }

    /// What a tree adds to one of a row's sums.
    fn amount(&self, tree: usize, slot: usize) -> Result<String> {
        let amount = |end: usize| {
            let found = self.plan.ends[end].amounts().find(|&(to, _)| to == slot);
            found.map_or(0.0, |(_, amount)| amount)
        };
        self.case(tree, amount, |amount| self.dialect.plain_double(amount))
    }

    fn case<V: PartialEq>(
        &self,
        tree: usize,
        value_of: impl Fn(usize) -> V,
        literal: impl Fn(V) -> String,
    ) -> Result<String> {
        let case = Case::terse(self.plan, tree, &value_of);
        if self.dialect == Dialect::Sqlite && case.nesting() > MOST_NESTING {
            let what = format!("a tree that nests more than {MOST_NESTING} levels of CASE");
            return Err(refuse(format!("{what} in SQLite")));
        }
        Ok(case.write(1, |when| self.conditions.write(when), |end| literal(value_of(end))))
    }
}
