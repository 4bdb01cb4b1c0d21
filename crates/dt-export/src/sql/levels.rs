//! [`Levels::code`] in SQL. A cell of any type is taken as the text that it prints as.

use dt_core::internal::{MOST_DIGITS, MOST_EXPONENT_DIGITS, trim};
use dt_model::{Field, Levels};

use super::Dialect;
use crate::Result;
use crate::error::check_limit;
use crate::spelling::{DOTTED_I, PADDING, Spelling, numbers, padding_class, padding_regex};

/// SQLite's limit on a pattern.
const MOST_GLOB_BYTES: usize = 50_000;
/// Typed, since PostgreSQL would take a lone NULL for text.
pub(super) const NO_CODE: &str = "CAST(NULL AS integer)";

/// The cell as text, without the column's own collation, which might ignore case or accents.
pub(super) fn as_text(dialect: Dialect, cell: &str) -> String {
    match dialect {
        // A cast would keep only 15 digits of a double.
        Dialect::Sqlite => {
            format!(
                "iif(typeof({cell}) = 'real', quote({cell}), CAST({cell} AS text)) COLLATE BINARY"
            )
        }
        Dialect::Postgres | Dialect::DuckDb => format!("CAST({cell} AS text) COLLATE \"C\""),
    }
}

fn names(field: &Field) -> &[String] {
    field.levels().map_or(&[], Levels::names)
}

fn trimmed(dialect: Dialect, text: &str) -> Result<String> {
    let without = |padding: String| {
        let ends = dialect.text(&format!("^{padding}|{padding}$"))?;
        Ok(format!("regexp_replace({text}, {ends}, '', 'g')"))
    };
    match dialect {
        Dialect::Sqlite => {
            let codes: Vec<String> = PADDING.iter().map(u32::to_string).collect();
            Ok(format!("trim({text}, char({}))", codes.join(",")))
        }
        // Escapes, since the database's encoding may lack these characters.
        Dialect::Postgres => without(padding_class(|c| format!("\\u{c:04x}"))),
        Dialect::DuckDb => without(padding_regex()),
    }
}

/// The cell as text, which is trimmed unless it is a level as it stands.
pub(super) fn text(dialect: Dialect, field: &Field, cell: &str) -> Result<String> {
    let text = as_text(dialect, cell);
    let (mut arms, trimmed) = (reprinted(dialect, field, cell)?, trimmed(dialect, &text)?);
    // A database that knows no encoding would take the last byte of `à` for a space.
    let at_risk = |level: &&String| {
        let last_byte = level.bytes().last().map(u32::from);
        trim(level) != *level || last_byte.is_some_and(|byte| PADDING.contains(&byte))
    };
    let kept = names(field).iter().filter(at_risk).map(|level| dialect.text(level));
    let kept = kept.collect::<Result<Vec<_>>>()?.join(", ");
    if !kept.is_empty() {
        arms += &format!(" WHEN {text} IN ({kept}) THEN {text}");
    }
    Ok(if arms.is_empty() { trimmed } else { format!("CASE{arms} ELSE {trimmed} END") })
}

/// The arm that stops at a date or a time which prints in another form than the categories have,
/// as `08:30:00` does for `08:30`. None is needed if no category has a digit.
fn reprinted(dialect: Dialect, field: &Field, cell: &str) -> Result<String> {
    let form = |name: &String| name.replace(|c: char| c.is_ascii_digit(), "0");
    let mut forms = Vec::from_iter(names(field).iter().map(form).filter(|it| it.contains('0')));
    forms.dedup();
    let is_other = match &forms[..] {
        _ if forms.is_empty() || dialect == Dialect::Sqlite => return Ok(String::new()),
        [only] if only.chars().all(|c| "0-:. ".contains(c)) => {
            let own = format!("translate(CAST({cell} AS text), '123456789', '000000000')");
            format!("{own} <> {}", dialect.text(only)?)
        }
        _ => format!("{cell} IS NOT NULL"),
    };
    let is_time = format!("lower({}) ~ '^(date|time|interval).*'", dialect.type_of(cell));
    let stop =
        dialect.stop(field, "must be loaded as text, since no category is written as", cell)?;
    Ok(format!(" WHEN {is_time} AND {is_other}\n    THEN CAST({stop} AS text)"))
}

/// Whether the cell stands for any category.
pub(super) fn finds_one(dialect: Dialect, field: &Field, cell: &str) -> Result<String> {
    let (text, spellings) = (trimmed(dialect, &as_text(dialect, cell))?, Spelling::all(field));
    let (mut lowered, mut literals, mut tests) = (Vec::new(), Vec::new(), Vec::new());
    for spelling in &spellings {
        match (spelling.ascii(), spelling.literal()) {
            (Some(lower), _) => lowered.push(dialect.text(lower)?),
            (None, Some(literal)) => literals.push(dialect.text(literal)?),
            (None, None) => tests.push(is_spelled(dialect, spelling, &text)?),
        }
    }
    let lists = [(format!("lower({text})"), lowered), (text.clone(), literals)];
    let lists = lists.iter().filter(|(_, list)| !list.is_empty());
    tests.extend(lists.map(|(text, list)| format!("{text} IN ({})", list.join(", "))));
    let numbers = by_value(dialect, field, &text);
    Ok(match &tests[..] {
        [only] if numbers.is_empty() => only.clone(),
        [] if numbers.is_empty() => "1 = 0".into(),
        _ => {
            let arms =
                String::from_iter(tests.iter().map(|it| format!("\n      WHEN {it} THEN 0")));
            format!("CASE{arms}{numbers}\n    END IS NOT NULL")
        }
    })
}

/// The code of what [`text`] gave.
pub(super) fn code(dialect: Dialect, field: &Field, text: &str) -> Result<String> {
    if names(field).is_empty() {
        return Ok(NO_CODE.into());
    }
    let mut exact = String::new();
    for (code, level) in names(field).iter().enumerate() {
        exact += &format!("\n    WHEN {} THEN {code}", dialect.text(level)?);
    }
    let mut others = format!("\n      WHEN {text} IS NULL THEN {NO_CODE}");
    others += &by_value(dialect, field, text);
    for spelling in Spelling::all(field) {
        let code = spelling.code;
        match spelling.literal() {
            Some(literal) if literal == names(field)[code] => {}
            Some(literal) => exact += &format!("\n    WHEN {} THEN {code}", dialect.text(literal)?),
            None => {
                others +=
                    &format!("\n      WHEN {} THEN {code}", is_spelled(dialect, &spelling, text)?);
            }
        }
    }
    Ok(format!("CASE {text}{exact}\n    ELSE CASE{others}\n    END\n  END"))
}

/// The arm for text that is a number, if any level can be found so.
fn by_value(dialect: Dialect, field: &Field, text: &str) -> String {
    // Both sides go through the database's own reading of text, and so round alike.
    let arm = |(number, code)| format!("\n        WHEN CAST('{number:e}' AS float8) THEN {code}");
    let arms: String = numbers(field).map(arm).collect();
    if arms.is_empty() {
        return arms;
    }
    let is_number = match dialect {
        Dialect::Sqlite => format!("CAST({text} AS NUMERIC) = {text}"),
        Dialect::Postgres | Dialect::DuckDb => {
            let digits = format!("[0-9]{{1,{MOST_DIGITS}}}");
            let exponent = format!("[eE][+-]?[0-9]{{1,{MOST_EXPONENT_DIGITS}}}");
            format!("{text} ~ '^[+-]?({digits}[.]?|({digits})?[.]{digits})({exponent})?$'")
        }
    };
    format!("\n      WHEN {is_number} THEN CASE CAST({text} AS float8){arms}\n      END")
}

fn is_spelled(dialect: Dialect, spelling: &Spelling, text: &str) -> Result<String> {
    if dialect != Dialect::Sqlite {
        return Ok(format!("{text} ~ {}", dialect.text(&format!("^{}$", spelling.regex()))?));
    }
    let glob = spelling.glob();
    check_limit(dialect.product(), "bytes in a category's pattern", glob.len(), MOST_GLOB_BYTES)?;
    let (glob, (capital, lower)) = (dialect.text(&glob)?, DOTTED_I);
    Ok(match spelling.has_dotted_i() {
        true => format!("replace({text}, '{capital}', '{lower}') GLOB {glob}"),
        false => format!("{text} GLOB {glob}"),
    })
}
