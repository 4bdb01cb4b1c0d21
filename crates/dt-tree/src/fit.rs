use std::sync::Arc;

use dt_core::{Dataset, Observer, Result, Unobserved};
use dt_model::{Nodes, Record, Tree};
use dt_split::Criterion;
use dt_split::internal::{RankedTable, Search};

use crate::{MaxFeatures, TreeLearner, grow};

impl TreeLearner {
    /// Grows and prunes a tree.
    ///
    /// # Errors
    /// If a setting is out of range or does not suit the target, or the criterion fails.
    pub fn fit(&self, data: &Dataset) -> Result<Tree> {
        self.fit_observed(data, &Unobserved)
    }

    /// As [`fit`](Self::fit), with an observer that follows the work and can cancel it.
    ///
    /// # Errors
    /// Also if it is cancelled.
    pub fn fit_observed(&self, data: &Dataset, observer: &dyn Observer) -> Result<Tree> {
        let prepared = self.prepare(data)?;
        let nodes = prepared.grow(prepared.weights(), self.seed, observer)?;
        Tree::new(Arc::clone(prepared.data().schema()), nodes, prepared.record())
    }

    /// Checks the settings, and does the work that all trees on this dataset share.
    #[doc(hidden)]
    pub fn prepare(&self, data: &Dataset) -> Result<Prepared> {
        self.check_ranges()?;
        let columns = data.table().columns().len();
        if columns == 0 {
            return Err(dt_core::Error::NoColumns);
        }
        let searched_columns = self.max_features.unwrap_or(MaxFeatures::All).of(columns)?;
        let criterion =
            self.criterion.clone().unwrap_or_else(|| self.algorithm.default_criterion(data.task()));
        Search::check(data, &criterion, &self.rules(0.0))?;

        let class_weights =
            self.class_weights.as_ref().map(|weights| weights.resolve(data)).transpose()?;
        let factor = |row: usize| {
            class_weights
                .as_ref()
                .map_or(1.0, |factors| factors[data.target().codes()[row] as usize])
        };
        let weights = (0..data.rows()).map(|row| data.weight(row) * factor(row));
        let weighted = data.clone().with_weights(weights)?.without_weightless_levels()?;
        let (table, fingerprint) =
            rayon::join(|| RankedTable::new(weighted), || data.fingerprint());
        Ok(Prepared {
            learner: self.clone(),
            criterion,
            table,
            searched_columns,
            class_weights,
            fingerprint,
        })
    }
}

/// A learner with a rank-coded dataset: what the folds of a cross-validation and the trees of a
/// forest share.
#[derive(Debug)]
#[doc(hidden)]
pub struct Prepared {
    pub(crate) learner: TreeLearner,
    pub(crate) criterion: Criterion,
    pub(crate) table: RankedTable,
    pub(crate) searched_columns: usize,
    class_weights: Option<Vec<f64>>,
    fingerprint: u64,
}

impl Prepared {
    /// The dataset with [`weights`](Self::weights), and only the levels that have any.
    pub fn data(&self) -> &Dataset {
        self.table.data()
    }

    /// Each row's weight times that of its class.
    pub fn weights(&self) -> &[f64] {
        self.data().weights().unwrap_or_default()
    }

    pub fn criterion(&self) -> &Criterion {
        &self.criterion
    }

    /// Grows a tree on the rows with these weights. A row that has none in
    /// [`weights`](Self::weights) may have none here.
    pub fn grow(&self, weights: &[f64], seed: u64, observer: &dyn Observer) -> Result<Nodes> {
        grow::grow(self, weights, seed, true, observer)
    }

    /// The same tree on the calling thread alone, for when every thread has a tree to grow.
    pub fn grow_alone(&self, weights: &[f64], seed: u64, observer: &dyn Observer) -> Result<Nodes> {
        grow::grow(self, weights, seed, false, observer)
    }

    /// The record of a tree before any pruning.
    pub fn record(&self) -> Record {
        let mut record = Record::default();
        record.settings = self.learner.settings(&self.criterion);
        record.class_weights.clone_from(&self.class_weights);
        record.rows = self.table.training_rows() as u64;
        record.fingerprint = Some(self.fingerprint);
        record
    }
}
