//! Which index of a file is which column. Indices start at 0 in some files and at 1 in others.

use dt_core::{Field, Notation};

use super::lines::Part;
use super::{absent, refuse};
use crate::error::setting;
use crate::{Result, Schema, Table};

/// Up to this many indices, or as many as the file has values, each is a column even if no row has
/// it, as in the matrix that another reader would make.
const FEW_INDICES: usize = 1 << 10;

pub(super) fn index_of(name: &str) -> Option<usize> {
    name.strip_prefix(['x', 'X'])?.parse::<u32>().ok().map(|index| index as usize)
}

/// How a file's indices stand to the names of a model's columns.
#[derive(Clone, Copy)]
pub(super) struct Numbering {
    /// The number in the name of the model's first column, and that column's index in the file.
    first: usize,
    first_in_file: usize,
    /// What would leave it open where the file's indices start.
    doubt: Option<Doubt>,
}

#[derive(Clone, Copy)]
enum Doubt {
    /// The model's own start at 1.
    AnyZero,
    /// The model learned from a matrix, which a file may count from either.
    NoZero,
    /// The model's own start at 0, and end just before this one.
    NoZeroUpTo(usize),
}

impl Numbering {
    /// That of a file to learn from, and the indices that become its columns.
    pub(super) fn learned(part: &Part, given: Option<usize>) -> Result<(Self, Vec<usize>)> {
        let mut occurs = vec![false; part.indices.iter().max().map_or(0, |last| last + 1)];
        part.indices.iter().for_each(|&index| occurs[index] = true);
        let first = match (occurs.first(), given) {
            (Some(true), Some(1)) => return refuse("first_index", "cannot be 1 with an index 0,"),
            (Some(true), _) => 0,
            _ => given.unwrap_or(1),
        };
        let takes_all = occurs.len() <= part.values.len().max(FEW_INDICES);
        let indices = (first..occurs.len()).filter(|&index| takes_all || occurs[index]).collect();
        Ok((Self { first, first_in_file: first, doubt: None }, indices))
    }

    /// That of a file for a model, and the number of each column that is `needed`.
    pub(super) fn of_model(
        schema: &Schema,
        needed: &[bool],
        given: Option<usize>,
    ) -> Result<(Self, Vec<usize>)> {
        schema.check_sparse_rows()?;
        let fields = schema.fields();
        dt_core::Error::check_length("the list of needed columns", needed.len(), fields.len())?;
        let names = fields.iter().zip(needed).filter(|it| *it.1).map(|it| it.0.name());
        let wanted = names.map(|name| index_of(name).ok_or_else(|| absent(name)));
        let wanted: Vec<_> = wanted.collect::<Result<_>>()?;

        let numbers = || fields.iter().map(Field::name).filter_map(index_of);
        let (first, doubt) = match fields.first().and_then(|it| it.notation().first_index()) {
            Some(0) => (0, Doubt::NoZeroUpTo(numbers().max().unwrap_or(0) + 1)),
            None if numbers().any(|number| number == 0) => (0, Doubt::NoZero),
            _ => (1, Doubt::AnyZero),
        };
        let doubt = (given.is_none() && !wanted.is_empty()).then_some(doubt);
        Ok((Self { first, first_in_file: given.unwrap_or(first), doubt }, wanted))
    }

    /// Stops at rows that could be numbered in two ways. An index 0 settles that for later ones.
    pub(super) fn check(&mut self, part: &Part) -> Result<()> {
        let Some(doubt) = self.doubt else { return Ok(()) };
        let cause = match (doubt, part.indices.contains(&0), part.indices.iter().max()) {
            (Doubt::AnyZero, true, _) => "has an index 0, and the model's columns start at x1",
            (_, true, _) => {
                self.doubt = None;
                return Ok(());
            }
            (Doubt::NoZero, _, Some(_)) => "has no index 0, and the model's columns start at x0",
            (Doubt::NoZeroUpTo(end), _, Some(&last)) if last == end => {
                "has no index 0, and ends one past the model's columns, which start at x0"
            }
            _ => return Ok(()),
        };
        let problem = format!(
            "is needed, since the file {cause}: give 0 or 1, whichever is that column's index in the file"
        );
        Err(setting("first_index", problem))
    }

    /// The same table, whose first column tells a model of it where the numbers start.
    pub(super) fn marked(self, table: &Table) -> Result<Table> {
        let mut columns = table.columns().to_vec();
        if let Some(first) = columns.first_mut() {
            let notation = Notation::default().with_first_index(Some(self.first));
            *first = first.clone().with_notation(notation);
        }
        Ok(Table::with_rows(columns, table.rows())?)
    }

    /// The columns with these `numbers` in their names. Other indices are passed over.
    pub(super) fn table(self, part: &Part, numbers: &[usize]) -> Result<Table> {
        // By index, one more than the column's position, so that unused stretches stay untouched.
        let mut places = vec![0u32; part.indices.iter().max().map_or(0, |last| last + 1)];
        for (place, number) in (1..).zip(numbers) {
            let index = (number + self.first_in_file).checked_sub(self.first);
            index.and_then(|index| places.get_mut(index)).into_iter().for_each(|it| *it = place);
        }
        let entries = part.entries().filter_map(|(row, index, value)| {
            Some((row, places[index].checked_sub(1)? as usize, value))
        });
        let shape = (part.labels.len(), numbers.len(), part.values.len());
        Ok(Table::from_entries(shape, entries, |at| format!("x{}", numbers[at]))?)
    }
}
