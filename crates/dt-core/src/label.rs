use std::fmt;
use std::str::FromStr;

/// The name of a class. Integers sort as numbers, and before text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// A whole number.
    Integer(i64),
    /// Any text.
    Text(String),
}

impl Label {
    /// The label as the type that it was made from: an integer, `bool`, `char` or `String`, or one of
    /// your own that reads what it displays.
    ///
    /// # Errors
    /// That of the type, if it cannot read the label.
    pub fn parse<T: FromStr>(&self) -> Result<T, T::Err> {
        self.to_string().parse()
    }

    /// The text, unless it is an integer.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The integer, unless it is text.
    pub fn as_i64(&self) -> Option<i64> {
        if let Self::Integer(number) = *self { Some(number) } else { None }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

macro_rules! label_from {
    ($convert:expr; $($source:ty),*) => {$(
        impl From<$source> for Label {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }

        impl From<&$source> for Label {
            fn from(value: &$source) -> Self {
                $convert(Clone::clone(value))
            }
        }
    )*};
}

fn integer(value: impl TryInto<i64> + ToString + Copy) -> Label {
    value.try_into().map_or_else(|_| text(value), Label::Integer)
}

fn text(value: impl ToString) -> Label {
    Label::Text(value.to_string())
}

label_from!(integer; i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);
label_from!(text; &str, String, char, bool);

impl From<&Label> for Label {
    fn from(label: &Label) -> Self {
        label.clone()
    }
}
