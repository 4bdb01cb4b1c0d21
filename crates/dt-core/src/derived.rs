//! Columns that a model computes from those that it is given. They follow those in its schema, in a
//! table that is bound to it and in a learner's dataset, and trees test them like any numbers.

use std::collections::BTreeSet;

use crate::{Column, ColumnKind, Dataset, DatePart, Error, Field, Result, Schema};

/// How a column is computed from its *sources*, which are positions among a schema's fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Derived {
    /// A part of the date in this column.
    Calendar(usize, DatePart),
}

impl Derived {
    /// The columns that it is computed from.
    pub fn sources(&self) -> &[usize] {
        match self {
            Self::Calendar(date, _) => std::slice::from_ref(date),
        }
    }

    /// Its value in a row, whose value in each source `value_of` gives.
    #[inline]
    pub fn value(&self, value_of: impl Fn(usize) -> f64) -> f64 {
        match *self {
            Self::Calendar(date, part) => part.of(value_of(date)),
        }
    }

    /// Its name and kind, if its sources are among `fields` and suit it.
    pub(crate) fn field(&self, fields: &[Field]) -> Result<Field> {
        let source = |at: usize, kind| fields.get(at).filter(|it| *it.kind() == kind);
        let name = match *self {
            Self::Calendar(date, part) => {
                source(date, ColumnKind::Date).map(|it| format!("{} of {}", part.name(), it.name()))
            }
        };
        let unsuited = || Error::InvalidModel("a derived column does not suit its source".into());
        Ok(Field::new(name.ok_or_else(unsuited)?, ColumnKind::Derived(self.clone())))
    }
}

impl Schema {
    /// How each column after the [`fields`](Self::fields) is computed.
    pub fn derived(&self) -> impl Iterator<Item = &Derived> {
        self.all_fields()[self.fields().len()..].iter().filter_map(Field::derived)
    }

    /// A row's value in any of [all the fields](Self::all_fields), from those in the given ones.
    #[inline]
    pub fn value(&self, column: usize, value_of: impl Fn(usize) -> f64) -> f64 {
        if column < self.fields().len() {
            return value_of(column);
        }
        self.all_fields()[column].derived().map_or(f64::NAN, |it| it.value(value_of))
    }

    /// The given columns that a column comes from, which may be itself. Whatever it is credited with
    /// goes to them in equal shares.
    pub fn sources(&self, column: usize) -> impl ExactSizeIterator<Item = usize> {
        let derived = self.all_fields()[column].derived().map(Derived::sources);
        (0..derived.map_or(1, <[_]>::len)).map(move |at| derived.map_or(column, |all| all[at]))
    }
}

impl Dataset {
    /// The recurring parts of each column of dates that `is_free`, by the rows that have weight.
    #[doc(hidden)]
    pub fn calendar_parts(&self, is_free: impl Fn(usize) -> bool) -> Vec<Derived> {
        let parts = |(date, column): (usize, &Column)| {
            let dates = self.rows_with_weight().into_iter().map(|row| column.kept()[row]);
            DatePart::recurring(dates).into_iter().map(move |part| Derived::Calendar(date, part))
        };
        let columns = self.table().columns().iter().enumerate();
        let dates =
            columns.filter(|(at, it)| *it.field().kind() == ColumnKind::Date && is_free(*at));
        dates.flat_map(parts).collect()
    }

    /// The same rows with these derived columns, in their usual order, in place of any others.
    #[doc(hidden)]
    pub fn with_derived(self, derived: impl IntoIterator<Item = Derived>) -> Result<Self> {
        let derived = BTreeSet::from_iter(derived);
        if self.schema().derived().eq(&derived) {
            return Ok(self);
        }
        let schema = self.schema().with_derived(derived)?;
        let given = self.given_columns();
        let computed = (given.len()..schema.all_fields().len()).map(|column| {
            let value = |row| schema.value(column, |source| given[source].kept()[row]);
            let values = Vec::from_iter((0..self.rows()).map(value));
            Column::of(schema.all_fields()[column].clone(), values)
        });
        self.with_columns(given.iter().cloned().chain(computed).collect())
    }

    /// The columns that are not derived.
    pub(crate) fn given_columns(&self) -> &[Column] {
        &self.table().columns()[..self.schema().fields().len()]
    }
}
