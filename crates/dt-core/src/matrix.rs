//! Numbers in rows and columns, however a program keeps them.

use std::ops::Range;

#[cfg(feature = "ndarray")]
use ndarray::{Array2, ArrayBase, Axis, Data, Ix2, Slice};

use crate::internal::{Floats, reserved};
use crate::parallel::*;
use crate::{Error, Number, Result};

/// A matrix is copied a tile at a time, so that any layout reads whole cache lines.
const TILE_COLUMNS: usize = 16;
const TILE_ROWS: usize = 256;

/// [`Number`]s in rows of one length: a two-dimensional `ndarray` in any layout, or a `Vec`, slice or
/// array of rows, such as `Vec<Vec<f64>>` or `[[f32; 4]; 2]`. It may be borrowed.
pub trait Matrix: Sync {
    /// Its rows and columns. Without any row to tell their number, there are so many `columns`.
    #[doc(hidden)]
    fn size(&self, columns: usize) -> Result<[usize; 2]>;

    /// Adds a column's values in some rows to `out`.
    #[doc(hidden)]
    fn read(&self, column: usize, rows: Range<usize>, out: &mut Vec<f64>);

    /// The values row after row, if they are stored so as floats, in that many `columns`.
    #[doc(hidden)]
    fn floats(&self, _columns: usize) -> Option<Floats<'_>> {
        None
    }
}

#[cfg(feature = "ndarray")]
impl<T: Number + Sync, S: Data<Elem = T> + Sync> Matrix for ArrayBase<S, Ix2> {
    fn size(&self, _: usize) -> Result<[usize; 2]> {
        Ok(self.dim().into())
    }

    fn read(&self, column: usize, rows: Range<usize>, out: &mut Vec<f64>) {
        let values = self.column(column).slice_axis_move(Axis(0), Slice::from(rows));
        out.extend((0..values.len()).map(|row| values[row].number()));
    }

    fn floats(&self, columns: usize) -> Option<Floats<'_>> {
        T::floats(self.as_slice().filter(|values| self.ncols() == columns && !values.is_empty())?)
    }
}

impl<M: Matrix + ?Sized> Matrix for &M {
    fn size(&self, columns: usize) -> Result<[usize; 2]> {
        M::size(self, columns)
    }

    fn read(&self, column: usize, rows: Range<usize>, out: &mut Vec<f64>) {
        M::read(self, column, rows, out);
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

        impl<T: Cells + Sync $(, const $length: usize)?> Matrix for $list {
            fn size(&self, columns: usize) -> Result<[usize; 2]> {
                size_of_list(&self[..], columns)
            }

            fn read(&self, column: usize, rows: Range<usize>, out: &mut Vec<f64>) {
                out.extend(self[rows].iter().map(|row| row.cells()[column].number()));
            }
        }
    )*};
}

lists! { [T]; Vec<T>; [T; N], N; }

fn size_of_list(rows: &[impl Cells], columns: usize) -> Result<[usize; 2]> {
    let columns = rows.first().map_or(columns, |first| first.cells().len());
    match rows.iter().map(|row| row.cells().len()).enumerate().find(|row| row.1 != columns) {
        Some((index, found)) => Err(Error::Length {
            what: format!("the row at index {index}"),
            found,
            expected: columns,
        }),
        None => Ok([rows.len(), columns]),
    }
}

/// A copy of each column of a matrix of this size.
pub(crate) fn columns_of(
    matrix: &(impl Matrix + ?Sized),
    [rows, width]: [usize; 2],
) -> Result<Vec<Vec<f64>>> {
    let copy = |strip: Range<usize>| {
        let mut columns =
            strip.clone().map(|_| reserved(&[(rows, "rows")])).collect::<Result<Vec<_>>>()?;
        for first in (0..rows).step_by(TILE_ROWS) {
            let tile = first..rows.min(first + TILE_ROWS);
            strip
                .clone()
                .zip(&mut columns)
                .for_each(|(column, out)| matrix.read(column, tile.clone(), out));
        }
        Ok(columns)
    };
    if rows <= TILE_ROWS {
        return copy(0..width);
    }
    // A system may grant each column alone, and then fail to provide them all.
    reserved::<f64>(&[(rows, "rows"), (width, "columns")])?;
    let step = width.div_ceil(current_num_threads()).clamp(1, TILE_COLUMNS);
    let strips = (0..width.div_ceil(step))
        .into_par_iter()
        .map(|at| copy(at * step..width.min((at + 1) * step)));
    Ok(strips.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

/// Some numbers as rows of this `width`.
#[cfg(feature = "ndarray")]
#[doc(hidden)]
pub fn by_row(numbers: Vec<f64>, width: usize) -> Result<Array2<f64>> {
    let shape = [numbers.len() / width, width];
    Array2::from_shape_vec(shape, numbers).map_err(|error| Error::Unsuitable(error.to_string()))
}
