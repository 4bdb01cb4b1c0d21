use std::sync::LazyLock;

use super::logarithm::log2;
use super::{ClassTerms, Shortcuts, SplitCriterion, Statistic, Sums};
use crate::internal::COUNT_LIMIT;

/// Shannon's entropy in bits, whose decrease is the information gain.
#[derive(Clone, Copy, Debug)]
pub struct Entropy {
    /// n·log₂n for every count. Most cuts are scored in small nodes, where it saves every
    /// logarithm.
    table: &'static [f64; COUNT_LIMIT],
}

impl Entropy {
    /// The criterion.
    pub fn new() -> Self {
        static TABLE: LazyLock<[f64; COUNT_LIMIT]> =
            LazyLock::new(|| std::array::from_fn(|count| x_log_x(count as f64)));
        Self { table: &TABLE }
    }

    #[inline(always)]
    fn look_up(&self, count: f64) -> f64 {
        // Adding 2⁵² leaves a whole number in the low bits, which is cheaper than a cast.
        self.table[(count + (1u64 << 52) as f64).to_bits() as usize % COUNT_LIMIT]
    }
}

impl Default for Entropy {
    fn default() -> Self {
        Self::new()
    }
}

#[inline(always)]
fn x_log_x(x: f64) -> f64 {
    if x > 0.0 { x * log2(x) } else { 0.0 }
}

/// The entropy of these weights, in bits.
#[inline(always)]
pub(super) fn bits(weights: &[f64], total: f64) -> f64 {
    let mut bits = 0.0;
    for weight in weights {
        bits -= x_log_x(weight / total);
    }
    bits
}

impl SplitCriterion for Entropy {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    #[inline(always)]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        if !sums.are_counts() {
            return bits(sums.lanes(), sums.weight());
        }
        let mut total = self.look_up(sums.weight());
        for &count in sums.lanes() {
            total -= self.look_up(count);
        }
        total / sums.weight()
    }

    /// As ln x ≤ x − 1, the gain in nats is at most Pearson's χ² per unit of weight.
    #[inline]
    fn gain_per_variance(&self, node: Sums<'_>, lane: usize) -> Option<f64> {
        Some(std::f64::consts::LOG2_E * node.weight() / node.lanes().get(lane)?)
    }

    fn class_terms(&self) -> Option<&dyn ClassTerms> {
        Some(&Logarithms)
    }

    fn name(&self) -> &str {
        "entropy"
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.concave().highest_wins()
    }

    fn is_in_bits(&self) -> bool {
        true
    }
}

struct Logarithms;

impl ClassTerms for Logarithms {
    fn term(&self, weight: f64) -> f64 {
        x_log_x(weight)
    }

    fn impurity(&self, weight: f64, terms: f64) -> f64 {
        (x_log_x(weight) - terms) / weight
    }
}
