use std::fmt;

/// The name of a class. Integers sort as numbers, and before text.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Label {
    /// A whole number.
    Integer(i64),
    /// Any text.
    Text(String),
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
