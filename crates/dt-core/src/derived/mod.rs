//! Columns that a model computes from those that it is given. They follow those in its schema, in a
//! table that is bound to it and in a learner's dataset, and trees test them like any others.

mod codes;
mod cross;
mod lookup;
mod statistic;

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use crate::recoding::Recoding;
use crate::values::Values;
use crate::{Classes, Column, ColumnKind, Dataset, DatePart, Error, Field, Result, Schema};
pub use codes::Codes;
pub use cross::Cross;
pub use statistic::{Measure, Statistic};

/// How a column is computed from its *sources*, which are positions among a schema's fields.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Derived {
    /// A part of the date in this column.
    Calendar(usize, DatePart),
    /// Arithmetic on these columns of numbers or dates.
    Cross([usize; 2], Cross),
    /// The number that a table has for the categories of one or two text columns.
    Statistic(Arc<Statistic>),
    /// The number in this column, which is missing if it is no further from 0 than [`Self::NEAR_ZERO`].
    Nonzero(usize),
    /// The category that the number in this column stands for. No other derived column has categories.
    Code(usize, Arc<Codes>),
}

impl Derived {
    /// What LightGBM still takes for 0.
    pub const NEAR_ZERO: f64 = 1e-35_f32 as f64;

    /// The columns that it is computed from.
    pub fn sources(&self) -> &[usize] {
        match self {
            Self::Calendar(source, _) | Self::Nonzero(source) | Self::Code(source, _) => {
                std::slice::from_ref(source)
            }
            Self::Cross(sources, _) => sources,
            Self::Statistic(statistic) => statistic.sources(),
        }
    }

    /// Whether it has a value in every row, even where its sources are missing.
    #[doc(hidden)]
    pub fn is_complete(&self) -> bool {
        matches!(self, Self::Statistic(_))
    }

    /// Its first source and its last, which may be the same.
    #[doc(hidden)]
    #[inline]
    pub fn operands(&self) -> [usize; 2] {
        let sources = self.sources();
        [sources[0], sources[sources.len() - 1]]
    }

    /// Its value in a row, whose value in each source `value_of` gives.
    #[inline]
    pub fn value(&self, value_of: impl Fn(usize) -> f64) -> f64 {
        let [mut first, last] = self.operands().map(|source| [value_of(source)]);
        self.compute(&mut first, &last);
        first[0]
    }

    /// Turns some rows' `values` in the first [operand](Self::operands) into its own.
    #[doc(hidden)]
    #[inline]
    pub fn compute(&self, values: &mut [f64], last: &[f64]) {
        #[inline]
        fn each(values: &mut [f64], last: &[f64], of: impl Fn(f64, f64) -> f64) {
            values.iter_mut().zip(last).for_each(|(value, &last)| *value = of(*value, last));
        }
        match self {
            Self::Calendar(_, part) => each(values, last, |date, _| part.of(date)),
            Self::Cross(_, cross) => each(values, last, |a, b| cross.of(a, b)),
            Self::Statistic(statistic) => each(values, last, statistic.finder()),
            Self::Nonzero(_) => {
                each(values, last, |it, _| if it.abs() > Self::NEAR_ZERO { it } else { f64::NAN })
            }
            Self::Code(_, codes) => each(values, last, |number, _| codes.of(number)),
        }
    }

    /// Its value in every row, from the whole of its operands.
    pub(crate) fn of_operands(&self, operands: [&Values; 2]) -> Vec<f64> {
        let [first, last] = operands.map(Values::to_dense);
        let mut values = first.into_owned();
        self.compute(&mut values, &last);
        values
    }

    /// Its value in every row of some `columns`, which start with the given ones.
    #[doc(hidden)]
    pub fn column(&self, columns: &[Column]) -> Vec<f64> {
        self.of_operands(self.operands().map(|source| columns[source].kept()))
    }

    /// The same column under other codes for its sources' categories.
    #[doc(hidden)]
    pub fn recoded(&self, recoding: &Recoding<'_>) -> Result<Self> {
        Ok(match self {
            Self::Statistic(it) if it.sources().iter().any(|&source| recoding.changes(source)) => {
                Self::Statistic(Arc::new(it.recoded(recoding)?))
            }
            _ => self.clone(),
        })
    }

    /// Its name, if its sources are among `fields` and suit it.
    fn name(&self, fields: &[Field], target: &str, classes: Option<&Classes>) -> Option<String> {
        let sources = self.sources().iter().map(|&source| fields.get(source));
        match (self, &sources.collect::<Option<Vec<_>>>()?[..]) {
            (Self::Calendar(_, part), [date]) if *date.kind() == ColumnKind::Date => {
                Some(format!("{} of {}", part.name(), date.name()))
            }
            (Self::Cross(_, cross), [a, b]) if a.levels().or(b.levels()).is_none() => {
                cross.name(a.name(), b.name())
            }
            (Self::Statistic(statistic), sources) => statistic.name(sources, target, classes),
            (Self::Nonzero(_), [it]) if *it.kind() == ColumnKind::Numeric => {
                Some(format!("nonzero {}", it.name()))
            }
            (Self::Code(..), [it]) if *it.kind() == ColumnKind::Numeric => {
                Some(format!("code of {}", it.name()))
            }
            _ => None,
        }
    }
}

/// The fields of some derived columns. A name that is taken gets a number: `count of shop (2)`.
pub(crate) fn fields_of<'a>(
    derived: impl Iterator<Item = &'a Derived>,
    given: &[Field],
    target: &str,
    classes: Option<&Classes>,
) -> Result<Vec<Field>> {
    let (mut uses, mut fields) = (HashMap::new(), Vec::new());
    for derived in derived {
        if fields.is_empty() {
            uses.extend(given.iter().map(|field| (field.name().to_string(), 1usize)));
        }
        let unsuited = || Error::InvalidModel("a derived column does not suit its source".into());
        let mut name = derived.name(given, target, classes).ok_or_else(unsuited)?;
        while let count @ 2.. = *uses.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1) {
            name += &format!(" ({count})");
        }
        fields.push(Field::new(name, ColumnKind::Derived(derived.clone())));
    }
    Ok(fields)
}

impl Schema {
    /// How each column after the [`fields`](Self::fields) is computed.
    pub fn derived(&self) -> impl Iterator<Item = &Derived> {
        self.derived_fields().iter().filter_map(Field::derived)
    }

    /// A row's value in any of [all the fields](Self::all_fields), from those in the given ones.
    #[inline]
    pub fn value(&self, column: usize, value_of: impl Fn(usize) -> f64) -> f64 {
        if column < self.width() {
            return value_of(column);
        }
        self.all_fields()[column].derived().map_or(f64::NAN, |it| it.value(value_of))
    }

    /// The given columns that a column comes from, which may be itself. Whatever it is credited with
    /// goes to them in equal shares.
    pub fn sources(&self, column: usize) -> impl ExactSizeIterator<Item = usize> {
        let derived =
            self.described_fields().get(column).and_then(Field::derived).map(Derived::sources);
        (0..derived.map_or(1, <[_]>::len)).map(move |at| derived.map_or(column, |all| all[at]))
    }

    /// The amounts of some columns, as equal shares for their [sources](Self::sources).
    #[doc(hidden)]
    pub fn shared_out(&self, amounts: &[(u32, f64)]) -> impl Iterator<Item = (usize, f64)> {
        amounts.iter().flat_map(|&(column, amount)| {
            let sources = self.sources(column as usize);
            let share = amount / sources.len() as f64;
            sources.map(move |source| (source, share))
        })
    }

    /// The given `columns`, and then the derived ones.
    pub(crate) fn completed(&self, mut columns: Vec<Column>) -> Vec<Column> {
        for (derived, field) in self.derived().zip(&self.all_fields()[columns.len()..]) {
            columns.push(Column::of(field.clone(), derived.column(&columns)));
        }
        columns
    }
}

impl Dataset {
    /// The recurring parts of each column of dates that `is_free`, by the rows that have weight.
    #[doc(hidden)]
    pub fn calendar_parts(&self, is_free: impl Fn(usize) -> bool) -> Vec<Derived> {
        let parts = |(date, _): (usize, &Field)| {
            let column = &self.table().columns()[date];
            let dates = self.rows_with_weight().into_iter().map(|row| column.kept()[row]);
            DatePart::recurring(dates).into_iter().map(move |part| Derived::Calendar(date, part))
        };
        let fields = self.schema().described_fields().iter().enumerate();
        fields
            .filter(|(at, it)| *it.kind() == ColumnKind::Date && is_free(*at))
            .flat_map(parts)
            .collect()
    }

    /// The same rows with these derived columns, in their usual order, in place of any others.
    #[doc(hidden)]
    pub fn with_derived(self, derived: impl IntoIterator<Item = Derived>) -> Result<Self> {
        let derived = BTreeSet::from_iter(derived);
        if self.schema().derived().eq(&derived) {
            return Ok(self);
        }
        let schema = self.schema().with_derived(derived)?;
        self.with_columns(schema.completed(self.given_columns().into()))
    }

    /// How many of the table's [stored columns](crate::Table::stored_column) are not derived.
    pub(crate) fn stored_given(&self) -> usize {
        self.table().stored_width() - self.schema().derived_fields().len()
    }

    /// The columns that are not derived.
    pub(crate) fn given_columns(&self) -> &[Column] {
        &self.table().columns()[..self.schema().width()]
    }
}
