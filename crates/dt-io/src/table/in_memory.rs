//! The rules for a file's cells, for a column of text that is in memory already.

use dt_core::{Column, ColumnKind, Field, Levels, Notation};

use super::TableReader;
use super::columns::{Columns, Gatherer, Values, Wanted};
use super::grid::{Grid, Slot};
use super::values::Grammar;
use crate::Result;

/// What a column holds, given each of its different texts once and the number of rows that have
/// it. If that is categories, also the spelling that each text becomes. A column that
/// `is_stated` to be categories is, whatever it looks like.
///
/// # Errors
/// If a file with this column would be refused.
pub fn kind_of_texts(
    name: &str,
    texts: &[String],
    rows: &[usize],
    is_stated: bool,
) -> Result<(ColumnKind, Vec<String>)> {
    let wanted = if is_stated { Wanted::Text } else { Wanted::Anything };
    Ok(match read(Gatherer::new(name, 0, wanted), texts, &[])?.0 {
        Values::Texts(mut found) => {
            found.recount(rows);
            if !is_stated {
                found.check_not_quantities(name)?;
            }
            found.reconcile(name, None, is_stated)?;
            let spellings = found.cells().zip(texts).map(|(new, old)| new.unwrap_or(old).into());
            (ColumnKind::Categorical(Levels::default()), spellings.collect())
        }
        Values::Dates(_) => (ColumnKind::Date, texts.into()),
        Values::Numbers(_) => (ColumnKind::Numeric, texts.into()),
    })
}

/// The value of each text in a column of numbers or dates, with the notation that they show.
///
/// # Errors
/// If a text is not of the field's kind, or is ambiguous even under its notation.
pub fn values_of_texts(field: &Field, texts: &[String]) -> Result<Column> {
    let (values, notation) =
        read(Gatherer::by(field, field.name(), 0), texts, std::slice::from_ref(field))?;
    Ok(values.into_column(field.name())?.with_notation(notation))
}

fn read(gatherer: Gatherer, texts: &[String], known: &[Field]) -> Result<(Values, Notation)> {
    let mut grid = Grid::default();
    for (line, text) in (1..).zip(texts) {
        grid.slots.push(Slot::stored(text, &mut grid.text));
        grid.end_row(line);
    }
    let grammar = Grammar::new(&TableReader::new().for_model(known))?;
    let mut columns = Columns { gatherers: vec![gatherer], grammar };
    columns.read(&Vec::from_iter(grid.rows()))?;
    Ok(columns.take(0, |_| true))
}
