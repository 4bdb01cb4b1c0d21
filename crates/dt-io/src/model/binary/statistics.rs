//! The tables of statistics, which would be large and slow as text in the header.

use std::io;

use bincode::config::standard;
use dt_model::internal::{StoredDerived, StoredSchema, StoredStatistic};
use serde::{Deserialize, Serialize};

use super::{overstated, undecodable};
use crate::Result;

/// Small numbers take one byte.
#[derive(Serialize, Deserialize)]
struct Table {
    /// Each code less the one before it, since keys are sorted.
    steps: Option<Vec<Vec<i32>>>,
    /// Rare categories have few values between them, so each is written once.
    distinct: Vec<f64>,
    /// Each value's position among those.
    picks: Vec<u32>,
}

pub(super) fn all(schema: &mut StoredSchema) -> impl Iterator<Item = &mut StoredStatistic> {
    schema.derived.iter_mut().filter_map(|derived| match derived {
        StoredDerived::Statistic(statistic) => Some(statistic),
        _ => None,
    })
}

/// Takes the keys and values out of a statistic.
pub(super) fn encode(statistic: &mut StoredStatistic) -> io::Result<Vec<u8>> {
    let steps = |codes: Vec<u32>| {
        let step =
            |last: &mut u32, code: u32| Some(code.wrapping_sub(std::mem::replace(last, code)));
        codes.into_iter().scan(0, step).map(u32::cast_signed).collect()
    };
    let steps = statistic.keys.take().map(|keys| keys.into_iter().map(steps).collect());
    let values = std::mem::take(&mut statistic.values);
    let mut distinct = values.clone();
    distinct.sort_unstable_by(f64::total_cmp);
    distinct.dedup_by_key(|value| value.to_bits());
    let pick = |value| distinct.partition_point(|it| it.total_cmp(value).is_lt()) as u32;
    let picks = values.iter().map(pick).collect();
    let table = Table { steps, distinct, picks };
    bincode::serde::encode_to_vec(table, standard()).map_err(io::Error::other)
}

/// Puts them back.
pub(super) fn decode(bytes: &[u8], statistic: &mut StoredStatistic) -> Result<()> {
    let Table { steps, distinct, picks } =
        bincode::serde::decode_from_slice(bytes, standard()).map_err(undecodable)?.0;
    let codes = |steps: Vec<i32>| {
        let code = |last: &mut u32, step| {
            *last = last.wrapping_add_signed(step);
            Some(*last)
        };
        steps.into_iter().scan(0, code).collect()
    };
    statistic.keys = steps.map(|steps| steps.into_iter().map(codes).collect());
    let values = picks.iter().map(|&pick| distinct.get(pick as usize).copied());
    statistic.values = values.collect::<Option<_>>().ok_or_else(overstated)?;
    Ok(())
}
