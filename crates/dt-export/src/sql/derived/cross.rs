//! A cross of two doubles, which is NULL and never an error where it is not finite.

use dt_model::Cross;

use crate::sql::Dialect;

/// A result of at most 2⁻¹⁰⁷⁵ rounds to 0. That is no double, so it is written as `TINY / HUGE`.
const TINY: f64 = f64::from_bits((1023 - 75) << 52);
const HUGE: f64 = f64::from_bits((1023 + 1000) << 52);

pub(super) fn value(dialect: Dialect, cross: Cross, a: &str, b: &str) -> String {
    let [a, b] = &[a, b].map(|operand| match dialect {
        Dialect::Sqlite => format!("CAST({operand} AS REAL)"),
        Dialect::Postgres | Dialect::DuckDb => format!("({operand})"),
    });
    let (add, multiply, divide): (Operator, Operator, Operator) = match dialect {
        Dialect::Postgres => (guarded_sum, guarded_product, guarded_ratio),
        Dialect::Sqlite | Dialect::DuckDb => (
            |a, b| format!("{a} + {b}"),
            |a, b| format!("{a} * {b}"),
            |a, b| format!("{a} / nullif({b}, 0)"),
        ),
    };
    let result = match cross {
        Cross::Sum(1.0) => add(a, b),
        Cross::Sum(-1.0) => add(a, &format!("(-{b})")),
        Cross::Sum(factor) => add(a, &multiply(b, &format!("({})", dialect.number(factor)))),
        Cross::Ratio => divide(a, b),
        Cross::Product => multiply(a, b),
    };
    // The guards let no NaN through, and SQLite has none.
    let [top, bottom] = [f64::INFINITY, f64::NEG_INFINITY].map(|it| dialect.number(it));
    match dialect {
        Dialect::DuckDb => format!("CASE WHEN isfinite({result}) THEN {result} END"),
        Dialect::Sqlite | Dialect::Postgres => format!("nullif(nullif({result}, {top}), {bottom})"),
    }
}

type Operator = fn(&str, &str) -> String;

// PostgreSQL stops at a result that overflows or rounds to 0. So these test for that first, in
// steps that can do neither. They may misjudge only the last bit at either end of the doubles.

fn guarded_sum(a: &str, b: &str) -> String {
    let half = Dialect::Postgres.number(f64::MAX / 2.0);
    format!(
        "CASE WHEN least(abs({a}), abs({b})) < 1 THEN {a} + {b}\n    \
         WHEN abs({a} / 2 + {b} / 2) <= {half} THEN {a} + {b} END"
    )
}

fn guarded_product(a: &str, b: &str) -> String {
    let [most, tiny, huge] = limits();
    format!(
        "CASE WHEN (abs({a}) <= {most} AND abs({b}) <= {most}) IS NOT TRUE THEN NULL\n    \
         WHEN abs({b}) > 1 AND abs({a}) >= {most} / greatest(abs({b}), 1) THEN NULL\n    \
         WHEN least(abs({a}), 1) * {huge} <= {tiny} / nullif(least(abs({b}), 1), 0) THEN 0\n    \
         ELSE {a} * {b} END"
    )
}

fn guarded_ratio(a: &str, b: &str) -> String {
    let [most, tiny, huge] = limits();
    format!(
        "CASE WHEN (abs({a}) <= {most} AND {b} <> 0) IS NOT TRUE THEN NULL\n    \
         WHEN abs({b}) < 1 AND abs({a}) >= {most} * least(abs({b}), 1) THEN NULL\n    \
         WHEN least(abs({a}), 1) * {huge} <= {tiny} * greatest(abs({b}), 1) THEN 0\n    \
         ELSE {a} / {b} END"
    )
}

fn limits() -> [String; 3] {
    [f64::MAX, TINY, HUGE].map(|number| Dialect::Postgres.number(number))
}
