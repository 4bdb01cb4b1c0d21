//! Each fork's test, on the table's own column and in its own values.

use super::columns::{Column, members};
use crate::Result;
use crate::plan::{Fork, Plan, Test};
use crate::sql::case::When;
use crate::sql::names::Names;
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
    pub(super) fn new(dialect: Dialect, plan: &'a Plan<'a>, names: &Names) -> Result<Self> {
        let (fields, mut columns) = (plan.schema.all_fields(), Vec::<Column>::new());
        for ((field, name), thresholds) in plan.fields().zip(&names.columns).zip(plan.thresholds())
        {
            let source = |column| columns[plan.input(column)].number.clone();
            columns.push(match field.derived() {
                Some(derived) => Column::plain(derived::value(dialect, derived, source)),
                None => Column::new(dialect, field, name, &thresholds)?,
            });
        }

        let question = |fork: &Fork| {
            let field = &fields[fork.column];
            if let Test::Among(codes) = &fork.test {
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
        &self.columns[..self.plan.input(self.plan.schema.fields().len())]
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
