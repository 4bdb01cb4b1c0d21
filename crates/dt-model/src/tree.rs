use std::sync::Arc;

use dt_core::{Input, Result, Schema};

use crate::decision::Decision;
use crate::{Node, NodeId, Nodes, Record, predict, validate};

/// One fitted tree. Every node keeps its value, so that the tree can be read and pruned.
#[derive(Clone, Debug, PartialEq)]
pub struct Tree {
    pub(crate) schema: Arc<Schema>,
    pub(crate) nodes: Nodes,
    pub(crate) record: Record,
    pub(crate) decision: Decision,
    pub(crate) tested: Vec<bool>,
    pub(crate) layouts: predict::Layouts,
}

impl Tree {
    /// Checks `nodes` against `schema`, and makes them a model.
    ///
    /// # Errors
    /// If a node's condition, weight or value is invalid, or the record does not fit.
    pub fn new(schema: impl Into<Arc<Schema>>, nodes: Nodes, record: Record) -> Result<Self> {
        let schema = schema.into();
        let mut tested = vec![false; schema.fields().len()];
        validate::nodes(&nodes, &schema, false, &mut tested)?;
        validate::record(&record, &schema)?;
        let (decision, layouts) = Default::default();
        Ok(Self { schema, nodes, record, decision, tested, layouts })
    }

    /// The nodes.
    pub fn nodes(&self) -> &Nodes {
        &self.nodes
    }

    /// The root, from which every node can be reached.
    pub fn root(&self) -> Node<'_> {
        self.nodes.root()
    }

    /// The node where each row ends. A row that goes down several branches follows the heaviest.
    ///
    /// # Errors
    /// If a tested column is absent or holds another kind of value.
    pub fn apply(&self, rows: &impl Input) -> Result<Vec<NodeId>> {
        predict::ends(&self.nodes, &self.bind(rows)?)
    }
}
