//! A derived column as an expression.

use dt_core::Derived;
use dt_core::internal::{CALENDAR, Operation};

use super::Dialect;

/// `source` gives a column's value as a double, which is NULL if it is missing.
pub(super) fn value(
    dialect: Dialect,
    derived: &Derived,
    source: impl Fn(usize) -> String,
) -> String {
    match *derived {
        Derived::Calendar(date, part) => {
            let whole = format!("floor({})", source(date));
            let over = if dialect == Dialect::DuckDb { "//" } else { "/" };
            let step = |number, operation| match operation {
                Operation::Plus(other) => format!("({number} + {other})"),
                Operation::Times(other) => format!("{number} * {other}"),
                Operation::Over(other) => format!("{number} {over} {other}"),
                Operation::Modulo(other) => format!("{number} % {other}"),
            };
            let number = part.operations().fold(format!("CAST({whole} AS bigint)"), step);
            let (name, first, last) = (part.name(), CALENDAR.start(), CALENDAR.end());
            format!("/* {name} */ CASE WHEN {whole} BETWEEN {first} AND {last} THEN {number} END")
        }
        Derived::Cross(..) | Derived::Statistic(_) => unreachable!("a plan refuses them"),
    }
}
