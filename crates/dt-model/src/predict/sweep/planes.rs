//! Values as *planes*: for each row a byte, with which a node's test is one mask and one comparison.
//!
//! A number is first ranked among the model's thresholds for its column, and a level's rank is its
//! code. A plane is a table of a byte for each rank, and then one for a gap.

use std::collections::BTreeMap;

use dt_core::{Condition, Missing, Route};

use super::TILE;
use crate::Model;
use crate::predict::rank::rank_each;
use crate::predict::source::Source;

/// The thresholds that one plane tells apart, and the subsets that it has a bit for.
const THRESHOLDS: usize = 255;
const SUBSETS: u8 = 7;
/// The bytes of all tables. Only columns of very many levels or thresholds come near it.
const MOST_BYTES: usize = 16 << 20;

/// A row goes right if its byte in the plane, masked, is above the limit.
#[derive(Clone, Copy)]
pub(super) struct Test {
    pub(super) plane: u32,
    pub(super) mask: i8,
    pub(super) limit: i8,
}

#[derive(Default)]
struct Column {
    /// In rising order; none in a column of levels.
    thresholds: Vec<f64>,
    /// Its planes. One of thresholds is known by the first that it has, and by whether gaps go left;
    /// one of subsets by the first that it has.
    planes: BTreeMap<(usize, bool), u32>,
    subsets: usize,
}

#[derive(Default)]
pub(super) struct Planes {
    columns: BTreeMap<usize, Column>,
    tables: Vec<Vec<i8>>,
    bytes: usize,
}

impl Planes {
    /// Knows the model's thresholds, and has no planes yet.
    pub(super) fn new(model: &Model) -> Self {
        let mut new = Self::default();
        for node in model.trees().iter().flat_map(|nodes| nodes.iter()) {
            if let Some(&Condition::Threshold { column, threshold, .. }) =
                node.condition().as_deref()
            {
                new.columns.entry(column).or_default().thresholds.push(threshold);
            }
        }
        for Column { thresholds, .. } in new.columns.values_mut() {
            thresholds.sort_unstable_by(f64::total_cmp);
            thresholds.dedup();
        }
        new
    }

    pub(super) fn count(&self) -> usize {
        self.tables.len()
    }

    /// The test for one of the model's conditions; `None` if a row could stop or divide there, or the
    /// tables grow too large.
    pub(super) fn test(&mut self, model: &Model, condition: &Condition) -> Option<Test> {
        let Self { columns, tables, bytes } = self;
        let Column { thresholds, planes, subsets } = columns.entry(condition.column()).or_default();
        let mut plane = |name, table: &dyn Fn() -> Vec<i8>| {
            *planes.entry(name).or_insert_with(|| {
                let table = table();
                *bytes += table.len();
                tables.push(table);
                tables.len() as u32 - 1
            })
        };
        let test = match *condition {
            Condition::Threshold { threshold, missing, .. } if missing != Missing::Both => {
                let (own, gaps_left) =
                    (thresholds.partition_point(|&it| it < threshold), missing == Missing::Left);
                let first = own - own % THRESHOLDS;
                let byte =
                    |rank: usize| (rank.saturating_sub(first).min(THRESHOLDS) as i8) ^ i8::MIN;
                let gap = if gaps_left { i8::MIN } else { i8::MAX };
                let table = || (0..=thresholds.len()).map(byte).chain([gap]).collect();
                Test { plane: plane((first, gaps_left), &table), mask: -1, limit: byte(own) }
            }
            Condition::Subset { column, .. } => {
                let levels = model.schema().all_fields()[column].levels()?.names().len();
                let bit = *subsets % usize::from(SUBSETS);
                let plane = plane((*subsets - bit, false), &|| vec![0; levels + 1]);
                let values = (0..levels).map(|code| code as f64).chain([f64::NAN]);
                for (byte, value) in tables[plane as usize].iter_mut().zip(values) {
                    *byte |= i8::from(condition.route(value) == Route::Branch(1)) << bit;
                }
                *subsets += 1;
                Test { plane, mask: 1 << bit, limit: 0 }
            }
            _ => return None,
        };
        (*bytes <= MOST_BYTES).then_some(test)
    }

    /// Writes every plane for some rows from `first` on.
    #[inline(always)]
    pub(super) fn fill(
        &self,
        source: &Source<'_>,
        first: usize,
        rows: usize,
        out: &mut [[i8; TILE]],
    ) {
        let (mut values, mut ranks) = ([0.0; TILE], [0; TILE]);
        for (&column, Column { thresholds, planes, subsets }) in &self.columns {
            source.read(first, column, &mut values[..rows]);
            rank_each(thresholds, &values[..rows], &mut ranks[..rows]);
            for (own, &value) in ranks[..rows].iter_mut().zip(&values) {
                let known = if *subsets > 0 { value as u32 } else { *own };
                *own = if value.is_nan() { u32::MAX } else { known };
            }
            for &plane in planes.values() {
                let (table, out) = (&self.tables[plane as usize][..], &mut out[plane as usize]);
                let Some(gap) = table.len().checked_sub(1) else { continue };
                let ranks = out[..rows].iter_mut().zip(&ranks);
                ranks.for_each(|(byte, &rank)| *byte = table[gap.min(rank as usize)]);
            }
        }
    }
}
