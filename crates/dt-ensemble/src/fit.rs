use dt_core::internal::Unobserved;
use dt_core::{Dataset, Error, Observer, Result, Task};
use dt_model::internal::{Credit, KeptTargets};
use dt_model::{Forest, Nodes};
use dt_tree::internal::{Prepared, Tasks};
use rayon::prelude::*;

use crate::left_out::LeftOut;
use crate::out_of_bag::{Voters, require_lone_rows};
use crate::permutation::Shuffler;
use crate::sampling::{Purpose, Sampler};
use crate::{Bootstrap, ForestLearner};

impl ForestLearner {
    /// Grows the forest, its trees in parallel.
    ///
    /// # Errors
    /// If a setting, of the forest or of its trees, is out of range or does not suit the data.
    pub fn fit(&self, data: &Dataset) -> Result<Forest> {
        self.fit_observed(data, &Unobserved)
    }

    /// As [`fit`](Self::fit), with an observer that hears of each finished tree and can cancel.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), and [`Error::Cancelled`].
    pub fn fit_observed(&self, data: &Dataset, observer: &dyn Observer) -> Result<Forest> {
        self.range()?;
        let prepared = self.tree_learner(data.task()).prepare(data)?;
        self.fit_prepared(&prepared, data, prepared.weights(), observer)
    }

    /// Grows the forest on the rows of `data` that have `weights`, which include the class weights.
    #[doc(hidden)]
    pub fn fit_prepared(
        &self,
        prepared: &Prepared,
        data: &Dataset,
        weights: &[f64],
        observer: &dyn Observer,
    ) -> Result<Forest> {
        let (range, sampling, learner) = (self.range()?, self.sampling(), self.tree());
        // Scores go by the rows' own weights, and draws by those with the class weights.
        let data = &data.with_schema(prepared.data().schema())?;
        let mut record = prepared.record();
        record.settings.extend(sampling.settings());
        record.settings.insert("trees".into(), self.trees.to_string());
        if let Some(rows) = learner.validation_rows() {
            // Shards that were pruned on different rows must not merge.
            record.settings.insert("validation".into(), format!("{:016x}", rows.fingerprint()));
        }
        if self.keeps_targets {
            if data.task() != Task::Regression {
                return Err(Error::setting(
                    "keep_targets",
                    "is for numbers, and the target has classes",
                ));
            }
            record.settings.insert("keep_targets".into(), true.to_string());
        }

        let sampler = Sampler::new(sampling, data, weights)?;
        if sampling.bootstrap == Bootstrap::Balanced && record.class_weights.is_some() {
            let problem = "cannot be balanced together with class weights, which it would undo";
            return Err(Error::setting("bootstrap", problem));
        }
        if self.permutes && sampler.takes_every_row() {
            let problem = "needs rows that trees leave out: use a bootstrap or a smaller sample";
            return Err(Error::setting("oob_importance", problem));
        }
        if self.permutes {
            require_lone_rows("oob_importance", data)?;
        }
        let shuffler = self.permutes.then(|| Shuffler::new(data, weights, learner.chosen_score()));
        let scores =
            self.scores_out_of_bag && !sampler.takes_every_row() && data.held_back_by().is_none();

        let tasks = Tasks::new(observer, range.len());
        let grow = |index: usize| {
            let drawn = sampler.draw(index);
            let seed = sampling.seed_of(index, Purpose::Growth);
            let fitted = tasks
                .run(|in_parallel, observer| prepared.fit(&drawn, seed, in_parallel, observer));
            let mut nodes = fitted?.nodes;
            let mut credit = Credit::default();
            credit.index = index as u32;
            credit.impurity = nodes.impurity_credit();
            nodes.compact();
            credit.permutation = shuffler.as_ref().map(|shuffler| {
                shuffler.losses(&nodes, &drawn, sampling.seed_of(index, Purpose::Permutation))
            });
            credit.targets =
                self.keeps_targets.then(|| targets(&nodes, data, &drawn)).transpose()?;
            Ok(((nodes, credit), scores.then(|| LeftOut::new(&drawn))))
        };
        let (trees, left_out): (Vec<_>, Vec<_>) =
            range.into_par_iter().with_max_len(1).map(grow).collect::<Result<_>>()?;

        if scores {
            let pairs = trees.iter().zip(left_out.into_iter().flatten());
            let voters = Voters(pairs.map(|((nodes, _), rows)| (nodes, rows)).collect());
            record.scores.extend(voters.scores(data, weights, observer)?);
        }
        Forest::new(data.schema().clone(), trees, record)
    }
}

/// Those of the rows that have `weights`.
fn targets(nodes: &Nodes, data: &Dataset, weights: &[f64]) -> Result<KeptTargets> {
    let (columns, targets) = (data.table().columns(), data.target().numbers());
    let rows = (0..data.rows()).filter(|&row| weights[row] > 0.0);
    let rows =
        rows.map(|row| (nodes.end(|at| columns[at].values()[row]), targets[row], weights[row]));
    KeptTargets::of_rows(nodes, rows.collect())
}
