use std::sync::Arc;

use dt_core::internal;
use dt_core::{Error, Input, Result, Schema};
use rayon::prelude::*;

use crate::{Forest, NodeId, Nodes, Record, Tree, predict, validate};

/// A tree or a forest, as a model file holds it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Model {
    /// One tree.
    Tree(Tree),
    /// Several.
    Forest(Forest),
}

/// A borrowed tree or forest. Functions that work on either take `impl Into<ModelRef>`, so
/// `&tree`, `&forest` and `&model` all fit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ModelRef<'a> {
    /// One tree.
    Tree(&'a Tree),
    /// Several.
    Forest(&'a Forest),
}

impl<'a> ModelRef<'a> {
    /// The tree, if the model is a single one.
    pub fn as_tree(self) -> Option<&'a Tree> {
        if let Self::Tree(tree) = self { Some(tree) } else { None }
    }

    /// The forest, if the model is one.
    pub fn as_forest(self) -> Option<&'a Forest> {
        if let Self::Forest(forest) = self { Some(forest) } else { None }
    }

    /// The columns and the target that the model was trained on.
    pub fn schema(self) -> &'a Arc<Schema> {
        match self {
            Self::Tree(tree) => &tree.schema,
            Self::Forest(forest) => &forest.schema,
        }
    }

    /// How the model came to be.
    pub fn record(self) -> &'a Record {
        match self {
            Self::Tree(tree) => &tree.record,
            Self::Forest(forest) => &forest.record,
        }
    }

    /// The nodes of each tree.
    pub fn trees(self) -> &'a [Nodes] {
        match self {
            Self::Tree(tree) => std::slice::from_ref(&tree.nodes),
            Self::Forest(forest) => &forest.trees,
        }
    }

    /// A copy of one tree as a model of its own; see [`Forest::tree`].
    ///
    /// # Errors
    /// If the model has no such tree.
    pub fn tree(self, index: usize) -> Result<Tree> {
        match self {
            Self::Tree(tree) if index == 0 => Ok(tree.clone()),
            Self::Tree(_) => Err(Error::setting("tree", "is beyond the model's only tree")),
            Self::Forest(forest) => forest.tree(index),
        }
    }

    /// For each column of the schema, whether any node tests it.
    pub fn tested_columns(self) -> &'a [bool] {
        match self {
            Self::Tree(tree) => &tree.tested,
            Self::Forest(forest) => &forest.tested,
        }
    }

    /// For each tree, the node where each row ends, as [`Tree::apply`] finds it.
    ///
    /// # Errors
    /// As [`bind`](Self::bind), and if the result does not fit in memory.
    pub fn apply(self, rows: &impl Input) -> Result<Vec<Vec<NodeId>>> {
        let table = self.bind(rows)?;
        // A system may grant each tree's share alone, and then fail to provide them all.
        internal::reserved::<NodeId>(&[(table.rows(), "rows"), (self.trees().len(), "trees")])?;
        self.trees().par_iter().map(|nodes| predict::ends(nodes, &table)).collect()
    }

    /// The number of leaves, over all trees.
    pub fn leaves(self) -> usize {
        self.trees().iter().map(Nodes::leaves).sum()
    }

    /// The depth of the deepest leaf; a root is at 0.
    pub fn depth(self) -> usize {
        self.trees().iter().map(Nodes::depth).max().unwrap_or(0)
    }
}

impl Model {
    /// The same model with another record.
    ///
    /// # Errors
    /// If the record does not fit the schema.
    #[doc(hidden)]
    pub fn with_record(mut self, record: Record) -> Result<Self> {
        validate::record(&record, self.schema())?;
        match &mut self {
            Self::Tree(tree) => tree.record = record,
            Self::Forest(forest) => forest.record = record,
        }
        Ok(self)
    }
}

impl From<Tree> for Model {
    fn from(tree: Tree) -> Self {
        Self::Tree(tree)
    }
}

impl From<Forest> for Model {
    fn from(forest: Forest) -> Self {
        Self::Forest(forest)
    }
}

impl<'a> From<&'a Tree> for ModelRef<'a> {
    fn from(tree: &'a Tree) -> Self {
        Self::Tree(tree)
    }
}

impl<'a> From<&'a Forest> for ModelRef<'a> {
    fn from(forest: &'a Forest) -> Self {
        Self::Forest(forest)
    }
}

impl<'a> From<&'a Model> for ModelRef<'a> {
    fn from(model: &'a Model) -> Self {
        match model {
            Model::Tree(tree) => Self::Tree(tree),
            Model::Forest(forest) => Self::Forest(forest),
        }
    }
}
