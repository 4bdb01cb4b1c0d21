//! From a row's scores to its answers: the link, the calibration and the choice of a class.
//!
//! Every form of query takes this step from here. A form only supplies a [`Layout`].

use dt_model::Link;
use dt_model::internal::{Calibration, MOST_EXPONENT};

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

    /// Adds its own constant to each number.
    fn shift(&mut self, by: &[f64]);

    /// Replaces each number, given a summary of them all too.
    fn relate(&mut self, name: &'static str, to: Summary, formula: impl Fn(&str, &str) -> String);

    /// Makes two numbers of the only one: by the formula of itself, and of its negative.
    fn mirror(&mut self, name: &'static str, formula: impl Fn(&str) -> String);

    /// Answers with all of so many numbers, in rising order.
    fn sorted(self, count: usize) -> Self::Answers;

    /// Answers with the only number.
    fn only(self) -> Self::Answers;

    /// Answers with the label of the first number that `wins`, given the highest, and with the
    /// numbers as probabilities. Some number always does.
    fn first(self, labels: &[String], wins: impl Fn(&str, &str) -> String) -> Self::Answers;

    /// Answers with a formula of the number of one `class` of two, and with both as probabilities.
    fn by_one(self, class: usize, formula: impl Fn(&str) -> String) -> Self::Answers;
}

/// [`Link::apply`], and then the decision if there are classes.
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
    let softmax = |numbers: &mut L, [powers, shares]: [&'static str; 2]| {
        numbers.relate(powers, Summary::Highest, |own, top| exp(&format!("{own} - {top}")));
        numbers.relate(shares, Summary::Total, |own, total| format!("{own} / {total}"));
    };
    match plan.combination.link {
        Link::Identity => {}
        Link::Sort => return Ok(numbers.sorted(plan.quantiles.len())),
        Link::Exp => numbers.map(exp),
        Link::Logistic => numbers.mirror("shares", |score| format!("1 / (1 + {})", exp(score))),
        Link::Softmax => softmax(&mut numbers, ["powers", "shares"]),
        Link::Sigmoid => numbers.map(|score| format!("1 / (1 + {})", exp(&format!("-({score})")))),
        // These read the number twice, so it is first given a name.
        Link::Square => {
            numbers.relate("squares", Summary::Total, |own, _| format!("{own} * abs({own})"))
        }
        Link::Softplus => {
            numbers.map(exp);
            numbers.relate("logarithms", Summary::Total, |own, _| {
                format!("coalesce(ln(1 + {own}) * ({own} / nullif(1 + {own} - 1, 0)), {own})")
            });
        }
        Link::Step => numbers.map(|score| format!("CASE WHEN {score} > 0 THEN 1 ELSE 0 END")),
        _ => unreachable!("a valid model has no other link"),
    }
    if let Some(Calibration { floor, slope, offsets }) = &plan.decision.calibration {
        let (floor, slope) = (numbers.number(*floor), numbers.number(*slope));
        numbers.map(|share| format!("{slope} * ln({share} + {floor})"));
        numbers.shift(offsets);
        softmax(&mut numbers, ["calibrated_powers", "calibrated"]);
    }
    Ok(match (&labels(dialect, plan)?[..], plan.decision.cut_off) {
        ([], _) => numbers.only(),
        (labels, Some(cut)) => {
            let lowest = numbers.number(cut.lowest());
            let (own, other) = (&labels[cut.class], &labels[1 - cut.class]);
            let case =
                |share: &str| format!("CASE WHEN {share} >= {lowest} THEN {own} ELSE {other} END");
            numbers.by_one(cut.class, case)
        }
        (labels, None) => {
            let tied = numbers.number(TIED_SHARE);
            numbers.first(labels, |own, highest| format!("{own} >= {highest} * {tied}"))
        }
    })
}

/// What any offset adds to the score, given the `value` of each of the plan's columns. The query stops where the
/// model would refuse the row.
pub(super) fn offset(
    dialect: Dialect,
    plan: &Plan<'_>,
    value: impl Fn(usize) -> String,
) -> Result<Option<String>> {
    let Some(offset) = plan.offset else { return Ok(None) };
    let (field, value) = (&plan.schema.fields()[offset.column], value(plan.input(offset.column)));
    let (is_valid, amount, problem) = match offset.is_exposure {
        true => (format!("{value} > 0"), format!("ln({value})"), "needs an exposure above 0:"),
        false => (format!("{value} IS NOT NULL"), value.clone(), "needs an offset:"),
    };
    let stop =
        dialect.stop(field, problem, &format!("coalesce(CAST({value} AS text), 'missing')"))?;
    Ok(Some(format!("CASE WHEN {is_valid} THEN {amount} ELSE {stop} END")))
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
    let literal = |answer: Vec<f64>| match &labels[..] {
        [] => number(answer[0]),
        labels => labels[plan.decision.class(&answer)].clone(),
    };
    Ok(Some(plan.ends.iter().map(|&end| literal(plan.answer(end))).collect()))
}

/// Each class's label as a literal.
fn labels(dialect: Dialect, plan: &Plan<'_>) -> Result<Vec<String>> {
    match plan.integer_labels() {
        Some(integers) => Ok(integers.iter().map(i64::to_string).collect()),
        None => plan.labels().iter().map(|label| dialect.text(&label.to_string())).collect(),
    }
}
