//! From the ends that each row reaches to its *means*, a number or probabilities, and its
//! prediction.

use dt_model::internal::Combination;

use super::dialect::Constants::{Integers, Numbers};
use super::{Dialect, Query, link};
use crate::Result;
use crate::plan::TIED_SHARE;

/// Adds the steps from `dt_ends` to `dt_predictions`.
pub(super) fn add_steps(query: &mut Query<'_>, probabilities: bool) -> Result<()> {
    add_amounts(query);
    add_means(query);
    let select = match &query.labels()?[..] {
        [] => "SELECT dt_row, mean AS prediction FROM dt_means".into(),
        labels => likeliest(query.dialect, labels, probabilities),
    };
    query.add("dt_predictions", &select);
    Ok(())
}

/// A row for each class that an end has, so that the size is not classes × ends.
fn add_amounts(query: &mut Query<'_>) {
    let (mut places, mut classes, mut amounts) = (Vec::new(), Vec::new(), Vec::new());
    for (place, end) in query.plan.ends.iter().enumerate() {
        for (class, amount) in end.amounts() {
            places.push(place);
            classes.push(class);
            amounts.push(amount);
        }
    }
    let columns = [Integers(places), Integers(classes), Numbers(amounts)];
    query.add_constants("dt_amounts(place, class, amount)", &columns);
}

/// Adds up in the model's order, so that the sums round alike, and the same on every run.
fn add_means(query: &mut Query<'_>) {
    let (in_sum, in_terms) = match query.dialect {
        Dialect::Sqlite => ("", "\n  ORDER BY e.dt_row, a.class, e.place LIMIT -1"),
        Dialect::Postgres | Dialect::DuckDb => (" ORDER BY place", ""),
    };
    let Combination { start, divisor, link } = query.plan.combination;
    let start = plus_start(query.dialect, start);
    let scores = format!(
        "SELECT dt_row, class, sum(term{in_sum}) / {divisor}{start} AS mean\nFROM (\n  \
         SELECT e.dt_row, a.class, e.place, e.share * a.amount AS term\n  \
         FROM dt_ends AS e JOIN dt_amounts AS a ON a.place = e.place{in_terms}\n\
         ) AS terms\nGROUP BY dt_row, class"
    );
    query.add("dt_means", &link::apply(query.dialect, link, scores));
}

fn plus_start(dialect: Dialect, start: &[f64]) -> String {
    let arm = |(class, &score)| format!("\n    WHEN {class} THEN {}", dialect.number(score));
    let arms: String = start.iter().enumerate().map(arm).collect();
    if arms.is_empty() { arms } else { format!(" + CASE class{arms}\n  END") }
}

fn likeliest(dialect: Dialect, labels: &[String], probabilities: bool) -> String {
    let (mut arms, mut outputs) = (String::new(), String::new());
    for (class, label) in labels.iter().enumerate() {
        arms += &format!("\n    WHEN {class} THEN {label}");
        if probabilities {
            outputs +=
                &format!(",\n  max(CASE class WHEN {class} THEN mean ELSE 0.0 END) AS p{class}");
        }
    }
    let tied = dialect.number(TIED_SHARE);
    format!(
        "SELECT dt_row,\n  \
         CASE min(CASE WHEN mean >= highest * {tied} THEN class END){arms}\n  \
         END AS prediction{outputs}\n\
         FROM (SELECT *, max(mean) OVER (PARTITION BY dt_row) AS highest FROM dt_means) AS m\n\
         GROUP BY dt_row"
    )
}
