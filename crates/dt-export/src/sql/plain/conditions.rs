//! Each fork's test, on the table's own column and in its own values.

use dt_model::{ColumnKind, Field, Levels};

use super::dates::Clock;
use crate::Result;
use crate::plan::{Fork, Plan, Test};
use crate::sql::Dialect;
use crate::sql::case::When;
use crate::sql::names::Names;

/// The threshold between false and true, where a model took them for numbers.
const BETWEEN_BOOLEANS: f64 = 0.5;

pub(super) struct Conditions<'a> {
    plan: &'a Plan<'a>,
    /// For each of the plan's columns.
    columns: Vec<Column>,
    /// For each fork.
    questions: Vec<Question>,
}

struct Column {
    cell: String,
    /// The cell as it is compared.
    value: String,
    /// If it holds dates.
    clock: Option<Clock>,
}

enum Question {
    IsKnown,
    AtMost(String),
    Among(Vec<String>),
}

impl<'a> Conditions<'a> {
    pub(super) fn new(dialect: Dialect, plan: &'a Plan<'a>, names: &Names) -> Result<Self> {
        let fields = plan.schema.fields();
        let mut thresholds = vec![Vec::new(); plan.columns.len()];
        for fork in &plan.forks {
            thresholds[plan.input_of(fork)].extend(threshold(fork));
        }
        let column = |(input, &column): (usize, &usize)| {
            Column::new(dialect, &fields[column], &names.columns[input], &thresholds[input])
        };
        let columns: Vec<Column> = plan.columns.iter().enumerate().map(column).collect();

        let question = |fork: &Fork| {
            let field = &fields[fork.column];
            if let (Test::Among(codes), Some(levels)) = (&fork.test, field.levels()) {
                return members(dialect, levels, codes).map(Question::Among);
            }
            Ok(match (threshold(fork), columns[plan.input_of(fork)].clock) {
                (None, _) => Question::IsKnown,
                (Some(top), None) => Question::AtMost(dialect.plain_number(top)),
                (Some(top), Some(clock)) => Question::AtMost(clock.moment(field, top)?),
            })
        };
        let questions = plan.forks.iter().map(question).collect::<Result<_>>()?;
        Ok(Self { plan, columns, questions })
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

impl Column {
    fn new(dialect: Dialect, field: &Field, name: &str, thresholds: &[f64]) -> Self {
        // Qualified, because SQLite reads the bare name of an absent column as text.
        let cell = format!("t.{name}");
        let clock = (*field.kind() == ColumnKind::Date).then(|| Clock::new(dialect, thresholds));
        // A model does not record that its 0 and 1 were booleans, which only SQLite takes for numbers.
        let may_be_boolean =
            !thresholds.is_empty() && thresholds.iter().all(|&top| top == BETWEEN_BOOLEANS);
        let value = match (clock, dialect) {
            (Some(clock), _) => clock.read(&cell),
            (None, Dialect::DuckDb) if may_be_boolean => format!("{cell}::float8"),
            // Only the cast to text suits both booleans and every type of number.
            (None, Dialect::Postgres) if may_be_boolean => {
                format!("replace(replace({cell}::text, 'true', '1'), 'false', '0')::float8")
            }
            (None, _) => cell.clone(),
        };
        Self { cell, value, clock }
    }
}

/// A fork's threshold, if any value is above it.
fn threshold(fork: &Fork) -> Option<f64> {
    match fork.test {
        Test::AtMost(top) if top < f64::INFINITY => Some(top),
        _ => None,
    }
}

/// The levels of these codes, as literals.
fn members(dialect: Dialect, levels: &Levels, codes: &[u32]) -> Result<Vec<String>> {
    let mut members = Vec::new();
    for &code in codes {
        let level = &levels.names()[code as usize];
        members.push(dialect.text(level)?);
        // The others convert text to the column's type, but SQLite's booleans are just numbers.
        if dialect == Dialect::Sqlite && level.parse::<f64>().is_err() {
            let finds_it = |digit: &&str| levels.code(digit) == Some(code as usize);
            members.extend(["0", "1"].into_iter().filter(finds_it).map(String::from));
        }
    }
    Ok(members)
}
