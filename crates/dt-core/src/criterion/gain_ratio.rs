use super::entropy::bits;
use super::{Choice, ClassTerms, Contest, Entropy, Shortcuts, SplitCriterion, Statistic, Sums};
use crate::internal::C45_SLACK;

/// A column with this many levels per training row is nearly an identifier. Its high gain
/// would raise the average that the other columns must reach.
const MANY_LEVELS: f64 = 0.3;
/// How far below the average a gain may be.
const AVERAGE_SLACK: f64 = 1e-3;

/// C4.5's criterion. Each column is cut where its gain is highest. Of the columns with at
/// least average gain, the one with the highest gain over split information wins.
#[derive(Clone, Copy, Debug, Default)]
pub struct GainRatio(Entropy);

impl GainRatio {
    /// The criterion.
    pub fn new() -> Self {
        Self::default()
    }
}

impl SplitCriterion for GainRatio {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    #[inline(always)]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        self.0.impurity(sums)
    }

    fn choose(&self, contest: Contest<'_>) -> Option<Choice> {
        let all_have_many = contest.least_levels_per_row >= MANY_LEVELS;
        let averaged = contest
            .candidates
            .iter()
            .filter(|candidate| all_have_many || candidate.levels_per_row < MANY_LEVELS);
        let average = averaged.clone().map(|candidate| candidate.score).reduce(|a, b| a + b)?
            / averaged.count() as f64;

        let mut best: Option<Choice> = None;
        for (index, candidate) in contest.candidates.iter().enumerate() {
            if candidate.score < average - AVERAGE_SLACK {
                continue;
            }
            let information = bits(candidate.weights, candidate.weights.iter().sum());
            let ratio = if information > 0.0 { candidate.score / information } else { 0.0 };
            if ratio > best.map_or(0.0, |best| best.score) + C45_SLACK {
                best = Some(Choice::new(index, ratio));
            }
        }
        best
    }

    #[inline]
    fn gain_per_variance(&self, node: Sums<'_>, lane: usize) -> Option<f64> {
        self.0.gain_per_variance(node, lane)
    }

    fn class_terms(&self) -> Option<&dyn ClassTerms> {
        self.0.class_terms()
    }

    fn name(&self) -> &str {
        "gain-ratio"
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.concave()
    }

    fn is_in_bits(&self) -> bool {
        true
    }
}
