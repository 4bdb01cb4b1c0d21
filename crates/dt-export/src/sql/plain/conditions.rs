//! Each fork's test, on the table's own column and in its own values.

use dt_model::Derived;

use super::columns::{Column, code, members};
use super::steps::Steps;
use crate::Result;
use crate::plan::{Fork, Plan, Test};
use crate::sql::case::When;
use crate::sql::names::{Names, unused};
use crate::sql::{Dialect, derived};

pub(super) struct Conditions<'a> {
    plan: &'a Plan<'a>,
    /// For each of the plan's columns.
    columns: Vec<Column>,
    /// For each fork.
    questions: Vec<Question>,
}

enum Question {
    IsKnown,
    AtMost(String),
    Among(Vec<String>),
}

impl<'a> Conditions<'a> {
    /// Adds the `steps` that they read.
    pub(super) fn new(
        dialect: Dialect,
        plan: &'a Plan<'a>,
        names: &Names,
        steps: &mut Steps,
    ) -> Result<Self> {
        let (fields, mut columns) = (plan.schema.all_fields(), Vec::new());
        let all = plan.fields().zip(&names.columns).zip(plan.thresholds());
        for ((field, name), thresholds) in all.take(plan.input(plan.schema.width())) {
            columns.push(Column::new(dialect, field, name, &thresholds)?);
        }
        let derived = derive(dialect, plan, names, &mut columns, steps)?;
        columns.extend(derived.into_iter().map(Column::plain));

        let question = |fork: &Fork| {
            let field = &fields[fork.column];
            if let Test::Among(codes) = &fork.test {
                if field.derived().is_some() {
                    return Ok(Question::Among(codes.iter().map(u32::to_string).collect()));
                }
                return members(dialect, field, codes.iter().copied()).map(Question::Among);
            }
            Ok(match (fork.threshold(), columns[plan.input_of(fork)].clock) {
                (None, _) => Question::IsKnown,
                (Some(top), None) => Question::AtMost(dialect.plain_number(top)),
                (Some(top), Some(clock)) => Question::AtMost(clock.moment(field, top)?),
            })
        };
        let questions = plan.forks.iter().map(question).collect::<Result<_>>()?;
        Ok(Self { plan, columns, questions })
    }

    /// The columns that the table itself has.
    pub(super) fn given(&self) -> &[Column] {
        &self.columns[..self.plan.input(self.plan.schema.width())]
    }

    /// The condition under which a row takes an arm.
    pub(super) fn write(&self, when: When) -> String {
        let Column { cell, value, .. } =
            &self.columns[self.plan.input_of(&self.plan.forks[when.fork])];
        let known = match &self.questions[when.fork] {
            Question::IsKnown => match (when.holds, when.takes_gaps) {
                (true, _) => format!("{cell} IS NOT NULL"),
                (false, true) => return format!("{cell} IS NULL"),
                (false, false) => "1 = 0".into(),
            },
            Question::AtMost(top) => when.compare(value, top),
            Question::Among(levels) => match &levels[..] {
                [level] => format!("{value} {} {level}", if when.holds { "=" } else { "<>" }),
                levels => when.look_up(value, levels),
            },
        };
        when.with_gaps(known, cell)
    }
}

/// What the trees read for each derived column. The part of a date is short enough to be written
/// at each test, and the others are computed once, in steps.
fn derive(
    dialect: Dialect,
    plan: &Plan<'_>,
    names: &Names,
    given: &mut [Column],
    steps: &mut Steps,
) -> Result<Vec<String>> {
    let [of_codes, of_values] = ["codes", "computed"].map(|it| unused(dialect, it, &names.columns));
    let (keys, fields) = (plan.key_columns(), plan.schema.fields());
    let codes = keys.iter().map(|&key| code(dialect, &fields[key], &given[plan.input(key)].value));
    for (&key, name) in keys.iter().zip(steps.add_inputs(of_codes, codes.collect::<Result<_>>()?)) {
        given[plan.input(key)].number = name;
    }

    let (mut values, mut stored) = (Vec::new(), Vec::new());
    for (at, derived) in plan.fields().filter_map(|field| field.derived()).enumerate() {
        let source = |column| given[plan.input(column)].number.clone();
        values.push(derived::value(dialect, plan, derived, source)?);
        stored.extend((!matches!(derived, Derived::Calendar(..))).then_some(at));
    }
    let long = stored.iter().map(|&at| std::mem::take(&mut values[at])).collect();
    stored.iter().zip(steps.add_inputs(of_values, long)).for_each(|(&at, name)| values[at] = name);
    Ok(values)
}
