use std::sync::Arc;

use dt_core::{Result, Schema};

use crate::decision::Decision;
use crate::trees::{Credit, Trees};
use crate::validate::{self, require};
use crate::{Nodes, Record, Tree};

/// Trees whose predictions are averaged. They keep values only where a row can end.
#[derive(Clone, Debug, PartialEq)]
pub struct Forest {
    pub(crate) schema: Arc<Schema>,
    pub(crate) trees: Trees,
    pub(crate) record: Record,
    pub(crate) decision: Decision,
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
        require(!trees.is_empty(), "the forest has no trees")?;
        validate::record(&record, &schema)?;
        let keepers = trees.iter().filter(|(_, credit)| credit.targets.is_some()).count();
        let is_whole = keepers == trees.len() && schema.classes().is_none();
        require(keepers == 0 || is_whole, "targets are kept, but not by every tree of numbers")?;
        Ok(Self {
            trees: Trees::new(&schema, trees)?,
            schema,
            record,
            decision: Decision::default(),
        })
    }

    /// Each tree's number and importances.
    #[doc(hidden)]
    pub fn credits(&self) -> &[Credit] {
        &self.trees.credits
    }

    /// The trees, without the rest.
    #[doc(hidden)]
    pub fn into_trees(self) -> Vec<(Nodes, Credit)> {
        self.trees.nodes.into_iter().zip(self.trees.credits).collect()
    }

    /// One tree as a model of its own, with its inner values added up again from its leaves.
    /// It has no impurities and no scores.
    ///
    /// # Errors
    /// If the forest has no such tree.
    pub fn tree(&self, index: usize) -> Result<Tree> {
        self.trees.one(index, "forest", Arc::clone(&self.schema), self.record.clone())
    }
}
