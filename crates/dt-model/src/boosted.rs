//! What a boosted model has besides its trees, and the methods that only it has.

use std::sync::Arc;

use dt_core::{Error, Result, Schema};

use crate::credit::Credit;
use crate::validate::require;
use crate::{Boosted, Kind, Link, Model, Nodes, Offset, Record, Tree};

/// How a boosted model's trees become its prediction.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Head {
    pub link: Link,
    pub start: Vec<f64>,
    pub offset: Option<Offset>,
    /// Under [`Link::Sort`], the rising level of each score.
    pub quantiles: Vec<f64>,
}

impl Head {
    fn check(&self, schema: &Schema) -> Result<()> {
        let Self { link, start, offset, quantiles } = self;
        let scores = match (link, schema.class_count(), quantiles.len()) {
            (Link::Softmax | Link::Sigmoid, scores @ 2.., 0) | (Link::Sort, 0, scores @ 2..) => {
                scores
            }
            (Link::Logistic, 2, 0) => 1,
            (_, 0, 0) if !matches!(link, Link::Logistic | Link::Softmax | Link::Sort) => 1,
            _ => return Err(Error::InvalidModel("the link does not suit the target".into())),
        };
        let is_start = start.len() == scores && start.iter().all(|score| score.is_finite());
        require(is_start, "the start is not one finite number for each score")?;
        let do_rise = [&[0.0], &quantiles[..], &[1.0]].concat().is_sorted_by(|a, b| a < b);
        require(do_rise, "the quantiles do not rise from above 0 to below 1")?;
        let suits = |offset: Offset| offset.suits(schema) && (scores == 1 || *link == Link::Sort);
        require(offset.is_none_or(suits), "the offset does not suit the columns or the link")
    }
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
        Self::with_head(schema, Head { link, start, ..Head::default() }, trees, record)
    }

    /// The same, with any offset and quantiles.
    #[doc(hidden)]
    pub fn with_head(
        schema: impl Into<Arc<Schema>>,
        head: Head,
        trees: Vec<(Nodes, Credit)>,
        record: Record,
    ) -> Result<Self> {
        let schema = schema.into();
        head.check(&schema)?;
        let Head { link, start, offset, quantiles } = head;
        // The checks hold every node of every tree to the first one's kind.
        let has_vectors = trees.first().is_some_and(|(nodes, _)| !nodes.vectors.is_empty());
        let trees_per_round = if has_vectors { 1 } else { start.len() };
        require(trees.len().is_multiple_of(trees_per_round), "the last round lacks trees")?;
        let model = Model::unchecked(Kind::Boosted, schema, trees.into_iter().unzip(), record);
        let width = model.width.max(quantiles.len());
        Model { start, trees_per_round, link, offset, quantiles, width, ..model }
            .checked()?
            .try_into()
    }

    #[doc(hidden)]
    pub fn head(&self) -> Head {
        let Model { link, ref start, offset, ref quantiles, .. } = **self;
        Head { link, start: start.clone(), offset, quantiles: quantiles.clone() }
    }

    /// From the scores to the prediction.
    pub fn link(&self) -> Link {
        self.link
    }

    /// The scores before the first round: one, or one for each of many classes or several quantiles.
    pub fn start(&self) -> &[f64] {
        &self.start
    }

    /// With one tree a round, each adds to all the scores. Otherwise there is one for each score, and
    /// tree `i` adds to score `i % trees_per_round()`.
    pub fn trees_per_round(&self) -> usize {
        self.trees_per_round
    }

    /// A copy of one [tree](Model::tree) for each score that it adds to, which with vector leaves is
    /// every class's.
    ///
    /// # Errors
    /// If the model has no such tree.
    pub fn tree_by_score(&self, index: usize) -> Result<Vec<Tree>> {
        (0..self.scores_per_tree()).map(|place| self.part_of_tree(index, place)).collect()
    }

    /// The number of rounds.
    pub fn rounds(&self) -> usize {
        self.trees().len() / self.trees_per_round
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
        let trees = self.trees_with_credits().take(rounds * self.trees_per_round).collect();
        let mut record = self.record.clone();
        if rounds < self.rounds() {
            record.scores.clear();
            record.cells.clear();
            record.settings.insert("rounds".into(), rounds.to_string());
        }
        Self::with_head(Arc::clone(&self.schema), self.head(), trees, record)?.trimmed()
    }

    /// A copy of each tree.
    #[doc(hidden)]
    pub fn trees_with_credits(&self) -> impl Iterator<Item = (Nodes, Credit)> {
        self.trees().iter().cloned().zip(self.credits().iter().cloned())
    }
}
