//! The steps up to `dt_input`: each tested column as the model sees it, which is a double, a
//! level's code, or NULL for missing.

use dt_model::{ColumnKind, Field};

use super::{Dialect, Query, levels};
use crate::Result;
use crate::sql::dialect::sqlite_seconds;

/// What is left of a missing value when a file is loaded as text.
const GAPS: &str = "'', 'na', 'n/a', '#n/a', 'nan', 'null', '?'";

pub(super) fn add_steps(query: &mut Query<'_>) -> Result<()> {
    let dialect = query.dialect;
    let (mut values, mut codes) = (String::new(), String::new());
    for (&column, name) in query.plan.columns.iter().zip(&query.names.columns) {
        // Qualified, because SQLite reads the bare name of an absent column as text.
        let (field, cell) = (&query.plan.schema.fields()[column], format!("s.{name}"));
        let (value, code) = match field.levels() {
            Some(known) => {
                (levels::text(dialect, known, &cell)?, levels::code(dialect, known, &cell)?)
            }
            None => (number(dialect, field, &cell)?, cell),
        };
        values += &format!(",\n  {value} AS {name}");
        codes += &format!(",\n  {code} AS {name}");
    }
    // Stored, so that text is trimmed once and not for each level.
    query.add_stored("dt_values", &format!("SELECT s.dt_row{values}\nFROM dt_source AS s"));
    query.add_stored("dt_input", &format!("SELECT s.dt_row{codes}\nFROM dt_values AS s"));
    Ok(())
}

fn number(dialect: Dialect, field: &Field, cell: &str) -> Result<String> {
    let text = format!("CAST({cell} AS text)");
    let seconds = format!("extract(epoch FROM CAST({text} AS interval))");
    let words = words(&text);
    let number = match (field.kind(), dialect) {
        (_, Dialect::Sqlite) => return sqlite_number(field, cell),
        (ColumnKind::Date, _) => return Ok(format!("CAST(extract(epoch FROM {cell}) AS float8)")),
        // It checks every cast before it reads a row, and only the one to text suits every type.
        // `coalesce` turns a domain into the type under it.
        (_, Dialect::Postgres) => format!(
            "CASE CAST(pg_typeof(coalesce({cell}, NULL)) AS text)\n    \
             WHEN 'real' THEN CAST(CAST({text} AS real) AS float8)\n    \
             WHEN 'interval' THEN CAST({seconds} AS float8)\n    \
             ELSE CASE {words} ELSE CAST({text} AS float8) END\n  END"
        ),
        (_, Dialect::DuckDb) => format!(
            "CASE typeof({cell})\n    \
             WHEN 'INTERVAL' THEN {seconds}\n    \
             WHEN 'VARCHAR' THEN CASE {words} ELSE CAST({text} AS float8) END\n    \
             ELSE CAST({cell} AS float8)\n  END"
        ),
    };
    // Both sort NaN above infinity.
    Ok(format!("NULLIF({number}, 'NaN')"))
}

/// The arms for text among numbers that is a boolean or a gap.
fn words(text: &str) -> String {
    let word = format!("lower(trim({text}))");
    format!(
        "WHEN {word} IN ({GAPS}) THEN NULL WHEN {word} = 'true' THEN 1 WHEN {word} = 'false' THEN 0"
    )
}

/// Any cell of SQLite can hold text, which a plain cast would turn into 0 without a word.
fn sqlite_number(field: &Field, cell: &str) -> Result<String> {
    let kind = field.kind();
    let complaint = format!("column {} needs {}, but holds ", field.name(), kind.describe());
    let complaint = Dialect::Sqlite.text(&format!("dt: {complaint}"))?;
    let mut arms = vec![
        format!("WHEN CAST({cell} AS NUMERIC) = {cell} THEN CAST({cell} AS REAL)"),
        format!("WHEN {cell} IS NULL THEN NULL"),
    ];
    if *kind == ColumnKind::Date {
        arms.push(format!("WHEN lower(trim({cell})) IN ({GAPS}) THEN NULL"));
        let seconds = sqlite_seconds(cell);
        arms.push(format!("WHEN unixepoch({cell}) IS NOT NULL\n      THEN {seconds}"));
    } else {
        arms.push(words(cell));
    }
    // A query cannot raise an error, but a bad JSON path does, and quotes itself.
    arms.push(format!("ELSE json_extract('0', {complaint} || {cell})"));
    Ok(format!("CASE\n    {}\n  END", arms.join("\n    ")))
}
