//! One tree for several targets. It is grown once, and then given the values of each.

use std::sync::Arc;

use dt_core::{Dataset, Error, Observed, Observer, Result, Route};
use dt_model::{Joint, Model, Nodes, NodesBuilder, Record, Tree};
use dt_split::internal::{Member, NodeRows, Search};

use crate::grow::Tools;
use crate::internal::Prepared;
use crate::pruner::{Fitted, rows_with_weight};
use crate::{Algorithm, Cost, Pruning, TreeLearner};

impl TreeLearner {
    /// Grows one tree for all the [targets](Dataset::and_target) of `data`. A split's score is the
    /// mean of the criterion's for each, so numbers should have like scales.
    ///
    /// ```
    /// use dt_tree::{Dataset, Target, TreeLearner};
    ///
    /// let data = Dataset::builder().numeric("hour", [6, 12, 18]).numbers("heat", [9, 21, 15]).build()?;
    /// let data = data.and_target("wind", Target::from_numbers([4, 9, 2]))?;
    ///
    /// let tree = TreeLearner::cart().fit_joint(&data)?;
    /// assert_eq!(tree.model("wind")?.predict(&data)?.numbers(), [4.0, 9.0, 2.0]);
    /// # Ok::<(), dt_tree::Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`fit`](Self::fit). Several targets need CART without directions, and any pruning must be by
    /// cost-complexity on the impurity.
    pub fn fit_joint<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Joint> {
        let Observed { data, observer } = data.into();
        Joint::new(self.fit_each(data, observer)?.into_iter().map(Model::from).collect())
    }

    /// A tree for each target.
    pub(crate) fn fit_each(&self, data: &Dataset, observer: &dyn Observer) -> Result<Vec<Tree>> {
        let prepared = self.prepare(data)?;
        let Fitted { each, choice } =
            prepared.fit(prepared.weights(), self.settings.seed, true, observer)?;
        let tree = |((nodes, mut record), data): ((Nodes, Record), &Dataset)| {
            choice.iter().for_each(|choice| choice.write(&mut record));
            Tree::new(Arc::clone(data.schema()), nodes, record)?.trimmed()
        };
        each.into_iter().zip(prepared.records()).zip(prepared.targets()).map(tree).collect()
    }
}

pub(crate) fn check_several_targets(algorithm: Algorithm, pruning: &Pruning) -> Result<()> {
    let refuse =
        |name, needed| Err(Error::setting(name, format!("must be {needed} for several targets")));
    match pruning {
        _ if algorithm != Algorithm::Cart => refuse("algorithm", "cart"),
        Pruning::None | Pruning::CostComplexity { cost: Cost::Impurity, .. } => Ok(()),
        Pruning::CostComplexity { .. } => refuse("cost", "the impurity"),
        _ => refuse("prune", "cost-complexity or none"),
    }
}

impl Prepared {
    /// For each target, these nodes as they predict it. They were grown on the rows with `weights`.
    pub(crate) fn for_each_target(&self, nodes: Nodes, weights: &[f64]) -> Result<Vec<Nodes>> {
        if !self.data().has_several_targets() {
            return Ok(vec![self.shrink(nodes)?]);
        }
        self.with_values(&nodes, weights)?.into_iter().map(|nodes| self.shrink(nodes)).collect()
    }

    /// Takes the rows down the tree, and sums up each node as a tree of each target alone would.
    fn with_values(&self, nodes: &Nodes, weights: &[f64]) -> Result<Vec<Nodes>> {
        let (criterion, rules) = (&self.criterion_of_each, self.settings.rules(0.0));
        let searches =
            self.targets().iter().map(|data| Search::new(&self.table, data, criterion, rules, 0));
        let mut parts =
            Vec::from_iter(searches.map(|it| (it, NodesBuilder::with_capacity(nodes.count()))));
        let (mut pending, mut tools) = (vec![rows_with_weight(weights)], Tools::default());
        for (node, _) in nodes.walk() {
            let (rows, condition) = (pending.pop().unwrap_or_default(), node.condition());
            for ((search, tree), data) in parts.iter_mut().zip(self.targets()) {
                let members = rows.iter().map(|&row| Member::new(data, row, weights[row]));
                tools.node.load(search, NodeRows::of(members.collect()))?;
                tree.push(
                    condition.as_deref().cloned(),
                    node.weight(),
                    node.impurity(),
                    tools.value(),
                );
            }
            if let Some(condition) = condition {
                let values = self.data().table().columns()[condition.column()].kept();
                let goes_left = |&row: &usize| condition.route(values[row]) == Route::Branch(0);
                let (left, right) = rows.into_iter().partition(goes_left);
                pending.extend([right, left]);
            }
        }
        parts.into_iter().map(|(_, tree)| tree.finish()).collect()
    }
}
