//! One value of a row, and what a column makes of it.

use std::borrow::Cow;

use dt_core::internal::{trim, truth};
use dt_core::{ColumnKind, Error, Field, Result};

use crate::dates;

/// One value of a row, for [`predict_named`](crate::Model::predict_named). It is made with
/// `.into()` from any number, a `bool` or text, or from an `Option` of these.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Datum<'a> {
    /// A number, or a date as seconds since 1970-01-01 00:00 UTC. NaN is missing. Among categories
    /// it finds the one of its value.
    Number(f64),
    /// A [category](dt_core::Levels::code), a date in the model's format or as in ISO 8601, or
    /// among numbers `true` for 1 and `false` for 0. Blank text and the model's markers are
    /// missing.
    Text(&'a str),
    /// No value.
    Missing,
    /// A whole number beyond 2⁵³, which as a category needs all of its digits.
    Integer(i128),
}

macro_rules! datum_from {
    ($convert:expr; $($source:ty),*) => {$(
        impl From<$source> for Datum<'_> {
            #[inline]
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }

        impl From<&$source> for Datum<'_> {
            #[inline]
            fn from(value: &$source) -> Self {
                Self::from(*value)
            }
        }
    )*};
}

fn integer<'a>(number: i128) -> Datum<'a> {
    let is_exact = number.unsigned_abs() <= 1 << f64::MANTISSA_DIGITS;
    if is_exact { Datum::Number(number as f64) } else { Datum::Integer(number) }
}

impl From<&Self> for Datum<'_> {
    #[inline]
    fn from(datum: &Self) -> Self {
        *datum
    }
}

datum_from!(Self::Number; f64);
datum_from!(|number| Self::Number(f64::from(number)); f32, i8, i16, i32, u8, u16, u32);
datum_from!(|number| integer(number as i128); i64, isize, u64, usize);
datum_from!(integer; i128);
datum_from!(|truth| Self::Text(if truth { "true" } else { "false" }); bool);

macro_rules! datum_from_text {
    ($($source:ty),*) => {$(
        impl<'a> From<&'a $source> for Datum<'a> {
            fn from(text: &'a $source) -> Self {
                Self::Text(text)
            }
        }
    )*};
}

datum_from_text!(str, &str, String, Box<str>, Cow<'_, str>);

impl<T: Into<Self>> From<Option<T>> for Datum<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Missing, Into::into)
    }
}

impl<'a> Datum<'a> {
    /// The value as a column of this field stores it; `None` for a category that the field lacks.
    #[doc(hidden)]
    #[inline]
    pub fn encode(self, field: &Field) -> Result<Option<f64>> {
        match (self, field.kind()) {
            (Self::Number(number), ColumnKind::Numeric) => Ok(Some(field.notation().read(number))),
            _ => self.convert(field),
        }
    }

    fn convert(self, field: &Field) -> Result<Option<f64>> {
        let wrong = |found| {
            let expected = field.kind().describe();
            Error::ColumnType { name: field.name().into(), found, expected }
        };
        let notation = field.notation();
        let value = match (self, field.kind()) {
            (Self::Missing, _) => f64::NAN,
            (Self::Number(number), _) if notation.read(number).is_nan() => f64::NAN,
            (_, ColumnKind::Categorical(levels)) => {
                return match (field.code(&self.text()), self) {
                    (None, Self::Number(_) | Self::Integer(_)) if !levels.has_numbers() => {
                        Err(wrong("a number"))
                    }
                    (code, _) => Ok(code),
                };
            }
            (Self::Number(number), _) => number,
            (Self::Integer(number), _) => number as f64,
            (Self::Text(text), _) if trim(text).is_empty() || notation.is_marker(text) => f64::NAN,
            (Self::Text(text), ColumnKind::Date) => {
                dates::seconds(trim(text), notation).map_err(wrong)?
            }
            (Self::Text(text), _) => truth(trim(text)).ok_or_else(|| wrong("text"))?,
        };
        Ok(Some(notation.read(value)))
    }

    /// The value as a table would hold it among levels.
    pub(crate) fn text(self) -> Cow<'a, str> {
        match self {
            Self::Number(number) => number.to_string().into(),
            Self::Integer(number) => number.to_string().into(),
            Self::Text(text) => text.into(),
            Self::Missing => "".into(),
        }
    }
}
