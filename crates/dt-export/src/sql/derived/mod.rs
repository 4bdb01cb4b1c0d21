//! A derived column as an expression.

mod cross;
mod statistic;

use dt_core::internal::{CALENDAR, Operation};
use dt_core::{Codes, DatePart, Derived};

use super::Dialect;
use crate::Result;
use crate::plan::Plan;

/// `source` gives a column's number or its category's code, which is NULL if it is missing.
pub(super) fn value(
    dialect: Dialect,
    plan: &Plan<'_>,
    derived: &Derived,
    source: impl Fn(usize) -> String,
) -> Result<String> {
    let [a, b] = &derived.operands().map(source);
    match derived {
        Derived::Calendar(_, part) => Ok(part_of(dialect, *part, a)),
        Derived::Cross(_, cross) => Ok(cross::value(dialect, *cross, a, b)),
        Derived::Statistic(statistic) => statistic::value(dialect, plan, statistic, [a, b]),
        Derived::Nonzero(_) => {
            Ok(format!("CASE WHEN abs({a}) > {} THEN {a} END", dialect.number(Derived::NEAR_ZERO)))
        }
        Derived::Code(_, codes) => Ok(place_of(dialect, codes, a)),
    }
}

fn place_of(dialect: Dialect, codes: &Codes, number: &str) -> String {
    let arm = |(place, &code): (usize, &u32)| {
        let [first, last] =
            <[f64; 2]>::from(codes.numbers_of(code).into_inner()).map(|it| dialect.number(it));
        format!("\n    WHEN {number} BETWEEN {first} AND {last} THEN {place}")
    };
    let arms: String = codes.listed().iter().enumerate().map(arm).collect();
    format!("CASE{arms}\n    WHEN {number} IS NOT NULL THEN {}\n  END", codes.listed().len())
}

fn part_of(dialect: Dialect, part: DatePart, seconds: &str) -> String {
    let whole = format!("floor({seconds})");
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
