//! The steps up to `dt_input`: each tested column as the model sees it, which is a double, a
//! category's code, or NULL for missing.

use super::{Dialect, Query};
use crate::Result;
use crate::sql::numbers::Reader;
use crate::sql::{derived, levels};

/// PostgreSQL reads numbers through their text, which this setting can cut short.
const HAS_ALL_DIGITS: &str = "\nWHERE CASE WHEN CAST(current_setting('extra_float_digits') AS integer) > 0 THEN true\n  \
    ELSE CAST(concat('dt: SET extra_float_digits = 1 first; row ', s.dt_row) AS boolean) END";

pub(super) fn add_steps(query: &mut Query<'_>) -> Result<()> {
    let (dialect, plan) = (query.dialect, query.plan);
    let [mut values, mut codes, mut kept, mut computed] = <[String; 4]>::default();
    // Qualified, because SQLite reads the bare name of an absent column as text.
    let cell = |column| format!("s.{}", query.names.columns[plan.input(column)]);
    let columns = plan.columns.iter().zip(&query.names.columns).zip(plan.thresholds());
    for ((&column, name), thresholds) in columns {
        let field = &plan.schema.all_fields()[column];
        if let Some(derived) = field.derived() {
            computed +=
                &format!(",\n  {} AS {name}", derived::value(dialect, plan, derived, cell)?);
            continue;
        }
        let cell = cell(column);
        kept += &format!(", {cell}");
        let (value, code) = match field.levels() {
            Some(_) => (levels::text(dialect, field, &cell)?, levels::code(dialect, field, &cell)?),
            None => (Reader::new(dialect, field, cell.clone(), &thresholds).any()?, cell),
        };
        values += &format!(",\n  {value} AS {name}");
        codes += &format!(",\n  {code} AS {name}");
    }
    let check = if dialect == Dialect::Postgres { HAS_ALL_DIGITS } else { "" };
    // Stored, so that text is trimmed once and not for each level.
    query.add_stored("dt_values", &format!("SELECT s.dt_row{values}\nFROM dt_source AS s{check}"));
    let mut from = "dt_values";
    // Statistics read the codes, which then need a step before them.
    if !plan.key_columns().is_empty() {
        query.add_stored("dt_codes", &format!("SELECT s.dt_row{codes}\nFROM {from} AS s"));
        (codes, from) = (kept, "dt_codes");
    }
    query.add_stored("dt_input", &format!("SELECT s.dt_row{codes}{computed}\nFROM {from} AS s"));
    Ok(())
}
