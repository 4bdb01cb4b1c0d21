//! The step `dt_input`: each tested column as the model sees it, which is a double, a level's
//! code, or NULL for missing.

use dt_model::{ColumnKind, Field, Levels};

use super::{Dialect, Query};
use crate::Result;
use crate::error::check_limit;
use crate::spelling::{DOTTED_I, Spelling};

/// What is left of a missing value when SQLite imports a CSV file.
const GAPS: &str = "'', 'na', 'n/a', '#n/a', 'nan', 'null', '?'";

/// The words that a database turns into each boolean when it loads a file.
const BOOLEANS: [(&str, [&str; 5]); 2] =
    [("true", ["true", "t", "yes", "y", "1"]), ("false", ["false", "f", "no", "n", "0"])];

/// SQLite's limit on a pattern.
const MOST_GLOB_BYTES: usize = 50_000;

pub(super) fn add_step(query: &mut Query<'_>) -> Result<()> {
    let mut select = String::from("SELECT s.dt_row");
    for (&column, name) in query.plan.columns.iter().zip(&query.names) {
        // Qualified, because SQLite reads the bare name of an absent column as text.
        let value = read(query.dialect, &query.plan.schema.fields()[column], &format!("s.{name}"))?;
        select += &format!(",\n  {value} AS {name}");
    }
    query.add_stored("dt_input", &format!("{select}\nFROM dt_source AS s"));
    Ok(())
}

fn read(dialect: Dialect, field: &Field, cell: &str) -> Result<String> {
    Ok(match (field.kind(), dialect) {
        (ColumnKind::Categorical(levels), _) => level_code(dialect, levels, cell)?,
        (_, Dialect::Sqlite) => sqlite_number(field, cell)?,
        (ColumnKind::Date, _) => format!("CAST(extract(epoch FROM {cell}) AS float8)"),
        // Both sort NaN above infinity.
        _ => format!("NULLIF(CAST({cell} AS float8), 'NaN')"),
    })
}

/// Any cell of SQLite can hold text, which a plain cast would turn into 0 without a word.
fn sqlite_number(field: &Field, cell: &str) -> Result<String> {
    let kind = field.kind();
    let complaint = format!("column {} needs {}, but holds ", field.name(), kind.describe());
    let complaint = Dialect::Sqlite.text(&format!("dt: {complaint}"))?;
    let mut arms = vec![
        format!("WHEN CAST({cell} AS NUMERIC) = {cell} THEN CAST({cell} AS REAL)"),
        format!("WHEN {cell} IS NULL OR lower(trim({cell})) IN ({GAPS}) THEN NULL"),
    ];
    if *kind == ColumnKind::Date {
        // `unixepoch` rounds to milliseconds, so the fraction of a second is read apart.
        let tail = format!("substr({cell}, 20)");
        arms.push(format!(
            "WHEN unixepoch({cell}) IS NOT NULL\n      \
             THEN unixepoch(substr({cell}, 1, 19) || ltrim({tail}, '.0123456789'))\n      \
             + iif({tail} GLOB '.*', CAST({tail} AS REAL), 0.0)"
        ));
    }
    // A query cannot raise an error, but a bad JSON path does, and quotes itself.
    arms.push(format!("ELSE json_extract('0', {complaint} || {cell})"));
    Ok(format!("CASE\n    {}\n  END", arms.join("\n    ")))
}

fn level_code(dialect: Dialect, levels: &Levels, cell: &str) -> Result<String> {
    // The column's own collation might ignore case or accents.
    let collation = if dialect == Dialect::Sqlite { "BINARY" } else { "\"C\"" };
    let text = format!("CAST({cell} AS text) COLLATE {collation}");
    let mut exact = String::new();
    for (code, level) in levels.names().iter().enumerate() {
        exact += &format!("\n    WHEN {} THEN {code}", dialect.text(level)?);
    }
    let mut others = format!("\n      WHEN {cell} IS NULL THEN NULL");
    for (test, code) in booleans(dialect, levels, cell, &text) {
        others += &format!("\n      WHEN {test} THEN {code}");
    }
    for spelling in Spelling::all(levels) {
        let test = is_spelled(dialect, &spelling, &text)?;
        others += &format!("\n      WHEN {test} THEN {}", spelling.code);
    }
    Ok(format!("CASE {text}{exact}\n    ELSE CASE{others}\n    END\n  END"))
}

/// Tests that find the level behind a boolean, where just one level can be meant. DuckDB loads
/// a column of `yes` and `no` as booleans unasked.
fn booleans(dialect: Dialect, levels: &Levels, cell: &str, text: &str) -> Vec<(String, usize)> {
    let is_boolean = match dialect {
        Dialect::Sqlite => return Vec::new(),
        Dialect::Postgres => format!("pg_typeof({cell}) = 'boolean'::regtype"),
        Dialect::DuckDb => format!("typeof({cell}) = 'BOOLEAN'"),
    };
    let test = |(value, words): &(&str, [&str; 5])| {
        let codes: Vec<usize> = words.iter().filter_map(|word| levels.code(word)).collect();
        (codes.len() == 1).then(|| (format!("{is_boolean} AND {text} = '{value}'"), codes[0]))
    };
    BOOLEANS.iter().filter_map(test).collect()
}

fn is_spelled(dialect: Dialect, spelling: &Spelling, text: &str) -> Result<String> {
    if dialect != Dialect::Sqlite {
        return Ok(format!("{text} ~ {}", dialect.text(&format!("^{}$", spelling.regex()))?));
    }
    let glob = spelling.glob();
    check_limit(dialect.product(), "bytes in a level's pattern", glob.len(), MOST_GLOB_BYTES)?;
    let (glob, (capital, lower)) = (dialect.text(&glob)?, DOTTED_I);
    Ok(match spelling.has_dotted_i() {
        true => format!("replace({text}, '{capital}', '{lower}') GLOB {glob}"),
        false => format!("{text} GLOB {glob}"),
    })
}
