//! A derived column as operators on doubles, through which NaN passes.

use dt_core::Derived;
use dt_core::internal::{CALENDAR, Operation};

use super::graph::{Graph, Value};
use super::proto::Attribute;

/// `source` gives a column's values.
pub(super) fn values(
    graph: &mut Graph,
    derived: &Derived,
    source: impl Fn(usize) -> Value,
) -> Value {
    match *derived {
        Derived::Calendar(date, part) => {
            let mut whole = graph.apply("Floor", &[&source(date)]);
            for (operator, end) in [("Less", CALENDAR.start()), ("Greater", CALENDAR.end())] {
                whole = graph.missing_if(&whole, operator, *end as f64);
            }
            part.operations().fold(whole, |numbers, operation| apply(graph, &numbers, operation))
        }
        Derived::Cross(..) | Derived::Statistic(_) => unreachable!("a plan refuses them"),
    }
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
