use dt_core::internal::reserved;
use dt_core::{Dataset, Error, Observed, Observer, Result, Task};
use dt_model::internal::{Credit, KeptTargets};
use dt_model::{Forest, Joint, Model, Nodes, Record};
use dt_tree::internal::{Prepared, Tasks};
use rayon::prelude::*;

use crate::left_out::LeftOut;
use crate::out_of_bag::{Voters, require_lone_rows};
use crate::permutation::Shuffler;
use crate::sampling::{Purpose, Sampler, Sampling, balanced};
use crate::{Bootstrap, ForestLearner};

impl ForestLearner {
    /// Grows the forest, its trees in parallel, on a `&Dataset` or one that is
    /// [observed](Dataset::observed). The observer hears of each finished tree.
    ///
    /// # Errors
    /// If a setting, of the forest or of its trees, is out of range or does not suit the data, or the
    /// fit is cancelled.
    pub fn fit<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Forest> {
        let Observed { data, observer } = data.into();
        data.check_one_target("fit, unlike fit_joint,")?;
        Ok(self.fit_each(data, observer)?.remove(0))
    }

    /// Grows one forest for all the targets of `data`, of trees as from
    /// [`TreeLearner::fit_joint`](crate::TreeLearner::fit_joint).
    ///
    /// # Errors
    /// As there, and if there are several targets and the bootstrap is balanced.
    pub fn fit_joint<'a>(&self, data: impl Into<Observed<'a>>) -> Result<Joint> {
        let Observed { data, observer } = data.into();
        Joint::new(self.fit_each(data, observer)?.into_iter().map(Model::from).collect())
    }

    fn fit_each(&self, data: &Dataset, observer: &dyn Observer) -> Result<Vec<Forest>> {
        let prepared = self.tree_learner(data.task()).prepare(data)?;
        self.fit_prepared(&prepared, data, prepared.weights(), observer)
    }

    /// Grows the forest on the rows of `data` that have `weights`, which include the class weights, and
    /// returns it for each target.
    #[doc(hidden)]
    pub fn fit_prepared(
        &self,
        prepared: &Prepared,
        data: &Dataset,
        weights: &[f64],
        observer: &dyn Observer,
    ) -> Result<Vec<Forest>> {
        let (range, mut records) = (self.range()?, prepared.records());
        let sampling = self.sampling().of(prepared.data());
        // Scores go by the rows' own weights, and draws by those with the class weights.
        let data = &data.with_schema(prepared.data().schema())?;
        let sampler = Sampler::new(sampling, data.target().codes(), weights)?;
        self.check(data, &sampler, &records[0])?;
        records.iter_mut().for_each(|record| self.write(sampling, record));
        let (targets, score) = (data.by_target()?, self.tree.settings.score);
        let shuffler =
            |data| self.tree.settings.oob_importance.then(|| Shuffler::new(data, weights, score));
        let shufflers = Vec::from_iter(targets.iter().map(shuffler));
        let scores =
            self.oob_score && !sampler.takes_every_row() && require_lone_rows("", data).is_ok();
        let leaves_out = scores || self.tree.settings.oob_importance;
        let copies = leaves_out.then(|| data.copies()).flatten();

        let tasks = Tasks::new(observer, range.len());
        let grow = |index: usize| {
            let mut drawn = sampler.draw(index);
            let left_out = leaves_out.then(|| LeftOut::new(&drawn, copies));
            if self.tree.settings.balance_draws {
                drawn = balanced(&drawn, data).into();
            }
            let seed = sampling.seed_of(index, Purpose::Growth);
            let fitted = tasks
                .run(|in_parallel, observer| prepared.fit(&drawn, seed, in_parallel, observer))?;
            let credited = |((mut nodes, data), shuffler): ((Nodes, _), &Option<Shuffler<'_>>)| {
                let mut credit = Credit::default();
                credit.index = index as u32;
                credit.impurity = nodes.impurity_credit();
                nodes.compact();
                credit.permutation =
                    shuffler.as_ref().zip(left_out.as_ref()).map(|(it, left_out)| {
                        it.losses(&nodes, left_out, sampling.seed_of(index, Purpose::Permutation))
                    });
                credit.targets = self
                    .tree
                    .settings
                    .keep_targets
                    .then(|| kept(&nodes, data, &drawn))
                    .transpose()?;
                Ok((nodes, credit))
            };
            let each = fitted.each.into_iter().zip(&targets).zip(&shufflers).map(credited);
            let each = each.collect::<Result<Vec<_>>>()?;
            if index == range.start {
                let bytes = each.iter().map(|(nodes, _)| nodes.bytes()).sum();
                reserved::<u8>(&[(range.len(), "trees"), (bytes, "bytes")])?;
            }
            Ok((each.into_iter(), left_out))
        };
        let (mut grown, left_out): (Vec<_>, Vec<_>) =
            range.clone().into_par_iter().with_max_len(1).map(grow).collect::<Result<_>>()?;

        let forest = |(data, mut record): (&Dataset, Record)| {
            let trees = Vec::from_iter(grown.iter_mut().filter_map(Iterator::next));
            if scores {
                let voters =
                    Voters::new(trees.iter().map(|it| &it.0).zip(left_out.iter().flatten()), data);
                record.scores.extend(voters.scores(&sampler, weights, &record, observer)?);
            }
            Forest::new(data.schema().clone(), trees, record)?.trimmed()
        };
        targets.iter().zip(records).map(forest).collect()
    }

    fn check(&self, data: &Dataset, sampler: &Sampler<'_>, record: &Record) -> Result<()> {
        let is_balanced = self.sampling().bootstrap == Bootstrap::Balanced;
        let (setting, problem) =
            if self.tree.settings.keep_targets && data.task() != Task::Regression {
                ("keep_targets", "is for numbers, and the target has classes")
            } else if is_balanced && data.has_several_targets() {
                ("bootstrap", "cannot be balanced for several targets")
            } else if is_balanced && record.class_weights.is_some() {
                ("bootstrap", "cannot be balanced together with class weights, which it would undo")
            } else if self.tree.settings.oob_importance && sampler.takes_every_row() {
                (
                    "oob_importance",
                    "needs rows that trees leave out: use a bootstrap or a smaller sample",
                )
            } else if self.tree.settings.oob_importance {
                return require_lone_rows("oob_importance", data);
            } else {
                return Ok(());
            };
        Err(Error::setting(setting, problem))
    }

    /// Adds what the settings leave open.
    fn write(&self, sampling: Sampling, record: &mut Record) {
        // Shards that were pruned on different rows must not merge.
        let validation =
            self.tree.validation.as_ref().map(|it| format!("{:016x}", it.fingerprint()));
        record.settings.extend(validation.map(|rows| ("validation".into(), rows)));
        record.settings.extend(sampling.settings());
    }
}

/// The targets of the rows that have `weights`.
fn kept(nodes: &Nodes, data: &Dataset, weights: &[f64]) -> Result<KeptTargets> {
    let (columns, targets) = (data.table().columns(), data.target().numbers());
    let rows = (0..data.rows()).filter(|&row| weights[row] > 0.0);
    let rows =
        rows.map(|row| (nodes.end(|at| columns[at].kept()[row]), targets[row], weights[row]));
    KeptTargets::of_rows(nodes, rows.collect())
}
