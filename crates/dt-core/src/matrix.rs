//! Numbers in rows and columns, however a program keeps them.

use ndarray::{Array2, ArrayBase, CowArray, Data, Ix2};

use crate::internal::{Floats, reserved};
use crate::{Error, Number, Result};

/// [`Number`]s in rows of one length: a two-dimensional `ndarray` in any layout, or a `Vec`, slice or
/// array of rows, such as `Vec<Vec<f64>>` or `[[f32; 4]; 2]`. It may be borrowed.
pub trait Matrix {
    #[doc(hidden)]
    type Cell: Number + Sync;

    /// Without any row to tell their number, there are so many `columns`.
    #[doc(hidden)]
    fn array(&self, columns: usize) -> Result<CowArray<'_, Self::Cell, Ix2>>;

    /// The values row after row, if they are stored so as floats, in that many `columns`.
    #[doc(hidden)]
    fn floats(&self, _columns: usize) -> Option<Floats<'_>> {
        None
    }
}

impl<T: Number + Sync, S: Data<Elem = T>> Matrix for ArrayBase<S, Ix2> {
    type Cell = T;

    fn array(&self, _: usize) -> Result<CowArray<'_, T, Ix2>> {
        Ok(self.view().into())
    }

    fn floats(&self, columns: usize) -> Option<Floats<'_>> {
        T::floats(self.as_slice().filter(|values| self.ncols() == columns && !values.is_empty())?)
    }
}

impl<M: Matrix + ?Sized> Matrix for &M {
    type Cell = M::Cell;

    fn array(&self, columns: usize) -> Result<CowArray<'_, M::Cell, Ix2>> {
        M::array(self, columns)
    }

    fn floats(&self, columns: usize) -> Option<Floats<'_>> {
        M::floats(self, columns)
    }
}

/// One row of a list of rows.
#[doc(hidden)]
pub trait Cells {
    fn cells(&self) -> &[impl Number];
}

impl<R: Cells + ?Sized> Cells for &R {
    fn cells(&self) -> &[impl Number] {
        R::cells(self)
    }
}

macro_rules! lists {
    ($($list:ty $(, $length:ident)?;)*) => {$(
        impl<T: Number $(, const $length: usize)?> Cells for $list {
            fn cells(&self) -> &[impl Number] {
                &self[..]
            }
        }

        impl<T: Cells $(, const $length: usize)?> Matrix for $list {
            type Cell = f64;

            fn array(&self, columns: usize) -> Result<CowArray<'_, f64, Ix2>> {
                stacked(&self[..], columns).map(Into::into)
            }
        }
    )*};
}

lists! { [T]; Vec<T>; [T; N], N; }

fn stacked(rows: &[impl Cells], columns: usize) -> Result<Array2<f64>> {
    let columns = rows.first().map_or(columns, |first| first.cells().len());
    let mut values = reserved(&[(rows.len(), "rows"), (columns, "columns")])?;
    for (index, row) in rows.iter().map(Cells::cells).enumerate() {
        if row.len() != columns {
            let what = format!("the row at index {index}");
            return Err(Error::Length { what, found: row.len(), expected: columns });
        }
        values.extend(row.iter().map(Number::number));
    }
    shaped(values, [rows.len(), columns])
}

/// Some numbers as rows of this `width`.
#[doc(hidden)]
pub fn by_row(numbers: Vec<f64>, width: usize) -> Result<Array2<f64>> {
    let rows = numbers.len() / width;
    shaped(numbers, [rows, width])
}

fn shaped(numbers: Vec<f64>, shape: [usize; 2]) -> Result<Array2<f64>> {
    Array2::from_shape_vec(shape, numbers).map_err(|error| Error::Unsuitable(error.to_string()))
}
