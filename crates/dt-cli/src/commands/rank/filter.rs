//! The tests of `--where`.

use dt_core::internal::nearest_name;
use dt_core::{Column, ColumnKind, Dataset, Table};
use dt_model::Datum;

use crate::failure::{Result, usage};

type Comparison = fn(&f64, &f64) -> bool;

/// Longer signs come before their beginnings.
const SIGNS: [(&str, Comparison); 10] = [
    ("<=", f64::le),
    (">=", f64::ge),
    ("!=", f64::ne),
    ("==", f64::eq),
    ("≤", f64::le),
    ("≥", f64::ge),
    ("≠", f64::ne),
    ("<", f64::lt),
    (">", f64::gt),
    ("=", f64::eq),
];

pub(super) struct Filter<'a> {
    column: &'a Column,
    compare: Comparison,
    /// As the column stores it.
    value: f64,
}

impl<'a> Filter<'a> {
    /// The rows that pass every test. A row with a gap in a tested column passes none.
    pub(super) fn apply(tests: &[String], data: Dataset) -> Result<Dataset> {
        let parse = |test: &String| {
            Filter::parse(test, data.table()).map_err(|why| usage!("--where {test}: {why}"))
        };
        let filters: Vec<Filter<'_>> = tests.iter().map(parse).collect::<Result<_>>()?;
        let passes =
            |&row: &usize| data.weight(row) > 0.0 && filters.iter().all(|it| it.passes(row));
        match Vec::from_iter((0..data.rows()).filter(passes)) {
            rows if rows.is_empty() => Err(usage!("no row passes --where")),
            rows if rows.len() == data.rows() => Ok(data),
            rows => Ok(data.select(&rows)?),
        }
    }

    fn passes(&self, row: usize) -> bool {
        let value = self.column.kept()[row];
        !value.is_nan() && (self.compare)(&value, &self.value)
    }

    /// Names and levels may hold signs themselves, as in `balance=<0`, so the sign is the first
    /// one that follows a column's name.
    fn parse(test: &str, table: &'a Table) -> Result<Self, String> {
        let mut fault = None;
        for (at, _) in test.char_indices() {
            let (name, rest) = test.split_at(at);
            let Some(&(sign, compare)) = SIGNS.iter().find(|(sign, _)| rest.starts_with(sign))
            else {
                continue;
            };
            match table.column(name.trim()) {
                Ok(column)
                    if column.field().levels().is_some() && sign.contains(['<', '>', '≤', '≥']) =>
                {
                    return Err("categories have no order; use = or !=".into());
                }
                Ok(column) => {
                    let value = encode(column, rest[sign.len()..].trim())?;
                    return Ok(Self { column, compare, value });
                }
                Err(error) => fault = fault.or(Some(error.to_string())),
            }
        }
        Err(fault.unwrap_or_else(|| "expected a test such as job=clerk or 'age>30'".into()))
    }
}

fn encode(column: &Column, text: &str) -> Result<f64, String> {
    let datum = match column.field().kind() {
        ColumnKind::Numeric => text.parse().map_or(Datum::Text(text), Datum::Number),
        _ => Datum::Text(text),
    };
    let value = datum.encode(column.field()).map_err(|_| {
        let wanted = if *column.field().kind() == ColumnKind::Date {
            "a date such as 2024-01-31"
        } else {
            "a number"
        };
        format!("{text:?} is not {wanted}")
    })?;
    value.filter(|value| !value.is_nan()).ok_or_else(|| {
        let levels = column.field().levels().into_iter().flat_map(|levels| levels.names());
        let nearest = nearest_name(text, levels.map(String::as_str));
        let hint = nearest.map(|level| format!("; did you mean {level:?}?")).unwrap_or_default();
        format!("no row has the value {text:?}{hint}")
    })
}
