//! The step `dt_input`: each tested column as the model sees it, which is a double, a level's
//! code, or NULL for missing.

use std::collections::{BTreeMap, BTreeSet};

use dt_model::{ColumnKind, Field, Levels};

use super::{Dialect, Query};
use crate::Result;
use crate::error::check_limit;
use crate::spelling::{DOTTED_I, Spelling};

/// What is left of a missing value when SQLite imports a CSV file.
const GAPS: &str = "'', 'na', 'n/a', '#n/a', 'nan', 'null', '?'";

/// Above this, different whole numbers can be one double.
const EXACT_DIGITS: f64 = 1e15;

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
    // Typed, since it may be the only arm and PostgreSQL would then take it for text.
    let mut others = format!("\n      WHEN {cell} IS NULL THEN CAST(NULL AS integer)");
    let is_not_text = is_not_text(dialect, cell);
    for (form, code) in converted(dialect, levels) {
        others += &format!("\n      WHEN {is_not_text} AND {text} = '{form}' THEN {code}");
    }
    for spelling in Spelling::all(levels) {
        let test = is_spelled(dialect, &spelling, &text)?;
        others += &format!("\n      WHEN {test} THEN {}", spelling.code);
    }
    Ok(format!("CASE {text}{exact}\n    ELSE CASE{others}\n    END\n  END"))
}

fn is_not_text(dialect: Dialect, cell: &str) -> String {
    match dialect {
        Dialect::Sqlite => format!("typeof({cell}) <> 'text'"),
        Dialect::Postgres => format!("pg_typeof({cell}) NOT IN ('text', 'varchar', 'bpchar')"),
        Dialect::DuckDb => format!("typeof({cell}) <> 'VARCHAR'"),
    }
}

/// How levels print once a loader has made booleans or numbers of them, as DuckDB does unasked
/// with `yes` and `no`. Each form comes with the code of the only level that can be behind it.
fn converted(dialect: Dialect, levels: &Levels) -> Vec<(String, usize)> {
    let mut sources: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
    for (code, level) in levels.names().iter().enumerate() {
        let boolean = match (dialect, level.to_lowercase().as_str()) {
            (Dialect::Sqlite, "true") => Some("1"),
            (Dialect::Sqlite, "false") => Some("0"),
            (Dialect::Sqlite, _) => None,
            (_, "true" | "t" | "yes" | "y" | "1") => Some("true"),
            (_, "false" | "f" | "no" | "n" | "0") => Some("false"),
            _ => None,
        };
        let number = level.parse().ok().filter(|number: &f64| number.abs() < EXACT_DIGITS);
        let numbers = number.into_iter().flat_map(|n| [format!("{n}"), format!("{n:?}")]);
        for form in numbers.chain(boolean.map(String::from)) {
            sources.entry(form).or_default().insert(code);
        }
    }
    sources.retain(|form, codes| codes.len() == 1 && levels.names().binary_search(form).is_err());
    sources.into_iter().filter_map(|(form, codes)| Some((form, *codes.first()?))).collect()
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
