//! What a column can be made from.

use std::borrow::Cow;

/// One cell of a categorical column: text, an integer, a `char`, a `bool`, or an `Option` of these
/// where `None` is missing.
pub trait Text {
    /// The text, unless it is missing.
    fn text(&self) -> Option<Cow<'_, str>>;
}

macro_rules! texts {
    (|$cell:ident| $text:expr; $($source:ty),*) => {$(
        impl Text for $source {
            fn text(&self) -> Option<Cow<'_, str>> {
                let $cell = self;
                Some($text.into())
            }
        }
    )*};
}

texts!(|cell| AsRef::<str>::as_ref(cell); str, String, Box<str>, Cow<'_, str>);
texts!(|cell| cell.to_string(); bool, char, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: Text + ?Sized> Text for &T {
    fn text(&self) -> Option<Cow<'_, str>> {
        T::text(self)
    }
}

impl<T: Text> Text for Option<T> {
    fn text(&self) -> Option<Cow<'_, str>> {
        self.as_ref()?.text()
    }
}

/// One cell of a numeric column, a numeric target or a weight: a float, an integer, a `bool`, or
/// an `Option` of these where `None` is missing.
pub trait Number {
    /// The nearest `f64`, or NaN if it is missing.
    fn number(&self) -> f64;

    /// The cells as they are, if they are floats.
    #[doc(hidden)]
    fn floats(_cells: &[Self]) -> Option<Floats<'_>>
    where
        Self: Sized,
    {
        None
    }
}

/// Cells that prediction can read without a copy.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Floats<'a> {
    Single(&'a [f32]),
    Double(&'a [f64]),
}

macro_rules! numbers {
    ($($primitive:ty $(: $floats:ident)?),*) => {$(
        impl Number for $primitive {
            #[inline]
            fn number(&self) -> f64 {
                *self as f64
            }

            $(fn floats(cells: &[Self]) -> Option<Floats<'_>> {
                Some(Floats::$floats(cells))
            })?
        }
    )*};
}

numbers!(f32: Single, f64: Double, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl Number for bool {
    #[inline]
    fn number(&self) -> f64 {
        f64::from(*self)
    }
}

impl<T: Number + ?Sized> Number for &T {
    #[inline]
    fn number(&self) -> f64 {
        T::number(self)
    }
}

impl<T: Number> Number for Option<T> {
    #[inline]
    fn number(&self) -> f64 {
        self.as_ref().map_or(f64::NAN, T::number)
    }
}

/// A `Vec<f64>` keeps its allocation.
pub(crate) fn numbers(cells: impl IntoIterator<Item = impl Number>) -> Vec<f64> {
    cells.into_iter().map(|cell| cell.number()).collect()
}
