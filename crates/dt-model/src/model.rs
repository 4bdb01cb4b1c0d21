use std::sync::Arc;

use dt_core::internal;
use dt_core::{Error, Input, Result, Schema};
use rayon::prelude::*;

use crate::link::Combination;
use crate::{Boosted, Forest, Link, NodeId, Nodes, Record, Tree, predict, validate};

/// Any kind of model, as a model file holds it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Model {
    /// One tree.
    Tree(Tree),
    /// Several that are averaged.
    Forest(Forest),
    /// Several that are added up.
    Boosted(Boosted),
}

/// A borrowed model. Functions that work on any kind take `impl Into<ModelRef>`, so
/// `&tree`, `&forest` and `&model` all fit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ModelRef<'a> {
    /// One tree.
    Tree(&'a Tree),
    /// Several that are averaged.
    Forest(&'a Forest),
    /// Several that are added up.
    Boosted(&'a Boosted),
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

    /// The boosted model, if it is one.
    pub fn as_boosted(self) -> Option<&'a Boosted> {
        if let Self::Boosted(boosted) = self { Some(boosted) } else { None }
    }

    /// How the trees' answers become the model's.
    #[doc(hidden)]
    #[inline]
    pub fn combination(self) -> Combination<'a> {
        match self {
            Self::Boosted(boosted) => {
                Combination { start: boosted.start(), divisor: 1.0, link: boosted.link() }
            }
            _ => {
                Combination { start: &[], divisor: self.trees().len() as f64, link: Link::Identity }
            }
        }
    }

    /// The columns and the target that the model was trained on.
    pub fn schema(self) -> &'a Arc<Schema> {
        match self {
            Self::Tree(tree) => &tree.schema,
            Self::Forest(forest) => &forest.schema,
            Self::Boosted(boosted) => &boosted.schema,
        }
    }

    /// How the model came to be.
    pub fn record(self) -> &'a Record {
        match self {
            Self::Tree(tree) => &tree.record,
            Self::Forest(forest) => &forest.record,
            Self::Boosted(boosted) => &boosted.record,
        }
    }

    /// The nodes of each tree.
    pub fn trees(self) -> &'a [Nodes] {
        match self {
            Self::Tree(tree) => std::slice::from_ref(&tree.nodes),
            Self::Forest(forest) => &forest.trees.nodes,
            Self::Boosted(boosted) => &boosted.trees.nodes,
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
            Self::Boosted(boosted) => boosted.tree(index),
        }
    }

    /// For each column of the schema, whether any node tests it.
    pub fn tested_columns(self) -> &'a [bool] {
        match self {
            Self::Tree(tree) => &tree.tested,
            Self::Forest(forest) => &forest.trees.tested,
            Self::Boosted(boosted) => &boosted.trees.tested,
        }
    }

    pub(crate) fn layouts(self) -> &'a predict::Layouts {
        match self {
            Self::Tree(tree) => &tree.layouts,
            Self::Forest(forest) => &forest.trees.layouts,
            Self::Boosted(boosted) => &boosted.trees.layouts,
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
    /// The same model under [other names](Schema::renamed), to be shown or exported.
    #[doc(hidden)]
    pub fn renamed(
        mut self,
        columns: Option<&[String]>,
        classes: Option<&[String]>,
    ) -> Result<Self> {
        let schema = Arc::new(self.schema().renamed(columns, classes)?);
        match &mut self {
            Self::Tree(tree) => tree.schema = schema,
            Self::Forest(forest) => forest.schema = schema,
            Self::Boosted(boosted) => boosted.schema = schema,
        }
        Ok(self)
    }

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
            Self::Boosted(boosted) => boosted.record = record,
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

impl From<Boosted> for Model {
    fn from(boosted: Boosted) -> Self {
        Self::Boosted(boosted)
    }
}

impl<'a> From<&'a Boosted> for ModelRef<'a> {
    fn from(boosted: &'a Boosted) -> Self {
        Self::Boosted(boosted)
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
            Model::Boosted(boosted) => Self::Boosted(boosted),
        }
    }
}
