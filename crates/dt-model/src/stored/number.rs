//! A number that may be infinite, which JSON holds as the text `Infinity` or `-Infinity`.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Number(pub(super) f64);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = r#"expected a number, "Infinity" or "-Infinity""#)]
enum Written {
    Finite(f64),
    Infinite(Infinite),
}

#[derive(Serialize, Deserialize)]
enum Infinite {
    #[serde(rename = "Infinity")]
    Positive,
    #[serde(rename = "-Infinity")]
    Negative,
}

impl From<Number> for Written {
    fn from(Number(number): Number) -> Self {
        match number {
            f64::INFINITY => Self::Infinite(Infinite::Positive),
            f64::NEG_INFINITY => Self::Infinite(Infinite::Negative),
            _ => Self::Finite(number),
        }
    }
}

impl From<Written> for Number {
    fn from(written: Written) -> Self {
        Self(match written {
            Written::Finite(number) => number,
            Written::Infinite(Infinite::Positive) => f64::INFINITY,
            Written::Infinite(Infinite::Negative) => f64::NEG_INFINITY,
        })
    }
}
