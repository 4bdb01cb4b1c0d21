//! Grows the trees that are tried, each on its own copy of a node's rows.

use std::sync::Mutex;

use dt_core::criterion::Gini;
use dt_core::internal::TIE_MARGIN;
use dt_core::{Condition, Observer, Result, SplitCriterion};
use dt_model::Node;
use dt_split::internal::{lock, run_each};

use crate::grow::best_first::{self, Grown};
use crate::grow::{Bud, Grower, Plan, Progress, Tools};
use crate::internal::{Prepared, Settings};

/// A tree beats chance if it gains this many times the impurity of a row, for the root of its leaves.
const CHANCE: f64 = 10.0;

pub(super) struct Drafts<'a> {
    pub(super) grower: Grower<'a>,
    pub(super) progress: Progress<'a>,
    pub(super) in_parallel: bool,
    /// The most levels of splits in the whole tree.
    pub(super) height: usize,
    counts_errors: bool,
    tools: Mutex<Vec<Tools>>,
}

impl<'a> Drafts<'a> {
    /// The first observer is that of each draft, and the second that of the whole work.
    pub(super) fn new(
        prepared: &'a Prepared,
        settings: &'a Settings,
        root: &Bud,
        in_parallel: bool,
        [of_each, of_all]: [&'a dyn Observer; 2],
    ) -> Self {
        let grower = Grower::new(prepared, settings, root, false, of_each);
        let height = grower
            .stopping
            .levels_below(0)
            .min(settings.max_leaves.map_or(usize::MAX, |it| it - 1));
        let counts_errors = height > 2
            && prepared.data().schema().class_count() > 2
            && prepared.criterion().name() == Gini.name();
        Self {
            grower,
            progress: Progress::new(of_all),
            in_parallel,
            height,
            counts_errors,
            tools: Mutex::default(),
        }
    }

    pub(super) fn with_tools<T>(&self, work: impl FnOnce(&mut Tools) -> T) -> T {
        let mut tools = lock(&self.tools).pop().unwrap_or_default();
        let result = work(&mut tools);
        lock(&self.tools).push(tools);
        result
    }

    /// The most levels of splits that a bud can have with so many leaves.
    pub(super) fn levels(&self, bud: &Bud, leaves: usize) -> usize {
        self.grower.stopping.levels_below(bud.path.depth).min(leaves - 1)
    }

    /// A root with its columns in order, which all its drafts then share.
    pub(super) fn with_scans(&self, Bud { rows, path }: Bud) -> Result<Bud> {
        self.with_tools(|Tools { node, work, .. }| {
            node.load(&self.grower.search.objective, rows)?;
            Ok(Bud { rows: self.grower.search.with_scans(node, work), path })
        })
    }

    pub(super) fn grow(&self, bud: &Bud, plan: &Plan, leaves: usize) -> Result<Grown> {
        self.with_tools(|tools| best_first::grow(&self.grower, (bud.clone(), plan), leaves, tools))
    }

    /// The draft that starts with each of some splits.
    pub(super) fn grow_each(
        &self,
        bud: &Bud,
        splits: Vec<Condition>,
        leaves: usize,
    ) -> Result<Vec<Grown>> {
        let grow = |split| self.grow(bud, &Plan::starting_with(split), leaves);
        run_each(self.in_parallel, splits.into_iter(), grow).into_iter().collect()
    }

    /// The two children that a legal split gives a bud.
    pub(super) fn children(&self, bud: &Bud, split: &Condition) -> Result<Vec<Bud>> {
        let mut children = Vec::new();
        self.with_tools(|tools| {
            let winner = self.grower.examine_given(bud.clone(), split, tools)?;
            winner.map(|winner| self.grower.divide(bud.path, winner, tools, &mut children));
            children.reverse();
            Ok(children)
        })
    }

    /// What drafts compete by. Among many classes, Gini's impurity alone would rather peel off pure groups than
    /// give another class a leaf, so there the errors count too, except in a tree that is to be the purest.
    pub(super) fn merit(&self, draft: &Grown) -> f64 {
        let is_leaf = |it: &Node<'_>| self.counts_errors && it.is_leaf();
        let right =
            |leaf: Node<'_>| leaf.class_totals().iter().fold(0.0, |most, it| it.weight.max(most));
        draft.score
            + self
                .grower
                .stopping
                .weighted(1.0, draft.nodes.iter().filter(is_leaf).map(right).sum())
    }

    /// Whether one draft has more merit than another, by more than rounding.
    pub(super) fn beats(&self, draft: &Grown, other: &Grown) -> bool {
        let root = draft.nodes.root();
        let impurity = self.grower.stopping.weighted(root.impurity().unwrap_or(0.0), root.weight());
        self.merit(draft) - self.merit(other) > TIE_MARGIN * impurity.abs()
    }

    /// Whether it also scores higher, by more than so many tries would on noise, which is measured in the impurity that
    /// a row of its leaves has left.
    pub(super) fn beats_chance(&self, bud: &Bud, draft: &Grown, other: &Grown) -> bool {
        let weight = draft.nodes.root().weight();
        let per_row: f64 = bud.rows.weights().map(|own| (own / weight).powi(2)).sum();
        let impurities =
            draft.nodes.iter().filter(Node::is_leaf).map(|it| it.impurity().unwrap_or(0.0).abs());
        let noise = impurities.sum::<f64>() / (draft.nodes.leaves() as f64).sqrt();
        let by_chance = CHANCE * self.grower.stopping.weighted(noise, weight) * per_row;
        self.beats(draft, other)
            && draft.score - other.score > by_chance * self.grower.prepared.share_of_chance
    }
}

/// The sum of the weight times the impurity of a subtree's leaves.
pub(super) fn cost(node: Node<'_>) -> f64 {
    if node.is_leaf() {
        node.weight() * node.impurity().unwrap_or(0.0)
    } else {
        node.children().map(cost).sum()
    }
}

/// The number of those.
pub(super) fn leaves(node: Node<'_>) -> usize {
    node.children().map(leaves).sum::<usize>().max(1)
}
