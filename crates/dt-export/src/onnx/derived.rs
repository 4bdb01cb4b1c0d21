//! A derived column as operators on doubles, in which NaN is a missing value.

use dt_core::internal::{CALENDAR, Operation};
use dt_core::{Codes, Cross, Derived, Statistic};

use super::graph::{Graph, Value};
use super::proto::{Attribute, Element, Tensor};
use crate::plan::Plan;

/// `source` gives a column's values.
pub(super) fn values(
    graph: &mut Graph,
    plan: &Plan<'_>,
    derived: &Derived,
    source: impl Fn(usize) -> Value,
) -> Value {
    let [a, b] = derived.operands().map(source);
    match derived {
        Derived::Calendar(_, part) => {
            let mut whole = graph.apply("Floor", &[&a]);
            for (operator, end) in [("Less", CALENDAR.start()), ("Greater", CALENDAR.end())] {
                whole = graph.missing_if(&whole, operator, *end as f64);
            }
            part.operations().fold(whole, |numbers, operation| apply(graph, &numbers, operation))
        }
        Derived::Cross(_, cross) => {
            let result = match *cross {
                Cross::Sum(factor) => add_times(graph, &a, factor, &b),
                Cross::Ratio => graph.apply("Div", &[&a, &b]),
                Cross::Product => graph.apply("Mul", &[&a, &b]),
            };
            let infinities = [f64::INFINITY, f64::NEG_INFINITY].into_iter();
            infinities.fold(result, |result, infinity| graph.missing_if(&result, "Equal", infinity))
        }
        Derived::Statistic(statistic) => look_up(graph, plan, statistic, &a, &b),
        Derived::Nonzero(_) => {
            let (size, least) = (graph.apply("Abs", &[&a]), graph.double(Derived::NEAR_ZERO));
            let (is_kept, missing) =
                (graph.apply("Greater", &[&size, &least]), graph.double(f64::NAN));
            graph.apply("Where", &[&is_kept, &a, &missing])
        }
        Derived::Code(_, codes) => place_of(graph, codes, &a),
    }
}

fn place_of(graph: &mut Graph, codes: &Codes, numbers: &str) -> Value {
    let (least, most) = (graph.double(-2.0), graph.double(u32::MAX.into()));
    let mut whole = graph.apply("Clip", &[numbers, &least, &most]);
    if codes.is_single() {
        let singles = graph.cast(&whole, Element::Float);
        let singles = graph.apply("Floor", &[&singles]);
        whole = graph.cast(&singles, Element::Double);
    }
    // The cast drops any fraction. The operator needs a key, and the last is no code.
    let (keys, other) = (graph.integers(&whole, -1.0), codes.listed().len());
    let encoding = [
        Attribute::ints(
            "keys_int64s",
            codes.listed().iter().map(|&it| it as usize).chain([u32::MAX as usize]),
        ),
        Attribute::ints("values_int64s", 0..=other),
        Attribute::int("default_int64", other as i64),
    ];
    let places = graph.apply_with("LabelEncoder", &[&keys], encoding);
    let (places, is_missing) =
        (graph.cast(&places, Element::Double), graph.apply("IsNaN", &[numbers]));
    graph.apply("Where", &[&is_missing, numbers, &places])
}

/// `a + factor × b`.
fn add_times(graph: &mut Graph, a: &str, factor: f64, b: &str) -> Value {
    let factor = graph.double(factor);
    let product = graph.apply("Mul", &[b, &factor]);
    graph.apply("Add", &[a, &product])
}

/// One more entry holds the value of missing and unlisted keys.
fn look_up(graph: &mut Graph, plan: &Plan<'_>, statistic: &Statistic, a: &str, b: &str) -> Value {
    let (width, mut entries) = plan.keyed(statistic);
    let (other, unlisted) = (entries.len(), entries.last().map_or(0, |last| last.0 + 1));
    entries.push((unlisted, statistic.other()));
    let keys = width.map_or(a.into(), |width| add_times(graph, b, width as f64, a));
    let keys = graph.integers(&keys, unlisted as f64);
    let encoding = [
        Attribute::ints("keys_int64s", entries.iter().map(|entry| entry.0)),
        Attribute::ints("values_int64s", 0..=other),
        Attribute::int("default_int64", other as i64),
    ];
    let positions = graph.apply_with("LabelEncoder", &[&keys], encoding);
    graph.look_up(Tensor::doubles(entries.iter().map(|entry| entry.1)), &positions)
}

/// Doubles hold these whole numbers exactly.
fn apply(graph: &mut Graph, numbers: &str, operation: Operation) -> Value {
    let (operator, other, attribute) = match operation {
        Operation::Plus(other) => ("Add", other, None),
        Operation::Times(other) => ("Mul", other, None),
        Operation::Over(other) => ("Div", other, None),
        Operation::Modulo(other) => ("Mod", other, Some(Attribute::int("fmod", 1))),
    };
    let other = graph.double(other as f64);
    let result = graph.apply_with(operator, &[numbers, &other], Vec::from_iter(attribute));
    if operator == "Div" { graph.apply("Floor", &[&result]) } else { result }
}
