use dt_core::internal::brier;
use dt_core::{BoundTable, Dataset, Input, Result, Schema};
use dt_model::{Node, Nodes, Tree};

/// What a wrong answer costs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Loss {
    Errors,
    Squared,
    Absolute,
    Brier,
}

/// All that a loss needs to know of an answer, but for the probability of a row's own class.
#[derive(Clone, Copy)]
pub(crate) struct Answer {
    /// The number, or the likeliest class.
    pub(crate) value: f64,
    /// The sum of the squared probabilities.
    pub(crate) squares: f64,
}

impl Answer {
    fn of(node: Node<'_>) -> Self {
        let value = node.number().or(node.class().map(|class| class as f64)).unwrap_or(f64::NAN);
        let shares = node.class_totals().iter().map(|class| class.weight / node.weight());
        Self { value, squares: shares.map(|share| share * share).sum() }
    }
}

/// Rows and their targets in a tree's own terms. Weights are given apart, so that folds and
/// bootstraps can share the rows; a row of weight 0 is left out.
#[derive(Debug)]
pub struct Rows {
    pub(crate) table: BoundTable,
    /// A number, or the number of a class: NaN if the schema lacks it, so that no node is right.
    pub(crate) targets: Vec<f64>,
    /// 0 for a numeric target.
    pub(crate) classes: usize,
}

/// Where the rows of some weight went in a tree.
pub(crate) struct Tally {
    /// For each node, its loss on the rows that reach it.
    pub(crate) reaching: Vec<f64>,
    /// For each node, its loss on the rows that end there.
    pub(crate) ending: Vec<f64>,
}

impl Rows {
    /// Binds the `needed` columns of `data`, and its target, to `schema`.
    pub fn new(data: &Dataset, schema: &Schema, needed: &[bool]) -> Result<Self> {
        data.check_task(schema.task())?;
        let targets = data.target().values_in(schema);
        Ok(Self { table: data.bind(schema, needed)?, targets, classes: schema.class_count() })
    }

    pub(crate) fn for_tree(data: &Dataset, tree: &Tree) -> Result<(Self, Vec<f64>)> {
        let rows = Self::new(data, tree.schema(), tree.tested_columns())?;
        let weights = rows.weights(data, tree.record().class_weights.as_deref());
        Ok((rows, weights))
    }

    /// Each row's weight in `data`, times that of its class.
    pub fn weights(&self, data: &Dataset, class_weights: Option<&[f64]>) -> Vec<f64> {
        let weight = |(row, target): (usize, &f64)| match class_weights {
            Some(weights) if !target.is_nan() => data.weight(row) * weights[*target as usize],
            _ => data.weight(row),
        };
        self.targets.iter().enumerate().map(weight).collect()
    }

    /// [`Node::trace`] for one of the rows.
    #[inline]
    pub(crate) fn trace<'a>(
        &self,
        nodes: &'a Nodes,
        row: usize,
        visit: impl FnMut(Node<'a>, f64, bool),
    ) {
        nodes.root().trace(|node| node.route(|column| self.table.value(row, column)), visit);
    }

    /// What an answer costs for a row. `share_of` gives its probability of a class.
    #[inline]
    pub(crate) fn loss(
        &self,
        loss: Loss,
        row: usize,
        answer: Answer,
        share_of: impl FnOnce(u32) -> f64,
    ) -> f64 {
        let target = self.targets[row];
        match loss {
            Loss::Errors => f64::from(answer.value != target),
            Loss::Squared => (answer.value - target) * (answer.value - target),
            Loss::Absolute => (answer.value - target).abs(),
            Loss::Brier => brier(answer.squares, share_of(target as u32), self.classes),
        }
    }

    /// Adds up the losses of the rows, each fraction of a row on its own.
    pub(crate) fn tally(&self, nodes: &Nodes, weights: &[f64], loss: Loss) -> Tally {
        let answers: Vec<Answer> = nodes.iter().map(Answer::of).collect();
        let mut tally =
            Tally { reaching: vec![0.0; nodes.count()], ending: vec![0.0; nodes.count()] };
        for (row, &weight) in weights.iter().enumerate().filter(|&(_, &weight)| weight > 0.0) {
            self.trace(nodes, row, |node, share, ends| {
                let at = node.id().index();
                let share_of = |class| {
                    let totals = node.class_totals();
                    let found = totals.binary_search_by_key(&class, |total| total.class);
                    found.map_or(0.0, |at| totals[at].weight / node.weight())
                };
                let amount = weight * share * self.loss(loss, row, answers[at], share_of);
                tally.reaching[at] += amount;
                if ends {
                    tally.ending[at] += amount;
                }
            });
        }
        tally
    }
}
