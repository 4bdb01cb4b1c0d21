//! What all of a node's columns are searched with.

use dt_core::criterion::{C45_SLACK, ClassTerms, Shortcuts, Statistic, TIE_MARGIN};
use dt_core::random::{Random, mix};

use crate::Criterion;
use crate::buffer::Buffer;
use crate::node::Node;
use crate::rules::Rules;
use crate::scan::Chooser;
use crate::search::Search;
use crate::table::RankedTable;

/// With more classes than this, updating a term of one class beats scoring all of them.
const MOST_SCORED_CLASSES: usize = 32;
/// In a node that is purer than this, a sum of terms loses digits that a tie depends on.
const PUREST_FOR_TERMS: f64 = 0.99;

pub(crate) struct Context<'a> {
    pub(crate) table: &'a RankedTable,
    pub(crate) criterion: &'a Criterion,
    pub(crate) shortcuts: Shortcuts,
    pub(crate) rules: &'a Rules,
    pub(crate) node: &'a Node,
    pub(crate) scoring: Scoring<'a>,
    pub(crate) chooser: Chooser,
    /// The number of classes in the schema.
    pub(crate) classes: usize,
    /// The node's weight and impurity, from its cell.
    pub(crate) weight: f64,
    pub(crate) impurity: f64,
    /// Scores this close are tied: those of two columns, and of two cuts of a column.
    pub(crate) margin: f64,
    pub(crate) cut_margin: f64,
    /// Whether a threshold pays C4.5's charge.
    pub(crate) charges_thresholds: bool,
    seed: u64,
}

/// How a cut gets its score.
#[derive(Clone, Copy)]
pub(crate) enum Scoring<'a> {
    /// From the cell on its left.
    Cells,
    /// From a statistic that the criterion supplies for every prefix of a list.
    Prefixes(&'a dyn dt_core::criterion::PrefixStatistic),
    /// In a list, from a term for each of many classes, of which a row changes one.
    Terms(&'a dyn ClassTerms),
}

/// The least that each side of a cut must have.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Least {
    weight: f64,
    rows: f64,
}

impl Least {
    #[inline(always)]
    pub(crate) fn admits_weights(self, left: f64, right: f64) -> bool {
        (left >= self.weight) & (right >= self.weight)
    }

    #[inline(always)]
    pub(crate) fn admits_rows(self, left: f64, right: f64) -> bool {
        (left >= self.rows) & (right >= self.rows)
    }
}

impl<'a> Context<'a> {
    /// The context of an encoded node.
    #[inline(always)]
    pub(crate) fn new(
        search: &'a Search<'_>,
        node: &'a Node,
        (scoring, chooser): (Scoring<'a>, Chooser),
        seed: u64,
        lanes: &mut Buffer<f64>,
    ) -> Self {
        let (criterion, rules) = (search.criterion, &search.rules);
        // Counts are the same in fixed point.
        let impurity = if node.counts || matches!(scoring, Scoring::Prefixes(_)) {
            node.impurity()
        } else {
            criterion.impurity(node.sums(&node.total, lanes.room(node.layout.lanes)))
        };
        let margin = TIE_MARGIN * node.impurity().abs();
        let charges_thresholds = rules.is_c45() && criterion.is_in_bits();
        Self {
            table: search.table,
            criterion,
            shortcuts: search.shortcuts,
            rules,
            node,
            scoring,
            chooser,
            classes: search.data.schema().class_count(),
            weight: node.layout.weight(&node.total),
            impurity,
            margin,
            cut_margin: if charges_thresholds { C45_SLACK } else { margin },
            charges_thresholds,
            seed,
        }
    }

    /// What each side needs of a cut through `known` weight, both on the node's scale.
    #[inline]
    pub(crate) fn least(&self, known: f64) -> Least {
        let (scale, rows) = (self.node.scale, self.rules.least_rows.min(self.node.size()));
        // Where each row weighs 1, the weight counts the rows.
        let as_weight = if self.node.layout.unit_weights { rows as f64 } else { 0.0 };
        let weight = self.rules.least_side(known / scale, self.classes) * scale;
        Least { weight: weight.max(as_weight).max(f64::MIN_POSITIVE), rows: rows as f64 }
    }

    /// The draws for a column at this node, which do not depend on the order of the search.
    pub(crate) fn random(&self, column: usize) -> Random {
        Random::new(mix(!self.seed, column as u64))
    }
}

impl<'a> Search<'a> {
    #[inline]
    pub(crate) fn scoring(&self, node: &Node) -> Scoring<'a> {
        let is_mixed = || node.class_totals().all(|it| it.1 <= PUREST_FOR_TERMS * node.weight());
        match self.statistic {
            Statistic::Prefixes(statistic) => Scoring::Prefixes(statistic),
            _ if node.layout.class_slots > MOST_SCORED_CLASSES && is_mixed() => {
                self.criterion.class_terms().map_or(Scoring::Cells, Scoring::Terms)
            }
            _ => Scoring::Cells,
        }
    }
}
