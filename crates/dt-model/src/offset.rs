//! A column that is added to a boosted model's score as it is, and that no tree tests.

use dt_core::{ColumnKind, Error, Result, Schema};
use serde::{Deserialize, Serialize};

/// The column of a boosted model's schema that is added to its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Offset {
    /// Its position among the [fields](Schema::fields).
    pub column: usize,
    /// Whether it holds exposures, whose logarithm is added.
    pub is_exposure: bool,
}

impl Offset {
    /// What a row with this value adds to its score.
    ///
    /// # Errors
    /// If the value is missing or infinite, or an exposure is not above 0.
    #[doc(hidden)]
    #[inline]
    pub fn of(self, value: f64, schema: &Schema) -> Result<f64> {
        let offset = if self.is_exposure { libm::log(value) } else { value };
        if offset.is_finite() { Ok(offset) } else { Err(self.refusal(value, schema)) }
    }

    /// What it is called, and so its setting.
    #[doc(hidden)]
    pub fn role(self) -> &'static str {
        if self.is_exposure { "exposure" } else { "offset" }
    }

    #[doc(hidden)]
    pub fn name(self, schema: &Schema) -> &str {
        schema.fields()[self.column].name()
    }

    #[doc(hidden)]
    pub fn suits(self, schema: &Schema) -> bool {
        schema.fields().get(self.column).is_some_and(|it| *it.kind() == ColumnKind::Numeric)
    }

    #[cold]
    fn refusal(self, value: f64, schema: &Schema) -> Error {
        let found = match value {
            _ if value.is_nan() => "missing".into(),
            ..0.0 => format!("negative ({value})"),
            _ => value.to_string(),
        };
        let needed = if self.is_exposure { "a finite number above 0" } else { "a finite number" };
        let (role, name) = (self.role(), self.name(schema));
        Error::Unsuitable(format!("the {role} {name:?} is {found} in a row, and must be {needed}"))
    }
}
