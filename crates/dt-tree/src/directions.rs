use std::collections::BTreeMap;

use dt_core::{Error, Result, Schema};

/// The columns, by name, that a prediction may only rise with, and only fall with.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Directions {
    pub increasing: Vec<String>,
    pub decreasing: Vec<String>,
}

impl Directions {
    fn named(&self) -> impl Iterator<Item = (&'static str, &[String], i8)> {
        let both =
            [("increasing", &self.increasing[..], 1), ("decreasing", &self.decreasing[..], -1)];
        both.into_iter().filter(|(_, names, _)| !names.is_empty())
    }

    /// An error that names whichever setting was given, if any.
    pub(crate) fn refuse(&self, problem: &str) -> Result<()> {
        self.named().next().map_or(Ok(()), |(setting, ..)| Err(Error::setting(setting, problem)))
    }

    /// For each column 1, −1 or 0; or nothing, if no column has a direction.
    pub fn resolve(&self, schema: &Schema) -> Result<Vec<i8>> {
        if schema.class_count() > 2 {
            self.refuse(&format!("needs a number or two classes, not {}", schema.class_count()))?;
        }
        let (fields, mut directions) = (schema.fields(), Vec::new());
        for (setting, names, direction) in self.named() {
            directions.resize(fields.len(), 0);
            for name in names {
                let unknown = || Error::unknown_column(name, fields.iter().map(|it| it.name()));
                let column = schema.find(name).ok_or_else(unknown)?;
                let problem = match std::mem::replace(&mut directions[column], direction) {
                    _ if fields[column].levels().is_some() => "holds text and so has no order",
                    earlier if earlier == -direction => "is also to increase",
                    _ => continue,
                };
                return Err(Error::setting(setting, format!("names {name:?}, which {problem}")));
            }
        }
        Ok(directions)
    }

    /// Adds them to a record's settings.
    pub fn write(&self, settings: &mut BTreeMap<String, String>) {
        settings.extend(self.named().map(|(setting, names, _)| (setting.into(), names.join(","))));
    }
}
