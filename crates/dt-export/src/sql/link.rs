//! [`Link::apply`] in SQL.

use dt_model::Link;
use dt_model::internal::MOST_EXPONENT;

use super::Dialect;

/// Turns one query of `dt_row, class, mean` into another: from scores to a number or probabilities.
pub(super) fn apply(dialect: Dialect, link: Link, scores: String) -> String {
    let exp = |power| exp(dialect, power);
    let select = |class: &str, mean: &str, from: &str| {
        format!("SELECT dt_row, {class},\n  {mean} AS mean\nFROM (\n{from}\n) AS scores")
    };
    match link {
        Link::Identity => scores,
        Link::Exp => select("class", &exp("mean"), &scores),
        Link::Logistic => {
            let share = format!("1 / (1 + {})", exp("side.sign * mean"));
            select("side.class", &share, &scores)
                + "\nCROSS JOIN (SELECT 0 AS class, 1 AS sign UNION ALL SELECT 1, -1) AS side"
        }
        Link::Softmax => {
            let power = exp("mean - max(mean) OVER (PARTITION BY dt_row)");
            let share = "mean / sum(mean) OVER (PARTITION BY dt_row ORDER BY class\n    \
                         ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)";
            select("class", share, &select("class", &power, &scores))
        }
        _ => unreachable!("a valid model has no other link"),
    }
}

/// The model's bounds on the power also keep PostgreSQL from raising an overflow or an underflow.
fn exp(dialect: Dialect, power: &str) -> String {
    let (least, greatest) = match dialect {
        Dialect::Sqlite => ("min", "max"),
        Dialect::Postgres | Dialect::DuckDb => ("least", "greatest"),
    };
    format!("exp({least}({greatest}({power}, -{MOST_EXPONENT}), {MOST_EXPONENT}))")
}
