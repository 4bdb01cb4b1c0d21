//! What keeps the `CASE` short and yet right. Apart from it, the query takes NaN and the markers
//! for NULL, and stops at any other value that it would misread.

use dt_core::internal::Alias;
use dt_model::{ColumnKind, Field, Levels};

use super::dates::Clock;
use crate::Result;
use crate::sql::numbers::{Reader, sqlite_is_date};
use crate::sql::{Dialect, levels};

/// The threshold between false and true, where a model took them for numbers.
const BETWEEN_BOOLEANS: f64 = 0.5;

/// One tested column. `t` is the table as the trees read it, and `s` as it is stored.
pub(super) struct Column {
    /// What is NULL where the value is missing.
    pub(super) cell: String,
    /// The cell as it is compared.
    pub(super) value: String,
    /// The cell as the model's number or code, if other columns are derived from it.
    pub(super) number: String,
    /// If it holds dates.
    pub(super) clock: Option<Clock>,
    /// What `t` has in place of the stored column, if that is not the same.
    pub(super) replacement: Option<String>,
    /// A `WHEN` that stops the query.
    pub(super) check: Option<String>,
}

impl Column {
    /// One that is compared as it stands.
    pub(super) fn plain(cell: String) -> Self {
        let (value, number) = (cell.clone(), cell.clone());
        Self { cell, value, number, clock: None, replacement: None, check: None }
    }

    pub(super) fn new(
        dialect: Dialect,
        field: &Field,
        name: &str,
        thresholds: &[f64],
    ) -> Result<Self> {
        // Qualified, because SQLite reads the bare name of an absent column as text.
        let cell = format!("t.{name}");
        let same = Self::plain(cell.clone());
        let stop = |when: String, holding: &str| {
            let problem = format!("needs the general form of SQL for {holding}:");
            Ok(Some(format!("WHEN {when}\n    THEN {}", dialect.stop(field, &problem, &cell)?)))
        };
        let reader = |cell| Reader::new(dialect, field, cell, thresholds);
        Ok(match (field.kind(), dialect) {
            (ColumnKind::Categorical(all), _) if all.names().is_empty() => same,
            (ColumnKind::Categorical(all), _) => {
                let value = compared(dialect, all, &cell);
                let known = members(dialect, field, 0..all.names().len() as u32)?.join(", ");
                let finds_one = levels::finds_one(dialect, field, &cell)?;
                let check = stop(
                    format!("{value} NOT IN ({known})\n    AND {finds_one}"),
                    "this spelling",
                )?;
                Self { check, ..Self::plain(value) }
            }
            (ColumnKind::Date, _) => {
                let is_other = match dialect {
                    Dialect::Sqlite => format!("NOT ({})", sqlite_is_date(field, &cell)),
                    _ => format!("lower({}) !~ '^(date|timestamp).*'", dialect.type_of(&cell)),
                };
                let check = stop(format!("{cell} IS NOT NULL AND {is_other}"), "what is no date")?;
                let clock = Clock::new(dialect, thresholds.iter().chain(field.missing_values()));
                let value = clock.read(field, &cell);
                let number = match dialect {
                    Dialect::Sqlite => value.clone(),
                    _ => reader(cell.clone()).any()?,
                };
                let cell =
                    if field.missing_values().is_empty() { cell.clone() } else { value.clone() };
                Self { cell, value, number, clock: Some(clock), check, ..same }
            }
            (_, Dialect::Sqlite) => {
                let value = reader(cell.clone()).without_missing(cell.clone());
                let check = stop(format!("typeof({cell}) IN ('text', 'blob')"), "text")?;
                Self { check, ..Self::plain(value) }
            }
            _ => {
                // A model does not record that its 0 and 1 were booleans, which PostgreSQL cannot cast.
                let may_be_boolean = dialect == Dialect::Postgres
                    && thresholds.iter().all(|&top| top == BETWEEN_BOOLEANS);
                let stored = reader(format!("s.{name}"));
                let number = if may_be_boolean { stored.any()? } else { stored.typed()? };
                Self { replacement: Some(number), ..same }
            }
        })
    }
}

/// A cell among categories. The database converts them to its type and compares by its collation,
/// unless that could make two of them one.
fn compared(dialect: Dialect, levels: &Levels, cell: &str) -> String {
    let has_twins = levels.aliases().keys().any(|alias| matches!(alias, Alias::Exact(_)));
    let numbers: Option<Vec<f64>> = levels.names().iter().map(|it| it.parse().ok()).collect();
    if has_twins || !levels.names().iter().all(|name| name.is_ascii()) {
        levels::as_text(dialect, cell)
    } else if dialect == Dialect::DuckDb
        && numbers.is_some_and(|all| all.iter().any(|it| it.fract() != 0.0))
    {
        // It would round `2.5` for a column of integers. Text that is no number is no category.
        format!("TRY_CAST({cell}::text AS float8)")
    } else {
        cell.into()
    }
}

/// The code of the category of a [compared](Column::value) cell.
pub(super) fn code(dialect: Dialect, field: &Field, value: &str) -> Result<String> {
    let mut arms = String::new();
    for code in 0..field.levels().map_or(0, |all| all.names().len() as u32) {
        for member in members(dialect, field, [code].into_iter())? {
            arms += &format!("\n    WHEN {member} THEN {code}");
        }
    }
    Ok(if arms.is_empty() { levels::NO_CODE.into() } else { format!("CASE {value}{arms}\n  END") })
}

/// The categories of these codes, as literals.
pub(super) fn members(
    dialect: Dialect,
    field: &Field,
    codes: impl Iterator<Item = u32>,
) -> Result<Vec<String>> {
    let (mut members, names) = (Vec::new(), field.levels().map_or(&[][..], Levels::names));
    for code in codes {
        let name = &names[code as usize];
        members.push(dialect.text(name)?);
        // The others convert text to the column's type, but SQLite's booleans are just numbers.
        if dialect == Dialect::Sqlite && name.parse::<f64>().is_err() {
            let finds_it = |digit: &&str| field.code(digit) == Some(code.into());
            members.extend(["0", "1"].into_iter().filter(finds_it).map(String::from));
        }
    }
    Ok(members)
}
