use std::fmt;
use std::iter::repeat_n;
use std::sync::Arc;

use dt_core::internal;
use dt_core::internal::parallel::*;
use dt_core::{Derived, Error, Input, Result, Schema, limits};

use crate::credit::Credit;
use crate::decision::Decision;
use crate::link::Combination;
use crate::trees::Trees;
use crate::validate::{self, require};
use crate::vectors::Outputs;
use crate::{Link, NodeId, Nodes, Offset, Record, Tree, predict};

/// Any fitted model: some trees, and how their answers combine.
///
/// [`Tree`], [`Forest`](crate::Forest) and [`Boosted`](crate::Boosted) dereference to it. So they
/// have all its methods, and a function that takes `&model` also takes `&tree` and `&forest`.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub(crate) kind: Kind,
    pub(crate) schema: Arc<Schema>,
    pub(crate) trees: Trees,
    /// One for each tree; or none, and then there is one tree, which keeps every node's value.
    pub(crate) credits: Vec<Credit>,
    /// The scores that the trees add to. Without any, the trees are averaged.
    pub(crate) start: Vec<f64>,
    /// See [`Combination::trees_per_round`].
    pub(crate) trees_per_round: usize,
    pub(crate) link: Link,
    pub(crate) offset: Option<Offset>,
    pub(crate) quantiles: Vec<f64>,
    /// The length of one row's answer.
    pub(crate) width: usize,
    pub(crate) decision: Decision,
    pub(crate) record: Record,
    pub(crate) tested: Vec<bool>,
    pub(crate) layouts: predict::Layouts,
}

/// What a model is called, and so what may be done with it. Prediction does not depend on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// One tree.
    Tree,
    /// Several that are averaged.
    Forest,
    /// Several that are added up.
    Boosted,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Tree => "single tree",
            Self::Forest => "forest",
            Self::Boosted => "boosted model",
        })
    }
}

impl Model {
    /// A model that averages its trees. It is unfit for use until it is [checked](Self::checked).
    pub(crate) fn unchecked(
        kind: Kind,
        schema: Arc<Schema>,
        (trees, credits): (Vec<Nodes>, Vec<Credit>),
        record: Record,
    ) -> Self {
        let (start, link, offset, quantiles, decision, tested, layouts) = Default::default();
        let (trees, width) = (Trees::Own(trees), schema.outputs());
        Self {
            kind,
            schema,
            trees,
            credits,
            start,
            trees_per_round: 1,
            link,
            offset,
            quantiles,
            width,
            decision,
            record,
            tested,
            layouts,
        }
    }

    /// Checks all its parts against each other, and drops what many trees do not need.
    pub(crate) fn checked(self) -> Result<Self> {
        let outputs = Outputs::new(repeat_n(&*self.schema_of_trees()?, self.scores_per_tree()));
        self.checked_for(&outputs)
    }

    /// Over 1 only in a boosted model with vector leaves.
    pub(crate) fn scores_per_tree(&self) -> usize {
        self.start.len().max(1) / self.trees_per_round
    }

    /// The same, for nodes that hold these `outputs`.
    pub(crate) fn checked_for(mut self, outputs: &Outputs) -> Result<Self> {
        validate::record(&self.record, &self.schema)?;
        validate::credits(&self.credits, &self.schema)?;
        let (schema, trees) = (self.schema_of_trees()?, self.trees.make_own());
        require(!trees.is_empty(), "the model has no trees")?;
        Error::check_limit("trees", trees.len(), limits::TREES)?;
        self.tested = validate::trees(trees, &schema, outputs, !self.credits.is_empty())?;
        for column in schema.width()..self.tested.len() {
            schema.sources(column).for_each(|source| self.tested[source] |= self.tested[column]);
        }
        self.offset.iter().for_each(|offset| self.tested[offset.column] = true);
        Ok(self)
    }

    /// Trees that add to scores hold numbers, whatever the target is.
    fn schema_of_trees(&self) -> Result<Arc<Schema>> {
        if self.start.is_empty() {
            return Ok(Arc::clone(&self.schema));
        }
        self.schema.with_target(self.schema.target_name(), None).map(Arc::new)
    }

    /// Whether it is a tree, a forest or a boosted model.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The columns and the target that the model was trained on.
    #[inline]
    pub fn schema(&self) -> &Arc<Schema> {
        &self.schema
    }

    /// How the model came to be.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The column that a boosted model adds to its score. Every row that it predicts needs a value there.
    pub fn offset(&self) -> Option<Offset> {
        self.offset
    }

    /// The nodes of each tree.
    #[inline]
    pub fn trees(&self) -> &[Nodes] {
        self.trees.get()
    }

    /// The same, except that the nodes may hold the values of other targets too. Nothing is copied.
    #[doc(hidden)]
    pub fn splits(&self) -> &[Nodes] {
        match &self.trees {
            Trees::Own(trees) => trees,
            Trees::Shared { whole, .. } => whole.trees(),
        }
    }

    /// Each tree's number and importances. A single tree has none.
    #[doc(hidden)]
    pub fn credits(&self) -> &[Credit] {
        &self.credits
    }

    /// How the trees' answers become the model's.
    #[doc(hidden)]
    #[inline]
    pub fn combination(&self) -> Combination<'_> {
        let divisor = if self.start.is_empty() { self.trees().len() as f64 } else { 1.0 };
        let Self { ref start, trees_per_round, link, .. } = *self;
        Combination { start, trees_per_round, divisor, link }
    }

    /// A copy of one tree as a model of its own. One of many has no impurities and no scores, and its
    /// inner values are added up again from its leaves. A boosted one predicts what it adds to its score,
    /// or with vector leaves to the first class's: [`Boosted::tree_by_score`](crate::Boosted::tree_by_score) has all.
    ///
    /// # Errors
    /// If the model has no such tree.
    pub fn tree(&self, index: usize) -> Result<Tree> {
        self.part_of_tree(index, 0)
    }

    /// The same, for the score at this `place` in a boosted model's vector leaves.
    pub(crate) fn part_of_tree(&self, index: usize, place: usize) -> Result<Tree> {
        let nodes = match (self.splits().get(index), self.as_tree()) {
            (Some(_), Some(tree)) => return Ok(tree.clone()),
            (Some(nodes), None) => match &self.trees {
                Trees::Own(_) if nodes.vectors.is_empty() => nodes.with_inner_values()?,
                Trees::Own(_) => nodes.part(&(place..place + 1))?.with_inner_values()?,
                Trees::Shared { outputs, .. } => nodes.part(outputs)?.with_inner_values()?,
            },
            (None, Some(_)) => {
                return Err(Error::setting("tree", "is beyond the model's only tree"));
            }
            (None, None) => {
                let problem =
                    format!("is beyond the {}'s {} trees", self.kind, self.splits().len());
                return Err(Error::setting("tree", problem));
            }
        };
        let (scores, curve, cells) = Default::default();
        let mut record = Record { scores, curve, cells, ..self.record.clone() };
        record.class_weights.take_if(|_| !self.start.is_empty());
        Tree::new(self.schema_of_trees()?, nodes, record)
    }

    /// For each of the schema's [`fields`](Schema::fields), whether any node tests it or a column that
    /// is derived from it, or it is the [offset](Self::offset).
    pub fn tested_columns(&self) -> &[bool] {
        &self.tested[..self.schema.width()]
    }

    /// The same, and then whether any tests each derived column.
    #[doc(hidden)]
    pub fn all_tested(&self) -> &[bool] {
        &self.tested
    }

    /// Whether a column that nodes can test had missing values in training.
    #[doc(hidden)]
    pub fn had_missing_values(&self, column: usize) -> bool {
        let is_complete =
            self.schema.all_fields()[column].derived().is_some_and(Derived::is_complete);
        let mut sources = self.schema.sources(column).filter(|_| !is_complete);
        sources.any(|source| self.record.columns_with_gaps.binary_search(&source).is_ok())
    }

    /// For each tree, the node where each row ends, as [`Tree::apply`] finds it.
    ///
    /// # Errors
    /// As [`bind`](Self::bind), and if the result does not fit in memory.
    pub fn apply(&self, rows: &(impl Input + ?Sized)) -> Result<Vec<Vec<NodeId>>> {
        let table = self.bind(rows)?;
        // A system may grant each tree's share alone, and then fail to provide them all.
        internal::reserved::<NodeId>(&[(table.rows(), "rows"), (self.splits().len(), "trees")])?;
        self.splits().par_iter().map(|nodes| predict::ends(nodes, &table)).collect()
    }

    /// The number of leaves, over all trees.
    pub fn leaves(&self) -> usize {
        self.splits().iter().map(Nodes::leaves).sum()
    }

    /// The depth of the deepest leaf; a root is at 0.
    pub fn depth(&self) -> usize {
        self.splits().iter().map(Nodes::depth).max().unwrap_or(0)
    }

    /// The same model under [other names](Schema::renamed), to be shown or exported.
    #[doc(hidden)]
    pub fn renamed(self, columns: Option<&[String]>, classes: Option<&[String]>) -> Result<Self> {
        Ok(Self { schema: Arc::new(self.schema.renamed(columns, classes)?), ..self })
    }

    /// The same model with another record.
    ///
    /// # Errors
    /// If the record does not fit the schema.
    #[doc(hidden)]
    pub fn with_record(self, record: Record) -> Result<Self> {
        validate::record(&record, &self.schema)?;
        Ok(Self { record, ..self })
    }
}
