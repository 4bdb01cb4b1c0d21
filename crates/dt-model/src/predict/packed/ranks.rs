//! Exact keys for the columns that would often tie.
//!
//! In a column of few values, a threshold between two of them is often a third but for rounding. Unless
//! those are `f32`s, each such meeting is a tie. So its values are coded by their rank among its thresholds.

use dt_core::internal::HashSet;

use super::keys::GAP;
use crate::Model;
use crate::nodes::Step;
use crate::predict::rank::rank_each;

/// More thresholds take longer to search than their ties do to settle.
const MOST_THRESHOLDS: usize = 1 << 15;
/// In a column of few values, the mean threshold recurs at least so often.
const LEAST_USES: usize = 4;
/// With so many trees for each column, ranks cost less than looking out for ties, however rare.
const AMPLE_TREES: usize = 3;
/// The midpoint of two `f32`s of a like size has none of these bits.
const LOW_BITS: u64 = (1 << 16) - 1;

/// The different thresholds of a column, in rising order.
pub(super) struct Ranks(Vec<f64>);

impl Ranks {
    /// For each of the model's columns, if it is to be ranked; or nothing, if none is.
    pub(super) fn of_columns(model: &Model) -> Vec<Option<Self>> {
        let (trees, columns) = (model.trees(), model.all_tested().len());
        // A search costs about what a tree's ties do.
        if columns > trees.len() {
            return Vec::new();
        }
        let is_threshold = |step: &&Step| step.child != 0 && step.test & Step::NOT_THRESHOLD == 0;
        let (mut all, mut uses) = (vec![None::<HashSet<u64>>; columns], vec![0; columns]);
        for step in trees[0].steps.iter().filter(is_threshold) {
            if step.number.to_bits() & LOW_BITS != 0 {
                all[step.column()].get_or_insert_default();
            }
        }
        for nodes in trees {
            if all.iter().all(Option::is_none) {
                break;
            }
            for step in nodes.steps.iter().filter(is_threshold) {
                uses[step.column()] += 1;
                let seen = &mut all[step.column()];
                seen.take_if(|it| it.insert(step.number.to_bits()) && it.len() > MOST_THRESHOLDS);
            }
        }
        let is_cheap = AMPLE_TREES * columns <= trees.len();
        for (seen, uses) in all.iter_mut().zip(uses) {
            seen.take_if(|seen| !is_cheap && LEAST_USES * seen.len() > uses);
        }
        if all.iter().all(Option::is_none) {
            return Vec::new();
        }
        all.into_iter().map(|seen| seen.map(Self::of_bits)).collect()
    }

    fn of_bits(thresholds: HashSet<u64>) -> Self {
        let mut thresholds = Vec::from_iter(thresholds.into_iter().map(f64::from_bits));
        thresholds.sort_unstable_by(f64::total_cmp);
        Self(thresholds)
    }

    /// The [`key`](Self::key) of each value.
    #[inline(always)]
    pub(super) fn code(&self, values: &[f64], keys: &mut [u32]) {
        rank_each(&self.0, values, keys);
        keys.iter_mut()
            .zip(values)
            .for_each(|(key, it)| *key = if it.is_nan() { GAP } else { 2 * *key });
    }

    #[inline(always)]
    pub(super) fn key(&self, value: f64) -> u32 {
        if value.is_nan() { GAP } else { 2 * self.0.partition_point(|&it| it < value) as u32 }
    }

    /// It is odd, so that no key ties with it.
    pub(super) fn limit(&self, threshold: f64) -> u32 {
        self.key(threshold) + 1
    }
}
