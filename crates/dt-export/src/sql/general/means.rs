//! From the ends that each row reaches to its *means*, a number or probabilities, and its
//! prediction.

use dt_model::internal::Combination;

use super::{Dialect, Query};
use crate::Result;
use crate::sql::answers::{self, Layout, Summary};
use crate::sql::dialect::Constants::{Integers, Numbers};

/// Adds the steps from `dt_ends` to `dt_predictions`.
pub(super) fn add_steps(query: &mut Query<'_>) -> Result<()> {
    add_amounts(query);
    let (dialect, probabilities) = (query.dialect, !query.names.probabilities.is_empty());
    let mut scores = Means { dialect, probabilities, select: scores(query) };
    let value = |input: usize| format!("x.{}", query.names.columns[input]);
    if let Some(offset) = answers::offset(dialect, query.plan, value)? {
        scores.select = format!(
            "SELECT m.dt_row, m.class,\n  m.mean + {offset} AS mean\n\
             FROM (\n{}\n) AS m JOIN dt_input AS x ON x.dt_row = m.dt_row",
            scores.select
        );
    }
    let (means, predictions) = answers::from_scores(dialect, query.plan, scores)?;
    query.add("dt_means", &means);
    query.add("dt_predictions", &predictions);
    Ok(())
}

/// A row for each class that an end has, so that the size is not classes × ends. Calibration gives
/// a share to the others too, so then the first tree's ends list them all.
fn add_amounts(query: &mut Query<'_>) {
    let (mut places, mut classes, mut amounts) = (Vec::new(), Vec::new(), Vec::new());
    let plan = query.plan;
    let lists_all = plan.is_mean() && plan.decision.calibration.is_some();
    for (place, end) in plan.ends.iter().enumerate() {
        let listed: Vec<_> = match end.tree {
            0 if lists_all => end.all_amounts(plan.slots()).into_iter().enumerate().collect(),
            _ => end.amounts().collect(),
        };
        for (class, amount) in listed {
            places.push(place);
            classes.push(class);
            amounts.push(amount);
        }
    }
    let columns = [Integers(places), Integers(classes), Numbers(amounts)];
    query.add_constants("dt_amounts(place, class, amount)", &columns);
}

/// Adds up in the model's order, so that the sums round alike, and the same on every run.
fn scores(query: &Query<'_>) -> String {
    let (in_sum, in_terms) = match query.dialect {
        Dialect::Sqlite => ("", "\n  ORDER BY e.dt_row, a.class, e.place LIMIT -1"),
        Dialect::Postgres | Dialect::DuckDb => (" ORDER BY place", ""),
    };
    let Combination { start, divisor, .. } = query.plan.combination;
    let start = plus_by_class(query.dialect, start);
    format!(
        "SELECT dt_row, class, sum(term{in_sum}) / {divisor}{start} AS mean\nFROM (\n  \
         SELECT e.dt_row, a.class, e.place, e.share * a.amount AS term\n  \
         FROM dt_ends AS e JOIN dt_amounts AS a ON a.place = e.place{in_terms}\n\
         ) AS terms\nGROUP BY dt_row, class"
    )
}

fn plus_by_class(dialect: Dialect, constants: &[f64]) -> String {
    let arm = |(class, &score)| format!("\n    WHEN {class} THEN {}", dialect.number(score));
    let arms: String = constants.iter().enumerate().map(arm).collect();
    if arms.is_empty() { arms } else { format!(" + CASE class{arms}\n  END") }
}

/// A row's numbers one below the other, so that any number of classes fits.
struct Means {
    dialect: Dialect,
    probabilities: bool,
    /// Gives `dt_row, class, mean`.
    select: String,
}

impl Means {
    fn replace(&mut self, class: &str, mean: &str) {
        let from = &self.select;
        self.select =
            format!("SELECT dt_row, {class},\n  {mean} AS mean\nFROM (\n{from}\n) AS scores");
    }

    /// With a `prediction` that aggregates each row's numbers in the table `from`.
    fn answer(self, classes: usize, prediction: &str, from: &str) -> (String, String) {
        let classes = (0..classes).filter(|_| self.probabilities);
        let shares: String = classes.map(|it| format!(",\n  {} AS p{it}", share_of(it))).collect();
        let predictions = format!(
            "SELECT dt_row,\n  {prediction} AS prediction{shares}\nFROM {from}\nGROUP BY dt_row"
        );
        (self.select, predictions)
    }
}

fn share_of(class: usize) -> String {
    format!("max(CASE class WHEN {class} THEN mean ELSE 0.0 END)")
}

fn window(summary: Summary) -> &'static str {
    match summary {
        Summary::Highest => "max(mean) OVER (PARTITION BY dt_row)",
        Summary::Total => {
            "sum(mean) OVER (PARTITION BY dt_row ORDER BY class\n    \
             ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)"
        }
    }
}

impl Layout for Means {
    /// The queries of `dt_means` and `dt_predictions`.
    type Answers = (String, String);

    fn number(&self, number: f64) -> String {
        self.dialect.number(number)
    }

    fn map(&mut self, formula: impl Fn(&str) -> String) {
        self.replace("class", &formula("mean"));
    }

    fn shift(&mut self, by: &[f64]) {
        let constants = plus_by_class(self.dialect, by);
        self.map(|own| format!("{own}{constants}"));
    }

    fn relate(&mut self, _: &'static str, to: Summary, formula: impl Fn(&str, &str) -> String) {
        self.map(|own| formula(own, window(to)));
    }

    fn mirror(&mut self, _: &'static str, formula: impl Fn(&str) -> String) {
        self.replace("side.class", &formula("side.sign * mean"));
        self.select += "\nCROSS JOIN (SELECT 0 AS class, 1 AS sign UNION ALL SELECT 1, -1) AS side";
    }

    fn sorted(mut self, count: usize) -> Self::Answers {
        self.replace(
            "row_number() OVER (PARTITION BY dt_row ORDER BY mean, class) - 1 AS place",
            "mean",
        );
        let column = |at| format!(",\n  max(CASE place WHEN {at} THEN mean END) AS p{at}");
        let columns: String = (0..count).map(column).collect();
        (self.select, format!("SELECT dt_row{columns}\nFROM dt_means\nGROUP BY dt_row"))
    }

    fn only(self) -> Self::Answers {
        (self.select, "SELECT dt_row, mean AS prediction FROM dt_means".into())
    }

    fn first(self, labels: &[String], wins: impl Fn(&str, &str) -> String) -> Self::Answers {
        let arm = |(class, label)| format!("\n    WHEN {class} THEN {label}");
        let arms: String = labels.iter().enumerate().map(arm).collect();
        let (wins, highest) = (wins("mean", "highest"), window(Summary::Highest));
        let prediction = format!("CASE min(CASE WHEN {wins} THEN class END){arms}\n  END");
        let from = format!("(SELECT *, {highest} AS highest FROM dt_means) AS m");
        self.answer(labels.len(), &prediction, &from)
    }

    fn by_one(self, class: usize, formula: impl Fn(&str) -> String) -> Self::Answers {
        self.answer(2, &formula(&share_of(class)), "dt_means")
    }
}
