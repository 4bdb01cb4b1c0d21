//! Arithmetic on two columns of numbers or dates.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

/// What is made of two numbers `a` and `b`. A result that is not finite is a missing value.
#[derive(Clone, Copy, Debug)]
pub enum Cross {
    /// `a + factor × b`, for a finite factor. The product is rounded before it is added.
    Sum(f64),
    /// `a / b`.
    Ratio,
    /// `a × b`.
    Product,
}

impl Cross {
    /// The result for two numbers.
    #[inline]
    pub fn of(self, a: f64, b: f64) -> f64 {
        let result = match self {
            Self::Sum(factor) => a + factor * b,
            Self::Ratio => a / b,
            Self::Product => a * b,
        };
        if result.is_finite() { result } else { f64::NAN }
    }

    /// The formula for columns of these names, unless its factor is not finite.
    pub(super) fn name(self, a: &str, b: &str) -> Option<String> {
        Some(match self {
            Self::Sum(factor) => {
                let sign = if factor < 0.0 { '−' } else { '+' };
                match factor.abs() {
                    1.0 => format!("{a} {sign} {b}"),
                    size @ 1e-4..1e9 => format!("{a} {sign} {size} × {b}"),
                    size if size.is_finite() => format!("{a} {sign} {size:e} × {b}"),
                    _ => return None,
                }
            }
            Self::Ratio => format!("{a} / {b}"),
            Self::Product => format!("{a} × {b}"),
        })
    }

    fn identity(self) -> (u8, u64) {
        match self {
            Self::Sum(factor) => (0, factor.to_bits()),
            Self::Ratio => (1, 0),
            Self::Product => (2, 0),
        }
    }
}

impl Ord for Cross {
    fn cmp(&self, other: &Self) -> Ordering {
        self.identity().cmp(&other.identity())
    }
}

impl PartialOrd for Cross {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Cross {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Cross {}

impl Hash for Cross {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
