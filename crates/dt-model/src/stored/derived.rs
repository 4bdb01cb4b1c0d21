//! Derived columns, as a file stores them.

use std::collections::BTreeMap;
use std::sync::Arc;

use dt_core::{Codes, Cross, DatePart, Derived, Measure, Result, Schema, Statistic};
use serde::{Deserialize, Serialize};

use super::invalid;
use crate::validate::require;

/// A derived column, as its kind with the positions of its sources.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoredDerived {
    Weekday(usize),
    Month(usize),
    DayOfMonth(usize),
    TimeOfDay(usize),
    Sum(usize, usize, f64),
    Ratio(usize, usize),
    Product(usize, usize),
    Statistic(StoredStatistic),
    Nonzero(usize),
    Code { source: usize, listed: Vec<u32>, single: bool },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StoredStatistic {
    pub sources: Vec<usize>,
    pub measure: StoredMeasure,
    pub other: f64,
    /// For each source, its code in each key. Absent if they are those of the last statistic before
    /// it that has the same sources.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub keys: Option<Vec<Vec<u32>>>,
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum StoredMeasure {
    Count,
    Mean,
    Share(u32),
}

/// The latest keys of each list of sources.
type Keys = BTreeMap<Vec<usize>, Vec<Vec<u32>>>;

pub fn store(schema: &Schema) -> Vec<StoredDerived> {
    let mut keys = Keys::new();
    let stored = |derived: &Derived| match *derived {
        Derived::Calendar(date, DatePart::Weekday) => StoredDerived::Weekday(date),
        Derived::Calendar(date, DatePart::Month) => StoredDerived::Month(date),
        Derived::Calendar(date, DatePart::DayOfMonth) => StoredDerived::DayOfMonth(date),
        Derived::Calendar(date, DatePart::TimeOfDay) => StoredDerived::TimeOfDay(date),
        Derived::Cross([a, b], Cross::Sum(factor)) => StoredDerived::Sum(a, b, factor),
        Derived::Cross([a, b], Cross::Ratio) => StoredDerived::Ratio(a, b),
        Derived::Cross([a, b], Cross::Product) => StoredDerived::Product(a, b),
        Derived::Statistic(ref it) => StoredDerived::Statistic(StoredStatistic::of(it, &mut keys)),
        Derived::Nonzero(source) => StoredDerived::Nonzero(source),
        Derived::Code(source, ref codes) => {
            StoredDerived::Code { source, listed: codes.listed().into(), single: codes.is_single() }
        }
    };
    schema.derived().map(stored).collect()
}

pub fn restore(all: Vec<StoredDerived>) -> Result<Vec<Derived>> {
    let mut keys = Keys::new();
    let restored = |stored| {
        Ok(match stored {
            StoredDerived::Weekday(date) => Derived::Calendar(date, DatePart::Weekday),
            StoredDerived::Month(date) => Derived::Calendar(date, DatePart::Month),
            StoredDerived::DayOfMonth(date) => Derived::Calendar(date, DatePart::DayOfMonth),
            StoredDerived::TimeOfDay(date) => Derived::Calendar(date, DatePart::TimeOfDay),
            StoredDerived::Sum(a, b, factor) => Derived::Cross([a, b], Cross::Sum(factor)),
            StoredDerived::Ratio(a, b) => Derived::Cross([a, b], Cross::Ratio),
            StoredDerived::Product(a, b) => Derived::Cross([a, b], Cross::Product),
            StoredDerived::Statistic(it) => Derived::Statistic(Arc::new(it.restore(&mut keys)?)),
            StoredDerived::Nonzero(source) => Derived::Nonzero(source),
            StoredDerived::Code { source, listed, single } => {
                let codes = Codes::new(listed.iter().copied(), single);
                require(codes.listed() == listed, "some codes are out of order or too large")?;
                Derived::Code(source, Arc::new(codes))
            }
        })
    };
    all.into_iter().map(restored).collect()
}

impl StoredStatistic {
    fn of(statistic: &Statistic, latest: &mut Keys) -> Self {
        let (sources, entries) = (statistic.sources().to_vec(), statistic.entries());
        let codes = |at: usize| Vec::from_iter(entries.iter().map(|entry| entry.0[at]));
        let keys = Vec::from_iter((0..sources.len()).map(codes));
        let earlier = latest.insert(sources.clone(), keys.clone());
        Self {
            sources,
            measure: match statistic.measure() {
                Measure::Count => StoredMeasure::Count,
                Measure::Mean => StoredMeasure::Mean,
                Measure::Share(class) => StoredMeasure::Share(class),
            },
            other: statistic.other(),
            keys: Some(keys).filter(|keys| Some(keys) != earlier.as_ref()),
            values: entries.iter().map(|entry| entry.1).collect(),
        }
    }

    fn restore(self, latest: &mut Keys) -> Result<Statistic> {
        let Self { sources, measure, other, keys, values } = self;
        latest.extend(keys.map(|keys| (sources.clone(), keys)));
        let fit = |keys: &&Vec<Vec<u32>>| {
            keys.len() == sources.len() && keys.iter().all(|codes| codes.len() == values.len())
        };
        let keys = latest.get(&sources).filter(fit);
        let keys = keys.ok_or_else(|| invalid("a statistic lacks a key for each of its values"))?;
        let key = |entry: usize| [0, 1].map(|at| keys.get(at).map_or(0, |codes| codes[entry]));
        let measure = match measure {
            StoredMeasure::Count => Measure::Count,
            StoredMeasure::Mean => Measure::Mean,
            StoredMeasure::Share(class) => Measure::Share(class),
        };
        Ok(Statistic::new(&sources, measure, (0..values.len()).map(key).zip(values), other))
    }
}
