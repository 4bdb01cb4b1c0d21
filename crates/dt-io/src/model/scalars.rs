//! The stored values that need more care than serde gives them.

use std::borrow::Cow;
use std::fmt;

use dt_model::Label;
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Text that borrows from the file. For a `String`, bincode would allocate whatever length the
/// file claims before it looks at the bytes that are left.
#[derive(Serialize, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(transparent)]
pub(super) struct Text<'a>(#[serde(borrow)] pub(super) Cow<'a, str>);

impl<'a> From<&'a str> for Text<'a> {
    fn from(text: &'a str) -> Self {
        Self(text.into())
    }
}

/// A number that may be infinite, which JSON holds as the text `Infinity` or `-Infinity`.
#[derive(Clone, Copy)]
pub(super) struct Number(pub(super) f64);

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f64::INFINITY if serializer.is_human_readable() => "Infinity".serialize(serializer),
            f64::NEG_INFINITY if serializer.is_human_readable() => {
                "-Infinity".serialize(serializer)
            }
            number => number.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if deserializer.is_human_readable() {
            deserializer.deserialize_any(NumberVisitor).map(Self)
        } else {
            f64::deserialize(deserializer).map(Self)
        }
    }
}

struct NumberVisitor;

impl Visitor<'_> for NumberVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a number, "Infinity" or "-Infinity""#)
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<f64, E> {
        match text {
            "Infinity" => Ok(f64::INFINITY),
            "-Infinity" => Ok(f64::NEG_INFINITY),
            _ => Err(E::invalid_value(de::Unexpected::Str(text), &self)),
        }
    }
}

/// A class's label: in JSON a bare number or string. Bincode cannot tell those apart untagged.
pub(super) struct StoredLabel(pub(super) Label);

#[derive(Serialize, Deserialize)]
enum Tagged<'a> {
    Integer(i64),
    Text(#[serde(borrow)] Text<'a>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a class must be a whole number or text")]
enum Bare {
    Integer(i64),
    Text(String),
}

impl Serialize for StoredLabel {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match (&self.0, serializer.is_human_readable()) {
            (Label::Integer(number), true) => number.serialize(serializer),
            (Label::Text(text), true) => text.serialize(serializer),
            (Label::Integer(number), false) => Tagged::Integer(*number).serialize(serializer),
            (Label::Text(text), false) => Tagged::Text(text[..].into()).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for StoredLabel {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(if deserializer.is_human_readable() {
            match Bare::deserialize(deserializer)? {
                Bare::Integer(number) => Label::Integer(number),
                Bare::Text(text) => Label::Text(text),
            }
        } else {
            match Tagged::deserialize(deserializer)? {
                Tagged::Integer(number) => Label::Integer(number),
                Tagged::Text(text) => Label::Text(text.0.into_owned()),
            }
        }))
    }
}
