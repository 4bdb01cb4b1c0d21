//! The trees of a model that has many.

use std::sync::Arc;

use dt_core::{Error, Result, Schema, limits};
use rayon::prelude::*;

use crate::predict::Layouts;
use crate::quantiles::KeptTargets;
use crate::validate::{self, require};
use crate::{ClassTotal, Nodes, NodesBuilder, Record, Tree, Value};

/// What one of many trees brings besides its nodes. It is kept per tree, so that merged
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
    /// The targets in its leaves, if a forest kept them.
    pub targets: Option<KeptTargets>,
}

/// They keep values only where a row can end.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trees {
    pub(crate) nodes: Vec<Nodes>,
    pub(crate) credits: Vec<Credit>,
    pub(crate) tested: Vec<bool>,
    pub(crate) layouts: Layouts,
}

impl Trees {
    pub(crate) fn new(schema: &Schema, trees: Vec<(Nodes, Credit)>) -> Result<Self> {
        let columns = schema.fields().len();
        require(!trees.is_empty(), "the model has no trees")?;
        Error::check_limit("trees", trees.len(), limits::TREES)?;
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
                validate::nodes(nodes, schema, true, &mut tested)?;
            }
            Ok(tested)
        };
        let parts: Vec<Result<Vec<bool>>> = trees.par_chunks_mut(share).map(check).collect();
        let mut tested = vec![false; columns];
        for part in parts {
            tested.iter_mut().zip(part?).for_each(|(tested, here)| *tested |= here);
        }
        Ok(Self { nodes: trees, credits, tested, layouts: Layouts::default() })
    }

    /// One as a model of its own. An error names the `kind` of model that it is from.
    pub(crate) fn one(
        &self,
        index: usize,
        kind: &str,
        schema: Arc<Schema>,
        record: Record,
    ) -> Result<Tree> {
        let nodes = self.nodes.get(index).ok_or_else(|| {
            Error::setting("tree", format!("is beyond the {kind}'s {} trees", self.nodes.len()))
        })?;
        Tree::new(
            schema,
            with_inner_values(nodes)?,
            Record { scores: Vec::new(), curve: Vec::new(), ..record },
        )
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
