//! The rules for a file's cells, for a column of text that is in memory already.

use dt_core::{ColumnKind, Field, Levels, Notation};

use super::TableReader;
use super::columns::{Columns, Gatherer, Values, Wanted};
use super::grid::{Grid, Slot};
use crate::Result;

/// What a column holds, given each of its different texts once and the number of rows that have
/// it. If that is categories, also the spelling that each text becomes.
///
/// # Errors
/// If a file with this column would be refused.
pub fn kind_of_texts(
    name: &str,
    texts: &[String],
    rows: &[usize],
) -> Result<(ColumnKind, Vec<String>)> {
    let mut columns = read(name, Wanted::Anything, texts, &Notation::default())?;
    Ok(match columns.gatherers[0].take(&columns.grammar, |_| true) {
        Values::Texts(mut found) => {
            found.recount(rows);
            found.check_not_quantities(name)?;
            found.reconcile(name, None, false)?;
            let spellings = found.cells().zip(texts).map(|(new, old)| new.unwrap_or(old).into());
            (ColumnKind::Categorical(Levels::default()), spellings.collect())
        }
        Values::Dates(_) => (ColumnKind::Date, texts.into()),
        _ => (ColumnKind::Numeric, texts.into()),
    })
}

/// The value of each text in a column of numbers or dates, and how they were written.
///
/// # Errors
/// If a text is not of the field's kind, or is ambiguous even under its notation.
pub fn values_of_texts(field: &Field, texts: &[String]) -> Result<(Vec<f64>, Notation)> {
    let mut columns = read(field.name(), Wanted::by(field), texts, field.notation())?;
    let notation = columns.notation(0);
    match columns.gatherers[0].take(&columns.grammar, |_| false) {
        Values::Numbers(values) | Values::Dates(values) => Ok((values, notation)),
        _ => {
            Err(dt_core::Error::Unsuitable(format!("column {:?} holds text", field.name())).into())
        }
    }
}

fn read(name: &str, wanted: Wanted, texts: &[String], notation: &Notation) -> Result<Columns> {
    let mut gatherer = Gatherer::new(name, 0, wanted);
    gatherer.remember(notation);
    let mut grid = Grid::default();
    for (line, text) in (1..).zip(texts) {
        grid.slots.push(Slot::stored(text, &mut grid.text));
        grid.end_row(line);
    }
    let options = TableReader::new().remembering([notation]);
    let mut columns = Columns::new(vec![gatherer], &options, false)?;
    columns.read(&Vec::from_iter(grid.rows()))?;
    Ok(columns)
}
