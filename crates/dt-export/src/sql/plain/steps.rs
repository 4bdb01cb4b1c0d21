//! A row's numbers side by side, and the `SELECT` around them.
//!
//! Numbers that are read more than once get names in a *step*: a subquery of one row, computed for
//! each row of the table, or in DuckDB one that adds them to the table as columns. So no tree is
//! written or run twice, and nothing comes between the table and a filter on the result.

use super::MOST_TERMS;
use super::columns::Column;
use super::table::Table;
use crate::sql::Dialect;
use crate::sql::answers::{Layout, Summary};
use crate::sql::names::Names;

pub(super) struct Steps {
    dialect: Dialect,
    steps: Vec<Step>,
    /// What the numbers are.
    name: String,
    numbers: Vec<String>,
    /// Whether they may read the table.
    reads_table: bool,
    /// The step of [inputs](Self::add_inputs) that is read along with the table.
    inputs: Option<usize>,
}

/// Outside DuckDB, it reads only the table, the inputs and the step before.
struct Step {
    name: String,
    columns: Vec<String>,
    select: String,
}

/// Expressions over the table and the last step.
pub(super) struct Answers {
    dialect: Dialect,
    steps: Vec<Step>,
    prediction: String,
    probabilities: Vec<String>,
}

impl Steps {
    pub(super) fn new(dialect: Dialect) -> Self {
        let (steps, name, numbers) = Default::default();
        Self { dialect, steps, name, numbers, reads_table: true, inputs: None }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// Names some numbers for all that reads the table after them, in place of any earlier inputs.
    pub(super) fn add_inputs(&mut self, name: String, numbers: Vec<String>) -> Vec<String> {
        if numbers.is_empty() {
            return numbers;
        }
        (self.name, self.numbers, self.inputs) = (name, numbers, None);
        let names = self.store_as(&format!("dt_{}_", self.name));
        let position = *self.inputs.insert(self.steps.len() - 1);
        // In SQLite each step passes them on to the next.
        if self.dialect == Dialect::Sqlite { self.steps[position].columns.clone() } else { names }
    }

    /// Adds up each list of terms, and has `score` finish the sum at each position. A long sum
    /// continues from step to step, as brackets would change how it rounds.
    pub(super) fn sum(
        self,
        mut terms: Vec<Vec<String>>,
        score: impl Fn(usize, String) -> String,
    ) -> Self {
        let mut sums = Self { name: "term".into(), ..self };
        // It searches each partial sum for repeats, which takes longer than to run a sum of trees.
        if sums.dialect == Dialect::DuckDb {
            sums.numbers = terms.iter_mut().flatten().map(std::mem::take).collect();
            terms.iter_mut().flatten().zip(sums.store()).for_each(|(term, name)| *term = name);
        }
        let longest = terms.iter().map(Vec::len).max().unwrap_or(0);
        for done in (0..longest).step_by(MOST_TERMS) {
            let so_far = if done == 0 { Vec::new() } else { sums.store() };
            let continued = |(slot, terms): (usize, &Vec<String>)| {
                let next = terms.iter().skip(done).take(MOST_TERMS);
                let all = so_far.get(slot).into_iter().chain(next);
                all.map(String::as_str).collect::<Vec<_>>().join("\n  + ")
            };
            sums.numbers = terms.iter().enumerate().map(continued).collect();
            sums.name = format!("first_{}", done + MOST_TERMS);
        }
        let numbers = sums.numbers.into_iter().enumerate().map(|(slot, sum)| score(slot, sum));
        Self { name: "scores".into(), numbers: numbers.collect(), ..sums }
    }

    /// Makes a step of the numbers, and returns their names.
    fn store(&mut self) -> Vec<String> {
        match self.dialect {
            Dialect::DuckDb => self.store_as(&format!("dt_{}_", self.name)),
            Dialect::Postgres | Dialect::Sqlite => self.store_as("c"),
        }
    }

    fn store_as(&mut self, prefix: &str) -> Vec<String> {
        let owner = if self.dialect == Dialect::DuckDb { "t" } else { &self.name };
        let columns = Vec::from_iter((0..self.numbers.len()).map(|at| format!("{prefix}{at}")));
        let named = self.numbers.iter().zip(&columns).map(|(it, name)| format!("{it} AS {name}"));
        let mut select = format!("SELECT\n  {}", Vec::from_iter(named).join(",\n  "));
        let inputs = self.inputs.filter(|_| self.reads_table).map(|at| &self.steps[at]);
        let last = self.steps.last().map(|step| step.name.as_str());
        // An offset keeps these two from copying a number's expression to each place that reads it.
        match (self.dialect, last) {
            // It makes a key of every mention of an outer column, and fails beyond 1,664 of them.
            (Dialect::Postgres, _) => {
                let inputs = inputs.map(|step| step.name.as_str()).filter(|&it| Some(it) != last);
                let outer = self.reads_table.then_some("t").into_iter().chain(inputs).chain(last);
                let copies: Vec<_> = outer.map(|it| format!("(SELECT {it}.*) AS {it}")).collect();
                select += &format!("\n  FROM {} OFFSET 0", copies.join(", "));
            }
            (Dialect::Sqlite, Some(last)) => {
                select
                    .extend(inputs.iter().flat_map(|step| &step.columns).flat_map(|it| [", ", it]));
                select += &format!("\n  FROM {last} LIMIT 1 OFFSET 0");
            }
            _ => {}
        }
        let names = columns.iter().map(|column| format!("{owner}.{column}")).collect();
        self.steps.push(Step { name: self.name.clone(), columns, select });
        names
    }

    /// Goes on with numbers that read only the last step.
    fn derive(&mut self, name: &str, numbers: Vec<String>) {
        (self.name, self.numbers, self.reads_table) = (name.into(), numbers, false);
    }

    pub(super) fn answer(self, prediction: String, probabilities: Vec<String>) -> Answers {
        Answers { dialect: self.dialect, steps: self.steps, prediction, probabilities }
    }

    fn summary(&self, summary: Summary, numbers: &[String]) -> String {
        match (summary, numbers) {
            // Of one argument, SQLite's `max` is an aggregate.
            (_, [only]) => only.clone(),
            (Summary::Highest, _) => {
                format!("{}({})", self.dialect.extremes().1, numbers.join(", "))
            }
            (Summary::Total, _) => format!("({})", numbers.join(" + ")),
        }
    }
}

impl Layout for Steps {
    type Answers = Answers;

    fn number(&self, number: f64) -> String {
        self.dialect.plain_number(number)
    }

    fn map(&mut self, formula: impl Fn(&str) -> String) {
        self.numbers.iter_mut().for_each(|number| *number = formula(number));
    }

    fn shift(&mut self, by: &[f64]) {
        let numbers = self.numbers.iter_mut().zip(by);
        numbers
            .for_each(|(number, &by)| *number += &format!(" + {}", self.dialect.plain_number(by)));
    }

    fn relate(&mut self, name: &'static str, to: Summary, formula: impl Fn(&str, &str) -> String) {
        let stored = self.store();
        let summary = self.summary(to, &stored);
        self.derive(name, stored.iter().map(|own| formula(own, &summary)).collect());
    }

    fn mirror(&mut self, name: &'static str, formula: impl Fn(&str) -> String) {
        let score = self.store().remove(0);
        self.derive(name, vec![formula(&score), formula(&format!("-{score}"))]);
    }

    /// As many passes as there are numbers sort them, if each orders every other pair of neighbours.
    fn sorted(mut self, count: usize) -> Answers {
        let (least, greatest) = self.dialect.extremes();
        for pass in 0..count {
            let mut numbers = self.store();
            for [low, high] in numbers[pass % 2..].as_chunks_mut().0 {
                [*low, *high] = [least, greatest].map(|it| format!("{it}({low}, {high})"));
            }
            self.derive(&format!("pass_{pass}"), numbers);
        }
        let quantiles = self.store();
        self.answer(quantiles[0].clone(), quantiles)
    }

    fn only(mut self) -> Answers {
        let prediction = self.numbers.remove(0);
        self.answer(prediction, Vec::new())
    }

    fn first(mut self, labels: &[String], wins: impl Fn(&str, &str) -> String) -> Answers {
        let probabilities = self.store();
        let highest = self.summary(Summary::Highest, &probabilities);
        let arm =
            |(own, label): (&String, _)| format!("\n    WHEN {} THEN {label}", wins(own, &highest));
        let arms: String = probabilities.iter().zip(labels).map(arm).collect();
        self.answer(format!("CASE{arms}\n  END"), probabilities)
    }

    fn by_one(mut self, class: usize, formula: impl Fn(&str) -> String) -> Answers {
        let probabilities = self.store();
        self.answer(formula(&probabilities[class]), probabilities)
    }
}

impl Answers {
    pub(super) fn select(mut self, names: &Names, columns: &[Column]) -> String {
        self.probabilities.truncate(names.probabilities.len());
        let table = Table::new(self.dialect, names, columns);
        let (mut from, mut added) = (table.read(), Vec::new());
        match self.dialect {
            Dialect::Sqlite => from += &self.absorb_steps(),
            Dialect::Postgres => {
                for Step { name, select, .. } in &self.steps {
                    from += &format!(",\nLATERAL ({select}\n) AS {name}");
                }
            }
            // It is slow to plan a lateral step, and to read the fields of a large struct. Of two
            // columns with one name the first keeps it, so the table's cannot hide a step's.
            Dialect::DuckDb => {
                for Step { select, .. } in &self.steps {
                    from = format!("({select},\n  t.*\nFROM {from}) AS t");
                }
                added.extend(self.steps.iter().flat_map(|step| step.columns.clone()));
            }
        }
        let column = |(share, name)| format!("\n  {share} AS {name},");
        let shares: String =
            self.probabilities.iter().zip(&names.probabilities).map(column).collect();
        let (own, checks) = (table.own_columns(added), table.checks());
        let prediction =
            names.has_prediction.then(|| format!("\n  {} AS prediction,", self.prediction));
        format!("SELECT{}{shares}\n  {own}\nFROM {from}\n{checks}", prediction.unwrap_or_default())
    }

    /// SQLite has no `LATERAL`, so the steps move into a subquery of one value. Several answers
    /// are a JSON array there, and what is returned joins that to the table.
    fn absorb_steps(&mut self) -> String {
        let Some(Step { name: last, .. }) = self.steps.last() else { return String::new() };
        let steps = self.steps.iter().map(|step| format!("{} AS ({}\n)", step.name, step.select));
        let steps = steps.collect::<Vec<_>>().join(",\n");
        let subquery = |value: &str| format!("(WITH\n{steps}\nSELECT\n  {value}\nFROM {last})");
        if self.probabilities.is_empty() {
            self.prediction = subquery(&self.prediction);
            return String::new();
        }
        let mut array = std::mem::replace(&mut self.prediction, "answers.value ->> 0".into());
        for (share, at) in self.probabilities.iter_mut().zip(1..) {
            // Left to itself, JSON would keep only 15 digits.
            array += &format!(",\n  json(quote({share}))");
            *share = format!("answers.value ->> {at}");
        }
        let row = subquery(&format!("json_array(json_array({array}))"));
        format!(",\njson_each({row}) AS answers")
    }
}
