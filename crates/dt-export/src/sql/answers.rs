//! From a row's scores to its answers: the link, and the choice of a class.
//!
//! Every form of query takes this step from here. A form only supplies a [`Layout`].

use dt_model::Link;
use dt_model::internal::MOST_EXPONENT;

use super::Dialect;
use crate::Result;
use crate::plan::{Plan, TIED_SHARE};

/// What a row's numbers have together.
#[derive(Clone, Copy)]
pub(super) enum Summary {
    Highest,
    Total,
}

/// How a query holds each row's numbers, which start as its scores. A `formula` is given a number
/// as an expression, and a `name` says what the new numbers are.
pub(super) trait Layout {
    /// What gives a row's answers.
    type Answers;

    /// A double, to the last bit.
    fn number(&self, number: f64) -> String;

    /// Replaces each number.
    fn map(&mut self, formula: impl Fn(&str) -> String);

    /// Replaces each number, given a summary of them all too.
    fn relate(&mut self, name: &'static str, to: Summary, formula: impl Fn(&str, &str) -> String);

    /// Makes two numbers of the only one: by the formula of itself, and of its negative.
    fn mirror(&mut self, name: &'static str, formula: impl Fn(&str) -> String);

    /// Answers with the only number.
    fn only(self) -> Self::Answers;

    /// Answers with the label of the first number that `wins`, given the highest, and with the
    /// numbers as probabilities. Some number always does.
    fn first(self, labels: &[String], wins: impl Fn(&str, &str) -> String) -> Self::Answers;
}

/// [`Link::apply`], and then the likeliest class if there are classes.
pub(super) fn from_scores<L: Layout>(
    dialect: Dialect,
    plan: &Plan<'_>,
    mut numbers: L,
) -> Result<L::Answers> {
    // The model's bounds on the power also keep PostgreSQL from raising an overflow or an underflow.
    let (least, greatest) = dialect.extremes();
    let exp = |power: &str| {
        format!("exp({least}({greatest}({power}, -{MOST_EXPONENT}), {MOST_EXPONENT}))")
    };
    match plan.combination.link {
        Link::Identity => {}
        Link::Exp => numbers.map(exp),
        Link::Logistic => numbers.mirror("shares", |score| format!("1 / (1 + {})", exp(score))),
        Link::Softmax => {
            numbers.relate("powers", Summary::Highest, |own, top| exp(&format!("{own} - {top}")));
            numbers.relate("shares", Summary::Total, |own, total| format!("{own} / {total}"));
        }
        _ => unreachable!("a valid model has no other link"),
    }
    let tied = numbers.number(TIED_SHARE);
    Ok(match &labels(dialect, plan)?[..] {
        [] => numbers.only(),
        labels => numbers.first(labels, |own, highest| format!("{own} >= {highest} * {tied}")),
    })
}

/// The prediction of each end as a literal, if a row's end settles it without any arithmetic.
pub(super) fn of_ends(
    dialect: Dialect,
    plan: &Plan<'_>,
    number: impl Fn(f64) -> String,
) -> Result<Option<Vec<String>>> {
    if plan.roots.len() > 1 || plan.divides_rows || !plan.is_mean() {
        return Ok(None);
    }
    let labels = labels(dialect, plan)?;
    let literal = |(class, amount)| labels.get(class).cloned().unwrap_or_else(|| number(amount));
    Ok(Some(plan.ends.iter().map(|end| end.verdict()).map(literal).collect()))
}

/// Each class's label as a literal.
fn labels(dialect: Dialect, plan: &Plan<'_>) -> Result<Vec<String>> {
    match plan.integer_labels() {
        Some(integers) => Ok(integers.iter().map(i64::to_string).collect()),
        None => plan.labels().iter().map(|label| dialect.text(&label.to_string())).collect(),
    }
}
