//! Columns of text, under the rules for a file's cells.

use dt_core::{Column, ColumnKind, Error, Field, Result};
use pyo3::prelude::*;

/// The kind of a column, from its different texts and how many rows have each; and their spellings.
#[pyfunction]
pub(crate) fn kind_of_texts(
    name: &str,
    texts: Vec<String>,
    rows: Vec<usize>,
    is_stated: bool,
) -> crate::error::Result<(&'static str, Vec<String>)> {
    let (kind, spellings) =
        dt_io::internal::kind_of_texts(name, &texts, &rows, is_stated).map_err(refusal)?;
    Ok((kind.describe(), spellings))
}

/// A column of numbers or dates, from its different texts and each row's position among them.
pub(crate) fn quantities(
    field: &Field,
    texts: &[String],
    positions: impl Iterator<Item = Option<usize>>,
) -> Result<Column> {
    let each = dt_io::internal::values_of_texts(field, texts).map_err(refusal)?;
    let values = positions.map(|at| each.values().get(at?).copied());
    let column = match field.kind() {
        ColumnKind::Date => Column::date(field.name(), values),
        _ => Column::numeric(field.name(), values),
    };
    Ok(column.with_notation(each.field().notation().clone()))
}

/// The reader's advice names flags, and a frame has types instead.
fn refusal(error: dt_io::Error) -> Error {
    let message = error.kind().to_string();
    let cause = message.rsplit_once("; ").map_or(&message[..], |(cause, _)| cause);
    Error::Unsuitable(format!(
        "{cause}; correct it, convert the column to numbers or dates, or give it the type category"
    ))
}
