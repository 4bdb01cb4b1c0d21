//! What all of a node's columns are searched with.

use dt_core::criterion::{Choice, ClassTerms, PrefixStatistic, Statistic};
use dt_core::internal::{C45_SLACK, Random, TIE_MARGIN, mix};

use crate::node::{Form, Node};
use crate::scan::Chooser;
use crate::search::Search;

/// With more classes than this, updating a term of one class beats scoring all of them.
const MOST_SCORED_CLASSES: usize = 32;
/// In a node that is purer than this, a sum of terms loses digits that a tie depends on.
const PUREST_FOR_TERMS: f64 = 0.99;

pub(crate) struct Context<'a> {
    pub(crate) search: &'a Search<'a>,
    pub(crate) node: &'a Node,
    pub(crate) scoring: Scoring<'a>,
    pub(crate) chooser: Chooser,
    /// Scores this close are tied.
    pub(crate) margin: f64,
    pub(crate) seed: u64,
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

impl<'a> Scoring<'a> {
    #[inline]
    pub(crate) fn of(search: &Search<'a>, node: &Node) -> Self {
        let has_many = node.layout.form == Form::Classes && node.layout.slots > MOST_SCORED_CLASSES;
        let is_mixed = || node.class_totals().all(|it| it.1 <= PUREST_FOR_TERMS * node.weight());
        match search.statistic {
            Statistic::Prefixes(statistic) => Self::Prefixes(statistic),
            _ if has_many && is_mixed() => {
                search.criterion.class_terms().map_or(Self::Cells, Self::Terms)
            }
            _ => Self::Cells,
        }
    }
}

impl<'a> Context<'a> {
    /// The context of an encoded node.
    #[inline(always)]
    pub(crate) fn new(search: &'a Search<'a>, node: &'a Node, chooser: Chooser, seed: u64) -> Self {
        let (scoring, margin) = (Scoring::of(search, node), TIE_MARGIN * node.impurity().abs());
        Self { search, node, scoring, chooser, margin, seed }
    }

    /// Two cuts of a column that score this close are tied.
    #[inline]
    pub(crate) fn cut_margin(&self) -> f64 {
        if self.search.charges_thresholds { C45_SLACK } else { self.margin }
    }

    /// Which of some splits wins, where `None` stands for no split.
    pub(crate) fn first_best(
        &self,
        scores: impl Iterator<Item = Option<f64>> + Clone,
    ) -> Option<usize> {
        let scores = scores.map(|score| score.unwrap_or(f64::NEG_INFINITY));
        Choice::highest(scores, self.margin).map(|choice| choice.index)
    }

    /// The node's weight on its grid.
    #[inline]
    pub(crate) fn weight(&self) -> f64 {
        self.node.layout.grid.number(self.node.layout.weight(&self.node.total))
    }

    /// The draws for a column at this node, which do not depend on the order of the search.
    pub(crate) fn random(&self, column: usize) -> Random {
        Random::new(mix(!self.seed, column as u64))
    }
}
