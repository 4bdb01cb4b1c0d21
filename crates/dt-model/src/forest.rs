use std::sync::Arc;

use dt_core::{Error, Result, Schema, limits};
use rayon::prelude::*;

use crate::validate::{self, require};
use crate::{ClassTotal, Nodes, NodesBuilder, Record, Tree, Value};

/// What one tree of a forest brings besides its nodes. It is kept per tree, so that merged
/// shards report the same importances as a forest grown whole.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Credit {
    /// The tree's number in the run that grew it, which with the seed decides its draws.
    pub index: u32,
    /// For each tested column, in rising order: the impurity that its splits removed, as a
    /// mean over the tree's weight.
    pub impurity: Vec<(u32, f64)>,
    /// For each tested column, in rising order: how much worse the tree scored on its
    /// out-of-bag rows with that column shuffled. `None` if that was not measured.
    pub permutation: Option<Vec<(u32, f64)>>,
}

/// Trees whose predictions are averaged. They keep values only where a row can end.
#[derive(Clone, Debug, PartialEq)]
pub struct Forest {
    pub(crate) schema: Arc<Schema>,
    pub(crate) trees: Vec<Nodes>,
    credits: Vec<Credit>,
    pub(crate) record: Record,
    pub(crate) tested: Vec<bool>,
}

impl Forest {
    /// Checks the trees against `schema`, and makes them a model.
    ///
    /// # Errors
    /// If there are no trees or too many, or a node, a credit or the record is invalid.
    #[doc(hidden)]
    pub fn new(
        schema: impl Into<Arc<Schema>>,
        trees: Vec<(Nodes, Credit)>,
        record: Record,
    ) -> Result<Self> {
        let schema = schema.into();
        let columns = schema.fields().len();
        require(!trees.is_empty(), "the forest has no trees")?;
        Error::check_limit("trees", trees.len(), limits::TREES)?;
        validate::record(&record, &schema)?;
        let (mut trees, credits): (Vec<Nodes>, Vec<Credit>) = trees.into_iter().unzip();
        for amounts in
            credits.iter().flat_map(|c| [Some(&c.impurity), c.permutation.as_ref()]).flatten()
        {
            let valid =
                |&(column, amount): &(u32, f64)| (column as usize) < columns && amount.is_finite();
            require(amounts.iter().all(valid), "an importance is not finite or names no column")?;
        }

        let share = trees.len().div_ceil(rayon::current_num_threads());
        let check = |trees: &mut [Nodes]| {
            let mut tested = vec![false; columns];
            for nodes in trees {
                nodes.compact();
                validate::nodes(nodes, &schema, true, &mut tested)?;
            }
            Ok(tested)
        };
        let parts: Vec<Result<Vec<bool>>> = trees.par_chunks_mut(share).map(check).collect();
        let mut tested = vec![false; columns];
        for part in parts {
            tested.iter_mut().zip(part?).for_each(|(tested, here)| *tested |= here);
        }
        Ok(Self { schema, trees, credits, record, tested })
    }

    /// Each tree's number and importances.
    #[doc(hidden)]
    pub fn credits(&self) -> &[Credit] {
        &self.credits
    }

    /// The trees, without the rest.
    #[doc(hidden)]
    pub fn into_trees(self) -> Vec<(Nodes, Credit)> {
        self.trees.into_iter().zip(self.credits).collect()
    }

    /// One tree as a model of its own, with its inner values added up again from its leaves.
    /// It has no impurities and no scores.
    ///
    /// # Errors
    /// If the forest has no such tree.
    pub fn tree(&self, index: usize) -> Result<Tree> {
        let nodes = self.trees.get(index).ok_or_else(|| {
            Error::setting("tree", format!("is beyond the forest's {} trees", self.trees.len()))
        })?;
        let record = Record { scores: Vec::new(), ..self.record.clone() };
        Tree::new(Arc::clone(&self.schema), with_inner_values(nodes)?, record)
    }
}

fn with_inner_values(nodes: &Nodes) -> Result<Nodes> {
    let mut classes: Vec<Vec<ClassTotal>> = vec![Vec::new(); nodes.count()];
    let mut numbers = vec![0.0; nodes.count()];
    for node in nodes.iter().rev() {
        let at = node.id().index();
        match node.value() {
            Value::Classes(own) => classes[at] = own.to_vec(),
            Value::Number(own) => numbers[at] = own,
            Value::Dropped => {
                let mut below = Vec::new();
                for child in node.children() {
                    below.extend_from_slice(&classes[child.id().index()]);
                    numbers[at] += numbers[child.id().index()] * (child.weight() / node.weight());
                }
                below.sort_by_key(|entry| entry.class);
                let total = |same: &[ClassTotal]| ClassTotal {
                    class: same[0].class,
                    weight: same.iter().map(|entry| entry.weight).sum(),
                };
                classes[at] = below.chunk_by(|a, b| a.class == b.class).map(total).collect();
            }
        }
    }
    let mut builder = NodesBuilder::new();
    for (node, _) in nodes.walk() {
        let value = match &classes[node.id().index()][..] {
            [] => Value::Number(numbers[node.id().index()]),
            classes => Value::Classes(classes),
        };
        builder.push(node.condition().map(|test| test.into_owned()), node.weight(), None, value);
    }
    builder.finish()
}
