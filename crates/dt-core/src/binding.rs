//! The one place where a table's names and categories are matched to a model's schema.

use std::borrow::{Borrow, Cow};
use std::sync::{Arc, OnceLock};

use crate::fields::Fields;
use crate::internal::{Floats, Unobserved, Values};
use crate::matrix::columns_of;
use crate::{
    Column, ColumnKind, Dataset, Error, Field, Levels, Matrix, Notation, Observed, Observer,
    Result, Schema, SparseRows, Table,
};

/// Rows that a model can predict. A [`Table`], [`Dataset`] or Arrow `RecordBatch` is matched by name, in any order
/// and with extra columns ignored; a [`Matrix`] or [`SparseRows`] is matched by position.
///
/// It cannot be implemented outside this crate: put other data in a [`Table`].
#[diagnostic::on_unimplemented(
    note = "give a `Table`, a `Dataset`, a 2-D array or a list of rows; one row goes in `&[row]`"
)]
pub trait Input: sealed::Sealed {
    /// Puts the rows in the terms of `schema`. Only the `needed` columns must be there, and
    /// only they are read.
    ///
    /// # Errors
    /// If a needed column is absent or holds another kind of value.
    #[doc(hidden)]
    fn bind(&self, schema: &Schema, needed: &[bool]) -> Result<BoundTable>;

    /// The given values row after row, if they are stored so and binding would only copy them.
    #[doc(hidden)]
    fn by_row(&self, _schema: &Schema) -> Option<Floats<'_>> {
        None
    }

    /// The same for rows that are stored as [`SparseRows`], if the schema has no derived column.
    #[doc(hidden)]
    fn by_sparse_row(&self, _schema: &Schema) -> Option<&SparseRows> {
        None
    }

    /// Pass this in place of the rows, and `observer` follows the work on them and can cancel it.
    fn observed<'a>(&'a self, observer: &'a dyn Observer) -> Observed<'a, Self> {
        Observed { data: self, observer }
    }

    #[doc(hidden)]
    fn observer(&self) -> &dyn Observer {
        &Unobserved
    }
}

pub(crate) mod sealed {
    pub trait Sealed {}

    impl Sealed for crate::Table {}
    impl Sealed for crate::Dataset {}
    impl Sealed for crate::BoundTable {}
    impl Sealed for crate::SparseRows {}
    impl<T: ?Sized> Sealed for crate::Observed<'_, T> {}
    impl<M: crate::Matrix + ?Sized> Sealed for M {}
}

/// A category that training never saw, and which therefore counts as missing. None is reported for
/// a column whose model has [dropped](Levels::dropped) some.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unseen {
    /// The column's name in the schema.
    pub column: String,
    /// The category's text.
    pub level: String,
    /// How many rows have it.
    pub rows: usize,
}

impl Unseen {
    #[doc(hidden)]
    pub fn new(column: &str, level: &str, rows: usize) -> Self {
        Self { column: column.into(), level: level.into(), rows }
    }
}

/// Rows in a schema's own column order and category codes.
#[derive(Clone, Debug)]
pub struct BoundTable {
    /// All those of the schema.
    fields: Arc<Fields>,
    /// The given ones, where they are needed.
    columns: Vec<Option<Values>>,
    /// Each is computed when it is first read, if its sources are there.
    derived: Vec<OnceLock<Option<Values>>>,
    rows: usize,
    unseen: Vec<Unseen>,
}

impl BoundTable {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The values of a column of the schema, if it was needed.
    #[inline]
    pub fn column(&self, column: usize) -> Option<&[f64]> {
        self.kept(column).map(Values::as_slice)
    }

    /// The same, in the form that they are kept in.
    #[doc(hidden)]
    #[inline]
    pub fn kept(&self, column: usize) -> Option<&Values> {
        match self.columns.get(column) {
            Some(given) => given.as_ref(),
            None => self.computed(column),
        }
    }

    fn computed(&self, column: usize) -> Option<&Values> {
        let values = self.derived.get(column - self.columns.len())?;
        let compute = || {
            let derived = self.fields[column].derived()?;
            let [first, last] = derived.operands().map(|source| self.kept(source));
            Some(derived.of_operands([first?, last?]).into())
        };
        values.get_or_init(compute).as_ref()
    }

    /// The table by rows, if those take less room than its columns would if they were all dense.
    #[doc(hidden)]
    pub fn sparse_rows(&self) -> Option<SparseRows> {
        let given = self.columns.iter().flatten();
        let stored: usize = given.clone().map(|values| values.stored().len()).sum();
        let is_smaller = 2 * stored < given.count() * self.rows;
        is_smaller
            .then(|| SparseRows::new((0..self.fields.len()).map(|column| self.kept(column))))?
    }

    /// One value; NaN where it is missing, or the table has no such cell.
    #[inline]
    pub fn value(&self, row: usize, column: usize) -> f64 {
        self.kept(column).filter(|_| row < self.rows).map_or(f64::NAN, |values| values[row])
    }

    /// One row, with a value for each of the schema's [`fields`](Schema::fields).
    pub fn row(&self, row: usize) -> Vec<f64> {
        (0..self.columns.len()).map(|column| self.value(row, column)).collect()
    }

    /// The categories that the schema lacks.
    pub fn unseen(&self) -> &[Unseen] {
        &self.unseen
    }

    /// The given columns that were needed, under the schema's names.
    pub(crate) fn given_columns(&self) -> Vec<Column> {
        let given = self.fields.iter().zip(&self.columns);
        given.filter_map(|(field, it)| Some(Column::of(field.clone(), it.clone()?))).collect()
    }

    /// Binds the `column` that stands for each needed field, which is asked for with its position.
    fn new<C: Borrow<Column>>(
        rows: usize,
        schema: &Schema,
        needed: &[bool],
        mut column: impl FnMut(usize, &Field) -> Result<C>,
    ) -> Result<Self> {
        Error::check_length("the list of needed columns", needed.len(), schema.width())?;
        let (fields, columns) = (schema.shared_fields(), Vec::with_capacity(needed.len()));
        let derived = vec![OnceLock::new(); fields.len() - needed.len()];
        let mut bound = Self { fields, columns, derived, rows, unseen: Vec::new() };
        for (at, field) in schema.fields().iter().enumerate() {
            match needed[at] {
                true => bound.push(field, column(at, field)?.borrow())?,
                false => bound.columns.push(None),
            }
        }
        Ok(bound)
    }

    fn push(&mut self, field: &Field, column: &Column) -> Result<()> {
        let column = &without_markers(column, field.notation());
        let values = match (field.kind(), column.field().kind()) {
            (ours, theirs) if ours == theirs => column.kept().clone(),
            (ColumnKind::Categorical(_), ColumnKind::Categorical(theirs)) => {
                self.recode(field, column.values(), theirs).into()
            }
            // A column with nothing in it has no kind to disagree about.
            _ if column.is_blank(field.notation()) => vec![f64::NAN; self.rows].into(),
            (ColumnKind::Categorical(ours), ColumnKind::Numeric) if ours.has_numbers() => {
                return self.push(field, &column.spelled());
            }
            (ours, theirs) => {
                let (expected, found) = (ours.describe(), theirs.describe());
                return Err(Error::ColumnType { name: field.name().into(), found, expected });
            }
        };
        self.columns.push(Some(values));
        Ok(())
    }

    fn recode(&mut self, field: &Field, codes: &[f64], from: &Levels) -> Vec<f64> {
        let new_codes: Vec<_> = from.names().iter().map(|level| field.code(level)).collect();
        let mut counts = vec![0; new_codes.len()];
        for &code in codes.iter().filter(|code| !code.is_nan()) {
            counts[code as usize] += 1;
        }
        for (code, level) in from.names().iter().enumerate() {
            if new_codes[code].is_none() && counts[code] > 0 {
                self.unseen.push(Unseen::new(field.name(), level, counts[code]));
            }
        }
        let new = |&code: &f64| if code.is_nan() { None } else { new_codes[code as usize] };
        codes.iter().map(|code| new(code).unwrap_or(f64::NAN)).collect()
    }
}

/// A column with NaN in place of the numbers or dates that count as missing.
fn without_markers<'a>(column: &'a Column, notation: &Notation) -> Cow<'a, Column> {
    let (values, markers) = (column.kept(), notation.missing_values());
    if markers.is_empty() || column.field().levels().is_some() {
        return Cow::Borrowed(column);
    }
    let values = match values.sparse().filter(|_| !markers.contains(&0.0)) {
        Some(sparse) => {
            let entries = sparse.entries().map(|(row, value)| (row, notation.read(value)));
            Values::from_entries(values.rows(), entries.collect())
        }
        None => Vec::from_iter(values.to_dense().iter().map(|&it| notation.read(it))).into(),
    };
    Cow::Owned(Column::of(column.field().clone(), values))
}

fn bind_by_name(
    columns: &[Column],
    rows: usize,
    schema: &Schema,
    needed: &[bool],
) -> Result<BoundTable> {
    let columns = Vec::from_iter(columns.iter().filter(|it| it.field().derived().is_none()));
    let names: Vec<&str> = columns.iter().map(|column| column.name()).collect();
    let positions = schema.positions(&names);
    BoundTable::new(rows, schema, needed, |at, field| {
        let spare = names.iter().copied().filter(|name| schema.find(name).is_none());
        positions[at].map(|at| columns[at]).ok_or_else(|| Error::absent_column(field.name(), spare))
    })
}

/// The numbers at the position of a `field`, as a column for it.
fn by_position(field: &Field, values: Values) -> Result<Column> {
    let is_date = *field.kind() == ColumnKind::Date;
    let kind = if is_date { ColumnKind::Date } else { ColumnKind::Numeric };
    let column = Column::new(field.name(), kind, values);
    // Such numbers may be meant as codes, as they are in one row, so their value is no guide.
    if field.levels().is_some() && !column.is_blank(field.notation()) {
        let name = field.name().into();
        return Err(Error::ColumnType { name, found: "numbers", expected: "text" });
    }
    Ok(column)
}

impl Input for Table {
    fn bind(&self, schema: &Schema, needed: &[bool]) -> Result<BoundTable> {
        bind_by_name(self.columns(), self.rows(), schema, needed)
    }
}

impl Input for Dataset {
    fn bind(&self, schema: &Schema, needed: &[bool]) -> Result<BoundTable> {
        self.table().bind(schema, needed)
    }
}

impl<T: Input + ?Sized> Input for Observed<'_, T> {
    fn bind(&self, schema: &Schema, needed: &[bool]) -> Result<BoundTable> {
        self.data.bind(schema, needed)
    }

    fn by_row(&self, schema: &Schema) -> Option<Floats<'_>> {
        self.data.by_row(schema)
    }

    fn by_sparse_row(&self, schema: &Schema) -> Option<&SparseRows> {
        self.data.by_sparse_row(schema)
    }

    fn observer(&self) -> &dyn Observer {
        self.observer
    }
}

impl Input for BoundTable {
    fn bind(&self, schema: &Schema, needed: &[bool]) -> Result<BoundTable> {
        let mut bound = bind_by_name(&self.given_columns(), self.rows, schema, needed)?;
        bound.unseen.extend_from_slice(&self.unseen);
        Ok(bound)
    }
}

impl<M: Matrix + ?Sized> Input for M {
    fn bind(&self, schema: &Schema, needed: &[bool]) -> Result<BoundTable> {
        let [rows, width] = self.size(schema.width())?;
        Error::check_length("a row of the array", width, schema.width())?;
        let mut columns = columns_of(self, [rows, width])?;
        BoundTable::new(rows, schema, needed, |at, field| {
            by_position(field, std::mem::take(&mut columns[at]).into())
        })
    }

    fn by_row(&self, schema: &Schema) -> Option<Floats<'_>> {
        self.floats(schema.width()).filter(|_| schema.takes_numbers_as_given())
    }
}

impl Input for SparseRows {
    fn bind(&self, schema: &Schema, needed: &[bool]) -> Result<BoundTable> {
        Error::check_length("a row of the matrix", self.columns(), schema.width())?;
        schema.check_sparse_rows()?;
        let columns = self.by_column(needed);
        BoundTable::new(self.rows(), schema, needed, |at, field| {
            by_position(field, Values::from_entries(self.rows(), columns.of(at).to_vec()))
        })
    }

    fn by_sparse_row(&self, schema: &Schema) -> Option<&SparseRows> {
        let widths = [schema.width(), schema.full_width()];
        let suits = schema.takes_numbers_as_given() && schema.check_sparse_rows().is_ok();
        (widths == [self.columns(); 2] && suits).then_some(self)
    }
}
