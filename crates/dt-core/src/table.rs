use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use crate::internal::find_name;
use crate::matrix::columns_of;
use crate::names::check_distinct;
use crate::sparse::Wide;
use crate::values::Selection;
use crate::{Column, Error, Field, Matrix, Number, Result, SparseRows, limits};

/// Named columns of one length. Clones share them.
#[derive(Clone, Debug)]
pub struct Table {
    /// Those of a `wide` matrix are made only if they are asked for, which a tree's fit does not do.
    columns: Arc<OnceLock<Vec<Column>>>,
    wide: Option<Arc<Wide>>,
    rows: usize,
}

impl Table {
    /// A table of these columns.
    ///
    /// # Errors
    /// If their lengths differ, a name is repeated, or a [limit](limits) is passed.
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        let rows = columns.first().map_or(0, |column| column.kept().rows());
        let dense = columns.iter().filter(|column| column.kept().sparse().is_none());
        Error::check_limit("columns", dense.count(), limits::COLUMNS)?;
        Self::with_rows(columns, rows)
    }

    /// As [`Table::new`], for a table that may have rows but no columns, or as many as any model.
    #[doc(hidden)]
    pub fn with_rows(columns: Vec<Column>, rows: usize) -> Result<Self> {
        Error::check_limit("rows", rows, limits::ROWS)?;
        Error::check_limit("columns", columns.len(), limits::SPARSE_COLUMNS)?;
        check_distinct(
            columns.iter().filter(|it| it.field().derived().is_none()).map(Column::name),
        )?;
        if let Some(column) = columns.iter().find(|column| column.kept().rows() != rows) {
            let what = format!("column {:?}", column.name());
            return Err(Error::Length { what, found: column.kept().rows(), expected: rows });
        }
        Ok(Self { columns: Arc::new(columns.into()), wide: None, rows })
    }

    pub(crate) fn of_wide(matrix: Wide) -> Self {
        Self { columns: Arc::default(), rows: matrix.rows, wide: Some(Arc::new(matrix)) }
    }

    /// Copies an array of numbers in any layout, or a list of rows. Its columns are named `x0`, `x1`, ….
    ///
    /// # Errors
    /// If the rows differ in length, a [limit](limits) is passed, or the copy does not fit in memory.
    pub fn from_array(matrix: impl Matrix) -> Result<Self> {
        let [rows, width] = matrix.size(0)?;
        Error::check_limit("rows", rows, limits::ROWS)?;
        Error::check_limit("columns", width, limits::COLUMNS)?;
        let named = |(index, values)| Column::of(Field::numbered(index), values);
        Self::with_rows(
            columns_of(&matrix, [rows, width])?.into_iter().enumerate().map(named).collect(),
            rows,
        )
    }

    /// Copies numbers stored row after row. The columns are named `x0`, `x1`, ….
    ///
    /// # Errors
    /// If the values do not fill whole rows, or a [limit](limits) is passed.
    pub fn from_slice<T: Number + Sync>(values: &[T], columns: usize) -> Result<Self> {
        match values.len().checked_rem(columns).ok_or(Error::NoColumns)? {
            0 if values.is_empty() => Self::new(
                (0..columns.min(limits::COLUMNS + 1))
                    .map(|at| Column::of(Field::numbered(at), Vec::new()))
                    .collect(),
            ),
            0 => Self::from_array(Vec::from_iter(values.chunks(columns))),
            _ => Err(Error::Unsuitable(format!(
                "{} values do not fill whole rows of {columns} columns",
                values.len()
            ))),
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns.
    pub fn columns(&self) -> &[Column] {
        self.columns.get_or_init(|| self.wide.iter().flat_map(|it| it.columns()).collect())
    }

    /// The number of columns.
    #[doc(hidden)]
    pub fn width(&self) -> usize {
        self.wide.as_ref().map_or_else(|| self.columns().len(), |matrix| matrix.width)
    }

    /// Whether its columns are [numbered](Field::numbered), and not made until they are asked for.
    pub(crate) fn is_wide(&self) -> bool {
        self.wide.is_some()
    }

    /// The number of columns that are [stored](Self::stored_column).
    #[doc(hidden)]
    pub fn stored_width(&self) -> usize {
        self.wide.as_ref().map_or_else(|| self.width(), |matrix| matrix.stored_width())
    }

    /// One of the stored columns, after its position. The first is stored, and any that is not is all 0.
    #[doc(hidden)]
    pub fn stored_column(&self, index: usize) -> (usize, Cow<'_, Column>) {
        match &self.wide {
            Some(matrix) => (matrix.position(index), Cow::Owned(matrix.stored_column(index))),
            None => (index, Cow::Borrowed(&self.columns()[index])),
        }
    }

    /// The table by rows, unless no column is sparse.
    #[doc(hidden)]
    pub fn sparse_rows(&self) -> Option<SparseRows> {
        match &self.wide {
            Some(matrix) => Some(matrix.by_row()),
            None => SparseRows::new(self.columns().iter().map(|column| Some(column.kept()))),
        }
    }

    /// The column of this name, in another letter case if that is unambiguous.
    ///
    /// # Errors
    /// If there is none; the error suggests the nearest name.
    pub fn column(&self, name: &str) -> Result<&Column> {
        let names = self.columns().iter().map(Column::name);
        let found = find_name(name, names.clone());
        found.map(|at| &self.columns()[at]).ok_or_else(|| Error::unknown_column(name, names))
    }

    /// A table of these rows, which knows only the categories that occur in them.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn select(&self, rows: &[usize]) -> Result<Self> {
        Ok(self
            .select_keeping_levels(rows)?
            .map_text(|column| column.with_levels_of(0..rows.len())))
    }

    pub(crate) fn select_keeping_levels(&self, rows: &[usize]) -> Result<Self> {
        if let Some(row) = rows.iter().find(|&&row| row >= self.rows) {
            let problem = format!("there is no row at index {row} among {} rows", self.rows);
            return Err(Error::Unsuitable(problem));
        }
        let selection = Selection::new(rows);
        Self::with_rows(
            self.columns().iter().map(|column| column.select(&selection)).collect(),
            rows.len(),
        )
    }

    /// The same table, with a `change` to each column of text.
    pub(crate) fn map_text(&self, change: impl Fn(&Column) -> Column) -> Self {
        let is_text = |column: &Column| column.field().levels().is_some();
        if self.is_wide() || !self.columns().iter().any(is_text) {
            return self.clone();
        }
        let columns =
            self.columns().iter().map(|it| if is_text(it) { change(it) } else { it.clone() });
        Self { columns: Arc::new(Vec::from_iter(columns).into()), ..self.clone() }
    }
}

impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        (self.rows, self.columns()) == (other.rows, other.columns())
    }
}
