//! The user's table, as the trees read it and as the result returns it.

use super::columns::Column;
use crate::sql::Dialect;
use crate::sql::names::{Names, unused};

pub(super) struct Table<'a> {
    dialect: Dialect,
    names: &'a Names,
    columns: &'a [Column],
    /// Each [replaced](Column::replacement) column's name, and the one that DuckDB keeps it under.
    replaced: Vec<(&'a str, String)>,
}

impl<'a> Table<'a> {
    pub(super) fn new(dialect: Dialect, names: &'a Names, columns: &'a [Column]) -> Self {
        let prefix = unused(dialect, "dt_own_", &names.columns);
        let all = columns.iter().zip(&names.columns).enumerate();
        let replaced = all.filter(|(_, (column, _))| column.replacement.is_some());
        let replaced = replaced.map(|(at, (_, name))| (&name[..], format!("{prefix}{at}")));
        Self { dialect, names, columns, replaced: replaced.collect() }
    }

    /// What follows `FROM`, and gives the trees their `t`.
    pub(super) fn read(&self) -> String {
        let read = |(column, name): (&Column, &String)| match &column.replacement {
            Some(number) => Some(format!("\n  {number} AS {name}")),
            None => (self.dialect == Dialect::Postgres).then(|| format!("\n  s.{name}")),
        };
        let read = self.columns.iter().zip(&self.names.columns).filter_map(read);
        let (table, read) = (&self.names.table, Vec::from_iter(read).join(","));
        match self.dialect {
            _ if self.replaced.is_empty() => format!("{table} AS t"),
            Dialect::Postgres => {
                format!(
                    "{table} AS s,\nLATERAL (SELECT{read}\n  FROM (SELECT s.*) AS s OFFSET 0\n) AS t"
                )
            }
            _ => {
                let kept = self.replaced.iter().map(|(name, own)| format!("s.{name} AS {own}, "));
                format!(
                    "(SELECT {}s.* REPLACE ({read})\nFROM {table} AS s) AS t",
                    String::from_iter(kept)
                )
            }
        }
    }

    /// The table's columns as they are stored, without those that DuckDB's steps have `added`.
    pub(super) fn own_columns(&self, mut added: Vec<String>) -> String {
        if self.dialect == Dialect::Postgres && !self.replaced.is_empty() {
            return "s.*".into();
        }
        // A column that is named like a step's has been renamed.
        let is_hidden = |name: &str| added.contains(&self.dialect.identity(name.trim_matches('"')));
        let restored = self.replaced.iter().filter(|(name, _)| !is_hidden(name));
        let restored = Vec::from_iter(restored.map(|(name, own)| format!("t.{own} AS {name}")));
        added.extend(self.replaced.iter().map(|(_, own)| own.clone()));
        let clauses = [("EXCLUDE", added), ("REPLACE", restored)];
        let clauses = clauses.iter().filter(|(_, list)| !list.is_empty());
        clauses
            .fold("t.*".into(), |own, (word, list)| format!("{own} {word} ({})", list.join(", ")))
    }

    /// The `WHERE` with the columns' [checks](Column::check), if they have any.
    pub(super) fn checks(&self) -> String {
        let checks = Vec::from_iter(self.columns.iter().filter_map(|it| it.check.as_deref()));
        if checks.is_empty() {
            return String::new();
        }
        format!(
            "-- Keeps every row, but stops at a value that would be misread.\n\
             WHERE CASE\n  {}\n  ELSE 1\nEND = 1\n",
            checks.join("\n  ")
        )
    }
}
