//! [`Levels::code`] in SQL. A cell of any type is taken as the text that it prints as.

use dt_core::internal::{MOST_DIGITS, MOST_EXPONENT_DIGITS, trim};
use dt_model::Levels;

use super::Dialect;
use crate::Result;
use crate::error::check_limit;
use crate::spelling::{DOTTED_I, PADDING, Spelling, numbers, padding_regex};

/// SQLite's limit on a pattern.
const MOST_GLOB_BYTES: usize = 50_000;

/// The cell as text, which is trimmed unless it is a level as it stands.
pub(super) fn text(dialect: Dialect, levels: &Levels, cell: &str) -> Result<String> {
    // The column's own collation might ignore case or accents.
    let text = match dialect {
        // A cast would keep only 15 digits of a double.
        Dialect::Sqlite => {
            format!(
                "iif(typeof({cell}) = 'real', quote({cell}), CAST({cell} AS text)) COLLATE BINARY"
            )
        }
        Dialect::Postgres | Dialect::DuckDb => format!("CAST({cell} AS text) COLLATE \"C\""),
    };
    let without = |padding: String| {
        let ends = dialect.text(&format!("^{padding}|{padding}$"))?;
        Ok(format!("regexp_replace({text}, {ends}, '', 'g')"))
    };
    let trimmed = match dialect {
        Dialect::Sqlite => {
            let codes: Vec<String> = PADDING.iter().map(u32::to_string).collect();
            format!("trim({text}, char({}))", codes.join(","))
        }
        // Escapes, since the database's encoding may lack these characters.
        Dialect::Postgres => without(format!(
            "[{}]*",
            PADDING.iter().map(|c| format!("\\u{c:04x}")).collect::<String>()
        ))?,
        Dialect::DuckDb => without(padding_regex())?,
    };
    // A database that knows no encoding would take the last byte of `à` for a space.
    let at_risk = |level: &&String| {
        let last_byte = level.bytes().last().map(u32::from);
        trim(level) != *level || last_byte.is_some_and(|byte| PADDING.contains(&byte))
    };
    let kept = levels.names().iter().filter(at_risk).map(|level| dialect.text(level));
    Ok(match kept.collect::<Result<Vec<_>>>()?.join(", ") {
        kept if kept.is_empty() => trimmed,
        kept => format!("CASE WHEN {text} IN ({kept}) THEN {text} ELSE {trimmed} END"),
    })
}

/// The code of what [`text`] gave.
pub(super) fn code(dialect: Dialect, levels: &Levels, text: &str) -> Result<String> {
    let mut exact = String::new();
    for (code, level) in levels.names().iter().enumerate() {
        exact += &format!("\n    WHEN {} THEN {code}", dialect.text(level)?);
    }
    // Typed, since it may be the only arm and PostgreSQL would then take it for text.
    let mut others = format!("\n      WHEN {text} IS NULL THEN CAST(NULL AS integer)");
    others += &by_value(dialect, levels, text);
    for spelling in Spelling::all(levels) {
        let code = spelling.code;
        match spelling.literal() {
            Some(literal) if literal == levels.names()[code] => {}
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
fn by_value(dialect: Dialect, levels: &Levels, text: &str) -> String {
    // Both sides go through the database's own reading of text, and so round alike.
    let arm = |(number, code)| format!("\n        WHEN CAST('{number:e}' AS float8) THEN {code}");
    let arms: String = numbers(levels).map(arm).collect();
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
    check_limit(dialect.product(), "bytes in a level's pattern", glob.len(), MOST_GLOB_BYTES)?;
    let (glob, (capital, lower)) = (dialect.text(&glob)?, DOTTED_I);
    Ok(match spelling.has_dotted_i() {
        true => format!("replace({text}, '{capital}', '{lower}') GLOB {glob}"),
        false => format!("{text} GLOB {glob}"),
    })
}
