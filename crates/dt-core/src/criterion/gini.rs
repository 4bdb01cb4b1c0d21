use super::{ClassTerms, Shortcuts, SplitCriterion, Statistic, Sums};

/// The Gini impurity, 1 − Σp².
#[derive(Clone, Copy, Debug, Default)]
pub struct Gini;

impl SplitCriterion for Gini {
    fn statistic(&self) -> Statistic<'_> {
        Statistic::Classes
    }

    #[inline(always)]
    fn impurity(&self, sums: Sums<'_>) -> f64 {
        // As the weight of unlike pairs: unlike 1 − Σp², it keeps its digits when nearly pure.
        let (mut before, mut pairs) = (-0.0, -0.0);
        for (lane, &weight) in sums.lanes().iter().enumerate() {
            if lane > 0 {
                pairs += before * weight;
            }
            before += weight;
        }
        (pairs + pairs) / (sums.weight() * sums.weight())
    }

    #[inline]
    fn gain_per_variance(&self, _: Sums<'_>, _: usize) -> Option<f64> {
        Some(1.0)
    }

    fn class_terms(&self) -> Option<&dyn ClassTerms> {
        Some(&Squares)
    }

    fn name(&self) -> &str {
        "gini"
    }

    fn shortcuts(&self) -> Shortcuts {
        Shortcuts::NONE.concave().highest_wins()
    }
}

struct Squares;

impl ClassTerms for Squares {
    fn term(&self, weight: f64) -> f64 {
        weight * weight
    }

    fn impurity(&self, weight: f64, squares: f64) -> f64 {
        (weight * weight - squares) / (weight * weight)
    }
}
