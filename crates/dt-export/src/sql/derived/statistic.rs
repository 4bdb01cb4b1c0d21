//! A statistic as one expression of fixed depth, in which each database finds a key without a scan.

use dt_model::Statistic;

use crate::Result;
use crate::error::check_limit;
use crate::plan::Plan;
use crate::sql::Dialect;
use crate::sql::dialect::Constants;

/// A `jsonb` holds 256 MB, and an entry takes up to 50 bytes.
const MOST_POSTGRES_ENTRIES: usize = 5_000_000;
/// The mean length of DuckDB's lists, of which a row scans one.
const BUCKET_ENTRIES: usize = 8;

/// `codes` are those of its operands, as integers.
pub(super) fn value(
    dialect: Dialect,
    plan: &Plan<'_>,
    statistic: &Statistic,
    [a, b]: [&str; 2],
) -> Result<String> {
    let (width, entries) = plan.keyed(statistic);
    let key = width.map_or(a.into(), |width| format!("(CAST({a} AS bigint) * {width} + {b})"));
    let other = dialect.number(statistic.other());
    let found = match dialect {
        _ if entries.is_empty() => return Ok(other),
        Dialect::Sqlite => in_indexed_table(&entries, &key),
        Dialect::Postgres => in_object(&entries, &key)?,
        Dialect::DuckDb => in_buckets(&entries, &key),
    };
    Ok(format!("coalesce({found}, {other})"))
}

fn in_indexed_table(entries: &[(usize, f64)], key: &str) -> String {
    let (keys, values) = entries.iter().copied().unzip();
    let rows =
        Dialect::Sqlite.constants("e", &[Constants::Integers(keys), Constants::Numbers(values)]);
    format!("(WITH e(k, v) AS MATERIALIZED ({rows})\nSELECT e.v FROM e WHERE e.k = {key})")
}

/// A subquery would scan its table for each row.
fn in_object(entries: &[(usize, f64)], key: &str) -> Result<String> {
    let (product, what) = (Dialect::Postgres.product(), "entries in a statistic");
    check_limit(product, what, entries.len(), MOST_POSTGRES_ENTRIES)?;
    let pairs =
        Vec::from_iter(entries.iter().map(|(key, value)| format!(r#""{key}":"{value:?}""#)));
    Ok(format!("CAST('{{{}}}'::jsonb ->> CAST({key} AS text) AS float8)", pairs.join(",")))
}

/// Each subquery would become a join, and hundreds of those are slow to plan.
fn in_buckets(entries: &[(usize, f64)], key: &str) -> String {
    let count = (entries.len() / BUCKET_ENTRIES) | 1;
    let (mut keys, mut values) = (vec![Vec::new(); count], vec![Vec::new(); count]);
    for &(key, value) in entries {
        keys[key % count].push(key);
        values[key % count].push(value);
    }
    let bucket = format!("{key} % {count} + 1");
    format!(
        "('{values:?}'::float8[][])[{bucket}]\n    \
         [list_position(('{keys:?}'::bigint[][])[{bucket}], {key})]"
    )
}
