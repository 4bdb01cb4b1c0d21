//! The derived columns that a learner adds to a table, and how they take part in its draws.

use dt_core::{Dataset, Derived, Result, Schema};

use crate::MaxFeatures;
use crate::settings::Settings;

impl Settings {
    /// Those to make. A part of a date would break a monotonic constraint on it.
    pub fn derived(&self, data: &Dataset) -> Result<Vec<Derived>> {
        let signs = self.monotonic_signs(data.schema())?;
        Ok(data.calendar_parts(|date| self.calendar && signs.get(date).is_none_or(|&it| it == 0)))
    }

    /// How many of so many columns a node draws. `max_features` counts the given ones, and each of
    /// those is to be drawn as often as it would be without the derived ones.
    pub fn searched_columns(&self, schema: &Schema, all: usize) -> Result<usize> {
        let given = schema.width();
        Ok((self.max_features.unwrap_or(MaxFeatures::All).of(given)? * all).div_ceil(given))
    }
}
