use std::sync::Arc;

use dt_core::{Error, Result, Schema};

use crate::decision::Decision;
use crate::trees::{Credit, Trees};
use crate::validate::{self, require};
use crate::{Link, Nodes, Record, Tree};

/// Trees of numbers that are added up, each correcting those before it. Every *round* has a tree
/// for each score.
#[derive(Clone, Debug, PartialEq)]
pub struct Boosted {
    pub(crate) schema: Arc<Schema>,
    pub(crate) trees: Trees,
    pub(crate) record: Record,
    pub(crate) decision: Decision,
    start: Vec<f64>,
    link: Link,
}

impl Boosted {
    /// Checks the trees against `schema`, and makes them a model.
    ///
    /// # Errors
    /// If the link, the start and the trees do not fit the schema or each other, or a node, a
    /// credit or the record is invalid.
    #[doc(hidden)]
    pub fn new(
        schema: impl Into<Arc<Schema>>,
        link: Link,
        start: Vec<f64>,
        trees: Vec<(Nodes, Credit)>,
        record: Record,
    ) -> Result<Self> {
        let schema = schema.into();
        let scores = match (link, schema.class_count()) {
            (Link::Identity | Link::Exp, 0) | (Link::Logistic, 2) => 1,
            (Link::Softmax, classes @ 2..) => classes,
            _ => return Err(Error::InvalidModel("the link does not suit the target".into())),
        };
        let is_start = start.len() == scores && start.iter().all(|score| score.is_finite());
        require(is_start, "the start is not one finite number for each score")?;
        require(trees.len().is_multiple_of(scores), "the last round lacks trees")?;
        validate::record(&record, &schema)?;
        let trees = Trees::new(&of_numbers(&schema)?, trees)?;
        Ok(Self { schema, trees, record, decision: Decision::default(), start, link })
    }

    /// From the scores to the prediction.
    pub fn link(&self) -> Link {
        self.link
    }

    /// The scores before the first round: one, or under [`Link::Softmax`] one for each class.
    /// Tree `i` adds to score `i % start().len()`.
    pub fn start(&self) -> &[f64] {
        &self.start
    }

    /// The number of rounds.
    pub fn rounds(&self) -> usize {
        self.trees.nodes.len() / self.start.len()
    }

    /// The model as it was after this many rounds.
    ///
    /// # Errors
    /// If that is none or more than it has, or the model is calibrated or has a threshold.
    pub fn first_rounds(&self, rounds: usize) -> Result<Self> {
        if !(1..=self.rounds()).contains(&rounds) {
            let problem = format!("must be from 1 to the model's {}, not {rounds}", self.rounds());
            return Err(Error::setting("rounds", problem));
        }
        self.decision.refuse("leaving rounds out")?;
        let trees = self.trees_with_credits().take(rounds * self.start.len()).collect();
        let mut record = self.record.clone();
        if rounds < self.rounds() {
            record.scores.clear();
            record.settings.insert("rounds".into(), rounds.to_string());
        }
        Self::new(Arc::clone(&self.schema), self.link, self.start.clone(), trees, record)?.trimmed()
    }

    /// One tree as a model of its own, which predicts what it adds to its score.
    ///
    /// # Errors
    /// If there is no such tree.
    pub fn tree(&self, index: usize) -> Result<Tree> {
        let record = Record { class_weights: None, ..self.record.clone() };
        self.trees.one(index, "model", Arc::new(of_numbers(&self.schema)?), record)
    }

    /// Each tree's number and importances.
    #[doc(hidden)]
    pub fn credits(&self) -> &[Credit] {
        &self.trees.credits
    }

    /// A copy of each tree.
    #[doc(hidden)]
    pub fn trees_with_credits(&self) -> impl Iterator<Item = (Nodes, Credit)> {
        self.trees.nodes.iter().cloned().zip(self.credits().iter().cloned())
    }
}

/// The schema of the trees.
fn of_numbers(schema: &Schema) -> Result<Schema> {
    schema.with_target(schema.target_name(), None)
}
