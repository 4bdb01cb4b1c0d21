//! Monotonic constraints: the columns that a prediction may only rise with, or only fall with.

use dt_core::{Error, Result, Schema};

use crate::settings::Settings;

impl Settings {
    fn constraints(&self) -> impl Iterator<Item = (&'static str, &[String], i8)> {
        let both =
            [("increasing", &self.increasing[..], 1), ("decreasing", &self.decreasing[..], -1)];
        both.into_iter().filter(|(_, names, _)| !names.is_empty())
    }

    /// An error that names whichever constraint was given, if any.
    pub(crate) fn refuse_constraints(&self, problem: &str) -> Result<()> {
        self.constraints().next().map_or(Ok(()), |(name, ..)| Err(Error::setting(name, problem)))
    }

    /// The categories of a text column from the lowest, if they have been given an order.
    pub fn order_of(&self, column: usize, schema: &Schema) -> Option<&[String]> {
        let mut all = self.order.iter().filter_map(|list| list.0.split_first());
        all.find(|(name, _)| schema.find(name) == Some(column)).map(|it| it.1)
    }

    /// For each column 1 if it is increasing, −1 if decreasing, or 0; nothing, if none is either.
    pub fn monotonic_signs(&self, schema: &Schema) -> Result<Vec<i8>> {
        if let classes @ 3.. = schema.class_count() {
            self.refuse_constraints(&format!("needs a number or two classes, not {classes}"))?;
        }
        let mut signs = Vec::new();
        for (setting, names, sign) in self.constraints() {
            let fields = schema.fields();
            signs.resize(schema.full_width(), 0);
            for name in names {
                let unknown = || Error::unknown_column(name, fields.iter().map(|it| it.name()));
                let column = schema.find(name).ok_or_else(unknown)?;
                let problem = match std::mem::replace(&mut signs[column], sign) {
                    _ if fields[column].levels().is_some()
                        && self.order_of(column, schema).is_none() =>
                    {
                        "holds text and so has no order"
                    }
                    earlier if earlier == -sign => "is also to increase",
                    _ => continue,
                };
                return Err(Error::setting(setting, format!("names {name:?}, which {problem}")));
            }
        }
        Ok(signs)
    }
}
