//! What the splits of one node are scored by, and must keep to.

use dt_core::criterion::{Choice, ClassTerms, PrefixStatistic, Statistic};

use super::ties;
use crate::monotonic;
use crate::node::{Form, Limits, Node};
use crate::objective::Objective;

/// With more classes than this, updating a term of one class beats scoring all of them.
const MOST_SCORED_CLASSES: usize = 32;
/// In a node that is purer than this, a sum of terms loses digits that a tie depends on.
const PUREST_FOR_TERMS: f64 = 0.99;

pub(crate) struct Goal<'a> {
    pub(crate) objective: &'a Objective<'a>,
    pub(crate) node: &'a Node,
    pub(crate) limits: Limits<'a>,
    pub(crate) scoring: Scoring<'a>,
    /// Scores this close are tied.
    pub(crate) margin: f64,
    /// Whether a threshold pays C4.5's charge.
    pub(super) charges_thresholds: bool,
}

/// How a cut gets its score.
#[derive(Clone, Copy)]
pub(crate) enum Scoring<'a> {
    /// From the cell on its left.
    Cells,
    /// From a statistic that the criterion supplies for every prefix of a list.
    Prefixes(&'a dyn PrefixStatistic),
    /// In a list, from a term for each of many classes, of which a row changes one.
    Terms(&'a dyn ClassTerms),
}

impl<'a> Goal<'a> {
    /// The goal of an encoded node.
    #[inline(always)]
    pub(crate) fn new(objective: &'a Objective<'a>, node: &'a Node, limits: Limits<'a>) -> Self {
        let has_many = node.layout.form == Form::Classes && node.layout.slots > MOST_SCORED_CLASSES;
        let is_mixed = || node.class_totals().all(|it| it.1 <= PUREST_FOR_TERMS * node.weight);
        let scoring = match objective.statistic {
            Statistic::Prefixes(statistic) => Scoring::Prefixes(statistic),
            _ if has_many && is_mixed() => {
                objective.criterion.class_terms().map_or(Scoring::Cells, Scoring::Terms)
            }
            _ => Scoring::Cells,
        };
        let margin = ties::margin(node.impurity);
        let charges_thresholds = limits.is_c45 && objective.is_in_bits;
        Self { objective, node, limits, scoring, margin, charges_thresholds }
    }

    /// Which of some splits wins, where `None` stands for no split.
    pub(crate) fn first_best(
        &self,
        scores: impl Iterator<Item = Option<f64>> + Clone,
    ) -> Option<usize> {
        let scores = scores.map(|score| score.unwrap_or(f64::NEG_INFINITY));
        Choice::highest(scores, self.margin).map(|choice| choice.index)
    }

    /// Whether a cut of a column, whose sides have these `values`, keeps any monotonic constraints.
    #[inline(always)]
    pub(super) fn is_monotonic(&self, column: usize, values: impl FnOnce() -> [f64; 2]) -> bool {
        let direction = self.limits.directions.get(column);
        direction.is_none_or(|&it| monotonic::admits(self.objective, self.node, it, values()))
    }
}
