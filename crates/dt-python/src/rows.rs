//! The rows of `X`, borrowed from numpy.

use std::ops::Range;

use dt_core::ndarray::{ArrayView1, ArrayView2, Axis};
use dt_core::{BoundTable, Column, ColumnKind, Field, Result, Schema, SparseRows, Table};
use dt_model::Model;
use numpy::{PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use pyo3::types::PyList;
use rayon::prelude::*;

/// `dt_trees._rows.Rows`.
pub(crate) enum Rows<'py> {
    Doubles(PyReadonlyArray2<'py, f64>),
    Singles(PyReadonlyArray2<'py, f32>),
    Columns(Vec<NamedColumn<'py>>),
    Sparse(Compressed<'py>),
}

// Derived, it would make an exception for each variant that does not fit. That takes longer than
// predicting a row.
impl<'py> FromPyObject<'_, 'py> for Rows<'py> {
    type Error = PyErr;

    fn extract(rows: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(array) = rows.cast::<PyArray2<f64>>() {
            Ok(Self::Doubles(array.try_readonly()?))
        } else if let Ok(array) = rows.cast::<PyArray2<f32>>() {
            Ok(Self::Singles(array.try_readonly()?))
        } else if rows.is_instance_of::<PyList>() {
            rows.extract().map(Self::Columns)
        } else {
            rows.extract().map(Self::Sparse)
        }
    }
}

/// `dt_trees._columns.Column`.
#[derive(FromPyObject)]
pub(crate) struct NamedColumn<'py> {
    name: String,
    kind: String,
    values: Cells<PyReadonlyArray1<'py, f64>, PyReadonlyArray1<'py, f32>>,
    levels: Vec<String>,
}

#[derive(Clone, Copy, FromPyObject)]
enum Cells<D, S> {
    Doubles(D),
    Singles(S),
}

/// `dt_trees._sparse.Compressed`.
#[derive(FromPyObject)]
pub(crate) struct Compressed<'py> {
    is_by_row: bool,
    shape: (usize, usize),
    starts: PyReadonlyArray1<'py, i64>,
    indices: PyReadonlyArray1<'py, i64>,
    values: PyReadonlyArray1<'py, f64>,
}

/// The same rows, in a form that threads without the GIL can read.
pub(crate) enum RowsView<'a> {
    Doubles(ArrayView2<'a, f64>),
    Singles(ArrayView2<'a, f32>),
    Columns(Vec<ColumnView<'a>>),
    Sparse(CompressedView<'a>),
}

#[derive(Clone, Copy)]
pub(crate) struct CompressedView<'a> {
    is_by_row: bool,
    shape: (usize, usize),
    starts: &'a [i64],
    indices: &'a [i64],
    values: &'a [f64],
}

pub(crate) struct ColumnView<'a> {
    name: &'a str,
    kind: &'a str,
    values: Cells<ArrayView1<'a, f64>, ArrayView1<'a, f32>>,
    levels: &'a [String],
}

impl Rows<'_> {
    pub(crate) fn view(&self) -> RowsView<'_> {
        match self {
            Self::Doubles(array) => RowsView::Doubles(array.as_array()),
            Self::Singles(array) => RowsView::Singles(array.as_array()),
            Self::Columns(columns) => {
                RowsView::Columns(columns.iter().map(NamedColumn::view).collect())
            }
            // An array with a stride, which the package never sends, is refused for its length.
            Self::Sparse(it) => RowsView::Sparse(CompressedView {
                is_by_row: it.is_by_row,
                shape: it.shape,
                starts: it.starts.as_slice().unwrap_or_default(),
                indices: it.indices.as_slice().unwrap_or_default(),
                values: it.values.as_slice().unwrap_or_default(),
            }),
        }
    }
}

impl NamedColumn<'_> {
    fn view(&self) -> ColumnView<'_> {
        let Self { name, kind, values, levels } = self;
        let values = match values {
            Cells::Doubles(values) => Cells::Doubles(values.as_array()),
            Cells::Singles(values) => Cells::Singles(values.as_array()),
        };
        ColumnView { name, kind, values, levels }
    }
}

impl RowsView<'_> {
    /// The number of columns, unless they are sparse.
    pub(crate) fn dense_width(&self) -> Option<usize> {
        match self {
            Self::Doubles(array) => Some(array.ncols()),
            Self::Singles(array) => Some(array.ncols()),
            Self::Columns(columns) => Some(columns.len()),
            Self::Sparse(_) => None,
        }
    }

    /// Some of the `rows`. Sparse ones are never cut.
    pub(crate) fn slice(&self, rows: Range<usize>) -> RowsView<'_> {
        match self {
            Self::Doubles(array) => RowsView::Doubles(array.slice_axis(Axis(0), rows.into())),
            Self::Singles(array) => RowsView::Singles(array.slice_axis(Axis(0), rows.into())),
            Self::Columns(all) => {
                RowsView::Columns(all.iter().map(|it| it.slice(rows.clone())).collect())
            }
            Self::Sparse(it) => RowsView::Sparse(*it),
        }
    }

    /// Text that holds numbers or dates is read as the training table of any `schema` wrote them.
    pub(crate) fn table(&self, schema: Option<&Schema>) -> Result<Table> {
        match self {
            Self::Doubles(array) => Table::from_array(array.view()),
            Self::Singles(array) => Table::from_array(array.view()),
            Self::Columns(columns) => {
                Table::new(columns.par_iter().map(|it| it.column(schema)).collect::<Result<_>>()?)
            }
            Self::Sparse(it) if it.is_by_row => {
                Table::from_csr(it.shape.1, it.starts, it.indices, it.values)
            }
            Self::Sparse(it) => Table::from_csc(it.shape.0, it.starts, it.indices, it.values),
        }
    }

    /// The rows in the terms of a model's schema.
    pub(crate) fn bind(&self, model: &Model) -> Result<BoundTable> {
        match self {
            Self::Doubles(array) => model.bind(array),
            Self::Singles(array) => model.bind(array),
            Self::Columns(_) => model.bind(&self.table(Some(model.schema()))?),
            Self::Sparse(it) => model.bind(&it.rows()?),
        }
    }
}

impl CompressedView<'_> {
    pub(crate) fn rows(&self) -> Result<SparseRows> {
        match self.is_by_row {
            true => SparseRows::from_csr(self.shape.1, self.starts, self.indices, self.values),
            false => SparseRows::from_csc(self.shape.0, self.starts, self.indices, self.values),
        }
    }
}

impl ColumnView<'_> {
    fn slice(&self, rows: Range<usize>) -> ColumnView<'_> {
        let values = match &self.values {
            Cells::Doubles(values) => Cells::Doubles(values.slice_axis(Axis(0), rows.into())),
            Cells::Singles(values) => Cells::Singles(values.slice_axis(Axis(0), rows.into())),
        };
        ColumnView { name: self.name, kind: self.kind, values, levels: self.levels }
    }

    fn column(&self, schema: Option<&Schema>) -> Result<Column> {
        let values = match self.values {
            Cells::Doubles(values) => values.to_vec(),
            Cells::Singles(values) => {
                Vec::from_iter((0..values.len()).map(|row| f64::from(values[row])))
            }
        };
        let positions = values.iter().map(|&at| (!at.is_nan()).then_some(at as usize));
        let kind = match self.kind {
            "text" => return Column::from_dictionary(self.name, self.levels, positions),
            "dates" => ColumnKind::Date,
            _ => ColumnKind::Numeric,
        };
        if self.levels.is_empty() {
            return Ok(Column::new(self.name, kind, values));
        }
        let known = schema.and_then(|it| Some(it.fields()[it.find(self.name)?].clone()));
        let field = known.unwrap_or_else(|| Field::new(self.name, kind));
        crate::texts::quantities(&field, self.levels, positions)
    }
}
