//! One tree for several targets. It is grown once, and then given a vector of their values.

use std::borrow::Cow;
use std::sync::Arc;

use dt_core::internal::rows_with_weight;
use dt_core::{Dataset, Error, Observed, Result, Route};
use dt_model::internal::Outputs;
use dt_model::{ClassTotal, Joint, Nodes, Record, Value};
use dt_split::internal::{Member, NodeRows, Objective};

use crate::grow::Tools;
use crate::internal::Prepared;
use crate::pruner::{Fitted, Pruner};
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
    /// As [`fit`](Self::fit). Several targets need CART without monotonic constraints, and any
    /// pruning must be by cost-complexity on the impurity.
    pub fn fit_joint<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Joint> {
        let Observed { data, observer } = data.into();
        let prepared = self.prepare(data)?;
        let Fitted { nodes, choice } =
            prepared.fit(prepared.weights(), self.settings.seed, true, observer)?;
        let target = |(data, mut record): (&Dataset, Record)| {
            choice.iter().for_each(|choice| choice.write(&mut record));
            (Arc::clone(data.schema()), Vec::new(), record)
        };
        Joint::fitted(vec![nodes], prepared.targets().iter().zip(prepared.records()).map(target))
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
    /// Where each target is in a node's value.
    pub fn outputs(&self) -> Outputs {
        Outputs::new(self.targets().iter().map(|data| &**data.schema()))
    }

    /// For each target, these nodes as they predict it alone.
    pub fn parts<'a>(&self, nodes: &'a Nodes) -> Result<Vec<Cow<'a, Nodes>>> {
        match self.outputs().each() {
            [_] => Ok(vec![Cow::Borrowed(nodes)]),
            each => each.iter().map(|outputs| nodes.part(outputs).map(Cow::Owned)).collect(),
        }
    }

    /// These nodes with their final values for all targets. They were grown on the rows with `weights`.
    pub(crate) fn with_values(&self, nodes: Nodes, weights: &[f64]) -> Result<Nodes> {
        if !self.data().has_several_targets() {
            return self.shrink(nodes);
        }
        let shrinks = self.settings.shrink.is_some_and(|strength| strength > 0.0);
        // A forest drops its inner values, so only shrinkage or the choice of α could want them.
        let with_inner = self.settings.trees.is_none()
            || shrinks
            || matches!(self.pruner, Pruner::CrossValidated(_));
        let nodes = self.with_vectors(&nodes, weights, with_inner)?;
        if !shrinks {
            return Ok(nodes);
        }
        let each = self.parts(&nodes)?.into_iter().map(|part| self.shrink(part.into_owned()));
        let each = each.collect::<Result<Vec<_>>>()?;
        Nodes::stacked(&Vec::from_iter(&each), &self.outputs())
    }

    /// Takes the rows down the tree once, and sums up each node as a tree of each target alone would.
    fn with_vectors(&self, nodes: &Nodes, weights: &[f64], with_inner: bool) -> Result<Nodes> {
        let objective = |data| (data, Objective::new(data, &self.criterion_of_each));
        let (objectives, outputs) =
            (Vec::from_iter(self.targets().iter().map(objective)), self.outputs());
        let (mut pending, mut tools) = (vec![rows_with_weight(weights)], Tools::default());
        nodes.with_values(|vector, node| {
            let rows = pending.pop().unwrap_or_default();
            if let Some(condition) = node.condition() {
                let values = self.data().table().columns()[condition.column()].kept();
                let goes_left = |&row: &usize| condition.route(values[row]) == Route::Branch(0);
                let (left, right) = rows.iter().copied().partition(goes_left);
                pending.extend([right, left]);
                if !with_inner {
                    return Ok(Value::Dropped);
                }
            }
            for ((data, objective), outputs) in objectives.iter().zip(outputs.each()) {
                let (target, weight) = (data.target(), node.weight());
                match (&rows[..], target.codes()) {
                    // Most leaves of a deep tree have one row, which needs no sums.
                    (&[row], []) => vector.add(Value::Number(target.value(row)), weight, outputs),
                    (&[row], codes) => {
                        let class = ClassTotal { class: codes[row], weight };
                        vector.add(Value::Classes(&[class]), weight, outputs);
                    }
                    _ => {
                        let members = rows.iter().map(|&row| Member::new(data, row, weights[row]));
                        tools.node.load(objective, NodeRows::of(members.collect()))?;
                        vector.add(tools.value(), weight, outputs);
                    }
                }
            }
            Ok(vector.value())
        })
    }
}
