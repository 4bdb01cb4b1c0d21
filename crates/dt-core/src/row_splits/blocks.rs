//! The column that says which rows may not be parted: those of one group, or of one time.

use std::sync::Arc;

use crate::{Column, Dataset, Error, Levels, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Group,
    Time,
}

impl Kind {
    fn name(self) -> &'static str {
        if self == Self::Group { "group" } else { "time" }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Blocks {
    pub(super) kind: Kind,
    column: String,
    /// One for each row. Times are in their order.
    keys: Arc<Vec<f64>>,
}

impl Blocks {
    pub(crate) fn select(&self, rows: &[usize]) -> Self {
        Self { keys: Arc::new(rows.iter().map(|&row| self.keys[row]).collect()), ..self.clone() }
    }

    /// These rows by rising key.
    pub(super) fn of(&self, rows: &[usize]) -> Vec<Vec<usize>> {
        by_key(rows, |row| self.keys[row])
    }

    /// The number of blocks among these rows, which must be enough to hold one back.
    pub(super) fn count(&self, rows: &[usize]) -> Result<usize> {
        match self.of(rows).len() {
            ..2 => Err(self.fault(&format!(
                "has only one value, and holding rows back needs at least 2 {}s",
                self.kind.name()
            ))),
            count => Ok(count),
        }
    }

    pub(super) fn check_folds(&self, rows: &[usize], folds: usize) -> Result<()> {
        let count = self.count(rows)?;
        if self.kind == Kind::Group && folds > count {
            let groups = format!("{count} groups in {:?}", self.column);
            return Err(Error::setting(
                "folds",
                format!("is {folds}, which is more than the {groups}"),
            ));
        }
        Ok(())
    }

    fn fault(&self, problem: &str) -> Error {
        Error::Unsuitable(format!("the {} column {:?} {problem}", self.kind.name(), self.column))
    }
}

impl Dataset {
    /// Keeps the rows that have the same value in `column` on one side wherever rows are held back:
    /// in [`split`](Self::split) and [`folds`](Self::folds), and in every learner. A forest then has
    /// no out-of-bag score. The column is not learned from.
    ///
    /// # Errors
    /// If it has another length, a missing value or only one value, or the rows have times.
    pub fn with_groups(self, column: &Column) -> Result<Self> {
        self.with_blocks(Kind::Group, column)
    }

    /// As [`with_groups`](Self::with_groups), but every held-back row is later in `column` than all
    /// that were trained on. It holds numbers, dates, or text of one pattern that starts with the
    /// year, such as `2024-03` or `2024Q1`.
    ///
    /// # Errors
    /// If it has another length, a missing value, other text or only one value, or the rows have
    /// groups.
    pub fn with_times(self, column: &Column) -> Result<Self> {
        self.with_blocks(Kind::Time, column)
    }

    fn with_blocks(mut self, kind: Kind, column: &Column) -> Result<Self> {
        let (column, name) = (column.tidied(), column.name());
        Error::check_length(format!("column {name:?}"), column.kept().rows(), self.rows())?;
        if self.blocks().is_some_and(|other| other.kind != kind) {
            return Err(Error::Unsuitable(
                "rows are held back by group or by time, not both".into(),
            ));
        }
        let blocks = Blocks {
            kind,
            column: name.into(),
            keys: column.kept().to_dense().into_owned().into(),
        };
        let rows = self.rows_with_weight();
        let gaps = rows.iter().filter(|&&row| blocks.keys[row].is_nan()).count();
        if gaps > 0 {
            let (all, what) = (rows.len(), kind.name());
            return Err(blocks.fault(&format!(
                "has missing values in {gaps} of {all} rows; each row needs a {what}"
            )));
        }
        let levels = column.field().levels().filter(|_| kind == Kind::Time);
        if let Some(text) = levels.and_then(out_of_order) {
            return Err(
                blocks.fault(&format!("holds {text:?}, which is no number, date or period"))
            );
        }
        blocks.count(&rows)?;
        self.facts.blocks = Some(blocks);
        Ok(self)
    }

    pub(super) fn blocks(&self) -> Option<&Blocks> {
        self.facts.blocks.as_ref()
    }

    /// `group` or `time` with the column's name, as a record's settings have it.
    #[doc(hidden)]
    pub fn held_back_by(&self) -> Option<(String, String)> {
        self.blocks().map(|blocks| (blocks.kind.name().into(), blocks.column.clone()))
    }
}

/// The rows of each key, from the lowest.
pub(super) fn by_key(rows: &[usize], key: impl Fn(usize) -> f64) -> Vec<Vec<usize>> {
    let mut order = rows.to_vec();
    order.sort_by(|&a, &b| key(a).total_cmp(&key(b)));
    order.chunk_by(|&a, &b| key(a) == key(b)).map(Vec::from).collect()
}

/// A level whose place in the alphabet need not be its place in time.
fn out_of_order(levels: &Levels) -> Option<&String> {
    let pattern = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
    let first = pattern(levels.names().first()?);
    levels.names().iter().find(|text| !first.starts_with("0000") || pattern(text) != first)
}
